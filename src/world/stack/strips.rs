//! Joins links to their floors, and makes the sheets of those that are walked.
//!
//! A link's footprint is cut out of the floors at its ends. A floor then shows a **stub** of each strip that leaves it,
//! with a thin wall round it. Two stairs that lie over each other share the footprint between their stubs.

use glam::{IVec2, Vec2};
use i_overlay::core::overlay_rule::OverlayRule;

use super::{Builder, Draft, End, Link, Role, Tread};
use crate::{
    error::{Error, Result},
    world::{
        Patch, RADIUS, Rect,
        polygons::{Edge, combine, encloses},
    },
};

/// All in metres. A strip's wall; how far a stub reaches back into its floor, so that the two surely join; and how far
/// from an end there has to be room for a body.
const WALL: f32 = 0.01;
const SILL: f32 = 0.2;
const MOUTH: f32 = 0.4;
/// The shortest strip, and the shortest and the longest stub.
const SHORTEST: f32 = 1.0;
const STUBS: [f32; 2] = [0.45, 8.0];
/// How much of its floors a strip's sheet shows.
const APRON: f32 = 4.0;

/// An error about a link, with the link's number.
pub(super) type Joined<T> = Result<T, (usize, Error)>;

impl Builder {
    pub(super) fn join_links(&mut self) -> Joined<()> {
        for n in 0..self.links.len() {
            self.find_ends(n).map_err(|error| (n, error))?;
        }
        for link in &self.links {
            let mut sheets = Vec::from_iter(link.ends.iter().map(|end| end.sheet));
            sheets.dedup();
            for (sheet, corners) in sheets.into_iter().filter_map(|sheet| Some((sheet, link.footprint?))) {
                let edges = &mut self.drafts[sheet].edges;
                *edges = combine(edges, &Edge::around(&corners), OverlayRule::Difference);
            }
        }
        for (n, link) in self.links.iter().enumerate() {
            if let Some(end) = link.ends.iter().find(|end| self.mouth_of(end, end.sheet).is_none()) {
                let error = Error::input(format!("its end at {} opens onto another link", self.words_for(end)));
                return Err((n, error.help("leave a landing of at least 0.7 m between them")));
            }
        }
        let walked = Vec::from_iter((0..self.links.len()).filter(|&n| self.links[n].kind.is_walked()));
        let first = self.drafts.len();
        for (strip, end, stub) in self.stubs(&walked)? {
            self.add_stub(walked[strip], end, stub, (first + strip) as u16);
        }
        for link in walked {
            self.drafts.push(self.strip(link));
        }
        Ok(())
    }

    fn words_for(&self, end: &End) -> String {
        let at = self.origin + end.middle().as_dvec2();
        format!("{:.1}, {:.1} on `{}`", at.x, at.y, self.floors[end.pick.floor.unwrap_or(0)].name)
    }

    /// The point just off an end, nearest to its middle, at which a body has room on a sheet's own ground.
    pub(super) fn mouth_of(&self, end: &End, sheet: usize) -> Option<Vec2> {
        let (draft, half) = (&self.drafts[sheet], (end.line[1] - end.line[0]) / 2.0);
        let shares = (0..17).map(|n: u8| f32::from(n.div_ceil(2)) / if n.is_multiple_of(2) { 9.0 } else { -9.0 });
        shares.map(|share| end.middle() + share * half + end.outward * MOUTH).find(|&point| {
            draft.tread((point / self.cell).floor().as_ivec2()).is_some_and(|tread| tread.owner() == sheet)
                && draft.has_room(point, 1.2 * RADIUS)
        })
    }

    /// Finds the sheet and the height of each of a link's ends.
    fn find_ends(&mut self, number: usize) -> Result<()> {
        /// In metres: how far a line may stick out of the world.
        const OVERHANG: f32 = 1.0;
        /// In degrees.
        const STEEPEST: f32 = 60.0;
        let mut link = self.links[number].clone();
        link.find_footprint();
        let [first, second] = [&link.ends[0], &link.ends[1]];
        let length = second.line.iter().map(|&it| -first.beyond(it)).fold(f32::MAX, f32::min);
        if link.kind.is_walked() && (link.footprint.is_none() || length < SHORTEST - 1e-3) {
            let help = format!("draw them across it, facing each other and at least {SHORTEST} m apart");
            return Err(Error::input("there is no strip to walk on between its two lines").help(help));
        }
        for end in &mut link.ends {
            // An end with no strip behind it opens to whichever side has room.
            let across = (end.line[1] - end.line[0]).normalize().perp();
            let ways = if end.outward == Vec2::ZERO { vec![across, -across] } else { vec![end.outward] };
            let sheets = self.floors[end.pick.floor.unwrap_or(0)].sheets.clone();
            let found = sheets.flat_map(|sheet| ways.iter().map(move |&outward| (sheet, outward))).filter_map(|it| {
                let end = End { sheet: it.0, outward: it.1, ..end.clone() };
                let cell = (self.mouth_of(&end, end.sheet)? / self.cell).floor().as_ivec2();
                Some(End { height: self.drafts[end.sheet].tread(cell)?.height, ..end })
            });
            let is_in_plan = end.line.iter().all(|it| it.clamp(Vec2::ZERO, self.size).distance(*it) <= OVERHANG);
            let best =
                found.filter(|_| is_in_plan).min_by_key(|it| end.pick.rank(self.drafts[it.sheet].role, it.height));
            *end = best.ok_or_else(|| {
                Error::input(format!("it ends in a wall, or off the floor, at {}", self.words_for(end)))
                    .help("a body needs 0.7 m of floor in front of each line; to see the floors, leave this link out and run `madding check --out FILE.png`")
            })?;
        }
        let degrees = (link.course().z.abs() / link.course().truncate().length()).atan().to_degrees();
        if link.kind.is_walked() && degrees > STEEPEST {
            let error = Error::input(format!("it slopes by {degrees:.0} degrees, and the limit is {STEEPEST}"));
            return Err(
                error.help("move its lines further apart, or check the floors' `elevation`, which is in metres")
            );
        }
        link.ends.iter_mut().for_each(|end| end.pick = Default::default());
        self.links[number] = link;
        Ok(())
    }

    /// For each end of these links: the link's position in `walked`, the end, and the corners of its stub.
    fn stubs(&self, walked: &[usize]) -> Joined<Vec<(usize, usize, [Vec2; 4])>> {
        const GROWTH: f32 = 0.1;
        let ends = Vec::from_iter((0..walked.len()).flat_map(|strip| [(strip, 0), (strip, 1)]));
        let link = |n: usize| &self.links[walked[ends[n].0]];
        let stub = |n: usize, depth: f32| stub_of(link(n), ends[n].1, depth);
        let shares_sheet =
            |n: usize, other: usize| link(n).ends[ends[n].1].sheet == link(other).ends[ends[other].1].sheet;
        let may_meet = |n: usize, other: usize| {
            other != n && shares_sheet(n, other) && overlap(stub(n, STUBS[1]), stub(other, STUBS[1]))
        };
        let rivals =
            Vec::from_iter((0..ends.len()).map(|n| Vec::from_iter((0..ends.len()).filter(|&it| may_meet(n, it)))));
        let mut depths = vec![STUBS[0]; ends.len()];
        let meets = |n: usize, depth: f32, depths: &[f32]| {
            rivals[n].iter().copied().find(|&other| overlap(stub(n, depth + 2.0 * WALL), stub(other, depths[other])))
        };
        if let Some((n, other)) = (0..ends.len()).rev().find_map(|n| Some((n, meets(n, STUBS[0], &depths)?))) {
            let error = Error::input(format!("it starts on the same ground as `{}`", link(other).name));
            return Err((walked[ends[n].0], error.help("lay them side by side")));
        }
        for _ in 0..((STUBS[1] - STUBS[0]) / GROWTH) as usize {
            for n in 0..ends.len() {
                depths[n] += if meets(n, depths[n] + GROWTH, &depths).is_none() { GROWTH } else { 0.0 };
            }
        }
        Ok((0..ends.len()).map(|n| (ends[n].0, ends[n].1, stub(n, depths[n]))).collect())
    }

    fn add_stub(&mut self, link: usize, end: usize, corners: [Vec2; 4], sheet: u16) {
        let (link, cell, stub) = (&self.links[link], self.cell, Edge::around(&corners));
        let (end, sill) = (&link.ends[end], Edge::around(&sill_of(&link.ends[end])));
        let draft = &mut self.drafts[end.sheet];
        draft.edges = combine(&draft.edges, &[&stub[..], &sill].concat(), OverlayRule::Union);
        draft.repaint(Patch::under(Rect::around(corners).grown(SILL), cell), |at, tread| {
            let centre = (at.as_vec2() + 0.5) * cell;
            let is_near = || stub.iter().any(|edge| edge.nearest(centre).distance(centre) < 2.0 * WALL);
            match end.beyond(centre) < 0.0 && (encloses(&stub, centre) || is_near()) {
                true => Some(tread_on(link, centre, sheet)),
                false => tread.or(Some(Tread::level(end.height, end.sheet as u16))),
            }
        });
    }

    /// The sheet of a strip, which is the next to be added.
    fn strip(&self, number: usize) -> Draft {
        let (link, cell, sheet) = (&self.links[number], self.cell, self.drafts.len() as u16);
        let mut edges = Edge::around(&stub_of(link, 0, f32::INFINITY));
        for (end, other) in [(&link.ends[0], &link.ends[1]), (&link.ends[1], &link.ends[0])] {
            // The ends of a wedge face each other, and must not be joined behind it.
            let [near, far] = [end.mat(APRON, APRON), other.mat(APRON + 0.1, APRON + 0.1)].map(|it| Edge::around(&it));
            let mat = combine(&near, &far, OverlayRule::Difference);
            let apron = combine(&self.drafts[end.sheet].edges, &mat, OverlayRule::Intersect);
            edges = combine(&edges, &[apron, Edge::around(&sill_of(end))].concat(), OverlayRule::Union);
        }
        Draft::within(Role::Strip { link: number }, edges, cell, |at: IVec2| {
            let centre = (at.as_vec2() + 0.5) * cell;
            let past = link.ends.iter().filter(|end| end.beyond(centre) >= 0.0);
            match past.min_by_key(|end| end.middle().distance(centre).to_bits()) {
                Some(end) => self.drafts[end.sheet].tread(at).unwrap_or(Tread::level(f32::NAN, sheet)),
                None => tread_on(link, centre, sheet),
            }
        })
    }
}

fn tread_on(link: &Link, point: Vec2, sheet: u16) -> Tread {
    const NEAR: f32 = 0.01;
    // At an end, the slope is that just inside it.
    let inside =
        link.ends.iter().fold(point, |point, end| point - end.outward * (end.beyond(point) + 2.0 * NEAR).max(0.0));
    let rise = Vec2::AXES.map(|axis| link.height_at(inside + NEAR * axis) - link.height_at(inside - NEAR * axis));
    Tread::new(link.height_at(point), Vec2::from(rise) / (2.0 * NEAR), sheet)
}

/// The first `depth` metres of a strip from one of its ends, inside its walls. Only an infinite stub reaches the other.
fn stub_of(link: &Link, end: usize, depth: f32) -> [Vec2; 4] {
    let inset = |End { line: [a, b], .. }: &End| [a.move_towards(*b, WALL), b.move_towards(*a, WALL)];
    let (near, far) = (inset(&link.ends[end]), inset(&link.ends[1 - end]));
    let length = near[0].distance(far[0]).min(near[1].distance(far[1]));
    let share = if depth.is_finite() { depth.min(length - SILL) / length } else { 1.0 };
    [near[0], near[1], near[1].lerp(far[1], share), near[0].lerp(far[0], share)]
}

/// The ground just off an end. It overlaps the strip a little.
fn sill_of(end: &End) -> [Vec2; 4] {
    end.mat(SILL, -WALL).map(|corner| corner - end.outward * WALL)
}

/// Whether two convex shapes overlap: no side of either parts them.
fn overlap(one: [Vec2; 4], other: [Vec2; 4]) -> bool {
    let parts = |own: [Vec2; 4], rest: [Vec2; 4]| {
        Edge::around(&own).iter().any(|edge| rest.iter().all(|&point| edge.along().perp_dot(point - edge.from) < 0.0))
    };
    !parts(one, other) && !parts(other, one)
}
