//! Excel's `.xlsx`, which is a zip of XML files.

use std::error::Error;
use std::io::{self, Cursor, Read};

use calamine::{Data, DataRef, Reader, SheetType, SheetVisible, Xlsx};
use latehome_shared::limits::{ADVICE, ReadLimits};
use xmlparser::{Token, Tokenizer};
use zip::{ZipArchive, ZipWriter};

use super::table::{Allowance, TableRecord};

/// The most bytes of XML, once they are unpacked.
const MOST_UNPACKED: usize = 32 << 20;
/// Parts that say only how cells look. calamine's memory for them has no bound, so it never sees them.
const LOOKS: [&str; 2] = ["styles.xml", "theme1.xml"];

pub(super) struct Sheet {
    pub(super) name: String,
    pub(super) records: Vec<TableRecord>,
    /// Its place among all of the workbook's sheets.
    index: usize,
}

impl Sheet {
    /// Marks the rows that are hidden in `workbook`, from which it was read. calamine doesn't report them.
    pub(super) fn mark_hidden_rows(&mut self, workbook: &[u8]) {
        let Some(xml) = self.xml(workbook) else { return };
        let mut line = 0_usize;
        for [number, hidden] in tags(&xml, "row", ["r", "hidden"]) {
            line = number.parse().unwrap_or(line.saturating_add(1));
            if let Ok(found) = self.records.binary_search_by_key(&line, |record| record.line) {
                self.records[found].is_hidden = matches!(hidden, "1" | "true");
            }
        }
    }

    /// Its part of `workbook`, to which the list of sheets and then the list of links lead.
    fn xml(&self, workbook: &[u8]) -> Option<String> {
        let mut archive = ZipArchive::new(Cursor::new(workbook)).ok()?;
        let mut part = |ending: &str| {
            let index = archive
                .file_names()
                .position(|name| name.is_ok_and(|name| name.ends_with(ending)))?;
            io::read_to_string(archive.by_index(index).ok()?.take(MOST_UNPACKED as u64)).ok()
        };
        let (sheets, links) = (part("workbook.xml")?, part("workbook.xml.rels")?);
        let [id] = tags(&sheets, "sheet", ["id"]).nth(self.index)?;
        let [_, target] =
            tags(&links, "Relationship", ["Id", "Target"]).find(|link| link[0] == id)?;
        part(target.trim_start_matches('/'))
    }
}

/// For each tag called `name` in `xml`, its values for `attributes`. A missing one is empty.
fn tags<'a, const N: usize>(
    xml: &'a str,
    name: &str,
    attributes: [&str; N],
) -> impl Iterator<Item = [&'a str; N]> {
    let mut open = None;
    Tokenizer::from(xml).map_while(Result::ok).filter_map(move |token| {
        match token {
            Token::ElementStart { local, .. } if local == name => open = Some([""; N]),
            Token::Attribute { local, value, .. } => {
                open.as_mut()?[attributes.iter().position(|&wanted| local == wanted)?] =
                    value.as_str();
            }
            Token::ElementEnd { .. } => return open.take(),
            _ => {}
        }
        None
    })
}

/// Every sheet that is shown and has something in it.
pub(super) fn read(bytes: &[u8], limits: ReadLimits) -> Result<Vec<Sheet>, String> {
    let unreadable = |error: &dyn Error| {
        format!("it can't be read as an .xlsx workbook ({error}); save it as CSV")
    };
    let Some(trimmed) = trimmed(bytes, limits).map_err(|error| unreadable(&*error))? else {
        return Err(format!("it unpacks to over {} MiB; {ADVICE}", MOST_UNPACKED >> 20));
    };
    let mut workbook = Xlsx::new(Cursor::new(trimmed)).map_err(|error| unreadable(&error))?;
    let shown = workbook.sheets_metadata().iter().enumerate().filter(|(_, sheet)| {
        sheet.visible == SheetVisible::Visible && sheet.typ == SheetType::WorkSheet
    });
    let (mut sheets, mut allowance) = (Vec::new(), Allowance::new(limits));
    for (index, name) in Vec::from_iter(shown.map(|(index, sheet)| (index, sheet.name.clone()))) {
        // One cell at a time, since a whole range has room for every cell between its corners.
        let mut cells =
            workbook.worksheet_cells_reader(&name).map_err(|error| unreadable(&error))?;
        let mut records = Vec::new();
        while let Some(cell) =
            cells.next_cell_with_formula_metadata().map_err(|error| unreadable(&error))?
        {
            let (line, column) = (cell.pos.0 as usize + 1, cell.pos.1 as usize);
            let is_unsaved = cell.formula.is_some() && cell.value == DataRef::Empty;
            let text = Data::from(cell.value).to_string();
            if is_unsaved || !text.trim().is_empty() {
                place(&mut records, line, column, (!is_unsaved).then_some(&text), &mut allowance)?;
            }
        }
        records.retain(|record| !record.is_empty());
        // A sheet has no last column, so no cell is beyond it.
        let width = records.iter().map(|record| record.cells.len()).max().unwrap_or(0);
        for record in &mut records {
            (record.cells.len()..width).try_for_each(|_| record.push("", &mut allowance))?;
        }
        sheets.extend((!records.is_empty()).then_some(Sheet { name, records, index }));
    }
    Ok(sheets)
}

/// Adds a cell after all those in `records`. A formula with no saved value has no `text`.
fn place(
    records: &mut Vec<TableRecord>,
    line: usize,
    column: usize,
    text: Option<&str>,
    allowance: &mut Allowance,
) -> Result<(), String> {
    let last_line = records.last().map_or(0, |record| record.line);
    let mut record = records
        .pop_if(|record| record.line == line)
        .unwrap_or_else(|| TableRecord::new(line, line > last_line + 1));
    (record.cells.len()..column).try_for_each(|_| record.push("", allowance))?;
    match text {
        Some(text) => record.push(text, allowance)?,
        None => record.push_unsaved(allowance)?,
    }
    records.push(record);
    Ok(())
}

/// The same workbook with only the parts that hold its cells, unless they are too large. A part's
/// stated size may be a lie, so each is unpacked to measure it.
fn trimmed(bytes: &[u8], limits: ReadLimits) -> Result<Option<Vec<u8>>, Box<dyn Error>> {
    let mut archive = ZipArchive::new(Cursor::new(bytes))?;
    let mut kept = ZipWriter::new(Cursor::new(Vec::new()));
    let mut room = limits.most(MOST_UNPACKED) as u64;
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
