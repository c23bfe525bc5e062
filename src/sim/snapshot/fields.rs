//! Where each named field of a run's state lies in the buffers. Saving gathers them and resuming scatters them, so a
//! snapshot says nothing of any layout. The names are part of the format.

use std::mem::offset_of;

use crate::{
    columns::Column,
    layout::{
        Atomics, Buffer, BufferPlan, Rows, RunMapGrid,
        constants::*,
        records::{Body, Habits, Memories, Published, Symptoms},
    },
    scenario::{Scenario, TIE_SLOTS, layers::things},
};

/// A strided view of a buffer: the same bits of `runs` words in each of `rows` rows.
pub(super) struct Field {
    pub name: String,
    first: usize,
    /// `rows` and `runs` are each a count and a stride in words.
    rows: [usize; 2],
    runs: [usize; 2],
    /// Maps an agent to its row, if rows are not stored in agent order.
    order: Option<Rows>,
    shift: u32,
    mask: u32,
}

impl Field {
    fn new(name: impl Into<String>, first: usize, rows: [usize; 2]) -> Self {
        Self { name: name.into(), first, rows, runs: [1, 1], order: None, shift: 0, mask: u32::MAX }
    }

    pub fn len(&self) -> usize {
        self.rows[0] * self.runs[0]
    }

    fn words(&self) -> impl Iterator<Item = usize> {
        (0..self.rows[0])
            .map(|row| self.order.map_or(row, |order| order.of(row)))
            .flat_map(move |row| (0..self.runs[0]).map(move |run| self.first + row * self.rows[1] + run * self.runs[1]))
    }

    pub fn gather(&self, buffer: &[u32]) -> Vec<u32> {
        self.words().map(|at| buffer[at] >> self.shift & self.mask).collect()
    }

    pub fn scatter(&self, values: &[u32], buffer: &mut [u32]) {
        for (at, value) in self.words().zip(values) {
            buffer[at] = buffer[at] & !(self.mask << self.shift) | (value & self.mask) << self.shift;
        }
    }
}

/// `bodies` is how many slots are in use.
pub(super) fn by_buffer(scenario: &Scenario, plan: &BufferPlan, bodies: usize) -> [(Buffer, Vec<Field>); 11] {
    let (agents, storage, features) = (plan.agents as usize, plan.storage, &plan.features);
    let (mut minds, mut minds_upper) = (Vec::new(), Vec::new());
    for column in scenario.columns.stored() {
        let (buffer, word, stride) = storage.place_in(plan.rows, column.word);
        let field = Field {
            shift: column.shift,
            mask: column.mask(),
            order: Some(plan.rows),
            ..Field::new(part_of(&column), word, [agents, stride])
        };
        (if buffer == Buffer::Minds { &mut minds } else { &mut minds_upper }).push(field);
    }
    // Where nobody queues, every rank is 0, and a mind may keep something else in its bits.
    if scenario.columns.absent().iter().any(|column| column.field == "rank") {
        minds.push(Field { mask: 0, ..Field::new("mind/rank", 0, [agents, 0]) });
    }
    minds_upper.extend(of_record::<Published>(&PUBLISHED, agents).filter(|_| features.partners));
    let chosen = scenario.actions.iter().enumerate().map(|(n, action)| Field {
        shift: 16 * (n as u32 % 2),
        mask: 0xffff,
        ..Field::new(format!("chosen/{}", action.name), n / 2, [agents, scenario.actions.len().div_ceil(2)])
    });
    let stride = size_of::<Memories>() / 4;
    let of_slots = |name, first| Field { runs: [TIE_SLOTS, 1], ..Field::new(name, first, [agents, stride]) };
    let ties = [
        (features.partners, of_slots("ties/id", 0)),
        (features.partners, of_slots("ties/record", TIE_SLOTS)),
        (features.emotions, of_slots("memories/first", agents * stride)),
        (features.emotions, of_slots("memories/last", agents * stride + TIE_SLOTS)),
    ];
    let starts = Field::new("sort/starts", 0, [plan.keys as usize, 1]);
    let sorted = Field { runs: [2, 1], ..Field::new("sort/position", 0, [bodies, size_of::<Body>() / 4]) };
    [
        (Buffer::Starts, Vec::from_iter(features.keeps_sort.then_some(starts))),
        (Buffer::Bodies, Vec::from_iter(features.keeps_sort.then_some(sorted))),
        (Buffer::Moved, of_record::<Body>(&BODY, bodies).collect()),
        (Buffer::Minds, minds),
        (Buffer::MindsUpper, minds_upper),
        (Buffer::Ties, ties.into_iter().filter_map(|(exists, field)| exists.then_some(field)).collect()),
        (Buffer::Chosen, chosen.collect()),
        (Buffer::Habits, of_record::<Habits>(&HABITS, agents).collect()),
        (Buffer::Symptoms, of_sized(&SYMPTOMS, agents, plan.symptom_bytes()).filter(|_| features.findings).collect()),
        (Buffer::Atomics, of_atomics(scenario, plan)),
        (Buffer::RunMaps, of_run_maps(plan.run_maps)),
    ]
}

fn of_run_maps(grid: RunMapGrid) -> Vec<Field> {
    let cells = [grid.cells(), 2 * RUN_MAP_SUMS as usize];
    let sums = RunMapGrid::SUMS.iter().enumerate().map(|(n, name)| Field {
        runs: [2, 1],
        ..Field::new(format!("run_maps/{name}"), RUN_MAP_HEADER as usize + 2 * n, cells)
    });
    sums.chain([Field::new("run_maps/covered", 0, [1, 1])]).collect()
}

/// The parts that one kind of record is stored as: each part's name, and the byte of the record at which it starts.
type Parts = [(&'static str, usize)];

const BODY: [(&str, usize); 11] = [
    ("body/position", offset_of!(Body, position)),
    ("body/motion", offset_of!(Body, motion)),
    ("body/direction", offset_of!(Body, direction)),
    ("body/id", offset_of!(Body, id)),
    ("body/gait", offset_of!(Body, gait)),
    ("body/drive", offset_of!(Body, drive)),
    ("body/walked", offset_of!(Body, walked)),
    ("body/goal", offset_of!(Body, goal)),
    ("body/hop", offset_of!(Body, hop)),
    ("body/hop_rank", offset_of!(Body, hop_rank)),
    ("body/copy", offset_of!(Body, copy)),
];
const PUBLISHED: [(&str, usize); 4] = [
    ("published/x", offset_of!(Published, x)),
    ("published/y", offset_of!(Published, y)),
    ("published/status", offset_of!(Published, status)),
    ("published/feeling", offset_of!(Published, feeling)),
];
const HABITS: [(&str, usize); 4] = [
    ("habits/mood_distance", offset_of!(Habits, mood_distance)),
    ("habits/moods", offset_of!(Habits, moods)),
    ("habits/nearest_distance", offset_of!(Habits, nearest_distance)),
    ("habits/nearests", offset_of!(Habits, nearests)),
];
const SYMPTOMS: [(&str, usize); 4] = [
    ("vigil/spells", offset_of!(Symptoms, spells)),
    ("vigil/marks", offset_of!(Symptoms, marks)),
    ("troubles/barred", offset_of!(Symptoms, barred_at)),
    ("troubles/hold_ups", offset_of!(Symptoms, hold_ups)),
];

/// A part runs up to the next one, so a field that is added to a record changes a part's size until it gets its own.
fn of_record<Record>(parts: &Parts, count: usize) -> impl Iterator<Item = Field> {
    of_sized(parts, count, size_of::<Record>())
}

fn of_sized(parts: &Parts, count: usize, bytes: usize) -> impl Iterator<Item = Field> {
    parts.iter().enumerate().map(move |(n, &(name, start))| {
        let end = parts.get(n + 1).map_or(bytes, |next| next.1);
        Field { runs: [(end - start) / 4, 1], ..Field::new(name, start / 4, [count, bytes / 4]) }
    })
}

fn of_atomics(scenario: &Scenario, plan: &BufferPlan) -> Vec<Field> {
    let atomics = &plan.atomics;
    let of_copies = |name: String, first: u64, runs: [u64; 2]| Field {
        runs: runs.map(|number| number as usize),
        ..Field::new(name, (atomics.records_at + first) as usize, [plan.copies as usize, atomics.record_words as usize])
    };
    let mut fields = vec![
        Field::new("world/entered", atomics.entered_at as usize, [1, 1]),
        of_copies("world/flags".to_owned(), WORLD_FLAGS.into(), [1, 1]),
        of_copies("world/searchers".to_owned(), WORLD_SEARCHERS.into(), [1, 1]),
        of_copies("world/lanes".to_owned(), atomics.cursors_at, [atomics.lanes, 1]),
    ];
    let delays = of_copies("world/delays".to_owned(), atomics.squares_at, [2 * atomics.squares.count(), 1]);
    fields.extend(scenario.layers.routes.heeds_crowds.then_some(delays));
    for (stack, &(link, at)) in
        scenario.world.stack().into_iter().flat_map(|it| atomics.lifts.iter().map(move |lift| (it, lift)))
    {
        let link = &stack.links[link];
        fields.push(of_copies(format!("lift/{}", link.name), at, [Atomics::words_of_lift(link), 1]));
    }
    for (kind, pool) in scenario.layers.things.kinds.iter().zip(things::pools(scenario)) {
        let at = atomics.record_words - things::words(scenario) + pool.first;
        fields.push(of_copies(format!("things/{}", kind.name), at, [pool.gone_at - pool.first, 1]));
    }
    for (n, name) in (0..).zip(scenario.world_variable_names()) {
        let at = u64::from(WORLD_VARIABLES + WORLD_VARIABLE_WORDS * n);
        fields.push(of_copies(format!("variable/{name}"), at, [3, 1]));
        fields.push(of_copies(format!("variable_top/{name}"), at + 3, [1, 1]));
    }
    for ((place, &(first, each)), crowd) in scenario.places.iter().zip(&atomics.of_place).zip(&atomics.crowds) {
        let named = |part: &str| format!("place/{}/{part}", place.name);
        fields.extend(crowd.map(|at| of_copies(named("ahead"), at, [2 * u64::from(CROWD_RINGS), 1])));
        let head = [
            ("flags", RECORD_FLAGS),
            ("changed", RECORD_CHANGED),
            ("count", RECORD_COUNT),
            ("queued", RECORD_QUEUED),
            ("room", RECORD_VACANCIES),
        ];
        let variables = place
            .variables
            .iter()
            .map(|&(n, _)| (format!("spot.{}", scenario.spot_variables[n]), RECORD_VARIABLES + n as u32));
        let line = (0..place.serves + place.queue)
            .map(|n| (format!("line/{n}"), RECORD_VARIABLES + scenario.spot_variables.len() as u32 + n));
        let parts = head.into_iter().map(|(name, word)| (name.to_owned(), word)).chain(variables).chain(line);
        for (part, word) in parts.filter(|_| place.has_records()) {
            fields.push(of_copies(named(&part), first + u64::from(word), [place.spots().into(), each]));
        }
    }
    fields
}

/// The name of the part that holds a column of the mind.
pub(super) fn part_of(column: &Column) -> String {
    format!("mind/{}", column.stored)
}
