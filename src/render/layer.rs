//! Heatmap layers: the quantities that colours can show, on the ground and on agents.

use crate::{
    columns::{self, EMOTIONS, MOOD, TRAITS},
    error::{Error, Result, shorten},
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
    OfRun(RunMap),
}

/// A map that adds up over the whole run.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum RunMap {
    Footfall,
    Waiting,
    Trouble,
    Mood,
}

impl RunMap {
    pub const ALL: [Self; 4] = [Self::Footfall, Self::Waiting, Self::Trouble, Self::Mood];

    /// No formula has a colon, so this never hides a variable.
    fn full_name(self) -> &'static str {
        ["run:footfall", "run:waiting", "run:trouble", "run:mood"][self as usize]
    }

    /// It stands for the map only where it means nothing else.
    pub fn short_name(self) -> &'static str {
        self.full_name().trim_start_matches("run:")
    }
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
            .chain(RunMap::ALL.map(Self::OfRun))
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
        if text.trim().starts_with("run:") {
            let error = Error::input(format!("there is no map `{}`", shorten(text)));
            return Err(error.suggest(text, RunMap::ALL.map(RunMap::full_name)));
        }
        let of_run = RunMap::ALL.into_iter().find(|map| map.short_name() == text.trim()).map(Self::OfRun);
        Self::typed(scenario, source, text).or_else(|error| of_run.ok_or(error)).map_err(|error: Error| {
            if !text.chars().all(char::is_alphabetic)
                || !error.message.starts_with("unknown")
                || EMOTIONS.contains(&text)
            {
                return error;
            }
            let all = Self::all(scenario);
            let names = all.iter().map(|layer| match layer.run_map() {
                Some(map) if map != RunMap::Mood => map.short_name(),
                _ => layer.name(),
            });
            error.suggest(text, names.chain((source == "--layer").then_some("none")))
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
            Self::OfRun(map) => map.full_name(),
        }
    }

    pub fn run_map(&self) -> Option<RunMap> {
        if let &Self::OfRun(map) = self { Some(map) } else { None }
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
    /// The agents' layer. If None, they are coloured like the heatmap, or by mood if there is no heatmap. On a
    /// map of the whole run they are then left out.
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
        if let Some(map) = colour.as_ref().filter(|colour| colour.run_map().is_some()).map(HeatLayer::name) {
            return Err(Error::input(format!("`{map}` is a map of the ground, and cannot colour agents"))
                .help(format!("use `--layer {map}`")));
        }
        let heat = layer.clone().filter(HeatLayer::makes_heatmap);
        Ok(Self { agents: colour.or(layer.filter(|_| heat.is_none())), heat, ..Self::default() })
    }

    /// This look for another scenario, in which a formula may mean something else or be invalid.
    pub fn carried_to(&self, scenario: &Scenario) -> Self {
        let carry = |layer: &HeatLayer| HeatLayer::parse(scenario, "", layer.name()).ok();
        let heat = self.heat.as_ref().map(|layer| carry(layer).unwrap_or(HeatLayer::Mood));
        Self {
            heat,
            agents: self.agents.as_ref().and_then(carry).filter(|it| it.run_map().is_none()),
            opacity: self.opacity,
        }
    }

    pub fn of_agents(&self) -> &HeatLayer {
        self.agents.as_ref().or(self.heat.as_ref().filter(|heat| heat.run_map().is_none())).unwrap_or(&HeatLayer::Mood)
    }

    pub fn run_map(&self) -> Option<RunMap> {
        self.heat.as_ref()?.run_map()
    }

    pub fn shows_agents(&self) -> bool {
        self.agents.is_some() || self.run_map().is_none()
    }

    /// What becomes of the agents if they are given no layer.
    pub fn usual_agents(&self) -> &'static str {
        match &self.heat {
            None => "mood",
            Some(HeatLayer::OfRun(_)) => "hidden",
            Some(_) => "as the heatmap",
        }
    }
}
