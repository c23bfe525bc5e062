//! Reads well-known text, in metres: the floor is everything in its polygons, less their holes.

mod split;

use std::{str::FromStr, sync::Arc};

use glam::DVec2;
use split::{CURVED, PLAIN, Splitter};
use wkt::{Wkt, types::Polygon};

use super::{Level, edition};
use crate::{
    error::{Error, Result, Source},
    text::figure,
    world::{
        Grid, MAX_COORDINATE, RADIUS,
        polygons::{self, Ring},
    },
};

const FORM: &str = "write the floor as `POLYGON ((0 0, 10 0, 10 5, 0 5, 0 0))`, with a further ring for each hole";
const PROJECT: &str = "its units must be metres, and not degrees; export it in a UTM zone, or as GeoJSON";

pub(super) fn starts(text: &[u8]) -> bool {
    let mut words = PLAIN.iter().chain(&CURVED).chain(&["SRID="]);
    words.any(|word| text.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word.as_bytes())))
}

pub(crate) fn read(source: &Arc<Source>) -> Result<Level> {
    let (mut rings, mut splitter) = (Vec::new(), Splitter::new(source));
    while let Some((text, site)) = splitter.next_geometry()? {
        let geometry =
            Wkt::from_str(&text).map_err(|why| site.error(format!("this is not valid WKT: {why}")).help(FORM))?;
        collect(&geometry, &mut rings).map_err(|error| error.at(&site))?;
    }
    let corners = || rings.iter().flat_map(|ring: &Ring| ring.points.iter().copied());
    let (origin, far) = (corners().fold(DVec2::INFINITY, DVec2::min), corners().fold(DVec2::NEG_INFINITY, DVec2::max));
    let size = far - origin;
    if rings.is_empty() {
        return Err(Error::input("it has no polygons").help(FORM));
    }
    let mut notes = Vec::from_iter(check_units(splitter.srid, origin, far)?);
    if size.min_element() < 2.0 * f64::from(RADIUS) {
        let message = format!("it is only {:.4} x {:.4} m, and no body fits", size.x, size.y);
        return Err(Error::input(message).help(PROJECT));
    }
    if let Some([low, high]) = splitter.heights.filter(|&heights| heights != [0.0; 2]) {
        let span = if low == high { figure(low) } else { format!("{} to {}", figure(low), figure(high)) };
        notes.push(format!("the map's heights ({span} m) are ignored, and its polygons make one flat floor"));
    }
    rings.iter_mut().flat_map(|ring| &mut ring.points).for_each(|point| *point -= origin);
    Ok(Level { origin, notes, ..Grid::within(polygons::merge(&rings, origin)?, size.as_vec2())?.into() })
}

/// Refuses coordinates that are surely degrees, and gives a note for those that may not be metres on the ground.
fn check_units(srid: Option<u32>, min: DVec2, max: DVec2) -> Result<Option<String>> {
    /// No site spans more degrees than this, and no floor fewer metres.
    const SPAN: f64 = 2.0;
    const EARTH_RADIUS: f64 = 6_378_137.0;
    let reach = min.abs().max(max.abs());
    let fits_degrees = reach.max_element() <= 180.0 && reach.min_element() <= 90.0 && (max - min).max_element() < SPAN;
    let note = match srid.unwrap_or(0) {
        // EPSG numbers its geographic systems from 4000.
        srid @ 4000..5000 if fits_degrees && !edition::is_first() => {
            return Err(Error::input(format!("its coordinates are longitude and latitude (SRID {srid})")).help(PROJECT));
        }
        0 if fits_degrees && reach.max_element() > SPAN => {
            "the map's coordinates look like longitude and latitude, but are read as metres".to_owned()
        }
        // None, and the UTM zones of ETRS89, NAD83 and WGS 84.
        0 | 25828..=25838 | 26901..=26923 | 32601..=32660 | 32701..=32760 => return Ok(None),
        3857 | 900_913 => format!(
            "the map is in Web Mercator, whose lengths here are {:.2} times the true ones; export it in a UTM zone",
            (min.midpoint(max).y / EARTH_RADIUS).cosh()
        ),
        srid => format!("the map's coordinates are read as metres, whatever the units of SRID {srid}"),
    };
    Ok(Some(note))
}

fn collect(geometry: &Wkt, rings: &mut Vec<Ring>) -> Result<()> {
    let mut add = |polygon: &Polygon| {
        for (n, ring) in polygon.rings().iter().enumerate().filter(|ring| !ring.1.coords().is_empty()) {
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
        Wkt::Point(point) if point.coord().is_none() => return Ok(()),
        Wkt::MultiPoint(all) if all.points().iter().all(|point| point.coord().is_none()) => return Ok(()),
        Wkt::LineString(line) if line.coords().is_empty() => return Ok(()),
        Wkt::MultiLineString(all) if all.line_strings().iter().all(|line| line.coords().is_empty()) => return Ok(()),
        Wkt::Point(_) | Wkt::MultiPoint(_) => "POINT",
        Wkt::LineString(_) | Wkt::MultiLineString(_) => "LINESTRING",
    };
    Err(Error::input(format!("a {kind} has no area, and is neither floor nor wall"))
        .help("remove it, or make it a thin hole in the floor's polygon"))
}
