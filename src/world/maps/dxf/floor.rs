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

/// The ground that the floor's layers outline. An outline is a hole only in one of its own layer, and an outline with
/// just one gap is closed across it.
pub(super) fn outlined(layers: &[Vec<&Stroke>], left_out: &mut LeftOut, notes: &mut Vec<String>) -> Result<Region> {
    let (mut groups, mut unfinished) = (Vec::new(), Vec::new());
    for strokes in layers {
        match join(strokes.iter().copied()) {
            Joined { rings, lines } if lines.is_empty() => groups.push(rings),
            // Its lines may go on in another layer.
            _ => unfinished.extend(strokes.iter().copied()),
        }
    }
    let Joined { mut rings, lines } = join(unfinished);
    let closed = Bounds::around(groups.iter().flatten().chain(&rings).flatten()).map(|bounds| bounds.grown(GAP));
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
    let marked = groups.into_iter().chain([rings]).map(with_holes).collect::<Result<Vec<_>>>()?;
    Ok(Region::of_rings(marked.iter().flatten().map(|(ring, is_hole)| (ring, *is_hole))))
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
    // A line with a width is the wall itself, and not the outline of one.
    let (wide, thin): (Vec<&Stroke>, Vec<_>) = drawn.iter().partition(|stroke| stroke.width > 0.0);
    let Joined { rings, mut lines } = join(thin);
    let rings = nest(rings)?;
    let ground_area = ground.as_ref().map(Region::area);
    // A ring that goes round everything is the outer wall, and not an obstacle.
    let is_around_all = |it: &Nested| match ground_area {
        Some(area) => it.area > 0.9 * area,
        None => Bounds::around(&it.ring).is_some_and(|own| own.size().cmpgt(0.9 * whole.size()).all()),
    };
    let mut insides = insides(&rings, |n| is_around_all(&rings[n]));
    let mut rooms = Vec::new();
    if ground.is_none() && !rings.first().is_some_and(is_around_all) {
        let open = Vec::from_iter(lines.iter().chain(wide.iter().map(|stroke| &stroke.path)));
        rooms = free_standing_rooms(&rings, &insides, &open, whole);
        insides = self::insides(&rings, |n| rooms.binary_search(&n).is_ok());
    }
    notes.extend(note_on_solids(&rings, &insides));
    let is_wall = |n: usize| insides[n] != Inside::Floor;
    let borders = rings.iter().enumerate().filter(|(n, it)| is_wall(*n) != it.parent.is_some_and(is_wall));
    let solids = borders.map(|(n, it)| (&it.ring, !is_wall(n))).chain(filled.iter().map(|it| (&it.path, false)));
    let outer = Vec::from_iter(rings.iter().enumerate().filter(|it| it.1.parent.is_none()));
    // The floor's own outline may be drawn among the walls too, and should take nothing from it.
    let is_apart = |it: &Nested| ground_area.map_or(rooms.len() > 1, |area| it.area < 0.999 * area);
    lines.extend(outer.iter().filter(|it| !is_wall(it.0) && is_apart(it.1)).map(|it| round_trip(&it.1.ring)));
    let wide = wide.iter().map(|stroke| (&stroke.path, stroke.width));
    let walls =
        Region::of_rings(solids).with(&Region::of_lines(lines.iter().map(|line| (line, LINE_WALL)).chain(wide)));

    let has_room = |n: usize| !is_wall(n) || rings.iter().any(|it| it.parent == Some(n) && insides[n] == Inside::Wall);
    let ground = match (ground, outer.first()) {
        (Some(ground), _) => ground,
        (None, Some(&(n, it))) if is_around_all(it) && has_room(n) => Region::of_ring(&it.ring),
        (None, _) if !rooms.is_empty() => {
            notes.push("no outline goes round all the walls, so the large ones were taken for rooms; `walkable` names the floor".to_owned());
            Region::of_rings(rooms.iter().map(|&n| (&rings[n].ring, false))).with(&filled_in(&walls))
        }
        (None, _) => enclosed(&walls, strokes, notes),
    };
    Ok(ground.without(&walls).without_cavities())
}

fn insides(rings: &[Nested], is_room: impl Fn(usize) -> bool) -> Vec<Inside> {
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
            None if is_room(insides.len()) => Inside::Floor,
            _ => Inside::Solid,
        });
    }
    insides
}

/// With no floor and no outer wall: the numbers of the outlines that are buildings or rooms, in order. These
/// are the ones that the `open` walls do not surround, if they fill most of the plan or one of them dwarfs the rest.
fn free_standing_rooms(rings: &[Nested], insides: &[Inside], open: &[&Path], whole: Bounds) -> Vec<usize> {
    /// In square metres.
    const SMALLEST_ROOM: f64 = 4.0;
    let around = Bounds::around(open.iter().copied().flatten());
    let length: f64 = open.iter().flat_map(|line| line.windows(2)).map(|ends| ends[0].distance(ends[1])).sum();
    let is_surrounded = |ring: &Path| {
        length > 0.5 * perimeter(ring) && around.is_some_and(|around| ring.iter().all(|&corner| around.holds(corner)))
    };
    let is_solid = |&n: &usize| rings[n].parent.is_none() && insides[n] == Inside::Solid;
    let may_be_room = |&n: &usize| rings[n].area >= SMALLEST_ROOM && !is_surrounded(&rings[n].ring);
    let rooms = Vec::from_iter((0..rings.len()).filter(is_solid).filter(may_be_room));
    let area: f64 = rooms.iter().map(|&n| rings[n].area).sum();
    let is_most = area > 0.5 * whole.size().element_product();
    let is_alone =
        rooms.first().is_some_and(|&n| rings[n].area > 0.8 * area && length < 2.0 * perimeter(&rings[n].ring));
    if is_most || is_alone { rooms } else { Vec::new() }
}

/// Tells of the largest obstacle, if it is as large as a room.
fn note_on_solids(rings: &[Nested], insides: &[Inside]) -> Option<String> {
    /// In square metres.
    const ROOM: f64 = 20.0;
    let (largest, _) = rings.iter().zip(insides).find(|(it, inside)| **inside == Inside::Solid && it.area >= ROOM)?;
    let (area, corner) = (largest.area, largest.ring[0]);
    Some(format!(
        "closed outlines among the walls are solid, up to one of {area:.0} m2 at {:.1}, {:.1}; if that is a room, leave a gap for its door, and draw the door on another layer",
        corner.x, corner.y
    ))
}

/// The walls with all that they enclose.
fn filled_in(walls: &Region) -> Region {
    let outlines = Vec::from_iter(walls.rings().filter(|ring| !ring.is_hole));
    Region::of_rings(outlines.iter().map(|ring| (&ring.points, false)))
}

/// The ground within walls that have no one outline. If they are open to the outside, it is their convex hull.
fn enclosed(walls: &Region, strokes: &[&Stroke], notes: &mut Vec<String>) -> Region {
    let hull = Region::of_ring(&polygons::convex_hull(strokes.iter().flat_map(|it| it.path.iter().copied()).collect()));
    let within = filled_in(walls);
    if within.area() - walls.area() > 0.5 * (hull.area() - walls.area()) {
        return within;
    }
    notes.push(
        "the walls do not close, so the floor is all the ground between them; `walkable` names its outline".to_owned(),
    );
    hull
}
