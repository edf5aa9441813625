//! A sheet's cells as comma-separated text, a line for each row.

use std::collections::BTreeMap;
use std::ops::Range;

use calamine::{Data, Dimensions};
use rosenblatt_text::{message, refuse};

use crate::limits::{SHEET_CELLS, WORKBOOK_BYTES};
use crate::vocabulary::is_sheet_error;
use crate::{DecimalMark, Error, Result};

/// What stands for a formula that has no saved value.
pub(super) const UNSAVED: &str = "=formula";
const SECONDS_A_DAY: f64 = 86_400.0;

pub(super) fn too_large() -> Error {
    Error::new(message!(
        "the workbook is past the limit of {} MiB unpacked or {SHEET_CELLS} cells; save it as CSV",
        "工作簿超过了上限（解压后 {} MiB，或 {SHEET_CELLS} 个单元格）；请另存为 CSV",
        WORKBOOK_BYTES >> 20
    ))
}

#[derive(Default)]
pub(super) struct SheetText {
    text: Vec<u8>,
    /// The mark that `--decimal` gives, which the numbers are then written with.
    mark: Option<DecimalMark>,
    last: Option<(u32, u32)>,
    widest: u64,
    /// The cells that are merged with some below them, and the last row of each.
    merges: BTreeMap<(u32, u32), u32>,
    /// By column, the first row, last row and text of the latest such cell.
    merged: BTreeMap<u32, (u32, u32, String)>,
    /// Cells are repeated only from the first row with a number on, so never in the header.
    first_number: Option<u32>,
}

impl SheetText {
    pub fn new(mark: Option<DecimalMark>, merges: &[Dimensions]) -> Self {
        let in_one_column = merges.iter().filter(|it| it.start.1 == it.end.1);
        Self {
            mark,
            merges: in_one_column.map(|it| (it.start, it.end.0)).collect(),
            ..Self::default()
        }
    }

    /// Adds a cell that comes after all the others.
    pub fn push(&mut self, at @ (row, column): (u32, u32), value: Data) -> Result<()> {
        if matches!(value, Data::Int(_) | Data::Float(_)) {
            self.first_number.get_or_insert(row);
        }
        let Some(text) = cell_text(value, self.mark) else { return Ok(()) };
        match self.last {
            Some(last) if last >= at => refuse!(
                "the sheet's cells are out of order; save it again",
                "工作表的单元格顺序错乱；请重新保存"
            ),
            Some(last) if last.0 == row => self.repeat_merged(row, last.1 + 1..column)?,
            _ => self.end_row().and_then(|()| self.repeat_merged(row, 0..column))?,
        }
        self.write(at, &text)?;
        self.merged.extend(self.merges.get(&at).map(|&end| (column, (row, end, text))));
        Ok(())
    }

    pub fn finish(mut self) -> Result<Vec<u8>> {
        self.end_row().map(|()| self.text)
    }

    fn end_row(&mut self) -> Result<()> {
        self.last.map_or(Ok(()), |(row, column)| self.repeat_merged(row, column + 1..u32::MAX))
    }

    /// Writes the merged cells that reach down into these empty columns of a row.
    fn repeat_merged(&mut self, row: u32, columns: Range<u32>) -> Result<()> {
        let Some(first) = self.first_number.filter(|_| !self.merged.is_empty()) else {
            return Ok(());
        };
        let reaching =
            self.merged.range(columns).filter(|(_, (top, end, _))| first <= *top && row <= *end);
        let cells: Vec<_> = reaching.map(|(&column, (.., text))| (column, text.clone())).collect();
        cells.into_iter().try_for_each(|(column, text)| self.write((row, column), &text))
    }

    fn write(&mut self, (row, column): (u32, u32), text: &str) -> Result<()> {
        self.widest = self.widest.max(u64::from(column) + 1);
        let area = self.widest.saturating_mul(u64::from(row) + 1);
        if area > SHEET_CELLS || self.text.len() as u64 > WORKBOOK_BYTES {
            return Err(too_large());
        }
        let (last_row, last_column) = self.last.replace((row, column)).unwrap_or((0, 0));
        let gap = if row == last_row { column - last_column } else { column };
        self.text.extend(std::iter::repeat_n(b'\n', (row - last_row) as usize));
        self.text.extend(std::iter::repeat_n(b',', gap as usize));
        self.text.extend(text.as_bytes());
        Ok(())
    }
}

fn cell_text(value: Data, mark: Option<DecimalMark>) -> Option<String> {
    let seconds = |seconds: f64| cell_text(Data::Float((seconds * 1e3).round() / 1e3), mark);
    let words = match value {
        Data::Empty => return None,
        Data::Int(number) => return Some(number.to_string()),
        Data::Float(number) if mark == Some(DecimalMark::Comma) => {
            as_shown(number).replace('.', ",")
        }
        Data::Float(number) => return Some(as_shown(number)),
        Data::String(text) | Data::DateTimeIso(text) => text,
        Data::DurationIso(text) => return iso_seconds(&text).map_or(Some("#NUM!".into()), seconds),
        Data::Bool(truth) => truth.to_string().to_uppercase(),
        // A time with no date is the time since midnight.
        Data::DateTime(time) if time.is_duration() || (0.0..1.0).contains(&time.as_f64()) => {
            return seconds(time.as_f64() * SECONDS_A_DAY);
        }
        Data::DateTime(time) if (0.0..3e6).contains(&time.as_f64()) => {
            let (year, month, day, hour, minute, second, _) = time.to_ymd_hms_milli();
            let clock = format!(" {hour:02}:{minute:02}:{second:02}");
            format!("{year}-{month:02}-{day:02}{}", clock.trim_end_matches(" 00:00:00"))
        }
        Data::DateTime(_) => "#NUM!".into(),
        Data::Error(error) => {
            Some(error.to_string()).filter(|it| is_sheet_error(it)).unwrap_or("#VALUE!".into())
        }
    };
    let words = words.trim().replace(['\n', '\r'], " ").replace('"', "\"\"");
    (!words.is_empty()).then(|| format!("\"{words}\""))
}

/// The seconds in a duration such as `PT1H30M00S`.
fn iso_seconds(text: &str) -> Option<f64> {
    let (sign, parts) = text.split_once('P')?;
    let units = [('D', SECONDS_A_DAY), ('H', 3600.0), ('M', 60.0), ('S', 1.0)];
    let seconds = |part: &str| {
        let amount = |&(unit, seconds): &(char, f64)| {
            Some(part.strip_suffix(unit)?.parse::<f64>().ok()? * seconds)
        };
        units.iter().find_map(amount)
    };
    let total: Option<f64> =
        parts.replace('T', "").split_inclusive(char::is_alphabetic).map(seconds).sum();
    total.map(|total| if sign == "-" { -total } else { total })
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
