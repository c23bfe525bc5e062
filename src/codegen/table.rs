//! Generates the WGSL with which `shaders/probes/table.wgsl` fills a row.

use super::mind::{mind_word, unpacked};
use crate::{
    columns::{Kind, Role},
    error::{Error, Result, shorten},
    face,
    formula::literal,
    scenario::Scenario,
};

const OF_EVERY_AGENT: [(&str, &str); 8] = [
    ("x", "cell_if(row.mind.stage != STAGE_TO_COME, row.position.x)"),
    ("y", "cell_if(row.mind.stage != STAGE_TO_COME, row.position.y)"),
    ("vx", "bitcast<u32>(row.velocity.x)"),
    ("vy", "bitcast<u32>(row.velocity.y)"),
    ("present", "bitcast<u32>(f32(row.present))"),
    ("walked", "bitcast<u32>(walked_by(row.index, row.mind))"),
    ("group", "bitcast<u32>(f32(row.mind.group))"),
    ("action", "cell_if(row.mind.action != NO_ACTION, f32(row.mind.action))"),
];

/// A variable of the same name hides it.
const HEIGHT: (&str, &str) = ("z", "cell_if(row.mind.stage != STAGE_TO_COME, row.height)");

/// Every name that `cell` knows.
pub(crate) fn names(scenario: &Scenario) -> impl Iterator<Item = String> {
    let of_minds = scenario.columns.iter().filter(|column| column.role.readable()).map(|column| column.name.clone());
    let of_faces = face::blendshapes().map(|name| format!("face.{name}"));
    OF_EVERY_AGENT.iter().map(|column| column.0.to_owned()).chain(of_minds).chain([HEIGHT.0.to_owned()]).chain(of_faces)
}

/// An expression for the bits of a column's value.
pub(crate) fn cell(scenario: &Scenario, name: &str) -> Result<String> {
    let own = || OF_EVERY_AGENT.iter().find(|column| column.0 == name).map(|column| column.1.to_owned());
    let shape = name.strip_prefix("face.").filter(|&shape| face::blendshapes().any(|known| known == shape));
    let found = own().or_else(|| Some(of_mind(scenario, scenario.columns.readable(name)?))).or(shape.map(of_face));
    let found = found.or_else(|| (name == HEIGHT.0).then(|| HEIGHT.1.to_owned()));
    found.ok_or_else(|| Error::input(format!("unknown column `{}`", shorten(name))).suggest(name, names(scenario)))
}

/// An expression for a column of the mind. It gives the same value as `Agent::column` does on the host.
fn of_mind(scenario: &Scenario, index: usize) -> String {
    let column = &scenario.columns[index];
    let mut value = format!("f32({})", unpacked(column, &mind_word(&scenario.columns, "row.index", column.word)));
    if let Kind::Pole { scale, .. } = column.kind {
        value = format!("abs(max({} * {value}, 0.0))", literal(scale));
    }
    let groups = if column.role == Role::Variables { scenario.groups_with(&[index]) } else { u32::MAX };
    let may_be_nobody = column.may_be_empty();
    format!("cell_if(includes({groups}u, row.mind) && !({may_be_nobody} && {value} == NOBODY), {value})")
}

fn of_face(blendshape: &str) -> String {
    let share = |look: usize| match look.checked_sub(10) {
        Some(mood) => format!("moods[{mood}]"),
        None => format!("{}[{}][{}]", ["bright", "dark"][look % 2], look / 6, look / 2 % 3),
    };
    let amounts = face::amounts(blendshape).into_iter().enumerate().filter(|part| part.1 > 0.0);
    let terms = amounts.map(|(look, amount)| format!(" + row.expression.{} * {}", share(look), literal(amount)));
    format!("bitcast<u32>(min(0f{}, 1.0))", String::from_iter(terms))
}

/// The WGSL that writes a row of these cells: for every agent in order if `is_of_all`, or else for those in `asked`.
pub(crate) fn row(scenario: &Scenario, cells: &[String], is_of_all: bool) -> String {
    let [x, y] = scenario.world.origin.as_vec2().to_array().map(literal);
    let stores = String::from_iter(cells.iter().enumerate().map(|(n, cell)| format!("cells[at + {n}u] = {cell};\n")));
    format!(
        "const COLUMNS = {}u;\nconst ORIGIN = vec2f({x}, {y});\nfn agent_in(n: u32) -> u32 {{ return {}; }}\n\
        fn write_row(at: u32, row: Row) {{\n{stores}}}\n",
        cells.len(),
        if is_of_all { "n" } else { "asked[n]" },
    )
}
