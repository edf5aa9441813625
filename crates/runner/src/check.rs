//! The verdict on some data.

use rosenblatt::{OnProgress, Question, Samples, Verdict, Widest};

use crate::Result;

/// One verdict for two classes, or one for each class against the rest.
#[derive(Debug, Clone)]
pub struct Check {
    pub question: Question,
    pub verdicts: Vec<Verdict>,
    widest: Vec<Option<Widest>>,
}

impl Check {
    /// Reaches the verdicts.
    pub fn new(
        samples: &Samples,
        question: Question,
        progress: Option<OnProgress>,
    ) -> Result<Self> {
        let verdicts = rosenblatt::check_with(samples, question, progress)?;
        Ok(Self { question, verdicts, widest: Vec::new() })
    }

    /// Also finds the widest separator of each class that has one.
    pub fn widen(&mut self, samples: &Samples, progress: Option<OnProgress>) -> Result<()> {
        let widest = |(class, verdict): (usize, &Verdict)| match verdict.is_separable() {
            true => rosenblatt::widest(samples, class, self.question, progress),
            false => Ok(None),
        };
        self.widest =
            self.verdicts.iter().enumerate().map(widest).collect::<rosenblatt::Result<_>>()?;
        Ok(())
    }

    /// Whether every verdict is "separable".
    pub fn is_separable(&self) -> bool {
        self.verdicts.iter().all(Verdict::is_separable)
    }

    /// The widest separator of a class, if one was looked for and found.
    pub fn widest(&self, class: usize) -> Option<&Widest> {
        self.widest.get(class)?.as_ref()
    }
}
