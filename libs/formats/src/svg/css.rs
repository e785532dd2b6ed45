//! Newer CSS that drawing programs write, and that usvg would read as black.

/// The most bytes between the brackets of a colour.
const LONGEST_COLOUR: usize = 200;

/// `text` with each `light-dark(a, b)` as its light colour, and each `var(name, fallback)` as its
/// fallback. draw.io writes every colour in these ways, transparent ones included.
pub(super) fn with_plain_colours(text: String) -> String {
    let light = with_argument(text, "light-dark(", |first, _| first);
    with_argument(light, "var(", |_, second| second)
}

/// `text` with each call of two arguments that begins with `opening` replaced by one of them.
fn with_argument(
    text: String,
    opening: &str,
    pick: for<'a> fn(&'a str, &'a str) -> &'a str,
) -> String {
    if !text.contains(opening) {
        return text;
    }
    let (mut plain, mut rest) = (String::with_capacity(text.len()), text.as_str());
    while let Some((before, after)) = rest.split_once(opening) {
        let (replacement, following) = match arguments(after) {
            Some((first, second, following)) => (pick(first, second).trim(), following),
            None => (opening, after),
        };
        plain.extend([before, replacement]);
        rest = following;
    }
    plain + rest
}

/// The two arguments with which `text` begins, and what follows their closing bracket.
fn arguments(text: &str) -> Option<(&str, &str, &str)> {
    let (mut depth, mut comma) = (0, None);
    for (at, byte) in text.bytes().enumerate().take(LONGEST_COLOUR) {
        match (byte, depth) {
            (b'(', _) => depth += 1,
            (b')', 0) => return Some((&text[..comma?], &text[comma? + 1..at], &text[at + 1..])),
            (b')', _) => depth -= 1,
            (b',', 0) => comma = comma.or(Some(at)),
            (b'"' | b'\'' | b'<' | b'>' | b';', _) => return None,
            _ => {}
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nested_colours_come_down_to_the_light_one() {
        let style =
            "fill: light-dark(var(--page, rgb(1, 2, 3)), var(--dark, #000)); stroke: var(--x)";
        assert_eq!(with_plain_colours(style.to_owned()), "fill: rgb(1, 2, 3); stroke: var(--x)");
    }
}
