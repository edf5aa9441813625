//! A workbook's sheet as comma-separated text, so that one reader serves both.

mod cells;

use std::collections::BTreeMap;
use std::fmt::Display;
use std::io::{self, BufReader, Cursor, Read};

use calamine::{
    CellType, Data, Ods, Range, Reader, SheetType, SheetVisible, Sheets, Xls, Xlsb, Xlsx,
};
use quick_xml::events::Event;
use rosenblatt_text::number::half_width;
use rosenblatt_text::{message, refuse};

use self::cells::{SheetText, UNSAVED, too_large};
use crate::error::{listed, quoted};
use crate::grid::Grid;
use crate::limits::WORKBOOK_BYTES;
use crate::text::{Record, Records};
use crate::vocabulary::{Vocabulary, printable};
use crate::{Delimiter, Error, Note, ReadOptions, Result};

const COMMAS: Delimiter = Delimiter::Byte(b',');
const ZIP: &[u8] = b"PK\x03\x04";
/// How an .xls file starts, and any workbook with a password.
const COMPOUND: &[u8] = b"\xd0\xcf\x11\xe0";

struct Workbook<'a> {
    sheets: Sheets<Cursor<&'a [u8]>>,
    facts: XlsxFacts,
}

/// What an xlsx file says of itself, and calamine does not tell.
#[derive(Default)]
struct XlsxFacts {
    /// The name of each table that ends in a row of totals, and that row's number.
    totals: Vec<(String, u32)>,
    /// Whether it was written by a program that cannot work out formulas. Some such save each as 0.
    is_uncalculated: bool,
    /// calamine finds merged cells only by parsing a sheet twice, so it is asked only if need be.
    has_merges: bool,
}

pub(crate) fn recognise(start: &[u8]) -> bool {
    start.starts_with(ZIP) || start.starts_with(COMPOUND)
}

pub(crate) fn sheet_as_text(
    source: impl Read,
    options: &ReadOptions,
    notes: &mut Vec<Note>,
) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source.take(WORKBOOK_BYTES + 1).read_to_end(&mut bytes)?;
    let mut workbook = Workbook::open(&bytes)?;
    let mut sheets = workbook.sheets.sheets_metadata().to_vec();
    sheets.retain(|sheet| sheet.typ == SheetType::WorkSheet);

    if let Some(wanted) = &options.sheet {
        let names = Vocabulary::of(sheets.iter().map(|sheet| &sheet.name));
        let at =
            names.find(wanted).or_else(|| half_width(wanted).parse::<usize>().ok()?.checked_sub(1));
        let Some(sheet) = at.and_then(|at| sheets.get(at)) else {
            let names = listed(names.names().iter().map(quoted));
            refuse!(
                "there is no sheet {}; --sheet takes one of {}",
                "没有工作表 {}；--sheet 可以是 {}",
                quoted(wanted),
                names
            );
        };
        return workbook.text_of(&sheet.name, options, notes);
    }
    sheets.retain(|sheet| sheet.visible == SheetVisible::Visible);
    let mut names: Vec<_> = sheets.into_iter().map(|sheet| sheet.name).collect();
    for at in 0..names.len() {
        let mut of_sheet = Vec::new();
        let text = workbook.text_of(&names[at], options, &mut of_sheet)?;
        // A cover sheet has a few lines of one cell each.
        let has_cells = |row: &Record| COMMAS.cells(row.text).filter(|c| !c.is_empty()).count() > 1;
        if names.len() == 1 || Records::lines(&text).filter(has_cells).nth(1).is_some() {
            let sheet = names.remove(at);
            notes.extend((!names.is_empty()).then_some(Note::SheetChosen { sheet, others: names }));
            notes.extend(of_sheet);
            return Ok(text);
        }
    }
    refuse!(
        "no sheet holds a table; pick one of {} with --sheet",
        "没有哪个工作表含有表格；请用 --sheet 从 {} 中选一个",
        listed(names.iter().map(quoted))
    )
}

/// Refuses a formula with no saved value in any column that is read.
pub(crate) fn require_saved_values(grid: &Grid) -> Result<()> {
    let mut words = (0..grid.width()).flat_map(|slot| grid.words(slot));
    let Some(word) = words.find(|word| word.text == UNSAVED) else { return Ok(()) };
    let message = message!(
        "the cell holds a formula with no saved value; open the workbook in a spreadsheet program \
         and save it, or leave out the column with --ignore",
        "单元格中的公式没有保存计算结果；请用电子表格软件打开并保存，或用 --ignore 去掉这一列"
    );
    Err(grid.fault(word.first_row, word.slot, message))
}

/// The libraries give their `cause` only in English.
fn damaged(cause: impl Display) -> Error {
    let cause = printable(&cause.to_string());
    Error::new(message!(
        "this is not a readable workbook ({cause}); unpack it if it is an archive, remove any \
         password, or save it as .xlsx or CSV",
        "无法作为工作簿读取；如果是压缩包请先解压，如果设了密码请去掉，或另存为 .xlsx 或 CSV"
    ))
}

impl<'a> Workbook<'a> {
    fn open(bytes: &'a [u8]) -> Result<Self> {
        let mut left = WORKBOOK_BYTES.checked_sub(bytes.len() as u64).ok_or_else(too_large)?;
        let (file, mut facts) = (Cursor::new(bytes), XlsxFacts::default());
        if bytes.starts_with(COMPOUND) {
            return Ok(Self { sheets: Sheets::Xls(Xls::new(file).map_err(damaged)?), facts });
        }
        // The unpacked size is checked before any of it is held in memory.
        let mut archive = zip::ZipArchive::new(file.clone()).map_err(damaged)?;
        for index in 0..archive.len() {
            let part = archive.by_index(index).map_err(damaged)?;
            let (stated, name) = (part.size(), part.name_raw().to_owned());
            left = left.checked_sub(stated).ok_or_else(too_large)?;
            let mut part = part.take(stated + 1);
            if name.starts_with(b"xl/tables/") || name == b"xl/workbook.xml" {
                facts.read(&mut part);
            }
            facts.has_merges |= holds(&mut part, b"mergeCell").map_err(damaged)?;
            if part.limit() == 0 {
                return Err(damaged("a part is longer than it claims"));
            }
        }
        let sheets = if archive.index_for_name("content.xml").is_some() {
            Sheets::Ods(Ods::new(file).map_err(damaged)?)
        } else if archive.index_for_name("xl/workbook.bin").is_some() {
            Sheets::Xlsb(Xlsb::new(file).map_err(damaged)?)
        } else {
            Sheets::Xlsx(Xlsx::new(file).map_err(damaged)?)
        };
        Ok(Self { sheets, facts })
    }

    fn text_of(
        &mut self,
        name: &str,
        options: &ReadOptions,
        notes: &mut Vec<Note>,
    ) -> Result<Vec<u8>> {
        let merges = match &mut self.sheets {
            Sheets::Xlsx(it) if self.facts.has_merges => it.merge_cells_by_sheet_name(name).ok(),
            Sheets::Xls(it) => it.merge_cells_by_sheet_name(name).ok(),
            _ => None,
        };
        let mut sheet = SheetText::new(options.decimal, &merges.unwrap_or_default());
        let unsaved = || Data::String(UNSAVED.into());
        let Sheets::Xlsx(xlsx) = &mut self.sheets else {
            let values = self.sheets.worksheet_range(name).map_err(damaged)?;
            let formulas = self.sheets.worksheet_formula(name).unwrap_or_default();
            let given = used_cells(&values).filter(|&(_, value)| value != "");
            let mut cells = BTreeMap::from_iter(given.map(|(at, value)| (at, value.clone())));
            // A formula may well give "", but if none has a value then none was saved.
            if !used_cells(&formulas).any(|(at, _)| cells.contains_key(&at)) {
                cells.extend(used_cells(&formulas).map(|(at, _)| (at, unsaved())));
            }
            cells.into_iter().try_for_each(|(at, value)| sheet.push(at, value))?;
            return sheet.finish();
        };

        let mut totals = Vec::new();
        if !self.facts.totals.is_empty() {
            xlsx.load_tables().map_err(damaged)?;
            let tables = xlsx.table_names_in_sheet(name);
            let of_sheet = self.facts.totals.iter().filter(|(table, _)| tables.contains(&table));
            totals.extend(of_sheet.map(|&(_, row)| row));
        }
        notes.extend(totals.iter().map(|&row| Note::TotalsLeftOut { row: row as usize }));
        let mut cells = xlsx.worksheet_cells_reader(name).map_err(damaged)?;
        while let Some(cell) = cells.next_cell_with_formula_metadata().map_err(damaged)? {
            let value = match (Data::from(cell.value), cell.formula.is_some()) {
                _ if totals.contains(&cell.pos.0.saturating_add(1)) => continue,
                (Data::Empty, true) => unsaved(),
                (Data::Float(0.0), true) if self.facts.is_uncalculated => unsaved(),
                (value, _) => value,
            };
            sheet.push(cell.pos, value)?;
        }
        sheet.finish()
    }
}

/// Reads a part to its end, in little memory, and tells whether the word is in it.
fn holds(mut part: impl Read, word: &[u8]) -> io::Result<bool> {
    let (mut piece, mut found) = (Vec::new(), false);
    while part.by_ref().take(64 << 10).read_to_end(&mut piece)? > 0 {
        found |= memchr::memmem::find(&piece, word).is_some();
        piece.drain(..piece.len().saturating_sub(word.len()));
    }
    Ok(found)
}

/// The cells that are not empty, each with its row and column in the sheet.
fn used_cells<T: CellType>(range: &Range<T>) -> impl Iterator<Item = ((u32, u32), &T)> {
    let (top, left) = range.start().unwrap_or_default();
    range.used_cells().map(move |(row, column, it)| ((top + row as u32, left + column as u32), it))
}

impl XlsxFacts {
    /// Reads one part of the file. Faulty XML is left for calamine to refuse.
    fn read(&mut self, part: impl Read) {
        let (mut xml, mut buffer) =
            (quick_xml::Reader::from_reader(BufReader::new(part)), Vec::new());
        while let Ok(event) = xml.read_event_into(&mut buffer) {
            let element = match event {
                Event::Start(element) | Event::Empty(element) => element,
                Event::Eof => break,
                _ => continue,
            };
            let value = |name| Some(element.try_get_attribute(name).ok()??.value.to_string());
            self.is_uncalculated |= value("fullCalcOnLoad").is_some_and(|it| it == "1");
            if value("totalsRowCount").is_some_and(|count| count != "0") {
                let last_row =
                    |cells: String| cells.rsplit(char::is_alphabetic).next()?.parse().ok();
                self.totals.extend(value("displayName").zip(value("ref").and_then(last_row)));
            }
        }
    }
}
