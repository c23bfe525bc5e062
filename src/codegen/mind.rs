//! Generates WGSL from the table of columns: the `Mind` and `Parameters` records and their accessors.

use std::{collections::BTreeSet, ops::Range};

use crate::{
    columns::{Column, Columns, Kind, Role},
    formula::literal,
    layout::{Buffer, SplitStorage},
    scenario::{
        Scenario, Signal,
        layers::{self, Store},
    },
};

/// The sets of columns that the passes that execute actions write. They belong to no layer.
const STORES: [Store; 2] = [
    Store { name: "stage", fields: &["action", "stage", "tries"] },
    Store { name: "started", fields: &["action", "stage", "tries", "subject", "ends"] },
];

pub(super) fn accessors(scenario: &Scenario) -> String {
    let columns = &scenario.columns;
    let word_of = |signal: Option<&Signal>| signal.map_or(0, |signal| columns[signal.column].word);
    let signals = word_of(scenario.signals.first())..scenario.signals.last().map_or(0, |last| word_of(Some(last)) + 4);
    mind(columns)
        + &by_word("mind", columns, 0..columns.words(), 0)
        + &by_word("signal", columns, signals, 0)
        + &lines(columns.blocks(), |(block, words)| by_word(block.name, columns, words.clone(), words.start))
        + &stores(columns)
        + &parameters(scenario.parameters.len())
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
        Kind::Weight | Kind::Share => format!("saturate({value})"),
        Kind::Whole { .. } | Kind::Pole { .. } | Kind::Bit { .. } => value.to_owned(),
    }
}

/// WGSL for the `vec4u` that holds this word of the mind at `index`. It can be read or assigned to.
fn mind_four(columns: &Columns, index: &str, word: usize) -> String {
    let (buffer, stride, at) = SplitStorage::of(columns).place(word);
    four_in(buffer, &format!("four_at({index}, {}u, {}u)", at / 4, stride / 4))
}

/// WGSL for the `vec4u` numbered `four` among the minds in a buffer.
/// In `minds_upper`, the published records come first.
fn four_in(buffer: Buffer, four: &str) -> String {
    format!("{}[{}{four}]", buffer.name(), if buffer == Buffer::MindsUpper { "everyone() + " } else { "" })
}

pub(super) fn mind_word(columns: &Columns, index: &str, word: usize) -> String {
    format!("{}[{}]", mind_four(columns, index, word), word % 4)
}

/// WGSL that packs a value into its column's bits of a word.
pub(super) fn packed(column: &Column, value: &str) -> String {
    let value = in_range(column, value);
    match column.kind {
        Kind::Real { .. } | Kind::Pole { .. } => format!("bitcast<u32>({value})"),
        Kind::Weight | Kind::Share => format!("(u32(round({value} * {}.0)) << {}u)", column.mask(), column.shift),
        Kind::Whole { .. } | Kind::Bit { .. } => format!("({value} << {}u)", column.shift),
    }
}

pub(super) fn unpacked(column: &Column, word: &str) -> String {
    let bits = format!("(({word} >> {}u) & {}u)", column.shift, column.mask());
    match column.kind {
        Kind::Real { .. } | Kind::Pole { .. } => format!("bitcast<f32>({word})"),
        Kind::Weight | Kind::Share => format!("(f32({bits}) / {}.0)", column.mask()),
        Kind::Bit { .. } => format!("({bits} == 1u)"),
        Kind::Whole { .. } => bits,
    }
}

/// The columns that are fields of the WGSL struct `Mind`. A pole or a bit is only a view of another column.
fn fields(columns: &Columns) -> impl Iterator<Item = &Column> {
    columns.iter().filter(|column| !matches!(column.kind, Kind::Pole { .. } | Kind::Bit { .. }))
}

fn mind(columns: &Columns) -> String {
    let absent = columns.absent();
    let declared = lines(fields(columns).chain(absent), |column| format!("{}: {},", column.field, type_of(column)));
    let values = lines(fields(columns), |column| {
        unpacked(column, &format!("four_{}[{}]", column.word / 4, column.word % 4)) + ","
    }) + &"0, ".repeat(absent.len());
    let in_use = BTreeSet::from_iter(columns.iter().map(|column| column.word / 4));
    let loads = lines(in_use, |n| format!("let four_{n} = {};", mind_four(columns, "index", 4 * n)));
    format!("struct Mind {{\n{declared}}}\nfn load_mind(index: u32) -> Mind {{\n{loads}return Mind(\n{values});\n}}\n")
}

/// Accessors for `words` of a mind, which a shader indexes at run time, counting from `base`. With no words they read 0
/// and write nothing. They name only the buffers that hold these words. If that is one buffer, their code is halved,
/// and a short mind leaves `minds_upper` unbound.
fn by_word(name: &str, columns: &Columns, words: Range<usize>, base: usize) -> String {
    let storage = SplitStorage::of(columns);
    let either = |statement: &str| {
        let at = |first: usize| {
            let (buffer, stride, at) = storage.place(first);
            let four =
                four_in(buffer, &format!("four_at(index, {}u + (word - {first}u) / 4u, {}u)", at / 4, stride / 4));
            statement.replace("FOUR", &four)
        };
        if words.end <= storage.near {
            at(0)
        } else if words.start >= storage.near {
            at(storage.near)
        } else {
            format!("if word < {}u {{ {} }} else {{ {} }}", storage.near, at(0), at(storage.near))
        }
    };
    let functions = [
        (format!("{name}_word(index: u32, n: u32) -> u32"), "return FOUR[word % 4u];", "return 0u;"),
        (format!("set_{name}_word(index: u32, n: u32, bits: u32)"), "FOUR[word % 4u] = bits;", ""),
        (format!("{name}_four(index: u32, n: u32) -> vec4u"), "return FOUR;", "return vec4u();"),
        (format!("set_{name}_four(index: u32, n: u32, bits: vec4u)"), "FOUR = bits;", ""),
    ];
    lines(functions, |(head, statement, if_absent)| match words.is_empty() {
        true => format!("fn {head} {{ {if_absent} }}"),
        false => format!("fn {head} {{ let word = {base}u + n; {} }}", either(statement)),
    })
}

/// Statements that store these columns, which are in the order of their words. `value` gives each one's WGSL.
fn store(columns: &Columns, wanted: &[&Column], value: impl Fn(&Column) -> String) -> String {
    let bits = |sharing: &[&Column]| {
        let kept = !sharing.iter().fold(0, |mask, column| mask | column.mask() << column.shift);
        let old = (kept != 0).then(|| format!("({} & {kept}u)", mind_word(columns, "index", sharing[0].word)));
        let parts: Vec<String> = sharing.iter().map(|column| packed(column, &value(column))).chain(old).collect();
        (sharing[0].word, parts.join(" | "))
    };
    let words = Vec::from_iter(wanted.chunk_by(|a, b| a.word == b.word).map(bits));
    lines(words.chunk_by(|a, b| a.0 / 4 == b.0 / 4), |words| match words {
        [(first, x), (_, y), (_, z), (_, w)] => {
            format!("{} = vec4u({x}, {y}, {z}, {w});", mind_four(columns, "index", *first))
        }
        _ => lines(words, |(word, bits)| format!("{} = {bits};", mind_word(columns, "index", *word))),
    })
}

/// A function that stores these columns of a mind, and no others.
pub(super) fn store_function(name: &str, columns: &Columns, wanted: Vec<usize>) -> String {
    let holders = wanted.into_iter().map(|column| columns.holder(column));
    let wanted = BTreeSet::from_iter(holders.map(|column| (columns[column].word, column)));
    let wanted = Vec::from_iter(wanted.into_iter().map(|(_, column)| &columns[column]));
    let body = store(columns, &wanted, |column| format!("mind.{}", column.field));
    format!("fn {name}(index: u32, mind: Mind) {{\n{body}}}\n")
}

fn stores(columns: &Columns) -> String {
    let accessors = |column: &Column, get: String, set: String| {
        let (field, kind) = (&column.field, type_of(column));
        format!(
            "fn get_{field}(index: u32) -> {kind} {{ return {get}; }}\nfn set_{field}(index: u32, value: {kind}) {{\n{set}}}"
        )
    };
    let accessors = lines(fields(columns).filter(|column| column.role == Role::Internal), |column| {
        let get = unpacked(column, &mind_word(columns, "index", column.word));
        accessors(column, get, store(columns, &[column], |_| "value".to_owned()))
    }) + &lines(columns.absent(), |column| accessors(column, "0".to_owned(), String::new()));
    let changing = (0..columns.len()).filter(|&n| columns[n].is_writable() || columns[n].role == Role::Ties);
    let clamps = lines(BTreeSet::from_iter(changing.map(|n| columns.holder(n))), |n| {
        format!("kept.{} = {};", columns[n].field, in_range(&columns[n], &format!("mind.{}", columns[n].field)))
    });
    let sets = STORES.iter().chain(layers::all().flat_map(|layer| layer.stores));
    format!("{accessors}fn within_ranges(mind: Mind) -> Mind {{\nvar kept = mind;\n{clamps}return kept;\n}}\n")
        + &lines(sets, |set| store_function(&format!("store_{}", set.name), columns, columns_of(set, columns)))
}

/// The columns of a set that the scenario has. A field that nothing declares is a bug in a layer, which would lose what
/// a pass writes, so it panics.
fn columns_of(set: &Store, columns: &Columns) -> Vec<usize> {
    let column = |field: &&str| {
        let found = columns.iter().position(|column| column.field == *field);
        let is_declared = found.is_some() || columns.absent().iter().any(|column| column.field == *field);
        assert!(is_declared, "`store_{}` names `{field}`, which nothing declares", set.name);
        found
    };
    set.fields.iter().filter_map(column).collect()
}

fn parameters(count: usize) -> String {
    // WGSL has no empty structs. The stand-in is never read.
    let fields = lines(0..count.max(1), |n| format!("parameter_{n}: f32,"));
    let values = lines(0..count, |n| format!("map_real(config.parameters_at + copy * {count}u + {n}u),"));
    format!(
        "struct Parameters {{\n{fields}}}\nfn load_parameters(copy: u32) -> Parameters {{ return Parameters(\n{values}); }}\n"
    )
}
