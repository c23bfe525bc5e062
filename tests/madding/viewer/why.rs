//! Finding agents, and asking why they did what they did.

use egui_kittest::kittest::NodeT;

use super::*;

impl Session {
    /// Types into the search box, and waits until it shows this text.
    #[track_caller]
    fn search(&mut self, text: &str, wanted: &str) {
        self.ui.key_press_modifiers(Modifiers::COMMAND, Key::F);
        self.ui.run_steps(4);
        self.ui.key_press_modifiers(Modifiers::COMMAND, Key::A);
        self.ui.get_by_role_and_label(Role::TextInput, "Search").type_text(text);
        self.ui.run_steps(2);
        self.until(|session| !session.shows("Searching"));
        assert!(self.shows(wanted), "{text}: {:?}", self.labels());
    }

    fn labels(&self) -> Vec<String> {
        let text = |node: egui_kittest::Node| node.accesskit_node().label().or(node.accesskit_node().value());
        self.ui.query_all_by_label_contains("").filter_map(text).collect()
    }

    fn hash(&mut self) -> String {
        self.simulation().summary().unwrap().state_hash
    }

    /// Waits until the story is told up to the present, from the start.
    fn replay(&mut self) {
        let span = format!("rom 0 s to {} s", self.simulation().seconds());
        self.until(|session| {
            session.ui.query_by_label("From the start").iter().for_each(|button| button.click_accesskit());
            session.shows(&span)
        });
    }

    /// The lines of this colour on the map.
    fn lines(&self, is_wanted: impl Fn(egui::Color32) -> bool) -> Vec<Pos2> {
        let points = |shape: &egui::Shape| match shape {
            egui::Shape::Path(path) if path.stroke.width == 2.0 && !path.closed && path.points.len() > 3 => {
                let egui::epaint::ColorMode::Solid(colour) = path.stroke.color else { return Vec::new() };
                if is_wanted(colour) { path.points.clone() } else { Vec::new() }
            }
            egui::Shape::LineSegment { points, stroke } if stroke.width == 2.0 && is_wanted(stroke.color) => {
                vec![points[0]]
            }
            _ => Vec::new(),
        };
        self.ui.output().shapes.iter().flat_map(|clipped| points(&clipped.shape)).collect()
    }
}

#[test]
fn a_paused_agent_shows_its_last_decision_term_by_term_and_its_story() {
    let body = format!(
        "parameters.greed = 0.5\nworld = {{ size = [20, 20], editable = true }}\nplaces.bar.spots = [[16, 10]]
        places.hoarding = {{ rect = [1, 1, 3, 3], obstacle = 'absent' }}
        events = [{{ name = 'windfall', at = 6, add.money = 1 }}, {{ at = 6.5, build = 'hoarding' }}]
        actions.save = {{ when = 'time < 1', score = 5, seconds = 6, interruptible = false }}
        actions.drink = {{ go = 'bar', score = 'greed * money + 1 / distance + 0 * random()', seconds = 99, interruptible = false }}
        actions.splurge = {{ go = 'bar', when = 'time > 1 and money > 10 * greed and distance < 50', score = 9 }}\n{}",
        loner("miser", [10.0, 10.0], "variables.money = 3")
    );
    let mut session = Session::open(&body, "FILE --at 5.5");
    // The replay has to make this change too, and to begin from before the hoarding was built.
    session.set(Role::Slider, "greed", 1.25);
    session.step(40);
    let (hash, here) = (session.hash(), positions(session.simulation())[0]);
    session.click(here);
    session.replay();
    for text in ["At 6.5 s", "drink: 5.1", "`money > 10 * greed` in its `when` was false: money was 4, greed was 1.250"]
    {
        assert!(session.shows(text), "{text}: {:?}", session.labels());
    }
    let score = session.labels().iter().find_map(|it| Some(it.strip_prefix("drink: ")?[..5].to_owned())).unwrap();
    session.unfold("drink: 5.1");
    let whole = format!("score = greed * money + 1 / distance + 0 * random() is {score}");
    for text in [&whole, "greed * money is 5", "money is 4", "1 / distance is 0.1"] {
        assert!(session.shows(text), "{text}: {:?}", session.labels());
    }
    assert!(session.shows("chose drink at bar") && !session.shows("chose save"));
    session.press("1 earlier");
    assert!(session.shows("chose save") && session.shows("the event windfall; money +1.00"));
    assert_eq!((session.simulation().ticks(), session.hash()), (95, hash));

    session.key(Key::P);
    session.ui.set_size([900.0, 600.0].into());
    session.ui.run_steps(4);
    let (row, card) =
        (session.ui.get_by_label_contains("drink: 5.1").rect(), session.ui.get_by_label("Card of #0").rect());
    assert!(row.left() > 630.0 && row.bottom() < 300.0, "{row:?}");
    assert!(
        row.right() < session.ui.get_by_label("Close").rect().right() - 6.0,
        "the scroll bar has room of its own: {row:?}"
    );
    assert!(card.width() < 150.0 && card.height() < 50.0, "{card:?}");
}

#[test]
fn agents_are_found_by_formula_name_and_id_and_their_routes_are_drawn_over_the_stairs() {
    let body = house()
        + &stander("walker", [4.0, 10.0, 0.0], "speed = 1")
        + "places.desk.spots = [[24, 10, 3.5]]\nplaces.loft = { floor = 'upper', rect = [26, 2, 29, 18] }
        groups.idlers = { count = 12, spawn = 'loft', variables.hunger = { min = 0, max = 1 } }
        actions.work = { groups = 'walker', go = 'desk', score = 1, seconds = 99 }";
    let mut session = Session::open(&body, "FILE --at 3 --floor ground");
    let (hash, hunger) = (session.hash(), session.simulation().read(&["hunger"]).unwrap().wait().unwrap());
    let hungry = Vec::from_iter((0..13).filter(|&id| hunger.values()[id] > 0.5));
    session.search("hunger > 0.5 and not stuck", &format!("{} matches", hungry.len()));
    assert!((0..13).all(|id| session.shows(&format!("#{id}, of")) == hungry.contains(&id)));
    session.unfold(&format!("#{}, of", hungry[1]));
    session.ui.run_steps(24);
    assert!(session.title().contains(&format!("#{} ", hungry[1])), "{}", session.title());
    // It is on the upper floor, where a click now finds it.
    let (point, title) = (points(session.simulation())[hungry[1]], session.title());
    session.click_at(session.ui.state().on_screen(point));
    assert_eq!(session.title(), title);

    let name = title.split(" - ").nth(2).unwrap().split(' ').next().unwrap().to_uppercase();
    session.search(&name, &format!("#{}, of idlers", hungry[1]));
    assert!(session.shows("by name"));
    session.search("hungr > 0.5", "did you mean `hunger`?");
    session.search("hunger", "expected a condition");
    session.search("13", "ids start at 0");
    session.search("#0", "1 match");
    session.key(Key::Enter);
    session.key(Key::Escape);
    assert!(session.title().contains("#0 ") && !session.shows("1 match"), "{}", session.title());

    session.replay();
    session.key(Key::Home);
    session.ui.run_steps(24);
    let route = session.lines(|colour| colour.r().abs_diff(colour.b()) < 6);
    let trail = session.lines(|colour| colour.b() / 2 > colour.r() / 4 * 3);
    assert_eq!(session.hash(), hash);
    // In metres, as seen from above.
    let miss = |session: &Session, line: &[Pos2], point: [f64; 2]| {
        let [at, beside] = [point, [point[0] + 1.0, point[1]]].map(|point| session.ui.state().on_screen(point));
        line.iter().map(|it| it.distance(at)).fold(f32::MAX, f32::min) / at.distance(beside)
    };
    assert!(miss(&session, &trail, [4.0, 10.0]) < 1.0 && miss(&session, &route, [13.0, 10.0]) > 5.0);
    for _ in 0..10 {
        session.simulation().step(40).unwrap();
        let walked = positions(session.simulation())[0];
        assert!(miss(&session, &route, walked) < 0.5, "{walked:?}");
    }
    assert!(distance(positions(session.simulation())[0], [24.0, 10.0]) < 1.5);
}
