//! Excel's `.xlsx`, which is a zip of XML files.

use std::error::Error;
use std::io::{self, Cursor, Read};

use calamine::{Data, Reader, SheetType, SheetVisible, Xlsx};
use latehome_shared::limits::{self, ADVICE};
use zip::{ZipArchive, ZipWriter};

use super::table::{Allowance, Record};

/// The most bytes of XML, once they are unpacked.
const MOST_UNPACKED: usize = 32 << 20;
/// Parts that say only how cells look. calamine's memory for them has no bound, so it never sees them.
const LOOKS: [&str; 2] = ["styles.xml", "theme1.xml"];

pub(super) struct Sheet {
    pub(super) name: String,
    pub(super) records: Vec<Record>,
}

/// Every sheet that is shown and has something in it.
pub(super) fn read(bytes: &[u8]) -> Result<Vec<Sheet>, String> {
    let unreadable = |error: &dyn Error| {
        format!("it can't be read as an .xlsx workbook ({error}); save it as CSV")
    };
    let Some(trimmed) = trimmed(bytes).map_err(|error| unreadable(&*error))? else {
        return Err(format!("it unpacks to over {} MiB; {ADVICE}", MOST_UNPACKED >> 20));
    };
    let mut workbook = Xlsx::new(Cursor::new(trimmed)).map_err(|error| unreadable(&error))?;
    let shown = workbook.sheets_metadata().iter().filter(|sheet| {
        sheet.visible == SheetVisible::Visible && sheet.typ == SheetType::WorkSheet
    });
    let (mut sheets, mut allowance) = (Vec::new(), Allowance::new());
    for name in Vec::from_iter(shown.map(|sheet| sheet.name.clone())) {
        // One cell at a time, since a whole range has room for every cell between its corners.
        let mut cells =
            workbook.worksheet_cells_reader(&name).map_err(|error| unreadable(&error))?;
        let mut records = Vec::new();
        while let Some(cell) = cells.next_cell().map_err(|error| unreadable(&error))? {
            let (row, column) = cell.get_position();
            let text = Data::from(cell.get_value().clone()).to_string();
            if !text.trim().is_empty() {
                place(&mut records, row as usize + 1, column as usize, &text, &mut allowance)?;
            }
        }
        records.retain(|record| !record.is_empty());
        // A sheet has no last column, so no cell is beyond it.
        let width = records.iter().map(|record| record.cells.len()).max().unwrap_or(0);
        for record in &mut records {
            (record.cells.len()..width).try_for_each(|_| record.push("", &mut allowance))?;
        }
        sheets.extend((!records.is_empty()).then_some(Sheet { name, records }));
    }
    Ok(sheets)
}

/// Adds a cell, which comes after all those in `records`.
fn place(
    records: &mut Vec<Record>,
    line: usize,
    column: usize,
    text: &str,
    allowance: &mut Allowance,
) -> Result<(), String> {
    let last_line = records.last().map_or(0, |record| record.line);
    let mut record = records
        .pop_if(|record| record.line == line)
        .unwrap_or_else(|| Record::new(line, line > last_line + 1));
    (record.cells.len()..column).try_for_each(|_| record.push("", allowance))?;
    record.push(text, allowance)?;
    records.push(record);
    Ok(())
}

/// The same workbook with only the parts that hold its cells, unless they are too large. A part's
/// stated size may be a lie, so each is unpacked to measure it.
fn trimmed(bytes: &[u8]) -> Result<Option<Vec<u8>>, Box<dyn Error>> {
    let mut archive = ZipArchive::new(Cursor::new(bytes))?;
    let mut kept = ZipWriter::new(Cursor::new(Vec::new()));
    let mut room = limits::limit(MOST_UNPACKED) as u64;
    for index in 0..archive.len() {
        let part = archive.by_index(index)?;
        let name = part.name()?.to_lowercase();
        let is_xml = name.ends_with(".xml") || name.ends_with(".rels");
        if !is_xml || LOOKS.iter().any(|look| name.ends_with(look)) {
            continue;
        }
        let packed = part.compressed_size();
        room = room.saturating_sub(io::copy(&mut part.take(room), &mut io::sink())?.max(packed));
        if room == 0 {
            return Ok(None);
        }
        kept.raw_copy_file(archive.by_index_raw(index)?)?;
    }
    Ok(Some(kept.finish()?.into_inner()))
}
