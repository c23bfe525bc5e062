//! LDtk's levels.

use serde_json::{Value, json};

use crate::{floor_plans::notes, support::*};

fn layer(name: &str, kind: &str, [columns, rows]: [usize; 2], side: u32) -> Value {
    json!({ "__identifier": name, "__type": kind, "__cWid": columns, "__cHei": rows, "__gridSize": side })
}

/// Each digit is a cell's value.
fn int_grid(name: &str, side: u32, rows: &[&str]) -> Value {
    let mut layer = layer(name, "IntGrid", [rows[0].len(), rows.len()], side);
    layer["intGridCsv"] = rows.concat().bytes().map(|digit| digit - b'0').collect();
    layer
}

fn entity(name: &str, px: [i32; 2], pivot: [f64; 2], [width, height]: [i32; 2]) -> Value {
    json!({ "__identifier": name, "px": px, "__pivot": pivot, "width": width, "height": height })
}

fn entities(all: &[Value]) -> Value {
    let mut layer = layer("Things", "Entities", [4, 3], 16);
    layer["entityInstances"] = all.into();
    layer
}

/// As large as its first layer.
fn level(name: &str, [x, y]: [i32; 2], layers: &[Value]) -> Value {
    let [width, height] =
        ["__cWid", "__cHei"].map(|key| layers[0][key].as_u64().unwrap() * layers[0]["__gridSize"].as_u64().unwrap());
    json!({ "identifier": name, "worldX": x, "worldY": y, "pxWid": width, "pxHei": height, "layerInstances": layers })
}

fn project(layout: &str, levels: &[Value]) -> Value {
    let values = json!([
        { "value": 1, "identifier": "stone", "groupUid": 1 },
        { "value": 2, "identifier": "ladder" },
        { "value": 3, "identifier": "water", "groupUid": 1 },
    ]);
    let layers = json!([
        { "identifier": "Collisions", "intGridValues": values, "intGridValuesGroups": [{ "uid": 1, "identifier": "hard" }] },
        { "identifier": "Rooms", "intGridValues": [{ "value": 1, "identifier": "floor" }] },
    ]);
    let entities = json!([{ "identifier": "Gate", "resizableX": true }, { "identifier": "Well" }]);
    json!({
        "__header__": { "app": "LDtk" }, "jsonVersion": "1.5.3", "worldLayout": layout,
        "defs": { "layers": layers, "entities": entities }, "levels": levels, "worlds": [],
    })
}

/// 4 x 3 cells, with two of stone, a ladder and one of water.
fn room(name: &str, corner: [i32; 2]) -> Value {
    let things = [entity("Gate", [64, 48], [1.0, 1.0], [32, 16]), entity("Well", [8, 48], [0.5, 1.0], [16, 16])];
    level(name, corner, &[int_grid("Collisions", 16, &["1102", "0003", "0000"]), entities(&things)])
}

fn of_rooms(layout: &str, corners: &[[i32; 2]]) -> Value {
    project(layout, &Vec::from_iter(["A", "B", "C"].iter().zip(corners).map(|(name, &corner)| room(name, corner))))
}

pub fn samples() -> [String; 3] {
    [
        of_rooms("GridVania", &[[0, 0], [64, 0]]),
        of_rooms("Free", &[[0, 0], [64, 3]]),
        of_rooms("LinearVertical", &[[-1, -1]]),
    ]
    .map(|project| project.to_string())
}

fn world_of(folder: &Folder, file: &Value, keys: &str) -> ([f64; 4], f64) {
    let world = folder.level(file.to_string(), keys).check("s.toml")["world"].take();
    (
        serde_json::from_value(world["bounds"].clone()).unwrap(),
        (world["walkable_area"].as_f64().unwrap() * 1e3).round() / 1e3,
    )
}

#[test]
fn walls_are_an_int_grids_values_by_name_group_or_number() {
    let (folder, file) = (Folder::new(), of_rooms("Free", &[[0, 0]]).to_string());
    assert_eq!(folder.level(&file, "cell = 2").area(), 4.0 * 9.0);
    assert!(notes(&folder).contains("\"Collisions\" (1 \"stone\", 3 \"water\")"));
    assert_eq!([[3.0, 1.0], [7.0, 1.0], [7.0, 3.0]].map(|at| folder.has_floor(at)), [false, true, false]);
    for (value, area) in [("'stone'", 10.0), ("'hard'", 9.0), ("[2, 'water']", 10.0), ("0", 4.0)] {
        assert_eq!(folder.level(&file, &format!("walls.value = {value}")).area(), area, "{value}");
    }
    for keys in ["walls.value = 'stnoe'", "walls.value = 7", "walls = 'Things'"] {
        folder.level(&file, keys).refuse("check s.toml", &["layer=Collisions`", "1 \"stone\", 2 \"ladder\""]);
    }
    folder.level(&file, "walls.terrain = 'a'").refuse("check s.toml", &["is not for an LDtk map"]);
}

#[test]
fn the_wall_layer_is_found_by_its_name_or_else_asked_for() {
    let folder = Folder::new();
    let with = |names: &[&str]| {
        let layers = Vec::from_iter(names.iter().zip(["1000", "1110"]).map(|(name, row)| int_grid(name, 8, &[row])));
        project("Free", &[level("A", [0, 0], &layers)]).to_string()
    };
    assert_eq!(folder.level(with(&["Biome", "Walls"]), "").area(), 1.0);
    assert!(folder.level(with(&["Rooms"]), "").area() == 1.0 && notes(&folder).contains("its empty cells"));
    folder
        .level(with(&["Biome", "Trees"]), "")
        .refuse("check s.toml", &["not clear", "\"Biome\" (1)", "\"Trees\" (1)"]);
    assert_eq!(folder.level(with(&["Biome", "Trees"]), "walls = 'Biome'").area(), 3.0);
}

#[test]
fn entities_are_places() {
    let (folder, mut file) = (Folder::new(), of_rooms("GridVania", &[[32, 16], [96, 16]]));
    let things = &mut file["levels"][0]["layerInstances"][1];
    things["__pxTotalOffsetY"] = json!(-16);
    things["entityInstances"][1]["fieldInstances"] = json!([{ "__identifier": "name", "__value": "spring" }]);
    // In the stone at column 1 of row 0.
    things["entityInstances"].as_array_mut().unwrap().push(entity("Lamp", [16, 16], [0.0; 2], [16, 16]));
    let uses =
        "cell = 2\n[groups.all]\ncount = 8\nspawn = 'Gate'\nown = { well = 'Well', first = 'spring', lamp = 'Lamp' }";
    folder.level(file.to_string(), uses).succeed("run s.toml --seconds 0 --out out");
    assert!(notes(&folder).contains("beside it: \"Lamp\""));
    for row in folder.csv("out/agents.csv") {
        let at = |name: &str| ["x", "y"].map(|axis| number(&row, &format!("{name}{axis}")));
        assert!([[5.0, 5.0], [13.0, 7.0]].contains(&at("well.")), "{row:?}");
        assert_eq!([at("first."), at("lamp.")], [[5.0, 5.0], [7.0, 5.0]]);
        let in_gate =
            |[left, top]: [f64; 2]| (left..left + 4.0).contains(&at("")[0]) && (top..top + 2.0).contains(&at("")[1]);
        assert!(in_gate([8.0, 4.0]) || in_gate([16.0, 6.0]), "{row:?}");
    }
}

#[test]
fn levels_lie_as_their_world_lays_them_out() {
    let folder = Folder::new();
    let vania = of_rooms("GridVania", &[[-64, 0], [0, 0], [0, 48]]);
    assert_eq!(world_of(&folder, &vania, ""), ([-4.0, 0.0, 4.0, 6.0], 27.0));
    assert!(!folder.has_floor([-2.0, 5.0]));
    assert_eq!(world_of(&folder, &vania, "level = 'C'"), ([0.0, 3.0, 4.0, 6.0], 9.0));
    folder.refuse("check s.toml --set world.level=D", &["\"A\", \"B\", \"C\""]);

    // Off the grid by half a cell, and by a pixel.
    assert_eq!(world_of(&folder, &of_rooms("Free", &[[0, 0], [64, 8]]), ""), ([0.0, 0.0, 8.0, 3.5], 18.0));
    assert_eq!(world_of(&folder, &of_rooms("Free", &[[0, 0], [65, 0]]), ""), ([0.0, 0.0, 8.0625, 3.0], 18.0));
    assert_eq!(world_of(&folder, &of_rooms("Free", &[[0, 0], [48, 0]]), "").1, 15.0);
    assert!(notes(&folder).contains("overlap"));

    for (layout, far) in [("LinearHorizontal", [8.0, 3.0]), ("LinearVertical", [4.0, 6.0])] {
        let linear = of_rooms(layout, &[[-1, -1]; 3]);
        assert_eq!(world_of(&folder, &linear, ""), ([0.0, 0.0, 4.0, 3.0], 9.0));
        assert!(notes(&folder).contains("--set world.level=B"));
        assert_eq!(world_of(&folder, &linear, "level = ['A', 'C']"), ([0.0, 0.0, far[0], far[1]], 18.0));
    }
}

#[test]
fn other_depths_and_worlds_are_noted_and_can_be_chosen_or_be_floors() {
    let (folder, mut file) = (Folder::new(), project("Free", &[]));
    let mut cellar = level("Cellar", [0, 0], &[int_grid("Collisions", 16, &["00", "00"])]);
    cellar["worldDepth"] = json!(-1);
    file["worldLayout"] = Value::Null;
    file["worlds"] = json!([
        { "identifier": "Town", "worldLayout": "Free", "levels": [cellar, room("A", [0, 0])] },
        { "identifier": "Moon", "worldLayout": "GridVania", "levels": [room("A", [0, 0]), room("B", [64, 0])] },
    ]);
    assert!(world_of(&folder, &file, "").1 == 9.0 && notes(&folder).contains("4 levels, madding reads `Town/A`"));
    for (name, area) in [("Cellar", 4.0), ("Moon", 18.0), ("Moon/A", 9.0)] {
        assert_eq!(world_of(&folder, &file, &format!("level = '{name}'")).1, area, "{name}");
    }
    folder.refuse("check s.toml --set world.level=A", &["different worlds"]);
    let floors = "floors.up.map = 'it'\nfloors.down = { map = 'it', level = 'Cellar', elevation = -3 }";
    folder.write("s.toml", format!("format = 1\ngroups.none.count = 0\n{floors}"));
    assert_near(folder.area(), 13.0, 1e-3);
}

#[test]
fn layers_may_be_shifted_and_have_cells_of_different_sizes() {
    let folder = Folder::new();
    let mut coarse = int_grid("Big", 16, &["10", "01"]);
    coarse["__pxTotalOffsetX"] = json!(8);
    let file =
        project("Free", &[level("A", [0, 0], &[coarse, int_grid("Small", 8, &["0000", "0000", "0000", "1000"])])]);
    assert_eq!(world_of(&folder, &file, "walls = 'Big'"), ([0.0, 0.0, 2.0, 2.0], 2.5));
    assert_eq!(world_of(&folder, &file, "walls = ['Big', 'Small']"), ([0.0, 0.0, 4.0, 4.0], 9.0));
    assert_eq!([[0.5, 0.5], [2.5, 0.5], [0.5, 3.5]].map(|at| folder.has_floor(at)), [true, false, false]);
}

#[test]
fn the_void_around_the_rooms_is_wall() {
    let folder = Folder::new();
    let rows = ["000000", "011110", "010010", "011110", "000000"];
    let well = entities(&[entity("Well", [32, 32], [0.0; 2], [16, 16])]);
    let mut file = project("Free", &[level("A", [0, 0], &[int_grid("Walls", 16, &rows), well])]);
    assert!(world_of(&folder, &file, "").1 == 2.0 && notes(&folder).contains("the 18 m2 around"));
    assert_eq!(world_of(&folder, &file, "walls.outside = false").1, 20.0);
    file["levels"][0]["layerInstances"][0]["__pxTotalOffsetX"] = json!(1);
    assert_eq!(world_of(&folder, &file, "").1, 2.0, "with free-form walls");
    file["levels"][0]["layerInstances"][1]["entityInstances"] = json!([]);
    assert_eq!(["", "walls.outside = true"].map(|keys| world_of(&folder, &file, keys).1), [20.0, 2.0]);
}

#[test]
fn levels_in_files_of_their_own_are_read_and_go_into_snapshots() {
    let (folder, mut file) = (Folder::new(), of_rooms("GridVania", &[[0, 0], [64, 0]]));
    for level in file["levels"].as_array_mut().unwrap() {
        let path = format!("town/{}.ldtkl", level["identifier"].as_str().unwrap());
        folder.write(&path, level.to_string());
        (level["layerInstances"], level["externalRelPath"]) = (Value::Null, path.replace('/', "\\").into());
    }
    assert_eq!(world_of(&folder, &file, "[groups.all]\ncount = 1\nspawn = 'Gate'").1, 18.0);
    // Alone, it has no names for its values, and so the ladder is wall too.
    assert_eq!(
        folder.check("s.toml --set world.map=town/B.ldtkl --set groups.all.count=0")["world"]["walkable_area"],
        8.0
    );
    folder.succeed("run s.toml --seconds 1 --save saved");
    std::fs::remove_file(folder.path("town/B.ldtkl")).unwrap();
    folder.succeed("run --resume saved --seconds 2");
    folder.refuse("check s.toml", &["B.ldtkl", "put that file back"]);
    assert_eq!(world_of(&folder, &file, "level = 'A'").1, 9.0);
}

#[test]
fn a_project_reads_the_same_however_it_was_saved() {
    let (folder, file) = (Folder::new(), of_rooms("Free", &[[0, 0]]));
    let mut minified = file.clone();
    minified.as_object_mut().unwrap().shift_remove("__header__");
    let (mut sorted, mut old) = (minified.clone(), file.clone());
    sorted.sort_all_objects();
    let grid = old["levels"][0]["layerInstances"][0].as_object_mut().unwrap();
    grid.remove("intGridCsv");
    let filled = [(0, 0), (1, 0), (3, 1), (7, 2)].map(|(cell, v)| json!({ "coordId": cell, "v": v }));
    grid.insert("intGrid".to_owned(), filled.into());
    let windows = format!("\u{feff}{file:#}\n").replace('\n', "\r\n");
    let wanted = folder.level(file.to_string(), "").check("s.toml");
    for text in [minified.to_string(), sorted.to_string(), old.to_string(), windows] {
        assert_eq!(folder.level(&text, "").check("s.toml"), wanted, "{text}");
    }
}

#[test]
fn a_project_past_the_limits_or_cut_off_is_refused() {
    let folder = Folder::new();
    let tiny = level("A", [0, 0], &[int_grid("Walls", 16, &["0"])]);
    let mut largest = tiny.clone();
    (largest["pxWid"], largest["pxHei"]) = (json!(16 * 8192), json!(16 * 8192));
    let mut short = of_rooms("Free", &[[0, 0]]);
    short["levels"][0]["layerInstances"][0]["intGridCsv"] = json!([0, 1]);
    for (file, reason) in [
        (of_rooms("Free", &[[0, 0], [2_000_000_000, 0]]).to_string(), "8192"),
        (project("Free", &vec![tiny; 4097]).to_string(), "4096 levels"),
        (project("Free", &vec![largest; 3]).to_string(), "134,217,728 cells"),
        (short.to_string(), "2 values for 12 cells"),
        (project("Free", &[]).to_string(), "no levels"),
        (samples()[0][..40].to_owned(), "not a whole LDtk file"),
    ] {
        folder.level(file, "").refuse("check s.toml", &[reason, "help:"]);
    }
}

pub mod real_maps {
    use crate::{real_maps::data, support::*};

    /// On the map `it`.
    pub fn run_town(folder: &Folder, agents: u32) {
        folder.succeed(&format!("run town --map it --agents {agents} --seconds 40 --out out"));
        let health = &folder.json("out/summary.json")["health"];
        assert_eq!([&health["non_finite"], &health["in_walls"], &health["unreachable"]], [0; 3]);
        assert!(mean(&Vec::from_iter(folder.csv("out/agents.csv").iter().map(|row| number(row, "walked")))) > 2.0);
    }

    #[test]
    #[ignore = "needs MADDING_DATA"]
    fn the_top_down_example_is_a_town_inside_its_walls() {
        let (folder, file) = (Folder::new(), std::fs::read(data("plans/Typical_TopDown_example.ldtk")).unwrap());
        assert_eq!(folder.level(&file, "walls.outside = false").area(), 661.0);
        folder.level(&file, "[places]\nDoor = {}\nPlayer = {}\nItem = {}\nButton = {}\nSecretWall = {}");
        assert!(folder.has_floor([26.5, 10.5]) && !folder.has_floor([30.0, 14.5]));
        run_town(&folder, 40);
    }
}
