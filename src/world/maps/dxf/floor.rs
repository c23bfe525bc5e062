//! Makes the floor from the lines of a DXF's floor and wall layers.

use super::{
    curves::Stroke,
    nesting::{Nested, nest},
};
use crate::{
    error::{Error, Result},
    world::{
        maps::vector::{
            Bounds, LINE_WALL, LeftOut, Path,
            joining::{self, Joined},
            perimeter,
            region::Region,
            round_trip,
        },
        polygons,
    },
};

/// In metres: ends that are this near each other meet.
const GAP: f64 = 0.01;
/// In metres: two outlines that are nearer than this, one within the other, are the faces of a wall.
const THICKEST_WALL: f64 = 0.8;

pub(super) fn join<'a>(strokes: impl IntoIterator<Item = &'a Stroke>) -> Joined {
    let is_closed = |path: &Path| path.len() > 3 && path[0].distance(path[path.len() - 1]) <= GAP;
    let (mut rings, lines): (Vec<Path>, _) = strokes.into_iter().map(|stroke| stroke.path.clone()).partition(is_closed);
    rings.iter_mut().for_each(|ring| _ = ring.pop());
    let joined = joining::join(lines, GAP);
    Joined { rings: [rings, joined.rings].concat(), ..joined }
}

/// Marks the rings that are holes: a ring within another is one, and a ring within that is not.
pub(super) fn with_holes(rings: Vec<Path>) -> Result<Vec<(Path, bool)>> {
    let mut marked: Vec<(Path, bool)> = Vec::new();
    for Nested { ring, parent, .. } in nest(rings)? {
        marked.push((ring, parent.is_some_and(|parent| !marked[parent].1)));
    }
    Ok(marked)
}

/// The ground that the floor's layers outline. An outline with just one gap is closed across it.
pub(super) fn outlined(strokes: &[&Stroke], left_out: &mut LeftOut, notes: &mut Vec<String>) -> Result<Region> {
    let Joined { mut rings, lines } = join(strokes.iter().copied());
    let closed = Bounds::around(rings.iter().flatten()).map(|bounds| bounds.grown(GAP));
    let (inner, outer): (Vec<Path>, _) =
        lines.into_iter().partition(|line| closed.is_some_and(|closed| line.iter().all(|&at| closed.holds(at))));
    inner.iter().for_each(|_| left_out.add("open lines on the floor's layers"));
    if let Some(line) = outer.first() {
        let loose = format!("the outline of the floor has a loose end at {:.2}, {:.2}", line[0].x, line[0].y);
        if outer.len() > 1 || line.len() < 3 {
            return Err(Error::input(loose).help("close it, or name its layer in `walls` and not in `walkable`"));
        }
        notes.push(format!("{loose}, and was closed with a straight line"));
        rings.extend(outer);
    }
    Ok(Region::of_rings(with_holes(rings)?.iter().map(|(ring, is_hole)| (ring, *is_hole))))
}

#[derive(Clone, Copy, PartialEq)]
enum Inside {
    /// A room, or the whole site.
    Floor,
    /// A wall that is drawn by its faces. The rings within it are rooms.
    Wall,
    /// An obstacle, with all that is within it.
    Solid,
}

/// What is left of `ground` among the walls. With no `ground`, the floor is what the walls enclose.
pub(super) fn among_walls(ground: Option<Region>, strokes: &[&Stroke], notes: &mut Vec<String>) -> Result<Region> {
    let Some(whole) = Bounds::around(strokes.iter().flat_map(|stroke| &stroke.path)) else {
        return Ok(ground.unwrap_or_default());
    };
    let (filled, drawn): (Vec<&Stroke>, Vec<_>) = strokes.iter().partition(|stroke| stroke.is_filled);
    let Joined { rings, mut lines } = join(drawn.iter().copied());
    let rings = nest(rings)?;
    let ground_area = ground.as_ref().map(Region::area);
    // A ring that goes round everything is the outer wall, and not an obstacle.
    let is_around_all = |it: &Nested| match ground_area {
        Some(area) => it.area > 0.9 * area,
        None => Bounds::around(&it.ring).is_some_and(|own| own.size().cmpgt(0.9 * whole.size()).all()),
    };
    let insides = insides(&rings, is_around_all);
    let is_wall = |n: usize| insides[n] != Inside::Floor;
    let borders = rings.iter().enumerate().filter(|(n, it)| is_wall(*n) != it.parent.is_some_and(is_wall));
    let solids = borders.map(|(n, it)| (&it.ring, !is_wall(n))).chain(filled.iter().map(|it| (&it.path, false)));
    let outer = Vec::from_iter(rings.iter().enumerate().filter(|it| it.1.parent.is_none()));
    // The floor's own outline may be drawn among the walls too, and should take nothing from it.
    let is_apart = |it: &Nested| ground_area.is_some_and(|area| it.area < 0.999 * area);
    lines.extend(outer.iter().filter(|it| !is_wall(it.0) && is_apart(it.1)).map(|it| round_trip(&it.1.ring)));
    let wide = drawn.iter().filter(|stroke| stroke.width > 0.0).map(|stroke| (&stroke.path, stroke.width));
    let walls =
        Region::of_rings(solids).with(&Region::of_lines(lines.iter().map(|line| (line, LINE_WALL)).chain(wide)));

    let has_room = |n: usize| !is_wall(n) || rings.iter().any(|it| it.parent == Some(n) && insides[n] == Inside::Wall);
    let ground = match (ground, outer.first()) {
        (Some(ground), _) => ground,
        (None, Some(&(n, it))) if is_around_all(it) && has_room(n) => Region::of_ring(&it.ring),
        (None, _) => enclosed(&walls, strokes, notes),
    };
    Ok(ground.without(&walls).without_cavities())
}

fn insides(rings: &[Nested], is_around_all: impl Fn(&Nested) -> bool) -> Vec<Inside> {
    // For each ring, the area and the border of what lies between it and the rings within it.
    let mut between = Vec::from_iter(rings.iter().map(|it| (it.area, perimeter(&it.ring))));
    for (it, parent) in rings.iter().filter_map(|it| Some((it, it.parent?))) {
        between[parent] = (between[parent].0 - it.area, between[parent].1 + perimeter(&it.ring));
    }
    let mut insides = Vec::new();
    for (it, (area, border)) in rings.iter().zip(between) {
        let is_thin = 2.0 * area / border < THICKEST_WALL;
        insides.push(match it.parent.map(|parent| insides[parent]) {
            Some(Inside::Solid) => Inside::Solid,
            Some(Inside::Wall) if !is_thin || area == it.area => Inside::Floor,
            _ if is_thin => Inside::Wall,
            None if is_around_all(it) => Inside::Floor,
            _ => Inside::Solid,
        });
    }
    insides
}

/// The ground within walls that have no one outline. If they are open to the outside, it is their convex hull.
fn enclosed(walls: &Region, strokes: &[&Stroke], notes: &mut Vec<String>) -> Region {
    let hull = Region::of_ring(&polygons::convex_hull(strokes.iter().flat_map(|it| it.path.iter().copied()).collect()));
    let outlines = Vec::from_iter(walls.rings().filter(|ring| !ring.is_hole));
    let within = Region::of_rings(outlines.iter().map(|ring| (&ring.points, false)));
    if within.area() - walls.area() > 0.5 * (hull.area() - walls.area()) {
        return within;
    }
    notes.push(
        "the walls do not close, so the floor is all the ground between them; `walkable` names its outline".to_owned(),
    );
    hull
}
