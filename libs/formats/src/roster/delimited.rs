//! Text whose cells are parted by commas, semicolons, tabs or bars.

use csv::ReaderBuilder;
use latehome_shared::limits::ReadLimits;

use super::header;
use super::table::{Allowance, Table, TableRecord};

/// Where two delimiters read a file equally well, the later one is taken.
const DELIMITERS: [u8; 4] = *b"|\t;,";
/// Added as a last line. If it doesn't come out as a row of its own, a quote was left open.
const SENTINEL: &str = "\0";

/// Reads `text` with the delimiter that finds the best header, or failing that the most columns.
pub(super) fn read(text: &str, wanted: &[String], limits: ReadLimits) -> Result<Table, String> {
    let mut merits = Vec::new();
    for delimiter in DELIMITERS {
        let top = read_with(text, delimiter, header::ROWS_SEARCHED, limits)?.records;
        let merit = match header::find(&top, wanted) {
            Some(header) => (Some(header.rank), top[header.row].cells.len()),
            None => (None, top.iter().map(|record| record.cells.len()).max().unwrap_or(0)),
        };
        merits.push((merit, delimiter));
    }
    let best = merits.into_iter().max_by_key(|&(merit, _)| merit);
    read_with(text, best.map_or(b',', |(_, delimiter)| delimiter), usize::MAX, limits)
}

fn read_with(
    text: &str,
    delimiter: u8,
    most_rows: usize,
    limits: ReadLimits,
) -> Result<Table, String> {
    let text = close_up_quotes(text, delimiter.into()) + "\n" + SENTINEL;
    let mut reader = ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    let (mut table, mut allowance, mut last_was_empty) =
        (Table::default(), Allowance::new(limits), false);
    let mut cells = csv::StringRecord::new();
    while table.records.len() < most_rows && reader.read_record(&mut cells).unwrap_or(false) {
        let Some(position) = cells.position() else { continue };
        // A record's position is that of the empty lines before it.
        let after = &text.as_bytes()[position.byte() as usize..];
        let empty_lines = after.iter().take_while(|&&byte| byte == b'\n').count();
        let line = position.line() as usize + empty_lines;
        let mut record = TableRecord::new(line, last_was_empty || empty_lines > 0);
        if cells.as_slice().ends_with(SENTINEL) {
            table.open_quote = (cells.as_slice() != SENTINEL).then_some(record.line);
            break;
        }
        // Excel can be told the delimiter by a first line such as `sep=;`.
        if record.line == 1 && cells[0].starts_with("sep=") {
            continue;
        }
        cells.iter().try_for_each(|cell| record.push(cell, &mut allowance))?;
        last_was_empty = record.is_empty();
        table.records.extend((!last_was_empty).then_some(record));
    }
    Ok(table)
}

/// A typist puts a space after a comma, but to the reader a quote counts only as a cell's first byte.
fn close_up_quotes(text: &str, delimiter: char) -> String {
    let mut closed = String::with_capacity(text.len() + 2);
    for (index, stretch) in text.split('"').enumerate() {
        let (trimmed, is_outside_quotes) = (stretch.trim_end_matches(' '), index % 2 == 0);
        closed.extend((index > 0).then_some('"'));
        let ends_a_cell = is_outside_quotes && trimmed.ends_with([delimiter, '\n']);
        closed += if ends_a_cell { trimmed } else { stretch };
    }
    closed
}
