//! Phrases that several figures share.

use rosenblatt::{Outcome, Polynomial, Source};
use rosenblatt_runner::record::{CLASSES_FOLLOWED, Scheme};
use rosenblatt_text::number::{count, subscript};
use rosenblatt_text::phrase::{UPDATES, and_list, counted};
use rosenblatt_text::say;

use crate::Figures;
use crate::draw::style::TEXT;
use crate::draw::svg::shorten;
use crate::figures::Step;

impl Figures<'_> {
    /// A class's label, short enough for a legend.
    pub(crate) fn class_label(&self, class: usize) -> String {
        shorten(&self.names.class(class), TEXT, 170.0)
    }

    /// A class in a running sentence.
    pub(crate) fn class_phrase(&self, class: usize) -> String {
        let lang = self.lang;
        say!(lang, "class {}", "类别“{}”", self.class_label(class))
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
        let factor = match (number, Polynomial::new(self.features, self.options.degree)) {
            (0, _) => self.lang.pick("bias", "偏置").into(),
            (_, Ok(all)) if number > self.features => self.names.term(&all.terms()[number - 1]),
            _ => self.names.feature(number - 1),
        };
        [format!("a{}", subscript(number)), factor]
    }

    /// How many weights one class has, recorded or not.
    pub(crate) fn weight_count(&self) -> String {
        count(self.run.weights().len() as u64)
    }

    /// What the first part's returned weights are, as a short noun phrase.
    pub(crate) fn returned_label(&self) -> &'static str {
        let (part, lang) = (&self.run.parts[0], self.lang);
        match (part.source, part.outcome) {
            (Source::Solver, Outcome::Separated) => lang.pick("Solver's solution", "求解器的解"),
            (Source::Solver, _) => lang.pick("Solver's best fit", "求解器的近似解"),
            (_, Outcome::Separated) => lang.pick("Solution", "解向量"),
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
        let done = counted(part.counts.updates, UPDATES, lang);
        let outcome = match (part.outcome, part.source) {
            (Outcome::Separated, Source::Solver) => say!(
                lang,
                "The perceptron had not separated the classes after {done}; the solver did.",
                "感知器经过 {done}仍未分开各类，最终由求解器分开。"
            ),
            (Outcome::Separated, _) => {
                say!(
                    lang,
                    "The classes are separated after {done}.",
                    "经过 {done}，样本全部分类正确。"
                )
            }
            (Outcome::NotSeparable, _) => say!(
                lang,
                "The classes are not linearly separable; the perceptron was stopped after {done}.",
                "样本线性不可分，感知器在 {done}后停止。"
            ),
            (Outcome::Limit, _) => {
                say!(lang, "The run reached its limit after {done}.", "经过 {done}，达到上限。")
            }
            (Outcome::Stopped, _) => {
                say!(lang, "The run was stopped after {done}.", "训练在 {done}后被中止。")
            }
        };
        let source = match (part.source, part.outcome) {
            (Source::Last, _) | (Source::Solver, Outcome::Separated) => return outcome,
            (Source::Solver, _) => lang.pick(
                "The returned weights are the solver's, not the perceptron's.",
                "返回的权向量来自求解器，而非感知器。",
            ),
            (Source::Best, _) => lang.pick(
                "The returned weights are those that made the fewest errors.",
                "返回的是错误数最少的权向量（口袋算法）。",
            ),
            (Source::Average, _) => lang.pick(
                "The returned weights are the average over the run.",
                "返回的是整个过程的平均权向量。",
            ),
            (Source::ShuffledAverage, _) => lang.pick(
                "The returned weights are the average over a second, shuffled run, which is not drawn.",
                "返回的是打乱顺序重新训练所得的平均权向量，那次训练未画出。",
            ),
        };
        lang.paragraph(&[outcome, source.into()])
    }

    /// How the whole run ended.
    pub(crate) fn run_ending(&self) -> String {
        let lang = self.lang;
        if self.scheme != Scheme::Rest {
            return self.ending();
        }
        let classes = |chosen: &dyn Fn(&rosenblatt::Part) -> bool| {
            let parts = self.run.parts.iter().enumerate().filter(|(_, part)| chosen(part));
            let mut labels: Vec<String> = parts.map(|(class, _)| self.class_label(class)).collect();
            if labels.len() > CLASSES_FOLLOWED {
                let more = labels.split_off(CLASSES_FOLLOWED).len();
                labels.push(say!(lang, "{more} more", "另外 {more} 类"));
            }
            (!labels.is_empty()).then(|| and_list(&labels, lang))
        };
        let done = counted(self.run.counts.updates, UPDATES, lang);
        let sentences = [
            Some(say!(
                lang,
                "Each class was trained against the rest, with {done} in all.",
                "每一类分别对其余各类训练，共 {done}。"
            )),
            classes(&|part| part.outcome == Outcome::NotSeparable).map(|it| {
                say!(lang, "Not separable from the rest: {it}.", "与其余各类线性不可分：{it}。")
            }),
            classes(&|part| part.source == Source::Solver).map(|it| {
                say!(
                    lang,
                    "Weights from the solver, not the perceptron: {it}.",
                    "权向量来自求解器而非感知器：{it}。"
                )
            }),
            classes(&|part| !matches!(part.source, Source::Solver | Source::Last)).map(|it| {
                say!(
                    lang,
                    "Best or averaged weights, not the last: {it}.",
                    "返回最优或平均权向量而非最后的权向量：{it}。"
                )
            }),
        ];
        lang.paragraph(&sentences.into_iter().flatten().collect::<Vec<_>>())
    }

    /// Says which updates were asked for, if not all.
    pub(crate) fn range_note(&self) -> Option<String> {
        let lang = self.lang;
        let extents = || self.recording.tapes.iter().filter_map(|tape| tape.extent);
        let first = count(extents().map(|[first, _]| first).min()?);
        let last = count(extents().map(|[_, last]| last).max()?);
        self.recording.ranged.then(|| {
            say!(
                lang,
                "Updates {first} to {last} are shown.",
                "图中是第 {first} 至 {last} 次修正。"
            )
        })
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
