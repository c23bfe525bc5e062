//! The passes of a tick, in order. Each is a file in `shaders/`; this says what it builds on and how many threads it takes.

mod behaviour;
mod mind;
pub(crate) mod source;

pub(crate) use behaviour::typed_formula;
use source::{Part, shader};

use crate::layout::{
    Plan,
    constants::{BODY_SHARE, SCAN_BLOCK, WORKGROUP},
};

/// What one thread of a kernel is for.
#[derive(Clone, Copy)]
pub(crate) enum Each {
    Body,
    Thinker,
    /// A workgroup for each block of sort keys.
    KeyBlock,
    /// A share of the bodies.
    BodyShare,
    Workgroups(u32),
}

impl Each {
    pub fn workgroups(self, plan: &Plan) -> u32 {
        let (work, per_group) = match self {
            Self::Body => (plan.agents, WORKGROUP),
            Self::Thinker => (plan.thinkers, WORKGROUP),
            Self::KeyBlock => (plan.keys, SCAN_BLOCK),
            Self::BodyShare => (plan.agents, WORKGROUP * BODY_SHARE),
            Self::Workgroups(count) => return count,
        };
        work.div_ceil(per_group.into()) as u32
    }
}

/// A shader's own file comes last.
pub(crate) type Module = &'static [Part];

const SORT: Module = &[source::CELLS, source::THINKER, shader!("passes/sort.wgsl")];
const SCAN: Module = &[shader!("primitives/scan.wgsl")];
const MOVE: Module = &[
    source::CELLS,
    source::MAP,
    source::FIELDS,
    source::TALLIES,
    shader!("passes/avoid.wgsl"),
    shader!("passes/route.wgsl"),
    shader!("passes/move.wgsl"),
];
const SENSE: Module = &[Part::Mind, source::CELLS, source::SIGHT, shader!("passes/sense.wgsl")];
const FINISH: Module = &[Part::Mind, Part::Generated(behaviour::completions), shader!("passes/finish.wgsl")];
const FEEL: Module = &[Part::Mind, Part::Generated(behaviour::feelings), shader!("passes/feel.wgsl")];
const DECIDE: Module = &[
    Part::Mind,
    source::FIELDS,
    Part::Generated(behaviour::offers),
    shader!("shared/trace.wgsl"),
    shader!("passes/decide.wgsl"),
];
const ACT: Module = &[Part::Mind, shader!("passes/act.wgsl")];
const EXPRESS: Module = &[Part::Mind, shader!("passes/express.wgsl")];
const MEASURE: Module = &[Part::Mind, shader!("passes/measure.wgsl")];
const ADVANCE: Module = &[shader!("passes/advance.wgsl")];

/// For use between ticks.
pub(crate) const QUERY: Module = &[Part::Mind, shader!("probes/query.wgsl")];
pub(crate) const POKE: Module = &[
    Part::Mind,
    source::CELLS,
    source::SIGHT,
    Part::Generated(behaviour::feelings),
    shader!("passes/express.wgsl"),
    shader!("probes/poke.wgsl"),
];

/// One dispatch: an entry point of a module.
pub(crate) type Step = (&'static str, Module, Each);

/// Before the first tick.
pub(crate) fn start() -> Vec<Step> {
    vec![("express_all", EXPRESS, Each::Body)]
}

pub(crate) fn tick(plan: &Plan) -> Vec<Step> {
    let layers = &plan.layers;
    [
        (true, ("count_cells", SORT, Each::BodyShare)),
        (true, ("reduce_blocks", SCAN, Each::KeyBlock)),
        (true, ("scan_sums", SCAN, Each::Workgroups(1))),
        (true, ("scan_blocks", SCAN, Each::KeyBlock)),
        (true, ("list_ids", SORT, Each::BodyShare)),
        (true, ("sort_crowded", SORT, Each::Workgroups(16))),
        (true, ("place_bodies", SORT, Each::BodyShare)),
        (true, ("move_bodies", MOVE, Each::Body)),
        (layers.exits, ("leave", FINISH, Each::BodyShare)),
        (layers.senses, ("sense", SENSE, Each::Thinker)),
        (layers.feelings, ("feel", FEEL, Each::Thinker)),
        (true, ("finish", FINISH, Each::Thinker)),
        (true, ("decide", DECIDE, Each::Thinker)),
        (true, ("act", ACT, Each::Thinker)),
        (true, ("express", EXPRESS, Each::Thinker)),
        (true, ("end_tick", ADVANCE, Each::Workgroups(1))),
    ]
    .into_iter()
    .filter_map(|(used, step)| used.then_some(step))
    .collect()
}

/// Once a simulated second, and whenever a summary is asked for.
pub(crate) fn sample() -> Vec<Step> {
    vec![("measure", MEASURE, Each::BodyShare), ("end_sample", ADVANCE, Each::Workgroups(1))]
}
