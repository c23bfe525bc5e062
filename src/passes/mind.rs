//! Generates WGSL from the table of columns: the `Mind`, `Published` and `Parameters` records and their accessors.

use crate::{
    columns::{Column, Columns, Kind, Layer},
    formula::literal,
    layout::Layers,
    scenario::Scenario,
};

pub(super) fn accessors(scenario: &Scenario, layers: &Layers) -> String {
    let columns = &scenario.columns;
    let published: Vec<&Column> = layers.published.iter().map(|&column| &columns[column]).collect();
    mind(columns) + &stores(columns) + &published_record(&published) + &parameters(scenario.parameters.len())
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

/// A value as its bits in its word.
fn packed(column: &Column, value: &str) -> String {
    let value = in_range(column, value);
    match column.kind {
        Kind::Real { .. } => format!("bitcast<u32>({value})"),
        Kind::Weight => format!("(u32(round({value} * 255.0)) << {}u)", column.shift),
        Kind::Whole { .. } => format!("({value} << {}u)", column.shift),
    }
}

fn unpacked(column: &Column) -> String {
    let word = format!("four_{}[{}]", column.word / 4, column.word % 4);
    let bits = format!("({word} >> {}u) & {}u", column.shift, column.mask());
    match column.kind {
        Kind::Real { .. } => format!("bitcast<f32>({word})"),
        Kind::Weight => format!("f32({bits}) / 255.0"),
        Kind::Whole { .. } => bits,
    }
}

fn mind(columns: &Columns) -> String {
    let fields = lines(columns.iter(), |column| format!("{}: {},", column.field, type_of(column)));
    let values = lines(columns.iter(), |column| unpacked(column) + ",");
    let fours = columns.words() / 4;
    let loads = lines(0..fours, |n| format!("let four_{n} = minds[index * MIND_FOURS + {n}u];"));
    format!(
        "const MIND_FOURS = {fours}u;
struct Mind {{\n{fields}}}
fn mind_word(index: u32, word: u32) -> u32 {{ return minds[index * MIND_FOURS + word / 4u][word % 4u]; }}
fn load_mind(index: u32) -> Mind {{\n{loads}return Mind(\n{values});\n}}\n"
    )
}

/// Statements that store these columns, a word at a time. `value` gives each one's WGSL.
fn store(columns: &[&Column], value: impl Fn(&Column) -> String) -> String {
    lines(columns.chunk_by(|a, b| a.word == b.word), |sharing| {
        let word = format!("minds[index * MIND_FOURS + {}u][{}]", sharing[0].word / 4, sharing[0].word % 4);
        let kept = !sharing.iter().fold(0, |mask, column| mask | column.mask() << column.shift);
        let old = (kept != 0).then(|| format!("({word} & {kept}u)"));
        let parts: Vec<String> = sharing.iter().map(|column| packed(column, &value(column))).chain(old).collect();
        format!("{word} = {};", parts.join(" | "))
    })
}

fn stores(columns: &Columns) -> String {
    let those = |wanted: fn(Layer) -> bool| Vec::from_iter(columns.iter().filter(|column| wanted(column.layer)));
    let of_mind = |column: &Column| format!("mind.{}", column.field);
    let setters = lines(those(|layer| layer == Layer::Activity), |column| {
        let body = store(&[column], |_| "value".to_owned());
        format!("fn set_{}(index: u32, value: {}) {{\n{body}}}", column.field, type_of(column))
    });
    let writable = those(Layer::writable);
    let clamps = lines(&writable, |column| format!("kept.{} = {};", column.field, in_range(column, &of_mind(column))));
    format!(
        "{setters}fn store_mind(index: u32, mind: Mind) {{\n{}}}
fn store_expression(index: u32, mind: Mind) {{\n{}}}
fn within_ranges(mind: Mind) -> Mind {{\nvar kept = mind;\n{clamps}return kept;\n}}\n",
        store(&writable, of_mind),
        store(&those(|layer| layer == Layer::Expression), of_mind),
    )
}

fn published_record(columns: &[&Column]) -> String {
    let fields = lines(columns, |column| format!("{}: f32,", column.field));
    let values = lines(columns, |column| format!("mind.{},", column.field));
    format!(
        "struct Published {{\nx: f32,\ny: f32,\nstatus: u32,\n{fields}}}
fn published_of(mind: Mind, position: vec2f, status: u32) -> Published {{
return Published(position.x, position.y, status,\n{values});\n}}\n"
    )
}

fn parameters(count: usize) -> String {
    // WGSL has no empty structs. The stand-in is never read.
    let fields = lines(0..count.max(1), |n| format!("parameter_{n}: f32,"));
    let values = lines(0..count, |n| format!("map_real(config.parameters_at + copy * {count}u + {n}u),"));
    format!(
        "struct Parameters {{\n{fields}}}\nfn load_parameters(copy: u32) -> Parameters {{ return Parameters(\n{values}); }}\n"
    )
}
