//! Maps from Tiled.

pub mod tilesets;

use std::io::Write;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::{
    Compression,
    write::{GzEncoder, ZlibEncoder},
};
use madding::Overrides;
use serde_json::{Value, json};

use crate::{floor_plans::notes, support::*};

/// 4 x 3. The second wall is flipped, and the third turned as well.
const TILES: [u32; 12] = [1, 0, 0, 0, 0, 0, 2_147_483_649, 0, 0, 0, 0, 0xe000_0002];
const CSV: &str = "<data encoding='csv'>1,0,0,0,\n0,0,2147483649,0,\n0,0,0,3758096386</data>";

fn packed(tiles: &[u32], compression: &str) -> String {
    let bytes = Vec::from_iter(tiles.iter().flat_map(|tile| tile.to_le_bytes()));
    let mut out = Vec::new();
    match compression {
        "zlib" => ZlibEncoder::new(&mut out, Compression::fast()).write_all(&bytes).unwrap(),
        "gzip" => GzEncoder::new(&mut out, Compression::fast()).write_all(&bytes).unwrap(),
        "zstd" => out = ruzstd::encoding::compress_to_vec(&bytes[..], ruzstd::encoding::CompressionLevel::Fastest),
        _ => out = bytes,
    }
    BASE64_STANDARD.encode(out)
}

fn tmx(inner: &str) -> String {
    format!(
        "<?xml version='1.0'?>\n<map orientation='orthogonal' width='4' height='3' tilewidth='16' tileheight='16'>{inner}</map>"
    )
}

fn layer(name: &str, data: &str) -> String {
    format!("<layer name='{name}' width='4' height='3'>{data}</layer>")
}

fn tmj(data: Value, compression: &str) -> String {
    let layer =
        json!({ "type": "tilelayer", "name": "a", "width": 4, "height": 3, "data": data, "compression": compression });
    json!({ "orientation": "orthogonal", "width": 4, "height": 3, "tilewidth": 8, "tileheight": 8, "layers": [layer] })
        .to_string()
}

fn compressed(tiles: &[u32], compression: &str) -> String {
    tmx(&layer(
        "a",
        &format!("<data encoding='base64' compression='{compression}'>\n  {}\n</data>", packed(tiles, compression)),
    ))
}

/// One map in every form that Tiled can save it in.
pub fn encodings() -> Vec<String> {
    let elements = TILES.map(|tile| if tile == 0 { "<tile/>".to_owned() } else { format!("<tile gid='{tile}'/>") });
    let plain = [
        tmx(&layer("a", CSV)),
        tmx(&layer("a", &format!("<data>{}</data>", elements.concat()))),
        tmj(json!(TILES), ""),
    ];
    let both = |compression| [compressed(&TILES, compression), tmj(json!(packed(&TILES, compression)), compression)];
    plain.into_iter().chain(["", "zlib", "gzip", "zstd"].into_iter().flat_map(both)).collect()
}

pub fn with_objects() -> String {
    let objects = "<object name='hall' x='0' y='16' width='32' height='32'/>\
        <object name='gate' x='48' y='0'><polygon points='0,0 16,0 16,16'/></object>\
        <object name='pond' x='16' y='0' width='32' height='16'><ellipse/></object>\
        <object name='wells' x='8' y='40'><point/></object><object name='wells' x='24' y='40'><point/></object>\
        <object name='off the map' x='-99' y='-99' width='1' height='1'/>";
    tmx(&(layer("a", CSV) + &format!("<objectgroup name='things'>{objects}</objectgroup>")))
}

#[test]
fn every_encoding_gives_the_same_walls_and_flipped_tiles_are_walls_too() {
    let folder = Folder::new();
    for map in encodings() {
        assert_eq!(folder.level(&map, "cell = 2").area(), 4.0 * 9.0, "{map}");
        assert_eq!([[5.0, 3.0], [7.0, 5.0], [3.0, 5.0]].map(|at| folder.has_floor(at)), [false, false, true], "{map}");
    }
}

#[test]
fn an_infinite_map_keeps_its_negative_coordinates() {
    let chunk = |x, tiles| format!("<chunk x='{x}' y='-2' width='2' height='2'>{tiles}</chunk>");
    let data = format!("<data encoding='csv'>{}{}</data>", chunk(-4, "0,7,0,0"), chunk(2, "0,0,0,7"));
    let folder = Folder::new();
    folder.level(tmx(&layer("a", &data)).replace("<map ", "<map infinite='1' "), "");
    assert_eq!(folder.check("s.toml")["world"], json!({ "bounds": [-4.0, -2.0, 4.0, 0.0], "walkable_area": 14.0 }));
    assert_eq!([[-2.5, -1.5], [3.5, -0.5], [-2.5, -0.5]].map(|at| folder.has_floor(at)), [false, false, true]);
}

#[test]
fn an_unclear_wall_layer_is_never_guessed_and_the_error_lists_them_all() {
    let full = format!("<data encoding='csv'>{}0</data>", "1,".repeat(11));
    let map = tmx(&format!(
        "{}<group name='up'><group name='in'>{}</group></group>",
        layer("Grass", &full),
        layer("Trees", CSV)
    ));
    let folder = Folder::new();
    for keys in ["", "walls = 'Tress'"] {
        folder.level(&map, keys).refuse("check s.toml", &["\"Grass\"", "\"up/in/Trees\""]);
    }
    for (walls, area) in
        [("'Trees'", 9.0), ("'up/in/Trees'", 9.0), ("'up'", 9.0), ("'Grass'", 1.0), ("['Grass', 'Trees']", 0.0)]
    {
        assert_eq!(folder.level(&map, &format!("walls = {walls}")).area(), area, "{walls}");
    }
    assert_eq!(folder.level(map.replace("Trees", "Collision"), "").area(), 9.0);
}

#[test]
fn a_property_of_an_external_tileset_says_which_tiles_are_wall() {
    let folder = Folder::new();
    let map = tmx(&("<tileset firstgid='1' source='sets/town.tsx'/>".to_owned() + &layer("a", CSV)));
    assert_eq!(folder.level(&map, "").area(), 9.0, "a layer alone needs no tileset");
    folder.level(&map, "walls.property = 'collides'").refuse("check s.toml", &["town.tsx"]);
    let tile = |id, on| {
        format!("<tile id='{id}'><properties><property name='collides' type='bool' value='{on}'/></properties></tile>")
    };
    folder.write(
        "sets/town.tsx",
        format!("<tileset><image source='missing.png'/>{}{}</tileset>", tile(0, true), tile(1, false)),
    );
    for walls in ["'collides'", "{ layer = 'a', property = 'collides' }"] {
        assert_eq!(folder.level(&map, &format!("walls = {walls}")).area(), 10.0);
    }
}

#[test]
fn named_objects_are_places() {
    let folder = Folder::new();
    let uses = "cell = 3\n[places]\ngate.exit = true\n[groups.all]\ncount = 12\nspawn = 'hall'\nown.well = 'wells'\n[actions.leave]\ngo = 'gate'\nscore = 1";
    folder.level(with_objects(), uses);
    assert_eq!(folder.check("s.toml")["objects"], json!(["hall", "gate", "pond", "wells", "off the map"]));
    folder.succeed("run s.toml --seconds 0 --out start");
    assert!(folder.csv("start/agents.csv").iter().all(|row| number(row, "x") < 6.0 && number(row, "y") > 3.0));
    folder.succeed("run s.toml --seconds 40 --out end");
    for row in folder.csv("end/agents.csv") {
        assert!(number(&row, "left_at") > 0.0 && number(&row, "x") - 9.0 > number(&row, "y") - 0.01, "{row:?}");
        assert!([[1.5, 7.5], [4.5, 7.5]].contains(&[number(&row, "well.x"), number(&row, "well.y")]));
    }
    folder.refuse("check s.toml --set actions.leave.go=pnod", &["did you mean `pond`"]);
}

#[test]
fn a_layer_of_objects_can_be_the_walls() {
    let folder = Folder::new();
    let turned =
        "<objectgroup name='Collision'><object x='48' y='0' width='32' height='8' rotation='90'/></objectgroup>";
    assert_near(folder.level(tmx(&(layer("a", CSV) + turned)), "cell = 2").area(), 48.0 - 4.0, 1e-3);
    assert_eq!([[5.5, 3.0], [6.5, 3.0]].map(|at| folder.has_floor(at)), [false, true]);
}

#[test]
fn an_isometric_map_is_read_from_above_and_other_grids_are_refused_by_name() {
    let folder = Folder::new();
    // On both axes, an isometric map's objects count in the height of a tile.
    let map = with_objects().replace("orthogonal", "isometric").replace("tilewidth='16'", "tilewidth='32'");
    folder.level(map, "[groups.all]\ncount = 2\nown.well = 'wells'").succeed("run s.toml --seconds 0 --out out");
    assert_eq!(folder.csv("out/agents.csv").iter().map(|row| number(row, "well.x")).sum::<f64>(), 0.5 + 1.5);
    assert!(folder.area() == 9.0 && !folder.has_floor([2.5, 1.5]));
    for kind in ["hexagonal", "staggered"] {
        folder.level(with_objects().replace("orthogonal", kind), "").refuse("check s.toml", &[kind]);
    }
}

#[test]
fn a_map_past_the_limits_is_refused_before_it_is_unpacked() {
    let folder = Folder::new();
    for compression in ["zlib", "gzip", "zstd"] {
        folder
            .level(compressed(&vec![0; 1 << 20], compression), "")
            .refuse("check s.toml", &["more tiles than its size"]);
    }
    folder.level(compressed(&TILES[..11], "zlib"), "").refuse("check s.toml", &["11 tiles"]);
    folder
        .level(tmx(&layer("a", CSV)).replace("width='4'", "width='2000000000'"), "")
        .refuse("check s.toml", &["8192"]);
    let largest = tmx(&layer("a", CSV).repeat(3)).replace("width='4' height='3'", "width='8192' height='8192'");
    folder.level(largest, "walls = 'a'").refuse("check s.toml", &["unpack to more than the limit"]);
    folder.level(tmx(&"<group>".repeat(100_000)), "").refuse("check s.toml", &["nested too deeply"]);
}

#[test]
fn a_tile_object_on_an_isometric_map_stands_on_the_cell_that_it_is_drawn_on() {
    run_case("files/isometric-objects", &Overrides::new());
    let folder = Folder::new();
    // The picture's bottom edge has its middle at the front corner of the cell (2, 2) each time.
    for (keys, object, wanted) in [
        ("", "x='48' y='48' width='32' height='48'", [2.5, 2.5]),
        ("objectalignment='bottomleft'", "x='40' y='56' width='32' height='48'", [2.5, 2.5]),
        ("objectalignment='center'", "x='24' y='24' width='32' height='48'", [2.5, 2.5]),
        ("objectalignment='top'", "x='0' y='0'", [2.5, 2.5]),
        ("", "x='48' y='48' width='16' height='48'", [2.75, 2.75]),
    ] {
        let map = tmx(&format!(
            "<tileset firstgid='1' tilewidth='32' tileheight='48' {keys}/>{}\
             <objectgroup><object name='tree' gid='1' {object}/></objectgroup>",
            layer("a", "<data encoding='csv'>1,0,0,0,0,0,0,0,0,0,0,0</data>")
        ));
        let map = map.replace("orthogonal", "isometric").replacen("tilewidth='16'", "tilewidth='32'", 1);
        folder.level(map, "[groups.all]\ncount = 1\nown.shade = 'tree'").succeed("run s.toml --seconds 0 --out out");
        let row = &folder.csv("out/agents.csv")[0];
        assert_eq!([number(row, "shade.x"), number(row, "shade.y")], wanted, "{keys} {object}");
    }
}

#[test]
fn what_is_skipped_or_guessed_is_noted() {
    let folder = Folder::new();
    let walls = layer("Walls", CSV);
    assert_eq!(notes(folder.level(tmx(&walls), "")), "");
    let large = "<tileset firstgid='1' tilewidth='32' tileheight='32'/>";
    let label =
        "<objectgroup name='b'><object x='16' width='32' height='16'><text>Keep out</text></object></objectgroup>";
    for (inner, keys, note, area) in [
        (layer("a", CSV), "", "layer `a` is taken for its walls", 9.0),
        (format!("{walls}<imagelayer name='sky'/>"), "", "1 image layer", 9.0),
        (format!("{walls}{label}"), "", "1 unnamed object", 9.0),
        (format!("{walls}{label}"), "walls = ['Walls', 'b']", "text make no wall", 9.0),
        (walls.replace("<layer", "<layer offsetx='3'"), "", "rounded to whole tiles", 9.0),
        (walls.replace("<layer", "<layer offsetx='16'"), "", "1 wall tile outside the map", 10.0),
        (format!("{large}{walls}"), "", "larger than a cell", 9.0),
        (format!("<tileset firstgid='1' source='lost.tsx'/>{walls}"), "", "lost.tsx", 9.0),
    ] {
        let said = notes(folder.level(tmx(&inner), keys));
        assert!(said.contains(note) && folder.area() == area, "{inner}: {said}");
    }
    folder.level(tmx(&walls), "walls.value = 1").refuse("check s.toml", &["`walls.value` is not for a Tiled map"]);
}

mod real_maps {
    use crate::{ldtk::real_maps::run_town, real_maps::data, support::*};

    #[test]
    #[ignore = "needs MADDING_DATA"]
    fn the_desert_has_walls_of_brick_and_can_be_a_town() {
        let folder = Folder::new();
        folder.write("desert.tsx", std::fs::read(data("tiled/desert.tsx")).unwrap());
        let map = std::fs::read(data("tiled/desert.tmx")).unwrap();
        for keys in ["walls = 'Brick'", "walls.terrain = 'Brick'", ""] {
            // Three stretches of wall, 2 m thick.
            assert_eq!(folder.level(&map, keys).area(), 1600.0 - 2.0 * (9.0 + 13.0 + 11.0));
        }
        run_town(&folder, 190);
    }
}
