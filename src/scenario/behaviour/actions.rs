//! The `[actions.NAME]` tables.

use super::{
    preconditions::Move,
    quotes::Quotes,
    signals::{self, Reach},
    targets::Target,
};
use crate::{
    columns::Role,
    error::Result,
    formula::{LARGEST, Type},
    scenario::{
        Scenario,
        language::{
            effects::{Effect, Slot},
            feelings,
            inputs::{Formula, Input, Who},
            scope::{Scope, check_plain_number},
            vocabulary::GroupSet,
        },
        people::groups::{Decider, Group},
        source::{
            document::{Entry, Node, Table, Value},
            keys::MAX_SECONDS,
        },
    },
};

pub(crate) const MAX_ACTIONS: usize = 256;
/// In metres: how near a partner or a point must be for an action to begin.
pub(crate) const USUAL_REACH: f32 = 1.5;
pub(crate) const PACES: std::ops::RangeInclusive<f64> = 0.1..=10.0;

#[derive(Clone, Debug)]
pub(crate) struct Action {
    pub name: String,
    /// The character that is drawn beside an agent during the action.
    pub icon: Option<char>,
    pub groups: GroupSet,
    pub target: Target,
    /// The groups for which arriving means leaving the world.
    pub exit_for: GroupSet,
    /// Must hold for the action to start.
    pub when: Formula,
    /// Must hold for as long as the action runs.
    pub needs: Option<Formula>,
    /// Must hold for the partner to agree.
    pub consent: Option<Formula>,
    /// Must hold for the action to end.
    pub until: Option<Formula>,
    pub quotes: Quotes,
    pub score: Formula,
    pub seconds: Formula,
    /// Paige's pleasantness and energy factors.
    pub factors: Option<[Formula; 2]>,
    pub effects: Vec<Effect>,
    /// The signal that the action makes.
    pub emits: Option<usize>,
    /// The agent that the signal of `emits` is about.
    pub about: Option<Formula>,
    /// The signal that the action passes on.
    pub tells: Option<usize>,
    /// Whether the action's signal goes only to the partner.
    pub signals_partner: bool,
    /// The label of the ties whose agents walk together as a party.
    pub together: Option<usize>,
    /// Whether the agent respects the `capacity` or `servers` of its spot.
    pub queues: bool,
    /// A multiplier on the agent's free speed. It is 1 for a formula, which the layer `pace` holds.
    pub pace: f32,
    pub interruptible: bool,
    /// In metres: how near the partner must be for the action's time to run.
    pub reach: Option<f32>,
    /// Whether the action looks at everything that is waiting for the agent's attention.
    pub looks: bool,
    /// Whether the partner learns the agent's visited waypoints and knowledge tags.
    pub shares: bool,
    /// Whether the action counts towards the total from which each action's share of the choices is worked out.
    pub counted: bool,
    /// Whether only a reaction or an order can start the action.
    pub scripted: bool,
    /// In seconds: how long the agent waits for its partner to start a `sync` action too.
    pub sync: Option<f64>,
    /// An index into `GESTURES`.
    pub gesture: Option<usize>,
    /// In metres: how far the agent runs from a threat.
    pub flight: f32,
    pub plan: Move,
    /// The probability of success. Without it, the action never fails by chance.
    pub chance: Option<Formula>,
}

/// In the same order as `GESTURES` in `shaders/layers/emotion/expression.wgsl`.
pub(crate) const GESTURES: [&str; 13] = [
    "wave",
    "shake",
    "hug",
    "slap",
    "cower",
    "dance",
    "stamp",
    "weep",
    "pray",
    "wipe_brow",
    "slump",
    "strut",
    "shake_fist",
];
/// The gesture of each of the ten emotions at its extreme.
pub(crate) const GESTURES_OF_EXTREMES: [&str; 10] =
    ["dance", "weep", "pray", "cower", "wipe_brow", "slump", "strut", "stamp", "hug", "shake_fist"];

impl Action {
    pub(crate) fn read(entry: &Entry, scenario: &Scenario, scope: Scope) -> Result<Self> {
        let table = entry.node.table()?;
        let scope = Scope { members: GroupSet::read(table, &scenario.groups)?, ..scope };
        feelings::require_emotions(&scenario.columns, table, &["flee"])?;
        let target = Target::read(table, scenario, scope)?;
        let together =
            table.read("together", |node| node.choice("tie", scenario.ties.iter().map(|tie| tie.name.as_str())))?;
        let scope = Scope { subject: target.subject(scenario, scope.members), ..scope };
        // Only the formulas that choose may read `party`:
        // when the action completes, the party's other members may be changing their actions.
        let choosing = Scope { is_choice: true, has_party: together.is_some(), ..scope };
        check_plain_number(table, "seconds", MAX_SECONDS)?;
        check_plain_number(table, "chance", 1.0)?;
        let plan = Move::read(table, Scope { is_choice: true, ..scope })?;
        let chance = table.read("chance", |node| scope.formula(node, Type::Number))?;
        let condition = |key| table.read(key, |node| scope.formula(node, Type::Truth));
        let signal = |key| table.read(key, |node| signals::named(node, scenario));
        let (emits, tells) = (signal("emit")?, signal("tell")?);
        let is_for_partner = emits.or(tells).is_some_and(|signal| scenario.signals[signal].reach == Reach::Partner);
        if is_for_partner && !target.is_agent() {
            let error = entry.site.error("this action's signal is for a partner, and it has none");
            return Err(error.help("give the action a `with`, or the signal another `reach`"));
        }
        let action = Self {
            name: entry.key.clone(),
            icon: table.read("icon", read_icon)?,
            groups: scope.members,
            target,
            exit_for: exit_for(target, scenario, scope),
            when: choosing.condition(table, "when")?,
            needs: condition("needs")?,
            consent: condition("consent")?,
            until: condition("until")?,
            quotes: Quotes::read(table),
            score: choosing.number(table, "score", 0.0)?,
            seconds: choosing.number(table, "seconds", 0.0)?,
            factors: table.read("mood", |node| read_factors(node, scope))?,
            effects: scope.effects(table)?,
            emits,
            about: table.read("about", |node| scope.formula(node, Type::Agent))?,
            tells,
            signals_partner: is_for_partner || (tells.is_some() && target.is_agent()),
            together,
            queues: read_queues(table, target, scenario, scope)?,
            pace: match table.get("pace").map(|node| &node.value) {
                Some(Value::Text(_)) => 1.0,
                _ => table.number_or("pace", PACES, 1.0)? as f32,
            },
            interruptible: table.truth("interruptible")?,
            reach: table.read("reach", read_reach)?,
            looks: table.read("looks", |node| scope.needs_attention(node, "`looks`").and_then(|()| node.truth()))?
                == Some(true),
            shares: table.truth("shares")?,
            counted: table.truth("counted")?,
            chance: chance.or((plan.gives.care != 0).then(|| Formula::number(1.0))),
            plan,
            scripted: table.get("score").is_none(),
            sync: table.read("sync", |node| node.number(0.0..=MAX_SECONDS))?,
            gesture: table.read("gesture", |node| node.choice("gesture", GESTURES))?,
            flight: table.number_or("flee", 3.0..=100.0, 0.0)? as f32,
        };
        action.check_keys(table, scenario).map(|()| action)
    }

    /// An action with no `score` is scripted if an order or a reaction starts it, or if a program can order it.
    /// Otherwise it needs a `score`, unless all its groups have the `mood` decider.
    pub(crate) fn check_score(
        &mut self,
        entry: &Entry,
        is_called_for: bool,
        is_embedded: bool,
        groups: &[Group],
    ) -> Result<()> {
        let members = Vec::from_iter(self.groups.of(groups));
        if self.scripted
            && !is_called_for
            && !members.iter().all(|group| (group.is_actor || is_embedded) && !group.decides_by(Decider::Mood))
        {
            self.scripted = false;
            if members.iter().any(|group| !group.decides_by(Decider::Mood)) {
                entry.node.table()?.require("score", "score = 1")?;
            }
        }
        Ok(())
    }

    /// Refuses keys that make no sense together.
    fn check_keys(&self, table: Table, scenario: &Scenario) -> Result<()> {
        table.one_of(&["emit", "tell"])?;
        table.one_of(&["consent", "sync"])?;
        let at_exit = "has no effect, since agents leave as they reach an exit";
        let rules = [
            (
                &["seconds", "until", "emit", "tell", "stimulus", "chance"][..],
                self.exit_for.0 == 0 || self.target == Target::Waypoint,
                at_exit,
            ),
            (
                &["shares"],
                scenario.waypoints.is_some()
                    || scenario.columns.find("tags").is_some()
                    || scenario.layers.spot_memory.beliefs().next().is_some(),
                "is only for a scenario with `[waypoints]`, `[tags]` or `[beliefs]`",
            ),
            (&["consent", "reach", "shares", "sync"], self.target.is_agent(), "is only for an action with `with`"),
            (&["about"], self.emits.is_some(), "is only for an action with `emit`"),
            (
                &["together"],
                matches!(self.target, Target::Go(_)),
                "is only for an action that has one place for its `go`",
            ),
        ];
        for (keys, _, why) in rules.into_iter().filter(|rule| !rule.1) {
            keys.iter().try_for_each(|key| table.forbid(key, why))?;
        }
        if self.exit_for.0 != 0 && self.claims_spot() {
            return Err(table
                .site
                .error("an action that takes an exit cannot use its spot's variables")
                .help("count with a variable of the world"));
        }
        Ok(())
    }

    /// The formulas that the action's transactions depend on.
    fn committing(&self) -> impl Iterator<Item = &Formula> {
        let conditions = [&self.needs, &self.consent, &self.until, &self.about, &self.chance].into_iter().flatten();
        conditions.chain(self.factors.iter().flatten()).chain(self.effects.iter().map(|effect| &effect.formula))
    }

    pub fn formulas(&self) -> impl Iterator<Item = &Formula> {
        self.committing().chain([&self.when, &self.score, &self.seconds, &self.plan.cost])
    }

    fn touches(&self, reads: fn(Input) -> bool, changes: fn(Slot) -> bool) -> bool {
        self.committing().flat_map(Formula::inputs).any(|&input| reads(input))
            || self.effects.iter().any(|effect| changes(effect.slot))
    }

    /// Whether completing the action reads or changes the partner.
    pub fn claims_other(&self) -> bool {
        let involves = self.consent.is_some() || self.sync.is_some() || self.shares || self.signals_partner;
        involves
            || self.touches(Input::reads_other, |slot| {
                matches!(
                    slot,
                    Slot::Column(Who::Other, _)
                        | Slot::Stimulus(Who::Other, _)
                        | Slot::Order(Who::Other, _)
                        | Slot::Goal(Who::Other, _)
                )
            })
    }

    /// Whether the action's time runs only while the partner is within reach.
    /// With `consent` or `sync`, the partner stays anyway.
    pub fn keeps_reach(&self) -> bool {
        self.reach.is_some() && self.consent.is_none() && self.sync.is_none()
    }

    /// Whether the formulas by which the action is chosen read this input.
    pub fn weighs(&self, input: Input) -> bool {
        [&self.when, &self.score, &self.seconds, &self.plan.cost]
            .into_iter()
            .flat_map(Formula::inputs)
            .any(|&read| read == input)
    }

    pub fn claims_spot(&self) -> bool {
        self.touches(Input::reads_spot, Slot::is_of_spot)
    }

    /// A bit for each group that has all the variables that the action changes in its partner.
    /// None if every group has them.
    pub fn partners(&self, scenario: &Scenario) -> Option<u32> {
        let changed = self.effects.iter().filter_map(|effect| match effect.slot {
            Slot::Column(Who::Other, column) => {
                Some(column).filter(|&column| scenario.columns[column].role == Role::Variables)
            }
            _ => None,
        });
        let groups = scenario.groups_with(&changed.collect::<Vec<_>>());
        Some(groups).filter(|_| groups != scenario.groups_with(&[]))
    }
}

fn read_queues(table: Table, target: Target, scenario: &Scenario, scope: Scope) -> Result<bool> {
    let places = target.places(scope.members, scenario);
    let limited = places.iter().filter(|&&place| scenario.places[place].serves > 0).count();
    if limited == 0 {
        return table.forbid("queues", "is only for a place with a `capacity` or `servers`").map(|()| false);
    }
    let queues = table.truth("queues")?;
    if queues && places.iter().any(|&place| scenario.places[place].service.ride.is_some()) {
        let why = "is not for an action that takes a ride, which lasts for the ride's `trip`";
        ["seconds", "until"].into_iter().try_for_each(|key| table.forbid(key, why))?;
    }
    if queues && limited < places.len() {
        let error = table.site.error("some groups' spots for this action have a limit, and others have none");
        return Err(error.help("give them all a `capacity`, or make two actions"));
    }
    Ok(queues)
}

fn read_reach(node: &Node) -> Result<f32> {
    match node.value {
        Value::Text(_) => node.choice("reach", ["any"]).map(|_| LARGEST),
        _ => node.number(1.0..=50.0).map(|reach| reach as f32),
    }
}

fn read_icon(node: &Node) -> Result<char> {
    /// The emoji variation selector, which keyboards put after many emoji.
    const AS_EMOJI: char = '\u{fe0f}';
    let text = node.text()?.trim_end_matches(AS_EMOJI);
    text.parse()
        .map_err(|_| node.site.error("an icon is one character").help("write one letter, or an emoji such as \"☕\""))
}

fn exit_for(target: Target, scenario: &Scenario, scope: Scope) -> GroupSet {
    if let (Target::Waypoint, Some(waypoints)) = (target, &scenario.waypoints) {
        let has_exit = waypoints.graph.points.iter().any(|&point| scenario.is_exit_at(point));
        return GroupSet(if has_exit { scope.members.0 } else { 0 });
    }
    let leaves =
        |group: usize| target.places(GroupSet(1 << group), scenario).iter().any(|&place| scenario.places[place].exit);
    GroupSet((0..scenario.groups.len()).map(|group| u32::from(leaves(group)) << group).sum::<u32>() & scope.members.0)
}

fn read_factors(node: &Node, scope: Scope) -> Result<[Formula; 2]> {
    const NO_CHANGE: f32 = 0.5;
    let table = node.table()?;
    let factor = |key| check_plain_number(table, key, 1.0).and_then(|()| scope.number(table, key, NO_CHANGE));
    Ok([factor("pleasantness")?, factor("energy")?])
}

impl Scenario {
    pub(crate) fn action_named(&self, node: &Node) -> Result<usize> {
        node.choice("action", self.action_names.iter().map(String::as_str))
    }
}
