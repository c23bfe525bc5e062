//! A number that may differ from agent to agent.

use std::ops::RangeInclusive;

use fastrand::Rng;

use super::document::{Node, Value};
use crate::error::Result;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Spread {
    Uniform {
        min: f64,
        max: f64,
    },
    /// Draws beyond the bounds are moved onto them.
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

    /// Every number must be `allowed`. Draws keep to `usual` unless the table gives bounds or its mean is outside.
    pub(super) fn read(node: &Node, allowed: RangeInclusive<f64>, usual: RangeInclusive<f64>) -> Result<Self> {
        if !matches!(node.value, Value::Table(_)) {
            return node.number(allowed).map(Self::fixed);
        }
        let table = node.table(&["mean", "sd", "min", "max"])?;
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

    /// The value this many standard deviations above the mean, if it has those.
    pub fn at_score(self, score: f64) -> Option<f64> {
        let Self::Normal { mean, sd, min, max } = self else { return None };
        Some((mean + sd * score).clamp(min, max))
    }
}

/// By Box and Muller's transform.
pub(super) fn standard_normal(rng: &mut Rng) -> f64 {
    (-2.0 * (1.0 - rng.f64()).ln()).sqrt() * (std::f64::consts::TAU * rng.f64()).cos()
}
