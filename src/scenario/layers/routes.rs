//! Route choice: what each agent makes of the areas' costs, how large its body is, and how much it minds a crowd.
//!
//! A size of body, a set of costs and a set of closed links make a profile. Each profile has routes of its own, so there are only a few.

use super::{File, Formulas, Kept, Layer, Returns};
use crate::{
    columns::Field,
    error::{Result, Site},
    formula::Type,
    interop::constants,
    scenario::{
        Group, Scenario,
        ground::places::{self, COSTS, MAX_PLACES},
        language::{
            inputs::Formula,
            scope::{Scope, check_plain_number},
            vocabulary::GroupSet,
        },
        source::{
            document::{Entry, Node, Table, Value},
            keys::{Kind, MAX_SECONDS, condition, formula, name, named, number, one_or_more, table, tables_of, words},
        },
    },
    world::{RADIUS, stack::LinkKind},
};

/// A body keeps its profile in three bits.
pub(crate) const MAX_PROFILES: usize = 8;
/// In metres.
pub(crate) const LARGEST_RADIUS: f32 = 4.0;
const MOST_CONGESTION: f64 = 100.0;

#[derive(Clone, Debug, Default)]
pub(crate) struct Settings {
    /// The first is that of the usual body with the areas' own costs, even if no agent has it.
    pub profiles: Vec<Profile>,
    /// For each group: its usual profile, and then the one that each of `conditional` gives it, if any.
    of_group: Vec<Vec<Option<usize>>>,
    /// The name and the condition of each of `[routes.profiles]`.
    conditional: Vec<(String, Formula)>,
    pub heeds_crowds: bool,
    congestion: Option<Formula>,
    /// In seconds.
    door_memory: f64,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Profile {
    /// In metres.
    pub radius: f32,
    /// For each place, its cost if it has one.
    pub costs: Vec<Option<f32>>,
    /// A bit for each kind of link that it cannot take.
    pub closed_links: u8,
}

pub(super) const LAYER: Layer = Layer {
    is_used: |scenario| scenario.layers.routes.heeds_crowds,
    keys,
    group_keys,
    read_names: |scenario, file| {
        let table = file.root.inner("routes")?;
        check_plain_number(table, "congestion", MOST_CONGESTION)?;
        let is_zero = |value: &Value| matches!(value, Value::Whole(0) | Value::Real(0.0));
        scenario.layers.routes.heeds_crowds = table.get("congestion").is_some_and(|node| !is_zero(&node.value));
        scenario.layers.routes.door_memory = table.number("door_memory")?;
        Ok(())
    },
    read_tables: read_profiles,
    read_formulas,
    // The point that the agent is making a detour by, as `pack_point` gives it, or 0.
    late_columns: &[Field::quantity("via", 32)],
    formulas,
    constants: |scenario| {
        let routes = &scenario.layers.routes;
        constants![
            HAS_PROFILES = routes.profiles.len() > 1,
            PROFILES = routes.profiles.len(),
            HAS_LARGE_BODIES = routes.has_large_bodies(),
            HEEDS_CROWDS = routes.heeds_crowds,
            DOOR_MEMORY = scenario.ticks_in(routes.door_memory),
        ]
    },
    keeps: |scenario, _| {
        let routes = &scenario.layers.routes;
        let radius = |(n, group): (usize, &Group)| {
            (format!("the `radius` of `{}`", group.name), routes.profiles[routes.usual_of(n)].radius.to_string())
        };
        let barred = |(n, group): (usize, &Group)| {
            (
                format!("what `{}` are barred from", group.name),
                routes.profiles[routes.usual_of(n)].closed_links.to_string(),
            )
        };
        let groups = || scenario.groups.iter().enumerate();
        vec![Kept::each("radius", groups().map(radius)), Kept::each("link", groups().map(barred))]
    },
    renumber,
    ..Layer::NOTHING
};

/// Where a fork changes the profiles, each agent gets one of its own size, until its next think picks the right one.
fn renumber(saved: &Scenario, fork: &Scenario, part: &str, words: &mut [u32]) {
    const BITS: u32 = MAX_PROFILES as u32 - 1;
    let (earlier, later) = (&saved.layers.routes.profiles, &fork.layers.routes.profiles);
    if earlier == later || later.len() == 1 || !["body/drive", "mind/profile"].contains(&part) {
        return;
    }
    for word in words {
        // With only one profile, those bits are part of the speed.
        let own = &earlier[((*word & BITS) as usize).min(earlier.len() - 1)];
        let fits = |profile: &Profile| (profile.radius, profile.closed_links) == (own.radius, own.closed_links);
        *word = *word & !BITS | later.iter().position(fits).unwrap_or(0) as u32;
    }
}

impl Settings {
    pub fn has_large_bodies(&self) -> bool {
        self.profiles.iter().any(|profile| profile.radius > RADIUS)
    }

    pub fn has_costs(&self) -> bool {
        self.profiles.iter().any(|profile| profile.costs.iter().any(Option::is_some))
    }

    /// The profile that a group has while no condition holds.
    pub fn usual_of(&self, group: usize) -> usize {
        self.of_group[group][0].unwrap_or(0)
    }

    /// A word for each group, with four bits for its usual profile and then for the one that each condition gives it.
    /// The highest of the four is set where there is one.
    pub fn words_of_groups(&self) -> impl Iterator<Item = u32> {
        let bits = |profile: &Option<usize>| profile.map_or(0, |profile| (MAX_PROFILES | profile) as u32);
        self.of_group
            .iter()
            .map(move |profiles| profiles.iter().rev().fold(0, |word, profile| word << 4 | bits(profile)))
    }

    /// The number of a profile, which is added if it is new. `site` is blamed if it is one too many.
    fn number_of(&mut self, profile: Profile, site: &Site) -> Result<usize> {
        let number = self.profiles.iter().position(|known| *known == profile).unwrap_or(self.profiles.len());
        if number == MAX_PROFILES {
            let message =
                format!("a scenario has at most {} sets of `radius`, `costs` and `barred_from`", MAX_PROFILES - 1);
            return Err(site.error(message).help("give several groups the same ones"));
        }
        self.profiles.extend((number == self.profiles.len()).then_some(profile));
        Ok(number)
    }
}

impl Profile {
    /// This profile, with the `costs` of a table in place of its own.
    fn with_costs(&self, table: Table, scenario: &Scenario) -> Result<Self> {
        let mut profile = self.clone();
        for entry in table.named("costs", MAX_PLACES)? {
            let place = places::with_area(&entry.key_as_text(), &scenario.places, "`costs`")?;
            profile.costs[place] = Some(entry.node.number(COSTS)? as f32);
        }
        Ok(profile)
    }
}

fn conditional_tables<'a>(file: File<'a>) -> Result<&'a [Entry]> {
    file.root.inner("routes")?.named("profiles", MAX_PROFILES - 1)
}

/// A bit for each of the kinds of link that are named, and that the world has.
fn read_kinds(node: &Node, scenario: &Scenario) -> Result<u8> {
    node.one_or_more()?.iter().try_fold(0, |bits, name| {
        let kind = LinkKind::ALL[name.choice("kind of link", LinkKind::NAMES)?];
        Ok(if scenario.world.has(kind) { bits | kind.bit() } else { bits })
    })
}

fn read_profiles(scenario: &mut Scenario, file: File) -> Result<()> {
    let plain =
        Profile { radius: RADIUS, costs: scenario.places.iter().map(|place| place.cost).collect(), closed_links: 0 };
    let mut routes = Settings { profiles: vec![plain.clone()], ..scenario.layers.routes.clone() };
    for (group, entry) in file.groups.iter().enumerate() {
        let table = entry.node.table()?;
        let closed_links = table.read("barred_from", |node| read_kinds(node, scenario))?.unwrap_or(0);
        let usual =
            Profile { radius: table.number("radius")? as f32, closed_links, ..plain.with_costs(table, scenario)? };
        let mut profiles = vec![Some(routes.number_of(usual.clone(), &entry.site)?)];
        for entry in conditional_tables(file)? {
            let table = entry.node.table()?;
            table.require("costs", "costs = { lawn = 1 }")?;
            let (profile, groups) = (usual.with_costs(table, scenario)?, GroupSet::read(table, &scenario.groups)?);
            profiles.push((groups.0 >> group & 1 == 1).then(|| routes.number_of(profile, &entry.site)).transpose()?);
        }
        routes.of_group.push(profiles);
    }
    if routes.has_large_bodies() {
        scenario.world.allow_obstacles("large bodies")?;
    }
    if routes.heeds_crowds || routes.has_costs() {
        scenario.world.allow_detours();
    }
    scenario.layers.routes = routes;
    Ok(())
}

fn read_formulas(scenario: &mut Scenario, file: File, scope: Scope) -> Result<()> {
    let read = |entry: &Entry| {
        let table = entry.node.table()?;
        let scope = Scope { members: GroupSet::read(table, &scenario.groups)?, ..scope };
        Ok((format!("routes.profiles.{}", entry.key), scope.condition(table, "when")?))
    };
    scenario.layers.routes.conditional = conditional_tables(file)?.iter().map(read).collect::<Result<_>>()?;
    let node = file.root.inner("routes")?.get("congestion").filter(|_| scenario.layers.routes.heeds_crowds);
    // One formula serves every group, so it may read any variable. One that the agent lacks is 0.
    let scope = Scope { members: GroupSet(0), ..scope };
    scenario.layers.routes.congestion = node.map(|node| scope.formula(node, Type::Number)).transpose()?;
    Ok(())
}

fn formulas(scenario: &Scenario) -> Vec<Formulas<'_>> {
    let Settings { conditional, congestion, .. } = &scenario.layers.routes;
    let conditions = conditional.iter().map(|(name, when)| (name.clone(), std::slice::from_ref(when)));
    let weight = congestion.iter().map(|formula| ("routes.congestion".to_owned(), std::slice::from_ref(formula)));
    vec![
        Formulas { function: "profile_holds", returns: Returns::Truth, cases: conditions.collect() },
        Formulas { function: "congestion_weight", returns: Returns::Number, cases: weight.collect() },
    ]
}

fn costs() -> Kind {
    named! {
        /// What a metre in this area counts as, in place of the area's own `cost`.
        NAME => number(COSTS.start(), COSTS.end())
    }
}

fn keys() -> Kind {
    table! {
        /// How agents choose their routes.
        "routes" => table! {
            /// How much a crowd on the way counts. At 1, a second that is lost in a crowd counts as a second of walking,
            /// so agents take the quickest way. At 0 they ignore crowds. A formula lets it differ between agents, as in
            /// `"2 * neuroticism"`.
            "congestion" => number(0, MOST_CONGESTION).or(formula()).default(0),
            /// For how many seconds an agent goes on believing that a door is shut. After that it assumes that the door
            /// has opened, as soon as it is not in the middle of a walk.
            "door_memory" => number(0, MAX_SECONDS).default(30),
            /// Costs that an agent has only while a condition holds, such as those of the frightened. The first profile
            /// whose condition holds counts.
            "profiles" => tables_of(MAX_PROFILES - 1, table! {
                /// The groups whose agents can have the profile. By default it is all groups.
                "groups" => one_or_more(name()),
                /// What must hold for an agent to have the profile. It is checked at every think.
                "when" => condition().default(true),
                /// The costs of areas, as in `{ lawn = 1 }`. Other areas keep the group's costs.
                "costs" => costs(),
            }.require(&["costs"])),
        },
    }
}

fn group_keys() -> Kind {
    table! {
        /// The radius of each agent's body, in metres. Others make way for a large body, and it takes no gap that it
        /// does not fit.
        "radius" => number(RADIUS, LARGEST_RADIUS).default(0.2),
        /// The group's own costs of areas, as in `{ staff_door = 1 }`. All groups and profiles together can have seven
        /// different sets of `radius`, `costs` and `barred_from`.
        "costs" => costs(),
        /// The kinds of link that the group cannot take, such as `["stairs", "escalator"]` for those in wheelchairs.
        "barred_from" => one_or_more(words(LinkKind::NAMES)),
    }
}
