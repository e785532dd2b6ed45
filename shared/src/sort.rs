//! Sorting by a number.

/// Sorts `items` by their `number`, lowest first as [`f64::total_cmp`] has it. Ties keep their order.
///
/// Each use of `sort_by` compiles a whole sort of its own, of about 8 kB. All uses of this share one,
/// which matters to the page's download and to the build's time.
pub fn by_number<T>(items: &mut [T], mut number: impl FnMut(&T) -> f64) {
    items.sort_by_cached_key(|item| {
        // A float's bits count up from zero in both directions, so the negative ones are turned round.
        let bits = number(item).to_bits().cast_signed();
        if bits < 0 { bits ^ i64::MAX } else { bits }
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_order_is_that_of_a_stable_sort_by_total_cmp() {
        let numbers =
            [2.5, -0.0, f64::NAN, -7.0, 0.0, f64::INFINITY, 2.5, -1e-300, -7.0, -f64::NAN];
        let mut expected = Vec::from_iter(0..numbers.len());
        let mut sorted = expected.clone();
        expected.sort_by(|&a, &b| numbers[a].total_cmp(&numbers[b]));
        by_number(&mut sorted, |&index| numbers[index]);
        assert_eq!(sorted, expected);
    }
}
