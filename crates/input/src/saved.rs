//! The model file: JSON that holds a schema and a model's exact weights.

use std::collections::BTreeMap;
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use rosenblatt::{Model, Options, Polynomial, Ties};
use rosenblatt_text::{Message, message, refuse};
use serde::{Deserialize, Serialize};
use serde_json::error::Category;
use serde_json::{Map, Value};

use crate::schema::{Input, OtherLabels};
use crate::vocabulary::printable;
use crate::{Error, Result, Schema, write_atomically};

const FORMAT: &str = "rosenblatt-model";
/// Raise it with any change that an older reader would misread, and keep reading the old ones.
/// A file states the lowest version that holds it: 2 is needed only for a [`SparseModel`],
/// fills or a kernel, and 3 for [`VERSION_3_OPTIONS`].
const VERSION: u64 = 3;
/// These are written only if one of them is used, so that older releases can read the other files.
const VERSION_3_OPTIONS: [&str; 6] =
    ["penalty", "alpha", "l1_ratio", "early_stopping", "validation_fraction", "n_iter_no_change"];
/// Up to this many weights are written in full, zeros and all.
const MOST_WRITTEN_IN_FULL: usize = 1 << 21;
/// No run makes more weights than this, so a file that claims more is damaged.
const MOST_WEIGHTS: usize = 250_000_000;

/// A model with all that is needed to apply it to a file.
#[derive(Debug, Clone, PartialEq)]
pub struct SavedModel {
    /// The features and classes.
    pub schema: Schema,
    /// The weights.
    pub model: Model,
    /// The options that it was trained with, but for those that belong to one run: the start, the
    /// limits and any target for each row. Older files lack them.
    pub training: Option<Options>,
}

/// The options that the method takes, as JSON, but for the start, which may be very long.
pub fn taken_options(options: &Options) -> Map<String, Value> {
    let without_start = Options { init: Vec::new(), ..options.clone() };
    let Ok(Value::Object(mut fields)) = serde_json::to_value(without_start) else {
        unreachable!("options are an object");
    };
    fields.retain(|field, _| options.takes(field) && !field.ends_with("init"));
    if options.penalty.is_none() && options.stopping_tol().is_none() {
        fields.retain(|field, _| !VERSION_3_OPTIONS.contains(&field.as_str()));
    }
    fields
}

/// What every version starts with.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Stamp {
    format: Value,
    version: Value,
}

#[derive(Serialize)]
struct Written<'a> {
    format: &'a str,
    version: u64,
    #[serde(flatten)]
    schema: &'a Schema,
    #[serde(skip_serializing_if = "Option::is_none")]
    training: Option<Map<String, Value>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    model: Option<&'a Model>,
    #[serde(skip_serializing_if = "Option::is_none")]
    sparse_model: Option<SparseModel>,
}

#[derive(Deserialize)]
struct Stored {
    classes: Vec<String>,
    other_labels: OtherLabels,
    input: Input,
    training: Option<Options>,
    model: Option<Model>,
    sparse_model: Option<SparseModel>,
}

/// A model of very many weights, nearly all zero. Each list has the others, by their places.
#[derive(Serialize, Deserialize)]
struct SparseModel {
    inputs: usize,
    degree: u32,
    bias: bool,
    ties_positive: bool,
    weights: Vec<BTreeMap<usize, f64>>,
}

impl SparseModel {
    /// `None` if the model is better written in full.
    fn of(model: &Model) -> Option<Self> {
        let all: usize = model.weights().iter().map(Vec::len).sum();
        let used = model.weights().iter().flatten().filter(|&&weight| weight != 0.0).count();
        let by_place = |list: &Vec<f64>| {
            list.iter().copied().enumerate().filter(|&(_, weight)| weight != 0.0).collect()
        };
        (model.kernel().is_none() && all > MOST_WRITTEN_IN_FULL && used < all / 10).then(|| Self {
            inputs: model.inputs(),
            degree: model.degree(),
            bias: model.bias(),
            ties_positive: model.ties_positive(),
            weights: model.weights().iter().map(by_place).collect(),
        })
    }

    fn in_full(self) -> Result<Model> {
        let Self { inputs, degree, bias, ties_positive, weights } = self;
        let width = Polynomial::new(inputs, degree)?.outputs().saturating_add(bias.into());
        let outside = weights.iter().flat_map(BTreeMap::keys).any(|&place| place >= width);
        if outside || width.saturating_mul(weights.len()) > MOST_WEIGHTS {
            refuse!("its weights do not suit its inputs", "权值与输入的特征不匹配");
        }
        let with_zeros = |used: BTreeMap<usize, f64>| {
            let mut list = vec![0.0; width];
            used.into_iter().for_each(|(place, weight)| list[place] = weight);
            list
        };
        let ties = if ties_positive { Ties::Positive } else { Ties::Mistake };
        let options = Options { degree, bias, ties, ..Options::default() };
        Ok(Model::new(weights.into_iter().map(with_zeros).collect(), inputs, &options)?)
    }
}

impl SavedModel {
    /// Pairs a model with the schema of the data that it was trained on.
    pub fn new(schema: Schema, model: Model) -> Result<Self> {
        schema.validate()?;
        let (features, classes) = (schema.feature_count(), schema.classes.len());
        if (features, classes) != (model.inputs(), model.classes()) {
            refuse!(
                "it describes {features} features and {classes} classes, but its weights are for \
                 {} and {}",
                "其中描述了 {features} 个特征、{classes} 个类别，权值却对应 {} 个特征、{} 个类别",
                model.inputs(),
                model.classes()
            );
        }
        Ok(Self { schema, model, training: None })
    }

    /// Remembers how the model was trained, so that training can go on in the same way.
    pub fn trained_with(self, options: &Options) -> Self {
        let mut training = Options { init: Vec::new(), random_init: false, ..options.clone() };
        (training.max_updates, training.max_passes, training.all_passes) = (None, None, false);
        if training.targets.len() > 1 {
            training.targets = Options::default().targets;
        }
        Self { training: Some(training), ..self }
    }

    /// Reads a model file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let bytes = std::fs::read(&path).map_err(|error| match error.kind() {
            ErrorKind::NotFound => Error::new(message!(
                "there is no such file; save a model with train -o",
                "没有这个文件；请先用 train -o 保存模型"
            )),
            _ => error.into(),
        });
        let saved = bytes.and_then(|bytes| Self::from_json(&bytes));
        saved.map_err(|error| error.in_file(path.as_ref().display()))
    }

    /// Reads the content of a model file.
    pub fn from_json(bytes: &[u8]) -> Result<Self> {
        // Editors and shells on Windows add a byte-order mark, or turn the text into UTF-16.
        let (text, _, garbled) = encoding_rs::UTF_8.decode(bytes);
        let foreign = Error::new(message!(
            "this is not a Rosenblatt model; save one with train -o",
            "这不是 Rosenblatt 模型；请先用 train -o 保存模型"
        ));
        if !text.contains(FORMAT) {
            return Err(foreign);
        }
        if garbled {
            return Err(damaged(message!("its text is not UTF-8", "文本不是 UTF-8 编码")));
        }
        let stamp: Stamp = serde_json::from_str(&text).map_err(unreadable)?;
        match stamp.version.as_u64() {
            _ if stamp.format != FORMAT => Err(foreign),
            Some(newer) if newer > VERSION => refuse!(
                "the model has format version {newer}, which is newer than this release reads \
                 (up to {VERSION}); upgrade Rosenblatt",
                "这个模型的格式是第 {newer} 版，而本程序只能读到第 {VERSION} 版；请升级 Rosenblatt"
            ),
            Some(1..) => {
                let stored = serde_json::from_str(&text).map_err(unreadable)?;
                Self::from_stored(stored).map_err(|error| damaged(error.message()))
            }
            _ => Err(damaged(message!(
                "its version is not a whole number from 1",
                "版本号不是正整数"
            ))),
        }
    }

    fn from_stored(stored: Stored) -> Result<Self> {
        let Stored { classes, other_labels, input, training, model, sparse_model } = stored;
        let model = match (model, sparse_model) {
            (Some(model), None) => model,
            (None, Some(sparse)) => sparse.in_full()?,
            _ => refuse!(
                "it needs one of `model` and `sparse_model`",
                "`model` 和 `sparse_model` 必须恰有一个"
            ),
        };
        Ok(Self { training, ..Self::new(Schema { classes, other_labels, input }, model)? })
    }

    /// Writes the content of a model file. Every weight reads back as the same double.
    pub fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut training = self.training.as_ref().map(taken_options);
        for of_one_run in ["max_updates", "max_passes", "all_passes"] {
            training.as_mut().map(|training| training.remove(of_one_run));
        }
        let sparse_model = SparseModel::of(&self.model);
        let needs_2 =
            sparse_model.is_some() || self.schema.fill().is_some() || self.model.kernel().is_some();
        let needs_3 = training.as_ref().is_some_and(|it| it.contains_key(VERSION_3_OPTIONS[0]));
        let version = if needs_3 { 3 } else { 1 + u64::from(needs_2) };
        let (schema, model) = (&self.schema, sparse_model.is_none().then_some(&self.model));
        let file = Written { format: FORMAT, version, schema, training, model, sparse_model };
        serde_json::to_writer_pretty(&mut *out, &file)?;
        writeln!(out)
    }

    /// Writes a model file, whole or not at all.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        write_atomically(path, |out| self.write_json(out)).map_err(|e| Error::new((&e).into()))
    }
}

fn damaged(cause: Message) -> Error {
    Error::new(message!(
        "the model is damaged: {}; restore it, or train it again",
        "模型文件已损坏：{}；请恢复原文件，或重新训练",
        cause.map(printable)
    ))
}

/// The parser explains itself only in English, so the Chinese goes by the kind of fault.
fn unreadable(error: serde_json::Error) -> Error {
    let (line, column) = (error.line(), error.column());
    damaged(match error.classify() {
        Category::Eof => message!("{error}", "内容不完整"),
        Category::Data => {
            message!("{error}", "第 {line} 行第 {column} 个字符之前有缺少或无效的字段")
        }
        _ => message!("{error}", "第 {line} 行第 {column} 个字符处不是有效的 JSON"),
    })
}
