//! Heatmap layers: the quantities that colours can show, on the ground and on agents.

use crate::{
    columns::{self, EMOTIONS, MOOD, TRAITS},
    error::{Error, Result},
    scenario::{Formula, Scenario},
};

#[derive(Clone, Debug)]
pub(crate) enum HeatLayer {
    /// Pleasantness and energy together.
    Mood,
    /// A trait, or one axis of the mood.
    Column(&'static str),
    /// The nth emotion, and whichever is strongest.
    Emotion(usize),
    Strongest,
    Density,
    Stuck,
    Group,
    Action,
    Typed(Typed),
}

/// A formula that the user has typed.
#[derive(Clone, Debug)]
pub(crate) struct Typed {
    pub text: String,
    pub(super) formula: Formula,
    /// A bit for each group that has all of the formula's variables.
    pub(super) groups: u32,
}

impl PartialEq for HeatLayer {
    fn eq(&self, other: &Self) -> bool {
        std::mem::discriminant(self) == std::mem::discriminant(other) && self.name() == other.name()
    }
}

impl HeatLayer {
    /// The layers that are not formulas.
    fn built_in(scenario: &Scenario) -> impl Iterator<Item = Self> {
        let emotions = [Self::Strongest].into_iter().chain((0..EMOTIONS.len()).map(Self::Emotion));
        [Self::Mood]
            .into_iter()
            .chain(emotions.filter(|_| scenario.layers.emotion.is_on))
            .chain(MOOD.map(Self::Column))
            .chain([Self::Density, Self::Stuck, Self::Group, Self::Action])
            .chain(TRAITS.map(Self::Column))
    }

    /// The built-in layers, and one for each of the scenario's variables, temperament traits, tags and signals.
    pub fn all(scenario: &Scenario) -> Vec<Self> {
        let variables =
            scenario.columns.iter().filter(|column| column.role == columns::Role::Variables && !column.holds_agent);
        let signals = scenario.signals.iter().map(|signal| format!("{}.known", signal.name));
        let traits = scenario
            .columns
            .iter()
            .filter(|column| matches!(column.role, columns::Role::Temperament | columns::Role::Tags));
        let own = variables.chain(traits).map(|column| column.name.clone()).chain(signals);
        Self::built_in(scenario).chain(own.flat_map(|text| Self::typed(scenario, "", &text))).collect()
    }

    /// A layer's name, or else a formula. `source` is what errors call the text.
    pub fn parse(scenario: &Scenario, source: &str, text: &str) -> Result<Self> {
        if let Some(layer) = Self::built_in(scenario).find(|layer| layer.name() == text.trim()) {
            return Ok(layer);
        }
        Self::typed(scenario, source, text).map_err(|error: Error| {
            if !text.chars().all(char::is_alphabetic)
                || !error.message.starts_with("unknown")
                || EMOTIONS.contains(&text)
            {
                return error;
            }
            error.suggest(
                text,
                Self::all(scenario).iter().map(Self::name).chain((source == "--layer").then_some("none")),
            )
        })
    }

    fn typed(scenario: &Scenario, source: &str, text: &str) -> Result<Self> {
        let (formula, groups) = scenario.formula(source, text)?;
        Ok(Self::Typed(Typed { text: text.trim().to_owned(), formula, groups }))
    }

    pub fn name(&self) -> &str {
        match self {
            Self::Mood => "mood",
            Self::Column(name) => name,
            Self::Emotion(n) => EMOTIONS[*n],
            Self::Strongest => "emotion",
            Self::Density => "density",
            Self::Stuck => "stuck",
            Self::Group => "group",
            Self::Action => "action",
            Self::Typed(typed) => &typed.text,
        }
    }

    /// Groups and actions have no mean.
    pub fn makes_heatmap(&self) -> bool {
        !matches!(self, Self::Group | Self::Action)
    }
}

/// How a crowd is coloured.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Look {
    pub heat: Option<HeatLayer>,
    /// The agents' layer. If None, they are coloured like the heatmap, or by mood if there is no heatmap.
    pub agents: Option<HeatLayer>,
    pub opacity: f32,
}

impl Default for Look {
    fn default() -> Self {
        Self { heat: Some(HeatLayer::Mood), agents: None, opacity: 0.8 }
    }
}

impl Look {
    /// From the options `--layer` and `--color`.
    pub fn parse(scenario: &Scenario, layer: &str, colour: Option<&str>) -> Result<Self> {
        let layer = (layer != "none").then(|| HeatLayer::parse(scenario, "--layer", layer)).transpose()?;
        let colour = colour.map(|colour| HeatLayer::parse(scenario, "--color", colour)).transpose()?;
        let heat = layer.clone().filter(HeatLayer::makes_heatmap);
        Ok(Self { agents: colour.or(layer.filter(|_| heat.is_none())), heat, ..Self::default() })
    }

    /// This look for another scenario, in which a formula may mean something else or be invalid.
    pub fn carried_to(&self, scenario: &Scenario) -> Self {
        let carry = |layer: &HeatLayer| HeatLayer::parse(scenario, "", layer.name()).ok();
        let heat = self.heat.as_ref().map(|layer| carry(layer).unwrap_or(HeatLayer::Mood));
        Self { heat, agents: self.agents.as_ref().and_then(carry), opacity: self.opacity }
    }

    pub fn of_agents(&self) -> &HeatLayer {
        self.agents.as_ref().or(self.heat.as_ref()).unwrap_or(&HeatLayer::Mood)
    }
}
