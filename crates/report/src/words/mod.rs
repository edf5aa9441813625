//! Results in words, in English and Chinese.
//!
//! Everything here is plain text with typeset minus signs, still to be escaped.

mod data;
mod outcome;
mod settings;
mod verdict;
mod weights;
mod witness;

use itertools::Itertools;
use rosenblatt::Samples;
use rosenblatt_figures::number::{count, round, short, typeset};
use rosenblatt_figures::{Lang, Names, say};

pub use data::describe_notes;
pub(crate) use outcome::{count_cells, count_columns, outcome_label};
pub use settings::{describe_options, shared_settings};

use crate::table::Cell;

/// A longer list of rows or names is cut short.
const LONGEST_LIST: usize = 12;

/// Words results in the user's language, with the user's names for columns, classes and rows.
///
/// ```
/// use rosenblatt::{Options, Samples, train};
/// use rosenblatt_figures::{Lang, Names};
/// use rosenblatt_report::Narrator;
///
/// let samples = Samples::two_classes(&[[3., 3.], [4., 3.]], &[[1., 1.]])?;
/// let names = Names::new(&["u", "v"], &["yes", "no"]);
/// let narrator = Narrator { samples: &samples, names: &names, lang: Lang::En };
/// let run = train(&samples, &Options::default())?;
/// assert_eq!(narrator.decision_rule(&run), "yes if −3 + 1·u + 1·v > 0, otherwise no");
/// # Ok::<(), rosenblatt::Error>(())
/// ```
#[derive(Debug, Clone, Copy)]
pub struct Narrator<'a> {
    pub samples: &'a Samples<'a>,
    pub names: &'a Names,
    pub lang: Lang,
}

impl Narrator<'_> {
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
            _ if degree > 1 => say!(lang, "boundary of degree {degree}", "{degree} 次分界面"),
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

/// Something counted: the English singular and plural, and the Chinese with its measure word.
pub(crate) type Unit = [&'static str; 3];
pub(crate) const UPDATES: Unit = ["update", "updates", "次修正"];
pub(crate) const PASSES: Unit = ["pass", "passes", "轮"];
pub(crate) const CHECKS: Unit = ["check", "checks", "次判别"];
pub(crate) const ERRORS: Unit = ["error", "errors", "个错误"];
pub(crate) const ROWS: Unit = ["row", "rows", "行"];

pub(crate) fn counted(amount: u64, [one, many, chinese]: Unit, lang: Lang) -> String {
    format!("{} {}", count(amount), lang.pick(if amount == 1 { one } else { many }, chinese))
}

/// To a tenth of a percent, but 100% only if nothing is missing.
pub(crate) fn percent(share: f64) -> String {
    let tenths = (share * 1000.0).round().min(if share < 1.0 { 999.0 } else { 1000.0 });
    format!("{:.1}%", tenths / 10.0)
}

pub(crate) fn number(value: f64) -> String {
    typeset(&short(value))
}

/// A length or a ratio, to four digits.
pub(crate) fn measure(value: f64) -> String {
    number(round(value, 4))
}

pub(crate) fn vector(values: &[f64]) -> String {
    typeset(&Cell::Vector(values.to_vec()).digits())
}

/// "a, b, c", cut short if long.
pub(crate) fn comma_list(items: &[String], lang: Lang) -> String {
    let comma = lang.pick(", ", "、");
    match items {
        [.., last] if items.len() > LONGEST_LIST => {
            format!("{}{comma}…{comma}{last}", items[..LONGEST_LIST / 2].join(comma))
        }
        _ => items.join(comma),
    }
}

/// "a, b and c", cut short if long.
pub(crate) fn and_list(items: &[String], lang: Lang) -> String {
    match items {
        [first @ .., last] if lang == Lang::En && (2..=LONGEST_LIST).contains(&items.len()) => {
            format!("{} and {last}", first.join(", "))
        }
        _ => comma_list(items, lang),
    }
}

pub(crate) fn capitalized(sentence: &str) -> String {
    with_first_letter(sentence, str::make_ascii_uppercase)
}

pub(crate) fn uncapitalized(sentence: &str) -> String {
    with_first_letter(sentence, str::make_ascii_lowercase)
}

fn with_first_letter(sentence: &str, change: fn(&mut str)) -> String {
    let mut sentence = sentence.to_owned();
    sentence.get_mut(..1).map(change);
    sentence
}
