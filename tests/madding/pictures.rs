//! What `madding render` draws. On a square world the map takes the left 1,000 pixels of a picture.

use crate::support::*;

pub fn render(folder: &Folder, scenario: &str, options: &str) -> Picture {
    folder.write("s.toml", format!("format = 1\nseconds = 0\n{scenario}"));
    folder.succeed(&format!("render s.toml {options} --out it.png"));
    Picture::read(&folder.path("it.png"))
}

/// The median of a column of pixels is the ground's, as agents cover little of it.
fn ground(picture: &Picture, x: usize) -> [i32; 3] {
    let mut column: Vec<[i32; 3]> = (100..900).map(|y| picture.at(x, y)).collect();
    column.sort_by_key(|pixel| pixel.iter().sum::<i32>());
    column[400]
}

pub fn brightness(pixel: [i32; 3]) -> i32 {
    pixel.iter().sum()
}

/// A world with a wall down its middle, and a group with these keys on each side.
fn two_sides(folder: &Folder, left: &str, right: &str) -> String {
    folder.write("map.txt", rows(100, 100, |x, _| (45..55).contains(&x)).join("\n"));
    let side =
        |name, rect, keys| format!("[places.{name}]\nrect = {rect}\n[groups.{name}]\nspawn = '{name}'\n{keys}\n");
    format!(
        "world.map = 'map.txt'\n{}{}",
        side("left", "[0, 0, 45, 100]", left),
        side("right", "[55, 0, 100, 100]", right)
    )
}

#[test]
fn the_heatmap_shows_each_sides_mood_and_walls_are_dark() {
    let folder = Folder::new();
    let scenario = two_sides(
        &folder,
        "count = 900\nmood = { pleasantness = 0.7, energy = 0.7 }",
        "count = 900\nmood = { pleasantness = -0.7, energy = -0.7 }",
    );
    let heat = render(&folder, &scenario, "");
    let ([glad_red, _, glad_blue], [glum_red, _, glum_blue]) = (ground(&heat, 250), ground(&heat, 750));
    assert!(glad_red > glad_blue + 20 && glum_blue > glum_red + 40, "{:?}", [ground(&heat, 250), ground(&heat, 750)]);
    let plain = render(&folder, &scenario, "--layer none");
    assert!(
        ground(&heat, 500) == ground(&plain, 500)
            && brightness(ground(&plain, 500)) + 60 < brightness(ground(&plain, 250))
    );
    assert_eq!(ground(&plain, 250), ground(&plain, 750));
}

#[test]
fn each_layer_is_brighter_where_its_value_is_higher() {
    let folder = Folder::new();
    let (high, low) = (
        "count = 3000\ntraits.openness = 0.9\nmood.energy = 0.9\nvariables.money = 500",
        "count = 1000\ntraits.openness = 0.1\nmood.energy = -0.9\nvariables.money = -20",
    );
    let scenario = two_sides(&folder, high, low);
    for (layer, sign) in [("openness", 1), ("energy", 1), ("density", 1), ("money", 1), ("-2*money", -1), ("nearby", 1)]
    {
        let picture = render(&folder, &scenario, &format!("--at 0.1 --layer {layer}"));
        let lightness = |x| ground(&picture, x)[0] + 2 * ground(&picture, x)[1];
        let rise = sign * (lightness(250) - lightness(750));
        assert!(rise > 10, "{layer}: {:?}", [ground(&picture, 250), ground(&picture, 750)]);
    }
}

#[test]
fn only_those_who_are_stuck_or_have_the_variable_show_on_its_layer() {
    let folder = Folder::new();
    let crawl =
        "[actions.crawl]\ngroups = 'left'\ngo = 'edge'\nscore = 1\npace = 0.1\n[places.edge]\nrect = [0, 0, 1, 100]";
    let scenario = two_sides(&folder, "count = 900\nspeed = 0.1\nvariables.money = 1", "count = 900") + crawl;
    let floor = ground(&render(&folder, &scenario, "--layer none"), 750);
    for (options, shows) in [("--at 10 --layer stuck", false), ("--at 22 --layer stuck", true), ("--layer money", true)]
    {
        let picture = render(&folder, &scenario, options);
        assert_eq!([ground(&picture, 250) != floor, ground(&picture, 750) != floor], [shows, false], "{options}");
    }
}

#[test]
fn agents_take_the_colours_of_their_groups_and_actions() {
    let folder = Folder::new();
    let actions =
        "[actions.a]\ngroups = 'right'\nscore = 1\nseconds = 9\n[actions.b]\ngroups = 'left'\nscore = 1\nseconds = 9";
    let scenario = two_sides(&folder, "count = 900", "count = 900") + actions;
    // The first colour is orange, and the second blue.
    for (options, left_is_first) in [("--layer group", true), ("--layer none --color action", false)] {
        let picture = render(&folder, &scenario, &format!("--at 1 {options}"));
        let warmth = |x| {
            (100..900)
                .map(|y| picture.at(x, y))
                .filter(|&pixel| brightness(pixel) > 400)
                .map(|[red, _, blue]| red - blue)
                .sum::<i32>()
        };
        assert_eq!([warmth(250) > 0, warmth(750) < 0], [left_is_first; 2], "{options}");
    }
}

#[test]
fn from_afar_twice_the_density_is_twice_the_light() {
    let folder = Folder::new();
    let side = |name, rect, count| {
        format!("[places.{name}]\nrect = {rect}\n[groups.{name}]\nspawn = '{name}'\ncount = {count}\n")
    };
    let scenario = format!(
        "world.size = [900, 900]\n{}{}",
        side("thin", "[0, 0, 300, 900]", 10_000),
        side("thick", "[300, 0, 600, 900]", 20_000)
    );
    let picture = render(&folder, &scenario, "--layer none");
    let light = |left: usize| {
        mean(
            &(0..200 * 800)
                .map(|n| f64::from(brightness(picture.at(left + n % 200, 100 + n / 200))))
                .collect::<Vec<_>>(),
        )
    };
    // The empty third has no faint rectangle over it, so the ground is taken from between the points.
    let floor = (100..900).map(|y| brightness(picture.at(150, y))).min().unwrap();
    assert_near((light(400) - f64::from(floor)) / (light(80) - f64::from(floor)), 2.0, 0.15);
}

#[test]
fn a_crush_of_overlapping_figures_gives_the_same_picture_each_time() {
    let folder = Folder::new();
    let picture = || {
        folder.succeed("render jam --agents 20000 --at 0.5 --zoom 4 --out it.png");
        std::fs::read(folder.path("it.png")).unwrap()
    };
    let first = picture();
    assert!((0..3).all(|_| picture() == first));
}

#[test]
fn a_figure_points_where_it_is_going() {
    let folder = Folder::new();
    // A small cast would be enlarged, and have faces.
    let crowd = "places.top.rect = [0, 0, 50, 15]\ngroups.others = { count = 1000, spawn = 'top' }\n";
    for (end, sign) in [("[49, 0, 50, 50]", 1.0), ("[0, 0, 1, 50]", -1.0)] {
        let scenario = format!(
            "world.size = [50, 50]\nplaces.end.rect = {end}\n{crowd}{}[actions.go]\ngroups = 'one'\ngo = 'end'\nscore = 1",
            loner("one", [25.0, 25.0], "")
        );
        let picture = render(&folder, &scenario, "--at 2 --layer none");
        let widths: Vec<f64> = (400..600)
            .map(|x| (490..510).filter(|&y| brightness(picture.at(x, y)) > 400).count() as f64)
            .filter(|&width| width > 0.0)
            .collect();
        let (behind, ahead) = widths.split_at(widths.len() / 2);
        assert!(sign * (mean(behind) - mean(ahead)) > 0.8, "{widths:?}");
    }
}

#[test]
fn nine_moods_give_nine_faces() {
    let folder = Folder::new();
    // The head is 195 pixels in radius, and its centre is at 500, 412. All have one colour, so only shapes differ.
    let face = |pleasantness: f64, energy: f64| {
        let one = loner("one", [5.0, 5.0], &format!("mood = {{ pleasantness = {pleasantness}, energy = {energy} }}"));
        render(&folder, &format!("world.size = [10, 10]\n{one}"), "--zoom 10 --layer group")
    };
    let faces = [-0.8, 0.0, 0.8].map(|pleasantness| [-0.8, 0.0, 0.8].map(|energy| face(pleasantness, energy)));
    let is_ink = |picture: &Picture, x, y| brightness(picture.at(x, y)) < 120;
    let mouth = |picture: &Picture| {
        mean(&(460..590).filter(|&y| is_ink(picture, 500, y)).map(|y| y as f64).collect::<Vec<_>>())
    };
    let eye_white = |picture: &Picture| (330..470).filter(|&y| picture.at(545, y) == [255; 3]).count();
    for (n, row) in faces.iter().enumerate() {
        assert!(
            (0..2).all(|step| mouth(&faces[step + 1][n]) > mouth(&faces[step][n]) + 8.0),
            "the mouth's middle drops into a smile"
        );
        assert!((0..2).all(|step| eye_white(&row[step + 1]) > eye_white(&row[step]) + 8), "the eyes open with energy");
    }
}

/// `measure` is given the pixels of each frame of `it.gif`, and their width.
pub fn for_each_frame<T>(folder: &Folder, measure: impl Fn(&[[u8; 4]], usize) -> T) -> Vec<T> {
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let mut decoder = options.read_info(std::fs::File::open(folder.path("it.gif")).unwrap()).unwrap();
    let (width, mut shown, mut measures) = (usize::from(decoder.width()), Vec::new(), Vec::new());
    while let Some(frame) = decoder.read_next_frame().unwrap() {
        let pixels = frame.buffer.as_chunks::<4>().0;
        shown.resize(pixels.len(), [0; 4]);
        shown.iter_mut().zip(pixels).filter(|pair| pair.1[3] > 0).for_each(|(shown, pixel)| *shown = *pixel);
        measures.push(measure(&shown, width));
    }
    measures
}

#[test]
fn a_tilted_view_of_a_flat_world_raises_an_obstacle_while_it_stands() {
    let folder = Folder::new();
    folder.write(
        "s.toml",
        "format = 1\nworld.size = [10, 10]\ngroups.none.count = 0\nplaces.hut = { rect = [3, 3, 7, 7], obstacle = 'absent' }
        events = [{ at = 1, build = 'hut' }, { at = 2, clear = 'hut' }]",
    );
    folder.succeed("render s.toml --at 0.5 --until 2.5 --speed 4 --tilt 50 --height 400 --layer none --out it.gif");
    let on_map =
        |shown: &[[u8; 4]], width| Vec::from_iter(shown.chunks(width).flat_map(|row| &row[..width / 2]).copied());
    let frames = for_each_frame(&folder, on_map);
    let changed = |n: usize| frames[n].iter().zip(&frames[0]).filter(|(a, b)| a[0].abs_diff(b[0]) > 12).count();
    let [during, after] = [frames.len() / 2, frames.len() - 1].map(changed);
    assert!(during > 2000 && after == 0, "{during} and {after} pixels differ");
}

#[test]
fn an_animation_moves_evenly_between_ticks() {
    let folder = Folder::new();
    let walker = loner("one", [1.0, 5.0], "speed = 2") + "[actions.go]\ngo = 'end'\nscore = 1";
    folder.write(
        "s.toml",
        format!("format = 1\ntick = 0.25\nworld.size = [10, 10]\nplaces.end.rect = [9.5, 0, 10, 10]\n{walker}"),
    );
    folder.succeed("render s.toml --at 1.5 --until 3.5 --layer group --out it.gif");
    let places = for_each_frame(&folder, |shown, width| {
        let skin = (0..shown.len()).filter(|&n| n % width < 590 && shown[n][0] > 180 && shown[n][2] < 120);
        mean(&skin.map(|n| (n % width) as f64).collect::<Vec<_>>())
    });
    // 12.5 frames a second, of 4 ticks a second, at 58.6 pixels a metre.
    assert_eq!(places.len(), 26);
    places.windows(2).for_each(|pair| assert_near(pair[1] - pair[0], 2.0 * 58.6 / 12.5, 1.0));
}

#[test]
fn an_obstacle_shows_while_it_stands_and_a_large_body_at_its_size() {
    let folder = Folder::new();
    let events = "events = [{ at = 1, build = 'fence' }, { at = 2, clear = 'fence' }]";
    for world in ["size = [100, 100]".to_owned(), format!("text = '''\n{}'''", rows(100, 100, |_, _| false).join("\n"))]
    {
        let scenario = format!(
            "{events}\nplaces.fence = {{ rect = [45, 0, 55, 100], obstacle = 'absent' }}\ngroups.all.count = 5\n\
             [world]\n{world}"
        );
        let at = |seconds: f64| render(&folder, &scenario, &format!("--layer none --at {seconds}"));
        let [before, during, after] = [0.5, 1.5, 2.5].map(|seconds| ground(&at(seconds), 500));
        assert!(during[0] > before[0] + 30 && after == before, "{before:?} {during:?} {after:?}");
    }
    let covered = |radius: f64| {
        let scenario = format!("world.size = [20, 20]\ngroups.all = {{ count = 1, radius = {radius} }}");
        let picture = render(&folder, &scenario, "--layer none --at 0");
        let pixels = (15..985).step_by(5).flat_map(|x| (15..985).step_by(5).map(move |y| (x, y)));
        // The body is orange, and a sample stands for about a hundredth of a square metre.
        pixels.map(|(x, y)| picture.at(x, y)).filter(|[red, _, blue]| red - blue > 50).count() as f64 / 95.0
    };
    let areas = [1.0, 2.0].map(covered);
    assert!((2.8..4.2).contains(&areas[0]) && (11.5..14.5).contains(&areas[1]), "{areas:?} square metres");
}
