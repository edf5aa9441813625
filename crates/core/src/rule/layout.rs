//! How many lists of weights a run has, and whether the options fit them.

use crate::{Error, Method, Multiclass, Options, Polynomial, Result, Ties};

/// All classes' weights together take at most 2 GB.
const MOST_WEIGHTS: u128 = 250_000_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Layout {
    /// How many parts are trained apart: one for each class against the rest, or else one.
    pub parts: usize,
    /// How many lists a part has: one a class under a rule with one score a class, or else one.
    pub lines: usize,
    /// The length of a list as users see it.
    pub width: usize,
}

impl Layout {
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
            let (what, remedy) = ("the number of weights", "use fewer classes or features");
            return Err(Error::TooLarge { what, size, limit, remedy });
        }
        if lines > 1 && options.ties != Ties::Mistake {
            let legal = "left at mistake: a rule with one score a class settles its own ties";
            return Err(Error::bad_option("ties", options.ties, legal));
        }
        if lines > 1 && options.targets != [1.0] {
            let legal = "left at 1: with several classes, each one's scores are fitted to 1 and 0";
            return Err(Error::bad_option("targets", options.targets[0], legal));
        }
        let layout = Self { parts, lines, width: terms + usize::from(options.bias) };
        layout.require_lengths(options)?;
        Ok(layout)
    }

    fn require_lengths(self, options: &Options) -> Result<()> {
        let (width, all) = (self.width, self.width * self.parts * self.lines);
        let order =
            if options.bias { "the bias, then one for each feature" } else { "one a feature" };
        let listed = |values: &[f64]| match values.len() {
            1..=12 => values.iter().map(f64::to_string).collect::<Vec<_>>().join(","),
            many => format!("{many} numbers"),
        };
        if ![0, width, all].contains(&options.init.len()) {
            let each = if all > width { format!(", or {all} for all classes") } else { "".into() };
            let legal = format!("{width} numbers ({order}){each}");
            return Err(Error::bad_option("init", listed(&options.init), legal));
        }
        if ![0, 1, width].contains(&options.step.len()) {
            let legal = format!("one number, or {width} ({order})");
            return Err(Error::bad_option("step", listed(&options.step), legal));
        }
        Ok(())
    }

    /// A part's lists among `all`, which may hold one list for everyone, or none at all.
    pub fn lists_of(self, part: usize, all: &[f64]) -> impl Iterator<Item = &[f64]> {
        all.chunks(self.width).cycle().skip(part).take(self.lines)
    }
}
