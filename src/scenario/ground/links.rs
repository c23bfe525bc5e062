//! The `[links.NAME]` tables.

use glam::DVec2;

use super::{floors::MAX_ELEVATION, places::COSTS};
use crate::{
    error::Result,
    scenario::source::document::{Entry, Node, Table},
    world::{
        MAX_COORDINATE, MAX_SIDE,
        stack::{End, Link, LinkKind, MAX_STOPS, Pick},
    },
};

pub(crate) const MAX_LINKS: usize = 1024;
/// In metres a second.
pub(crate) const SPEEDS: std::ops::RangeInclusive<f64> = 0.1..=10.0;
/// In metres.
const NARROWEST: f64 = 0.6;

/// The keys `floor` and `elevation`.
pub(super) fn read_pick<'a>(table: Table, floors: impl IntoIterator<Item = &'a str>) -> Result<Pick> {
    let elevation = table.read("elevation", |node| node.number(-MAX_ELEVATION..=MAX_ELEVATION))?;
    Ok(Pick {
        floor: table.read("floor", |node| node.choice("floor", floors))?,
        elevation: elevation.map(|it| it as f32),
    })
}

/// `origin` is that of the plan.
pub(super) fn read(entry: &Entry, floors: &[&str], origin: DVec2) -> Result<Link> {
    const ENDS: &str =
        "[{ floor = \"ground\", line = [[10, 0], [10, 2]] }, { floor = \"upper\", line = [[16, 0], [16, 2]] }]";
    let table = entry.node.table()?;
    let kind = LinkKind::ALL[table.require("kind", "kind = \"stairs\"")?.choice("kind of link", LinkKind::NAMES)?];
    let node = table.require("ends", &format!("ends = {ENDS}"))?;
    let (ends, most) = (node.list(ENDS)?, if kind == LinkKind::Lift { MAX_STOPS } else { 2 });
    if !(2..=most).contains(&ends.len()) {
        let help = format!("a link has two ends, and a lift has one for each of up to {MAX_STOPS} stops");
        return Err(node.site.error(format!("this link has {} ends", ends.len())).help(help));
    }
    if kind != LinkKind::Lift {
        table.forbid("capacity", "is only for a lift")?;
    }
    if kind == LinkKind::Jump {
        table.forbid("speed", "is not for a jump")?;
    }
    let (usual_speed, usual_cost) = match kind {
        LinkKind::Escalator => (Some(0.65), 0.7),
        LinkKind::Lift => (Some(1.5), 1.0),
        _ => (None, 1.0),
    };
    Ok(Link {
        name: entry.key.clone(),
        kind,
        ends: ends.iter().map(|end| read_end(end, floors, origin)).collect::<Result<_>>()?,
        speed: table.read("speed", |node| node.number(SPEEDS))?.or(usual_speed).map(|speed| speed as f32),
        cost: table.number_or("cost", COSTS, usual_cost)? as f32,
        capacity: table.whole("capacity")? as u32,
        footprint: None,
    })
}

fn read_end(node: &Node, floors: &[&str], origin: DVec2) -> Result<End> {
    const LINE: &str = "[[x0, y0], [x1, y1]]";
    let table = node.table()?;
    if floors.len() > 1 {
        table.require("floor", &format!("floor = \"{}\"", floors[0]))?;
    }
    let node = table.require("line", &format!("line = {LINE}"))?;
    let point = |node: &Node| Ok(DVec2::from(node.numbers(-MAX_COORDINATE..=MAX_COORDINATE, "[x, y]")?) - origin);
    let points: Vec<DVec2> = node.list(LINE)?.iter().map(point).collect::<Result<_>>()?;
    let [from, to] = points[..] else {
        return Err(node
            .site
            .error(format!("expected 2 points, found {}", points.len()))
            .help(format!("write it as `{LINE}`")));
    };
    if from.abs().max(to.abs()).max_element() > MAX_SIDE.into() {
        return Err(node.site.error("this line is outside the world").help("its units must be metres"));
    }
    if from.distance(to) < NARROWEST - 1e-6 {
        let error = node.site.error(format!("this line is only {:.2} m long", from.distance(to)));
        return Err(error.help(format!("draw it across the link, which must be at least {NARROWEST} m wide")));
    }
    Ok(End { line: [from.as_vec2(), to.as_vec2()], pick: read_pick(table, floors.iter().copied())?, ..End::default() })
}
