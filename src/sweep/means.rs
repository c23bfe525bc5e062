//! A mean over seeds, with its confidence interval by Student's t.

use crate::significance::critical_t;

#[derive(Clone, Copy)]
pub(crate) struct Mean {
    pub runs: usize,
    pub mean: f64,
    /// The standard deviation and the 95% interval. Both are None with fewer than two runs.
    pub deviation: Option<f64>,
    pub interval: Option<[f64; 2]>,
}

impl Mean {
    pub fn of(values: &[f64]) -> Option<Self> {
        let (runs, first) = (values.len(), *values.first()?);
        // Sum the offsets from the first value, so that equal values have exactly that mean.
        let mean = first + values.iter().map(|value| value - first).sum::<f64>() / runs as f64;
        let squares: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
        let deviation = (runs > 1).then(|| (squares / (runs - 1) as f64).sqrt());
        let margin = deviation.map(|deviation| critical_t(runs - 1) * deviation / (runs as f64).sqrt());
        Some(Self { runs, mean, deviation, interval: margin.map(|margin| [mean - margin, mean + margin]) })
    }
}
