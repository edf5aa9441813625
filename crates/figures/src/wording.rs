//! Phrases that several figures share.

use itertools::Itertools;
use rosenblatt::{Outcome, Part, Polynomial, Source};
use rosenblatt_runner::record::Scheme;
use rosenblatt_runner::{Words, describe_ending, describe_source, ends_at_once, method_name};
use rosenblatt_text::number::{count, subscript};
use rosenblatt_text::phrase::{UPDATES, and_list, capitalized, counted};
use rosenblatt_text::say;

use crate::Figures;
use crate::figures::Step;

impl Figures<'_> {
    /// A class in a running sentence.
    pub(crate) fn class_phrase(&self, class: usize) -> String {
        say!(self.lang, "class {}", "类别“{}”", self.class_labels[class])
    }

    /// A class in a legend, where a bare number would not explain itself.
    pub(crate) fn class_key(&self, class: usize) -> String {
        match &self.class_labels[class] {
            label if label.parse::<f64>().is_ok() => {
                say!(self.lang, "Class {label}", "类别 {label}")
            }
            label => label.clone(),
        }
    }

    /// The symbol of a row's augmented sample.
    pub(crate) fn y_symbol(&self, row: usize) -> String {
        format!("y{}", subscript(self.names.row(row)))
    }

    /// A recorded weight's symbol, and what it multiplies.
    pub(crate) fn weight_name(&self, weight: usize) -> [String; 2] {
        let place = self.recording.columns.as_ref().map_or(weight, |it| it.weights[weight]);
        let number = place + usize::from(!self.options.bias);
        let bias = self.lang.pick("bias", "偏置").into();
        let factor = match (number, Polynomial::new(self.features, self.options.degree)) {
            (0, _) if self.options.weighs_rows() => return ["b".into(), bias],
            (0, _) => bias,
            _ if self.options.weighs_rows() => {
                let row = self.names.row(number - 1);
                let symbol = format!("α{0}t{0}", subscript(row));
                return [symbol, say!(self.lang, "row {row}", "样本 {row}")];
            }
            (_, Ok(all)) if number > self.features => self.names.term(&all.terms()[number - 1]),
            _ => self.names.feature(number - 1),
        };
        let is_last = number == 0 && self.options.bias_last;
        [format!("a{}", subscript(if is_last { self.weight_count() } else { number })), factor]
    }

    /// How many weights one class has, recorded or not.
    pub(crate) fn weight_count(&self) -> usize {
        self.run.weights().len().max(self.inspector.width())
    }

    /// What the first part's returned weights are, as a short noun phrase.
    pub(crate) fn returned_label(&self) -> &'static str {
        let Part { source, outcome, .. } = self.run.parts[0];
        self.lang.of(match (source, outcome) {
            (_, Outcome::Separated) if source.is_solvers() => ["Solver's solution", "求解器的解"],
            (_, Outcome::Separated) => ["Solution", "解向量"],
            (Source::Solver | Source::Widest, _) => ["Solver's best fit", "求解器的近似解"],
            (Source::Last, Outcome::Fitted) => ["Fitted weights", "拟合的权向量"],
            (Source::Last, _) => ["Last weights", "最后的权向量"],
            (Source::Best, _) => ["Best weights", "口袋中的权向量"],
            (Source::Average, _) => ["Averaged weights", "平均权向量"],
        })
    }

    /// How the whole run ended, unless the page says so itself.
    pub(crate) fn ending(&self) -> Option<String> {
        match self.scheme {
            Scheme::Rest => self.tells_ending.then(|| self.each_class_ending()),
            Scheme::Two | Scheme::Scores => self.first_ending(),
        }
    }

    /// The same of the first part, with where its returned weights come from.
    pub(crate) fn first_ending(&self) -> Option<String> {
        let (parts, lang) = (&self.run.parts[..1], self.lang);
        let part = &parts[0];
        let mut sentences = vec![describe_ending(parts, self.options, self.names, lang)];
        let is_told = part.source.is_solvers() && part.outcome == Outcome::Separated;
        if part.source != Source::Last && !is_told {
            let source = describe_source(part, self.options, lang).unwrap_or_default();
            sentences.push(say!(lang, "The returned weights are {source}.", "返回的是{source}。"));
        }
        self.tells_ending.then(|| lang.paragraph(&sentences))
    }

    fn each_class_ending(&self) -> String {
        let (lang, done) = (self.lang, counted(self.run.counts.updates, UPDATES, self.lang));
        let who = capitalized(&method_name(self.options, lang));
        let mut sentences = vec![match ends_at_once(self.options) {
            true => say!(
                lang,
                "{who} fitted each class against the rest.",
                "{who}对每一类与其余各类分别拟合。"
            ),
            false => say!(
                lang,
                "Each class was trained against the rest, with {done} in all.",
                "每一类分别对其余各类训练，共 {done}。"
            ),
        }];
        let mut list = |heading: Words, holds: fn(&Part) -> bool| {
            let classes = self.run.parts.iter().positions(holds);
            let classes = classes.map(|class| self.class_labels[class].clone()).collect_vec();
            if !classes.is_empty() {
                let (heading, classes) = (lang.of(heading), and_list(&classes, lang));
                sentences.push(say!(lang, "{heading}: {classes}.", "{heading}：{classes}。"));
            }
        };
        list(["Diverged, as the step is too large", "因步长过大而发散"], |it| it.diverged);
        list(["Not separable from the rest", "与其余各类不可分"], |it| {
            it.outcome == Outcome::NotSeparable
        });
        list(["Weights from the solver", "权向量来自求解器"], |it| it.source.is_solvers());
        list(["Best or averaged weights", "返回最优或平均权向量"], |it| {
            !it.source.is_solvers() && it.source != Source::Last
        });
        lang.paragraph(&sentences)
    }

    /// Says which updates were asked for, if not all.
    pub(crate) fn range_note(&self) -> Option<String> {
        let [first, last] = self.extent().map(count);
        let note = say!(
            self.lang,
            "Updates {first} to {last} are shown.",
            "图中是第 {first} 至 {last} 次修正。"
        );
        self.recording.ranged.then_some(note)
    }

    /// Says that the steps, all of one part, are not all of its updates.
    pub(crate) fn thinning_note(&self, steps: &[Step]) -> Option<String> {
        let lang = self.lang;
        let [first, last] = self.recording.tapes[steps.first()?.update.part].extent?;
        let drawn = steps.iter().filter(|step| step.update.number() > 0).count() as u64;
        let total = last + 1 - first.max(1);
        let how = match steps.iter().any(|step| step.follows) {
            true => lang.pick(
                "taken in evenly spaced bursts so that the oscillation shows",
                "等间隔地选取若干段连续的修正，以保留振荡",
            ),
            false => lang.pick("evenly spaced", "等间隔选取"),
        };
        let all = count(total);
        (drawn < total).then(|| {
            say!(
                lang,
                "Thinned to {drawn} of {all} updates, {how}.",
                "{all} 次修正中画出 {drawn} 次：{how}。"
            )
        })
    }
}
