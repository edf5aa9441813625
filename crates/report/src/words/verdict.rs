//! What `check` found.

use itertools::Itertools;
use rosenblatt::{Question, Separator, Verdict, Widest, Witness};
use rosenblatt_runner::Check;
use rosenblatt_text::number::{count, round};
use rosenblatt_text::phrase::{capitalized, measure};
use rosenblatt_text::say;

use super::Narrator;
use super::weights::Weights;
use crate::Block;
use crate::table::{Cell, Column, Table};

/// With more classes than this, the proofs are left to JSON.
const MOST_PROOFS: usize = 12;
/// With more weights than this, a table of the proof leaves out those that are zero.
const MOST_ZEROS_LISTED: usize = 100_000;

impl Narrator<'_> {
    /// Whether the data is separable, in one sentence.
    pub fn verdict(&self, verdicts: &[Verdict], question: Question) -> String {
        let lang = self.lang;
        let inseparable =
            verdicts.iter().positions(|verdict| !verdict.is_separable()).collect_vec();
        let boundary = self.boundary(question.degree);
        let through =
            if question.bias { "" } else { lang.pick(" through the origin", "过原点的") };
        let plain = match (verdicts.len(), inseparable.is_empty()) {
            (1, true) => say!(lang, "The data is linearly separable.", "数据线性可分。"),
            (1, false) => say!(lang, "The data is not linearly separable.", "数据线性不可分。"),
            (_, true) => say!(
                lang,
                "Every class is linearly separable from the rest.",
                "每一类都与其余各类线性可分。"
            ),
            (_, false) => self.inseparable_classes(&inseparable),
        };
        let kind = say!(lang, "{boundary}{through}", "{through}{boundary}");
        match (verdicts.len(), inseparable.is_empty()) {
            _ if question == Question::default() => plain,
            (1, true) => say!(lang, "A {kind} separates the data.", "存在{kind}能分开数据。"),
            (1, false) => say!(lang, "No {kind} separates the data.", "不存在{kind}能分开数据。"),
            _ => say!(lang, "By a {kind}: {plain}", "就{kind}而言：{plain}"),
        }
    }

    /// The verdict with every proof.
    pub fn check(&self, check: &Check) -> Vec<Block> {
        let (lang, question) = (self.lang, check.question);
        let mut blocks = vec![Block::Headline(self.verdict(&check.verdicts, question))];
        let separable = check.verdicts.iter().positions(Verdict::is_separable);
        blocks.extend(self.caveats(separable, question));
        if check.verdicts.len() > MOST_PROOFS {
            blocks.push(Block::Table(self.class_verdicts(&check.verdicts)));
            let hint =
                say!(lang, "--format json prints every proof.", "--format json 可输出全部证明。");
            blocks.push(Block::Paragraph(hint));
            return blocks;
        }
        for (class, verdict) in check.verdicts.iter().enumerate() {
            if check.verdicts.len() > 1 {
                let (name, answer) = (capitalized(&self.class(class)), self.verdict_label(verdict));
                blocks.push(Block::Headline(say!(
                    lang,
                    "{name} against the rest: {answer}.",
                    "{name}对其余各类：{answer}。"
                )));
            }
            if let Some(witness) = check.witness(class) {
                let is_first = check.verdicts[..class].iter().all(Verdict::is_separable);
                blocks.extend(self.witness(witness, class, question, is_first));
            }
            if let Some(separator) = check.separator(class) {
                blocks.extend(self.separator(separator, class, question));
            }
            blocks.extend(check.widest(class).into_iter().flat_map(|widest| self.widest(widest)));
        }
        blocks
    }

    /// Every number of every proof, one to a row, for CSV.
    pub fn proof_table(&self, check: &Check) -> Table {
        let (names, terms) = (self.names, self.terms(check.question));
        let (mut rows, zeros) = (Vec::new(), terms.len() <= MOST_ZEROS_LISTED);
        for (class, verdict) in check.verdicts.iter().enumerate() {
            let (own, separable) = (names.class(class), verdict.is_separable().to_string());
            let mut add = |kind: &str, name: &str, value: Cell| {
                let words = [own.as_str(), &separable, kind, name].map(Cell::from);
                rows.push(words.into_iter().chain([value]).collect());
            };
            if let Some(Witness { rows, weights, point, .. }) = check.witness(class) {
                for (&row, &share) in rows.iter().zip(weights) {
                    add("row", &names.row(row).to_string(), Cell::Number(share));
                }
                let places = (usize::from(check.question.bias)..).zip(point);
                for (at, &value) in places.filter(|(_, it)| zeros || **it != 0.0) {
                    add("point", &terms.name(at), Cell::Number(value));
                }
            }
            let weights = check.separator(class).into_iter().flat_map(|it| &it.weights);
            for (at, weight) in weights.enumerate().filter(|(_, it)| zeros || !it.is_zero()) {
                add("weight", &terms.name(at), Cell::Digits(weight.to_string()));
            }
            if let Some(widest) = check.widest(class) {
                add("widest", "margin", Cell::Number(widest.margin));
                add("widest", "radius", Cell::Number(widest.radius));
                add("widest", "gamma", Cell::Number(widest.gamma));
                add("widest", "mistake_bound", Cell::Number(widest.mistake_bound));
            }
        }
        Table::new(["class", "separable", "kind", "name", "value"].map(Column::text).into(), rows)
    }

    fn verdict_label(&self, verdict: &Verdict) -> &'static str {
        match verdict.is_separable() {
            true => self.lang.pick("separable", "可分"),
            false => self.lang.pick("not separable", "不可分"),
        }
    }

    fn class_verdicts(&self, verdicts: &[Verdict]) -> Table {
        let titles =
            [self.lang.pick("Class", "类别"), self.lang.pick("Against the rest", "对其余各类")];
        let row = |(class, verdict)| {
            vec![self.names.class(class).into(), self.verdict_label(verdict).into()]
        };
        Table::new(titles.map(Column::text).into(), verdicts.iter().enumerate().map(row))
    }

    fn separator(&self, separator: &Separator, class: usize, question: Question) -> Vec<Block> {
        let (own, others) = (self.class(class), self.others(class));
        let mut blocks = vec![Block::Paragraph(say!(
            self.lang,
            "Proof, by the solver. With these weights every row of {own} scores above 0 and every \
             row of {others} below, checked in exact arithmetic.",
            "求解器给出的证明：在下列权值下，{own}的每一行得分都大于 0，{others}的每一行得分都小于 0，已用精确运算验证。"
        ))];
        let line = Weights::Decimals(&separator.weights);
        if self.samples.classes() > 2 {
            blocks.extend(self.score(class, &line, question));
        } else {
            let (facts, table) = self.line(&line, &self.terms(question), false);
            blocks.push(Block::Facts(facts));
            blocks.extend(table);
        }
        blocks
    }

    fn widest(&self, widest: &Widest) -> [Block; 2] {
        let lang = self.lang;
        let [margin, radius, gamma] = [widest.margin, widest.radius, widest.gamma].map(measure);
        let [margin, radius, gamma] = lang.pick(
            [
                format!("{margin} to the nearest rows, the widest possible"),
                format!("{radius}, the length of the longest augmented sample"),
                format!("{gamma}, the widest margin among the augmented samples"),
            ],
            [
                format!("到最近样本的距离为 {margin}，已是最大"),
                format!("{radius}，增广样本的最大长度"),
                format!("{gamma}，增广样本的最大间隔"),
            ],
        );
        let held = (lang.pick("Held by", "支持向量"), self.rows(&widest.rows));
        let facts = vec![(lang.pick("Margin", "间隔"), margin), held, ("R", radius), ("γ", gamma)];
        [Block::Facts(facts), Block::Paragraph(self.mistake_bound(widest))]
    }

    /// Novikoff's bound, and what it says about speed.
    fn mistake_bound(&self, widest: &Widest) -> String {
        // The bound is computed in floating point, and a whole one must not be rounded below itself.
        let bound = match round(widest.mistake_bound, 9) {
            small if small < 1e9 => count(small as u64),
            large => measure(large),
        };
        say!(
            self.lang,
            "From zero, the single-sample rule needs at most (R/γ)² ≈ {bound} updates in any order \
             (Novikoff's bound). A gap that is thin compared with the samples' length \
             makes for a slow run.",
            "从零向量出发，无论样本顺序如何，单样本修正法至多需要 (R/γ)² ≈ {bound} 次修正（Novikoff 上界）。\
             两类的间隙相对于样本的长度越窄，训练就可能越慢。"
        )
    }
}
