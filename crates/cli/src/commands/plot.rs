//! `rosenblatt plot`

use std::ops::RangeInclusive;
use std::path::PathBuf;

use clap::Args;
use rosenblatt_figures::{Figures, Format, Kind};
use rosenblatt_input::write_atomically;
use rosenblatt_report::{Block, Narrator, data_summary};
use rosenblatt_runner::record::Recording;
use rosenblatt_runner::{Result, parse_range};
use rosenblatt_text::{Lang, refuse, say};

use crate::flags::one_of;
use crate::language::{tr, with_examples};
use crate::monitor::{Monitor, interrupted};
use crate::training::Training;
use crate::{Status, console};

#[derive(Args)]
#[command(about = tr("Draw one figure of a run", "为一次训练画一幅图"))]
#[command(after_help = with_examples("", "
  rosenblatt plot square --init -1,-2,0 -o lines.svg
  rosenblatt plot square --init -1,-2,0 --kind weight-space -o path.html
  rosenblatt plot fruit --kind history --range 40000..40100 -o cycle.png
  rosenblatt plot xor --degree 2 -o curve.gif"))]
pub struct Plot {
    #[arg(long, default_value = "boundary")]
    #[arg(value_parser = one_of::<Kind>())]
    #[arg(help = tr(
        "The samples and the lines; the weights' path; each weight, J(a) and the errors by \
         update; or the updates in each pass",
        "依次是：样本与分界线；权向量在权空间中的路径；各权值、J(a) 和错误数随修正的变化；\
         每轮的修正次数",
    ))]
    kind: Kind,
    #[arg(short, long, value_name = "FILE")]
    #[arg(help = tr(
        "The file to write: .svg, .pdf, .png, an animated .gif, or .html with the replay",
        "要写入的文件：.svg、.pdf、.png、.gif 动画，或可回放的 .html",
    ))]
    output: PathBuf,
    #[arg(long, value_name = "FIRST..LAST", visible_alias = "zoom", alias = "updates")]
    #[arg(value_parser = parse_range)]
    #[arg(help = tr(
        "Draw only these updates: 100..200, 100.. or ..200",
        "只画这些修正：100..200、100.. 或 ..200",
    ))]
    range: Option<RangeInclusive<u64>>,
    #[command(flatten)]
    training: Training,
}

impl Plot {
    pub fn run(self, lang: Lang) -> Result<Status> {
        self.training.check_output(&self.output, self.training.from.as_deref())?;
        let (format, name) = (Format::of(&self.output)?, self.output.display());
        let (data, options) = self.training.one(lang)?;

        let own = data.with_own_targets(&options)?;
        let monitor = Monitor::of_runs(1, lang);
        let progress = |progress| monitor.hear(progress);
        let recording = Recording::train(&data.samples, &own, self.range, Some(&progress))?;
        drop(monitor);
        data.confirm(&recording.run, &options)?;
        if interrupted() && self.output.exists() {
            refuse!(
                "the run was cut short, so {name} is left as it was",
                "训练被中断，{name} 保持不变"
            );
        }

        let figures = Figures::new(&recording, &data.samples, &data.names, lang)?;
        let bytes = figures.render(self.kind, format)?;
        write_atomically(&self.output, |file| file.write_all(&bytes))?;
        let outcome = Block::Headline(Narrator::of(&data, lang).ending(&recording.run, &options));
        console::print_blocks(
            &[data_summary(&data, Some(&options), lang), outcome],
            Default::default(),
        )?;
        console::note(&say!(lang, "Wrote {name}.", "已写入 {name}。"));
        Ok(Status::Answer)
    }
}
