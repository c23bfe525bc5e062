//! What an action is aimed at: its `go`, `patrol`, `with` or `flee`.

use crate::{
    columns::Role,
    error::Result,
    scenario::{
        Scenario,
        ground::{
            places::{self, Place},
            waypoints,
        },
        language::{
            scope::{Scope, Subject},
            vocabulary::GroupSet,
        },
        people::groups::Where,
        source::document::{Entry, Node, Table, Value},
    },
};

/// The most targets that one action is scored against.
pub(crate) const MAX_TARGETS: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Target {
    /// Where the agent stands.
    Here,
    Go(Where),
    /// The best of these areas.
    Among([Option<u8>; MAX_TARGETS]),
    /// The next of a place's spots.
    Patrol(usize),
    /// One of the waypoints that the agent has lately seen.
    Waypoint,
    /// The point at which this signal was made.
    Scene(usize),
    /// One of the nearest pieces of this kind of thing.
    Thing(usize),
    /// A point away from what the agent fears.
    Away,
    /// The point that an actor was steered to.
    Pointer,
    /// The actor with this id.
    Actor(u32),
    Neighbour,
    /// The agent whose id is in this column.
    Held(usize),
    /// Any agent to whom there is a tie with this label.
    Tied(usize),
    /// Any agent that this one has looked at, and has lately seen.
    Noticed,
}

impl Target {
    pub fn is_agent(self) -> bool {
        matches!(self, Self::Neighbour | Self::Actor(_) | Self::Held(_) | Self::Tied(_) | Self::Noticed)
    }

    /// Whether the target is an agent or a point that may be anywhere on the map, rather than a place.
    pub fn is_far(self) -> bool {
        matches!(
            self,
            Self::Scene(_)
                | Self::Thing(_)
                | Self::Away
                | Self::Pointer
                | Self::Actor(_)
                | Self::Held(_)
                | Self::Tied(_)
                | Self::Noticed
        )
    }

    /// Whether an agent that is on its way may switch to a better target of the same action.
    pub fn switches(self) -> bool {
        matches!(self, Self::Among(_) | Self::Waypoint | Self::Noticed)
    }

    pub(crate) fn read(table: Table, scenario: &Scenario, scope: Scope) -> Result<Self> {
        let Some(Entry { key, node, .. }) = table.one_of(&["go", "patrol", "with", "flee"])? else {
            table.forbid("pace", "is only for an action with `go`, `patrol`, `with` or `flee`")?;
            return Ok(Self::Here);
        };
        let columns = || scenario.columns.iter().enumerate();
        let signals = scenario.signals.iter().enumerate();
        let (kind, choices): (&str, Vec<(&str, Self)>) = match key.as_str() {
            "flee" => return Ok(Self::Away),
            "patrol" => return places::with_spots(node, &scenario.places, "place").map(Self::Patrol),
            "go" if let Value::List(_) = node.value => return among(node, &scenario.places),
            "go" if scenario.waypoints.is_some() && node.text()? == waypoints::PLACE => return Ok(Self::Waypoint),
            "with" if node.text()? == "noticed" => {
                return scope.needs_attention(node, "`noticed`").map(|()| Self::Noticed);
            }
            "with" if node.text()? == "neighbor" => return Ok(Self::Neighbour),
            "with" => {
                let held = columns()
                    .filter(|(_, column)| column.holds_agent)
                    .map(|(n, column)| (column.name.as_str(), Self::Held(n)));
                let actors = scenario.actors().map(|(id, group)| (group.name.as_str(), Self::Actor(id)));
                let tied = scenario.ties.iter().enumerate().map(|(n, tie)| (tie.name.as_str(), Self::Tied(n)));
                (
                    "partner",
                    [("neighbour", Self::Neighbour)].into_iter().chain(held).chain(tied).chain(actors).collect(),
                )
            }
            _ => {
                let places =
                    places::names(&scenario.places).enumerate().map(|(n, name)| (name, Self::Go(Where::Place(n))));
                let own = columns()
                    .filter(|(_, column)| column.role == Role::Spots || column.spot_of.is_some())
                    .map(|(n, column)| (column.name.as_str(), Self::Go(Where::Own(n))));
                let things = scenario.layers.things.kinds.iter().enumerate();
                (
                    "place",
                    places
                        .chain(own)
                        .chain(things.map(|(n, thing)| (thing.name.as_str(), Self::Thing(n))))
                        .chain(signals.map(|(n, signal)| (signal.name.as_str(), Self::Scene(n))))
                        .chain(scenario.is_steered().then_some(("pointer", Self::Pointer)))
                        .collect(),
                )
            }
        };
        let target = choose(node, kind, &choices, scope)?;
        let places = target.places(scope.members, scenario);
        let is_believed = |place: &usize| scenario.layers.spot_memory.beliefs().any(|ledger| ledger.place == *place);
        if places.iter().any(is_believed) && places.iter().any(|&place| place != places[0]) {
            let error =
                node.site.error("the groups' spots for this action are in several places, and one has `[beliefs]`");
            return Err(error.help("make an action for each place, with `groups`"));
        }
        Ok(target)
    }

    /// The places that this target can lead these groups to.
    pub fn places(self, groups: GroupSet, scenario: &Scenario) -> Vec<usize> {
        match self {
            Self::Go(Where::Place(place)) | Self::Patrol(place) => vec![place],
            Self::Waypoint => vec![0],
            Self::Among(areas) => areas.into_iter().flatten().map(usize::from).collect(),
            Self::Go(Where::Own(column)) if let Some(place) = scenario.columns[column].spot_of => vec![place],
            Self::Go(Where::Own(column)) => {
                let own = groups.of(&scenario.groups).flat_map(|group| &group.own);
                own.filter(|own| own.0 == column).map(|own| own.1).collect()
            }
            _ => Vec::new(),
        }
    }

    /// The place numbered `subject`, if this kind of target is an area.
    pub fn area(self, subject: u32, scenario: &Scenario) -> Option<&Place> {
        let is_area = matches!(self, Self::Go(Where::Place(place)) if scenario.places[place].area().is_some());
        scenario.places.get(subject as usize).filter(|_| is_area || matches!(self, Self::Among(_)))
    }

    pub(crate) fn subject(self, scenario: &Scenario, members: GroupSet) -> Subject {
        let numbers = self.places(members, scenario);
        let places: Vec<&Place> = numbers.iter().map(|&place| &scenario.places[place]).collect();
        match self {
            Self::Here => Subject::Nothing,
            Self::Waypoint => Subject::Waypoint,
            Self::Thing(kind) => Subject::Thing(kind),
            _ if self.is_agent() => Subject::Agent,
            _ if !places.is_empty() && places.iter().all(|place| place.spots() > 0) => {
                let mut subject = places::subject(&places);
                if let Subject::Spot { place, .. } = &mut subject {
                    *place = Some(numbers[0]).filter(|first| numbers.iter().all(|other| other == first));
                }
                subject
            }
            _ if !places.is_empty() => Subject::Area,
            _ => Subject::Place,
        }
    }
}

fn among(node: &Node, places: &[Place]) -> Result<Target> {
    let mut areas = [None; MAX_TARGETS];
    for (n, item) in node.one_or_more()?.iter().enumerate() {
        let area = places::with_area(item, places, "a list")?;
        let refuse = |message: &str, help| Err(item.site.error(message).help(help));
        if n == MAX_TARGETS {
            return refuse(
                &format!("an action can choose among at most {MAX_TARGETS} areas"),
                "make a second action for the rest",
            );
        }
        if areas.contains(&Some(area as u8)) {
            return refuse("this place is in the list twice", "remove it");
        }
        if areas[0].is_some_and(|first| places[usize::from(first)].exit != places[area].exit) {
            return refuse("some of these places are exits, and others are not", "make an action for each kind");
        }
        areas[n] = Some(area as u8);
    }
    Ok(Target::Among(areas))
}

fn choose(node: &Node, kind: &str, choices: &[(&str, Target)], scope: Scope) -> Result<Target> {
    let target = choices[node.choice(kind, choices.iter().map(|choice| choice.0))?].1;
    if let Target::Go(Where::Own(column)) | Target::Held(column) = target {
        scope.all_have(column).map_err(|error| error.at(&node.site))?;
    }
    Ok(target)
}
