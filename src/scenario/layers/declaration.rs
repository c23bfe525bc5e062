//! What a layer declares. The rest of madding loops over these declarations, and so need not name any layer.

use crate::{
    columns::{Block, Columns, Field},
    error::Result,
    interop::Section,
    scenario::{
        Scenario,
        language::{inputs::Formula, scope::Scope, vocabulary::Vocabulary},
        source::{
            document::{Entry, Table},
            keys::{Kind, empty_table},
        },
    },
};

/// A layer fills in what it needs, and takes the rest from [`Layer::NOTHING`].
pub(crate) struct Layer {
    /// Whether the scenario has the layer, once `read_names` has run. If not, its columns take no memory.
    pub is_used: fn(&Scenario) -> bool,
    /// What `check` says of the layer if it is used: its name for users, and what it does that no table asks for.
    pub summary: fn(&Scenario) -> Option<String>,

    /// The layer's keys at the top of a scenario file. The loader, the schema and docs/keys.md all come from these.
    pub keys: fn() -> Kind,
    /// The layer's keys in `[groups.NAME]` that only say how agents start, and that a fork therefore cannot set.
    pub start_keys: fn() -> Kind,
    /// The layer's other keys in `[groups.NAME]`.
    pub group_keys: fn() -> Kind,

    /// Runs before anything else is read. It reads what the layer's columns depend on.
    pub read_names: fn(&mut Scenario, File) -> Result<()>,
    /// Runs once places, groups and signals are known. It reads what has no formulas.
    pub read_tables: fn(&mut Scenario, File) -> Result<()>,
    /// Runs once every name is known. `order` says when, among the other readers of formulas.
    pub read_formulas: fn(&mut Scenario, File, Scope) -> Result<()>,
    pub order: Order,

    /// Declares the layer's columns of the mind.
    pub columns: fn(&Scenario, &mut Columns),
    /// Columns that are declared last, for a layer whose use is not known until the map has been read.
    pub late_columns: &'static [Field],
    pub blocks: fn(&Scenario) -> Vec<Block>,
    /// The sets of columns that the layer's passes write.
    pub stores: &'static [Store],
    /// The names of the counts that the layer keeps for each copy of the world.
    /// They start at 0, and no effect changes them.
    pub world_counts: fn(&Scenario) -> Vec<String>,

    /// Adds the layer's names for formulas. Its columns' names are there already.
    pub names: fn(&Scenario, &mut Vocabulary),
    /// The shaders whose functions the WGSL for those names calls.
    pub name_shaders: &'static [&'static str],
    /// The scenario's formulas that the layer's passes evaluate.
    pub formulas: fn(&Scenario) -> Vec<Formulas<'_>>,

    /// The layer's switches and other constants, as WGSL. Every shader has them, whether the layer is used or not.
    pub constants: fn(&Scenario) -> String,
    /// The layer's members of the `rules` buffer. Their structs are in `shaders/layers/NAME/rules.wgsl`.
    pub rules: fn(&Scenario) -> Vec<Section>,
    pub capacities: &'static [Capacity],
    pub counters: &'static [Counters],

    /// The actions that the layer starts by giving an agent an order. They need no `score`.
    pub orders: fn(&Scenario) -> Vec<usize>,
    /// The actions that the layer starts without an order, such as a reaction's steps. They need no `score` either.
    pub calls: fn(&Scenario) -> Vec<usize>,

    /// What a fork must keep, if the run was saved after this many ticks.
    pub keeps: fn(&Scenario, u32) -> Vec<Kept>,
    /// The starts of the names of the layer's parts that older snapshots lack. A run resumes with their initial values.
    pub later_parts: &'static [&'static str],
    /// Rewrites a part of a snapshot, given by its name, from the numbering of the saved scenario to that of the fork.
    pub renumber: fn(saved: &Scenario, fork: &Scenario, part: &str, words: &mut [u32]),
}

impl Layer {
    pub const NOTHING: Self = Self {
        is_used: |_| true,
        summary: |_| None,
        keys: empty_table,
        start_keys: empty_table,
        group_keys: empty_table,
        read_names: |_, _| Ok(()),
        read_tables: |_, _| Ok(()),
        read_formulas: |_, _, _| Ok(()),
        order: Order::Last,
        columns: |_, _| {},
        late_columns: &[],
        blocks: |_| Vec::new(),
        stores: &[],
        world_counts: |_| Vec::new(),
        names: |_, _| {},
        name_shaders: &[],
        formulas: |_| Vec::new(),
        constants: |_| String::new(),
        rules: |_| Vec::new(),
        capacities: &[],
        counters: &[],
        orders: |_| Vec::new(),
        calls: |_| Vec::new(),
        keeps: |_, _| Vec::new(),
        later_parts: &[],
        renumber: |_, _, _, _| {},
    };
}

/// The scenario file that is being read.
#[derive(Clone, Copy)]
pub(crate) struct File<'a> {
    pub root: Table<'a>,
    /// The groups, each with what it inherits through `like`.
    pub groups: &'a [Entry],
}

/// The order in which formulas are read. A `random()` takes its stream from the number of steps read before it, so
/// changing this order changes the run that a seed gives. A new layer's formulas are `Last`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Order {
    Filters,
    Reactions,
    Actions,
    Events,
    Dialogue,
    Quirks,
    Measures,
    Emotion,
    Combat,
    Attention,
    Last,
}

/// Gives shaders `store_NAME(index, mind)`, which writes these fields of a mind and no others.
pub(crate) struct Store {
    pub name: &'static str,
    /// Each must be declared, though the scenario may lack it.
    pub fields: &'static [&'static str],
}

/// Formulas that are compiled into one WGSL function, `FUNCTION(which, me, it, key)`. A shader gets it by importing
/// `generated/FUNCTION`, and counts a fault with `fault_counter(rules.FUNCTION_faults + which)`.
pub(crate) struct Formulas<'a> {
    pub function: &'static str,
    pub returns: Returns,
    /// For each value of `which`: the name that findings use for it, and its formulas.
    /// A case with none gives `true` or 0.
    pub cases: Vec<(String, &'a [Formula])>,
}

#[derive(Clone, Copy)]
pub(crate) enum Returns {
    /// A `Verdict`, of one condition.
    Truth,
    /// A `Checked`, of one number.
    Number,
    /// The struct of this name. It has a field for each formula, clamped between 0 and `most`, and then `fault`.
    Weights { name: &'static str, most: f32 },
}

/// A fixed size that a run can exceed. `summary.json` says how often it did.
pub(crate) struct Capacity {
    /// The capacity's name in summaries and snapshots.
    pub name: &'static str,
    /// The WGSL constant of its counter.
    pub counter: &'static str,
    /// For the `overflow` finding: what happened, and what to try. None if overflowing is by design.
    pub trouble: Option<[&'static str; 2]>,
}

/// Consecutive counters that a layer declares.
pub(crate) struct Counters {
    /// The name of the WGSL constant that holds the first counter's index.
    pub first: &'static str,
    /// The most counters that any scenario uses.
    pub most: usize,
    /// The names, in snapshots, of the counters that the scenario uses.
    pub stored: fn(&Scenario) -> Vec<String>,
}

/// Something that must be the same in a fork as in the saved run, because the state of the run depends on it.
pub(crate) struct Kept {
    /// The kind of thing, as [`Field::number_of`] names it.
    pub what: &'static str,
    /// For each item: the words that follow "a resumed run cannot change" in the error, and the value that must stay.
    items: Vec<(String, String)>,
    /// Whether a fork may drop an item altogether.
    may_go: bool,
    /// Whether a fork may change anything while every column that numbers `what` is 0 for every agent.
    only_while_held: bool,
}

impl Kept {
    pub fn each(what: &'static str, items: impl IntoIterator<Item = (String, String)>) -> Self {
        Self { what, items: items.into_iter().collect(), may_go: false, only_while_held: false }
    }

    pub fn value(what: &'static str, words: &str, value: impl std::fmt::Debug) -> Self {
        Self::each(what, [(words.to_owned(), format!("{value:?}"))])
    }

    /// Things that are numbered in this order. A fork may add more after them.
    pub fn order<'a>(what: &'static str, names: impl IntoIterator<Item = &'a String>) -> Self {
        let item = |(n, name): (usize, &String)| (format!("the order of the {what} `{name}`"), n.to_string());
        Self::each(what, names.into_iter().enumerate().map(item))
    }

    /// For things that have no name, and so are known by what they say: a fork may reword one, but not move it.
    pub fn unless_reworded(self) -> Self {
        Self { may_go: true, ..self }
    }

    /// For things that a mind numbers from 1, with 0 for none: a fork may change them until some agent holds one.
    pub fn while_held(self) -> Self {
        Self { only_while_held: true, ..self }
    }

    /// The words for the first item that `fork` changes. `is_held` says whether any agent holds a thing of a kind.
    pub fn first_change(&self, fork: &Self, is_held: impl Fn(&str) -> bool) -> Option<&str> {
        debug_assert_eq!(self.what, fork.what);
        let has_gone = |words: &String| self.may_go && fork.items.iter().all(|item| item.0 != *words);
        let (words, _) = self.items.iter().find(|item| !fork.items.contains(item) && !has_gone(&item.0))?;
        (!self.only_while_held || is_held(self.what)).then_some(words)
    }
}
