//! Statistics in words and tables: the means over seeds, their histogram, and the best setting.

use std::collections::HashSet;

use itertools::Itertools;
use rosenblatt_figures::Figure;
use rosenblatt_runner::{
    Best, Data, Group, Histogram, Measure, Reading, Spread, Statistics, Trial, Words,
};
use rosenblatt_text::number::{count, exact, round};
use rosenblatt_text::phrase::{ERRORS, LONGEST_LIST, UPDATES, capitalized, counted};
use rosenblatt_text::{Lang, say};

use crate::Block;
use crate::comparison::{setting_cell, setting_column};
use crate::table::{Cell, Column, Format, Table};

pub(crate) const SD: Words = ["SD", "标准差"];
/// More runs over seeds than this are listed only on request.
const MOST_RUNS_LISTED: usize = 20;
/// A terminal has room for so many settings side by side, and for bars of this length in all.
const SETTINGS_ACROSS: usize = 2;
const BAR_ROOM: usize = 48;

/// What the runs of a sweep or an experiment come to.
#[derive(Debug, Clone)]
pub struct Summary {
    pub statistics: Statistics,
    /// Absent unless the seeds change some measure, or one was asked for.
    pub histogram: Option<Histogram>,
    lang: Lang,
}

impl Summary {
    /// With the histogram of `measure`, or else of the one that tells most.
    pub fn new(statistics: Statistics, measure: Option<Measure>, lang: Lang) -> Self {
        let measure = measure.or(statistics.telling_measure());
        Self { histogram: measure.and_then(|it| statistics.histogram(it)), statistics, lang }
    }

    /// Of a study's trials, if they repeat over seeds or have folds.
    pub(crate) fn of_study(trials: &[(&Data, &Trial)], lang: Lang) -> Option<Self> {
        let readings = trials.iter().map(|(data, trial)| Reading::new(data, trial));
        let statistics: Statistics = readings.collect();
        let has_folds = trials.iter().any(|(_, trial)| trial.cv.is_some());
        (has_folds || statistics.is_over_seeds()).then(|| Self::new(statistics, None, lang))
    }

    /// Whether there are means of several settings, which one sentence cannot give.
    pub fn has_means_to_compare(&self) -> bool {
        self.statistics.is_over_seeds() && self.statistics.groups.len() > 1
    }

    /// Whether the means should stand in for a table of the runs.
    pub fn replaces_runs(&self) -> bool {
        self.statistics.is_over_seeds() && self.statistics.runs() > MOST_RUNS_LISTED
    }

    /// One row for each setting. CSV has more of each spread, and says which rows are the best.
    pub fn table(&self, format: Format) -> Table {
        let (statistics, csv) = (&self.statistics, format == Format::Csv);
        let lang = if csv { Lang::En } else { self.lang };
        let mut table = Table::new(Vec::new(), vec![Vec::new(); statistics.groups.len()]);
        let mut add = |column: Column, cell: &dyn Fn(usize, &Group) -> Cell| {
            table.columns.push(column);
            for (place, row) in table.rows.iter_mut().enumerate() {
                row.push(cell(place, &statistics.groups[place]));
            }
        };
        let number = |words, field: &str| Column::number(lang.of(words)).in_csv([field]);
        if statistics.has_several_sets() {
            let column = Column::text(lang.pick("Data", "数据")).in_csv(["data"]);
            add(column, &|_, group| Cell::from(&group.data));
        }
        for setting in statistics.varying() {
            add(setting_column(setting, lang), &|_, it| {
                setting_cell(setting, &it.options, csv, lang)
            });
        }
        add(number(["Seeds", "种子数"], "seeds"), &|_, it| Cell::Count(it.seeds.len() as u64));
        add(number(["Separated", "已分开"], "separated"), &|_, it| {
            Cell::Count(it.separated as u64)
        });
        for measure in statistics.measures().filter(|&it| csv || it != Measure::Passes) {
            let cell = |group: &Group, make: &dyn Fn(Spread) -> Cell| {
                group.spread(measure).map_or("".into(), make)
            };
            if csv {
                let parts = ["mean", "sd", "min", "median", "max"];
                let fields = parts.map(|part| format!("{}_{part}", measure.key()));
                let all =
                    |it: Spread| Cell::Vector(vec![it.mean, it.sd, it.min, it.median, it.max]);
                add(Column::number("").in_csv(fields), &|_, group| cell(group, &all));
                continue;
            }
            let shown = |value| Cell::Digits(measure.text(value));
            add(number(measure.mean_label(), ""), &|_, group| cell(group, &|it| shown(it.mean)));
            if statistics.is_over_seeds() {
                add(number(SD, ""), &|_, group| cell(group, &|it| shown(it.sd)));
            }
        }
        if csv {
            let best = self.best_groups();
            add(Column::text("best"), &|place, _| best.contains(&place).to_string().into());
        }
        table
    }

    pub(crate) fn best_groups(&self) -> HashSet<usize> {
        self.statistics.best().into_iter().flat_map(|best| best.groups).collect()
    }

    /// The histogram's counts: a row for each bin and a column for each setting. Text has bars
    /// too, and CSV every setting.
    pub fn histogram_blocks(&self, format: Format) -> Vec<Block> {
        let Some(histogram) = &self.histogram else { return Vec::new() };
        let lang = if format == Format::Csv { Lang::En } else { self.lang };
        let named = self.statistics.names(lang).into_iter().zip(&histogram.counts).collect_vec();
        let shown = &named[..named.len().min(Histogram::MOST_SHOWN)];
        let parts = match format {
            Format::Csv => vec![&named[..]],
            _ => shown.chunks(SETTINGS_ACROSS).collect(),
        };
        let room = BAR_ROOM / shown.len().min(SETTINGS_ACROSS);
        let tables = parts.into_iter().map(|part| bins(histogram, part, room, format, lang));
        tables.map(Block::Table).chain(histogram.left_out(lang).map(Block::Paragraph)).collect()
    }

    pub fn figure(&self) -> Option<Figure> {
        Some(Figure::histogram(&self.statistics, self.histogram.as_ref()?, self.lang))
    }

    /// Of runs on one set of data: the means of a single setting, or else the best of several.
    pub fn sentences(&self) -> Vec<String> {
        match &self.statistics.groups[..] {
            [only] if self.statistics.is_over_seeds() => vec![self.means(only)],
            _ => self.statistics.best().iter().map(|best| self.best(best)).collect(),
        }
    }

    fn means(&self, group: &Group) -> String {
        let lang = self.lang;
        let mean = |measure| {
            let Spread { mean, sd, .. } = group.spread(measure)?;
            let (mean, spread) = (amount(measure, mean, lang), measure.text(sd));
            let both = say!(lang, "{mean} (SD {spread})", "{mean}（标准差 {spread}）");
            Some(if sd == 0.0 { mean } else { both })
        };
        let measures = self.statistics.measures().filter(|&it| it != Measure::Passes);
        let means = measures.filter_map(mean).join(lang.pick(", ", "，"));
        let seeds = count(group.seeds.len() as u64);
        say!(lang, "Mean over {seeds} seeds: {means}.", "{seeds} 个随机种子的平均值：{means}。")
    }

    fn best(&self, Best { measure, mean, groups }: &Best) -> String {
        let (statistics, lang) = (&self.statistics, self.lang);
        let score = match measure {
            _ if statistics.is_over_seeds() => {
                say!(lang, "{} on average", "平均{}", amount(*measure, *mean, lang))
            }
            Measure::Updates => counted(*mean as u64, UPDATES, lang),
            Measure::Errors => counted(*mean as u64, ERRORS, lang),
            _ => amount(*measure, *mean, lang),
        };
        let settings = statistics.settings(lang);
        let mut names = groups.iter().take(LONGEST_LIST).map(|&at| &*settings[at]).collect_vec();
        names.extend((groups.len() > LONGEST_LIST).then_some("…"));
        let (names, tied) = (names.join(lang.pick("; ", "；")), count(groups.len() as u64));
        match groups.len() {
            1 => say!(lang, "Best setting ({score}): {names}.", "最优设置（{score}）：{names}。"),
            all if all == statistics.groups.len() => say!(
                lang,
                "The {tied} settings tie ({score}).",
                "{tied} 组设置不分高下（{score}）。"
            ),
            _ => say!(
                lang,
                "{tied} settings tie for best ({score}): {names}.",
                "{tied} 组设置并列最优（{score}）：{names}。"
            ),
        }
    }
}

/// "40.1 updates", "test accuracy 87.0%"
fn amount(measure: Measure, value: f64, lang: Lang) -> String {
    let value = measure.text(value);
    match measure {
        Measure::Updates => say!(lang, "{value} updates", "修正 {value} 次"),
        Measure::Passes => say!(lang, "{value} passes", "训练 {value} 轮"),
        Measure::Errors => say!(lang, "{value} errors", "错误 {value} 个"),
        Measure::TestAccuracy => say!(lang, "test accuracy {value}", "测试正确率 {value}"),
        Measure::CvAccuracy => say!(lang, "CV accuracy {value}", "交叉验证正确率 {value}"),
    }
}

/// The table of some settings, each a name with its counts. The tallest bar is `room` long.
fn bins(
    histogram: &Histogram,
    settings: &[(String, &Vec<u64>)],
    room: usize,
    format: Format,
    lang: Lang,
) -> Table {
    let (measure, tallest) = (histogram.measure, histogram.tallest());
    let fields = ["from", "below"].map(|end| format!("{}_{end}", measure.key()));
    let mut columns = vec![Column::number(lang.of(measure.label())).in_csv(fields)];
    let column = if format == Format::Text { Column::text } else { Column::number };
    columns.extend(settings.iter().map(|(name, _)| match name.as_str() {
        "" => column(say!(lang, "Runs", "训练次数")).in_csv(["runs"]),
        name => column(capitalized(name)).in_csv([name]),
    }));
    let range = |low: f64, high: f64| match format {
        Format::Csv => Cell::Vector(vec![low, high]),
        _ if measure.is_accuracy() => {
            let [low, high] = [low, high].map(|share| exact(round(100.0 * share, 10)));
            format!("{low}–{high}%").into()
        }
        _ if high - low == 1.0 => Cell::Count(low as u64),
        _ => format!("{}–{}", count(low as u64), count(high as u64 - 1)).into(),
    };
    let digits = count(tallest).len();
    let tally = |runs: u64| match format {
        Format::Text => {
            let bar = "█".repeat((runs * room as u64).div_ceil(tallest) as usize);
            format!("{:>digits$} {bar}", count(runs)).into()
        }
        _ => Cell::Count(runs),
    };
    let row = |(bin, (&low, &high)): (usize, (&f64, &f64))| {
        let tallies = settings.iter().map(|(_, counts)| tally(counts[bin]));
        [range(low, high)].into_iter().chain(tallies).collect()
    };
    Table::new(columns, histogram.edges.iter().tuple_windows().enumerate().map(row))
}
