//! How a program controls agents: it orders them, steers them to a point, or takes their bodies over.

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec2;

use super::{
    Simulation,
    edits::{Bitfield, Edit},
    lookup::find,
};
use crate::{
    columns::{ORDER, POINTER},
    error::{Error, Result},
    layout::constants::NEW_ORDER,
    scenario::{Action, Target},
};

/// In metres: how far a body is put from the point that it was moved to, at most, if it does not fit there.
const LEEWAY: f64 = 2.0;

impl Simulation {
    /// Sends an actor to a point from its next think, by its action that has `go = "pointer"`.
    pub fn steer(&mut self, actor: &str, to: [f64; 2]) -> Result<()> {
        self.steer_actor(actor, &to)
    }

    /// Like [`steer`](Self::steer), to the surface that is nearest to `[x, y, z]`.
    pub fn steer_3d(&mut self, actor: &str, to: [f64; 3]) -> Result<()> {
        self.steer_actor(actor, &to)
    }

    fn steer_actor(&mut self, actor: &str, to: &[f64]) -> Result<()> {
        let ((agents, group), point) = (self.actor(actor)?, self.local(to)?);
        self.give_order(&agents, self.pointed_action(group)?, Some(point))
    }

    /// Tells an actor to take one of its actions at its next think, if the action's conditions then hold.
    pub fn order(&mut self, actor: &str, action: &str) -> Result<()> {
        let (agents, group) = self.actor(actor)?;
        self.give_order(&agents, self.action_named(group, action)?, None)
    }

    /// Like [`order`](Self::order), for any agents. The scenario needs `embedded = true`, or an actor.
    ///
    /// It waits for the GPU. If an agent is not in the world, or its group lacks the action, nobody gets the order.
    pub fn order_agents(&mut self, agents: &[u32], action: &str) -> Result<()> {
        self.order_by_group(agents, |group| self.action_named(group, action), None)
    }

    /// Like [`steer_3d`](Self::steer_3d), for any agents, as in [`order_agents`](Self::order_agents). A flat world
    /// ignores the height.
    pub fn steer_agents(&mut self, agents: &[u32], to: [f64; 3]) -> Result<()> {
        self.order_by_group(agents, |group| self.pointed_action(group), Some(self.local(&to)?))
    }

    fn order_by_group(
        &self,
        agents: &[u32],
        action_of: impl Fn(usize) -> Result<usize>,
        point: Option<Vec2>,
    ) -> Result<()> {
        self.check_control()?;
        let mut orders = BTreeMap::<_, Vec<_>>::new();
        for (&agent, group) in agents.iter().zip(self.groups_of_present(agents)?) {
            orders.entry(action_of(group)?).or_default().push(agent);
        }
        orders.iter().try_for_each(|(&action, agents)| self.give_order(agents, action, point))
    }

    fn check_control(&self) -> Result<()> {
        let error =
            || Error::input("a program cannot control the agents of this scenario").help("set `embedded = true`");
        self.scenario.columns.find(ORDER.name).map(drop).ok_or_else(error)
    }

    /// The actor's index in each copy, and its group.
    fn actor(&self, name: &str) -> Result<(Vec<u32>, usize)> {
        let scenario = &self.scenario;
        let actors = Vec::from_iter(scenario.first_ids().enumerate().filter(|(_, (_, group))| group.is_actor));
        let (group, (id, _)) = actors[find("actor", name, actors.iter().map(|(_, (_, group))| group.name.as_str()))?];
        Ok(((0..scenario.copies).map(|copy| self.index_of(copy, id)).collect(), group))
    }

    fn actions_of(&self, group: usize) -> impl Iterator<Item = (usize, &Action)> {
        self.scenario.actions.iter().enumerate().filter(move |action| action.1.groups.0 >> group & 1 == 1)
    }

    fn action_named(&self, group: usize, name: &str) -> Result<usize> {
        let (open, what) =
            (Vec::from_iter(self.actions_of(group)), format!("action of `{}`,", self.scenario.groups[group].name));
        Ok(open[find(&what, name, open.iter().map(|action| action.1.name.as_str()))?].0)
    }

    fn pointed_action(&self, group: usize) -> Result<usize> {
        self.actions_of(group).find(|action| action.1.target == Target::Pointer).map(|action| action.0).ok_or_else(
            || {
                Error::input(format!(
                    "`{}` has no action that goes where it is pointed",
                    self.scenario.groups[group].name
                ))
                .help("give it one with `go = \"pointer\"`")
            },
        )
    }

    /// `point` is in metres from the map's corner.
    pub(crate) fn give_order(&self, agents: &[u32], action: usize, point: Option<Vec2>) -> Result<()> {
        let write = |field, value: u32| {
            self.write_column(self.scenario.columns.named(field), agents.iter().map(|&agent| (agent, value.into())))
        };
        if let Some(point) = point {
            let steps = ((point / self.scenario.world.size()).clamp(Vec2::ZERO, Vec2::ONE) * 65534.0).as_uvec2();
            write(POINTER.name, (steps.x | steps.y << 16).max(1))?;
        }
        write(ORDER.name, NEW_ORDER + action as u32 + 1)
    }

    /// Takes these agents' bodies over, where they stand. The scenario needs `embedded = true`, or an actor.
    ///
    /// They then take no steps of their own, and others avoid them. Their minds go on: they feel,
    /// choose actions, and carry out those whose targets they are brought to. It waits for the GPU, and refuses an
    /// agent that is not in the world.
    ///
    /// ```
    /// use madding::{Overrides, Scenario, Simulation};
    ///
    /// let text = "format = 1 \n embedded = true \n world.size = [20, 20] \n groups.people.count = 10";
    /// let mut simulation = Simulation::new(&Scenario::parse(text, &Overrides::new())?)?;
    /// simulation.take_over(&[3])?;
    /// simulation.move_agents(&[(3, [5.0, 6.0, 0.0])])?;
    /// simulation.step(10)?;
    /// assert_eq!(simulation.read_of(&[3], &["x", "y", "taken"])?.wait()?.values(), [5.0, 6.0, 1.0]);
    /// simulation.give_back(&[3])?;
    /// # Ok::<(), madding::Error>(())
    /// ```
    pub fn take_over(&mut self, agents: &[u32]) -> Result<()> {
        self.check_control().and_then(|()| self.groups_of_present(agents))?;
        self.edit_each(&["take_listed"], agents)
    }

    /// Puts each of these agents at its `[x, y, z]`, and takes it over if it is not yet. A flat world ignores the height.
    ///
    /// If no body fits at a point, the agent is put at the nearest free ground within 2 m. If there is none, nobody is
    /// moved. It does not wait for the GPU, and an agent that is not in the world is unchanged.
    pub fn move_agents(&mut self, moves: &[(u32, [f64; 3])]) -> Result<()> {
        self.check_control()?;
        let edit = |(index, point)| Ok(Edit { index, bits: 0, position: self.footing(index, point)? });
        let edits: Vec<_> = BTreeMap::from_iter(moves.iter().copied()).into_iter().map(edit).collect::<Result<_>>()?;
        self.edit(&["move_listed"], &edits, Bitfield::default())
    }

    /// Lets agents that were taken over walk by themselves again. Any other agent is unchanged.
    pub fn give_back(&mut self, agents: &[u32]) -> Result<()> {
        self.check_control()?;
        self.edit_each(&["give_back_listed"], agents)
    }

    /// Runs kernels of `edit.wgsl` that need only each agent's index.
    pub(super) fn edit_each(&self, entries: &[&'static str], agents: &[u32]) -> Result<()> {
        agents.iter().try_for_each(|&agent| self.check_agent(agent))?;
        let edits = BTreeSet::from_iter(agents).into_iter().map(|&index| Edit { index, ..Edit::default() });
        self.edit(entries, &Vec::from_iter(edits), Bitfield::default())
    }

    /// Where an agent's body is put. A game's characters come closer to walls and edges than agents do.
    fn footing(&self, agent: u32, point: [f64; 3]) -> Result<Vec2> {
        self.check_agent(agent)?;
        let (scenario, id) = (&self.scenario, agent % self.scenario.agents_per_copy());
        let group = scenario.groups().position(|group| group.1.contains(&id)).unwrap_or_default();
        let grid = self.state.grid_of(scenario.layers.routes.usual_of(group));
        self.nearest_ground(point, LEEWAY, |position| grid.fits_body(position))?.ok_or_else(|| {
            Error::input(format!("agent {agent} cannot be moved to {},{}", point[0], point[1]))
                .help(format!("there is no free ground within {LEEWAY} m of it"))
        })
    }
}
