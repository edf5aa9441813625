//! What every part of a run shares: the data as the rule sees it, and the options checked against it.
//!
//! Inside a run a list of weights always has a place for the bias, and none for an empty column.

use std::sync::OnceLock;

use super::change::Standardizer;
use super::layout::Layout;
use super::units::Units;
use crate::data::terms::{ALWAYS_KEPT, Terms, zeros};
use crate::fast::Sketch;
use crate::{Arithmetic, Error, Inexact, Keep, Options, Result, Samples};

/// Data with fewer values stays in the nearest caches, where plain scoring is as fast as any.
pub(crate) const FITS_IN_CACHE: usize = 40_000;

pub(crate) struct Plan<'a> {
    pub terms: Terms<'a>,
    pub options: &'a Options,
    pub layout: Layout,
    /// How many values a row had as it was given.
    pub inputs: usize,
    /// The step as one number, or one for each weight.
    pub step: Vec<f64>,
    pub standardizer: Option<Standardizer>,
    /// Present if the run starts in exact arithmetic.
    pub units: Option<Units>,
    pub inexact: Option<Inexact>,
    /// Always, except in the tests that hold the accelerator to the plain loop.
    pub accelerated: bool,
    sketch: OnceLock<Option<Sketch>>,
}

impl<'a> Plan<'a> {
    pub fn new(samples: &Samples<'a>, options: &'a Options) -> Result<Self> {
        Self::with_room_for(&[], samples, options)
    }

    /// A column counts as used wherever the start, or one of these further lists, has a weight.
    pub fn with_room_for(
        lists: &[f64],
        samples: &Samples<'a>,
        options: &'a Options,
    ) -> Result<Self> {
        let layout = Layout::new(options, samples.features(), samples.classes())?;
        let slopes =
            [&options.init[..], lists].into_iter().flat_map(|all| all.chunks(layout.width));
        let weighted = slopes.flat_map(|list| list[options.bias.into()..].iter().enumerate());
        let used = weighted.filter(|(_, weight)| **weight != 0.0).map(|(column, _)| column);
        let terms = Terms::new(samples, options.degree, used)?;
        let (units, inexact) = match (options.arithmetic, Units::of(&terms.samples, options)) {
            (Some(Arithmetic::Float), _) => (None, None),
            (Some(Arithmetic::Exact), Err(why)) => return Err(Error::NotExact(why)),
            (_, units) => (units.ok(), units.err()),
        };
        // Centring touches every weight at every update, which would undo the point of sparse data.
        let centred = options.bias && terms.all.columns() <= ALWAYS_KEPT;
        let mut plan = Self {
            standardizer: options
                .standardize
                .then(|| Standardizer::new(terms.samples.matrix(), centred)),
            step: options.step.clone(),
            inputs: samples.features(),
            terms,
            options,
            layout,
            units,
            inexact,
            accelerated: true,
            sketch: OnceLock::new(),
        };
        if options.step.len() > 1 {
            plan.step = plan.inner(&options.step);
        }
        // Parts run on several threads, which could not all help to make it later, and a pocket
        // scores every row at every update.
        if layout.parts > 1 || options.keep == Some(Keep::Best) {
            plan.make_sketch();
        }
        Ok(plan)
    }

    #[inline(always)]
    pub fn samples(&self) -> &Samples<'a> {
        &self.terms.samples
    }

    /// The rounded copy of the rows, if one has been made.
    #[inline(always)]
    pub fn sketch(&self) -> Option<&Sketch> {
        self.sketch.get()?.as_ref()
    }

    pub fn make_sketch(&self) -> Option<&Sketch> {
        let (matrix, survey) = (self.samples().matrix(), self.samples().survey);
        let suits = matrix.stored() >= FITS_IN_CACHE && Sketch::suits(matrix, survey.largest);
        self.sketch.get_or_init(|| suits.then(|| Sketch::new(matrix, survey))?).as_ref()
    }

    /// The length of a list of weights inside the run.
    #[inline(always)]
    pub fn width(&self) -> usize {
        self.samples().features() + 1
    }

    /// A list as users give it, in the run's own form.
    pub fn inner(&self, list: &[f64]) -> Vec<f64> {
        let mut list = self.terms.narrowed(list);
        list.splice(..0, (!self.options.bias).then_some(0.0));
        list
    }

    /// The reverse of [`inner`](Self::inner).
    pub fn outer(&self, mut list: Vec<f64>) -> Vec<f64> {
        list.drain(..usize::from(!self.options.bias));
        self.terms.widened(list, zeros)
    }

    /// How much a row counts for one part.
    #[inline(always)]
    pub fn row_weight(&self, row: usize, part: usize) -> f64 {
        match self.layout.lines {
            1 => self.samples().weight_in_line(row, part),
            _ => self.samples().weight(row),
        }
    }

    /// How many checks lie behind one update at most.
    pub fn rows_per_update(&self) -> usize {
        if self.options.supports().row_order { 1 } else { self.samples().rows() }
    }

    /// At least Σ|x| for every row.
    pub fn row_size(&self) -> f64 {
        (self.samples().survey.largest + f64::MIN_POSITIVE) * self.samples().features() as f64
    }

    /// Roughly the multiply-adds that a check costs, with its share of the updates.
    pub fn work_per_check(&self) -> f64 {
        let scoring = (self.samples().matrix().mean_stored() + 10) * self.layout.lines;
        // A pocket tests up to every row after each update.
        let pocket = self.options.keep == Some(Keep::Best) && self.rows_per_update() == 1;
        scoring as f64 * if pocket { 1.0 + self.samples().rows() as f64 / 16.0 } else { 1.0 }
    }
}
