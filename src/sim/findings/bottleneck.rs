//! The finding `bottleneck`: whether a jam that drains is bad enough to report, its figures, and what to try.

use std::collections::BTreeMap;

use glam::Vec2;

use super::{
    Evidence, Finding, Found,
    ground::{STANDSTILL, agents, earliest, total_wait},
    jams::{FEW, Jam, Neck},
    troubles::{HoldUp, Outcome},
    whereabouts::{CLOSE_BY, commonest, rounded},
};
use crate::{
    scenario::{NOWHERE, Place},
    text::{figure, thousands},
};

/// The agents a second that got through a neck, from the times between them. The lulls between jams are left out.
fn flow_of(passed: &[&HoldUp]) -> Option<f64> {
    let mut times = Vec::from_iter(passed.iter().map(|it| it.time));
    times.sort_by(f64::total_cmp);
    // An agent keeps only the time of its first passing. So where agents come back, only the early times are complete.
    let passings: usize = passed.iter().map(|it| it.times as usize).sum();
    times.truncate((times.len().pow(2) / passings.max(1)).max(2 * FEW));
    let gaps = Vec::from_iter(times.windows(2).map(|pair| pair[1] - pair[0]).filter(|&gap| gap < STANDSTILL));
    Some(gaps.len() as f64 / gaps.iter().sum::<f64>()).filter(|flow| flow.is_finite())
}

/// The seconds in which anyone was held up.
fn duration_of(hold_ups: &[&HoldUp]) -> f64 {
    let mut spans = Vec::from_iter(hold_ups.iter().map(|it| ((it.time - it.wait).max(0.0), it.time)));
    spans.sort_by(|a, b| a.0.total_cmp(&b.0));
    let add =
        |(sum, until): (f64, f64), &(from, to): &(f64, f64)| (sum + (to - from.max(until)).max(0.0), until.max(to));
    spans.iter().fold((0.0, 0.0), add).0
}

impl Evidence<'_> {
    pub(super) fn bottleneck(&self, jam: &Jam) -> Option<Finding> {
        /// How many times as long the wait must be at a wide place.
        const IF_WIDE: f64 = 8.0;
        let limits = &self.scenario().thresholds;
        if jam.passed().count() < FEW || jam.all().filter(|it| it.wait >= limits.jam_seconds).count() < 3 {
            return None;
        }
        let Neck { position, width } = jam.necks[0];
        let spots = self.spots_at(position, jam);
        let width = width.into_iter().chain(spots.map(|place| 2.0 * place.radius)).reduce(f32::min);
        let is_narrow = width.is_some_and(|width| rounded(width.into()) <= limits.jam_width);
        let crushed = agents(jam.all().filter(|it| it.was_crushed));
        let is_mostly_stuck = 4 * jam.all().filter(|it| it.was_stuck).count() >= jam.hold_ups.len();
        let is_grave = is_mostly_stuck || (crushed > 0 && width.is_some());
        let too_long = limits.jam_seconds * if is_narrow || is_grave { 1.0 } else { IF_WIDE };
        let delayed = Vec::from_iter(jam.all().filter(|it| it.wait >= too_long));
        if !self.is_at_least(agents(delayed.iter().copied()), limits.jam_share) {
            return None;
        }

        // The flow and the duration are those of the copy that has the longest wait.
        let longest = delayed.iter().max_by(|a, b| a.wait.total_cmp(&b.wait))?;
        let in_copy = jam.hold_ups.iter().filter(|it| self.copy_of(&it.0) == self.copy_of(longest));
        let total = total_wait(in_copy.clone().map(|it| &it.0));
        if total < limits.jam_total && !is_mostly_stuck {
            return None;
        }
        let grid = self.context.grid();
        let passed = in_copy.clone().filter(|it| it.1 == 0 && jam.necks[0].was_passed_in(grid, &it.0));
        // An agent that seems to have passed twice in one go had first come free from another way's crowd.
        let mut passed = Vec::from_iter(passed.map(|it| &it.0));
        passed.sort_by_key(|it| (it.index, u32::MAX - it.tick));
        passed.dedup_by_key(|it| it.index);
        let flow = flow_of(&passed);
        let busy = flow.map_or(0.0, |flow| passed.iter().map(|it| f64::from(it.times)).sum::<f64>() / flow);
        let duration = duration_of(&Vec::from_iter(in_copy.map(|it| &it.0))).max(busy);
        let duration = duration.max(longest.wait).min(self.scenario().seconds_in(self.ticks)).round();
        let (flow, worst_wait) = (rounded(flow.unwrap_or(passed.len() as f64 / duration)), longest.wait.min(duration));

        let count = agents(jam.all().filter(|it| it.wait > 0.0));
        let mut message = format!("{} were held up at {}", self.so_many(count), self.whereabouts(position));
        message +=
            &width.map_or(", on open ground".to_owned(), |width| format!(", where the way is {width:.1} m wide"));
        message += &format!(
            ". It was jammed for {} s and let {} a second through. The worst wait was {} s, and the waits add up to {} s",
            figure(duration),
            figure(flow),
            figure(worst_wait.round()),
            figure(total.round())
        );
        for neck in &jam.necks[1..] {
            message += &format!(". The same crowd pressed on {}", self.whereabouts(neck.position));
        }
        message += &self.crush_in(jam);
        let waiting = agents(jam.all().filter(|it| it.outcome == Outcome::Waiting));
        if waiting > 0 {
            message += &format!(". The jam is not over, with {} still in it", thousands(waiting));
        }
        let subject = self.name_at(position).unwrap_or(NOWHERE).to_owned();
        let examples = earliest(delayed.iter().map(|it| it.example()));
        let found = self.written_out(Found { kind: "bottleneck", subject, count, message, hint: "", examples });
        Some(Finding {
            hint: self.ways_to_clear(jam, width.is_some()),
            intended: found.intended.clone().or_else(|| self.reason_for_jam(jam)),
            width: width.map(|width| rounded(width.into())),
            flow: Some(flow),
            duration: Some(duration),
            worst_wait: Some(worst_wait),
            has_crush: crushed > 0,
            ..self.placed(found, position)
        })
    }

    /// The place of spots that most of a jam's agents are bound for, if the jam is at one of those spots.
    fn spots_at(&self, point: Vec2, jam: &Jam) -> Option<&Place> {
        let (scenario, context) = (self.scenario(), self.context);
        let actions = jam.all().filter(|it| it.wait > 0.0).map(|it| it.action);
        let &(action, _) = commonest(actions).first().filter(|it| 2 * it.1 > jam.hold_ups.len())?;
        let is_there = |&place: &usize| {
            let reach = scenario.places[place].radius + 2.0;
            context.spots_of(place).any(|spot| spot.distance(point) <= reach)
        };
        let action = &scenario.actions[action];
        action.target.places(action.groups, scenario).into_iter().find(is_there).map(|place| &scenario.places[place])
    }

    /// What might clear a jam, but for what the scenario has already.
    pub(super) fn ways_to_clear(&self, jam: &Jam, has_width: bool) -> String {
        let (scenario, Neck { position, width }) = (self.scenario(), jam.necks[0]);
        let spots = self.spots_at(position, jam);
        let at_front = Vec::from_iter(jam.all().filter(|it| it.wait > 0.0 && it.end.distance(position) < CLOSE_BY));
        let is_two_way = self.are_opposed(&at_front);
        let is_at_spot = spots.is_some_and(|place| width.is_none_or(|width| 2.0 * place.radius < width));
        let mut ways = vec![match spots {
            Some(place) if is_at_spot => format!("Give `{}` a larger `radius` or more spots", place.name),
            _ if has_width => "Widen the way there, or add another".to_owned(),
            _ => "Keep those who stand or cross there out of the way".to_owned(),
        }];
        if let Some(place) = spots.filter(|place| place.serves == 0 && !place.exit) {
            ways.push(format!("With `servers` or a `capacity`, `{}` would make them take turns", place.name));
        }
        if is_two_way {
            let how = if scenario.has_one_ways() { "" } else { ", with `one_way`" };
            ways.push(format!("Two streams meet there, so give each a way of its own{how}"));
        } else if !is_at_spot && !scenario.layers.routes.heeds_crowds && scenario.world.has_routes() {
            ways.push("Where there is another way, `routes.congestion` makes agents take it".to_owned());
        }
        ways.join(". ") + "."
    }

    /// Whether a good share of these agents head against the rest, and for another destination.
    fn are_opposed(&self, hold_ups: &[&HoldUp]) -> bool {
        let mut streams: BTreeMap<usize, Vec2> = BTreeMap::new();
        hold_ups.iter().for_each(|it| *streams.entry(it.action).or_default() += it.heading);
        let strong = Vec::from_iter(streams.into_values().filter(|sum| sum.length() > 0.1 * hold_ups.len() as f32));
        strong.iter().any(|a| strong.iter().any(|b| a.normalize().dot(b.normalize()) < -0.5))
    }
}
