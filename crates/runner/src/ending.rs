//! How a run ended, in the words that results and figures share.

use rosenblatt::{Finisher, Keep, Method, Options, Outcome, Part, Source, StoppedBy, Tuning};
use rosenblatt_text::number::exact;
use rosenblatt_text::phrase::{PASSES, UPDATES, capitalized, counted};
use rosenblatt_text::{Lang, Names, say};

use crate::method_name;

/// Whether the method fits its weights in one go, with no updates to count.
pub fn ends_at_once(options: &Options) -> bool {
    !options.takes("max_passes")
}

/// What a run saw. To separate that says nothing of any rows that were held out.
pub fn trained_on(held_out: bool, lang: Lang) -> &'static str {
    lang.of(if held_out { ["the training rows", "训练样本"] } else { ["the data", "数据"] })
}

/// How a run's parts ended, or one of them: one sentence, and another if that was early.
pub fn describe_ending(parts: &[Part], options: &Options, names: &Names, lang: Lang) -> String {
    let outcome = describe_outcome(parts, options, trained_on(names.held_out, lang), lang);
    // A class that ran on to its limit is the news, whatever stopped the others.
    let is_at_limit = |part: &Part| part.outcome >= Outcome::Limit && part.stopped_by.is_none();
    let by = parts.iter().find_map(|part| part.stopped_by);
    match by.filter(|&by| by == StoppedBy::Step || !parts.iter().any(is_at_limit)) {
        Some(by) => say!(lang, "{outcome} {}", "{outcome}{}", describe_stop(by, options, lang)),
        None => outcome,
    }
}

fn describe_stop(by: StoppedBy, options: &Options, lang: Lang) -> String {
    let passes = counted(options.n_iter_no_change, PASSES, lang);
    let tol = exact(options.stopping_tol().unwrap_or_default());
    match by {
        StoppedBy::Loss => say!(
            lang,
            "For {passes}, the mean loss had not fallen by {tol}.",
            "平均损失已连续 {passes}未能降低 {tol}。"
        ),
        StoppedBy::Validation => say!(
            lang,
            "For {passes}, accuracy on the validation rows had not risen by {tol}.",
            "验证集正确率已连续 {passes}未能提高 {tol}。"
        ),
        _ => say!(
            lang,
            "The step had died away and could change no weight; a minimum step (--min-step) keeps it alive.",
            "步长已衰减殆尽，无法再改变任何权值；可设置步长下限（--min-step）。"
        ),
    }
}

fn describe_outcome(parts: &[Part], options: &Options, data: &str, lang: Lang) -> String {
    let outcome = parts.iter().map(|part| part.outcome).max().expect("a part");
    let by_solver = parts.iter().any(|part| part.finished_by == Finisher::Solver);
    let done = parts.iter().map(|part| part.counts.updates).sum();
    let (who, updates) = (method_name(options, lang), counted(done, UPDATES, lang));
    let is_given_start = options.random_init || !options.init.is_empty();
    capitalized(&match outcome {
        Outcome::Separated if ends_at_once(options) => {
            say!(lang, "{who} separated {data}.", "{who}分开了{data}。")
        }
        Outcome::Separated if by_solver => say!(
            lang,
            "The solver separated {data}; {who} had not finished after {updates}.",
            "{data}由求解器分开；{who}经过 {updates}仍未完成。"
        ),
        Outcome::Separated
            if done == 0 && options.method == Method::HoKashyap && !is_given_start =>
        {
            say!(
                lang,
                "{who} needed no update: its first fit separates {data}.",
                "{who}无需修正：第一次拟合已能分开{data}。"
            )
        }
        Outcome::Separated if done == 0 => {
            say!(
                lang,
                "The starting weights already separate {data}.",
                "初始权向量已能分开{data}。"
            )
        }
        Outcome::Separated if !options.ends_at_a_clean_pass() => {
            say!(
                lang,
                "{who} ended after {updates}, with weights that separate {data}.",
                "{who}经过 {updates}后结束，所得权向量能分开{data}。"
            )
        }
        Outcome::Separated => say!(
            lang,
            "{who} separated {data} after {updates}.",
            "{who}经过 {updates}，分开了{data}。"
        ),
        Outcome::Fitted if ends_at_once(options) => say!(
            lang,
            "{who} fitted {data} without separating the classes.",
            "{who}完成了拟合，但没有把{data}完全分开。"
        ),
        Outcome::Fitted | Outcome::Limit
            if parts
                .iter()
                .all(|part| part.outcome == Outcome::Separated || part.stopped_by.is_some())
                && !by_solver =>
        {
            say!(
                lang,
                "{who} stopped after {updates}, without separating {data}.",
                "{who}在 {updates}后停止，没有把{data}完全分开。"
            )
        }
        Outcome::Fitted => say!(
            lang,
            "{who} came to rest after {updates}, without separating {data}.",
            "{who}经过 {updates}后趋于稳定，但没有把{data}完全分开。"
        ),
        Outcome::NotSeparable if options.weighs_rows() => say!(
            lang,
            "The data is not separable under this kernel, so {who} was stopped after {updates}.",
            "数据在这个核函数下不可分，{who}在 {updates}后停止。"
        ),
        Outcome::NotSeparable if options.method == Method::HoKashyap && !by_solver => say!(
            lang,
            "The data is not linearly separable: after {updates}, {who} had no e above 0 and some below.",
            "数据线性不可分：经过 {updates}，{who}的误差 e 没有正分量，又不全为 0。"
        ),
        Outcome::NotSeparable => say!(
            lang,
            "The data is not linearly separable, so {who} was stopped after {updates}.",
            "数据线性不可分，{who}在 {updates}后停止。"
        ),
        Outcome::Limit if parts.iter().any(|part| part.diverged) => {
            let remedy = match options.method {
                Method::Lms => [
                    "Use a smaller one, or give none to have one chosen.",
                    "请减小步长，或不指定步长而让程序选取。",
                ],
                _ => ["Use a smaller one.", "请减小步长。"],
            };
            say!(
                lang,
                "{who} diverged within {updates}: the step is too large. {}",
                "{who}在 {updates}内发散：步长过大。{}",
                lang.of(remedy)
            )
        }
        Outcome::Limit if options.has_limit() => say!(
            lang,
            "{who} reached its limit after {updates}.",
            "{who}经过 {updates}，达到了上限。"
        ),
        Outcome::Limit if by_solver => say!(
            lang,
            "The solver found the data separable, but only by weights with more digits than a \
             model holds.",
            "求解器判定数据线性可分，但所需权值的位数超出了模型的精度。"
        ),
        Outcome::Limit if options.method == Method::Lms => say!(
            lang,
            "{who} had not come to rest after {updates}, which is all that a run with no limit is allowed.",
            "{who}经过 {updates}仍未稳定，已用完不设上限时的计算限额。"
        ),
        Outcome::Limit => say!(
            lang,
            "No verdict after {updates}: on this data, the proof needs more memory than a run may take.",
            "经过 {updates}仍无结论：证明所需的内存超出了一次训练的限额。"
        ),
        Outcome::Stopped => say!(
            lang,
            "Interrupted after {updates}; this is the state reached.",
            "训练在 {updates}后被中断，以下是当时的状态。"
        ),
    })
}

/// Where a part's weights come from, unless that goes without saying.
pub fn describe_source(part: &Part, options: &Options, lang: Lang) -> Option<String> {
    let (who, separated) = (method_name(options, lang), part.outcome == Outcome::Separated);
    Some(match part.source {
        _ if ends_at_once(options) => {
            let Tuning { penalty, scaled, .. } = part.tuning?;
            let columns = match scaled {
                true => lang.pick("each column scaled", "各列分别缩放"),
                false => lang.pick("the columns as given", "各列保持原有比例"),
            };
            say!(
                lang,
                "cross-validation, which chose a penalty of {penalty} and {columns}",
                "交叉验证，选定惩罚系数 {penalty}，{columns}"
            )
        }
        Source::Last if separated && options.keep == Some(Keep::Average) => say!(
            lang,
            "{who}'s last weights, since their mean does not pass every row",
            "{who}最后的权向量，因为平均权向量不能满足每一行"
        ),
        Source::Last if part.outcome <= Outcome::Fitted => return None,
        Source::Last => say!(lang, "{who}'s last weights", "{who}最后的权向量"),
        Source::Best => {
            say!(lang, "{who}'s best weights (pocket)", "{who}的最优权向量（口袋算法）")
        }
        Source::Average => say!(lang, "the mean of {who}'s weights", "{who}权向量的平均"),
        Source::Widest if part.finished_by == Finisher::Perceptron => say!(
            lang,
            "the solver, whose wide margin predicts better; --keep last gives {who}'s own",
            "求解器，其间隔更宽、预测更准；--keep last 可得到{who}自己的权向量"
        ),
        Source::Widest => say!(
            lang,
            "the solver, not {who}: a separator near the widest",
            "求解器，而非{who}：间隔接近最大的解"
        ),
        Source::Solver if separated => say!(lang, "the solver, not {who}", "求解器，而非{who}"),
        Source::Solver => say!(lang, "the solver's soft-margin fit", "求解器的软间隔拟合"),
    })
}
