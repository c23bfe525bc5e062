//! The Rust side of `shaders/shared/records.wgsl`, which documents the fields.

use glam::{IVec2, UVec2, Vec2};

/// A record's name, size, and fields with their offsets.
pub type Outline = (&'static str, usize, Vec<(&'static str, usize)>);

/// Declares plain records that are shared with WGSL, and a function `outlines` that describes them.
macro_rules! records {
    ($($name:ident { $($field:ident: $kind:ty),* $(,)? })*) => {
        $(
            #[repr(C)]
            #[derive(Clone, Copy, Debug, Default, bytemuck::Pod, bytemuck::Zeroable)]
            pub(crate) struct $name {
                $(pub $field: $kind),*
            }
        )*

        pub(crate) fn outlines() -> Vec<$crate::layout::records::Outline> {
            vec![$((stringify!($name), size_of::<$name>(), vec![$((stringify!($field), std::mem::offset_of!($name, $field))),*])),*]
        }
    };
}
pub(crate) use records;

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
        hop_levels: u32,
        actions: u32,
        events: u32,
        cells_at: u32,
        wall_index_at: u32,
        wall_quads_at: u32,
        tiles_at: u32,
        regions_at: u32,
        places_at: u32,
        spots_at: u32,
        parameters_at: u32,
        tally_stride: u32,
        sample_words: u32,
        spare: u32,
    }
    Clock { tick: u32, live: u32, carried: u32, samples: u32 }
    ActionRule {
        aim: u32,
        aim_index: u32,
        groups: u32,
        exit_for: u32,
        pace: f32,
        interruptible: u32,
        moves_mood: u32,
        spare: u32,
    }
    EventRule { first: u32, period: u32, groups: u32, aim: u32, aim_index: u32, radius: f32, spare: [u32; 2] }
    GroupRule { seeks_mood: u32, reconsider: u32, spare: [u32; 2] }
    Ties { low_ids: [u32; 4], high_ids: [u32; 4], low_records: [u32; 4], high_records: [u32; 4] }
    Choice { action: u32, subject: u32, seconds: f32, worth: f32 }
    Thinker { slot: u32, index: u32, nearby: f32, seen_count: u32, choice: Choice, seen: [[u32; 2]; SEEN_SLOTS] }
    Ticket { key: u32, number: u32 }
}

/// The neighbours that a mind keeps, where any action needs a partner.
pub(crate) const SEEN_SLOTS: usize = 8;

impl Ties {
    /// Each other agent's id, and the perception of it.
    pub fn perceptions(self) -> Vec<(u32, f32)> {
        let slots =
            [self.low_ids, self.high_ids].concat().into_iter().zip([self.low_records, self.high_records].concat());
        slots.filter(|slot| slot.0 != 0).map(|(id, record)| (id - 1, (record & 0xffff) as f32 / 65536.0)).collect()
    }
}

impl Body {
    /// Over the last tick, in metres a second.
    pub fn velocity(&self) -> Vec2 {
        vector_in(self.motion) * super::constants::MAX_SPEED
    }

    /// The direction of its route; zero when idle.
    pub fn route(&self) -> Vec2 {
        vector_in(self.direction)
    }
}

fn vector_in(word: u32) -> Vec2 {
    (UVec2::new(word, word << 12).as_ivec2() >> 20i32).as_vec2() / 2047.0
}
