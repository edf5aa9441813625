//! Files to take away: one figure, or a whole report.

use std::io::{Cursor, Write};

use rosenblatt::OnProgress;
use rosenblatt_figures::Kind;
use rosenblatt_report::{File, Report};
use rosenblatt_runner::{
    CHAPTER_STUDY, Data, DataRequest, Error, LAB_STUDY, Result, Study, Subject,
};
use rosenblatt_text::message;
use serde::Deserialize;
use zip::result::ZipResult;
use zip::write::{SimpleFileOptions, ZipWriter};

use crate::command::FILE_NAME;
use crate::engine::{InTime, until};
use crate::limits::REPORT_TIME;
use crate::session::Session;

#[derive(Deserialize)]
pub struct Download {
    pub session: Session,
    #[serde(flatten)]
    wanted: Wanted,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Wanted {
    Figure { kind: Kind, format: String },
    Report { study: Topic },
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Topic {
    Samples,
    Lab,
    Chapter,
}

fn too_few_samples() -> Error {
    message!("add samples of two classes first", "请先添加两类样本").into()
}

impl Download {
    pub fn bytes(&self, in_time: InTime) -> Result<Vec<u8>> {
        match &self.wanted {
            Wanted::Figure { kind, format } => {
                let scene = self.session.run(in_time)?.ok_or_else(too_few_samples)?;
                Ok(self.session.figures(&scene)?.render(*kind, format.parse()?)?)
            }
            Wanted::Report { study } => match self.report(*study, &until(REPORT_TIME, in_time)) {
                Ok(files) => Ok(zipped(&files).expect("writing to memory cannot fail")),
                Err(_) if !in_time(REPORT_TIME) => Err(message!(
                    "this report takes too long here; use `rosenblatt report`",
                    "这份报告在此耗时过长；请改用 `rosenblatt report`"
                )
                .into()),
                Err(error) => Err(error),
            },
        }
    }

    /// The files that `rosenblatt report` writes.
    fn report(&self, topic: Topic, progress: OnProgress) -> Result<Vec<File>> {
        let built_in = |text| {
            let study = Study::parse(text)?;
            study.subjects("".as_ref(), self.session.lang, Some(progress)).map(|it| (study, it))
        };
        let (study, subjects) = match topic {
            Topic::Samples => self.standard_study(progress)?,
            Topic::Lab => built_in(LAB_STUDY)?,
            Topic::Chapter => built_in(CHAPTER_STUDY)?,
        };
        let report = Report::new(&study, &subjects, self.session.lang, Some(progress))?;
        let samples = matches!(topic, Topic::Samples)
            .then(|| File { path: FILE_NAME.into(), content: self.session.csv.clone().into() });
        Ok(report.files(&[])?.into_iter().chain(samples).collect())
    }

    fn standard_study(&self, progress: OnProgress) -> Result<(Study, Vec<Subject>)> {
        let Session { current, csv, .. } = &self.session;
        let data = current.data()?.ok_or_else(too_few_samples)?;
        let (request, data) = match current.as_input(&data, csv) {
            Some((request, read)) => {
                let (name, notes, label) = (read.name, read.notes, Some(read.label));
                (request, Data { name, notes, label, schema: Some(read.schema), ..data })
            }
            None => (DataRequest::new(FILE_NAME), Data { name: FILE_NAME.into(), ..data }),
        };
        let subject = Subject::new(data, Some(progress))?;
        Ok((Study::parse(&Study::standard(&request, &subject))?, vec![subject]))
    }
}

fn zipped(files: &[File]) -> ZipResult<Vec<u8>> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for File { path, content } in files {
        archive.start_file(path, SimpleFileOptions::default())?;
        archive.write_all(content)?;
    }
    Ok(archive.finish()?.into_inner())
}
