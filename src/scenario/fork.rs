//! What may differ between the scenario that a run was saved under and the one that it goes on under.

use super::{Place, Scenario, Shape, Target, Where};
use crate::{
    columns::Role,
    error::{Error, Result, shorten},
};

/// The keys of a group that only say how a run starts.
const STARTING: [&str; 15] = [
    "spawn",
    "arrivals",
    "speed",
    "traits",
    "mood",
    "emotion",
    "factors",
    "own",
    "knows",
    "facets",
    "elasticity",
    "temperament",
    "tags",
    "facts",
    "quirks",
];

impl Scenario {
    /// Refuses a change after which the state of a run of `self` would mean something else.
    pub(crate) fn check_fork(&self, later: &Self) -> Result<()> {
        let kept = later.skeleton();
        if let Some((what, _)) = self.skeleton().into_iter().find(|bone| !kept.contains(bone)) {
            return Err(Error::input(format!("a resumed run cannot change {what}"))
                .help("start a new run for that; formulas, parameters, events and expectations can be changed"));
        }
        let mut new =
            later.origin.overrides.settings.iter().filter(|setting| !self.origin.overrides.settings.contains(setting));
        match new.find(|setting| self.is_only_of_the_start(later, &setting.0)) {
            Some((key, _)) => {
                Err(Error::input(format!("`{}` only says how a run starts, which is past", shorten(key)))
                    .help("start a new run, or make the change with an event"))
            }
            None => Ok(()),
        }
    }

    /// A variable may be given a rate, as long as its start stays.
    fn is_only_of_the_start(&self, later: &Self, key: &str) -> bool {
        match Vec::from_iter(key.split('.'))[..] {
            [.., "variables", name] | [.., "variables", name, "start"] | [.., "variables", name, "start", _] => {
                let starts = later.starts_of(name);
                self.starts_of(name).iter().any(|start| !starts.contains(start))
            }
            ["groups", _, key, ..] => STARTING.contains(&key),
            ["places", _, "door"] => true,
            _ => false,
        }
    }

    /// Of each variable of this name, with whose it is.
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
        of_groups.chain(of_places).chain(of_world).map(|start| format!("{start:?}")).collect()
    }

    /// What the state of a run refers to by number, or is sized by: each as a phrase, and what it must stay.
    fn skeleton(&self) -> Vec<(String, String)> {
        let mut bones = vec![
            ("the number of agents".to_owned(), self.agents_per_copy().to_string()),
            ("the `seed` in the file, though `--seed` can".to_owned(), self.seed.to_string()),
            ("the number of copies".to_owned(), self.copies.to_string()),
            ("`tick` or `think`".to_owned(), format!("{} {}", self.tick, self.think_ticks)),
            ("the size of the world".to_owned(), format!("{:?}", self.world.bounds())),
            ("which places are doors".to_owned(), String::from_iter(self.doors().map(|door| door.0.name.clone()))),
            ("the places that groups know of".to_owned(), format!("{:?}", self.obscure)),
            ("whether there are emotions".to_owned(), self.emotions.is_some().to_string()),
            (
                "the labels of ties".to_owned(),
                format!("{:?}", Vec::from_iter(self.ties.iter().map(|tie| (&tie.name, &tie.slots)))),
            ),
        ];
        let mut add = |kind: &str, items: &mut dyn Iterator<Item = (&str, String)>| {
            bones.extend(items.enumerate().map(|(n, (name, rest))| (kind.replace("{}", name), format!("{n} {rest}"))));
        };
        let bare = |name| (name, String::new());
        add(
            "the size or the order of the group `{}`",
            &mut self.groups.iter().map(|group| (&*group.name, format!("{} {}", group.count, group.spare))),
        );
        add(
            "the spots, the limits or the order of the place `{}`",
            &mut self
                .places
                .iter()
                .map(|place| (&*place.name, format!("{:?} {}", [place.serves, place.queue], spots_of(place)))),
        );
        add(
            "the target, the kind or the order of the action `{}`",
            &mut self.actions.iter().map(|action| {
                let kind = [action.queues, action.consent.is_some(), action.sync.is_some()];
                (&*action.name, format!("{} {kind:?}", self.name_of(action.target)))
            }),
        );
        add("the order of the goal `{}`", &mut self.goals.iter().map(|goal| bare(&*goal.name)));
        add("the order of the fact `{}`", &mut self.facts.iter().map(|name| bare(name)));
        add("the order of the tag `{}`", &mut self.tags.iter().map(|tag| bare(&*tag.name)));
        add("the order of the quirk `{}`", &mut self.quirk_names.iter().map(|name| bare(name)));
        add("the order of the node `{}`", &mut self.node_names.iter().map(|name| bare(name)));
        add("the order of the room `{}`", &mut self.rooms.iter().map(|room| bare(&*self.places[room.place].name)));
        add("the order of the decision `{}`", &mut self.decisions.iter().map(|decision| bare(&*decision.name)));
        add(
            "the steps of a reaction",
            &mut self.reactions.iter().map(|reaction| ("", format!("{:?}", reaction.steps))),
        );
        for (n, column) in
            self.columns.iter().enumerate().filter(|(_, it)| matches!(it.role, Role::Variables | Role::Spots))
        {
            bones.push((format!("which groups have `{}`", column.name), self.groups_with(&[n]).to_string()));
        }
        for event in self.events.iter().filter(|event| event.flag.is_some()) {
            bones.push((format!("the order or the timing of the event `{}`", event.name), format!("{:?}", event.flag)));
        }
        for (n, group) in self.groups.iter().enumerate().filter(|_| !self.goals.is_empty()) {
            let moves = Vec::from_iter(self.moves_of(n).map(|(action, _)| action));
            bones.push((format!("which actions the group `{}` plans with", group.name), format!("{moves:?}")));
        }
        bones
    }

    /// Columns are numbered anew when one is added.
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
        Shape::Scattered { count, near } => format!("{count} {near:?}"),
    }
}
