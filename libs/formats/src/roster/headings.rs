//! The usual headings over entrants' names. They only say where to look first: what is under them
//! decides, in [`columns`](super::columns).

/// The most headings that a message lists, and the most characters of each.
const MOST_LISTED: usize = 30;
const LONGEST_LISTED: usize = 60;

/// How sure a heading is to be over the entrants' names, least sure first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Rank {
    /// A first name or a last name, without the other.
    HalfAName,
    /// Such as "Gamertag".
    Nickname,
    /// Such as "Player", which is also a likely title.
    Role,
    FirstAndLast,
    /// Such as "Full name".
    WholeName,
    /// "Name" itself, or what `roster_column` asks for.
    Certain,
}

// Headings, as `plain` leaves them.
const WHOLE_NAMES: [&str; 22] = [
    "names",
    "full name",
    "fullname",
    "whole name",
    "real name",
    "display name",
    "name and surname",
    "first and last name",
    "first last name",
    "name first and last",
    "nom complet",
    "nombre completo",
    "nome completo",
    "nombre y apellidos",
    "vollständiger name",
    "vor und nachname",
    "naam",
    "namn",
    "navn",
    "фио",
    "姓名",
    "氏名",
];
const FIRST_NAMES: [&str; 13] = [
    "first name",
    "firstname",
    "first",
    "name first",
    "given name",
    "given names",
    "forename",
    "vorname",
    "prénom",
    "nombre",
    "nome",
    "voornaam",
    "имя",
];
const LAST_NAMES: [&str; 14] = [
    "last name",
    "lastname",
    "last",
    "name last",
    "surname",
    "family name",
    "nachname",
    "nom",
    "nom de famille",
    "apellido",
    "apellidos",
    "cognome",
    "achternaam",
    "фамилия",
];
const ROLES: [&str; 14] = [
    "player",
    "pilot",
    "participant",
    "entrant",
    "attendee",
    "competitor",
    "racer",
    "driver",
    "student",
    "member",
    "guest",
    "registrant",
    "teilnehmer",
    "spieler",
];
const NICKNAMES: [&str; 14] = [
    "gamertag",
    "gamer tag",
    "nickname",
    "nick",
    "username",
    "user name",
    "handle",
    "alias",
    "callsign",
    "call sign",
    "screen name",
    "in game name",
    "ign",
    "pseudo",
];
/// What a form puts before the thing that it asks for.
const QUESTIONS: [&str; 5] =
    ["what is your ", "what s your ", "please enter your ", "enter your ", "your "];

/// A heading in lower case, without its punctuation.
pub(super) fn plain(heading: &str) -> String {
    let words = heading.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    Vec::from_iter(words.take(20)).join(" ").to_lowercase()
}

/// What a heading is over.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Meaning {
    Whole(Rank),
    First,
    Last,
}

/// What `heading` is over, if it is one of the usual headings.
pub(super) fn meaning(heading: &str) -> Option<Meaning> {
    // Forms mark a heading with a colon or a star, or add a note in brackets.
    if heading.trim_matches([' ', ':', '*', '#']).eq_ignore_ascii_case("name") {
        return Some(Meaning::Whole(Rank::Certain));
    }
    let without_note = heading.split(['(', '[']).next().unwrap_or_default();
    [heading, without_note].into_iter().find_map(|heading| {
        let heading = plain(heading);
        let asked =
            QUESTIONS.iter().find_map(|start| heading.strip_prefix(start)).unwrap_or(&heading);
        let of_a_role = ROLES.iter().find_map(|role| asked.strip_prefix(role));
        let (words, has_role) = match of_a_role {
            Some("" | "s") => return Some(Meaning::Whole(Rank::Role)),
            Some(rest) => (rest.trim_start_matches(" s ").trim_start(), true),
            None => (asked, false),
        };
        match words {
            _ if words == "name" || WHOLE_NAMES.contains(&words) => {
                Some(Meaning::Whole(Rank::WholeName))
            }
            _ if FIRST_NAMES.contains(&words) => Some(Meaning::First),
            _ if LAST_NAMES.contains(&words) => Some(Meaning::Last),
            _ if NICKNAMES.contains(&words) || (has_role && words == "tag") => {
                Some(Meaning::Whole(Rank::Nickname))
            }
            _ => None,
        }
    })
}

/// The rank of the best names that can be made from columns with these `meanings`.
pub(super) fn best_rank(meanings: &[Option<Meaning>]) -> Option<Rank> {
    let has = |half| meanings.contains(&Some(half));
    let has_both_halves = has(Meaning::First) && has(Meaning::Last);
    let ranks = meanings.iter().flatten().map(|meaning| match meaning {
        Meaning::Whole(rank) => *rank,
        _ if has_both_halves => Rank::FirstAndLast,
        _ => Rank::HalfAName,
    });
    ranks.max()
}

/// `headings` in quotes, for a message.
pub(super) fn listed<'a>(headings: impl Iterator<Item = &'a str>) -> String {
    let quoted =
        |heading: &str| format!("\"{}\"", String::from_iter(heading.chars().take(LONGEST_LISTED)));
    Vec::from_iter(headings.take(MOST_LISTED).map(quoted)).join(", ")
}
