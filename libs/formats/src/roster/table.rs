//! Rows of cells, whichever kind of file they came from.

use latehome_shared::limits::{ADVICE, ReadLimits};
use latehome_shared::names;

/// The memory that a roster's cells may take. It holds about 100,000 rows of six cells.
const MOST_BYTES: usize = 64 << 20;
/// What a cell takes beyond its text, and what a row takes beyond its cells.
const CELL_BYTES: usize = 48;
const ROW_BYTES: usize = 300;

#[derive(Default)]
pub(super) struct Table {
    /// Empty rows are left out.
    pub(super) records: Vec<TableRecord>,
    /// The line on which a quote is opened and never closed.
    pub(super) open_quote: Option<usize>,
}

/// One row of the file.
#[derive(Default)]
pub(super) struct TableRecord {
    /// The line that the row begins on, from 1.
    pub(super) line: usize,
    /// Whether the row before it is empty.
    pub(super) follows_a_gap: bool,
    /// The text of each cell, tidied.
    pub(super) cells: Vec<String>,
    /// The columns whose cells had a line break before they were tidied.
    broken: Vec<usize>,
    /// The columns, in order, whose cells are formulas that no spreadsheet has worked out.
    unsaved: Vec<usize>,
    /// Whether a workbook hides the row, by hand or with a filter.
    pub(super) is_hidden: bool,
}

impl TableRecord {
    pub(super) fn new(line: usize, follows_a_gap: bool) -> Self {
        Self { line, follows_a_gap, ..Self::default() }
    }

    /// Adds a cell. Text that was copied from a terminal loses its colour codes.
    pub(super) fn push(&mut self, raw: &str, allowance: &mut Allowance) -> Result<(), String> {
        allowance.spend(raw.len() + if self.cells.is_empty() { ROW_BYTES } else { 0 })?;
        if raw.trim().contains('\n') {
            self.broken.push(self.cells.len());
        }
        self.cells.push(names::tidy(&anstream::adapter::strip_str(raw).to_string()));
        Ok(())
    }

    /// Adds a cell whose formula has no saved value.
    pub(super) fn push_unsaved(&mut self, allowance: &mut Allowance) -> Result<(), String> {
        self.unsaved.push(self.cells.len());
        self.push("", allowance)
    }

    /// The cells in `columns`, with spaces between them.
    pub(super) fn joined(&self, columns: &[usize]) -> String {
        let cells = columns.iter().filter_map(|&at| self.cells.get(at));
        names::tidy(&Vec::from_iter(cells.map(String::as_str)).join(" "))
    }

    /// What a spreadsheet calls its cell in column `at`, such as `B7`.
    pub(super) fn reference(&self, at: usize) -> String {
        let digits = std::iter::successors(Some(at), |rest| (rest / 26).checked_sub(1));
        let letters = Vec::from_iter(digits.map(|digit| char::from(b'A' + (digit % 26) as u8)));
        String::from_iter(letters.iter().rev()) + &self.line.to_string()
    }

    /// The cells that aren't empty.
    pub(super) fn filled(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().map(String::as_str).filter(|cell| !cell.is_empty())
    }

    pub(super) fn is_empty(&self) -> bool {
        self.filled().next().is_none() && self.unsaved.is_empty()
    }

    pub(super) fn is_one_cell(&self) -> bool {
        self.filled().count() == 1
    }

    /// Whether its cell in column `at` has text, or a formula that may give some.
    pub(super) fn has_content(&self, at: usize) -> bool {
        !self.cells[at].is_empty() || self.has_unsaved_formula(at)
    }

    pub(super) fn has_line_break(&self, at: usize) -> bool {
        self.broken.contains(&at)
    }

    pub(super) fn has_unsaved_formula(&self, at: usize) -> bool {
        self.unsaved.binary_search(&at).is_ok()
    }
}

/// The memory that is left for cells.
pub(super) struct Allowance(usize);

impl Allowance {
    pub(super) fn new(limits: ReadLimits) -> Self {
        Self(limits.most(MOST_BYTES))
    }

    /// Pays for a cell with this many bytes of text.
    pub(super) fn spend(&mut self, bytes: usize) -> Result<(), String> {
        let left = self.0.checked_sub(CELL_BYTES + bytes);
        self.0 = left.ok_or_else(|| format!("it has too many cells for a roster; {ADVICE}"))?;
        Ok(())
    }
}
