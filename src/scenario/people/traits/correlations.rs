//! Correlations between traits.

use super::{Square, of_each};
use crate::{
    columns::TRAITS,
    error::Result,
    scenario::{language::spread::Spread, source::document::Table},
};

/// The Cholesky factor of the correlation matrix, which turns independent normal draws into correlated ones.
#[derive(Clone, Debug)]
pub(super) struct Factor(Square);

impl Factor {
    pub fn read(table: Table, preset: Option<Square>, spreads: &[Spread; 5]) -> Result<Self> {
        let mut matrix = preset.unwrap_or(std::array::from_fn(|a| std::array::from_fn(|b| f64::from(a == b))));
        let pair = |node| of_each(node, &TRAITS, |node| Ok((node.number(-1.0..=1.0)?, &node.site)));
        let given = table.read("correlations", |node| of_each(node, &TRAITS, pair))?.unwrap_or_default();
        let get = |a: usize, b: usize| *given.get(a)?.as_ref()?.get(b)?;
        for (a, b) in (0..5).flat_map(|a| (0..5).map(move |b| (a, b))) {
            let Some((value, site)) = get(a, b) else { continue };
            if get(b, a).is_some() {
                return Err(site
                    .error("this pair is given twice, or is one trait")
                    .help("name each pair of two traits once"));
            }
            if let Some(flat) = [a, b].into_iter().find(|&n| spreads[n].at_score(0.0).is_none()) {
                let error =
                    site.error(format!("`{}` is not drawn normally, and so cannot be correlated", TRAITS[flat]));
                return Err(error.help("give it a `mean` and an `sd`"));
            }
            (matrix[a][b], matrix[b][a]) = (value, value);
        }
        Self::of(matrix).ok_or_else(|| {
            let site = table.get("correlations").map_or(table.site, |node| &node.site);
            site.error("no population can have all these correlations at once").help("weaken the strongest")
        })
    }

    /// None unless the matrix is positive semi-definite.
    fn of(matrix: Square) -> Option<Self> {
        const ROUNDING: f64 = 1e-9;
        let mut lower = Square::default();
        for (a, b) in (0..5).flat_map(|a| (0..=a).map(move |b| (a, b))) {
            let rest = matrix[a][b] - (0..b).map(|n| lower[a][n] * lower[b][n]).sum::<f64>();
            lower[a][b] = match () {
                () if rest.abs() < ROUNDING => 0.0,
                () if a == b => rest.sqrt(),
                () => rest / lower[b][b],
            };
        }
        lower.as_flattened().iter().all(|value| value.is_finite()).then_some(Self(lower))
    }

    pub fn mix(&self, draws: [f64; 5]) -> [f64; 5] {
        self.0.map(|row| row.iter().zip(draws).map(|(weight, draw)| weight * draw).sum())
    }
}
