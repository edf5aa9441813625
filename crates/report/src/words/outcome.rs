//! How a run ended, and whose work that was.

use itertools::Itertools;
use rosenblatt::{Counts, Finisher, Inexact, Keep, Options, Outcome, Part, Run, Source};
use rosenblatt_runner::{Trial, Words, describe_ending, describe_source, method_name};
use rosenblatt_text::number::count;
use rosenblatt_text::phrase::{CHECKS, ERRORS, PASSES, UPDATES, and_list, counted};
use rosenblatt_text::{Lang, say};

use super::{Narrator, accuracy, confusion_blocks};
use crate::Block;
use crate::table::{Cell, Column, Table};

pub(crate) const TEST_ACCURACY: Words = ["Test accuracy", "测试正确率"];
pub(crate) const WEIGHTS_FROM: Words = ["Weights from", "权向量来源"];

/// Whose the weights are in a word or two, for a table.
pub(crate) fn source_label(source: Source, lang: Lang) -> &'static str {
    lang.of(match source {
        Source::Last => ["perceptron's last", "感知器（最后）"],
        Source::Best => ["perceptron's best", "感知器（最优）"],
        Source::Average => ["perceptron's mean", "感知器（平均）"],
        Source::ShuffledLast => ["second run's last", "另行训练（最后）"],
        Source::ShuffledAverage => ["second run's mean", "另行训练（平均）"],
        Source::Solver => ["solver", "求解器"],
    })
}

/// Whether a trial's weights are other than its settings and its outcome suggest.
pub(crate) fn is_surprising(Trial { run, options, .. }: &Trial) -> bool {
    let expected = |part: &Part| match options.keep {
        None if (run.outcome, part.source) == (Outcome::Separated, Source::Solver) => {
            Source::Solver
        }
        Some(Keep::Best) if part.outcome != Outcome::Separated => Source::Best,
        Some(Keep::Average) => Source::Average,
        _ => Source::Last,
    };
    run.parts.iter().any(|part| part.source != expected(part))
}

/// An outcome in a word or two, for a table.
pub(crate) fn outcome_label(outcome: Outcome, finisher: Finisher, lang: Lang) -> &'static str {
    match (outcome, finisher) {
        (Outcome::Separated, Finisher::Perceptron) => lang.pick("separated", "已分开"),
        (Outcome::Separated, Finisher::Solver) => lang.pick("separated by solver", "由求解器分开"),
        (Outcome::NotSeparable, _) => lang.pick("not separable", "线性不可分"),
        (Outcome::Fitted, _) => lang.pick("fitted", "已拟合"),
        (Outcome::Limit, _) => lang.pick("limit", "达到上限"),
        (Outcome::Stopped, _) => lang.pick("stopped", "已中断"),
    }
}

pub(crate) fn count_columns(lang: Lang) -> [Column; 3] {
    [("Updates", "修正次数"), ("Passes", "轮数"), ("Checks", "判别次数")].map(
        |(english, chinese)| {
            Column::number(lang.pick(english, chinese)).in_csv([english.to_lowercase()])
        },
    )
}

pub(crate) fn count_cells(counts: Counts) -> [Cell; 3] {
    [counts.updates, counts.passes, counts.checks].map(Cell::Count)
}

impl Narrator<'_> {
    /// How the run ended, in one sentence.
    pub fn outcome(&self, run: &Run, options: &Options) -> String {
        if run.outcome == Outcome::NotSeparable && run.parts.len() > 1 {
            let classes = run.parts.iter().positions(|part| part.witness.is_some());
            return self.inseparable_classes(&classes.collect_vec());
        }
        describe_ending(&run.parts, options, self.lang)
    }

    /// The same, and whose the weights are unless that goes without saying.
    pub fn ending(&self, run: &Run, options: &Options) -> String {
        let outcome = self.outcome(run, options);
        match self.whose(run, options) {
            Some((label, whose)) => {
                say!(self.lang, "{outcome} {label}: {whose}.", "{outcome}{label}：{whose}。")
            }
            None => outcome,
        }
    }

    pub(super) fn inseparable_classes(&self, classes: &[usize]) -> String {
        let names = classes.iter().map(|&class| self.names.class(class)).collect_vec();
        let (names, (noun, verb)) = (
            and_list(&names, self.lang),
            if classes.len() == 1 { ("Class", "is") } else { ("Classes", "are") },
        );
        say!(
            self.lang,
            "{noun} {names} {verb} not linearly separable from the rest.",
            "类别 {names} 与其余各类线性不可分。"
        )
    }

    /// "6 updates, 4 passes, 16 checks, 0 errors"
    pub fn counts(&self, run: &Run) -> String {
        let Counts { updates, passes, checks } = run.counts;
        [(updates, UPDATES), (passes, PASSES), (checks, CHECKS), (run.errors as u64, ERRORS)]
            .map(|(amount, unit)| counted(amount, unit, self.lang))
            .join(self.lang.pick(", ", "，"))
    }

    /// A labelled line that says whose the weights are, unless that goes without saying.
    fn whose(&self, run: &Run, options: &Options) -> Option<(&'static str, String)> {
        let sources = run
            .parts
            .iter()
            .map(|part| describe_source(part, options, self.lang))
            .unique()
            .collect_vec();
        let words = sources.iter().map(|it| it.clone().unwrap_or(method_name(options, self.lang)));
        (sources != [None])
            .then(|| (self.lang.of(WEIGHTS_FROM), { words }.join(self.lang.pick("; ", "；"))))
    }

    /// Whether the run is the hand calculation, and if not, why.
    pub fn arithmetic(&self, run: &Run) -> String {
        let lang = self.lang;
        let why = match run.inexact {
            Some(Inexact::Large) => say!(
                lang,
                "the table is too large to work in fractions",
                "数据量较大，不用分数计算"
            ),
            Some(Inexact::LongFractions(update)) => say!(
                lang,
                "the fractions grew too long after update {update}",
                "第 {update} 次修正后分数过长"
            ),
            None if run.arithmetic == rosenblatt::Arithmetic::Exact => {
                return say!(lang, "exact, as by hand", "精确运算，与手算一致");
            }
            None => return say!(lang, "floating point, as asked", "按要求使用浮点运算"),
            Some(why) if lang == Lang::En => why.to_string(),
            Some(Inexact::LongDecimals) => "数据与参数合计超过 15 位有效数字".into(),
            Some(Inexact::Decay) => "衰减的步长不是短小数".into(),
            Some(Inexact::Standardized) => "标准化后的特征不是短小数".into(),
            Some(Inexact::Outgrown(update)) => {
                format!("第 {} 次修正后权值超过 15 位有效数字", count(update))
            }
        };
        say!(lang, "floating point, since {why}", "浮点运算，因为{why}")
    }

    /// The whole result: the outcome, the counts, the model, any proof and any test.
    pub fn trial(&self, Trial { run, options, test, .. }: &Trial) -> Vec<Block> {
        let lang = self.lang;
        let mut facts = vec![(lang.pick("Counts", "计数"), self.counts(run))];
        facts.extend(test.as_ref().map(|test| (lang.of(TEST_ACCURACY), accuracy(test, lang))));
        facts.push((lang.pick("Arithmetic", "运算方式"), self.arithmetic(run)));
        facts.extend(self.whose(run, options).filter(|_| run.parts.len() == 1));
        let (model, weights) = self.model(run);
        facts.extend(model);

        let mut blocks = vec![Block::Headline(self.outcome(run, options)), Block::Facts(facts)];
        if run.parts.len() > 1 {
            blocks.push(Block::Table(self.parts(run, options)));
        }
        blocks.extend(weights);
        if let ([_], Some(witness)) = (&run.parts[..], run.witness()) {
            blocks.extend(self.witness(witness, 0, options.into()));
        }
        blocks.extend(self.advice(run).map(Block::Paragraph));
        if let Some(test) = test {
            blocks.push(Block::Paragraph(say!(lang, "On the test rows:", "测试集上的混淆矩阵：")));
            blocks.extend(confusion_blocks(test, lang));
        }
        blocks
    }

    fn parts(&self, run: &Run, options: &Options) -> Table {
        let lang = self.lang;
        let titles = [lang.pick("Class", "类别"), lang.pick("Against the rest", "对其余各类")];
        let mut columns = titles.map(Column::text).to_vec();
        columns.extend(count_columns(lang));
        let with_sources =
            run.parts.iter().any(|part| describe_source(part, options, self.lang).is_some());
        columns.extend(with_sources.then(|| Column::text(lang.of(WEIGHTS_FROM))));
        let row = |(class, part): (usize, &Part)| {
            let outcome = outcome_label(part.outcome, part.finished_by, lang);
            let mut cells = vec![self.names.class(class).into(), outcome.into()];
            cells.extend(count_cells(part.counts));
            let source =
                describe_source(part, options, self.lang).unwrap_or(method_name(options, lang));
            cells.extend(with_sources.then(|| source.into()));
            cells
        };
        Table::new(columns, run.parts.iter().enumerate().map(row))
    }

    fn advice(&self, run: &Run) -> Option<String> {
        let lang = self.lang;
        let scaled = run.parts.iter().any(|part| part.scale != 1.0).then(|| {
            say!(
                lang,
                "Each class's weights are scaled by a positive factor so that the scores compare.",
                "各类的权向量已分别乘以一个正数，使各类得分可以比较。"
            )
        });
        let check = match (run.outcome, run.finished_by) {
            (Outcome::Limit, Finisher::Solver) => Some(say!(
                lang,
                "'rosenblatt check' prints them.",
                "rosenblatt check 可输出完整的权值。"
            )),
            (Outcome::Limit, _) if run.errors == 0 => Some(say!(
                lang,
                "These weights classify every row correctly, but the run ended before a clean pass.",
                "这组权值已能正确分类每一行，但训练在完成一轮无错分的检查之前就结束了。"
            )),
            (Outcome::Limit, _) => Some(say!(
                lang,
                "'rosenblatt check' says whether the data is separable, with proof.",
                "rosenblatt check 可判定数据是否线性可分，并给出证明。"
            )),
            (Outcome::NotSeparable, _) if run.parts.len() > 1 => Some(say!(
                lang,
                "'rosenblatt check' explains the solver's proofs.",
                "rosenblatt check 可给出求解器的证明。"
            )),
            _ => None,
        };
        let sentences = scaled.into_iter().chain(check).collect_vec();
        (!sentences.is_empty()).then(|| lang.paragraph(&sentences))
    }
}
