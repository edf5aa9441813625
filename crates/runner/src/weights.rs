//! Weights of rows and of classes.

use std::sync::Arc;

use rosenblatt::{Error, Result, Samples};
use rosenblatt_input::Dataset;

/// How many rows each class has.
pub fn class_sizes(samples: &Samples) -> Vec<u64> {
    let mut sizes = vec![0; samples.classes()];
    samples.labels().iter().for_each(|&label| sizes[label as usize] += 1);
    sizes
}

/// The factors that weigh each class in inverse proportion to its size.
pub fn balanced(sizes: &[u64]) -> Vec<f64> {
    let rows = sizes.iter().sum::<u64>() as f64;
    // A class with no rows has nothing to weigh.
    sizes.iter().map(|&size| rows / (sizes.len() as u64 * size.max(1)) as f64).collect()
}

/// What it takes to balance the classes anew among some of the rows.
#[derive(Debug, Clone)]
pub struct Balance {
    /// Each row's weight, before its class's factor.
    own_weights: Option<Arc<[f64]>>,
    /// The class of each row of weight 0. As in scikit-learn, these count toward its size.
    weightless: Arc<[u32]>,
    /// A further factor for each class.
    given: Vec<f64>,
}

impl Balance {
    pub(crate) fn new(dataset: &Dataset, given: Vec<f64>) -> Self {
        let own_weights = dataset.samples.weights().map(Arc::from);
        Self { own_weights, weightless: dataset.weightless[..].into(), given }
    }

    pub(crate) fn of_rows(&self, rows: &[usize]) -> Self {
        let chosen = |all: &[f64]| rows.iter().map(|&row| all[row]).collect();
        Self { own_weights: self.own_weights.as_deref().map(chosen), ..self.clone() }
    }

    pub(crate) fn factors(&self, samples: &Samples) -> Vec<f64> {
        let mut sizes = class_sizes(samples);
        self.weightless.iter().for_each(|&class| sizes[class as usize] += 1);
        balanced(&sizes).iter().zip(&self.given).map(|(factor, given)| factor * given).collect()
    }

    /// The same samples, weighed by their own classes' sizes.
    pub(crate) fn apply<'a>(&self, samples: Samples<'a>) -> Result<Samples<'a>> {
        let own = self.own_weights.clone().unwrap_or_else(|| vec![1.0; samples.rows()].into());
        let factors = self.factors(&samples);
        Ok(weigh(samples, Some(&own), Some(&factors))?.0)
    }
}

/// Applies a weight to each row and a factor to each class, and leaves out the rows that then
/// count for nothing. If there were any, it also gives the places of the others.
pub fn weigh<'a>(
    mut samples: Samples<'a>,
    row_weights: Option<&[f64]>,
    class_factors: Option<&[f64]>,
) -> Result<(Samples<'a>, Option<Vec<usize>>)> {
    // Of several classes, one of weight 0 still has rows for the others to be trained against.
    let two_classes = samples.classes() == 2;
    let weightless = |factor: f64| two_classes && factor == 0.0;
    let counts = |&row: &usize| {
        let factor = class_factors.and_then(|all| all.get(samples.labels()[row] as usize));
        row_weights.and_then(|all| all.get(row)) != Some(&0.0)
            && !factor.copied().is_some_and(weightless)
    };
    let (all, mut row_weights) = (0..samples.rows(), row_weights.map(<[f64]>::to_vec));
    let fits = row_weights.as_ref().is_none_or(|weights| weights.len() == all.len());
    let kept = (fits && !all.clone().all(|row| counts(&row)))
        .then(|| all.filter(counts).collect::<Vec<_>>());
    if let Some(kept) = &kept {
        if kept.is_empty() {
            return Err(Error::Weightless);
        }
        samples = samples.subset(kept)?;
        row_weights = row_weights.map(|all| kept.iter().map(|&row| all[row]).collect());
    }
    if let Some(weights) = row_weights {
        samples = samples.with_weights(weights)?;
    }
    if let Some(factors) = class_factors {
        let factors = factors.iter().map(|&factor| if weightless(factor) { 1.0 } else { factor });
        samples = samples.with_class_weights(factors.collect())?;
    }
    Ok((samples, kept))
}
