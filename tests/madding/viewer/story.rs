use egui::{Rect, Shape, vec2};

use super::*;

impl Session {
    /// Where these words are painted.
    fn painted(&self, wanted: impl Fn(&str) -> bool) -> Vec<Rect> {
        let texts = self.ui.output().shapes.iter().filter_map(|clipped| match &clipped.shape {
            Shape::Text(text) if wanted(text.galley.text()) => Some(text.galley.rect.translate(text.pos.to_vec2())),
            _ => None,
        });
        texts.collect()
    }

    fn has_name(&self, name: &str) -> bool {
        !self.painted(|text| text == name).is_empty()
    }

    /// The points of the window that a metre takes.
    fn metre(&self) -> f32 {
        self.ui.state().on_screen([1.0, 0.0]).distance(self.ui.state().on_screen([0.0, 0.0]))
    }

    fn save(&mut self, body: &str, until: &str) {
        self.folder.write("s.toml", format!("format = 1\n{body}"));
        self.until(|session| session.shows(until));
        self.ui.run_steps(24);
    }
}

fn with_view(view: &str) -> String {
    format!(
        "description = 'Three beggars'\nplaces.old_well.rect = [2, 2, 6, 6]\nplaces.den.rect = [14, 14, 18, 18]
        measures.purses.sum = 'money'\n{}\n[view]\n{view}\n",
        trio()
    )
}

#[test]
fn a_view_opens_the_scenario_and_the_users_camera_outlasts_a_reload_until_the_view_is_edited() {
    let view = "caption = 'Mind the rich one.'\ncenter = [4, 4]\nwidth = 10\nlayer = '2 * money'\ncolor = 'group'
        plot = 'purses'\nwatch = ['rich', 1]\nplayback = 4";
    let mut session = Session::open(&with_view(view), "FILE --at 2");
    for text in ["Three beggars. Mind the rich one.", "2 * money", "Card of #2", "Card of #1", "Each agent"] {
        assert!(session.shows(text), "{text}");
    }
    assert!(session.has_name("5×") && !session.painted(|text| text.starts_with("purses")).is_empty());
    let (middle, close) = (session.ui.state().on_screen([4.0, 4.0]), session.metre());
    let legend = session.ui.get_by_label("Close the legend").rect();
    assert!((legend.right() - session.ui.state().on_screen([9.0, 4.0]).x).abs() < 30.0, "5 m to the map's edge");

    session.key(Key::Home);
    session.ui.run_steps(24);
    let whole = session.metre();
    assert!(whole < close / 2.0 && session.ui.state().on_screen([10.0, 10.0]).distance(middle) < 1.0);
    session.save(&with_view(view).replace("Three", "Some"), "Some beggars");
    assert!(session.metre() == whole && session.shows("Card of #2"));

    session.press("Close the description");
    session.press("Close the legend");
    assert!(!session.shows("beggars") && !session.shows("Each agent"));
    session.press("About");
    session.key(Key::L);
    assert!(session.shows("beggars") && session.shows("Each agent"));

    session.save(&with_view("follow = 'poor'\nwidth = 10"), "poor, #1");
    assert!(session.metre() > 1.5 * whole && !session.shows("Card of #2") && !session.shows("2 * money"));
    session.save(&with_view("layer = 'mony'"), "did you mean `money`?");
    assert!(session.shows("s.toml:") && session.shows("poor, #1"));
}

#[test]
fn flags_win_over_the_view_which_holds_for_any_copy_and_population() {
    let view = "follow = 'rich'\nwidth = 5\ntilt = 40\nturn = 10\nlayer = '2 * money'\nwatch = [0, 2]";
    let session = Session::open(&with_view(view), "FILE --at 0 --zoom 1 --tilt 0 --layer density --copies 2 --copy 1");
    assert!(!session.title().contains('#') && !session.shows("2 * money") && session.shows("Card of #2"));
    let [near, far] = [[0.0, 0.0], [20.0, 20.0]].map(|corner| session.ui.state().on_screen(corner));
    assert!(near.y > 0.0 && far.y < 1000.0 && ((far - near).x - (far - near).y).abs() < 0.1, "{near}, {far}");
    assert!(session.has_name("old well") && session.has_name("den"));
}

#[test]
fn a_mistake_in_a_view_is_located_unless_an_option_may_have_caused_it() {
    let folder = Folder::new();
    for (view, wanted) in [
        ("place = 'old_wel'", "did you mean `old_well`?"),
        ("center = [30, 5]", "outside the world"),
        ("center = [3, 5]\nfollow = 0", "cannot be used with `center`"),
        ("follow = 'rihc'", "did you mean `rich`?"),
        ("watch = [0, 3]", "there is no agent 3"),
        ("watch = [0, 0, 0, 0, 0, 0, 0, 0]", "at most 7"),
        ("plot = ['left', 'purse']", "did you mean `purses`?"),
        ("layer = 'densty'", "did you mean `density`?"),
        ("color = 'footfall'", "write `layer = "),
        ("floor = 'upper'", "only for a world with"),
        ("tilt = 90", "from 0 to 80"),
    ] {
        folder.write("s.toml", format!("format = 1\n{}", with_view(view)));
        folder.refuse("check s.toml", &["s.toml:", "help", wanted]);
    }
    folder.write("s.toml", format!("format = 1\n{}", with_view("plot = 'purses'\nwatch = 2")));
    folder.succeed("check s.toml --set measures={}");
    folder.succeed("check s.toml --agents 1");
    folder.refuse("check s.toml --agents 1 --set view.plot=purse", &["did you mean `purses`?"]);
    for name in ["town", "village", "evacuation", "station", "park", "maze", "party", "panic", "election"]
        .into_iter()
        .chain(["companions", "academy", "flow", "jam", "hall"])
    {
        // The copy is refused only once the scenario and its view have been accepted, and no map has to be built.
        folder.refuse(&format!("view {name} --copy 1"), &["there is no copy 1"]);
    }
}

#[test]
fn names_and_bubbles_cover_no_face_and_no_other_and_keep_to_their_floor() {
    let cast = ["ann", "bob", "cat", "dan"]
        .map(|name| format!("groups.{name} = {{ actor = true, spawn = 'camp', decider = 'temperament' }}\n"));
    let body = format!(
        "view = {{ place = 'camp', unnamed = 'nook' }}\n{}\n[places.camp]\nrect = [23, 9, 25, 11]\n[places.nook]\nrect = [21, 6, 23, 8]
        [places.attic]\nfloor = 'upper'\nrect = [20, 7, 28, 13]
        [decisions.fork]\nplace = 'camp'\noptions.left = {{ weights.persistence = 1, say = 'Left!', say_it = 'Left!' }}",
        cast.concat() + &house()
    );
    let mut session = Session::open(&body, "FILE --at 2");
    session.ui.run_steps(24);
    let is_label = |text: &str| text == "camp" || ["Ann", "Bob", "Cat", "Dan"].iter().any(|it| text.starts_with(it));
    let assert_tidy = |session: &mut Session| {
        let (labels, size) = (session.painted(is_label), vec2(0.4, 0.4) * session.metre());
        assert_eq!(labels.len(), 5);
        let points = points(session.simulation());
        let faces = points.iter().map(|&point| Rect::from_center_size(session.ui.state().on_screen(point), size));
        for (n, covered) in labels.iter().copied().chain(faces).enumerate() {
            assert!(labels.iter().take(n).all(|label| !label.intersects(covered)), "{covered:?} in {labels:?}");
        }
    };
    assert_eq!(session.painted(|text| is_label(text) && text.contains(": ")).len(), 4);
    assert_tidy(&mut session);
    session.step(90);
    session.ui.run_steps(12);
    assert!(session.has_name("Ann") && !session.has_name("attic") && !session.has_name("nook"));
    assert_tidy(&mut session);

    session.press("upper");
    assert!(session.has_name("attic") && session.painted(is_label).is_empty());
    session.press("Names");
    assert!(!session.has_name("attic"));
}

#[test]
fn the_frightened_are_tense_and_not_excited() {
    let mut hall = simulate(&built_in("evacuation", &Overrides::new().agents(150)));
    for ticks in [110, 300] {
        hall.step(ticks).unwrap();
        assert!(values(&hall, "pleasantness").iter().all(|&pleasantness| pleasantness < -0.1));
        assert!(mean(&values(&hall, "energy")) > 0.4);
    }
    let mut festival = simulate(&built_in("panic", &Overrides::new().agents(400)));
    festival.step(140).unwrap();
    let fear = values(&festival, "fear");
    festival.step(5).unwrap();
    let moods = values(&festival, "pleasantness").into_iter().zip(values(&festival, "energy"));
    let afraid = Vec::from_iter(moods.zip(fear).filter(|it| it.1 > 0.4).map(|it| it.0));
    assert!(afraid.len() > 10 && afraid.iter().all(|mood| mood.0 < -0.2 && mood.1 > 0.2), "{afraid:?}");
}

#[test]
fn render_heeds_the_view_only_when_asked_to() {
    let folder = Folder::new();
    let picture = |view: &str, flags: &str| {
        folder.write("s.toml", format!("format = 1\n{}", with_view(view)));
        folder.succeed(&format!("render s.toml --at 0 --height 400 --out p.png{flags}"));
        Picture::read(&folder.path("p.png")).pixels
    };
    let view = "center = [10, 12]\nlayer = 'group'";
    let by_flags = picture("tilt = 30\nwidth = 5", " --center 10,12 --layer group --zoom 2");
    assert!(picture(view, " --view --zoom 2") == by_flags && picture(view, " --zoom 2") != by_flags);
}
