//! What a scenario says of a map's walls, and the words by which a reader guesses them when it says nothing.

use crate::error::{Result, Site, shorten};

/// The key `walls`. Each format uses some of it.
#[derive(Clone, Default)]
pub(crate) struct Walls {
    /// Names or paths, of layers or of groups.
    pub layers: Vec<String>,
    pub property: Option<String>,
    pub terrains: Vec<String>,
    pub classes: Vec<String>,
    /// Ids within `tileset`.
    pub tiles: Vec<u32>,
    pub tileset: Option<String>,
    /// Whether only collision shapes are wall, or only whole tiles. None means each tile's shapes, if it has any.
    pub shapes: Option<bool>,
    pub values: Vec<Value>,

    /// Whether the empty cells around a level's rooms are wall.
    pub outside: Option<bool>,
    pub darker_than: Option<u8>,
    /// The keys that were given, and where.
    pub keys: Vec<(String, Site)>,
}

/// A value of an IntGrid.
#[derive(Clone)]
pub(crate) enum Value {
    Name(String),
    Number(u32),
}

impl Walls {
    /// Refuses any key but these, which are all that `format` uses.
    pub(super) fn allow_only(&self, keys: &[&str], format: &str) -> Result<()> {
        let Some((key, site)) = self.keys.iter().find(|given| !keys.contains(&given.0.as_str())) else { return Ok(()) };
        let error = site.error(format!("`walls.{key}` is not for {format}"));
        Err(error.help(format!("for {format}, `walls` can have: {}", keys.join(", "))))
    }
}

/// Whether one of a name's words is among these, whatever its case, and none negates it. `isSolid`, `solid_2` and
/// `Solid rock` all have the word `solid`.
pub(super) fn has_word(name: &str, words: &[&str]) -> bool {
    let (mut spaced, mut after_lowercase) = (String::new(), false);
    for letter in name.chars() {
        spaced.extend((after_lowercase && letter.is_uppercase()).then_some(' '));
        spaced.extend(letter.to_lowercase());
        after_lowercase = letter.is_lowercase();
    }
    let has = |words: &[&str]| {
        let is_listed =
            |word: &str| words.contains(&word) || word.strip_suffix('s').is_some_and(|it| words.contains(&it));
        spaced.split(|letter: char| !letter.is_alphabetic()).any(is_listed)
    };
    has(words) && !has(&["no", "non", "not"])
}

/// Whether a name says outright that its thing stops those who walk.
pub(super) fn says_wall(name: &str) -> bool {
    has_word(
        name,
        &["wall", "collision", "collide", "collider", "collidable", "solid", "blocked", "obstacle", "impassable"],
    )
}

/// Names as a message lists them: in quotes, once each, and no more than can be read.
pub(super) fn listed(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    const MOST: usize = 100;
    let mut quoted: Vec<String> = Vec::new();
    for name in names {
        let name = format!("\"{}\"", name.as_ref().escape_debug());
        if quoted.len() == MOST {
            quoted.push("...".to_owned());
            break;
        }
        quoted.extend((!quoted.contains(&name)).then_some(name));
    }
    quoted.join(", ")
}

/// The option that sets a key of `[world]` to a name, ready to paste into a shell.
pub(super) fn setting(key: &str, name: &str) -> String {
    let is_word = name.starts_with(char::is_alphabetic)
        && name.chars().all(|letter| letter.is_alphanumeric() || "_-/".contains(letter))
        && !["true", "false", "inf", "nan"].contains(&name);
    if is_word {
        return format!("`--set world.{key}={name}`");
    }
    let option = format!("world.{key}={}", toml::Value::from(name));
    format!("`--set {}`", shlex::try_quote(&option).map_or_else(|_| shorten(&option), Into::into))
}

/// Such as `1 tile` or `1,200 tiles`.
pub(super) fn counted(count: usize, thing: &str) -> String {
    format!("{} {thing}{}", crate::text::thousands(count as u64), if count == 1 { "" } else { "s" })
}
