//! What "separable" is worth, where it may be little.

use itertools::Itertools;
use rosenblatt::{Caveats, Question};
use rosenblatt_text::phrase::{ROWS, counted, percent};
use rosenblatt_text::say;

use super::Narrator;
use crate::Block;

/// Each class takes a pass over the data, so only so many are looked at.
const MOST_CLASSES: usize = 12;

impl Narrator<'_> {
    /// A paragraph on the classes that are separable, if there is anything to say.
    pub(super) fn caveats(
        &self,
        separable: impl Iterator<Item = usize>,
        question: Question,
    ) -> Option<Block> {
        let lang = self.lang;
        let caveats = |class| (class, Caveats::of(self.samples, class, question));
        let all = separable.take(MOST_CLASSES).map(caveats).collect_vec();
        let likely = all.first()?.1.chance.map(|chance| {
            let (rows, chance) = (counted(self.samples.rows() as u64, ROWS, lang), percent(chance));
            say!(
                lang,
                "Separable says little here: with only {rows} for so many features, random labels \
                 would be separable too, with a probability of up to {chance} (Cover, 1965). Judge \
                 by rows that were held out, as --holdout does.",
                "这里的“可分”说明不了多少：特征很多而只有 {rows}，随机标签也可分的概率可达 {chance}\
                 （Cover，1965）。请用留出的样本来评估，例如 --holdout。"
            )
        });
        let lone = all.iter().find_map(|&(class, caveats)| {
            let (feature, class) = (self.names.feature(caveats.lone_feature?), self.class(class));
            let why = match caveats.lone_chance? {
                chance if chance >= 0.01 => say!(
                    lang,
                    "By luck, some feature would do so with a probability of {}.",
                    "仅凭运气，某个特征做到这一点的概率为 {}。",
                    percent(chance)
                ),
                _ => say!(
                    lang,
                    "Check that it does not give the label away.",
                    "请检查它是否泄露了标签。"
                ),
            };
            Some(say!(
                lang,
                "The feature {feature} alone separates {class}. {why}",
                "仅特征 {feature} 就能分出{class}。{why}"
            ))
        });
        let sentences = likely.into_iter().chain(lone).collect_vec();
        (!sentences.is_empty()).then(|| Block::Paragraph(lang.paragraph(&sentences)))
    }
}
