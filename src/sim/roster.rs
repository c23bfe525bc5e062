//! Adds agents to the world and removes them. All agents are allocated at the start, so adding reuses an absent one.

use std::mem::offset_of;

use super::{
    Simulation,
    edits::{Bitfield, Edit},
    lookup::find,
};
use crate::{
    error::{Error, Result},
    layout::{
        Buffer,
        constants::{NONE, STAGE_LEFT, STAGE_TO_COME},
        records::Clock,
    },
    world::RADIUS,
};

/// An agent that could be added.
struct Absent {
    id: u32,
    /// The tick at which it left; none for a spare.
    since: Option<u32>,
    /// Its body's slot, if it left so recently that it still has one.
    slot: Option<u32>,
}

impl Simulation {
    /// Adds an agent of the group at each of these points, and returns their ids. It waits for the GPU.
    ///
    /// The group's `spare` agents come first. After them, those who have left come back with the minds that they had,
    /// the longest away first. If there are too few, none is added.
    ///
    /// ```
    /// use madding::{Overrides, Scenario, Simulation};
    ///
    /// let text = "format = 1 \n world.size = [20, 20] \n groups.people = { count = 10, spare = 5 }";
    /// let mut simulation = Simulation::new(&Scenario::parse(text, &Overrides::new())?)?;
    /// assert_eq!(simulation.add_agents("people", &[[2.0, 2.0], [3.0, 2.0]])?, [10, 11]);
    /// simulation.remove_agents(&[4])?;
    /// let summary = simulation.summary()?;
    /// assert_eq!((summary.left, summary.to_come), (1, 3));
    /// # Ok::<(), madding::Error>(())
    /// ```
    pub fn add_agents(&mut self, group: &str, points: &[[f64; 2]]) -> Result<Vec<u32>> {
        self.add_agents_at(group, points)
    }

    /// Like [`add_agents`](Self::add_agents), each on the surface that is nearest to its `[x, y, z]`.
    pub fn add_agents_3d(&mut self, group: &str, points: &[[f64; 3]]) -> Result<Vec<u32>> {
        self.add_agents_at(group, points)
    }

    fn add_agents_at<const AXES: usize>(&mut self, group: &str, points: &[[f64; AXES]]) -> Result<Vec<u32>> {
        if self.scenario.copies > 1 {
            return Err(Error::input("agents can only be added to a world that has one copy"));
        }
        let number = find("group", group, self.scenario.groups().map(|group| group.0))?;
        let grid = self.state.grid_of(self.scenario.layers.routes.usual_of(number));
        let help = format!("keep {:.1} m from walls", RADIUS + grid.grown());
        let place = |point: &[f64; AXES]| {
            let position = Some(self.local(point)?).filter(|&position| grid.fits_body(position));
            position.ok_or_else(|| Error::input(format!("no body fits at {},{}", point[0], point[1])).help(&help))
        };
        let positions: Vec<_> = points.iter().map(place).collect::<Result<_>>()?;
        let mut absent = self.absent(number)?;
        if absent.len() < points.len() {
            let message = format!("`{group}` has {} to spare, and {} were to be added", absent.len(), points.len());
            let help = if self.scenario.groups[number].is_actor {
                "an actor is one agent, who can only be added once it has left".to_owned()
            } else {
                format!("give `groups.{group}` a larger `spare`")
            };
            return Err(Error::input(message).help(help));
        }
        absent.sort_by_key(|agent| agent.since);
        absent.truncate(points.len());

        let Clock { mut live, mut entered, .. } = self.clock()?;
        let edits = Vec::from_iter(absent.iter().zip(positions).map(|(agent, position)| {
            let slot = agent.slot.unwrap_or(live);
            live += u32::from(agent.slot.is_none());
            entered += u32::from(agent.since.is_none());
            Edit { index: agent.id, bits: slot, position }
        }));
        self.edit(&["add_listed"], &edits, Bitfield::default())?;
        for (buffer, at, count) in [
            (Buffer::Clock, offset_of!(Clock, live) as u64, live),
            (Buffer::Clock, offset_of!(Clock, carried) as u64, live),
            (Buffer::Clock, offset_of!(Clock, entered) as u64, entered),
            (Buffer::Atomics, 4 * self.plan.atomics.entered_at, entered),
        ] {
            self.gpu.queue.write_buffer(&self.state[buffer], at, &count.to_le_bytes());
        }
        Ok(absent.iter().map(|agent| agent.id).collect())
    }

    /// The agents that could be added: spare or departed ones that began in the group and still belong to it.
    fn absent(&self, group: usize) -> Result<Vec<Absent>> {
        let first: u32 = self.scenario.groups[..group].iter().map(|group| group.count).sum();
        let (own, cells) =
            (&self.scenario.groups[group], ["row.mind.group", "row.mind.stage", "row.mind.ends", "slot_of(row.index)"]);
        let ids = Vec::from_iter(first..first + own.count);
        let rows: Vec<[u32; 4]> = self.gather(&cells.map(String::from), Some(&ids))?.words()?;
        let absent = ids.into_iter().zip(rows).filter_map(|(id, [is_of, stage, ends, slot])| {
            let (has_left, is_spare) = (stage == STAGE_LEFT, stage == STAGE_TO_COME && id >= first + own.regulars());
            let agent = Absent { id, since: has_left.then_some(ends), slot: (slot != NONE).then_some(slot) };
            (is_of as usize == group && (has_left || is_spare)).then_some(agent)
        });
        Ok(absent.collect())
    }

    /// Takes agents out of the world, as an exit would. It releases their partners and their places in queues, and
    /// applies no effects. An agent that is not in the world is unchanged.
    pub fn remove_agents(&mut self, agents: &[u32]) -> Result<()> {
        self.edit_each(&["let_go", "remove_listed"], agents)
    }
}
