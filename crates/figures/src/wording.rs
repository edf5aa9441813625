//! Phrases that several figures share.

use itertools::Itertools;
use rosenblatt::{Outcome, Part, Polynomial, Source};
use rosenblatt_runner::record::Scheme;
use rosenblatt_runner::{describe_ending, describe_source, ends_at_once, method_name, weighs_rows};
use rosenblatt_text::number::{count, subscript};
use rosenblatt_text::phrase::{UPDATES, and_list, capitalized, counted};
use rosenblatt_text::say;

use crate::Figures;
use crate::draw::Drawing;
use crate::draw::style::{DASH, MISTAKE, RING};
use crate::figures::Step;

impl Figures<'_> {
    /// A class's label, short enough for a legend.
    pub(crate) fn class_label(&self, class: usize) -> String {
        self.class_labels[class].clone()
    }

    /// A class in a running sentence.
    pub(crate) fn class_phrase(&self, class: usize) -> String {
        say!(self.lang, "class {}", "类别“{}”", self.class_label(class))
    }

    /// A class in a legend, where a bare number would not explain itself.
    pub(crate) fn class_key(&self, class: usize) -> String {
        let lang = self.lang;
        match self.class_label(class) {
            label if label.parse::<f64>().is_ok() => say!(lang, "Class {label}", "类别 {label}"),
            label => label,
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
        if weighs_rows(self.options) {
            let Some(row) = number.checked_sub(1).map(|row| self.names.row(row)) else {
                return ["b".into(), self.lang.pick("bias", "偏置").into()];
            };
            return [
                format!("α{0}t{0}", subscript(row)),
                say!(self.lang, "row {row}", "样本 {row}"),
            ];
        }
        let factor = match (number, Polynomial::new(self.features, self.options.degree)) {
            (0, _) => self.lang.pick("bias", "偏置").into(),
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
        let (part, lang) = (&self.run.parts[0], self.lang);
        match (part.source, part.outcome) {
            (Source::Solver | Source::Widest, Outcome::Separated) => {
                lang.pick("Solver's solution", "求解器的解")
            }
            (Source::Solver | Source::Widest, _) => {
                lang.pick("Solver's best fit", "求解器的近似解")
            }
            (_, Outcome::Separated) => lang.pick("Solution", "解向量"),
            (Source::Last, Outcome::Fitted) => lang.pick("Fitted weights", "拟合的权向量"),
            (Source::Last, _) => lang.pick("Last weights", "最后的权向量"),
            (Source::Best, _) => lang.pick("Best weights", "口袋中的权向量"),
            (Source::Average | Source::ShuffledAverage, _) => {
                lang.pick("Averaged weights", "平均权向量")
            }
        }
    }

    /// How the first part ended, and where its returned weights come from.
    pub(crate) fn ending(&self) -> String {
        let (part, lang) = (&self.run.parts[0], self.lang);
        let ending = describe_ending(std::slice::from_ref(part), self.options, self.names, lang);
        let source = match (part.source, part.outcome) {
            (Source::Last, _) | (Source::Solver | Source::Widest, Outcome::Separated) => {
                return ending;
            }
            _ => describe_source(part, self.options, lang).unwrap_or_default(),
        };
        lang.paragraph(&[
            ending,
            say!(lang, "The returned weights are {source}.", "返回的是{source}。"),
        ])
    }

    /// How the whole run ended.
    pub(crate) fn run_ending(&self) -> String {
        let lang = self.lang;
        if !self.tells_ending {
            return String::new();
        }
        if self.scheme != Scheme::Rest {
            return self.ending();
        }
        let done = counted(self.run.counts.updates, UPDATES, lang);
        let classes = |chosen: fn(&Part) -> bool| {
            let labels = self.run.parts.iter().positions(chosen).map(|it| self.class_label(it));
            Some(and_list(&labels.collect_vec(), lang)).filter(|list| !list.is_empty())
        };
        let who = capitalized(&method_name(self.options, lang));
        let sentences = [
            Some(match ends_at_once(self.options) {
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
            }),
            classes(|part| part.diverged).map(|it| {
                say!(lang, "Diverged, as the step is too large: {it}.", "因步长过大而发散：{it}。")
            }),
            classes(|part| part.outcome == Outcome::NotSeparable).map(|it| {
                say!(lang, "Not separable from the rest: {it}.", "与其余各类不可分：{it}。")
            }),
            classes(|part| part.source.is_solvers())
                .map(|it| say!(lang, "Weights from the solver: {it}.", "权向量来自求解器：{it}。")),
            classes(|part| !matches!(part.source, Source::Solver | Source::Widest | Source::Last))
                .map(|it| {
                    say!(lang, "Best or averaged weights: {it}.", "返回最优或平均权向量：{it}。")
                }),
        ];
        lang.paragraph(&sentences.into_iter().flatten().collect_vec())
    }

    /// The keys of a replay's boundary now and before, and of its mark on the rows in question.
    pub(crate) fn key_moving_boundary(&self, drawing: &mut Drawing, styles: [&str; 2]) {
        if ends_at_once(self.options) {
            return;
        }
        drawing.key_moving(DASH, styles[0], say!(self.lang, "After this update", "本次修正后"));
        drawing.key_moving(DASH, styles[1], say!(self.lang, "Before it", "本次修正前"));
        if self.singles_out() {
            drawing.key_moving(RING, MISTAKE, say!(self.lang, "Row corrected for", "被修正的样本"));
        }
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
