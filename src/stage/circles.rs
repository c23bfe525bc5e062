//! Deals the members of each label into circles, and ties each to the others of its circle.

use glam::Vec2;

use super::Stream;
use crate::{
    scenario::{Scenario, TIE_SLOTS},
    world::regions::z_order,
};

/// For each of an agent's slots, the other's id.
pub(crate) type Circles = [Option<u32>; TIE_SLOTS];

/// `positions` and `minds` are of one copy. The variables of the ties are drawn into `minds`.
pub(super) fn deal(scenario: &Scenario, copy: u32, positions: &[Vec2], minds: &mut [u32]) -> Vec<Circles> {
    /// Friends are drawn from among this many who start near each other, so as not to be only housemates.
    const ACQUAINTANCES: usize = 64;
    let (columns, words) = (&scenario.columns, scenario.columns.words());
    let mut all = vec![Circles::default(); positions.len()];
    for (label, tie) in scenario.ties.iter().enumerate() {
        let mut rng = Stream::Tie { copy, label }.rng(scenario);
        let value = |column: usize, id: usize| columns[column].bits(&minds[id * words..]);
        let (group, size) = (columns.index_of("group"), tie.slots.len() + 1);
        let regulars =
            scenario.first_ids().flat_map(|(first, group)| first as usize..(first + group.regulars()) as usize);
        let members = regulars.filter(|&id| tie.members.0 >> value(group, id) & 1 == 1);
        let mut members: Vec<(u32, usize)> =
            members.map(|id| (tie.share.map_or(0, |column| value(column, id)), id)).collect();
        members.sort_by_cached_key(|&(spot, id)| (spot, z_order(positions[id].as_ivec2())));
        // A party must start together to stay together.
        if tie.share.is_none() && !scenario.actions.iter().any(|action| action.together == Some(label)) {
            members.chunks_mut(ACQUAINTANCES.next_multiple_of(size)).for_each(|near| rng.shuffle(near));
        }
        for circle in members.chunk_by(|a, b| a.0 == b.0).flat_map(|sharing| sharing.chunks(size)) {
            for &(_, id) in circle {
                let others = circle.iter().map(|other| other.1).filter(|&other| other != id);
                for (n, other) in others.enumerate() {
                    all[id][tie.slots.start + n] = Some(other as u32);
                    for variable in scenario.tie_variables.iter().filter(|variable| variable.tie == label) {
                        columns[variable.column + n]
                            .set(&mut minds[id * words..], variable.course.start.draw(&mut rng));
                    }
                }
            }
        }
    }
    all
}
