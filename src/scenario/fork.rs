//! What a fork may change: how the scenario of a resumed run may differ from the one that the run was saved with.

mod edits;

use super::{
    Scenario,
    behaviour::targets::Target,
    ground::{places::Place, shapes::Shape},
    layers::{self, Kept},
    people::groups::Where,
};
use crate::{
    columns::{Column, Role},
    error::{Error, Result, shorten},
};

/// The keys of a group that only say how a run starts, besides the layers' `start_keys`.
const STARTING: [&str; 7] = ["spawn", "arrivals", "speed", "traits", "mood", "own", "knows"];

impl Scenario {
    /// Refuses a fork under which the state of a run of `self`, saved after `ticks`, would mean something else.
    /// `is_blank` says whether a column of the saved minds is 0 for every agent.
    pub(crate) fn check_fork(&self, fork: &Self, ticks: u32, is_blank: impl Fn(&Column) -> bool) -> Result<()> {
        let is_held = |what: &str| self.columns.stored().iter().any(|it| it.numbers.contains(&what) && !is_blank(it));
        for (then, now) in self.keeps(ticks).iter().zip(fork.keeps(ticks)) {
            if let Some(words) = then.first_change(&now, is_held) {
                return Err(Error::input(format!("a resumed run cannot change {words}"))
                    .help("start a new run for that; formulas, parameters, events and expectations can be changed"));
            }
        }
        let mut new =
            fork.origin.overrides.settings.iter().filter(|setting| !self.origin.overrides.settings.contains(setting));
        match new.find(|setting| self.is_only_of_the_start(fork, &setting.0)) {
            Some((key, _)) => {
                Err(Error::input(format!("`{}` only says how a run starts, which is past", shorten(key)))
                    .help("start a new run, or make the change with an event"))
            }
            None => Ok(()),
        }
    }

    /// Rewrites a part of a snapshot of `self` for a fork that numbers things differently.
    pub(crate) fn renumber(&self, fork: &Self, part: &str, words: &mut [u32]) {
        layers::all().for_each(|layer| (layer.renumber)(self, fork, part, words));
    }

    /// Whether setting this key only affects how a run starts. A variable may get a new rate if its start value stays.
    fn is_only_of_the_start(&self, later: &Self, key: &str) -> bool {
        match Vec::from_iter(key.split('.'))[..] {
            [.., "variables", name] | [.., "variables", name, "start"] | [.., "variables", name, "start", _] => {
                let starts = later.starts_of(name);
                self.starts_of(name).iter().any(|start| !starts.contains(start))
            }
            ["groups", name, "arrivals", "rate"] => layers::arrivals::by_formula(self).all(|it| it.1.name != name),
            ["groups", _, key, ..] => {
                STARTING.contains(&key)
                    || layers::all().any(|layer| (layer.start_keys)().0["properties"].get(key).is_some())
            }
            ["places", _, "door" | "obstacle" | "built"] => true,
            _ => false,
        }
    }

    /// The start value of each variable of this name, with the group or the place that has it.
    fn starts_of(&self, name: &str) -> Vec<String> {
        let column = self.columns.variable(name);
        let of_groups = self.groups.iter().flat_map(|group| {
            group.start.iter().filter(|start| Some(start.0) == column).map(|start| (group.name.as_str(), start.1))
        });
        let of_places = self.places.iter().flat_map(|place| {
            place
                .variables
                .iter()
                .filter(|it| self.spot_variables[it.0] == name)
                .map(|it| (place.name.as_str(), it.1.start))
        });
        let of_world = self.world_variables.iter().filter(|it| it.0 == name).map(|it| ("", it.1.start));
        let lists = self.places.iter().flat_map(|place| {
            let of_name = place.variables.iter().zip(&place.lists).filter(|it| self.spot_variables[it.0.0] == name);
            of_name.map(|(_, list)| format!("{} {list:?}", place.name))
        });
        of_groups.chain(of_places).chain(of_world).map(|start| format!("{start:?}")).chain(lists).collect()
    }

    /// What a fork must keep: everything that a run's state is sized by, or refers to by number. Every scenario gives
    /// the same kinds, in the same order.
    fn keeps(&self, ticks: u32) -> Vec<Kept> {
        let of_run = [
            Kept::value("size", "the number of agents", self.agents_per_copy()),
            Kept::value("size", "the number of copies", self.copies),
            Kept::value("seed", "the `seed` in the file, though `--seed` can", self.seed),
            Kept::value("clock", "`tick` or `think`", (self.tick, self.think_ticks)),
        ];
        let of_layers = layers::all().flat_map(|layer| (layer.keeps)(self, ticks));
        of_run
            .into_iter()
            .chain(self.keeps_of_ground())
            .chain(self.keeps_of_people())
            .chain(self.keeps_of_behaviour())
            .chain(of_layers)
            .collect()
    }

    fn keeps_of_ground(&self) -> [Kept; 6] {
        let places = self.places.iter().enumerate().map(|(n, place)| {
            let words = format!("the name, the spots, the limits or the order of the place `{}`", place.name);
            let kind = (place.service.ride.as_ref().map(|ride| ride.batch), place.service.seats.is_empty());
            (words, format!("{n} {} {} {} {} {kind:?}", place.serves, place.queue, place.spare, spots_of(place)))
        });
        let built = self.buildable().map(|(_, place, _)| {
            let words = format!("the shape of `{}`, or whether it is built at the start", place.name);
            (words, format!("{:?} {:?}", place.area(), place.starts_built))
        });
        [
            Kept::each("place", built),
            Kept::each(
                "editable",
                self.world.is_editable.then(|| ("`world.editable` to false".to_owned(), String::new())),
            ),
            Kept::value("size", "the size of the world", self.world.bounds()),
            Kept::value("door", "which places are doors", Vec::from_iter(self.doors().map(|door| &door.0.name))),
            Kept::value("known place", "the places that groups know of", &self.obscure),
            Kept::each("place", places),
        ]
    }

    fn keeps_of_people(&self) -> [Kept; 4] {
        let groups = self.groups.iter().enumerate().map(|(n, group)| {
            (
                format!("the size or the order of the group `{}`", group.name),
                format!("{n} {} {}", group.count, group.spare),
            )
        });
        let own = self.groups.iter().flat_map(|group| {
            let words =
                |column: usize| format!("the place that `{}` of `{}` is in", self.columns[column].name, group.name);
            group.own.iter().map(move |&(column, place)| (words(column), place.to_string()))
        });
        let declared = self.columns.iter().enumerate().filter(|it| matches!(it.1.role, Role::Variables | Role::Spots));
        let variables = declared.flat_map(|(n, Column { name, holds_agent, .. })| {
            [
                (format!("which groups have `{name}`"), self.groups_with(&[n]).to_string()),
                (format!("whether `{name}` holds a number or an agent"), holds_agent.to_string()),
            ]
        });
        let labels = Vec::from_iter(self.ties.iter().map(|tie| (&tie.name, &tie.slots)));
        [
            Kept::value("label of ties", "the labels of ties", labels),
            Kept::each("group", groups),
            Kept::each("variable", variables),
            Kept::each("own spot", own),
        ]
    }

    fn keeps_of_behaviour(&self) -> [Kept; 3] {
        let actions = self.actions.iter().enumerate().map(|(n, action)| {
            let kind = [action.queues, action.consent.is_some(), action.sync.is_some()];
            let words = format!("the name, the target, the kind or the order of the action `{}`", action.name);
            (words, format!("{n} {} {kind:?}", self.name_of(action.target)))
        });
        let (mut events, mut unnamed) = (Vec::new(), Vec::new());
        for event in &self.events {
            let Some(flag) = event.flag else { continue };
            let words = |event: &str| format!("the order or the timing of {event}");
            let state = format!("{flag} {:?}", event.scene.on);
            match &event.contents {
                None => events.push((words(&format!("the event `{}`", event.name)), state)),
                Some(contents) => {
                    events.push((words("the events that have only a `when`, or are `told`"), state.clone()));
                    unnamed.push((words(&format!("the event `{contents}`")), state));
                }
            }
        }
        [Kept::each("action", actions), Kept::each("event", events), Kept::each("event", unnamed).unless_reworded()]
    }

    /// Identifies a target's column by its name, since adding a column renumbers the others.
    fn name_of(&self, target: Target) -> String {
        match target {
            Target::Go(Where::Own(column)) | Target::Held(column) => self.columns[column].name.clone(),
            _ => format!("{target:?}"),
        }
    }
}

fn spots_of(place: &Place) -> String {
    match &place.shape {
        Shape::Area(_) => String::new(),
        Shape::Listed(spots) => format!("{:?}", Vec::from_iter(spots.iter().map(|spot| spot.0))),
        Shape::Scattered { count, listed, near, storey } => {
            format!("{count} {:?} {near:?} {storey:?}", Vec::from_iter(listed.iter().map(|spot| spot.0)))
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use crate::scenario::{Attribute, BUILT_IN, Input, Overrides, Scenario};

    /// Absent columns count too, so this covers a layer that no built-in scenario uses.
    #[test]
    fn whatever_a_mind_holds_by_number_is_kept_by_a_fork() {
        for (name, _) in BUILT_IN {
            let scenario = Scenario::load(name, &Overrides::new()).unwrap();
            let (columns, kept) =
                (&scenario.columns, BTreeSet::from_iter(scenario.keeps(0).iter().map(|kept| kept.what)));
            let fields = columns.iter().chain(columns.absent()).map(|column| (&*column.stored, column.numbers));
            for (part, things) in fields.chain(columns.blocks().iter().map(|(block, _)| (block.name, block.numbers))) {
                for thing in things {
                    assert!(kept.contains(thing), "`{part}` holds the number of a {thing}, and no `keeps` has that");
                }
            }
            // If a formula's name compares a column with a number, or reads one bit of it, then the column holds an
            // index, whatever its declaration says.
            for name in scenario.vocabulary().names() {
                let column = match name.input {
                    Input::Of(_, Attribute::Is { column, .. }) => column,
                    Input::Of(_, Attribute::Column(n))
                        if matches!(columns[n].kind, crate::columns::Kind::Bit { .. }) =>
                    {
                        n
                    }
                    _ => continue,
                };
                assert!(!columns[column].numbers.is_empty(), "`{}` needs a `Field::number_of`", name.text);
            }
        }
    }
}
