//! The one error type, and the places in users' files that errors point at.

use std::{
    fmt,
    ops::Range,
    path::{Path, PathBuf},
    sync::Arc,
};

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// Who has to act on an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A scenario, map, path or option is wrong, or asks for more than the adapter holds.
    Input,
    /// The GPU failed or is missing.
    Gpu,
}

/// A failure, with the place in the input that caused it and a way out where there is one.
#[derive(Clone, Debug)]
pub struct Error {
    kind: ErrorKind,
    pub(crate) message: String,
    pub(crate) help: Option<String>,
    pub(crate) site: Option<Site>,
}

impl Error {
    /// Whether the input or the GPU is at fault.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    pub(crate) fn input(message: impl Into<String>) -> Self {
        Self { kind: ErrorKind::Input, message: message.into(), help: None, site: None }
    }

    pub(crate) fn gpu(message: impl Into<String>) -> Self {
        Self { kind: ErrorKind::Gpu, ..Self::input(message) }
    }

    pub(crate) fn help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    pub(crate) fn at(mut self, site: &Site) -> Self {
        self.site = Some(site.clone());
        self
    }

    /// Says what failed before why.
    pub(crate) fn prefixed(self, what: impl fmt::Display) -> Self {
        Self { message: format!("{what}: {}", self.message), ..self }
    }

    /// For one that has no place yet: says what failed before why, and gives it this place.
    pub(crate) fn because(self, what: impl fmt::Display, site: &Site) -> Self {
        if self.site.is_some() { self } else { self.prefixed(what).at(site) }
    }

    /// Suggests the known name most like `name`, or lists them when none is close.
    pub(crate) fn suggest<S: AsRef<str>>(self, name: &str, known: impl IntoIterator<Item = S>) -> Self {
        const CLOSE: f64 = 0.55;
        const LISTED: usize = 30;
        let known: Vec<S> = known.into_iter().collect();
        let name = shorten(name).to_lowercase();
        let likeness = |other: &str| strsim::normalized_damerau_levenshtein(&name, &other.to_lowercase());
        let names = || known.iter().map(AsRef::as_ref);
        match names().max_by(|a, b| likeness(a).total_cmp(&likeness(b))) {
            Some(best) if likeness(best) >= CLOSE => self.help(format!("did you mean `{best}`?")),
            Some(_) => {
                let listed: Vec<&str> = names().take(LISTED).collect();
                let more = if known.len() > LISTED { ", ..." } else { "" };
                self.help(format!("use one of: {}{more}", listed.join(", ")))
            }
            None => self,
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(site) = &self.site {
            let (line, column) = site.line_and_column();
            write!(f, "{}:{}:{}: ", site.source.name, line + 1, column + 1)?;
        }
        f.write_str(&self.message)?;
        self.help.iter().try_for_each(|help| write!(f, "\nhelp: {help}"))
    }
}

impl std::error::Error for Error {}

/// Cuts a user's text to a length that a message can quote, with control characters escaped.
pub(crate) fn shorten(text: &str) -> String {
    const QUOTED: usize = 64;
    let shown = |c: char| if c.is_control() { c.escape_default().to_string() } else { c.to_string() };
    let more = if text.chars().nth(QUOTED).is_some() { "..." } else { "" };
    text.chars().take(QUOTED).map(shown).collect::<String>() + more
}

/// A text that a user wrote: a file, or one command-line option.
pub(crate) struct Source {
    pub name: String,
    pub text: String,
    /// Paths in the text are relative to this.
    pub folder: PathBuf,
}

/// Without the text, which an unwrapped error would print whole.
impl fmt::Debug for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Source").field(&self.name).finish()
    }
}

impl Source {
    pub fn new(name: impl Into<String>, text: &str, folder: impl Into<PathBuf>) -> Arc<Self> {
        let text = text.strip_prefix('\u{feff}').unwrap_or(text).to_owned();
        Arc::new(Self { name: name.into(), text, folder: folder.into() })
    }

    pub fn of_file(path: &Path, bytes: Vec<u8>) -> Result<Arc<Self>, String> {
        // A byte order mark, as Windows writes for UTF-16, overrides the encoding.
        let (text, encoding, is_damaged) = encoding_rs::UTF_8.decode(&bytes);
        if is_damaged {
            let line =
                text.chars().take_while(|&c| c != char::REPLACEMENT_CHARACTER).filter(|&c| c == '\n').count() + 1;
            return Err(format!("line {line} is not {} text; save the file as UTF-8", encoding.name()));
        }
        Ok(Self::new(path.display().to_string(), &text, path.parent().unwrap_or(path)))
    }

    pub fn site(self: &Arc<Self>, span: Range<usize>) -> Site {
        let span = self.text.floor_char_boundary(span.start)..self.text.ceil_char_boundary(span.end);
        Site { source: Arc::clone(self), span }
    }
}

/// A stretch of a [`Source`], in bytes.
#[derive(Clone, Debug)]
pub(crate) struct Site {
    pub source: Arc<Source>,
    pub span: Range<usize>,
}

impl Site {
    pub fn error(&self, message: impl Into<String>) -> Error {
        Error::input(message).at(self)
    }

    pub fn line_start(&self) -> usize {
        self.source.text[..self.span.start].rfind('\n').map_or(0, |newline| newline + 1)
    }

    /// Both count from 0; the column is in characters.
    pub fn line_and_column(&self) -> (usize, usize) {
        let before = &self.source.text[..self.span.start];
        (before.matches('\n').count(), before[self.line_start()..].chars().count())
    }
}
