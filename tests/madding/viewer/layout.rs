//! Small windows, shortcuts and waits.

use super::*;

#[test]
fn no_input_compiles_a_kernel_once_the_splash_has_gone() {
    let mut session = Session::made_by(testing::warm_viewer, SCHOOL, "FILE --at 1");
    let (compiled, hash) =
        (testing::pipelines_of(session.simulation()), session.simulation().summary().unwrap().state_hash);
    let mut straight =
        Simulation::new(&Scenario::load(session.folder.path("s.toml"), &Overrides::new()).unwrap()).unwrap();
    straight.step(10).unwrap();
    assert_eq!(hash, straight.summary().unwrap().state_hash);

    let pupil = positions(session.simulation())[0];
    session.click(pupil);
    session.press("Talk");
    assert!(session.shows("Yes?"));
    session.press("Do it.");
    session.set(Role::Slider, "sadness", 9.0);
    session.press("Scare");
    session.click(pupil);
    session.key(Key::T);
    session.step(12);
    assert_eq!(testing::pipelines_of(session.simulation()), compiled);
}

#[test]
fn deleting_a_node_asks_first_and_takes_no_other_nodes_condition() {
    let cold = "[dialogues.d.nodes.cold]\nonly = 'anger' # kept\notherwise = 'bye'\nsay = 'No.'\n";
    let body = SCHOOL.replace("'quest' }", "'quest' }, { say = 'Go.', to = 'bye' }")
        + cold
        + "[dialogues.d.nodes.bye]\nsay = 'Bye.'\n";
    let mut session = Session::open(&body, "FILE --at 0");
    let before = session.folder.read("s.toml");
    session.key(Key::E);
    session.press("People");
    session.press("Traits and quirks");
    assert!(session.ui.get_by_role_and_label(Role::TextInput, "set off if").rect().width() > 150.0);
    session.press("Dialogues");
    session.press("node bye");
    session.press("Delete node");
    assert!(session.shows("“Go.” will end the dialogue") && session.shows("where `cold` falls back to"));
    session.press("Keep it");
    assert!(session.shows("node bye"));
    session.press("Delete node");
    session.press("Delete");
    session.press("Save");
    session.settle();
    let wanted = before.replace(", to = 'bye' ", "").replace("= 'bye'", "= \"hello\"");
    assert_eq!(session.folder.read("s.toml"), wanted.replace("[dialogues.d.nodes.bye]\nsay = 'Bye.'\n", ""));

    session.press("node cold");
    session.press("Delete node");
    session.press("Delete");
    session.press("Delete node");
    assert!(session.shows("node hello") && !session.shows("node cold") && !session.shows("Keep it"));
}

#[test]
fn a_small_window_keeps_every_switch_and_most_of_its_room_for_the_map_and_a_quick_ctrl_s_saves_a_snapshot() {
    let body = format!("clock.day = 600\nevents = [{{ name = 'scare', at = 50, add.energy = 1 }}]\n{}", trio());
    let mut session = Session::open(&body, "FILE --at 1");
    session.ui.state_mut().folder = session.folder.path("");
    assert_eq!(["scare", "Scare"].map(|name| session.ui.query_all_by_label(name).count()), [1, 0]);
    session.ui.set_size([900.0, 600.0].into());
    session.ui.run_steps(30);
    let rect = |session: &Session, label| session.ui.get_by_label_contains(label).rect();
    let bar = ["Rewind", "Step", "day 0", "Controls", "Findings", "Edit", "Plots", "Menu", "Help"]
        .map(|it| rect(&session, it));
    assert!(bar.windows(2).all(|pair| pair[0].right() <= pair[1].left()) && bar[8].right() <= 900.0, "{bar:?}");
    assert!(!session.shows("Heatmap"));
    session.press("Controls");
    assert!(session.shows("Heatmap"));

    // Ctrl is up again by the end of the frame.
    let key =
        |pressed| Event::Key { key: Key::S, physical_key: None, pressed, repeat: false, modifiers: Modifiers::COMMAND };
    session.ui.input_mut().events.extend([key(true), key(false)]);
    session.ui.run_steps(3);
    assert!(session.folder.path("s-1.madding").exists());
}

#[test]
fn an_event_that_cannot_build_pauses_the_run_and_leaves_the_window_open() {
    let body = "world.size = [9, 9]\ngroups.all.count = 2\nevents = [{ at = 1, build = 'lid' }]
        places.lid = { rect = [0, 0, 9, 9], obstacle = 'absent' }
        actions = { wait = { score = 1, seconds = 1 }, duck = { when = 'lid.built', score = 2, seconds = 1 } }";
    let mut session = Session::open(body, "FILE --at 2");
    assert!(session.shows("The run has paused") && session.shows("cannot build or clear `lid`"));
    let ticks = session.simulation().ticks();
    session.step(2);
    assert_eq!(session.simulation().ticks(), ticks + 2);

    // The replay for an agent's story is refused too, and goes on as the run did.
    session.step(38);
    let agent = positions(session.simulation())[0];
    session.click(agent);
    session.settle();
    assert!(session.shows("From 0 s to 5 s") && session.shows("completed wait") && !session.shows("completed duck"));
}
