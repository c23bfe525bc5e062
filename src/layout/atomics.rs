//! The layout of `atomics`, the buffer that `shaders/lib/atomics.wgsl` works on.
//!
//! In order, it holds: the shards of the tallies; their example agents; the traces; the diary; the event log; the lists
//! of example bids, shortlisted thinkers, transactions, broadcast signals and plan searches; the count of arrivals; the
//! firings of events; the histograms of percentiles; the tables of claims; the claims of large bodies to the right of
//! way; and for each copy, the records of its world, its arrival lanes, its squares, its areas, its spots and its lifts.

use super::{constants::*, counters, squares::Squares};
use crate::{
    scenario::{Course, Input, Place, Scenario, Statistic},
    setup::{Stream, lanes_of},
    world::stack::{Link, LinkKind},
};

/// All offsets and lengths are in words.
#[derive(Clone, Debug)]
pub(crate) struct Atomics {
    pub counters: u32,
    pub tally_stride: u32,
    pub examples_at: u64,
    pub traces_at: u64,
    trace_words: u64,
    pub diary_at: u64,
    pub event_log_at: u64,
    /// How many entries the event log has room for. 0 if the run keeps none.
    pub event_capacity: u32,
    pub example_bids_at: u64,
    pub shortlists_at: u64,
    pub transactions_at: u64,
    pub shouts_at: u64,
    pub searches_at: u64,
    pub entered_at: u64,
    pub firings_at: u64,
    pub histograms_at: u64,
    pub claims_at: u64,
    pub right_of_way_at: u64,
    pub records_at: u64,
    /// The length of one copy's records.
    pub record_words: u64,
    /// Where the cursors of the arrival lanes start, within a copy's records.
    pub cursors_at: u64,
    pub lanes: u64,
    /// Where the squares start, within a copy's records. Each has two words.
    pub squares_at: u64,
    pub squares: Squares,
    /// For each place: where its counts of approaching agents start within a copy's records, if it keeps any.
    pub crowds: Vec<Option<u64>>,
    /// For each place: where its first spot's record starts within a copy's records, and the length of one such record.
    pub of_place: Vec<(u64, u64)>,
    /// For each lift: its number among the links, and where its record starts within a copy's records.
    pub lifts: Vec<(usize, u64)>,
    pub kept_spots: u64,
    pub words: u64,
}

impl Atomics {
    /// `claims` is the length of all the tables of claims together, in words.
    pub(super) fn new(
        scenario: &Scenario,
        [agents, thinkers, claims]: [u64; 3],
        squares: Squares,
        event_capacity: u32,
    ) -> Self {
        /// Keeps shards off each other's cache lines.
        const LINE_WORDS: u32 = 32;
        let actions = scenario.actions.len() as u32;
        let counters = counters::count(scenario);
        let tally_stride = (2 * counters).next_multiple_of(LINE_WORDS);
        let trace_words = u64::from(TRACE_ROW * (2 + actions * MOST_TARGETS));
        let examples_at = u64::from(TALLY_SHARDS.max(scenario.seeds.len() as u32) * tally_stride);
        let traces_at = examples_at + u64::from(counters * EXAMPLES * EXAMPLE_WORDS);
        let diary_at = traces_at + u64::from(MOST_WATCHED) * trace_words;
        let event_log_at = diary_at + 1 + u64::from(2 * DIARY_ENTRIES);
        let example_bids_at = event_log_at + 2 + u64::from(EVENT_WORDS) * u64::from(event_capacity);
        let shortlists_at = example_bids_at + 1 + u64::from(counters * EXAMPLES);
        let transactions_at = shortlists_at + u64::from(SHORTLISTS) * (1 + thinkers);
        let shouts_at = transactions_at + 1 + thinkers;
        let searches_at =
            shouts_at + 1 + if scenario.signals.is_empty() { 0 } else { thinkers * u64::from(SHOUT_WORDS) };
        let entered_at = searches_at + 1 + if scenario.layers.planning.goals.is_empty() { 0 } else { thinkers };
        let firings_at = entered_at + 1;
        let histograms_at = firings_at + 1 + u64::from(FIRING_WORDS) * scenario.events.len() as u64;
        let percentiles =
            scenario.measures.iter().filter(|measure| matches!(measure.statistic, Statistic::Percentile(_)));
        let claims_at = histograms_at + 1 + percentiles.count() as u64 * u64::from(BINS);
        let cursors_at =
            u64::from(WORLD_VARIABLES) + u64::from(WORLD_VARIABLE_WORDS) * scenario.world_courses().len() as u64;
        let lanes = scenario.groups.iter().map(|group| u64::from(lanes_of(group, scenario))).sum();
        let squares_at = cursors_at + lanes;
        let mut record_words = squares_at + 2 * squares.count();
        let crowd = |place| {
            let at = scenario.actions_to(place).any(|action| action.weighs(Input::Ahead)).then_some(record_words)?;
            record_words += 2 * u64::from(CROWD_RINGS);
            Some(at)
        };
        let crowds = (0..scenario.places.len()).map(crowd).collect();
        let place = |place: &Place| {
            let each = u64::from(RECORD_VARIABLES + place.serves + place.queue) + scenario.spot_variables.len() as u64;
            let (first, each) = (record_words, if place.has_records() { each } else { 0 });
            record_words += each * u64::from(place.spots());
            (first, each)
        };
        let of_place = scenario.places.iter().map(place).collect();
        let lift = |(number, link): (usize, &Link)| {
            let at = (link.kind == LinkKind::Lift).then_some(record_words)?;
            record_words += Self::words_of_lift(link);
            Some((number, at))
        };
        let lifts =
            scenario.world.stack().into_iter().flat_map(|it| it.links.iter().enumerate()).filter_map(lift).collect();
        let kept_spots =
            scenario.places.iter().filter(|place| place.has_records()).map(|place| u64::from(place.spots())).sum();
        let right_of_way_at = claims_at + claims;
        let records_at = right_of_way_at + if scenario.layers.routes.has_large_bodies() { 2 * agents } else { 0 };
        // Shaders find the pools of things from the end of a copy's records, so nothing may come after them.
        record_words += crate::scenario::layers::things::words(scenario);
        let words = records_at + record_words * u64::from(scenario.copies);
        Self {
            counters,
            tally_stride,
            examples_at,
            traces_at,
            trace_words,
            diary_at,
            event_log_at,
            event_capacity,
            example_bids_at,
            shortlists_at,
            transactions_at,
            shouts_at,
            searches_at,
            entered_at,
            firings_at,
            histograms_at,
            cursors_at,
            lanes,
            squares_at,
            squares,
            crowds,
            claims_at,
            right_of_way_at,
            records_at,
            record_words,
            of_place,
            lifts,
            kept_spots,
            words,
        }
    }

    pub fn words_of_lift(link: &Link) -> u64 {
        u64::from(LIFT_QUEUES) + u64::from(LIFT_QUEUE_WORDS) * link.ends.len() as u64
    }

    pub fn event_bytes(&self) -> u64 {
        4 * u64::from(EVENT_WORDS) * u64::from(self.event_capacity)
    }

    /// The word at which the record of the nth spot of a place starts.
    pub fn spot_record(&self, copy: u32, place: usize, n: u32) -> u64 {
        let (first, each) = self.of_place[place];
        self.records_at + u64::from(copy) * self.record_words + first + u64::from(n) * each
    }

    /// The bytes that hold the trace of the nth watched agent.
    pub fn trace(&self, n: u32) -> std::ops::Range<u64> {
        let start = self.traces_at + u64::from(n) * self.trace_words;
        4 * start..4 * (start + self.trace_words)
    }

    /// The byte offset of a variable of the world.
    pub fn world_variable(&self, copy: u32, variable: usize) -> u64 {
        4 * (self.records_at
            + u64::from(copy) * self.record_words
            + u64::from(WORLD_VARIABLES + WORLD_VARIABLE_WORDS * variable as u32))
    }

    pub fn words_of_world_variable(value: f64) -> [u32; WORLD_VARIABLE_WORDS as usize] {
        let value = value.clamp((-LARGEST).into(), LARGEST.into());
        let fixed = (value * f64::from(FIXED_SCALE)).round() as i128;
        let top = (fixed - i128::from(fixed as i64)) >> 64;
        [(value as f32).to_bits(), fixed as u32, (fixed >> 32) as u32, top as u32]
    }

    /// The words that make the nth spot of a place new again in every copy, each with its offset.
    pub fn renewed_spot(&self, scenario: &Scenario, place: usize, n: u32) -> Vec<(u64, u32)> {
        let ((first, each), mut words) = (self.of_place[place], Vec::new());
        for copy in (0..scenario.copies).filter(|_| each > 0) {
            let at = self.spot_record(copy, place, n);
            let mut rng = Stream::Spot { copy, spot: (first + u64::from(n)) as u32 }.rng(scenario);
            words.push((at + u64::from(RECORD_FLAGS), 0));
            for (variable, value) in scenario.places[place].start_of(n as usize, &mut rng) {
                words.push((at + u64::from(RECORD_VARIABLES) + variable as u64, value.to_bits()));
            }
        }
        words
    }

    /// The records of every copy, as they are at the start.
    pub fn first_records(&self, scenario: &Scenario) -> Vec<u32> {
        let courses = scenario.world_courses();
        let mut all = vec![0; self.record_words as usize * scenario.copies as usize];
        for (copy, records) in (0..).zip(all.chunks_mut(self.record_words as usize)) {
            let mut rng = Stream::Records { copy }.rng(scenario);
            let mut draw = |course: &Course| course.start.draw(&mut rng);
            for (course, words) in
                courses.iter().zip(records[WORLD_VARIABLES as usize..].chunks_mut(WORLD_VARIABLE_WORDS as usize))
            {
                words.copy_from_slice(&Self::words_of_world_variable(draw(course)));
            }
            for (place, &(first, each)) in scenario.places.iter().zip(&self.of_place).filter(|it| it.0.has_records()) {
                for (n, record) in (0..place.spots() as usize).zip(records[first as usize..].chunks_mut(each as usize))
                {
                    record[RECORD_VACANCIES as usize] = place.serves + place.queue;
                    for (variable, value) in place.start_of(n, &mut rng) {
                        record[RECORD_VARIABLES as usize + variable] = value.to_bits();
                    }
                }
            }
        }
        all
    }
}
