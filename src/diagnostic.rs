//! Draws an error with the line that it is about.

use miette::{
    GraphicalReportHandler, LabeledSpan, MietteDiagnostic, MietteError, MietteSpanContents, Report, SourceCode,
    SourceSpan, SpanContents,
};

use crate::{
    error::{Error, Site},
    text::{is_unprintable, printable},
};

/// Bytes of a long line that are shown before the place, and from there on.
const BEFORE: usize = 70;
const FROM: usize = 80;

/// The part of one line around an error. A whole line could be a map's row, or a formula of 20,000 brackets.
struct Excerpt {
    name: String,
    text: String,
    line: usize,
    column: usize,
}

impl SourceCode for Excerpt {
    fn read_span<'a>(
        &'a self,
        _: &SourceSpan,
        _: usize,
        _: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        let (text, whole) = (self.text.as_bytes(), (0, self.text.len()).into());
        Ok(Box::new(MietteSpanContents::new_named(self.name.clone(), text, whole, self.line, self.column, 1)))
    }
}

fn excerpt(site: &Site) -> (Excerpt, LabeledSpan) {
    let (text, at) = (&site.source.text, site.span.start);
    let start = text.ceil_char_boundary(site.line_start().max(at.saturating_sub(BEFORE)));
    let line_end = text[at..].find(['\r', '\n']).map_or(text.len(), |length| at + length);
    let end = text.floor_char_boundary(line_end.min(at + FROM));
    let (line, column) = site.line_and_column();
    // Control characters are kept from the terminal, byte for byte so that the underline stays in place.
    let harmless = |c: char| if is_unprintable(c) && c != '\t' { "?".repeat(c.len_utf8()) } else { c.to_string() };
    let shown = text[start..end].chars().map(harmless).collect::<String>() + " ";
    let underline = LabeledSpan::new_primary_with_span(None, (at - start, (site.span.end.min(end) - at).max(1)));
    (Excerpt { name: printable(&site.source.name), text: shown, line, column }, underline)
}

/// In colour, if standard error is a terminal that has it.
pub(crate) fn for_terminal(error: &Error) -> String {
    draw(error, GraphicalReportHandler::new().with_wrap_lines(false))
}

/// For a font of fixed width.
pub(crate) fn plain(error: &Error) -> String {
    draw(error, GraphicalReportHandler::new_themed(miette::GraphicalTheme::none()).with_width(90))
}

fn draw(error: &Error, handler: GraphicalReportHandler) -> String {
    let mut diagnostic = MietteDiagnostic::new(printable(&error.message));
    diagnostic.help = error.help.as_deref().map(printable);
    let report = match error.site.as_ref().map(excerpt) {
        Some((excerpt, underline)) => Report::new(diagnostic.with_label(underline)).with_source_code(excerpt),
        None => Report::new(diagnostic),
    };
    let mut drawn = String::new();
    match handler.render_report(&mut drawn, report.as_ref()) {
        Ok(()) => drawn,
        Err(_) => printable(&format!("{error}\n")),
    }
}
