//! Places in a table that may have ties.

/// Puts `items` in order of `merit`, lowest first, and gives each its place, from 1. Equal merits
/// share a place and keep their order, and the places after them are skipped: 1, 2, 2, 4.
pub fn with_places<T, M: Ord>(
    items: impl IntoIterator<Item = T>,
    merit: impl Fn(&T) -> M,
) -> Vec<(u32, T)> {
    let mut ranked = Vec::from_iter(items.into_iter().map(|item| (1, item)));
    ranked.sort_by_cached_key(|(_, item)| merit(item));
    for (index, place) in (1..ranked.len()).zip(2..) {
        let (place_ahead, ahead) = &ranked[index - 1];
        ranked[index].0 =
            if merit(ahead) == merit(&ranked[index].1) { *place_ahead } else { place };
    }
    ranked
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ties_share_a_place_and_keep_their_order_and_later_places_are_skipped() {
        let ranked = with_places(["ccc", "zz", "a", "bb", "ddd"], |word| word.len());
        assert_eq!(ranked, [(1, "a"), (2, "zz"), (2, "bb"), (4, "ccc"), (4, "ddd")]);
    }
}
