//! Weights as an equation in the columns' names, or as a table when they are many.

use itertools::Itertools;
use rosenblatt::{Decimal, Method, Model, Outcome, Polynomial, Question, Run};
use rosenblatt_runner::Trial;
use rosenblatt_text::number::{count, exact, short, typeset};
use rosenblatt_text::{Lang, say};

use super::Narrator;
use crate::table::{Cell, Column, Table};
use crate::{Block, Fact};

/// The most weights, zeros aside, that make a readable equation, and a readable table.
const IN_AN_EQUATION: usize = 8;
const IN_A_TABLE: usize = 100;
const LARGEST_SHOWN: usize = 15;
const CLASSES_ACROSS: usize = 10;

/// What each weight multiplies.
pub(crate) struct Terms<'a> {
    narrator: Narrator<'a>,
    bias: bool,
    /// Whether the bias is written last.
    bias_last: bool,
    products: Option<Vec<Vec<usize>>>,
}

impl Terms<'_> {
    pub fn len(&self) -> usize {
        let features = self.narrator.samples.features();
        usize::from(self.bias) + self.products.as_ref().map_or(features, Vec::len)
    }

    /// `None` for the bias.
    fn factor(&self, weight: usize) -> Option<String> {
        let (index, names) = (weight.checked_sub(self.bias.into())?, self.narrator.names);
        Some(match &self.products {
            Some(products) => names.term(&products[index]),
            None => names.feature(index),
        })
    }

    pub fn name(&self, weight: usize) -> String {
        self.factor(weight).unwrap_or_else(|| self.narrator.lang.pick("bias", "偏置").into())
    }

    /// The names of all but the bias.
    pub fn factors(&self) -> Vec<String> {
        (0..self.len()).filter_map(|weight| self.factor(weight)).collect()
    }

    /// Puts rising places of weights in the order in which they are written.
    fn in_order(&self, places: impl Iterator<Item = usize>) -> impl Iterator<Item = usize> {
        places.sorted_by_key(|&place| self.bias_last && place == 0)
    }

    fn sum(&self, weights: &Weights) -> String {
        sum(self.in_order(weights.used()).map(|at| (weights.digits(at), self.factor(at))))
    }
}

/// A coefficient's digits, and what it multiplies unless it is the constant.
pub(super) type Term = (String, Option<String>);

/// "1 − 3·x₁ + x₂"
pub(super) fn sum(terms: impl Iterator<Item = Term>) -> String {
    let term = |(place, (digits, factor)): (usize, Term)| {
        let (sign, size) = match (digits.strip_prefix('-'), place) {
            (Some(size), 0) => ("−", size),
            (Some(size), _) => (" − ", size),
            (None, 0) => ("", digits.as_str()),
            (None, _) => (" + ", digits.as_str()),
        };
        match factor {
            // A column called 2 would be taken for a number.
            Some(name) if size == "1" && name.starts_with(char::is_alphabetic) => {
                format!("{sign}{name}")
            }
            Some(name) => format!("{sign}{}·{name}", typeset(size)),
            None => format!("{sign}{}", typeset(size)),
        }
    };
    let sum: String = terms.enumerate().map(term).collect();
    if sum.is_empty() { "0".into() } else { sum }
}

/// One list of weights. A separator is written in full, since rounding could misplace a row.
pub(crate) enum Weights<'a> {
    Rounded(&'a [f64]),
    Whole(&'a [f64]),
    Decimals(&'a [Decimal]),
}

impl<'a> Weights<'a> {
    fn of(run: &'a Run) -> Vec<Self> {
        let list = |(index, weights): (usize, &'a Vec<f64>)| {
            let outcome = run.parts.get(index).map_or(run.outcome, |part| part.outcome);
            if outcome == Outcome::Separated {
                Self::Whole(weights)
            } else {
                Self::Rounded(weights)
            }
        };
        run.model.weights().iter().enumerate().map(list).collect()
    }

    fn digits(&self, index: usize) -> String {
        match self {
            Self::Rounded(weights) => short(weights[index]),
            Self::Whole(weights) => exact(weights[index]),
            Self::Decimals(weights) => weights[index].to_string(),
        }
    }

    fn size(&self, index: usize) -> f64 {
        match self {
            Self::Rounded(weights) | Self::Whole(weights) => weights[index].abs(),
            Self::Decimals(weights) => weights[index].to_f64().abs(),
        }
    }

    fn len(&self) -> usize {
        match self {
            Self::Rounded(weights) | Self::Whole(weights) => weights.len(),
            Self::Decimals(weights) => weights.len(),
        }
    }

    /// The places of the weights that are not zero.
    fn used(&self) -> impl Iterator<Item = usize> {
        (0..self.len()).filter(|&index| match self {
            Self::Decimals(weights) => !weights[index].is_zero(),
            _ => self.size(index) != 0.0,
        })
    }

    fn is_short(&self) -> bool {
        self.used().nth(IN_AN_EQUATION).is_none()
    }
}

fn question_of(model: &Model) -> Question {
    Question { bias: model.bias(), degree: model.degree() }
}

impl<'a> Narrator<'a> {
    pub(crate) fn terms(&self, question: Question) -> Terms<'a> {
        let products = (question.degree > 1).then(|| {
            let polynomial = Polynomial::new(self.samples.features(), question.degree);
            polynomial.map_or(Vec::new(), |polynomial| polynomial.terms())
        });
        Terms { narrator: *self, bias: question.bias, bias_last: false, products }
    }

    /// How the run's model picks a class: "apple if −3 + u + v > 0, otherwise pear".
    pub fn decision_rule(&self, run: &Run) -> String {
        let (model, ties) = (&run.model, run.model.ties_positive());
        match &Weights::of(run)[..] {
            [_] if model.kernel().is_some() => self.choice(&self.potential(model, 0), ties),
            [line] => self.rule_of(line, &self.terms(question_of(model)), ties),
            _ => self.lang.pick("the class with the highest score", "取得分最高的类别").into(),
        }
    }

    fn rule_of(&self, line: &Weights, terms: &Terms, ties_positive: bool) -> String {
        let score = match line.is_short() {
            true => terms.sum(line),
            false => self.lang.pick("the weighted sum", "Σ 权值 × 特征").into(),
        };
        self.choice(&score, ties_positive)
    }

    fn choice(&self, score: &str, ties_positive: bool) -> String {
        let above = if ties_positive { '≥' } else { '>' };
        // A bare number would run into the equation.
        let [yes, no] = [0, 1].map(|class| match self.names.class(class) {
            number if self.lang == Lang::En && number.parse::<f64>().is_ok() => self.class(class),
            word => word,
        });
        say!(
            self.lang,
            "{yes} if {score} {above} 0, otherwise {no}",
            "若 {score} {above} 0，判为“{yes}”，否则判为“{no}”"
        )
    }

    /// The lines of a run's summary that give its model, and what is too long for a line.
    pub(crate) fn model(&self, trial: &Trial) -> (Vec<Fact>, Vec<Block>) {
        let Trial { run, options, .. } = trial;
        if run.model.kernel().is_some() {
            return (vec![self.rule_fact(self.decision_rule(run))], self.potentials(&run.model));
        }
        let bias_last = options.bias_last && options.bias;
        let terms = Terms { bias_last, ..self.terms(question_of(&run.model)) };
        match &Weights::of(run)[..] {
            // The perceptron's weights are sums of the data, but a fit's last digits are only noise.
            [_] if options.method != Method::Perceptron && !trial.needs_all_digits => {
                self.line(&Weights::Rounded(run.weights()), &terms, run.model.ties_positive())
            }
            [line] => self.line(line, &terms, run.model.ties_positive()),
            lists => (vec![self.rule_fact(self.decision_rule(run))], self.scores(lists, &terms)),
        }
    }

    pub(crate) fn line(
        &self,
        line: &Weights,
        terms: &Terms,
        ties_positive: bool,
    ) -> (Vec<Fact>, Vec<Block>) {
        let mut facts = Vec::new();
        if line.len() <= IN_AN_EQUATION {
            let all =
                typeset(&terms.in_order(0..line.len()).map(|index| line.digits(index)).join(", "));
            let order = match (terms.bias, terms.bias_last) {
                (false, _) => "",
                (true, false) => self.lang.pick(", bias first", "，偏置在前"),
                (true, true) => self.lang.pick(", bias last", "，偏置在后"),
            };
            facts.push((self.lang.pick("Weights", "权向量"), format!("({all}){order}")));
        }
        facts.push(self.rule_fact(self.rule_of(line, terms, ties_positive)));
        (facts, if line.is_short() { Vec::new() } else { self.long_line(line, terms) })
    }

    fn rule_fact(&self, rule: String) -> Fact {
        (self.lang.pick("Predict", "判别规则"), rule)
    }

    /// One class's score, as an equation if that is short.
    pub(crate) fn score(&self, class: usize, line: &Weights, question: Question) -> Vec<Block> {
        if !line.is_short() {
            return self.long_line(line, &self.terms(question));
        }
        vec![Block::Paragraph(self.equation(class, &self.terms(question).sum(line)))]
    }

    pub(super) fn equation(&self, class: usize, score: &str) -> String {
        say!(self.lang, "Score of {} = {score}", "{}的得分 = {score}", self.class(class))
    }

    fn long_line(&self, line: &Weights, terms: &Terms) -> Vec<Block> {
        let (lang, mut shown) = (self.lang, terms.in_order(line.used()).collect_vec());
        let (used, all) = (count(shown.len() as u64), count(line.len() as u64));
        let mut note = None;
        if shown.len() > IN_A_TABLE {
            let larger = |&a: &usize, &b: &usize| line.size(a).total_cmp(&line.size(b));
            shown = shown.into_iter().k_largest_by(LARGEST_SHOWN, larger).collect();
            note = Some(say!(
                lang,
                "Of {all} weights, {used} are not zero, and these are the largest. \
                 --format json prints them all.",
                "{all} 个权值中有 {used} 个非零，这里只列出绝对值最大的。--format json 可输出全部。"
            ));
        } else if shown.len() < line.len() {
            note = Some(lang.pick("Every other weight is zero.", "其余权值均为零。").into());
        }
        let columns = vec![
            Column::text(lang.pick("Term", "项")),
            Column::number(lang.pick("Weight", "权值")),
        ];
        let row = |index| vec![terms.name(index).into(), Cell::Digits(line.digits(index))];
        let table = Block::Table(Table::new(columns, shown.into_iter().map(row)));
        [table].into_iter().chain(note.map(Block::Paragraph)).collect()
    }

    fn scores(&self, lists: &[Weights], terms: &Terms) -> Vec<Block> {
        let lang = self.lang;
        if terms.len() <= IN_AN_EQUATION / 2 && lists.len() <= IN_A_TABLE {
            let equation = |(class, line)| self.equation(class, &terms.sum(line));
            return vec![Block::List(lists.iter().enumerate().map(equation).collect())];
        }
        if terms.len() > IN_A_TABLE / 2 || lists.len() > CLASSES_ACROSS {
            let all = count((terms.len() * lists.len()) as u64);
            return vec![Block::Paragraph(say!(
                lang,
                "The {all} weights are too many to show: -o saves them and --format json prints them.",
                "权值共 {all} 个，不便列出：可用 -o 保存，或用 --format json 输出。"
            ))];
        }
        let classes = (0..lists.len()).map(|class| Column::number(self.names.class(class)));
        let columns = [Column::text(lang.pick("Term", "项"))].into_iter().chain(classes).collect();
        let row = |index| {
            let weights = lists.iter().map(|line| Cell::Digits(line.digits(index)));
            [terms.name(index).into()].into_iter().chain(weights).collect()
        };
        vec![Block::Table(Table::new(columns, terms.in_order(0..terms.len()).map(row)))]
    }
}
