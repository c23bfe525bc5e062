//! The Rust side of `shaders/lib/records.wgsl`, which documents the fields.

use glam::{IVec2, UVec2, Vec2};

use crate::{
    columns::{EXTREME, Feeling},
    interop::{Mat2x3, records},
    scenario::layers::planning::MAX_MOVES,
};

records! {
    Body {
        position: Vec2,
        motion: u32,
        direction: u32,
        id: u32,
        gait: u32,
        drive: u32,
        walked: f32,
        goal: u32,
        hop: u32,
        hop_rank: u32,
        copy: u32,
    }
    Config {
        size: Vec2,
        origin: Vec2,
        sort_cells: IVec2,
        map_cells: IVec2,
        crowd_squares: IVec2,
        doors: UVec2,
        zones: UVec2,
        obscure: UVec2,
        lines: UVec2,
        lanes: UVec2,
        agents: u32,
        seed: u32,
        dt: f32,
        sight: f32,
        sort_stride: u32,
        sort_keys: u32,
        cell: f32,
        quad: f32,
        wall_tiles: u32,
        region_tiles: u32,
        tile_shift: u32,
        hop_levels: u32,
        places: u32,
        actions: u32,
        events: u32,
        cells_at: u32,
        wall_index_at: u32,
        wall_quads_at: u32,
        tiles_at: u32,
        regions_at: u32,
        surfaces_at: u32,
        places_at: u32,
        spots_at: u32,
        profiles_at: u32,
        parameters_at: u32,
        kept_spots_at: u32,
        kept_spots: u32,
        transactions_at: u32,
        shouts_at: u32,
        searches_at: u32,
        traces_at: u32,
        diary_at: u32,
        examples_at: u32,
        example_bids_at: u32,
        shortlists_at: u32,
        shortlist_words: u32,
        zero: u32,
        histograms_at: u32,
        claims_at: u32,
        claims_each: u32,
        right_of_way_at: u32,
        records_at: u32,
        record_words: u32,
        cursors_at: u32,
        squares_at: u32,
        square_side: f32,
        copies: u32,
        world_variables: u32,
        door_variables: u32,
        spot_variables: u32,
        filters: u32,
        measures: u32,
        day: u32,
        day_starts: u32,
        tally_stride: u32,
        sample_words: u32,
        entered_at: u32,
        waypoints_at: u32,
        waypoints: u32,
        blocks_at: u32,
        treads_at: u32,
        seams_at: u32,
        sheets_at: u32,
        pads_at: u32,
        lifts_at: u32,
        lifts: u32,
        storeys_at: u32,
        event_log_at: u32,
        event_capacity: u32,
        spare: u32,
        more_spare: [u32; 2],
    }
    Clock { tried: [u32; 8], tick: u32, live: u32, carried: u32, samples: u32, entered: u32, sampled: u32, spare: [u32; 2] }
    ActionRule {
        aim: u32,
        aim_index: u32,
        groups: u32,
        exit_for: u32,
        pace: f32,
        flags: u32,
        word: u32,
        ties: u32,
        signal: u32,
        area_count: u32,
        areas: [u8; 8],
        reach: f32,
        flight: f32,
        patience: u32,
        gesture: u32,
        required: UVec2,
        gives: UVec2,
    }
    Scene { on: u32, groups: u32, aim: u32, place: u32, radius: f32, spare: u32, more_spare: [u32; 2] }
    EventRule { scene: Scene, first: u32, period: u32, flag: u32, signal: u32, source: u32, last_told: u32, spare: [u32; 2] }
    MeasureRule { scene: Scene, histogram: u32, share: u32, spare: [u32; 2] }
    GroupRule { decider: u32, reconsider: u32, margin: f32, leader: u32, moves: [u8; MAX_MOVES], move_count: u32, opening: u32, plans: u32, goals: u32 }
    ThresholdRule { density: f32, level: f32, crush_checks: u32, lock_checks: u32, switches: u32, soon: u32, check_ticks: u32, spare: u32 }
    SignalRule {
        feels: Mat2x3,
        word: u32,
        groups: u32,
        reach: f32,
        audience: u32,
        view: f32,
        priority: u32,
        timeout: u32,
        is_answered: u32,
    }
    FilterRule { group: u32, word: u32, finds_nearest: u32, phobias: u32 }
    Published { x: f32, y: f32, status: u32, feeling: u32 }
    Ties { ids: [u32; 8], records: [u32; 8] }
    Thinker { who: [u32; 4], action: u32, subject: u32, seconds: f32, called: u32, nearby: f32, seen_count: u32, claim: u32, bid: u32, seen: [[u32; 2]; SEEN_SLOTS] }
    Habits { mood_distance: f32, moods: u32, nearest_distance: f32, nearests: u32 }
    Symptoms { spells: u32, marks: u32, barred_at: u32, barred: u32, hold_ups: [[u32; 4]; 3] }
    Ticket { key: u32, number: u32 }
}

/// How many of the neighbours in sight a thinker keeps, in a scenario that has partners.
pub(crate) const SEEN_SLOTS: usize = 8;

impl Ties {
    /// Packs each slot's agent id and the perception of that agent.
    pub fn new(slots: [Option<(u32, f32)>; 8]) -> Self {
        let ids = slots.map(|slot| slot.map_or(0, |slot| slot.0 + 1));
        let records = slots.map(|slot| slot.map_or(0, |slot| ((slot.1 * 65536.0) as u32).clamp(1, 0xffff)));
        Self { ids, records }
    }

    /// For each slot in use: the slot's number, the other agent's id, and the perception of that agent.
    pub fn perceptions(self) -> Vec<(usize, u32, f32)> {
        let Self { ids, records } = self;
        (0..8)
            .filter(|&slot| ids[slot] != 0)
            .map(|slot| (slot, ids[slot] - 1, (records[slot] & 0xffff) as f32 / 65536.0))
            .collect()
    }
}

/// The emotions that an agent remembers about the agent in each tie slot. The first array holds the first three pairs
/// of emotions, and the second the last two, at ten bits each. See `pack_triple` in the shaders.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub(crate) struct Memories([[u32; 8]; 2]);

impl Memories {
    const GRAIN: f32 = EXTREME / 511.0;

    pub fn new(feelings: [Feeling; 8]) -> Self {
        let mut words = [[0; 8]; 2];
        for (slot, feeling) in feelings.iter().enumerate() {
            for (pair, amount) in feeling.iter().enumerate() {
                let grains = (amount.clamp(-EXTREME, EXTREME) / Self::GRAIN).round() as i32;
                words[pair / 3][slot] |= (grains as u32 & 0x3ff) << (pair % 3 * 10);
            }
        }
        Self(words)
    }

    pub fn feelings(self) -> [Feeling; 8] {
        let grains = |slot: usize, pair: usize| (self.0[pair / 3][slot] << (22 - pair % 3 * 10)) as i32 >> 22;
        std::array::from_fn(|slot| std::array::from_fn(|pair| grains(slot, pair) as f32 * Self::GRAIN))
    }
}

impl Body {
    /// The velocity over the last tick, in metres a second.
    pub fn velocity(&self) -> Vec2 {
        vector_in(self.motion) * super::constants::MAX_SPEED
    }

    /// Whether it has been told to stand. These bits of its goal are `GOAL_KIND` in the shaders.
    pub fn has_no_goal(&self) -> bool {
        self.goal & 0x0300_0000 == 0
    }

    /// The direction of the body's route; zero when idle.
    pub fn route(&self) -> Vec2 {
        vector_in(self.direction)
    }
}

fn vector_in(word: u32) -> Vec2 {
    (UVec2::new(word, word << 12).as_ivec2() >> 20i32).as_vec2() / 2047.0
}

/// Undoes `sortable` in the shaders.
pub(crate) fn from_sortable(bits: u32) -> f32 {
    f32::from_bits(if bits >> 31 == 1 { bits << 1 >> 1 } else { !bits })
}
