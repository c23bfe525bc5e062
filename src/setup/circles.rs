//! Divides the members of each tie label into circles, such as families, and ties each to the others in its circle.

use glam::Vec2;
use rayon::prelude::*;

use super::Stream;
use crate::{
    progress::Task,
    scenario::{Scenario, TIE_SLOTS},
    world::regions::z_order,
};

/// For each of an agent's tie slots, the other agent's id, or `NONE`.
pub(crate) type Circles = [u32; TIE_SLOTS];

/// Members sort by the spot that they share, and then by where they start along a Z curve.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Member {
    shared: u32,
    place: u32,
    id: u32,
}

/// `positions`, `minds` and `all` are of one copy. The variables of the ties are drawn into `minds`.
pub(super) fn deal(
    scenario: &Scenario,
    copy: u32,
    positions: &[Vec2],
    minds: &mut [u32],
    all: &mut [Circles],
    task: &Task,
) {
    /// Friends are drawn from this many agents that start near each other, so that they are not just housemates.
    const ACQUAINTANCES: usize = 64;
    let (columns, words) = (&scenario.columns, scenario.columns.words());
    for (label, tie) in scenario.ties.iter().enumerate() {
        let mut rng = Stream::Tie { copy, label }.rng(scenario);
        let value = |column: usize, id: usize| columns[column].bits(&minds[id * words..]);
        let (group, size) = (columns.index_of("group"), tie.slots.len() + 1);
        let regulars = |in_parties: bool| {
            let groups = scenario.first_ids().filter(move |it| (it.1.arrives_with() == Some(label)) == in_parties);
            groups.map(|(first, group)| first as usize..(first + group.regulars()) as usize)
        };
        let members = regulars(false).flatten().filter(|&id| tie.members.0 >> value(group, id) & 1 == 1);
        let member = |id: usize| Member {
            shared: tie.share.map_or(0, |column| value(column, id)),
            place: z_order(positions[id].as_ivec2()),
            id: id as u32,
        };
        let mut members = Vec::from_iter(members.map(member));
        // Each group's members are nearly in order already, which the stable sort makes use of.
        members.par_sort();
        // A party must start together to stay together.
        if tie.share.is_none() && !scenario.actions.iter().any(|action| action.together == Some(label)) {
            members.chunks_mut(ACQUAINTANCES.next_multiple_of(size)).for_each(|near| rng.shuffle(near));
        }
        // Those who arrive together do so in the order of their ids.
        let arriving = Vec::from_iter(regulars(true).map(|ids| Vec::from_iter(ids.map(member))));
        let pools = members.chunk_by(|a, b| a.shared == b.shared).chain(arriving.iter().map(Vec::as_slice));
        let variables = Vec::from_iter(scenario.tie_variables.iter().filter(|variable| variable.tie == label));
        for circle in pools.flat_map(|pool| pool.chunks(size)) {
            for id in circle.iter().map(|member| member.id as usize) {
                let others = circle.iter().map(|other| other.id).filter(|&other| other as usize != id);
                for (n, other) in others.enumerate() {
                    all[id][tie.slots.start + n] = other;
                    for variable in &variables {
                        columns[variable.column + n]
                            .set(&mut minds[id * words..], variable.course.start.draw(&mut rng));
                    }
                }
            }
        }
        task.advance(positions.len());
    }
}
