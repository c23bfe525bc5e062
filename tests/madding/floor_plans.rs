//! Walls of any shape, from WKT and from PNG, and the picture that `check` draws of them.

use glam::{DVec2, dvec2};
use png::ColorType;
use serde_json::json;

use crate::support::*;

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
fn wkt_that_is_no_floor_is_refused_with_the_reason() {
    let folder = Folder::new();
    for (text, reason) in [
        ("POLYGON ((0 0, 10 10, 10 0, 0 10, 0 0))", "crosses itself at 5.00, 5.00"),
        ("POLYGON ((0 0, 10 0, 10 10", "cut off"),
        ("LINESTRING (0 0, 5 5)", "no area"),
        ("POLYGON ((7.1 50.1, 7.101 50.1, 7.101 50.101, 7.1 50.1))", "degrees"),
        ("POLYGON ((0 0, 30000 0, 30000 20000, 0 0))", "limit"),
        ("POLYGON EMPTY", "no polygons"),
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
