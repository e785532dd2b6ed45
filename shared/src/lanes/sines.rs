//! The sines and cosines of several angles at once, with the bits that `libm` gives for each.
//!
//! Orbits need them in every tick, and no vector library matches `libm` to the bit. The method is the
//! usual one, with the coefficients of Sun's fdlibm: take away the nearest number of quarter turns, and
//! put what is left into two polynomials. An angle that needs more care than that is left to `libm`.

use std::f64::consts::{FRAC_2_PI, FRAC_PI_4};

use crate::real::{Mask, Real};

/// Adding this and taking it away again rounds a number to a whole one.
const ROUNDER: f64 = 1.5 / f64::EPSILON;
/// π/2 in two parts. The first has only 33 bits, so its multiples are exact.
const QUARTER_TURN: [f64; 2] = [1.5707963267341256, 6.077100506506192e-11];

/// The coefficients of x³, x⁵ and so on.
const SINE: [f64; 6] = [
    -0.16666666666666632,
    0.00833333333332249,
    -0.0001984126982985795,
    2.7557313707070068e-6,
    -2.5050760253406863e-8,
    1.58969099521155e-10,
];
/// The coefficients of x⁴, x⁶ and so on.
const COSINE: [f64; 6] = [
    0.0416666666666666,
    -0.001388888888887411,
    2.480158728947673e-5,
    -2.7557314351390663e-7,
    2.087572321298175e-9,
    -1.1359647557788195e-11,
];

/// The sine and the cosine of `angle`.
#[inline(always)]
pub(super) fn of<R: Real>(angle: R) -> (R, R) {
    let quarters = angle * FRAC_2_PI + ROUNDER - ROUNDER;
    let (rough, excess) = (angle - quarters * QUARTER_TURN[0], quarters * QUARTER_TURN[1]);
    let rest = rough - excess;
    if !is_ordinary(angle, rest).all() {
        return one_at_a_time(angle);
    }
    let rounding = rough - rest - excess;
    let (sine, cosine) = near_zero(rest, rounding, (quarters * quarters).is_below(1.0));

    let quadrant = quarters - (quarters * 0.25).floor() * 4.0;
    let is_second_half = quadrant.is_above(1.5);
    let is_odd = R::select(is_second_half, quadrant - 2.0, quadrant).is_above(0.5);
    let (sine, cosine) = (R::select(is_odd, cosine, sine), R::select(is_odd, -sine, cosine));
    (R::select(is_second_half, -sine, sine), R::select(is_second_half, -cosine, cosine))
}

/// Whether `libm` too would leave `rest` of `angle`. It takes a longer way where over 16 bits cancel, and
/// a shorter one for a tiny angle, and may count the other quarter turn at half way between two.
#[inline(always)]
fn is_ordinary<R: Real>(angle: R, rest: R) -> R::Mask {
    let (least, most) = (angle * 1.6e-5, FRAC_PI_4 - 1e-5);
    (rest * rest).is_above(least * least + 1e-14) & (rest * rest).is_below(most * most)
}

/// The sine and the cosine of `x`, which is within π/4 of zero, and out by `rounding` unless it `is_exact`.
#[inline(always)]
fn near_zero<R: Real>(x: R, rounding: R, is_exact: R::Mask) -> (R, R) {
    let x2 = x * x;
    let (x3, x4) = (x2 * x, x2 * x2);

    let [first, a, b, c, d, e] = SINE;
    let later = x2 * (x2 * c + b) + a + x2 * x4 * (x2 * e + d);
    let exact = x + x3 * (x2 * later + first);
    let corrected = x - (x2 * (rounding * 0.5 - x3 * later) - rounding - x3 * first);

    let [a, b, c, d, e, f] = COSINE;
    let later = x2 * (x2 * (x2 * c + b) + a) + x4 * x4 * (x2 * (x2 * f + e) + d);
    let drop = x2 * 0.5;
    let parabola = drop.complement();
    let cosine = parabola + (parabola.complement() - drop + (x2 * later - x * rounding));
    (R::select(is_exact, exact, corrected), cosine)
}

#[inline(always)]
fn one_at_a_time<R: Real>(angle: R) -> (R, R) {
    let (mut sine, mut cosine) = (angle, angle);
    for (lane, &angle) in angle.lanes().iter().enumerate() {
        (sine.lanes_mut()[lane], cosine.lanes_mut()[lane]) = libm::sincos(angle);
    }
    (sine, cosine)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Random;

    fn check(angle: f64) {
        let [ours, theirs] = [of(angle), libm::sincos(angle)].map(|(sin, cos)| [sin, cos]);
        assert_eq!(ours.map(f64::to_bits), theirs.map(f64::to_bits), "at {angle:e}");
    }

    #[test]
    fn angles_of_any_size_get_the_bits_of_libm() {
        let mut random = Random::new(1);
        for _ in 0..1_000_000 {
            check(random.between(-20.0, 20.0));
            check(random.sign() * libm::exp10(random.between(-10.0, 7.0)));
        }
        [0.0, -0.0, f64::MIN_POSITIVE, f64::MAX].into_iter().for_each(check);
    }

    #[test]
    fn so_do_those_beside_each_eighth_of_a_turn() {
        let mut random = Random::new(2);
        for eighths in -40..=40 {
            for _ in 0..10_000 {
                let nudge = random.sign() * libm::exp10(random.between(-12.0, -2.0));
                check(f64::from(eighths) * FRAC_PI_4 + nudge);
            }
        }
    }
}
