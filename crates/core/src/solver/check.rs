//! Asking for a verdict.

use rayon::prelude::*;

use super::Solver;
use crate::data::terms::Terms;
use crate::rule::layout::Layout;
use crate::watch::Pulse;
use crate::{
    Decimal, Error, OnProgress, Options, Proof, Question, Result, Samples, Separator, Verdict,
    wording,
};

/// Whether a line separates class 0 from the rest.
///
/// ```
/// use rosenblatt::{Samples, Verdict, check};
///
/// let xor = Samples::two_classes(&[[0., 0.], [1., 1.]], &[[1., 0.], [0., 1.]])?;
/// let Verdict::NotSeparable(witness) = check(&xor)? else { unreachable!() };
/// assert_eq!(witness.point, [0.5, 0.5]);
/// # Ok::<(), rosenblatt::Error>(())
/// ```
pub fn check(samples: &Samples) -> Result<Verdict> {
    let terms = Terms::new(samples, 1, [])?;
    Ok(Solver::new(&terms.samples, true, &Pulse::new(None)).decide(0)?.widened(&terms))
}

/// One verdict for two classes; with more, one for each against the rest. As with [`check`], a witness
/// is always the small, exact one; [`check_for`] can be much quicker on wide data.
pub fn check_with(
    samples: &Samples,
    question: Question,
    on_progress: Option<OnProgress>,
) -> Result<Vec<Verdict>> {
    let options = Options {
        bias: question.bias,
        degree: question.degree,
        proof: Proof::Exact,
        ..Options::default()
    };
    check_for(samples, &options, on_progress)
}

/// Whether a run of these options could end `separated`: one verdict for each of its
/// [`Part`](crate::Part)s. Besides a [`Question`], that depends on how several classes are trained
/// and, with no bias, on which rows may score exactly 0.
pub fn check_for(
    samples: &Samples,
    options: &Options,
    on_progress: Option<OnProgress>,
) -> Result<Vec<Verdict>> {
    if options.weighs_rows() {
        let legal = wording!(
            "linear here; a run with no limit decides for the other kernels",
            "是线性核；其他核函数下是否可分，由不设上限的训练来判定"
        );
        return Err(Error::bad_option("kernel", options.kernel.unwrap_or_default(), legal));
    }
    let layout = Layout::of(options, samples)?;
    let (terms, pulse) = (Terms::new(samples, options.degree, [])?, &Pulse::new(on_progress));
    let solver = Solver::for_run(&terms.samples, options, layout, pulse)?;
    let decide = |part| match solver.decide(part)? {
        Verdict::Separable(Separator { weights }) if layout.lines > 1 => {
            let lists = weights.chunks(weights.len() / layout.lines);
            let weights =
                lists.flat_map(|list| terms.widened(list.to_vec(), Decimal::zeros)).collect();
            Ok(Verdict::Separable(Separator { weights }))
        }
        verdict => Ok(verdict.widened(&terms)),
    };
    match layout.parts {
        1 => Ok(vec![decide(0)?]),
        parts => (0..parts).into_par_iter().map(decide).collect(),
    }
}
