//! `rosenblatt sweep`

use std::path::{Path, PathBuf};

use clap::Args;
use itertools::Itertools;
use rosenblatt_figures::Format as FileFormat;
use rosenblatt_input::write_atomically;
use rosenblatt_report::json::{self, Summarized, Trained};
use rosenblatt_report::table::TableWriter;
use rosenblatt_report::{
    Block, Comparison, Extras, Format, Summary, compare, data_facts, data_notes, settings_fact,
};
use rosenblatt_runner::{Data, Measure, Reading, Result, Statistics, Trial, sweep};
use rosenblatt_text::number::count;
use rosenblatt_text::{Lang, refuse, say};

use crate::Status;
use crate::console::{self, Output};
use crate::flags::one_of;
use crate::language::{tr, with_examples};
use crate::monitor::{Monitor, interrupted};
use crate::training::{Runs, Training};

#[derive(Args)]
#[command(about = tr(
    "Compare runs in one table: options may repeat, and every combination runs",
    "在一张表中比较多次训练：选项可以重复，每种组合各训练一次",
))]
#[command(after_help = with_examples(tr("\
Words and whole numbers may also be listed (--rule single,batch), and whole
numbers may be a range (--seed 1..20). The commas in --init and --step make one
vector, so repeat those flags. `none` leaves a limit or the decay unset.", "\
文字和整数也可以用逗号列出（--rule single,batch），整数还可以写成范围
（--seed 1..20）。--init 和 --step 中的逗号表示一个向量，所以这两个选项要重复写。
`none` 表示不设上限或不衰减。"), "
  rosenblatt sweep square --init -1,-2,0 --step 0.2 --step 2 --step 4
  rosenblatt sweep fruit --rule single,batch --standardize=no,yes --format markdown
  rosenblatt sweep iris.csv --cv 5 --keep last,average --max-passes 5,50
  rosenblatt sweep fruit --standardize --order shuffle --seed 1..2000 -o updates.svg"))]
pub struct Sweep {
    #[arg(long, help_heading = tr("Output", "输出"))]
    #[arg(help = tr(
        "List every run, however many seeds there are",
        "不论有多少个随机种子，都列出每次训练",
    ))]
    runs: bool,
    #[arg(long, conflicts_with = "runs", help_heading = tr("Output", "输出"))]
    #[arg(help = tr(
        "Give only each setting's mean and spread over the seeds, the histogram and the best \
         setting",
        "只给出每种设置在各随机种子下的平均值和离散程度、直方图，以及最佳设置",
    ))]
    summary: bool,
    #[arg(long, value_name = "MEASURE", help_heading = tr("Output", "输出"))]
    #[arg(value_parser = one_of::<Measure>())]
    #[arg(help = tr(
        "What the histogram counts [default: an accuracy, errors or updates: the first that the \
         seeds change]",
        "直方图统计的量 [默认：正确率、错误数、修正次数中第一个随种子变化的]",
    ))]
    histogram: Option<Measure>,
    #[arg(short, long, value_name = "FILE", help_heading = tr("Output", "输出"))]
    #[arg(help = tr(
        "Draw the histogram in this file: .svg, .pdf or .png",
        "把直方图画到这个文件：.svg、.pdf 或 .png",
    ))]
    output: Option<PathBuf>,
    #[command(flatten)]
    training: Training,
    #[command(flatten)]
    results: Output,
}

impl Sweep {
    pub fn run(self, lang: Lang) -> Result<Status> {
        let file = self.output.as_deref().map(|path| self.figure_file(path)).transpose()?;
        let (data, runs) = self.training.many(lang)?;
        self.require_histogram(&data, &runs)?;
        let job = Job { data: &data, runs: &runs, measure: self.histogram, lang };
        let format = self.results.format();
        let summary = match format {
            Some(Format::Text) => self.print_text(&job)?,
            _ if self.summary => job.print_summary(format)?,
            None => job.stream_json()?,
            Some(Format::Csv) => job.stream_csv()?,
            Some(format) => job.print_table(format)?,
        };
        // The other formats are read by programs or pasted elsewhere, so they hold no sentences.
        if format != Some(Format::Text) {
            console::notes(data_notes(&data, lang));
            summary.sentences().iter().for_each(|sentence| console::note(sentence));
        }
        console::notes(self.hint(&runs, &summary, lang));
        file.map_or(Ok(()), |(path, format)| draw(summary, path, format, lang))?;
        Ok(Status::Answer)
    }

    fn figure_file<'a>(&self, path: &'a Path) -> Result<(&'a Path, FileFormat)> {
        self.training.check_output(path, self.training.from.as_deref())?;
        match FileFormat::of(path) {
            Ok(format @ (FileFormat::Svg | FileFormat::Pdf | FileFormat::Png)) => {
                Ok((path, format))
            }
            _ => refuse!(
                "-o draws the histogram, so {} must end in .svg, .pdf or .png",
                "-o 用来画直方图，所以 {} 必须以 .svg、.pdf 或 .png 结尾",
                path.display()
            ),
        }
    }

    /// Refuses a histogram that these runs cannot give.
    fn require_histogram(&self, data: &Data, runs: &Runs) -> Result<()> {
        let is_asked = self.histogram.is_some() || self.output.is_some();
        if is_asked && runs.options.iter().map(|run| run.seed).all_equal() {
            refuse!(
                "a histogram counts runs with several seeds; add --seed 1..100, say",
                "直方图统计的是不同随机种子下的多次训练；请加上 --seed 1..100 之类的选项"
            );
        }
        match self.histogram {
            Some(Measure::TestAccuracy) if data.test.is_none() && data.holdout.is_none() => {
                refuse!(
                    "--histogram test-accuracy needs test rows; give --test FILE or --holdout 0.25",
                    "--histogram test-accuracy 需要测试样本；请用 --test 指定测试文件，或加上 \
                     --holdout 0.25"
                )
            }
            Some(Measure::CvAccuracy) if data.folds.is_none() => {
                refuse!(
                    "--histogram cv-accuracy needs folds; give --cv 5",
                    "--histogram cv-accuracy 需要交叉验证；请加上 --cv 5"
                )
            }
            _ => Ok(()),
        }
    }

    fn lists_runs(&self, summary: &Summary) -> bool {
        self.runs || !(self.summary || summary.replaces_runs())
    }

    fn print_text(&self, job: &Job) -> Result<Summary> {
        let (table, summary) = job.table(Format::Text)?;
        let mut blocks = vec![job.facts()?];
        blocks.extend(self.lists_runs(&summary).then_some(table));
        if summary.has_means_to_compare() || self.summary && !summary.statistics.is_over_seeds() {
            blocks.push(Block::Table(summary.table(Format::Text)));
        }
        blocks.extend(summary.histogram_blocks(Format::Text));
        blocks.extend(summary.sentences().into_iter().map(Block::Paragraph));
        console::print_blocks(&blocks, Format::Text)?;
        Ok(summary)
    }

    /// What a user may have meant, or may want next.
    fn hint(&self, runs: &Runs, summary: &Summary, lang: Lang) -> Option<String> {
        let is_over_seeds = summary.statistics.is_over_seeds();
        Some(match &runs.options[..] {
            [only] if only.step.len() > 1 => say!(
                lang,
                "a list after --step is one step for each weight; repeat --step to compare steps",
                "--step 后的列表表示各分量的步长；要比较不同的步长，请重复 --step"
            ),
            [_] => say!(
                lang,
                "there is only one run; repeat an option to compare its values",
                "只有一次训练；重复某个选项即可比较它的不同取值"
            ),
            _ if is_over_seeds && summary.statistics.telling_measure().is_none() => say!(
                lang,
                "the seeds changed none of these numbers; they act through --order shuffle, --init random, --holdout and --cv",
                "随机种子没有改变这些数值；它通过 --order shuffle、--init random、--holdout 和 --cv 起作用"
            ),
            _ if self.runs || self.summary || !summary.replaces_runs() => return None,
            _ if self.results.format() == Some(Format::Text) => {
                say!(lang, "--runs lists every run", "加 --runs 可列出每一次训练")
            }
            _ => say!(
                lang,
                "--summary gives each setting's mean and spread instead",
                "加 --summary 可改为输出各组设置的平均值和标准差"
            ),
        })
    }
}

fn draw(summary: Summary, path: &Path, format: FileFormat, lang: Lang) -> Result<()> {
    let name = path.display();
    // Where the seeds change nothing, the one bar says so.
    let figure = summary
        .figure()
        .or_else(|| Summary::new(summary.statistics, Some(Measure::Updates), lang).figure());
    let Some(figure) = figure.filter(|_| !(interrupted() && path.exists())) else {
        refuse!("the sweep was cut short, so {name} is not written", "比较被中断，没有写入 {name}");
    };
    let bytes = figure.render(format)?;
    write_atomically(path, |file| file.write_all(&bytes))?;
    console::note(&say!(lang, "Wrote {name}.", "已写入 {name}。"));
    Ok(())
}

/// No format holds every run's weights: those that print them all do so as the runs end.
struct Job<'a> {
    data: &'a Data<'a>,
    runs: &'a Runs,
    measure: Option<Measure>,
    lang: Lang,
}

impl Job<'_> {
    fn facts(&self) -> Result<Block> {
        let first = self.runs.iter().next().expect("a sweep has a run");
        let mut facts = data_facts(&*self.data.for_seed(first.seed)?, self.lang);
        facts.extend(settings_fact(&first, &self.runs.options, self.lang));
        Ok(Block::Facts(facts))
    }

    fn stream_json(&self) -> Result<Summary> {
        let digest = |data: &Data, trial| {
            let mut text = Vec::new();
            Ok(json::write(&mut text, &Trained::new(data, &trial)).map(|()| text))
        };
        console::stream(|out| {
            let mut before = "";
            write!(out, "[")?;
            let summary = self.run_all(console::is_file(), digest, |text| {
                write!(out, "{}", std::mem::replace(&mut before, ",\n"))?;
                out.write_all(&text?)
            })?;
            writeln!(out, "]")?;
            Ok(summary)
        })
    }

    fn stream_csv(&self) -> Result<Summary> {
        let options = self.runs.options.iter().collect_vec();
        let extras = Extras { weights: true, folds: self.data.folds.is_some() };
        let comparison = Comparison::new(&[self.data], &options, extras, Format::Csv, self.lang);
        console::stream(|out| {
            let mut table = TableWriter::new(out, Format::Csv, comparison.columns.clone());
            let digest = |data: &Data, trial| Ok(comparison.row(data, &trial));
            let summary = self.run_all(console::is_file(), digest, |row| table.row(&row))?;
            table.finish()?;
            Ok(summary)
        })
    }

    fn print_table(&self, format: Format) -> Result<Summary> {
        let (table, summary) = self.table(format)?;
        console::print_blocks(&[table], format)?;
        Ok(summary)
    }

    /// CSV is one table: the histogram if one was named, and otherwise the means.
    fn print_summary(&self, format: Option<Format>) -> Result<Summary> {
        let summary = self.run_all(true, |_, _| Ok(()), Ok)?;
        let Some(format) = format else {
            console::print_json(&Summarized::new(&summary))?;
            return Ok(summary);
        };
        let means = vec![Block::Table(summary.table(format))];
        let blocks = match format {
            Format::Csv if self.measure.is_none() => means,
            Format::Csv => summary.histogram_blocks(format),
            _ => [means, summary.histogram_blocks(format)].concat(),
        };
        console::print_blocks(&blocks, format)?;
        Ok(summary)
    }

    /// The table of every run.
    fn table(&self, format: Format) -> Result<(Block, Summary)> {
        let digest = |_: &Data, mut trial: Trial| {
            self.runs.forget_saved_start(&mut trial.options);
            trial.abridge()
        };
        let mut trials = Vec::new();
        let summary = self.run_all(true, digest, |trial| {
            trials.push(trial);
            Ok(())
        })?;
        let trials = trials.iter().map(|trial| (self.data, trial)).collect_vec();
        Ok((Block::Table(compare(&trials, format, self.lang)), summary))
    }

    /// Hands `take` what `digest` makes of each trial, in order.
    fn run_all<T: Send>(
        &self,
        show_progress: bool,
        digest: impl Fn(&Data, Trial) -> Result<T> + Sync,
        mut take: impl FnMut(T) -> std::io::Result<()>,
    ) -> Result<Summary> {
        let mut monitor = Monitor::of_runs(self.runs.options.len(), self.lang);
        monitor.visible = show_progress;
        let progress = |progress| monitor.hear(progress);
        let counted = |data: &Data, trial| {
            monitor.finish_run();
            let mut reading = Reading::new(data, &trial);
            self.runs.forget_saved_start(&mut reading.options);
            Ok((reading, digest(data, trial)?))
        };
        let mut statistics = Statistics::default();
        for result in sweep(self.data, self.runs.iter(), Some(&progress), counted) {
            let (reading, digested) = result?;
            statistics.add(reading);
            take(digested)?;
        }
        let left = monitor.runs_left();
        drop(monitor);
        if left > 0 {
            statistics.is_partial = true;
            console::note(&say!(
                self.lang,
                "Interrupted; runs not begun: {}.",
                "已中断，尚有 {} 次训练未开始。",
                count(left as u64)
            ));
        }
        Ok(Summary::new(statistics, self.measure, self.lang))
    }
}
