//! What shows that a row is no entrant, or may not be one.

use super::headings::plain;
use super::table::TableRecord;

/// What a spreadsheet calls a row that sums up the others.
const SUMMARIES: [&str; 7] =
    ["total", "totals", "grand total", "subtotal", "sum", "count", "average"];
/// How the words begin with which ticket shops and forms mark someone who isn't coming.
const CANCELLATIONS: [&str; 16] = [
    "cancel",
    "annul",
    "anulad",
    "anulow",
    "geannul",
    "storn",
    "abgesagt",
    "abgemeldet",
    "refund",
    "rembours",
    "reembols",
    "withdr",
    "declined",
    "expired",
    "not attending",
    "отмен",
];
/// What a column headed "Cancelled" says of someone who hasn't.
const DENIALS: [&str; 8] = ["", "0", "n", "no", "non", "nee", "nein", "false"];

/// Why the name in these `columns` of `record` can't be used.
pub(super) fn faulty_name(record: &TableRecord, columns: &[usize], name: &str) -> Option<String> {
    columns.iter().find_map(|&at| {
        let (cell, place) = (record.cells.get(at)?, || record.reference(at));
        if record.has_unsaved_formula(at) {
            Some(format!(
                "cell {} is a formula with no saved value: open the workbook in a spreadsheet, and save it again",
                place()
            ))
        } else if is_spreadsheet_error(cell) {
            Some(format!("cell {} has the error {cell} in place of a name: mend its formula", place()))
        } else {
            record.has_line_break(at).then(|| format!("the name \"{name}\" runs over several lines: look for a stray quote"))
        }
    })
}

/// Whether `cell` is like `#N/A`, `#REF!` or `#NAME?`, in any language. A CSV keeps these as text.
fn is_spreadsheet_error(cell: &str) -> bool {
    cell.strip_prefix('#').is_some_and(|code| {
        !code.contains(|c: char| c.is_lowercase() || c == ' ')
            && (code.ends_with(['!', '?']) || code.contains('/') || code == "NV")
    })
}

/// Why `record` is not an entrant under `headings`, if the `columns` of the names have this `heading`.
pub(super) fn misfit(
    record: &TableRecord,
    headings: &TableRecord,
    columns: &[usize],
    heading: &str,
) -> Option<String> {
    if let Some(stray) =
        record.cells.iter().skip(headings.cells.len()).find(|cell| !cell.is_empty())
    {
        Some(format!(
            "\"{stray}\" is beyond the header's last column: give it a heading, or put quotes round a cell that has a comma in it"
        ))
    } else if record.joined(columns).eq_ignore_ascii_case(heading) && record.filled().count() > 1 {
        Some(format!(
            "this looks like a second header, after line {}: take out whichever is not the real one",
            headings.line
        ))
    } else {
        None
    }
}

/// Why the entrant of `record` may not be meant, given their `name` and their other cells.
pub(super) fn doubt(
    record: &TableRecord,
    name: &str,
    notes: &[(String, String)],
) -> Option<String> {
    let says_cancelled = |text: &str, most_words: usize| {
        let text = plain(text);
        text.split(' ').count() <= most_words
            && CANCELLATIONS.iter().any(|start| text.starts_with(start))
    };
    let cancellation = notes.iter().find(|(heading, cell)| {
        says_cancelled(cell, 4) || (says_cancelled(heading, 2) && !DENIALS.contains(&&*plain(cell)))
    });
    let cause = if SUMMARIES.contains(&&*plain(name)) {
        "looks like a row of sums".to_owned()
    } else if let Some((heading, cell)) = cancellation {
        format!("has \"{cell}\" under \"{heading}\"")
    } else if record.is_hidden {
        "the row is hidden or filtered out".to_owned()
    } else {
        return None;
    };
    Some(format!("\"{name}\" is entered, but {cause}: if that is no entrant, delete the row"))
}
