//! LIBSVM: a label and then `index:value` pairs on each line. The rows stay sparse.

mod rows;

use rosenblatt_text::{Message, message, refuse};

pub(crate) use self::rows::{SparseRows, recognise};
use crate::columns::{Labels, label, slips};
use crate::error::quoted;
use crate::grid::{Grid, KeptRows, ONE_COLUMN};
use crate::schema::{Indices, Input};
use crate::table::range;
use crate::text::{Records, TextStream};
use crate::vocabulary::Vocabulary;
use crate::{Dataset, LabelPlace, Missing, Note, ReadOptions, Result};

pub(crate) struct LibsvmReader<'a> {
    pub text: TextStream<'a>,
    na: Vec<String>,
    /// The index of the first feature, once it is known.
    first: Option<u32>,
}

impl<'a> LibsvmReader<'a> {
    pub fn new(mut text: TextStream<'a>, options: &ReadOptions) -> Result<Self> {
        let mut remarks =
            Records::lines(text.head()?).take_while(|line| line.text.starts_with(b"#"));
        // scikit-learn writes this when it is given a comment.
        let stated = remarks.find_map(|line| match line.text.trim_ascii() {
            b"# Column indices are zero-based" => Some(0),
            b"# Column indices are one-based" => Some(1),
            _ => None,
        });
        Ok(Self { text, na: options.na.clone(), first: options.first_index.or(stated) })
    }

    pub fn label_place() -> LabelPlace {
        LabelPlace::Column(ONE_COLUMN[0].clone())
    }

    pub fn notes(&self) -> Vec<Note> {
        self.text.encoding_note().into_iter().chain(self.text.other_lines.notes()).collect()
    }

    /// Reads up to `blocks` blocks of the text. The labels are a grid of one column.
    pub fn read(&mut self, blocks: usize) -> Result<(SparseRows, Grid<'static>)> {
        let (rows, mut labels) = SparseRows::read(&mut self.text, blocks)?;
        labels.settle_missing(&self.na, |_| false)?;
        labels.require_few_words(0)?;
        Ok((rows, labels))
    }

    pub fn into_dataset(mut self, options: &ReadOptions) -> Result<Dataset> {
        let mut named = options.label.iter().chain(&options.categorical);
        if options.weight.is_some() || named.any(|column| range(column) != Some(1..=1)) {
            refuse!(
                "a LIBSVM file has its label first and then only numbers; leave out --label, \
                 --weight and --categorical",
                "LIBSVM 文件每行先是标签，其后只有数值；不需要 --label、--weight 和 --categorical"
            );
        }
        let (rows, grid) = self.read(usize::MAX)?;
        if grid.is_empty(0) {
            refuse!(
                "the rows have no labels; start each line with its class",
                "各行没有标签；每行应以类别开头"
            );
        }
        if options.categorical.is_empty() {
            label::confirm(&grid, 0, false)?;
            slips::require_tidy_labels(&grid, 0).map_err(|problem| problem.error)?;
        }
        let (mut kept, mut notes) = (KeptRows::all(grid.rows()), self.notes());
        let vocabulary = Vocabulary::new(options.keep_case);
        let labels = Labels::read(&grid, 0, vocabulary, options, &mut kept, &mut notes)?;
        if options.missing == Missing::Refuse {
            let remedy = message!(
                "give the row a label, or leave out such rows with --missing drop",
                "请给这一行加上标签，或用 --missing drop 略去这样的行"
            );
            kept.require_complete(&grid, &[0], remedy)?;
        }
        kept.drop_missing(&grid, &[0]);
        let classes = labels.classes(&kept, options)?;
        let (has_zero, highest) = rows.extremes();
        let first = self.first.unwrap_or(u32::from(!has_zero));
        if has_zero {
            rows.require_within(first, u32::MAX, &grid)?;
        }
        let features = chosen(first, highest, options)?;
        let encoded = rows.encode(&features, &grid, &mut kept, true)?;
        Dataset::assemble(
            encoded,
            classes,
            Input::Libsvm(features),
            Self::label_place(),
            kept,
            notes,
        )
    }

    /// The indices that stand for a model's features in this file. Unless the file says where
    /// they start, its first `rows` must show it.
    pub fn indices_for(
        &mut self,
        input: &Input,
        rows: &SparseRows,
        labels: &Grid,
    ) -> Result<Indices> {
        let (has_zero, highest) = rows.extremes();
        let (model, evident_first) = match input {
            // The same numbering is likeliest, unless the file looks like the model's moved by one.
            Input::Libsvm(model) => {
                let is_moved = model.first == 0 && !has_zero && highest == model.last + 1;
                (model.clone(), (!is_moved).then_some(model.first))
            }
            Input::Table(table) if table.features.iter().all(|it| it.categories.is_empty()) => {
                let last = table.features.len() as u32;
                let shown =
                    if has_zero { Some(0) } else { (highest >= last || highest == 0).then_some(1) };
                (Indices { first: 1, last, only: None }, shown)
            }
            Input::Table(_) => refuse!(
                "this is LIBSVM, but the model has columns of categories; give a table",
                "这是 LIBSVM 文件，而模型含有离散取值的列；请提供表格"
            ),
        };
        let Some(first) = self.first.or(evident_first) else {
            refuse!(
                "its indices may count from 0, as scikit-learn writes them, or from 1; say which \
                 with --first-index 0 or --first-index 1",
                "下标可能从 0 开始（scikit-learn 的写法），也可能从 1 开始；请用 --first-index 0 \
                 或 --first-index 1 指明"
            );
        };
        self.first = Some(first);
        let moved = |index: u32| index - model.first + first;
        let only = model.only.as_ref().map(|only| only.iter().copied().map(moved).collect());
        let last = moved(model.last);
        // Sparse data may well have features that training never met; a table may not.
        let highest = if matches!(input, Input::Table(_)) { last } else { u32::MAX };
        rows.require_within(first, highest, labels)?;
        Ok(Indices { first, last, only })
    }
}

/// The indices that `--features` and `--ignore` leave.
fn chosen(first: u32, last: u32, options: &ReadOptions) -> Result<Indices> {
    let mut only = None;
    if !options.features.is_empty() || !options.ignore.is_empty() {
        let mut wanted = vec![options.features.is_empty(); last as usize + 1];
        let (features, ignore) = (&options.features, &options.ignore);
        for (setting, names, want) in [("features", features, true), ("ignore", ignore, false)] {
            for name in names {
                let indices = range(&name.replace('x', ""))
                    .filter(|indices| *indices.start() >= first as usize)
                    .and_then(|indices| wanted.get_mut(indices));
                let Some(indices) = indices else {
                    refuse!(
                        "{} names {}; give an index from {first} to {last}",
                        "{} 指定了 {}；请给出 {first} 到 {last} 之间的下标",
                        Message::flag(setting),
                        quoted(name)
                    );
                };
                indices.fill(want);
            }
        }
        only = Some((first..=last).filter(|&index| wanted[index as usize]).collect::<Vec<_>>());
    }
    if last < first || only.as_ref().is_some_and(Vec::is_empty) {
        refuse!(
            "no index is left to be a feature; check --features and --ignore",
            "没有剩下可作特征的下标；请检查 --features 和 --ignore"
        );
    }
    Ok(Indices { first, last, only })
}
