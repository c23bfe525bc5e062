//! A number that may differ from agent to agent.

use std::ops::RangeInclusive;

use fastrand::Rng;

use crate::{
    error::Result,
    scenario::source::{
        document::{Node, Value},
        keys::ANY_NUMBER,
    },
};

#[derive(Clone, Copy, Debug)]
pub(crate) enum Spread {
    Uniform {
        min: f64,
        max: f64,
    },
    /// Draws are clamped to the bounds.
    Normal {
        mean: f64,
        sd: f64,
        min: f64,
        max: f64,
    },
}

impl Spread {
    pub const fn fixed(value: f64) -> Self {
        Self::Uniform { min: value, max: value }
    }

    /// Every number must be within `allowed`. Normal draws are clamped to `usual`, unless the table gives its own
    /// bounds or its mean is outside `usual`.
    pub(crate) fn read(node: &Node, allowed: RangeInclusive<f64>, usual: RangeInclusive<f64>) -> Result<Self> {
        if !matches!(node.value, Value::Table(_)) {
            return node.number(allowed).map(Self::fixed);
        }
        let table = node.table()?;
        if table.get("mean").or(table.get("sd")).is_none() {
            let min = table.require("min", "min = 0")?.number(allowed.clone())?;
            return Ok(Self::Uniform { min, max: table.require("max", "max = 1")?.number(min..=*allowed.end())? });
        }
        let mean = table.require("mean", "mean = 0.5")?.number(allowed.clone())?;
        let bounds = if usual.contains(&mean) { &usual } else { &allowed };
        Ok(Self::Normal {
            mean,
            sd: table.require("sd", "sd = 0.1")?.number(0.0..=allowed.end() - allowed.start())?,
            min: table.number_or("min", *allowed.start()..=mean, *bounds.start())?,
            max: table.number_or("max", mean..=*allowed.end(), *bounds.end())?,
        })
    }

    pub fn draw(self, rng: &mut Rng) -> f64 {
        match self {
            Self::Uniform { min, max } => min + (max - min) * rng.f64(),
            Self::Normal { mean, sd, min, max } => (mean + sd * standard_normal(rng)).clamp(min, max),
        }
    }

    /// The value at this z-score. None unless the distribution is normal.
    pub fn at_score(self, score: f64) -> Option<f64> {
        let Self::Normal { mean, sd, min, max } = self else { return None };
        Some((mean + sd * score).clamp(min, max))
    }
}

/// A draw from the standard normal distribution, by the Box-Muller transform.
pub(crate) fn standard_normal(rng: &mut Rng) -> f64 {
    (-2.0 * (1.0 - rng.f64()).ln()).sqrt() * (std::f64::consts::TAU * rng.f64()).cos()
}

/// The most variables of the world, of the spots of all places together, and of one label of ties.
pub(crate) const MAX_SHARED: usize = 32;

/// A variable's value at the start, and its change per second.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Course {
    pub start: Spread,
    pub rate: f32,
}

impl Course {
    pub(crate) fn steady(value: f64) -> Self {
        Self { start: Spread::fixed(value), rate: 0.0 }
    }

    pub(crate) fn read(node: &Node) -> Result<Self> {
        let spread = |node| Spread::read(node, ANY_NUMBER, ANY_NUMBER);
        if !node.has_key(&["start", "rate"]) {
            return Ok(Self { start: spread(node)?, rate: 0.0 });
        }
        let table = node.table()?;
        let start = table.read("start", spread)?.unwrap_or(Spread::fixed(0.0));
        Ok(Self { start, rate: table.number("rate")? as f32 })
    }
}
