//! The table of training options.

use rosenblatt::{
    Arithmetic, Decay, Keep, Kernel, Method, Multiclass, Options, Order, Penalty, Proof, Rule,
    Ties, VariantNames,
};
use rosenblatt_text::phrase::{PASSES, UPDATES};

use super::Words;
use super::setting::{Field, Setting, Shape};
use super::value::{FieldType, Value};

macro_rules! field {
    ($name:ident) => {
        Field {
            name: stringify!($name),
            get: |options| options.$name.to_value(),
            set: |options, value| FieldType::from_value(value).map(|it| options.$name = it),
        }
    };
}

/// Whatever is at the old method's default moves to the new one's.
fn set_method(options: &mut Options, value: Value) -> Option<()> {
    let (old, new) = (Options::of(options.method), Options::of(FieldType::from_value(value)?));
    for setting in SETTINGS.iter().filter(|it| it.name != "method") {
        if setting.get(options) == setting.get(&old) {
            setting.set(options, setting.get(&new))?;
        }
    }
    options.method = new.method;
    Some(())
}

/// The start is a list, or the word `random`.
const START: Field = Field {
    name: "init",
    get: |it| if it.random_init { Value::Word("random".into()) } else { it.init.to_value() },
    set: |options, value| {
        options.random_init = matches!(&value, Value::Word(word) if word == "random");
        options.init = if options.random_init { Vec::new() } else { FieldType::from_value(value)? };
        Some(())
    },
};

const METHOD: Words = ["Method", "算法"];
const STEP: Words = ["Step", "步长"];
const LIMIT: Words = ["Limit", "上限"];
const PENALTY: Words = ["Penalty", "正则化"];
const CLASSIFIER: Words = ["Classifier", "分类器"];
/// For an option that changes which boundaries there are, and so the verdict.
const WITH_CHECK: &[&str] = &["train", "sweep", "plot", "check"];
const WHOLE_RUN: &str = "it needs the whole run, so use fit";

/// What an entry has unless it says otherwise.
const USUAL: Setting = Setting {
    name: "",
    python: None,
    field: field!(rule),
    shape: Shape::Number,
    unset: None,
    commands: &["train", "sweep", "plot"],
    heading: ["Rule", "修正规则"],
    placeholder: "N",
    help: ["", ""],
    label: ["", ""],
    wordings: &[],
    limit_of: None,
    prominent: false,
    has_effect: |_| true,
    needs_whole_run: |_| None,
};

/// Every training option, in the order in which results name them.
pub static SETTINGS: &[Setting] = &[
    Setting {
        name: "method",
        field: Field { set: set_method, ..field!(method) },
        shape: Shape::Word(Method::VARIANTS),
        heading: METHOD,
        help: ["How the weights are found", "求权向量的算法"],
        label: METHOD,
        wordings: &[
            ("perceptron", "感知器", ["the perceptron", "感知器"]),
            ("absolute", "绝对修正", ["absolute correction", "绝对修正法"]),
            ("relaxation", "松弛法", ["relaxation", "松弛法"]),
            ("lms", "最小均方（LMS）", ["LMS", "LMS 算法"]),
            ("mse", "最小平方误差（MSE）", ["least squares", "最小平方误差法"]),
            ("ho-kashyap", "Ho–Kashyap 算法", ["Ho–Kashyap", "Ho–Kashyap 算法"]),
            ("fisher", "Fisher 判别", ["Fisher's discriminant", "Fisher 判别法"]),
            ("soft-margin", "软间隔", ["the soft-margin fit", "软间隔拟合"]),
        ],
        prominent: true,
        ..USUAL
    },
    Setting {
        name: "kernel",
        field: field!(kernel),
        shape: Shape::Word(Kernel::VARIANTS),
        unset: Some("none"),
        heading: METHOD,
        help: [
            "Train the perceptron in its dual form, with this kernel or potential function",
            "用对偶形式训练感知器，并使用这个核函数（势函数）",
        ],
        label: ["Kernel", "核函数"],
        wordings: &[
            ("none", "无", ["no kernel", "不用核函数"]),
            ("linear", "线性（对偶形式）", ["the dual form", "对偶形式"]),
            ("poly", "多项式", ["polynomial kernel", "多项式核"]),
            ("gauss", "高斯", ["Gaussian kernel", "高斯核"]),
            ("hermite", "埃尔米特", ["Hermite kernel", "埃尔米特核"]),
        ],
        prominent: true,
        needs_whole_run: |it| it.kernel.and(Some(WHOLE_RUN)),
        ..USUAL
    },
    Setting {
        name: "gamma",
        field: field!(gamma),
        unset: Some("scale"),
        heading: METHOD,
        placeholder: "G",
        help: [
            "The Gaussian kernel is exp(-gamma * squared distance). By default, one over the \
             number of features times the variance of the values",
            "高斯核为 exp(-γ * 距离的平方)。γ 默认取特征数与数据方差之积的倒数",
        ],
        label: ["Gamma", "核参数 γ"],
        wordings: &[("scale", "自动", ["gamma chosen from the data", "γ 由数据确定"])],
        prominent: true,
        ..USUAL
    },
    Setting {
        name: "targets",
        field: field!(targets),
        shape: Shape::Numbers,
        heading: METHOD,
        placeholder: "B1,B2,..",
        help: [
            "The b that the least-squares methods aim at: one positive number, or one for each row",
            "最小平方误差类算法的目标值 b：一个正数，或每个样本各一个",
        ],
        label: ["Targets", "目标值"],
        ..USUAL
    },
    Setting {
        name: "rule",
        field: field!(rule),
        shape: Shape::Word(Rule::VARIANTS),
        help: [
            "Correct at each mistake, or once a pass by the sum over all mistakes",
            "每遇到错分样本就修正，或每轮按全部错分样本之和修正一次",
        ],
        label: ["Rule", "修正方法"],
        wordings: &[
            ("single", "单样本", ["single-sample rule", "单样本修正法"]),
            ("batch", "全样本", ["batch rule", "全样本修正法"]),
        ],
        prominent: true,
        ..USUAL
    },
    Setting {
        name: "init",
        field: START,
        shape: Shape::Numbers,
        unset: Some("zero"),
        placeholder: "A0,A1,..",
        help: [
            "The starting weights, bias first; or random, to have the seed draw them",
            "初始权向量，偏置在前；填 random 则按随机种子抽取",
        ],
        label: ["Start", "初始权向量"],
        wordings: &[
            ("zero", "零向量", ["zero start", "零初始权向量"]),
            ("random", "随机", ["random start", "随机初始权向量"]),
        ],
        prominent: true,
        ..USUAL
    },
    Setting {
        name: "step",
        python: Some("eta0"),
        field: field!(step),
        shape: Shape::Numbers,
        unset: Some("auto"),
        heading: STEP,
        placeholder: "S",
        help: [
            "The step, such as 0.2, or one for each weight, bias first: 100,1,1. Given none, LMS chooses its own",
            "步长，如 0.2；也可为每个权值各给一个，偏置在前：100,1,1。LMS 算法默认自动选取",
        ],
        label: STEP,
        wordings: &[("auto", "自动", ["a step chosen from the data", "步长由数据确定"])],
        prominent: true,
        ..USUAL
    },
    Setting {
        name: "decay",
        field: field!(decay),
        shape: Shape::Word(Decay::VARIANTS),
        unset: Some("none"),
        heading: STEP,
        help: [
            "At update k, multiply the step by exp(-rate * k), or divide it by k",
            "第 k 次修正时，步长乘以 exp(-衰减率 * k)，或除以 k",
        ],
        label: ["Decay", "步长衰减"],
        wordings: &[
            ("none", "无", ["a constant step", "步长不衰减"]),
            ("exp", "指数", ["exponential decay", "步长按指数衰减"]),
            ("inverse", "倒数", ["decay as 1/k", "步长按 1/k 衰减"]),
        ],
        prominent: true,
        needs_whole_run: |it| it.decay.and(Some(WHOLE_RUN)),
        ..USUAL
    },
    Setting {
        name: "decay-rate",
        field: field!(decay_rate),
        heading: STEP,
        placeholder: "R",
        help: ["The rate of exponential decay", "指数衰减的衰减率"],
        label: ["Decay rate", "衰减率"],
        prominent: true,
        has_effect: |it| it.decay == Some(Decay::Exp),
        ..USUAL
    },
    Setting {
        name: "min-step",
        field: field!(min_step),
        heading: STEP,
        placeholder: "S",
        help: ["The floor under a decaying step", "步长衰减的下限"],
        label: ["Minimum step", "步长下限"],
        prominent: true,
        has_effect: |it| it.decay.is_some(),
        ..USUAL
    },
    Setting {
        name: "order",
        field: field!(order),
        shape: Shape::Word(Order::VARIANTS),
        help: [
            "The order in which the single-sample rule visits the rows",
            "单样本修正法检查样本的顺序",
        ],
        label: ["Order", "样本顺序"],
        wordings: &[
            ("forward", "正序", ["forward order", "正序"]),
            ("reverse", "逆序", ["reverse order", "逆序"]),
            ("shuffle", "每轮打乱", ["a shuffle for each pass", "每轮打乱顺序"]),
            ("shuffle-once", "打乱一次", ["one shuffle", "只打乱一次顺序"]),
        ],
        prominent: true,
        has_effect: |it| it.supports().row_order,
        ..USUAL
    },
    Setting {
        name: "restart",
        field: field!(restart),
        shape: Shape::Switch,
        help: ["Go back to the first row after each update", "每次修正后回到第一个样本"],
        label: ["Restart", "从头重查"],
        wordings: &[
            ("true", "是", ["restart after each update", "每次修正后从头检查"]),
            ("false", "否", ["no restart", "修正后继续检查"]),
        ],
        has_effect: |it| it.supports().row_order,
        needs_whole_run: |it| it.restart.then_some(WHOLE_RUN),
        ..USUAL
    },
    Setting {
        name: "seed",
        python: Some("random_state"),
        field: field!(seed),
        shape: Shape::Whole,
        help: ["The seed of whatever is drawn at random", "各种随机选择所用的种子"],
        label: ["Seed", "随机种子"],
        prominent: true,
        ..USUAL
    },
    Setting {
        name: "ties",
        field: field!(ties),
        shape: Shape::Word(Ties::VARIANTS),
        help: [
            "What a score of exactly 0 counts as in training. It predicts the negative class \
             unless this is positive",
            "训练时得分恰为 0 的样本算作什么。除非取 positive，预测时都判为负类",
        ],
        label: ["Ties", "零分样本"],
        wordings: &[
            ("mistake", "错分", ["ties as mistake", "零分样本算作错分"]),
            ("positive", "正类", ["ties as positive", "零分样本算作正类"]),
            ("negative", "负类", ["ties as negative", "零分样本算作负类"]),
        ],
        ..USUAL
    },
    Setting {
        name: "margin",
        field: field!(margin),
        placeholder: "B",
        help: [
            "A row is a mistake until its score is further than this on the right side. For relaxation it is 1 by default",
            "样本的得分在正确一侧超过此值，才不算错分。松弛法默认取 1",
        ],
        label: ["Margin", "余量"],
        ..USUAL
    },
    Setting {
        name: "no-bias",
        python: Some("fit_intercept"),
        field: field!(bias),
        shape: Shape::Switch,
        commands: WITH_CHECK,
        help: ["Without a bias, the line passes through the origin", "没有偏置时，分界线经过原点"],
        label: ["Bias", "偏置"],
        wordings: &[("true", "否", ["no bias", "无偏置"]), ("false", "是", ["a bias", "有偏置"])],
        ..USUAL
    },
    Setting {
        name: "bias-last",
        field: field!(bias_last),
        shape: Shape::Switch,
        help: [
            "Put the bias last in the start, the step and results in words, as some books do",
            "像有些教材那样，在初始权向量、步长和文字结果中把偏置放在最后",
        ],
        label: ["Bias last", "偏置在后"],
        wordings: &[
            ("true", "是", ["bias last", "偏置在后"]),
            ("false", "否", ["bias first", "偏置在前"]),
        ],
        has_effect: |it| it.bias,
        ..USUAL
    },
    Setting {
        name: "arithmetic",
        field: field!(arithmetic),
        shape: Shape::Word(Arithmetic::VARIANTS),
        unset: Some("auto"),
        help: [
            "As by hand, where 0.1 is one tenth, or in doubles. By default exact where it can be",
            "像手算一样（0.1 就是十分之一），或用浮点数。默认尽可能精确",
        ],
        label: ["Arithmetic", "运算方式"],
        wordings: &[
            ("auto", "自动", ["default arithmetic", "默认运算"]),
            ("exact", "精确", ["exact arithmetic", "精确运算"]),
            ("float", "浮点", ["float arithmetic", "浮点运算"]),
        ],
        ..USUAL
    },
    Setting {
        name: "max-updates",
        field: field!(max_updates),
        shape: Shape::Whole,
        unset: Some("none"),
        heading: LIMIT,
        help: [
            "The most updates, for each class that is trained against the rest. With a limit, no \
             solver runs",
            "修正次数的上限（一对其余时按每类计）。设上限后不使用求解器",
        ],
        label: ["Update limit", "修正次数上限"],
        wordings: &[("none", "无", ["no limit", "不设上限"])],
        limit_of: Some(UPDATES),
        ..USUAL
    },
    Setting {
        name: "max-passes",
        python: Some("max_iter"),
        field: field!(max_passes),
        shape: Shape::Whole,
        unset: Some("none"),
        heading: LIMIT,
        help: ["The most passes over the data", "遍历样本的轮数上限"],
        label: ["Pass limit", "轮数上限"],
        wordings: &[("none", "无", ["no limit", "不设上限"])],
        limit_of: Some(PASSES),
        ..USUAL
    },
    Setting {
        name: "all-passes",
        field: field!(all_passes),
        shape: Shape::Switch,
        heading: LIMIT,
        help: [
            "Go on to the limit on passes even after a clean one",
            "即使某一轮没有错分，也继续到轮数上限",
        ],
        label: ["All passes", "跑满轮数"],
        wordings: &[
            ("true", "是", ["every pass made", "跑满全部轮数"]),
            ("false", "否", ["ending at a clean pass", "一轮无错分即结束"]),
        ],
        needs_whole_run: |it| it.all_passes.then_some(WHOLE_RUN),
        ..USUAL
    },
    Setting {
        name: "tol",
        field: field!(tol),
        unset: Some("none"),
        heading: LIMIT,
        placeholder: "T",
        help: [
            "The perceptron ends when several passes in a row lower the mean loss by less than \
             this; LMS when a pass moves the weights by less; Ho-Kashyap when every error is within it",
            "连续几轮平均损失的降幅都小于此值时感知器结束；一轮中权向量的变化小于此值时 LMS 结束；各误差的绝对值都不超过此值时 Ho–Kashyap 结束",
        ],
        label: ["Tolerance", "容差"],
        wordings: &[("none", "无", ["no tolerance", "不设容差"])],
        ..USUAL
    },
    Setting {
        name: "early-stopping",
        field: field!(early_stopping),
        shape: Shape::Switch,
        heading: LIMIT,
        help: [
            "Hold out some rows, and end when accuracy on them no longer rises by the tolerance, \
             which is then 0.001 by default",
            "留出一部分样本作验证集，其正确率的升幅不再达到容差（此时默认为 0.001）就结束",
        ],
        label: ["Early stopping", "早停"],
        wordings: &[
            ("true", "是", ["early stopping", "早停"]),
            ("false", "否", ["no early stopping", "不早停"]),
        ],
        needs_whole_run: |it| it.early_stopping.then_some(WHOLE_RUN),
        ..USUAL
    },
    Setting {
        name: "validation-fraction",
        field: field!(validation_fraction),
        heading: LIMIT,
        placeholder: "F",
        help: [
            "The share of each class that early stopping holds out",
            "早停时每类留作验证集的比例",
        ],
        label: ["Validation share", "验证集比例"],
        has_effect: |it| it.early_stopping,
        ..USUAL
    },
    Setting {
        name: "n-iter-no-change",
        field: field!(n_iter_no_change),
        shape: Shape::Whole,
        heading: LIMIT,
        help: [
            "How many passes in a row may improve by less than the tolerance before the perceptron ends",
            "连续多少轮的改进小于容差后，感知器结束",
        ],
        label: ["Patience", "容忍轮数"],
        has_effect: |it| it.stopping_tol().is_some(),
        ..USUAL
    },
    Setting {
        name: "penalty",
        field: field!(penalty),
        shape: Shape::Word(Penalty::VARIANTS),
        unset: Some("none"),
        heading: PENALTY,
        help: [
            "Pull the weights toward zero at every visit to a row. No solver runs; with no limit, \
             the tolerance is 0.001 by default",
            "每检查一个样本，都把权值向 0 收缩。不使用求解器；未设上限时容差默认为 0.001",
        ],
        label: ["Penalty", "正则项"],
        wordings: &[
            ("none", "无", ["no penalty", "无正则项"]),
            ("l1", "L1 范数", ["an L1 penalty", "L1 正则项"]),
            ("l2", "L2 范数", ["an L2 penalty", "L2 正则项"]),
            ("elasticnet", "弹性网", ["an elastic-net penalty", "弹性网正则项"]),
        ],
        ..USUAL
    },
    Setting {
        name: "alpha",
        field: field!(alpha),
        heading: PENALTY,
        placeholder: "A",
        help: ["The strength of the penalty", "正则项的系数"],
        label: ["Alpha", "正则化系数"],
        has_effect: |it| it.penalty.is_some(),
        ..USUAL
    },
    Setting {
        name: "l1-ratio",
        field: field!(l1_ratio),
        heading: PENALTY,
        placeholder: "R",
        help: [
            "The share of the elastic net that is L1, from 0 to 1",
            "弹性网中 L1 所占的比例，取 0 到 1",
        ],
        label: ["Lasso share", "套索比例"],
        has_effect: |it| it.penalty == Some(Penalty::ElasticNet),
        ..USUAL
    },
    Setting {
        name: "multiclass",
        field: field!(multiclass),
        shape: Shape::Word(Multiclass::VARIANTS),
        heading: CLASSIFIER,
        help: [
            "Each class against the rest; or one score a class, where a mistake lowers the top \
             scorer, the classes that score at least as high as the true one, or all others",
            "每类对其余各类；或每类一个得分，错分时惩罚最高分类别、得分不低于真实类别的类别，或其余所有类别",
        ],
        label: ["Multiclass", "多类方法"],
        wordings: &[
            ("rest", "一对其余", ["multiclass rest", "多类方法 一对其余"]),
            ("top", "惩罚最高分类别", ["multiclass top", "多类方法 惩罚最高分类别"]),
            ("rivals", "惩罚竞争类别", ["multiclass rivals", "多类方法 惩罚竞争类别"]),
            ("all", "惩罚其余所有类别", ["multiclass all", "多类方法 惩罚其余所有类别"]),
        ],
        ..USUAL
    },
    Setting {
        name: "keep",
        field: field!(keep),
        shape: Shape::Word(Keep::VARIANTS),
        unset: Some("auto"),
        heading: CLASSIFIER,
        help: [
            "Return the last weights, those with the fewest errors (the pocket algorithm) or the \
             mean. By default the last under a limit, and otherwise the best available",
            "返回最后的、错误最少的（口袋算法）或平均的权向量。默认在有上限时取最后的，否则取现有最好的",
        ],
        label: ["Keep", "返回权向量"],
        wordings: &[
            ("auto", "自动", ["the default choice of weights", "自动选择返回的权向量"]),
            ("last", "最后", ["the last weights", "返回最后的权向量"]),
            ("best", "最优", ["the best weights (pocket)", "返回最优权向量（口袋算法）"]),
            ("average", "平均", ["the mean weights", "返回平均权向量"]),
        ],
        needs_whole_run: |it| (it.keep == Some(Keep::Best)).then_some(WHOLE_RUN),
        ..USUAL
    },
    Setting {
        name: "standardize",
        field: field!(standardize),
        shape: Shape::Switch,
        heading: CLASSIFIER,
        help: [
            "Correct as if each feature had mean 0 and variance 1. Weights stay in the data's units",
            "把每个特征看作均值为 0、方差为 1 来修正。权值仍用数据原来的单位",
        ],
        label: ["Standardized", "标准化"],
        wordings: &[
            ("true", "是", ["standardized features", "特征标准化"]),
            ("false", "否", ["raw features", "原始特征"]),
        ],
        needs_whole_run: |it| {
            it.standardize.then_some("use StandardScaler, which has partial_fit too")
        },
        ..USUAL
    },
    Setting {
        name: "degree",
        field: field!(degree),
        shape: Shape::Whole,
        commands: WITH_CHECK,
        heading: CLASSIFIER,
        help: [
            "Use every product of up to this many features; or the degree of the kernel",
            "使用至多这么多个特征的所有乘积；或核函数的次数",
        ],
        label: ["Degree", "多项式次数"],
        ..USUAL
    },
    Setting {
        name: "proof",
        field: field!(proof),
        shape: Shape::Word(Proof::VARIANTS),
        commands: &["train", "check"],
        heading: CLASSIFIER,
        help: [
            "How to prove that no line exists: by the small witness with exact multipliers, which \
             auto finds up to 512 features, or by whichever proof is quicker",
            "如何证明分界线不存在：用带精确系数的小证据（auto 在 512 个特征以内采用），或用更快的那种证明",
        ],
        label: ["Proof", "证明方式"],
        wordings: &[
            ("auto", "自动", ["an exact witness if it is cheap", "代价小时求精确证据"]),
            ("exact", "精确", ["an exact witness", "精确证据"]),
            ("quick", "快速", ["the quickest proof", "最快的证明"]),
        ],
        ..USUAL
    },
];
