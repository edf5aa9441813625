//! What judging the columns finds. Problems are told at once, with the options that get past them.

use itertools::Itertools;
use rosenblatt_text::{Message, message};

use crate::grid::{Grid, KeptRows, missing_value};
use crate::table::Layout;
use crate::{Error, Missing, Note, Result};

/// A longer list would hide the advice at its end.
const MOST_TOLD: usize = 12;

pub(crate) struct Problem {
    pub error: Error,
    pub remedy: Remedy,
}

/// What gets past a problem and still gives a true answer. Columns are given by their slots.
#[derive(PartialEq)]
pub(crate) enum Remedy {
    /// No option does.
    Edit,
    Label(usize),
    Ignore(usize),
    Categorical(usize),
    /// The column's words are missing values.
    Na(usize),
    Missing(&'static str),
}

impl Remedy {
    pub fn of(self, error: Error) -> Problem {
        Problem { error, remedy: self }
    }
}

#[derive(Default)]
pub(super) struct Findings {
    pub notes: Vec<Note>,
    pub problems: Vec<Problem>,
    /// The label's slot, if only its place chose it. Other remedies may move it, so advice names it.
    pub guessed_label: Option<usize>,
}

impl Findings {
    pub fn add(&mut self, remedy: Remedy, message: Message) {
        self.problems.push(remedy.of(message.into()));
    }

    /// Adds the missing values that would be left once the other remedies are followed.
    /// `needed` are the slots that cannot be filled.
    pub fn add_gaps(&mut self, grid: &Grid, kept: &KeptRows, features: &[usize], needed: &[usize]) {
        let used = [features, needed].concat();
        let mut incomplete = kept.incomplete(grid, &used);
        let Some((row, slot)) = incomplete.next() else { return };
        let count = 1 + incomplete.count();
        let fillable = count - kept.incomplete(grid, needed).count();
        // Dropping makes nothing up, so it is the advice while it costs few rows.
        let policy = if fillable <= (grid.rows() / 20).max(1) { "drop" } else { "fill" };
        let others = match count {
            1 => Message::default(),
            _ => message!(
                " ({count} of {} rows have a missing value)",
                "（{} 行中有 {count} 行含缺失值）",
                grid.rows()
            ),
        };
        let choice = match fillable {
            0 => message!(
                "; --missing drop leaves out such rows",
                "；可用 --missing drop 略去这样的行"
            ),
            _ => message!(
                "; --missing drop leaves out such rows, and --missing fill keeps them",
                "；可用 --missing drop 略去这样的行，或用 --missing fill 填补后保留"
            ),
        };
        let error = missing_value(grid, row, slot).followed_by(others + choice);
        self.problems.push(Remedy::Missing(policy).of(error));
    }

    /// Refuses the table if there are problems, and otherwise gives the notes.
    pub fn into_notes(self, grid: &Grid, layout: &Layout, missing: Missing) -> Result<Vec<Note>> {
        let error = match &self.problems[..] {
            [] => return Ok(self.notes),
            [only] => only.error.clone(),
            several => {
                let (count, is_one_file) = (several.len(), grid.files.len() == 1);
                let errors = several.iter().take(MOST_TOLD).map(|it| it.error.clone());
                let lines =
                    errors.map(|it| if is_one_file { it.in_no_file() } else { it }.message());
                let more = (count > MOST_TOLD).then(|| Message::verbatim("…"));
                let heading = message!("there are {count} problems", "有 {count} 处问题");
                Error::new(Message::joined([heading].into_iter().chain(lines).chain(more), "\n- "))
            }
        };
        Err(error.followed_by(self.advice(grid, layout, missing).unwrap_or_default()))
    }

    fn advice(&self, grid: &Grid, layout: &Layout, given: Missing) -> Option<Message> {
        let headings = layout.headings();
        // Where a heading is itself a number, the heading wins.
        let argument = |slot: usize| {
            let column = &grid.columns[slot];
            let number = column.number.to_string();
            if headings.find(&number).is_some() { column.heading() } else { number }
        };
        let (mut ignore, mut categorical, mut na) = (Vec::new(), Vec::new(), Vec::<String>::new());
        let (mut label, mut missing) = (None, None);
        for problem in &self.problems {
            match problem.remedy {
                Remedy::Edit => return None,
                Remedy::Label(slot) => label = Some(slot),
                Remedy::Ignore(slot) => ignore.push(argument(slot)),
                Remedy::Categorical(slot) => categorical.push(argument(slot)),
                Remedy::Na(slot) => na.extend(grid.words(slot).map(|word| word.text.clone())),
                Remedy::Missing(policy) => missing = Some(policy),
            }
        }
        ignore.sort_by_key(|it| (it.len(), it.clone()));
        if !na.is_empty() && given == Missing::Refuse {
            missing.get_or_insert("drop");
        }
        let label = label.or(self.guessed_label.filter(|_| ignore.len() + categorical.len() > 0));
        let flags = [
            ("label", label.map(argument).into_iter().collect()),
            ("ignore", ignore),
            ("categorical", categorical),
            ("na", na.into_iter().sorted().dedup().collect()),
            ("missing", missing.map(String::from).into_iter().collect()),
        ];
        let mut words = Vec::new();
        for (setting, items) in flags.into_iter().filter(|(_, items)| !items.is_empty()) {
            if items.iter().any(|it| it.contains([',', '，']) || it.contains(char::is_control)) {
                return None;
            }
            let items = items.join(",");
            let is_plain = items.chars().all(|c| c.is_alphanumeric() || ",._".contains(c));
            let gap = if items.starts_with('-') { '=' } else { ' ' };
            let items = if is_plain { items } else { shlex::try_quote(&items).ok()?.into() };
            words.push(Message::flag(setting) + Message::verbatim(format!("{gap}{items}")));
        }
        let words = Message::joined(words, " ");
        Some(message!("\nTo read it, add: {}", "\n要读取这份数据，请加上：{}", words))
    }
}
