//! The statistics that tell skill from luck.

use std::f64::consts::LN_2;

/// The exact, two-sided sign test: the chance that equal pilots would split their courses at least
/// as unevenly as `ahead` and `behind`.
pub(super) fn sign_test(ahead: usize, behind: usize) -> f64 {
    let courses = ahead + behind;
    // The chances are kept as logarithms, since 2⁻ⁿ underflows past a thousand courses.
    let mut ln_chance = -(courses as f64) * LN_2;
    let mut tail = 0.0;
    for fewer in 0..=ahead.min(behind) {
        tail += ln_chance.exp();
        ln_chance += ((courses - fewer) as f64 / (fewer + 1) as f64).ln();
    }
    (2.0 * tail).min(1.0)
}

/// Holm's correction, which raises `p_values` to allow for their being among `tests` in all. Any
/// test that isn't given counts as a p of 1, so it doesn't matter how the given ones were picked.
pub(super) fn holm(p_values: &[f64], tests: usize) -> Vec<f64> {
    let mut order = Vec::from_iter(0..p_values.len());
    order.sort_by(|&a, &b| p_values[a].total_cmp(&p_values[b]));
    let (mut corrected, mut highest) = (vec![0.0; p_values.len()], 0.0_f64);
    for (rank, index) in order.into_iter().enumerate() {
        highest = highest.max((tests - rank) as f64 * p_values[index]);
        corrected[index] = highest.min(1.0);
    }
    corrected
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_close(found: f64, expected: f64) {
        assert!((found / expected - 1.0).abs() < 1e-6, "{found}, not {expected}");
    }

    /// The values are from `scipy.stats.binomtest(ahead, ahead + behind)`.
    #[test]
    fn the_sign_test_agrees_with_scipy() {
        for (ahead, behind, expected) in [
            (1, 0, 1.0),
            (6, 0, 0.03125),
            (9, 1, 0.021484375),
            (5, 5, 1.0),
            (6, 5, 1.0),
            (39, 61, 0.0352002),
            (71, 29, 3.2160015e-05),
            (1_070, 930, 0.0018755786),
            (500_900, 499_100, 0.072018628),
        ] {
            assert_close(sign_test(ahead, behind), expected);
        }
    }

    #[test]
    fn pilots_who_were_always_level_give_no_evidence() {
        assert_eq!(sign_test(0, 0), 1.0);
    }

    /// The values are from `statsmodels.stats.multitest.multipletests(p, method="holm")`, the second
    /// with twenty more of 1.
    #[test]
    fn holms_correction_agrees_with_statsmodels() {
        let p_values = [0.04, 0.001, 0.6, 0.03, 0.011];
        for (tests, expected) in
            [(5, [0.09, 0.005, 0.6, 0.09, 0.044]), (25, [0.88, 0.025, 1.0, 0.69, 0.264])]
        {
            for (found, expected) in holm(&p_values, tests).into_iter().zip(expected) {
                assert_close(found, expected);
            }
        }
    }
}
