//! The table that compares trials.

use itertools::Itertools;
use rosenblatt::{Options, Question, Source};
use rosenblatt_runner::record::working::in_written_order;
use rosenblatt_runner::{Data, Measure, Setting, Shape, Spread, Trial, Value, shared_settings};
use rosenblatt_text::Lang;
use rosenblatt_text::phrase::vector;
use rosenblatt_text::table::{Cell, Column, Format, Table};

use crate::summary::SD;
use crate::words::{
    TEST_ACCURACY, WEIGHTS_FROM, count_cells, count_columns, is_surprising, outcome_label,
    source_label,
};
use crate::{Fact, Narrator};

type Filler = Box<dyn Fn(&Data, &Trial) -> Cell + Sync>;

/// The settings that vary, the outcome, the counts and the weights. The columns are chosen before
/// any run is made, so that rows can be written as they come.
pub struct Comparison {
    pub columns: Vec<Column>,
    fillers: Vec<Filler>,
}

/// The columns that only some tables have.
#[derive(Debug, Clone, Copy)]
pub struct Extras {
    /// Every weight, for CSV.
    pub weights: bool,
    pub folds: bool,
}

impl Comparison {
    /// For these runs on each of these sets.
    pub fn new(
        sets: &[&Data],
        runs: &[&Options],
        extras: Extras,
        format: Format,
        lang: Lang,
    ) -> Self {
        let csv = format == Format::Csv;
        let lang = if csv { Lang::En } else { lang };
        let heading = |words, field| Column::text(lang.of(words)).in_csv([field]);
        let mut it = Self { columns: Vec::new(), fillers: Vec::new() };
        if sets.len() > 1 {
            it.add(heading(["Data", "数据"], "data"), |data, _| Cell::from(&data.name));
        }
        for setting in Setting::varying(runs.iter().copied()) {
            let column = setting_column(setting, lang);
            it.add(column, move |_, trial| setting_cell(setting, &trial.as_run(), csv, lang));
        }
        if csv {
            it.add(Column::text("outcome"), |_, trial| trial.run.outcome.to_string().into());
            it.add(Column::text("finished_by"), |_, it| it.run.finished_by.to_string().into());
        } else {
            it.add(heading(["Outcome", "结果"], "outcome"), move |_, Trial { run, .. }| {
                outcome_label(&run.parts, lang).into()
            });
        }
        for (place, column) in count_columns(lang).into_iter().enumerate() {
            it.add(column, move |_, trial| count_cells(trial.run.counts)[place].clone());
        }
        let errors = Column::number(lang.pick("Errors", "错误数")).in_csv(["errors"]);
        it.add(errors, |_, trial| Cell::Count(trial.run.errors as u64));
        if sets.iter().any(|data| data.test.is_some() || data.holdout.is_some()) {
            it.add(Column::number(lang.of(TEST_ACCURACY)).in_csv(["test_accuracy"]), |_, trial| {
                trial.test.as_ref().map_or("".into(), |test| Cell::Share(test.accuracy()))
            });
        }
        if extras.folds {
            let measure = Measure::CvAccuracy;
            let share = |part: fn(Spread) -> f64| {
                move |_: &Data, trial: &Trial| {
                    trial.cv.as_ref().map_or("".into(), |cv| Cell::Share(part(cv.spread())))
                }
            };
            let mean = Column::number(lang.of(measure.label())).in_csv([measure.key()]);
            it.add(mean, share(|it| it.mean));
            it.add(Column::number(lang.of(SD)).in_csv(["cv_sd"]), share(|it| it.sd));
        }
        if csv && extras.weights {
            let weighted = runs.iter().filter(|options| !options.weighs_rows());
            let degree = weighted.map(|options| options.degree).max().unwrap_or(1);
            let widest = Question { bias: runs.iter().any(|options| options.bias), degree };
            it.add(weight_columns(sets, widest), move |data, trial| {
                padded_weights(data, trial, widest)
            });
        } else if !csv && sets.iter().all(|data| data.samples.classes() == 2) {
            it.add(Column::text(lang.pick("Weights", "权向量")), |_, trial| {
                let weights = in_written_order(trial.run.weights().to_vec(), &trial.options);
                if trial.options.weighs_rows() {
                    format!("α = {}", vector(&trial.run.parts[0].alpha)).into()
                } else if trial.needs_all_digits {
                    Cell::WholeVector(weights)
                } else {
                    Cell::Vector(weights)
                }
            });
        }
        it.add(heading(WEIGHTS_FROM, "weights_from"), move |_, trial| sources(trial, csv, lang));
        it
    }

    fn add(&mut self, column: Column, filler: impl Fn(&Data, &Trial) -> Cell + Sync + 'static) {
        self.columns.push(column);
        self.fillers.push(Box::new(filler));
    }

    /// The cells of one trial.
    pub fn row(&self, data: &Data, trial: &Trial) -> Vec<Cell> {
        self.fillers.iter().map(|fill| fill(data, trial)).collect()
    }
}

/// The whole table of finished trials.
pub fn compare(trials: &[(&Data, &Trial)], format: Format, lang: Lang) -> Table {
    let sets = trials.iter().map(|(data, _)| *data).unique_by(|data| &data.name).collect_vec();
    let runs = trials.iter().map(|(_, trial)| &trial.options).collect_vec();
    let extras = Extras {
        weights: trials.iter().all(|(_, trial)| trial.weights().is_some()),
        folds: trials.iter().any(|(_, trial)| trial.cv.is_some()),
    };
    let comparison = Comparison::new(&sets, &runs, extras, format, lang);
    let rows = trials.iter().map(|(data, trial)| comparison.row(data, trial)).collect_vec();
    let mut table = Table::new(comparison.columns, rows);
    if format != Format::Csv && !trials.iter().any(|(_, trial)| is_surprising(trial)) {
        table.remove("weights_from");
    }
    table
}

pub(crate) fn setting_column(setting: &Setting, lang: Lang) -> Column {
    let column = if setting.shape == Shape::Whole { Column::number } else { Column::text };
    column(lang.of(setting.label)).in_csv([setting.name.replace('-', "_")])
}

pub(crate) fn setting_cell(setting: &Setting, options: &Options, csv: bool, lang: Lang) -> Cell {
    match setting.get(options) {
        _ if !setting.is_taken(options) => if csv { "" } else { "–" }.into(),
        Value::Numbers(numbers) if numbers.len() == 1 => Cell::Number(numbers[0]),
        Value::Numbers(_) if csv => format!("({})", setting.text(options)).into(),
        Value::Numbers(numbers) => Cell::Vector(numbers.into()),
        _ if csv => setting.text(options).into(),
        _ => setting.value(options, lang).into(),
    }
}

fn sources(Trial { run, options, .. }: &Trial, csv: bool, lang: Lang) -> Cell {
    let sources = run.parts.iter().map(|part| part.source);
    let word =
        |it: Source| if csv { it.to_string() } else { source_label(it, options, lang).into() };
    sources.map(word).unique().join(if csv { " " } else { lang.pick(", ", "、") }).into()
}

/// A heading for each weight of each class, or for several sets a number.
fn weight_columns(sets: &[&Data], widest: Question) -> Column {
    let terms = |data| Narrator::of(data, Lang::En).terms(widest);
    let lists = |data: &Data| Some(data.samples.classes()).filter(|&it| it > 2).unwrap_or(1);
    let [data] = *sets else {
        let most = sets.iter().map(|data| lists(data) * terms(data).len()).max().unwrap_or(0);
        return Column::text("weights").in_csv((0..most).map(|index| format!("a{index}")));
    };
    let terms = terms(data);
    let name = |(class, index)| match lists(data) {
        1 => terms.name(index),
        _ => format!("{}: {}", data.names.class(class), terms.name(index)),
    };
    Column::text("weights").in_csv((0..lists(data)).cartesian_product(0..terms.len()).map(name))
}

/// The weights with a zero for each term of `widest` that the trial lacks.
fn padded_weights(data: &Data, trial: &Trial, widest: Question) -> Cell {
    let width = Narrator::of(data, Lang::En).terms(widest).len();
    if trial.options.weighs_rows() {
        return "".into();
    }
    let mut all = Vec::new();
    for list in trial.run.model.weights() {
        let end = all.len() + width;
        all.extend((widest.bias && !trial.options.bias).then_some(0.0));
        all.extend(list);
        all.resize(end, 0.0);
    }
    Cell::Vector(all)
}

/// A labelled line for the settings that every run has, if any are worth naming.
pub fn settings_fact(first: &Options, runs: &[Options], lang: Lang) -> Option<Fact> {
    let shared = shared_settings(first, &Setting::varying(runs), lang);
    let title =
        if runs.len() == 1 { ["Settings", "设置"] } else { ["Every run", "共同设置"] };
    (!shared.is_empty()).then(|| (lang.of(title), shared))
}
