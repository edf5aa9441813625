//! All the files that one reading takes: the data, its other classes, or its labels.

use std::path::Path;

use crate::error::{quoted, refuse};
use crate::file::{Format, RawFile};
use crate::libsvm::LibsvmReader;
use crate::table::label_file::LabelFile;
use crate::table::layout::Origin;
use crate::table::reader::{GivenLabels, Part, TableReader};
use crate::table::{arff, delimited};
use crate::vocabulary::printable;
use crate::{Error, LabelPlace, ReadOptions, Result, Schema};

pub(crate) struct Arguments<'a> {
    /// One file, or one for each class.
    data: Vec<RawFile<'a>>,
    labels: Option<RawFile<'a>>,
}

/// Text that stands at its first row of data.
pub(crate) enum Reader<'a> {
    Table(Box<TableReader<'a>>),
    Libsvm(LibsvmReader<'a>),
}

impl<'a> Arguments<'a> {
    /// Opens `first`, and the files that the options name.
    pub fn at(first: &Path, options: &ReadOptions) -> Result<Self> {
        let paths = || [first].into_iter().chain(options.more_classes.iter().map(AsRef::as_ref));
        if paths().chain(options.labels.as_deref()).filter(|&path| path == Path::new("-")).count()
            > 1
        {
            refuse!("standard input can be read only once; name the other file");
        }
        let data = paths().map(RawFile::at).collect::<Result<_>>()?;
        Ok(Self { data, labels: options.labels.as_deref().map(RawFile::at).transpose()? })
    }

    /// Content in memory. No path is opened for it.
    pub fn of(data: Vec<RawFile<'a>>, options: &ReadOptions) -> Result<Self> {
        if data.is_empty() || options.labels.is_some() || !options.more_classes.is_empty() {
            refuse!("the data must be given here in full, with its labels");
        }
        Ok(Self { data, labels: None })
    }

    /// What results call the data.
    pub fn name(&self) -> String {
        if self.data.iter().all(|file| file.is_typed) {
            return "points".into();
        }
        self.data.iter().map(RawFile::name).collect::<Vec<_>>().join(" + ")
    }

    /// What messages call it.
    pub fn path(&self) -> String {
        self.data.iter().map(|file| &*file.path).collect::<Vec<_>>().join(" + ")
    }

    /// Works out the formats and layouts. A model's `schema` helps to tell a header from data.
    pub fn open(self, options: &ReadOptions, schema: Option<&Schema>) -> Result<Reader<'a>> {
        let classes = self.class_names()?;
        let has_own_labels = classes.is_none() && self.labels.is_none();
        if classes.is_some() && (self.labels.is_some() || options.label.is_some()) {
            refuse!("each DATA argument is one class, so leave out --label and --labels");
        }
        let (mut parts, mut notes) = (Vec::new(), Vec::new());
        for file in self.data {
            let path = file.path.clone();
            let (mut text, format) =
                file.open(options, &mut notes).map_err(|it| it.in_file(&path))?;
            let layout = match format {
                Format::Libsvm | Format::Table(Origin::Arff)
                    if !has_own_labels || options.transpose =>
                {
                    let message = "ARFF and LIBSVM have a sample and its label on each line; \
                                   give the file alone, without --labels or --transpose";
                    Err(Error::new(message))
                }
                Format::Libsvm => return Ok(Reader::Libsvm(LibsvmReader::new(text, options)?)),
                Format::Table(Origin::Arff) => arff::layout(&mut text, options),
                Format::Table(origin) => {
                    delimited::layout(&mut text, origin, options, schema, &mut notes)
                }
            };
            let layout = layout.map_err(|error| error.in_file(&path))?;
            let path = if options.transpose { path + " (transposed)" } else { path };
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
        let stem = |file: &RawFile| {
            let stem = Path::new(file.path.trim_end_matches(".gz")).file_stem();
            stem.unwrap_or_default().to_string_lossy().into_owned()
        };
        let mut repeated = String::new();
        for name_of in [stem, |file: &RawFile| file.path.clone()] {
            let name = |(file, number): (&RawFile, usize)| match file.is_typed {
                true => number.to_string(),
                false => printable(&name_of(file)),
            };
            let names: Vec<_> = self.data.iter().zip(1..).map(name).collect();
            match names.iter().enumerate().find(|&(at, name)| names[..at].contains(name)) {
                Some((_, name)) => repeated.clone_from(name),
                None => return Ok(Some(names)),
            }
        }
        refuse!("{} is given twice, but each DATA argument is one class", quoted(repeated))
    }
}

fn read_labels(file: RawFile, data: &Part, options: &ReadOptions) -> Result<LabelFile> {
    let (path, ReadOptions { encoding, prefers_chinese, .. }) =
        (file.path.clone(), options.clone());
    let plain = ReadOptions { encoding, prefers_chinese, ..ReadOptions::default() };
    match file.open(&plain, &mut Vec::new())? {
        (text, Format::Table(origin)) if origin != Origin::Arff => {
            LabelFile::read(path, text, origin, &options.label, &data.layout)
        }
        _ => refuse!("--labels takes a plain list with one label a row"),
    }
}
