//! What every part of a run shares: the data as the rule sees it, and the options checked against it.
//!
//! Inside a run a list of weights always has a place for the bias, and none for an empty column.

use std::sync::OnceLock;

use fearless_simd::Simd;

use super::by_hand::ByHand;
use super::change::Standardizer;
use super::fractions;
use super::layout::{Layout, with_place_for_bias};
use super::units::Units;
use crate::algebra::least_squares::{Bias, LeastSquares};
use crate::algebra::table::FractionTable;
use crate::data::number::{Fraction, Number};
use crate::data::split::Split;
use crate::data::terms::{ALWAYS_KEPT, Terms, zeros};
use crate::fast::{Sketch, squared_row_length, vectorised};
use crate::kernel::Likeness;
use crate::kernel::tiled::Tiled;
use crate::model::line::Line;
use crate::parallel::fill_blocks;
use crate::watch::Pulse;
use crate::{
    Arithmetic, Error, Inexact, Keep, Matrix, Method, Options, Result, Row, Samples, Supports,
    wording,
};

/// Data with fewer values stays in the nearest caches, where plain scoring is as fast as any.
pub(crate) const FITS_IN_CACHE: usize = 40_000;

/// The pseudo-inverse of the samples, also in fractions if the run starts in those.
pub(crate) struct Squares<'a> {
    pub fractions: Option<LeastSquares<Fraction, FractionTable>>,
    pub doubles: LeastSquares<f64, Matrix<'a>>,
}

pub(crate) struct Plan<'a> {
    pub terms: Terms<'a>,
    pub options: &'a Options,
    pub layout: Layout,
    pub supports: Supports,
    /// How many values a row had as it was given.
    pub inputs: usize,
    /// The step as one number, or one for each weight.
    pub step: Vec<f64>,
    pub standardizer: Option<Standardizer>,
    /// The rows as a kernel meets them. A list of weights then has one for each row.
    pub tiled: Option<Tiled>,
    /// Under early stopping, the rows that the rule visits and those that it does not.
    pub split: Option<Split<'a>>,
    squares: Option<Squares<'a>>,
    /// Present if the perceptron starts in exact arithmetic.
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
        let layout = Layout::of(options, samples)?;
        let (rows, given) = (samples.rows(), options.targets.len());
        if ![1, rows].contains(&given) {
            return Err(Error::BadOption {
                option: "targets",
                value: wording!("{given} numbers", "{given} 个数"),
                legal: wording!(
                    "one number, or one for each of the {rows} rows",
                    "是一个数，或 {rows} 个样本各一个"
                ),
            });
        }
        let slopes =
            [&options.init[..], lists].into_iter().flat_map(|all| all.chunks(layout.width));
        let weighted = slopes.flat_map(|list| list[options.bias.into()..].iter().enumerate());
        let used = weighted.filter(|(_, weight)| **weight != 0.0).map(|(column, _)| column);
        let likeness = Likeness::new(options, samples.features()).filter(|_| options.weighs_rows());
        let tiled = likeness.map(|likeness| Tiled::new(likeness, samples.matrix())).transpose()?;
        let terms = match tiled {
            Some(_) => Terms::whole(samples),
            None => Terms::new(samples, options.degree, used)?,
        };
        let (units, inexact) = match options.method {
            _ if options.arithmetic == Some(Arithmetic::Float) => (None, None),
            // Every sign is exact there, whatever the numbers.
            _ if tiled.is_some() => (None, None),
            Method::Perceptron => Units::of(&terms.samples, options)
                .map_or_else(|why| (None, Some(why)), |it| (Some(it), None)),
            Method::SoftMargin => (None, options.never_exact()),
            _ => (None, fractions::ruled_out(&terms.samples, options)),
        };
        if let (Some(Arithmetic::Exact), Some(why)) = (options.arithmetic, inexact) {
            return Err(Error::NotExact(why));
        }
        // Centring touches every weight at every update, which would undo the point of sparse data.
        let centred = options.bias && terms.all.columns() <= ALWAYS_KEPT;
        let mut plan = Self {
            standardizer: options
                .standardize
                .then(|| Standardizer::new(terms.samples.matrix(), centred)),
            step: options.step.clone(),
            inputs: samples.features(),
            split: options
                .early_stopping
                .then(|| Split::new(&terms.samples, options))
                .transpose()?,
            terms,
            options,
            layout,
            supports: options.supports(),
            tiled,
            squares: None,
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
        let takes_shortcuts = options.method == Method::Perceptron && layout.parts > 1;
        if plan.tiled.is_none() && (takes_shortcuts || options.keep == Some(Keep::Best)) {
            plan.make_sketch();
        }
        Ok(plan)
    }

    #[inline(always)]
    pub fn samples(&self) -> &Samples<'a> {
        &self.terms.samples
    }

    /// Whether the run starts in exact arithmetic.
    pub fn is_exact(&self) -> bool {
        self.inexact.is_none() && self.options.arithmetic != Some(Arithmetic::Float)
    }

    /// Factorises the samples, if the method goes by least squares.
    pub fn with_squares(mut self, pulse: &Pulse) -> Result<Self> {
        let bias = match self.options.method {
            Method::Fisher => Bias::Free,
            Method::Mse | Method::HoKashyap if self.options.bias => Bias::Counted,
            Method::Mse | Method::HoKashyap => Bias::None,
            _ => return Ok(self),
        };
        let matrix = self.samples().matrix();
        let weights = Vec::from_iter((0..matrix.rows()).map(|row| self.samples().weight(row)));
        let fractions = self.is_exact().then(|| {
            let weights = weights.iter().map(|&weight| Fraction::typed(weight)).collect();
            LeastSquares::new(FractionTable::of(matrix), weights, bias, pulse)
        });
        let (fractions, doubles) =
            (fractions.transpose()?, LeastSquares::new(matrix.clone(), weights, bias, pulse)?);
        self.squares = Some(Squares { fractions, doubles });
        Ok(self)
    }

    pub fn squares(&self) -> &Squares<'a> {
        self.squares.as_ref().expect("the plan of a method that goes by least squares")
    }

    /// Whether one part's lists pass every row exactly, by the run's own margin and ties.
    pub fn separates<'l>(&self, part: usize, lists: impl IntoIterator<Item = &'l [f64]>) -> bool {
        let lines = Vec::from_iter(lists.into_iter().map(|list| Line::new(list, true)));
        match &self.tiled {
            Some(tiled) => {
                tiled.support.separates(lines[0].parts(), self.samples(), part, self.options)
            }
            None => ByHand::new(self.samples(), self.options, part, lines).passes_every_row(),
        }
    }

    /// A row's ‖y‖², as the rule sees it.
    #[inline(always)]
    pub fn squared_length<S: Simd>(&self, simd: S, row: Row) -> f64 {
        f64::from(self.options.bias)
            + match &self.standardizer {
                Some(standardizer) => standardizer.squared_length(row),
                None => squared_row_length(simd, row),
            }
    }

    /// Each row's ‖y‖², times the most that it counts for any part.
    pub fn squared_lengths(&self) -> Vec<f64> {
        let (samples, matrix) = (self.samples(), self.samples().matrix());
        let weight = |row: usize| samples.weight(row).max(samples.weight_in_line(row, usize::MAX));
        fill_blocks(matrix.rows(), matrix.mean_stored(), |first, lengths| {
            vectorised!(simd => for (row, length) in (first..).zip(lengths) {
                *length = weight(row) * self.squared_length(simd, matrix.row(row));
            });
        })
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
        1 + if self.tiled.is_some() { self.samples().rows() } else { self.samples().features() }
    }

    /// A list as users give it, in the run's own form.
    pub fn inner(&self, list: &[f64]) -> Vec<f64> {
        with_place_for_bias(self.terms.narrowed(list), self.options.bias)
    }

    /// The reverse of [`inner`](Self::inner).
    pub fn outer(&self, mut list: Vec<f64>) -> Vec<f64> {
        list.drain(..usize::from(!self.options.bias));
        self.terms.widened(list, zeros)
    }

    /// How much a row counts for one part.
    #[inline(always)]
    pub fn row_weight(&self, row: usize, part: usize) -> f64 {
        self.layout.row_weight(self.samples(), row, part)
    }

    /// What so many lines should predict for a row. A single one calls its part's class 0.
    #[inline(always)]
    pub fn wanted_class(&self, row: usize, part: usize, lines: usize) -> u32 {
        let label = self.samples().labels()[row];
        if lines > 1 { label } else { (label as usize != part).into() }
    }

    /// Whether there is something to do after each update.
    pub fn goes_one_by_one(&self) -> bool {
        let Options { keep, restart, decay, kernel, .. } = *self.options;
        keep == Some(Keep::Best) || restart || decay.is_some() || kernel.is_some()
    }

    /// Whether an update is one multiple of its row.
    pub fn is_stepped_evenly(&self) -> bool {
        self.step.len() == 1 && self.standardizer.is_none()
    }

    /// How many checks lie behind one update at most.
    pub fn rows_per_update(&self) -> usize {
        if self.supports.row_order { 1 } else { self.samples().rows() }
    }

    /// At least Σ|x| for every row.
    pub fn row_size(&self) -> f64 {
        let survey = self.samples().survey;
        (survey.largest + f64::MIN_POSITIVE) * survey.longest_row as f64
    }

    /// Roughly the multiply-adds that a check costs, with its share of the updates.
    pub fn work_per_check(&self) -> f64 {
        let scoring = (self.samples().matrix().mean_stored() + 10) * self.layout.lines;
        // A pocket tests up to every row after each update.
        let pocket = self.options.keep == Some(Keep::Best) && self.rows_per_update() == 1;
        scoring as f64 * if pocket { 1.0 + self.samples().rows() as f64 / 16.0 } else { 1.0 }
    }
}
