//! From a file that the user has opened or typed to a table.

use std::collections::BTreeMap;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use itertools::Itertools;
use rosenblatt_input::{Dataset, ReadOptions, is_typed, read_bytes, read_contents};
use rosenblatt_report::{label_fact, note_messages};
use rosenblatt_runner::{DataRequest, Result, labelled};
use rosenblatt_text::phrase::capitalized;
use rosenblatt_text::{Lang, message, refuse, say};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::form::{in_both, reading_settings};
use crate::limits::{self, within};
use crate::table::{Table, in_columns};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Upload {
    /// Only for messages. Text from the page's box has none.
    name: Option<String>,
    /// In base 64.
    content: String,
    /// The command's options for reading a file, without their dashes.
    #[serde(default)]
    options: BTreeMap<String, String>,
    /// The samples that the text is an edit of, whose columns and order of classes it keeps.
    edit_of: Option<Table>,
    pub lang: Lang,
}

impl Upload {
    pub fn read(self) -> Result<Value> {
        let Ok(content) = STANDARD.decode(&self.content) else {
            refuse!("the file did not arrive whole", "文件传送不完整");
        };
        within(content.len(), limits::FILE_BYTES, message!("bytes", "字节"))?;
        let (lang, options) = (self.lang, self.read_options()?);
        let name = self.name.as_deref().unwrap_or(lang.pick("the text", "输入的文本"));
        let dataset = match str::from_utf8(&content) {
            Ok(text) if are_points(text) => read_points(text, &options)?,
            Ok(text) if self.name.is_none() => {
                read_bytes(name, with_one_delimiter(text).as_bytes(), &options)?
            }
            _ => read_bytes(name, &content, &options)?,
        };
        let mut table = Table::of(&dataset)?;
        table.order_classes(self.edit_of.as_ref().map_or(&[], |edited| &edited.classes));
        let notes = in_both(|lang| {
            let (heading, place) = label_fact(&dataset.label, lang);
            let label = say!(lang, "{heading}: {place}.", "{heading}：{place}。");
            let notes = note_messages(&dataset.notes).into_iter().map(|it| labelled(&it, lang));
            let sentence = |note: String| capitalized(&note) + lang.pick(".", "。");
            lang.paragraph(&[label].into_iter().chain(notes.map(sentence)).collect_vec())
        });
        Ok(json!({ "table": table, "notes": notes }))
    }

    fn read_options(&self) -> Result<ReadOptions> {
        let mut request = DataRequest::default();
        if let Some(Table { features, classes, .. }) = &self.edit_of {
            let keep_case = !classes.iter().map(|name| name.to_lowercase()).all_unique();
            request.read = ReadOptions { keep_case, ..in_columns(features.len()) };
            // The user's own choice of columns replaces that one.
            if ["label", "features", "ignore"].iter().any(|&it| self.options.contains_key(it)) {
                (request.read.label, request.read.features) = Default::default();
            }
        }
        request.read.prefers_chinese = self.lang == Lang::Zh;
        for (name, text) in &self.options {
            let Some(setting) = reading_settings().find(|setting| setting.name == name) else {
                refuse!("`{name}` is not a reading option here", "`{name}` 不是这里的读取选项");
            };
            request.set(setting, text)?;
        }
        Ok(request.read)
    }
}

fn filled_lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().map(str::trim).filter(|line| !line.is_empty())
}

/// Whether each line is a class's points, such as `(0,0) (0,1)`.
fn are_points(text: &str) -> bool {
    let is_class = |line: &str| is_typed(line) && line.ends_with([')', ']', '}', '）', 'T', 'ᵀ']);
    filled_lines(text).next().is_some() && filled_lines(text).all(is_class)
}

pub fn read_points(text: &str, options: &ReadOptions) -> Result<Dataset> {
    Ok(read_contents(&filled_lines(text).map(|line| ("", line.as_bytes())).collect_vec(), options)?)
}

/// Cells pasted from a spreadsheet have tabs between them. Among such rows, the others' commas
/// become tabs too.
fn with_one_delimiter(text: &str) -> String {
    let has_tabs = |line: &str| line.trim().contains('\t');
    // Every second piece between quotation marks is quoted.
    let piece = |(at, piece): (usize, &str)| match at % 2 {
        0 => piece.replace([',', '，'], "\t"),
        _ => piece.into(),
    };
    let with_tabs = |line: &str| match has_tabs(line) {
        true => line.into(),
        false => line.split('"').enumerate().map(piece).join("\""),
    };
    if text.lines().any(has_tabs) { text.lines().map(with_tabs).join("\n") } else { text.into() }
}
