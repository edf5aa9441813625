//! What was read.

use itertools::Itertools;
use rosenblatt::Options;
use rosenblatt_input::LabelPlace;
use rosenblatt_runner::{Data, class_sizes, describe_options};
use rosenblatt_text::number::count;
use rosenblatt_text::phrase::{LONGEST_LIST, ROWS, Unit, comma_list, counted, percent};
use rosenblatt_text::{Lang, say};

use super::notes::{column_name, describe_notes};
use crate::{Block, Fact};

const FEATURES: Unit = ["feature", "features", "个特征"];
/// More names than this crowd the summary.
const FEATURES_NAMED: usize = 6;

/// What was read and which class is positive, with the settings if there is one run.
pub fn data_summary(data: &Data, options: Option<&Options>, lang: Lang) -> Block {
    let settings = options.map(|it| (lang.pick("Settings", "设置"), describe_options(it, lang)));
    Block::Facts(data_facts(data, lang).into_iter().chain(settings).collect())
}

/// The lines of the summary that are about the data.
pub fn data_facts(data: &Data, lang: Lang) -> Vec<Fact> {
    let mut facts = vec![
        (lang.pick("Data", "数据"), shape(data, lang)),
        (lang.pick("Classes", "类别"), classes(data, lang)),
    ];
    facts.extend(data.label.iter().map(|place| label_fact(place, lang)));
    facts.extend(data_notes(data, lang).into_iter().map(|note| (lang.pick("Note", "说明"), note)));
    if let Some(share) = data.holdout.map(percent) {
        let plan = say!(
            lang,
            "each run holds out {share} of each class; the verdict is about all the rows",
            "每次训练从各类中留出 {share}；可分性的判定针对全部样本"
        );
        facts.push((lang.pick("Test", "测试集"), plan));
    }
    if let Some(test) = &data.test {
        let rows = counted(test.rows() as u64, ROWS, lang);
        let rows = match &test.file {
            Some(file) => say!(lang, "{file}: {rows}", "{file}：{rows}"),
            None => say!(
                lang,
                "another {rows}, held out at random from each class",
                "另有 {rows}，按类别随机留出"
            ),
        };
        facts.push((lang.pick("Test", "测试集"), rows));
    }
    let has_test = data.test.is_some() || data.holdout.is_some();
    facts.extend(data.folds.map(|folds| folds_fact(folds, has_test, lang)));
    facts
}

/// What the reader decided or left out, in the training file and then in the test file, and
/// any other remarks.
pub fn data_notes(data: &Data, lang: Lang) -> Vec<String> {
    let mut notes = describe_notes(&data.notes, lang);
    if let Some(test) = &data.test
        && let Some(file) = &test.file
    {
        let of_test = describe_notes(&test.notes, lang).into_iter();
        notes.extend(of_test.map(|note| say!(lang, "{file}: {note}", "{file}：{note}")));
    }
    [notes, data.remarks.clone()].concat()
}

fn shape(data: &Data, lang: Lang) -> String {
    let (name, all) = (&data.name, data.samples.features());
    let rows = counted(data.samples.rows() as u64, ROWS, lang);
    let (features, feature) = (counted(all as u64, FEATURES, lang), |at| data.names.feature(at));
    let named = match all {
        0..=FEATURES_NAMED => (0..all).map(feature).collect(),
        _ => vec![feature(0), feature(1), "…".into(), feature(all - 1)],
    };
    let named = comma_list(&named, lang);
    let mut shape =
        say!(lang, "{name}: {rows}, {features} ({named})", "{name}：{rows}，{features}（{named}）");
    if data.samples.matrix().is_sparse() {
        let stored = count(data.samples.matrix().stored() as u64);
        shape += &say!(lang, ", sparse with {stored} values", "，稀疏存储，共 {stored} 个值");
    }
    if data.samples.weights().is_some() {
        shape += lang.pick(", weighted", "，样本带权");
    }
    shape
}

fn classes(data: &Data, lang: Lang) -> String {
    let sizes = class_sizes(&data.samples);
    let class = |(class, &size): (usize, &u64)| {
        let (name, rows) = (data.names.class(class), counted(size, ROWS, lang));
        let role = match (sizes.len(), class) {
            (2, 0) => lang.pick("positive, ", "正类，"),
            (2, _) => lang.pick("negative, ", "负类，"),
            _ => "",
        };
        say!(lang, "{name} ({role}{rows})", "{name}（{role}{rows}）")
    };
    let mut classes = comma_list(&sizes.iter().enumerate().map(class).collect_vec(), lang);
    if sizes.len() > LONGEST_LIST {
        classes += &say!(lang, "; {} in all", "，共 {} 类", sizes.len());
    }
    classes
}

/// Where the labels came from, as a line of a summary.
pub fn label_fact(place: &LabelPlace, lang: Lang) -> Fact {
    let place = match place {
        LabelPlace::Column(column) => column_name(column).text(lang).into(),
        LabelPlace::File { name } => name.clone(),
        LabelPlace::Arguments => say!(lang, "one class an argument", "每个参数为一类"),
    };
    (lang.pick("Label", "标签"), place)
}

/// The line of a summary that says how the rows are folded.
pub(crate) fn folds_fact(folds: usize, has_test: bool, lang: Lang) -> Fact {
    let mut plan = say!(lang, "{folds}, each with its share of every class", "分层 {folds} 折");
    if has_test {
        plan += lang.pick("; the test rows are in none", "，不含测试样本");
    }
    (lang.pick("Folds", "交叉验证"), plan)
}
