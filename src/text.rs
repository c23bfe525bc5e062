//! Numbers, names and commands as people read them.

use std::{borrow::Cow, path::Path};

pub(crate) fn thousands(number: u64) -> String {
    indicatif::HumanCount(number).to_string()
}

pub(crate) fn bytes(bytes: u64) -> String {
    indicatif::HumanBytes(bytes).to_string()
}

/// With at most three decimals, and no zeros at its end.
pub(crate) fn figure(value: f64) -> String {
    format!("{:.3}", indicatif::HumanFloatCount(value))
}

/// Whether a terminal would obey the character instead of showing it, or XML has no way to write it.
pub(crate) fn is_unprintable(c: char) -> bool {
    // The first two ranges reorder the text around them.
    c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
}

/// Escapes what is unprintable, except for line feeds and tabs. The escapes are JSON's, so JSON keeps its meaning.
pub(crate) fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        if is_unprintable(c) && c != '\n' && c != '\t' {
            shown += &format!("\\u{:04x}", u32::from(c));
        } else {
            shown.push(c);
        }
    }
    shown
}

/// One argument of a command, as a POSIX shell needs it.
pub(crate) fn shell_word(word: &str) -> Cow<'_, str> {
    // shlex would also quote `KEY=VALUE`, which needs it only as a command's first word.
    let is_plain = word.chars().all(|c| c.is_alphanumeric() || "-_./=:,".contains(c)) && !word.starts_with('=');
    if is_plain && !word.is_empty() { word.into() } else { shlex::try_quote(word).unwrap_or(word.into()) }
}

/// A path as an argument, spelt so that it is not taken for an option.
pub(crate) fn path_argument(path: impl AsRef<Path>) -> String {
    let path = path.as_ref().display().to_string();
    if path.starts_with('-') { format!("./{path}") } else { path }
}

pub(crate) fn shell_path(path: &Path) -> String {
    shell_word(&path_argument(path)).into_owned()
}
