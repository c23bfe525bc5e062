//! Keeps a file's layout through an edit.
//!
//! toml_edit gathers the dotted keys of a table together, ends every line alike, and drops the comments above whatever
//! is removed. So its output is cut into statements, which are put back in the file's order, and each statement that was
//! not edited gets its old bytes again.

use std::collections::{HashMap, HashSet};

use toml_edit::{Document, Item, Table, TomlError};

/// A heading, or a key with its value.
struct Statement<'a> {
    /// Its full key, which is unique in the document.
    key: String,
    is_heading: bool,
    /// Its lines, after the comments and the blank lines above it, which take the first `lead` bytes.
    text: &'a str,
    lead: usize,
}

impl Statement<'_> {
    fn comments(&self) -> Vec<&str> {
        self.text[..self.lead].lines().map(str::trim).filter(|line| !line.is_empty()).collect()
    }
}

/// Gathers each statement's key, whether it is a heading, and a byte of its last line.
fn find_ends(table: &Table, path: &str, ends: &mut Vec<(usize, String, bool)>) {
    if !table.is_dotted() {
        let heading = table.span().filter(|_| !path.is_empty() && !table.is_implicit());
        ends.extend(heading.map(|span| (span.start, path.to_owned(), true)));
        for (keys, value) in table.get_values() {
            let key = keys.iter().fold(path.to_owned(), |path, key| format!("{path}.{:?}", key.get()));
            ends.extend(value.span().map(|span| (span.end, key, false)));
        }
    }
    for (key, item) in table {
        match item {
            Item::Table(inner) => find_ends(inner, &format!("{path}.{key:?}"), ends),
            Item::ArrayOfTables(list) => {
                list.iter().enumerate().for_each(|(n, inner)| find_ends(inner, &format!("{path}.{key:?}.{n}"), ends));
            }
            _ => (),
        }
    }
}

/// A text's statements in order, and what follows the last.
fn statements(text: &str) -> Result<(Vec<Statement<'_>>, &str), TomlError> {
    let (mut ends, mut start) = (Vec::new(), 0);
    find_ends(Document::parse(text)?.as_table(), "", &mut ends);
    ends.sort();
    let all = Vec::from_iter(ends.into_iter().map(|(at, key, is_heading)| {
        let end = text[at..].find('\n').map_or(text.len(), |length| at + length + 1);
        let text = &text[std::mem::replace(&mut start, end)..end];
        let above =
            text.split_inclusive('\n').take_while(|line| line.trim().is_empty() || line.trim().starts_with('#'));
        Statement { key, is_heading, text, lead: above.map(str::len).sum() }
    }));
    Ok((all, &text[start..]))
}

fn with_newline(text: &str, newline: &str) -> String {
    text.replace("\r\n", "\n").replace('\n', newline)
}

/// `edited` in the layout of `original`. `printed` is how toml_edit printed `original` before the edit.
pub(super) fn keep(original: &str, printed: &str, edited: &str) -> Result<String, TomlError> {
    let ((old, tail), (printed, _), (new, _)) = (statements(original)?, statements(printed)?, statements(edited)?);
    let positions = HashMap::<_, _>::from_iter(old.iter().enumerate().map(|(n, it)| (&it.key, n)));
    let unedited = HashSet::<_>::from_iter(printed.iter().map(|it| (&it.key, it.text)));
    let (keys, comments): (HashSet<_>, HashSet<_>) = new.iter().map(|it| (&it.key, it.comments())).unzip();
    let newline = if 2 * original.matches("\r\n").count() > original.matches('\n').count() { "\r\n" } else { "\n" };

    // The comments above a removed statement go above the next one that stays.
    let (mut orphans, mut adopted) = (String::new(), HashMap::new());
    for statement in &old {
        if !statement.comments().is_empty() && !comments.contains(&statement.comments()) {
            orphans += &statement.text[..statement.lead];
        }
        if keys.contains(&statement.key) {
            adopted.insert(&statement.key, std::mem::take(&mut orphans));
        }
    }
    // Under each heading, a renamed statement stays where it was, and a new one follows the one that toml_edit put before it.
    let (mut section, mut position) = (0, 0);
    let mut ordered = Vec::from_iter(new.iter().enumerate().map(|(n, statement)| {
        section += usize::from(statement.is_heading);
        let renamed = printed.get(n).filter(|it| printed.len() == new.len() && !keys.contains(&it.key));
        position = positions
            .get(&statement.key)
            .or(renamed.and_then(|it| positions.get(&it.key)))
            .copied()
            .unwrap_or(position);
        ((section, !statement.is_heading, position), statement)
    }));
    ordered.sort_by_key(|it| it.0);

    let mut text = String::new();
    let mut write = |lines: &str| {
        if !lines.is_empty() && !text.is_empty() && !text.ends_with('\n') {
            text += newline;
        }
        text += lines;
    };
    for ((.., position), statement) in ordered {
        adopted.get(&statement.key).into_iter().for_each(|comments| write(comments));
        match positions.get(&statement.key).filter(|_| unedited.contains(&(&statement.key, statement.text))) {
            Some(&n) => write(old[n].text),
            None => {
                // It ends its lines as the statement that it replaces or follows does.
                let model = old.get(position).filter(|model| model.text.ends_with('\n'));
                let newline = model.map_or(newline, |model| if model.text.ends_with("\r\n") { "\r\n" } else { "\n" });
                let is_replaced = |model: &&Statement| model.key == statement.key || !keys.contains(&model.key);
                match model.filter(is_replaced).filter(|model| model.comments() == statement.comments()) {
                    Some(model) => write(&model.text[..model.lead]),
                    None => write(&with_newline(&statement.text[..statement.lead], newline)),
                }
                write(&with_newline(&statement.text[statement.lead..], newline));
            }
        }
    }
    write(&orphans);
    write(tail);
    Ok(text)
}
