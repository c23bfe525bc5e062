//! The words of the formula language, and the checks on names that a scenario gives to its own things.

use super::inputs::{Input, Who};
use crate::{
    columns::Columns,
    error::{Error, Result, shorten},
    formula::{self, Type},
    scenario::source::document::Entry,
};

pub(crate) const FIXED: [(&str, Input, Type); 25] = [
    ("time", Input::Time, Type::Number),
    ("hour", Input::Hour, Type::Number),
    ("day", Input::Day, Type::Number),
    ("x", Input::X, Type::Number),
    ("y", Input::Y, Type::Number),
    ("speed", Input::Speed, Type::Number),
    ("desired_energy", Input::DesiredEnergy, Type::Number),
    ("nearby", Input::Nearby, Type::Number),
    ("party", Input::Party, Type::Number),
    ("me", Input::Id(Who::Me), Type::Agent),
    ("other", Input::Id(Who::Other), Type::Agent),
    ("nobody", Input::Nobody, Type::Agent),
    ("distance", Input::Distance, Type::Number),
    ("place.route", Input::Route, Type::Number),
    ("place.ahead", Input::Ahead, Type::Number),
    ("waited", Input::Waited, Type::Number),
    ("spot.queue", Input::Queue, Type::Number),
    ("spot.users", Input::Users, Type::Number),
    ("perception", Input::Perception(Who::Me), Type::Number),
    ("other.perception", Input::Perception(Who::Other), Type::Number),
    ("known", Input::Known, Type::Truth),
    ("other.busy", Input::OtherBusy, Type::Truth),
    ("other.seeks_me", Input::OtherSeeksMe, Type::Truth),
    ("waypoint.hops", Input::Hops, Type::Number),
    ("waypoint.best", Input::Best, Type::Truth),
];

/// The fixed columns of `agents.csv`, where variables get columns too; and the words that come before a dot.
const RESERVED: [&str; 15] = [
    "id",
    "copy",
    "group",
    "vx",
    "vy",
    "present",
    "walked",
    "left_at",
    "arrived_at",
    "action",
    "spot",
    "place",
    "world",
    "tie",
    "doing",
];

/// Checks that a name is one word of a formula.
pub(crate) fn check_word(entry: &Entry) -> Result<()> {
    let name = entry.key.as_str();
    if name.starts_with(char::is_numeric) || !name.chars().all(|c| c.is_alphanumeric() || c == '_') {
        let error = entry.site.error(format!("`{}` cannot be a name in a formula", shorten(name)));
        return Err(error.help("use letters, digits and `_`, starting with a letter"));
    }
    Ok(())
}

/// Checks that a name can come before a dot.
pub(crate) fn check_prefix(entry: &Entry) -> Result<()> {
    check_word(entry)?;
    if RESERVED.contains(&entry.key.as_str()) || entry.key == "other" { Err(already_taken(entry)) } else { Ok(()) }
}

pub(crate) fn already_taken(entry: &Entry) -> Error {
    entry
        .site
        .error(format!("`{}` already means something", entry.key))
        .help(format!("call it `my_{}`, say", entry.key))
}

/// Checks that a formula could use this name for something new, which none of the `others` is called.
pub(crate) fn check_new<'a>(entry: &Entry, mut others: impl Iterator<Item = &'a str>) -> Result<()> {
    check_word(entry)?;
    let name = entry.key.as_str();
    let taken = formula::reserved_words().chain(RESERVED).any(|word| word == name)
        || name.starts_with("chosen_")
        || FIXED.iter().any(|word| word.0.trim_start_matches("other.") == name)
        || Columns::built_in().iter().any(|column| column.role.readable() && column.name == name)
        || others.any(|other| other == name);
    if taken { Err(already_taken(entry)) } else { Ok(()) }
}
