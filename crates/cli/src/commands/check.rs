//! `rosenblatt check`

use std::path::PathBuf;

use clap::Args;
use rosenblatt::Options;
use rosenblatt_report::{Format, Narrator, data_summary, json};
use rosenblatt_runner::Result;
use rosenblatt_text::Lang;

use crate::Status;
use crate::console::{self, Output};
use crate::flags::{Flags, data_help};
use crate::language::{tr, with_examples};
use crate::monitor::Monitor;
use crate::training::only_run;

#[derive(Args)]
#[command(about = tr(
    "Say whether the data is linearly separable, with proof",
    "判断数据是否线性可分，并给出证明",
))]
#[command(after_help = with_examples(tr("\
The proof is either weights that pass every row, or a point that lies within
both classes. Exit status is 0 if the data is separable and 1 if not.", "\
证明要么是能分对全部样本的权向量，要么是同时落在两类凸包内的一个点。
线性可分时退出状态为 0，否则为 1。"), "
  rosenblatt check xor
  rosenblatt check fruit --widest
  rosenblatt check '(0,0) (0,1)' '(1,0) (1,1)'
  rosenblatt check iris.csv --classes setosa,virginica --format json"))]
pub struct Check {
    #[arg(help = data_help(), required = true)]
    data: Vec<PathBuf>,
    #[arg(long)]
    #[arg(help = tr(
        "Give the widest-margin separator, the rows that hold it, and the mistake bound (R/γ)²",
        "给出最大间隔分界线、支撑它的样本，以及修正次数的上界 (R/γ)²",
    ))]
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
