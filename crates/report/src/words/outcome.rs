//! How a run ended, and whose work that was.

use itertools::Itertools;
use rosenblatt::{
    Counts, Finisher, Inexact, Keep, Method, Options, Outcome, Part, Run, Source, StoppedBy,
};
use rosenblatt_runner::{
    Trial, Words, describe_ending, describe_source, ends_at_once, method_name,
};
use rosenblatt_text::phrase::{CHECKS, ERRORS, PASSES, UPDATES, and_list, counted};
use rosenblatt_text::{Lang, Message, say};

use super::Narrator;
use super::accuracy::{accuracy, confusion_blocks, folds_accuracy};
use crate::table::{Cell, Column, Table};
use crate::{Block, Fact};

pub(crate) const TEST_ACCURACY: Words = ["Test accuracy", "测试正确率"];
pub(crate) const WEIGHTS_FROM: Words = ["Weights from", "权向量来源"];

/// Whose the weights are in a word or two, for a table.
pub(crate) fn source_label(source: Source, options: &Options, lang: Lang) -> &'static str {
    let is_other = options.method != Method::Perceptron;
    lang.of(match source {
        Source::Last if is_other => ["method's last", "本算法（最后）"],
        Source::Best if is_other => ["method's best", "本算法（最优）"],
        Source::Average if is_other => ["method's mean", "本算法（平均）"],
        Source::Last => ["perceptron's last", "感知器（最后）"],
        Source::Best => ["perceptron's best", "感知器（最优）"],
        Source::Average => ["perceptron's mean", "感知器（平均）"],
        Source::Solver | Source::Widest => ["solver", "求解器"],
    })
}

/// Whether a trial's weights are other than its settings and its outcome suggest.
pub(crate) fn is_surprising(Trial { run, options, .. }: &Trial) -> bool {
    let expected = |part: &Part| match options.keep {
        None if run.outcome == Outcome::Separated && part.source.is_solvers() => part.source,
        Some(Keep::Best) if part.outcome != Outcome::Separated => Source::Best,
        Some(Keep::Average) => Source::Average,
        _ => Source::Last,
    };
    run.parts.iter().any(|part| part.source != expected(part))
}

/// An outcome in a word or two, for a table.
pub fn outcome_label(parts: &[Part], lang: Lang) -> &'static str {
    let outcome = parts.iter().map(|part| part.outcome).max().expect("a part");
    let by_solver = parts.iter().any(|part| part.finished_by == Finisher::Solver);
    let died_away = parts.iter().any(|part| part.stopped_by == Some(StoppedBy::Step));
    lang.of(match outcome {
        Outcome::Separated if by_solver => ["separated by solver", "由求解器分开"],
        Outcome::Separated => ["separated", "已分开"],
        Outcome::NotSeparable => ["not separable", "不可分"],
        Outcome::Fitted => ["fitted", "已拟合"],
        Outcome::Limit if parts.iter().any(|part| part.diverged) => ["diverged", "发散"],
        Outcome::Limit if died_away => ["step died away", "步长耗尽"],
        Outcome::Limit => ["limit", "达到上限"],
        Outcome::Stopped => ["stopped", "已中断"],
    })
}

pub(crate) fn count_columns(lang: Lang) -> [Column; 3] {
    let column = |title: Words| Column::number(lang.of(title)).in_csv([title[0].to_lowercase()]);
    [["Updates", "修正次数"], ["Passes", "轮数"], ["Checks", "判别次数"]].map(column)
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
        describe_ending(&run.parts, options, self.names, self.lang)
    }

    /// The same, and whose the weights are unless that goes without saying.
    pub fn ending(&self, run: &Run, options: &Options) -> String {
        let outcome = self.outcome(run, options);
        let Some((label, whose)) = self.whose(run, options) else { return outcome };
        say!(self.lang, "{outcome} {label}: {whose}.", "{outcome}{label}：{whose}。")
    }

    pub(super) fn inseparable_classes(&self, classes: &[usize]) -> String {
        let names = classes.iter().map(|&class| self.names.class(class)).collect_vec();
        let names = and_list(&names, self.lang);
        let (noun, verb) = if classes.len() == 1 { ("Class", "is") } else { ("Classes", "are") };
        say!(
            self.lang,
            "{noun} {names} {verb} not linearly separable from the rest.",
            "类别 {names} 与其余各类线性不可分。"
        )
    }

    /// "6 updates, 4 passes, 16 checks, 0 errors"
    pub fn counts(&self, run: &Run) -> String {
        let Counts { updates, passes, checks } = run.counts;
        if run.counts == Counts::default() {
            return counted(run.errors as u64, ERRORS, self.lang);
        }
        [(updates, UPDATES), (passes, PASSES), (checks, CHECKS), (run.errors as u64, ERRORS)]
            .map(|(amount, unit)| counted(amount, unit, self.lang))
            .join(self.lang.pick(", ", "，"))
    }

    /// A labelled line that says whose the weights are, unless that goes without saying.
    pub fn whose(&self, run: &Run, options: &Options) -> Option<Fact> {
        let (lang, source) = (self.lang, |part| describe_source(part, options, self.lang));
        // A class that finished has its last weights, just as one that met a limit does.
        let limited =
            run.parts.iter().find(|it| it.source == Source::Last && it.outcome > Outcome::Fitted);
        let sources = run.parts.iter().map(|part| source(part).or_else(|| source(limited?)));
        let sources = sources.unique().collect_vec();
        let mut words = sources.iter().map(|it| it.clone().unwrap_or(method_name(options, lang)));
        (sources != [None]).then(|| (lang.of(WEIGHTS_FROM), words.join(lang.pick("; ", "；"))))
    }

    /// Whether the run is the hand calculation, and if not, why.
    fn arithmetic(&self, run: &Run) -> String {
        let lang = self.lang;
        let why = match run.inexact {
            Some(Inexact::Large) => say!(
                lang,
                "the table is too large to work in fractions",
                "数据量较大，不用分数计算"
            ),
            Some(Inexact::LongFractions(update)) => {
                return say!(
                    lang,
                    "exact up to update {update}; the fractions then grew too long, and the run went on in floating point",
                    "前 {update} 次修正为精确运算；此后分数过长，改用浮点运算"
                );
            }
            None if run.arithmetic == rosenblatt::Arithmetic::Exact => {
                return say!(lang, "exact, as by hand", "精确运算，与手算一致");
            }
            None => return say!(lang, "floating point, as asked", "按要求使用浮点运算"),
            Some(why) => Message::from(why.wording()).text(lang).into(),
        };
        say!(lang, "floating point, since {why}", "浮点运算，因为{why}")
    }

    /// The whole result: the outcome, the counts, the model, any proof and any test.
    pub fn trial(&self, trial: &Trial) -> Vec<Block> {
        let (Trial { run, options, test, .. }, lang) = (trial, self.lang);
        let chosen = self.chosen(trial).map(|chosen| (lang.pick("Chosen", "选定值"), chosen));
        let mut facts = Vec::from_iter(chosen);
        facts.push((lang.pick("Counts", "计数"), self.counts(run)));
        facts.extend(test.as_ref().map(|test| (lang.of(TEST_ACCURACY), accuracy(test, lang))));
        facts.extend(trial.cv.as_ref().map(|cv| folds_accuracy(cv, options.seed, lang)));
        facts.push((lang.pick("Arithmetic", "运算方式"), self.arithmetic(run)));
        facts.extend(self.whose(run, options).filter(|_| run.parts.len() == 1));
        let (mut model, weights) = self.model(trial);
        let rule = model.pop();
        facts.extend(model.into_iter().chain(self.own_terms(trial)).chain(rule));

        let mut blocks = vec![Block::Headline(self.outcome(run, options)), Block::Facts(facts)];
        if run.parts.len() > 1 {
            blocks.push(Block::Table(self.parts(run, options)));
        }
        blocks.extend(weights);
        if let ([_], Some(witness)) = (&run.parts[..], run.witness()) {
            blocks.extend(self.proof(trial, witness));
        }
        // With rows held out, or a kernel's own features, chance is not the question.
        if test.is_none()
            && !options.has_limit()
            && !ends_at_once(options)
            && !options.weighs_rows()
        {
            let separated = run.parts.iter().positions(|part| part.outcome == Outcome::Separated);
            blocks.extend(self.caveats(separated, options.into()));
        }
        blocks.extend(self.advice(run, options).map(Block::Paragraph));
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
        let counts = if ends_at_once(options) { 0 } else { 3 };
        columns.extend(count_columns(lang).into_iter().take(counts));
        columns.extend(options.kernel.map(|_| Column::text("α")));
        let with_sources =
            run.parts.iter().any(|part| describe_source(part, options, self.lang).is_some());
        columns.extend(with_sources.then(|| Column::text(lang.of(WEIGHTS_FROM))));
        let row = |(class, part): (usize, &Part)| {
            let outcome = outcome_label(std::slice::from_ref(part), lang);
            let mut cells = vec![self.names.class(class).into(), outcome.into()];
            cells.extend(count_cells(part.counts).into_iter().take(counts));
            cells.extend(options.kernel.map(|_| self.alpha(part).unwrap_or_default().into()));
            let source =
                describe_source(part, options, self.lang).unwrap_or(method_name(options, lang));
            cells.extend(with_sources.then(|| source.into()));
            cells
        };
        Table::new(columns, run.parts.iter().enumerate().map(row))
    }

    fn advice(&self, run: &Run, options: &Options) -> Option<String> {
        let awaits_clean_pass = options.ends_at_a_clean_pass();
        let advice = match (run.outcome, run.finished_by) {
            _ if options.weighs_rows() || run.parts.iter().any(|part| part.diverged) => {
                return None;
            }
            (Outcome::Limit, Finisher::Solver) => {
                ["'rosenblatt check' prints them.", "rosenblatt check 可输出完整的权值。"]
            }
            (Outcome::Limit, _) if run.errors == 0 && awaits_clean_pass => [
                "These weights classify every row correctly, but the run ended before a clean pass.",
                "这组权值已能正确分类每一行，但训练在完成一轮无错分的检查之前就结束了。",
            ],
            (Outcome::Limit, _) if run.errors == 0 => {
                ["These weights classify every row correctly.", "这组权值已能正确分类每一行。"]
            }
            (Outcome::Limit | Outcome::Fitted, _) => [
                "'rosenblatt check' says whether the data is separable, with proof.",
                "rosenblatt check 可判定数据是否线性可分，并给出证明。",
            ],
            (Outcome::NotSeparable, _) if run.parts.len() > 1 => [
                "'rosenblatt check' explains the solver's proofs.",
                "rosenblatt check 可给出求解器的证明。",
            ],
            _ => return None,
        };
        Some(self.lang.of(advice).into())
    }
}
