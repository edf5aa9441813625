//! The table of data options.

use rosenblatt_text::Lang;

use super::Words;
use super::value::{number, switch, whole};
use crate::DataRequest;

/// One choice about the data.
#[derive(Debug)]
pub struct DataSetting {
    /// Its flag without the dashes.
    pub name: &'static str,
    pub takes: Takes,
    /// Whether its value may begin with a minus sign, as a label often does.
    pub may_be_negative: bool,
    /// The commands that have its flag; `play` has it among its reading options.
    pub commands: &'static [&'static str],
    /// Its section of the help.
    pub heading: Words,
    /// What stands for its value in the help.
    pub placeholder: &'static str,
    pub help: Words,
    /// The label of its field in a form.
    pub label: Words,
    /// The values that a form offers, as typed and in Chinese.
    pub choices: &'static [Words],
    /// What a refusal says that it must be.
    pub(crate) legal: Words,
    /// Stores one value, or one item of a list. `None` refuses it.
    pub(crate) store: fn(&mut DataRequest, &str) -> Option<()>,
}

/// What follows a [`DataSetting`]'s flag.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Takes {
    /// Nothing, or `=yes` or `=no`.
    Nothing,
    One,
    /// Items with commas between them, which add to any given before.
    List,
}

impl DataSetting {
    /// The setting of this name.
    pub fn named(name: &str) -> Option<&'static Self> {
        DATA_SETTINGS.iter().find(|setting| setting.name == name)
    }

    /// How a form shows the choice that is typed as `word`.
    pub(crate) fn choice(&self, word: &str, lang: Lang) -> Option<&'static str> {
        self.choices.iter().find(|[typed, _]| *typed == word).map(|&words| lang.of(words))
    }
}

impl PartialEq for DataSetting {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

/// For an option that a model cannot settle, since it is about the file in hand.
const ALL: &[&str] = &["train", "sweep", "plot", "report", "check", "play", "predict"];
/// The same, if it names a file, which the playground must never open.
const WITH_FILES: &[&str] = &["train", "sweep", "plot", "report", "check", "predict"];
/// For an option that has no bearing on a verdict.
const TRAINERS: &[&str] = &["train", "sweep", "plot", "report"];

/// What an entry about the samples has unless it says otherwise.
const DATA: DataSetting = DataSetting {
    name: "",
    takes: Takes::One,
    may_be_negative: false,
    commands: &["train", "sweep", "plot", "report", "check", "play"],
    heading: ["Data", "数据"],
    placeholder: "NAME",
    help: ["", ""],
    label: ["", ""],
    choices: &[],
    legal: ["yes or no", " yes 或 no"],
    store: |_, _| None,
};
/// The same for an entry that takes columns, and for one about how the file was saved.
const COLUMNS: DataSetting = DataSetting { takes: Takes::List, placeholder: "COLS", ..DATA };
const FILE: DataSetting = DataSetting {
    commands: ALL,
    heading: ["File (each is worked out if not given)", "文件（未指定时自动判断）"],
    ..DATA
};

/// Every data option.
pub static DATA_SETTINGS: &[DataSetting] = &[
    DataSetting {
        name: "label",
        label: ["Label column", "标签列"],
        commands: ALL,
        placeholder: "COL",
        help: [
            "The column of classes, by name or by number from 1",
            "类别所在的列：列名，或从 1 起的列号",
        ],
        store: |it, text| put(&mut it.read.label, Some(text.into())),
        ..DATA
    },
    DataSetting {
        name: "labels",
        label: ["Label file", "标签文件"],
        commands: WITH_FILES,
        placeholder: "FILE",
        help: [
            "The labels, one a row, if they are in a file of their own",
            "单独存放的类别标签文件，每行一个",
        ],
        store: |it, text| put(&mut it.read.labels, Some(text.into())),
        ..DATA
    },
    DataSetting {
        name: "transpose",
        label: ["Samples are columns", "每列一个样本"],
        takes: Takes::Nothing,
        commands: ALL,
        help: ["The samples are columns, not rows", "每一列（而非每一行）是一个样本"],
        store: |it, text| put(&mut it.read.transpose, switch(text)?),
        ..DATA
    },
    DataSetting {
        name: "features",
        label: ["Feature columns", "特征列"],
        commands: ALL,
        help: ["Use only these columns: width,height or 2-5", "只用这些列，如 width,height 或 2-5"],
        store: |it, text| push(&mut it.read.features, text.into()),
        ..COLUMNS
    },
    DataSetting {
        name: "ignore",
        label: ["Ignored columns", "不用的列"],
        commands: ALL,
        help: ["Leave these columns out", "不用这些列"],
        store: |it, text| push(&mut it.read.ignore, text.into()),
        ..COLUMNS
    },
    DataSetting {
        name: "positive",
        label: ["Positive class", "正类"],
        may_be_negative: true,
        placeholder: "LABEL",
        help: ["The positive class; all others are negative", "正类；其余各类都是负类"],
        store: |it, text| put(&mut it.read.positive, Some(text.into())),
        ..DATA
    },
    DataSetting {
        name: "classes",
        label: ["Classes to use", "选用的类别"],
        may_be_negative: true,
        takes: Takes::List,
        placeholder: "A,B",
        help: ["Use only the rows of these classes", "只用这些类别的样本"],
        store: |it, text| push(&mut it.read.classes, text.into()),
        ..DATA
    },
    DataSetting {
        name: "categorical",
        label: ["Category columns", "离散取值列"],
        help: ["Treat these columns' numbers as categories", "把这些列的数值当作离散取值"],
        store: |it, text| push(&mut it.read.categorical, text.into()),
        ..COLUMNS
    },
    DataSetting {
        name: "keep-case",
        label: ["Keep case", "区分大小写"],
        takes: Takes::Nothing,
        help: [
            "Tell apart labels and categories that differ only in case",
            "类别和离散取值区分大小写",
        ],
        store: |it, text| put(&mut it.read.keep_case, switch(text)?),
        ..DATA
    },
    DataSetting {
        name: "missing",
        label: ["Missing values", "缺失值"],
        choices: &[["refuse", "报错"], ["drop", "略去该行"], ["fill", "填补"]],
        commands: ALL,
        placeholder: "refuse|drop|fill",
        help: [
            "What to do with a row that lacks a value; fill uses the column's median [default: refuse]",
            "如何处理含缺失值的行；fill 以该列的中位数填补 [默认：refuse]",
        ],
        legal: ["refuse, drop or fill", " refuse、drop 或 fill"],
        store: |it, text| put(&mut it.read.missing, text.parse().ok()?),
        ..DATA
    },
    DataSetting {
        name: "na",
        label: ["Words for missing", "缺失值的写法"],
        may_be_negative: true,
        takes: Takes::List,
        commands: ALL,
        placeholder: "WORDS",
        help: [
            "More spellings of a missing value, such as none,-999",
            "缺失值的其他写法，如 none,-999",
        ],
        store: |it, text| push(&mut it.read.na, text.into()),
        ..DATA
    },
    DataSetting {
        name: "sheet",
        label: ["Sheet", "工作表"],
        help: ["The sheet of a workbook, by name or by number", "工作表的名称或序号"],
        store: |it, text| put(&mut it.read.sheet, Some(text.into())),
        ..FILE
    },
    DataSetting {
        name: "encoding",
        label: ["Encoding", "文本编码"],
        help: ["The text encoding, such as gbk or utf-16le", "文本编码，如 gbk 或 utf-16le"],
        store: |it, text| put(&mut it.read.encoding, Some(text.into())),
        ..FILE
    },
    DataSetting {
        name: "delimiter",
        label: ["Delimiter", "分隔符"],
        choices: &[
            ["comma", "逗号"],
            ["semicolon", "分号"],
            ["tab", "制表符"],
            ["space", "空格"],
            ["|", "竖线"],
        ],
        placeholder: "D",
        help: ["What separates the cells, such as comma, tab or |", "分隔符，如 comma、tab 或 |"],
        legal: [
            "comma, semicolon, tab, space or a mark such as |",
            " comma、semicolon、tab、space，或 | 之类的符号",
        ],
        store: |it, text| put(&mut it.read.delimiter, Some(text.parse().ok()?)),
        ..FILE
    },
    DataSetting {
        name: "decimal",
        label: ["Decimal mark", "小数点"],
        choices: &[["point", "点"], ["comma", "逗号"]],
        placeholder: "point|comma",
        help: ["The decimal mark", "小数点的写法"],
        legal: ["point or comma", " point 或 comma"],
        store: |it, text| put(&mut it.read.decimal, Some(text.parse().ok()?)),
        ..FILE
    },
    DataSetting {
        name: "header",
        label: ["Header", "表头"],
        choices: &[["yes", "有"], ["no", "无"]],
        placeholder: "yes|no",
        help: ["Whether the first row names the columns", "第一行是否为列名"],
        store: |it, text| put(&mut it.read.header, Some(switch(text)?)),
        ..FILE
    },
    DataSetting {
        name: "skip",
        label: ["Lines to skip", "跳过的行数"],
        placeholder: "N",
        help: ["Lines to pass over before the table", "表格之前要跳过的行数"],
        legal: ["a number of lines", "行数（非负整数）"],
        store: |it, text| put(&mut it.read.skip, whole(text)?.try_into().ok()?),
        ..FILE
    },
    DataSetting {
        name: "first-index",
        label: ["First index", "起始下标"],
        choices: &[["0", "0"], ["1", "1"]],
        placeholder: "0|1",
        help: ["The LIBSVM index of the first feature", "LIBSVM 文件中第一个特征的下标"],
        legal: ["0 or 1", " 0 或 1"],
        store: |it, text| {
            put(&mut it.read.first_index, Some(text.parse().ok().filter(|&it| it < 2)?))
        },
        ..FILE
    },
    DataSetting {
        name: "weight",
        label: ["Weight column", "权重列"],
        commands: &["train", "sweep", "plot", "report", "check"],
        placeholder: "COL",
        help: ["The column of sample weights", "样本权重所在的列"],
        store: |it, text| put(&mut it.read.weight, Some(text.into())),
        ..DATA
    },
    DataSetting {
        name: "class-weight",
        label: ["Class weights", "类别权重"],
        may_be_negative: true,
        takes: Takes::List,
        commands: TRAINERS,
        placeholder: "balanced|A=W,..",
        help: ["Scale the corrections of each class", "各类别修正量的倍数"],
        legal: [
            "`balanced`, or labels with weights such as yes=5,no=1",
            " `balanced`，或各类别的权重，如 yes=5,no=1",
        ],
        store: |it, text| match text.rsplit_once(['=', ':', '＝', '：']) {
            None => (text == "balanced").then(|| it.balanced = true),
            Some((class, weight)) => {
                let weight = number(weight).filter(|&weight| weight >= 0.0)?;
                push(&mut it.class_weights, (class.trim().into(), weight))
            }
        },
        ..DATA
    },
    DataSetting {
        name: "test",
        label: ["Test file", "测试文件"],
        commands: TRAINERS,
        placeholder: "FILE",
        help: ["Report the accuracy on this file", "报告在此文件上的正确率"],
        store: |it, text| put(&mut it.test, Some(text.into())),
        ..DATA
    },
    DataSetting {
        name: "test-labels",
        label: ["Test labels", "测试标签文件"],
        commands: TRAINERS,
        placeholder: "FILE",
        help: [
            "The labels of --test, if they are in a file of their own",
            "--test 单独存放的类别标签文件",
        ],
        store: |it, text| put(&mut it.test_labels, Some(text.into())),
        ..DATA
    },
    DataSetting {
        name: "holdout",
        label: ["Share held out", "留出比例"],
        may_be_negative: true,
        commands: TRAINERS,
        placeholder: "F",
        help: [
            "Report the accuracy on this share of each class, such as 0.25, kept out of training",
            "从各类中留出这一比例（如 0.25）不参与训练，并报告在其上的正确率",
        ],
        legal: ["between 0 and 1, such as 0.25", " 0 与 1 之间的数，如 0.25"],
        store: |it, text| put(&mut it.holdout, Some(share(text)?)),
        ..DATA
    },
    DataSetting {
        name: "cv",
        label: ["Folds", "交叉验证折数"],
        may_be_negative: true,
        commands: &["train", "sweep", "report"],
        placeholder: "K",
        help: [
            "Report the accuracy of cross-validation on K folds, each with its share of every class",
            "报告分层 K 折交叉验证的正确率",
        ],
        legal: ["a number of folds, 2 or more", "折数（不小于 2 的整数）"],
        store: |it, text| {
            put(&mut it.folds, Some(whole(text).filter(|&it| it > 1)?.try_into().ok()?))
        },
        ..DATA
    },
];

fn put<T>(field: &mut T, value: T) -> Option<()> {
    *field = value;
    Some(())
}

fn push<T>(list: &mut Vec<T>, item: T) -> Option<()> {
    list.push(item);
    Some(())
}

/// `0.25` or `25%`.
fn share(text: &str) -> Option<f64> {
    let share = text.strip_suffix('%').map_or(number(text), |rest| Some(number(rest)? / 100.0));
    share.filter(|&share| 0.0 < share && share < 1.0)
}
