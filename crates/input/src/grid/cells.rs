//! A file's cells before their columns have roles, held in the memory that becomes the matrix.
//!
//! Every cell is one double. A number is itself. Anything else, a missing value included, is a
//! NaN whose payload numbers an entry in the grid's list of words.

use foldhash::HashMap;
use indexmap::IndexMap;
use itertools::Itertools;
use rosenblatt_text::{Message, message, refuse};

use super::numbering::Numbering;
use super::rounded::Rounded;
use crate::error::quoted;
use crate::limits::CATEGORIES;
use crate::text::{DecimalStyle, Fraction, Wanted, any_reading, prefix, trimmed};
use crate::vocabulary::is_missing;
use crate::{ColumnName, Error, Result};

const NAN: u64 = 0x7ff8 << 48;
/// The code of a missing label or an unseen category.
pub(crate) const NONE: u32 = u32::MAX;

/// The columns of a grid that holds nothing but labels.
pub(crate) static ONE_COLUMN: [ColumnName; 1] = [ColumnName { number: 1, name: None }];

/// One spelling in one column.
pub(crate) struct Word {
    pub text: String,
    pub slot: usize,
    pub first_row: usize,
    pub count: usize,
    pub missing: bool,
}

/// A *slot* is a place among the columns that are stored, which may be fewer than the file's.
#[derive(Default)]
pub(crate) struct Grid<'a> {
    pub columns: &'a [ColumnName],
    /// In row order.
    pub cells: Vec<f64>,
    /// Each row's line.
    pub lines: Numbering,
    /// If the rows come from several files, the first row of each and its path.
    pub files: Vec<(usize, Message)>,
    /// The rows that state a weight, as ARFF's may.
    pub weights: Vec<(usize, f64)>,
    pub rounded: Rounded,
    /// In order of appearance. A key is the slot's bytes followed by the cell's.
    words: IndexMap<Vec<u8>, Word, foldhash::fast::RandomState>,
    /// The numbers of each slot's words.
    by_slot: HashMap<usize, Vec<usize>>,
    /// Room to build a key in.
    key: Vec<u8>,
}

impl<'a> Grid<'a> {
    pub fn new(columns: &'a [ColumnName]) -> Self {
        Self { columns, ..Self::default() }
    }

    pub fn rows(&self) -> usize {
        self.lines.rows
    }

    pub fn width(&self) -> usize {
        self.columns.len()
    }

    /// Adds a cell of any content to the row being built, which `lines` does not yet count.
    pub fn push(
        &mut self,
        slot: usize,
        bytes: &[u8],
        wanted: Wanted,
        style: DecimalStyle,
    ) -> Result<()> {
        let style = match wanted {
            Wanted::No => return Ok(()),
            Wanted::Value => Some(style),
            Wanted::Name => None,
        };
        let cell = match style.and_then(|style| prefix(bytes, style.byte())) {
            Some((number, [])) => number,
            _ => self.read_cell(self.rows(), slot, bytes, style)?,
        };
        self.cells.push(cell);
        Ok(())
    }

    /// Replaces a number with a word.
    pub fn put_word(&mut self, row: usize, slot: usize, text: &str) -> Result<()> {
        let at = row * self.width() + slot;
        self.cells[at] = self.read_cell(row, slot, text.as_bytes(), None)?;
        Ok(())
    }

    /// The slow path, for words and for numbers that are not plainly written. With no `style` the
    /// cell is a word, whatever it looks like.
    fn read_cell(
        &mut self,
        row: usize,
        slot: usize,
        bytes: &[u8],
        style: Option<DecimalStyle>,
    ) -> Result<f64> {
        self.key.clear();
        self.key.extend((slot as u32).to_le_bytes());
        self.key.extend(bytes);
        if let Some((id, _, word)) = self.words.get_full_mut(&self.key) {
            word.count += 1;
            return Ok(word_cell(id));
        }
        let Some(text) = str::from_utf8(bytes).ok().filter(|text| !text.contains('\u{fffd}'))
        else {
            let message = message!(
                "{} has bytes that are not text in the file's encoding; name the right one with \
                 --encoding, such as gbk or latin1",
                "{} 中有些字节不符合文件的编码；请用 --encoding 指定正确的编码，如 gbk 或 latin1",
                quoted(bytes)
            );
            return Err(Error::new(message).in_column(&self.columns[slot]));
        };
        let text = trimmed(text);
        let read = |style: DecimalStyle| {
            style.read(text).or_else(|| Fraction::parse(text).map(Fraction::value))
        };
        if let Some(number) = style.and_then(read) {
            self.rounded.notice(self.cells.len(), text, number);
            return Ok(number);
        }
        let word =
            Word { text: text.into(), slot, first_row: row, count: 1, missing: is_missing(text) };
        Ok(word_cell(self.count_word(self.key.clone(), word)))
    }

    /// Past the limit, a column's new words all count as its last, so that memory stays bounded.
    fn count_word(&mut self, key: Vec<u8>, word: Word) -> usize {
        let ids = self.by_slot.entry(word.slot).or_default();
        if let Some(id) = self.words.get_index_of(&key).or(ids.get(CATEGORIES).copied()) {
            self.words[id].count += word.count;
            return id;
        }
        ids.push(self.words.len());
        self.words.insert_full(key, word).0
    }

    /// Refuses a column that has more words than were kept.
    pub fn require_few_words(&self, slot: usize) -> Result<()> {
        let Some(word) = self.spellings(slot).nth(CATEGORIES) else { return Ok(()) };
        let message = message!(
            "with {} the column is past the limit of {CATEGORIES} different words",
            "到 {} 为止，这一列中不同的词已超过 {CATEGORIES} 个的上限",
            quoted(&word.text)
        );
        Err(self.fault(word.first_row, slot, message))
    }

    /// Adds the rows of a block that has `lines` lines before it.
    pub fn append(&mut self, block: &mut Grid, lines: usize) -> Result<()> {
        let rows = self.rows();
        self.lines.append(&block.lines, lines);
        self.weights.extend(block.weights.iter().map(|&(row, weight)| (rows + row, weight)));
        self.rounded.append(&mut block.rounded, self.cells.len());
        let moved = |word: Word| Word { first_row: rows + word.first_row, ..word };
        let ids: Vec<_> =
            block.words.drain(..).map(|(key, word)| self.count_word(key, moved(word))).collect();
        if !ids.iter().copied().eq(0..ids.len()) {
            for cell in block.cells.iter_mut().filter(|cell| cell.is_nan()) {
                *cell = word_cell(ids[word_id(*cell)]);
            }
        }
        extend(&mut self.cells, &block.cells)
    }

    /// Makes the spellings in `na` missing values. A word such as `NA` is none if it `is_named` as
    /// a class or category.
    pub fn settle_missing(
        &mut self,
        na: &[String],
        is_named: impl Fn(&Word) -> bool,
    ) -> Result<()> {
        for (text, number) in na.iter().filter_map(|text| Some((text, any_reading(text)?))) {
            for at in 0..self.cells.len() {
                if self.cells[at] == number {
                    self.put_word(at / self.width(), at % self.width(), text)?;
                }
            }
        }
        for word in self.words.values_mut() {
            let is_na = na.iter().any(|text| text.eq_ignore_ascii_case(&word.text));
            word.missing = is_na || (word.missing && !is_named(word));
        }
        Ok(())
    }

    #[inline]
    pub fn cell(&self, row: usize, slot: usize) -> f64 {
        self.cells[row * self.width() + slot]
    }

    /// The word that a cell stands for, unless it is a number.
    #[inline]
    pub fn word(&self, cell: f64) -> Option<&Word> {
        cell.is_nan().then(|| &self.words[word_id(cell)])
    }

    #[inline]
    pub fn is_missing(&self, cell: f64) -> bool {
        self.word(cell).is_some_and(|word| word.missing)
    }

    #[inline]
    pub fn lacks(&self, row: usize, slot: usize) -> bool {
        self.is_missing(self.cell(row, slot))
    }

    /// A cell as a name, with all of its digits.
    pub fn text(&self, row: usize, slot: usize) -> String {
        let at = row * self.width() + slot;
        let typed = self.word(self.cells[at]).map(|word| &*word.text).or(self.rounded.typed(at));
        typed.map_or_else(|| self.cells[at].to_string(), String::from)
    }

    /// How often a cell's word is written in its column. A number counts once.
    pub fn occurrences(&self, row: usize, slot: usize) -> usize {
        self.word(self.cell(row, slot)).map_or(1, |word| word.count)
    }

    pub fn column(&self, slot: usize) -> impl Iterator<Item = f64> + Clone + '_ {
        self.cells.chunks_exact(self.width()).map(move |row| row[slot])
    }

    fn spellings(&self, slot: usize) -> impl Iterator<Item = &Word> + Clone {
        self.by_slot.get(&slot).into_iter().flatten().map(|&id| &self.words[id])
    }

    /// A column's words in order of appearance, missing values aside.
    pub fn words(&self, slot: usize) -> impl Iterator<Item = &Word> + Clone {
        self.spellings(slot).filter(|word| !word.missing)
    }

    /// How many of a column's cells are words.
    pub fn word_count(&self, slot: usize) -> usize {
        self.words(slot).map(|word| word.count).sum()
    }

    /// How many of them are numbers.
    pub fn numbers(&self, slot: usize) -> usize {
        self.rows() - self.spellings(slot).map(|word| word.count).sum::<usize>()
    }

    /// Whether a column has the same value wherever it has one.
    pub fn is_constant(&self, slot: usize) -> bool {
        self.column(slot).filter(|&cell| !self.is_missing(cell)).map(f64::to_bits).all_equal()
    }

    /// Whether a column has more than `most` different values.
    pub fn has_more_values(&self, slot: usize, most: usize) -> bool {
        self.column(slot).map(f64::to_bits).unique().nth(most).is_some()
    }

    /// Whether any number in a column is not whole.
    pub fn has_fractions(&self, slot: usize) -> bool {
        self.column(slot).any(|cell| cell.fract().abs() > 0.0)
    }

    pub fn has_missing(&self, slot: usize) -> bool {
        self.spellings(slot).any(|word| word.missing)
    }

    /// Whether a column has no value at all.
    pub fn is_empty(&self, slot: usize) -> bool {
        self.numbers(slot) == 0 && self.words(slot).next().is_none()
    }

    /// Maps a column's cells in `rows` to codes, asking `code` about the first row of each value.
    pub fn codes(
        &self,
        slot: usize,
        rows: impl Iterator<Item = usize>,
        mut code: impl FnMut(usize) -> Result<u32>,
    ) -> Result<Vec<u32>> {
        let mut known = HashMap::default();
        let mut codes = Vec::with_capacity(self.rows());
        for (row, at) in rows.map(|row| (row, row * self.width() + slot)) {
            let bits = self.cells[at].to_bits();
            codes.push(match known.get(&bits) {
                _ if self.rounded.typed(at).is_some() => code(row)?,
                Some(&code) => code,
                None => *known.entry(bits).or_insert(code(row)?),
            });
        }
        Ok(codes)
    }

    /// An error about one cell.
    pub fn fault(&self, row: usize, slot: usize, message: Message) -> Error {
        let error = Error::new(message).at_line(self.lines.get(row)).in_column(&self.columns[slot]);
        match self.files.iter().rfind(|file| file.0 <= row) {
            Some((_, path)) => error.in_file(path),
            None => error,
        }
    }
}

fn word_cell(id: usize) -> f64 {
    f64::from_bits(NAN | id as u64)
}

fn word_id(cell: f64) -> usize {
    (cell.to_bits() & !NAN) as usize
}

/// Appends, with an error rather than an abort when memory runs out.
pub(crate) fn extend<T: Copy>(list: &mut Vec<T>, more: &[T]) -> Result<()> {
    // Doubling can ask for more than the machine has when the data itself would fit.
    if list.try_reserve(more.len()).is_err()
        && list.try_reserve_exact(more.len() + list.len() / 16).is_err()
    {
        refuse!(
            "the data does not fit in memory; use fewer rows or --features",
            "内存装不下这些数据；请减少行数，或用 --features 少选几列"
        );
    }
    list.extend_from_slice(more);
    Ok(())
}
