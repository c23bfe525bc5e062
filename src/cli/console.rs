//! All that the command prints. A failure to print never stops it, and no control character from a file gets through.

use std::{
    io::{self, Write},
    sync::OnceLock,
};

use crate::{
    diagnostic,
    error::{Error, Result},
    text::printable,
};

/// Why standard output first failed.
static LOSS: OnceLock<String> = OnceLock::new();

/// Prints a result on standard output. See [`check_printed`].
pub(super) fn print(text: &str) {
    remember(writeln!(io::stdout(), "{}", printable(text)));
}

/// Takes the outcome of a write to standard output.
pub(super) fn remember(written: io::Result<()>) {
    // A reader such as `head` may have closed the pipe early, which is no error.
    if let Some(error) = written.err().filter(|error| error.kind() != io::ErrorKind::BrokenPipe) {
        LOSS.get_or_init(|| error.to_string());
    }
}

/// Fails if any result was lost. It is asked at the end, when the command has written its files.
pub(super) fn check_printed() -> Result<()> {
    LOSS.get().map_or(Ok(()), |why| Err(Error::input(format!("cannot write to standard output: {why}"))))
}

/// Prints a line on standard error. If that fails, there is nowhere left to say so.
pub(super) fn say(line: &str) {
    let _ = writeln!(io::stderr(), "{}", printable(line));
}

pub(super) fn note(note: &str) {
    say(&format!("note: {}", note.replace('\n', " ")));
}

pub(super) fn complain(error: &Error) {
    let _ = write!(io::stderr(), "{}", diagnostic::for_terminal(error));
}
