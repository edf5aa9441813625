//! A trial in words, and the table that compares several.

use itertools::Itertools;
use rosenblatt::{Options, Outcome, Question, Run};
use rosenblatt_runner::{Data, Setting, Shape, Trial, Value, shared_settings};
use rosenblatt_text::number::count;
use rosenblatt_text::phrase::percent;
use rosenblatt_text::{Lang, say};

use crate::table::{Cell, Column, Format, Table};
use crate::words::{accuracy, confusion_blocks, count_cells, count_columns, outcome_label};
use crate::{Block, Narrator};

/// The result in words.
pub fn trial_blocks(trial: &Trial, data: &Data, lang: Lang) -> Vec<Block> {
    let accuracy = trial.test.as_ref().map(|test| (test_title(lang), accuracy(test, lang)));
    let mut blocks = Narrator::of(data, lang).run(&trial.run, &trial.options, accuracy);
    if let Some(test) = &trial.test {
        blocks
            .push(Block::Paragraph(lang.pick("On the test rows:", "测试集上的混淆矩阵：").into()));
        blocks.extend(confusion_blocks(test, lang));
    }
    blocks
}

fn test_title(lang: Lang) -> &'static str {
    lang.pick("Test accuracy", "测试正确率")
}

/// The means over trials that differ only in their seed.
pub fn mean_of_trials<'a>(
    trials: impl IntoIterator<Item = &'a Trial>,
    lang: Lang,
) -> Option<String> {
    let trials = trials.into_iter().collect_vec();
    let interrupted = trials.iter().any(|trial| trial.run.outcome == Outcome::Stopped);
    if interrupted
        || Setting::varying(trials.iter().map(|trial| &trial.options))
            .iter()
            .map(|it| it.name)
            .ne(["seed"])
    {
        return None;
    }
    let mean = |of: fn(&Trial) -> Option<f64>| {
        Some(trials.iter().map(|trial| of(trial)).sum::<Option<f64>>()? / trials.len() as f64)
    };
    let updates = mean(|trial| Some(trial.run.counts.updates as f64))?;
    let (seeds, errors) =
        (count(trials.len() as u64), mean(|trial| Some(trial.run.errors as f64))?);
    let tested = mean(|trial| Some(trial.test.as_ref()?.accuracy()))
        .map_or(String::new(), |share| {
            say!(lang, ", test accuracy {}", "，测试正确率 {}", percent(share))
        });
    Some(say!(
        lang,
        "Mean over {seeds} seeds: {updates:.1} updates, {errors:.1} errors{tested}.",
        "{seeds} 个随机种子的平均值：修正 {updates:.1} 次，错误 {errors:.1} 个{tested}。"
    ))
}

/// One row for each trial: the settings that vary, the outcome, the counts and the weights.
pub fn compare(trials: &[(&Data, &Trial)], format: Format, lang: Lang) -> Table {
    let lang = if format == Format::Csv { Lang::En } else { lang };
    let mut table = Table::new(Vec::new(), trials.iter().map(|_| Vec::new()));
    let mut add = |column: Column, cell: &dyn Fn(&Data, &Trial) -> Cell| {
        table.columns.push(column);
        table
            .rows
            .iter_mut()
            .zip(trials)
            .for_each(|(row, (data, trial))| row.push(cell(data, trial)));
    };
    let one_set = trials.iter().map(|(data, _)| &data.name).all_equal();
    if !one_set {
        add(Column::text(lang.pick("Data", "数据")).in_csv(["data"]), &|data, _| {
            Cell::from(&data.name)
        });
    }
    for setting in Setting::varying(trials.iter().map(|(_, trial)| &trial.options)) {
        let column = if setting.shape == Shape::Whole { Column::number } else { Column::text };
        let column = column(lang.of(setting.label)).in_csv([setting.name.replace('-', "_")]);
        add(column, &|_, trial| setting_cell(setting, &trial.as_run(), format, lang));
    }
    if format == Format::Csv {
        add(Column::text("outcome"), &|_, trial| trial.run.outcome.to_string().into());
        add(Column::text("finished_by"), &|_, trial| trial.run.finished_by.to_string().into());
    } else {
        let outcome = |run: &Run| outcome_label(run.outcome, run.finished_by, lang).into();
        add(Column::text(lang.pick("Outcome", "结果")).in_csv(["outcome"]), &|_, trial| {
            outcome(&trial.run)
        });
    }
    for (place, column) in count_columns(lang).into_iter().enumerate() {
        add(column, &|_, trial| count_cells(trial.run.counts)[place].clone());
    }
    let errors = Column::number(lang.pick("Errors", "错误数")).in_csv(["errors"]);
    add(errors, &|_, trial| Cell::Count(trial.run.errors as u64));
    if trials.iter().any(|(_, trial)| trial.test.is_some()) {
        add(Column::number(test_title(lang)).in_csv(["test_accuracy"]), &|_, trial| {
            trial.test.as_ref().map_or("".into(), |test| Cell::Share(test.accuracy()))
        });
    }
    if format == Format::Csv {
        let (names, widest) = weight_names(trials, one_set);
        add(Column::text("weights").in_csv(names), &|data, trial| {
            padded_weights(data, trial, widest)
        });
    } else if trials.iter().all(|(data, _)| data.samples.classes() == 2) {
        add(Column::text(lang.pick("Weights", "权向量")), &|_, trial| match trial.delicate {
            true => Cell::WholeVector(trial.run.weights().to_vec()),
            false => Cell::Vector(trial.run.weights().to_vec()),
        });
    }
    let by_solver = |trial: &Trial| {
        trial.run.parts.iter().any(|part| part.source == rosenblatt::Source::Solver)
    };
    if trials.iter().any(|(_, trial)| by_solver(trial) && trial.run.outcome != Outcome::Separated) {
        add(
            Column::text(lang.pick("Weights from", "权向量来源")).in_csv(["weights_from"]),
            &|_, trial| {
                if by_solver(trial) {
                    lang.pick("solver", "求解器")
                } else {
                    lang.pick("perceptron", "感知器")
                }
                .into()
            },
        );
    }
    table
}

fn setting_cell(setting: &Setting, options: &Options, format: Format, lang: Lang) -> Cell {
    match (setting.get(options), format) {
        (Value::Numbers(numbers), _) if numbers.len() == 1 => Cell::Number(numbers[0]),
        (Value::Numbers(_), Format::Csv) => format!("({})", setting.text(options)).into(),
        (Value::Numbers(numbers), _) => Cell::Vector(numbers.into()),
        (_, Format::Csv) => setting.text(options).into(),
        _ => setting.value(options, lang).into(),
    }
}

/// A labelled line for the settings that every run has, if any are worth naming.
pub fn settings_fact(runs: &[Options], lang: Lang) -> Option<(&'static str, String)> {
    let shared = shared_settings(runs.first()?, &Setting::varying(runs), lang);
    let title =
        if runs.len() == 1 { ["Settings", "设置"] } else { ["Every run", "共同设置"] };
    (!shared.is_empty()).then(|| (lang.of(title), shared))
}

/// Headings for the weights of every trial, and the terms that they cover.
fn weight_names(trials: &[(&Data, &Trial)], one_set: bool) -> (Vec<String>, Question) {
    let all = || trials.iter().map(|(_, trial)| &trial.options);
    let degree = all().map(|options| options.degree).max().unwrap_or(1);
    let widest = Question { bias: all().any(|options| options.bias), degree };
    let names = |data: &Data| {
        let terms = Narrator::of(data, Lang::En).terms(widest);
        let classes = Some(&data.names.classes[..]).filter(|classes| classes.len() > 2);
        let prefixes = classes.map_or(vec![String::new()], |all| {
            all.iter().map(|class| format!("{class}: ")).collect()
        });
        let name = |(prefix, index)| format!("{prefix}{}", terms.name(index));
        prefixes.iter().cartesian_product(0..terms.len()).map(name).collect_vec()
    };
    let sets = trials.iter().map(|(data, _)| *data).unique_by(|data| &data.name);
    let longest = sets.map(names).max_by_key(Vec::len).unwrap_or_default();
    (
        if one_set {
            longest
        } else {
            (0..longest.len()).map(|index| format!("a{index}")).collect()
        },
        widest,
    )
}

/// The weights with a zero for each term of `widest` that the trial lacks.
fn padded_weights(data: &Data, trial: &Trial, widest: Question) -> Cell {
    let width = Narrator::of(data, Lang::En).terms(widest).len();
    let mut all = Vec::new();
    for list in trial.run.model.weights() {
        let end = all.len() + width;
        all.extend((widest.bias && !trial.options.bias).then_some(0.0));
        all.extend(list);
        all.resize(end, 0.0);
    }
    Cell::Vector(all)
}
