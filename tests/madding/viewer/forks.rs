//! Forks, the plots, and clicks in slow frames.

use egui::{Rect, Shape};

use super::*;

const ROAMERS: &str = "world.size = [20, 20]
    parameters.pull = 1
    places.spots.scatter = 9
    groups.all = { count = 60, variables.age.rate = 1 }
    actions.roam = { go = 'spots', score = 'pull * random()' }
    actions.rest.score = 0.01
    measures.grown.count = 'pull * age > 5'
    ";

impl Session {
    /// The tick and the hash of side A and of side B. It ends on the side that it began on.
    fn sides(&mut self) -> [(u32, String); 2] {
        let mut sides = [(); 2].map(|()| {
            let (is_b, summary) = (self.title().contains("side B"), self.simulation().summary().unwrap());
            self.key(Key::K);
            self.settle();
            (is_b, summary.ticks, format!("{:?}", summary.state_hash))
        });
        sides.sort();
        assert!(sides[0].0 != sides[1].0, "{}", self.title());
        sides.map(|side| (side.1, side.2))
    }

    /// Rests the pointer on a plot, at this share of its width.
    fn hover_over(&mut self, plot: &str, share: f32) {
        self.ui.hover_at(self.ui.get_by_label(plot).rect().lerp_inside([share, 0.5]));
        self.ui.run_steps(4);
    }

    /// A frame that comes this many seconds after the last, with these changes of the main button.
    fn slow_frame(&mut self, seconds: f64, pos: Pos2, presses: &[bool]) {
        let (button, modifiers) = (egui::PointerButton::Primary, Modifiers::NONE);
        let events = presses.iter().map(|&pressed| Event::PointerButton { pos, button, pressed, modifiers });
        self.ui.input_mut().time = Some(self.ui.ctx.input(|input| input.time) + seconds);
        self.ui.input_mut().events.extend([Event::PointerMoved(pos)].into_iter().chain(events));
        self.ui.step();
        self.ui.input_mut().time = None;
    }
}

#[test]
fn a_fork_runs_in_lockstep_and_a_change_to_one_side_leaves_the_other_as_a_straight_run() {
    let mut plain = run(ROAMERS, 0);
    let straight = Vec::from_iter((0..=100).map(|tick| {
        plain.step(u32::from(tick > 0)).unwrap();
        (tick, format!("{:?}", plain.summary().unwrap().state_hash))
    }));
    let mut session = Session::open(ROAMERS, "FILE --at 2");
    session.key(Key::K);
    session.settle();
    assert!(session.shows("B: fork (active)") && session.shows("Forked at 2 s"));
    session.key(Key::Space);
    session.until(|session| session.simulation().ticks() > 24);
    session.key(Key::Space);
    session.settle();
    let ticks = session.simulation().ticks();
    assert_eq!(session.sides(), [(); 2].map(|()| straight[ticks as usize].clone()));

    session.set(Role::Slider, "pull", 0.0);
    session.step(60 - ticks);
    let [a, b] = session.sides();
    assert!(a == straight[60] && b.0 == 60 && b != a);
    session.choose("Measure", "grown");
    session.key(Key::Escape);
    assert!(session.shows("now 60 in A (dashed), 0 in B"));
    session.hover_over("Plot of grown", 0.6);
    assert!(["At 6 s", "grown in A: 60", "grown in B: 0"].iter().all(|text| session.shows(text)));

    // One camera: a point has the same place in either side. A click on the other side acts there.
    let agent = positions(&run(ROAMERS, 60))[7];
    let in_b = session.ui.state().on_screen(agent);
    let apart = session.ui.get_by_label("Keep B").rect().min - session.ui.get_by_label("Keep A").rect().min;
    session.click_at(in_b - apart);
    assert!(session.shows("A: original (active)") && session.title().contains("#7 "), "{}", session.title());
    session.key(Key::Escape);

    // B follows A back in time, as far as the fork.
    session.key(Key::Comma);
    session.settle();
    assert_eq!(session.sides().map(|side| side.0), [50, 50]);
    session.key(Key::Comma);
    session.settle();
    assert!(session.shows("B: fork (waits at 2 s)") && session.simulation().ticks() == 0);
    session.step(22);
    assert_eq!(session.sides(), [(); 2].map(|()| straight[22].clone()));

    // The fork outlives a new run of the active side, and either side can be kept.
    session.key(Key::K);
    session.press("Next seed");
    session.settle();
    let [a, b] = session.sides();
    assert!(a == straight[0] && b.0 == 0 && b != a);
    session.press("Keep A");
    session.step(5);
    assert!(!session.shows("B: fork") && !session.title().contains("side"));
    assert_eq!(format!("{:?}", session.simulation().summary().unwrap().state_hash), straight[5].1);
}

#[test]
fn plots_show_several_measures_with_their_values_and_follow_the_run_back() {
    let mut session = Session::open(ROAMERS, "FILE --at 10");
    assert!(session.shows("Plot of Mean mood"));
    session.choose("Measure", "grown");
    session.press("present");
    session.press("pleasantness");
    session.key(Key::Escape);
    session.hover_over("Plot of grown, present", 0.3);
    assert!(["At 3 s", "grown: 0", "present: 60"].iter().all(|text| session.shows(text)));
    session.hover_over("Plot of the actions", 0.8);
    assert!(session.shows("At 8 s") && session.shows("roam: ") && session.shows("Plot of pleasantness"));
    session.key(Key::Comma);
    session.settle();
    session.hover_over("Plot of grown, present", 0.9);
    assert!(session.shows("At 5 s"));

    session.ui.event(Event::PointerGone);
    for size in [[1440.0, 900.0], [900.0, 600.0]] {
        session.ui.set_size(size.into());
        session.ui.run_steps(5);
        let (corner, chart) = (session.ui.get_by_label("What they do").rect().min, "Plot of grown, present");
        assert!(size[1] - corner.y < 0.21 * size[1] && session.ui.get_by_label(chart).rect().height() > 45.0);
        let texts = session.ui.output().shapes.iter().filter_map(|clipped| match &clipped.shape {
            Shape::Text(text) => Some((text.galley.text(), text.visual_bounding_rect(), clipped.clip_rect)),
            _ => None,
        });
        let panel = Rect::from_min_max(corner, size.into());
        let texts = Vec::from_iter(texts.filter(|text| panel.contains(text.1.center())));
        assert!(texts.iter().any(|text| text.0 == "10 s") && texts.iter().any(|text| text.0 == "100"));
        for (n, (text, rect, clip)) in texts.iter().enumerate() {
            assert!(clip.contains_rect(*rect), "`{text}` is clipped at {size:?}");
            assert!(
                texts[..n].iter().all(|other| !other.1.intersects(rect.shrink(0.5))),
                "`{text}` overlaps at {size:?}"
            );
        }
    }
}

#[test]
fn a_double_click_zooms_however_its_halves_fall_into_slow_frames() {
    let mut session = Session::open(&trio(), "FILE --at 0");
    let metre =
        |session: &Session| session.ui.state().on_screen([1.0, 0.0]).x - session.ui.state().on_screen([0.0, 0.0]).x;
    let (down, up) = (true, false);
    let cases: [(&[&[bool]], bool); 4] = [
        (&[&[down, up, down, up]], true),
        (&[&[down, up], &[down, up]], true),
        (&[&[down], &[up, down, up]], true),
        // A whole frame lies between these clicks, so they are at least a second apart.
        (&[&[down, up], &[], &[down, up]], false),
    ];
    for (frames, zooms) in cases {
        // Another agent is selected, and must not be the one that is zoomed to.
        session.key(Key::Home);
        session.ui.run_steps(24);
        session.click([11.5, 10.0]);
        session.key(Key::Home);
        session.ui.run_steps(24);
        let (before, pos) = (metre(&session), session.ui.state().on_screen([10.0, 14.0]));
        frames.iter().for_each(|presses| session.slow_frame(1.0, pos, presses));
        session.ui.run_steps(24);
        assert_eq!(metre(&session) > 2.0 * before, zooms, "{frames:?}");
        assert!(!zooms || session.title().contains("#2 "), "{frames:?}: {}", session.title());
    }
}

#[test]
fn an_edit_to_a_fork_changes_only_that_side_and_each_side_keeps_its_unsaved_edits() {
    let mut session = Session::open(&format!("{ROAMERS}view.watch = [3]"), "FILE --at 0");
    session.key(Key::E);
    session.press("Actions");
    session.fill("score", "random()");
    session.settle();
    session.step(10);
    session.key(Key::K);
    session.settle();
    assert!(session.shows("unpin"));
    session.fill("score", "0");
    session.settle();
    session.step(30);
    let mut plain = run(&ROAMERS.replace("pull * random()", "random()"), 40);
    let [a, b] = session.sides();
    assert!(a == (40, format!("{:?}", plain.summary().unwrap().state_hash)) && b.0 == 40 && b != a);

    let rescued = session.ui.state().rescue_edits().into_iter().map(|path| std::fs::read_to_string(path).unwrap());
    assert_eq!(Vec::from_iter(rescued.map(|text| text.contains("score = \"random()\""))), [false, true]);

    // Switching sides does not forget another program's save.
    let original = session.folder.read("s.toml");
    session.folder.write("s.toml", format!("{original}\n# theirs"));
    session.sides();
    assert!(session.shows("Another program has saved"));
    session.folder.write("s.toml", original);

    assert!(!session.ui.state_mut().ask_to_close());
    session.ui.run_steps(3);
    session.press("Discard them");
    assert!(session.title().contains("side A") && session.title().contains("unsaved"));
    assert!(!session.ui.state().is_closing());
    session.press("Save them");
    assert!(session.ui.state().is_closing() && session.folder.read("s.toml").contains("score = \"random()\""));
}
