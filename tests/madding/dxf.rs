//! Plans from CAD.
#![cfg(feature = "dxf")]

use std::f64::consts::PI;

use crate::{damage::survives, map_formats::*, support::*};

/// Groups are written here as `code=value`, with spaces between them.
fn text_of(groups: &str) -> String {
    groups.split_whitespace().map(|group| format!("{}\n", group.replacen('=', "\n", 1))).collect()
}

fn drawing(header: &str, layers: &str, blocks: &str, entities: &str) -> String {
    let sections = [("HEADER", header), ("TABLES", layers), ("BLOCKS", blocks), ("ENTITIES", entities)];
    text_of(&(String::from_iter(sections.map(|(name, it)| format!("0=SECTION 2={name} {it} 0=ENDSEC "))) + "0=EOF"))
}

const METRES: &str = "9=$INSUNITS 70=6";

fn plan(entities: &str) -> String {
    drawing(METRES, "", "", entities)
}

fn rect(layer: &str, [x0, y0, x1, y1]: [f64; 4]) -> String {
    format!("0=LWPOLYLINE 8={layer} 90=4 70=1 10={x0} 20={y0} 10={x1} 20={y0} 10={x1} 20={y1} 10={x0} 20={y1} ")
}

fn lines(layer: &str, all: &[[i32; 4]]) -> String {
    all.iter().map(|[x0, y0, x1, y1]| format!("0=LINE 8={layer} 10={x0} 20={y0} 11={x1} 21={y1} ")).collect()
}

/// Of 200 m2.
fn hall() -> String {
    rect("floor", [0.0, 0.0, 20.0, 10.0])
}

#[test]
fn each_kind_of_outline_has_its_area() {
    let weights = format!("41=1 41={0} 41=1 41={0} 41=1", 0.5f64.sqrt());
    let knots = "40=0 40=0 40=0 40=1 40=1 40=2 40=2 40=2";
    let outlines = [
        ("0=CIRCLE 8=walls 10=5 20=5 40=2".to_owned(), 4.0 * PI),
        ("0=ELLIPSE 8=walls 10=5 20=5 11=0 21=3 40=0.5 41=0 42=6.283185307179586".to_owned(), 4.5 * PI),
        ("0=ARC 8=walls 10=5 20=5 40=2 50=270 51=90 ".to_owned() + &lines("walls", &[[5, 3, 5, 7]]), 2.0 * PI),
        // One side bulges out of the square, and then into it.
        ("0=LWPOLYLINE 8=walls 70=1 10=3 20=3 42=1 10=7 20=3 10=7 20=7 10=3 20=7".to_owned(), 16.0 + 2.0 * PI),
        (
            "0=LWPOLYLINE 8=walls 70=1 10=3 20=3 10=7 20=3 10=7 20=7 10=3 20=7 42=-0.41421356".to_owned(),
            20.0 - 2.0 * PI,
        ),
        ("0=POLYLINE 8=walls 66=1 70=1 0=VERTEX 10=3 20=5 42=1 0=VERTEX 10=7 20=5 42=1 0=SEQEND".to_owned(), 4.0 * PI),
        (
            format!(
                "0=SPLINE 8=walls 71=2 {knots} {weights} 10=7 20=5 30=0 10=7 20=7 30=0 10=5 20=7 30=0 10=3 20=7 30=0 10=3 20=5 30=0 "
            ) + &lines("walls", &[[3, 5, 7, 5]]),
            2.0 * PI,
        ),
        ("0=SPLINE 8=walls 71=1 40=0 40=0 40=1 40=2 40=3 40=3 10=1 20=1 10=5 20=1 10=5 20=5 10=1 20=1".to_owned(), 8.0),
        (lines("walls", &[[2, 2, 6, 2], [6, 5, 2, 5], [6, 5, 6, 2], [2, 2, 2, 5], [6, 2, 2, 2]]), 12.0),
        ("0=SOLID 8=walls 10=1 20=1 11=4 21=1 12=1 22=3 13=4 23=3".to_owned(), 6.0),
        ("0=SOLID 8=walls 10=1 20=1 11=4 21=1 12=1 22=3".to_owned(), 3.0),
        ("0=LWPOLYLINE 8=walls 43=0.5 10=5 20=-1 10=5 20=5".to_owned(), 0.5 * 5.25),
        (rect("walls", [2.0, 2.0, 6.0, 6.0]) + &rect("walls", [4.0, 4.0, 8.0, 8.0]).repeat(2), 28.0),
        (rect("floor", [2.0, 2.0, 6.0, 6.0]) + &hall() + &rect("walls", [0.0, 0.0, 20.0, 10.0]), 16.0),
    ];
    for (entities, area) in outlines {
        let taken = 200.0 - area_of(plan(&(hall() + &entities)), "");
        assert!((taken - area).abs() < 0.04, "{taken} m2 and not {area}: {entities}");
    }
}

#[test]
fn walls_alone_enclose_the_floor() {
    let column = rect("A-COLS", [4.0, 4.0, 5.0, 5.0]);
    let (outer, inner) = (rect("A-WALL", [-0.3, -0.3, 20.3, 10.3]), rect("A-WALL", [0.0, 0.0, 20.0, 10.0]));
    assert_near(area_of(plan(&format!("{inner}{column}")), ""), 199.0, 0.01);
    assert_near(area_of(plan(&format!("{outer}{inner}{column}")), ""), 199.0, 0.01);
    assert_near(
        area_of(plan(&(rect("0", [0.0, 0.0, 20.0, 10.0]) + &rect("0", [2.0, 2.0, 4.0, 4.0]))), ""),
        196.0,
        0.01,
    );
    // An L, with partitions that meet its outer wall at joints.
    let sides =
        [[0, 0, 5, 0], [5, 0, 20, 0], [20, 0, 20, 4], [20, 4, 9, 4], [9, 4, 9, 10], [9, 10, 0, 10], [5, 0, 5, 6]];
    let open = lines("Wände", &sides);
    let folder = Folder::new();
    folder.level(
        drawing("9=$ACADVER 1=AC1027", "", "", &(open.clone() + &lines("Wände", &[[0, 10, 0, 0], [9, 4, 7, 4]]))),
        "",
    );
    assert_near(folder.area(), 134.0 - 60.0 * 0.025 - 8.0 * 0.05, 0.1);
    assert!(!folder.has_floor([15.0, 6.0]));
    assert_noted(plan(&open), "", &["the walls do not close"]);
}

#[test]
fn what_lies_outside_a_building_does_not_turn_it_inside_out() {
    let building = rect("walls", [0.0, 0.0, 20.0, 10.0]) + &rect("walls", [2.0, 2.0, 4.0, 4.0]);
    for (outside, area) in [
        (lines("walls", &[[-5, 5, 0, 5]]), 196.0),
        (lines("walls", &[[-50, -50, -49, -50], [70, 60, 71, 60]]), 196.0),
        (rect("walls", [24.0, 4.0, 25.0, 5.0]), 196.0),
        (rect("walls", [30.0, 0.0, 50.0, 10.0]), 396.0 - 120.0 * 0.025),
    ] {
        assert_near(area_of(plan(&format!("{building}{outside}")), ""), area, 0.05);
        assert_noted(plan(&format!("{building}{outside}")), "", &["taken for rooms"]);
    }
    // A corridor round a core, whose outer wall has a door.
    let outer = lines("walls", &[[0, 0, 20, 0], [20, 0, 20, 20], [20, 20, 0, 20], [0, 20, 0, 1]]);
    let corridor = plan(&(outer + &rect("walls", [2.0, 2.0, 18.0, 18.0])));
    assert_near(area_of(&corridor, ""), 144.0 - 79.0 * 0.025, 0.05);
    assert_noted(&corridor, "", &["solid, up to one of 256 m2"]);
}

#[test]
fn an_outline_is_no_hole_in_another_layer_and_a_wide_one_is_not_solid() {
    assert_eq!(area_of(plan(&(hall() + &rect("boundary", [-1.0, -1.0, 21.0, 11.0]))), ""), 264.0);
    let room = rect("walls", [2.0, 2.0, 12.0, 8.0]).replace("70=1", "70=1 43=0.2");
    assert_near(area_of(plan(&(hall() + &room)), ""), 200.0 - 32.0 * 0.2, 0.01);
    assert_near(area_of(plan(&room), ""), 9.8 * 5.8, 0.01);
}

#[test]
fn blocks_are_scaled_turned_mirrored_and_repeated() {
    let post = format!("0=BLOCK 2=Post 10=1 20=1 {} 0=ENDBLK", rect("0", [1.0, 1.0, 2.0, 2.0]));
    let blocks = format!("0=BLOCK 2=pair 0=INSERT 2=POST 10=1 20=0 41=3 0=ENDBLK {post}");
    let folder = Folder::new();
    let with = |insert: &str| folder.level(drawing(METRES, "", &blocks, &(hall() + insert)), "");
    with("0=INSERT 8=walls 2=pair 10=10 20=1 41=2 42=2 50=90");
    assert_near(folder.area(), 188.0, 0.01);
    assert!(!folder.has_floor([9.0, 8.0]) && folder.has_floor([9.0, 2.0]) && folder.has_floor([11.0, 6.0]));
    with("0=INSERT 8=walls 2=pair 10=-10 20=1 230=-1 0=CIRCLE 8=walls 10=-15 20=5 40=1 230=-1");
    assert!(!folder.has_floor([7.0, 1.5]) && folder.has_floor([12.0, 1.5]) && !folder.has_floor([15.0, 5.0]));
    assert_near(with("0=INSERT 8=walls 2=post 10=1 20=1 70=4 71=3 44=3 45=3").area(), 188.0, 0.01);
    assert_near(with("0=INSERT 8=chairs 2=post 10=1 20=1").area(), 200.0, 0.01);
}

#[test]
fn units_come_from_the_file_or_from_scale_or_are_guessed_aloud() {
    let room = |header: &str, unit: f64| drawing(header, "", "", &rect("floor", [0.0, 0.0, 20.0 / unit, 10.0 / unit]));
    for (header, unit, keys) in [
        ("9=$INSUNITS 70=4", 0.001, ""),
        ("9=$INSUNITS 70=1", 0.0254, ""),
        ("9=$INSUNITS 70=0", 0.001, ""),
        ("", 1.0, ""),
        ("9=$INSUNITS 70=1", 1.0, ""),
        ("9=$INSUNITS 70=4", 0.01, "scale = 0.01"),
    ] {
        assert_near(area_of(room(header, unit), keys), 200.0, 0.01);
    }
    assert_noted(room("", 0.001), "", &["no units, so millimetres"]);
    assert_noted(room("9=$INSUNITS 70=4", 1.0), "", &["names millimetres", "so metres were assumed"]);
    assert_refused(room(METRES, 1.0), "scale = 0.001", &["no body fits", "scale"]);
    assert_refused(room(METRES, 0.001), "", &["20000 m across", "scale"]);
}

#[test]
fn what_is_hidden_or_not_read_is_left_out_aloud() {
    let layers = "0=LAYER 2=old-walls 70=1 62=7 0=LAYER 2=new-walls 70=0 62=-7";
    let walls = rect("old-walls", [1.0, 1.0, 3.0, 3.0]) + &rect("new-walls", [5.0, 1.0, 6.0, 2.0]);
    let others = "0=HATCH 8=walls 10=0 20=0 0=CIRCLE 8=walls 67=1 10=9 20=5 40=2 0=INSERT 2=elsewhere";
    let map = drawing(METRES, layers, "", &format!("{} {walls} {others}", hall()));
    assert_eq!([area_of(&map, ""), area_of(&map, "walls = 'OLD*'")], [200.0, 196.0]);
    assert_noted(&map, "", &["`old-walls`, `new-walls`", "HATCH (1)", "paper space (1)", "blocks that are missing"]);
}

#[test]
fn layers_are_chosen_by_name_and_the_rest_are_places() {
    let points = "0=POINT 8=desks 10=9 20=5 0=POINT 8=desks 10=12 20=5";
    let map = plan(&(rect("A", [0.0, 0.0, 20.0, 10.0]) + &rect("B", [1.0, 1.0, 3.0, 3.0]) + points));
    assert_refused(&map, "", &["not clear", "`A`, `B`"]);
    assert_refused(&map, "walls = 'C'", &["no layer `C`", "`A`, `B`"]);
    assert_eq!(area_of(&map, "walkable = 'a'\nwalls = 'B'"), 196.0);
    let said = Folder::new().level(&map, "walkable = 'A'\n[places.B]\n[places.desks]").succeed("check s.toml");
    assert!(said.contains("B (rectangle), desks (2 spots)"), "{said}");
    let unclosed = lines("floor", &[[0, 0, 9, 0], [9, 0, 9, 9], [9, 9, 0, 1]]) + &rect("floor", [5.0, 1.0, 6.0, 2.0]);
    assert_noted(plan(&unclosed), "", &["loose end at 0.00, 0.00, and was closed"]);
    assert_eq!(area_of(plan(&unclosed), ""), 44.0);
    assert_refused(plan(&(unclosed + &lines("floor", &[[-5, 0, -5, 9]]))), "", &["loose end"]);
}

/// `is_old` gives R12's codes of one byte.
fn binary(text: &[u8], is_old: bool) -> Vec<u8> {
    let mut bytes = b"AutoCAD Binary DXF\r\n\x1a\0".to_vec();
    for [code, value] in Vec::from_iter(text.split(|&byte| byte == b'\n')).as_chunks().0 {
        let number = |text: &[u8]| str::from_utf8(text).unwrap().parse::<f64>().unwrap();
        let code = number(code) as u16;
        bytes.extend(&code.to_le_bytes()[..if is_old { 1 } else { 2 }]);
        match code {
            10..=59 | 210..=239 => bytes.extend(number(value).to_le_bytes()),
            60..=79 => bytes.extend((number(value) as i16).to_le_bytes()),
            90..=99 => bytes.extend((number(value) as i32).to_le_bytes()),
            _ => bytes.extend([value, &b"\0"[..]].concat()),
        }
    }
    bytes
}

#[test]
fn a_file_reads_the_same_however_it_is_saved() {
    let map = |version: &str, page: &str, layer: &str| {
        let header = format!("9=$ACADVER 1={version} 9=$DWGCODEPAGE 3={page} {METRES}");
        drawing(&header, "", "", &(hall() + &rect(layer, [1.5, 1.0, 3.5, 3.0]) + &rect("B", [5.0, 5.0, 6.0, 6.0])))
    };
    let modern = map("AC1027", "ANSI_1251", "Опоры");
    let russian = encoding_rs::WINDOWS_1251.encode(&map("AC1015", "ANSI_1251", "Опоры")).0.into_owned();
    let japanese = encoding_rs::SHIFT_JIS.encode(&map("AC1018", "ANSI_932", "Опоры")).0.into_owned();
    let escaped = map("AC1015", "ANSI_1252", r"\U+041E\U+043F\U+043E\U+0440\U+044B");
    let in_binary = [binary(modern.as_bytes(), false), binary(&russian, true)];
    let others = [modern.replace('.', ","), format!("999\nA comment\n{modern}"), escaped].map(String::into_bytes);
    for bytes in resaved(&modern).into_iter().chain([russian, japanese]).chain(in_binary).chain(others) {
        assert_eq!(area_of(bytes, "walls = 'опоры'"), 196.0);
    }
}

#[test]
fn what_would_not_end_is_refused() {
    let block = |name: usize, body: String| format!("0=BLOCK 2=b{name} {body} 0=ENDBLK ");
    let chain = |count, copies: usize| {
        String::from_iter((0..count).map(|n| block(n, format!("0=INSERT 2=b{} ", n + 1).repeat(copies))))
    };
    for (blocks, insert, why) in [
        (chain(2, 1) + &block(2, "0=INSERT 2=b0".into()), "", "inserted in itself"),
        (chain(40, 1), "", "limit of 32 blocks"),
        (chain(30, 2), "", "limit of 4,000,000"),
        (chain(1, 0), "70=30000 71=30000", "limit of 4,000,000"),
    ] {
        assert_refused(drawing(METRES, "", &blocks, &format!("{} 0=INSERT 2=b0 {insert}", hall())), "", &[why]);
    }
    let mesh = Vec::from_iter((0..500).flat_map(|n| [[n, -1, n, 500], [-1, n, 500, n]]));
    assert_refused(plan(&lines("walls", &mesh)), "", &["cross or overlap too often"]);
    assert_refused(plan(&String::from_iter((0..10_000).map(|n| format!("0=TEXT 8=l{n} ")))), "", &["10,000 layers"]);
    let whole = plan(&hall());
    assert_refused(&whole[..whole.len() - 20], "", &["cut off"]);
    assert_refused(whole.replace("\n20\n10\n", "\n20\nten\n"), "", &["at line", "`ten` is not a number"]);
}

#[test]
fn damage_gives_no_panic() {
    let block =
        format!("0=BLOCK 2=b 10=1 20=1 {} 0=ARC 10=1 20=1 40=1 50=0 51=90 0=ENDBLK", rect("0", [0.0, 0.0, 1.0, 1.0]));
    let entities = rect("walls", [0.0, 0.0, 6.0, 5.0])
        + "0=INSERT 8=walls 2=b 10=2 20=2 41=0.5 50=30 70=2 44=2 0=ELLIPSE 8=exit 10=1 20=4 11=0.5 21=0 40=0.5 230=-1
        0=POLYLINE 8=walls 40=0.2 0=VERTEX 10=3 20=4 42=0.5 0=VERTEX 10=5 20=4 0=SEQEND
        0=SPLINE 8=walls 71=2 40=0 40=0 40=0 40=1 40=1 40=1 10=0 20=3 10=1 20=2 10=2 20=3";
    let text = drawing(METRES, "0=LAYER 2=walls 70=0", &block, &entities);
    survives(&[binary(text.as_bytes(), false), text.into()], 250, "world.map = 'it'\ngroups.none.count = 0");
}

mod real_maps {
    use super::*;

    #[test]
    #[ignore = "needs MADDING_DATA"]
    fn town_runs_on_plans_from_cad() {
        let area = |name, agents| town_on(name, agents)["world"]["walkable_area"].as_f64().unwrap();
        assert_near(area("plans/ISO-Office.dxf", 40), 205.0, 1.0);
        let twin = area_of(std::fs::read(crate::real_maps::data("venues/SiB2023_entrance_jupedsim.wkt")).unwrap(), "");
        assert_near(area("plans/SiB2023_entrance_jupedsim.dxf", 1000) / twin, 1.0, 0.02);
    }
}
