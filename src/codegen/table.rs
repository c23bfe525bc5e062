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

/// A variable of the same name hides one of these, but not its name with PREFIX before it.
const OF_ACTIVITY: [(&str, &str); 15] = [
    ("z", "cell_if(row.mind.stage != STAGE_TO_COME, row.height)"),
    ("facing", "cell_if(row.present, facing_of(row))"),
    ("state", "cell_of_number(state_of(row))"),
    (PROGRESS, "cell_if(has_action(row), progress_of(row))"),
    ("taken", "cell_of_number(u32(row.present && is_taken(moved[slots[row.index]].gait)))"),
    ("target_agent", "cell_of_number(target_of(row).agent)"),
    ("target_place", "cell_of_number(target_of(row).place)"),
    ("target_spot", "cell_of_number(target_of(row).spot)"),
    ("target_x", "cell_if(target_of(row).exists, target_of(row).point.x)"),
    ("target_y", "cell_if(target_of(row).exists, target_of(row).point.y)"),
    ("target_z", "cell_if(target_of(row).exists, target_of(row).point.z)"),
    ("gesture", "cell_of_number(select(NONE, gesture_of(row.mind), row.present))"),
    ("gesture_size", "bitcast<u32>(row.expression.gesture_size)"),
    ("gesture_speed", "bitcast<u32>(row.expression.gesture_speed)"),
    // `party_cell` makes its expression.
    ("party", ""),
];
const PREFIX: &str = "agent.";
/// It needs the durations of actions, which not every scenario keeps.
const PROGRESS: &str = "progress";

/// In the order of `Pose` in `layers/emotion/expression.wgsl`.
const POSTURE: [&str; 8] = [
    "posture.left_hand_out",
    "posture.left_hand_up",
    "posture.right_hand_out",
    "posture.right_hand_up",
    "posture.head_across",
    "posture.head_down",
    "posture.chest_out",
    "posture.feet_apart",
];

impl Scenario {
    /// The name of every column that [`read`](crate::Simulation::read) takes.
    pub fn columns(&self) -> impl Iterator<Item = String> {
        let of_minds = self.columns.iter().filter(|column| column.role.readable()).map(|column| column.name.clone());
        let of_activity =
            OF_ACTIVITY.iter().filter(|column| column.0 != PROGRESS || self.columns.find("duration").is_some());
        let of_activity =
            of_activity.map(|column| format!("{}{}", self.columns.readable(column.0).map_or("", |_| PREFIX), column.0));
        let of_parties = self.ties.iter().map(|tie| format!("party.{}", tie.name));
        let of_looks =
            POSTURE.map(String::from).into_iter().chain(face::blendshapes().map(|name| format!("face.{name}")));
        let own = OF_EVERY_AGENT.iter().map(|column| column.0.to_owned());
        own.chain(of_minds).chain(of_activity).chain(of_parties).chain(of_looks)
    }
}

/// An expression for the bits of a column's value.
pub(crate) fn cell(scenario: &Scenario, name: &str) -> Result<String> {
    let among = |columns: &[(&str, &'static str)], name: &str| columns.iter().find(|it| it.0 == name).map(|it| it.1);
    let label = || name.strip_prefix("party.").and_then(|label| scenario.ties.iter().position(|tie| tie.name == label));
    Ok(match name.strip_prefix(PREFIX).unwrap_or(name) {
        _ if let Some(cell) = among(&OF_EVERY_AGENT, name) => cell.to_owned(),
        _ if let Some(column) = scenario.columns.readable(name) => of_mind(scenario, column),
        PROGRESS if scenario.columns.find("duration").is_none() => {
            return Err(
                Error::input("this scenario does not keep the `progress` of actions").help("set `embedded = true`")
            );
        }
        "party" => {
            let (kept, others): (Vec<_>, _) =
                (0..scenario.ties.len()).partition(|&label| scenario.layers.parties.keeps_together(label));
            party_cell(scenario, &[kept, others].concat())
        }
        plain if let Some(cell) = among(&OF_ACTIVITY, plain) => cell.to_owned(),
        _ if let Some(label) = label() => party_cell(scenario, &[label]),
        _ if let Some(n) = POSTURE.iter().position(|&known| known == name) => {
            format!("bitcast<u32>(row.expression.pose[{}][{}])", n / 4, n % 4)
        }
        _ if let Some(shape) = face::blendshapes().find(|&shape| name.strip_prefix("face.") == Some(shape)) => {
            of_face(shape)
        }
        _ => return Err(Error::input(format!("unknown column `{}`", shorten(name))).suggest(name, scenario.columns())),
    })
}

/// The agent's circle of the first of these labels of ties in which it has one.
fn party_cell(scenario: &Scenario, labels: &[usize]) -> String {
    let or_else = |rest: String, &label: &usize| format!("party_of(row, {}u, {rest})", scenario.ties[label].mask());
    format!("cell_of_number({})", labels.iter().rev().fold("NONE".to_owned(), or_else))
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
        "// Imports: probes/activity\nconst COLUMNS = {}u;\nconst ORIGIN = vec2f({x}, {y});\nfn agent_in(n: u32) -> u32 {{ return {}; }}\n\
        fn write_row(at: u32, row: Row) {{\n{stores}}}\n",
        cells.len(),
        if is_of_all { "n" } else { "asked[n]" },
    )
}
