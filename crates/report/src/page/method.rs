//! The report's account of the method.

use itertools::Itertools;
use rosenblatt::{Kernel, Method, Options};
use rosenblatt_text::{Lang, say};

use crate::{Block, Report};

pub fn blocks(report: &Report) -> Vec<Block> {
    let lang = report.lang;
    let mut blocks = vec![samples(lang), rules(lang), cone(lang), counts(lang), arithmetic(lang)];
    let runs = report.study.experiments.iter().flat_map(|experiment| &experiment.runs);
    let others = runs.filter_map(relative).unique().map(|both| lang.of(both));
    let others = others.map(|(name, rule)| (name, rule.into())).collect_vec();
    if !others.is_empty() {
        let lead = say!(
            lang,
            "Other methods are used here too. Y has one y a row, Y⁺ is its pseudo-inverse, and b is a target.",
            "这里还用到了其他算法。Y 的每一行是一个 y，Y⁺ 是它的伪逆，b 是目标值。"
        );
        blocks.splice(2..2, [Block::Paragraph(lead), Block::Facts(others)]);
    }
    if report.subjects.iter().any(|subject| subject.data.samples.classes() > 2) {
        blocks.push(Block::Paragraph(say!(
            lang,
            "With several classes, each is trained against the rest unless a run says otherwise or \
             is by least squares, and a row goes to the class with the highest score.",
            "有多个类别时，除最小平方误差法或另有说明外，每一类都与其余各类分别训练，样本判给得分最高的类别。"
        )));
    }
    blocks
}

fn samples(lang: Lang) -> Block {
    Block::Paragraph(say!(
        lang,
        "A sample x becomes y = (1, x₁, x₂, …), negated if it is in the negative class. The weights \
         are a = (a₀, a₁, a₂, …), bias first. A sample is a mistake when a·y ≤ 0, and the \
         perceptron criterion J(a) is the sum of −a·y over the mistakes. The perceptron descends J(a) in \
         steps of size ρ until no mistake is left, by one of two rules.",
        "把样本 x 写成增广样本 y = (1, x₁, x₂, …)，负类样本再取负号（规范化）。权向量为 \
         a = (a₀, a₁, a₂, …)，偏置在前。当 a·y ≤ 0 时，样本被错分；感知器准则函数 J(a) 是所有错分样本的 \
         −a·y 之和。感知器算法就是以步长 ρ 对 J(a) 做梯度下降，直到没有错分样本为止。修正方法有两种。"
    ))
}

fn rules(lang: Lang) -> Block {
    let rules = lang.pick(
        [
            ("Single-sample", "a ← a + ρy at each mistake, visiting the samples in order."),
            ("Batch", "a ← a + ρΣy once a pass, summing over every mistake under the same a."),
        ],
        [
            ("单样本修正法", "依次检查样本，每遇到一个错分样本就令 a ← a + ρy。"),
            ("全样本修正法", "用同一个 a 找出全部错分样本，每轮修正一次：a ← a + ρΣy。"),
        ],
    );
    Block::Facts(rules.map(|(name, rule)| (name, rule.into())).into())
}

/// The name and the definition of a run's method or kernel, unless it is the plain perceptron.
fn relative(options: &Options) -> Option<[(&'static str, &'static str); 2]> {
    Some(match (options.method, options.kernel) {
        (Method::Perceptron, Some(Kernel::Linear)) => [
            ("Dual form", "The same run, kept as a count α of each row's corrections."),
            ("对偶形式", "与感知器的训练过程相同，只是记录每个样本的修正量 α。"),
        ],
        (Method::Perceptron, Some(_)) => [
            (
                "Kernels",
                "x scores Σ αⱼtⱼK(xⱼ, x) plus the bias, where t is ±1 by class. A mistake raises its row's α.",
            ),
            (
                "核函数",
                "x 的得分为 Σ αⱼtⱼK(xⱼ, x) 加偏置，t 按类别取 ±1。样本被错分时，它的 α 增大。",
            ),
        ],
        (Method::Absolute, _) => [
            ("Absolute correction", "At a mistake, add y just often enough to put it right."),
            ("绝对修正法", "遇到错分样本时，反复加上 y，直到它恰好被分对。"),
        ],
        (Method::Relaxation, _) => [
            ("Relaxation", "a ← a + ρ(b − a·y)·y / ‖y‖² wherever a·y is below the margin b."),
            ("松弛法", "只要 a·y 小于余量 b，就令 a ← a + ρ(b − a·y)·y / ‖y‖²。"),
        ],
        (Method::Lms, _) => [
            ("LMS", "a ← a + ρ(b − a·y)·y at every sample, right or wrong."),
            ("LMS 算法", "不论是否错分，对每个样本都令 a ← a + ρ(b − a·y)·y。"),
        ],
        (Method::Mse, _) => {
            [("Least squares", "a = Y⁺b, in one step."), ("最小平方误差法", "一步求出 a = Y⁺b。")]
        }
        (Method::HoKashyap, _) => [
            ("Ho–Kashyap", "Repeat a = Y⁺b, e = Ya − b and b ← b + ρ(e + |e|)."),
            ("Ho–Kashyap", "反复计算 a = Y⁺b，e = Ya − b，b ← b + ρ(e + |e|)。"),
        ],
        (Method::Fisher, _) => [
            (
                "Fisher",
                "w = S⁻¹(m₁ − m₂), from the classes' means and their scatter S. The boundary is midway between the means.",
            ),
            (
                "Fisher 判别法",
                "由两类的均值和总类内离散度矩阵 S 得 w = S⁻¹(m₁ − m₂)，分界面过两类均值的中点。",
            ),
        ],
        (Method::SoftMargin, _) => [
            (
                "Soft margin",
                "a minimises the squared shortfalls of a·y from 1, plus λ‖a‖², with λ chosen by cross-validation.",
            ),
            ("软间隔", "使 a·y 不足 1 的部分的平方和加上 λ‖a‖² 最小，λ 由交叉验证选取。"),
        ],
        _ => return None,
    })
}

fn cone(lang: Lang) -> Block {
    Block::Paragraph(say!(
        lang,
        "In weight space each y is the normal of a plane through the origin. The weights that \
         separate the data lie on the positive side of every plane, in the solution cone. Books \
         count a run's work in different ways, so the tables give four counts.",
        "在权空间中，每个 y 都是一个过原点的平面的法向量。能分开数据的权向量位于所有平面的正侧，\
         这个锥形区域称为解区。各种教材统计计算量的方式不同，因此表中给出四种计数。"
    ))
}

fn counts(lang: Lang) -> Block {
    let counts = lang.pick(
        [
            ("Updates", "Corrections applied. A batch correction counts once."),
            ("Passes", "Passes begun, the final clean one included."),
            ("Checks", "Products a·y that the rule calls for."),
            ("Errors", "Training rows that the final weights get wrong."),
        ],
        [
            ("修正次数", "权向量被修正的次数，全样本修正每次只计一次。"),
            ("轮数", "遍历样本的轮数，包括最后没有错分的一轮。"),
            ("判别次数", "算法需要计算 a·y 的次数。"),
            ("错误数", "最终权向量在训练集上分错的样本数。"),
        ],
    );
    Block::Facts(counts.map(|(name, meaning)| (name, meaning.into())).into())
}

fn arithmetic(lang: Lang) -> Block {
    Block::Paragraph(say!(
        lang,
        "Where the data, start and step are short decimals, a run is the hand calculation: 0.1 is \
         one tenth. Otherwise it is in floating point. Verdicts and proofs come from a separate \
         solver, whose work is never counted as the perceptron's.",
        "只要数据、初始权向量和步长都是位数不多的小数，训练就与手算完全一致：0.1 就是十分之一；\
         否则使用浮点运算。可分性的判定和证明由独立的求解器给出，其计算量不计入感知器。"
    ))
}
