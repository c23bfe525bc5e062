//! Each reader of users' files is fed damaged ones. It may accept or refuse them, but must not panic or hang.

use fastrand::Rng;
use madding::{ErrorKind, Overrides, Scenario};
use png::ColorType;

use crate::{floor_plans, ldtk, maps, populations, shapes, support::*, tiled, waypoints};

const SPLINTERS: [&str; 20] = [
    "",
    "\n",
    "\r",
    "\0",
    "é",
    "-",
    "0",
    "9",
    "99999999999",
    "1e308",
    "NaN",
    "\"",
    "'",
    ",",
    ";",
    "(",
    ")",
    "<",
    "/>",
    "]",
];

fn damaged(whole: &[u8], rng: &mut Rng) -> Vec<u8> {
    let mut bytes = whole.to_vec();
    for _ in 0..rng.u32(1..=2) {
        let at = rng.usize(..=bytes.len());
        let span = at..(at + rng.usize(0..4)).min(bytes.len());
        let new = match rng.u32(..10) {
            0 => return bytes[..at].to_vec(),
            1 => vec![rng.u8(..)],
            2 => whole.iter().copied().skip(rng.usize(..whole.len())).take(rng.usize(..60)).collect(),
            _ => SPLINTERS[rng.usize(..SPLINTERS.len())].into(),
        };
        bytes.splice(span, new);
    }
    bytes
}

/// `body` reads the file `it`.
pub fn survives(samples: &[impl AsRef<[u8]>], rounds: usize, body: &str) {
    survives_as("it", samples, rounds, body);
}

fn survives_as(name: &str, samples: &[impl AsRef<[u8]>], rounds: usize, body: &str) {
    let (folder, mut rng) = (Folder::new(), Rng::with_seed(5));
    let path = folder.write("s.toml", format!("format = 1\n{body}"));
    let load = |bytes: &[u8]| {
        folder.write(name, bytes);
        Scenario::load(&path, &Overrides::new()).map(drop)
    };
    let mut refused = 0;
    for sample in samples {
        load(sample.as_ref()).unwrap();
        for error in (0..rounds).filter_map(|_| load(&damaged(sample.as_ref(), &mut rng)).err()) {
            assert!(error.kind() == ErrorKind::Input && error.to_string().contains("help:"), "{error}");
            refused += 1;
        }
    }
    assert!(refused > samples.len() * rounds / 3, "only {refused} were refused");
}

const ON_MAP: &str = "world.map = 'it'\ngroups.all.count = 1";

#[test]
fn text_maps() {
    survives(&[maps::MOVING_AI, "..#\n#..\n"], 1000, ON_MAP);
}

#[test]
fn tiled_maps() {
    survives(&tiled::encodings(), 400, ON_MAP);
    survives(
        &[tiled::with_objects()],
        1500,
        &format!("{ON_MAP}\nplaces = {{ hall = {{}}, gate = {{}}, pond = {{}}, wells = {{}} }}"),
    );
    survives(&[tiled::with_objects()], 1000, &format!("{ON_MAP}\nworld.walls = ['a', 'things']"));
}

#[test]
fn tilesets() {
    for (walls, rounds) in [("terrain = 'Brick'", 500), ("class = 'rock'", 300), ("shapes = true", 500)] {
        survives(&tiled::tilesets::embedded(), rounds, &format!("{ON_MAP}\nworld.walls.{walls}"));
    }
}

#[test]
fn ldtk_maps() {
    let uses = format!("{ON_MAP}\nplaces = {{ Gate = {{}}, Well = {{}} }}");
    survives(&ldtk::samples(), 1000, &uses);
}

#[test]
fn wkt() {
    let floor = "GEOMETRYCOLLECTION (POLYGON ((0 0, 9 0, 9 7, 0 7, 0 0), (2 2, 4 2.5, 2 6, 2 2)), MULTIPOLYGON (((8 1, 12 1, 12 3, 8 1))))";
    let postgis = "SRID=25832;POLYGON EMPTY\nSRID=25832;MULTIPOLYGON(EMPTY,((0 0 1,9 0 1,9 7 2,0 0 1)));";
    survives(&[floor, postgis], 1500, ON_MAP);
}

#[test]
fn png() {
    survives(
        &[floor_plans::plan(ColorType::Rgba, &[0, 0, 0, 255], &[0; 4])],
        1000,
        &format!("{ON_MAP}\nworld.cell = 0.05"),
    );
}

#[test]
fn tables() {
    let tables = [populations::TABLE.to_owned(), format!("\u{feff}Größe\n{}", populations::TABLE.replace(',', ";"))];
    survives(&tables, 1500, "world.size = [9, 9]\ngroups.all.traits = { file = 'it', scale = [1, 5] }");
}

#[test]
fn tables_of_waypoints() {
    survives(&[waypoints::TABLE], 2000, "world.size = [30, 9]\ngroups.all.count = 1\nwaypoints.file = 'it'");
}

#[test]
fn meshes() {
    let parts =
        [("floor", shapes::slab([0.0, 0.0, 4.0, 3.0], 0.0)), ("box", shapes::block([1.0, 1.0, 2.0, 2.0], [0.0, 1.0]))];
    let gltf = || shapes::gltf(&parts);
    let files = [shapes::obj(&parts).into_bytes(), shapes::embedded(gltf()).into_bytes(), shapes::glb(gltf())];
    for (name, file) in ["it.obj", "it.gltf", "it.glb"].into_iter().zip(files) {
        survives_as(name, &[file], 600, &ON_MAP.replace("it", name));
    }
}
