//! Neighbourhoods from OpenStreetMap.

use madding::{Overrides, Scenario, Simulation};

use crate::{damage::survives, map_formats::*, support::*};

/// A map of 40 x 30 m at the equator, whose elements are given in metres east and south of its corner.
#[derive(Default)]
struct Map {
    nodes: Vec<([i32; 2], String)>,
    others: Vec<String>,
}

fn degrees([x, y]: [i32; 2]) -> [f64; 2] {
    [f64::from(x) / 111_319.5, f64::from(-y) / 110_574.3]
}

/// From `key=value`, with spaces between.
fn tags(text: &str) -> String {
    text.split_whitespace().map(|tag| format!("<tag k='{}'/>", tag.replace('=', "' v='"))).collect()
}

impl Map {
    fn node(&mut self, at: [i32; 2], text: &str) -> usize {
        let id = self.nodes.iter().position(|node| node.0 == at).unwrap_or(self.nodes.len());
        self.nodes.extend((id == self.nodes.len()).then(|| (at, String::new())));
        self.nodes[id].1 += &tags(text);
        id
    }

    fn way(&mut self, corners: &[[i32; 2]], text: &str) -> usize {
        let corners = String::from_iter(corners.iter().map(|&at| format!("<nd ref='{}'/>", self.node(at, ""))));
        self.others.push(format!("<way id='{}'>{corners}{}</way>\n", self.others.len(), tags(text)));
        self.others.len() - 1
    }

    fn rect(&mut self, [x0, y0, x1, y1]: [i32; 4], text: &str) -> usize {
        self.way(&[[x0, y0], [x1, y0], [x1, y1], [x0, y1], [x0, y0]], text)
    }

    /// The nodes come last, as Overpass may write them.
    fn text(&self) -> String {
        let node = |(id, (at, tags)): (usize, &([i32; 2], String))| {
            let [lon, lat] = degrees(*at);
            format!("<node id='{id}' lon='{lon:.9}' lat='{lat:.9}'>{tags}</node>\n")
        };
        let ([east, south], nodes) = (degrees([40, 30]), String::from_iter(self.nodes.iter().enumerate().map(node)));
        let bounds = format!("<bounds minlon='0' minlat='{south:.9}' maxlon='{east:.9}' maxlat='0'/>");
        format!("<?xml version='1.0'?>\n<osm>\n{bounds}\n{}{nodes}</osm>", self.others.concat())
    }
}

/// The square metres of wall, beside a hut of 1 m2.
fn wall(draw: impl FnOnce(&mut Map)) -> f64 {
    let mut map = Map::default();
    map.rect([38, 28, 39, 29], "building=hut");
    draw(&mut map);
    1199.0 - area_of(map.text(), "")
}

#[test]
fn buildings_water_and_barriers_are_walls() {
    const BLOCK: [i32; 4] = [10, 10, 20, 20];
    for (text, area) in [
        ("building=yes", 100.0),
        ("natural=water", 100.0),
        ("barrier=fence", 4.0),
        ("natural=cliff", 12.0),
        ("natural=coastline", 12.0),
        ("building=roof", 0.0),
        ("building=no", 0.0),
        ("building:part=yes", 0.0),
        ("building=yes location=underground", 0.0),
        ("barrier=kerb", 0.0),
    ] {
        assert_near(wall(|map| _ = map.rect(BLOCK, text)), area, 0.05);
    }
    for (block, way, area) in [
        ("building=yes", "highway=footway tunnel=building_passage", 75.0),
        ("building=yes", "highway=primary tunnel=yes layer=-2", 100.0),
        ("natural=water", "highway=footway bridge=yes width=4", 60.0),
    ] {
        assert_near(wall(|map| _ = (map.rect(BLOCK, block), map.way(&[[15, 5], [15, 25]], way))), area, 0.05);
    }
    let gated =
        |map: &mut Map| _ = (map.way(&[[5, -9], [5, 9], [5, 1500]], "barrier=wall"), map.node([5, 9], "barrier=gate"));
    assert_near(wall(gated), 0.3 * 28.5, 0.05);
    let courtyard = |map: &mut Map| {
        let halves = [[20, 10], [10, 20]].map(|corner| map.way(&[[10, 10], corner, [20, 20]], ""));
        let members = [(halves[0], "outer"), (map.rect([13, 13, 17, 17], ""), "inner"), (halves[1], "outer")];
        let members = members.map(|(id, role)| format!("<member type='way' ref='{id}' role='{role}'/>")).concat();
        map.others.push(format!("<relation id='1'>{members}{}</relation>", tags("type=multipolygon building=yes")));
    };
    assert_near(wall(courtyard), 84.0, 0.05);
}

/// A house with an entrance in its south wall, and a bakery in a hall. The path between them goes round by the south.
fn village() -> String {
    let mut map = Map::default();
    map.way(&[[2, 2], [10, 2], [10, 10], [4, 10], [2, 10], [2, 2]], "building=house");
    map.node([4, 10], "entrance=main");
    map.rect([30, 2, 38, 10], "building=retail");
    map.node([36, 9], "shop=bakery name=Bäckerei");
    map.way(&[[4, 10], [4, 20], [36, 20], [36, 10]], "highway=footway");
    map.text()
}

#[test]
fn a_file_reads_the_same_however_it_is_saved() {
    let deleted = village().replace(
        "</osm>",
        "<way id='9' action='delete'><nd ref='0'/><nd ref='7'/><tag k='barrier' v='wall'/></way></osm>",
    );
    for bytes in resaved(&village()).into_iter().chain([deleted.into()]) {
        assert_near(area_of(bytes, "[places.'Bäckerei']"), 1072.0, 0.05);
    }
    let corners =
        [[0, 0], [9, 0], [9, 9], [0, 0]].map(degrees).map(|[lon, lat]| format!("<nd lon='{lon}' lat='{lat}'/>"));
    let with_geometry = format!("<osm><way id='1'><bounds/>{}{}</way></osm>", corners.concat(), tags("building=yes"));
    assert_near(area_of(&with_geometry, ""), 39.0 * 39.0 - 40.5, 0.05);
    assert_noted(&with_geometry, "", &["gives no bounds"]);
}

#[test]
fn a_part_can_be_chosen_and_what_is_missing_is_said() {
    let [east, south] = degrees([20, 15]);
    assert_near(area_of(village(), &format!("crop = [0, {south}, {east}, 0]")), 236.0, 0.05);
    assert_refused(village(), "crop = [5, 5, 6, 6]", &["nothing lies within", "crop = [0.00002,"]);
    assert_refused(village(), "crop = [-1, -1, 1, 1]", &["limit is 2500 m", "crop"]);
    assert_noted(village().replace("<node id='0'", "<node id='99'"), "", &["nodes are not in the file (1)"]);
    assert_refused("<osm><node id='1' lat='1' lon='1'/></osm>", "", &["no buildings and no roads"]);
    assert_refused(village().replace("</osm>", ""), "", &["cut off"]);
    assert_refused(village().replace("</osm>", "<remark>runtime error: timed out</remark></osm>"), "", &["timed out"]);
}

#[test]
#[ignore = "slow"]
fn slow_too_many_elements_are_refused() {
    assert_refused(format!("<osm>{}</osm>", "<node/>".repeat(500_001)), "", &["limit of 500,000"]);
}

#[test]
fn a_walker_goes_from_door_to_door_by_the_path_even_after_a_snapshot() {
    let text = "format = 1\nworld = { map = 'it', open_ground_cost = 4 }
        places.bakeries = { scatter = 1, among = 'shops' }\ngroups.one = { count = 1, spawn = 'homes', speed = 1.5 }
        actions.buy = { go = 'bakeries', score = 1, seconds = 99 }";
    let mut first = simulate(&Scenario::parse(text, &Overrides::new().file("it", village())).unwrap());
    assert!(distance(positions(&first)[0], [4.0, 10.4]) < 1.0);
    let mut resumed = Simulation::resume_on(&device(), &first.snapshot().unwrap(), &Overrides::new()).unwrap();
    for simulation in [&mut first, &mut resumed] {
        simulation.step(160).unwrap();
        let [x, y] = positions(simulation)[0];
        assert!((10.0..30.0).contains(&x) && (y - 20.0).abs() < 1.5, "at {x}, {y}");
        simulation.step(250).unwrap();
        assert!(distance(positions(simulation)[0], [36.0, 10.4]) < 0.8);
    }
}

#[test]
fn town_lives_at_the_maps_doors() {
    let town = built_in("town", &Overrides::new().agents(12).map("it").file("it", village()));
    let starts = positions(&simulate(&town));
    assert!(starts.iter().all(|&at| distance(at, [4.0, 10.4]) < 3.0), "{starts:?}");
}

#[test]
fn damage_gives_no_panic() {
    let small = village().replace("maxlon='0.000359", "maxlon='0.000100");
    survives(&[small], 300, "world.map = 'it'\ngroups.none.count = 0");
}

mod real_maps {
    use super::*;

    #[test]
    #[ignore = "needs MADDING_DATA"]
    fn town_runs_in_a_neighbourhood() {
        let report = town_on("plans/neukolln.osm", 1000);
        let objects = report["objects"].as_array().unwrap();
        assert!(["homes", "shops", "eateries", "workplaces"].iter().all(|&name| objects.contains(&name.into())));
    }
}
