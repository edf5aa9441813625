//! What was read.

use itertools::Itertools;
use rosenblatt::Options;
use rosenblatt_input::{ColumnName, LabelPlace, Note};
use rosenblatt_runner::{Data, class_sizes};
use rosenblatt_text::number::count;
use rosenblatt_text::phrase::{LONGEST_LIST, ROWS, Unit, and_list, comma_list, counted, percent};
use rosenblatt_text::{Lang, Message, Part, message, say};

use super::folds_fact;
use crate::Block;
use rosenblatt_runner::describe_options;

const FEATURES: Unit = ["feature", "features", "个特征"];
/// More names than this crowd the summary.
const FEATURES_NAMED: usize = 6;

/// What was read and which class is positive, with the settings if there is one run.
pub fn data_summary(data: &Data, options: Option<&Options>, lang: Lang) -> Block {
    let mut facts = data_facts(data, lang);
    facts.extend(
        options.map(|options| (lang.pick("Settings", "设置"), describe_options(options, lang))),
    );
    Block::Facts(facts)
}

/// The lines of the summary that are about the data.
pub fn data_facts(data: &Data, lang: Lang) -> Vec<(&'static str, String)> {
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
    if let Some((test, file)) =
        data.test.as_ref().and_then(|test| Some((test, test.file.as_ref()?)))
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
pub fn label_fact(place: &LabelPlace, lang: Lang) -> (&'static str, String) {
    let place = match place {
        LabelPlace::Column(column) => column_name(column).text(lang).into(),
        LabelPlace::File { name } => name.clone(),
        LabelPlace::Arguments => say!(lang, "one class an argument", "每个参数为一类"),
    };
    (lang.pick("Label", "标签"), place)
}

fn column_name(ColumnName { number, name }: &ColumnName) -> Message {
    match name {
        Some(name) => message!("column {number} ({name})", "第 {number} 列（{name}）"),
        None => message!("column {number}", "第 {number} 列"),
    }
}

/// One sentence for each note, but a single one for all the columns of words.
pub fn describe_notes(notes: &[Note], lang: Lang) -> Vec<String> {
    note_messages(notes).iter().map(|message| message.text(lang).into()).collect()
}

/// The same before a language is chosen, for a form that words the flags itself.
pub fn note_messages(notes: &[Note]) -> Vec<Message> {
    let mut one_hot = Vec::new();
    let mut sentences = notes.iter().filter_map(|note| describe(note, &mut one_hot)).collect_vec();
    if !one_hot.is_empty() {
        sentences.push(message!(
            "each category of {} became a 0/1 feature",
            "{}的每个取值各编码为一个 0/1 特征",
            all_of(&one_hot)
        ));
    }
    sentences
}

fn all_of(items: &[impl Part]) -> Message {
    let texts = |lang| items.iter().map(|it| it.to_message().text(lang).into()).collect_vec();
    Message::in_each(|lang| and_list(&texts(lang), lang))
}

fn so_many(amount: usize, unit: Unit) -> Message {
    Message::in_each(|lang| counted(amount as u64, unit, lang))
}

fn describe(note: &Note, one_hot: &mut Vec<Message>) -> Option<Message> {
    let values = |&values: &usize| so_many(values, ["value", "values", "个值"]);
    let rows = |&rows: &usize| so_many(rows, ROWS);
    Some(match note {
        Note::OneHot { column: words, .. } => {
            one_hot.push(words.name.as_ref().map_or_else(|| column_name(words), Message::verbatim));
            return None;
        }
        Note::SheetChosen { sheet, others } => message!(
            "read the sheet {sheet}, not {}; --sheet picks another",
            "读取了工作表 {sheet}，未读取 {}；可用 --sheet 另选",
            Message::in_each(|lang| comma_list(others, lang))
        ),
        Note::TotalsLeftOut { row } => {
            message!(
                "left out row {row} of the sheet, which holds totals",
                "工作表第 {row} 行是汇总行，已略去"
            )
        }
        Note::Encoding { name } => message!(
            "read the text as {name}; --encoding overrides this",
            "文本按 {name} 编码读取；可用 --encoding 指定"
        ),
        &Note::LinesPassedOver { above, comments, empty } => {
            let kinds = [
                (above, ["line above the table", "lines above the table", "行表格上方的文字"]),
                (comments, ["comment line", "comment lines", "行注释"]),
                (empty, ["empty line", "empty lines", "个空行"]),
            ];
            let found = kinds.into_iter().filter(|kind| kind.0 > 0);
            let found = found.map(|(lines, unit)| so_many(lines, unit)).collect_vec();
            message!("skipped {}", "跳过了 {}", all_of(&found))
        }
        Note::LinesJoined { lines } => message!(
            "quoted cells run on over {}",
            "带引号的单元格另占了 {}",
            so_many(*lines, ["more line", "more lines", "行"])
        ),
        Note::DecimalComma => {
            message!(
                "read commas as decimal marks; --decimal overrides this",
                "逗号按小数点读取；可用 --decimal 指定"
            )
        }
        Note::LabelGuessed { column: label } => message!(
            "took {} as the label; --label picks another",
            "以{}为类别标签；可用 --label 另选",
            column_name(label)
        ),
        Note::IdLeftOut { column: id } => message!(
            "left out {}, which is an id; --features keeps it",
            "{}是编号，未用作特征；可用 --features 保留",
            column_name(id)
        ),
        Note::SiblingLeftOut { column: other } => message!(
            "left out {}, which is one-hot with the label; --features keeps it",
            "{}与标签同属一组独热编码，未用作特征；可用 --features 保留",
            column_name(other)
        ),
        Note::EmptyLeftOut { column: empty } => {
            message!("left out {}, which is empty", "{}为空，已略去", column_name(empty))
        }
        Note::ConstantLeftOut { column: same } => {
            message!(
                "left out {}, which is the same word in every row",
                "{}在每一行都是同一个词，已略去",
                column_name(same)
            )
        }
        Note::Merged { column: merged, kept, spellings } => message!(
            "in {}, read {} as {kept}",
            "{}中的 {} 均按 {kept} 读取",
            column_name(merged),
            all_of(spellings)
        ),
        Note::MissingDropped { rows: dropped } => {
            message!("dropped {} with a missing value", "略去了含缺失值的 {}", rows(dropped))
        }
        Note::ZeroWeightDropped { rows: dropped } => {
            message!("dropped {} of weight 0", "略去了权重为 0 的 {}", rows(dropped))
        }
        Note::OtherClassesDropped { rows: dropped } => {
            message!("left out {} of other classes", "略去了属于其他类别的 {}", rows(dropped))
        }
        Note::UnseenCategory { column: words, example, rows: unseen } => message!(
            "in {}, {} had a category that the model never saw, such as {example}; it counts as \
             none",
            "{}中有 {}的取值是模型未见过的（如 {example}），按不属于任何已知取值处理",
            column_name(words),
            rows(unseen)
        ),
        Note::MissingFilled { values: filled } => message!(
            "filled {} with the training rows' median, or as the category ?",
            "填补了 {}：数值取训练样本的中位数，离散取值记为 ?",
            so_many(*filled, ["missing value", "missing values", "个缺失值"])
        ),
        Note::Rounded { values: rounded } => message!(
            "rounded {} to the 16 or so digits that a number holds",
            "有 {}位数过多，已舍入到约 16 位有效数字",
            values(rounded)
        ),
        &Note::Fractions { values: fractions, rounded } => {
            let fractions = so_many(fractions, ["fraction", "fractions", "个分数"]);
            match rounded {
                false => message!("read {}", "读入了 {}", fractions),
                true => message!(
                    "read {}; those like 1/3 are rounded, and any verdict is confirmed without \
                     rounding",
                    "读入了 {}；1/3 之类的分数经过舍入，可分性的判定已按精确值核对",
                    fractions
                ),
            }
        }
        Note::UnseenIndices { values: unseen } => message!(
            "passed over {} whose index the model never saw",
            "略去了 {}，模型未见过其下标",
            values(unseen)
        ),
    })
}
