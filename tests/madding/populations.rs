//! Traits from tables, and traits that go together.

use madding::{Overrides, Scenario, Simulation};

use crate::support::*;

pub const TABLE: &str = "id,O,C,E,A,N\n1,1,2,3,4,5\n2,4.5,3.5,2.5,1.5,1\n";
const PEOPLE: [[f64; 5]; 2] = [[0.0, 0.25, 0.5, 0.75, 1.0], [0.875, 0.625, 0.375, 0.125, 0.0]];

/// Writes `s.toml`, whose group has these further keys.
fn survey(table: impl AsRef<[u8]>, keys: &str) -> Folder {
    let folder = Folder::new();
    folder.write("t.csv", table);
    folder.write("s.toml", format!("format = 1\nworld.size = [30, 30]\n[groups.all]\ntraits.file = 't.csv'\n{keys}"));
    folder
}

fn people(folder: &Folder) -> Vec<[f64; 5]> {
    let scenario = Scenario::load(folder.path("s.toml"), &Overrides::new()).unwrap_or_else(|error| panic!("{error}"));
    let simulation = simulate(&scenario);
    let in_eighths = |value: Option<f64>| (value.unwrap() * 800.0).round() / 800.0;
    simulation.agents().unwrap().iter().map(|agent| TRAITS.map(|name| in_eighths(agent.value(name)))).collect()
}

#[test]
fn a_table_gives_the_same_people_however_it_was_saved() {
    let tabs = TABLE.replace(',', "\t").replace('\n', "\r\n");
    let utf16 = |bytes: fn(u16) -> [u8; 2]| Vec::from_iter(format!("\u{feff}{tabs}").encode_utf16().flat_map(bytes));
    let texts = [
        TABLE.to_owned(),
        format!("\u{feff}{}", TABLE.replace(',', ";").replace('.', ",")),
        format!("Survey of 2020, wave 1\n\n{}", TABLE.replace('\n', "\n,,,,,\n\n")),
        "\"Neuroticism \", bfagree,ipip_extraversion,Con,OPENNESS\n5,4,3,2,1\n1,\"1,5\",2.5,3.5,4.5".to_owned(),
        TABLE.replace("O,C,E,A,N", "Op,Co,Ex,Ag,Ne").replace('\n', "\r"),
    ];
    for table in texts.map(String::into_bytes).into_iter().chain([utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)]) {
        assert_eq!(people(&survey(&table, "traits.scale = [1, 5]")), PEOPLE, "{}", String::from_utf8_lossy(&table));
    }
}

#[test]
fn columns_can_be_named_scaled_reversed_or_left_to_the_scenario() {
    let keys = "traits.columns = { neuroticism = 'Stability', openness = 'Offenheit' }\ntraits.agreeableness = 0.5\n\
        traits.scale = { neuroticism = [100, 0], openness = [1, 5] }";
    assert_eq!(people(&survey("Offenheit,C,E,Stability\n2,0.5,1,25", keys)), [[0.25, 0.5, 1.0, 0.5, 0.75]]);
}

#[test]
fn a_larger_count_repeats_the_rows_evenly() {
    let crowd = people(&survey(TABLE, "traits.scale = [1, 5]\ncount = 101"));
    let mut counts = PEOPLE.map(|person| crowd.iter().filter(|&&other| other == person).count());
    counts.sort_unstable();
    assert_eq!(counts, [50, 51]);
}

#[test]
fn rows_with_missing_values_are_skipped_and_counted_aloud() {
    let folder = survey(format!("{TABLE}3,NA,1,1,1,1\n4,1,,1,1,1\n5,1,1\n"), "traits.scale = [1, 5]");
    assert_eq!(people(&folder), PEOPLE);
    let said = String::from_utf8(folder.command("check s.toml").output().unwrap().stderr).unwrap();
    assert!(said.contains("skipped 3 of 5 rows") && said.contains("row 4"), "{said}");
}

#[test]
fn a_wrong_or_ambiguous_table_is_refused_with_its_row() {
    for (table, wanted) in [
        (format!("{TABLE}\n3,1,1,99,1,1"), &["row 5", "`99` under `E`", "1 to 5"][..]),
        (format!("{TABLE}3,1,high,1,1,1"), &["row 4", "not a number"]),
        (format!("{TABLE}3,1,5,2,5,3,5,4,5"), &["row 4", "decimal commas"]),
        (format!("{TABLE}Mean,2,2,2,2,2"), &["row 4", "no person"]),
        (TABLE.replace("id", "openness"), &["both `openness` and `O`"]),
        (TABLE.replace(",N", ",Stability"), &["neuroticism", "columns"]),
        ("O,C,E,A,N\n".to_owned(), &["no complete row"]),
        (String::new(), &["empty"]),
    ] {
        survey(table, "traits.scale = [1, 5]").refuse("check s.toml", wanted);
    }
    survey(TABLE, "").refuse("check s.toml", &["row 2", "scale"]);
    survey("O;C;E;A;N\n1.234;1;1;1;1", "traits.scale = [0, 2000]").refuse("check s.toml", &["thousands separator"]);
    survey("O,C,E,A,N\n".to_owned() + &"1,1,1,1,1\n".repeat(2_000_001), "").refuse("check s.toml", &["2,000,000 rows"]);
}

/// The mean of the first trait, and its correlation with the second.
fn statistics(simulation: &Simulation, names: [&str; 2]) -> [f64; 2] {
    let [a, b] = names.map(|name| values(simulation, name));
    let moment = |a: &[f64], b: &[f64]| mean(&Vec::from_iter(a.iter().zip(b).map(|(a, b)| a * b))) - mean(a) * mean(b);
    [mean(&a), moment(&a, &b) / (moment(&a, &a) * moment(&b, &b)).sqrt()]
}

#[test]
fn traits_are_drawn_with_the_correlations_asked_for() {
    let crowd = |traits| start(&format!("world.size = [99, 99]\n[groups.all]\ncount = 20000\ntraits = {{ {traits} }}"));
    let (preset, own) = (crowd("preset = 'open_psychometrics'"), crowd("correlations.openness.neuroticism = -0.7"));
    for (simulation, names, wanted) in [
        (&preset, ["agreeableness", "extraversion"], [0.71, 0.33]),
        (&preset, ["conscientiousness", "neuroticism"], [0.59, -0.26]),
        (&own, ["neuroticism", "openness"], [0.5, -0.7]),
        (&own, ["extraversion", "openness"], [0.5, 0.0]),
    ] {
        statistics(simulation, names).into_iter().zip(wanted).for_each(|(got, wanted)| assert_near(got, wanted, 0.025));
    }
    let impossible = "{openness={extraversion=0.9,neuroticism=0.9},extraversion.neuroticism=-0.9}";
    Folder::new()
        .refuse(&format!("check hall --set groups.visitors.traits.correlations={impossible}"), &["no population"]);
}
