//! Facts: what is true or false of each agent. They are the world state of GOAP, which actions require and give.

use super::{File, Kept, Layer};
use crate::{
    columns::{Field, Role},
    error::Result,
    scenario::{
        Scenario,
        language::names,
        source::{
            document::{Entry, Node},
            keys::{Kind, name, named, number, one_or_up_to, table, truth},
        },
    },
};

const MAX_FACTS: usize = 32;

#[derive(Clone, Debug, Default)]
pub(crate) struct Settings {
    pub names: Vec<String>,
}

pub(super) const LAYER: Layer = Layer {
    is_used: |scenario| !scenario.layers.facts.names.is_empty(),
    keys,
    start_keys,
    read_names,
    read_tables: |scenario, file| scenario.read_shares(file.groups, "fact", &scenario.layers.facts.names.clone()),
    columns: |scenario, columns| {
        columns.declare_bits(
            Field::number_of("facts", 32, &["fact"]),
            "fact",
            Role::Tags,
            &scenario.layers.facts.names,
        );
    },
    names: |scenario, vocabulary| vocabulary.facts = scenario.layers.facts.names.clone(),
    keeps: |scenario, _| vec![Kept::order("fact", &scenario.layers.facts.names)],
    ..Layer::NOTHING
};

fn read_names(scenario: &mut Scenario, file: File) -> Result<()> {
    let facts = &mut scenario.layers.facts.names;
    for node in file.root.read("facts", Node::one_or_more)?.unwrap_or_default() {
        let entry = Entry { key: node.text()?.to_owned(), site: node.site.clone(), node: node.clone() };
        names::check_word(&entry)?;
        if facts.len() == MAX_FACTS {
            let error = node.site.error(format!("a scenario has at most {MAX_FACTS} facts"));
            return Err(error.help("keep those that no plan needs in variables"));
        }
        if entry.key.is_empty() || facts.contains(&entry.key) {
            return Err(node.site.error("this fact's name is empty, or is there twice").help("rename it"));
        }
        facts.push(entry.key);
    }
    Ok(())
}

fn keys() -> Kind {
    table! {
        /// The names of the facts that are true or false of each agent, which are the world state of GOAP. Formulas
        /// read `fact.NAME`, and `set` changes it.
        "facts" => one_or_up_to(MAX_FACTS, name()),
    }
}

fn start_keys() -> Kind {
    table! {
        /// The `facts` that are true of agents at the start, as in `{ money = 0.3 }`. The others are false.
        "facts" => named! {
            /// The share of the group for which this fact is true.
            NAME => number(0, 1).or(truth())
        },
    }
}
