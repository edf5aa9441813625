//! How a file's columns became features and classes, so that other files can be read alike.

use itertools::Itertools;
use rosenblatt_text::refuse;
use serde::{Deserialize, Serialize};

use crate::Result;
use crate::limits::{COLUMNS, LIBSVM_INDEX};

/// What a model must remember about the data that it was trained on.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Schema {
    pub(crate) classes: Vec<String>,
    pub(crate) other_labels: OtherLabels,
    pub(crate) input: Input,
}

/// What a label outside a schema's classes means.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum OtherLabels {
    /// Training saw no such label.
    Unseen,
    /// It belongs to the negative class: `--positive` set one class against the rest.
    Negative,
    /// `--classes` left such rows out.
    LeftOut,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Input {
    Table(Table),
    Libsvm(Indices),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Table {
    /// Whether the names come from the file.
    pub header: bool,
    /// How many columns the file had, used or not.
    pub width: usize,
    pub label: Column,
    pub features: Vec<Column>,
    /// Set by `--missing fill`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fill: Option<Fill>,
}

/// What stands in for missing values. In a column of categories it is the category `?`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Fill {
    /// One for each column of numbers, in the features' order.
    pub medians: Vec<f64>,
    /// The spellings that `--na` gave.
    pub na: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Column {
    pub name: String,
    /// Its place in the file, from 1.
    pub column: usize,
    /// One feature for each; none for a column of numbers.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub categories: Vec<String>,
}

/// The LIBSVM indices that are features: `first..=last`, or `only` some of them.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Indices {
    pub first: u32,
    pub last: u32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub only: Option<Vec<u32>>,
}

impl Table {
    fn columns(&self) -> impl Iterator<Item = &Column> {
        self.features.iter().chain([&self.label])
    }

    fn validate(&self) -> Result<()> {
        let places = || self.columns().map(|column| column.column);
        let inside = places().all(|place| (1..=self.width).contains(&place));
        if self.features.is_empty() || self.width > COLUMNS || !inside || !places().all_unique() {
            refuse!(
                "its columns need different numbers from 1 to its width",
                "各列的列号必须互不相同，且在 1 到总列数之间"
            );
        }
        let numeric = self.features.iter().filter(|it| it.categories.is_empty()).count();
        if self.fill.as_ref().is_some_and(|fill| fill.medians.len() != numeric) {
            refuse!("it needs one median for each column of numbers", "每个数值列都需要一个中位数");
        }
        if !self.features.iter().all(|column| column.categories.iter().all_unique()) {
            refuse!("a column's categories repeat", "有一列的离散取值重复");
        }
        Ok(())
    }
}

impl Indices {
    pub fn count(&self) -> usize {
        self.only.as_ref().map_or((self.last - self.first) as usize + 1, Vec::len)
    }

    fn validate(&self) -> Result<()> {
        let only = self.only.as_deref().unwrap_or(std::slice::from_ref(&self.last));
        let inside = only.iter().all(|index| (self.first..=self.last).contains(index));
        let rising = !only.is_empty() && only.is_sorted_by(|a, b| a < b);
        if self.first > 1 || self.last > LIBSVM_INDEX || !inside || !rising {
            refuse!(
                "its indices must rise from 0 or 1 to at most {LIBSVM_INDEX}",
                "下标必须从 0 或 1 开始递增，且不超过 {LIBSVM_INDEX}"
            );
        }
        Ok(())
    }
}

impl Schema {
    /// The classes' names. Of two, the positive one is first.
    pub fn classes(&self) -> &[String] {
        &self.classes
    }

    /// How many features there are, after one-hot encoding.
    pub fn feature_count(&self) -> usize {
        match &self.input {
            Input::Table(table) => table.features.iter().map(|it| it.categories.len().max(1)).sum(),
            Input::Libsvm(indices) => indices.count(),
        }
    }

    /// Each feature's name: a heading, `x1`, or `colour=red` for a category.
    pub fn feature_names(&self) -> Vec<String> {
        let names = |Column { name, categories, .. }: &Column| match &categories[..] {
            [] => vec![name.clone()],
            _ => categories.iter().map(|category| format!("{name}={category}")).collect(),
        };
        let name = |index: &u32| format!("x{index}");
        match &self.input {
            Input::Table(table) => table.features.iter().flat_map(names).collect(),
            Input::Libsvm(Indices { only: Some(only), .. }) => only.iter().map(name).collect(),
            Input::Libsvm(all) => (all.first..=all.last).map(|index| name(&index)).collect(),
        }
    }

    /// The features that each stand for one category of a column.
    pub fn category_features(&self) -> impl Iterator<Item = usize> {
        let columns = if let Input::Table(table) = &self.input { &table.features[..] } else { &[] };
        let counts = columns.iter().map(|column| column.categories.len());
        let is_category = counts.flat_map(|count| std::iter::repeat_n(count > 0, count.max(1)));
        is_category.positions(|is| is)
    }

    /// The LIBSVM index of the first feature, if the features are all the indices from there on.
    pub fn first_index(&self) -> Option<usize> {
        match self.input {
            Input::Libsvm(Indices { first, only: None, .. }) => Some(first as usize),
            _ => None,
        }
    }

    pub(crate) fn fill(&self) -> Option<&Fill> {
        if let Input::Table(table) = &self.input { table.fill.as_ref() } else { None }
    }

    /// The names that a header is expected to hold.
    pub(crate) fn headings(&self) -> Vec<&str> {
        let Input::Table(table @ Table { header: true, .. }) = &self.input else { return vec![] };
        table.columns().map(|column| column.name.as_str()).collect()
    }

    /// The words that rows of data are expected to hold.
    pub(crate) fn words(&self) -> impl Iterator<Item = &String> {
        let columns = if let Input::Table(table) = &self.input { &table.features[..] } else { &[] };
        columns.iter().flat_map(|column| &column.categories).chain(&self.classes)
    }

    /// Refuses a schema that no file could have given.
    pub(crate) fn validate(&self) -> Result<()> {
        let needs_two = self.other_labels == OtherLabels::Negative;
        if !self.classes.iter().all_unique() || (needs_two && self.classes.len() != 2) {
            refuse!(
                "its classes repeat or do not suit \"other_labels\"",
                "类别有重复，或与 `other_labels` 不符"
            );
        }
        match &self.input {
            Input::Table(table) => table.validate(),
            Input::Libsvm(indices) => indices.validate(),
        }
    }
}
