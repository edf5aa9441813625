//! Cross-validation in words.

use itertools::Itertools;
use rosenblatt_runner::{CrossValidation, Measure, Spread};
use rosenblatt_text::phrase::{comma_list, percent};
use rosenblatt_text::{Lang, say};

/// The line of a summary that says how the rows are folded.
pub(crate) fn folds_fact(folds: usize, has_test: bool, lang: Lang) -> (&'static str, String) {
    let mut plan = say!(lang, "{folds}, each with its share of every class", "分层 {folds} 折");
    if has_test {
        plan += lang.pick("; the test rows are in none", "，不含测试样本");
    }
    (lang.pick("Folds", "交叉验证"), plan)
}

/// The line of a result that gives the mean, and each fold's accuracy.
pub(super) fn accuracy_fact(cv: &CrossValidation, seed: u64, lang: Lang) -> (&'static str, String) {
    let Spread { mean, sd, .. } = cv.spread();
    let each = comma_list(&cv.accuracies.iter().copied().map(percent).collect_vec(), lang);
    let folds = match CrossValidation::is_shuffled(seed) {
        true => say!(lang, "folds drawn by seed {seed}", "按随机种子 {seed} 分折"),
        false => say!(lang, "folds in the rows' order", "按样本顺序分折"),
    };
    let (mean, sd) = (percent(mean), percent(sd));
    let line =
        say!(lang, "{mean} (SD {sd}); {folds}: {each}", "{mean}（标准差 {sd}）；{folds}：{each}");
    (lang.of(Measure::CvAccuracy.label()), line)
}
