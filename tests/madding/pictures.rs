use crate::support::*;

fn render(folder: &Folder, scenario: &str, options: &str) -> Picture {
    folder.write("s.toml", format!("format = 1\n{scenario}"));
    folder.succeed(&format!("render s.toml --at 0 {options} --out it.png"));
    Picture::read(&folder.path("it.png"))
}

#[test]
fn the_heatmap_shows_each_sides_mood_and_walls_are_dark() {
    let folder = Folder::new();
    folder.write("map.txt", rows(100, 100, |x, _| (45..55).contains(&x)).join("\n"));
    let side = |name, rect, mood| {
        format!(
            "[places.{name}]\nrect = {rect}\n[groups.{name}]\ncount = 400\nspawn = '{name}'\nmood = {{ pleasantness = {mood}, energy = {mood} }}\n"
        )
    };
    let scenario = format!(
        "world.map = 'map.txt'\n{}{}",
        side("glad", "[0, 0, 45, 100]", 0.7),
        side("glum", "[55, 0, 100, 100]", -0.7)
    );
    // The median of a column of pixels is the ground's, as agents cover little of it.
    let ground = |picture: &Picture, x| {
        let mut column: Vec<[i32; 3]> = (100..900).map(|y| picture.at(x, y)).collect();
        column.sort();
        column[400]
    };
    let heat = render(&folder, &scenario, "");
    let ([glad_red, _, glad_blue], [glum_red, _, glum_blue]) = (ground(&heat, 250), ground(&heat, 750));
    assert!(glad_red > glad_blue + 40 && glum_blue > glum_red + 40);
    assert!(ground(&heat, 500).iter().all(|&channel| channel < 45));
    let plain = render(&folder, &scenario, "--layer none");
    assert_eq!(ground(&plain, 250), ground(&plain, 750));
}

#[test]
fn close_up_the_mouth_and_eyes_follow_the_blend_weights() {
    let folder = Folder::new();
    // The head is 215 pixels in radius, in the middle of the pane.
    let face = |mood: &str| {
        render(&folder, &format!("world.size = [10, 10]\n{}", loner("one", [5.0, 5.0], mood)), "--zoom 10 --layer none")
    };
    let mouth_middle = |picture: &Picture| {
        mean(
            &(520..690).filter(|&y| picture.at(500, y).iter().sum::<i32>() < 120).map(|y| y as f64).collect::<Vec<_>>(),
        )
    };
    let eye_white = |picture: &Picture| (380..520).filter(|&y| picture.at(550, y) == [255; 3]).count();
    let [neutral, happy, sad, calm, surprised] =
        ["", "mood.pleasantness = 0.9", "mood.pleasantness = -0.9", "mood.energy = -0.9", "mood.energy = 0.9"]
            .map(face);
    assert!(mouth_middle(&happy) > mouth_middle(&neutral) + 10.0 && mouth_middle(&sad) < mouth_middle(&neutral) - 10.0);
    assert!(eye_white(&surprised) > eye_white(&neutral) + 10 && eye_white(&calm) + 10 < eye_white(&neutral));
}
