//! Circles, polygons, places that change the pace, and lines that count.

use crate::support::*;

#[test]
fn agents_start_in_and_arrive_at_circles_and_polygons() {
    let hook = "polygon = [[0, 0], [10, 0], [10, 10], [8, 10], [8, 2], [0, 2]]";
    let in_hook = |&[x, y]: &[f64; 2]| x <= 10.15 && y <= 10.15 && (x >= 7.85 || y <= 2.15);
    let in_circle = |at: &[f64; 2]| distance(*at, [3.0, 15.0]) <= 3.15;
    for world in ["size = [20, 20]", "wkt = 'POLYGON ((0 0, 20 0, 20 20, 0 20, 0 0))'"] {
        let mut simulation = start(&format!(
            "world.{world}\nplaces.hook = {{ {hook}, exit = true }}\nplaces.ring = {{ circle = [3, 15, 3], exit = true }}\n\
             groups.a = {{ count = 60, spawn = 'hook' }}\ngroups.b = {{ count = 60, spawn = 'ring' }}\n\
             actions.a = {{ groups = 'a', go = 'ring', score = 1 }}\nactions.b = {{ groups = 'b', go = 'hook', score = 1 }}"
        ));
        let before = positions(&simulation);
        assert!(before[..60].iter().all(in_hook) && before[60..].iter().all(in_circle));
        assert!(leaving_times(&mut simulation, 600).iter().all(|time| time.is_finite()));
        let after = positions(&simulation);
        assert!(after[..60].iter().all(in_circle) && after[60..].iter().all(in_hook), "{after:?}");
    }
}

#[test]
fn a_place_s_speed_factor_holds_only_inside_it() {
    let time = |speed| {
        let places = format!(
            "places.stairs = {{ circle = [15, 1, 5], speed = {speed} }}\nplaces.end = {{ rect = [29, 0, 30, 2], exit = true }}"
        );
        let cast = loner("one", [1.0, 1.0], "speed = 1") + "[actions.go]\ngo = 'end'\nscore = 1";
        leaving_times(&mut start(&format!("world.size = [30, 2]\n{places}\n{cast}")), 500)[0]
    };
    assert_near(time(0.5) - time(1.0), 10.0, 0.4);
    assert_near(time(2.0) - time(1.0), -5.0, 0.4);
}

#[test]
fn a_line_counts_each_way_and_only_between_its_ends() {
    let stream = |name, count, start, end| {
        format!(
            "places.{name}.rect = {start}\nplaces.{name}_end = {{ rect = {end}, exit = true }}\n\
             groups.{name} = {{ count = {count}, spawn = '{name}' }}\nactions.{name} = {{ groups = '{name}', go = '{name}_end', score = 1 }}\n"
        )
    };
    let lines = "lines.all = { from = [15, 0], to = [15, 30] }\nlines.top = { from = [15, 15], to = [15, 0] }\n";
    let streams =
        stream("east", 30, "[0, 0, 5, 8]", "[29, 0, 30, 8]") + &stream("west", 7, "[25, 22, 30, 30]", "[0, 22, 1, 30]");
    let mut simulation = run(&format!("copies = 2\nworld.size = [30, 30]\n{lines}{streams}"), 700);
    let counts =
        ["all.forward", "all.backward", "top.forward", "top.backward"].map(|name| measure(&mut simulation, name));
    assert_eq!(counts, [60.0, 14.0, 0.0, 60.0]);
}

#[test]
fn faulty_places_are_refused_with_the_reason() {
    let folder = Folder::new();
    for (setting, reason) in [
        ("places.p.polygon=[[0,0],[5,5],[5,0],[0,5]]", "crosses itself"),
        ("places.p.polygon=[[0,0],[5,5]]", "no area"),
        ("places.p.circle=[99,99,1]", "outside the world"),
        ("places.p={spots=[[1,1]],door='open'}", "only for a rectangle"),
        ("places.hall.door=ajar", "open"),
        ("lines.l={from=[1,1],to=[1,1]}", "no length"),
        ("events=[{at=1,shut='hall'}]", "door"),
        ("groups.visitors.arrivals.rate=0", "out of range"),
    ] {
        folder.refuse(&format!("check hall --set {setting}"), &[reason]);
    }
    let many = String::from_iter((0..300).map(|n| format!("places.p{n}.rect = [0, 0, 1, 1]\n")));
    folder.write("s.toml", format!("format = 1\nworld.size = [9, 9]\ngroups.all.count = 1\n{many}"));
    folder.refuse("check s.toml", &["256"]);
}
