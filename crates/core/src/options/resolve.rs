//! The choices that are left to the data or to the seed.

use std::borrow::Cow;

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use super::{Keep, Kernel, Method, Options};
use crate::data::columns::{Columns, mean_squares};
use crate::methods::lms::safe_step;
use crate::rule::layout::Layout;
use crate::rule::plan::Plan;
use crate::{Matrix, Result, Samples};

impl Options {
    /// The same options with each bias first, a random start drawn, and any open step or γ chosen.
    /// Training does this itself; call it to see what it will choose.
    pub fn resolved(&self, samples: &Samples) -> Result<Cow<'_, Self>> {
        let mut options = Cow::Borrowed(self);
        if self.bias_last {
            let width = Layout::of(self, samples)?.width;
            let Self { init, step, bias_last, .. } = options.to_mut();
            let lists = init.chunks_mut(width).chain(step.chunks_mut(width));
            lists.for_each(|list| list.rotate_right(self.bias.into()));
            *bias_last = false;
        }
        if self.random_init {
            let Layout { parts, lines, width, .. } = Layout::of(self, samples)?;
            let mut random = Pcg64::seed_from_u64(self.seed);
            let start = (0..parts * lines * width)
                .map(|_| f64::from(random.random_range(-99..=99)) / 100.0);
            let options = options.to_mut();
            (options.init, options.random_init) = (start.collect(), false);
        }
        if self.step.is_empty() {
            let lengths = Plan::new(samples, self)?.squared_lengths();
            options.to_mut().step = vec![safe_step(&lengths, self.supports().row_order)];
        }
        if self.kernel == Some(Kernel::Gauss) && self.gamma.is_none() {
            options.to_mut().gamma = Some(scale(samples.matrix()));
        }
        // Their working is about their own weights, so the solver's fit is not to replace those.
        if self.keep.is_none()
            && (self.kernel == Some(Kernel::Linear) || self.method == Method::HoKashyap)
        {
            options.to_mut().keep = Some(Keep::Last);
        }
        Ok(options)
    }
}

/// scikit-learn's `gamma="scale"`.
fn scale(matrix: &Matrix) -> f64 {
    let mean = Columns::of(matrix).mean.iter().sum::<f64>() / matrix.columns() as f64;
    let gamma = 1.0 / mean_squares(matrix, &vec![mean; matrix.columns()]).iter().sum::<f64>();
    if gamma.is_normal() { gamma } else { 1.0 }
}
