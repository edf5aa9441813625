//! What the reader decided or left out.

use itertools::Itertools;
use rosenblatt_input::{ColumnName, Note};
use rosenblatt_text::phrase::{ROWS, Unit, and_list, comma_list, counted};
use rosenblatt_text::{Lang, Message, Part, message};

pub fn column_name(ColumnName { number, name }: &ColumnName) -> Message {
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
        Note::TotalsLeftOut { row } => message!(
            "left out row {row} of the sheet, which holds totals",
            "工作表第 {row} 行是汇总行，已略去"
        ),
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
        Note::DecimalComma => message!(
            "read commas as decimal marks; --decimal overrides this",
            "逗号按小数点读取；可用 --decimal 指定"
        ),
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
        Note::ConstantLeftOut { column: same } => message!(
            "left out {}, which is the same word in every row",
            "{}在每一行都是同一个词，已略去",
            column_name(same)
        ),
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
