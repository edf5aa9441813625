//! The verdict on some data.

use rosenblatt::{
    OnProgress, Options, Question, Result, Samples, Separator, Verdict, Widest, Witness,
};

use crate::require_memory;

/// One verdict for two classes, or one for each class against the rest.
#[derive(Debug, Clone)]
pub struct Check {
    pub question: Question,
    pub verdicts: Vec<Verdict>,
    widest: Vec<Option<Widest>>,
}

impl Check {
    /// Reaches the verdicts on the very question that a run of these options is set.
    pub fn new(samples: &Samples, options: &Options, progress: Option<OnProgress>) -> Result<Self> {
        require_memory(samples, options)?;
        let verdicts = rosenblatt::check_for(samples, options, progress)?;
        Ok(Self { question: options.into(), verdicts, widest: Vec::new() })
    }

    /// Also finds the widest separator of each class that has one.
    pub fn widen(&mut self, samples: &Samples, progress: Option<OnProgress>) -> Result<()> {
        let widest = |(class, verdict): (usize, &Verdict)| match verdict.is_separable() {
            true => rosenblatt::widest(samples, class, self.question, progress),
            false => Ok(None),
        };
        self.widest = self.verdicts.iter().enumerate().map(widest).collect::<Result<_>>()?;
        Ok(())
    }

    /// Whether every verdict is "separable".
    pub fn is_separable(&self) -> bool {
        self.verdicts.iter().all(Verdict::is_separable)
    }

    /// The weights that separate a class, if any do: the widest, where those were found.
    pub fn separator(&self, class: usize) -> Option<&Separator> {
        let Verdict::Separable(found) = &self.verdicts[class] else { return None };
        Some(self.widest(class).map_or(found, |widest| &widest.separator))
    }

    /// The proof that a class is not separable, if it is not.
    pub fn witness(&self, class: usize) -> Option<&Witness> {
        let Verdict::NotSeparable(witness) = &self.verdicts[class] else { return None };
        Some(witness)
    }

    /// The widest separator of a class, if one was looked for and found.
    pub fn widest(&self, class: usize) -> Option<&Widest> {
        self.widest.get(class)?.as_ref()
    }
}
