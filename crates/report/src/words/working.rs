//! The working that students hand in beside the weights, and what was chosen for a run.

use itertools::Itertools;
use rosenblatt::{Options, Quantity, Run, Symbol, Worked};
use rosenblatt_runner::Trial;
use rosenblatt_runner::record::working::{
    bracketed, describe_worked, in_written_order, opening_matrices, reads_as_fractions,
    symbol_name, worked_digits,
};
use rosenblatt_text::number::typeset;
use rosenblatt_text::phrase::{LONGEST_LIST, number, vector};
use rosenblatt_text::say;

use super::Narrator;
use crate::table::{Cell, Column, Table};
use crate::{Block, Fact};

impl Narrator<'_> {
    /// The working of a method that ends at once, class by class if it has several parts.
    pub fn working_of(&self, run: &Run, options: &Options) -> Vec<Block> {
        let mut blocks = Vec::new();
        for (class, part) in run.parts.iter().enumerate().filter(|it| !it.1.working.is_empty()) {
            let heading =
                || say!(self.lang, "For {} against the rest:", "{}对其余各类：", self.class(class));
            blocks.extend((run.parts.len() > 1).then(heading).map(Block::Paragraph));
            blocks.extend(self.working(&part.working, options));
        }
        // A soft margin has no working at any size.
        if blocks.is_empty() && run.parts[0].tuning.is_none() {
            blocks.push(Block::Paragraph(say!(
                self.lang,
                "The data is too large for the working to be written out.",
                "数据量较大，不列出计算过程。"
            )));
        }
        blocks
    }

    /// The matrices that go before a table of updates. Y is the same for all only with two classes.
    pub fn opening(&self, options: &Options) -> Vec<Block> {
        let is_shared = options.kernel.is_some() || self.samples.classes() == 2;
        let matrices = if is_shared { opening_matrices(self.samples, options) } else { Vec::new() };
        self.working(&matrices, options)
    }

    /// Each matrix as a table under its meaning, and the vectors as a list.
    fn working(&self, working: &[Worked], options: &Options) -> Vec<Block> {
        let mut blocks = Vec::new();
        for worked in working {
            let meaning = self.meaning(worked.symbol);
            if let Some(table) = self.matrix(worked, options) {
                let name = symbol_name(worked.symbol);
                let caption = say!(self.lang, "{name}, {meaning}:", "{meaning} {name}：");
                blocks.extend([Block::Paragraph(caption), Block::Table(table)]);
                continue;
            }
            let line = self.vectors(worked, options);
            let line = say!(self.lang, "{line}, {meaning}", "{line}，{meaning}");
            match blocks.last_mut() {
                Some(Block::List(lines)) => lines.push(line),
                _ => blocks.push(Block::List(vec![line])),
            }
        }
        blocks
    }

    fn meaning(&self, symbol: Symbol) -> &'static str {
        let two_classes = self.samples.classes() == 2;
        self.lang.of(match symbol {
            Symbol::Samples if two_classes => {
                ["the samples, negated in the negative class", "规范化增广样本矩阵"]
            }
            Symbol::Samples => ["the samples", "增广样本矩阵"],
            Symbol::PseudoInverse if self.samples.weights().is_some() => {
                ["its pseudo-inverse under the rows' weights", "按样本权重加权的伪逆矩阵"]
            }
            Symbol::PseudoInverse => ["its pseudo-inverse", "伪逆矩阵"],
            Symbol::Targets if two_classes => ["the targets", "即目标值"],
            Symbol::Targets => ["the targets of each class", "即各类的目标值"],
            Symbol::Weights => ["which is Y⁺b", "即 Y⁺b"],
            Symbol::Products => ["the nearest that it can be to b", "即对 b 的最佳逼近"],
            Symbol::Means => ["the means", "即两类的均值"],
            Symbol::Scatter => ["the scatter within the classes", "总类内离散度矩阵"],
            Symbol::Direction => ["which solves S·w = m₁ − m₂", "即 S·w = m₁ − m₂ 的解"],
            Symbol::NullDirection => [
                "along which neither class spreads at all: S is singular",
                "两类沿此方向都没有离散：S 是奇异矩阵",
            ],
            Symbol::Threshold => ["the w·x midway between the means", "即两类均值中点处的 w·x"],
            Symbol::Gram => ["the Gram matrix", "Gram 矩阵"],
            _ => ["", ""],
        })
    }

    fn vectors(&self, worked: &Worked, options: &Options) -> String {
        match &worked_digits(worked, options)[..] {
            [first, second] if worked.symbol == Symbol::Means => {
                typeset(&format!("m₁ = {}, m₂ = {}", bracketed(first), bracketed(second)))
            }
            _ => describe_worked(worked, options),
        }
    }

    /// `None` if it is no matrix.
    fn matrix(&self, worked: &Worked, options: &Options) -> Option<Table> {
        let rows =
            || (0..self.samples.rows()).map(|row| self.names.row(row).to_string()).collect_vec();
        let terms = || self.terms(options.into());
        let weights = |terms: super::weights::Terms| {
            in_written_order((0..terms.len()).map(|at| terms.name(at)).collect(), options)
        };
        let (down, across) = match worked.symbol {
            Symbol::Samples => (rows(), weights(terms())),
            Symbol::PseudoInverse => (weights(terms()), rows()),
            Symbol::Scatter => (terms().factors(), terms().factors()),
            Symbol::Gram => (rows(), rows()),
            _ => return None,
        };
        let corner = Column::text(symbol_name(worked.symbol));
        let columns = [corner].into_iter().chain(across.into_iter().map(Column::number)).collect();
        let row = |(name, digits): (String, Vec<String>)| {
            [name.into()].into_iter().chain(digits.into_iter().map(Cell::Digits)).collect()
        };
        Some(Table::new(columns, down.into_iter().zip(worked_digits(worked, options)).map(row)))
    }

    /// The lines of a summary that say the weights in the method's own terms.
    pub(super) fn own_terms(&self, Trial { run, options, .. }: &Trial) -> Vec<Fact> {
        let ([part], lang) = (&run.parts[..], self.lang) else { return Vec::new() };
        let direction = lang.pick("Direction", "投影方向");
        let fact = |worked: &Worked| {
            let digits = worked_digits(worked, options).iter().map(|row| bracketed(row)).join("; ");
            let line = describe_worked(worked, options);
            let noted = |note: &str| say!(lang, "{line}, {note}", "{line}，{note}");
            Some(match worked.symbol {
                Symbol::Weights if reads_as_fractions(worked) && digits.contains('/') => {
                    (lang.pick("Fractions", "分数形式"), typeset(&digits))
                }
                Symbol::Direction if part.working.iter().any(is_singular_scatter) => {
                    let note = ["the shortest solution: S is singular", "取最短的解：S 是奇异矩阵"];
                    (direction, noted(lang.of(note)))
                }
                Symbol::Direction => (direction, line),
                Symbol::NullDirection => (direction, noted(self.meaning(worked.symbol))),
                Symbol::Threshold => (lang.pick("Threshold", "阈值"), line),
                _ => return None,
            })
        };
        let alpha = self.alpha(part).map(|alpha| ("α", alpha));
        part.working.iter().filter_map(fact).chain(alpha).collect()
    }

    /// What the seed or the data chose, if anything was left to them.
    pub(super) fn chosen(&self, trial: &Trial) -> Option<String> {
        let (lang, given, resolved) = (self.lang, &trial.options, trial.resolved());
        let start = given.random_init.then(|| {
            let lists = resolved.init.chunks(trial.run.weights().len()).take(LONGEST_LIST);
            let written = |list: &[f64]| vector(&in_written_order(list.to_vec(), given));
            say!(lang, "start {}", "初始权向量 {}", lists.map(written).join(", "))
        });
        let step = || say!(lang, "step {}", "步长 {}", number(resolved.step[0]));
        let step = given.step.is_empty().then(step);
        let gamma = resolved.gamma.filter(|_| given.gamma.is_none());
        let gamma = gamma.map(|gamma| format!("γ = {}", number(gamma)));
        let all = [start, step, gamma].into_iter().flatten().join(lang.pick(", ", "，"));
        (!all.is_empty()).then_some(all)
    }
}

/// Whether this is an S in which some column depends on the others, as near as doubles tell.
fn is_singular_scatter(worked: &Worked) -> bool {
    const DEPENDENT: f64 = 1e-12;
    if worked.symbol != Symbol::Scatter {
        return false;
    }
    let values = |row: &Vec<Quantity>| row.iter().map(|it| it.value).collect_vec();
    let mut rows = worked.rows.iter().map(values).collect_vec();
    (0..rows.len()).any(|at| {
        let pivot = rows[at].clone();
        for row in &mut rows[at + 1..] {
            let factor = row[at] / pivot[at];
            row.iter_mut().zip(&pivot).for_each(|(value, above)| *value -= factor * above);
        }
        pivot[at] <= DEPENDENT * worked.rows[at][at].value
    })
}
