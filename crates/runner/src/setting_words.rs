//! Settings in words.

use itertools::Itertools;
use rosenblatt::{Arithmetic, Decay, Keep, Multiclass, Options, Order, Rule, Ties};
use rosenblatt_text::number::{count, typeset};
use rosenblatt_text::{Lang, say};

use crate::Setting;
use rosenblatt_text::phrase::{PASSES, UPDATES, counted, vector};

/// The rule, start and step, and every other setting that is not at its default.
pub fn describe_options(options: &Options, lang: Lang) -> String {
    Setting::phrases(&notable(options).collect_vec(), options, lang)
}

/// A labelled line for the settings that every run has, if any are worth naming.
pub fn shared_settings(runs: &[Options], lang: Lang) -> Option<(&'static str, String)> {
    let (first, varying) = (runs.first()?, crate::varying(runs));
    let shared = notable(first).filter(|setting| !varying.contains(setting)).collect_vec();
    let title = if runs.len() == 1 {
        lang.pick("Settings", "设置")
    } else {
        lang.pick("Every run", "共同设置")
    };
    (!shared.is_empty()).then(|| (title, Setting::phrases(&shared, first, lang)))
}

fn notable(options: &Options) -> impl Iterator<Item = Setting> {
    [Setting::Rule, Setting::Init, Setting::Step]
        .into_iter()
        .chain(Setting::changed(options))
        .unique()
}

impl Setting {
    /// The heading of its column.
    pub fn title(self, lang: Lang) -> &'static str {
        let (english, chinese) = match self {
            Self::Rule => ("Rule", "修正方法"),
            Self::Init => ("Start", "初始权向量"),
            Self::Step => ("Step", "步长"),
            Self::Decay => ("Decay", "步长衰减"),
            Self::DecayRate => ("Decay rate", "衰减率"),
            Self::MinStep => ("Minimum step", "步长下限"),
            Self::Order => ("Order", "样本顺序"),
            Self::Restart => ("Restart", "从头重查"),
            Self::Seed => ("Seed", "随机种子"),
            Self::Ties => ("Ties", "零分样本"),
            Self::Margin => ("Margin", "余量"),
            Self::NoBias => ("Bias", "偏置"),
            Self::Arithmetic => ("Arithmetic", "运算方式"),
            Self::MaxUpdates => ("Update limit", "修正次数上限"),
            Self::MaxPasses => ("Pass limit", "轮数上限"),
            Self::Multiclass => ("Multiclass", "多类方法"),
            Self::Keep => ("Keep", "返回权向量"),
            Self::Standardize => ("Standardized", "标准化"),
            Self::Degree => ("Degree", "多项式次数"),
        };
        lang.pick(english, chinese)
    }

    /// Its value, under that heading.
    pub fn value(self, options: &Options, lang: Lang) -> String {
        let yes_or_no = |yes| if yes { lang.pick("yes", "是") } else { lang.pick("no", "否") };
        let limit = |limit: Option<u64>| limit.map_or(lang.pick("none", "无").into(), count);
        let chinese = match self {
            Self::Init if !options.init.is_empty() => return vector(&options.init),
            Self::Step if options.step.len() != 1 => return vector(&options.step),
            Self::Step => return typeset(&self.text(options)),
            Self::Restart => return yes_or_no(options.restart).into(),
            Self::NoBias => return yes_or_no(options.bias).into(),
            Self::Standardize => return yes_or_no(options.standardize).into(),
            Self::MaxUpdates => return limit(options.max_updates),
            Self::MaxPasses => return limit(options.max_passes),
            Self::DecayRate | Self::MinStep | Self::Seed | Self::Margin | Self::Degree => {
                return self.text(options);
            }
            Self::Init => "零向量",
            Self::Rule => match options.rule {
                Rule::Single => "单样本",
                Rule::Batch => "全样本",
            },
            Self::Decay => match options.decay {
                None => "无",
                Some(Decay::Exp) => "指数",
                Some(Decay::Inverse) => "倒数",
            },
            Self::Order => match options.order {
                Order::Forward => "正序",
                Order::Reverse => "逆序",
                Order::Shuffle => "每轮打乱",
                Order::ShuffleOnce => "打乱一次",
            },
            Self::Ties => match options.ties {
                Ties::Mistake => "错分",
                Ties::Positive => "正类",
                Ties::Negative => "负类",
            },
            Self::Arithmetic => match options.arithmetic {
                None => "自动",
                Some(Arithmetic::Exact) => "精确",
                Some(Arithmetic::Float) => "浮点",
            },
            Self::Multiclass => match options.multiclass {
                Multiclass::Rest => "一对其余",
                Multiclass::Top => "惩罚最高分类别",
                Multiclass::Rivals => "惩罚竞争类别",
                Multiclass::All => "惩罚其余所有类别",
            },
            Self::Keep => match options.keep {
                None => "自动",
                Some(Keep::Last) => "最后",
                Some(Keep::Best) => "最优",
                Some(Keep::Average) => "平均",
            },
        };
        lang.pick(self.text(options), chinese.into())
    }

    /// Its value as part of a sentence: "step 0.2".
    pub fn phrase(self, options: &Options, lang: Lang) -> String {
        let value = self.value(options, lang);
        let (english, chinese) = match self {
            Self::Rule if options.rule == Rule::Single => ("single-sample rule", "单样本修正法"),
            Self::Rule => ("batch rule", "全样本修正法"),
            Self::Init if options.init.is_empty() => ("zero start", "零初始权向量"),
            Self::Decay => match options.decay {
                None => ("a constant step", "步长不衰减"),
                Some(Decay::Exp) => ("exponential decay", "步长按指数衰减"),
                Some(Decay::Inverse) => ("decay as 1/k", "步长按 1/k 衰减"),
            },
            Self::Restart if options.restart => ("restart after each update", "每次修正后从头检查"),
            Self::Restart => ("no restart", "修正后继续检查"),
            Self::NoBias if options.bias => ("a bias", "有偏置"),
            Self::NoBias => ("no bias", "无偏置"),
            Self::Standardize if options.standardize => ("standardized features", "特征标准化"),
            Self::Standardize => ("raw features", "原始特征"),
            Self::Arithmetic if options.arithmetic.is_none() => ("default arithmetic", "默认运算"),
            Self::Arithmetic => return say!(lang, "{value} arithmetic", "{value}运算"),
            Self::Keep => match options.keep {
                None => ("the default choice of weights", "自动选择返回的权向量"),
                Some(Keep::Last) => ("the last weights", "返回最后的权向量"),
                Some(Keep::Best) => ("the best weights (pocket)", "返回最优权向量（口袋算法）"),
                Some(Keep::Average) => ("the mean weights", "返回平均权向量"),
            },
            Self::Order if options.order == Order::Shuffle => {
                ("a shuffle for each pass", "每轮打乱顺序")
            }
            Self::Order if options.order == Order::ShuffleOnce => ("one shuffle", "只打乱一次顺序"),
            Self::Order => return say!(lang, "{value} order", "{value}"),
            Self::Ties => return say!(lang, "ties as {value}", "零分样本算作{value}"),
            Self::MaxUpdates | Self::MaxPasses => {
                let limit = match self {
                    Self::MaxUpdates => {
                        options.max_updates.map(|most| counted(most, UPDATES, lang))
                    }
                    _ => options.max_passes.map(|most| counted(most, PASSES, lang)),
                };
                match limit {
                    Some(limit) => return say!(lang, "at most {limit}", "至多 {limit}"),
                    None => ("no limit", "不设上限"),
                }
            }
            _ => return format!("{} {value}", self.title(lang).to_lowercase()),
        };
        lang.pick(english, chinese).into()
    }

    /// The phrases of several settings, as a list.
    pub fn phrases(settings: &[Self], options: &Options, lang: Lang) -> String {
        settings.iter().map(|setting| setting.phrase(options, lang)).join(lang.pick(", ", "，"))
    }
}
