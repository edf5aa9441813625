//! How many rows each pass corrected for, as a table or as JSON.

use itertools::Itertools;
use rosenblatt::Run;
use rosenblatt_runner::record::{Passes, Tally};
use rosenblatt_text::number::count;
use rosenblatt_text::{Lang, Names};

use crate::table::{Cell, Column, Format, Table};

/// The passes of a run, each with its class if there are several parts. Those of a long run come
/// in stretches, with the fewest and the most corrections in any one.
pub struct PassCounts(Vec<(Option<String>, Tally)>);

const FIELDS: [&str; 4] = ["first_pass", "last_pass", "fewest", "most"];

fn values(tally: &Tally) -> [u64; 4] {
    [tally.first, tally.last, tally.low, tally.high]
}

impl PassCounts {
    pub fn new(passes: &Passes, run: &Run, names: &Names) -> Self {
        let mut rows = Vec::new();
        for (index, part) in run.parts.iter().enumerate() {
            let class = (run.parts.len() > 1).then(|| names.class(index));
            rows.extend(
                passes
                    .of(index, part.counts.passes)
                    .into_iter()
                    .map(|tally| (class.clone(), tally)),
            );
        }
        Self(rows)
    }

    pub fn table(&self, format: Format, lang: Lang) -> Table {
        let has_classes = self.0.iter().any(|(class, _)| class.is_some());
        let mut columns = Vec::from_iter(
            has_classes.then(|| Column::text(lang.pick("Class", "类别")).in_csv(["class"])),
        );
        match format {
            Format::Csv => columns.extend(FIELDS.map(Column::number)),
            _ => columns.extend(
                [["Pass", "轮"], ["Corrections", "被修正的样本数"]]
                    .map(|it| Column::number(lang.of(it))),
            ),
        }
        let range = |ends: &[u64]| ends.iter().dedup().map(|&end| count(end)).join("–").into();
        let row = |(class, tally): &(Option<String>, Tally)| {
            let mut cells = Vec::from_iter(class.iter().map(Cell::from));
            match format {
                Format::Csv => cells.extend(values(tally).map(Cell::Count)),
                _ => cells.extend(values(tally).chunks(2).map(range)),
            }
            cells
        };
        Table::new(columns, self.0.iter().map(row))
    }

    /// The items of a JSON list, one to a line.
    pub fn json_lines(&self) -> String {
        let item = |(class, tally): &(Option<String>, Tally)| {
            let counts = FIELDS.into_iter().zip(values(tally).map(serde_json::Value::from));
            let class = class.as_deref().map(|class| ("class", class.into()));
            serde_json::Value::from_iter(class.into_iter().chain(counts))
        };
        self.0.iter().map(item).join(",\n    ")
    }
}
