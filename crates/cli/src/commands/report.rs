//! `rosenblatt report`

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Args;
use itertools::Itertools;
use rosenblatt_runner::{CHAPTER_STUDY, Data, DataRequest, LAB_STUDY, Study, StudyData, Subject};
use rosenblatt_text::{Lang, say};

use crate::console::{self, Output};
use crate::flags::Flags;
use crate::monitor::Monitor;
use crate::{Status, folder, output};

/// Run a whole study and write it up as a page, with its figures and tables as files
#[derive(Args)]
#[command(after_help = "\
With no argument, the lab study. With `chapter`, a study of all the methods.
With a .toml file, that study. With data, a standard study of it.

Examples:
  rosenblatt report
  rosenblatt report --lang zh -o 实验报告
  rosenblatt report chapter
  rosenblatt report --print > study.toml
  rosenblatt report study.toml
  rosenblatt report iris.csv --holdout 0.25")]
pub struct Report {
    /// A study file, `chapter`, or DATA as `train` takes it [default: the lab study]
    #[arg(value_name = "STUDY.toml|DATA")]
    input: Vec<PathBuf>,
    /// The folder to write to. Files of your own in it are left alone
    #[arg(short, long, value_name = "DIR", default_value = "report")]
    output: PathBuf,
    /// Print the study file instead of running it, as a start for your own
    #[arg(long, visible_alias = "print-study")]
    print: bool,
    /// Write each figure as PNG too
    #[arg(long)]
    png: bool,
    /// Replace files that are in the way even if no earlier report wrote them
    #[arg(long)]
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
        ensure!(
            study_file.is_none() || self.input.len() == 1,
            "a study names its own data; give it alone"
        );
        let is_chapter = self.input == [Path::new("chapter")] && !self.input[0].is_file();
        let built_in = if is_chapter { CHAPTER_STUDY } else { LAB_STUDY };
        let (text, subject) = match (&self.input[..], study_file) {
            ([_, ..], None) if !is_chapter => {
                let request = self.flags.request(&self.input, lang)?;
                let subject = subject_of(request.load(None)?, lang)?;
                (Study::standard(&request, &subject), Some(subject))
            }
            _ => {
                ensure!(
                    self.flags.is_empty(),
                    "a study names its own data options; put them under [data] in its file"
                );
                (study_file.map_or(Ok(built_in.into()), read_study)?, None)
            }
        };
        if self.print {
            console::print(|out| out.write_all(text.as_bytes()))?;
            return Ok(Status::Answer);
        }
        let place = || study_file.map_or("the study".into(), |path| path.display().to_string());
        let study = Study::parse(&text).with_context(place)?;
        let beside = study_file.and_then(Path::parent).unwrap_or(Path::new(""));
        let subjects = match subject {
            Some(subject) => vec![subject],
            None => study
                .data
                .iter()
                .map(|set| load(set, beside, lang))
                .collect::<Result<_>>()
                .with_context(place)?,
        };
        let monitor = Monitor::new(lang);
        let progress = |progress| monitor.hear(progress);
        let report = rosenblatt_report::Report::new(&study, &subjects, lang, Some(&progress));
        let report = report.with_context(place)?;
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
        let files = report.files(self.png)?;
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
    let bytes = std::fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    String::from_utf8(bytes)
        .ok()
        .with_context(|| format!("{} is not UTF-8; save it with that encoding", path.display()))
}

fn load(set: &StudyData, folder: &Path, lang: Lang) -> Result<Subject> {
    let mut request = set.request_in(folder);
    request.read.prefers_chinese = lang == Lang::Zh;
    let mut data = request.load(None).with_context(|| format!("line {}", set.line))?;
    data.name.clone_from(&set.name);
    subject_of(data, lang)
}

fn subject_of(data: Data<'static>, lang: Lang) -> Result<Subject> {
    let monitor = Monitor::new(lang);
    Ok(Subject::new(data, Some(&|progress| monitor.hear(progress)))?)
}
