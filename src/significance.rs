//! Tests of whether a difference is more than chance. Every p-value is two-sided.

use statrs::{
    distribution::{ContinuousCDF, StudentsT},
    function::factorial::ln_binomial,
};

/// How often chance alone may pass a whole family of tests.
const LEVEL: f64 = 0.05;

pub(crate) fn is_significant(p: Option<f64>) -> bool {
    p.is_some_and(|p| p < LEVEL)
}

fn student(freedom: f64) -> StudentsT {
    StudentsT::new(0.0, 1.0, freedom).expect("a positive number of degrees of freedom")
}

/// The half-width of a 95% interval, in standard errors.
pub(crate) fn critical_t(freedom: usize) -> f64 {
    student(freedom as f64).inverse_cdf(1.0 - LEVEL / 2.0)
}

pub(crate) fn of_t(t: f64, freedom: f64) -> f64 {
    /// From here on t is as good as normal, and the incomplete beta function is slow to converge.
    const MANY: f64 = 10_000.0;
    if t.is_nan() { 1.0 } else { (2.0 * student(freedom.min(MANY)).sf(t.abs().min(1e100))).min(1.0) }
}

/// For Pearson's r of at least three pairs.
pub(crate) fn of_correlation(r: f64, pairs: u64) -> f64 {
    let freedom = pairs as f64 - 2.0;
    of_t(r * (freedom / (1.0 - r * r)).sqrt(), freedom)
}

/// Fisher's exact test of whether something is as common in two sets. Each is given as so many out of so many.
pub(crate) fn of_counts([[hits_a, size_a], [hits_b, size_b]]: [[u64; 2]; 2]) -> f64 {
    let hits = hits_a + hits_b;
    let chance = |in_a: u64| {
        (ln_binomial(size_a, in_a) + ln_binomial(size_b, hits - in_a) - ln_binomial(size_a + size_b, hits)).exp()
    };
    // The margin lets in a table that is exactly as likely, whatever the rounding.
    let observed = chance(hits_a) * (1.0 + 1e-7);
    let tables = hits.saturating_sub(size_b)..=hits.min(size_a);
    tables.map(chance).filter(|&chance| chance <= observed).sum::<f64>().min(1.0)
}

/// Holm's correction for testing many things at once. None stands for a test that was not made.
pub(crate) fn holm(p_values: &[Option<f64>]) -> Vec<Option<f64>> {
    let mut made = Vec::from_iter(p_values.iter().enumerate().filter_map(|(n, &p)| Some((n, p?))));
    made.sort_by(|a, b| a.1.total_cmp(&b.1));
    let (mut corrected, mut so_far) = (vec![None; p_values.len()], 0.0);
    for (rank, &(n, p)) in made.iter().enumerate() {
        so_far = (p * (made.len() - rank) as f64).clamp(so_far, 1.0);
        corrected[n] = Some(so_far);
    }
    corrected
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn critical_values_are_those_of_the_tables() {
        for (freedom, t) in [(1, 12.706), (2, 4.303), (3, 3.182), (4, 2.776), (9, 2.262), (29, 2.045), (1000, 1.962)] {
            assert!((critical_t(freedom) - t).abs() < 1e-3, "{freedom}");
            assert!((of_t(-t, freedom as f64) - 0.05).abs() < 1e-4, "{freedom}");
        }
        assert!((critical_t(999_999) - 1.96).abs() < 1e-3);
        assert!((of_correlation(0.444, 20) - 0.05).abs() < 1e-3 && of_correlation(1.0, 20) < 1e-30);
        assert!((of_correlation(1.96e-3, 1_000_000) - 0.05).abs() < 1e-3);
    }

    #[test]
    fn fishers_test_counts_the_tables_that_are_no_likelier() {
        for (counts, p) in [([[0, 5], [5, 5]], 2.0 / 252.0), ([[3, 4], [1, 4]], 34.0 / 70.0), ([[0, 1], [1, 1]], 1.0)] {
            assert!((of_counts(counts) - p).abs() < 1e-9, "{counts:?}");
        }
    }

    #[test]
    fn holms_correction_multiplies_by_the_tests_that_are_left_and_keeps_their_order() {
        let corrected = holm(&[Some(0.25), None, Some(0.0625), Some(0.1875)]);
        assert_eq!(corrected, [Some(0.375), None, Some(0.1875), Some(0.375)]);
    }
}
