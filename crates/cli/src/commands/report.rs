//! `rosenblatt report`

use std::path::{Path, PathBuf};

use clap::Args;
use itertools::Itertools;
use rosenblatt_figures::Format;
use rosenblatt_runner::{CHAPTER_STUDY, DataRequest, Error, LAB_STUDY, Result, Study, Subject};
use rosenblatt_text::{Lang, Message, message, refuse, say};

use crate::console::{self, Output};
use crate::flags::Flags;
use crate::language::{tr, with_examples};
use crate::monitor::Monitor;
use crate::{Status, folder, output};

#[derive(Args)]
#[command(about = tr(
    "Run a whole study and write it up as a page, with its figures and tables as files",
    "运行整套实验并写成网页报告，图和表另存为文件",
))]
#[command(after_help = with_examples(tr("\
With no argument, the lab study. With `chapter`, a study of all the methods.
With a .toml file, that study. With data, a standard study of it.", "\
不带参数时，做内置的感知器实验；`chapter` 是涵盖全部算法的一套实验。
给出 .toml 文件时，按这份实验方案进行；给出数据时，对它做一套标准实验。"), "
  rosenblatt report
  rosenblatt report --lang zh -o 实验报告
  rosenblatt report chapter
  rosenblatt report --print > study.toml
  rosenblatt report study.toml
  rosenblatt report iris.csv --holdout 0.25"))]
pub struct Report {
    #[arg(value_name = "STUDY.toml|DATA")]
    #[arg(help = tr(
        "A study file, `chapter`, or DATA as `train` takes it [default: the lab study]",
        "实验方案文件、`chapter`，或与 `train` 相同的 DATA [默认：内置的感知器实验]",
    ))]
    input: Vec<PathBuf>,
    #[arg(short, long, value_name = "DIR", default_value = "report")]
    #[arg(help = tr(
        "The folder to write to. Files of your own in it are left alone",
        "写入的文件夹。其中你自己的文件不受影响",
    ))]
    output: PathBuf,
    #[arg(long, visible_alias = "print-study")]
    #[arg(help = tr(
        "Print the study file instead of running it, as a start for your own",
        "只输出实验方案而不运行，可据此改写自己的方案",
    ))]
    print: bool,
    #[arg(long)]
    #[arg(help = tr("Write each figure as PNG too", "每幅图再另存一份 PNG"))]
    png: bool,
    #[arg(long)]
    #[arg(help = tr(
        "Write each figure as PDF too, for LaTeX",
        "每幅图再另存一份 PDF，供 LaTeX 使用",
    ))]
    pdf: bool,
    #[arg(long)]
    #[arg(help = tr(
        "Replace files that are in the way even if no earlier report wrote them",
        "覆盖同名文件，即使它们不是以前的报告生成的",
    ))]
    force: bool,
    #[command(flatten)]
    flags: Flags,
    #[command(flatten)]
    results: Output,
}

impl Report {
    pub fn run(self, lang: Lang) -> Result<Status> {
        let is_study =
            |path: &&Path| path.extension().is_some_and(|it| it.eq_ignore_ascii_case("toml"));
        if !self.print {
            output::check_folder(&self.output)?;
        }
        let study_file = self.input.first().map(PathBuf::as_path).filter(is_study);
        if study_file.is_some() && self.input.len() > 1 {
            refuse!(
                "a study names its own data; give it alone",
                "实验方案中已指定了数据；请单独给出它"
            );
        }
        let is_chapter = self.input == [Path::new("chapter")] && !self.input[0].is_file();
        let built_in = if is_chapter { CHAPTER_STUDY } else { LAB_STUDY };
        let (text, subject) = match (&self.input[..], study_file) {
            ([_, ..], None) if !is_chapter => {
                let request = self.flags.request(&self.input, lang)?;
                let (data, monitor) = (request.load(None)?, Monitor::new(lang));
                let subject = Subject::new(data, Some(&|progress| monitor.hear(progress)))?;
                (Study::standard(&request, &subject), Some(subject))
            }
            _ => {
                if !self.flags.is_empty() {
                    refuse!(
                        "a study names its own data options; put them under [data] in its file",
                        "实验方案有自己的数据选项；请把它们写在文件的 [data] 之下"
                    );
                }
                (study_file.map_or(Ok(built_in.into()), read_study)?, None)
            }
        };
        if self.print {
            console::print(|out| out.write_all(text.as_bytes()))?;
            return Ok(Status::Answer);
        }
        let place = |error: Error| {
            let of_file = study_file.map(|path| Message::verbatim(path.display()));
            error.at(of_file.unwrap_or_else(|| message!("the study", "实验方案")))
        };
        let study = Study::parse(&text).map_err(place)?;
        let beside = study_file.and_then(Path::parent).unwrap_or(Path::new(""));
        let monitor = Monitor::new(lang);
        let progress = |progress| monitor.hear(progress);
        let subjects = match subject {
            Some(subject) => vec![subject],
            None => study.subjects(beside, lang, Some(&progress)).map_err(place)?,
        };
        let report = rosenblatt_report::Report::new(&study, &subjects, lang, Some(&progress));
        let report = report.map_err(place)?;
        drop(monitor);
        let requests = study.data.iter().map(|set| set.request_in(beside)).collect_vec();
        let inputs = requests.iter().flat_map(DataRequest::inputs).chain(study_file);
        self.publish(&report, &inputs.collect_vec(), lang)?;
        Ok(Status::Answer)
    }

    fn publish(
        &self,
        report: &rosenblatt_report::Report,
        inputs: &[&Path],
        lang: Lang,
    ) -> Result<()> {
        let formats = [self.pdf.then_some(Format::Pdf), self.png.then_some(Format::Png)];
        let files = report.files(&formats.into_iter().flatten().collect_vec())?;
        folder::write(&self.output, &files, inputs, self.force)?;
        match self.results.format() {
            Some(format) => console::print_blocks(&report.blocks(format), format)?,
            None => console::print_json(&report.json())?,
        }
        let (page, others) = (self.output.join(&files[0].path), files.len() - 1);
        if console::is_terminal() {
            console::note("");
        }
        console::note(&say!(
            lang,
            "Wrote {}, with {others} files of figures and tables beside it.",
            "已写入 {}，旁边另有 {others} 个图表文件。",
            page.display()
        ));
        Ok(())
    }
}

fn read_study(path: &Path) -> Result<String> {
    let name = path.display();
    match std::fs::read(path).map(String::from_utf8) {
        Ok(Ok(text)) => Ok(text),
        Ok(Err(_)) => refuse!(
            "{name} is not UTF-8; save it with that encoding",
            "{name} 不是 UTF-8 编码；请用这种编码另存"
        ),
        Err(error) => refuse!("cannot read {name}: {}", "无法读取 {name}：{}", error),
    }
}
