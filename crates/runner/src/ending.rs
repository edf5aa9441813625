//! How a run ended, in the words that results and figures share.

use rosenblatt::{Finisher, Keep, Options, Outcome, Part, Source};
use rosenblatt_text::phrase::{UPDATES, counted};
use rosenblatt_text::{Lang, say};

/// How a run's parts ended, or one of them, in one sentence.
pub fn describe_ending(parts: &[Part], options: &Options, lang: Lang) -> String {
    let outcome = parts.iter().map(|part| part.outcome).max().expect("a part");
    let finisher = parts.iter().map(|part| part.finished_by).max().expect("a part");
    let done = parts.iter().map(|part| part.counts.updates).sum();
    let updates = counted(done, UPDATES, lang);
    let reshuffled = parts.iter().any(|part| part.source == Source::ShuffledLast);
    match (outcome, finisher) {
        (Outcome::Separated, Finisher::Perceptron) if reshuffled => say!(
            lang,
            "The perceptron separated the data in a second, shuffled run; in the order given it \
             had not finished after {updates}.",
            "感知器在打乱顺序另行训练时分开了数据；按给定顺序经过 {updates}仍未完成。"
        ),
        (Outcome::Separated, Finisher::Perceptron) if done == 0 => {
            say!(
                lang,
                "The starting weights already separate the data.",
                "初始权向量已能分开数据。"
            )
        }
        (Outcome::Separated, Finisher::Perceptron) => say!(
            lang,
            "The perceptron separated the data after {updates}.",
            "感知器经过 {updates}，分开了数据。"
        ),
        (Outcome::Separated, Finisher::Solver) => say!(
            lang,
            "The solver separated the data; the perceptron had not finished after {updates}.",
            "数据由求解器分开；感知器经过 {updates}仍未完成。"
        ),
        (Outcome::NotSeparable, _) => say!(
            lang,
            "The data is not linearly separable, so the perceptron was stopped after {updates}.",
            "数据线性不可分，因此感知器在 {updates}后停止。"
        ),
        (Outcome::Fitted, _) => {
            say!(lang, "The fit does not separate the data.", "拟合结果未能将数据完全分开。")
        }
        (Outcome::Limit, _) if options.has_limit() => say!(
            lang,
            "The perceptron reached its limit after {updates}.",
            "感知器经过 {updates}，达到了上限。"
        ),
        (Outcome::Limit, Finisher::Perceptron) => say!(
            lang,
            "No verdict after {updates}: on data this large, the proof needs more work than a \
             run allows.",
            "经过 {updates}仍无结论：数据太大，证明所需的计算量超出了一次训练的限额。"
        ),
        (Outcome::Limit, Finisher::Solver) => say!(
            lang,
            "The solver found the data separable, but only by weights with more digits than a \
             model holds.",
            "求解器判定数据线性可分，但所需权值的位数超出了模型的精度。"
        ),
        (Outcome::Stopped, _) => say!(
            lang,
            "Interrupted after {updates}; this is the state reached.",
            "训练在 {updates}后被中断，以下是当时的状态。"
        ),
    }
}

/// Where a part's weights come from, unless that goes without saying.
pub fn describe_source(part: &Part, options: &Options, lang: Lang) -> Option<&'static str> {
    let separated = part.outcome == Outcome::Separated;
    Some(lang.of(match part.source {
        Source::Last if separated && options.keep == Some(Keep::Average) => [
            "the perceptron's last weights, since their mean does not pass every row",
            "感知器最后的权向量，因为平均权向量不能满足每一行",
        ],
        Source::Last if separated => return None,
        Source::Last => ["the perceptron's last weights", "感知器最后的权向量"],
        Source::Best => {
            ["the perceptron's best weights (pocket)", "感知器的最优权向量（口袋算法）"]
        }
        Source::Average => ["the mean of the perceptron's weights", "感知器权向量的平均"],
        Source::ShuffledLast => {
            ["the end of a second, shuffled run", "打乱顺序另行训练所得的最后权向量"]
        }
        Source::ShuffledAverage => {
            ["the mean over a second, shuffled run", "打乱顺序另行训练所得的平均"]
        }
        Source::Solver if separated => ["the solver, not the perceptron", "求解器，而非感知器"],
        Source::Solver => [
            "the solver's soft-margin fit (least squared hinge loss)",
            "求解器的软间隔拟合（平方合页损失最小）",
        ],
    }))
}
