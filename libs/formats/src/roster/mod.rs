//! A list of entrants, as spreadsheets and sign-up forms save it: text with delimiters, or `.xlsx`.
//!
//! Either kind of file becomes rows of cells. Then the header is found, the columns of names are
//! chosen, and the rows below are entrants.

mod columns;
mod delimited;
mod header;
mod headings;
mod rows;
mod table;
mod workbook;

use std::path::Path;

use columns::{Columns, NameColumns};
use encoding_rs::Encoding;
use header::Header;
use latehome_shared::limits::ReadLimits;
use latehome_shared::names;
use serde::Deserialize;
use table::{Allowance, Table, TableRecord};

use crate::{FileError, Keys, disk, text};

/// The most bytes in a roster's file, usually and with the limits lifted.
const LARGEST: u64 = 8 << 20;
const LARGEST_LIFTED: u64 = 32 << 20;

/// What a tournament file says about how to read its roster.
#[derive(Clone, Debug, Default)]
pub struct Hints {
    /// `roster_column`: the headings whose cells, joined with spaces, make a name.
    columns: Vec<String>,
    /// `roster_encoding`.
    encoding: Option<&'static Encoding>,
    limits: ReadLimits,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a heading in quotes, or a list of them")]
enum Headings {
    One(String),
    Several(Vec<String>),
}

impl Hints {
    /// Reads the hints from the top of a tournament file.
    pub fn read(keys: &mut Keys<'_>) -> Self {
        let columns = match keys.optional("roster_column") {
            Some(Headings::One(heading)) => vec![heading],
            Some(Headings::Several(headings)) => headings,
            None => Vec::new(),
        };
        let label = keys.optional::<String>("roster_encoding");
        let encoding =
            label.as_ref().and_then(|label| Encoding::for_label_no_replacement(label.as_bytes()));
        if label.is_some() && encoding.is_none() {
            let problem = "`roster_encoding` must name an encoding, such as \"windows-1251\"";
            keys.fault("roster_encoding", problem);
        }
        Self {
            columns: columns.iter().map(|heading| names::tidy(heading)).collect(),
            encoding,
            limits: keys.file.limits(),
        }
    }
}

/// What a roster holds.
#[derive(Debug, Default)]
pub struct Roster {
    /// The entrants.
    pub rows: Vec<Row>,
    /// The headings that their names came from. A bare list has none.
    pub columns: Vec<String>,
    /// What is wrong with the roster.
    pub faults: Vec<FileError>,
    /// What may have been misread, and is worth a look.
    pub warnings: Vec<FileError>,
}

/// One entrant.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Row {
    /// Where the row is in the file, from 1.
    pub line: usize,
    /// Their name, which is tidied and never empty.
    pub name: String,
    /// The other columns that aren't empty, each with its heading.
    pub notes: Vec<(String, String)>,
}

/// Reads the roster at `path`.
pub fn read(path: &Path, hints: &Hints) -> Roster {
    let mut reader = RosterReader { path, hints, roster: Roster::default() };
    let outcome = disk::read_within(path, LARGEST, LARGEST_LIFTED, hints.limits)
        .and_then(|bytes| reader.read(&bytes));
    reader.roster.faults.extend(outcome.err());
    reader.roster
}

struct RosterReader<'a> {
    path: &'a Path,
    hints: &'a Hints,
    roster: Roster,
}

impl RosterReader<'_> {
    fn read(&mut self, bytes: &[u8]) -> Result<(), FileError> {
        let table = if bytes.starts_with(b"PK\x03\x04") {
            self.sheet(bytes)
        } else {
            self.text(bytes)
                .and_then(|text| delimited::read(&text, &self.hints.columns, self.hints.limits))
        };
        let Table { records, open_quote } =
            table.map_err(|problem| FileError::new(self.path, problem))?;
        if let Some(line) = open_quote {
            self.fault(line, "a quote is opened here and never closed");
        }
        if records.is_empty() {
            return Ok(());
        }
        let wanted = &self.hints.columns;
        match header::find(&records, wanted) {
            Some(header) => self.entrants_under(&header, &records)?,
            None if wanted.is_empty() && records.iter().all(|row| row.filled().count() < 2) => {
                self.bare_list(&records)
            }
            None => return Err(FileError::new(self.path, header::missing(&records, wanted))),
        }
        Ok(())
    }

    fn text(&mut self, bytes: &[u8]) -> Result<String, String> {
        if let Some(encoding) = self.hints.encoding {
            let name = encoding.name();
            return text::decode_as(bytes, encoding)
                .ok_or_else(|| format!("it is not {name} text, as `roster_encoding` says it is"));
        }
        let text = text::decode(bytes).ok_or("it is not a text file; save it as CSV or .xlsx")?;
        if let Some(line) = text::first_line_not_unicode(bytes) {
            self.warn(
                line,
                "this line isn't UTF-8, so the whole file was read as Windows-1252. If names look \
                 wrong, save it as CSV UTF-8, or set `roster_encoding`, such as \"windows-1251\"",
            );
        }
        Ok(text)
    }

    /// The first sheet that has a header, or else the first.
    fn sheet(&mut self, bytes: &[u8]) -> Result<Table, String> {
        let mut sheets = workbook::read(bytes, self.hints.limits)?;
        let has_header =
            |sheet: &workbook::Sheet| header::find(&sheet.records, &self.hints.columns).is_some();
        let chosen = sheets.iter().position(has_header).unwrap_or(0);
        match sheets.len() {
            0 => return Ok(Table::default()),
            1 => {}
            count => {
                let problem =
                    format!("it has {count} sheets, and only \"{}\" was read", sheets[chosen].name);
                self.roster.warnings.push(FileError::new(self.path, problem));
            }
        }
        let mut sheet = sheets.swap_remove(chosen);
        sheet.mark_hidden_rows(bytes);
        Ok(Table { records: sheet.records, open_quote: None })
    }

    fn bare_list(&mut self, records: &[TableRecord]) {
        let first = &records[0];
        if let Some(name) = first.filled().next() {
            let doubt = format!("there is no heading, so \"{name}\" is the first entrant");
            self.warn(first.line, doubt);
        }
        for record in records {
            let column = record.cells.iter().position(|cell| !cell.is_empty());
            let column =
                column.or_else(|| (0..record.cells.len()).find(|&at| record.has_content(at)));
            self.enter(record, column.as_slice(), Vec::new(), true);
        }
    }

    fn entrants_under(
        &mut self,
        header: &Header,
        records: &[TableRecord],
    ) -> Result<(), FileError> {
        let headings = &records[header.row];
        let below = records[header.row + 1..].iter();
        let rows = Vec::from_iter(below.filter(|record| !record.filled().eq(headings.filled())));
        let all = Columns::new(headings, &rows);
        let choice = match &self.hints.columns[..] {
            [] => all.recognised(),
            wanted => all.asked_for(wanted),
        };
        let NameColumns { columns, doubt } =
            choice.map_err(|problem| FileError::in_line(self.path, headings.line, problem))?;
        if let Some(doubt) = doubt {
            self.warn(headings.line, doubt);
        }
        if header.may_skip_entrants {
            let doubt = "this is taken as the header, so nothing above it is an entrant";
            self.warn(headings.line, doubt);
        }
        self.roster.columns = columns.iter().map(|&at| headings.cells[at].clone()).collect();
        let (mut allowance, mut advice) = (Allowance::new(self.hints.limits), all.alternatives());
        let heading = headings.joined(&columns);
        for record in rows.iter().copied() {
            if let Some(problem) = rows::misfit(record, headings, &columns, &heading) {
                self.fault(record.line, problem);
            } else if columns.iter().any(|&at| at < record.cells.len() && record.has_content(at)) {
                let mut notes = Vec::new();
                for (at, (heading, cell)) in headings.cells.iter().zip(&record.cells).enumerate() {
                    if !cell.is_empty() && !columns.contains(&at) {
                        allowance
                            .spend(heading.len())
                            .map_err(|why| FileError::new(self.path, why))?;
                        notes.push((heading.clone(), cell.clone()));
                    }
                }
                self.enter(record, &columns, notes, record.cells.len() < headings.cells.len());
            } else if record.filled().next().is_some() {
                let advice = advice.take().map(|advice| format!(": {advice}")).unwrap_or_default();
                self.fault(record.line, format!("this row has no name{advice}"));
            }
        }
        Ok(())
    }

    /// Enters whoever is named in these `columns` of `record`. A row that `is_short` may be only a ruled line.
    fn enter(
        &mut self,
        record: &TableRecord,
        columns: &[usize],
        notes: Vec<(String, String)>,
        is_short: bool,
    ) {
        let (line, name) = (record.line, record.joined(columns));
        if let Some(problem) = rows::faulty_name(record, columns, &name) {
            return self.fault(line, problem);
        }
        if is_short && name.chars().all(|c| c.is_ascii_punctuation()) {
            let problem = "looks like a rule or a mark, not an entrant: take the line out";
            return self.fault(line, format!("\"{name}\" {problem}"));
        }
        if let Some(doubt) = rows::doubt(record, &name, &notes) {
            self.warn(line, doubt);
        }
        self.roster.rows.push(Row { line, name, notes });
    }

    fn fault(&mut self, line: usize, problem: impl std::fmt::Display) {
        self.roster.faults.push(FileError::in_line(self.path, line, problem));
    }

    fn warn(&mut self, line: usize, problem: impl std::fmt::Display) {
        self.roster.warnings.push(FileError::in_line(self.path, line, problem));
    }
}
