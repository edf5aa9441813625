//! `rosenblatt sweep`

use anyhow::Result;
use clap::Args;
use itertools::Itertools;
use rosenblatt::Options;
use rosenblatt_report::{
    Block, Format, compare, data_facts, data_notes, json, mean_of_trials, settings_fact,
};
use rosenblatt_runner::{Data, Trial, sweep};
use rosenblatt_text::number::count;
use rosenblatt_text::{Lang, say};

use crate::Status;
use crate::console::{self, Output};
use crate::monitor::Monitor;
use crate::training::Training;

/// Compare runs in one table: options may repeat, and every combination runs
#[derive(Args)]
#[command(after_help = "\
Words and whole numbers may also be listed (--rule single,batch), and whole
numbers may be a range (--seed 1..20). The commas in --init and --step make one
vector, so repeat those flags. `none` leaves a limit or the decay unset.

Examples:
  rosenblatt sweep square --init -1,-2,0 --step 0.2 --step 2 --step 4
  rosenblatt sweep fruit --rule single,batch --standardize=no,yes --format markdown
  rosenblatt sweep iris.csv --holdout 0.25 --seed 1..10 --format csv")]
pub struct Sweep {
    #[command(flatten)]
    training: Training,
    #[command(flatten)]
    results: Output,
}

impl Sweep {
    pub fn run(self, lang: Lang) -> Result<Status> {
        let (data, runs) = self.training.many()?;
        match self.results.format() {
            None => {
                let results = run_all(&data, &runs, lang, |data, trial| json::trial(data, &trial))?;
                console::print(|out| writeln!(out, "[{}]", results.iter().format(",\n")))?;
            }
            Some(format) => {
                let trials = run_all(&data, &runs, lang, |_, trial| trial)?;
                let table =
                    compare(&trials.iter().map(|trial| (&data, trial)).collect_vec(), format, lang);
                let mut blocks = vec![Block::Table(table)];
                // The other formats are pasted elsewhere, so they hold the table alone.
                if format == Format::Text {
                    let mut facts = data_facts(&*data.for_seed(runs[0].seed)?, lang);
                    facts.extend(settings_fact(&runs, lang));
                    blocks.insert(0, Block::Facts(facts));
                    blocks.extend(mean_of_trials(&trials, lang).map(Block::Paragraph));
                }
                console::print_blocks(&blocks, format)?;
            }
        }
        if self.results.format() != Some(Format::Text) {
            console::notes(data_notes(&data, lang));
        }
        if let [only] = &runs[..] {
            let hint = match only.step.len() {
                1 => say!(
                    lang,
                    "there is only one run; repeat an option to compare its values",
                    "只有一次训练；重复某个选项即可比较它的不同取值"
                ),
                _ => say!(
                    lang,
                    "a list after --step is one step for each weight; repeat --step to compare steps",
                    "--step 后的列表表示各分量的步长；要比较不同的步长，请重复 --step"
                ),
            };
            console::notes([hint]);
        }
        Ok(Status::Answer)
    }
}

fn run_all<T: Send>(
    data: &Data,
    runs: &[Options],
    lang: Lang,
    keep: impl Fn(&Data, Trial) -> T + Sync,
) -> Result<Vec<T>> {
    let monitor = Monitor::new(runs.len(), lang);
    let results = sweep(data, runs, Some(&|progress| monitor.hear(progress)), |data, trial| {
        monitor.finish_run();
        keep(data, trial)
    })?;
    drop(monitor);
    if results.len() < runs.len() {
        let skipped = count((runs.len() - results.len()) as u64);
        console::note(&say!(
            lang,
            "Interrupted; runs not begun: {skipped}.",
            "已中断，尚有 {skipped} 次训练未开始。"
        ));
    }
    Ok(results)
}
