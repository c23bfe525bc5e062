//! Findings about jams: `bottleneck`, `stuck` and `crush`. One jam gives one of them.

use std::collections::{BTreeMap, BTreeSet};

use glam::{Vec2, Vec3};

use super::{
    Evidence, Finding, Found,
    jams::{FEW, Jam, Neck, jams},
    troubles::{HoldUp, Outcome},
};
use crate::{
    layout::constants::*,
    scenario::{NOWHERE, Place, Where},
    sim::tallies::RawExample,
    text::{figure, thousands},
    world::stack::Role,
};

/// In metres: how far from a jam, and from a crush, a place may be to give it its name.
const CLOSE_BY: f32 = 6.0;
const IN_THE_AREA: f32 = 30.0;
/// In seconds. A jam that nobody gets out of for this long has stopped.
const STANDSTILL: f64 = 30.0;

/// The first few, and no agent twice.
pub(super) fn earliest(all: impl Iterator<Item = RawExample>) -> Vec<RawExample> {
    let (mut all, mut seen) = (Vec::from_iter(all), BTreeSet::new());
    all.sort_by_key(|example| (example.tick, example.index));
    all.into_iter().filter(|example| seen.insert(example.index)).take(EXAMPLES as usize).collect()
}

fn agents<'a>(hold_ups: impl IntoIterator<Item = &'a HoldUp>) -> u64 {
    BTreeSet::from_iter(hold_ups.into_iter().map(|it| it.index)).len() as u64
}

/// In seconds.
fn total_wait<'a>(hold_ups: impl Iterator<Item = &'a HoldUp>) -> f64 {
    hold_ups.map(|it| it.wait * f64::from(it.times)).sum()
}

fn rounded(value: f64) -> f64 {
    (value * 100.0).round() / 100.0
}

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
    let add = |(sum, until): (f64, f64), &(from, to): &(f64, f64)| (sum + (to - from.max(until)).max(0.0), until.max(to));
    spans.iter().fold((0.0, 0.0), add).0
}

impl Evidence<'_> {
    pub(super) fn on_the_ground(&self) -> Vec<Finding> {
        let limits = &self.scenario().thresholds;
        let at_doors = self.waiting_for_doors();
        let hold_ups = self.totals.troubles.hold_ups.iter().copied();
        let hold_ups = hold_ups.filter(|it| it.outcome != Outcome::Waiting || !at_doors.contains(&it.index));
        let mut all = jams(self.simulation.state.grid(), &Vec::from_iter(hold_ups));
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
            let has_stuck = !stuck.is_empty() && self.is_at_least(by_destination[destination(&stuck)], limits.stuck_share);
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

    fn copy_of(&self, hold_up: &HoldUp) -> u32 {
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

    fn bottleneck(&self, jam: &Jam) -> Option<Finding> {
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
        let grid = self.simulation.state.grid();
        let passed = in_copy.clone().filter(|it| it.1 == 0 && jam.necks[0].was_passed_in(grid, &it.0));
        let passed = Vec::from_iter(passed.map(|it| &it.0));
        let flow = flow_of(&passed);
        let busy = flow.map_or(0.0, |flow| passed.iter().map(|it| f64::from(it.times)).sum::<f64>() / flow);
        let duration = duration_of(&Vec::from_iter(in_copy.map(|it| &it.0))).max(busy);
        let duration = duration.max(longest.wait).min(self.scenario().seconds_in(self.ticks)).round();
        let (flow, worst_wait) = (rounded(flow.unwrap_or(passed.len() as f64 / duration)), longest.wait.min(duration));

        let count = agents(jam.all().filter(|it| it.wait > 0.0));
        let mut message = format!("{} were held up at {}", self.so_many(count), self.whereabouts(position));
        message += &width.map_or(", on open ground".to_owned(), |width| format!(", where the way is {width:.1} m wide"));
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
            ..self.placed(found, position)
        })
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
        Finding {
            hint,
            intended: found.intended.clone().or_else(|| self.reason_for_jam(jam)),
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
    fn reason_for_jam(&self, jam: &Jam) -> Option<String> {
        let limits = &self.scenario().thresholds;
        let has_stuck = jam.all().any(|it| it.was_stuck);
        let blamed = jam.all().filter(|it| it.wait > 0.0 && (it.was_stuck || !has_stuck));
        let actions = BTreeSet::from_iter(blamed.map(|it| it.action));
        let of_stuck = actions.into_iter().find_map(|action| limits.reason_for("stuck", self.destination_of(action)));
        let is_crush = !has_stuck && jam.all().any(|it| it.was_crushed);
        of_stuck.map(str::to_owned).or_else(|| self.reason_for_crushes().filter(|_| is_crush))
    }

    /// A sentence to add to a jam's message, or nothing.
    fn crush_in(&self, jam: &Jam) -> String {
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

    /// The place of spots that a jam's agents are bound for, if the jam is at one of those spots.
    fn spots_at(&self, point: Vec2, jam: &Jam) -> Option<&Place> {
        let (scenario, state) = (self.scenario(), &self.simulation.state);
        let actions = BTreeSet::from_iter(jam.all().filter(|it| it.wait > 0.0).map(|it| it.action));
        let actions = actions.into_iter().map(|action| &scenario.actions[action]);
        let is_there = |&place: &usize| {
            let reach = scenario.places[place].radius + 2.0;
            scenario.places[place].area().is_none() && state.spots_of(place).any(|spot| spot.distance(point) <= reach)
        };
        actions.flat_map(|it| it.target.places(it.groups, scenario)).find(is_there).map(|place| &scenario.places[place])
    }

    /// What might clear a jam, but for what the scenario has already.
    fn ways_to_clear(&self, jam: &Jam, has_width: bool) -> String {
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

    /// The name of an action's place, or its own name if it has no single one.
    pub(super) fn destination_of(&self, action: usize) -> &str {
        let (scenario, action) = (self.scenario(), &self.scenario().actions[action]);
        let mut places = action.target.places(action.groups, scenario);
        places.dedup();
        if let [only] = places[..] { &scenario.places[only].name } else { &action.name }
    }

    /// The destination of the commonest of these actions, and a phrase for it and the next commonest.
    pub(super) fn goal_of(&self, actions: impl Iterator<Item = usize>) -> (&str, String) {
        let mut counts: BTreeMap<usize, u64> = BTreeMap::new();
        actions.for_each(|action| *counts.entry(action).or_default() += 1);
        let mut actions = Vec::from_iter(counts);
        actions.sort_by_key(|action| u64::MAX - action.1);
        let phrase = |&(action, _): &(usize, u64)| match (self.destination_of(action), &self.scenario().actions[action].name) {
            (place, name) if std::ptr::eq(place, name.as_str()) => format!("the target of `{name}`"),
            (place, name) => format!("`{place}`, for `{name}`"),
        };
        (self.destination_of(actions[0].0), Vec::from_iter(actions.iter().take(3).map(phrase)).join(", or "))
    }

    fn placed(&self, finding: Finding, point: Vec2) -> Finding {
        let (at, floor) = (self.scenario().world.locate(point), self.floor_of(point));
        let (position, z) = (Some([at.x, at.y].map(rounded)), floor.map(|_| rounded(at.z)));
        Finding { position, z, floor: floor.map(str::to_owned), ..finding }
    }

    /// The link that a point is on or at the mouth of.
    fn link_at(&self, point: Vec2) -> Option<&str> {
        let stack = self.scenario().world.stack()?;
        let around = [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y].map(|step| point + 0.5 * step);
        let on_ground = around.into_iter().filter(|&at| self.simulation.state.grid().wall_distance(at, 0.1) > 0.0);
        on_ground.into_iter().find_map(|at| match stack.role_at(stack.cell_at(at)) {
            Role::Strip { link } => Some(stack.links[link].name.as_str()),
            _ => None,
        })
    }

    fn floor_of(&self, point: Vec2) -> Option<&str> {
        self.link_at(point).or(self.scenario().world.floor_at(point))
    }

    fn name_at(&self, point: Vec2) -> Option<&str> {
        let place = || self.place_near(point, CLOSE_BY, false);
        self.link_at(point).or_else(|| place().map(|place| place.name.as_str()))
    }

    /// As in "21.5, 2.0 on `stair`" or "21.5, 2.0 (by `gate`)".
    pub(super) fn whereabouts(&self, point: Vec2) -> String {
        let (at, floor) = (self.scenario().world.locate(point), self.floor_of(point));
        let by = self.name_at(point).filter(|&name| Some(name) != floor).map(|name| format!(" (by `{name}`)"));
        let on = floor.map(|floor| format!(" on `{floor}`"));
        format!("{:.1}, {:.1}{}{}", at.x, at.y, on.unwrap_or_default(), by.unwrap_or_default())
    }

    /// The nearest place within `furthest` metres. One that is only a spawn says little, so it is the last
    /// choice, and none at all unless `or_start`.
    fn place_near(&self, point: Vec2, furthest: f32, or_start: bool) -> Option<&Place> {
        /// In metres.
        const STOREY: f32 = 2.0;
        let (scenario, state) = (self.scenario(), &self.simulation.state);
        let ground = &state.ground;
        let at = ground.locate(point);
        let away = |to: Vec3| if (to.z - at.z).abs() < STOREY { at.distance(to) } else { f32::MAX };
        let distance = |place: usize| match scenario.places[place].area() {
            Some(area) => {
                let height = area.storey.as_ref().map_or(0.0, |it| at.z.clamp(it.heights[0], it.heights[1]));
                away(area.bounds.nearest(at.truncate()).extend(height))
            }
            None => state.spots_of(place).map(|spot| away(ground.locate(spot))).fold(f32::MAX, f32::min),
        };
        let is_only_a_start = |place| {
            scenario.actions_to(place).next().is_none()
                && scenario.groups.iter().any(|group| group.spawn == Some(Where::Place(place)))
        };
        let near = (0..scenario.places.len()).map(|place| (place, distance(place))).filter(|place| place.1 <= furthest);
        let near = near.filter(|place| or_start || !is_only_a_start(place.0));
        let nearest = near.min_by_key(|&(place, away)| (is_only_a_start(place), away.to_bits()))?;
        Some(&scenario.places[nearest.0])
    }
}
