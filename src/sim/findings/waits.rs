//! The finding `endless_wait`: agents wait for an `until`, a queue, a partner or a party, with no end in sight.
//!
//! A wait that has ended was not endless, so these are found in the agents' state at the time of the summary.

use std::collections::{BTreeMap, HashMap};

use super::{
    Evidence, Found,
    jams::{FEW, jams},
    times,
    troubles::Outcome,
};
use crate::{
    columns::WAITS_SINCE,
    layout::{
        causes::{self, LONGEST_WAIT, WAITS_GIVEN_UP},
        constants::*,
        counters::of_action,
    },
    scenario::{Action, Input, Scenario},
    sim::{Agent, tallies::RawExample},
    text::{figure, thousands},
};

/// An agent that has an action. Times are in ticks.
struct Doer<'a> {
    agent: Agent<'a>,
    action: usize,
    stage: u32,
    subject: u32,
    /// How long ago the action's own time ran out.
    overdue: u32,
    /// How long ago it joined its queue, or last made progress on its way.
    still: u32,
}

impl Doer<'_> {
    /// Its copy and its spot.
    fn spot(&self) -> (u32, u32) {
        (self.agent.copy(), self.subject)
    }
}

/// An agent, and for how many ticks it has waited.
type Waiter<'a> = (&'a Doer<'a>, u32);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Awaited {
    Until,
    Opening,
    Exit,
    Partner,
    Party,
}

/// Whether anyone could have waited too long by this tick.
pub(super) fn may_have_waited(scenario: &Scenario, ticks: u32) -> bool {
    let may_wait = |it: &Action| it.until.is_some() || it.sync.is_some() || it.together.is_some() || it.queues;
    ticks >= scenario.ticks_in(scenario.thresholds.causes.wait_seconds) && scenario.actions.iter().any(may_wait)
}

impl Evidence<'_> {
    pub(super) fn endless_waits(&self) -> Vec<Found> {
        let scenario = self.scenario();
        if !may_have_waited(scenario, self.ticks) {
            return Vec::new();
        }
        let doers = self.doers();
        let (overdue, blocked) = self.past_their_time(&doers);
        let mut waiters: BTreeMap<(usize, Awaited), Vec<Waiter>> = BTreeMap::new();
        let all = [
            (Awaited::Until, overdue),
            (Awaited::Opening, self.shut_out(&doers)),
            (Awaited::Exit, self.kept_aboard(&doers)),
            (Awaited::Partner, self.stood_up(&doers)),
            (Awaited::Party, self.held_back(&doers)),
        ];
        for (awaited, found) in all {
            found.into_iter().for_each(|it| waiters.entry((it.0.action, awaited)).or_default().push(it));
        }
        let given_up = (0..scenario.actions.len()).filter(|&n| !waiters.contains_key(&(n, Awaited::Until)));
        let mut found = Vec::from_iter(given_up.filter_map(|action| self.waits_given_up(action)));
        for ((action, awaited), waiters) in waiters {
            let behind = if awaited == Awaited::Until { blocked.get(&action).copied().unwrap_or(0) } else { 0 };
            found.push(self.still_waiting(action, awaited, waiters, behind));
        }
        found
    }

    fn long_wait(&self) -> u32 {
        self.scenario().ticks_in(self.scenario().thresholds.causes.wait_seconds)
    }

    fn doers(&self) -> Vec<Doer<'_>> {
        let columns = ["action", "stage", "subject", "ends", "mark_at"].map(|name| self.scenario().columns.named(name));
        let doers = self.crowd.iter().filter_map(|&agent| {
            let [action, stage, subject, ends, mark_at] = columns.map(|column| column.bits(agent.record()));
            let is_timed = [STAGE_DOING, STAGE_SERVED, STAGE_HOST].contains(&stage);
            (action != NO_ACTION && stage < STAGE_LEFT).then(|| Doer {
                agent,
                action: action as usize,
                stage,
                subject,
                overdue: if is_timed { self.ticks.saturating_sub(ends) } else { 0 },
                still: self.ticks.saturating_sub(mark_at),
            })
        });
        doers.collect()
    }

    /// Those who wait for an `until`; and for each action, how many queue at the spots that only they are using.
    fn past_their_time<'a>(&self, doers: &'a [Doer]) -> (Vec<Waiter<'a>>, HashMap<usize, u64>) {
        let (scenario, mut is_on_time) = (self.scenario(), HashMap::new());
        let mut is_endless = |it: &Doer| {
            // A wait is normal if others have waited half as long, and then finished.
            let longest = self.tallies.count(causes::counter(scenario, it.action, LONGEST_WAIT));
            it.overdue >= self.long_wait()
                && u64::from(it.overdue) > 2 * longest
                && scenario.actions[it.action].until.is_some()
                && !*is_on_time.entry(it.action).or_insert_with(|| self.clock_will_end(it.action, it.agent.id()))
        };
        let (mut endless, mut stalled) = (Vec::new(), HashMap::new());
        for doer in doers.iter().filter(|it| it.overdue > 0 || it.stage == STAGE_SERVED) {
            let blamed = (doer.overdue >= self.long_wait() && is_endless(doer)).then_some(doer.action);
            endless.extend(blamed.map(|_| (doer, doer.overdue)));
            if doer.stage == STAGE_SERVED {
                stalled.entry(doer.spot()).and_modify(|all: &mut Option<_>| *all = all.and(blamed)).or_insert(blamed);
            }
        }
        let mut blocked = HashMap::new();
        for queuer in doers.iter().filter(|it| it.stage == STAGE_QUEUED) {
            if let Some(&Some(action)) = stalled.get(&queuer.spot()) {
                *blocked.entry(action).or_default() += 1;
            }
        }
        endless.retain(|it| blocked.contains_key(&it.0.action) || !is_pastime(&scenario.actions[it.0.action]));
        (endless, blocked)
    }

    /// Whether the action's `until` reads only the clock and parameters, and comes true at a think of this agent within
    /// a day, or within as long again as the run. Such a wait is like a long `seconds`.
    fn clock_will_end(&self, action: usize, id: u32) -> bool {
        const MOST_THINKS: usize = 200_000;
        let scenario = self.scenario();
        let (Some(until), [day, start]) = (&scenario.actions[action].until, scenario.day()) else { return false };
        let parameters = &self.parameters[self.copies.start as usize * scenario.parameters.len()..];
        let read = |input: &Input, tick: u32| match *input {
            Input::Time => Some(scenario.seconds_in(tick)),
            Input::Hour => Some(24.0 * f64::from(tick.wrapping_add(start) % day) / f64::from(day)),
            Input::Day => Some(f64::from(tick.wrapping_add(start) / day)),
            Input::Parameter(n) => Some(f64::from(parameters[n])),
            _ => None,
        };
        let ahead = self.ticks.max(scenario.ticks()).max(if scenario.clock.is_some() { day } else { 0 });
        let next = (self.ticks + 1 + id).next_multiple_of(scenario.think_ticks) - id;
        let mut thinks = (next..next.saturating_add(ahead)).step_by(scenario.think_ticks as usize).take(MOST_THINKS);
        until.inputs().any(|input| read(input, 0).is_some())
            && thinks.any(|tick| until.value(|input| read(input, tick)) == Some(1.0))
    }

    /// Those who have long queued at a place that is shut, and that the clock is not about to open.
    fn shut_out<'a>(&self, doers: &'a [Doer]) -> Vec<Waiter<'a>> {
        let switches = self.scenario().world_variable_names();
        let is_shut = |copy: u32, place: usize| {
            let name = format!("{}.open", self.scenario().places[place].name);
            let switch = switches.iter().position(|it| *it == name);
            let switch = switch.filter(|&n| !self.clock_will_open(n));
            let first = (copy - self.copies.start) as usize * switches.len();
            switch.and_then(|n| self.totals.world.get(first + n)).is_some_and(|is_open| is_open[0] == 0.0)
        };
        let mut known = HashMap::new();
        let queuers = doers.iter().filter(|it| it.stage == STAGE_QUEUED && it.still >= self.long_wait());
        let shut_out = queuers.filter(|it| {
            let place = self.context.spots_of_place.iter().position(|spots| spots.contains(&it.subject));
            let copy = it.agent.copy();
            place.is_some_and(|place| *known.entry((copy, place)).or_insert_with(|| is_shut(copy, place)))
        });
        shut_out.map(|it| (it, it.still)).collect()
    }

    /// Riders whose trip is long over.
    fn kept_aboard<'a>(&self, doers: &'a [Doer]) -> Vec<Waiter<'a>> {
        let spots = &self.context.spots_of_place;
        let is_ride = |spot: u32| self.scenario().rides().any(|ride| spots[ride.0].contains(&spot));
        let late = doers.iter().filter(|it| it.stage == STAGE_SERVED && it.overdue >= self.long_wait());
        late.filter(|it| is_ride(it.subject)).map(|it| (it, it.overdue)).collect()
    }

    fn hint_for_opening(&self, action: &Action, spot: u32) -> &'static str {
        let spots = &self.context.spots_of_place;
        let mut ride = self.scenario().rides().filter(|ride| spots[ride.0].contains(&spot));
        match (ride.any(|ride| self.openings(ride.2).next().is_some()), action.quotes.needs.is_empty()) {
            (true, _) => "The queue stays when a ride shuts. See why the event that opens it does not fire in time.",
            (false, true) => {
                "The queue stays when a ride shuts. Add an event that has `open`, or a `needs` that ends the wait."
            }
            (false, false) => {
                "The queue stays when a ride shuts, and its `needs` goes on holding. Add an event that has `open`."
            }
        }
    }

    /// Those whose partner has yet to join in a `sync` action.
    fn stood_up<'a>(&self, doers: &'a [Doer]) -> Vec<Waiter<'a>> {
        let Some(since) = self.scenario().columns.find(WAITS_SINCE.name) else { return Vec::new() };
        // One that is still walking up to its partner is not waiting yet.
        let is_there = |it: &Doer| {
            let partner = self.crowd[self.place_of(it.agent.copy(), it.subject)];
            let reach = self.scenario().actions[it.action].reach.unwrap_or(WITHIN_REACH);
            partner.local_position().distance(it.agent.local_position()) <= reach + 2.0 * WITHIN_REACH
        };
        let syncing =
            doers.iter().filter(|it| it.stage == STAGE_WALKING && self.scenario().actions[it.action].sync.is_some());
        let waiters = syncing.map(|it| (it, self.ticks.saturating_sub(since.bits(it.agent.record()))));
        waiters.filter(|it| it.1 >= self.long_wait() && is_there(it.0)).collect()
    }

    /// Where an agent is in `crowd`.
    fn place_of(&self, copy: u32, id: u32) -> usize {
        self.index_of(copy - self.copies.start, id) as usize
    }

    /// Those who stand and wait for a member of their party that has long made no progress.
    fn held_back<'a>(&self, doers: &'a [Doer]) -> Vec<Waiter<'a>> {
        let scenario = self.scenario();
        let label = |it: &Doer| scenario.actions[it.action].together.filter(|_| it.stage == STAGE_WALKING);
        let laggards = doers.iter().filter(|it| label(it).is_some() && it.still >= self.long_wait());
        let mut laggards: HashMap<_, _> = laggards.map(|it| ((it.agent.copy(), it.agent.id()), it)).collect();
        // A member in a crowd that drains is coming, and that jam is a finding of its own.
        if !laggards.is_empty() {
            let all = jams(self.context.grid(), &self.totals.troubles.hold_ups, scenario.thresholds.jam_seconds);
            let draining = all.iter().filter(|jam| jam.passed().count() >= FEW);
            for hold_up in draining.flat_map(|jam| jam.all()).filter(|it| it.outcome == Outcome::Waiting) {
                laggards.remove(&(self.copy_of(hold_up), hold_up.index % scenario.agents_per_copy()));
            }
        }
        let ties = if laggards.is_empty() { &[] } else { &self.totals.ties[..] };
        let waiter = |doer: &'a Doer| {
            let (slots, copy) = (&scenario.ties[label(doer)?].slots, doer.agent.copy());
            let mates = ties.get(self.place_of(copy, doer.agent.id()))?.perceptions();
            let mates = mates.iter().filter(|mate| slots.contains(&mate.0));
            let late = mates.filter_map(|mate| laggards.get(&(copy, mate.1))).filter(|it| it.action == doer.action);
            Some((doer, late.map(|it| it.still).max()?))
        };
        // An agent that stands on purpose is not on its way, so its mark of progress is renewed at every think.
        doers.iter().filter(|it| it.still <= scenario.think_ticks).filter_map(waiter).collect()
    }

    fn still_waiting(&self, n: usize, awaited: Awaited, mut waiters: Vec<Waiter>, behind: u64) -> Found {
        let (scenario, action) = (self.scenario(), &self.scenario().actions[n]);
        waiters.sort_by_key(|it| std::cmp::Reverse(it.1));
        let (what, hint) = match awaited {
            Awaited::Until => (format!("`{}` to come true", action.quotes.until()), hint_for_until(action)),
            Awaited::Opening => {
                ("their turn at a place that is shut".to_owned(), self.hint_for_opening(action, waiters[0].0.subject))
            }
            Awaited::Exit => (
                "room to get off the ride".to_owned(),
                "The ground where it lets off is full. Give it more room, or give those who get off somewhere to go.",
            ),
            Awaited::Partner => (
                "a partner to join in".to_owned(),
                "The partner never chooses this agent in turn. Give it a reason to, or shorten the `sync`.",
            ),
            Awaited::Party => (
                "a member of the party who is not coming".to_owned(),
                "`explain` names the member. Look at what keeps that one from walking.",
            ),
        };
        let queue = match behind {
            0 => String::new(),
            behind => format!(", with {} more in a queue behind that never moves", thousands(behind)),
        };
        let example = |(doer, _): &Waiter| RawExample {
            tick: self.ticks,
            index: self.index_of(doer.agent.copy(), doer.agent.id()),
            position: Some(doer.agent.local_position()),
        };
        Found {
            kind: "endless_wait",
            subject: action.name.clone(),
            count: waiters.len() as u64 + behind,
            message: format!(
                "{} in `{}` had waited up to {} s for {what}, and still did at the end{queue}",
                self.so_many(waiters.len() as u64),
                action.name,
                figure(scenario.seconds_in(waiters[0].1).round())
            ),
            hint,
            examples: waiters.iter().take(EXAMPLES as usize).map(example).collect(),
        }
    }

    /// Long waits that something else ended, for an `until` that has never come true for anyone.
    fn waits_given_up(&self, n: usize) -> Option<Found> {
        let (scenario, action) = (self.scenario(), &self.scenario().actions[n]);
        let counter = causes::counter(scenario, n, WAITS_GIVEN_UP);
        let count = self.tallies.count(counter);
        let is_in_vain = count > 0 && action.until.is_some() && self.tallies.count(of_action(n, COMPLETED)) == 0;
        (is_in_vain && !is_pastime(action) && !self.clock_will_end(n, 0) && self.failing(n).is_none()).then(|| Found {
            kind: "endless_wait",
            subject: action.name.clone(),
            count,
            message: format!(
                "`{}` was left {} after a wait of over {} s for `{}`, which never came true for anyone",
                action.name,
                times(count),
                figure(scenario.thresholds.causes.wait_seconds),
                action.quotes.until()
            ),
            hint: "See that something makes its `until` true. If it is only meant to fill time, write `until = false`.",
            examples: self.tallies.examples([counter]),
        })
    }
}

/// `until = false` says that the action goes on until something better turns up.
fn is_pastime(action: &Action) -> bool {
    action.interruptible && action.until.as_ref().is_some_and(|until| until.inputs().next().is_none())
}

fn hint_for_until(action: &Action) -> &'static str {
    match (action.needs.is_some(), action.interruptible) {
        (true, _) => "See that something makes its `until` true, or that its `needs` gives out in time.",
        (_, true) => "See that something makes its `until` true, or give it a `needs` that lets them give up.",
        (_, false) => "See that something makes its `until` true, or let a better action interrupt it.",
    }
}
