//! How many lists of weights a run has, and whether the options fit them.

use crate::{
    Error, Method, Multiclass, Options, Polynomial, Result, Samples, Ties, Wording, wording,
};

/// All classes' weights together take at most 2 GB.
const MOST_WEIGHTS: u128 = 250_000_000;

/// Parts that are trained together hold about this many weights at most.
const WEIGHTS_AT_ONCE: usize = 1 << 25;

/// How many parts with lists of this length are trained together.
pub(crate) fn parts_at_once(width: usize) -> usize {
    match WEIGHTS_AT_ONCE / width.max(1) {
        // Asking for the number of threads starts them, which takes longer than a small run.
        many @ 1024.. => many,
        few => few.max(rayon::current_num_threads()),
    }
}

/// A list as users see it, with a 0 before it if it has no bias.
pub(crate) fn with_place_for_bias(mut list: Vec<f64>, bias: bool) -> Vec<f64> {
    list.splice(..0, (!bias).then_some(0.0));
    list
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Layout {
    /// How many parts are trained apart: one for each class against the rest, or else one.
    pub parts: usize,
    /// How many lists a part has: one a class under a rule with one score a class, or else one.
    pub lines: usize,
    /// The length of a list as users see it.
    pub width: usize,
    /// Whether a class's factor acts on its own line alone.
    weighs_by_line: bool,
}

impl Layout {
    pub fn of(options: &Options, samples: &Samples) -> Result<Self> {
        let mut layout = Self::new(options, samples.features(), samples.classes())?;
        if options.weighs_rows() {
            layout.width = samples.rows() + usize::from(options.bias);
        }
        Ok(layout)
    }

    /// For rows that are elsewhere, which rules out a kernel.
    pub fn new(options: &Options, inputs: usize, classes: usize) -> Result<Self> {
        options.validate()?;
        let (parts, lines) = match (classes, options.multiclass) {
            (2, _) => (1, 1),
            (_, Multiclass::Rest) if options.method != Method::Mse => (classes, 1),
            _ => (1, classes),
        };
        let terms = Polynomial::new(inputs, options.expansion())?.outputs();
        let (size, limit) = ((terms as u128 + 1) * (parts * lines) as u128, MOST_WEIGHTS);
        if size > limit {
            let what = wording!("the number of weights", "权值的个数");
            let remedy = wording!("use fewer classes or features", "请减少类别或特征");
            return Err(Error::TooLarge { what, size, limit, remedy });
        }
        if lines > 1 && options.ties != Ties::Mistake {
            let legal = wording!(
                "left at mistake: a rule with one score a class settles its own ties",
                "保持默认：每类一个得分的多类方法自行处理得分相同的情况"
            );
            return Err(Error::bad_option("ties", options.ties, legal));
        }
        if lines > 1 && options.targets != [1.0] {
            let legal = wording!(
                "left at 1: with several classes, each one's scores are fitted to 1 and 0",
                "保持为 1：多类时，各类的得分总是向 1 和 0 拟合"
            );
            return Err(Error::bad_option("targets", options.targets[0], legal));
        }
        let weighs_by_line = lines == 1 && !options.weighs_rows();
        let layout =
            Self { parts, lines, width: terms + usize::from(options.bias), weighs_by_line };
        layout.require_lengths(options)?;
        Ok(layout)
    }

    fn require_lengths(self, options: &Options) -> Result<()> {
        let (width, all) = (self.width, self.width * self.parts * self.lines);
        let (english, chinese) = match options.bias {
            true => ("the bias, then one for each feature", "偏置一个，每个特征各一个"),
            false => ("one a feature", "每个特征各一个"),
        };
        let refuse = |option, values: &[f64], legal| {
            let value = match values.len() {
                1..=12 => {
                    Wording::verbatim(Vec::from_iter(values.iter().map(f64::to_string)).join(","))
                }
                many => wording!("{many} numbers", "{many} 个数"),
            };
            Err(Error::BadOption { option, value, legal })
        };
        if ![0, width, all].contains(&options.init.len()) {
            let legal = match all > width {
                true => wording!(
                    "{width} numbers ({english}), or {all} for all classes",
                    "是 {width} 个数（{chinese}），或各类合计 {all} 个数"
                ),
                false => wording!("{width} numbers ({english})", "是 {width} 个数（{chinese}）"),
            };
            return refuse("init", &options.init, legal);
        }
        if ![0, 1, width].contains(&options.step.len()) {
            let legal = wording!(
                "one number, or {width} ({english})",
                "是一个数，或 {width} 个数（{chinese}）"
            );
            return refuse("step", &options.step, legal);
        }
        Ok(())
    }

    /// How much a row counts for one part.
    #[inline(always)]
    pub fn row_weight(self, samples: &Samples, row: usize, part: usize) -> f64 {
        if self.weighs_by_line { samples.weight_in_line(row, part) } else { samples.weight(row) }
    }

    /// A part's lists among `all`, which may hold one list for everyone, or none at all.
    pub fn lists_of(self, part: usize, all: &[f64]) -> impl Iterator<Item = &[f64]> {
        all.chunks(self.width).cycle().skip(part).take(self.lines)
    }
}
