//! What an event or a measure applies to: agents, perhaps of some groups and near a place; a place's spots;
//! or the world.

use crate::{
    error::Result,
    scenario::{
        Scenario,
        ground::places,
        language::{
            scope::{Scope, Subject},
            vocabulary::GroupSet,
        },
        source::document::Table,
    },
};

pub(crate) const SUBJECTS: [&str; 3] = ["agents", "spots", "world"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum On {
    Agents,
    Spots,
    World,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Scene {
    pub on: On,
    pub groups: GroupSet,
    /// None for everywhere.
    pub place: Option<usize>,
    /// How far from the place an agent may be.
    pub radius: f32,
}

impl Scene {
    /// Also returns the scope of the table's formulas. `nth_place` picks one of the table's places, if it lists
    /// several. `usual` is the default of `on`.
    pub(crate) fn read<'a>(
        table: Table,
        nth_place: Option<usize>,
        usual: On,
        scenario: &Scenario,
        scope: Scope<'a>,
    ) -> Result<(Self, Scope<'a>)> {
        /// The default `radius` around a spot, in metres.
        const EARSHOT: f64 = 10.0;
        let all = &scenario.places;
        let on = table.read("on", |node| node.choice("kind", SUBJECTS))?;
        let on = on.map_or(usual, |on| [On::Agents, On::Spots, On::World][on]);
        let node = match (table.get("place"), nth_place) {
            (Some(node), Some(n)) => Some(&node.one_or_more()?[n]),
            (node, _) => node,
        };
        let place = node.map(|node| node.choice("place", places::names(all))).transpose()?;
        if on != On::Agents {
            table.forbid("groups", "is only for agents")?;
            table.forbid("radius", "is only for agents")?;
        }
        if place.is_none() {
            table.forbid("radius", "needs a `place`")?;
        }
        let subject = match (on, place) {
            (On::World, _) => table.forbid("place", "is not for the world").map(|()| Subject::Nothing)?,
            (On::Spots, Some(place)) if all[place].has_records() => places::subject(&[&all[place]]),
            (On::Spots, _) => {
                let error = node
                    .map_or(table.site, |node| &node.site)
                    .error("this needs a `place` whose spots have something to keep");
                return Err(error.help("name one that has `variables`, a `capacity` or `servers`"));
            }
            (On::Agents, _) => place.map_or(Subject::Nothing, |_| Subject::Place),
        };
        let reach =
            place.filter(|&place| all[place].spots() > 0).map_or(0.0, |place| EARSHOT.max(all[place].radius.into()));
        let groups = GroupSet::read(table, &scenario.groups)?;
        let scene = Self { on, groups, place, radius: table.number_or("radius", 0.0..=1e5, reach)? as f32 };
        Ok((scene, Scope { members: groups, subject, has_agent: on == On::Agents, ..scope }))
    }

    /// The place from which each agent's distance has to be measured, if there is one.
    pub fn around(&self) -> Option<usize> {
        self.place.filter(|_| self.on == On::Agents)
    }
}
