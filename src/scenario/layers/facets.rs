//! Facets (Georgeson and Child 2016, Extreme AI): thirty facets of personality, six for each OCEAN trait, and the
//! response types, such as kindness, that are weighted sets of them.

use serde_json::json;

use super::{File, Layer};
use crate::{
    columns::{Columns, FACETS, Role, TRAITS},
    error::{Result, Source},
    formula::Type,
    scenario::{
        Scenario,
        language::{
            inputs::{Input, Toward, Who},
            names,
            vocabulary::Vocabulary,
        },
        people::{keys::survey_keys, traits},
        source::{
            document::{Entry, Node, Value},
            keys::{Kind, empty_table, fraction, number, table, tables_of, text, words},
        },
    },
};

const BUILT_IN: &str = include_str!("../../../assets/responses.toml");
const MAX_OWN: usize = 64;
const LEVEL_METHODS: [&str; 2] = ["fuzzy", "table"];
/// The rates at which a stimulus moves an agent's attitude to its source, and the agent's own facets. In a mind, their
/// columns follow the facets'.
pub(super) const RATES: [&str; 2] = ["personal", "general"];

#[derive(Clone, Debug, Default)]
pub(crate) struct Settings {
    /// Empty if agents have no facets.
    pub responses: Vec<Response>,
    /// Whether a response's level is drawn from the table of probabilities, rather than from fuzzy sets.
    pub by_table: bool,
}

impl Settings {
    pub fn is_on(&self) -> bool {
        !self.responses.is_empty()
    }

    pub fn number_of(&self, name: &str) -> Option<usize> {
        self.responses.iter().position(|response| response.name == name)
    }
}

/// A weighted set of facets.
#[derive(Clone, Debug)]
pub(crate) struct Response {
    pub name: String,
    pub weights: [f32; FACETS.len()],
}

pub(super) const LAYER: Layer = Layer {
    is_used: |scenario| scenario.layers.facets.is_on(),
    summary: |_| Some("facets and attitudes".to_owned()),
    keys,
    start_keys,
    read_names,
    columns: |_, columns| {
        let facets = FACETS.iter().map(|names| format!("facet.{}", names[0]));
        let names = Vec::from_iter(facets.chain(RATES.map(|rate| format!("elasticity.{rate}"))));
        columns.declare_shares("facets", Role::Facets, &names);
    },
    names,
    name_shaders: &["layers/facets/responses"],
    ..Layer::NOTHING
};

/// The column of the nth facet. Those of the `RATES` follow the last facet's.
pub(crate) fn column(columns: &Columns, n: usize) -> usize {
    columns.index_of("facets_0") + n
}

/// A scenario has facets if it has either of the layer's tables, or a group has `facets` or `elasticity`.
fn read_names(scenario: &mut Scenario, File { root, groups }: File) -> Result<()> {
    let of_groups = groups.iter().any(|group| group.node.has_key(&["facets", "elasticity"]));
    if root.get("facets").is_none() && root.get("responses").is_none() && !of_groups {
        return Ok(());
    }
    let method = root.inner("facets")?.read("levels", |node| node.choice("method", LEVEL_METHODS))?;
    let mut built_in = Node::parse(&Source::new("responses.toml", BUILT_IN, ""))?;
    built_in.follow(root.schema_of("responses"));
    let mut responses: Vec<Response> = Vec::new();
    for entry in built_in.entries()?.iter().chain(root.named("responses", MAX_OWN)?) {
        responses.retain(|earlier| earlier.name != entry.key);
        responses.push(Response::read(entry)?);
    }
    scenario.layers.facets = Settings { responses, by_table: method == Some(1) };
    Ok(())
}

/// Adds a name for each way to read a response: whose it is, to whom, and whether as a level or as an inclination.
fn names(scenario: &Scenario, vocabulary: &mut Vocabulary) {
    let responses = &scenario.layers.facets.responses;
    vocabulary.responses = responses.iter().map(|response| response.name.clone()).collect();
    for (prefix, who, partner) in [("", Who::Me, ".other"), ("other.", Who::Other, ".me")] {
        let actors = scenario.actors().map(|(id, group)| (format!(".{}", group.name), Toward::Actor(id)));
        for (suffix, toward) in
            [(String::new(), Toward::Everyone), (partner.to_owned(), Toward::Partner)].into_iter().chain(actors)
        {
            for (kind, Response { name, .. }) in responses.iter().enumerate() {
                for (word, is_level) in [("response", true), ("inclination", false)] {
                    let input = Input::Response { who, kind, toward, is_level };
                    vocabulary.add(format!("{prefix}{word}.{name}{suffix}"), input, Type::Number);
                }
            }
        }
    }
}

impl Response {
    fn read(entry: &Entry) -> Result<Self> {
        names::check_word(entry)?;
        let mut weights = [0.0; FACETS.len()];
        for (weight, node) in weights.iter_mut().zip(traits::facets_named_in(&entry.node)?.1) {
            *weight = node.map(read_weight).transpose()?.unwrap_or(0.0);
        }
        if weights == [0.0; FACETS.len()] {
            return Err(entry
                .site
                .error(format!("`{}` has no weight", entry.key))
                .help("add a facet, such as `warmth = 1`"));
        }
        Ok(Self { name: entry.key.clone(), weights })
    }

    /// How far a stimulus of this type moves each facet. The elasticities are the ranges, in standard deviations, that
    /// Roberts and Mroczek found over a lifetime (the paper's Table 2).
    pub fn push(&self) -> [f32; FACETS.len()] {
        const OF_TRAITS: [f32; 5] = [0.6, 1.0, 0.2, 0.7, 0.7];
        let elasticity =
            |n: usize| if matches!(FACETS[n][0], "warmth" | "gregariousness") { 0.9 } else { OF_TRAITS[n / 6] };
        std::array::from_fn(|n| self.weights[n] * elasticity(n))
    }

    /// How far this response's inclination moves if the facets move by `push`.
    pub fn change_by(&self, push: [f32; FACETS.len()]) -> f32 {
        let moved: f32 = self.weights.iter().zip(push).map(|(weight, push)| weight * push).sum();
        moved / self.totals().iter().sum::<f32>()
    }

    /// The sum of the positive weights, and the absolute sum of the negative ones.
    pub fn totals(&self) -> [f32; 2] {
        [1.0, -1.0].map(|side| self.weights.iter().map(|weight| (side * weight).max(0.0)).sum())
    }
}

/// A number, or `[number, "reason"]`.
fn read_weight(node: &Node) -> Result<f32> {
    let number = match &node.value {
        Value::List(parts) if let [number, reason] = &parts[..] => reason.text().map(|_| number)?,
        _ => node,
    };
    Ok(number.number(-1.0..=1.0)? as f32)
}

fn keys() -> Kind {
    let weight = || number(-1, 1);
    let with_reason = json!({ "type": "array", "items": [weight().0, text().0], "minItems": 2, "maxItems": 2 });
    let names: [&str; 2 * FACETS.len()] = std::array::from_fn(|n| FACETS[n / 2][n % 2]);
    table! {
        /// Gives agents thirty facets of personality, and attitudes to each other. An empty table is enough, and
        /// `[responses]`, or `facets` or `elasticity` in a group, has the same effect.
        "facets" => table! {
            /// How the level `response.TYPE`, from 0 to 4, is drawn. `"fuzzy"` uses five triangular fuzzy sets that
            /// peak at 0.1, 0.3, 0.5, 0.7 and 0.9. `"table"` uses a row of probabilities for each tenth of the scale.
            "levels" => words(LEVEL_METHODS).default("fuzzy"),
        },
        /// A response type is a weighted set of facets, such as kindness. This adds one to the 39 that are built in, or
        /// replaces one. Formulas read `inclination.NAME`, the weighted mean from 0 to 1, and `response.NAME`, a level
        /// from 0 to 4 that is drawn by it.
        "responses" => tables_of(MAX_OWN, table! {
            /// The weight of this facet, from -1 to 1, perhaps with a reason for readers. With a negative weight the
            /// facet counts as 1 minus itself. At least one weight must not be 0.
            names => weight().or(Kind(with_reason).titled("[weight, \"reason\"]")),
        }),
    }
}

fn start_keys() -> Kind {
    table! {
        /// The thirty facets of personality, six for each OCEAN trait. Formulas read them as `facet.NAME`, and each
        /// trait is the mean of its six. A facet that is not given is drawn around the agent's trait.
        "facets" => group_facets(),
    }
}

fn group_facets() -> Kind {
    let mut facets = empty_table();
    for (six, of) in FACETS.chunks(FACETS.len() / TRAITS.len()).zip(TRAITS) {
        let renamed = || six.iter().filter(|[name, alias]| name != alias);
        let pairs = Vec::from_iter(renamed().map(|[name, alias]| format!("`{alias}` is `{name}`"))).join(", ");
        let as_alias = format!("The IPIP inventory's name for a facet of {of}: {pairs}.");
        for [name, _] in six {
            facets = facets.keys(*name, fraction().describe(&format!("One of the six facets of {of}.")));
        }
        for [_, alias] in renamed() {
            facets = facets.keys(*alias, fraction().describe(&as_alias));
        }
    }
    let sources = table! {
        /// The standard deviation of a facet around its trait, for those that are not given. It cannot be used with
        /// `file`.
        "sd" => number(0, 1).default(0.12),
        /// The path of a CSV table with a row for each person and a column for each facet, as for `traits`. A heading
        /// is either name of the facet, perhaps after its trait's letter, as in `ipip_n_anger`.
        "file" => text(),
    };
    facets.and(sources).and(survey_keys(FACETS.map(|names| names[0])))
}
