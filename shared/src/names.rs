//! Names in any script, made safe to print and easy to tell apart.

use std::collections::BTreeSet;

use unicode_normalization::UnicodeNormalization;
use unicode_segmentation::UnicodeSegmentation;

/// The most characters in a name, as a reader counts them.
pub const LONGEST: usize = 20;
/// The most code points in one such character: enough for any script and for joined emoji.
const LONGEST_CLUSTER: usize = 8;
const MOST_BYTES: usize = 120;

/// What is left of `raw` that is fit for a terminal, a log and a scoreboard, on one line.
pub fn tidy(raw: &str) -> String {
    let composed: String = printable(&raw.replace(char::is_whitespace, " ")).nfc().collect();
    composed.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// As [`tidy`], cut to fit a lobby. It is never empty.
pub fn clean(raw: &str) -> String {
    let mut name = String::new();
    for cluster in tidy(raw).graphemes(true).take(LONGEST) {
        let cluster: String = cluster.chars().take(LONGEST_CLUSTER).collect();
        if name.len() + cluster.len() > MOST_BYTES {
            break;
        }
        name += &cluster;
    }
    let is_blank = name.chars().all(|c| c == ' ' || is_invisible(c));
    if is_blank { "Pilot".to_owned() } else { name.trim_end().to_owned() }
}

/// The most code points in a line of chat.
pub const LONGEST_REMARK: usize = 120;

/// A line of chat, made safe to print. It may be empty.
pub fn clean_remark(raw: &str) -> String {
    printable(&raw.replace(char::is_whitespace, " ")).trim().chars().take(LONGEST_REMARK).collect()
}

/// `name`, cut if need be, and `number`.
pub fn numbered(name: &str, number: u32) -> String {
    let suffix = format!(" {number}");
    let stem: String = clean(name).graphemes(true).take(LONGEST - suffix.len()).collect();
    stem.trim_end().to_owned() + &suffix
}

/// `text` without anything that could upset a terminal.
pub fn printable(text: &str) -> String {
    text.replace(is_unprintable, "")
}

/// Controls, and characters that are blank or that reorder the text round them.
fn is_unprintable(c: char) -> bool {
    c.is_control()
        || matches!(c,
            '\u{ad}' | '\u{61c}' | '\u{115f}' | '\u{1160}' | '\u{180e}' | '\u{200b}' | '\u{200e}'
            | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{206f}' | '\u{2800}'
            | '\u{3164}' | '\u{feff}' | '\u{ffa0}' | '\u{fff0}'..='\u{fffb}'
            | '\u{1d173}'..='\u{1d17a}' | '\u{e0000}'..='\u{e0fff}')
}

/// Joiners and variation selectors: some scripts need them, but they can't be seen on their own.
fn is_invisible(c: char) -> bool {
    matches!(c, '\u{34f}' | '\u{17b4}' | '\u{17b5}' | '\u{180b}'..='\u{180f}' | '\u{200c}'
        | '\u{200d}' | '\u{fe00}'..='\u{fe0f}')
}

/// The same for names that differ only in case, in spacing, or in what can't be seen.
pub fn folded(name: &str) -> String {
    tidy(name).nfkc().filter(|&c| !is_invisible(c)).collect::<String>().to_lowercase()
}

/// The same for names that look the same: Unicode's confusable skeleton, without case or spaces.
pub fn looks(name: &str) -> String {
    let visible: String = name.nfkc().filter(|&c| !is_invisible(c) && c != ' ').collect();
    // Capitals have look-alikes of their own, so the skeleton is taken on both sides of the fold.
    let folded = unicode_security::skeleton(&visible).collect::<String>().to_lowercase();
    // A capital I has become an l by now, so a small i must too.
    unicode_security::skeleton(&folded).map(|c| if c == 'i' { 'l' } else { c }).collect()
}

/// A set of names, no two of which look alike.
#[derive(Clone, Debug, Default)]
pub struct Names(BTreeSet<String>);

impl Names {
    /// Takes `wanted`, cleaned, with a number after it if it looks like a name already taken.
    pub fn claim(&mut self, wanted: &str) -> String {
        let wanted = clean(wanted);
        let mut name = wanted.clone();
        let mut number = 1;
        while !self.0.insert(looks(&name)) {
            number += 1;
            name = numbered(&wanted, number);
        }
        name
    }

    /// Frees a name that [`Names::claim`] gave.
    pub fn release(&mut self, name: &str) {
        self.0.remove(&looks(name));
    }
}

/// People who worked out how things fall.
const NAMESAKES: [&str; 16] = [
    "Kepler",
    "Noether",
    "Hypatia",
    "Galileo",
    "Leavitt",
    "Chandra",
    "Rubin",
    "Kerr",
    "Newton",
    "Somerville",
    "Lorentz",
    "Herschel",
    "Lagrange",
    "Johnson",
    "Eddington",
    "Chatelet",
];

/// What follows a filler bot's name.
const BOT_SUFFIX: &str = " (bot)";

/// `name` for where there is little room: a filler bot's loses its suffix.
pub fn short(name: &str) -> &str {
    name.strip_suffix(BOT_SUFFIX).unwrap_or(name)
}

/// Names for filler bots, round and round.
pub fn for_bots() -> impl Iterator<Item = String> {
    NAMESAKES.iter().cycle().map(|name| format!("{name}{BOT_SUFFIX}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_in_any_script_pass_unchanged() {
        for name in [
            "Ann",
            "Zoë O'Neil",
            "Ελένη",
            "Дмитрий",
            "李小龙",
            "محمد",
            "अर्जुन",
            "می\u{200c}رود",
            "👩‍🚀",
        ] {
            assert_eq!(clean(name), name);
        }
    }

    #[test]
    fn escapes_line_breaks_and_direction_overrides_are_removed() {
        assert_eq!(clean("  \x1b[2JAnn\r\nLee\u{202e}\u{9b} "), "[2JAnn Lee");
    }

    #[test]
    fn a_name_with_nothing_to_see_becomes_pilot() {
        for blank in ["", "   ", "\u{200b}\u{3164}", "\u{200d}", "\0"] {
            assert_eq!(clean(blank), "Pilot");
        }
    }

    #[test]
    fn long_names_and_towers_of_accents_are_cut() {
        assert_eq!(clean(&"x".repeat(500)), "x".repeat(20));
        assert_eq!(clean(&format!("x{}", "\u{301}".repeat(500))).chars().count(), 8);
    }

    #[test]
    fn names_that_look_the_same_get_numbers() {
        let mut names = Names::default();
        let claimed =
            ["Bill", "bill", "BiII", "\u{412}ill", "Bi\u{200d}ll"].map(|n| names.claim(n));
        assert_eq!(claimed, ["Bill", "bill 2", "BiII 3", "\u{412}ill 4", "Bi\u{200d}ll 5"]);
        names.release("Bill");
        assert_eq!(names.claim("Bill"), "Bill");
    }

    #[test]
    fn a_number_fits_within_the_longest_name() {
        let mut names = Names::default();
        names.claim(&"x".repeat(20));
        assert_eq!(names.claim(&"x".repeat(20)), "x".repeat(18) + " 2");
    }
}
