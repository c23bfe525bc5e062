//! Generates WGSL from the table of columns: the `Mind` and `Parameters` records and their accessors.

use std::collections::BTreeSet;

use crate::{
    columns::{Column, Columns, Kind, Layer},
    formula::literal,
    scenario::Scenario,
};

pub(super) fn accessors(scenario: &Scenario) -> String {
    mind(&scenario.columns) + &stores(&scenario.columns) + &parameters(scenario.parameters.len())
}

fn lines<T>(items: impl IntoIterator<Item = T>, line: impl Fn(T) -> String) -> String {
    items.into_iter().map(|item| line(item) + "\n").collect()
}

fn type_of(column: &Column) -> &'static str {
    if matches!(column.kind, Kind::Whole { .. }) { "u32" } else { "f32" }
}

fn in_range(column: &Column, value: &str) -> String {
    match column.kind {
        Kind::Real { min, max } => format!("clamp({value}, {}, {})", literal(min), literal(max)),
        Kind::Weight => format!("saturate({value})"),
        Kind::Whole { .. } => value.to_owned(),
    }
}

/// A word of the mind at this index, to be read or assigned to.
pub(super) fn mind_word(index: &str, word: usize) -> String {
    format!("minds[{index} * MIND_FOURS + {}u][{}]", word / 4, word % 4)
}

/// A value as its bits in its word.
pub(super) fn packed(column: &Column, value: &str) -> String {
    let value = in_range(column, value);
    match column.kind {
        Kind::Real { .. } => format!("bitcast<u32>({value})"),
        Kind::Weight => format!("(u32(round({value} * 255.0)) << {}u)", column.shift),
        Kind::Whole { .. } => format!("({value} << {}u)", column.shift),
    }
}

pub(super) fn unpacked(column: &Column, word: &str) -> String {
    let bits = format!("(({word} >> {}u) & {}u)", column.shift, column.mask());
    match column.kind {
        Kind::Real { .. } => format!("bitcast<f32>({word})"),
        Kind::Weight => format!("(f32({bits}) / 255.0)"),
        Kind::Whole { .. } => bits,
    }
}

fn mind(columns: &Columns) -> String {
    let fields = lines(columns.iter(), |column| format!("{}: {},", column.field, type_of(column)));
    let values = lines(columns.iter(), |column| {
        unpacked(column, &format!("four_{}[{}]", column.word / 4, column.word % 4)) + ","
    });
    let fours = columns.words() / 4;
    let in_use = BTreeSet::from_iter(columns.iter().map(|column| column.word / 4));
    let loads = lines(in_use, |n| format!("let four_{n} = minds[index * MIND_FOURS + {n}u];"));
    format!(
        "const MIND_FOURS = {fours}u;
struct Mind {{\n{fields}}}
fn mind_word(index: u32, word: u32) -> u32 {{ return minds[index * MIND_FOURS + word / 4u][word % 4u]; }}
fn set_mind_word(index: u32, word: u32, bits: u32) {{ minds[index * MIND_FOURS + word / 4u][word % 4u] = bits; }}
fn load_mind(index: u32) -> Mind {{\n{loads}return Mind(\n{values});\n}}\n"
    )
}

/// Statements that store these columns, a word at a time. `value` gives each one's WGSL.
fn store(columns: &[&Column], value: impl Fn(&Column) -> String) -> String {
    lines(columns.chunk_by(|a, b| a.word == b.word), |sharing| {
        let word = mind_word("index", sharing[0].word);
        let kept = !sharing.iter().fold(0, |mask, column| mask | column.mask() << column.shift);
        let old = (kept != 0).then(|| format!("({word} & {kept}u)"));
        let parts: Vec<String> = sharing.iter().map(|column| packed(column, &value(column))).chain(old).collect();
        format!("{word} = {};", parts.join(" | "))
    })
}

/// A function that stores these columns of a mind, and no others.
pub(super) fn store_function(name: &str, columns: &Columns, mut wanted: Vec<usize>) -> String {
    wanted.sort_by_key(|&column| (columns[column].word, column));
    wanted.dedup();
    let wanted: Vec<&Column> = wanted.into_iter().map(|column| &columns[column]).collect();
    format!("fn {name}(index: u32, mind: Mind) {{\n{}}}\n", store(&wanted, |column| format!("mind.{}", column.field)))
}

fn stores(columns: &Columns) -> String {
    let setters = lines(columns.iter().filter(|column| column.layer == Layer::Activity), |column| {
        let body = store(&[column], |_| "value".to_owned());
        format!("fn set_{}(index: u32, value: {}) {{\n{body}}}", column.field, type_of(column))
    });
    let clamps = lines(columns.iter().filter(|column| column.is_writable() || column.layer == Layer::Ties), |column| {
        format!("kept.{} = {};", column.field, in_range(column, &format!("mind.{}", column.field)))
    });
    let named = |fields: &[&str]| fields.iter().map(|field| columns.index_of(field)).collect();
    format!("{setters}fn within_ranges(mind: Mind) -> Mind {{\nvar kept = mind;\n{clamps}return kept;\n}}\n")
        + &store_function("store_expression", columns, named(&["happy", "calm", "sad", "surprised"]))
        + &store_function("store_stage", columns, named(&["action", "stage", "tries"]))
        + &store_function("store_started", columns, named(&["action", "stage", "tries", "subject", "ends"]))
}

fn parameters(count: usize) -> String {
    // WGSL has no empty structs. The stand-in is never read.
    let fields = lines(0..count.max(1), |n| format!("parameter_{n}: f32,"));
    let values = lines(0..count, |n| format!("map_real(config.parameters_at + copy * {count}u + {n}u),"));
    format!(
        "struct Parameters {{\n{fields}}}\nfn load_parameters(copy: u32) -> Parameters {{ return Parameters(\n{values}); }}\n"
    )
}
