//! How a run ended, in the words that results and figures share.

use rosenblatt::{Finisher, Options, Outcome, Part, Source};
use rosenblatt_text::phrase::{UPDATES, counted};
use rosenblatt_text::{Lang, say};

/// How a run or one of its parts ended after so many updates, in one sentence.
pub fn describe_ending(
    outcome: Outcome,
    finisher: Finisher,
    done: u64,
    options: &Options,
    lang: Lang,
) -> String {
    let updates = counted(done, UPDATES, lang);
    match (outcome, finisher) {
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

/// Where the weights come from, unless they are simply the rule's last.
pub fn describe_source(part: &Part, lang: Lang) -> Option<&'static str> {
    let (english, chinese) = match part.source {
        Source::Last if part.outcome == Outcome::Separated => return None,
        Source::Last => ("the perceptron's last weights", "感知器最后的权向量"),
        Source::Best => {
            ("the perceptron's best weights (pocket)", "感知器的最优权向量（口袋算法）")
        }
        Source::Average => ("the mean of the perceptron's weights", "感知器权向量的平均"),
        Source::ShuffledAverage => {
            ("the mean over a second, shuffled run", "打乱顺序另行训练所得的平均")
        }
        Source::ShuffledLast => ("a second, shuffled run", "打乱顺序后的另一次训练"),
        Source::Solver if part.outcome == Outcome::Separated => {
            ("the solver, not the perceptron", "求解器，而非感知器")
        }
        Source::Solver => ("the solver's least-squares fit", "求解器的最小二乘拟合"),
    };
    Some(lang.pick(english, chinese))
}
