//! The parts of a story in which the agent is held up: on its way, in a queue, by others, or by an `until`.

use glam::{DVec3, Vec2};

use super::{
    Biographer, Moment, lift_words,
    moments::{moment, who},
};
use crate::{
    error::Result,
    layout::constants::*,
    scenario::Scenario,
    sim::{Simulation, probe::Dossier},
    text::figure,
};

/// In seconds. A shorter wait is left out.
const SHORTEST: f64 = 3.0;
/// A walker is held up while each metre takes this many times as long as it means it to, and at least `SLOW_METRE` seconds.
const SLOWED: f64 = 3.0;
const SLOW_METRE: f64 = 2.0;

#[derive(Clone, Debug, PartialEq)]
enum Cause {
    /// It hardly gets on, or stands and waits for its party or its partner.
    Way,
    Queue,
    Until,
    /// It follows or waits beside this member of its party. It may have no action meanwhile.
    Escort(u32),
    /// With the words that say which lift.
    Lift(String),
}

/// What the agent is doing: its action, and that action's subject.
type Errand = (usize, u32);

/// One stretch of waiting. Times are ticks.
#[derive(Clone)]
struct Spell {
    cause: Cause,
    errand: Errand,
    since: u32,
    last: u32,
    position: Vec2,
    /// How many were ahead when it joined its queue.
    ahead: u32,
    /// The thinks of the spell, and those in which the agent stood on purpose.
    thinks: u32,
    stands: u32,
    awaited: Option<u32>,
}

/// The metre that a walker is on.
struct Metre {
    errand: Errand,
    since: u32,
    from: Vec2,
    /// The fastest that it has meant to walk on this errand.
    speed: f64,
}

#[derive(Default)]
pub(super) struct Waits {
    spell: Option<Spell>,
    metre: Option<Metre>,
}

/// How a wait stands at one think.
enum Standing {
    Free,
    /// A walker that was held up has begun another metre, which may turn out slow or not.
    Unsure,
    /// With when and where that began.
    Held(Cause, u32, Vec2),
}

impl Waits {
    /// The wait that is still going on.
    pub fn going_on(&self, simulation: &Simulation) -> Option<Moment> {
        Spell { last: simulation.ticks, ..self.spell.clone()? }.told(simulation, true)
    }

    fn standing(&mut self, scenario: &Scenario, ticks: u32, now: &Dossier) -> Standing {
        let bits = |name| scenario.columns.named(name).bits(&now.mind);
        let (errand, metre) = ((bits("action") as usize, bits("subject")), self.metre.take());
        let escorted = scenario.columns.find("escorts").and_then(|column| column.bits(&now.mind).checked_sub(1));
        if let Some((body, member)) = now.body.zip(escorted) {
            return Standing::Held(Cause::Escort(member), ticks, body.position);
        }
        let (Some(body), Some(action)) = (now.body, scenario.actions.get(errand.0)) else { return Standing::Free };
        if let Some(words) = lift_words(scenario, body.position, &now.mind) {
            let lift = words.strip_prefix("waiting for ").map(str::to_owned);
            return lift.map_or(Standing::Free, |lift| Standing::Held(Cause::Lift(lift), ticks, body.position));
        }
        let has_condition = action.until.as_ref().is_some_and(|until| until.inputs().next().is_some());
        match bits("stage") {
            STAGE_WALKING => {}
            STAGE_QUEUED => return Standing::Held(Cause::Queue, bits("mark_at"), body.position),
            // `until = false` fills time, unless nothing can end it.
            _ if (has_condition || (action.until.is_some() && !action.interruptible)) && ticks > bits("ends") => {
                return Standing::Held(Cause::Until, bits("ends"), body.position);
            }
            _ => return Standing::Free,
        }
        let fresh = Metre { errand, since: ticks, from: body.position, speed: 0.0 };
        let mut metre = metre.filter(|metre| metre.errand == errand).unwrap_or(fresh);
        metre.speed = metre.speed.max(f64::from(body.drive as u16) / f64::from(u16::MAX) * f64::from(MAX_SPEED));
        let usual = if body.has_no_goal() { 0.0 } else { SLOWED / metre.speed };
        let is_slow = scenario.seconds_in(ticks - metre.since) > usual.max(SLOW_METRE);
        let is_done = scenario.world.locate(metre.from).distance(scenario.world.locate(body.position)) >= 1.0;
        let standing = match (is_slow, is_done) {
            (true, _) => Standing::Held(Cause::Way, metre.since, metre.from),
            (_, true) => Standing::Free,
            _ => Standing::Unsure,
        };
        self.metre = Some(if is_done { Metre { since: ticks, from: body.position, ..metre } } else { metre });
        standing
    }
}

impl Biographer {
    /// Returns the wait that has just ended, if one has.
    pub(super) fn follow_waits(&mut self, simulation: &Simulation, now: &Dossier) -> Result<Option<Moment>> {
        let (scenario, ticks) = (&simulation.scenario, simulation.ticks);
        let bits = |name| scenario.columns.named(name).bits(&now.mind);
        let errand = (bits("action") as usize, bits("subject"));
        let standing = self.waits.standing(scenario, ticks, now);
        let ended = self.waits.spell.take_if(|spell| match &standing {
            Standing::Free => true,
            Standing::Unsure => (&spell.cause, spell.errand) != (&Cause::Way, errand),
            Standing::Held(cause, ..) => (&spell.cause, spell.errand) != (cause, errand),
        });
        if let Standing::Held(cause, since, position) = standing {
            let ahead = if bits("stage") == STAGE_QUEUED { bits("rank") } else { 0 };
            let fresh =
                Spell { cause, errand, since, last: ticks, position, ahead, thinks: 0, stands: 0, awaited: None };
            let mut spell = self.waits.spell.take().unwrap_or(fresh);
            let stands = now.body.is_some_and(|body| body.has_no_goal());
            (spell.last, spell.thinks, spell.stands) = (ticks, spell.thinks + 1, spell.stands + u32::from(stands));
            if scenario.actions.get(errand.0).is_some_and(|action| action.target.is_agent()) {
                spell.awaited = Some(errand.1);
            } else if spell.cause == Cause::Way && stands && spell.awaited.is_none() {
                spell.awaited = self.laggard(simulation, now, errand.0)?;
            }
            self.waits.spell = Some(spell);
        }
        // A wait lasts up to the think that finds it over, unless that think found only that a metre had been quick.
        let ended = ended.map(|spell| {
            let is_timed = spell.cause != Cause::Way || spell.last + scenario.think_ticks >= ticks;
            Spell { last: if is_timed { ticks } else { spell.last }, ..spell }
        });
        Ok(ended.and_then(|spell| spell.told(simulation, false)))
    }

    /// The member of the agent's party that is furthest from it, and for choice is still walking on the same action.
    fn laggard(&self, simulation: &Simulation, now: &Dossier, action: usize) -> Result<Option<u32>> {
        let scenario = &simulation.scenario;
        let (Some(label), Some(body)) = (scenario.actions[action].together, now.body) else { return Ok(None) };
        let mates = now.ties.iter().filter(|tie| scenario.ties[label].slots.contains(&tie.0));
        let mates = Vec::from_iter(mates.map(|tie| tie.1));
        let lag = |(mate, &id): (Dossier, &u32)| {
            let doing = ["action", "stage"].map(|name| scenario.columns.named(name).bits(&mate.mind));
            let away = scenario.world.locate(mate.body?.position).distance(scenario.world.locate(body.position));
            Some((doing == [action as u32, STAGE_WALKING], away.to_bits(), id))
        };
        let lags = self.probe.dossiers(simulation, self.copy, &mates)?.into_iter().zip(&mates).filter_map(lag);
        Ok(lags.max().map(|lag| lag.2))
    }

    /// The wait that is still going on. For a queue, it names an agent that is being served.
    pub(super) fn present_wait(&mut self, simulation: &Simulation) -> Result<Option<Moment>> {
        if let Some(spell) = self.waits.spell.as_mut().filter(|spell| spell.cause == Cause::Queue) {
            let columns = ["stage", "subject"].map(|name| simulation.scenario.columns.named(name));
            let agents = simulation.agents()?;
            let mut others = agents.iter().filter(|other| other.copy() == self.copy);
            let served =
                others.find(|it| columns.map(|column| column.bits(it.record())) == [STAGE_SERVED, spell.errand.1]);
            spell.awaited = served.map(|other| other.id());
        }
        Ok(self.waits.going_on(simulation))
    }
}

impl Spell {
    fn told(&self, simulation: &Simulation, goes_on: bool) -> Option<Moment> {
        let (scenario, action) = (&simulation.scenario, simulation.scenario.actions.get(self.errand.0));
        let seconds = Some(scenario.seconds_in(self.last.saturating_sub(self.since))).filter(|&it| it >= SHORTEST)?;
        let DVec3 { x, y, .. } = scenario.world.locate(self.position);
        let floor = scenario.world.floor_at(self.position).map(|floor| format!(" on `{floor}`")).unwrap_or_default();
        let by = match self.cause {
            Cause::Escort(member) => Some(member),
            Cause::Lift(_) => None,
            Cause::Way => self.awaited.filter(|_| 3 * self.stands >= self.thinks),
            Cause::Queue | Cause::Until => self.awaited,
        };
        let (reason, what) = self.words(simulation, by.map(|id| who(scenario, id)))?;
        let (kind, verb) = match (reason, goes_on) {
            ("way", true) => ("held_up", "has been held up for"),
            ("way", false) => ("held_up", "was held up for"),
            (_, true) => ("waited", "has waited"),
            (_, false) => ("waited", "waited"),
        };
        let text = format!("{verb} {} s at {x:.1}, {y:.1}{floor} {what}", figure(seconds));
        Some(Moment {
            reason: Some(reason),
            clause: action.filter(|_| self.cause == Cause::Until).map(|action| action.quotes.until()),
            seconds: Some(seconds),
            position: Some([x, y].map(|at| (100.0 * at).round() / 100.0)),
            ..moment(scenario.seconds_in(self.since), kind, action.map(|action| action.name.as_str()), by, text)
        })
    }

    /// A name for what the agent waited for, and the words that say so. `other` is whom it waited for.
    fn words(&self, simulation: &Simulation, other: Option<String>) -> Option<(&'static str, String)> {
        let scenario = &simulation.scenario;
        if let Cause::Escort(_) = self.cause {
            return Some(("party", format!("for {} of its party", other?)));
        }
        let action = scenario.actions.get(self.errand.0)?;
        let (name, target) =
            (&action.name, simulation.name_of_subject(self.errand.0, self.errand.1).unwrap_or_default());
        Some(match (&self.cause, other) {
            (Cause::Lift(lift), _) => ("lift", format!("for {lift}")),
            (Cause::Queue, served) => {
                let served = served.map(|other| format!("; {other} is being served")).unwrap_or_default();
                ("queue", format!("in the queue for {target}, which it joined as number {}{served}", self.ahead + 1))
            }
            (Cause::Until, partner) => {
                let with = partner.map(|partner| format!(" with {partner}")).unwrap_or_default();
                ("until", format!("in `{name}`{with} for `{}` to come true", action.quotes.until()))
            }
            (_, Some(partner)) if action.target.is_agent() => ("partner", format!("for {partner} to join in `{name}`")),
            (_, Some(mate)) => ("party", format!("for {mate} of its party to catch up")),
            (_, None) => {
                let slow = scenario.places.iter().find(|it| it.speed < 1.0 && it.holds(&scenario.world, self.position));
                let ground = slow.map(|place| format!("by the slow ground of `{}` ", place.name)).unwrap_or_default();
                ("way", format!("{ground}on the way to {target}, for `{name}`"))
            }
        })
    }
}
