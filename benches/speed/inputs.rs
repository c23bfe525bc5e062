//! Whether an input to the viewer waits for a shader: what it takes the first time, beside what it takes again.

use std::time::{Duration, Instant};

use egui::{Event, Key, Modifiers, PointerButton, Role};
use egui_kittest::{Harness, kittest::Queryable};
use madding::{
    Error,
    unstable::testing::{self, Viewer},
};

type Window = Harness<'static, Viewer>;
type Open = fn(&[&str]) -> Result<Viewer, Error>;
type Input = fn(&mut Window, usize);

const INPUTS: [(&str, Input); 6] = [
    ("a step", |_, _| ()),
    ("a click", click_an_agent),
    ("a drag", |window, turn| {
        window.get_by_role_and_label(Role::Slider, "sadness").set_value_accesskit(turn as f64 + 1.0);
    }),
    ("Talk", |window, _| window.query_by_role_and_label(Role::Button, "Talk").iter().for_each(|talk| talk.click())),
    ("a zoom", |window, turn| (0..8).for_each(|_| window.key_press([Key::Plus, Key::Minus][turn]))),
    ("a tilt", |window, turn| window.key_press([Key::T, Key::Plus][turn])),
];

fn click_an_agent(window: &mut Window, id: usize) {
    let simulation = window.state_mut().simulation().expect("it runs").expect("it has loaded");
    let table = simulation.read_of(&[id as u32], &["x", "y"]).and_then(|read| read.wait()).expect("it is there");
    let pos = window.state().on_screen([table.values()[0], table.values()[1]].map(f64::from));
    let button =
        |pressed| Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers: Modifiers::NONE };
    [Event::PointerMoved(pos), button(true), button(false)].into_iter().for_each(|event| window.event(event));
}

/// In ms. A step follows the input, and waits for all that was drawn before it.
fn longest_frame(window: &mut Window) -> f64 {
    let frame = |n| {
        let began = Instant::now();
        if n == 8 {
            window.key_press(Key::Period);
        }
        window.step();
        began.elapsed().as_secs_f64() * 1e3
    };
    (0..12).map(frame).fold(0.0, f64::max)
}

pub fn inputs() -> Result<(), Error> {
    println!("{:24} {:10} {:>10} {:>10}", "the longest frame, in ms", "after", "first", "again");
    for (name, open) in [("compiled when needed", testing::viewer as Open), ("compiled ahead", testing::warm_viewer)] {
        let cache = tempfile::tempdir().expect("a folder for an empty cache");
        // SAFETY: the runs before this one have ended, so no other thread reads the environment.
        unsafe { std::env::set_var("MESA_SHADER_CACHE_DIR", cache.path()) };
        let builder = Harness::builder().with_size([1440.0, 1400.0]).with_step_dt(0.05);
        let ui = |ui: &mut egui::Ui, viewer: &mut Viewer| viewer.ui(ui).expect("the GPU works");
        let mut window = builder.build_ui_state(ui, open(&["academy", "--at", "0"])?);
        while window.state_mut().simulation()?.is_none() {
            std::thread::sleep(Duration::from_millis(100));
            window.step();
        }
        for (what, input) in INPUTS {
            let [first, again] = [0, 1].map(|turn| {
                input(&mut window, turn);
                longest_frame(&mut window)
            });
            println!("{name:24} {what:10} {first:10.0} {again:10.0}");
        }
    }
    Ok(())
}
