//! The editor: its tools and forms, what a run takes of their edits, and saving.

use super::*;

impl Session {
    pub fn fill(&mut self, label: &str, text: &str) {
        let role = if label == "File name" { Role::TextInput } else { Role::MultilineTextInput };
        self.ui.get_by_role_and_label(role, label).focus();
        self.ui.step();
        self.ui.key_press_modifiers(Modifiers::COMMAND, Key::A);
        self.ui.get_by_role_and_label(role, label).type_text(text);
        self.key(Key::Enter);
    }

    pub fn draw<const AXES: usize>(&mut self, from: [f64; AXES], to: [f64; AXES]) {
        let [from, to] = [from, to].map(|point| self.ui.state().on_screen(point));
        let button = |pos, pressed| Event::PointerButton {
            pos,
            button: egui::PointerButton::Primary,
            pressed,
            modifiers: Modifiers::NONE,
        };
        for event in [Event::PointerMoved(from), button(from, true), Event::PointerMoved(to), button(to, false)] {
            self.ui.event(event);
            self.ui.step();
        }
        self.ui.run_steps(2);
    }

    fn command(&mut self, modifiers: Modifiers, key: Key) {
        self.ui.key_press_modifiers(Modifiers::COMMAND | modifiers, key);
        self.ui.run_steps(3);
    }

    fn saved(&mut self) -> String {
        self.command(Modifiers::NONE, Key::S);
        self.folder.read("s.toml")
    }

    fn in_file_menu(&mut self, item: &str) {
        self.press("File");
        self.press(item);
    }
}

#[test]
fn a_newcomer_makes_a_scenario_from_an_empty_floor_and_madding_runs_it() {
    let mut session = Session::open("world.size = [30, 20]\ngroups.people.count = 0", "FILE --at 0");
    session.ui.state_mut().folder = session.folder.path("");
    session.key(Key::E);
    session.in_file_menu("New scenario");
    session.until(|session| session.title().starts_with("untitled"));
    session.set(Role::SpinButton, "width", 16.0);
    session.set(Role::SpinButton, "height", 10.0);
    session.settle();
    session.ui.run_steps(24);
    session.press("Area");
    session.draw([0.1, 0.1], [3.9, 10.1]);
    session.fill("name", "lobby");
    session.draw([15.0, 0.0], [16.0, 10.0]);
    session.fill("name", "way out");
    session.ui.get_by_role_and_label(Role::CheckBox, "exit").click();
    session.ui.run_steps(2);
    session.press("Send people here");
    session.press("People");
    session.fill("count", "12");
    session.choose("spawn", "lobby");
    session.fill("new in variables", "thirst");
    session.fill("thirst", "2");
    for button in ["Add group", "Add group", "Remove group", "Actions", "Add action", "Remove action"] {
        session.press(button);
    }
    session.fill("new in add", "energy");
    session.press("Map");
    session.press("Polygon");
    [[10.0, 1.0], [12.0, 1.0], [11.0, 3.0], [10.0, 1.0]].into_iter().for_each(|corner| session.draw(corner, corner));
    session.press("Wall");
    session.draw([8.0, 0.0], [8.1, 10.0]);
    session.press("Door");
    session.draw([8.0, 1.0], [8.0, 3.0]);
    session.press("Select");
    session.draw([8.0, 2.0], [8.0, 5.0]);
    session.settle();
    let crowd = positions(session.simulation());
    assert!(crowd.len() == 32 && crowd[..12].iter().all(|position| position[0] < 4.0));

    assert!(session.title().contains("unsaved") && !session.ui.state_mut().ask_to_close());
    session.ui.run_steps(3);
    session.press("Save them");
    session.fill("File name", "s");
    assert!(session.shows("is there already") && !session.ui.state().is_closing());
    session.fill("File name", "mine");
    assert!(session.ui.state().is_closing());
    let text = session.folder.read("mine.toml");
    for wanted in [
        "size = [16, 10]",
        "variables.thirst = 2",
        "add.energy = 0",
        "polygon = [[10, 1], [12, 1], [11, 3]]",
        "rect = [7.8, -0.2, 8.2, 4]",
        "rect = [7.8, 4, 8.2, 6]\ndoor",
        "[7.8, 6, 8.2, 10.2]",
    ] {
        assert!(text.contains(wanted), "{wanted} in {text}");
    }
    let printed = session.folder.succeed("run mine.toml --seconds 30");
    assert!(printed.contains("32 have left"), "{printed}");
    session.folder.refuse("view missing.toml", &["cannot read the scenario"]);
}

const YARD: &str = "world.size = [20, 10]   # the yard
world.origin = [100, 50]
# Where they go.
places.well.spots = [[118, 55]]\r
groups.all.count = 30
places.well.radius = 0.6
actions.drink = { go = 'well', score = 1, seconds = 99 } # thirsty
";

#[test]
fn a_run_goes_on_under_walls_spots_and_formulas_as_they_are_edited_and_undone() {
    let mut session = Session::open(YARD, "FILE --at 1");
    let (original, before) = (session.folder.read("s.toml"), positions(session.simulation()));
    let is_clear = |session: &mut Session, from: f64, to: f64| {
        positions(session.simulation()).iter().all(|it| !(from..to).contains(&it[0]) || it[1] > 58.0)
    };
    session.key(Key::E);
    session.ui.run_steps(24);
    assert!(!is_clear(&mut session, 104.0, 108.0));
    session.press("Block");
    session.draw([104.1, 50.0], [107.9, 58.0]);
    session.settle();
    assert!(is_clear(&mut session, 104.0, 108.0) && session.shows("took the edit at 1 s"));
    let kept = before.iter().zip(positions(session.simulation())).filter(|it| it.0[0] > 109.0);
    assert!(kept.into_iter().all(|(then, now)| *then == now));

    assert!(!is_clear(&mut session, 110.0, 114.0));
    session.press("Select");
    session.draw([106.0, 53.0], [112.0, 53.0]);
    session.draw([114.0, 54.0], [115.0, 54.3]);
    session.draw([118.0, 55.0], [102.0, 52.0]);
    session.fill("name", "pump");
    session.settle();
    assert!(is_clear(&mut session, 110.0, 115.0) && session.simulation().ticks() == 10);
    session.simulation().step(300).unwrap();
    assert!(positions(session.simulation()).iter().all(|&it| distance(it, [102.0, 52.0]) < 6.0));
    let edited = original.replace("well", "pump").replace("'pump'", "\"pump\"").replace("118, 55", "102, 52").replace(
        "radius = 0.6\n",
        "radius = 0.6\nplaces.wall = { rect = [110, 50, 115, 58], obstacle = \"present\" }\n",
    );
    assert_eq!(session.saved(), edited);

    session.press("Actions");
    session.fill("needs", "tim < 5");
    session.settle();
    assert!(session.shows("did you mean `time`?") && session.saved() == edited);
    session.fill("needs", "time < 5");
    session.settle();
    session.step(10);
    assert!(!session.shows("did you mean") && actions(session.simulation()).iter().all(|action| action != "drink"));

    (0..7).for_each(|_| session.command(Modifiers::NONE, Key::Z));
    session.settle();
    assert_eq!((session.saved(), session.simulation().ticks()), (original, 320));
    (0..5).for_each(|_| session.command(Modifiers::SHIFT, Key::Z));
    assert_eq!(session.saved(), edited);
    session.settle();
}

#[test]
fn a_door_takes_its_gap_along_while_the_run_goes_on_and_the_walls_keep_their_keys() {
    let level = |from: u32, to: u32| {
        format!(
            "world.size = [12, 9]\ngroups.all.count = 3
places.west = {{ rect = [0, 4, {from}, 4.4], obstacle = 'present' }}
places.east = {{ rect = [{to}, 4, 12, 4.4], obstacle = 'present', wall_look = 'hedge' }} # green
places.gate = {{ rect = [{from}, 4, {to}, 4.4], door = 'open' }}\n"
        )
    };
    let mut session = Session::open(&level(4, 6), "FILE --at 1");
    session.key(Key::E);
    session.ui.run_steps(24);
    session.draw([4.5, 4.2], [7.5, 4.2]);
    session.settle();
    assert!(session.shows("took the edit at 1 s"));
    assert_eq!(session.saved(), format!("format = 1\n{}", level(7, 9)));

    // To the wall's end, and back from there with a wall on one side only.
    session.draw([7.5, 4.2], [10.5, 4.2]);
    session.draw([10.5, 4.2], [1.5, 4.2]);
    session.settle();
    let text = session.saved();
    for wanted in ["[0, 4, 1, 4.4]", "[1, 4, 3, 4.4], door", "[3, 4, 9, 4.4]", "east = { rect = [9, 4, 12, 4.4]"] {
        assert!(text.contains(wanted), "{wanted} in {text}");
    }
}

#[test]
fn edits_outlast_restarts_and_other_peoples_saves_and_a_snapshot_restarts_at_any_size() {
    let mut session = Session::open("world.size = [9, 9]\ngroups.all.count = 5", "FILE --at 1");
    session.ui.state_mut().folder = session.folder.path("");
    session.command(Modifiers::NONE, Key::S);
    session.key(Key::E);
    session.press("People");
    session.fill("speed", "2");
    session.settle();
    assert!(session.shows("`groups.all.speed` only counts when a run starts"));
    session.fill("count", "7000");
    session.settle();
    assert!(session.shows("have a mistake") && session.saved().contains("count = 5"));
    session.fill("count", "7");
    session.settle();
    assert!(session.shows("cannot change the number of agents") && session.simulation().ticks() == 10);
    session.press("Restart with the edits");
    session.settle();
    let theirs = "format = 1\nworld.size = [9, 9]\ngroups.all.count = 3 # theirs";
    session.folder.write("s.toml", theirs);
    session.key(Key::R);
    session.settle();
    assert!(positions(session.simulation()).len() == 7 && session.shows("Another program has saved"));
    assert!(session.saved() == theirs && session.shows("has changed since it was read"));

    let snapshot = session.folder.path("s-1.madding");
    for answer in ["Cancel", "Discard them"] {
        assert!(session.title().contains("unsaved"));
        session.ui.state_mut().open(&snapshot);
        session.ui.run_steps(3);
        session.press(answer);
        session.settle();
    }
    assert_eq!((positions(session.simulation()).len(), session.simulation().ticks()), (5, 10));
    session.key(Key::C);
    session.set(Role::SpinButton, "Population", 7.0);
    session.press("Next seed");
    session.settle();
    let summary = session.simulation().summary().unwrap();
    assert_eq!((summary.agents, summary.seed, summary.ticks), (7, 2, 0));
}

#[test]
fn figures_are_drawn_on_the_floor_that_is_shown_and_a_windows_file_stays_one() {
    let body = "groups.all.count = 1\n[floors.ground]\nmap = 'ground.txt'\n[floors.upper]\nelevation = 4
wkt = 'POLYGON ((0 0, 12 0, 12 10, 0 10, 0 0), (1 1, 3 1, 3 3, 1 1), (1 6, 3 6, 3 8, 1 8, 1 6))'
# Gone soon.\n[places.old]\nfloor = 'upper'\ncircle = [10, 2, 1]\n# The end.";
    let utf_16 = |text: &str| {
        let text = format!("\u{feff}format = 1\n{text}").replace('\n', "\r\n");
        Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes))
    };
    let (folder, map) = (Folder::new(), rows(12, 10, |x, y| (x, y) == (0, 0)).join("\n"));
    folder.write("ground.txt", &map);
    let path = folder.write("s.toml", utf_16(body));
    let mut session = Session::open("", &format!("{} --at 0 --floor upper --tilt 40", path.display()));
    session.key(Key::E);
    session.ui.run_steps(24);
    let click = |session: &mut Session, [x, y]: [f64; 2]| session.draw([x, y, 4.0], [x, y, 4.0]);
    for point in [[10.0, 2.0], [2.5, 1.5]] {
        click(&mut session, point);
        session.key(Key::Delete);
    }
    session.draw([2.0, 7.0, 4.0], [3.0, 7.0, 4.0]);
    session.press("Spot");
    [[6.0, 2.0], [9.0, 2.0]].into_iter().for_each(|point| click(&mut session, point));
    session.press("Queue line");
    [[9.0, 3.0], [9.0, 6.0], [9.0, 6.0]].into_iter().for_each(|point| click(&mut session, point));
    session.press("Select");
    session.draw([9.0, 6.0, 4.0], [10.0, 7.0, 4.0]);
    session.settle();
    session.command(Modifiers::NONE, Key::S);
    let wanted = "groups.all.count = 1\n[floors.ground]\nmap = 'ground.txt'\n[floors.upper]\nelevation = 4
wkt = \"POLYGON ((0 0, 12 0, 12 10, 0 10, 0 0), (2 6, 4 6, 4 8, 2 8, 2 6))\"

[places.spots]\nfloor = \"upper\"\nspots = [[6, 2], [9, 2]]\nservers = 1
queue_line = [[[6, 3], [6, 6]], [[9, 3], [10, 7]]]\n# Gone soon.\n# The end.";
    let saved = std::fs::read(&path).unwrap();
    assert!(saved == utf_16(wanted), "{}", String::from_utf8_lossy(&saved).replace('\0', ""));
    assert_eq!(folder.read("ground.txt"), map);
}
