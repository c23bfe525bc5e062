//! A part of the plane, made from rings and thick lines, and the level that it is the floor of.

use std::collections::BTreeMap;

use glam::DVec2;
use i_overlay::{
    core::{fill_rule::FillRule, overlay_rule::OverlayRule},
    float::{simplify::SimplifyShape, single::SingleFloatOverlay},
    mesh::float::{
        outline::offset::OutlineOffset,
        stroke::offset::StrokeOffset,
        style::{LineCap, LineJoin, OutlineStyle, StrokeStyle},
    },
};
use rstar::{RTree, RTreeObject, primitives::Line};

use super::{Bounds, Path, perimeter, sides, signed_area};
use crate::{
    error::{Error, Result},
    text::thousands,
    world::{
        Grid, RADIUS,
        maps::{Level, Object},
        polygons::{self, MAX_CORNERS, Ring},
    },
};

type Contour = Vec<[f64; 2]>;

/// In metres. Free-form walls can span no more.
pub const WIDEST_PLAN: f64 = 2500.0;
/// In radians: a corner that is sharper than this is cut off when it is thickened.
const SHARPEST: f64 = 1.0;

/// Each piece is its outer ring and then its holes.
#[derive(Clone, Default)]
pub struct Region(Vec<Vec<Contour>>);

fn contour_of(path: &[DVec2]) -> Contour {
    path.iter().map(DVec2::to_array).collect()
}

fn path_of(contour: &Contour) -> Path {
    contour.iter().copied().map(DVec2::from).collect()
}

impl Region {
    /// The union of rings, each of which is marked if it is a hole in another. They may go either way round.
    pub fn of_rings<'a>(rings: impl IntoIterator<Item = (&'a Path, bool)>) -> Self {
        let wound = |(ring, is_hole): (&Path, bool)| {
            let mut contour = contour_of(ring);
            if (signed_area(ring) < 0.0) != is_hole {
                contour.reverse();
            }
            contour
        };
        let contours = Vec::from_iter(rings.into_iter().filter(|ring| ring.0.len() > 2).map(wound));
        if contours.is_empty() { Self::default() } else { Self(contours.simplify_shape(FillRule::NonZero)) }
    }

    /// The union of lines, each with its width in metres. A line reaches half its width beyond its ends.
    pub fn of_lines<'a>(lines: impl IntoIterator<Item = (&'a Path, f64)>) -> Self {
        const WIDEST: f64 = 100.0;
        let mut by_centimetres: BTreeMap<u32, Vec<Contour>> = BTreeMap::new();
        for (line, width) in lines.into_iter().filter(|line| line.0.len() > 1) {
            by_centimetres
                .entry((width.min(WIDEST) * 100.0).round().max(1.0) as u32)
                .or_default()
                .push(contour_of(line));
        }
        let thickened = |(centimetres, lines): (u32, Vec<Contour>)| {
            let style = StrokeStyle::new(f64::from(centimetres) / 100.0).line_join(LineJoin::Miter(SHARPEST));
            lines.stroke(style.start_cap(LineCap::Square).end_cap(LineCap::Square), false)
        };
        let pieces = Vec::from_iter(by_centimetres.into_iter().flat_map(thickened));
        if pieces.is_empty() { Self::default() } else { Self(pieces.simplify_shape(FillRule::NonZero)) }
    }

    pub fn of_ring(ring: &Path) -> Self {
        Self::of_rings([(ring, false)])
    }

    pub fn with(self, other: &Self) -> Self {
        if self.is_empty() { other.clone() } else { self.combined(other, OverlayRule::Union) }
    }

    pub fn without(self, other: &Self) -> Self {
        self.combined(other, OverlayRule::Difference)
    }

    pub fn within(self, other: &Self) -> Self {
        if other.is_empty() { Self::default() } else { self.combined(other, OverlayRule::Intersect) }
    }

    fn combined(self, other: &Self, rule: OverlayRule) -> Self {
        if self.is_empty() || other.is_empty() { self } else { Self(self.0.overlay(&other.0, rule, FillRule::NonZero)) }
    }

    /// Moves every edge outward by this many metres, or inward if it is negative.
    pub fn grown(&self, by: f64) -> Self {
        let style = OutlineStyle::new(by).line_join(LineJoin::Miter(SHARPEST));
        if self.is_empty() { Self::default() } else { Self(self.0.outline(&style)) }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    #[cfg(feature = "dxf")]
    pub fn area(&self) -> f64 {
        self.0.iter().map(|piece| area_of(piece)).sum()
    }

    pub fn largest_piece(self) -> Self {
        let with_areas = self.0.into_iter().map(|piece| (area_of(&piece), piece));
        Self(Vec::from_iter(with_areas.max_by(|a, b| a.0.total_cmp(&b.0)).map(|largest| largest.1)))
    }

    /// Without the pieces that no body could stand in, such as the space between the two faces of a wall.
    pub fn without_cavities(mut self) -> Self {
        const MOST_AREA: f64 = 0.2;
        self.0.retain(|piece| {
            let length: f64 = piece.iter().map(|ring| perimeter(&path_of(ring))).sum();
            let is_wide = 2.0 * area_of(piece) / length > 2.0 * f64::from(RADIUS);
            is_wide || (area_of(piece) > MOST_AREA && !Self(vec![piece.clone()]).grown(-f64::from(RADIUS)).is_empty())
        });
        self
    }

    /// An outer ring turns from x towards y, and a hole the other way.
    pub fn rings(&self) -> impl Iterator<Item = Ring> {
        let of_piece = |piece: &Vec<Contour>| {
            Vec::from_iter(piece.iter().enumerate().map(|(n, ring)| Ring { points: path_of(ring), is_hole: n > 0 }))
        };
        self.0.iter().flat_map(of_piece)
    }

    /// The level that has this floor. The objects are in the same coordinates as the floor.
    pub fn into_level(self, mut objects: Vec<Object>, notes: Vec<String>) -> Result<Level> {
        let mut rings = Vec::from_iter(self.rings());
        let Some(bounds) = Bounds::around(rings.iter().flat_map(|ring| &ring.points)) else {
            return Err(
                Error::input("it is all wall").help("name its floor with `walkable`, and its walls with `walls`")
            );
        };
        // Clipping snaps to a fine lattice. Rounding restores coordinates as people write them.
        let [origin, far] = [bounds.min, bounds.max].map(|corner| (corner * 1e5).round() / 1e5);
        rings.iter_mut().flat_map(|ring| &mut ring.points).for_each(|point| *point -= origin);
        objects.iter_mut().flat_map(|object| &mut object.figure).for_each(|figure| figure.shift(-origin));
        let grid = Grid::within(polygons::merge(&rings, origin)?, (far - origin).as_vec2())?;
        Ok(Level { grid, origin, objects, notes })
    }
}

fn area_of(piece: &[Contour]) -> f64 {
    piece.iter().map(|ring| signed_area(&path_of(ring))).sum()
}

/// Refuses a plan that is too small for a body or too large for a grid. `help` says how to set its units.
pub fn check_size(bounds: Bounds, help: &str) -> Result<()> {
    let size = bounds.size();
    if size.min_element() < 2.0 * f64::from(RADIUS) {
        return Err(Error::input(format!("it is only {:.4} x {:.4} m, and no body fits", size.x, size.y)).help(help));
    }
    if size.max_element() > WIDEST_PLAN {
        let message = format!("it is {:.0} m across, and the limit is {WIDEST_PLAN} m", size.max_element());
        return Err(Error::input(message).help(help));
    }
    Ok(())
}

/// Refuses paths that would take long to merge: the time grows with their corners, and with how often they cross.
pub fn check_effort<'a>(paths: impl Iterator<Item = &'a Path> + Clone) -> Result<()> {
    /// In metres. Merging snaps to a lattice, which over this span is about a millimetre.
    const FARTHEST: f64 = 1e6;
    const MOST_NEAR: usize = 10_000_000;
    const MOST_CROSSINGS: usize = 200_000;
    let help = "leave out furniture, hatching and lettering, or use a smaller part of it";
    if paths.clone().map(Vec::len).sum::<usize>() > MAX_CORNERS {
        let message =
            format!("its floors and walls have more than the limit of {} corners", thousands(MAX_CORNERS as u64));
        return Err(Error::input(message).help(help));
    }
    if Bounds::around(paths.clone().flatten()).is_some_and(|all| all.size().max_element() > FARTHEST) {
        let message = format!("a line of it reaches more than {} km away", thousands(FARTHEST as u64 / 1000));
        return Err(Error::input(message).help("remove that line, or its stray corner"));
    }
    let all = paths.flat_map(|path| sides(path).take(path.len().saturating_sub(1)));
    let tree = RTree::bulk_load(all.map(|[from, to]| Line::new(from.to_array(), to.to_array())).collect());
    let parts = |line: &Line<[f64; 2]>, other: &Line<[f64; 2]>| {
        let [from, to, a, b] = [line.from, line.to, other.from, other.to].map(DVec2::from);
        (to - from).perp_dot(a - from) * (to - from).perp_dot(b - from) < 0.0
    };
    let pairs = tree.iter().flat_map(|a| tree.locate_in_envelope_intersecting(a.envelope()).map(move |b| (a, b)));
    let mut crossings = 0;
    for (near, (a, b)) in pairs.enumerate() {
        crossings += usize::from(parts(a, b) && parts(b, a));
        // Each pair comes twice.
        if near > MOST_NEAR || crossings > 2 * MOST_CROSSINGS {
            return Err(Error::input("its lines cross or overlap too often to merge").help(help));
        }
    }
    Ok(())
}
