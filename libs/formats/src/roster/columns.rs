//! Choosing the columns that hold the names.
//!
//! No list of headings covers every language, so the cells decide. An empty column is never chosen,
//! and where the chosen names may be only part of each name, the organiser is asked.

use std::collections::BTreeSet;

use super::header::columns_headed;
use super::headings::{Meaning, Rank, best_rank, listed, meaning, plain};
use super::table::TableRecord;

/// Headings that mean half a name beside the other half, and a whole name alone.
const HALF_OR_WHOLE: [&str; 3] = ["nom", "nome", "nombre"];
/// Words that begin surnames. Some registers keep them in a column of their own.
const PARTICLES: [&str; 16] = [
    "van", "von", "de", "den", "der", "ten", "ter", "te", "het", "t", "in", "op", "da", "di", "du",
    "la",
];
/// A column is looked for in this many characters of each name.
const LONGEST_COMPARED: usize = 100;

/// Where the names are.
pub(super) struct NameColumns {
    /// The columns whose cells, joined with spaces, make a name.
    pub(super) columns: Vec<usize>,
    /// What the organiser should check.
    pub(super) doubt: Option<String>,
}

/// A roster's entrants, column by column.
pub(super) struct Columns<'a> {
    headings: &'a TableRecord,
    rows: &'a [&'a TableRecord],
    /// For each column, the indices of the rows that have something in it.
    filled: Vec<Vec<usize>>,
    /// For each column, what its heading says. An empty column's heading says nothing.
    meanings: Vec<Option<Meaning>>,
}

/// How likely a column is to hold the rest of the names, least likely first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Likelihood {
    /// Nothing but its cells suggests it, and a club or a town would look the same.
    Possible,
    /// The names are only half, so the rest must be somewhere.
    Likely,
    /// Its own heading, place or words say so.
    Evident,
}

impl<'a> Columns<'a> {
    pub(super) fn new(headings: &'a TableRecord, rows: &'a [&'a TableRecord]) -> Self {
        let mut filled = vec![Vec::new(); headings.cells.len()];
        for (index, row) in rows.iter().enumerate() {
            let columns = filled.iter_mut().enumerate().take(row.cells.len());
            columns.filter(|(at, _)| row.has_content(*at)).for_each(|(_, rows)| rows.push(index));
        }
        let meanings = headings.cells.iter().zip(&filled).map(|(heading, filled)| {
            meaning(heading).filter(|_| !filled.is_empty() || rows.is_empty())
        });
        Self { headings, rows, meanings: meanings.collect(), filled }
    }

    /// The columns that `roster_column` asks for, all of which the header has.
    pub(super) fn asked_for(&self, wanted: &[String]) -> Result<NameColumns, String> {
        let columns =
            wanted.iter().map(|heading| match columns_headed(self.headings, heading)[..] {
                [only] => Ok(only),
                _ => Err(format!("two columns are headed \"{heading}\": rename one")),
            });
        let columns = columns.collect::<Result<Vec<_>, _>>()?;
        if !self.rows.is_empty() && columns.iter().all(|&at| self.filled[at].is_empty()) {
            return Err(self.nothing_under(columns));
        }
        Ok(NameColumns { columns, doubt: None })
    }

    /// The columns under the best of the usual headings.
    pub(super) fn recognised(&self) -> Result<NameColumns, String> {
        let Some(rank) = best_rank(&self.meanings) else {
            return Err(
                self.nothing_under(self.all().filter(|&at| meaning(self.heading(at)).is_some()))
            );
        };
        let meaning = |wanted| self.all().filter(move |&at| self.meanings[at] == Some(wanted));
        let columns = match rank {
            Rank::HalfAName | Rank::FirstAndLast => {
                Vec::from_iter(meaning(Meaning::First).chain(meaning(Meaning::Last)))
            }
            _ => Vec::from_iter(meaning(Meaning::Whole(rank))),
        };
        if columns.len() > if rank == Rank::FirstAndLast { 2 } else { 1 } {
            return Err(format!(
                "the names could be under any of {}: set `roster_column` to one, or rename the others",
                self.listed(columns)
            ));
        }
        match self.rest_of_the_names(&columns, rank) {
            None => Ok(NameColumns { columns, doubt: None }),
            Some((Likelihood::Possible, rest)) => {
                Ok(NameColumns { doubt: Some(self.question(&columns, rest)), columns })
            }
            Some((_, rest)) => Err(self.question(&columns, rest)),
        }
    }

    /// What to do about a row with no name, if some column has something different in every row.
    pub(super) fn alternatives(&self) -> Option<String> {
        let is_complete = |&at: &usize| {
            self.different(at) == self.rows.len()
                && self
                    .cells(at)
                    .all(|cell| cell.contains(char::is_alphabetic) && !cell.contains('@'))
        };
        let complete = self.listed(self.all().filter(is_complete));
        (!complete.is_empty()).then(|| {
            format!("fill it in, or set `roster_column` to a column that has no gaps: {complete}")
        })
    }

    /// The column that is most likely to hold a part of each name that the `chosen` ones lack.
    fn rest_of_the_names(&self, chosen: &[usize], rank: Rank) -> Option<(Likelihood, usize)> {
        if matches!(rank, Rank::Nickname | Rank::Role) {
            return None;
        }
        let names = Vec::from_iter(self.rows.iter().map(|row| {
            plain(&String::from_iter(row.joined(chosen).chars().take(LONGEST_COMPARED)))
        }));
        let are_single_words = mostly(self.cells(chosen[0]), |name| !name.contains(' '));
        let heading = plain(self.heading(chosen[0]));
        let is_half =
            rank == Rank::HalfAName && (are_single_words || !HALF_OR_WHOLE.contains(&&*heading));
        let has_both_halves =
            [Meaning::First, Meaning::Last].iter().all(|&half| self.meanings.contains(&Some(half)));
        let (left, right) = (*chosen.iter().min()?, *chosen.iter().max()?);

        let likelihood = |at: usize| {
            // "Sobrenome" is built on "Nome", and "Etternavn" on "Navn".
            let is_kin = || plain(self.heading(at)).contains(&heading);
            let varies = || 2 * self.different(at) > self.filled[at].len();
            match self.meanings[at] {
                Some(Meaning::Whole(_)) => None,
                Some(_) => (!has_both_halves).then_some(Likelihood::Evident),
                None if self.has_only_particles(at) || (left..right).contains(&at) => {
                    Some(Likelihood::Evident)
                }
                None if rank == Rank::FirstAndLast => None,
                None if are_single_words && is_kin() && (is_half || varies()) => {
                    Some(Likelihood::Evident)
                }
                None if is_half => Some(Likelihood::Likely),
                None => {
                    let may_be_half = are_single_words || rank == Rank::HalfAName;
                    (may_be_half && at.abs_diff(left) == 1 && self.looks_like_surnames(at))
                        .then_some(Likelihood::Possible)
                }
            }
        };
        let is_in_the_names = |at: usize| {
            mostly(self.filled[at].iter(), |&row| {
                format!(" {} ", names[row])
                    .contains(&format!(" {} ", plain(&self.rows[row].cells[at])))
            })
        };
        let others =
            self.all().filter(|&at| !chosen.contains(&at) && mostly(self.cells(at), is_words));
        let candidates = others.filter_map(|at| Some((likelihood(at)?, at)));
        candidates
            .filter(|&(_, at)| !is_in_the_names(at))
            .max_by_key(|&(likelihood, at)| (likelihood, std::cmp::Reverse(at.abs_diff(left))))
    }

    fn has_only_particles(&self, at: usize) -> bool {
        self.cells(at).all(|cell| {
            cell.starts_with(|first: char| !first.is_uppercase())
                && plain(cell).split(' ').all(|word| PARTICLES.contains(&word))
        })
    }

    /// Whether column `at` has a capitalised word in every row, and few repeats. Two rows are too few to tell.
    fn looks_like_surnames(&self, at: usize) -> bool {
        let is_capitalised =
            |cell: &str| cell.starts_with(char::is_uppercase) && cell.chars().count() > 1;
        self.rows.len() > 2
            && 4 * self.different(at) > 3 * self.rows.len()
            && self.cells(at).all(is_capitalised)
    }

    fn question(&self, chosen: &[usize], rest: usize) -> String {
        let mut joined = [chosen, &[rest]].concat();
        joined.sort_by_key(|&at| match self.meanings[at] {
            Some(Meaning::First) => (0, at),
            Some(Meaning::Last) => (2, at),
            _ => (1, at),
        });
        let (chosen, joined) = (self.listed(chosen.iter().copied()), self.listed(joined));
        format!(
            "{chosen} may hold only part of each name, among the columns {}: set `roster_column = \
             [{joined}]` to join the parts, or `roster_column = [{chosen}]` if the names are whole",
            self.listed(self.in_use())
        )
    }

    fn nothing_under(&self, empty: impl IntoIterator<Item = usize>) -> String {
        format!(
            "there is nothing under {}: set `roster_column` to whichever of {} is above the names",
            self.listed(empty),
            self.listed(self.in_use())
        )
    }

    fn all(&self) -> std::ops::Range<usize> {
        0..self.filled.len()
    }

    fn in_use(&self) -> impl Iterator<Item = usize> {
        self.all().filter(|&at| !self.filled[at].is_empty())
    }

    fn heading(&self, at: usize) -> &str {
        &self.headings.cells[at]
    }

    /// The cells of column `at` that have something in them.
    fn cells(&self, at: usize) -> impl ExactSizeIterator<Item = &str> {
        self.filled[at].iter().map(move |&row| self.rows[row].cells[at].as_str())
    }

    /// How many different things column `at` has in it.
    fn different(&self, at: usize) -> usize {
        BTreeSet::from_iter(self.cells(at)).len()
    }

    fn listed(&self, columns: impl IntoIterator<Item = usize>) -> String {
        listed(columns.into_iter().map(|at| self.heading(at)))
    }
}

/// Whether `cell` could be part of a name, unlike a number, a date or an address.
fn is_words(cell: &str) -> bool {
    cell.contains(char::is_alphabetic) && !cell.contains(|c: char| c.is_numeric() || c == '@')
}

/// Whether there are some `items`, and at least half of them pass `test`.
fn mostly<T>(items: impl ExactSizeIterator<Item = T>, test: impl Fn(T) -> bool) -> bool {
    let count = items.len();
    count > 0 && 2 * items.map(test).filter(|&passes| passes).count() >= count
}
