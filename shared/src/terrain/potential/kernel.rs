//! 1 / (r + s) as a sum of Gaussians, two to each grid. A Gaussian is quick to apply, since it can be
//! done along the rows and then down the columns.
//!
//! ```text
//! 1 / (r + s) = ∫ w(σ) exp(−r² / 2σ²) d(ln σ)
//! w(σ) = √(2/π) / σ × (1 − √π z exp(z²) erfc z)        z = s / (σ √2)
//! ```
//!
//! With the widths a factor of √2 apart, the sum is within a millionth of the integral.

use std::f64::consts::{FRAC_2_PI, LN_2, PI, SQRT_2, TAU};

use crate::terrain::masses::Square;

/// The narrower Gaussian's σ, in its grid's spacing. Any narrower, and the grid would show in the pull.
const NARROW: f64 = 1.45;
/// The wider Gaussian has died away this many nodes to each side.
pub(super) const REACH: usize = 7;

/// One grid's share of the potential.
pub(super) struct Band([(f32, [f32; 2 * REACH + 1]); 2]);

fn weight(sigma: f64, softening: f64) -> f64 {
    let z = softening / (sigma * SQRT_2);
    let remainder = match z {
        ..20.0 => 1.0 - PI.sqrt() * z * libm::exp(z * z) * libm::erfc(z),
        _ => (1.0 - 1.5 / (z * z)) / (2.0 * z * z),
    };
    FRAC_2_PI.sqrt() / sigma * remainder * LN_2 / 2.0
}

impl Band {
    /// The kernel of the grid that is `level` doublings coarser than one of spacing `cell`.
    pub(super) fn new(cell: f64, level: u32, softening: f64) -> Self {
        let scale = (1u64 << level) as f64;
        // Its volume, for a mass of one of the finest cells, spread over this grid's.
        let volume = |width: f64| {
            weight(width * cell * scale, softening) * TAU * width * width * cell * cell
        };
        // Gaussians too narrow for any grid are lumped in with the narrowest that a grid can hold.
        let narrower = std::iter::successors(Some(NARROW / SQRT_2), |width| Some(width / SQRT_2));
        let lumped: f64 = narrower.take(if level == 0 { 16 } else { 0 }).map(volume).sum();
        // Moving mass to coarser grids, and the spline through the potential, have each blurred it already.
        let blur = 2.0 / 3.0 - 0.25 / (scale * scale);
        // That blur is squarer than a Gaussian, by this fourth cumulant, so the taps are as much less so.
        let squareness = 1.0 / 15.0 - 0.025 / (scale * scale * scale * scale);
        Self([(NARROW, lumped), (NARROW * SQRT_2, 0.0)].map(|(width, extra)| {
            let taps: [f64; 2 * REACH + 1] = std::array::from_fn(|tap| {
                let variance = width * width - blur;
                let z2 = (tap as f64 - REACH as f64) * (tap as f64 - REACH as f64) / variance;
                let hermite = z2 * z2 - 6.0 * z2 + 3.0;
                libm::exp(-z2 / 2.0) * (1.0 + squareness * hermite / (24.0 * variance * variance))
            });
            let total: f64 = taps.iter().sum();
            ((volume(width) + extra) as f32, taps.map(|tap| (tap / total) as f32))
        }))
    }

    /// Adds the potential of `masses` to `nodes`, which they overhang by [`REACH`] all round.
    pub(super) fn add<const M: usize, const N: usize>(
        &self,
        masses: &Square<M>,
        nodes: &mut Square<N>,
    ) {
        const { assert!(M == N + 2 * REACH) };
        for (volume, taps) in &self.0 {
            let mut across = [[0.0; N]; M];
            for (sums, row) in across.iter_mut().zip(masses) {
                for (start, tap) in taps.iter().enumerate() {
                    sums.iter_mut().zip(&row[start..]).for_each(|(sum, mass)| *sum += tap * mass);
                }
            }
            for (first, sums) in nodes.iter_mut().enumerate() {
                for (row, tap) in across[first..].iter().zip(taps) {
                    sums.iter_mut()
                        .zip(row)
                        .for_each(|(sum, blurred)| *sum += tap * volume * blurred);
                }
            }
        }
    }
}
