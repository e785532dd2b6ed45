//! Finding a roster's header, and which of its columns hold the names.

use super::table::Record;

/// How many rows from the top may be titles and notes, above the header.
pub(super) const ROWS_SEARCHED: usize = 200;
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

pub(super) struct Header {
    /// Its index among the records.
    pub(super) row: usize,
    pub(super) rank: Rank,
    /// The columns whose cells, joined with spaces, make a name.
    pub(super) columns: Vec<usize>,
    /// Why no column can be chosen, if several are as good as each other.
    pub(super) ambiguity: Option<String>,
    /// What the organiser should check.
    pub(super) doubts: Vec<String>,
}

/// A heading in lower case, without its punctuation.
pub(super) fn plain(heading: &str) -> String {
    let words = heading.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    Vec::from_iter(words.take(20)).join(" ").to_lowercase()
}

/// What a heading is over.
#[derive(Clone, Copy, PartialEq)]
enum Meaning {
    Whole(Rank),
    First,
    Last,
}

fn meaning(heading: &str) -> Option<Meaning> {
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

/// The header among `records`: the first row that could be one, unless a later row is more like it.
pub(super) fn find(records: &[Record], wanted: &[String]) -> Option<Header> {
    let mut candidates =
        records.iter().take(ROWS_SEARCHED).enumerate().filter_map(|(row, record)| {
            if wanted.is_empty() { recognised(row, record) } else { asked_for(row, record, wanted) }
        });
    let mut header = candidates.next()?;
    let first_row = header.row;
    for later in candidates {
        if supersedes(&later, &header, records) {
            header = later;
        }
    }
    // What is skipped could have been entrants if it was under a heading, or is one column as they are.
    let may_be_a_name = records[header.row].is_one_cell() && header.rank < Rank::WholeName;
    if header.row > first_row + 1 || (header.row > 0 && may_be_a_name) {
        header
            .doubts
            .push("this is taken as the header, so nothing above it is an entrant".to_owned());
    }
    Some(header)
}

/// Whether `later` is the real header, and `earlier` only a title or a note such as "Name, Winter Cup".
fn supersedes(later: &Header, earlier: &Header, records: &[Record]) -> bool {
    let (above, record) = (&records[earlier.row..later.row], &records[later.row]);
    if record.filled().eq(above[0].filled()) {
        return false;
    }
    let is_wider = above.iter().all(|above| above.filled().count() < record.filled().count());
    let is_title = above[0].is_one_cell();
    match later.rank.cmp(&earlier.rank) {
        std::cmp::Ordering::Greater => is_wider || is_title || record.follows_a_gap,
        std::cmp::Ordering::Equal => {
            is_wider || (record.follows_a_gap && above.len() == 1 && !is_title)
        }
        std::cmp::Ordering::Less => is_wider && is_title && earlier.rank == Rank::Role,
    }
}

/// `record` as a header, if it has one of the usual headings.
fn recognised(row: usize, record: &Record) -> Option<Header> {
    let meanings = Vec::from_iter(record.cells.iter().map(|heading| meaning(heading)));
    let columns_of = |wanted: Meaning| {
        Vec::from_iter((0..meanings.len()).filter(|&at| meanings[at] == Some(wanted)))
    };
    let (first, last) = (columns_of(Meaning::First), columns_of(Meaning::Last));
    let halves = [&first[..], &last].concat();
    let whole = meanings.iter().filter_map(|meaning| match meaning {
        Some(Meaning::Whole(rank)) => Some(*rank),
        _ => None,
    });
    let of_halves = match (first.len(), last.len()) {
        (0, 0) => None,
        (0, _) | (_, 0) => Some(Rank::HalfAName),
        _ => Some(Rank::FirstAndLast),
    };
    let rank = whole.max().max(of_halves)?;
    let (columns, expected) = match rank {
        Rank::HalfAName => (halves.clone(), 1),
        Rank::FirstAndLast => (halves.clone(), 2),
        _ => (columns_of(Meaning::Whole(rank)), 1),
    };
    let headings = |columns: &[usize]| listed(columns.iter().map(|&at| record.cells[at].as_str()));
    let ambiguity = (columns.len() > expected).then(|| {
        let candidates = headings(&columns);
        format!("the names could be under any of {candidates}: set `roster_column` to one, or rename the others")
    });
    let mut doubts = Vec::new();
    if rank == Rank::Certain && of_halves == Some(Rank::HalfAName) {
        let (used, unused) = (headings(&columns), headings(&halves));
        doubts.push(format!(
            "the names are from {used} alone; to add {unused}, list both in `roster_column`"
        ));
    }
    Some(Header { row, rank, columns, ambiguity, doubts })
}

/// `record` as a header, if it has all the `wanted` headings.
fn asked_for(row: usize, record: &Record, wanted: &[String]) -> Option<Header> {
    let (mut columns, mut ambiguity) = (Vec::new(), None);
    for heading in wanted {
        let like = |same: &dyn Fn(&str) -> bool| {
            Vec::from_iter((0..record.cells.len()).filter(|&at| same(&record.cells[at])))
        };
        let (mut found, loosely) = (like(&|cell| cell == heading), plain(heading));
        if found.is_empty() && !loosely.is_empty() {
            found = like(&|cell| plain(cell) == loosely);
        }
        if found.len() > 1 {
            ambiguity = Some(format!("two columns are headed \"{heading}\": rename one"));
        }
        columns.push(*found.first()?);
    }
    Some(Header { row, rank: Rank::Certain, columns, ambiguity, doubts: Vec::new() })
}

/// What to say of `records`, among which no header was found.
pub(super) fn missing(records: &[Record], wanted: &[String]) -> String {
    let widest =
        records.iter().take(ROWS_SEARCHED).rev().max_by_key(|record| record.filled().count());
    let (line, cells) = widest.map_or((1, String::new()), |row| (row.line, listed(row.filled())));
    if wanted.is_empty() {
        format!(
            "no column has a heading such as \"name\", and line {line} has {cells}: set \
             `roster_column` to the one above the names, or add a header"
        )
    } else {
        let wanted = listed(wanted.iter().map(String::as_str));
        format!("`roster_column` asks for {wanted}, but line {line} has {cells}")
    }
}

fn listed<'a>(headings: impl Iterator<Item = &'a str>) -> String {
    let quoted =
        |heading: &str| format!("\"{}\"", String::from_iter(heading.chars().take(LONGEST_LISTED)));
    Vec::from_iter(headings.take(MOST_LISTED).map(quoted)).join(", ")
}
