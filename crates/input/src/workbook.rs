//! An xlsx sheet as comma-separated text, a line for each row, so that one reader serves both.

use std::fmt::Display;
use std::io::{self, Cursor, Read};

use calamine::{DataRef, Reader, SheetType, SheetVisible, Xlsx};

use crate::error::{listed, quoted, refuse};
use crate::limits::{SHEET_CELLS, WORKBOOK_BYTES};
use crate::text::cells::Dialect;
use crate::text::records::{Record, Records};
use crate::vocabulary::Vocabulary;
use crate::{DecimalMark, Delimiter, Error, Note, ReadOptions, Result};

const COMMAS: Dialect = Dialect { delimiter: Delimiter::Byte(b','), arff: false };

type Workbook<'a> = Xlsx<Cursor<&'a [u8]>>;

pub(crate) fn sheet_as_text(
    source: impl Read,
    options: &ReadOptions,
    notes: &mut Vec<Note>,
) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source.take(WORKBOOK_BYTES + 1).read_to_end(&mut bytes)?;
    require_bounded(&bytes)?;
    let mut workbook = Xlsx::new(Cursor::new(&bytes[..])).map_err(damaged)?;
    let mut sheets = workbook.sheets_metadata().to_vec();
    sheets.retain(|sheet| sheet.typ == SheetType::WorkSheet);

    if let Some(wanted) = &options.sheet {
        let names = Vocabulary::of(sheets.iter().map(|sheet| sheet.name.clone()));
        let at = names.find(wanted).or_else(|| wanted.parse::<usize>().ok()?.checked_sub(1));
        let Some(sheet) = at.and_then(|at| sheets.get(at)) else {
            let names = listed(names.names().iter().map(quoted));
            refuse!("there is no sheet {}; --sheet takes one of {names}", quoted(wanted));
        };
        return text_of(&mut workbook, &sheet.name, options);
    }
    sheets.retain(|sheet| sheet.visible == SheetVisible::Visible);
    let mut names: Vec<_> = sheets.into_iter().map(|sheet| sheet.name).collect();
    for at in 0..names.len() {
        let text = text_of(&mut workbook, &names[at], options)?;
        // A cover sheet has a few lines of one cell each.
        let has_cells = |row: &Record| COMMAS.cells(row.text).filter(|c| !c.is_empty()).count() > 1;
        if names.len() == 1 || Records::lines(&text).filter(has_cells).nth(1).is_some() {
            let sheet = names.remove(at);
            notes.extend((!names.is_empty()).then_some(Note::SheetChosen { sheet, others: names }));
            return Ok(text);
        }
    }
    refuse!("no sheet holds a table; pick one of {} with --sheet", listed(names.iter().map(quoted)))
}

fn damaged(cause: impl Display) -> Error {
    Error::new(format!(
        "this is a zip file but not a readable xlsx workbook ({cause}); \
         unpack it, or save it as .xlsx or CSV"
    ))
}

fn too_large() -> Error {
    Error::new(format!(
        "the workbook is past the limit of {} MiB unpacked or {SHEET_CELLS} cells; save it as CSV",
        WORKBOOK_BYTES >> 20
    ))
}

/// Checks the unpacked size before any of it is held in memory.
fn require_bounded(bytes: &[u8]) -> Result<()> {
    let mut left = WORKBOOK_BYTES.checked_sub(bytes.len() as u64).ok_or_else(too_large)?;
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    for index in 0..archive.len() {
        let part = archive.by_index(index).map_err(damaged)?;
        let stated = part.size();
        left = left.checked_sub(stated).ok_or_else(too_large)?;
        if io::copy(&mut part.take(stated + 1), &mut io::sink()).map_err(damaged)? > stated {
            return Err(damaged("a part is longer than it claims"));
        }
    }
    Ok(())
}

fn text_of(workbook: &mut Workbook, sheet: &str, options: &ReadOptions) -> Result<Vec<u8>> {
    let mut cells = workbook.worksheet_cells_reader(sheet).map_err(damaged)?;
    let mut text = Vec::new();
    let (mut last, mut widest) = (None, 0);
    while let Some(cell) = cells.next_cell().map_err(damaged)? {
        let Some(value) = cell_text(cell.get_value(), options) else { continue };
        let (row, column) = cell.get_position();
        if last.is_some_and(|last| last >= (row, column)) {
            return Err(damaged("its cells are out of order"));
        }
        widest = widest.max(u64::from(column) + 1);
        let area = widest.saturating_mul(u64::from(row) + 1);
        if area > SHEET_CELLS || text.len() as u64 > WORKBOOK_BYTES {
            return Err(too_large());
        }
        let (last_row, last_column) = last.unwrap_or((0, 0));
        let gap = if row == last_row { column - last_column } else { column };
        text.extend(std::iter::repeat_n(b'\n', (row - last_row) as usize));
        text.extend(std::iter::repeat_n(b',', gap as usize));
        text.extend(value.as_bytes());
        last = Some((row, column));
    }
    Ok(text)
}

fn cell_text(value: &DataRef, options: &ReadOptions) -> Option<String> {
    let words = match value {
        DataRef::Empty => return None,
        DataRef::Int(number) => return Some(number.to_string()),
        DataRef::Float(number) if options.decimal == Some(DecimalMark::Comma) => {
            as_shown(*number).replace('.', ",")
        }
        DataRef::Float(number) => return Some(as_shown(*number)),
        DataRef::SharedString(text) => text.to_string(),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => {
            text.clone()
        }
        DataRef::Bool(truth) => truth.to_string().to_uppercase(),
        DataRef::DateTime(time) if (0.0..3e6).contains(&time.as_f64()) => {
            let (year, month, day, hour, minute, second, _) = time.to_ymd_hms_milli();
            let clock = format!(" {hour:02}:{minute:02}:{second:02}");
            format!("{year}-{month:02}-{day:02}{}", clock.trim_end_matches(" 00:00:00"))
        }
        DataRef::DateTime(_) => "#NUM!".into(),
        DataRef::Error(error) => error.to_string(),
    };
    let words = words.trim().replace(['\n', '\r'], " ").replace('"', "\"\"");
    (!words.is_empty()).then(|| format!("\"{words}\""))
}

/// A formula's 0.1 + 0.2 is stored as 0.30000000000000004, but shown and exported as 0.3.
fn as_shown(number: f64) -> String {
    let stored = number.to_string();
    if stored.rsplit_once('.').is_some_and(|(_, places)| places.len() == 3) {
        // 1.2340 cannot be taken for a number with grouped thousands.
        return stored + "0";
    }
    if stored.len() <= 16 || number.fract() == 0.0 {
        return stored;
    }
    let shown = format!("{number:.14e}");
    if shown.contains("0000e") { shown } else { stored }
}
