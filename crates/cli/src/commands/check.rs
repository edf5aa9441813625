//! `rosenblatt check`

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use rosenblatt::Options;
use rosenblatt_report::{Format, Narrator, data_summary, json};
use rosenblatt_text::Lang;

use crate::Status;
use crate::console::{self, Output};
use crate::flags::{DATA_HELP, Flags};
use crate::monitor::Monitor;
use crate::training::only_run;

/// Say whether the data is linearly separable, with proof
#[derive(Args)]
#[command(after_help = "\
The proof is either weights that pass every row, or a point that lies within
both classes. Exit status is 0 if the data is separable and 1 if not.

Examples:
  rosenblatt check xor
  rosenblatt check fruit --widest
  rosenblatt check '(0,0) (0,1)' '(1,0) (1,1)'
  rosenblatt check iris.csv --classes setosa,virginica --format json")]
pub struct Check {
    #[arg(help = DATA_HELP, required = true)]
    data: Vec<PathBuf>,
    /// Give the widest-margin separator, the rows that hold it, and the mistake bound (R/γ)²
    #[arg(long)]
    widest: bool,
    #[command(flatten)]
    flags: Flags,
    #[command(flatten)]
    results: Output,
}

impl Check {
    pub fn run(self, lang: Lang) -> Result<Status> {
        let options = only_run(&self.flags.grid()?, &Options::default())?;
        let data = self.flags.request(&self.data, lang)?.load(None)?;

        let monitor = Monitor::new(lang);
        let progress = |progress| monitor.hear(progress);
        let mut check = data.check(&options, Some(&progress))?;
        if self.widest {
            check.widen(&data.samples, Some(&progress))?;
        }
        drop(monitor);

        let (narrator, format) = (Narrator::of(&data, lang), self.results.format());
        match format {
            None => console::print_json(&json::Checked::new(&data, &check))?,
            Some(Format::Csv) => console::print_table(&narrator.proof_table(&check), Format::Csv)?,
            Some(format) => {
                let blocks =
                    [vec![data_summary(&data, None, lang)], narrator.check(&check)].concat();
                console::print_blocks(&blocks, format)?;
            }
        }
        self.results.note_reading(&data, lang);
        Ok(if check.is_separable() { Status::Answer } else { Status::NotSeparable })
    }
}
