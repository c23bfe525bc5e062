//! A mean over seeds, with its confidence interval by Student's t.

use std::f64::consts::PI;

pub(super) struct Mean {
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

/// The 97.5th percentile of t: in closed form for one and two degrees of freedom, and from there by Cornish and
/// Fisher's expansion, which is within a part in 700.
fn critical_t(freedom: usize) -> f64 {
    const Z: f64 = 1.959_963_985;
    let odd_powers = |factors: &[f64]| Z * factors.iter().fold(0.0, |sum, factor| sum * Z * Z + factor);
    let terms = [
        Z,
        odd_powers(&[1.0, 1.0]) / 4.0,
        odd_powers(&[5.0, 16.0, 3.0]) / 96.0,
        odd_powers(&[3.0, 19.0, 17.0, -15.0]) / 384.0,
        odd_powers(&[79.0, 776.0, 1482.0, -1920.0, -945.0]) / 92160.0,
    ];
    match freedom {
        1 => (0.475 * PI).tan(),
        2 => 0.95 / (2.0 * 0.975 * 0.025_f64).sqrt(),
        _ => terms.iter().rev().fold(0.0, |sum, term| sum / freedom as f64 + term),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn critical_values_are_those_of_the_tables() {
        for (freedom, t) in [(1, 12.706), (2, 4.303), (3, 3.182), (4, 2.776), (9, 2.262), (29, 2.045), (1000, 1.962)] {
            assert!((super::critical_t(freedom) / t - 1.0).abs() < 1.0 / 700.0, "{freedom}");
        }
    }
}
