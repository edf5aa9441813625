//! Results in words, in English and Chinese.
//!
//! Everything here is plain text with typeset minus signs, still to be escaped.

mod accuracy;
mod caveats;
mod data;
mod kernel;
mod notes;
mod outcome;
mod verdict;
mod weights;
mod witness;
mod working;

use itertools::Itertools;
use rosenblatt::Samples;
use rosenblatt_runner::Data;
use rosenblatt_text::phrase::{and_list, comma_list};
use rosenblatt_text::{Lang, Names, say};

pub use accuracy::{accuracy, confusion_blocks};
pub(crate) use data::folds_fact;
pub use data::{data_facts, data_notes, data_summary, label_fact};
pub use kernel::refuted_question;
pub use notes::{describe_notes, note_messages};
pub use outcome::outcome_label;
pub(crate) use outcome::{
    TEST_ACCURACY, WEIGHTS_FROM, count_cells, count_columns, is_surprising, source_label,
};

/// Words results in the user's language, with the user's names for columns, classes and rows.
///
/// ```
/// use rosenblatt::{Options, Samples, train};
/// use rosenblatt_text::{Lang, Names};
/// use rosenblatt_report::Narrator;
///
/// let samples = Samples::two_classes(&[[3., 3.], [4., 3.]], &[[1., 1.]])?;
/// let names = Names::new(&["u", "v"], &["yes", "no"]);
/// let narrator = Narrator { samples: &samples, names: &names, lang: Lang::En };
/// let run = train(&samples, &Options::default())?;
/// assert_eq!(narrator.decision_rule(&run), "yes if −3 + u + v > 0, otherwise no");
/// # Ok::<(), rosenblatt::Error>(())
/// ```
#[derive(Debug, Clone, Copy)]
pub struct Narrator<'a> {
    pub samples: &'a Samples<'a>,
    pub names: &'a Names,
    pub lang: Lang,
}

impl<'a> Narrator<'a> {
    /// Words results about this data.
    pub fn of(data: &'a Data, lang: Lang) -> Self {
        Self { samples: &data.samples, names: &data.names, lang }
    }

    /// "row 3", or "rows 1, 2 and 4".
    pub(crate) fn rows(&self, rows: &[usize]) -> String {
        let numbers = rows.iter().map(|&row| self.names.row(row).to_string()).collect_vec();
        match self.lang {
            Lang::En if rows.len() == 1 => format!("row {}", numbers[0]),
            Lang::En => format!("rows {}", and_list(&numbers, Lang::En)),
            Lang::Zh => format!("第 {} 行", comma_list(&numbers, Lang::Zh)),
        }
    }

    /// What divides this many features in two.
    pub(crate) fn boundary(&self, degree: u32) -> String {
        let lang = self.lang;
        match self.samples.features() {
            _ if degree > 1 => say!(lang, "boundary of degree {degree}", " {degree} 次分界面"),
            1 => lang.pick("threshold", "分界点").into(),
            2 => lang.pick("line", "直线").into(),
            3 => lang.pick("plane", "平面").into(),
            _ => lang.pick("hyperplane", "超平面").into(),
        }
    }

    /// What `class` is set against.
    pub(crate) fn others(&self, class: usize) -> String {
        match self.samples.classes() {
            2 => self.class(1 - class),
            _ => self.lang.pick("the other classes", "其余各类").into(),
        }
    }

    pub(crate) fn class(&self, class: usize) -> String {
        say!(self.lang, "class {}", "类别“{}”", self.names.class(class))
    }
}
