//! Groups regions into clusters, which are the destinations of the hop tables.

use std::cmp::Reverse;

use crate::world::{
    NONE,
    regions::{Region, Regions},
};

/// A connected set of regions within a square block of tiles, and any slivers that have joined them.
pub(super) struct Cluster {
    pub members: Vec<u32>,
    /// The member that its table leads to.
    pub goal: u32,
}

/// The clusters for blocks of `block` tiles a side, in the order of their regions. Doors and ghosts are in none.
/// Every member of a cluster can be reached from every other, so a region of one-way ground is a cluster of its own.
pub(super) fn clusters(regions: &Regions, block: i32) -> Vec<Cluster> {
    let is_goal = |region: &Region| region.door.is_none() && !region.is_ghost;
    let sets = regions.connected(&[], |region| {
        (is_goal(region), region.tile / block, (region.surface.barred != 0).then_some(region.centre))
    });
    let sets = sets.into_iter().filter(|members| is_goal(&regions.all[members[0] as usize]));
    sets.map(|members| Cluster { goal: middle(regions, &members), members }).collect()
}

/// A block's edge cuts slivers off the streets of the next block, and a sliver's table would cost as much as any.
/// So a sliver joins a much larger cluster that it borders, if `may_join` allows it for each of the sliver's
/// regions and that cluster's goal.
pub(super) fn absorb_slivers(regions: &Regions, clusters: &mut Vec<Cluster>, may_join: impl Fn(u32, u32) -> bool) {
    /// A host must have more than this many times as many regions as the sliver.
    const SIZE_RATIO: usize = 8;
    let mut cluster_of = vec![NONE; regions.all.len()];
    for (n, cluster) in (0..).zip(&*clusters) {
        cluster.members.iter().for_each(|&member| cluster_of[member as usize] = n);
    }
    // Largest first, so a cluster that has absorbed a sliver is never absorbed itself. An absorbed one is left empty.
    let mut order = Vec::from_iter(0..clusters.len());
    order.sort_by_key(|&n| Reverse(clusters[n].members.len()));
    for n in order {
        let members = &clusters[n].members;
        let borders = members.iter().flat_map(|&member| &regions.all[member as usize].borders);
        let host = borders.map(|&region| cluster_of[region as usize] as usize).find(|&other| {
            clusters.get(other).is_some_and(|other| {
                SIZE_RATIO * members.len() < other.members.len()
                    && members.iter().all(|&member| may_join(member, other.goal))
            })
        });
        if let Some(host) = host {
            let members = std::mem::take(&mut clusters[n].members);
            clusters[host].members.extend(members);
        }
    }
    clusters.retain(|cluster| !cluster.members.is_empty());
}

/// The member that is nearest to the members' centroid.
pub(super) fn middle(regions: &Regions, members: &[u32]) -> u32 {
    let centre = |member: u32| regions.all[member as usize].centre.as_i64vec2();
    let mean = members.iter().map(|&member| centre(member)).sum::<glam::I64Vec2>() / members.len() as i64;
    *members.iter().min_by_key(|&&member| centre(member).distance_squared(mean)).expect("a cluster has members")
}
