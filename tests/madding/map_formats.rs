//! Maps are told apart by their content, and any other format is refused by its name.

use madding::{Error, Overrides, Scenario};

use crate::support::*;

/// Loads a map with nobody on it. `keys` follow in `[world]`.
pub fn load(map: impl AsRef<[u8]>, keys: &str) -> Result<Scenario, Error> {
    let text = format!("format = 1\ngroups.none.count = 0\n[world]\nmap = 'it'\n{keys}");
    Scenario::parse(&text, &Overrides::new().file("it", map.as_ref()))
}

#[track_caller]
fn assert_says(text: &str, wanted: &[&str]) {
    wanted.iter().for_each(|part| assert!(text.contains(part), "no `{part}` in:\n{text}"));
}

#[track_caller]
pub fn assert_refused(map: impl AsRef<[u8]>, keys: &str, wanted: &[&str]) {
    assert_says(&load(map, keys).map(drop).unwrap_err().to_string(), wanted);
}

#[track_caller]
pub fn assert_noted(map: impl AsRef<[u8]>, keys: &str, wanted: &[&str]) {
    assert_says(&Vec::from_iter(load(map, keys).unwrap().notes()).join("\n"), wanted);
}

/// To a thousandth of a square metre.
#[track_caller]
pub fn area_of(map: impl AsRef<[u8]>, keys: &str) -> f64 {
    (Folder::new().level(map, keys).area() * 1e3).round() / 1e3
}

/// A text as Windows and old Macs save it.
pub fn resaved(text: &str) -> [Vec<u8>; 4] {
    let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let wide = |order: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(order).collect();
    [wide(u16::to_le_bytes), wide(u16::to_be_bytes), text.replace('\n', "\r").into(), marked.into()]
}

/// Runs `town` on a real plan, and gives what `check` says of it.
pub fn town_on(name: &str, agents: u32) -> serde_json::Value {
    let folder = Folder::new();
    folder.write("it", std::fs::read(crate::real_maps::data(name)).unwrap());
    folder.succeed(&format!("run town --map it --agents {agents} --seconds 20 --out out"));
    let walked = Vec::from_iter(folder.csv("out/agents.csv").iter().map(|agent| number(agent, "walked")));
    assert!(mean(&walked) > 2.0, "they walked {} m", mean(&walked));
    folder.check(&format!("town --map it --agents {agents}"))
}

const READ: &str = "DXF, GeoJSON, OpenStreetMap XML, WKT, Tiled";

fn case_file(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/tests/cases/files/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

#[test]
fn the_cases_are_read_or_refused_by_name() {
    for (name, format) in [("plan.jpg", "JPEG"), ("plan.svg", "SVG"), ("wkt-in-a-table.csv", "table (CSV) with WKT")] {
        assert_refused(case_file(name), "", &[format, READ]);
    }
    assert_eq!(area_of(case_file("plan.geojson"), ""), 50.0);
}

#[test]
fn other_formats_are_refused_by_name() {
    let files: [(&[u8], &str); 36] = [
        (b"AC1032\0\0\0\0", "DWG"),
        (b"%PDF-1.7\n", "PDF"),
        (b"ISO-10303-21;\nHEADER;", "IFC"),
        (b"\0\0\x27\x0a\0\0\0\0", "shapefile"),
        (b"SQLite format 3\0", "GeoPackage"),
        (b"<?xml version='1.0'?>\n<!-- a plan -->\n<kml xmlns='k'/>", "KML"),
        (b"<gpx></gpx>", "GPX"),
        (b"<ogr:FeatureCollection/>", "GML"),
        (b"<!DOCTYPE html>\n<html><body>", "web page"),
        (b"<osmChange/>", "change file"),
        (b"<geometry version='0.8'/>", "XML whose root is `geometry`"),
        (br#"{"arcs": [], "type": "Topology"}"#, "TopoJSON"),
        (br#"{"version": 0.6, "generator": "Overpass", "osm3s": {}, "elements": []}"#, "Overpass JSON"),
        (br#"{"geometryType": "esriGeometryPolygon", "features": []}"#, "Esri JSON"),
        (br#"{"asset": {"version": "2.0"}}"#, "`.gltf`"),
        (br#"{"rooms": 3}"#, "JSON of an unknown kind"),
        (b"[[0, 1], [1, 0]]", "JSON list"),
        (b"\0\0\0\x0d\x0a\x09OSMHeader\x18", "PBF"),
        (b"PK\x03\x04\x14\0\0\0", "ZIP archive"),
        (b"\x1f\x8b\x08\0\0\0", "gzip archive"),
        (b"GIF89a\x01\0", "GIF"),
        (b"BM\x36\0\0\0", "BMP"),
        (b"II*\0\x08\0\0\0\0\0\0\0", "TIFF"),
        (b"RIFF\0\0\0\0WEBPVP8 ", "WebP"),
        (b"Kaydara FBX Binary  \0", "FBX"),
        (b"solid level\nfacet normal 0 0 1", "STL"),
        (b"ply\nformat ascii 1.0", "PLY"),
        (b"BLENDER-v402", "Blender"),
        (b"[gd_scene format=3]", "Godot"),
        (b"%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:", "Unity"),
        (b"# Blender\nv 0 0 0\n", "`.obj`"),
        (b"point;x;y\n1;2;3", "table (CSV)"),
        (b"010300000001000000050000000000000000000000000000", "WKB"),
        (b"format = 1\n", "a scenario"),
        (b"// A polygon\n{}", "text of an unknown format"),
        (b"\x07\0\x93\x11", "binary data"),
    ];
    files.into_iter().for_each(|(bytes, name)| assert_refused(bytes, "", &[name, READ]));
    let folder = Folder::new();
    for (name, bytes, format) in [("a.kmz", &b"PK\x03\x04\0\0"[..], "KMZ"), ("a.STL", &[0; 84], "STL")] {
        folder.write(name, bytes);
        folder.refuse(&format!("check town --map {name}"), &[format]);
    }
}

#[test]
fn a_tileset_is_still_told_from_its_map() {
    for tileset in ["<tileset name='a'/>", r#"{"type": "tileset", "tilewidth": 8}"#] {
        assert_refused(tileset, "", &["tileset"]);
    }
}

#[test]
fn text_with_a_byte_order_mark_reads_the_same() {
    for (map, area) in [("###\n#..\n", 2.0), ("POLYGON ((0 0, 4 0, 4 3, 0 3, 0 0))\n", 12.0)] {
        resaved(map)[..2].iter().for_each(|bytes| assert_eq!(area_of(bytes, ""), area));
    }
}

#[test]
fn a_key_of_another_format_is_refused() {
    for key in ["walkable = 'a'", "level = 0", "coordinates = 'metres'", "crop = [0, 0, 1, 1]", "scale = 2"] {
        assert_refused("..\n..", key, &["is only for"]);
    }
}

#[test]
fn a_moving_ai_header_may_have_tabs() {
    assert_eq!(area_of("type\toctile\nheight\t2\nwidth\t3\nmap\n...\n.@.\n", ""), 5.0);
}
