//! The lines of a LIBSVM file, as sparse rows.

use foldhash::HashMap;
use itertools::Itertools;
use rosenblatt::Matrix;
use rosenblatt_text::{message, refuse};

use crate::dataset::Encoded;
use crate::error::quoted;
use crate::grid::{Grid, KeptRows, ONE_COLUMN, Rounded, extend};
use crate::limits::LIBSVM_INDEX;
use crate::schema::Indices;
use crate::text::{
    Comment, DecimalStyle, Records, TextStream, Wanted, comment, content_lines, leading_digits,
    prefix,
};
use crate::{Error, Result};

pub(crate) fn recognise(head: &[u8]) -> bool {
    let (mut with_pairs, mut without) = (0, 0);
    for line in content_lines(head).take(200) {
        let data = line.split(|&byte| byte == b'#').next().unwrap_or(line);
        let mut tokens = data.split(u8::is_ascii_whitespace).filter(|token| !token.is_empty());
        let (first, second) = (tokens.next().unwrap_or_default(), tokens.next());
        let is_number = matches!(prefix(first, b'.'), Some((_, [])));
        // After a number, a faulty pair is still a pair, and gets a message as one.
        let is_pair = |token: &[u8]| {
            let faulty = is_number && token.get(leading_digits(token, 0).1) == Some(&b':');
            faulty || pair(token, |_, _| ()).is_some() || token.starts_with(b"qid:")
        };
        if is_pair(second.unwrap_or(first)) && tokens.next_back().is_none_or(|t| t.contains(&b':'))
        {
            with_pairs += 1;
        } else if second.is_some() || !is_number {
            without += 1;
        }
    }
    with_pairs > 0 && with_pairs >= without
}

/// The pair that `text` starts with, and the text after it. `doubtful` hears of a value that may
/// lose digits.
#[inline(always)]
fn pair(text: &[u8], doubtful: impl FnOnce(&str, f64)) -> Option<(u64, f64, &[u8])> {
    let (index, digits @ 1..20) = leading_digits(text, 0) else { return None };
    let text = text[digits..].strip_prefix(b":")?;
    let (value, rest) = prefix(text, b'.').or_else(|| {
        let typed = str::from_utf8(token(text)).ok()?;
        let value = DecimalStyle::Usual.read(typed)?;
        doubtful(typed, value);
        Some((value, &text[typed.len()..]))
    })?;
    rest.first().is_none_or(u8::is_ascii_whitespace).then_some((index, value, rest))
}

/// Rows with their indices as the file writes them.
#[derive(Default)]
pub(crate) struct SparseRows {
    /// Where each row ends in `indices` and `values`.
    ends: Vec<usize>,
    indices: Vec<u32>,
    values: Vec<f64>,
    rounded: Rounded,
    /// Whether the indices of any row fail to rise.
    is_unsorted: bool,
}

impl SparseRows {
    /// Reads up to `blocks` blocks of the text. The labels are a grid of one column.
    pub fn read(text: &mut TextStream, blocks: usize) -> Result<(Self, Grid<'static>)> {
        let (mut all, mut labels) = (Self::default(), Grid::new(&ONE_COLUMN));
        text.parse(blocks, None, Self::parse_block, |(mut rows, mut block), lines| {
            rows.ends.iter_mut().for_each(|end| *end += all.values.len());
            all.is_unsorted |= rows.is_unsorted;
            all.rounded.append(&mut rows.rounded, all.values.len());
            extend(&mut all.ends, &rows.ends)?;
            extend(&mut all.indices, &rows.indices)?;
            extend(&mut all.values, &rows.values)?;
            labels.append(&mut block, lines)
        })?;
        Ok((all, labels))
    }

    fn parse_block(records: &mut Records) -> Result<(Self, Grid<'static>)> {
        let (mut rows, mut labels) = (Self::default(), Grid::new(&ONE_COLUMN));
        rows.indices.reserve(records.text.len() / 4);
        rows.values.reserve(records.text.len() / 4);
        let is_comment = |line: &[u8]| comment(line) != Comment::No;
        records.parse_lines(is_comment, |line, number| {
            let label = Some(token(line)).filter(|label| !label.contains(&b':')).unwrap_or(&[]);
            if label.contains(&b',') {
                refuse!(
                    "{} is a list of labels, but a row has one class",
                    "{} 是多个标签，而一个样本只能属于一类",
                    quoted(label)
                );
            }
            labels.push(0, label, Wanted::Value, DecimalStyle::Usual)?;
            labels.lines.push(number);
            rows.parse_pairs(&line[label.len()..])
        })?;
        Ok((rows, labels))
    }

    fn parse_pairs(&mut self, mut rest: &[u8]) -> Result<()> {
        let start = self.indices.len();
        loop {
            rest = rest.trim_ascii_start();
            match pair(rest, |typed, value| self.rounded.notice(self.values.len(), typed, value)) {
                Some((index, value, after)) if index <= LIBSVM_INDEX.into() => {
                    self.indices.push(index as u32);
                    self.values.push(value);
                    rest = after;
                }
                Some((index, ..)) => refuse!(
                    "the index {index} is past the limit of {LIBSVM_INDEX}; renumber or hash the \
                     features",
                    "下标 {index} 超过上限 {LIBSVM_INDEX}；请给特征重新编号，或做特征哈希"
                ),
                None if rest.is_empty() || rest[0] == b'#' => break,
                None if rest.starts_with(b"qid:") => rest = &rest[token(rest).len()..],
                None => refuse!(
                    "{} is not an index and a finite number, like 3:0.5; correct it",
                    "{} 不是 3:0.5 这样的“下标:有限的数”；请改正",
                    quoted(token(rest))
                ),
            }
        }
        if !self.indices[start..].is_sorted_by(|a, b| a < b) {
            self.is_unsorted = true;
            if let Some(twin) = self.indices[start..].iter().duplicates().next() {
                refuse!(
                    "the index {twin} comes twice; keep one of its values",
                    "下标 {twin} 出现了两次；请只保留一个值"
                );
            }
        }
        self.ends.push(self.indices.len());
        Ok(())
    }

    /// Whether there is an index 0, and the highest index.
    pub fn extremes(&self) -> (bool, u32) {
        (self.indices.contains(&0), self.indices.iter().copied().max().unwrap_or(0))
    }

    /// Refuses an index outside `first..=last`.
    pub fn require_within(&self, first: u32, last: u32, labels: &Grid) -> Result<()> {
        let Some(at) = self.indices.iter().position(|index| !(first..=last).contains(index)) else {
            return Ok(());
        };
        let message = message!(
            "the index {} is outside the features, which {}; check the numbering, or give the \
             first with --first-index",
            "下标 {} 超出了特征的范围（{}）；请检查编号，或用 --first-index 指定起始下标",
            self.indices[at],
            match last {
                u32::MAX => message!("start at {first}", "从 {first} 开始"),
                _ => message!("are {first} to {last}", "{first} 到 {last}"),
            }
        );
        Err(Error::new(message).at_line(line_of(at, &self.ends, labels)))
    }

    /// The matrix of the kept rows, whose `labels` know their lines.
    pub fn encode(
        self,
        features: &Indices,
        labels: &Grid,
        kept: &mut KeptRows,
        for_training: bool,
    ) -> Result<Encoded> {
        let Self { ends, mut indices, mut values, rounded, is_unsorted } = self;
        let only: Option<HashMap<_, _>> =
            features.only.as_ref().map(|only| only.iter().copied().zip(0..).collect());
        let feature = |index: u32| match &only {
            _ if index > features.last => None,
            Some(only) => only.get(&index).copied(),
            None => index.checked_sub(features.first),
        };
        let places = |row: usize| row.checked_sub(1).map_or(0, |above| ends[above])..ends[row];
        let used = kept.rows().flat_map(places).filter(|&at| feature(indices[at]).is_some());
        let used = used.map(|at| (at, indices[at] as usize, values[at]));
        kept.tally.rounded += rounded.count(used, for_training).map_err(|(at, why)| {
            let index = message!("index {}", "下标 {}", indices[at]);
            Error::new(why).at_line(line_of(at, &ends, labels)).in_column(index)
        })?;

        let (mut starts, mut stored, mut unseen) = (vec![0], 0, 0);
        for row in kept.rows() {
            for at in places(row) {
                let (index, value) = (indices[at], values[at]);
                unseen += usize::from(index > features.last);
                if let Some(feature) = feature(index).filter(|_| value != 0.0) {
                    (indices[stored], values[stored]) = (feature, value);
                    stored += 1;
                }
            }
            let row = starts[starts.len() - 1]..stored;
            if is_unsorted {
                let mut pairs: Vec<_> = row.clone().map(|at| (indices[at], values[at])).collect();
                pairs.sort_by_key(|pair| pair.0);
                row.zip(pairs).for_each(|(at, pair)| (indices[at], values[at]) = pair);
            }
            starts.push(stored);
        }
        kept.tally.unseen_indices += unseen;
        indices.truncate(stored);
        values.truncate(stored);
        let matrix = Matrix::sparse(starts, indices, values, features.count())?;
        Ok(Encoded { matrix, gaps: None, without_fractions: None })
    }
}

/// The line of the value that is stored `at` a place.
fn line_of(at: usize, ends: &[usize], labels: &Grid) -> usize {
    labels.lines.get(ends.partition_point(|&end| end <= at))
}

fn token(text: &[u8]) -> &[u8] {
    text.split(u8::is_ascii_whitespace).next().unwrap_or(text)
}
