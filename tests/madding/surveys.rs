//! Columns, items and summary rows of surveys.

use madding::{Overrides, Scenario, Simulation, Snapshot};

use crate::support::*;

const FILES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cases/files");
const HEADER: &str = "id,O,C,E,A,N\n";

/// A group `p` whose traits are read from `table`, on a scale of 1 to 5 unless `keys` give one.
fn load(table: &str, keys: &str) -> Result<Scenario, String> {
    let scale = if keys.contains("scale") { "" } else { "scale = [1, 5]" };
    let text = format!("format = 1\nworld.size = [30, 30]\n[groups.p.traits]\nfile = 't.csv'\n{scale}\n{keys}");
    Scenario::parse(&text, &Overrides::new().file("t.csv", table)).map_err(|error| error.to_string())
}

fn case_file(name: &str) -> String {
    std::fs::read_to_string(format!("{FILES}/{name}.csv")).unwrap()
}

#[track_caller]
fn assert_refused(table: &str, keys: &str, wanted: &[&str]) {
    let message = load(table, keys).err().unwrap_or_else(|| panic!("accepted:\n{table}"));
    assert!(wanted.iter().all(|part| message.contains(part)), "{message}\nfor:\n{table}");
}

/// Returns the notes.
#[track_caller]
fn assert_people(table: &str, keys: &str, people: u64) -> String {
    let scenario = load(table, keys).unwrap_or_else(|error| panic!("{error}\nfor:\n{table}"));
    assert_eq!(scenario.agents(), people, "{table}");
    Vec::from_iter(scenario.notes()).join("\n")
}

#[track_caller]
fn assert_values(simulation: &Simulation, name: &str, wanted: &[f64]) {
    let got = values(simulation, name);
    assert_eq!(got.len(), wanted.len());
    got.into_iter().zip(wanted).for_each(|(got, &wanted)| assert_near(got, wanted, 1e-4));
}

#[test]
fn a_stray_quote_is_refused_with_its_row() {
    let stray = case_file("stray-quote");
    for table in [
        stray.clone(),
        stray.replace(',', ";").replace('\n', "\r\n"),
        stray.replace(",y", ",\"fine"),
        stray.replace(",y", ",6 ft 2\""),
        stray.replace("great", "").replace(",x", ",\""),
        "name,O,C,E,A,N\n\"Al,1,2,3,4,5\nBo\",1,2,3,4,5\nCy,1,2,3,4,5\n".to_owned(),
    ] {
        assert_refused(&table, "", &["row 2", "stray `\"`"]);
    }
    assert_refused("O,C,E,A,N,\"note\n1,2,3,4,5,x\n1,2,3,4,5,y\"\n1,2,3,4,5,z", "", &["row 1", "stray"]);
}

#[test]
fn a_quoted_comment_may_have_several_lines() {
    for comment in ["\"great,\nthanks\"", "\"a \"\"b\"\"\nc, d, e, f, g, h\"", "6 ft 2\""] {
        assert_people(&case_file("stray-quote").replace("\"great", comment), "", 4);
    }
    assert_people("O,C,E,A,N,note,v,w,x,y,z\n1,2,3,4,5,\"a\nb\",1,2,3,4,5\n", "", 1);
}

#[test]
fn a_row_of_statistics_is_refused_with_its_row() {
    assert_refused(&case_file("mean-row"), "", &["row 4", "`Mean`", "no person"]);
    assert_refused(&case_file("mean-row2"), "", &["row 4", "`Mean:`", "no person"]);
    let numbered = "id,name,O,C,E,A,N\n1,Al,1,2,1,2,1\n2,Bo,5,4,4,5,3\n";
    for row in [
        "Std. dev.,,2.8,1.4,2.1,2.1,1.4",
        ",SD,2.83,1.41,2.12,2.12,1.41",
        "3,Average,3,3,2.5,3.5,2",
        "M,,3,3,2.5,3.5,2",
        ",Grand total,6,6,5,7,4",
        ",Mean (women),2,2,2,2,2",
        ",MAX,5,4,4,5,3",
        "Keskiarvo,,3,3,2.5,3.5,2",
        ",,3,3,2.5,3.5,2",
    ] {
        assert_refused(&format!("{numbered}{row}\n"), "", &["row 4", "no person"]);
    }
    let many = "1,1,2,3,4,5\n".repeat(40);
    assert_refused(&format!("{HEADER}{many}SD,1,1,1,1,1\n{many}"), "", &["row 42", "no person"]);
    assert_refused(&format!("{HEADER}M,1,2,3,4,5\n{many}"), "", &["row 2", "no person"]);
    let bare = "O,C,E,A,N\n1,2,3,4,5\n2,5,1,1,2\n4,3,4,2,1\n2.333,3.333,2.667,2.333,2.667\n";
    assert_refused(bare, "", &["row 5", "means of the rows above"]);
}

#[test]
fn a_person_whose_name_or_answer_is_like_a_statistic_is_a_person() {
    for name in ["SD", "sd", "S.D.", "M", "Max", "Min", "Sum", "Mean Joe", "N", "Cy"] {
        assert_people(&format!("{HEADER}AB,1,1,1,1,1\nCD,5,5,5,5,5\n{name},2,3,4,3,2\n"), "", 3);
        assert_people(&format!("{HEADER}{name},2,3,4,3,2\nAB,1,1,1,1,1\nCD,5,5,5,5,5\n"), "", 3);
        assert_people(&format!("id,name,O,C,E,A,N\n1,AB,1,1,1,1,1\n2,{name},2,3,4,3,2\n"), "", 2);
    }
    // These are the means of the others, and when rounded their standard deviations.
    assert_people(&format!("{HEADER}AB,1,1,1,1,1\nCD,5,5,5,5,5\nSD,3,3,3,3,3\n"), "", 3);
    assert_people("id,health,O,C,E,A,N\n1,good,1,2,3,4,5\n2,poor,2,2,2,2,2\n3,average,4,1,3,2,5\n", "", 3);
}

#[test]
fn a_counter_is_not_taken_for_neuroticism() {
    let scenario = load(&case_file("n-column"), "").unwrap();
    assert!(scenario.notes().any(|note| note.contains("neuroticism = `ES` reversed")));
    assert_values(&simulate(&scenario), "neuroticism", &[0.0, 0.0]);
    for (header, used) in
        [("N,O,C,E,A,Emotional stability", "`Emotional stability` reversed"), ("n,O,C,E,A,N", "= `N`")]
    {
        let notes = assert_people(&case_file("n-column").replace("n,O,C,E,A,ES", header), "", 2);
        assert!(notes.ends_with(used), "{notes}");
    }
    let counted = |rows: usize| String::from_iter((1..=rows).map(|n| format!("{n},3,3,3,3\n")));
    for (header, rows) in [("n,O,C,E,A", 3), ("N,Open,Con,Ext,Agr", 2), ("n,o,c,e,a", 4), ("n,o,c,e,a", 30)] {
        assert_refused(&format!("{header}\n{}", counted(rows)), "scale = [0, 100]", &["counter", "columns"]);
    }
    // Scores may rise by chance, and a column that the scenario names is never doubted.
    assert_people(&format!("N,E,O,A,C\n{}", counted(3)), "", 3);
    assert_people("Open,Con,Ext,Agr,N\n3,3,3,3,1\n3,3,3,3,5\n", "", 2);
    assert_people(&format!("n,O,C,E,A\n{}", counted(3)), "columns.neuroticism = 'n'", 3);
    assert!(assert_people(&case_file("n-column"), "columns.neuroticism = 'ES'", 2).contains("[5, 1]"));
}

#[test]
fn check_and_run_print_the_columns_once() {
    let folder = Folder::new();
    folder.write("t.csv", "Wave 1\nid,Op,Con,bfext,A,Neuro\n1,1,2,3,4,5\n2,1,2,3,4,\n");
    let groups = "groups.a.traits = { file = 't.csv', scale = [1, 5] }\ngroups.b.like = 'a'";
    folder.write("s.toml", format!("format = 1\nseconds = 0\nworld.size = [9, 9]\n{groups}"));
    for command in ["check s.toml", "run s.toml"] {
        let wanted = "t.csv: 1 person under the header in row 2; openness = `Op`, conscientiousness = `Con`, \
            extraversion = `bfext`, agreeableness = `A`, neuroticism = `Neuro`";
        let said = folder.exit_with(0, command).1;
        assert_eq!(said.matches(wanted).count(), 1, "{said}");
    }
}

const ITEMS: &str = "id,E1,E2,E3,E4,E5,N1,N2\n1,5,1,4,2,5,2,5\n2,1,4,-9,5,2,3,3\n3,2,,NA,1,1,1,1\n";
const KEY: &str = "openness = 0.5\nconscientiousness = 0.5\nagreeableness = 0.5\nmissing = [-9, 'refused']\n\
    items = { extraversion = ['E1', '-E2', 'e3', '-E4', 'E5'], neuroticism = ['N1', '-N2'] }";

#[test]
fn items_are_scored_by_their_key() {
    let simulation = simulate(&load(ITEMS, KEY).unwrap());
    // On the scale of the answers, the means are (5 + 5 + 4 + 4 + 5) / 5 and (1 + 2 + 1 + 2) / 4.
    assert_values(&simulation, "extraversion", &[(4.6 - 1.0) / 4.0, (1.5 - 1.0) / 4.0]);
    assert_values(&simulation, "neuroticism", &[0.125, 0.5]);
    let notes = assert_people(ITEMS, KEY, 2);
    for wanted in [
        "extraversion = mean(`E1`, `E2` reversed, `E3`, `E4` reversed, `E5`)",
        "skipped 1 of 3 rows for missing values; the first is row 4",
        "scored 1 of 3 rows on only the items that were answered; the first is row 3",
    ] {
        assert!(notes.contains(wanted), "{notes}");
    }
    assert_people(ITEMS, &format!("{KEY}\nmin_answered = 1"), 1);
    assert_people(&ITEMS.replace("NA", "Refused"), &format!("{KEY}\nmin_answered = 0.6"), 3);
}

#[test]
fn facets_are_scored_from_answers_in_words_under_qualtrics_headings() {
    let table = "Q1,Q2\nI trust others,I suspect others\n\"{\"\"ImportId\"\":\"\"QID1\"\"}\",\"{\"\"ImportId\"\":\"\"QID2\"\"}\"\n\
        Agree,disagree\nNeutral,Agree\n";
    let schema: serde_json::Value = serde_json::from_str(&Folder::new().succeed("schema")).unwrap();
    let names = &schema["properties"]["groups"]["additionalProperties"]["properties"]["facets"]["properties"]["items"];
    let others = names["properties"].as_object().unwrap().keys().filter(|&name| name != "trust");
    let text = format!(
        "format = 1\nworld.size = [9, 9]\n[groups.p.facets]\nfile = 't.csv'\nscale = [1, 3]\n\
        answers = {{ Disagree = 1, Neutral = 2, Agree = 3 }}\nitems.trust = ['Q1', '-Q2']\n{}",
        String::from_iter(others.map(|name| format!("{name} = 0.5\n")))
    );
    let scenario = Scenario::parse(&text, &Overrides::new().file("t.csv", table)).unwrap();
    assert!(scenario.notes().any(|note| note.contains("skipped 2 of the rows as further headings")));
    assert_values(&simulate(&scenario), "facet.trust", &[1.0, 0.25]);
}

#[test]
fn a_wrong_key_or_answer_is_refused() {
    assert_refused(&ITEMS.replace("-9", "99"), KEY, &["row 3", "`99` under `E3`", "missing = [99]"]);
    assert_refused(&ITEMS.replace("-9", "often"), KEY, &["row 3", "`often` under `E3`", "answers"]);
    assert_refused(ITEMS, &KEY.replace("'E5'", "'E55'"), &["no column `E55`", "`E5`"]);
    assert_refused(ITEMS, &KEY.replace("'E5'", "'-E1'"), &["`E1` is listed twice"]);
    assert_refused(&ITEMS.replace("id", "E1"), KEY, &["rename"]);
    assert_refused(ITEMS, &format!("{KEY}\nscale.extraversion = [1, 5]"), &["scale of their answers"]);
    assert_refused(ITEMS, &format!("{KEY}\ncolumns.neuroticism = 'N1'"), &["both `items` and `columns`"]);
    assert_refused(ITEMS, "", &["no column is called `openness`", "`items`"]);
}

#[test]
fn an_item_that_is_keyed_the_wrong_way_is_pointed_out() {
    let rows =
        (0..50).map(|n| (n % 5 + 1, n % 4 + 1)).map(|(e, n)| format!("{e},{0},{e},{0},{e},{n},{1}\n", 6 - e, 6 - n));
    let table = format!("E1,E2,E3,E4,E5,N1,N2\n{}", String::from_iter(rows));
    assert!(!assert_people(&table, KEY, 50).contains("go against"));
    assert!(assert_people(&table, &KEY.replace("-E2", "E2"), 50).ends_with("their scale: `E2` of extraversion"));
}

/// Both were saved by a version that took `n` for neuroticism, and rows of means for people.
#[test]
fn a_snapshot_of_a_misread_table_keeps_its_people() {
    let counted = Snapshot::load(format!("{FILES}/n-column.madding")).unwrap();
    let mut simulation = Simulation::resume_on(&device(), &counted, &Overrides::new()).unwrap();
    assert_values(&simulation, "neuroticism", &[0.0, 0.25, 0.5]);
    let fork = Overrides::new().set("actions.rest.score", 2);
    let again = Simulation::resume_on(&device(), &simulation.snapshot().unwrap(), &fork).unwrap();
    assert_values(&again, "neuroticism", &[0.0, 0.25, 0.5]);
    assert!(again.scenario().notes().any(|note| note.contains("an earlier version")));

    let doubtful = Snapshot::load(format!("{FILES}/../../snapshots/1-doubtful-tables/run.madding")).unwrap();
    let simulation = Simulation::resume_on(&device(), &doubtful, &fork).unwrap();
    assert_eq!(Vec::from_iter(simulation.scenario().groups()), [("quoted", 0..1), ("summed", 1..5)]);
    // That trust ends with the snapshot.
    assert_refused(&case_file("stray-quote"), "", &["stray"]);
}

mod real_maps {
    use super::*;

    /// The file has each person's facets, and the traits that its authors made from them.
    #[test]
    #[ignore = "needs MADDING_DATA"]
    fn real_facets_as_items_give_the_published_traits() {
        let path = format!("{}/personality/anglim_ipip_30facets.csv", std::env::var("MADDING_DATA").unwrap());
        let table = std::fs::read_to_string(path).unwrap();
        let key = String::from_iter(TRAITS.map(|name| {
            let headings = table.lines().next().unwrap().split(',');
            let items = Vec::from_iter(headings.filter(|it| it.starts_with(&format!("ipip_{}_", &name[..1]))));
            format!("items.{name} = {items:?}\n")
        }));
        let [scored, published] = [key.as_str(), ""].map(|keys| simulate(&load(&table, keys).unwrap()));
        for name in TRAITS {
            assert_eq!(values(&scored, name).len(), 337);
            values(&scored, name).into_iter().zip(values(&published, name)).for_each(|(a, b)| assert_near(a, b, 0.003));
        }
    }
}
