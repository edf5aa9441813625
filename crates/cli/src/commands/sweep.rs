//! `rosenblatt sweep`

use anyhow::Result;
use clap::Args;
use itertools::Itertools;
use rosenblatt_report::json::{self, Trained};
use rosenblatt_report::table::TableWriter;
use rosenblatt_report::{
    Block, Comparison, Format, compare, data_facts, data_notes, mean_of_trials, settings_fact,
};
use rosenblatt_runner::{Data, Trial, sweep};
use rosenblatt_text::number::count;
use rosenblatt_text::{Lang, say};

use crate::Status;
use crate::console::{self, Output};
use crate::monitor::Monitor;
use crate::training::{Runs, Training};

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
        let (data, runs) = self.training.many(lang)?;
        let job = Job { data: &data, runs: &runs, lang };
        match self.results.format() {
            None => job.stream_json()?,
            Some(Format::Csv) => job.stream_csv()?,
            Some(format) => job.print_table(format)?,
        }
        if self.results.format() != Some(Format::Text) {
            console::notes(data_notes(&data, lang));
        }
        if let [only] = &runs.options[..] {
            let hint = match only.step.len() {
                0 | 1 => say!(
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

/// No format holds every run's weights: those that print them all do so as the runs end.
struct Job<'a> {
    data: &'a Data<'a>,
    runs: &'a Runs,
    lang: Lang,
}

impl Job<'_> {
    fn stream_json(&self) -> Result<()> {
        let digest = |data: &Data, trial| {
            let mut text = Vec::new();
            Ok(json::write(&mut text, &Trained::new(data, &trial)).map(|()| text))
        };
        console::stream(|out| {
            let mut before = "";
            write!(out, "[")?;
            self.run_all(console::is_file(), digest, |text| {
                write!(out, "{}", std::mem::replace(&mut before, ",\n"))?;
                out.write_all(&text?)
            })?;
            Ok(writeln!(out, "]")?)
        })
    }

    fn stream_csv(&self) -> Result<()> {
        let options = self.runs.options.iter().collect_vec();
        let comparison = Comparison::new(&[self.data], &options, true, Format::Csv, self.lang);
        console::stream(|out| {
            let mut table = TableWriter::new(out, Format::Csv, comparison.columns.clone());
            let digest = |data: &Data, trial| Ok(comparison.row(data, &trial));
            self.run_all(console::is_file(), digest, |row| table.row(&row))?;
            Ok(table.finish()?)
        })
    }

    fn print_table(&self, format: Format) -> Result<()> {
        let Self { data, runs, lang } = *self;
        let digest = |_: &Data, mut trial: Trial| {
            if runs.saved_start.is_some() {
                trial.options.init = Vec::new();
            }
            trial.abridge()
        };
        let mut trials = Vec::new();
        self.run_all(true, digest, |trial| {
            trials.push(trial);
            Ok(())
        })?;
        let table = compare(&trials.iter().map(|trial| (data, trial)).collect_vec(), format, lang);
        let mut blocks = vec![Block::Table(table)];
        // The other formats are pasted elsewhere, so they hold the table alone.
        if let (Format::Text, Some(first)) = (format, runs.iter().next()) {
            let mut facts = data_facts(&*data.for_seed(first.seed)?, lang);
            facts.extend(settings_fact(&first, &runs.options, lang));
            blocks.insert(0, Block::Facts(facts));
            blocks.extend(mean_of_trials(&trials, lang).map(Block::Paragraph));
        }
        Ok(console::print_blocks(&blocks, format)?)
    }

    /// Hands `take` what `digest` makes of each trial, in order.
    fn run_all<T: Send>(
        &self,
        show_progress: bool,
        digest: impl Fn(&Data, Trial) -> rosenblatt_runner::Result<T> + Sync,
        mut take: impl FnMut(T) -> std::io::Result<()>,
    ) -> Result<()> {
        let mut monitor = Monitor::of_runs(self.runs.options.len(), self.lang);
        monitor.visible = show_progress;
        let progress = |progress| monitor.hear(progress);
        let counted = |data: &Data, trial| {
            monitor.finish_run();
            digest(data, trial)
        };
        for result in sweep(self.data, self.runs.iter(), Some(&progress), counted) {
            take(result?)?;
        }
        let left = monitor.runs_left();
        drop(monitor);
        if left > 0 {
            console::note(&say!(
                self.lang,
                "Interrupted; runs not begun: {}.",
                "已中断，尚有 {} 次训练未开始。",
                count(left as u64)
            ));
        }
        Ok(())
    }
}
