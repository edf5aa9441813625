//! `rosenblatt train`

use std::io::{self, Write};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Args;
use rosenblatt::{OnUpdate, Options, Outcome, Run, Update, Watch};
use rosenblatt_input::SavedModel;
use rosenblatt_report::table::TableWriter;
use rosenblatt_report::{
    Block, Format, Narrator, compare, data_summary, document, json, trace_entry, trial_blocks,
};
use rosenblatt_runner::record::{Ends, KeptUpdate, Trace};
use rosenblatt_runner::{Data, Trial};
use rosenblatt_text::number::count;
use rosenblatt_text::{Lang, say};

use crate::Status;
use crate::console::{self, Output, forgive_closed_pipe};
use crate::monitor::{Monitor, unless_interrupted};
use crate::training::Training;

/// Train a perceptron: one run
#[derive(Args)]
#[command(after_help = "\
With no limit the run ends with an answer: weights that separate the data, or
proof that none do.

Examples:
  rosenblatt train square --init -1,-2,0 --step 0.2 --trace
  rosenblatt train fruit --rule batch --format json
  rosenblatt train xor --degree 2
  rosenblatt train iris.csv --holdout 0.25 -o model.json")]
pub struct Train {
    /// Show every update; of a long run, a terminal shows the start and the end
    #[arg(long)]
    trace: bool,
    /// Save the model, for `predict` and --from
    #[arg(short, long, value_name = "MODEL")]
    output: Option<PathBuf>,
    #[command(flatten)]
    training: Training,
    #[command(flatten)]
    results: Output,
}

impl Train {
    pub fn run(self, lang: Lang) -> Result<Status> {
        self.output.iter().try_for_each(|path| self.training.protect(path))?;
        let (data, options) = self.training.one()?;
        let job = Job { data: &data, options: &options, lang, must_finish: self.output.is_some() };
        let format = self.results.format();

        let mut blocks = Vec::new();
        let run = match format {
            _ if !self.trace => {
                blocks.push(job.summary());
                job.train(None, true)?
            }
            Some(Format::Text) if console::is_terminal() => job.trace_ends(&mut blocks)?,
            Some(format) => job.stream_table(format)?,
            None => job.stream_json()?,
        };
        let trial = Trial::new(&data, &options, run)?;
        let saved = self.output.as_ref().map(|path| save(path, &data, &trial.run, lang));

        match format {
            None => {
                let (opening, result) =
                    (if self.trace { "\n  ]," } else { "{" }, json::trial(&data, &trial));
                console::print(|out| writeln!(out, "{opening}\n{}\n}}", result.members()))?;
            }
            Some(Format::Csv) if self.trace => {
                console::note(&Narrator::of(&data, lang).outcome(&trial.run, &options))
            }
            Some(Format::Csv) => {
                console::print(|out| {
                    compare(&[(&data, &trial)], Format::Csv, lang).write(out, Format::Csv)
                })?;
            }
            Some(format) => {
                blocks.extend(trial_blocks(&trial, &data, lang));
                console::print_blocks(&blocks, format)?;
            }
        }
        self.results.note_reading(&data, lang);
        saved.transpose()?.inspect(|message| console::note(message));
        Ok(Status::Answer)
    }
}

/// Returns what to tell the user.
fn save(path: &Path, data: &Data, run: &Run, lang: Lang) -> Result<String> {
    let name = path.display();
    if run.outcome == Outcome::Stopped && path.exists() {
        return Ok(say!(
            lang,
            "The run was cut short, so {name} is left as it was.",
            "训练被中断，{name} 保持不变。"
        ));
    }
    SavedModel::new(data.schema.clone(), run.model.clone())?.save(path)?;
    Ok(say!(lang, "Saved the model to {name}.", "模型已保存到 {name}。"))
}

struct Job<'a> {
    data: &'a Data,
    options: &'a Options,
    lang: Lang,
    /// Whether the run matters even if nobody reads its trace.
    must_finish: bool,
}

impl Job<'_> {
    fn summary(&self) -> Block {
        data_summary(self.data, Some(self.options), self.lang)
    }

    fn trace(&self) -> Trace<'_> {
        Trace::new(&self.data.samples, &self.data.names, self.options, self.lang)
    }

    fn preamble(&self) -> Vec<Block> {
        [self.summary()].into_iter().chain(self.trace().legend().map(Block::Paragraph)).collect()
    }

    fn train(
        &self,
        on_update: Option<OnUpdate>,
        show_progress: bool,
    ) -> rosenblatt_runner::Result<Run> {
        let mut monitor = Monitor::new(1, self.lang);
        if !show_progress {
            monitor.hide();
        }
        let on_update = on_update.map(|observer| observer as OnUpdate);
        let watch = Watch { on_update, on_progress: Some(&|progress| monitor.hear(progress)) };
        Ok(rosenblatt::train_with(&self.data.samples, self.options, watch)?)
    }

    fn trace_ends(&self, blocks: &mut Vec<Block>) -> Result<Run> {
        let mut ends = Ends::default();
        let mut record = |update: &Update| {
            ends.record(update);
            ControlFlow::Continue(())
        };
        let run = self.train(Some(&mut record), true)?;
        let table = ends.table(&self.trace(), Format::Text);
        let narrow = ends.table(&self.trace().without_products(), Format::Text);
        if table != narrow && console::terminal_width().is_some_and(|room| table.width() > room) {
            let needed = table.width();
            let hint = say!(
                self.lang,
                "The products a·y need a window {needed} characters wide, a file or a pipe.",
                "要显示各个 a·y，窗口需有 {needed} 个字符宽，或输出到文件或管道。"
            );
            blocks.extend([self.summary(), Block::Table(narrow), Block::Paragraph(hint)]);
        } else {
            blocks.extend(self.preamble());
            blocks.push(Block::Table(table));
        }
        if ends.left_out > 0 {
            let left_out = count(ends.left_out);
            blocks.push(Block::Paragraph(say!(
                self.lang,
                "The table skips {left_out} of its rows; a file or a pipe gets them all.",
                "表中省略了 {left_out} 行；输出到文件或管道时会完整写出。"
            )));
        }
        Ok(run)
    }

    fn stream_table(&self, format: Format) -> Result<Run> {
        let trace = self.trace();
        let mut out = console::stdout();
        if format != Format::Csv {
            document::write(&mut out, &self.preamble(), format, None)?;
            writeln!(out)?;
        }
        let (mut table, mut kept) =
            (TableWriter::new(&mut out, format, trace.columns(format)), KeptUpdate::default());
        let run = self.stream(|update| {
            kept.copy(update);
            table.row(&trace.row(&kept, format))
        });
        let Ok(run) = run else {
            // A refused run prints nothing: what waits in the buffer is dropped.
            drop(table);
            drop(out.into_parts());
            return run;
        };
        let gap = if format == Format::Csv { "" } else { "\n" };
        forgive_closed_pipe(
            table.finish().and_then(|()| write!(out, "{gap}")).and_then(|()| out.flush()),
        )?;
        Ok(run)
    }

    fn stream_json(&self) -> Result<Run> {
        let (trace, mut out, mut before) = (self.trace(), console::stdout(), "{\n  \"trace\": [");
        let run = self.stream(|update| {
            write!(out, "{}\n    ", std::mem::replace(&mut before, ","))?;
            out.write_all(&trace_entry(&trace, &self.data.names, update)?)
        })?;
        forgive_closed_pipe(out.flush())?;
        Ok(run)
    }

    fn stream(&self, mut write: impl FnMut(&Update) -> io::Result<()>) -> Result<Run> {
        let mut written = Ok(());
        let mut observe = |update: &Update| {
            if written.is_ok() {
                written = write(update);
            }
            if written.is_ok() || self.must_finish {
                unless_interrupted()
            } else {
                ControlFlow::Break(())
            }
        };
        // A pipe may lead to a pager, which has the screen.
        let to_file = std::fs::metadata("/dev/stdout").is_ok_and(|target| target.is_file());
        let run = self.train(Some(&mut observe), to_file)?;
        if self.must_finish { forgive_closed_pipe(written) } else { written }?;
        Ok(run)
    }
}
