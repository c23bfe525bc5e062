//! The viewer's panels, driven as a user would, on the real simulation but with no window.

mod editing;
mod forks;
mod layout;
mod story;
mod timeline;
mod why;

use std::time::{Duration, Instant};

use egui::{Event, Key, Modifiers, Pos2, Role};
use egui_kittest::{Harness, kittest::Queryable};
use madding::{
    Overrides, Scenario, Simulation,
    unstable::testing::{self, Viewer},
};

use crate::{
    floors::{house, stander},
    support::*,
};

/// A frame is a twentieth of a second, whatever it really takes.
struct Session {
    ui: Harness<'static, Viewer>,
    folder: Folder,
}

impl Session {
    /// FILE in the arguments is a file of this scenario.
    fn open(body: &str, arguments: &str) -> Self {
        Self::made_by(testing::viewer, body, arguments)
    }

    fn made_by(viewer: fn(&[&str]) -> Result<Viewer, madding::Error>, body: &str, arguments: &str) -> Self {
        let folder = Folder::new();
        let path = folder.write("s.toml", format!("format = 1\n{body}"));
        let arguments: Vec<&str> =
            arguments.split(' ').map(|word| if word == "FILE" { path.to_str().unwrap() } else { word }).collect();
        let builder = Harness::builder().with_size([1440.0, 1000.0]).with_step_dt(0.05);
        let ui = builder.build_ui_state(|ui, viewer: &mut Viewer| viewer.ui(ui).unwrap(), viewer(&arguments).unwrap());
        let mut session = Self { ui, folder };
        session.settle();
        session
    }

    #[track_caller]
    fn until(&mut self, holds: impl Fn(&mut Self) -> bool) {
        let began = Instant::now();
        while !holds(self) {
            assert!(began.elapsed() < PATIENCE, "{}", self.title());
            self.ui.step();
            if self.shows("Loading") {
                // Leaves the cores to the thread that loads.
                std::thread::sleep(Duration::from_millis(50));
            }
        }
        self.ui.run_steps(2);
    }

    /// Waits until it is paused, and nothing is being built.
    fn settle(&mut self) {
        self.ui.run_steps(2);
        self.until(|session| session.title().contains("paused") && !session.shows("Loading"));
        self.until(|session| !session.shows("Replaying"));
    }

    fn title(&self) -> String {
        self.ui.state().title()
    }

    fn shows(&self, text: &str) -> bool {
        self.ui.query_all_by_label_contains(text).next().is_some()
    }

    fn simulation(&mut self) -> &mut Simulation {
        self.ui.state_mut().simulation().unwrap().unwrap()
    }

    #[track_caller]
    fn press(&mut self, label: &str) {
        self.ui.get_by_role_and_label(Role::Button, label).click();
        self.ui.run_steps(3);
    }

    /// Or folds it again.
    #[track_caller]
    fn unfold(&mut self, label: &str) {
        self.ui.get_by_label_contains(label).click();
        self.ui.run_steps(10);
    }

    fn key(&mut self, key: Key) {
        self.ui.key_press(key);
        self.ui.run_steps(3);
    }

    fn step(&mut self, ticks: u32) {
        (0..ticks).for_each(|_| self.ui.key_press(Key::Period));
        self.settle();
    }

    #[track_caller]
    fn choose(&mut self, list: &str, item: &str) {
        self.ui.get_by_role_and_label(Role::ComboBox, list).click();
        self.ui.run_steps(3);
        self.press(item);
    }

    #[track_caller]
    fn set(&mut self, role: Role, label: &str, value: f64) {
        self.ui.get_by_role_and_label(role, label).set_value_accesskit(value);
        self.ui.run_steps(2);
    }

    fn type_formula(&mut self, text: &str) {
        self.ui.get_by_role(Role::TextInput).focus();
        self.ui.step();
        self.ui.key_press_modifiers(Modifiers::COMMAND, Key::A);
        self.ui.get_by_role(Role::TextInput).type_text(text);
        self.key(Key::Enter);
    }

    fn click_at(&mut self, pos: Pos2) {
        let button = |pressed| Event::PointerButton {
            pos,
            button: egui::PointerButton::Primary,
            pressed,
            modifiers: Modifiers::NONE,
        };
        [Event::PointerMoved(pos), button(true), button(false)].into_iter().for_each(|event| self.ui.event(event));
        // Long enough for the camera to come to rest, and for the next click not to be a double one.
        self.ui.run_steps(24);
    }

    fn click(&mut self, point: [f64; 2]) {
        self.click_at(self.ui.state().on_screen(point));
    }
}

fn trio() -> String {
    let cast = [("seeker", [10.0, 10.0], 0), ("poor", [11.5, 10.0], 3), ("rich", [10.0, 14.0], 8)];
    let cast =
        cast.map(|(name, at, money)| loner(name, at, &format!("traits.openness = 0.25\nvariables.money = {money}")));
    format!("parameters.greed = 0.5\nworld.size = [20, 20]\n{}", cast.concat())
        + "[actions.beg]\ngroups = 'seeker'\nwith = 'neighbour'\nwhen = 'money == 0'\nscore = 'greed * other.money'\nadd.money = 'greed'\n\
        [actions.dream]\nscore = 'openness'\nseconds = 50\n[actions.fly]\nwhen = 'false'\nscore = 9"
}

#[test]
fn watching_picking_and_switching_layers_leave_the_state_hash_unchanged() {
    let mut session = Session::open("", "town --agents 1500 --at 3");
    for id in [10, 900, 1499] {
        let position = positions(session.simulation())[id];
        session.click(position);
        assert!(session.title().contains('#'), "{}", session.title());
        session.press("Pin");
        session.step(2);
        session.key(Key::Home);
        session.ui.run_steps(20);
    }
    for layer in ["density", "stuck", "run:footfall", "energy", "neuroticism", "hunger", "none"] {
        session.choose("Heatmap", layer);
        session.step(1);
    }
    session.choose("Agents", "action");
    session.type_formula("nearby * random()");
    session.press("Zoom");
    session.press("▶ Play");
    session.until(|session| session.simulation().ticks() > 70);
    session.press("⏸ Pause");
    session.settle();

    let mut plain = simulate(&Scenario::load("town", &Overrides::new().agents(1500)).unwrap());
    plain.step(session.simulation().ticks()).unwrap();
    let (watched, plain) = (session.simulation().summary().unwrap(), plain.summary().unwrap());
    assert_eq!((watched.state_hash, watched.overflow), (plain.state_hash, plain.overflow));
}

#[test]
fn it_steps_one_tick_and_plays_at_the_chosen_speed() {
    let mut session = Session::open(&trio(), "FILE --at 1");
    session.press("Step");
    session.settle();
    assert_eq!(session.title(), "s - paused at 1.1 s - madding");
    session.choose("speed", "0.25×");
    session.press("▶ Play");
    let before = session.simulation().ticks();
    session.ui.run_steps(160);
    // Never ahead of the clock, however fast the machine is.
    assert!((1..=21).contains(&(session.simulation().ticks() - before)));
    assert!(session.shows("× real time"));
}

#[test]
fn the_inspector_lists_every_candidate_with_the_score_that_the_gpu_gave_it() {
    let mut session = Session::open(&trio(), "FILE --at 0");
    session.click([10.0, 10.0]);
    assert!(session.shows("seeker, #0") && session.shows("not weighed its options"));
    session.step(5);
    for row in ["beg: 4.000, chosen", "dream: 0.250, outscored", "fly: 9.000, not offered", "At 0.5 s"] {
        assert!(session.shows(row), "{row}");
    }
    assert!(!session.shows("1.500"));
    session.ui.get_by_label_contains("beg: 4.000").click();
    session.ui.run_steps(2);
    assert!(session.shows(": 1.500, outscored"));
    session.step(5);
    assert!(session.shows("beg: 4.000, kept on"));
}

#[test]
fn a_tie_leads_to_the_other_agent_and_pinned_agents_keep_their_cards() {
    let mut session = Session::open(&trio(), "FILE --at 8 --agent 0");
    session.press("Pin");
    session.ui.get_all_by_label_contains("0.500").last().unwrap().click();
    session.ui.run_steps(24);
    assert!(session.title().contains("#2 ") && session.shows("rich, #2"), "{}", session.title());
    let (rich, seeker) = (positions(session.simulation())[2], positions(session.simulation())[0]);
    let middle = session.ui.state().on_screen(rich);
    session.key(Key::P);
    session.press("Card of #0");
    session.ui.run_steps(24);
    assert!(session.title().contains("#0 ") && session.shows("Card of #2"));
    assert!(session.ui.state().on_screen(seeker).distance(middle) < 1.0, "the camera follows");
    session.ui.get_all_by_label("unpin").next().unwrap().click();
    session.key(Key::Escape);
    assert!(!session.title().contains('#') && !session.shows("Card of #0") && session.shows("Card of #2"));
}

#[test]
fn an_agent_that_leaves_can_still_be_inspected() {
    let mut session = Session::open("", "hall --agent 7 --at 60");
    assert!(session.shows("has left"));
    // The camera glides back from the agent, and a click must wait until the door is in view again.
    session.ui.run_steps(24);
    session.click([24.5, 5.0]);
    assert!(!session.title().contains('#'));
}

#[test]
fn traits_mood_and_parameters_can_be_dragged() {
    let mut session = Session::open(&trio(), "FILE --at 0 --agent 1 --copies 2");
    session.set(Role::SpinButton, "Copy", 1.0);
    session.click([11.5, 10.0]);
    session.set(Role::Slider, "openness", 0.75);
    assert_eq!(values(session.simulation(), "openness"), [0.25, 0.25, 0.25, 0.25, 0.75, 0.25]);
    let plane = session.ui.get_by_label("Mood plane").rect();
    session.click_at(plane.lerp_inside([0.75, 0.75]));
    for (name, wanted) in [("pleasantness", 0.54), ("energy", -0.54), ("happy", 0.54), ("calm", 0.54), ("sad", 0.0)] {
        assert_near(values(session.simulation(), name)[4], wanted, 0.02);
    }
    session.set(Role::Slider, "greed", 1.25);
    session.step(60);
    assert_eq!(values(session.simulation(), "money"), [0.5, 3.0, 8.0, 1.25, 3.0, 8.0]);
}

#[test]
fn a_dropped_event_reaches_those_in_its_circle() {
    let body = "world.size = [60, 60]\nplaces.well.spots = [[1, 1]]\n[groups.all]\ncount = 800\nvariables.heard = -1\n\
        [[events]]\nname = 'bell'\nat = 999\nplace = 'well'\nset.heard = 'distance'";
    let mut session = Session::open(body, "FILE --at 0.5");
    session.set(Role::Slider, "Radius", 10.0);
    for (event, point) in [("Sadden", [20.0, 20.0]), ("bell", [40.0, 30.0])] {
        session.press(event);
        session.click(point);
    }
    for agent in session.simulation().agents().unwrap().iter() {
        let (from_gloom, from_bell) =
            (distance(agent.position(), [20.0, 20.0]), distance(agent.position(), [40.0, 30.0]));
        if (from_gloom - 10.0).abs().min((from_bell - 10.0).abs()) > 0.01 {
            assert_near(agent.value("sad").unwrap(), if from_gloom < 10.0 { 0.99 } else { 0.0 }, 0.005);
            assert_near(agent.value("heard").unwrap(), if from_bell < 10.0 { from_bell } else { -1.0 }, 0.01);
        }
    }
}

#[test]
fn a_typed_formula_becomes_the_heatmap_and_a_mistake_in_it_is_explained() {
    let mut session = Session::open(&trio(), "FILE --at 0");
    session.type_formula("2 * mony");
    assert!(session.shows("did you mean `money`?") && session.shows("Mood"));
    session.type_formula("2 * money");
    assert!(session.shows("2 * money") && !session.shows("did you mean"));
    session.choose("Agents", "group");
    assert!(session.shows("On the ground") && session.shows("rich"));
}

#[test]
fn saving_the_file_reloads_it_and_a_mistake_leaves_the_old_run_going() {
    let mut session = Session::open("world.size = [9, 9]\ngroups.all.count = 5", "FILE --at 1");
    session.folder.write("s.toml", "format = 1\nworld.size = [9, 9]\ngroups.all.cuont = 60");
    session.until(|session| session.shows("did you mean `count`?"));
    assert!(session.shows("s.toml:3:"));
    session.step(1);
    assert_eq!((session.simulation().ticks(), positions(session.simulation()).len()), (11, 5));
    session.folder.write("s.toml", "format = 1\nworld.size = [12, 9]\ngroups.all.count = 60\n");
    session.until(|session| session.shows("60 agents"));
    assert!(!session.shows("did you mean") && session.simulation().ticks() == 0);
}

#[test]
fn it_restarts_with_another_seed_size_or_scenario() {
    let mut session = Session::open(&trio(), "FILE --at 1 --layer money");
    session.set(Role::SpinButton, "Population", 0.0);
    session.press("Next seed");
    session.settle();
    let summary = session.simulation().summary().unwrap();
    assert_eq!((summary.agents, summary.seed, summary.ticks), (0, 2, 0));
    session.folder.write("s.toml", format!("format = 1\n\n{}", trio()));
    session.until(|session| session.shows("3 agents"));
    assert_eq!(session.simulation().summary().unwrap().seed, 1, "a saved file has the last word");
    session.choose("Scenario", "hall");
    session.settle();
    assert!(session.shows("150 agents") && session.shows("Mood"), "the hall has no money to show");
    session.set(Role::SpinButton, "Population", 5000.0);
    session.press("Restart");
    session.settle();
    assert!(session.shows("capacity") && session.shows("150 agents"));
    session.press("Dismiss");
    assert!(!session.shows("capacity"));
    session.choose("Scenario", "s.toml");
    session.settle();
    assert!(session.shows("3 agents"));
}

#[derive(Debug)]
struct Dropped(std::path::PathBuf);

impl egui::DroppedFile for Dropped {
    fn path(&self) -> &std::path::Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        std::fs::read(&self.0).map_err(|error| error.to_string())
    }
}

#[test]
fn a_dropped_file_is_opened_as_a_scenario_or_a_map() {
    let mut session = Session::open("", "hall --at 0");
    let mut drop_file = |name: &str, text: &str| {
        let path = session.folder.write(name, text);
        session.ui.input_mut().dropped_files.push(std::sync::Arc::new(Dropped(path)));
        session.settle();
        (session.title(), positions(session.simulation()), session.shows("text of an unknown format"))
    };
    let (title, open_floor, _) = drop_file("mine.toml", "format = 1\nworld.size = [50, 50]\ngroups.all.count = 20");
    assert!(title.starts_with("mine") && open_floor.len() == 20);
    let (_, on_map, _) = drop_file("strip.txt", &rows(9, 9, |x, _| x > 1).join("\n"));
    assert!(on_map.iter().all(|position| position[0] < 2.0));
    let (_, unchanged, explained) = drop_file("letter.txt", "Dear all");
    assert!(unchanged == on_map && explained);
}

#[test]
fn the_plots_and_the_help_come_and_go() {
    let mut session = Session::open("", "hall --at 4");
    let plots = ["What they do", "Plot of present, left", "The crowd on the mood plane", "A tick", " ms "];
    assert!(plots.iter().all(|text| session.shows(text)));
    session.press("Plots");
    assert!(plots.iter().all(|text| !session.shows(text)));
    session.key(Key::H);
    assert!(session.shows("pause or play"));
    session.key(Key::Escape);
    assert!(!session.shows("pause or play"));
}

#[test]
fn a_measure_can_be_plotted_and_the_clock_shows() {
    let body = "clock = { day = 240, start = 23 }\nworld.size = [9, 9]\ngroups.all = { count = 4, variables.age.rate = 1 }\nmeasures.grown.count = 'age > 5'";
    let mut session = Session::open(body, "FILE --at 15");
    session.choose("Measure", "grown");
    assert!(session.shows("now 4") && session.shows("day 1, 00:30"));
}

#[test]
fn it_keeps_running_at_any_size_and_scale() {
    let mut session = Session::open(&trio(), "FILE --at 1 --agent 0");
    session.press("Pin");
    let sizes = [
        ([0.0, 0.0], 1.0),
        ([1.0, 900.0], 1.0),
        ([575.0, 50.0], 0.5),
        ([700.0, 500.0], 3.0),
        ([2600.0, 1200.0], 1.25),
        ([1440.0, 1000.0], 1.0),
    ];
    for (size, scale) in sizes {
        session.ui.set_pixels_per_point(scale).step();
        session.ui.set_size(size.into());
        session.step(1);
    }
    assert_eq!(session.simulation().ticks(), 16);
    session.ui.run_steps(24);
    session.click([11.5, 10.0]);
    assert!(session.shows("poor, #1"));
}

#[test]
fn the_inspector_tells_of_waypoints() {
    let mut session = Session::open("", "maze --at 60 --agent 3");
    let visited = testing::visited(session.simulation()).unwrap()[3].len();
    assert!(visited > 0 && session.shows(&format!("{visited} of 65 waypoints")));
}

#[test]
fn the_inspector_shows_and_edits_emotions_and_says_whom_the_last_event_came_from() {
    let body = format!(
        "world.size = [9, 9]\nemotions.contagion = 0\nsignals.nod = {{ reach = 'partner', feels.love = 0.4 }}
        actions.nod = {{ groups = 'b', with = 'neighbour', when = 'time < 0.6', score = 1, emit = 'nod' }}\n{}{}",
        loner("a", [4.0, 4.0], &average_but("", 0.5)),
        loner("b", [5.0, 4.0], "")
    );
    let mut session = Session::open(&body, "FILE --at 2 --agent 0 --layer emotion");
    assert!(
        session.shows("Last event: nod at 1 s, from") && session.shows("love 0.3") && session.shows("disappointment")
    );
    session.set(Role::Slider, "emotion: hope", -1.5);
    session.unfold("Slow mood");
    session.set(Role::Slider, "mood: pride", 0.5);
    session.unfold("Slow mood");
    session.unfold("Social-cognitive factors");
    session.set(Role::Slider, "reflection", 1.0);
    session.unfold("Social-cognitive factors");
    let edited = ["fear", "mood.pride", "reflection"].map(|name| values(session.simulation(), name)[0]);
    assert_eq!(edited, [1.5, 0.5, 1.0]);
    assert_near(values(session.simulation(), "expectation")[0], 0.5, 0.003);
    session.unfold("Memories");
    session.unfold(": love 0.20");
    session.set(Role::Slider, "memory: love", -2.0);
    assert_eq!(testing::memories(session.simulation()).unwrap()[0], [(1, [0.0, 0.0, 0.0, 0.0, -2.0])]);
}

#[test]
fn an_actor_is_steered_by_its_buttons_and_a_right_click_and_a_companion_is_quoted() {
    let body = "world.size = [20, 10]\nplaces.camp.rect = [1, 1, 3, 3]\nfacets = {}\ngroups.hero = { actor = true, spawn = 'camp', speed = 3 }
        groups.friend = { count = 1, spawn = 'camp', decider = 'temperament', leader = 'hero' }
        decisions.fork = { place = 'camp', options.left = { weights.persistence = 1, say = 'Left!', say_it = 'Left!' } }
        actions = { walk = { groups = 'hero', go = 'pointer' }, bow = { groups = 'hero', seconds = 9 } }";
    let mut session = Session::open(body, "FILE --at 1 --agent 0");
    assert!(session.title().contains("Hero"));
    session.press("bow");
    session.step(5);
    assert_eq!(actions(session.simulation())[0], "bow");
    let pos = session.ui.state().on_screen([9.0, 4.0]);
    session.ui.hover_at(pos);
    for pressed in [true, false] {
        session.ui.event(Event::PointerButton {
            pos,
            button: egui::PointerButton::Secondary,
            pressed,
            modifiers: Modifiers::NONE,
        });
    }
    session.ui.run_steps(3);
    session.step(50);
    assert!(distance(positions(session.simulation())[0], [9.0, 4.0]) < 1.5);
    session.unfold("Facets of agreeableness");
    let before = ["facet.trust", "agreeableness"].map(|name| values(session.simulation(), name)[0]);
    session.set(Role::Slider, "trust", 1.0);
    assert_near(values(session.simulation(), "agreeableness")[0], before[1] + (1.0 - before[0]) / 6.0, 1e-4);
    assert!(Session::open(body, "FILE --at 1 --agent 1").shows("“Left! "));
}

const SCHOOL: &str =
    "world.size = [9, 9]   # the yard\nfacts = ['done']\ngoals.quest.want.done = true\nquirks.jumpy = {}
# The pupils.
[groups.all]\ncount = 1\ndecider = 'plan'\ntraits.agreeableness = { mean = 0.9, sd = 0 }  # kind
[actions.cheat]\ngives.done = true\nunwelcome = true\nseconds = 99
[dialogues.d.nodes.hello]\nsay = 'Yes?' # curt\nanswers = [{ say = 'Do it.', set.goal = 'quest' }]\n";

#[test]
fn the_inspector_shows_a_relationship_and_the_event_behind_it() {
    let body = format!(
        "world.size = [9, 9]\nemotions = {{}}\nfacets = {{}}\nsignals.insult.feels.anger = 1\nrecollections.insult = {{}}
        events = [{{ at = 1, from = 'boor', emit = 'insult' }}]\n{}[groups.boor]\nactor = true",
        loner("host", [4.0, 4.0], &average_but("", 0.5)),
    );
    let session = Session::open(&body, "FILE --at 3 --agent 0");
    assert!(["To Boor: remembers anger 0.", "kind\u{a0}-0.0", "s, about Boor"].iter().all(|text| session.shows(text)));
}

#[test]
fn talking_gives_a_goal_whose_plan_the_monitor_shows() {
    let mut session = Session::open(SCHOOL, "FILE --at 1 --agent 0");
    session.press("Talk");
    assert!(session.shows("Yes?") && session.shows("It has no goal."));
    session.press("Do it.");
    session.step(10);
    assert!(["Goal: quest", "1. cheat", "1.3", "+agreeableness"].iter().all(|text| session.shows(text)));
    session.set(Role::Slider, "sadness", 9.0);
    assert!(session.shows("In sadness"));
}

#[test]
fn an_edit_is_saved_with_the_rest_of_the_file_as_it_was_and_never_over_anothers() {
    let mut session = Session::open(SCHOOL, "FILE --at 0");
    let before = session.folder.read("s.toml");
    session.key(Key::E);
    session.press("People");
    session.press("Traits and quirks");
    session.set(Role::Slider, "mean agreeableness", 0.25);
    session.set(Role::Slider, "share with jumpy", 1.0);
    session.press("Dialogues");
    session.press("New node");
    session.press("node hello");
    session.choose("leads to", "node1");
    session.choose("stirs", "joy");
    session.press("Save");
    session.settle();
    let wanted = before
        .replace("mean = 0.9, sd = 0 }  # kind\n", "mean = 0.25, sd = 0 }  # kind\nquirks.jumpy = 1.0\n")
        .replace("'quest' }", "'quest', to = \"node1\", add.intensity.joy = 10 }");
    assert_eq!(session.folder.read("s.toml"), wanted + "\n[dialogues.d.nodes.node1]\nsay = \"Hello.\"\n");
    assert_eq!(["agreeableness", "quirk.jumpy"].map(|name| values(session.simulation(), name)[0]), [0.25, 1.0]);

    session.choose("leads to", "hello");
    session.press("Save");
    assert!(session.shows("goes round for ever"));
    session.folder.write("s.toml", &before);
    session.choose("leads to", "(none)");
    session.press("Save");
    assert!(session.shows("has changed since it was read") && session.folder.read("s.toml") == before);
}

#[test]
fn a_run_is_rewound_saved_and_opened_again() {
    let body = "world.size = [20, 20]
        places.spots.scatter = 9
        groups.all.count = 60
        actions.roam = { go = 'spots', score = 'random()' }";
    let hash_after = |ticks| run(body, ticks).summary().unwrap().state_hash;
    let mut session = Session::open(body, "FILE --at 12 --agent 3");
    session.ui.state_mut().folder = session.folder.path("");
    session.press("Menu");
    session.press("Snapshot");
    session.press("Rewind");
    // However many ticks a frame has run, a moment is kept every 5 s.
    assert_eq!(session.simulation().ticks(), 100);
    assert_eq!(session.simulation().summary().unwrap().state_hash, hash_after(100));
    session.simulation().step(50).unwrap();
    assert_eq!(session.simulation().summary().unwrap().state_hash, hash_after(150));
    for _ in 0..4 {
        session.ui.key_press(Key::Comma);
        session.ui.run_steps(2);
    }
    assert_eq!(session.simulation().summary().unwrap().state_hash, hash_after(0));

    let saved = session.folder.path("s-1.madding");
    session.ui.state_mut().open(&saved);
    session.until(|session| session.title().contains("12 s"));
    assert_eq!(session.simulation().summary().unwrap().state_hash, hash_after(120));
}

#[test]
fn a_click_picks_the_agent_on_the_floor_that_is_shown_from_above_or_tilted() {
    let cast = stander("low", [24.0, 10.0, 0.0], "speed = 1") + &stander("high", [24.0, 10.0, 3.5], "speed = 1");
    let mut session = Session::open(&(house() + &cast), "FILE --at 1");
    for is_tilted in [false, true] {
        for (floor, id) in [("ground", 0), ("upper", 1)] {
            session.press(floor);
            session.ui.run_steps(24);
            let [x, y, z] = points(session.simulation())[id];
            session.click_at(session.ui.state().on_screen([x, y, z + 0.3]));
            assert!(session.title().contains(&format!("#{id}")), "{is_tilted}, {floor}: {}", session.title());
        }
        session.press("3-D");
    }
}

#[test]
fn a_drag_with_the_right_button_turns_and_tilts_the_level() {
    let mut session = Session::open(&(house() + "groups.all.count = 1"), "FILE --at 1");
    // How a metre along x and a metre up appear.
    let axes = |session: &Session| {
        let at = |point: [f64; 3]| session.ui.state().on_screen(point);
        [[16.0, 10.0, 0.0], [15.0, 10.0, 1.0]].map(|point| at(point) - at([15.0, 10.0, 0.0]))
    };
    let [along, up] = axes(&session);
    assert!(along.y.abs() < 0.01 && up.length() < 0.01, "{along:?}, {up:?}");
    let from = session.ui.state().on_screen([15.0, 10.0, 0.0]);
    let to = from - egui::vec2(100.0, 100.0);
    let button = |pos, pressed| Event::PointerButton {
        pos,
        button: egui::PointerButton::Secondary,
        pressed,
        modifiers: Modifiers::NONE,
    };
    for event in [Event::PointerMoved(from), button(from, true), Event::PointerMoved(to), button(to, false)] {
        session.ui.event(event);
        session.ui.run_steps(2);
    }
    let [along, up] = axes(&session);
    assert!(along.y > 0.2 * along.x && up.y < -0.2 * along.x, "{along:?}, {up:?}");
}
