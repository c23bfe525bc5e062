//! Draws the agents: where each starts, its traits, its variables and its own spots.

use fastrand::Rng;
use glam::Vec2;
use rayon::prelude::*;

use super::{
    Setup, Spots, Stream,
    circles::{self, Circles},
    spawn::Spawner,
    waypoints,
};
use crate::{
    columns::{ARRIVES, KNOWS, NOBODY, Role, TO_COME, TRAITS},
    error::Result,
    progress::{Progress, Task},
    scenario::{Group, Scenario, TIE_SLOTS, Where, layers::facets},
    world::{NONE, PATCH, RADIUS, regions::z_order},
};

/// All agents' initial state, ordered by copy and then by group.
pub(crate) struct Population {
    pub positions: Vec<Vec2>,
    /// One record of columns for each agent.
    pub minds: Vec<u32>,
    /// Empty if no tie has a label.
    pub circles: Vec<Circles>,
}

impl Population {
    /// Generates the agents of the first `copies` copies.
    pub fn draw(scenario: &Scenario, setup: &Setup, copies: u32, progress: &Progress) -> Result<Self> {
        let (per_copy, words) = (scenario.agents_per_copy() as usize, scenario.columns.words());
        let agents = per_copy * copies as usize;
        // Progress counts each agent once for its position, once for its mind, and once for each tie label.
        let task = progress.begin("drawing the population", agents * (2 + scenario.ties.len()));
        let mut population =
            Self { positions: Vec::with_capacity(agents), minds: vec![0; agents * words], circles: Vec::new() };
        let (blank, mut spawner) = (blank_mind(scenario), Spawner::new(setup.land(), scenario.collisions));
        for copy in 0..copies {
            let first = population.positions.len();
            let casts = Cast::of_all_groups(scenario, setup, copy, &mut spawner, &task)?;
            casts.iter().for_each(|cast| population.positions.extend(&cast.positions));
            let minds = &mut population.minds[first * words..][..per_copy * words];
            let mut rest = &mut *minds;
            let with_minds = Vec::from_iter(casts.into_iter().map(|cast| {
                (rest.split_off_mut(..cast.positions.len() * words).expect("the groups make up the copy"), cast)
            }));
            with_minds.into_par_iter().for_each(|(minds, cast)| cast.draw_minds(scenario, &blank, minds, &task));
            fill_reserves(scenario, setup, minds, Stream::Reserve { copy }.rng(scenario));
            if !scenario.ties.is_empty() {
                population.circles.resize(first + per_copy, [NONE; TIE_SLOTS]);
                let (positions, circles) = (&population.positions[first..], &mut population.circles[first..]);
                circles::deal(scenario, copy, positions, minds, circles, &task);
            }
        }
        Ok(population)
    }
}

/// The default record, from which every agent's mind starts.
fn blank_mind(scenario: &Scenario) -> Vec<u32> {
    let columns = &scenario.columns;
    let mut blank = vec![0; columns.words()];
    let unset = scenario.places.iter().filter_map(|place| place.patrol_column).chain([columns.index_of("action")]);
    unset.for_each(|column| columns[column].set(&mut blank, NONE.into()));
    // No signal has a subject yet, or a time.
    columns
        .iter()
        .filter(|column| column.holds_agent || column.role == Role::Signals)
        .for_each(|column| column.set(&mut blank, NOBODY));
    blank
}

/// Fills in what is not drawn agent by agent: traits from a table, facets, tags, known places and arrival times.
fn finish_group(scenario: &Scenario, group: &Group, minds: &mut [u32], rng: &mut Rng) {
    let (columns, words) = (&scenario.columns, scenario.columns.words());
    let (traits, stage) = (TRAITS.map(|name| columns.named(name)), columns.named("stage"));
    group.traits.deal(group.count as usize, rng, |agent, n, value| traits[n].set(&mut minds[agent * words..], value));
    if scenario.layers.facets.is_on() {
        let drawn = Vec::from_iter(minds.chunks(words).map(|record| traits.map(|column| column.get(record))));
        let first = facets::column(columns, 0);
        for (record, facets) in minds.chunks_mut(words).zip(group.facets.deal(&drawn, rng)) {
            columns[first..].iter().zip(facets).for_each(|(column, facet)| column.set(record, facet));
            traits
                .iter()
                .zip(facets.chunks(6))
                .for_each(|(column, six)| column.set(record, six.iter().sum::<f64>() / 6.0));
        }
    }
    for &(column, share) in &group.shares {
        minds.chunks_mut(words).for_each(|record| columns[column].set(record, f64::from(rng.f64() < share)));
    }
    if let Some(column) = columns.find(KNOWS.name) {
        let share = |place: &usize| group.knows.iter().find(|known| known.0 == *place).map_or(1.0, |known| known.1);
        let shares: Vec<f64> = scenario.obscure.iter().map(share).collect();
        for record in minds.chunks_mut(words) {
            record[column.word] = (0..).zip(&shares).map(|(bit, &share)| u32::from(rng.f64() < share) << bit).sum();
        }
    }
    if let (Some(arrivals), Some(column)) = (group.arrivals, columns.find(ARRIVES.name)) {
        for (n, record) in (0..).zip(minds.chunks_mut(words)) {
            record[column.word] = scenario.ticks_in(arrivals.earliest(n));
            stage.set(record, TO_COME.into());
        }
    }
    minds.chunks_mut(words).skip(group.regulars() as usize).for_each(|spare| stage.set(spare, TO_COME.into()));
}

/// Fills in each agent's missing variables and own spots for the groups that agents can join.
fn fill_reserves(scenario: &Scenario, setup: &Setup, minds: &mut [u32], mut rng: Rng) {
    let mut joined: Vec<usize> = scenario.effects().filter_map(|effect| effect.joins).collect();
    joined.sort_by_key(|&group| std::cmp::Reverse(group));
    joined.dedup();
    let (columns, group_column) = (&scenario.columns, scenario.columns.named("group"));
    let is_variable = |column: usize| columns[column].role == Role::Variables;
    // In reverse order, so that the earliest group wins where several have the same column.
    for joined in joined.into_iter().map(|group| &scenario.groups[group]) {
        let lacked_by = |own: &Group| {
            let variables = joined.start.iter().filter(|start| is_variable(start.0) && !own.has(start.0));
            (Vec::from_iter(variables), Vec::from_iter(joined.own.iter().filter(|spot| !own.has(spot.0))))
        };
        let lacked = Vec::from_iter(scenario.groups.iter().map(lacked_by));
        for record in minds.chunks_mut(columns.words()) {
            let (variables, spots) = &lacked[group_column.bits(record) as usize];
            for &&(column, spread) in variables {
                columns[column].set(record, spread.draw(&mut rng));
            }
            for &&(column, place) in spots {
                columns[column].set(record, rng.u32(setup.spots().given[place].clone()).into());
            }
        }
    }
}

/// One group's agents in one copy.
struct Cast {
    group: usize,
    positions: Vec<Vec2>,
    /// For each of the group's `own` columns, the spot of each agent.
    own: Vec<Vec<u32>>,
    rng: Rng,
}

impl Cast {
    /// Places every group of one copy. The result is in the order of the groups.
    fn of_all_groups<'a>(
        scenario: &Scenario,
        setup: &'a Setup,
        copy: u32,
        spawner: &mut Spawner<'a>,
        task: &Task,
    ) -> Result<Vec<Self>> {
        spawner.clear();
        // Groups that may start anywhere go last, so as not to fill the spawn places of the others. Large bodies go
        // before small ones, which would leave no gap for them.
        let land_of = |group: usize| &setup.profiles[scenario.layers.routes.usual_of(group)].0;
        let mut order: Vec<usize> = (0..scenario.groups.len()).collect();
        order.sort_by_key(|&group| (land_of(group).grid.grown() == 0.0, scenario.groups[group].spawn.is_none()));
        let mut casts = Vec::new();
        for group in order {
            spawner.land = land_of(group);
            casts.push(Self::new(scenario, setup, group, spawner, Stream::Group { copy, group }.rng(scenario))?);
            task.advance(scenario.groups[group].count as usize);
        }
        casts.sort_by_key(|cast| cast.group);
        Ok(casts)
    }

    fn new(scenario: &Scenario, setup: &Setup, index: usize, spawner: &mut Spawner, mut rng: Rng) -> Result<Self> {
        let (group, (land, spots)) = (&scenario.groups[index], &setup.profiles[scenario.layers.routes.usual_of(index)]);
        let (count, arrives) = (group.regulars() as usize, group.arrivals.is_some());
        let mut own = Vec::from_iter(group.own.iter().map(|&own| deal_own(scenario, group, spots, own, &mut rng)));
        let islands = setup.starts.islands_of(index);
        let mut positions = match group.spawn {
            None => spawner.fill_mainland(count, &mut rng),
            // These positions are placeholders until the agents arrive.
            Some(Where::Place(_)) if arrives => {
                let points = setup.entries.of_group[index].clone().cycle().take(count);
                points.map(|point| setup.entries.points[point as usize]).collect()
            }
            Some(Where::Place(place)) => match scenario.places[place].area() {
                Some(area) => {
                    let mut positions = spawner.fill(area, islands, count, &mut rng);
                    // A snapshot replaces these, and its agents may have started in sealed floor.
                    if scenario.world.is_resumed && positions.len() < count {
                        positions.extend(spawner.fill(area, None, count - positions.len(), &mut rng));
                    }
                    positions
                }
                None => around_by_patch(spots, &mut deal(spots, place, count, &mut rng), spawner, &mut rng),
            },
            Some(Where::Own(column)) => {
                let which =
                    group.own.iter().position(|own| own.0 == column).expect("a group spawns at a spot that it owns");
                let dealt = &mut own[which][..count];
                if arrives {
                    dealt.iter().map(|&spot| spots.all[spot as usize].position).collect()
                } else {
                    // Each `own` column is shuffled independently, so reordering this one alone is harmless.
                    around_by_patch(spots, dealt, spawner, &mut rng)
                }
            }
        };
        if positions.len() < count {
            let (name, capacity) = (&group.name, positions.len());
            let help = if capacity == 0 {
                "the place is inside a wall or already full; move it"
            } else if islands.is_some() {
                "nobody starts in the part of the place that is sealed off; use a larger place or fewer agents"
            } else {
                "use a larger place or fewer agents"
            };
            let message = format!("`{name}` has {count} agents, but the capacity where they start is {capacity}");
            let width = 2.0 * (RADIUS + land.grid.grown());
            return Err(group
                .spawn_site
                .error(message)
                .help(format!("{help}; an agent takes {width:.1} x {width:.1} m")));
        }
        waypoints::check_starts(scenario, land, index, &positions)?;
        // Neighbours get nearby ids, and so nearby records, which is good for the cache.
        let mut order: Vec<usize> = (0..count).collect();
        // Arriving agents stay unsorted: they enter in id order, which must not sweep across the map.
        order.sort_by_cached_key(|&agent| if arrives { 0 } else { z_order(positions[agent].as_ivec2()) });
        // Spares take no ground.
        order.extend(count..group.count as usize);
        positions.resize(order.len(), scenario.world.size() / 2.0);
        let own = own.iter().map(|spots| order.iter().map(|&agent| spots[agent]).collect()).collect();
        Ok(Self { group: index, positions: order.iter().map(|&agent| positions[agent]).collect(), own, rng })
    }

    fn draw_minds(mut self, scenario: &Scenario, blank: &[u32], minds: &mut [u32], task: &Task) {
        let (columns, group) = (&scenario.columns, &scenario.groups[self.group]);
        let [group_column, mark_x, mark_y] = ["group", "mark_x", "mark_y"].map(|name| columns.named(name));
        let profile = columns.find("profile").map(|column| (column, scenario.layers.routes.usual_of(self.group)));
        for (agent, (record, position)) in minds.chunks_mut(blank.len()).zip(self.positions).enumerate() {
            record.copy_from_slice(blank);
            group_column.set(record, self.group as f64);
            profile.iter().for_each(|&(column, number)| column.set(record, number as f64));
            mark_x.set(record, position.x.into());
            mark_y.set(record, position.y.into());
            for &(column, spread) in &group.start {
                columns[column].set(record, spread.draw(&mut self.rng));
            }
            for (&(column, _), spots) in group.own.iter().zip(&self.own) {
                columns[column].set(record, spots[agent].into());
            }
        }
        finish_group(scenario, group, minds, &mut self.rng);
        task.advance(group.count as usize);
    }
}

/// Assigns a place's spots to `count` agents at random, as evenly as possible.
pub(super) fn deal(spots: &Spots, place: usize, count: usize, rng: &mut Rng) -> Vec<u32> {
    let mut spots: Vec<u32> = spots.given[place].clone().collect();
    rng.shuffle(&mut spots);
    let mut dealt: Vec<u32> = spots.into_iter().cycle().take(count).collect();
    rng.shuffle(&mut dealt);
    dealt
}

/// One of a group's own spots for each of its agents. A party that arrives together has the spot that its ties share.
fn deal_own(scenario: &Scenario, group: &Group, spots: &Spots, own: (usize, usize), rng: &mut Rng) -> Vec<u32> {
    let ((column, place), count) = (own, group.count as usize);
    let tie = group.arrives_with().map(|label| &scenario.ties[label]).filter(|tie| tie.share == Some(column));
    let Some(size) = tie.map(|tie| tie.slots.len() + 1) else { return deal(spots, place, count, rng) };
    let of_parties = deal(spots, place, count.div_ceil(size), rng);
    (0..count).map(|agent| of_parties[agent / size]).collect()
}

/// A position near each of the `dealt` spots. It stops at the first spot that has no room left.
pub(super) fn around(spots: &Spots, dealt: &[u32], spawner: &mut Spawner, rng: &mut Rng) -> Vec<Vec2> {
    spawner.near_each(&spots.all, dealt, &mut vec![0; spots.all.len()], rng)
}

/// Like `around`, but patch by patch, so that the ground is in the cache. `dealt` is reordered to match.
fn around_by_patch(spots: &Spots, dealt: &mut [u32], spawner: &mut Spawner, rng: &mut Rng) -> Vec<Vec2> {
    let (grid, spots) = (&spawner.land.grid, &spots.all);
    let mut patches = vec![Vec::new(); z_order(grid.cells / PATCH) as usize + 1];
    for &spot in &*dealt {
        patches[z_order(grid.cell_at(spots[spot as usize].position) / PATCH) as usize].push(spot);
    }
    let (mut points, mut crowds, mut capacity) = (Vec::with_capacity(dealt.len()), vec![0; spots.len()], dealt.len());
    for patch in patches.iter().filter(|patch| !patch.is_empty()) {
        let placed = spawner.near_each(spots, patch, &mut crowds, rng);
        // Spots are assigned evenly, so the share of a patch's agents that fits estimates the whole group's.
        capacity = capacity.min(dealt.len() * placed.len() / patch.len());
        dealt[points.len()..][..placed.len()].copy_from_slice(&patch[..placed.len()]);
        points.extend(placed);
    }
    points.truncate(capacity);
    points
}
