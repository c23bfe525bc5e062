//! How the level is drawn: its ground, walls and tiles, and where heat stops.

use crate::{pictures::*, support::*};

/// Where a point is in the picture of a square world with this side.
fn spot(picture: &Picture, side: f64, [x, y]: [f64; 2]) -> [i32; 3] {
    let pixel = |metres: f64| (12.0 + 976.0 * metres / side) as usize;
    picture.at(pixel(x), pixel(y))
}

fn is_near(a: [i32; 3], b: [i32; 3]) -> bool {
    (0..3).all(|n| (a[n] - b[n]).abs() <= 2)
}

#[test]
fn heat_stops_at_a_thin_wall_and_at_a_shut_door() {
    let folder = Folder::new();
    // The wall is 0.2 m thick, and lies within a cell of the heatmap. The door closes the gap at its end.
    let scenario = "world.wkt = 'POLYGON ((0 0, 10.2 0, 10.2 14, 10.4 14, 10.4 0, 20 0, 20 20, 0 20, 0 0))'
        places.room.rect = [7, 0, 10.1, 20]
        places.door = { rect = [10.2, 14, 10.4, 20], door = 'shut' }
        groups.all = { count = 150, spawn = 'room', mood = { pleasantness = -0.8, energy = 0.8 } }";
    let plain = render(&folder, scenario, "--layer none");
    let is_hot = |picture: &Picture, point| !is_near(spot(picture, 20.0, point), spot(&plain, 20.0, point));
    let (shut, open) = (render(&folder, scenario, ""), render(&folder, &scenario.replace("shut", "open"), ""));
    let of_run = render(&folder, scenario, "--at 2 --layer run:mood");
    for x in [10.65, 10.9, 11.4] {
        assert!(![&shut, &open, &of_run].iter().any(|picture| is_hot(picture, [x, 5.0])), "{x}");
        assert!(!is_hot(&shut, [x, 17.0]) && is_hot(&open, [x, 17.0]), "{x}");
    }
    assert!(is_hot(&shut, [6.3, 5.0]) && is_hot(&of_run, [9.9, 5.0]));
}

#[test]
fn ground_walls_doors_and_queues_look_like_what_they_are_and_steps_are_a_diagonal() {
    let folder = Folder::new();
    folder.write("map.txt", rows(20, 20, |x, y| x + y < 8 || (x >= 14 && y < 6)).join("\n"));
    let scenario = "world = { map = 'map.txt', cell = 2 }
        groups.all = { count = 1, spawn = 'corner' }
        [places]
        corner.rect = [35.9, 35.9, 36.1, 36.1]
        green = { rect = [2, 20, 14, 30], cost = 3 }
        way = { rect = [6, 20, 10, 30], cost = 1 }
        ford = { circle = [20, 25, 3], look = 'water' }
        lake = { rect = [28, 0, 40, 12], wall_look = 'water' }
        gate = { rect = [26, 20, 32, 22], door = 'shut' }
        desk = { spots = [[4, 36]], servers = 1, queue_line = [[5, 36], [15, 36]] }";
    let picture = render(&folder, scenario, "--layer none");
    let at = |x, y| spot(&picture, 40.0, [x, y]);
    let ([lawn, path, ford, lake, door], floor) =
        ([at(4.0, 25.0), at(8.0, 25.0), at(20.0, 25.0), at(35.0, 5.0), at(27.5, 21.0)], at(22.3, 15.0));
    assert!(lawn[1] > lawn[0] + 20 && path[0] > path[2] + 20 && door[0] > door[1] + 80, "{lawn:?} {path:?} {door:?}");
    assert!(ford[2] > ford[0] + 40 && lake[2] > lake[0] + 40 && floor[0] - floor[2] < 10, "{ford:?} {lake:?}");
    let ropes = (860..920).filter(|&y| picture.at(256, y)[0] > picture.at(256, y)[1] + 35).collect::<Vec<_>>();
    assert!(
        ropes.first().zip(ropes.last()).is_some_and(|(first, last)| (20..26).contains(&(last - first))),
        "{ropes:?}"
    );
    // The dark line round the building is straight, and its shadow lies beside it.
    let edge = |y: usize| (20..420).min_by_key(|&x| brightness(picture.at(x, y))).unwrap() + y;
    assert!((80..340).all(|y| edge(y).abs_diff(414) <= 2), "{:?}", (80..340).map(edge).collect::<Vec<_>>());
    assert!(brightness(at(8.6, 8.6)) + 40 < brightness(floor));
    // The lone agent's true radius is under 5 pixels, but it has a face, whose skin is not grey.
    let near = || (870..910).flat_map(|x| (870..910).map(move |y| (x, y))).map(|(x, y)| picture.at(x, y));
    assert!(near().filter(|&[red, green, blue]| red > green + 15 && green > blue + 15 && blue > 90).count() > 30);

    let tilted = render(&folder, scenario, "--layer none --tilt 40 --height 400");
    assert!(tilted.pixels.iter().filter(|[red, green, blue]| green / 5 * 4 > *red.max(blue)).count() > 1000);
    folder.refuse("check s.toml --set places.ford.look='watr'", &["water"]);
    folder.refuse("check s.toml --set places.desk.wall_look='hedge'", &["only for a rectangle"]);
}

#[test]
fn a_badge_hides_no_face() {
    let folder = Folder::new();
    // The first one's badge falls on the second one's face.
    let pair = loner("one", [5.0, 5.0], "") + &loner("two", [5.3, 4.72], "");
    let whites = |action: &str| {
        let picture =
            render(&folder, &format!("world.size = [10, 10]\n{pair}{action}"), "--at 1 --zoom 5 --layer group");
        let is_badge = |&(x, y): &(usize, usize)| picture.at(x, y) == [245, 245, 237];
        let pixels = || (400..900).flat_map(|x| (100..600).map(move |y| (x, y)));
        pixels().filter(is_badge).count()
    };
    let [both, second] = ["'one', 'two'", "'two'"]
        .map(|groups| whites(&format!("[actions.idle]\ngroups = [{groups}]\nscore = 1\nseconds = 9")));
    assert!(second > 2000 && both < second * 5 / 4, "{both} {second}");
}

#[test]
fn a_tiled_map_has_its_own_tiles_while_their_images_are_there() {
    const RED: [u8; 4] = [255, 0, 0, 255];
    const GREEN: [u8; 4] = [0, 255, 0, 255];
    const BLUE: [u8; 4] = [0, 0, 255, 255];
    let folder = Folder::new();
    let image = |name: &str, [width, height]: [u32; 2], pixel: &dyn Fn(u32, u32) -> [u8; 4]| {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, width, height);
        encoder.set_color(png::ColorType::Rgba);
        let pixels = Vec::from_iter((0..width * height).flat_map(|n| pixel(n % width, n / width)));
        encoder.write_header().unwrap().write_image_data(&pixels).unwrap();
        folder.write(name, bytes);
    };
    std::fs::create_dir(folder.path("art")).unwrap();
    // After a margin of 1, a blue tile, a gap of 2, and a green one whose top right quarter is red.
    image("art/ground.png", [20, 10], &|x, y| {
        if x < 10 {
            BLUE
        } else if x >= 15 && y < 5 {
            RED
        } else {
            GREEN
        }
    });
    image("rock.png", [8, 8], &|x, _| if x < 4 { RED } else { [0; 4] });
    folder.write(
        "art/ground.tsx",
        "<tileset name='g' tilewidth='8' tileheight='8' margin='1' spacing='2'><image source='ground.png'/></tileset>",
    );
    let layer = |name: &str, more: &str, tiles: &str| {
        format!("<layer name='{name}' width='4' height='4' {more}><data encoding='csv'>{tiles}</data></layer>")
    };
    let [mirrored, transposed] = [2 + (1u32 << 31), 2 + (1 << 29)];
    folder.write(
        "m.tmx",
        format!(
            "<map orientation='orthogonal' width='4' height='4' tilewidth='8' tileheight='8'>
            <tileset firstgid='1' source='art/ground.tsx'/>
            <tileset firstgid='3' name='r' tilewidth='8' tileheight='8'>
            <tile id='0'><image source='rock.png' width='8' height='8'/></tile></tileset>{}{}{}</map>",
            layer("ground", "", &format!("2,{mirrored},{transposed},1,{}1", "1,".repeat(11))),
            layer("walls", "", &format!("{}3,{}0", "0,".repeat(5), "0,".repeat(9))),
            layer("notes", "visible='0'", &["2"; 16].join(",")),
        ),
    );
    let scenario = "world = { map = 'm.tmx', cell = 5 }\nplaces.corner.rect = [18, 18, 19, 19]\ngroups.all = { count = 1, spawn = 'corner' }";
    let hues = |picture: &Picture| {
        let points =
            [[4.0, 1.0], [1.0, 1.0], [6.0, 1.0], [11.0, 4.0], [14.0, 1.0], [17.0, 2.0], [6.0, 7.5], [2.0, 12.0]];
        let hue = |pixel: [i32; 3]| {
            (0..3).find(|&n| 2 * pixel[n] > brightness(pixel) + 100).map_or('.', |n| ['r', 'g', 'b'][n])
        };
        String::from_iter(points.map(|point| hue(spot(picture, 20.0, point))))
    };
    assert_eq!(hues(&render(&folder, scenario, "--layer none")), "rgrrgbrb");
    folder.succeed("run s.toml --seconds 0.1 --save s.madding");
    let resumed = || {
        folder.succeed("render --resume s.madding --at 0.1 --layer none --out it.png");
        hues(&Picture::read(&folder.path("it.png")))
    };
    std::fs::remove_file(folder.path("m.tmx")).unwrap();
    folder.write("rock.png", "not a picture");
    assert_eq!(resumed(), "rgrrgb.b");
    std::fs::remove_file(folder.path("art/ground.png")).unwrap();
    assert_eq!(resumed(), "........");
}

#[test]
fn the_large_steps_of_an_exact_plan_are_not_drawn_as_a_diagonal() {
    let plan = "world.wkt = 'POLYGON ((0 0, 30 0, 30 10, 20 10, 20 20, 10 20, 10 30, 0 30, 0 0))'
        world.look = 'lawn'
        groups.all.count = 1";
    let picture = render(&Folder::new(), plan, "--layer none");
    let is_lawn = |point| matches!(spot(&picture, 30.0, point), [red, green, _] if green > red + 20);
    assert_eq!([[22.0, 12.0], [12.0, 22.0], [17.0, 17.0]].map(is_lawn), [false, false, true]);
}
