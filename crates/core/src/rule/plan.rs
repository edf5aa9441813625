//! Options checked against the data, and the units in which the run is exact.

use std::sync::OnceLock;

use super::shortcuts::SMALLEST;
use super::step::Standardizer;
use crate::kernel::Sketch;
use crate::survey::{SHORT, Survey, nearest_whole, ten_to};
use crate::{
    Arithmetic, Decay, Error, Inexact, Keep, Multiclass, Options, Result, Rule, Samples, Ties,
};

/// All classes' weights together take at most 2 GB.
const MOST_WEIGHTS: u128 = 250_000_000;

/// What every part of a run shares.
pub(crate) struct Plan<'a> {
    /// With any polynomial features already made.
    pub samples: &'a Samples<'a>,
    pub options: &'a Options,
    /// How many learners there are: one for each class against the rest, or else one.
    pub parts: usize,
    /// How many lists of weights a learner has: one a class under a joint rule, or else one.
    pub lines: usize,
    /// The step as one number, or one for each weight with a place for the bias first.
    pub step: Vec<f64>,
    pub standardizer: Option<Standardizer>,
    pub units: Option<Units>,
    pub inexact: Option<Inexact>,
    sketch: OnceLock<Option<Sketch>>,
}

/// Powers of ten that turn every number of a run into an integer that a double holds exactly.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Units {
    pub data: f64,
    pub sample_weight: f64,
    pub step: f64,
    /// The product of the other three.
    pub weight: f64,
}

impl<'a> Plan<'a> {
    pub fn new(samples: &'a Samples<'a>, options: &'a Options) -> Result<Self> {
        let (parts, lines) = match (samples.classes(), options.multiclass) {
            (2, _) => (1, 1),
            (classes, Multiclass::Rest) => (classes, 1),
            (classes, _) => (1, classes),
        };
        validate(samples, options, parts * lines)?;
        if lines > 1 && options.ties != Ties::Mistake {
            let legal = "left at mistake: a rule with one score a class settles its own ties";
            return Err(Error::bad_option("ties", options.ties, legal));
        }
        let mut step = options.step.clone();
        if step.len() > 1 && !options.bias {
            step.insert(0, step[0]);
        }
        let (units, inexact) = match (options.arithmetic, Units::of(samples, options)) {
            (Some(Arithmetic::Float), _) => (None, None),
            (Some(Arithmetic::Exact), Err(why)) => return Err(Error::NotExact(why)),
            (_, units) => (units.ok(), units.err()),
        };
        let standardizer =
            options.standardize.then(|| Standardizer::new(samples.matrix(), options.bias));
        let sketch = OnceLock::new();
        let plan =
            Self { samples, options, parts, lines, step, standardizer, units, inexact, sketch };
        // Parts run on several threads, which could not all help to make it later, and a pocket
        // scores every row at every update.
        if parts > 1 || options.keep == Some(Keep::Best) {
            plan.make_sketch();
        }
        Ok(plan)
    }

    /// The 16-bit copy of the rows, if one has been made.
    #[inline(always)]
    pub fn sketch(&self) -> Option<&Sketch> {
        self.sketch.get()?.as_ref()
    }

    pub fn make_sketch(&self) -> Option<&Sketch> {
        let (matrix, survey) = (self.samples.matrix(), self.samples.survey);
        let suits = matrix.stored() >= SMALLEST && Sketch::suits(matrix, survey.largest);
        self.sketch.get_or_init(|| suits.then(|| Sketch::new(matrix, survey))?).as_ref()
    }

    /// The length of a learner's list of weights, which always has a place for the bias.
    pub fn width(&self) -> usize {
        self.samples.features() + 1
    }

    /// At least Σ|x| for every row.
    pub fn row_size(&self) -> f64 {
        (self.samples.survey.largest + f64::MIN_POSITIVE) * self.samples.features() as f64
    }

    /// Roughly the multiply-adds that a check costs, with its share of the updates.
    pub fn work_per_check(&self) -> f64 {
        let scoring = (self.samples.matrix().mean_stored() + 10) * self.lines;
        let pocket = self.options.keep == Some(Keep::Best) && self.options.rule == Rule::Single;
        scoring as f64 * if pocket { 1.0 + self.samples.rows() as f64 / 16.0 } else { 1.0 }
    }

    /// The start of one part's lists, one after another.
    pub fn start(&self, part: usize) -> Vec<f64> {
        let given = self.width() - usize::from(!self.options.bias);
        let mut start = vec![0.0; self.lines * self.width()];
        let lists = self.options.init.chunks(given).cycle().skip(part);
        for (line, list) in start.chunks_mut(self.width()).zip(lists) {
            line[self.width() - given..].copy_from_slice(list);
        }
        start
    }

    /// Lists as users see them: with no place for a bias that is not there.
    pub fn visible<'w>(&self, weights: &'w [f64]) -> impl Iterator<Item = &'w [f64]> + use<'w> {
        let hidden = usize::from(!self.options.bias);
        weights.chunks(self.width()).map(move |line| &line[hidden..])
    }

    /// The step of update `number`, counted from 1.
    pub fn step_at(&self, number: u64) -> impl Iterator<Item = f64> {
        let &Options { decay, decay_rate, min_step, .. } = self.options;
        let k = number as f64;
        let shrunk = if decay == Some(Decay::Exp) { libm::exp(-decay_rate * k) } else { 1.0 };
        self.step.iter().map(move |&step| match decay {
            None => step,
            Some(Decay::Exp) => (step * shrunk).max(min_step),
            Some(Decay::Inverse) => (step / k).max(min_step),
        })
    }
}

impl Units {
    fn of(samples: &Samples, options: &Options) -> std::result::Result<Self, Inexact> {
        if options.decay.is_some() {
            return Err(Inexact::Decay);
        }
        if options.standardize {
            return Err(Inexact::Standardized);
        }
        let places = |survey: Survey| survey.places.ok_or(Inexact::LongDecimals);
        let data = places(samples.survey)?;
        let sample_weight = places(Survey::of_values(samples.weights().unwrap_or_default()))?;
        let (init, margin) =
            (Survey::of_values(&options.init), Survey::of_values(&[options.margin]));
        let correction = data + sample_weight + places(Survey::of_values(&options.step))?;
        let weight = correction.max(places(init)?).max(places(margin)?);
        if weight > 22 || init.largest.max(margin.largest) * ten_to(weight) >= SHORT {
            return Err(Inexact::LongDecimals);
        }
        Ok(Self {
            data: ten_to(data),
            sample_weight: ten_to(sample_weight),
            step: ten_to(weight - data - sample_weight),
            weight: ten_to(weight),
        })
    }
}

/// A short decimal counted in parts of `1 / unit`. In a float run every unit is 1.
#[inline(always)]
pub(super) fn in_units(value: f64, unit: f64) -> f64 {
    if unit == 1.0 { value } else { nearest_whole(value * unit) }
}

fn validate(samples: &Samples, options: &Options, lists: usize) -> Result<()> {
    let features = samples.features();
    let width = features + usize::from(options.bias);
    let size = (features as u128 + 1) * lists as u128;
    if size > MOST_WEIGHTS {
        let remedy = "use fewer classes or features";
        return Err(Error::TooLarge {
            what: "the number of weights",
            size,
            limit: MOST_WEIGHTS,
            remedy,
        });
    }
    let order = if options.bias { "the bias, then one for each feature" } else { "one a feature" };
    let listed = |values: &[f64]| match values.len() {
        1..=12 => values.iter().map(f64::to_string).collect::<Vec<_>>().join(","),
        many => format!("{many} numbers"),
    };
    if ![0, width, width * lists].contains(&options.init.len()) {
        let each = if lists > 1 {
            format!(", or {} for all classes", width * lists)
        } else {
            String::new()
        };
        let legal = format!("{width} numbers ({order}){each}");
        return Err(Error::bad_option("init", listed(&options.init), legal));
    }
    if ![1, width].contains(&options.step.len()) {
        let legal = format!("one number, or {width} ({order})");
        return Err(Error::bad_option("step", listed(&options.step), legal));
    }
    let require = |option, values: &[f64], holds: fn(f64) -> bool, legal: &str| match values
        .iter()
        .find(|&&value| !(value.is_finite() && holds(value)))
    {
        Some(value) => Err(Error::bad_option(option, value, legal)),
        None => Ok(()),
    };
    require("init", &options.init, |_| true, "finite")?;
    require("step", &options.step, |step| step > 0.0, "a positive number")?;
    require("decay_rate", &[options.decay_rate], |rate| rate > 0.0, "a positive number")?;
    require("min_step", &[options.min_step], |floor| floor >= 0.0, "0 or a positive number")?;
    require("margin", &[options.margin], |margin| margin >= 0.0, "0 or a positive number")
}
