//! Cuts a text into single geometries with two coordinates a point, which is what the crate `wkt` reads. Given more, it
//! would stop after the first without a word, refuse PostGIS's extensions, and follow nesting until the stack ran out.

use std::{ops::Range, sync::Arc};

use super::FORM;
use crate::{
    error::{Error, Result, Site, Source, shorten},
    world::maps::edition,
};

pub(super) const PLAIN: [&str; 7] =
    ["POLYGON", "MULTIPOLYGON", "GEOMETRYCOLLECTION", "POINT", "MULTIPOINT", "LINESTRING", "MULTILINESTRING"];
/// The curves and surfaces of SQL/MM, which are refused by name.
pub(super) const CURVED: [&str; 8] = [
    "CURVEPOLYGON",
    "CIRCULARSTRING",
    "COMPOUNDCURVE",
    "MULTICURVE",
    "MULTISURFACE",
    "POLYHEDRALSURFACE",
    "TRIANGLE",
    "TIN",
];
const DEEPEST: usize = 32;

pub(super) struct Splitter<'a> {
    source: &'a Arc<Source>,
    /// In bytes.
    at: usize,
    /// The coordinate system that the text has named so far.
    pub srid: Option<u32>,
    /// The lowest and the highest z so far.
    pub heights: Option<[f64; 2]>,
}

/// The geometry that is being read.
#[derive(Default)]
struct Geometry {
    text: String,
    depth: usize,
    /// Whether a third number is a measure, and no height.
    is_measured: bool,
    /// How many numbers the current point has so far, and how many the one before it in its ring had.
    numbers: usize,
    dimensions: Option<usize>,
}

impl<'a> Splitter<'a> {
    pub fn new(source: &'a Arc<Source>) -> Self {
        Self { source, at: 0, srid: None, heights: None }
    }

    /// The next geometry's plain text, and where it is in the source.
    pub fn next_geometry(&mut self) -> Result<Option<(String, Site)>> {
        let (mut geometry, mut start) = (Geometry::default(), self.at);
        // The first edition ended a geometry only at a bracket, and so lost whichever followed an empty one.
        let is_first_edition = edition::is_first();
        while let Some(span) = self.next_token() {
            let token = &self.source.text[span.clone()];
            if geometry.text.is_empty() {
                start = span.start;
            }
            let taken = match token {
                ";" if is_first_edition => {
                    geometry.text.clear();
                    continue;
                }
                "," | ";" if geometry.text.is_empty() => continue,
                "(" | ")" | "," => geometry.add_mark(token),
                _ if is_first_edition => {
                    geometry.text.extend([token, " "]);
                    continue;
                }
                _ => self.add_word(token, &mut geometry),
            };
            taken.map_err(|error| error.at(&self.source.site(span.clone())))?;
            if geometry.depth == 0 && (token == ")" || token.eq_ignore_ascii_case("EMPTY")) {
                return Ok(Some((geometry.text, self.source.site(start..span.end))));
            }
        }
        let end = self.source.text.trim_end().len();
        if geometry.depth > 0 {
            let error = self.source.site(end - 1..end).error("the text ends with brackets still open");
            return Err(error.help("the file seems cut off; export it again"));
        }
        Ok((!geometry.text.is_empty()).then(|| (geometry.text, self.source.site(start..end))))
    }

    /// A mark, or a word or a number.
    fn next_token(&mut self) -> Option<Range<usize>> {
        let rest = self.source.text[self.at..].trim_start();
        let start = self.source.text.len() - rest.len();
        let length = rest.find(|c: char| c.is_whitespace() || matches!(c, '(' | ')' | ',' | ';'));
        self.at = start + length.map_or(rest.len(), |length| length.max(1));
        (!rest.is_empty()).then_some(start..self.at)
    }

    fn add_word(&mut self, word: &str, geometry: &mut Geometry) -> Result<()> {
        if let Some(number) = word.parse::<f64>().ok().filter(|_| geometry.depth > 0) {
            geometry.numbers += 1;
            match geometry.numbers {
                1 | 2 => geometry.text.extend([word, " "]),
                3 if !geometry.is_measured && number.is_finite() => {
                    let [low, high] = self.heights.unwrap_or([number; 2]);
                    self.heights = Some([low.min(number), high.max(number)]);
                }
                _ => {}
            }
            return Ok(());
        }
        let upper = word.to_ascii_uppercase();
        if let Some(srid) = upper.strip_prefix("SRID=").and_then(|srid| srid.parse::<i32>().ok()) {
            // Older versions of PostGIS write -1 for none.
            let srid = u32::try_from(srid).ok().filter(|&srid| srid > 0);
            if let Some((first, second)) = self.srid.zip(srid).filter(|both| both.0 != both.1) {
                return Err(Error::input(format!("it mixes the coordinate systems {first} and {second}"))
                    .help("export all of it in one"));
            }
            self.srid = self.srid.or(srid);
            return Ok(());
        }
        let (kind, tag) = upper.split_at(upper.trim_end_matches(['Z', 'M']).len());
        if CURVED.contains(&kind) {
            return Err(Error::input(format!("a {kind} is not read"))
                .help("export it as plain polygons, as `ogr2ogr -nlt MULTIPOLYGON` does"));
        }
        if !(PLAIN.contains(&kind) || ["EMPTY", "LINEARRING", ""].contains(&kind)) {
            return Err(Error::input(format!("`{}` is not WKT", shorten(word))).help(format!("remove it, or {FORM}")));
        }
        // The parts of a collection need not repeat its tag.
        if !tag.is_empty() {
            geometry.is_measured = tag == "M";
        }
        if !kind.is_empty() {
            geometry.text.extend([kind, " "]);
        }
        Ok(())
    }
}

impl Geometry {
    fn add_mark(&mut self, mark: &str) -> Result<()> {
        let numbers = std::mem::take(&mut self.numbers);
        if numbers > 0 {
            let expected = *self.dimensions.get_or_insert(numbers);
            if numbers == 1 {
                return Err(Error::input("this point has only one coordinate")
                    .help("write decimals with a point, as in `2.5`, since a comma ends a point"));
            }
            if numbers > 4 || numbers != expected {
                let wanted = if expected > 4 { "2 to 4".to_owned() } else { expected.to_string() };
                return Err(Error::input(format!("this point has {numbers} coordinates, and should have {wanted}"))
                    .help("put a comma between two points, and write decimals with a point, as in `2.5`"));
            }
        }
        match mark {
            "(" if self.depth == DEEPEST => return Err(Error::input("the brackets are nested too deeply").help(FORM)),
            ")" if self.depth == 0 => return Err(Error::input("this bracket closes nothing").help(FORM)),
            "(" => (self.depth, self.dimensions) = (self.depth + 1, None),
            ")" => (self.depth, self.dimensions) = (self.depth - 1, None),
            _ => {}
        }
        self.text += mark;
        Ok(())
    }
}
