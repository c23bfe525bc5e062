//! Reads well-known text, in metres: the floor is everything in its polygons, less their holes.

use std::{ops::Range, str::FromStr, sync::Arc};

use glam::DVec2;
use wkt::{Wkt, types::Polygon};

use super::Level;
use crate::{
    error::{Error, Result, Source},
    world::{
        Grid, MAX_COORDINATE, RADIUS,
        polygons::{self, Ring},
    },
};

const FORM: &str = "write the floor as `POLYGON ((0 0, 10 0, 10 5, 0 5, 0 0))`, with a further ring for each hole";

pub(super) fn starts(text: &[u8]) -> bool {
    let words = ["polygon", "multi", "geometrycollection", "linestring", "point", "srid="];
    words.iter().any(|word| text.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word.as_bytes())))
}

pub(crate) fn read(source: &Arc<Source>) -> Result<Level> {
    let mut rings = Vec::new();
    for span in geometries(source)? {
        let site = source.site(span.clone());
        // PostGIS puts `SRID=25832;` first.
        let text = source.text[span].rsplit(';').next().unwrap_or_default();
        let geometry =
            Wkt::from_str(text).map_err(|why| site.error(format!("this is not valid WKT: {why}")).help(FORM))?;
        collect(&geometry, &mut rings).map_err(|error| error.at(&site))?;
    }
    let corners = || rings.iter().flat_map(|ring: &Ring| ring.points.iter().copied());
    let (origin, far) = (corners().fold(DVec2::INFINITY, DVec2::min), corners().fold(DVec2::NEG_INFINITY, DVec2::max));
    let size = far - origin;
    if rings.is_empty() {
        return Err(Error::input("it has no polygons").help(FORM));
    }
    if size.min_element() < 2.0 * f64::from(RADIUS) {
        let message = format!("it is only {:.4} x {:.4} m, and no body fits", size.x, size.y);
        return Err(Error::input(message).help("its units must be metres, and not degrees"));
    }
    rings.iter_mut().flat_map(|ring| &mut ring.points).for_each(|point| *point -= origin);
    Ok(Level { origin, ..Grid::within(polygons::merge(&rings, origin)?, size.as_vec2())?.into() })
}

/// Splits the text where its brackets balance. The parser would stop there without a word, and would follow
/// nested collections until the stack ran out.
fn geometries(source: &Arc<Source>) -> Result<Vec<Range<usize>>> {
    const DEEPEST: usize = 32;
    let text = source.text.trim_end();
    let after = |end: usize| text.len() - text[end..].trim_start().len();
    let (mut spans, mut start, mut depth) = (Vec::new(), after(0), 0usize);
    for (at, bracket) in text.match_indices(['(', ')']) {
        depth = if bracket == "(" { depth + 1 } else { depth.wrapping_sub(1) };
        if depth > DEEPEST {
            let message =
                if bracket == "(" { "the brackets are nested too deeply" } else { "this bracket closes nothing" };
            return Err(source.site(at..at + 1).error(message).help(FORM));
        }
        if depth == 0 {
            spans.push(start..at + 1);
            start = after(at + 1);
        }
    }
    if depth > 0 {
        let end = source.site(text.len() - 1..text.len());
        return Err(end
            .error("the text ends with brackets still open")
            .help("the file seems cut off; export it again"));
    }
    spans.extend((start < text.len()).then_some(start..text.len()));
    Ok(spans)
}

fn collect(geometry: &Wkt, rings: &mut Vec<Ring>) -> Result<()> {
    let mut add = |polygon: &Polygon| {
        for (n, ring) in polygon.rings().iter().enumerate() {
            let points: Vec<DVec2> = ring.coords().iter().map(|corner| DVec2::new(corner.x, corner.y)).collect();
            if !points.iter().all(|point| point.abs().cmple(DVec2::splat(MAX_COORDINATE)).all()) {
                return Err(
                    Error::input(format!("a coordinate is past {MAX_COORDINATE:e}")).help("its units must be metres")
                );
            }
            if points.len() < 3 {
                return Err(Error::input("a ring has fewer than three corners").help(FORM));
            }
            rings.push(Ring { points, is_hole: n > 0 });
        }
        Ok(())
    };
    let kind = match geometry {
        Wkt::Polygon(polygon) => return add(polygon),
        Wkt::MultiPolygon(all) => return all.polygons().iter().try_for_each(add),
        Wkt::GeometryCollection(all) => return all.geometries().iter().try_for_each(|part| collect(part, rings)),
        Wkt::Point(_) | Wkt::MultiPoint(_) => "POINT",
        Wkt::LineString(_) | Wkt::MultiLineString(_) => "LINESTRING",
    };
    Err(Error::input(format!("a {kind} has no area, and is neither floor nor wall"))
        .help("remove it, or make it a thin hole in the floor's polygon"))
}
