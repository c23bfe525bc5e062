//! The `[facets]` and `[responses.NAME]` tables, and the `stimulus` of actions and events.

use super::{
    Effect, Input, Scenario, Slot, Toward, Who,
    document::{Entry, Node, Table, Value},
    effects::dotted,
    names::{self, Scope},
    traits::facets_named_in,
};
use crate::{
    columns::character::FACETS,
    error::{Result, Source, shorten},
    formula::Type,
};

const BUILT_IN: &str = include_str!("../../assets/responses.toml");
pub(super) const MAX_OWN: usize = 64;
/// The types that one scenario can use as stimuli, and that one action or event can on one agent.
pub(crate) const MAX_STIMULI: usize = 31;
const AT_ONCE: usize = 4;
pub(super) const LEVEL_METHODS: [&str; 2] = ["fuzzy", "table"];

/// A weighted set of facets.
#[derive(Clone, Debug)]
pub(crate) struct Response {
    pub name: String,
    pub weights: [f32; FACETS.len()],
}

#[derive(Clone, Debug)]
pub(crate) struct Responses {
    pub types: Vec<Response>,
    /// Whether a level comes from the table of chances, and not from fuzzy sets.
    pub by_table: bool,
}

impl Response {
    fn read(entry: &Entry) -> Result<Self> {
        names::check_word(entry)?;
        let mut weights = [0.0; FACETS.len()];
        for (weight, node) in weights.iter_mut().zip(facets_named_in(&entry.node, &[])?.1) {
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

    /// The sums of its positive weights and of its negative ones, both without their signs.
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

impl Responses {
    /// None unless the scenario has either table, or a group has `facets`.
    pub(super) fn read(root: Table, groups: &[Entry]) -> Result<Option<Self>> {
        let settings = root.read("facets", |node| node.table(&["levels"]))?;
        let of_groups = groups.iter().any(|group| group.node.has_key(&["facets", "elasticity"]));
        if settings.is_none() && root.get("responses").is_none() && !of_groups {
            return Ok(None);
        }
        let (built_in, mut types) =
            (Node::parse(&Source::new("responses.toml", BUILT_IN, ""))?, Vec::<Response>::new());
        for entry in built_in.entries()?.iter().chain(root.named("responses", MAX_OWN)?) {
            types.retain(|earlier| earlier.name != entry.key);
            types.push(Response::read(entry)?);
        }
        let levels = settings.and_then(|settings| settings.get("levels"));
        Ok(Some(Self {
            types,
            by_table: levels.map(|node| node.choice("method", LEVEL_METHODS)).transpose()? == Some(1),
        }))
    }
}

impl Scenario {
    pub(crate) fn response_types(&self) -> &[Response] {
        self.responses.as_ref().map_or(&[], |responses| &responses.types)
    }

    /// The types that are used as stimuli. Shaders number them from 1.
    pub(crate) fn stimuli(&self) -> Vec<usize> {
        let used = self
            .effects()
            .filter_map(|effect| if let Slot::Stimulus(_, kind) = effect.slot { Some(kind) } else { None });
        std::collections::BTreeSet::from_iter(used).into_iter().collect()
    }

    /// What formulas call each way of asking for a response.
    pub(super) fn response_names(&self) -> Vec<(String, Input)> {
        let mut names = Vec::new();
        for (prefix, who, partner) in [("", Who::Me, ".other"), ("other.", Who::Other, ".me")] {
            let actors = self.actors().map(|(id, group)| (format!(".{}", group.name), Toward::Actor(id)));
            for (suffix, toward) in
                [(String::new(), Toward::Everyone), (partner.to_owned(), Toward::Partner)].into_iter().chain(actors)
            {
                for (kind, Response { name, .. }) in self.response_types().iter().enumerate() {
                    for (word, is_level) in [("response", true), ("inclination", false)] {
                        names.push((
                            format!("{prefix}{word}.{name}{suffix}"),
                            Input::Response { who, kind, toward, is_level },
                        ));
                    }
                }
            }
        }
        names
    }
}

impl Scope<'_> {
    pub fn stimuli(&self, node: &Node) -> Result<Vec<Effect>> {
        if self.scenario.responses.is_none() {
            return Err(node.site.error("`stimulus` needs facets, and there are none here").help("add `[facets]`"));
        }
        let types = || self.scenario.response_types().iter().map(|response| response.name.as_str());
        let mut effects: Vec<Effect> = Vec::new();
        for (name, entry) in dotted(node, "")? {
            let (who, name) = name.strip_prefix("other.").map_or((Who::Me, name.as_str()), |name| (Who::Other, name));
            self.resolve(if who == Who::Me { "me" } else { "other" }).map_err(|error| error.at(&entry.site))?;
            let Some(kind) = types().position(|known| known == name) else {
                return Err(entry
                    .site
                    .error(format!("unknown response type `{}`", shorten(name)))
                    .suggest(name, types()));
            };
            if effects.iter().filter(|earlier| matches!(earlier.slot, Slot::Stimulus(same, _) if same == who)).count()
                == AT_ONCE
            {
                return Err(entry
                    .site
                    .error(format!("a stimulus has at most {AT_ONCE} types"))
                    .help("an attitude holds no more"));
            }
            let formula = self.formula(&entry.node, Type::Number)?;
            effects.push(Effect { slot: Slot::Stimulus(who, kind), formula, adds: true, joins: None });
        }
        Ok(effects)
    }
}
