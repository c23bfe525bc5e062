//! Judges each jam to be a `bottleneck`, a place where agents are `stuck`, a `crush`, or nothing to report.

use std::collections::{BTreeMap, BTreeSet};

use super::{
    Evidence, Finding, Found,
    jams::{FEW, Jam, Neck, jams},
    troubles::{HoldUp, Outcome},
    whereabouts::CLOSE_BY,
};
use crate::{
    layout::constants::*,
    scenario::{NOWHERE, Place},
    sim::tallies::RawExample,
    text::thousands,
};

/// In metres: how far from a crush a place may be to give it its name.
const IN_THE_AREA: f32 = 30.0;
/// In seconds. A jam that nobody gets out of for this long has stopped.
pub(super) const STANDSTILL: f64 = 30.0;

/// The first few, and no agent twice.
pub(super) fn earliest(all: impl Iterator<Item = RawExample>) -> Vec<RawExample> {
    let (mut all, mut seen) = (Vec::from_iter(all), BTreeSet::new());
    all.sort_by_key(|example| (example.tick, example.index));
    all.into_iter().filter(|example| seen.insert(example.index)).take(EXAMPLES as usize).collect()
}

pub(super) fn agents<'a>(hold_ups: impl IntoIterator<Item = &'a HoldUp>) -> u64 {
    BTreeSet::from_iter(hold_ups.into_iter().map(|it| it.index)).len() as u64
}

/// In seconds.
pub(super) fn total_wait<'a>(hold_ups: impl Iterator<Item = &'a HoldUp>) -> f64 {
    hold_ups.map(|it| it.wait * f64::from(it.times)).sum()
}

impl Evidence<'_> {
    pub(super) fn on_the_ground(&self) -> Vec<Finding> {
        let limits = &self.scenario().thresholds;
        let at_doors = self.waiting_for_doors();
        let hold_ups = self.totals.troubles.hold_ups.iter().copied();
        let hold_ups = hold_ups.filter(|it| it.outcome != Outcome::Waiting || !at_doors.contains(&it.index));
        let mut all = jams(self.context.grid(), &Vec::from_iter(hold_ups), limits.jam_seconds);
        all.sort_by_cached_key(|jam| u64::MAX - total_wait(jam.all()) as u64);
        let all = Vec::from_iter(all.iter().map(|jam| (jam, self.stuck_in(jam))));
        // The share is of all who are stuck on the way to one destination, in however many places.
        let mut by_destination: BTreeMap<&str, u64> = BTreeMap::new();
        let destination = |stuck: &[&HoldUp]| self.goal_of(stuck.iter().map(|it| it.action)).0;
        for (_, stuck) in all.iter().filter(|it| !it.1.is_empty()) {
            *by_destination.entry(destination(stuck)).or_default() += agents(stuck.iter().copied());
        }
        let (mut bottlenecks, mut deadlocks, mut crushed) = (Vec::new(), Vec::new(), Vec::new());
        for (jam, stuck) in all {
            let has_stuck =
                !stuck.is_empty() && self.is_at_least(by_destination[destination(&stuck)], limits.stuck_share);
            deadlocks.extend(has_stuck.then(|| self.stuck(jam, &stuck)));
            // A few who are left behind by a crowd that got through are a trouble of their own.
            if has_stuck && 10 * stuck.len() > jam.passed().count() {
                continue;
            }
            match self.bottleneck(jam) {
                Some(finding) => bottlenecks.push(finding),
                None => crushed.extend(jam.all().filter(|it| it.was_crushed)),
            }
        }
        [bottlenecks, deadlocks, self.crushes(&crushed)].into_iter().flat_map(Self::worst).collect()
    }

    /// The first few findings of one kind, which are in order. Those that are intended take no other's room.
    pub(super) fn worst(all: Vec<Finding>) -> Vec<Finding> {
        const MOST: usize = 20;
        let (intended, others): (Vec<_>, Vec<_>) = all.into_iter().partition(|it| it.intended.is_some());
        let cut = |mut findings: Vec<Finding>| {
            if findings.len() > MOST {
                let more = thousands((findings.len() - MOST) as u64);
                findings[MOST - 1].message += &format!(". Of the lesser places of this kind, {more} are not listed");
                findings.truncate(MOST);
            }
            findings
        };
        [others, intended].into_iter().flat_map(cut).collect()
    }

    pub(super) fn copy_of(&self, hold_up: &HoldUp) -> u32 {
        hold_up.index / self.scenario().agents_per_copy()
    }

    /// Those who were stuck in a jam that never drained, or are stuck now in one that has stopped.
    fn stuck_in<'a>(&self, jam: &'a Jam) -> Vec<&'a HoldUp> {
        let now = self.scenario().seconds_in(self.ticks);
        let lately = jam.passed().filter(|it| now - it.time < STANDSTILL);
        let moving = BTreeSet::from_iter(lately.map(|it| self.copy_of(it)));
        let has_drained = jam.passed().count() >= FEW;
        // An agent that passes again keeps the time of its first passing. A deadlock outlasts the waits of those.
        let usual = jam.passed().filter(|it| it.times > 1).map(|it| it.wait + STANDSTILL).fold(0.0, f64::max);
        let is_left_in =
            |it: &HoldUp| it.outcome == Outcome::Waiting && it.wait >= usual && !moving.contains(&self.copy_of(it));
        jam.all().filter(|it| it.was_stuck && (!has_drained || is_left_in(it))).collect()
    }

    fn stuck(&self, jam: &Jam, stuck: &[&HoldUp]) -> Finding {
        let (subject, goal) = self.goal_of(stuck.iter().map(|it| it.action));
        let Neck { position, width } = match stuck {
            [only] => Neck { position: only.end, width: None },
            _ => jam.necks[0],
        };
        let count = agents(stuck.iter().copied());
        let message = format!(
            "{} gained under 1 m in 20 s at {}{}, on the way to {goal}{}",
            self.so_many(count),
            self.whereabouts(position),
            width.map(|width| format!(", where the way is {width:.1} m wide")).unwrap_or_default(),
            self.crush_in(jam)
        );
        let examples = earliest(stuck.iter().map(|it| it.example()));
        let found = Found { kind: "stuck", subject: subject.to_owned(), count, message, hint: "", examples };
        let found = self.written_out(found);
        let is_slow = |place: &&Place| place.speed < 1.0 && place.area().is_some();
        let hint = match self.place_near(position, 0.0, true).filter(is_slow) {
            Some(place) => format!("The ground of `{}` is slow. Raise its `speed`, or add a way round it.", place.name),
            None if jam.hold_ups.len() < FEW => {
                "Look for agents who stand in the way, or a gap that a body only just fits.".to_owned()
            }
            None => self.ways_to_clear(jam, width.is_some()),
        };
        let has_crush = jam.all().any(|it| it.was_crushed);
        let is_covered = |_: &String| !has_crush || self.reason_for_crushes().is_some();
        Finding {
            hint,
            has_crush,
            intended: found.intended.clone().filter(is_covered).or_else(|| self.reason_for_jam(jam)),
            ..self.placed(found, position)
        }
    }

    /// One finding for each place that the crushed were near. If they have no records, as when the GPU has failed or
    /// the crush is from an old snapshot, it is drawn from their count.
    fn crushes(&self, crushed: &[&HoldUp]) -> Vec<Finding> {
        let name_near = |point| self.place_near(point, IN_THE_AREA, true).map(|place| place.name.as_str());
        let mut names = BTreeMap::new();
        let mut places: BTreeMap<Option<&str>, Vec<&HoldUp>> = BTreeMap::new();
        for &it in crushed {
            // Agents in one square share the search, which may go through every spot.
            let square = (it.end / CLOSE_BY).as_ivec2().to_array();
            places.entry(*names.entry(square).or_insert_with(|| name_near(it.end))).or_default().push(it);
        }
        let of_place = |all: &[&HoldUp]| (agents(all.iter().copied()), earliest(all.iter().map(|it| it.example())));
        let mut all = Vec::from_iter(places.iter().map(|(&place, all)| (place, of_place(all))));
        let has_records = self.totals.troubles.hold_ups.iter().any(|it| it.was_crushed);
        // A crush at a door that has opened since is counted, and rightly has no records.
        if self.tallies.count(CRUSHED) > 0 && !has_records && self.scenario().doors().next().is_none() {
            all.push((self.first_crush_near(), (self.tallies.count(CRUSHED), self.tallies.examples([CRUSHED]))));
        }
        all.sort_by_key(|place| u64::MAX - place.1.0);
        let limits = &self.scenario().thresholds;
        let found = |(place, (count, examples)): (Option<&str>, (u64, Vec<RawExample>))| {
            let found = self.written_out(Found {
                kind: "crush",
                subject: place.unwrap_or(NOWHERE).to_owned(),
                count,
                message: format!(
                    "{} spent {} s in a crowd of over {} a square metre{}",
                    self.so_many(count),
                    limits.crush_seconds,
                    limits.crush_density,
                    place.map(|name| format!(", near `{name}`")).unwrap_or_default()
                ),
                hint: "Give the crowd more room, or spread it over more places or a longer time.",
                examples,
            });
            Finding { intended: found.intended.clone().or_else(|| self.reason_for_crushes()), ..found }
        };
        all.into_iter().map(found).collect()
    }

    fn first_crush_near(&self) -> Option<&str> {
        let first = self.tallies.examples([CRUSHED]).first()?.position?;
        self.place_near(first, IN_THE_AREA, true).map(|place| place.name.as_str())
    }

    /// A declaration about the place of the first crush covers all of them.
    fn reason_for_crushes(&self) -> Option<String> {
        self.scenario().thresholds.reason_for("crush", self.first_crush_near().unwrap_or(NOWHERE)).map(str::to_owned)
    }

    /// A jam is intended if being stuck on the way to any of its destinations is, or if its crush is and nobody was stuck.
    /// A crush in it always has to be declared.
    pub(super) fn reason_for_jam(&self, jam: &Jam) -> Option<String> {
        let limits = &self.scenario().thresholds;
        let has_stuck = jam.all().any(|it| it.was_stuck);
        let blamed = jam.all().filter(|it| it.wait > 0.0 && (it.was_stuck || !has_stuck));
        let actions = BTreeSet::from_iter(blamed.map(|it| it.action));
        let of_stuck = actions.into_iter().find_map(|action| limits.reason_for("stuck", self.destination_of(action)));
        let of_stuck = of_stuck.map(str::to_owned);
        match jam.all().any(|it| it.was_crushed) {
            true => self.reason_for_crushes().and_then(|of_crush| of_stuck.or((!has_stuck).then_some(of_crush))),
            false => of_stuck,
        }
    }

    /// A sentence to add to a jam's message, or nothing.
    pub(super) fn crush_in(&self, jam: &Jam) -> String {
        let limits = &self.scenario().thresholds;
        match agents(jam.all().filter(|it| it.was_crushed)) {
            0 => String::new(),
            count => format!(
                ". {} spent {} s in a crush of over {} a square metre",
                thousands(count),
                limits.crush_seconds,
                limits.crush_density
            ),
        }
    }
}
