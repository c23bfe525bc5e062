//! The tables of a world with heights, which `shaders/spatial/sheets.wgsl` reads.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use glam::{IVec2, Vec2};

use super::{MapBuffers, bits, put};
use crate::{
    layout::{BufferPlan, constants::*},
    scenario::Scenario,
    setup::{Land, Spot, lay_queue},
    world::{
        Grid, Patch, Rect,
        stack::{LinkKind, Pad, Role, Stack, Storey},
    },
};

pub(super) fn storey_words(Storey { sheets, heights }: &Storey) -> [u32; 4] {
    [sheets.start as u32, sheets.end as u32, heights[0].to_bits(), heights[1].to_bits()]
}

/// Where each sheet shows each other.
struct Seams<'a> {
    stack: &'a Stack,
    /// By the sheet that shows and the one that is shown.
    all: BTreeMap<(usize, usize), Seam>,
}

/// The bounds of its ghost cells, and the squares that they are in.
type Seam = (Patch, BTreeSet<[i32; 2]>);

impl<'a> Seams<'a> {
    fn new(stack: &'a Stack, grid: &Grid) -> Self {
        let mut all: BTreeMap<_, Seam> = BTreeMap::new();
        for (ghost, twin) in stack.ghosts().filter(|it| !grid.is_wall(it.0)) {
            let (bounds, squares) =
                all.entry((stack.sheet_of(ghost), stack.sheet_of(twin))).or_insert((Patch::of(ghost), BTreeSet::new()));
            *bounds = Patch { first: bounds.first.min(ghost), last: bounds.last.max(ghost) };
            squares.insert((ghost / SEAM_SQUARE as i32).to_array());
        }
        Self { stack, all }
    }

    fn record(&self, own: usize, other: usize) -> [u32; SEAM_WORDS as usize] {
        let (Rect { min, max }, shift) = (self.stack.rect_of(self.all[&(own, other)].0), |n| self.stack.shift_of(n));
        bytemuck::cast([bits(min), bits(max), bits(shift(other) - shift(own)), [other as u32, 0]])
    }

    /// For each square that has any, the other sheets that its own shows within this many metres of it.
    fn within(&self, reach: f32) -> HashMap<IVec2, BTreeSet<usize>> {
        let rings = (reach / (self.stack.cell * SEAM_SQUARE as f32)).ceil() as i32;
        let mut near: HashMap<IVec2, BTreeSet<usize>> = HashMap::new();
        for (&(own, other), (_, squares)) in &self.all {
            let sheet = self.stack.sheets[own].patch.tiles(SEAM_SQUARE as i32);
            for square in squares.iter().flat_map(|&it| Patch::of(it.into()).grown(rings).within(sheet).iter()) {
                near.entry(square).or_default().insert(other);
            }
        }
        near
    }
}

impl MapBuffers {
    pub(super) fn add_stack(&mut self, scenario: &Scenario, plan: &BufferPlan, land: &Land, stack: &Stack) {
        let block = |&sheet: &u16| [bits(stack.shift_of(sheet.into())), [sheet.into(), 0]];
        self.config.blocks_at = self.add(stack.blocks().iter().flat_map(block).flatten());
        self.config.treads_at = self.add(bytemuck::cast_slice(&stack.treads).iter().copied());
        let storeys = scenario.lines.iter().filter_map(|line| line.storey.as_ref());
        self.config.storeys_at = self.add(storeys.flat_map(storey_words));

        let seams = Seams::new(stack, &land.grid);
        self.config.seams_at = self.add_squares(&seams, scenario.sight);
        let sheets = Vec::from_iter((0..stack.sheets.len()).flat_map(|sheet| self.sheet_record(&seams, sheet)));
        self.config.sheets_at = self.add(sheets);

        let pads = Vec::from_iter(stack.pads.iter().flat_map(|pad| self.pad_record(scenario, plan, land, stack, pad)));
        self.config.pads_at = self.add(pads);
        let lift = |&(link, at): &(usize, u64)| {
            let first_pad = stack.pads.partition_point(|pad| pad.link < link);
            [at as u32, stack.links[link].ends.len() as u32, stack.links[link].capacity, first_pad as u32]
        };
        self.config.lifts_at = self.add(plan.atomics.lifts.iter().flat_map(lift));
        self.config.lifts = plan.atomics.lifts.len() as u32;
    }

    /// Two words for each square: where its list of seams starts, and their numbers. Those that a walker can meet are first.
    fn add_squares(&mut self, seams: &Seams, sight: f32) -> u32 {
        let (stack, none) = (seams.stack, BTreeSet::new());
        let (met, seen, mut lists) = (seams.within(SORT_HEIGHT), seams.within(sight), HashMap::new());
        let mut words = Vec::new();
        for square in Grid::span(IVec2::ZERO, stack.cells / SEAM_SQUARE as i32 - 1) {
            let (cells, [met, seen]) =
                (Patch::of(square).cells(SEAM_SQUARE as i32), [&met, &seen].map(|it| it.get(&square).unwrap_or(&none)));
            let own = stack.sheet_of(cells.first);
            let list = Vec::from_iter(met.iter().chain(seen.difference(met)).map(|&other| seams.record(own, other)));
            let is_uneven = matches!(stack.sheets[own].role, Role::Strip { .. })
                || cells.iter().any(|cell| stack.tread(cell).slope() != Vec2::ZERO);
            let counts = met.len() as u32 | (list.len() as u32) << SEAMS_IN_SIGHT_SHIFT;
            words.push(*lists.entry(list).or_insert_with_key(|list: &Vec<_>| self.add(list.iter().flatten().copied())));
            words.push(counts | if is_uneven { IS_UNEVEN } else { 0 });
        }
        self.add(words)
    }

    fn sheet_record(&mut self, seams: &Seams, sheet: usize) -> [u32; SHEET_WORDS as usize] {
        let (stack, mut record) = (seams.stack, [0; SHEET_WORDS as usize]);
        let Rect { min, max } = stack.rect_of(stack.sheets[sheet].patch);
        put(&mut record, SHEET_RECT, [bits(min), bits(max)].as_flattened());
        put(&mut record, SHEET_SHIFT, &bits(stack.shift_of(sheet)));
        put(&mut record, SHEET_FLOOR, &[NONE]);
        match stack.sheets[sheet].role {
            Role::Floor { floor, .. } => put(&mut record, SHEET_FLOOR, &[floor as u32]),
            Role::Strip { link } => {
                let link = &stack.links[link];
                let belt = link.course().truncate().normalize() * f32::from(link.kind == LinkKind::Escalator);
                put(&mut record, SHEET_SPEED, &[link.level_speed().unwrap_or(0.0).to_bits()]);
                put(&mut record, SHEET_BELT, &bits(belt));
            }
            Role::Car { .. } => {}
        }
        let own = seams.all.range((sheet, 0)..(sheet + 1, 0)).map(|seam| seams.record(sheet, seam.0.1));
        put(&mut record, SHEET_SEAMS, &[self.add(own.clone().flatten()), own.count() as u32]);
        let pads = (0..).zip(&stack.pads).filter(|(_, pad)| pad.sheet == sheet && !pad.rides.is_empty());
        put(&mut record, SHEET_PADS, &[self.add(pads.clone().map(|pad| pad.0)), pads.count() as u32]);
        record
    }

    fn pad_record(
        &mut self,
        scenario: &Scenario,
        plan: &BufferPlan,
        land: &Land,
        stack: &Stack,
        pad: &Pad,
    ) -> [u32; PAD_WORDS as usize] {
        /// In metres: the room that a queue leaves for those who get out.
        const DOORWAY: f32 = 0.8;
        let mut record = [NONE; PAD_WORDS as usize];
        put(&mut record, PAD_LINE, pad.line.map(bits).as_flattened());
        put(&mut record, PAD_ANCHOR, &bits(pad.anchor));
        put(&mut record, PAD_STOP, &[pad.stop as u32]);
        put(&mut record, PAD_RIDES, &Vec::from_iter(pad.rides.iter().map(|ride| ride.to as u32)));
        put(&mut record, PAD_IS_CAR, &[pad.is_car.into()]);
        let Some(lift) = plan.atomics.lifts.iter().position(|lift| lift.0 == pad.link) else { return record };
        put(&mut record, PAD_LIFT, &[lift as u32]);
        put(&mut record, PAD_TICKS_UP, &[scenario.ticks_in(stack.links[pad.link].seconds_above(pad.stop).into())]);
        if !pad.is_car {
            let queue =
                lay_queue(land, &Spot { position: pad.anchor, radius: DOORWAY, region: NONE }, LIFT_QUEUE_POINTS);
            put(&mut record, PAD_QUEUE, &[self.add(queue.into_iter().flat_map(|offset| bits(pad.anchor + offset)))]);
        }
        record
    }
}
