//! Joins lines end to end, and finds those that close up into rings.

use std::collections::HashSet;

use glam::DVec2;
use rstar::{RTree, primitives::GeomWithData};

use super::Path;

#[derive(Default)]
pub struct Joined {
    pub rings: Vec<Path>,
    pub lines: Vec<Path>,
}

/// Ends within `gap` of each other are joined where just two meet. A line that is given twice counts once.
pub fn join(mut lines: Vec<Path>, gap: f64) -> Joined {
    let mut seen = HashSet::new();
    lines.retain(|line| {
        let forward = Vec::from_iter(line.iter().map(|point| (point * 10.0 / gap).round().as_i64vec2().to_array()));
        let backward = Vec::from_iter(forward.iter().rev().copied());
        line.iter().any(|point| point.distance(line[0]) > gap) && seen.insert(forward.min(backward))
    });
    // The ends of line n are 2n and 2n + 1.
    let ends: Vec<DVec2> = lines.iter().flat_map(|line| [line[0], line[line.len() - 1]]).collect();
    let tree = RTree::bulk_load(ends.iter().enumerate().map(|(n, at)| GeomWithData::new(at.to_array(), n)).collect());
    let only_other = |end: usize| {
        let near = tree.locate_within_distance(ends[end].to_array(), gap * gap);
        let mut others = near.map(|other| other.data).filter(|&other| other != end);
        others.next().filter(|_| others.next().is_none())
    };
    let others = Vec::from_iter((0..ends.len()).map(only_other));
    let partner = |end: usize| others[end].filter(|&other| others[other] == Some(end));

    let mut joined = Joined::default();
    // Chains start at loose ends. Whatever is left after those is a loop.
    let loose = (0..ends.len()).filter(|&end| partner(end).is_none());
    for start in loose.chain((0..ends.len()).step_by(2)) {
        let (mut chain, mut next) = (Path::new(), Some(start));
        while let Some(end) = next.filter(|end| !lines[end / 2].is_empty()) {
            let mut line = std::mem::take(&mut lines[end / 2]);
            if end % 2 == 1 {
                line.reverse();
            }
            chain.extend(&line[usize::from(!chain.is_empty())..]);
            next = partner(end ^ 1);
        }
        match chain[..] {
            [] => {}
            [first, _, _, .., last] if first.distance(last) <= gap => {
                chain.pop();
                joined.rings.push(chain);
            }
            _ => joined.lines.push(chain),
        }
    }
    joined
}
