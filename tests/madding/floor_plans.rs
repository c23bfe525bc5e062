//! Walls of any shape, from WKT and from PNG, and the picture that `check` draws of them.

use glam::{DVec2, dvec2};
use png::ColorType;
use serde_json::json;

use crate::support::*;

/// What `check s.toml` says besides its result.
pub fn notes(folder: &Folder) -> String {
    folder.exit_with(0, "check s.toml").1
}

fn case_file(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/tests/cases/files/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

#[test]
fn wkt_has_the_area_of_its_polygons_less_their_holes() {
    let folder = Folder::new();
    let square = "(0 0, 10 0, 10 10, 0 10, 0 0)";
    for (text, area) in [
        (format!("POLYGON ({square}, (2 2, 4 2, 2 6, 2 2))"), 96.0),
        ("\u{feff}polygon((0 0,0 10,10 10,10 0,0 0),(2 2,2 6,4 2,2 2))\r\n".to_owned(), 96.0),
        (format!("MULTIPOLYGON (({square}), ((5 5, 15 5, 15 15, 5 15, 5 5)))"), 175.0),
        (
            format!(
                "SRID=25832;GEOMETRYCOLLECTION (POLYGON ({square}), GEOMETRYCOLLECTION (POLYGON ((20 0, 22 0, 22 2, 20 0))))"
            ),
            102.0,
        ),
        (format!("POLYGON ({square})\nPOLYGON Z ((10 0 3, 12 0 3, 12 1e1 3, 10 10 3, 10 0 3))"), 120.0),
    ] {
        assert_near(folder.level(text, "").area(), area, 1e-3);
    }
}

#[test]
fn wkt_loses_nothing_to_empty_geometries_heights_or_separators() {
    let folder = Folder::new();
    for name in ["empty-drops-next.wkt", "postgis-3d.wkt"] {
        assert_eq!((folder.level(case_file(name), "").area(), notes(&folder).as_str()), (200.0, ""), "{name}");
    }
    let square =
        |x: u32, more: &str| format!("(({x} 0{more},{x} 10{more},{0} 10{more},{0} 0{more},{x} 0{more}))", x + 10);
    let (one, two) = (square(0, ""), square(10, ""));
    for text in [
        format!("point empty POLYGON Z EMPTY POLYGON{one} GEOMETRYCOLLECTION EMPTY POLYGON{two} LINESTRING EMPTY"),
        format!("MULTIPOLYGON(EMPTY,{one},EMPTY,{two})"),
        format!("GEOMETRYCOLLECTION(POLYGON EMPTY,POLYGON{one},POINT EMPTY,MULTIPOINT EMPTY,MULTIPOLYGON({two}))"),
        format!("SRID=25832;POLYGON{one};\r\nsrid=25832; POLYGON EMPTY;\r\nPOLYGON{two};\r\n"),
        format!("POLYGON{one},\u{a0}POLYGON{two}"),
        format!("POLYGON{} POLYGONM{}", square(0, " 0 7"), square(10, " 7")),
        format!("GEOMETRYCOLLECTION ZM (POLYGON{}, POLYGON ZM {})", square(0, " 0 NaN"), square(10, " 0 1")),
    ] {
        assert_eq!((folder.level(&text, "").area(), notes(&folder).as_str()), (200.0, ""), "{text}");
    }
    for (text, note) in [
        (format!("POLYGON{} POLYGON{}", square(0, " 1"), square(10, " 4.5")), "heights (1 to 4.5 m) are ignored"),
        (format!("SRID=2263;POLYGON{one}"), "whatever the units of SRID 2263"),
        ("SRID=3857;POLYGON((0 8399738,9 8399738,9 8399747,0 8399738))".to_owned(), "2.00 times"),
        ("POLYGON((13 52,13.9 52,13.9 52.7,13 52.7,13 52))".to_owned(), "longitude and latitude"),
    ] {
        assert!(notes(folder.level(&text, "")).contains(note), "{text}");
    }
}

#[test]
fn wkt_that_is_no_floor_is_refused_with_the_reason() {
    let folder = Folder::new();
    for (text, reason) in [
        ("POLYGON ((0 0, 10 10, 10 0, 0 10, 0 0))", "crosses itself at 5.00, 5.00"),
        ("POLYGON ((0 0, 10 0, 10 10", "cut off"),
        ("LINESTRING (0 0, 5 5)", "no area"),
        ("POLYGON ((7.1 50.1, 7.101 50.1, 7.101 50.101, 7.1 50.1))", "degrees"),
        ("POLYGON ((0 0, 30000 0, 30000 20000, 0 0))", "limit"),
        ("POLYGON EMPTY", "no polygons"),
        ("SRID=4326;POLYGON((13 52,13.9 52,13.9 52.7,13 52))", "longitude and latitude"),
        ("SRID=25832;POLYGON EMPTY SRID=25833;POLYGON EMPTY", "25832 and 25833"),
        ("POLYGON ((0 0, 9 0, 9 9, 0 0)) annex; POLYGON EMPTY", "`annex` is not WKT"),
        ("POLYGON ((0 0, 9 0, 9 9, 0 0)) POLYGON EMPTY 7", "`7` is not WKT"),
        ("POLYGON ((0 0, 9 0 9 9, 0 9, 0 0))", "has 4 coordinates"),
        ("POLYGON ((0,5 0,5, 9,5 0,5, 9,5 9,5, 0,5 0,5))", "decimals with a point"),
        ("CURVEPOLYGON (CIRCULARSTRING (0 0, 9 0, 0 0))", "CURVEPOLYGON is not read"),
        (&"GEOMETRYCOLLECTION (".repeat(100_000), "too deeply"),
    ] {
        folder.level(text, "").refuse("check s.toml", &[reason, "help:"]);
    }
}

/// A hall that is cut in two by a wall 2 cm thick with a gap in it, all turned and moved. Gives how many of 20 get
/// from one half to the other. `yard` is the side of a square of floor nearby.
fn through_gap(gap: f64, degrees: f64, corner: DVec2, yard: f64) -> u64 {
    let at = |x: f64, y: f64| corner + DVec2::from_angle(degrees.to_radians()).rotate(dvec2(x, y));
    let ring = |[x0, y0, x1, y1]: [f64; 4]| {
        let corners =
            [at(x0, y0), at(x1, y0), at(x1, y1), at(x0, y1), at(x0, y0)].map(|at| format!("{} {}", at.x, at.y));
        format!("(({}))", corners.join(", "))
    };
    let parts =
        [[0.0, 0.0, 6.0, 6.0], [6.02, 0.0, 12.0, 6.0], [5.0, 3.07, 7.0, 3.07 + gap], [-yard - 1.0, 0.0, -1.0, yard]];
    let (start, end) = (at(3.0, 3.0), at(10.0, 1.0));
    let mut simulation = run(
        &format!(
            "world.wkt = 'MULTIPOLYGON ({})'\nplaces.start.circle = [{}, {}, 2]\nplaces.end = {{ circle = [{}, {}, 0.5], exit = true }}\n\
             groups.all = {{ count = 20, spawn = 'start' }}\nactions.leave = {{ go = 'end', score = 1 }}",
            parts.map(ring).join(", "),
            start.x,
            start.y,
            end.x,
            end.y,
        ),
        600,
    );
    let summary = simulation.summary().unwrap();
    assert_eq!((summary.health.in_walls, summary.health.unreachable + summary.left), (0, 20), "{gap} m at {degrees}");
    summary.left
}

#[test]
fn a_door_of_60_cm_is_open_and_a_slit_is_closed_at_any_angle() {
    for degrees in [0.0, 7.0, 22.0, 38.0, 45.0, 61.0, 90.0, 133.0] {
        assert_eq!([0.6, 0.3].map(|gap| through_gap(gap, degrees, DVec2::ZERO, 1.0)), [20, 0], "{degrees}");
    }
}

#[test]
fn so_they_are_on_a_site_of_700_m_far_from_the_origin() {
    assert_eq!([0.6, 0.01].map(|gap| through_gap(gap, 3.0, dvec2(364_000.3, 5_621_000.7), 690.0)), [20, 0]);
}

/// 20 x 10 m at 5 cm a pixel, with a wall one pixel thick and a door of 0.6 m in it.
pub fn plan(kind: ColorType, wall: &[u8], floor: &[u8]) -> Vec<u8> {
    png_of([400, 200], kind, |x, y| if x == 203 && !(21..33).contains(&y) { wall } else { floor }.to_vec())
}

#[test]
fn in_a_png_dark_is_wall_and_light_or_transparent_is_floor() {
    let folder = Folder::new();
    for picture in [
        plan(ColorType::Grayscale, &[90], &[200]),
        plan(ColorType::Rgb, &[0, 0, 255], &[255, 255, 0]),
        plan(ColorType::Rgba, &[0, 0, 0, 255], &[0; 4]),
    ] {
        assert_near(folder.level(picture, "cell = 0.05").area(), 200.0 - 188.0 * 0.0025, 1e-3);
    }
    let walk = "[places.end]\nrect = [12, 8, 13, 10]\nexit = true\n[actions.leave]\ngo = 'end'\nscore = 1";
    folder.level(
        plan(ColorType::Grayscale, &[0], &[255]),
        &format!("cell = 0.05\n{}{walk}", loner("one", [8.0, 9.0], "")),
    );
    folder.succeed("run s.toml --out out");
    let agent = &folder.csv("out/agents.csv")[0];
    assert!(number(agent, "left_at") > 0.0 && (14.0..16.0).contains(&number(agent, "walked")), "{agent:?}");
    folder
        .level(png_of([9000, 1], ColorType::Grayscale, |_, _| vec![255]), "")
        .refuse("check s.toml", &["9000 x 1 pixels"]);
}

#[test]
fn a_png_with_no_dark_walls_has_its_light_ones() {
    let folder = Folder::new();
    for (name, area) in [("lightgrey.png", 658.0), ("hairline.png", 792.0)] {
        assert_near(folder.level(case_file(name), "cell = 0.2").area(), area, 1e-3);
        assert!(notes(&folder).contains("no dark walls"));
    }
    for picture in [
        plan(ColorType::Grayscale, &[225], &[250]),
        plan(ColorType::Rgb, &[255, 200, 0], &[255; 3]),
        plan(ColorType::Rgba, &[0, 0, 0, 70], &[0; 4]),
    ] {
        assert_near(folder.level(picture, "cell = 0.05").area(), 200.0 - 188.0 * 0.0025, 1e-3);
    }
    let white_on_nothing = plan(ColorType::Rgba, &[255; 4], &[0; 4]);
    assert!(notes(folder.level(white_on_nothing, "")).contains("no wall was found"));
}

#[test]
fn beside_dark_walls_what_is_light_stays_floor_and_is_noted() {
    let folder = Folder::new();
    // A dark wall with a soft edge, a grey line that meets it, and a grey patch.
    let tone = |x, y, is_furnished: bool| match (x, y) {
        (0..3, _) => 0,
        (3, _) => 190,
        (_, 5) | (10..14, 10..14) if is_furnished => 160,
        _ => 255,
    };
    let picture = |is_furnished| png_of([20, 20], ColorType::Grayscale, |x, y| vec![tone(x, y, is_furnished)]);
    assert_eq!((folder.level(picture(false), "").area(), notes(&folder).as_str()), (340.0, ""));
    assert_eq!(folder.level(picture(true), "").area(), 340.0);
    assert!(notes(&folder).contains("--set world.walls.darker_than=208"));
    assert_eq!((folder.level(picture(true), "walls.darker_than = 161").area(), notes(&folder).as_str()), (308.0, ""));
}

#[test]
fn a_thin_anti_aliased_wall_has_no_gaps_at_any_slant() {
    let folder = Folder::new();
    for (slope, width, ink, cell) in
        [(0.03, 0.6, 255.0, 0.2), (0.04, 0.7, 80.0, 0.2), (0.4, 0.6, 255.0, 0.05), (1.0, 0.8, 255.0, 0.05)]
    {
        // The share of a pixel's row that the wall covers.
        let cover = |x: u32, y: u32| {
            let left = 15.0 + slope * f64::from(y) - f64::from(x);
            ((left + width).min(1.0) - left.max(0.0)).max(0.0)
        };
        let picture = png_of([130, 100], ColorType::Grayscale, |x, y| vec![(255.0 - ink * cover(x, y)).round() as u8]);
        let area = folder.level(picture, &format!("cell = {cell}")).area();
        // A pixel in each row, or two where they are equally dark.
        assert!((100.0..=110.0).contains(&(13_000.0 - area / (cell * cell)).round()), "{slope}: {area}");
        let (start, end) = ([8.0 * cell, 90.0 * cell], [120.0 * cell, 10.0 * cell]);
        let mut simulation = run(
            &format!(
                "world = {{ map = '{}', cell = {cell} }}\nplaces.end.spots = [{end:?}]\nactions.cross = {{ go = 'end', score = 1 }}\n{}",
                folder.path("it").display(),
                loner("one", start, "")
            ),
            20,
        );
        assert_eq!(simulation.summary().unwrap().health.unreachable, 1, "{slope}");
    }
}

#[test]
fn check_draws_walls_and_what_is_sealed_off_even_when_a_place_is_at_fault() {
    let folder = Folder::new();
    folder.level("....#..\n....#..\n", "origin = [-3, 50]\n[places.lost]\nspots = [[1.5, 50.5]]");
    let without_gpu = folder.command("check s.toml --out deep/plan.png").env("WGPU_BACKEND", "gl").output().unwrap();
    assert_eq!(without_gpu.status.code(), Some(2));
    let picture = Picture::read(&folder.path("deep/plan.png"));
    let [floor, wall, sealed] = [1.5, 4.5, 6.0].map(|x| picture.at(84 + (x * 1392.0 / 7.0) as usize, 350));
    assert!(floor[2] > 220 && wall[0] < 80 && sealed[0] > sealed[2] + 40, "{floor:?} {wall:?} {sealed:?}");
    assert_eq!(folder.check("hall --out plan.png")["places"], json!(["hall", "door"]));
    folder.refuse("check hall --out plan.svg", &["PNG"]);
}
