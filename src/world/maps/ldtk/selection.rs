//! Works out which IntGrid layers and values are wall.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::{document::Definitions, levels::Placed};
use crate::{
    error::{Error, Result, shorten},
    world::maps::{
        Value, Walls,
        walls::{has_word, listed, says_wall, setting},
    },
};

const MOST_VALUES: usize = 1024;
const MOST_GRIDS: usize = 256;
const FLOOR_WORDS: [&str; 8] = ["floor", "walkable", "ground", "path", "road", "grass", "sand", "carpet"];
/// What else is drawn among walls, and can be walked through.
const OPENING_WORDS: [&str; 7] = ["door", "doorway", "ladder", "stair", "bridge", "exit", "empty"];

/// The values that are wall, by the name of their layer.
pub(super) type Selection<'a> = HashMap<&'a str, BTreeSet<u32>>;

struct IntGrid<'a> {
    name: &'a str,
    /// Each value's name and that of its group. Either may be empty.
    values: BTreeMap<u32, [&'a str; 2]>,
}

pub(super) fn select<'a>(
    walls: &Walls,
    definitions: &'a Definitions,
    levels: &'a [Placed],
    notes: &mut Vec<String>,
) -> Result<Selection<'a>> {
    let grids = int_grids(definitions, levels)?;
    let refused = |message: String| Error::input(message).help(choices(&grids));
    let named = |name: &String| {
        let grid = grids.iter().find(|grid| grid.name == name);
        grid.ok_or_else(|| refused(format!("it has no IntGrid layer `{}`", shorten(name))))
    };
    let mut chosen: Vec<&IntGrid> = walls.layers.iter().map(named).collect::<Result<_>>()?;
    // A name can be looked for in every layer, but a number means something else in each.
    let has_only_names = !walls.values.is_empty() && walls.values.iter().all(|value| matches!(value, Value::Name(_)));
    let mut is_guess = false;
    if chosen.is_empty() && has_only_names {
        chosen.extend(&grids);
    } else if chosen.is_empty() {
        let unclear = || refused("it is not clear which of its layers is the walls".to_owned());
        chosen.push(obvious(&grids).ok_or_else(unclear)?);
        is_guess = grids.len() > 1;
    }

    let mut selection = Selection::new();
    for value in &walls.values {
        let found = Vec::from_iter(chosen.iter().flat_map(|grid| grid.matching(value).map(|it| (grid.name, it))));
        if found.is_empty() {
            let value = match value {
                Value::Name(name) => format!("`{}`", shorten(name)),
                Value::Number(number) => number.to_string(),
            };
            return Err(refused(format!("{} has no value {value}", listed(chosen.iter().map(|grid| grid.name)))));
        }
        for (grid, number) in found {
            selection.entry(grid).or_default().insert(number);
        }
    }
    for grid in chosen.iter().filter(|_| walls.values.is_empty()) {
        let values = grid.usual_walls();
        let says_so = !walls.layers.is_empty() || says_wall(grid.name) || grid.having(says_wall).next().is_some();
        is_guess |= grid.values.len() > 1 || values.contains(&0) || !says_so;
        selection.insert(grid.name, values);
    }
    if is_guess {
        let parts = chosen.iter().filter_map(|grid| Some(grid.describe(selection.get(grid.name)?.iter())));
        notes.push(format!(
            "the map's walls are taken to be {}; set `world.walls.layer` and `world.walls.value` to choose",
            Vec::from_iter(parts).join(" and ")
        ));
    }
    Ok(selection)
}

/// The IntGrid layers of these levels, with the values that are defined or used.
fn int_grids<'a>(definitions: &'a Definitions, levels: &'a [Placed]) -> Result<Vec<IntGrid<'a>>> {
    let mut grids: Vec<IntGrid> = Vec::new();
    for layer in levels.iter().flat_map(|level| &level.layers).filter(|layer| layer.is_int_grid()) {
        let number = grids.iter().position(|grid| grid.name == layer.name).unwrap_or(grids.len());
        if number == grids.len() {
            grids.push(IntGrid::defined(&layer.name, definitions));
        }
        let values = &mut grids[number].values;
        let filled = layer.int_grid.iter().flatten().map(|cell| cell.v.saturating_add(1));
        let runs = layer.int_grid_csv.iter().flat_map(|cells| cells.chunk_by(u32::eq)).map(|run| run[0]);
        for value in runs.chain(filled).filter(|&value| value != 0) {
            values.entry(value).or_default();
            if values.len() > MOST_VALUES {
                break;
            }
        }
        if values.len() > MOST_VALUES || number == MOST_GRIDS {
            let message = format!("it is past the limit of {MOST_GRIDS} IntGrid layers with {MOST_VALUES} values each");
            return Err(Error::input(message).help("remove some"));
        }
    }
    if grids.is_empty() {
        return Err(Error::input("it has no IntGrid layer").help("add one in LDtk, and paint the walls in it"));
    }
    Ok(grids)
}

/// The only layer, or else the only one that is named for walls, or that has a value that is.
fn obvious<'a, 'b>(grids: &'a [IntGrid<'b>]) -> Option<&'a IntGrid<'b>> {
    let has_walls = |grid: &IntGrid| grid.having(says_wall).next().is_some();
    let tests: [&dyn Fn(&IntGrid) -> bool; 4] =
        [&|_| true, &|grid| has_word(grid.name, &["collision"]), &|grid| says_wall(grid.name), &has_walls];
    tests.into_iter().find_map(|test| {
        let mut passing = grids.iter().filter(|grid| test(grid));
        passing.next().filter(|_| passing.next().is_none())
    })
}

fn choices(grids: &[IntGrid]) -> String {
    const LISTED: usize = 20;
    let lines = grids.iter().take(LISTED).map(|grid| grid.describe(grid.values.keys()));
    format!(
        "choose a layer, as in {}, and with `world.walls.value` some of its values:\n{}",
        setting("walls.layer", grids[0].name),
        Vec::from_iter(lines).join("\n")
    )
}

impl<'a> IntGrid<'a> {
    fn defined(name: &'a str, definitions: &'a Definitions) -> Self {
        let mut values = BTreeMap::new();
        if let Some(layer) = definitions.layers.iter().find(|layer| layer.identifier == name) {
            let groups: HashMap<_, _> =
                layer.int_grid_values_groups.iter().map(|group| (group.uid, group.identifier.as_deref())).collect();
            for (number, value) in (1..).zip(&layer.int_grid_values) {
                let names = [value.identifier.as_deref(), groups.get(&value.group_uid).copied().flatten()];
                values.insert(value.value.unwrap_or(number), names.map(Option::unwrap_or_default));
            }
        }
        Self { name, values }
    }

    /// The values whose own name or whose group's name passes a test.
    fn having(&self, test: impl Fn(&str) -> bool) -> impl Iterator<Item = u32> {
        self.values.iter().filter(move |value| value.1.iter().any(|name| test(name))).map(|value| *value.0)
    }

    fn matching(&self, value: &Value) -> impl Iterator<Item = u32> {
        let number = if let Value::Number(number) = value { Some(*number) } else { None };
        let named = self.having(move |name| matches!(value, Value::Name(wanted) if wanted == name && !name.is_empty()));
        named.chain(number.filter(|number| *number == 0 || self.values.contains_key(number)))
    }

    /// In a layer that is named for walls, all values but those that are named for walking on. In another, those that
    /// are named for walls, if any are. If only the floor is painted, the empty cells.
    fn usual_walls(&self) -> BTreeSet<u32> {
        let mut walls = BTreeSet::from_iter(self.having(says_wall));
        let is_floor = |name: &str| has_word(name, &FLOOR_WORDS);
        let open = BTreeSet::from_iter(self.having(|name| is_floor(name) || has_word(name, &OPENING_WORDS)));
        if says_wall(self.name) || (walls.is_empty() && !is_floor(self.name)) {
            walls.extend(self.values.keys().filter(|value| !open.contains(value)));
        }
        match walls.is_empty() {
            true if says_wall(self.name) => self.values.keys().copied().collect(),
            true if !self.values.is_empty() => BTreeSet::from([0]),
            _ => walls,
        }
    }

    /// Such as `"Collisions" (1 "walls", 2)`.
    fn describe<'b>(&self, values: impl Iterator<Item = &'b u32>) -> String {
        const LISTED: usize = 30;
        let label = |(count, number): (usize, &u32)| match self.values.get(number) {
            _ if count == LISTED => "...".to_owned(),
            _ if *number == 0 => "its empty cells".to_owned(),
            Some([name, _]) if !name.is_empty() => format!("{number} \"{}\"", shorten(name)),
            _ => number.to_string(),
        };
        let labels = Vec::from_iter(values.take(LISTED + 1).enumerate().map(label));
        format!("\"{}\" ({})", shorten(self.name), labels.join(", "))
    }
}
