//! The options that need all the rows in one place.

use crate::{Arithmetic, Error, Keep, Method, Options, Result, Wording, wording};

pub(super) fn require_distributable(options: &Options) -> Result<()> {
    let unset = |why: Wording| {
        Wording::new(
            format!("left unset when the rows are in separate blocks: {why}"),
            format!("在样本分块存放时保持默认：{}", why.chinese()),
        )
    };
    let refuse = |option, value: &dyn ToString, why| {
        Err(Error::bad_option(option, value.to_string(), unset(why)))
    };
    let refuse_on = |option, why| Err(Error::bad_switch(option, unset(why)));
    let in_turn = wording!(
        "it follows the updates one by one, which only the batch rule can do there",
        "它要逐次跟踪修正，而分块时只有全样本修正法能做到"
    );
    let in_one_place =
        wording!("it goes by one run through all the rows", "它要求依次检查全部样本");
    match *options {
        Options { method, .. } if method != Method::Perceptron => refuse(
            "method",
            &method,
            wording!("only the perceptron trains there", "分块时只能训练感知器"),
        ),
        Options { kernel: Some(kernel), .. } => refuse(
            "kernel",
            &kernel,
            wording!("every update needs all the rows", "每次修正都要用到全部样本"),
        ),
        Options { penalty: Some(penalty), .. } => refuse("penalty", &penalty, in_one_place),
        Options { early_stopping: true, .. } => refuse_on("early_stopping", in_one_place),
        Options { tol: Some(tol), .. } => refuse("tol", &tol, in_one_place),
        Options { random_init: true, .. } => refuse(
            "init",
            &"random",
            wording!("give the start as numbers", "请用数字给出初始权向量"),
        ),
        Options { bias_last: true, .. } => {
            refuse_on("bias_last", wording!("give the bias first", "请把偏置写在前面"))
        }
        Options { all_passes: true, .. } => refuse_on(
            "all_passes",
            wording!("a clean pass always ends the run there", "分块时一轮无错分即结束"),
        ),
        Options { keep: Some(keep @ Keep::Best), .. } => refuse(
            "keep",
            &keep,
            wording!(
                "the pocket tests every row after each update",
                "口袋算法每次修正后都要检查全部样本"
            ),
        ),
        _ if options.supports().sums_over_blocks => Ok(()),
        Options { restart: true, .. } => {
            refuse_on("restart", wording!("there is no first row", "分块时没有“第一个样本”"))
        }
        Options { decay: Some(decay), .. } => refuse("decay", &decay, in_turn),
        Options { max_updates: Some(most), .. } => refuse("max_updates", &most, in_turn),
        Options { arithmetic: Some(exact @ Arithmetic::Exact), .. } => refuse(
            "arithmetic",
            &exact,
            wording!(
                "mixed weights are not short decimals; use the batch rule",
                "混合后的权值不是短小数，请改用全样本修正法"
            ),
        ),
        _ => Ok(()),
    }
}
