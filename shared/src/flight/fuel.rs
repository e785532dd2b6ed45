//! The fuel that a ship takes on in flight.

use super::gravity::Field;
use super::motion::Motion;
use crate::real::{Mask, Real};
use crate::vector::lesser;

/// Adds to `end`, the state after a whole tick, the fuel gained in that tick: a trickle anywhere, and more
/// beside a star.
#[inline(always)]
pub(super) fn topped_up<R: Real>(end: Motion<R>, field: &Field<'_, R>) -> Motion<R> {
    let rules = &field.course.map().ship;
    let trickled =
        filled(end.fuel.at_least(0.0), end.aged * rules.trickle, lesser(rules.reserve, rules.tank));
    let mut fuel = trickled;
    for body in field.near {
        let offset = end.position - body.ends().1;
        let is_by = offset.length_squared().is_below(body.refuels_within * body.refuels_within);
        if is_by.any() {
            let refuelled = filled(trickled, end.aged * rules.star_refuel, rules.tank);
            fuel = R::select(is_by & body.is_near, refuelled, fuel);
        }
    }
    Motion { fuel, ..end }
}

/// `fuel` with as much of `more` as fits below `level`.
#[inline(always)]
fn filled<R: Real>(fuel: R, more: R, level: f64) -> R {
    fuel.at_least((fuel + more).at_most(level))
}
