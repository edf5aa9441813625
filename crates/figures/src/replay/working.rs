//! Each update in words and numbers, as a student would write it out.

use rosenblatt::{Arithmetic, Rule, Ties};
use rosenblatt_runner::record::KeptUpdate;
use rosenblatt_runner::record::Scheme;
use rosenblatt_text::number::{count, exact, short, typeset};
use rosenblatt_text::say;

use crate::Figures;
use crate::figures::Step;
use rosenblatt_text::phrase::and_list;

/// Up to this many components of a vector are written.
const COMPONENTS: usize = 6;
/// Up to this many samples each have a column in the trace.
const COLUMNS: usize = 8;

impl Figures<'_> {
    /// A number in full if the run is the hand calculation.
    fn figures(&self, value: f64) -> String {
        typeset(&match self.run.arithmetic {
            Arithmetic::Exact => exact(value),
            Arithmetic::Float => short(value),
        })
    }

    /// The sign between a calculation and its result as written.
    fn equals(&self) -> &'static str {
        if self.run.arithmetic == Arithmetic::Exact { "=" } else { "≈" }
    }

    fn tuple(&self, values: &[f64]) -> String {
        let written = values.iter().take(COMPONENTS).map(|&value| self.figures(value));
        let more = (values.len() > COMPONENTS).then(|| "…".into());
        format!("({})", written.chain(more).collect::<Vec<_>>().join(", "))
    }

    /// A step: one number, or one for each weight.
    fn step_size(&self, step: &[f64]) -> String {
        match step {
            [] => String::new(),
            [only] => self.figures(*only),
            each => self.tuple(each),
        }
    }

    /// The first components of a row's y, one more than are written.
    fn y(&self, part: usize, row: usize) -> Vec<f64> {
        let mut y = vec![0.0; self.width().min(COMPONENTS + 1)];
        let sign = if self.scheme == Scheme::Scores { 1.0 } else { self.samples.sign(row, part) };
        let written = self.augmented(row).take_while(|&(at, _)| at <= COMPONENTS);
        written.for_each(|(at, value)| y[at] = sign * value);
        y
    }

    /// A row's score under one list of weights, in the run's own arithmetic.
    fn written_score(&self, weights: &[f64], row: usize) -> f64 {
        self.sum_of_products(self.augmented(row).map(|(at, value)| (weights[at], value)))
    }

    fn product(&self, part: usize, weights: &[f64], row: usize) -> f64 {
        self.samples.sign(row, part) * self.written_score(weights, row)
    }

    fn mistaken_rows(&self, frame: &KeptUpdate) -> Vec<String> {
        let listed = frame.mistakes.iter().map(|&row| self.names.row(row).to_string());
        listed.chain((frame.mistaken > frame.mistakes.len()).then(|| "…".into())).collect()
    }

    /// One line that says what happened at a step.
    pub(crate) fn headline(&self, step: &Step) -> String {
        let lang = self.lang;
        let (frame, part) = (step.update, &step.update.part);
        let class = match self.scheme {
            Scheme::Rest => {
                say!(lang, "{} against the rest. ", "{} 对其余各类。", self.class_label(*part))
            }
            Scheme::Two | Scheme::Scores => String::new(),
        };
        if frame.number() == 0 {
            return class + lang.pick("Start", "初始状态");
        }
        let rows = and_list(&self.mistaken_rows(frame), lang);
        let mistakes = match frame.mistaken {
            1 => say!(lang, "row {rows} is a mistake", "样本 {rows} 被错分"),
            many if many > frame.mistakes.len() => {
                say!(lang, "{} rows are mistakes", "{} 个样本被错分", count(many as u64))
            }
            _ => say!(lang, "rows {rows} are mistakes", "样本 {rows} 被错分"),
        };
        let (update, pass) = (count(frame.number()), count(frame.counts.passes));
        class
            + &say!(
                lang,
                "Update {update}, pass {pass}: {mistakes}",
                "第 {update} 次修正（第 {pass} 轮）：{mistakes}"
            )
    }

    /// The arithmetic of a step, a line at a time.
    pub(super) fn working(&self, step: &Step) -> Vec<String> {
        let lang = self.lang;
        let Step { update: frame, before, follows } = *step;
        let part = frame.part;
        let mut lines = match before {
            Some(before) if self.scheme == Scheme::Scores => self.scores_working(before, frame),
            Some(before) => self.line_working(part, before, frame),
            None => self.weight_lines(&frame.weights),
        };
        if !follows && frame.number() > 0 {
            lines.push(say!(
                lang,
                "The updates just before this one are left out.",
                "此前的若干次修正已略去。"
            ));
        }
        lines
    }

    /// Weights as they stand: one line, or one for each of the first classes.
    pub(super) fn weight_lines(&self, weights: &[f64]) -> Vec<String> {
        if weights.len() == self.width() {
            return vec![format!("a = {}", self.tuple(weights))];
        }
        let lists = weights.chunks(self.width()).take(COMPONENTS).enumerate();
        lists
            .map(|(class, list)| format!("a[{}] = {}", self.class_label(class), self.tuple(list)))
            .collect()
    }

    fn line_working(&self, part: usize, before: &KeptUpdate, frame: &KeptUpdate) -> Vec<String> {
        let lang = self.lang;
        let rows: Vec<usize> = frame.mistakes.iter().map(|&row| row).collect();
        let (equals, margin) = (self.equals(), self.figures(self.options.margin));
        let factor = |value: f64| match value < 0.0 {
            true => format!("({})", self.figures(value)),
            false => self.figures(value),
        };
        let test = |&row: &usize| {
            let terms = before.weights.iter().zip(self.y(part, row));
            let terms: Vec<String> =
                terms.map(|(&a, y)| format!("{}×{}", factor(a), factor(y))).collect();
            let spelt = rows.len() == 1 && self.width() <= COMPONENTS;
            let terms = if spelt { format!(" = {}", terms.join(" + ")) } else { String::new() };
            let product = self.figures(self.product(part, &before.weights, row));
            format!("a·{}{terms} {equals} {product} ≤ {margin}", self.y_symbol(row))
        };
        let tests: Vec<String> = rows.iter().map(test).collect();
        let mut lines = vec![tests.join(",  ")];

        let (old, new) = (self.tuple(&before.weights), self.tuple(&frame.weights));
        if self.options.standardize || frame.mistaken > rows.len() {
            let pairs = frame.weights.iter().zip(&before.weights).take(COMPONENTS + 1);
            let change = pairs
                .map(|(&new, &old)| self.sum_of_products([(new, 1.0), (old, -1.0)].into_iter()));
            lines.push(format!(
                "a ← {old} + {} {equals} {new}",
                self.tuple(&change.collect::<Vec<_>>())
            ));
            lines.extend(self.options.standardize.then(|| {
                say!(
                    lang,
                    "The correction is made on standardized features.",
                    "修正量按标准化后的特征计算。"
                )
            }));
            return lines;
        }
        let weighted = |&row: &usize| match self.sample_weight(row) {
            1.0 => self.y_symbol(row),
            weight => format!("{}×{}", self.figures(weight), self.y_symbol(row)),
        };
        let mut symbol = rows.iter().map(weighted).collect::<Vec<_>>().join(" + ");
        let ys: Vec<(f64, Vec<f64>)> =
            rows.iter().map(|&row| (self.sample_weight(row), self.y(part, row))).collect();
        let component =
            |at: usize| self.sum_of_products(ys.iter().map(|(weight, y)| (*weight, y[at])));
        let sum =
            self.tuple(&(0..self.width().min(COMPONENTS + 1)).map(component).collect::<Vec<_>>());
        if self.options.rule == Rule::Batch {
            lines.push(format!("Σy = {symbol} {equals} {sum}"));
            symbol = "Σy".into();
        }
        let [by, times] = match frame.step.len() {
            1 if self.samples.weights().is_none() => ["", "×"],
            1 => ["×", "×"],
            _ => ["∘", "∘"],
        };
        let step = self.step_size(&frame.step);
        lines.push(format!("a ← a + ρ{by}{symbol} = {old} + {step}{times}{sum} {equals} {new}"));
        lines
    }

    /// Under one score a class: the scores of the mistaken row, and the classes that moved.
    fn scores_working(&self, before: &KeptUpdate, frame: &KeptUpdate) -> Vec<String> {
        let lang = self.lang;
        let mut lines = Vec::new();
        let lists = || {
            before.weights.chunks(self.width()).zip(frame.weights.chunks(self.width())).enumerate()
        };
        let moved = || lists().filter(|(_, (old, new))| old != new).take(COMPONENTS);
        if let [row] = *frame.mistakes {
            let row = row;
            let score = |(class, (old, _))| {
                format!(
                    "{}: {}",
                    self.class_label(class),
                    self.figures(self.written_score(old, row))
                )
            };
            let scores = moved().map(score).collect::<Vec<_>>().join(", ");
            let (y, class) = (
                self.tuple(&self.y(0, row)),
                self.class_phrase(self.samples.labels()[row] as usize),
            );
            let symbol = self.y_symbol(row);
            lines.push(say!(
                lang,
                "{symbol} = {y} is of {class}, but scores {scores}",
                "{symbol} = {y} 属于{class}，而得分为 {scores}"
            ));
        }
        lines.extend(moved().map(|(class, (old, new))| {
            format!("a[{}]: {} → {}", self.class_label(class), self.tuple(old), self.tuple(new))
        }));
        lines
    }

    fn traced_rows(&self) -> std::ops::Range<usize> {
        let small = self.samples.rows() <= COLUMNS && self.width() <= COMPONENTS;
        0..if small && self.scheme != Scheme::Scores { self.samples.rows() } else { 0 }
    }

    pub(super) fn trace_header(&self) -> Vec<String> {
        let lang = self.lang;
        let weights = match self.scheme {
            Scheme::Scores => format!("a[{}]", self.class_label(0)),
            Scheme::Two | Scheme::Rest => "a".into(),
        };
        let fixed =
            [say!(lang, "Update", "修正"), say!(lang, "Mistakes", "错分样本"), "ρ".into(), weights];
        fixed
            .into_iter()
            .chain(self.traced_rows().map(|row| format!("a·{}", self.y_symbol(row))))
            .collect()
    }

    /// A step's row of the trace, with tabs between its cells and `!` before a mistake's a·y.
    pub(super) fn trace_row(&self, Step { update: frame, .. }: &Step) -> String {
        let part = &frame.part;
        let fixed = [
            count(frame.number()),
            self.mistaken_rows(frame).join(", "),
            self.step_size(&frame.step),
            self.tuple(&frame.weights[..self.width()]),
        ];
        let products = self.traced_rows().map(|row| {
            let (product, margin) = (self.product(*part, &frame.weights, row), self.options.margin);
            let tie_passes = match self.options.ties {
                Ties::Positive if margin == 0.0 => self.samples.sign(row, *part) > 0.0,
                Ties::Negative if margin == 0.0 => self.samples.sign(row, *part) < 0.0,
                _ => false,
            };
            let passes = product > margin || (product == margin && tie_passes);
            format!("{}{}", if passes { "" } else { "!" }, self.figures(product))
        });
        fixed.into_iter().chain(products).collect::<Vec<_>>().join("\t")
    }
}
