//! The rows that early stopping holds out: the same share of each class.
//!
//! The seed draws the very rows that scikit-learn's `StratifiedShuffleSplit` does. That takes NumPy's
//! old generator, and the same draws from it in the same order.

use rand_mt::Mt;

use crate::{Error, Matrix, Options, Result, Samples, wording};

/// Rising row numbers.
pub(crate) struct Split<'a> {
    pub training: Vec<u32>,
    pub held_out: Vec<usize>,
    pub held_rows: Matrix<'a>,
}

impl<'a> Split<'a> {
    pub fn new(samples: &Samples<'a>, options: &Options) -> Result<Self> {
        let (rows, share) = (samples.rows(), options.validation_fraction);
        let mut classes = vec![Vec::new(); samples.classes()];
        (0..).zip(samples.labels()).for_each(|(row, &label)| classes[label as usize].push(row));
        // Of two classes, scikit-learn has the negative one first.
        if classes.len() == 2 {
            classes.reverse();
        }
        classes.retain(|members| !members.is_empty());
        let held = (share * rows as f64).ceil() as usize;
        if held.min(rows - held) < classes.len() {
            let classes = classes.len();
            let legal = wording!(
                "a share that leaves a row for each of the {classes} classes on both sides; it holds out {held} of {rows} rows",
                "使训练集和验证集都能容纳全部 {classes} 个类别；现在是从 {rows} 个样本中留出 {held} 个"
            );
            return Err(Error::bad_option("validation_fraction", share, legal));
        }
        if classes.iter().any(|members| members.len() < 2) {
            let legal =
                wording!("off while some class has only one row", "关闭，因为有的类别只有一个样本");
            return Err(Error::bad_switch("early_stopping", legal));
        }

        let random = &mut Mt::new((options.seed ^ options.seed >> 32) as u32);
        let sizes = Vec::from_iter(classes.iter().map(Vec::len));
        let kept = apportion(rows - held, &sizes, random);
        // The rest are all held out, but the draws that this makes are part of the sequence.
        apportion(
            held,
            &Vec::from_iter(sizes.iter().zip(&kept).map(|(all, kept)| all - kept)),
            random,
        );
        let mut is_held = vec![false; rows];
        for (members, kept) in classes.iter_mut().zip(kept) {
            shuffle(members, random);
            members[kept..].iter().for_each(|&row| is_held[row as usize] = true);
        }
        let training = (0..rows as u32).filter(|&row| !is_held[row as usize]).collect();
        let held_out = Vec::from_iter((0..rows).filter(|&row| is_held[row]));
        Ok(Self { training, held_rows: samples.matrix().subset(&held_out), held_out })
    }
}

/// Shares out `total` in proportion to `sizes`, by the largest remainders, with ties drawn by lot.
fn apportion(total: usize, sizes: &[usize], random: &mut Mt) -> Vec<usize> {
    let all = sizes.iter().sum::<usize>() as f64;
    let quotas = Vec::from_iter(sizes.iter().map(|&size| size as f64 / all * total as f64));
    let mut shares = Vec::from_iter(quotas.iter().map(|&quota| quota as usize));
    let mut left = total.saturating_sub(shares.iter().sum());
    let mut order = Vec::from_iter(0..sizes.len());
    order.sort_by(|&a, &b| quotas[b].fract().total_cmp(&quotas[a].fract()));
    for tied in order.chunk_by_mut(|&a, &b| quotas[a].fract() == quotas[b].fract()) {
        if left > 0 {
            shuffle(tied, random);
            tied.iter().take(left).for_each(|&class| shares[class] += 1);
            left = left.saturating_sub(tied.len());
        }
    }
    shares
}

/// Fisher and Yates's shuffle from the top down. A draw is masked, and made again if it is too large.
fn shuffle<T>(items: &mut [T], random: &mut Mt) {
    for last in (1..items.len() as u32).rev() {
        let mut draws =
            std::iter::repeat_with(|| random.next_u32() & u32::MAX >> last.leading_zeros());
        items.swap(last as usize, draws.find(|&draw| draw <= last).expect("no end") as usize);
    }
}
