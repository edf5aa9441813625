//! How many rows each pass corrected for, as a table or as JSON.

use itertools::Itertools;
use rosenblatt::{Part, Run};
use rosenblatt_runner::record::{Passes, Tally};
use rosenblatt_text::number::count;
use rosenblatt_text::{Lang, Names};
use serde::Serialize;
use serde_json::json;

use crate::table::{Cell, Column, Format, Table};

/// The passes of a run.
pub struct PassCounts(Vec<Stretch>);

/// One pass, or several of a long run, with the fewest and the most corrections in any one.
#[derive(Serialize)]
struct Stretch {
    /// Present if the run has several parts.
    #[serde(skip_serializing_if = "Option::is_none")]
    class: Option<String>,
    first_pass: u64,
    last_pass: u64,
    fewest: u64,
    most: u64,
}

impl PassCounts {
    pub fn new(passes: &Passes, run: &Run, names: &Names) -> Self {
        let of_part = |(index, part): (usize, &Part)| {
            passes.of(index, part.counts.passes).into_iter().map(move |tally| {
                let Tally { first: first_pass, last: last_pass, low: fewest, high: most } = tally;
                let class = (run.parts.len() > 1).then(|| names.class(index));
                Stretch { class, first_pass, last_pass, fewest, most }
            })
        };
        Self(run.parts.iter().enumerate().flat_map(of_part).collect())
    }

    pub fn table(&self, format: Format, lang: Lang) -> Table {
        let class = Column::text(lang.pick("Class", "类别")).in_csv(["class"]);
        let mut columns =
            Vec::from_iter(self.0.iter().any(|it| it.class.is_some()).then_some(class));
        columns.extend([
            Column::number(lang.pick("Pass", "轮")).in_csv(["first_pass", "last_pass"]),
            Column::number(lang.pick("Corrections", "被修正的样本数")).in_csv(["fewest", "most"]),
        ]);
        let range = |ends: [u64; 2]| match format {
            Format::Csv => Cell::Vector(ends.map(|end| end as f64).into()),
            _ => ends.into_iter().dedup().map(count).join("–").into(),
        };
        let row = |it: &Stretch| {
            let ranges = [[it.first_pass, it.last_pass], [it.fewest, it.most]].map(range);
            it.class.iter().map(Cell::from).chain(ranges).collect()
        };
        Table::new(columns, self.0.iter().map(row))
    }

    /// The items of a JSON list, one to a line.
    pub fn json_lines(&self) -> String {
        self.0.iter().map(|stretch| json!(stretch)).join(",\n    ")
    }
}
