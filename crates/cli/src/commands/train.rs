//! `rosenblatt train`

use std::io;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use rosenblatt::{OnUpdate, Options, Update, Watch};
use rosenblatt_input::SavedModel;
use rosenblatt_report::table::TableWriter;
use rosenblatt_report::{
    Block, Format, Narrator, PassCounts, compare, data_summary, document, json, trace_entry,
};
use rosenblatt_runner::record::{HeadAndTail, KeptUpdate, Passes, Trace};
use rosenblatt_runner::{Data, Result, Trial, ends_at_once, method_name};
use rosenblatt_text::number::count;
use rosenblatt_text::{Lang, Message, refuse, say};

use crate::Status;
use crate::console::{self, Output, forgive_closed_pipe};
use crate::language::{tr, with_examples};
use crate::monitor::{Monitor, interrupted, unless_interrupted};
use crate::training::Training;

#[derive(Args)]
#[command(about = tr(
    "Train a perceptron or one of its relatives: one run",
    "用感知器或相关算法训练一次",
))]
#[command(after_help = with_examples(tr("\
With no limit the run ends with an answer: weights that separate the data, or
proof that none do.", "不设上限时，训练总能给出结论：要么是能分开样本的权向量，\
                       要么是它不存在的证明。"), "
  rosenblatt train square --init -1,-2,0 --step 0.2 --trace
  rosenblatt train fruit --rule batch --format json
  rosenblatt train xor --degree 2
  rosenblatt train '(0,2) (1,2)' '(-3,1) (-2,-1)' --method mse --trace
  rosenblatt train iris.csv --holdout 0.25 -o model.json"))]
pub struct Train {
    #[arg(long, value_name = "ROWS", num_args = 0..=1)]
    #[arg(require_equals = true, default_missing_value = "updates")]
    #[arg(help = tr(
        "Show the working and every update; of a long run, a terminal shows the start and the \
         end",
        "列出计算过程和每次修正（visits：每一步迭代；passes：每一轮）；过长时终端只显示首尾",
    ))]
    trace: Option<Rows>,
    #[arg(short, long, value_name = "MODEL")]
    #[arg(help = tr(
        "Save the model, for `predict` and --from",
        "保存模型，供 `predict` 和 --from 使用",
    ))]
    output: Option<PathBuf>,
    #[command(flatten)]
    training: Training,
    #[command(flatten)]
    results: Output,
}

/// What a trace has one row for.
#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Rows {
    Updates,
    Visits,
    Passes,
}

impl Train {
    pub fn run(self, lang: Lang) -> Result<Status> {
        // The model of --from may be replaced: that is how training goes on in one file.
        self.output.iter().try_for_each(|path| self.training.check_output(path, None))?;
        let (data, mut options) = self.training.one(lang)?;
        options.every_visit = self.trace == Some(Rows::Visits);
        if options.every_visit && !options.supports().row_order {
            refuse!(
                "--trace=visits needs a method that takes the rows one by one; give --trace alone",
                "--trace=visits 只适用于逐个检查样本的算法；请只写 --trace"
            );
        }
        if self.trace == Some(Rows::Passes) && !options.takes("order") {
            refuse!(
                "--trace=passes counts corrections, and {} makes none; give --trace alone",
                "--trace=passes 统计的是每轮的修正次数，而“{}”不做逐样本修正；请只写 --trace",
                Message::in_each(|lang| method_name(&options, lang))
            );
        }
        let own = &data.with_own_targets(&options)?;
        let job =
            Job { data: &data, options: &options, own, lang, must_finish: self.output.is_some() };
        let format = self.results.format();

        let mut blocks = Vec::new();
        let trial = match format {
            _ if self.trace.is_none() => {
                blocks.push(job.summary());
                job.train(None, true)?
            }
            _ if self.trace == Some(Rows::Passes) => job.count_passes(format, &mut blocks)?,
            Some(format) if format != Format::Csv && ends_at_once(&options) => {
                let trial = job.train(None, true)?;
                blocks.push(job.summary());
                blocks.extend(Narrator::of(&data, lang).working_of(&trial.run, &options));
                trial
            }
            Some(Format::Text) if console::is_terminal() => job.trace_ends(&mut blocks)?,
            Some(format) => job.stream_table(format)?,
            None => job.stream_json()?,
        };
        let saved = self.output.as_ref().map(|path| save(path, &data, &trial, lang));

        match format {
            None if self.trace.is_some() => console::print(|out| {
                write!(out, "\n  ],")?;
                json::write_rest(out, &json::Trained::new(&data, &trial))?;
                writeln!(out)
            })?,
            None => console::print_json(&json::Trained::new(&data, &trial))?,
            Some(Format::Csv) if self.trace.is_some() => {
                let narrator = Narrator::of(&data, lang);
                console::note(&narrator.ending(&trial.run, &options));
            }
            Some(Format::Csv) => {
                console::print_table(&compare(&[(&data, &trial)], Format::Csv, lang), Format::Csv)?;
            }
            Some(format) => {
                blocks.extend(Narrator::of(&data, lang).trial(&trial));
                console::print_blocks(&blocks, format)?;
            }
        }
        self.results.note_reading(&data, lang);
        saved.transpose()?.inspect(|message| console::note(message));
        Ok(Status::Answer)
    }
}

/// Returns what to tell the user.
fn save(path: &Path, data: &Data, trial: &Trial, lang: Lang) -> Result<String> {
    let name = path.display();
    if interrupted() && path.exists() {
        return Ok(say!(
            lang,
            "The run was cut short, so {name} is left as it was.",
            "训练被中断，{name} 保持不变。"
        ));
    }
    let schema = data.schema.clone().expect("the data came from a file");
    // A step that was left open is to be chosen anew for other data.
    let step =
        if trial.options.step.is_empty() { Vec::new() } else { trial.resolved().step.clone() };
    let options = Options { step, ..trial.options.clone() };
    SavedModel::new(schema, trial.run.model.clone())?.trained_with(&options).save(path)?;
    Ok(say!(lang, "Saved the model to {name}.", "模型已保存到 {name}。"))
}

struct Job<'a> {
    data: &'a Data<'a>,
    options: &'a Options,
    /// The same, with the targets of the rows that are used.
    own: &'a Options,
    lang: Lang,
    /// Whether the run matters even if nobody reads its trace.
    must_finish: bool,
}

impl Job<'_> {
    fn summary(&self) -> Block {
        data_summary(self.data, Some(self.options), self.lang)
    }

    fn trace(&self) -> Trace<'_> {
        Trace::new(&self.data.samples, &self.data.names, self.own, self.lang)
    }

    fn preamble(&self) -> Vec<Block> {
        let legend = Vec::from_iter(self.trace().legend().map(Block::Paragraph));
        [vec![self.summary()], Narrator::of(self.data, self.lang).opening(self.own), legend]
            .concat()
    }

    fn train(&self, on_update: Option<OnUpdate>, show_progress: bool) -> Result<Trial> {
        let mut monitor = Monitor::of_runs(1, self.lang);
        monitor.visible = show_progress;
        let on_update = on_update.map(|observer| observer as OnUpdate);
        let watch = Watch { on_update, on_progress: Some(&|progress| monitor.hear(progress)) };
        Trial::run(self.data, self.options.clone(), watch)
    }

    /// Trains, and gives the corrections of each pass in place of a trace.
    fn count_passes(&self, format: Option<Format>, blocks: &mut Vec<Block>) -> Result<Trial> {
        let mut passes = Passes::default();
        let mut record = |update: &Update| {
            passes.record(update);
            ControlFlow::Continue(())
        };
        let trial = self.train(Some(&mut record), true)?;
        let counts = PassCounts::new(&passes, &trial.run, &self.data.names);
        match format {
            None => console::print(|out| {
                write!(out, "{{\n  \"per_pass\": [\n    {}", counts.json_lines())
            })?,
            Some(Format::Csv) => {
                console::print_table(&counts.table(Format::Csv, self.lang), Format::Csv)?
            }
            Some(format) => {
                blocks.extend([self.summary(), Block::Table(counts.table(format, self.lang))])
            }
        }
        Ok(trial)
    }

    fn trace_ends(&self, blocks: &mut Vec<Block>) -> Result<Trial> {
        let mut ends = HeadAndTail::default();
        let mut record = |update: &Update| {
            ends.record(update);
            ControlFlow::Continue(())
        };
        let trial = self.train(Some(&mut record), true)?;
        let table = ends.table(&self.trace(), Format::Text);
        let narrow = ends.table(&self.trace().without_products(), Format::Text);
        if table != narrow && console::terminal_width().is_some_and(|room| table.width() > room) {
            let needed = table.width();
            let hint = say!(
                self.lang,
                "The products a·y need a window {needed} characters wide, a file or a pipe.",
                "要显示各个 a·y，窗口需有 {needed} 个字符宽，或输出到文件或管道。"
            );
            blocks.extend(self.preamble());
            blocks.extend([Block::Table(narrow), Block::Paragraph(hint)]);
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
        Ok(trial)
    }

    fn stream_table(&self, format: Format) -> Result<Trial> {
        console::stream(|out| {
            if format != Format::Csv {
                document::write(out, &self.preamble(), format, None)?;
                writeln!(out)?;
            }
            let trace = self.trace();
            let mut table = TableWriter::new(out, format, trace.columns(format));
            let mut before = None;
            let trial = self.stream(|update| {
                let update = KeptUpdate::of(update);
                let row = trace.row_after(before.as_ref(), &update, format);
                before = Some(update);
                table.row(&row)
            })?;
            let gap = if format == Format::Csv { "" } else { "\n" };
            forgive_closed_pipe(table.finish().and_then(|()| write!(out, "{gap}")))?;
            Ok(trial)
        })
    }

    fn stream_json(&self) -> Result<Trial> {
        let (trace, mut before) = (self.trace(), "{\n  \"trace\": [");
        console::stream(|out| {
            self.stream(|update| {
                write!(out, "{}\n    ", std::mem::replace(&mut before, ","))?;
                out.write_all(&trace_entry(&trace, &self.data.names, self.options, update)?)
            })
        })
    }

    fn stream(&self, mut write: impl FnMut(&Update) -> io::Result<()>) -> Result<Trial> {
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
        let trial = self.train(Some(&mut observe), console::is_file())?;
        if self.must_finish { forgive_closed_pipe(written) } else { written }?;
        Ok(trial)
    }
}
