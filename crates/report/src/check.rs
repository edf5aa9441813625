//! The verdict on some data, ready to be told.

use rosenblatt::{OnProgress, Question, Samples, Verdict, Widest};

use crate::table::{Cell, Column, Table};
use crate::{Narrator, Result};

/// One verdict for two classes, or one for each class against the rest.
#[derive(Debug, Clone)]
pub struct Check {
    pub question: Question,
    pub verdicts: Vec<Verdict>,
    widest: Vec<Option<Widest>>,
}

impl Check {
    /// Reaches the verdicts.
    pub fn new(
        samples: &Samples,
        question: Question,
        progress: Option<OnProgress>,
    ) -> Result<Self> {
        let verdicts = rosenblatt::check_with(samples, question, progress)?;
        Ok(Self { question, verdicts, widest: Vec::new() })
    }

    /// Also finds the widest separator of each class that has one.
    pub fn widen(&mut self, samples: &Samples, progress: Option<OnProgress>) -> Result<()> {
        let widest = |(class, verdict): (usize, &Verdict)| match verdict.is_separable() {
            true => rosenblatt::widest(samples, class, self.question, progress),
            false => Ok(None),
        };
        self.widest =
            self.verdicts.iter().enumerate().map(widest).collect::<rosenblatt::Result<_>>()?;
        Ok(())
    }

    /// Whether every verdict is "separable".
    pub fn is_separable(&self) -> bool {
        self.verdicts.iter().all(Verdict::is_separable)
    }

    /// The widest separator of a class, if one was looked for and found.
    pub fn widest(&self, class: usize) -> Option<&Widest> {
        self.widest.get(class)?.as_ref()
    }

    /// Every number of every proof, one to a row, for CSV.
    pub fn table(&self, narrator: &Narrator) -> Table {
        let (names, terms) = (narrator.names, narrator.terms(self.question));
        let mut rows = Vec::new();
        for (class, verdict) in self.verdicts.iter().enumerate() {
            let mut add = |kind: &str, name: String, value: Cell| {
                let separable = verdict.is_separable().to_string();
                rows.push(vec![
                    names.class(class).into(),
                    separable.into(),
                    kind.into(),
                    name.into(),
                    value,
                ]);
            };
            match verdict {
                Verdict::NotSeparable(witness) => {
                    for (&row, &share) in witness.rows.iter().zip(&witness.weights) {
                        add("row", names.row(row).to_string(), Cell::Number(share));
                    }
                    for (name, &value) in terms.factors().into_iter().zip(&witness.point) {
                        add("point", name, Cell::Number(value));
                    }
                }
                Verdict::Separable(separator) => {
                    let separator =
                        self.widest(class).map_or(separator, |widest| &widest.separator);
                    for (index, weight) in separator.weights.iter().enumerate() {
                        add("weight", terms.name(index), Cell::Digits(weight.to_string()));
                    }
                }
            }
            for (name, value) in self.widest(class).into_iter().flat_map(measures) {
                add("widest", name.into(), Cell::Number(value));
            }
        }
        Table::new(["class", "separable", "kind", "name", "value"].map(Column::text).into(), rows)
    }
}

pub(crate) fn measures(widest: &Widest) -> [(&'static str, f64); 4] {
    let &Widest { margin, radius, gamma, mistake_bound, .. } = widest;
    [("margin", margin), ("radius", radius), ("gamma", gamma), ("mistake_bound", mistake_bound)]
}
