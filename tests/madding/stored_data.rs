//! What a snapshot stores, and that every later version opens it whole.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
};

use madding::{ErrorKind, Overrides, Simulation, Snapshot, unstable::testing};
use serde_json::Value;

use crate::support::*;

/// Folders with a snapshot that an earlier version wrote, and its tables. They are never to be written again.
/// `all-layers`, `party`, `election`, `evacuation` (free-form walls) and `tiled` are from commit 5384460.
fn fixtures() -> impl Iterator<Item = PathBuf> {
    std::fs::read_dir(fixture("")).unwrap().map(|entry| entry.unwrap().path())
}

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/snapshots").join(name)
}

type Parts = BTreeMap<String, Vec<u8>>;

/// By the format in docs/snapshots.md.
fn parts_of(path: &Path) -> Parts {
    let bytes = std::fs::read(path).unwrap();
    let (mut rest, mut parts) = (&bytes[16..bytes.len() - 16], Parts::new());
    while !rest.is_empty() {
        let [name, len, block]: [u64; 3] = bytemuck::pod_read_unaligned(rest.split_off(..24).unwrap());
        let name = String::from_utf8(rest.split_off(..name as usize).unwrap().to_vec()).unwrap();
        parts.insert(name, lz4_flex::decompress(rest.split_off(..block as usize).unwrap(), len as usize).unwrap());
    }
    parts
}

fn snapshot_of(parts: &Parts) -> Vec<u8> {
    let mut bytes = b"\x89madding\r\n\x1a\n\x01\0\0\0".to_vec();
    for (name, contents) in parts {
        let block = lz4_flex::compress(contents);
        bytes.extend([name.len(), contents.len(), block.len()].iter().flat_map(|&len| (len as u64).to_le_bytes()));
        bytes.extend(name.bytes().chain(block));
    }
    bytes.extend(xxhash_rust::xxh3::xxh3_128(&bytes).to_le_bytes());
    bytes
}

/// The sums in a part of the timeline that are not 0, by row and name. A later version may keep more sums in a row.
fn sums_in(parts: &Parts, part: &str) -> BTreeSet<(usize, String, [u8; 8])> {
    let header: Value = serde_json::from_slice(&parts["header"]).unwrap();
    let names = header["timeline"].as_array().unwrap();
    let sums = parts[part].as_chunks().0.iter().enumerate().filter(|sum| *sum.1 != [0; 8]);
    sums.map(|(n, &sum)| (n / names.len(), names[n % names.len()].to_string(), sum)).collect()
}

fn tallies_of(parts: &Parts) -> Value {
    serde_json::from_slice::<Value>(&parts["header"]).unwrap()["tallies"].take()
}

/// These are the format. A name may be added, and none may ever change.
const PART_NAMES: &str = "
body/copy body/direction body/drive body/gait body/goal body/hop body/hop_rank body/id body/motion body/position
body/walked chosen/NAME file/NAME habits/mood_distance habits/moods habits/nearest_distance habits/nearests header
lift/NAME map/changes map/edges map/shape map/spots map/stack map/tight map/treads map/triangles map/walls
memories/first memories/last mind/action mind/advising mind/affective_experience mind/agreeableness mind/aimed_hops
mind/alarmed mind/announced mind/answer mind/answered mind/answered_node mind/arrives mind/assigned mind/berth
mind/calm mind/chain mind/chose/NAME mind/conscientiousness mind/cooperativeness mind/cut_off mind/decided mind/deciding mind/depth
mind/dominance mind/duration mind/emotion_0 mind/emotion_1 mind/emotion_2 mind/emotion_3 mind/emotion_4 mind/ends
mind/energy mind/episode mind/episode_ends mind/excused_at mind/expectation mind/extraversion mind/facets/N
mind/facing mind/facts mind/feared/N mind/flags mind/found_at mind/free_at mind/free_speed mind/fumbled mind/goal_since mind/goals
mind/group mind/happy mind/harm_avoidance mind/haste mind/ignored mind/impressions/N mind/imprints/N mind/in_combat
mind/instigator mind/intensity_0 mind/intensity_1 mind/intensity_2 mind/intensity_3 mind/intensity_4 mind/knows
mind/ledgers/N mind/lift_ticket mind/mark_at mind/mark_x mind/mark_y mind/mood_0 mind/mood_1 mind/mood_2 mind/mood_3 mind/mood_4
mind/neuroticism mind/node mind/node_episode mind/nodes mind/novelty_seeking mind/openness mind/order mind/own/NAME
mind/path_high mind/path_low mind/patrol/NAME mind/persistence mind/personal_goals mind/plan_high mind/plan_length
mind/plan_low mind/planned mind/planning mind/plans_as mind/pleasantness mind/pointer mind/practised mind/profile
mind/projected mind/quirk_ends/N mind/quirks mind/rank mind/reaction mind/recall/N mind/recollections/N
mind/reflection mind/remark mind/remarked_at mind/reward_dependence mind/room mind/roused mind/sad mind/search_from
mind/seen_shut mind/seen_shut_at mind/self_directedness mind/self_regulation mind/shunned mind/signal/NAME.entry
mind/signal/NAME.place mind/signal/NAME.subject mind/signal/NAME.time mind/social_knowledge mind/spurned mind/stage
mind/stand
mind/step_costs/N mind/steps mind/steps_left mind/strained mind/subject mind/surprised mind/sweetened mind/tags
mind/taken mind/taken_at mind/talked_at mind/threat mind/tie/NAME mind/to_actors/N mind/to_ties/N mind/tries
mind/triggers mind/under_way mind/unsettled mind/upset mind/variable/NAME mind/via mind/visited/N mind/waits_since mind/weighed_at
mind/withheld place/NAME/ahead place/NAME/changed place/NAME/count place/NAME/flags place/NAME/line/N
place/NAME/queued place/NAME/room place/NAME/spot.NAME published/feeling published/status published/x published/y
run_maps/covered run_maps/energy run_maps/pleasantness run_maps/present run_maps/trouble run_maps/waiting run_maps/walked
scenario sort/position sort/starts things/NAME ties/id ties/record timeline/N variable/NAME variable_top/NAME vigil/marks
vigil/spells troubles/barred troubles/hold_ups world/delays
mind/circles/N mind/escorting mind/escorts mind/keenness mind/outing mind/pace mind/parted_at mind/party_action
mind/party_keenness mind/party_outing mind/party_state
world/entered world/flags world/lanes world/searchers";

/// With `NAME` for what the scenario names, and `N` for a number.
fn general_form(part: &str) -> String {
    match Vec::from_iter(part.split('/'))[..] {
        [kind @ ("chosen" | "file" | "lift" | "things" | "variable" | "variable_top"), ..] => format!("{kind}/NAME"),
        ["mind", kind @ ("variable" | "own" | "tie" | "chose" | "patrol"), _] => format!("mind/{kind}/NAME"),
        ["mind", "signal", word] => format!("mind/signal/NAME.{}", word.split_once('.').unwrap().1),
        ["mind", block, _] => format!("mind/{block}/N"),
        ["place", _, "line", _] => "place/NAME/line/N".to_owned(),
        ["place", _, word] if word.starts_with("spot.") => "place/NAME/spot.NAME".to_owned(),
        ["place", _, word] => format!("place/NAME/{word}"),
        ["timeline", _] => "timeline/N".to_owned(),
        _ => part.to_owned(),
    }
}

#[test]
fn the_snapshots_of_earlier_versions_open_whole_and_go_on() {
    let (folder, mut opened) = (Folder::new(), 0);
    let mut written = BTreeSet::new();
    for saved in fixtures() {
        ["run.madding", "agents.csv", "timeline.csv"]
            .iter()
            .for_each(|name| drop(folder.write(name, std::fs::read(saved.join(name)).unwrap())));
        folder.succeed("run --resume run.madding --out now --save again.madding");
        // Saved again, every part has the name and the contents that it had.
        let (first, again) = (parts_of(&saved.join("run.madding")), parts_of(&folder.path("again.madding")));
        let has_both = first.contains_key("mind/intensity_0") && first.contains_key("mind/emotion_0");
        let is_merged = |name: &str| has_both && MERGED.iter().any(|part| name.contains(part));
        for (name, contents) in first.iter().filter(|part| !is_merged(part.0)) {
            let is_same = match name.starts_with("timeline/") {
                true => sums_in(&again, name) == sums_in(&first, name),
                false => name == "header" || again.get(name) == Some(contents),
            };
            assert!(is_same, "{name} of {}", saved.display());
        }
        assert_eq!(tallies_of(&again), tallies_of(&first), "{}", saved.display());
        written.extend(again.keys().map(|name| general_form(name)));
        for table in ["agents.csv", "timeline.csv"] {
            let (then, now) = (folder.csv(table), folder.csv(&format!("now/{table}")));
            assert_eq!(then.len(), now.len());
            for (column, was, is) in then
                .iter()
                .zip(&now)
                .flat_map(|(then, now)| then.iter().map(move |(column, was)| (column, was, &now[column])))
                .filter(|cell| !is_merged(cell.0))
            {
                // The last row of the timeline is summed again, by this adapter.
                let is_close = was.parse::<f64>().is_ok_and(|was| (was - is.parse::<f64>().unwrap()).abs() < 1e-3);
                assert!(was == is || is_close, "{column} of {table} in {}: {was}, {is}", saved.display());
            }
        }
        let then = folder.json("now/summary.json");
        folder.succeed(&format!(
            "run --resume run.madding --seconds {} --out later",
            then["seconds"].as_f64().unwrap() + 30.0
        ));
        let later = folder.json("later/summary.json");
        let completed = |summary: &Value| {
            summary["actions"]
                .as_object()
                .unwrap()
                .values()
                .flat_map(|counts| counts["completed"].as_u64())
                .sum::<u64>()
        };
        assert!(completed(&later) > completed(&then) && completed(&then) > 0, "{}", saved.display());
        assert!(later["health"]["in_walls"] == 0 && later["health"]["non_finite"] == 0);
        opened += 1;
    }
    assert!(opened >= 10);
    assert_eq!(written, PART_NAMES.split_whitespace().map(str::to_owned).collect());
}

/// The parts and the columns that change as a snapshot with both emotions and intensities is opened.
const MERGED: [&str; 7] = ["intensity", "emotion_", "joy", "distress", "fear", "anger", "hate"];

#[test]
fn a_released_snapshot_keeps_the_stronger_of_each_emotion_and_its_intensity() {
    let (folder, saved) = (Folder::new(), fixture("1-intensities"));
    ["run.madding", "agents.csv"]
        .iter()
        .for_each(|name| drop(folder.write(name, std::fs::read(saved.join(name)).unwrap())));
    assert!(folder.exit_with(0, "run --resume run.madding --out now").1.contains("keeps the stronger"));
    let mut raised = 0;
    for (then, now) in folder.csv("agents.csv").iter().zip(&folder.csv("now/agents.csv")) {
        for (episode, emotion) in
            [("joy", "joy"), ("sadness", "distress"), ("fear", "fear"), ("anger", "anger"), ("disgust", "hate")]
        {
            let intensity = format!("intensity.{episode}");
            let wanted = number(then, emotion).max(number(then, &intensity) / 5.0);
            assert_near(number(now, emotion), wanted, 1e-5);
            assert_near(number(now, &intensity), 5.0 * wanted, 1e-4);
            assert_eq!(then[&format!("mood.{emotion}")], now[&format!("mood.{emotion}")]);
            raised += usize::from(wanted > number(then, emotion));
        }
    }
    assert!(raised > 0);
}

/// The fixtures hold every listed name, so a new layer fails here until it has a fixture.
#[test]
fn every_column_that_a_layer_declares_is_a_listed_part() {
    for column in madding::unstable::testing::stored_columns(&built_in("hall", &Overrides::new())) {
        let part = general_form(&format!("mind/{column}"));
        assert!(PART_NAMES.split_whitespace().any(|name| name == part), "see docs/extending.md on `{part}`");
    }
}

#[test]
fn a_part_that_is_missing_or_unknown_is_refused_and_not_skipped() {
    let (folder, whole) = (Folder::new(), parts_of(&fixture("1-party/run.madding")));
    let refusal = |parts: &Parts| {
        let snapshot = Snapshot::load(folder.write("it", snapshot_of(parts))).unwrap();
        Simulation::resume_on(&device(), &snapshot, &Overrides::new()).unwrap_err().to_string()
    };
    for name in ["mind/threat", "body/gait", "memories/last", "vigil/marks"] {
        let mut parts = whole.clone();
        parts.remove(name).unwrap();
        assert!(refusal(&parts).contains(&format!("`{name}` is missing")));
    }
    for name in ["mind/dread", "map/dread"] {
        let mut parts = whole.clone();
        parts.insert(name.to_owned(), whole["mind/threat"].clone());
        assert!(refusal(&parts).contains(&format!("`{name}`")));
    }
    let mut parts = whole.clone();
    replace_in(&mut parts, "header", "/chosen\"", "/picked\"");
    assert!(refusal(&parts).contains("/picked`"));
    let mut parts = whole.clone();
    parts.get_mut("map/spots").unwrap().extend([0; 8]);
    assert!(refusal(&parts).contains("spots, and its scenario has"));
}

/// A snapshot holds only the counts that are not 0, so the fixtures alone would miss a rare one that was renamed.
#[test]
fn every_count_keeps_its_released_name() {
    let names = "crushed overflow/{walk_candidates,sense_candidates,ties,filter_candidates,chosen}
        overflow/{event_queue,reaction_chain,attitude,plan_nodes,goals}
        pinned/pleasantness/{low,high} pinned/energy/{low,high} pinned/dominance/{low,high}
        goal/eat/{reached,missed,no_plan} faults/events.0/0
        action/cook/{chosen,completed,failed,faults,cut_off,stuck,dithered,outscored,wayless}";
    let folder = Folder::new();
    folder.write(
        "s.toml",
        "format = 1\nworld.size = [4, 4]\nfacts = ['fed']\ngoals.eat.want.fed = true\nactions.cook.gives.fed = true
        groups.all = { count = 1, decider = 'plan' }\nevents = [{ at = 9, add.energy = 1 }]",
    );
    folder.succeed("run s.toml --seconds 1 --save it");
    let mut parts = parts_of(&folder.path("it"));
    let mut header: Value = serde_json::from_slice(&parts["header"]).unwrap();
    let tally =
        tallies_of(&parts_of(&fixture("1-party/run.madding"))).as_object().unwrap().values().next().cloned().unwrap();
    for pattern in names.split_whitespace() {
        let (start, ends) = pattern.trim_end_matches('}').split_once('{').unwrap_or((pattern, ""));
        ends.split(',').for_each(|end| header["tallies"][format!("{start}{end}")] = tally.clone());
    }
    parts.insert("header".to_owned(), header.to_string().into_bytes());
    folder.write("it", snapshot_of(&parts));
    folder.succeed("run --resume it --save again");
    assert_eq!(tallies_of(&parts_of(&folder.path("again"))), header["tallies"]);
}

/// The JSON pointers of the lists of things in a scenario, and of the tables of things that it names itself.
fn lists_in(file: &Value, schema: &str) -> Vec<String> {
    let is_list = |value: &Value| match value {
        Value::Object(entries) => {
            entries.len() > 1 && entries.keys().any(|key| !schema.contains(&format!("\"{key}\":")))
        }
        Value::Array(items) => items.len() > 1 && items.iter().all(|item| item.is_object() || item.is_string()),
        _ => false,
    };
    containers(file, "").into_iter().filter_map(|(pointer, value)| is_list(value).then_some(pointer)).collect()
}

/// This needs no layer to declare anything, so it also finds a number that a layer forgot to declare.
#[test]
#[ignore = "slow"]
fn slow_a_fork_that_reverses_any_list_is_refused_or_leaves_every_agent_as_it_was() {
    let (folder, mut tried, mut outcomes) = (Folder::new(), BTreeSet::new(), [0; 2]);
    let schema = folder.succeed("schema");
    for saved in BTreeSet::from_iter(fixtures()) {
        let parts = parts_of(&saved.join("run.madding"));
        if parts.keys().any(|name| name.starts_with("file/")) {
            continue;
        }
        let snapshot = Snapshot::load(saved.join("run.madding")).unwrap();
        let agents_under = |file: Option<&Path>| {
            let written = testing::write_resumed_agents(&device(), &snapshot, file, &folder.path("agents.csv"));
            written.map(|()| folder.csv("agents.csv"))
        };
        let same = agents_under(None).unwrap();
        let file: Value = toml::from_slice(&parts["scenario"]).unwrap();
        for pointer in lists_in(&file, &schema) {
            // Each kind of list is tried once for each snapshot.
            let keys = Vec::from_iter(pointer.split('/').skip(1).step_by(2).map(str::to_owned));
            if !tried.insert((saved.clone(), keys)) {
                continue;
            }
            let mut fork = file.clone();
            match fork.pointer_mut(&pointer).unwrap() {
                Value::Object(entries) => *entries = std::mem::take(entries).into_iter().rev().collect(),
                items => items.as_array_mut().unwrap().reverse(),
            }
            let forked = agents_under(Some(&folder.write("fork.toml", toml::to_string(&fork).unwrap())));
            let is_right = forked.as_ref().is_ok_and(|agents| *agents == same);
            let is_refused = forked.is_err_and(|error| error.kind() == ErrorKind::Input);
            assert!(is_right || is_refused, "{pointer} of {}", saved.display());
            outcomes[usize::from(is_right)] += 1;
        }
    }
    assert!(outcomes.iter().all(|&forks| forks > 10), "{outcomes:?}");
}

/// Runs a snapshot on for some seconds, and gives its hash and the parts that it then saves.
fn run_on(parts: &Parts, changes: &str) -> (Value, Parts) {
    let folder = Folder::new();
    folder.write("it", snapshot_of(parts));
    folder.succeed(&format!("run --resume it --seconds 50 --save again --out o {changes}"));
    (folder.json("o/summary.json")["state_hash"].take(), parts_of(&folder.path("again")))
}

fn replace_in(parts: &mut Parts, name: &str, old: &str, new: &str) {
    let text = String::from_utf8(parts[name].clone()).unwrap();
    assert!(text.contains(old), "{text}");
    parts.insert(name.to_owned(), text.replace(old, new).into_bytes());
}

/// To change what a snapshot's map is read from plays a later version, whose reader makes something else of it.
#[test]
fn a_run_goes_on_with_the_map_and_the_spots_that_it_stored() {
    let released = parts_of(&fixture("1-tiled/run.madding"));
    let (hash, today) = run_on(&released, "--set description=a-fork");
    let mut misread = released.clone();
    replace_in(&mut misread, "file/site.tmx", "0,0,0,1,0,0,0,0</data>", "0,1,0,0,0,0,0,0</data>");
    replace_in(&mut misread, "file/site.tmx", r#"x="104""#, r#"x="88""#);
    let (misread_hash, saved) = run_on(&misread, "");
    assert_eq!(misread_hash, hash);
    assert!(["map/walls", "map/spots"].iter().all(|&name| saved[name] == released[name]));

    // A released snapshot does not hold its map's shape. Other walls give a note, and another size is refused.
    let folder = Folder::new();
    folder.write("it", snapshot_of(&misread));
    assert!(folder.exit_with(0, "run --resume it").1.contains("reads the snapshot's map differently"));
    let mut walls = released.clone();
    walls.get_mut("map/walls").unwrap().push(0);
    folder.write("it", snapshot_of(&walls));
    folder.refuse("run --resume it", &["cells", "the version of madding that saved it"]);

    // Today's snapshots hold all of the map, so they open even if its file no longer can be read at all.
    let mut unreadable = today.clone();
    unreadable.insert("file/site.tmx".to_owned(), b"<".to_vec());
    assert_eq!(run_on(&unreadable, "").0, hash);
}

/// Each snapshot is saved from a file that says plainly what the release made of another. That other then takes its
/// place, and the parts that the release did not write are taken out.
#[test]
fn a_released_snapshot_opens_whole_though_its_map_is_now_read_differently() {
    let floor = "POLYGON ((0 0, 10 0, 9 10, 0 10, 0 0))";
    let tiles = |map: &str, tileset: &str| {
        format!(
            "<map orientation='{map}' width='5' height='2' tilewidth='32' tileheight='16'>{tileset}\
             <layer name='Walls' width='5' height='2'><data encoding='csv'>0,0,1,0,0,0,0,0,0,0</data></layer>\
             <objectgroup><object name='well' gid='1' x='24' y='24' width='32' height='16'/></objectgroup></map>"
        )
    };
    let shaped = "<tileset firstgid='1' tilewidth='32' tileheight='16' objectalignment='top'>\
        <tile id='0'><objectgroup><object width='9' height='6'/></objectgroup></tile></tileset>";
    let picture = |wall: u8| png_of([9, 9], png::ColorType::Grayscale, |x, _| vec![if x == 4 { wall } else { 255 }]);
    let point = tiles("isometric", "").replace("gid='1' ", "").replace(" width='32' height='16'/", "/");
    for (plain, misread) in [
        (floor.into(), format!("{floor}\nPOLYGON EMPTY\nPOLYGON ((-9 0, 0 0, 0 9, -9 0))").into()),
        (floor.into(), format!("POLYGON EMPTY annex; {floor}").into()),
        (tiles("orthogonal", "").into(), tiles("orthogonal", shaped).into()),
        (point.into(), tiles("isometric", shaped).into()),
        (picture(255), picture(160)),
    ] as [(Vec<u8>, Vec<u8>); 5]
    {
        let folder = Folder::new();
        let roam = "[places.wells]\nscatter = 3\n[groups.all]\ncount = 4\n[actions.roam]\ngo = 'wells'\nscore = 1";
        folder.level(plain, roam).succeed("run s.toml --seconds 1 --save saved");
        let whole = parts_of(&folder.path("saved"));
        let mut released = whole.clone();
        released.retain(|name, _| !["map/shape", "map/edges", "map/tight"].contains(&name.as_str()));
        assert!(released.insert("file/it".to_owned(), misread).is_some());
        folder.write("saved", snapshot_of(&released));
        assert!(!folder.exit_with(0, "run --resume saved --save again").1.contains("differently"));
        let again = parts_of(&folder.path("again"));
        for (name, contents) in whole.iter().filter(|part| !["header", "file/it"].contains(&part.0.as_str())) {
            assert!(again.get(name) == Some(contents), "{name} of {}", String::from_utf8_lossy(&released["file/it"]));
        }
    }
}

#[test]
fn a_fork_keeps_the_walls_of_a_snapshot_that_lacks_its_tileset() {
    let folder = Folder::new();
    let map = "<map orientation='orthogonal' width='3' height='1' tilewidth='8' tileheight='8'><tileset firstgid='1' source='set'/>\
        <layer name='Walls' width='3' height='1'><data encoding='csv'>0,0,1</data></layer></map>";
    folder.level(map, "[groups.all]\ncount = 1").succeed("run s.toml --seconds 1 --save saved");
    folder.write(
        "set",
        "<tileset><tile id='0'><objectgroup><object width='2' height='8'/></objectgroup></tile></tileset>",
    );
    assert_eq!(folder.area(), 2.75);
    folder.succeed("run s.toml --resume saved --seconds 2 --save again");
    assert_eq!(parts_of(&folder.path("again"))["map/walls"], [0, 0, 1]);
    folder.refuse("run s.toml --resume saved --set world.walls.shapes=true", &["cannot change the walls"]);
}

#[test]
fn free_form_walls_and_scattered_spots_go_on_as_they_were_stored() {
    let folder = Folder::new();
    folder.write(
        "s.toml",
        "format = 1
world.wkt = 'POLYGON ((0 0, 20 0, 20 12, 0 9, 0 0), (8 3, 11 4, 9 7, 8 3))'
places.wells.scatter = 3
groups.all = { count = 20, own.well = 'wells' }
actions.drink = { go = 'well', score = 'random()', seconds = 2 }
actions.roam = { go = 'wells', score = 'random()' }",
    );
    folder.succeed("run s.toml --seconds 5 --save it");
    folder.succeed("run s.toml --seconds 50 --out whole");
    let mut parts = parts_of(&folder.path("it"));
    replace_in(&mut parts, "scenario", "20 0, 20 12", "31 0, 25 14");
    assert_eq!(run_on(&parts, "").0, folder.json("whole/summary.json")["state_hash"]);
}
