//! Cross-validation: each row is tested once, by a model that never saw it.

use itertools::Itertools;
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rosenblatt::{Matrix, OnProgress, Options, Outcome, Watch};
use rosenblatt_input::Schema;
use rosenblatt_text::{Message, message};

use crate::memory::in_batches;
use crate::{Data, Error, Result, Spread, class_sizes, train, with_targets_of};

/// How a run's options did on each fold.
#[derive(Debug, Clone, PartialEq)]
pub struct CrossValidation {
    pub accuracies: Vec<f64>,
}

impl CrossValidation {
    /// Trains without each fold in turn, in parallel. `None` if the data asks for no folds, or if
    /// `progress` stopped the work.
    pub fn of(
        data: &Data,
        options: &Options,
        progress: Option<OnProgress>,
    ) -> Result<Option<Self>> {
        let Some(folds) = data.folds else { return Ok(None) };
        let fold_of = data.deal(folds, options.seed);
        let test = |fold| {
            let (held, kept): (Vec<_>, Vec<_>) =
                (0..fold_of.len()).partition(|&row| fold_of[row] == fold);
            accuracy(data, &kept, &held, options, progress).map_err(|error| {
                error.at(message!("fold {} of {folds}", "第 {} 折（共 {folds} 折）", fold + 1))
            })
        };
        let accuracies = in_batches(0..folds, |_| data.memory_for_split(options), test);
        let accuracies: Result<Option<_>> = accuracies.collect();
        Ok(accuracies?.map(|accuracies| Self { accuracies }))
    }

    /// Every fold counts alike, as in scikit-learn.
    pub fn spread(&self) -> Spread {
        Spread::of(self.accuracies.clone())
    }

    /// Whether this seed draws the folds at random. Otherwise they follow the rows' order.
    pub fn is_shuffled(seed: u64) -> bool {
        seed != 0
    }
}

fn accuracy(
    data: &Data,
    kept: &[usize],
    held: &[usize],
    options: &Options,
    progress: Option<OnProgress>,
) -> Result<Option<f64>> {
    let options = data.with_own_targets(options)?;
    let options = with_targets_of(kept.iter().copied(), &options);
    let options = Options { every_visit: false, ..options.into_owned() };
    let mut fold = data.split(kept, held)?;
    // A line learns no weight for a column of zeros, but a kernel measures distance along it.
    if options.weighs_rows() {
        fold.forget_unseen_categories()?;
    }
    let watch = Watch { on_progress: progress, ..Watch::default() };
    match train(&fold.samples, &options, watch) {
        Err(rosenblatt::Error::Stopped) => Ok(None),
        Ok(run) if run.outcome == Outcome::Stopped => Ok(None),
        run => Ok(fold.test(&run?.model)?.map(|confusion| confusion.accuracy())),
    }
}

impl Data<'_> {
    /// Each row's fold. The classes are dealt round the folds like cards, so that the folds differ
    /// by at most a row, in all and in each class. Unshuffled, these are the folds of
    /// scikit-learn's `StratifiedKFold`.
    pub fn deal(&self, folds: usize, seed: u64) -> Vec<usize> {
        let mut random = rand_pcg::Pcg64::seed_from_u64(seed);
        let (mut fold_of, mut dealer) = (vec![0; self.samples.rows()], (0..folds).cycle());
        for rows in self.rows_by_class().into_iter().sorted() {
            let mut hand = dealer.by_ref().take(rows.len()).sorted_unstable().collect_vec();
            if CrossValidation::is_shuffled(seed) {
                hand.shuffle(&mut random);
            }
            rows.into_iter().zip(hand).for_each(|(row, fold)| fold_of[row] = fold);
        }
        fold_of
    }

    /// Takes out the features of the categories that no training row has.
    fn forget_unseen_categories(&mut self) -> Result<()> {
        let matrix = self.samples.matrix();
        let is_unseen =
            |&feature: &usize| (0..matrix.rows()).all(|row| matrix.row(row).get(feature) == 0.0);
        let unseen =
            self.schema.iter().flat_map(Schema::category_features).filter(is_unseen).collect_vec();
        if !unseen.is_empty() {
            self.samples = self.samples.with_matrix(without_columns(matrix, &unseen)?)?;
            for (matrix, _) in self.test.iter_mut().flat_map(|test| &mut test.blocks) {
                *matrix = without_columns(matrix, &unseen)?;
            }
        }
        Ok(())
    }

    /// Refuses more folds than the smallest class has rows.
    pub(crate) fn require_rows_for_folds(&self) -> Result<()> {
        let sizes = class_sizes(&self.samples).into_iter().zip(0..);
        let smallest = sizes.filter(|&(size, _)| size > 0).min();
        let (Some(folds), Some((size, class))) = (self.folds, smallest) else { return Ok(()) };
        if size >= folds as u64 {
            return Ok(());
        }
        let class = self.names.class(class);
        let after = match self.test.as_ref().is_some_and(|test| test.file.is_none()) {
            true => message!(" after --holdout", "（按 --holdout 留出之后）"),
            false => Message::default(),
        };
        let remedy = match size {
            1 => message!(
                "add rows, or choose other classes with --classes",
                "请添加样本，或用 --classes 另选类别"
            ),
            _ => message!("use at most {size} folds", "最多只能分 {size} 折"),
        };
        Err(Error::Refused(message!(
            "--cv {folds} needs a row of each class in every fold, but class {class} has only \
             {size}{}; {}",
            "--cv 为 {folds} 时，每一折都要有各类的样本，但类别 {class} 只有 {size} 个样本{}；{}",
            after,
            remedy
        )))
    }
}

/// A copy that lacks some columns, which must rise.
fn without_columns(matrix: &Matrix, gone: &[usize]) -> rosenblatt::Result<Matrix<'static>> {
    let (mut starts, mut indices, mut values) = (vec![0], Vec::new(), Vec::new());
    for row in 0..matrix.rows() {
        for (column, value) in matrix.row(row).entries() {
            if let Err(gone_before) = gone.binary_search(&column) {
                indices.push((column - gone_before) as u32);
                values.push(value);
            }
        }
        starts.push(values.len());
    }
    match (matrix.is_sparse(), matrix.columns() - gone.len()) {
        (true, columns) => Matrix::sparse(starts, indices, values, columns),
        (false, columns) => Matrix::dense(values, columns),
    }
}
