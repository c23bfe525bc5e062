//! Tags (Martins, PONTiFF): things that an agent knows or wants, each of which it has or lacks.

use super::{File, Kept, Layer};
use crate::{
    columns::{Field, Role},
    error::Result,
    interop::constants,
    scenario::{
        Scenario,
        language::names,
        source::keys::{Kind, named, number, table, truth, words},
    },
};

const MAX_TAGS: usize = 32;
const TAG_KINDS: [&str; 2] = ["knowledge", "objective"];

#[derive(Clone, Debug, Default)]
pub(crate) struct Settings {
    pub names: Vec<String>,
    /// A bit for each tag that is knowledge, which an agent learns from its leader or through `shares`.
    /// The other tags are objectives.
    knowledge: u32,
}

pub(super) const LAYER: Layer = Layer {
    is_used: |scenario| !scenario.layers.tags.names.is_empty(),
    keys,
    start_keys,
    read_names,
    read_tables: |scenario, file| scenario.read_shares(file.groups, "tag", &scenario.layers.tags.names.clone()),
    columns: |scenario, columns| {
        columns.declare_bits(Field::number_of("tags", 32, &["tag"]), "tag", Role::Tags, &scenario.layers.tags.names);
    },
    constants: |scenario| constants![KNOWLEDGE = scenario.layers.tags.knowledge],
    keeps: |scenario, _| vec![Kept::order("tag", &scenario.layers.tags.names)],
    ..Layer::NOTHING
};

fn read_names(scenario: &mut Scenario, file: File) -> Result<()> {
    let tags = &mut scenario.layers.tags;
    for (bit, entry) in file.root.named("tags", MAX_TAGS)?.iter().enumerate() {
        names::check_word(entry)?;
        tags.knowledge |= u32::from(entry.node.choice("kind", TAG_KINDS)? == 0) << bit;
        tags.names.push(entry.key.clone());
    }
    Ok(())
}

fn keys() -> Kind {
    table! {
        /// Tags are flags that an agent has or lacks. Formulas read `tag.NAME` and `other.tag.NAME`, and `set` changes
        /// them.
        "tags" => named! { MAX_TAGS,
            /// The kind of tag. `"knowledge"` passes from a leader to its companions, and to the partner of an action
            /// with `shares`. An `"objective"` is never passed on.
            NAME => words(TAG_KINDS)
        },
    }
}

fn start_keys() -> Kind {
    table! {
        /// The `[tags]` that agents have at the start, as in `{ wolves = 0.5 }`.
        "tags" => named! {
            /// The share of the group that has this tag.
            NAME => number(0, 1).or(truth())
        },
    }
}
