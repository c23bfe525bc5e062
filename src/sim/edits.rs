//! Changes to a run between ticks: events, variables and parameters. None of them waits for the GPU,
//! except an event that builds or clears a place.

use std::collections::BTreeMap;

use glam::Vec2;
use wgpu::BufferUsages;

use super::{
    Simulation,
    lookup::{checked_radius, find, finite},
    probe::Poke,
};
use crate::{
    columns::{Column, Kind, NOBODY, Role},
    error::{Error, Result},
    gpu::dispatch,
    interop::records,
    layout::constants::NONE,
    scenario::On,
    schedule::{self, Each, Step},
};

records! {
    Edit { index: u32, bits: u32, position: Vec2 }
    Bitfield { word: u32, mask: u32, pole: f32, spare: u32 }
}

impl Simulation {
    /// Fires the named event now, in every copy, whatever its `at`, `every` and `when` say.
    ///
    /// ```
    /// use madding::{Overrides, Scenario, Simulation};
    ///
    /// let text = r#"
    ///     format = 1
    ///     world.size = [20, 20]
    ///     groups.people.count = 10
    ///     events = [{ name = "bang", injected = true, add.energy = 0.5 }]
    /// "#;
    /// let mut simulation = Simulation::new(&Scenario::parse(text, &Overrides::new())?)?;
    /// simulation.inject("bang")?;
    /// assert_eq!(simulation.read(&["energy"])?.wait()?.values(), [0.5; 10]);
    /// # Ok::<(), madding::Error>(())
    /// ```
    pub fn inject(&mut self, event: &str) -> Result<()> {
        for event in self.events_named(event)? {
            let step = match self.scenario.events[event].scene.on {
                On::Agents => {
                    self.poke_all(event, Vec2::ZERO, -1.0)?;
                    continue;
                }
                On::Spots => schedule::entry("inject_spots", "probes/inject_records", Each::Spot),
                On::World => schedule::entry("inject_world", "probes/inject_records", Each::World),
            };
            let injected = [event as u32, self.count_injection()];
            self.happen(step, "injected", bytemuck::bytes_of(&injected))?;
            if self.scenario.events[event].builds {
                self.follow_events()?;
            }
        }
        Ok(())
    }

    /// Like [`inject`](Self::inject), but only for agents of the event's groups within `radius` metres of a point,
    /// ignoring walls. In the event's formulas, `distance` is to that point.
    pub fn inject_at(&mut self, event: &str, centre: [f64; 2], radius: f64) -> Result<()> {
        self.inject_around(event, &centre, radius)
    }

    /// Like [`inject_at`](Self::inject_at), on the surface that is nearest to `[x, y, z]`. It does not reach other floors.
    pub fn inject_at_3d(&mut self, event: &str, centre: [f64; 3], radius: f64) -> Result<()> {
        self.inject_around(event, &centre, radius)
    }

    fn inject_around(&mut self, event: &str, centre: &[f64], radius: f64) -> Result<()> {
        let (events, centre) = (self.events_named(event)?, self.local(centre)?);
        if events.iter().any(|&event| self.scenario.events[event].scene.on != On::Agents) {
            return Err(Error::input(format!("`{event}` does not happen to agents")).help("inject it with no point"));
        }
        let radius = checked_radius(radius)?;
        events.into_iter().try_for_each(|event| self.poke_all(event, centre, radius))
    }

    /// The indices of the events with this name. Internal events that hold the effects of answers are left out.
    fn events_named(&self, name: &str) -> Result<Vec<usize>> {
        let events = self.scenario.events.iter().enumerate().filter(|(_, it)| !it.is_of_answer());
        find("event", name, events.clone().map(|event| event.1.name.as_str()))?;
        Ok(events.filter(|event| event.1.name == name).map(|event| event.0).collect())
    }

    fn count_injection(&mut self) -> u32 {
        self.injections = self.injections.wrapping_add(1);
        self.injections
    }

    fn poke_all(&mut self, event: usize, centre: Vec2, radius: f32) -> Result<()> {
        let number = self.count_injection();
        self.poke(Poke { centre, radius, copy: NONE, event: event as u32, only: NONE, number, ..Poke::default() })
    }

    pub(crate) fn poke(&self, poke: Poke) -> Result<()> {
        self.happen(
            schedule::entry("inject_agents", "probes/inject_agents", Each::BodyShare),
            "poke",
            bytemuck::bytes_of(&poke),
        )
    }

    /// Runs an event's kernel, with `bytes` bound as the uniform `name`.
    fn happen(&self, step: Step, name: &str, bytes: &[u8]) -> Result<()> {
        let kernel = self.tool(step, "", &[(name, &self.gpu.filled(name, bytes, BufferUsages::UNIFORM))])?;
        let show = self
            .plan
            .features
            .world
            .then(|| self.tool(schedule::entry("show_world", "probes/inject_records", Each::World), "", &[]))
            .transpose()?;
        let has_things = !self.scenario.layers.things.kinds.is_empty();
        let things = has_things.then(|| self.tool(schedule::update_things(&self.scenario), "", &[])).transpose()?;
        self.gpu.submit(|encoder| dispatch(encoder, [&kernel].into_iter().chain(&things).chain(&show)));
        self.gpu.check()
    }

    /// Gives agents new values of a variable, an axis of the mood, an emotion, a tag, a factor, or where there are no
    /// facets a trait. Each is kept within the column's range. If any value is refused, none is set.
    ///
    /// ```
    /// use madding::{Overrides, Scenario, Simulation};
    ///
    /// let mut simulation = Simulation::new(&Scenario::load("hall", &Overrides::new())?)?;
    /// simulation.set("pleasantness", [(3, 0.5), (7, -0.5)])?;
    /// assert_eq!(simulation.read_of(&[7, 3], &["pleasantness"])?.wait()?.values(), [-0.5, 0.5]);
    /// # Ok::<(), madding::Error>(())
    /// ```
    pub fn set(&mut self, column: &str, values: impl IntoIterator<Item = (u32, f64)>) -> Result<()> {
        let (scenario, index) = (&self.scenario, self.settable(column)?);
        let (column, per_copy) = (&scenario.columns[index], scenario.agents_per_copy());
        // If an agent can join another group, it carries that group's variables too.
        let is_of_all = column.role != Role::Variables || scenario.effects().any(|effect| effect.joins.is_some());
        let lacking =
            Vec::from_iter(scenario.groups().zip(&scenario.groups).filter(|it| !is_of_all && !it.1.has(index)));
        let check = |(agent, value): (u32, f64)| {
            self.check_agent(agent).and_then(|()| finite(value))?;
            if let Some(((group, _), _)) = lacking.iter().find(|((_, ids), _)| ids.contains(&(agent % per_copy))) {
                return Err(Error::input(format!("agent {agent} is of `{group}`, who have no `{}`", column.name)));
            }
            if column.holds_agent && !(value.fract() == 0.0 && (NOBODY..per_copy.into()).contains(&value)) {
                return Err(Error::input(format!("{value} is no agent's id")).help("use -1 for nobody"));
            }
            let spots = column.spot_of.map(|place| f64::from(scenario.places[place].spots()));
            if spots.is_some_and(|spots| value.fract() != 0.0 || !(NOBODY..spots).contains(&value)) {
                return Err(Error::input(format!("{value} is no spot's id")).help("use -1 for nowhere"));
            }
            Ok((agent, value))
        };
        self.write_column(column, values.into_iter().map(check).collect::<Result<Vec<_>>>()?)
    }

    fn settable(&self, name: &str) -> Result<usize> {
        let columns = &self.scenario.columns;
        let can_be_set = |column: &Column| match column.role {
            // With facets, a trait is only the mean of its facets.
            Role::Personality => !self.scenario.layers.facets.is_on(),
            Role::Factors => true,
            Role::Signals => false,
            _ => column.is_writable(),
        };
        let names = columns.iter().filter(|column| can_be_set(column)).map(|column| column.name.as_str());
        match columns.readable(name) {
            Some(index) if can_be_set(&columns[index]) => Ok(index),
            Some(_) => Err(Error::input(format!("`{name}` follows from other things, and cannot be set"))),
            None => find("variable", name, names),
        }
    }

    /// If an agent is listed twice, its last value wins.
    pub(crate) fn write_column(&self, column: &Column, values: impl IntoIterator<Item = (u32, f64)>) -> Result<()> {
        let mut record = vec![0; column.word + 1];
        let edits = Vec::from_iter(BTreeMap::from_iter(values).into_iter().map(|(index, value)| {
            record[column.word] = 0;
            column.set(&mut record, value);
            Edit { index, bits: record[column.word], position: Vec2::ZERO }
        }));
        let pole = if let Kind::Pole { scale, .. } = column.kind { scale.signum() } else { 0.0 };
        let field = Bitfield { word: column.word as u32, mask: column.mask() << column.shift, pole, spare: 0 };
        // Skip the expression update for orders: they change no face, and may come every frame.
        let entries: &[_] = if column.role == Role::Internal { &["set_field"] } else { &["set_field", "show_listed"] };
        self.edit(entries, &edits, field)
    }

    /// Runs these kernels of `edit.wgsl`.
    pub(super) fn edit(&self, entries: &[&'static str], edits: &[Edit], field: Bitfield) -> Result<()> {
        let field = self.gpu.filled("field", bytemuck::bytes_of(&field), BufferUsages::UNIFORM);
        if !edits.is_empty() {
            let own = [
                ("edits", &self.gpu.filled("edits", bytemuck::cast_slice(edits), BufferUsages::empty())),
                ("field", &field),
            ];
            let kernels = entries.iter().map(|entry| {
                self.tool(schedule::entry(entry, "probes/edit", Each::Threads(edits.len() as u64)), "", &own)
            });
            let locate = (entries != ["set_field"]).then(|| self.locate());
            let kernels: Vec<_> = locate.into_iter().chain(kernels).collect::<Result<_>>()?;
            self.gpu.submit(|encoder| dispatch(encoder, &kernels));
        }
        self.gpu.check()
    }

    /// Gives one of the scenario's `[parameters]` a new value, in every copy.
    pub fn set_parameter(&mut self, name: &str, value: f64) -> Result<()> {
        let parameters = &self.scenario.parameters;
        let first = find("parameter", name, parameters.iter().map(|parameter| parameter.name.as_str()))?;
        let value = finite(value)?;
        (first..self.parameters.len()).step_by(parameters.len()).for_each(|index| self.write_parameter(index, value));
        self.gpu.check()
    }
}
