//! Plans from GIS.

use madding::{Overrides, Scenario, Simulation};
use serde_json::{Value, json};

use crate::{damage::survives, map_formats::*, support::*};

fn feature(properties: Value, kind: &str, coordinates: Value) -> Value {
    json!({ "type": "Feature", "properties": properties, "geometry": { "type": kind, "coordinates": coordinates } })
}

fn ring([x0, y0, x1, y1]: [f64; 4]) -> Value {
    json!([[x0, y0], [x1, y0], [x1, y1], [x0, y1], [x0, y0]])
}

fn rect(properties: Value, corners: [f64; 4]) -> Value {
    feature(properties, "Polygon", json!([ring(corners)]))
}

fn collection(features: &[Value]) -> String {
    format!("{:#}", json!({ "type": "FeatureCollection", "features": features }))
}

const HALL: [f64; 4] = [0.0, 0.0, 20.0, 10.0];

#[test]
fn polygons_are_floor_less_their_holes_and_walls() {
    let polygons = json!([[ring(HALL), ring([2.0, 2.0, 4.0, 4.0])], [ring([18.0, 0.0, 25.0, 2.0])]]);
    let map = collection(&[
        feature(json!(null), "MultiPolygon", polygons),
        rect(json!({ "TYPE": "Obstacle" }), [6.0, 2.0, 7.0, 4.0]),
        rect(json!({ "name": "Café", "fixed": true }), [9.0, 2.0, 12.0, 3.0]),
        feature(json!({ "barrier": "wall", "width": "0,2" }), "LineString", json!([[15, -1, 3], [15, 11, 3]])),
        feature(json!({}), "LineString", json!([[1, 1], [2, 1]])),
        json!({ "type": "Feature", "properties": {}, "geometry": null }),
    ]);
    assert_eq!(area_of(&map, "[places.'Café']"), 202.0);
    resaved(&map).iter().for_each(|bytes| assert_eq!(area_of(bytes, "walls = ['fixed=true', 'obstacle']"), 201.0));
    assert_eq!(area_of(&map, "walkable = 'Café'\nscale = 2"), 12.0);
    assert_noted(&map, "", &["taken as metres", "no geometry (1)", "lines that are not walls and have no name (1)"]);
    assert_refused(&map, "walls = 'desk'", &["no feature is `desk`", "`Obstacle`"]);
    assert_refused(encoding_rs::WINDOWS_1252.encode(&map).0, "", &["is not UTF-8"]);
}

/// At 60 degrees, WGS 84 has 55,800 m to a degree of longitude and 111,412 m to one of latitude.
#[test]
fn degrees_become_metres_with_north_up() {
    let corners = [10.0, 60.0, 10.001, 60.0002];
    let map = collection(&[
        rect(json!({}), corners),
        rect(json!({ "indoor": "wall" }), [10.0002, 60.0001, 10.0004, 60.0002]),
    ]);
    let folder = Folder::new();
    assert_near(folder.level(&map, "").area(), 0.9 * 55.8 * 22.282, 0.2);
    assert!(!folder.has_floor([16.0, 3.0]) && folder.has_floor([16.0, 18.0]));
    assert_noted(&map, "", &["longitude 10.000000, latitude 60.000200"]);
    assert_refused(&map, "coordinates = 'metres'", &["no body fits"]);

    let in_system = |code: u32, corners| {
        let crs = json!({ "type": "name", "properties": { "name": format!("urn:ogc:def:crs:EPSG::{code}") } });
        json!({ "type": "FeatureCollection", "crs": crs, "features": [rect(json!({}), corners)] }).to_string()
    };
    // Web Mercator doubles lengths there.
    let far = [1e6, 8_399_738.0, 1e6 + 40.0, 8_399_758.0];
    assert_near(area_of(in_system(3857, far), ""), 200.0, 1.5);
    assert_eq!(area_of(in_system(25832, far), ""), 800.0);
    assert_eq!(area_of(in_system(4326, HALL), ""), 200.0);
    assert_refused(in_system(25832, far), "coordinates = 'degrees'", &["too large to be degrees"]);
}

#[test]
fn a_room_has_walls_if_it_has_a_door() {
    let mut features =
        vec![rect(json!({ "indoor": "area" }), HALL), rect(json!({ "indoor": "room" }), [2.0, 2.0, 7.0, 7.0])];
    assert_noted(collection(&features), "", &["rooms that have no door (1)"]);
    features.push(feature(json!({ "door": "hinged" }), "Point", json!([7, 4])));
    assert_near(area_of(collection(&features), ""), 200.0 - 19.0 * 0.05, 0.01);
    features.push(feature(json!({ "door": "sliding", "width": 3 }), "Point", json!([2, 4.5])));
    assert_near(area_of(collection(&features), ""), 200.0 - 16.0 * 0.05, 0.01);
}

#[test]
fn walls_may_have_the_names_of_cad_and_widths_with_units() {
    let wall = feature(json!({ "Layer": "A-WALL", "width": "50 cm" }), "LineString", json!([[5, -1], [5, 11]]));
    let map = collection(&[rect(json!({}), HALL), wall, rect(json!({ "type": "furniture" }), [1.0, 1.0, 2.0, 2.0])]);
    assert_near(area_of(&map, ""), 195.0, 0.01);
    assert_noted(&map, "", &["floor, among them `furniture`"]);
}

#[test]
fn buildings_are_walls_with_ground_around_them() {
    let houses = [0.0, 20.0].map(|x| rect(json!({ "building": "house" }), [x, 0.0, x + 10.0, 10.0]));
    assert_eq!(area_of(collection(&houses), "[places.homes]"), 60.0 * 40.0 - 200.0);
}

#[test]
fn levels_are_found_under_other_names_and_rooms_may_name_their_building() {
    let two = |key: &str, values: [Value; 2]| {
        collection(&values.map(|value| rect(json!({ key: value, "building": "Main Hall" }), [0.0, 0.0, 20.0, 10.0])))
    };
    for key in ["level", "FLOOR", "ordinal"] {
        assert_eq!(area_of(two(key, [json!(0), json!(1)]), ""), 400.0, "{key}");
    }
    assert_noted(two("storey", [json!(0), json!(1)]), "", &["their `storey` was taken"]);
    assert_noted(two("level_id", [json!("a"), json!("b")]), "", &["differ in `level_id`"]);
}

fn station() -> String {
    collection(&[
        rect(json!({ "level": -1 }), [0.0, 0.0, 20.0, 6.0]),
        rect(json!({ "level": "0" }), [0.0, 0.0, 20.0, 8.0]),
        rect(json!({ "level": "-1;0" }), [20.0, 0.0, 22.0, 2.0]),
        rect(json!({}), [0.0, 8.0, 5.0, 10.0]),
        rect(json!({ "level": "-1", "name": "platform" }), [17.0, 0.0, 20.0, 6.0]),
        feature(json!({ "level": "0", "shop": "books" }), "Point", json!([0.1, 4])),
    ])
}

#[test]
fn levels_become_floors() {
    let folder = Folder::new();
    let report = folder.level(station(), "level_height = 5\n[places.shops]").check("s.toml");
    assert_eq!(
        (&report["floors"], &report["world"]["heights"]),
        (&json!(["level_0", "level_-1"]), &json!([-5.0, 0.0]))
    );
    assert_near(folder.area(), 174.0 + 124.0, 0.01);
    assert_eq!(area_of(station(), "level = -1"), 124.0);
    assert_noted(station(), "", &["no `level` (1)", "`[links]`"]);
    assert_refused(station(), "level = 3", &["no level 3", "`-1`, `0`"]);
    let on = |level: &str| collection(&[rect(json!({ "level": level }), [0.0, 0.0, 2.0, 2.0])]);
    assert_noted(on("-2--1;0.5"), "", &["`level_0.5`, `level_-1`, `level_-2`"]);
    assert_refused(on("roof"), "", &["`roof`, which is not a number"]);
    assert_refused(on("0-99"), "", &["limit of 64 levels"]);

    let floors = |keys| {
        let text = format!("format = 1\ngroups.none.count = 0\nfloors.a = {{ map = 'it' {keys} }}");
        Scenario::parse(&text, &Overrides::new().file("it", station())).map(drop)
    };
    floors(", level = 0").unwrap();
    assert!(floors("").unwrap_err().to_string().contains("has 2 levels"));
}

#[test]
fn a_link_joins_levels_and_a_snapshot_keeps_them() {
    let ends = "[{ floor = 'level_0', line = [[4, 2], [4, 4]] }, { floor = 'level_-1', line = [[11, 2], [11, 4]] }]";
    let text = format!(
        "format = 1\nworld.map = 'it'\nlinks.down = {{ kind = 'stairs', ends = {ends} }}
        groups.one = {{ count = 1, spawn = 'shops' }}\nactions.go = {{ go = 'platform', score = 1, seconds = 99 }}"
    );
    let mut first = simulate(&Scenario::parse(&text, &Overrides::new().file("it", station())).unwrap());
    first.step(30).unwrap();
    let mut resumed = Simulation::resume_on(&device(), &first.snapshot().unwrap(), &Overrides::new()).unwrap();
    resumed.step(270).unwrap();
    let [x, _, z] = points(&resumed)[0];
    assert!(x > 16.5 && z == -4.0, "at {x}, {z}");
}

#[test]
fn damage_gives_no_panic() {
    let room = rect(json!({ "indoor": "room", "name": "a" }), [2.0, 48.0, 2.0001, 48.0001]);
    let door = feature(json!({ "door": "yes", "shop": "yes" }), "Point", json!([2.0, 48.00005]));
    let compact = |text: String| text.replace([' ', '\n'], "");
    survives(&[collection(&[room, door]), station()].map(compact), 300, "world.map = 'it'\ngroups.none.count = 0");
    assert_refused(format!(r#"{{"features":{}"#, "[".repeat(100_000)), "", &["not valid GeoJSON"]);
}

mod real_maps {
    use super::*;

    #[test]
    #[ignore = "needs MADDING_DATA"]
    fn town_runs_in_a_station() {
        assert_eq!(town_on("plans/gare-de-l-est.geojson", 1000)["floors"], json!(["level_0", "level_-1"]));
    }
}
