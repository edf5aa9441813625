//! Samples as the page holds them, and their way in from a file and out to one.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use rosenblatt::{Matrix, Samples};
use rosenblatt_input::{BUILT_IN, Dataset, ReadOptions, is_typed, read_bytes, read_contents};
use rosenblatt_report::table::escape;
use rosenblatt_report::{describe_notes, label_fact};
use rosenblatt_runner::{DataRequest, DataSetting, Takes};
use rosenblatt_text::number::{count, exact};
use rosenblatt_text::{Lang, Names, say};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::{Refusal, Result, limits};

/// The name under which samples are downloaded, and by which the command line knows them.
const FILE_NAME: &str = "samples.csv";

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Table {
    features: Vec<String>,
    classes: Vec<String>,
    /// Each sample's features, and then its class's place among `classes`.
    rows: Vec<Vec<f64>>,
}

impl Table {
    /// Only a name on the list reaches the reader, which would take any other for a path.
    pub fn built_in(name: &str, lang: Lang) -> Result<Self> {
        if !BUILT_IN.contains(&name) {
            let known = BUILT_IN.join(", ");
            return Err(Refusal(say!(
                lang,
                "there is no built-in set `{name}`; choose one of {known}",
                "没有名为 `{name}` 的内置数据；请选择 {known}"
            )));
        }
        Self::of(&rosenblatt_input::read(name, &ReadOptions::default())?, lang)
    }

    fn of(dataset: &Dataset, lang: Lang) -> Result<Self> {
        let samples = &dataset.samples;
        check_size(samples.rows(), samples.features(), samples.classes(), lang)?;
        let row = |row: usize| {
            let values =
                (0..samples.features()).map(|column| samples.matrix().row(row).get(column));
            values.chain([samples.labels()[row].into()]).collect()
        };
        let rows = (0..samples.rows()).map(row).collect();
        Ok(Self { features: dataset.features(), classes: dataset.classes().into(), rows })
    }

    pub fn names(&self) -> Names {
        Names::new(&self.features, &self.classes)
    }

    /// The samples, or none while the table is empty.
    pub fn samples(&self, lang: Lang) -> Result<Option<Samples<'static>>> {
        let (features, classes) = (self.features.len(), self.classes.len());
        check_size(self.rows.len(), features, classes, lang)?;
        let (mut values, mut labels) = (Vec::new(), Vec::new());
        for (row, number) in self.rows.iter().zip(1..) {
            let is_class =
                |label: f64| label.fract() == 0.0 && (0.0..classes as f64).contains(&label);
            if row.len() != features + 1 || !is_class(row[features]) {
                return Err(Refusal(say!(
                    lang,
                    "sample {number} needs {features} numbers and a class; the address may have been cut short",
                    "第 {number} 个样本需要 {features} 个数值和一个类别；网址可能不完整"
                )));
            }
            values.extend(&row[..features]);
            labels.push(row[features] as u32);
        }
        if labels.is_empty() {
            return Ok(None);
        }
        Ok(Some(Samples::new(Matrix::dense(values, features)?, labels, classes)?))
    }

    /// The table as a file. Its rows must have passed [`Table::samples`].
    pub fn csv(&self) -> String {
        let header = self.features.iter().map(|name| escape::csv(name)).chain(["class".into()]);
        let line = |row: &Vec<f64>| {
            let (values, label) = row.split_at(self.features.len());
            let class = escape::csv(&self.classes[label[0] as usize]).into_owned();
            values.iter().map(|&value| exact(value)).chain([class]).collect::<Vec<_>>().join(",")
        };
        let lines =
            [header.collect::<Vec<_>>().join(",")].into_iter().chain(self.rows.iter().map(line));
        lines.map(|line| line + "\n").collect()
    }

    /// DATA for the command line, with the fewest flags that read the file back as this table.
    pub fn command_words(&self) -> Vec<String> {
        let classes = match &self.classes[..] {
            [positive, _] => ("positive", positive.clone()),
            several => ("classes", several.join(",")),
        };
        let flags = [
            classes,
            ("label", (self.features.len() + 1).to_string()),
            ("features", format!("1-{}", self.features.len())),
            ("header", "yes".into()),
        ];
        let (csv, mut request) = (self.csv(), DataRequest::new(FILE_NAME));
        for (setting, text) in
            flags.iter().filter_map(|(name, text)| Some((DataSetting::named(name)?, text)))
        {
            let read = read_bytes(FILE_NAME, csv.as_bytes(), &request.read).ok();
            let read = read.and_then(|dataset| Self::of(&dataset, Lang::En).ok());
            if read.is_some_and(|read| read.rows == self.rows)
                || request.set(setting, text).is_err()
            {
                break;
            }
        }
        request.words()
    }
}

fn check_size(rows: usize, features: usize, classes: usize, lang: Lang) -> Result<()> {
    within(rows, limits::ROWS, lang.pick("samples", "样本"), lang)?;
    within(features, limits::FEATURES, lang.pick("features", "特征"), lang)?;
    within(rows * features, limits::VALUES, lang.pick("values", "数值"), lang)?;
    within(classes, limits::CLASSES, lang.pick("classes", "类别"), lang)
}

/// Refuses more of something than the playground takes.
pub fn within(amount: usize, limit: usize, what: &str, lang: Lang) -> Result<()> {
    if amount <= limit {
        return Ok(());
    }
    let (amount, limit) = (count(amount as u64), count(limit as u64));
    Err(Refusal(say!(
        lang,
        "there are {amount} {what}, and the playground takes {limit}; `rosenblatt train` and `rosenblatt plot` take more",
        "共有 {amount} 个{what}，而演练场最多接受 {limit} 个；更大的规模请用 `rosenblatt train` 和 `rosenblatt plot`"
    )))
}

/// A file that the user has opened or typed.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Upload {
    /// Only for messages.
    name: String,
    /// In base 64.
    content: String,
    /// The command's flags for reading a file, such as `--label 1`.
    flags: String,
    lang: Lang,
}

/// Whether each line is a class's points, such as `(0,0) (0,1)`.
fn are_points(text: &str) -> bool {
    let is_class = |line: &str| is_typed(line) && line.ends_with([')', ']', '}', '）', 'T', 'ᵀ']);
    let mut lines = text.lines().map(str::trim).filter(|line| !line.is_empty()).peekable();
    lines.peek().is_some() && lines.all(is_class)
}

impl Upload {
    pub fn read(self) -> Result<Value> {
        let content = STANDARD.decode(&self.content).map_err(|error| Refusal(error.to_string()))?;
        within(content.len(), limits::FILE_BYTES, self.lang.pick("bytes", "字节"), self.lang)?;
        let options = ReadOptions { prefers_chinese: self.lang == Lang::Zh, ..self.options()? };
        let dataset = match str::from_utf8(&content).ok().filter(|text| are_points(text)) {
            Some(text) => {
                let classes = text.lines().filter(|line| !line.trim().is_empty());
                read_contents(
                    &classes.map(|line| ("", line.as_bytes())).collect::<Vec<_>>(),
                    &options,
                )?
            }
            None => read_bytes(&self.name, &content, &options)?,
        };
        if dataset.without_fractions.is_some() {
            return Err(Refusal(say!(
                self.lang,
                "the playground holds decimals, and fractions such as 1/3 are none; multiply every value by the common denominator, which changes no verdict",
                "演练场只保存小数，而 1/3 之类的分数不是有限小数；请把所有数值乘以公分母，这不改变可分性"
            )));
        }
        let (heading, place) = label_fact(&dataset.label, self.lang);
        let mut notes = vec![say!(self.lang, "{heading}: {place}", "{heading}：{place}")];
        notes.extend(describe_notes(&dataset.notes, self.lang));
        Ok(json!({ "table": Table::of(&dataset, self.lang)?, "notes": notes }))
    }

    fn options(&self) -> Result<ReadOptions> {
        let refusal = |word: &str| {
            Refusal(say!(
                self.lang,
                "`{word}` is not an option for reading a file here; write them as in --label 1 --missing drop",
                "`{word}` 不是这里可用的读取选项；写法如 --label 1 --missing drop"
            ))
        };
        let mut words = shlex::split(&self.flags).ok_or_else(|| refusal(&self.flags))?.into_iter();
        let mut request = DataRequest::default();
        while let Some(word) = words.next() {
            let (flag, attached) =
                word.split_once('=').map_or((&*word, None), |(a, b)| (a, Some(b)));
            let setting = flag.strip_prefix("--").and_then(DataSetting::named);
            let setting = setting.filter(|it| it.commands.contains(&"play"));
            let setting = setting.ok_or_else(|| refusal(&word))?;
            let implied = (setting.takes == Takes::Nothing).then_some("yes");
            let value = attached.or(implied).map(String::from).or_else(|| words.next());
            request.set(setting, &value.ok_or_else(|| refusal(&word))?)?;
        }
        Ok(request.read)
    }
}
