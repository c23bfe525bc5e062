//! The numbers that Rust and the shaders must agree on. Each is written once, here, and shaders get it by the same name.

use crate::{formula::literal, scenario, stage, world};

trait Wgsl {
    fn wgsl(self) -> String;
}

impl Wgsl for u32 {
    fn wgsl(self) -> String {
        format!("{self}u")
    }
}

impl Wgsl for i32 {
    fn wgsl(self) -> String {
        format!("{self}i")
    }
}

impl Wgsl for f32 {
    fn wgsl(self) -> String {
        literal(self)
    }
}

macro_rules! shared {
    ($($(#[$doc:meta])* $name:ident: $kind:ty = $value:expr;)*) => {
        $($(#[$doc])* pub(crate) const $name: $kind = $value;)*

        /// All of them, as WGSL declarations.
        pub(crate) fn wgsl() -> String {
            [$(format!("const {} = {};\n", stringify!($name), $name.wgsl())),*].concat()
        }
    };
}

shared! {
    NONE: u32 = world::NONE;
    WORKGROUP: u32 = 64;
    /// Bodies for each thread of a light kernel, which would otherwise cost less than starting its threads.
    BODY_SHARE: u32 = 8;
    RADIUS: f32 = world::RADIUS;
    MAX_SPEED: f32 = scenario::MAX_SPEED as f32;
    LARGEST: f32 = crate::formula::LARGEST;
    MAX_ACTIONS: u32 = scenario::MAX_ACTIONS as u32;
    MAX_EVENTS: u32 = scenario::MAX_EVENTS as u32;
    MAX_GROUPS: u32 = scenario::MAX_GROUPS as u32;
    /// The flag in the goal word of a body that has left.
    GONE: u32 = 0x2000_0000;

    /// The cells that bodies are sorted into, in metres. A search takes a run of each row, so narrow
    /// cells trim it for nothing, where more rows would each cost two loads.
    SORT_WIDTH: f32 = 0.75;
    SORT_HEIGHT: f32 = 1.5;
    /// Keys that one workgroup scans.
    SCAN_BLOCK: u32 = 2048;
    /// A cell with more bodies than this has its ids sorted by a workgroup.
    CROWDED: u32 = 32;
    /// The most bodies that a walker looks at in a tick (a power of two), and that a mind counts in a think.
    WALK_CANDIDATES: u32 = 128;
    SENSE_CANDIDATES: u32 = 32;

    // What an action or event is aimed at.
    TARGET_HERE: u32 = 0;
    TARGET_AREA: u32 = 1;
    TARGET_SPOTS: u32 = 2;
    TARGET_OWN: u32 = 3;
    TARGET_NEIGHBOUR: u32 = 4;

    // The tallies: these, then ACTION_COUNTERS for each action, then the faults of each event.
    CUT_OFF: u32 = 0;
    OVERFLOW_WALK: u32 = 1;
    OVERFLOW_SENSE: u32 = 2;
    OVERFLOW_TIES: u32 = 3;
    FIXED_COUNTERS: u32 = 4;
    CHOSEN: u32 = 0;
    COMPLETED: u32 = 1;
    FAULTS: u32 = 2;
    ACTION_COUNTERS: u32 = 3;
    TALLY_SHARDS: u32 = 16;

    /// Agents whose decisions are kept, and the most targets that one action is weighed with.
    MOST_WATCHED: u32 = 8;
    MOST_TARGETS: u32 = 8;
    /// A row of a trace is a candidate's action with these flags, its target, its worth and its distance.
    /// The header is the tick, the number of rows, and the winner's action and target.
    TRACE_ROW: u32 = 4;
    TRACE_OFFERED: u32 = 0x1_0000;
    TRACE_REACHABLE: u32 = 0x2_0000;
    TRACE_CURRENT: u32 = 0x4_0000;
    /// Agents that one query can look up, and the squares along a side of the mood plane that one counts in.
    MOST_SOUGHT: u32 = 32;
    MOOD_SQUARES: u32 = 40;

    // A sample: these sums, then the agents on each action.
    SAMPLE_PRESENT: u32 = 0;
    SAMPLE_WALKING: u32 = 1;
    SAMPLE_STUCK: u32 = 2;
    SAMPLE_NON_FINITE: u32 = 3;
    SAMPLE_IN_WALLS: u32 = 4;
    SAMPLE_PLEASANTNESS: u32 = 5;
    SAMPLE_ENERGY: u32 = 6;
    SAMPLE_DOMINANCE: u32 = 7;
    SAMPLE_SPEED: u32 = 8;
    SAMPLE_FIELDS: u32 = 9;
    /// Speeds, and moods plus one, are summed in units of one over this.
    SAMPLE_SCALE: f32 = 65536.0;
    /// Samples that wait on the GPU before they are read.
    SAMPLE_ROWS: u32 = 128;

    // A map cell's word.
    NO_REGION: u32 = 0x00ff_ffff;
    CELL_WALL: u32 = 0x0100_0000;
    CELL_RINGS_SHIFT: u32 = 25;

    // The words of a region, a place and a spot. Those that are loaded four at a time start at a multiple of four.
    REGION_TILE: u32 = 0;
    REGION_ISLAND: u32 = 1;
    REGION_TABLES: u32 = 2;
    REGION_WORDS: u32 = REGION_TABLES + world::hops::MAX_LEVELS as u32;
    PLACE_RECT: u32 = 0;
    PLACE_FIELD: u32 = 4;
    PLACE_NEAREST: u32 = 5;
    PLACE_FIRST_SPOT: u32 = 6;
    PLACE_WORDS: u32 = 8;
    /// x, y, radius and region.
    SPOT_CIRCLE: u32 = 0;
    SPOT_ISLAND: u32 = 4;
    SPOT_FIELD: u32 = 5;
    SPOT_NEIGHBOURS: u32 = 8;
    SPOT_WORDS: u32 = SPOT_NEIGHBOURS + 1 + stage::NEIGHBOURING_SPOTS as u32;

    WALL_TILE: u32 = world::walls::TILE as u32;
    WALL_STEP: f32 = world::walls::STEP;
    WALL_ZERO: f32 = world::walls::ZERO;
    TILE: i32 = world::regions::TILE;
    HOP_REACH: i32 = world::hops::REACH;
    REMAINING_BITS: u32 = world::hops::REMAINING_BITS;
    QUARTER_TURN: f32 = world::march::QUARTER_TURN;
    THERE: u32 = world::march::THERE as u32;
    NO_WAY: u32 = world::march::NO_WAY as u32;

    // What a colour stands for.
    SHADE_MOOD: u32 = 0;
    SHADE_COLUMN: u32 = 1;
    SHADE_FORMULA: u32 = 2;
    SHADE_DENSITY: u32 = 3;
    SHADE_STUCK: u32 = 4;
    SHADE_GROUP: u32 = 5;
    SHADE_ACTION: u32 = 6;
    /// The top of the scale of density, in agents a square metre.
    DENSEST: f32 = 4.0;
    /// In cells of the heatmap.
    BLUR_REACH: i32 = 4;
    /// A pixel's cover by points is summed in units of one over this.
    POINT_SCALE: f32 = 262144.0;
    ICONS_ACROSS: u32 = MAX_ACTIONS.isqrt();
}
