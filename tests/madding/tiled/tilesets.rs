//! Walls that a tileset describes: by terrain, by tile and by collision shape.

use madding::{Overrides, Scenario};
use serde_json::{Value, json};

use super::{layer, tmx};
use crate::{floor_plans::notes, support::*};

const FLIP_X: u32 = 1 << 31;
const FLIP_Y: u32 = 1 << 30;
const TRANSPOSE: u32 = 1 << 29;

/// Tile 0 is sand, 1 is brick, and 2 has brick in its top right corner. Tile 3 is a rock, with a shape on its left.
const TSX: &str = "name='own' tilewidth='16' tileheight='16'>\
    <tile id='3' type='rock'><objectgroup><object x='0' y='0' width='4' height='8'/></objectgroup></tile>\
    <wangsets><wangset name='Ground'><wangcolor name='Sand'/><wangcolor name='Brick'/>\
    <wangtile tileid='0' wangid='0,1,0,1,0,1,0,1'/><wangtile tileid='1' wangid='0,2,0,2,0,2,0,2'/>\
    <wangtile tileid='2' wangid='0,2,0,1,0,1,0,1'/></wangset></wangsets></tileset>";
const GROUND: [u32; 12] = [2, 1, 1, 1, 1, 3, 1, 1, 1, 1, 1, 4];

fn tsj() -> Value {
    let corners = [[1, 1, 1, 1], [2, 2, 2, 2], [2, 1, 1, 1]].map(|[a, b, c, d]| [0, a, 0, b, 0, c, 0, d]);
    let tiles =
        Vec::from_iter(corners.iter().enumerate().map(|(id, wangid)| json!({ "tileid": id, "wangid": wangid })));
    json!({
        "firstgid": 1, "name": "own", "tilewidth": 16, "tileheight": 16,
        "tiles": [{ "id": 3, "class": "rock", "objectgroup": { "objects": [{ "x": 0, "y": 0, "width": 4, "height": 8 }] } }],
        "wangsets": [{ "name": "Ground", "colors": [{ "name": "Sand" }, { "name": "Brick" }], "wangtiles": tiles }],
    })
}

fn csv(tiles: [u32; 12]) -> String {
    layer("Ground", &format!("<data encoding='csv'>{}</data>", tiles.map(|tile| tile.to_string()).join(",")))
}

/// `tileset` starts within its tag.
fn with_tileset(tileset: &str, layers: &str) -> String {
    tmx(&format!("<tileset firstgid='1' {tileset}{layers}"))
}

fn as_json(tileset: Value) -> String {
    let layers = [json!({ "type": "tilelayer", "name": "Ground", "width": 4, "height": 3, "data": GROUND })];
    json!({
        "orientation": "orthogonal", "width": 4, "height": 3, "tilewidth": 16, "tileheight": 16,
        "tilesets": [tileset], "layers": layers,
    })
    .to_string()
}

pub fn embedded() -> [String; 2] {
    [with_tileset(TSX, &csv(GROUND)), as_json(tsj())]
}

/// A map with one tile, at column 1 and row 1.
fn lone(tile: u32) -> String {
    csv(std::array::from_fn(|n| if n == 5 { tile } else { 0 }))
}

/// With tiles of 8 m: the area of the walls, and whether a point, in tiles, is in one.
#[track_caller]
fn assert_walls(folder: &Folder, tiles: f64, [x, y]: [f64; 2]) {
    let map = folder.read("it");
    assert!((12.0 - folder.area() / 64.0 - tiles).abs() < 2e-3, "{} m2 in {map}", folder.area());
    assert!(!folder.has_floor([8.0 * x, 8.0 * y]), "no wall at {x}, {y} in {map}");
}

#[test]
fn walls_go_by_terrain_tile_class_or_shape_in_every_form_of_tileset() {
    let folder = Folder::new();
    folder.write("sets/own.tsx", format!("\u{feff}<tileset {}", TSX.replace("><", ">\r\n<")));
    folder.write("sets/own.tsj", tsj().to_string());
    let external = [
        with_tileset("source='sets/own.tsx'/>", &csv(GROUND)),
        as_json(json!({ "firstgid": 1, "source": "sets/own.tsj" })),
    ];
    for map in embedded().into_iter().chain(external) {
        for (walls, tiles) in [
            ("'Brick'", 1.25),
            ("{ terrain = 'Brick', shapes = false }", 2.0),
            ("{ terrain = 'Brick', class = 'rock' }", 1.375),
            ("{ tile = [1, 2] }", 2.0),
            ("{ class = 'rock', shapes = false }", 1.0),
            ("{ shapes = true }", 0.125),
        ] {
            assert_near(folder.level(&map, &format!("walls = {walls}")).area(), 12.0 - tiles, 1e-4);
        }
        let choices = ["no tile has the terrain `Brik`", "\"Sand\", \"Brick\"", "\"rock\"", "shapes=true"];
        folder.level(&map, "walls.terrain = 'Brik'").refuse("check s.toml", &choices);
    }
}

#[test]
fn terrains_of_older_versions_and_of_edges_are_read() {
    let folder = Folder::new();
    let old = "><terraintypes><terrain name='Sand'/><terrain name='Brick'/></terraintypes><tile id='2' terrain='0,1,,0'/></tileset>";
    let set = |inner: &str| format!("><wangsets><wangset name='Brick'>{inner}</wangset></wangsets></tileset>");
    let packed =
        set("<wangcornercolor name='Sand'/><wangcornercolor name='Brick'/><wangtile tileid='2' wangid='0x10101020'/>");
    let fence = set("<wangcolor name=''/><wangtile tileid='2' wangid='1,0,0,0,1,0,0,0'/>");
    for (tileset, tiles, at) in [(old, 0.25, [1.75, 1.25]), (&packed, 0.25, [1.75, 1.25]), (&fence, 0.5, [1.5, 1.1])] {
        assert_walls(folder.level(with_tileset(tileset, &lone(3)), "cell = 8\nwalls.terrain = 'Brick'"), tiles, at);
    }
    let keyed = json!({
        "firstgid": 1, "terrains": [{ "name": "Brick" }], "tiles": { "2": { "terrain": [-1, 0, -1, -1] } },
        "tileproperties": { "1": { "solid": true } },
    });
    let both = "cell = 8\nwalls = { terrain = 'Brick', property = 'solid' }";
    assert_walls(folder.level(as_json(keyed), both), 1.25, [1.75, 1.25]);
}

#[test]
fn terrains_and_shapes_are_flipped_with_their_tile() {
    let folder = Folder::new();
    for (flips, brick, rock) in [
        (0, [1.75, 1.25], [1.1, 1.4]),
        (FLIP_X, [1.25, 1.25], [1.9, 1.4]),
        (FLIP_Y, [1.75, 1.75], [1.1, 1.6]),
        (TRANSPOSE, [1.25, 1.75], [1.4, 1.1]),
        // A quarter turn clockwise.
        (TRANSPOSE | FLIP_X, [1.75, 1.75], [1.6, 1.1]),
    ] {
        assert_walls(folder.level(with_tileset(TSX, &lone(3 | flips)), "cell = 8\nwalls = 'Brick'"), 0.25, brick);
        assert_walls(folder.level(with_tileset(TSX, &lone(4 | flips)), "cell = 8"), 0.125, rock);
    }
}

fn shaped(keys: &str, inner: &str, shape: &str) -> String {
    format!("{keys}>{inner}<tile id='0'><objectgroup>{shape}</objectgroup></tile></tileset>")
}

#[test]
fn a_collision_shape_is_cut_out_where_tiled_draws_it() {
    run_case("files/tile-shapes", &Overrides::new());
    let (folder, quarter) = (Folder::new(), "<object width='8' height='8'/>");
    let (plain, tall) = ("tilewidth='16' tileheight='16'", "tilewidth='16' tileheight='32'");
    for (tileset, tiles, at) in [
        (shaped(plain, "", "<object width='16' height='8'><ellipse/></object>"), 0.390, [1.5, 1.25]),
        (shaped(plain, "", "<object width='16' height='8'><capsule/></object>"), 0.444, [1.5, 1.25]),
        (shaped(plain, "", "<object x='16'><polygon points='0,0 0,16 -16,16'/></object>"), 0.5, [1.8, 1.8]),
        (shaped(plain, "", "<object x='16' width='16' height='4' rotation='90'/>"), 0.25, [1.87, 1.8]),
        (shaped(plain, "<tileoffset x='16' y='-8'/>", quarter), 0.25, [2.25, 0.75]),
        (shaped(tall, "", quarter), 0.25, [1.25, 0.25]),
        (shaped(&format!("{tall} tilerendersize='grid'"), "", quarter), 0.125, [1.25, 1.12]),
        (
            shaped(tall, "", quarter).replace("<objectgroup>", "<image width='8' height='8'/><objectgroup>"),
            0.25,
            [1.25, 1.75],
        ),
    ] {
        assert_walls(folder.level(with_tileset(&tileset, &lone(1)), "cell = 8"), tiles, at);
    }
    // The half of the cell that is nearer to row 0, drawn first on the picture and then on its diamond.
    let large = "tilewidth='32' tileheight='48'";
    for tileset in [
        shaped(large, "", "<object x='16' y='32'><polygon points='0,0 16,8 8,12 -8,4'/></object>"),
        shaped(large, "<grid orientation='isometric' width='32' height='16'/>", "<object width='16' height='8'/>"),
    ] {
        let map = with_tileset(&tileset, &lone(1)).replace("orthogonal", "isometric");
        assert_walls(folder.level(map.replacen("tilewidth='16'", "tilewidth='32'", 1), "cell = 8"), 0.5, [1.9, 1.4]);
    }
}

#[test]
fn a_tile_objects_shapes_are_scaled_turned_and_aligned_with_it() {
    let folder = Folder::new();
    folder.write("own.tsx", format!("<tileset {TSX}"));
    folder.write(
        "t/rock.tx",
        "<template><tileset firstgid='7' source='../own.tsx'/><object gid='10' width='16' height='16'/></template>",
    );
    let centred = TSX.replacen("name=", "objectalignment='center' name=", 1);
    for (tileset, object, tiles, at) in [
        (TSX, "gid='4' width='32' height='32'", 0.5, [1.25, 0.5]),
        (TSX, "gid='2147483652' width='16' height='16'", 0.125, [1.87, 1.25]),
        (TSX, "gid='4' width='16' height='16' rotation='90'", 0.125, [1.75, 2.12]),
        (&centred, "gid='4' width='16' height='16'", 0.125, [0.62, 1.75]),
        ("source='own.tsx'/>", "template='t/rock.tx'", 0.125, [1.12, 1.25]),
    ] {
        let layers = format!("{}<objectgroup><object x='16' y='32' {object}/></objectgroup>", lone(1));
        assert_walls(folder.level(with_tileset(tileset, &layers), "cell = 8\nwalls.shapes = true"), tiles, at);
    }
}

#[test]
fn shapes_that_fill_their_tiles_or_cannot_be_used_leave_whole_tiles() {
    let folder = Folder::new();
    let map = |shape| with_tileset(&shaped("tilewidth='16' tileheight='16'", "", shape), &lone(1));
    // Free-form walls would be refused on a map so large.
    folder
        .level(map("<object width='16' height='16'/>").replacen("width='4'", "width='3000'", 1), "walls.shapes = true");
    assert!(Scenario::load(folder.path("s.toml"), &Overrides::new()).is_ok());
    let crossed = map("<object><polygon points='0,0 16,16 16,0 0,16'/></object>");
    assert!(folder.level(&crossed, "").area() == 11.0 && notes(&folder).contains("count whole"));
    folder.level(&crossed, "walls.shapes = true").refuse("check s.toml", &["crosses itself"]);
}

#[test]
fn a_map_that_is_all_ground_has_its_walls_guessed_or_gets_options_that_work() {
    let folder = Folder::new();
    let bricks = with_tileset(TSX, &csv(GROUND.map(|tile| tile.min(3))));
    assert!(folder.level(&bricks, "").area() == 10.5 && notes(&folder).contains("terrain \"Brick\", and not \"Sand\""));
    assert!(folder.level(&embedded()[0], "").area() == 11.875 && notes(&folder).contains("collision shapes"));
    let error = folder.level(bricks.replace("Brick", "Adobe"), "").refuse("check s.toml", &["terrain=Adobe`"]);
    let option = error.split('`').find(|part| part.contains("terrain=")).unwrap();
    assert_eq!(folder.check(&format!("s.toml {option}"))["world"]["walkable_area"], 10.5);
}

#[test]
fn a_tiles_id_counts_within_its_tileset() {
    let folder = Folder::new();
    let map = with_tileset("name='first'/><tileset firstgid='3' name='second'/>", &csv(GROUND));
    folder.level(&map, "walls.tile = 0").refuse("check s.toml", &["\"first\", \"second\""]);
    assert_eq!(folder.level(&map, "walls = { tile = 0, tileset = 'first' }").area(), 3.0);
    assert_eq!(folder.level(&map, "walls = { tile = 0, tileset = 'second' }").area(), 11.0);
    folder.level(&map, "walls = { tile = 2, tileset = 'first' }").refuse("check s.toml", &["no tile 2"]);
}
