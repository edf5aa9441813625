//! All the files that one reading takes: the data, its other classes, or its labels.

mod builtin;
mod file;
mod foreign;
mod typed;

use std::path::Path;

use itertools::Itertools;
use rosenblatt_text::{Message, message, refuse};

pub use self::builtin::BUILT_IN;
use self::file::Format;
pub(crate) use self::file::RawFile;
pub use self::typed::is_typed;
use crate::error::quoted;
use crate::libsvm::LibsvmReader;
use crate::table::{GivenLabels, LabelFile, Origin, Part, TableReader, arff, delimited};
use crate::vocabulary::printable;
use crate::{LabelPlace, ReadOptions, Result, Schema};

pub(crate) struct Arguments<'a> {
    /// One file, or one for each class.
    data: Vec<RawFile<'a>>,
    labels: Option<RawFile<'a>>,
    may_open_files: bool,
}

/// Text whose layout is known, ready for its rows to be read.
pub(crate) enum Reader<'a> {
    Table(Box<TableReader<'a>>),
    Libsvm(LibsvmReader<'a>),
}

impl<'a> Arguments<'a> {
    /// Opens `first`, and the files that the options name.
    pub fn at(first: &Path, options: &ReadOptions) -> Result<Self> {
        let paths = || [first].into_iter().chain(options.more_classes.iter().map(AsRef::as_ref));
        let all = paths().chain(options.labels.as_deref());
        if all.filter(|&path| path == Path::new("-")).count() > 1 {
            refuse!(
                "standard input can be read only once; name the other file",
                "标准输入只能读取一次；另一个文件请给出文件名"
            );
        }
        let data = paths().map(RawFile::at).collect::<Result<_>>()?;
        let labels = options.labels.as_deref().map(RawFile::at).transpose()?;
        Ok(Self { data, labels, may_open_files: true })
    }

    /// Content in memory. No path is opened for it.
    pub fn of(data: Vec<RawFile<'a>>, options: &ReadOptions) -> Result<Self> {
        if data.is_empty() || options.labels.is_some() || !options.more_classes.is_empty() {
            refuse!(
                "the data must be given here in full, with its labels",
                "这里必须给出完整的数据，包括类别标签"
            );
        }
        Ok(Self { data, labels: None, may_open_files: false })
    }

    /// What results call the data.
    pub fn name(&self) -> String {
        if self.data.iter().all(|file| file.is_typed) {
            return "points".into();
        }
        self.data.iter().map(RawFile::name).join(" + ")
    }

    /// What messages call it.
    pub fn path(&self) -> String {
        self.data.iter().map(|file| &*file.path).join(" + ")
    }

    /// Works out the formats and layouts. A model's `schema` helps to tell a header from data.
    pub fn open(self, options: &ReadOptions, schema: Option<&Schema>) -> Result<Reader<'a>> {
        let classes = self.class_names()?;
        let has_own_labels = classes.is_none() && self.labels.is_none();
        if classes.is_some() && (self.labels.is_some() || options.label.is_some()) {
            refuse!(
                "each DATA argument is one class, so leave out --label and --labels",
                "每个数据参数就是一类，所以不需要 --label 和 --labels"
            );
        }
        let (mut parts, mut notes) = (Vec::new(), Vec::new());
        for file in self.data {
            let path = file.path.clone();
            let (mut text, format) =
                file.open(options, &mut notes).map_err(|it| it.in_file(&path))?;
            let is_rearranged = !has_own_labels || options.transpose;
            let layout = match format {
                Format::Libsvm | Format::Table(Origin::Arff) if is_rearranged => Err(message!(
                    "ARFF and LIBSVM have a sample and its label on each line; give the file \
                     alone, without --labels or --transpose",
                    "ARFF 和 LIBSVM 文件的每一行都是一个样本及其标签；请单独给出这个文件，\
                     不要用 --labels 或 --transpose"
                )
                .into()),
                Format::Libsvm => return Ok(Reader::Libsvm(LibsvmReader::new(text, options)?)),
                Format::Table(Origin::Arff) => arff::layout(&mut text, options),
                Format::Table(origin) => {
                    delimited::layout(&mut text, origin, options, schema, &mut notes)
                }
            };
            let mut layout = layout.map_err(|error| error.in_file(&path))?;
            layout.may_open_files = self.may_open_files;
            let path = match options.transpose {
                true => message!("{path} (transposed)", "{path}（转置后）"),
                false => Message::verbatim(path),
            };
            parts.push(Part { path, text, layout });
        }
        let given = match self.labels {
            Some(file) => {
                let (path, place) = (file.path.clone(), LabelPlace::File { name: file.name() });
                let labels =
                    read_labels(file, &parts[0], options).map_err(|it| it.in_file(&path))?;
                Some((GivenLabels::Listed(Box::new(labels)), place))
            }
            None => classes.map(|names| (GivenLabels::ByFile(names), LabelPlace::Arguments)),
        };
        Ok(Reader::Table(Box::new(TableReader::new(parts, given, notes)?)))
    }

    /// Of several arguments, each file's stem, or its path if stems repeat. Points are numbered.
    fn class_names(&self) -> Result<Option<Vec<String>>> {
        if self.data.len() == 1 {
            return Ok(None);
        }
        let names = |of_path: fn(&str) -> Option<&str>| {
            let name = |(file, number): (&RawFile, usize)| match file.is_typed {
                true => number.to_string(),
                false => printable(of_path(&file.path).unwrap_or_default()),
            };
            self.data.iter().zip(1..).map(name).collect_vec()
        };
        let stems = names(|path| Path::new(path.trim_end_matches(".gz")).file_stem()?.to_str());
        let names = if stems.iter().all_unique() { stems } else { names(|path| Some(path)) };
        let Some(repeated) = names.iter().duplicates().next() else { return Ok(Some(names)) };
        refuse!(
            "{} is given twice, but each DATA argument is one class",
            "{} 出现了两次，但每个数据参数应是不同的一类",
            quoted(repeated)
        )
    }
}

fn read_labels<'a>(file: RawFile<'a>, data: &Part, options: &ReadOptions) -> Result<LabelFile<'a>> {
    let ReadOptions { encoding, prefers_chinese, .. } = options.clone();
    let plain = ReadOptions { encoding, prefers_chinese, ..ReadOptions::default() };
    let path = Message::verbatim(&file.path);
    match file.open(&plain, &mut Vec::new())? {
        (text, Format::Table(origin)) if origin != Origin::Arff => {
            LabelFile::read(path, text, origin, &options.label, &data.layout)
        }
        _ => refuse!(
            "--labels takes a plain list with one label a row",
            "--labels 应是一份简单的列表，每行一个标签"
        ),
    }
}
