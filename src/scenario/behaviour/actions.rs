//! The `[actions.NAME]` tables.

use super::{
    preconditions::Move,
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

#[derive(Clone, Debug)]
pub(crate) struct Action {
    pub name: String,
    /// What is drawn beside an agent that is on it.
    pub icon: Option<char>,
    pub groups: GroupSet,
    pub target: Target,
    /// The groups for which arriving means leaving the world.
    pub exit_for: GroupSet,
    /// What must hold for it to start; all along; for the partner to agree; and for it to end.
    pub when: Formula,
    pub needs: Option<Formula>,
    pub consent: Option<Formula>,
    pub until: Option<Formula>,
    pub score: Formula,
    pub seconds: Formula,
    /// Paige's pleasantness and energy factors.
    pub factors: Option<[Formula; 2]>,
    pub effects: Vec<Effect>,
    /// The kind of signal that it makes, and whom that is about; or the kind that it passes on.
    pub emits: Option<usize>,
    pub about: Option<Formula>,
    pub tells: Option<usize>,
    /// Whether that goes to its partner alone.
    pub signals_partner: bool,
    /// The label of its party.
    pub together: Option<usize>,
    /// Whether it takes its turn at its spot.
    pub queues: bool,
    /// Times the agent's free speed.
    pub pace: f32,
    pub interruptible: bool,
    /// In metres, where it is given: how near its partner must be for its time to run.
    pub reach: Option<f32>,
    /// Whether it is a look at all that has caught the eye, and whether it tells the partner of visited waypoints and of knowledge.
    pub looks: bool,
    pub shares: bool,
    /// Whether it is in the total of choices that actions' shares are of.
    pub counted: bool,
    /// Whether only a reaction or an order can begin it.
    pub scripted: bool,
    /// In seconds: how long it waits for its partner to begin such an action too.
    pub sync: Option<f64>,
    /// One of `GESTURES`.
    pub gesture: Option<usize>,
    /// In metres: how far it runs from a threat.
    pub flight: f32,
    pub plan: Move,
    /// Of success. Without it the action never fails by chance.
    pub chance: Option<Formula>,
}

/// In the order that `expression.wgsl` has them in.
pub(crate) const GESTURES: [&str; 7] = ["wave", "shake", "hug", "slap", "cower", "dance", "stamp"];

impl Action {
    pub(crate) fn read(entry: &Entry, scenario: &Scenario, scope: Scope) -> Result<Self> {
        let table = entry.node.table()?;
        let scope = Scope { members: GroupSet::read(table, &scenario.groups)?, ..scope };
        feelings::require_emotions(&scenario.columns, table, &["flee"])?;
        let target = Target::read(table, scenario, scope)?;
        let together =
            table.read("together", |node| node.choice("tie", scenario.ties.iter().map(|tie| tie.name.as_str())))?;
        let scope = Scope { subject: target.subject(scenario, scope.members), ..scope };
        // The party's other members may be changing their actions while this one is completed.
        let choosing = Scope { is_choice: true, has_party: together.is_some(), ..scope };
        check_plain_number(table, "seconds", MAX_SECONDS)?;
        check_plain_number(table, "chance", 1.0)?;
        let plan = Move::read(table, scope)?;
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
            pace: table.number("pace")? as f32,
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

    /// With no `score`, it is left to whatever calls for it. If nothing does, only the `mood` decider can weigh it.
    pub(crate) fn check_score(&mut self, entry: &Entry, is_called_for: bool, groups: &[Group]) -> Result<()> {
        let members = Vec::from_iter(self.groups.of(groups));
        if self.scripted
            && !is_called_for
            && !members.iter().all(|group| group.is_actor && group.decider != Decider::Mood)
        {
            self.scripted = false;
            if members.iter().any(|group| group.decider != Decider::Mood) {
                entry.node.table()?.require("score", "score = 1")?;
            }
        }
        Ok(())
    }

    /// Refuses those that make no sense together.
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
                scenario.waypoints.is_some() || scenario.columns.find("tags").is_some(),
                "is only for a scenario with `[waypoints]` or `[tags]`",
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

    /// The formulas that its transactions depend on.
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

    /// Whether completing it reads or changes the partner.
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

    /// Whether its time runs only while its partner is within reach. One who has consented stays anyway.
    pub fn keeps_reach(&self) -> bool {
        self.reach.is_some() && self.consent.is_none() && self.sync.is_none()
    }

    /// Whether it is chosen by this.
    pub fn weighs(&self, input: Input) -> bool {
        [&self.when, &self.score, &self.seconds].into_iter().flat_map(Formula::inputs).any(|&read| read == input)
    }

    pub fn claims_spot(&self) -> bool {
        self.touches(Input::reads_spot, |slot| matches!(slot, Slot::Spot(_)))
    }

    /// A bit for each group that has all the variables that it changes in a partner, unless every group has.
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
    /// Keyboards put this after many an emoji.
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
