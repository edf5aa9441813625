//! The choices that define a run.

mod agreement;
mod choices;
mod range;
mod resolve;
mod stopping;

use serde::{Deserialize, Serialize};

pub use choices::{
    Arithmetic, Decay, Keep, Kernel, Method, Multiclass, Order, Penalty, Proof, Rule, Ties,
    VariantNames,
};

pub(crate) use range::Range;

use crate::methods;
use crate::rule::layout::{Layout, parts_at_once};
use crate::{Error, Inexact, Polynomial, Result, Samples, Supports};

/// How to train. The defaults are the textbook's: single-sample rule, zero start, step 1, rows in
/// order, and no limit. More options will come, so end with `..Options::default()`.
///
/// ```
/// use rosenblatt::{Options, Rule};
///
/// let options = Options { rule: Rule::Batch, step: vec![0.2], ..Options::default() };
/// assert!(!options.has_limit());
/// ```
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Options {
    /// How the weights are found. Begin with [`Options::of`] to get a method's own defaults.
    pub method: Method,
    /// When corrections are applied.
    pub rule: Rule,
    /// The start in the data's units, bias first; empty for zero. With several classes, one list
    /// for all of them or each class's list in turn.
    pub init: Vec<f64>,
    /// Whether the start is drawn by the seed instead: hundredths between −1 and 1.
    pub random_init: bool,
    /// One positive number, or one for each weight. `lms` chooses one if it is empty.
    pub step: Vec<f64>,
    /// How the step shrinks, if it does.
    pub decay: Option<Decay>,
    /// The r of [`Decay::Exp`].
    pub decay_rate: f64,
    /// The floor under a decaying step.
    pub min_step: f64,
    /// The order of the rows.
    pub order: Order,
    /// Whether each update begins a new pass from the first row.
    pub restart: bool,
    /// The seed of the shuffles.
    pub seed: u64,
    /// What a score of 0 means.
    pub ties: Ties,
    /// A row is a mistake while a·y ≤ margin.
    pub margin: f64,
    /// Whether the weights begin with a bias.
    pub bias: bool,
    /// `None` is exact where that can be had and float otherwise.
    pub arithmetic: Option<Arithmetic>,
    /// Stop after this many updates (for each class, when each is trained against the rest).
    pub max_updates: Option<u64>,
    /// Stop after this many passes.
    pub max_passes: Option<u64>,
    /// Whether to go on to `max_passes` after a clean pass.
    pub all_passes: bool,
    /// `lms` ends when a pass moves a by less than this, and `ho-kashyap` when every |e| is within it.
    /// The perceptron ends when `n_iter_no_change` passes in a row improve by less than this: in
    /// their mean loss, or under `early_stopping` in accuracy on the rows that are held out.
    pub tol: Option<f64>,
    /// See `tol`.
    pub n_iter_no_change: u64,
    /// Whether some rows are held out, to stop by. `tol` is then 0.001 unless it is given.
    pub early_stopping: bool,
    /// The share of each class that `early_stopping` holds out, drawn by the seed.
    pub validation_fraction: f64,
    /// The penalty on the weights, if any. With no limit, `tol` is then 0.001 unless it is given.
    pub penalty: Option<Penalty>,
    /// The strength of the penalty.
    pub alpha: f64,
    /// The share of [`Penalty::ElasticNet`] that is L1.
    pub l1_ratio: f64,
    /// The b that least squares fits a·y to: one positive number, or one for each row.
    pub targets: Vec<f64>,
    /// How more than two classes are trained.
    pub multiclass: Multiclass,
    /// `None` is the last weights under a limit, and otherwise the best available.
    pub keep: Option<Keep>,
    /// Whether to correct as if each feature had mean 0 and variance 1. Weights stay in the data's
    /// units.
    pub standardize: bool,
    /// Train on every product of up to this many features; see [`Polynomial`](crate::Polynomial).
    /// Under `poly` and `hermite` it is the kernel's degree instead.
    pub degree: u32,
    /// Train the perceptron in its dual form.
    pub kernel: Option<Kernel>,
    /// The γ of `gauss`. `None` is one over the number of features times the variance of all values.
    pub gamma: Option<f64>,
    /// Whether `init` and `step` are written with each bias last, as some books have it. The
    /// results are bias first all the same.
    #[serde(skip)]
    pub bias_last: bool,
    /// What kind of witness to find.
    pub proof: Proof,
    /// Whether an observer also sees the single-sample rule's visits that correct nothing. It
    /// changes nothing in the run.
    #[serde(skip)]
    pub every_visit: bool,
    /// Whether each part keeps a [`log`](crate::Part::log) of its passes. It changes nothing in the run.
    #[serde(skip)]
    pub every_pass: bool,
    #[doc(hidden)]
    #[serde(skip)]
    pub more: More,
}

/// No other crate can name this, so none can list every option and then break when one is added.
/// `#[non_exhaustive]` would forbid `..Options::default()` as well.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct More(());

impl Default for Options {
    fn default() -> Self {
        Self {
            method: Method::Perceptron,
            rule: Rule::Single,
            init: Vec::new(),
            random_init: false,
            step: vec![1.0],
            decay: None,
            decay_rate: 1.0,
            min_step: 0.0,
            order: Order::Forward,
            restart: false,
            seed: 0,
            ties: Ties::Mistake,
            margin: 0.0,
            bias: true,
            arithmetic: None,
            max_updates: None,
            max_passes: None,
            all_passes: false,
            tol: None,
            n_iter_no_change: 5,
            early_stopping: false,
            validation_fraction: 0.1,
            penalty: None,
            alpha: 1e-4,
            l1_ratio: 0.15,
            targets: vec![1.0],
            multiclass: Multiclass::Rest,
            keep: None,
            standardize: false,
            degree: 1,
            kernel: None,
            gamma: None,
            bias_last: false,
            proof: Proof::Auto,
            every_visit: false,
            every_pass: false,
            more: More(()),
        }
    }
}

impl Options {
    /// A method's defaults: `relaxation` has a margin of 1, and `lms` chooses its own step.
    pub fn of(method: Method) -> Self {
        let plain = Self { method, ..Self::default() };
        match method {
            Method::Relaxation => Self { margin: 1.0, ..plain },
            Method::Lms => Self { step: Vec::new(), ..plain },
            _ => plain,
        }
    }

    /// Whether the method has a use for the option in the field of this name.
    pub fn takes(&self, field: &str) -> bool {
        let group = match field {
            "method" | "seed" | "arithmetic" | "bias_last" => return true,
            "degree" => return self.kernel != Some(Kernel::Gauss),
            "gamma" => return self.kernel == Some(Kernel::Gauss),
            // The ordinary run's other weights are no sum of α.
            "keep" if self.kernel == Some(Kernel::Linear) => return false,
            "random_init" => "init",
            "decay_rate" | "min_step" => "decay",
            "alpha" | "l1_ratio" => "penalty",
            "n_iter_no_change" | "validation_fraction" => "early_stopping",
            "max_updates" | "max_passes" => "limits",
            other => other,
        };
        methods::takes(self).contains(&group)
    }

    /// Whether the rule runs as written up to a limit, with no solver.
    pub fn has_limit(&self) -> bool {
        self.max_updates.is_some() || self.most_passes().is_some()
    }

    /// What this way of training allows.
    pub fn supports(&self) -> Supports {
        let is_batch = self.rule == Rule::Batch;
        Supports {
            row_order: self.takes("order") && !is_batch,
            sums_over_blocks: self.method == Method::Perceptron && is_batch,
        }
    }

    /// Checks all that can be checked without data. Training does so too.
    pub fn validate(&self) -> Result<()> {
        Range::Finite.require("init", &self.init)?;
        Range::Positive.require("step", &self.step)?;
        Range::Positive.require("decay_rate", &[self.decay_rate])?;
        Range::NotNegative.require("min_step", &[self.min_step])?;
        Range::NotNegative.require("margin", &[self.margin])?;
        Range::Positive.require("targets", &self.targets)?;
        let tol =
            if self.method == Method::Perceptron { Range::NotNegative } else { Range::Positive };
        tol.require("tol", self.tol.as_slice())?;
        Range::Positive.require("n_iter_no_change", &[self.n_iter_no_change as f64])?;
        Range::ProperShare.require("validation_fraction", &[self.validation_fraction])?;
        Range::NotNegative.require("alpha", &[self.alpha])?;
        Range::Share.require("l1_ratio", &[self.l1_ratio])?;
        Range::Positive.require("gamma", self.gamma.as_slice())?;
        Polynomial::new(1, self.degree)?;
        self.require_agreement()?;
        match (self.arithmetic, self.never_exact()) {
            (Some(Arithmetic::Exact), Some(why)) => Err(Error::NotExact(why)),
            _ => Ok(()),
        }
    }

    /// Roughly the bytes that a run on these samples needs besides them: the weights, and any
    /// polynomial features.
    pub fn memory_needed(&self, samples: &Samples) -> Result<u64> {
        let Layout { parts, lines, width, .. } = Layout::of(self, samples)?;
        // Parts are finished a few at a time, and only those hold working copies.
        let in_use = width.min(4 * samples.matrix().stored());
        let working = 2 * lines * parts.min(parts_at_once(in_use));
        let (matrix, mut bytes) = (samples.matrix(), 8 * (parts * lines * width) as u128);
        if self.expansion() > 1 {
            let stored = Polynomial::new(samples.features(), self.degree)?.stored(matrix);
            bytes += stored * if matrix.is_sparse() { 12 } else { 8 };
        }
        bytes += 8 * (working * in_use) as u128;
        // A fit works on a copy in singles, or a sparse one.
        if !self.has_limit() && self.keep.is_none() {
            bytes += matrix.stored() as u128 * if matrix.is_sparse() { 12 } else { 4 };
        }
        Ok(bytes.try_into().unwrap_or(u64::MAX))
    }

    /// Why no data could make a run of these options exact.
    pub(crate) fn never_exact(&self) -> Option<Inexact> {
        let is_scaled = self.standardize || self.method == Method::SoftMargin;
        let standardized = is_scaled.then_some(Inexact::Standardized);
        // The other methods work in fractions, and η/k is one.
        let is_rounded = |&decay: &Decay| decay == Decay::Exp || self.method == Method::Perceptron;
        let stops = self.stopping_tol().filter(|_| self.arithmetic != Some(Arithmetic::Exact));
        let decays = self.decay.filter(is_rounded).map(|_| Inexact::Decay);
        let penalised = self.penalty.map(|_| Inexact::Penalty);
        decays.or(standardized).or(penalised).or(stops.map(|_| Inexact::Stopping))
    }

    /// Whether the weights belong to rows and not to features, as under any kernel but `linear`.
    pub fn weighs_rows(&self) -> bool {
        self.kernel.is_some_and(|kernel| kernel != Kernel::Linear)
    }

    /// The degree of the polynomial features that are written out.
    pub(crate) fn expansion(&self) -> u32 {
        if self.weighs_rows() { 1 } else { self.degree }
    }

    /// What every a·y must exceed for the data to be separated. Relaxation only aims at its margin.
    pub(crate) fn margin_to_pass(&self) -> f64 {
        if self.method == Method::Relaxation { 0.0 } else { self.margin }
    }

    #[inline(always)]
    pub(crate) fn target(&self, row: usize) -> f64 {
        self.targets[row.min(self.targets.len() - 1)]
    }

    /// What `steps` have become at the update with this `number`, counted from 1.
    pub(crate) fn decayed<'s>(
        &self,
        steps: &'s [f64],
        number: u64,
    ) -> impl Iterator<Item = f64> + use<'s> {
        let (&Self { decay, decay_rate, min_step, .. }, k) = (self, number as f64);
        let shrunk = if decay == Some(Decay::Exp) { libm::exp(-decay_rate * k) } else { 1.0 };
        steps.iter().map(move |&step| match decay {
            None => step,
            Some(Decay::Exp) => (step * shrunk).max(min_step),
            Some(Decay::Inverse) => (step / k).max(min_step),
        })
    }
}
