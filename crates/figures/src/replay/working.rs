//! Each update in words and numbers, as a student would write it out.

use itertools::Itertools;
use rosenblatt::{Arithmetic, Method, Update};
use rosenblatt_runner::record::{KeptUpdate, Scheme};
use rosenblatt_text::number::{count, exact, short, typeset};
use rosenblatt_text::phrase::and_list;
use rosenblatt_text::say;

use crate::Figures;
use crate::figures::Step;

/// Up to this many components of a vector are written, and the products of this many mistakes.
pub const COMPONENTS: usize = 6;
pub const MISTAKES: usize = 8;
/// How many are read: a bias that is written last, and one more to show that the list goes on.
pub const READ: usize = COMPONENTS + 2;

impl Figures<'_> {
    /// Whether the run's doubles are the very numbers of the hand calculation.
    fn is_in_decimals(&self) -> bool {
        let adds_samples = matches!(self.options.method, Method::Perceptron | Method::Absolute);
        adds_samples && self.run.arithmetic == Arithmetic::Exact
    }

    pub(super) fn equals(&self) -> &'static str {
        if self.is_in_decimals() { "=" } else { "≈" }
    }

    /// A number, in full if it is exact.
    pub(super) fn number(&self, value: f64) -> String {
        typeset(&if self.is_in_decimals() { exact(value) } else { short(value) })
    }

    /// The first few of some numbers, in brackets.
    pub(super) fn list(&self, values: &[f64]) -> String {
        let mut written = values.iter().take(COMPONENTS).map(|&value| self.number(value));
        format!("({}{})", written.join(", "), if values.len() > COMPONENTS { ", …" } else { "" })
    }

    /// The same of a vector that begins with the bias.
    pub(super) fn tuple(&self, values: &[f64]) -> String {
        self.list(&self.written(values.iter().take(READ).copied().collect()))
    }

    /// One line that says what happened at an update.
    pub(crate) fn headline(&self, update: &KeptUpdate) -> String {
        let (lang, label) = (self.lang, &self.class_labels[update.part]);
        let class = match self.scheme {
            Scheme::Rest => say!(lang, "{label} against the rest. ", "{label} 对其余各类。"),
            Scheme::Two | Scheme::Scores => String::new(),
        };
        if update.number() == 0 {
            return class + lang.pick("Start", "初始状态");
        }
        let rows = update.mistakes.iter().map(|&row| self.names.row(row).to_string());
        let (rows, many) = (and_list(&rows.collect_vec(), lang), count(update.mistaken as u64));
        let mistakes = match (self.options.method, update.mistaken) {
            (Method::Perceptron, 1) => say!(lang, "row {rows} is a mistake", "样本 {rows} 被错分"),
            (Method::Perceptron, ..=MISTAKES) => {
                say!(lang, "rows {rows} are mistakes", "样本 {rows} 被错分")
            }
            (Method::Perceptron, _) => {
                say!(lang, "{many} rows are mistakes", "{many} 个样本被错分")
            }
            (Method::HoKashyap, _) => {
                say!(lang, "b rises for {many} of the rows", "{many} 个样本的目标值 b 增大")
            }
            (_, 1) => say!(lang, "row {rows}", "样本 {rows}"),
            _ => say!(lang, "{many} rows", "{many} 个样本"),
        };
        let (number, pass) = (count(update.number()), count(update.counts.passes));
        say!(
            lang,
            "{class}Update {number}, pass {pass}: {mistakes}",
            "{class}第 {number} 次修正（第 {pass} 轮）：{mistakes}"
        )
    }

    /// The headline of a step and its arithmetic, a line at a time.
    pub(super) fn working(&self, &Step { update, before, follows }: &Step) -> Vec<String> {
        let mut lines = vec![self.headline(update)];
        // A penalty moves the weights between updates, so the one before is no starting point.
        let before = before.filter(|_| self.options.penalty.is_none());
        let revived = before.map(|before| update.revived(before, &self.inspector));
        lines.extend(match (revived, self.options.method) {
            (None, _) => self.standing_lines(update),
            (Some(update), _) if self.options.weighs_rows() => self.kernel_working(&update),
            (Some(update), Method::Perceptron) if self.scheme == Scheme::Scores => {
                self.scores_working(&update)
            }
            (Some(update), Method::Perceptron) => self.line_working(&update),
            (Some(update), Method::HoKashyap) => self.targets_working(&update),
            (Some(revived), _) => self.measured_working(&revived, update.mistaken),
        });
        lines.extend(self.alpha_line(&update.alpha));
        if !follows && update.number() > 0 {
            let gap =
                ["The updates just before this one are left out.", "此前的若干次修正已略去。"];
            lines.push(self.lang.of(gap).into());
        }
        lines
    }

    /// Weights as they stand: one line, or one for each of the first classes.
    pub(super) fn weight_lines(&self, weights: &[f64]) -> Vec<String> {
        if self.options.weighs_rows() {
            let bias = self.options.bias.then(|| format!("b = {}", self.number(weights[0])));
            return bias.into_iter().collect();
        }
        if weights.len() == self.inspector.width() {
            return vec![format!("a = {}", self.tuple(weights))];
        }
        let line = |(class, list): (usize, _)| {
            format!("a[{}] = {}", self.class_labels[class], self.tuple(list))
        };
        weights.chunks(self.inspector.width()).take(COMPONENTS).enumerate().map(line).collect()
    }

    /// Under one list of weights: the product of each mistake, and the correction.
    fn line_working(&self, update: &Update) -> Vec<String> {
        let &Update { part, mistakes, before, inspector, .. } = update;
        let (equals, margin) = (self.equals(), self.number(self.options.margin));
        let factor = |value: f64| match value < 0.0 {
            true => format!("({})", self.number(value)),
            false => self.number(value),
        };
        let test = |(&row, product): (&usize, f64)| {
            let mut test = format!("a·{}", self.y_symbol(row));
            if mistakes.len() == 1 && before.len() <= COMPONENTS {
                let terms =
                    before.iter().zip(inspector.sum_of_samples(part, [(row, 1.0)], COMPONENTS));
                let terms = terms.map(|(&a, y)| format!("{}×{}", factor(a), factor(y)));
                test += &format!(" = {}", self.written(terms.collect()).join(" + "));
            }
            format!("{test} {equals} {} ≤ {margin}", self.number(product))
        };
        let tests = mistakes.iter().zip(update.products()).take(MISTAKES).map(test).join(",  ");

        let (mut lines, old, new) = (vec![tests], self.tuple(before), self.tuple(update.weights));
        if self.options.standardize || mistakes.len() > MISTAKES {
            let correction = self.tuple(&update.correction().take(READ).collect_vec());
            lines.push(format!("a ← {old} + {correction} {equals} {new}"));
            lines.extend(self.standardized_note());
            return lines;
        }
        let rows = mistakes.iter().map(|&row| (row, inspector.row_weight(part, row)));
        let sum = self.tuple(&inspector.sum_of_samples(part, rows.clone(), READ));
        let weighted = |(row, weight): (usize, f64)| match weight {
            1.0 => self.y_symbol(row),
            _ => format!("{}×{}", self.number(weight), self.y_symbol(row)),
        };
        let mut symbol = rows.map(weighted).join(" + ");
        if !self.options.supports().row_order {
            lines.push(format!("Σy = {symbol} {equals} {sum}"));
            symbol = "Σy".into();
        }
        let (step, by, times) = match *update.step {
            [step] if symbol.contains('×') => (self.number(step), "×", "×"),
            [step] => (self.number(step), "", "×"),
            _ => (self.tuple(update.step), "∘", "∘"),
        };
        lines.push(format!("a ← a + ρ{by}{symbol} = {old} + {step}{times}{sum} {equals} {new}"));
        lines
    }

    /// Under one score a class: the scores of the mistaken row, and the classes that moved.
    fn scores_working(&self, update: &Update) -> Vec<String> {
        let &Update { part, before, weights, inspector, .. } = update;
        let lists = before.chunks(inspector.width()).zip(weights.chunks(inspector.width()));
        let moved = lists.enumerate().filter(|(_, (old, new))| old != new).take(COMPONENTS);
        let mut lines = Vec::new();
        if let [row] = *update.mistakes {
            let score = |(class, (old, _)): (usize, (&[f64], _))| {
                let score = self.number(inspector.scores(old, row)[0]);
                format!("{}: {score}", self.class_labels[class])
            };
            let (symbol, scores) = (self.y_symbol(row), moved.clone().map(score).join(", "));
            let y = self.tuple(&inspector.sum_of_samples(part, [(row, 1.0)], READ));
            let class = self.class_phrase(self.samples.labels()[row] as usize);
            lines.push(say!(
                self.lang,
                "{symbol} = {y} is of {class}, but scores {scores}",
                "{symbol} = {y} 属于{class}，而得分为 {scores}"
            ));
        }
        lines.extend(moved.map(|(class, (old, new))| {
            format!("a[{}]: {} → {}", self.class_labels[class], self.tuple(old), self.tuple(new))
        }));
        lines
    }
}
