//! Exact arithmetic at the speed of doubles: count in units so small that every number is whole.

use crate::data::decimal::ten_to;
use crate::data::survey::{SHORT, Survey, nearest_whole};
use crate::{Inexact, Options, Samples};

/// Powers of ten that turn every number of a run into an integer that a double holds exactly.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Units {
    pub data: f64,
    pub sample_weight: f64,
    pub step: f64,
    /// The product of the other three.
    pub weight: f64,
}

impl Units {
    /// Those of a run in floating point.
    pub const ONES: Self = Self { data: 1.0, sample_weight: 1.0, step: 1.0, weight: 1.0 };

    pub fn of(samples: &Samples, options: &Options) -> Result<Self, Inexact> {
        if let Some(why) = options.never_exact() {
            return Err(why);
        }
        let places = |survey: Survey| survey.places.ok_or(Inexact::LongDecimals);
        let data = places(samples.survey)?;
        let most_places = |most: u32, weights| Ok(most.max(places(Survey::of_values(weights))?));
        let sample_weight = samples.all_weights().try_fold(0, most_places)?;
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

/// A short decimal counted in parts of `1 / unit`.
#[inline(always)]
pub(crate) fn in_units(value: f64, unit: f64) -> f64 {
    if unit == 1.0 { value } else { nearest_whole(value * unit) }
}
