//! Finding a model's columns in another table: by name if both have names, else by place.

use foldhash::HashMap;
use itertools::Itertools;
use rosenblatt_text::{message, refuse};

use super::encode::{self, Feature};
use super::ids;
use crate::dataset::Encoded;
use crate::error::{listed, quoted};
use crate::grid::{Grid, KeptRows, require_numbers};
use crate::schema::{Column, Input, OtherLabels, Table};
use crate::table::{Layout, StoredColumns, is_label_name};
use crate::text::any_reading;
use crate::vocabulary::Vocabulary;
use crate::{ColumnName, Error, Note, ReadOptions, Result, Schema};

/// Where a schema's features, the label and the weights are in a table.
pub(crate) struct MatchedColumns {
    pub stored: StoredColumns,
    pub features: Vec<Feature>,
    pub label: Option<usize>,
    pub weight: Option<usize>,
    /// For each feature; empty for numbers.
    categories: Vec<Vocabulary>,
    medians: Vec<f64>,
}

/// The columns of the features and of the label, from 0.
type Places = (Vec<usize>, Option<usize>);

impl MatchedColumns {
    pub fn new(layout: &Layout, schema: &Schema, options: &ReadOptions) -> Result<Self> {
        let label = layout.stated_label(options)?;
        let weight = layout.find_one("weight", &options.weight)?;
        let table = match &schema.input {
            Input::Table(table) => table,
            Input::Libsvm(indices) => &as_table(indices.count(), layout)?,
        };
        let (columns, found) = if table.header && layout.has_header {
            by_name(layout, table, options)?
        } else {
            by_place(layout, table, schema, options, label, weight)?
        };
        if let (None, Some(column)) = (label, found) {
            require_plausible_label(layout, column, table, schema)?;
        }
        let label = label.or(found);
        let mut wanted = vec![false; layout.columns.len()];
        for &column in columns.iter().chain(&label).chain(&weight) {
            if std::mem::replace(&mut wanted[column], true) {
                refuse!(
                    "{} would serve twice; check --label, --weight and --features",
                    "{}被指定了两种用途；请检查 --label、--weight 和 --features",
                    layout.columns[column]
                );
            }
        }
        let mut known: HashMap<_, _> =
            columns.iter().zip(table.features.iter().map(|it| &it.categories)).collect();
        known.extend(label.iter().zip([&schema.classes]));
        let known = |at| known.get(&at).copied().filter(|it| !it.is_empty()).map(Vocabulary::of);
        let stored = StoredColumns::new(layout, |column| wanted[column], known);
        let feature = |(&column, known): (_, &Column)| Feature {
            slot: stored.slot(column),
            categories: known.categories.len(),
        };
        let [label, weight] = [label, weight].map(|column| column.map(|it| stored.slot(it)));
        let features = columns.iter().zip(&table.features).map(feature).collect();
        let categories = table.features.iter().map(|it| Vocabulary::of(&it.categories)).collect();
        let medians = schema.fill().map(|fill| fill.medians.clone()).unwrap_or_default();
        Ok(Self { stored, features, label, weight, categories, medians })
    }

    /// Encodes the kept rows. Unseen categories are counted in `notes`.
    pub fn encode(
        &self,
        mut grid: Grid,
        kept: &mut KeptRows,
        for_training: bool,
        notes: &mut Vec<Note>,
    ) -> Result<Encoded> {
        (0..grid.width()).try_for_each(|slot| grid.require_few_words(slot))?;
        for (feature, categories) in self.features.iter().zip(&self.categories) {
            if feature.categories == 0 {
                require_numbers(&grid, feature.slot)?;
            } else if let Some((example, rows)) =
                encode::apply(&mut grid, feature.slot, kept, categories)?
            {
                count_unseen(notes, grid.columns[feature.slot].clone(), example, rows);
            }
        }
        // The fills are the model's, so they are not learnt again.
        let encoded = encode::finish(grid, &self.features, &self.medians, kept, for_training)?;
        Ok(Encoded { gaps: None, ..encoded })
    }
}

fn count_unseen(notes: &mut Vec<Note>, column: ColumnName, example: String, more: usize) {
    let counted = notes.iter_mut().find_map(|note| match note {
        Note::UnseenCategory { column: noted, rows, .. } if *noted == column => Some(rows),
        _ => None,
    });
    match counted {
        Some(rows) => *rows += more,
        None => notes.push(Note::UnseenCategory { column, example, rows: more }),
    }
}

/// The table that a LIBSVM model's data would be, with the label last.
fn as_table(features: usize, layout: &Layout) -> Result<Table> {
    if features > layout.columns.len() {
        return Err(wrong_width(layout.columns.len(), features));
    }
    let column = |column| Column { name: String::new(), column, categories: Vec::new() };
    let (width, features) = (features + 1, (1..=features).map(column).collect());
    Ok(Table { header: false, width, label: column(width), features, fill: None })
}

fn wrong_width(found: usize, features: usize) -> Error {
    Error::new(message!(
        "the table has {found} columns, but the model needs {features}, or {} with a label; list \
         the features' columns with --features, or leave some out with --ignore",
        "表格有 {found} 列，而模型需要 {features} 列（带标签时为 {} 列）；请用 --features \
         列出各特征列，或用 --ignore 去掉多余的列",
        features + 1
    ))
}

fn by_name(layout: &Layout, table: &Table, options: &ReadOptions) -> Result<Places> {
    let headings = layout.headings();
    let found: Vec<_> = table.features.iter().map(|column| headings.find(&column.name)).collect();
    let columns = match found.iter().copied().collect() {
        Some(columns) => columns,
        None if !options.features.is_empty() => listed_features(layout, table, options)?,
        None => {
            let absent = table.features.iter().zip(&found).filter(|(_, found)| found.is_none());
            refuse!(
                "the model needs the column {}, but the file has {}; rename the columns, or list \
                 them in the model's order with --features",
                "模型需要 {} 列，而文件中的列是 {}；请修改列名，或用 --features \
                 按模型的顺序列出各列",
                listed(absent.map(|(column, _)| quoted(&column.name))),
                listed(headings.names().iter().map(quoted))
            );
        }
    };
    let label = headings.find(&table.label.name).or_else(|| named_label(layout, &columns));
    Ok((columns, label))
}

fn listed_features(layout: &Layout, table: &Table, options: &ReadOptions) -> Result<Vec<usize>> {
    let ignored = layout.find_all("ignore", &options.ignore)?;
    let mut columns = layout.find_all("features", &options.features)?;
    columns.retain(|column| !ignored.contains(column));
    let (given, needed) = (columns.len(), table.features.len());
    if given != needed {
        refuse!(
            "--features names {given} columns, but the model needs {needed}",
            "--features 指定了 {given} 列，而模型需要 {needed} 列"
        );
    }
    Ok(columns)
}

/// The one column, outside `taken`, whose heading means the label.
fn named_label(layout: &Layout, taken: &[usize]) -> Option<usize> {
    let is_named = |name: &str| name.len() > 1 && is_label_name(name);
    let named = layout.columns.iter().positions(|column| is_named(column.title()));
    named.filter(|at| !taken.contains(at)).exactly_one().ok()
}

fn by_place(
    layout: &Layout,
    table: &Table,
    schema: &Schema,
    options: &ReadOptions,
    label: Option<usize>,
    weight: Option<usize>,
) -> Result<Places> {
    let (width, needed) = (layout.columns.len(), table.features.len());
    let (places, label_place) =
        (table.features.iter().map(|column| column.column - 1), table.label.column - 1);
    if !options.features.is_empty() {
        let columns = listed_features(layout, table, options)?;
        let as_trained = width == table.width && !columns.contains(&label_place);
        let label = named_label(layout, &columns).or(as_trained.then_some(label_place));
        return Ok((columns, label));
    }
    let mut is_open = vec![true; width];
    for column in layout.find_all("ignore", &options.ignore)?.into_iter().chain(weight) {
        is_open[column] = false;
    }
    let is_usable = |at: usize| is_open[at] && !ids::is_named_id(layout, at);
    let mut label = label.or_else(|| named_label(layout, &[]));
    if width == table.width
        && label.is_none_or(|label| label == label_place)
        && places.clone().chain([label_place]).all(is_usable)
    {
        return Ok((places.collect(), Some(label_place)));
    }

    let is_blank = |at| !layout.sample.is_empty() && layout.cells(at).all(str::is_empty);
    let mut open: Vec<_> =
        (0..width).filter(|&at| is_usable(at) && !is_blank(at) && Some(at) != label).collect();
    if label.is_none() && open.len() == needed + 1 {
        let at = if places.clone().all(|place| place > label_place) { 0 } else { needed };
        // An id and the features are just as wide as the features and a label.
        if width + 1 != table.width || holds_classes(layout, open[at], schema) {
            label = Some(open.remove(at));
        }
    }
    if open.len() == needed {
        let sorted = places.clone().sorted().collect_vec();
        let columns = places.map(|place| open[sorted.partition_point(|&other| other < place)]);
        return Ok((columns.collect(), label));
    }
    if width + 1 == table.width && label.is_none() {
        return Ok((places.map(|at| at - usize::from(at > label_place)).collect(), None));
    }
    Err(wrong_width(width, needed))
}

/// Refuses a column that only its place makes the label, if it holds no class. It is likelier to
/// be the last feature, pushed along by a column that the model does not know.
fn require_plausible_label(
    layout: &Layout,
    at: usize,
    table: &Table,
    schema: &Schema,
) -> Result<()> {
    let (column, classes) = (&layout.columns[at], Vocabulary::of(&schema.classes));
    let is_named = |name: &str| is_label_name(name) || (table.header && layout.has_header);
    let is_fraction = |cell: &&str| any_reading(cell).is_some_and(|number| number.fract() != 0.0);
    let odd = layout
        .sampled(at)
        .find(|cell| schema.other_labels == OtherLabels::Unseen || is_fraction(cell));
    if let Some(cell) = odd
        && !column.name.as_deref().is_some_and(is_named)
        && !layout.sampled(at).any(|cell| classes.find(cell).is_some())
    {
        refuse!(
            "{} stands where the label should, but {} is none of the model's classes; leave out \
             the extra column with --ignore, or confirm the label with --label {}",
            "{}处在标签的位置，但 {} 不是模型中的类别；请用 --ignore 去掉多余的列，或用 --label \
             {} 确认它就是标签",
            column,
            quoted(cell),
            column.number
        );
    }
    Ok(())
}

/// Whether a column's first cells look like a schema's labels.
fn holds_classes(layout: &Layout, column: usize, schema: &Schema) -> bool {
    let classes = Vocabulary::of(&schema.classes);
    let is_class = |cell| classes.find(cell).is_some();
    match schema.other_labels {
        OtherLabels::Unseen => layout.sampled(column).all(is_class),
        _ => layout.sampled(column).any(is_class),
    }
}
