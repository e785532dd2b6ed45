//! A list of entrants, as spreadsheets and sign-up forms save it.

use std::path::Path;

use csv::{ReaderBuilder, StringRecord};
use latehome_net::names;

use crate::{FileError, disk, text};

const LARGEST: disk::SizeLimit = disk::SizeLimit::fixed(32 << 20);
const DELIMITERS: [u8; 4] = *b",;\t|";
/// Added as a last line. If it doesn't come out as a row of its own, a quote was left open.
const SENTINEL: &str = "\0";

/// One entrant.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Row {
    /// Where it is in the file, from 1.
    pub line: usize,
    /// Tidied, and not empty.
    pub name: String,
    /// The other columns that aren't empty, each with its heading.
    pub notes: Vec<(String, String)>,
}

/// The rows of the roster at `path`, and everything that is wrong with it.
pub fn read(path: &Path) -> (Vec<Row>, Vec<FileError>) {
    let text = disk::read(path, LARGEST).and_then(|bytes| {
        text::decode(&bytes)
            .ok_or_else(|| FileError::new(path, "it is not a text file").advising("save it as CSV"))
    });
    text.map_or_else(|error| (Vec::new(), vec![error]), |text| parse(path, &text))
}

fn parse(path: &Path, text: &str) -> (Vec<Row>, Vec<FileError>) {
    // The right delimiter is one that finds a header. Of those, it is the one that finds most columns.
    let readings = DELIMITERS.into_iter().rev().filter_map(|delimiter| {
        let records = records(text, delimiter);
        Some((records.iter().position(|(_, record)| record.iter().any(is_name_heading))?, records))
    });
    let Some((at, mut records)) = readings.max_by_key(|(at, records)| records[*at].1.len()) else {
        let problem = FileError::new(path, "it has no column headed \"name\"");
        return (
            Vec::new(),
            vec![problem.advising("put that word alone above the entrants' names")],
        );
    };
    let ((header_line, header), mut faults) = (records[at].clone(), Vec::new());
    let mut columns =
        header.iter().enumerate().filter(|cell| is_name_heading(cell.1)).map(|cell| cell.0);
    let column = columns.next().unwrap_or_default();
    if columns.next().is_some() {
        faults.push(FileError::in_line(
            path,
            header_line,
            "two columns are headed \"name\": rename one",
        ));
    }
    if let Some((line, _)) = records.pop().filter(|(_, last)| last.as_slice() != SENTINEL) {
        faults.push(FileError::in_line(path, line, "a quote is opened here and never closed"));
    }
    let mut rows = Vec::new();
    for (line, record) in records.into_iter().skip(at + 1) {
        match row(line, &record, &header, column) {
            Ok(row) => rows.extend(row),
            Err(problem) => faults.push(FileError::in_line(path, line, problem)),
        }
    }
    (rows, faults)
}

/// Every record, with the line that it begins on.
fn records(text: &str, delimiter: u8) -> Vec<(usize, StringRecord)> {
    let text = close_up_quotes(text, delimiter.into()) + "\n" + SENTINEL;
    let mut reader = ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    let located = reader.records().flatten().filter_map(|record| {
        // A record's position is that of the empty lines before it.
        let position = record.position()?;
        let blank =
            text.bytes().skip(position.byte() as usize).take_while(|&byte| byte == b'\n').count();
        Some((position.line() as usize + blank, record))
    });
    located.collect()
}

/// A typist puts a space after a comma, but to the reader a quote counts only as a cell's first byte.
fn close_up_quotes(text: &str, delimiter: char) -> String {
    let stretches = text.split('"').enumerate().map(|(index, stretch)| {
        let trimmed = stretch.trim_end_matches(' ');
        let is_outside_quotes = index % 2 == 0;
        if is_outside_quotes && trimmed.ends_with([delimiter, '\n']) { trimmed } else { stretch }
    });
    Vec::from_iter(stretches).join("\"")
}

/// Forms mark a heading with a colon or a star.
fn is_name_heading(cell: &str) -> bool {
    names::tidy(cell).trim_matches([' ', ':', '*', '#']).eq_ignore_ascii_case("name")
}

/// The entrant in `record`, unless it is empty or repeats the header.
fn row(
    line: usize,
    record: &StringRecord,
    header: &StringRecord,
    column: usize,
) -> Result<Option<Row>, String> {
    let cells = Vec::from_iter(record.iter().map(names::tidy));
    if cells.iter().all(String::is_empty)
        || cells.iter().cloned().eq(header.iter().map(names::tidy))
    {
        return Ok(None);
    }
    if let Some(stray) = cells.iter().skip(header.len()).find(|cell| !cell.is_empty()) {
        return Err(format!(
            "\"{stray}\" is beyond the header's last column: give it a heading, or put quotes round a cell that has a comma in it"
        ));
    }
    let name = cells.get(column).filter(|name| !name.is_empty()).ok_or("this row has no name")?;
    if record.len() < header.len() && name.chars().all(|c| c.is_ascii_punctuation()) {
        return Err(format!(
            "\"{name}\" looks like a rule or a mark, not an entrant: take the line out"
        ));
    }
    if record[column].trim().contains('\n') {
        return Err(format!("the name \"{name}\" runs over several lines: look for a stray quote"));
    }
    let others = header
        .iter()
        .zip(&cells)
        .enumerate()
        .filter(|(index, (_, cell))| *index != column && !cell.is_empty());
    let notes = others.map(|(_, (heading, cell))| (names::tidy(heading), cell.clone())).collect();
    Ok(Some(Row { line, name: name.clone(), notes }))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(bytes: &[u8]) -> (Vec<Row>, Vec<FileError>) {
        parse(Path::new("r.csv"), &text::decode(bytes).unwrap())
    }

    #[test]
    fn rosters_as_they_are_really_saved_read_as_the_clean_one() {
        let utf16 = Vec::from_iter(
            "\u{feff}club\tName\r\nA\tZoë\r\n\tLee, Bo".encode_utf16().flat_map(u16::to_le_bytes),
        );
        for saved in [
            "name,club\nZoë,A\n\"Lee, Bo\",\n".as_bytes(),
            "\u{feff}NAME;club\r\nZoë;A\r\nLee, Bo;\r\n;\r\n".as_bytes(),
            b"sep=;\nWinter Cup, by name;\n\n Name * ;club\nZo\xeb\xa0; A\n;;\n Lee,  Bo",
            "club, name\rA, Zoe\u{308}\rclub, name\r, \"Lee, Bo\",,\r".as_bytes(),
            &utf16,
        ] {
            let (rows, faults) = read(saved);
            assert_eq!(
                (Vec::from_iter(rows.iter().map(|row| &*row.name)), faults),
                (vec!["Zoë", "Lee, Bo"], vec![])
            );
            assert_eq!(rows[0].notes, [("club".to_owned(), "A".to_owned())]);
        }
    }

    #[test]
    fn what_is_ambiguous_is_refused_with_its_line() {
        for (text, words) in [
            ("name,club\nAnn,A\n-----", "line 3: \"-----\" looks like a rule"),
            ("pilot\nAnn", "r.csv: it has no column headed"),
            ("\nname,Name\nAnn,Bo", "line 2: two columns"),
            ("name\nAnn\n\n\nLee, Bo", "line 5: \"Bo\" is beyond the header's last column"),
            ("name,club\nAnn,\"two\nlines\"\n,B", "line 4: this row has no name"),
            ("name,club\nAnn,\"A\nBo,B\n", "line 2: a quote is opened here"),
            ("name\n\"Ann\nBo\"", "line 2: the name \"Ann Bo\" runs over"),
        ] {
            let faults = read(text.as_bytes()).1;
            assert!(
                faults.len() == 1 && faults[0].to_string().contains(words),
                "{text:?}: {faults:?}"
            );
        }
    }
}
