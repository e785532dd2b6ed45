//! Finding a roster's header, under any titles and notes.

use super::headings::{Rank, best_rank, listed, meaning, plain};
use super::table::TableRecord;

/// How many rows from the top may be titles and notes, above the header.
pub(super) const ROWS_SEARCHED: usize = 200;

pub(super) struct Header {
    /// Its index among the records.
    pub(super) row: usize,
    pub(super) rank: Rank,
    /// Whether the rows above it could have been entrants.
    pub(super) may_skip_entrants: bool,
}

/// The header among `records`: the first row that could be one, unless a later row is more like it.
pub(super) fn find(records: &[TableRecord], wanted: &[String]) -> Option<Header> {
    let mut candidates =
        records.iter().take(ROWS_SEARCHED).enumerate().filter_map(|(row, record)| {
            Some(Header { row, rank: rank_of(record, wanted)?, may_skip_entrants: false })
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
    header.may_skip_entrants = header.row > first_row + 1 || (header.row > 0 && may_be_a_name);
    Some(header)
}

/// Whether `later` is the real header, and `earlier` only a title or a note such as "Name, Winter Cup".
fn supersedes(later: &Header, earlier: &Header, records: &[TableRecord]) -> bool {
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

/// How good a header `record` is, if it has all the `wanted` headings or, when none is wanted, a usual one.
fn rank_of(record: &TableRecord, wanted: &[String]) -> Option<Rank> {
    if wanted.is_empty() {
        return best_rank(&Vec::from_iter(record.cells.iter().map(|heading| meaning(heading))));
    }
    wanted
        .iter()
        .all(|heading| !columns_headed(record, heading).is_empty())
        .then_some(Rank::Certain)
}

/// The columns that have `heading` exactly or, if none has, apart from case and punctuation.
pub(super) fn columns_headed(headings: &TableRecord, heading: &str) -> Vec<usize> {
    let like = |is_same: &dyn Fn(&str) -> bool| {
        Vec::from_iter((0..headings.cells.len()).filter(|&at| is_same(&headings.cells[at])))
    };
    let (exact, loosely) = (like(&|cell| cell == heading), plain(heading));
    if exact.is_empty() && !loosely.is_empty() {
        like(&|cell| plain(cell) == loosely)
    } else {
        exact
    }
}

/// What to say of `records`, among which no header was found.
pub(super) fn missing(records: &[TableRecord], wanted: &[String]) -> String {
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
