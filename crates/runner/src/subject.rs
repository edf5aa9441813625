//! Data with its verdict: what a report is about.

use rosenblatt::{OnProgress, Options, Question, Verdict, Widest};
use rosenblatt_text::Message;

use crate::{Check, Data, Error, Result};

/// The widest separator costs more than a verdict, so it is sought only in this many values.
const MOST_VALUES_WIDENED: usize = 200_000;

/// One set of data in a report.
#[derive(Debug)]
pub struct Subject {
    pub data: Data<'static>,
    /// The verdict, or why the data is too large for one.
    pub check: std::result::Result<Check, Message>,
}

impl Subject {
    /// Reaches the verdict.
    pub fn new(data: Data<'static>, progress: Option<OnProgress>) -> Result<Self> {
        let check = || {
            let mut check = data.check(&Options::default(), progress)?;
            if data.samples.matrix().stored() <= MOST_VALUES_WIDENED {
                check.widen(&data.samples, progress)?;
            }
            Ok(check)
        };
        let check = match check() {
            Err(Error::Core(limit @ rosenblatt::Error::TooLarge { .. })) => {
                Err(limit.wording().into())
            }
            other => Ok(other?),
        };
        Ok(Self { data, check })
    }

    /// The verdict on the very problem that a run of `options` was set, if that is known.
    pub fn verdict(&self, options: &Options) -> Option<&Verdict> {
        let same = Question::from(options) == Question::default() && self.data.holdout.is_none();
        match &self.check.as_ref().ok()?.verdicts[..] {
            [verdict] if same && options.margin == 0.0 && !options.weighs_rows() => Some(verdict),
            _ => None,
        }
    }

    pub fn widest(&self, options: &Options) -> Option<&Widest> {
        self.verdict(options).and(self.check.as_ref().ok()?.widest(0))
    }
}
