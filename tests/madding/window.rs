//! The real window, on a virtual display of its own. Its title and its screenshots say what it shows.

use std::{
    io::{BufRead, BufReader},
    process::{Child, Command, Stdio},
    time::{Duration, Instant},
};

use crate::support::*;

struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

struct Desktop {
    viewer: Process,
    _server: Process,
    display: String,
    window: String,
    folder: Folder,
}

impl Desktop {
    fn open(folder: Folder, arguments: &str, scale: &str) -> Self {
        let mut server = Command::new("Xvfb");
        server.args("-displayfd 1 -noreset -nolisten tcp -screen 0 1400x1000x24".split(' ')).stdout(Stdio::piped());
        let mut server = Process(server.stderr(Stdio::null()).spawn().expect("Xvfb, which scripts/test installs"));
        let display = format!(":{}", BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap());
        let mut viewer = folder.command(arguments);
        viewer.env("DISPLAY", &display).env("WINIT_X11_SCALE_FACTOR", scale).env_remove("WAYLAND_DISPLAY");
        // A GPU's own driver may not draw to a virtual display.
        if folder.succeed("list").contains("llvmpipe") {
            viewer.args(["--adapter", "llvmpipe"]);
        }
        let viewer = Process(viewer.spawn().unwrap());
        let mut desktop = Self { viewer, _server: server, display, window: String::new(), folder };
        desktop.window = desktop.wait_for("a window", |desktop| {
            desktop.xdotool("search --name [-].madding$").lines().next().map(String::from)
        });
        desktop.xdotool("windowfocus WINDOW");
        desktop
    }

    fn xdotool(&self, command: &str) -> String {
        let command = command.replace("WINDOW", &self.window);
        let output = Command::new("xdotool").args(command.split(' ')).env("DISPLAY", &self.display).output();
        String::from_utf8(output.expect("xdotool, which scripts/test installs").stdout).unwrap()
    }

    #[track_caller]
    fn wait_for<T>(&mut self, what: &str, mut found: impl FnMut(&mut Self) -> Option<T>) -> T {
        let began = Instant::now();
        loop {
            if let Some(found) = found(self) {
                return found;
            }
            assert!(self.viewer.0.try_wait().unwrap().is_none(), "the viewer has ended");
            assert!(began.elapsed() < PATIENCE, "still waiting for {what}: {}", self.xdotool("getwindowname WINDOW"));
            std::thread::sleep(Duration::from_millis(50));
        }
    }

    #[track_caller]
    fn title_where(&mut self, what: &str, holds: impl Fn(&str) -> bool) -> String {
        self.wait_for(what, |desktop| Some(desktop.xdotool("getwindowname WINDOW")).filter(|title| holds(title)))
    }

    /// In ticks.
    fn paused_after(&mut self, ticks: u32) -> u32 {
        let at = |title: &str| {
            Some((title.split("paused at ").nth(1)?.split(' ').next()?.parse::<f64>().ok()? * 10.0).round() as u32)
        };
        at(&self.title_where("a pause", |title| at(title) > Some(ticks))).unwrap()
    }

    /// Once the camera has come to rest.
    #[track_caller]
    fn screenshot_where(&mut self, what: &str, holds: impl Fn(&Picture) -> bool) -> Picture {
        let (path, mut last) = (self.folder.path("madding-1.png"), None);
        self.wait_for(what, |desktop| {
            desktop.xdotool("key s");
            desktop.wait_for("a screenshot", |_| path.exists().then_some(()));
            let picture = Picture::read(&path);
            std::fs::remove_file(&path).unwrap();
            let has_settled = last.replace(format!("{:?}", face(&picture))) == last;
            Some(picture).filter(|picture| has_settled && holds(picture))
        })
    }
}

/// The count and the middle of the pixels that have the colour of an excited face.
fn face(picture: &Picture) -> (usize, [f64; 2]) {
    let is_skin = |index: &usize| matches!(picture.pixels[*index], [250..=255, 205..=215, 85..=93]);
    let skin: Vec<usize> = (0..picture.pixels.len()).filter(is_skin).collect();
    let middle =
        |axis: &dyn Fn(usize) -> usize| mean(&skin.iter().map(|&index| axis(index) as f64).collect::<Vec<_>>());
    (skin.len(), [middle(&|index| index % picture.width), middle(&|index| index / picture.width)])
}

fn with_pair() -> Folder {
    let folder = Folder::new();
    let cast = loner("glum", [3.0, 5.0], "mood = { pleasantness = -0.9, energy = -0.9 }")
        + &loner("glad", [7.0, 4.0], "mood = { pleasantness = 0.9, energy = 0.9 }");
    folder.write("s.toml", format!("format = 1\nworld.size = [10, 10]\n{cast}"));
    folder
}

#[test]
fn the_window_pauses_steps_zooms_picks_and_resizes() {
    let mut desktop = Desktop::open(with_pair(), "view s.toml --at 0.5", "1");
    assert_eq!(desktop.paused_after(0), 5);
    desktop.xdotool("key space");
    desktop.title_where("it to play", |title| !title.contains("paused"));
    std::thread::sleep(Duration::from_secs(1));
    desktop.xdotool("key space");
    let paused = desktop.paused_after(5);
    desktop.xdotool("key period");
    assert_eq!(desktop.paused_after(paused), paused + 1);

    // With the panels away, only the glad one has the colour of its face; the legend's is deeper.
    desktop.xdotool("key c key g");
    let far = desktop.screenshot_where("the panels to go", |picture| picture.at(5, picture.height() - 5)[2] < 25);
    let (pixels, [x, y]) = face(&far);
    assert!(pixels > 100 && x > far.width as f64 / 2.0 && y < far.height() as f64 / 2.0, "{pixels} at {x}, {y}");
    desktop.xdotool(&format!("mousemove --window WINDOW {x:.0} {y:.0} click --repeat 5 4"));
    let near = desktop.screenshot_where("a larger face", |picture| face(picture).0 > 4 * pixels);
    assert!(distance(face(&near).1, [x, y]) < 15.0, "what is under the pointer stays there");

    desktop.xdotool("click 1");
    desktop.title_where("the glad one's id", |title| title.contains("#1 "));

    // X11 has no window of no size; a hidden one of a pixel is the nearest.
    for command in [
        "windowsize --sync WINDOW 1 1",
        "windowunmap --sync WINDOW",
        "windowmap --sync WINDOW",
        "windowsize --sync WINDOW 900 600",
    ] {
        desktop.xdotool(command);
        std::thread::sleep(Duration::from_millis(500));
    }
    desktop.xdotool("windowfocus --sync WINDOW");
    let resized = desktop.screenshot_where("the new size", |picture| (picture.width, picture.height()) == (900, 600));
    assert!(face(&resized).0 > pixels);

    let bar = |picture: &Picture| (0..).take_while(|&y| picture.at(2, y) == picture.at(2, 2)).count();
    desktop.xdotool("key ctrl+equal key ctrl+equal");
    desktop.screenshot_where("larger panels", |picture| bar(picture) > bar(&resized) + 2);
    desktop.xdotool("key period");
    assert_eq!(desktop.paused_after(paused + 1), paused + 2);
}

#[test]
fn on_a_dense_screen_a_click_still_lands_on_the_agent() {
    let mut desktop = Desktop::open(with_pair(), "view s.toml --at 0.1 --layer none", "2");
    desktop.paused_after(0);
    // It is 665 points wide, so the controls start closed.
    desktop.xdotool("key g");
    let picture = desktop.screenshot_where("the panels to go", |picture| picture.at(5, picture.height() - 5)[2] < 25);
    let [x, y] = face(&picture).1;
    desktop.xdotool(&format!("mousemove --window WINDOW {x:.0} {y:.0} click 1"));
    desktop.title_where("the glad one's id", |title| title.contains("#1 "));
}

#[test]
fn a_recording_shows_both_sides_of_a_fork_and_not_its_own_sign() {
    let mut desktop = Desktop::open(with_pair(), "view s.toml --at 0.1 --layer none", "1");
    desktop.paused_after(0);
    desktop.xdotool("key c key g windowsize --sync WINDOW 640 400");
    desktop.screenshot_where("the new size", |picture| picture.width == 640);
    desktop.xdotool("key v");
    let length = |title: &str| title.split("recording, ").nth(1)?.split(' ').next()?.parse::<u32>().ok();
    desktop.title_where("a recording", |title| length(title).is_some());
    desktop.xdotool("key k");
    let forked = length(&desktop.title_where("a fork", |title| title.contains("side B")));
    desktop.title_where("more frames", |title| length(title) > forked.map(|seconds| seconds + 1));
    desktop.xdotool("key v");
    let path = desktop.folder.path("s-1.gif");
    desktop.wait_for("the file", |_| path.exists().then_some(()));
    std::fs::rename(path, desktop.folder.path("it.gif")).unwrap();

    // For each half: the pixels of the glad one's face, and those of the red frame that shows while it records.
    let frames = crate::pictures::for_each_frame(&desktop.folder, |pixels, width| {
        let count = |half: usize, is_it: fn(&[u8; 4]) -> bool| {
            // The heading above these rows is yellow too, and so is the legend below them.
            let rows = pixels.chunks(width).take(pixels.len() / width / 2).skip(30);
            rows.flat_map(|row| &row[half * width / 2..][..width / 2]).filter(|it| is_it(it)).count()
        };
        let faces = [0, 1].map(|half| count(half, |it| matches!(it, [200..=255, 150..=225, 0..=130, _])));
        (faces, count(0, |it| matches!(it, [230..=250, 60..=80, 60..=80, _])))
    });
    let ([left, right], [first_left, first_right]) = (frames[frames.len() - 1].0, frames[0].0);
    assert!(frames.len() > 12 && frames.iter().all(|frame| frame.1 < 20), "{frames:?}");
    assert!(first_left == 0 && first_right > 10 && left > 10 && right > 10, "{frames:?}");
}

#[test]
fn with_no_display_view_says_so_and_points_to_run() {
    let folder = Folder::new();
    let output = folder.command("view hall").env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").output().unwrap();
    let message = String::from_utf8(output.stderr).unwrap();
    assert!(message.contains("no display") && message.contains("`madding run`"), "{message}");
    assert_eq!(output.status.code(), Some(3));
    folder.refuse("view hall --agent 150", &["no agent 150"]);
}
