//! Tells a map's format from its content, and names the formats that are not read.

use std::{fmt, path::Path};

use quick_xml::{Reader, events::Event};
use serde::de::{Deserializer, IgnoredAny, MapAccess, Visitor};

use super::{ldtk, wkt};
use crate::error::{Error, Result, shorten};

const FORMATS: &str = "the formats that are read are DXF, GeoJSON, OpenStreetMap XML, WKT, Tiled (TMX or JSON), LDtk, PNG, \
    Moving AI `.map`, rows of `#` and `.`, and meshes whose names end in `.glb`, `.gltf` or `.obj`";
pub(super) const BINARY_DXF: &[u8] = b"AutoCAD Binary DXF\r\n\x1a\0";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    Text,
    Image,
    Tiled,
    Ldtk,
    Wkt,
    Dxf,
    GeoJson,
    Osm,
}

/// A format that is not read: its name, and what to do with such a file.
struct Foreign(String, &'static str);

const TO_DXF: &str = "export the plan as DXF";
const TO_GEOJSON: &str = "convert it to GeoJSON, as QGIS and `ogr2ogr` do";
const TO_OSM: &str = "get the area as OpenStreetMap XML, as `osmium cat` and Overpass's `[out:xml]` write it";
const TO_PNG: &str = "save it as a PNG with black walls";
const TO_GLTF: &str = "export the level as glTF";
const UNPACK: &str = "unpack it, and name the map that is inside";
const RENAME: &str = "give the file the name that its format usually has";
const CONVERT: &str = "convert it";

/// How files start, with their formats.
const SIGNATURES: [(&[u8], &str, &str); 22] = [
    (b"AC10", "a DWG drawing", TO_DXF),
    (b"AutoCAD DXB", "a DXB drawing", TO_DXF),
    (b"(DWF V", "a DWF drawing", TO_DXF),
    (b"%PDF", "a PDF", TO_DXF),
    (b"%!PS", "PostScript", TO_DXF),
    (b"ISO-10303-21", "an IFC or STEP model", TO_DXF),
    (b"3D Geometry File Format", "a Rhino model", TO_DXF),
    (b"\0\0\x27\x0a", "a shapefile", TO_GEOJSON),
    (b"SQLite format 3", "a GeoPackage or another SQLite database", TO_GEOJSON),
    (b"fgb\x03", "FlatGeobuf", TO_GEOJSON),
    (b"PAR1", "Parquet", TO_GEOJSON),
    (b"\x1e{", "a GeoJSON sequence", TO_GEOJSON),
    (b"Kaydara FBX", "an FBX model", TO_GLTF),
    (b"; FBX", "an FBX model", TO_GLTF),
    (b"solid", "an STL model", TO_GLTF),
    (b"ply", "a PLY model", TO_GLTF),
    (b"BLENDER", "a Blender file", TO_GLTF),
    (b"#usda", "a USD scene", TO_GLTF),
    (b"PXR-USDC", "a USD scene", TO_GLTF),
    (b"[gd_", "a Godot scene", TO_GLTF),
    (b"%YAML", "a Unity scene or other YAML", TO_GLTF),
    (b"glTF", "a glTF mesh whose name does not end in `.glb`", RENAME),
];

/// Formats that have no signature, or that of an archive, by how their names end.
const EXTENSIONS: [(&str, &str, &str); 14] = [
    ("kmz", "KMZ", TO_GEOJSON),
    ("dbf", "a shapefile's table", TO_GEOJSON),
    ("wkb", "WKB", "write it as WKT"),
    ("o5m", "OpenStreetMap O5M", TO_OSM),
    ("rvt", "a Revit model", TO_DXF),
    ("dgn", "a DGN drawing", TO_DXF),
    ("skp", "a SketchUp model", TO_DXF),
    ("stl", "an STL model", TO_GLTF),
    ("3ds", "a 3DS model", TO_GLTF),
    ("blend", "a Blender file", TO_GLTF),
    ("usdz", "a USD scene", TO_GLTF),
    ("umap", "an Unreal level", TO_GLTF),
    ("scn", "a Godot scene", TO_GLTF),
    ("tga", "a TGA picture", TO_PNG),
];

impl Format {
    /// In metres. An image's pixels may be tiny, since it is then traced to an outline and routes use coarser cells.
    pub fn smallest_cell(self) -> f64 {
        if self == Self::Image { 0.001 } else { 0.1 }
    }

    pub(super) fn of(path: &Path, bytes: &[u8]) -> Result<Self> {
        tell(path, bytes).map_err(|Foreign(name, advice)| {
            Error::input(format!("it is {name}, which madding does not read")).help(format!("{advice}; {FORMATS}"))
        })
    }
}

fn foreign<T>(name: impl Into<String>, advice: &'static str) -> Result<T, Foreign> {
    Err(Foreign(name.into(), advice))
}

fn tell(path: &Path, bytes: &[u8]) -> Result<Format, Foreign> {
    if bytes.starts_with(b"\x89PNG") {
        return Ok(Format::Image);
    }
    if bytes.starts_with(BINARY_DXF) {
        return Ok(Format::Dxf);
    }
    let text = encoding_rs::UTF_8.decode(bytes).0;
    let text = text.trim_start();
    let head = &text[..text.floor_char_boundary(4096)];
    if let Some(&(_, name, advice)) = SIGNATURES.iter().find(|it| head.as_bytes().starts_with(it.0)) {
        return foreign(name, advice);
    }
    let lines = Vec::from_iter(head.split(['\r', '\n']).map(str::trim).filter(|line| !line.is_empty()));
    match lines[..] {
        _ if head.starts_with('{') && ldtk::is_one(text.as_bytes()) => Ok(Format::Ldtk),
        _ if head.starts_with('{') => of_json(text),
        _ if head.starts_with('<') => of_xml(text),
        [first, ..] if first.starts_with("type") && lines.contains(&"map") => Ok(Format::Text),
        ["0", "SECTION", ..] | ["999", ..] => Ok(Format::Dxf),
        _ if wkt::starts(text.as_bytes()) && !is_header(&lines) => Ok(Format::Wkt),
        _ => {
            refuse_binary(path, bytes, head)?;
            of_text(head, &lines)
        }
    }
}

/// Whether the first line is that of a table.
fn is_header(lines: &[&str]) -> bool {
    let is_other = |line: &str| line.starts_with(['#', '.']) || line.contains(['(', '=']);
    lines.first().is_some_and(|line| line.contains([',', ';', '\t']) && !is_other(line))
}

fn refuse_binary(path: &Path, bytes: &[u8], head: &str) -> Result<(), Foreign> {
    use infer::MatcherType;
    if bytes.get(6..15) == Some(b"OSMHeader") {
        return foreign("OpenStreetMap PBF", TO_OSM);
    }
    let extension = path.extension().unwrap_or_default();
    let is_binary = head.contains('\0');
    if let Some(&(_, name, advice)) = EXTENSIONS.iter().find(|it| is_binary && extension.eq_ignore_ascii_case(it.0)) {
        return foreign(name, advice);
    }
    let Some(kind) = infer::get(bytes).filter(|kind| kind.matcher_type() != MatcherType::Text) else {
        return if is_binary { foreign("binary data of an unknown format", CONVERT) } else { Ok(()) };
    };
    let name = match kind.extension() {
        "jpg" => "JPEG".to_owned(),
        "tif" => "TIFF".to_owned(),
        "webp" => "WebP".to_owned(),
        "gz" => "gzip".to_owned(),
        other => other.to_uppercase(),
    };
    match kind.matcher_type() {
        MatcherType::Image => foreign(format!("a picture in {name} format"), TO_PNG),
        MatcherType::Archive => foreign(format!("a {name} archive"), UNPACK),
        _ => foreign(format!("a file in {name} format"), CONVERT),
    }
}

/// Where the first polygon in WKT starts.
fn polygon_in(text: &str) -> Option<usize> {
    let text = text.to_ascii_uppercase();
    let is_opened =
        |(at, word): &(usize, &str)| text[at + word.len()..].trim_start_matches([' ', 'Z', 'M']).starts_with('(');
    text.match_indices("POLYGON").find(is_opened).map(|found| found.0)
}

fn of_text(head: &str, lines: &[&str]) -> Result<Format, Foreign> {
    let has_line = |starts: &[&str]| lines.iter().any(|line| starts.iter().any(|start| line.starts_with(start)));
    let is_hex =
        |line: &&str| line.starts_with("010") && line.len() > 40 && line.bytes().all(|it| it.is_ascii_hexdigit());
    if has_line(&["format =", "format="]) {
        foreign("a scenario and not a map", "name the map's own file")
    } else if has_line(&["v ", "mtllib "]) {
        foreign("an OBJ mesh whose name does not end in `.obj`", RENAME)
    } else if head.starts_with('[') {
        foreign("a JSON list or the like", CONVERT)
    } else if let Some(polygon) = polygon_in(head) {
        match head[..polygon].contains([',', ';', '"', '\t']) {
            true => foreign("a table (CSV) with WKT in it", "put the polygons alone in a file, one on each line"),
            false => Ok(Format::Wkt),
        }
    } else if is_header(lines) {
        foreign("a table (CSV)", CONVERT)
    } else if lines.first().is_some_and(is_hex) {
        foreign("WKB", "write it as WKT, as `ST_AsText` does")
    } else if head.is_empty() || head.starts_with("type") || lines[0].contains('#') || head.starts_with(['.', '@']) {
        Ok(Format::Text)
    } else {
        foreign("text of an unknown format", CONVERT)
    }
}

/// XML that is damaged before its root is left to Tiled's reader, which says where.
fn of_xml(text: &str) -> Result<Format, Foreign> {
    let mut reader = Reader::from_str(text);
    let root = loop {
        match reader.read_event() {
            Ok(Event::Start(tag) | Event::Empty(tag)) => {
                break String::from_utf8_lossy(tag.local_name().as_ref()).into_owned();
            }
            Ok(Event::Eof) | Err(_) => return Ok(Format::Tiled),
            Ok(_) => {}
        }
    };
    match root.as_str() {
        "map" | "tileset" | "template" => Ok(Format::Tiled),
        "osm" => Ok(Format::Osm),
        "osmChange" => foreign("an OpenStreetMap change file", TO_OSM),
        "svg" => foreign("an SVG drawing", "export it as DXF, or as a PNG with black walls"),
        "kml" => foreign("KML", TO_GEOJSON),
        "gpx" => foreign("GPX", TO_GEOJSON),
        "FeatureCollection" | "CityModel" | "IndoorFeatures" => foreign("GML", TO_GEOJSON),
        "ifcXML" => foreign("an IFC model", TO_DXF),
        "COLLADA" => foreign("a COLLADA model", TO_GLTF),
        "html" | "HTML" => foreign("a web page (HTML)", "download the map itself, and not the page that shows it"),
        other => foreign(format!("XML whose root is `{}`", shorten(other)), CONVERT),
    }
}

/// JSON that is damaged before it shows its format is left to Tiled's reader, which says where.
fn of_json(text: &str) -> Result<Format, Foreign> {
    let mut top = TopLevel::default();
    let is_whole = serde_json::Deserializer::from_str(text).deserialize_map(&mut top).is_ok();
    let has = |keys: &[&str]| top.keys.iter().any(|key| keys.contains(&key.as_str()));
    match top.kind.as_str() {
        "Topology" => foreign("TopoJSON", TO_GEOJSON),
        "CityJSON" => foreign("CityJSON", TO_GEOJSON),
        "FeatureCollection" | "Feature" => Ok(Format::GeoJson),
        "map" | "tileset" | "template" | "world" => Ok(Format::Tiled),
        _ if has(&["geometryType", "spatialReference"]) => foreign("Esri JSON", TO_GEOJSON),
        _ if has(&["features", "geometry", "geometries", "coordinates"]) => Ok(Format::GeoJson),
        _ if has(&["osm3s"]) || (has(&["elements"]) && has(&["generator"])) => foreign("Overpass JSON", TO_OSM),
        _ if has(&["asset"]) => foreign("a glTF mesh whose name does not end in `.gltf`", RENAME),
        _ if has(&["ogmoVersion"]) => foreign("an Ogmo level", CONVERT),
        _ if has(&["layerInstances", "defs"]) => Ok(Format::Ldtk),
        _ if has(&["layers", "tilewidth", "tiledversion", "maps"]) || !is_whole => Ok(Format::Tiled),
        _ => foreign("JSON of an unknown kind", CONVERT),
    }
}

/// The keys of a JSON object and its `type`, as far as they can be read.
#[derive(Default)]
struct TopLevel {
    keys: Vec<String>,
    kind: String,
}

impl<'de> Visitor<'de> for &mut TopLevel {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        while let Some(key) = map.next_key::<String>()? {
            if key == "type" {
                self.kind = map.next_value()?;
            } else {
                self.keys.push(key);
                map.next_value::<IgnoredAny>()?;
            }
        }
        Ok(())
    }
}
