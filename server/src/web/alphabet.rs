//! Names in the order that people look for them.

use feruca::{Collator, Tailoring};

/// Numbers of up to this many digits are ordered by their value.
const DIGITS: usize = 10;

/// `items` by name, in Unicode's order for no language in particular. Accents and capitals count
/// only between names that are otherwise the same.
pub(super) fn sorted<T>(items: &[T], name: impl Fn(&T) -> &String) -> Vec<&T> {
    let mut keyed =
        Vec::from_iter(items.iter().map(|item| (with_padded_numbers(name(item)), item)));
    let (ignores_spaces, breaks_ties) = (false, true);
    let mut collator = Collator::new(Tailoring::default(), ignores_spaces, breaks_ties);
    keyed.sort_by(|(a, _), (b, _)| collator.collate(a, b));
    keyed.into_iter().map(|(_, item)| item).collect()
}

/// `name` with zeros before each number in it, so that "Pilot 2" comes before "Pilot 10".
fn with_padded_numbers(name: &str) -> String {
    let characters = Vec::from_iter(name.chars());
    let runs = characters.chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    let padded = runs.map(|run| match String::from_iter(run) {
        number if run[0].is_ascii_digit() => format!("{number:0>DIGITS$}"),
        text => text,
    });
    padded.collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn accents_capitals_and_numbers_sort_as_in_a_dictionary() {
        let expected =
            "Ann Zed,Anna,bo,Émile,Eve,Łukasz,Max,Øystein,Pilot 2,Pilot 10,Zoë,Дмитрий,Жанна";
        let names = Vec::from_iter(expected.rsplit(',').map(str::to_owned));
        let sorted = super::sorted(&names, |name| name).into_iter().cloned();
        assert_eq!(Vec::from_iter(sorted).join(","), expected);
    }
}
