//! Each person's name, code and link, with the roster's other columns, as a spreadsheet.

use std::collections::{HashMap, HashSet};

use latehome_net::join_code::JoinCode;
use latehome_shared::names;

use super::export::{sheet, text};
use super::{EntrantField, Record};

const OWN_HEADINGS: [&str; 3] = ["name", "code", "link"];

/// A row for each person who still flies, as CSV. `link` gives a code's link, if there are any.
pub(crate) fn csv(
    record: &Record,
    field: &EntrantField,
    link: impl Fn(JoinCode) -> Option<String>,
) -> String {
    let mut columns = Columns::default();
    let mut rows = Vec::from_iter(field.active_people(record).map(|seat| {
        let code = record.code(seat.entrant);
        let mut row = vec![text(&seat.name), code.to_string(), link(code).unwrap_or_default()];
        row.extend(columns.cells(&record.entrants[seat.entrant].notes));
        row
    }));
    let headings = columns.into_headings();
    rows.iter_mut().for_each(|row| row.resize(headings.len(), String::new()));
    sheet([headings].into_iter().chain(rows))
}

/// The roster's columns that have been met so far.
#[derive(Default)]
struct Columns<'a> {
    headings: Vec<&'a str>,
    /// Each column's index, by its heading and how many of that heading come before it in a row.
    indices: HashMap<(&'a str, usize), usize>,
}

impl<'a> Columns<'a> {
    /// One person's `notes`, each in its column and on one line.
    fn cells(&mut self, notes: &'a [(String, String)]) -> Vec<String> {
        let (mut cells, mut met) = (Vec::new(), HashMap::<&str, usize>::new());
        for (heading, note) in notes {
            let nth = met.entry(heading).and_modify(|count| *count += 1).or_default();
            let index = *self.indices.entry((heading, *nth)).or_insert_with(|| {
                self.headings.push(heading);
                self.headings.len() - 1
            });
            cells.resize(cells.len().max(index + 1), String::new());
            cells[index] = text(&names::tidy(note));
        }
        cells
    }

    /// Every heading of the sheet. A mail merge finds a column by its heading, so one that repeats gets a number.
    fn into_headings(self) -> Vec<String> {
        let mut taken = HashSet::new();
        let unique = OWN_HEADINGS.into_iter().chain(self.headings).map(|heading| {
            let heading = names::tidy(heading);
            let numbered = (2u32..).map(|number| format!("{heading} {number}"));
            let mut choices = [heading.clone()].into_iter().chain(numbered);
            text(&choices.find(|it| taken.insert(it.to_lowercase())).expect("the numbers go on"))
        });
        unique.collect()
    }
}
