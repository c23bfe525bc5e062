//! PONTiFF: decisions, tags, combat and what is said of them.

use crate::support::*;

const TEMPERAMENT: [&str; 6] =
    ["novelty_seeking", "harm_avoidance", "reward_dependence", "persistence", "self_directedness", "cooperativeness"];

fn inline(weights: &[f64; 6]) -> String {
    format!(
        "{{ {} }}",
        Vec::from_iter(TEMPERAMENT.iter().zip(weights).map(|(name, weight)| format!("{name} = {weight}"))).join(", ")
    )
}

#[test]
fn the_study_of_companions_holds() {
    assert!(Folder::new().succeed("validate companions").contains("16 of 16 bands hold"));
}

#[test]
fn equations_1_and_2_match_f64_on_random_input() {
    let mut rng = fastrand::Rng::with_seed(8);
    let mut draw = |least: f64| [(); 6].map(|()| least + (1.0 - least) * rng.f64());
    // Each option's own weights, and those of three tags. The last can cancel everything.
    let options = Vec::from_iter(
        (0..6).map(|n| [draw(0.0), draw(-1.0), draw(-1.0), if n == 5 { [-1.0; 6] } else { draw(-1.0) }]),
    );
    let mut text = "format = 1\nseconds = 1\nworld.size = [20, 20]\nplaces.all.rect = [0, 0, 20, 20]
        tags = { t1 = 'knowledge', t2 = 'objective', t3 = 'knowledge' }\n[decisions.fork]\nplace = 'all'
        [groups.all]\ncount = 300\ndecider = 'temperament'\ntags = { t1 = 0.5, t2 = 0.5, t3 = 0.5 }\n"
        .to_owned();
    text.extend(
        (0..6).map(|n| format!("variables.w{n} = 0\ntemperament.{} = {{ min = 0, max = 1 }}\n", TEMPERAMENT[n])),
    );
    for (n, weights) in options.iter().enumerate() {
        let [own, t1, t2, t3] = weights.each_ref().map(inline);
        text +=
            &format!("[decisions.fork.options.o{n}]\nweights = {own}\ntags = {{ t1 = {t1}, t2 = {t2}, t3 = {t3} }}\n");
        text += &format!("[[events]]\nat = 0\nset.w{n} = 'worth.fork.o{n}'\n");
    }
    let folder = Folder::new();
    folder.write("s.toml", text);
    folder.succeed(&format!(
        "run s.toml --out out --transcript {}",
        Vec::from_iter((0..300).map(|id| id.to_string())).join(",")
    ));
    let (agents, remarks) = (folder.csv("out/agents.csv"), folder.csv("out/transcript.csv"));
    assert_eq!(remarks.len(), 300);
    let greatest = |values: &[f64]| (0..values.len()).max_by(|&a, &b| values[a].total_cmp(&values[b])).unwrap();
    for remark in remarks {
        let agent = &agents[number(&remark, "id") as usize];
        let utilities = Vec::from_iter(options.iter().map(|option| {
            let tagged = |of: usize| {
                option[0][of] + (1..4).map(|tag| number(agent, &format!("tag.t{tag}")) * option[tag][of]).sum::<f64>()
            };
            let weights: [f64; 6] = std::array::from_fn(|of| tagged(of).max(0.0));
            std::array::from_fn::<_, 6, _>(|of| {
                weights[of] / weights.iter().sum::<f64>().max(1e-9) * number(agent, TEMPERAMENT[of])
            })
        }));
        let worths = Vec::from_iter(utilities.iter().map(|six| six.iter().sum::<f64>()));
        (0..6).for_each(|n| assert_near(number(agent, &format!("w{n}")), worths[n], 1e-5));
        let chosen: usize = agent["chose.fork"][1..].parse().unwrap();
        assert_near(worths[chosen], worths[greatest(&worths)], 1e-4);
        assert!(
            remark["reason"].is_empty() || remark["reason"] == TEMPERAMENT[greatest(&utilities[chosen])],
            "{remark:?}"
        );
    }
}

#[test]
fn knowledge_comes_from_events_leaders_and_talk_and_an_objective_stays_ones_own() {
    let simulation = run(
        &format!(
            "world.size = [60, 4]\ntags = {{ map = 'knowledge', revenge = 'objective', secret = 'knowledge' }}
            groups.hero = {{ actor = true, spawn = 'camp', tags.revenge = true }}\nplaces.camp.rect = [0, 0, 2, 4]
            actions.talk = {{ groups = 'friend', with = 'neighbour', score = 1, shares = true, set.other.tag.secret = 'time > 2' }}
            events = [{{ at = 1, groups = 'hero', set.tag.map = true }}]\n{}{}{}",
            loner("friend", [30.0, 2.0], "decider = 'temperament'\nleader = 'hero'"),
            loner("listener", [31.0, 2.0], ""),
            loner("hermit", [55.0, 2.0], "")
        ),
        40,
    );
    let wanted = [[1.0, 1.0, 1.0, 0.0], [1.0, 0.0, 0.0, 0.0], [0.0, 0.0, 1.0, 0.0]];
    assert_eq!(["tag.map", "tag.revenge", "tag.secret"].map(|name| values(&simulation, name)), wanted);
}

#[test]
fn flight_follows_temperament_has_its_reason_and_is_remarked_on_every_30_s_at_most() {
    let folder = Folder::new();
    let group = |name: &str, traits: [f64; 6]| {
        format!("[groups.{name}]\ncount = 8\ndecider = 'temperament'\ntemperament = {}\n", inline(&traits))
    };
    folder.write(
        "s.toml",
        format!(
            "format = 1\nseconds = 70\nworld.size = [20, 20]\nactions = {{ fight.seconds = 1, run.seconds = 1 }}
            combat = {{ enemies = '(mod(time, 4) > 2) * if(time < 30, 1, 3)', fight = 'fight', flee = 'run' }}\n{}{}{}",
            group("brave", [0.5, 0.1, 0.9, 0.9, 0.9, 0.9]),
            group("timid", [0.5, 1.0, 0.4, 0.4, 0.4, 0.4]),
            group("tired", [0.5, 0.6, 0.3, 0.0, 0.3, 0.3])
        ),
    );
    folder.succeed("run s.toml --out out");
    for (id, agent) in folder.csv("out/agents.csv").iter().enumerate() {
        assert_eq!(
            [number(agent, "chosen_fight"), number(agent, "chosen_run")],
            if id < 8 { [17.0, 0.0] } else { [0.0, 17.0] }
        );
    }
    let remarks = folder.csv("out/transcript.csv");
    let of = |id: &str, column: &str| {
        Vec::from_iter(remarks.iter().filter(|row| row["id"] == id).map(|row| row[column].clone()))
    };
    assert_eq!(of("8", "words"), ["That thing could kill me!", "We are outnumbered!", "We are outnumbered!"]);
    assert_eq!(of("16", "reason"), ["persistence"; 3]);
    assert!(of("0", "words").is_empty());
}

#[test]
fn macros_are_filled_in_for_each_subject() {
    let folder = Folder::new();
    let group = |(name, own, helpful)| {
        format!(
            "[groups.{name}]\ncount = 1\ndecider = 'temperament'\ntemperament = {{ self_directedness = {own}, cooperativeness = {helpful} }}\n"
        )
    };
    folder.write(
        "s.toml",
        "format = 1\nseconds = 1\nworld.size = [9, 9]\nplaces.all.rect = [0, 0, 9, 9]\n[decisions.d]\nplace = 'all'
        [decisions.d.options.old_road]\nweights.persistence = 1\nsay = '%S, %s, %pr, %ps: 100%%.'\nsay_it = 'Well. %g'\nbecause.persistence = '%0'\n"
            .to_owned()
            + &[("we", 0.5, 0.5), ("i", 0.9, 0.1), ("you", 0.1, 0.9), ("it", 0.49, 0.49)].map(group).concat(),
    );
    folder.succeed("run s.toml --out out");
    let mut remarks = folder.csv("out/transcript.csv");
    remarks.sort_by_key(|row| row["id"].clone());
    let wanted = [
        "We, we, us, our: 100%.",
        "I, I, me, my: 100%.",
        "You, you, you, your: 100%.",
        "Well. There is the old road. It is hard, but possible.",
    ];
    assert_eq!(Vec::from_iter(remarks.iter().map(|row| row["words"].as_str())), wanted);
}

#[test]
fn on_the_journey_pilgrims_go_where_they_choose_and_the_hero_hears_advice() {
    let folder = Folder::new();
    folder.succeed("run companions --agents 406 --seconds 400 --out out");
    let agents = folder.csv("out/agents.csv");
    for (fork, options) in
        [("first", ["forest", "desert"]), ("second", ["cave", "village"]), ("third", ["bridge", "ford"])]
    {
        for option in options {
            let chose = |agent: &&Row| agent[&format!("chose.{fork}")] == option;
            assert!(
                agents[6..].iter().all(|agent| (number(agent, &format!("chosen_{option}")) > 0.0) == chose(&agent)),
                "{option}"
            );
            assert!(agents[6..].iter().filter(chose).count() > 100, "{option}");
        }
    }
    let remarks = folder.csv("out/transcript.csv");
    let advice = |name: &str| {
        Vec::from_iter(
            remarks
                .iter()
                .filter(|row| row["group"] == name && row["decision"] != "combat")
                .map(|row| row["option"].as_str()),
        )
    };
    assert_eq!(
        [advice("sorceress"), advice("warrior")[..2].to_vec()],
        [vec!["desert", "village", ""], vec!["forest", "cave"]]
    );
    assert!(agents[..4].iter().all(|agent| !agent["left_at"].is_empty()));
}

#[test]
fn mistakes_with_decisions_are_refused_at_their_line() {
    let folder = Folder::new();
    let option = |keys: &str| format!("decisions.d = {{ place = 'all', options.o = {{ {keys} }} }}");
    let cases = [
        ("decisions.d.place = 'all'".to_owned(), "`d` has no option"),
        (option("weights.novelty = 1"), "unknown key `novelty`"),
        (option("weights.persistence = 1.5"), "from 0 to 1"),
        (option("tags.mpa.persistence = 1"), "did you mean `map`?"),
        (option("tags.map.persistence = -2"), "from -1 to 1"),
        (option("say = 'Go, %x!'"), "unknown macro `%x"),
        (option("because.persistence = '100%'"), "unknown macro `%`"),
        (option("do = 'fly'"), "unknown action `fly`"),
        ("groups.all.tags.mpa = 1".to_owned(), "did you mean `map`?"),
        ("groups.all.leader = 'all'".to_owned(), "unknown actor `all`"),
        ("events = [{ at = 1, add.tag.map = true }]".to_owned(), "put it in `set`"),
    ];
    for (more, wanted) in cases {
        let head = "format = 1\nworld.size = [9, 9]\nplaces.all.rect = [0, 0, 9, 9]\ntags.map = 'knowledge'";
        folder.write("s.toml", format!("{head}\ngroups.all.count = 1\ngroups.all.decider = 'temperament'\n{more}"));
        folder.refuse("check s.toml", &["s.toml:7", wanted]);
    }
}
