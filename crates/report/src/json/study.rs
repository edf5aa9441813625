//! The results of many runs: a report, and the summary of a sweep or an experiment.

use std::collections::BTreeMap;

use itertools::Itertools;
use rosenblatt_runner::{Data, Group, Spread, Trial};
use serde::{Serialize, Serializer};
use serde_with::skip_serializing_none;

use super::parts::{Lists, Numbers};
use super::trained::{Settings, Trained};
use crate::{Report, Summary};

impl Report<'_> {
    /// Each experiment's findings, and its runs as `train` gives them.
    pub fn json(&self) -> impl Serialize {
        let experiments = self.chapters.iter().enumerate().map(|(index, chapter)| {
            let runs =
                chapter.runs.iter().map(|it| Run(&self.subjects[it.subject].data, &it.trial));
            Experiment {
                title: self.title(index),
                findings: &chapter.findings,
                summary: chapter.statistics.as_ref().map(Summarized::new),
                runs: runs.collect(),
            }
        });
        Study { title: self.heading(), experiments: experiments.collect() }
    }
}

#[derive(Serialize)]
struct Study<'a> {
    title: &'a str,
    experiments: Vec<Experiment<'a>>,
}

#[derive(Serialize)]
struct Experiment<'a> {
    title: String,
    findings: &'a [String],
    #[serde(skip_serializing_if = "Option::is_none")]
    summary: Option<Summarized<'a>>,
    runs: Vec<Run<'a>>,
}

/// Its rows are held out anew as it is written, so that no run keeps a split of its own.
struct Run<'a>(&'a Data<'a>, &'a Trial);

impl Serialize for Run<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let data = self.0.for_seed(self.1.options.seed).map_err(serde::ser::Error::custom)?;
        Trained::new(&data, self.1).serialize(serializer)
    }
}

/// The result of `sweep --summary`.
#[skip_serializing_none]
#[derive(Serialize)]
pub struct Summarized<'a> {
    groups: Vec<Grouped<'a>>,
    best_by: Option<Lists<String>>,
    histogram: Option<Binned<'a>>,
}

#[derive(Serialize)]
struct Grouped<'a> {
    data: &'a str,
    settings: Settings<'a>,
    seeds: usize,
    separated: usize,
    #[serde(flatten)]
    spreads: BTreeMap<String, Spread>,
    best: bool,
}

#[derive(Serialize)]
struct Binned<'a> {
    measure: String,
    edges: Numbers<'a>,
    counts: &'a [Vec<u64>],
}

impl<'a> Summarized<'a> {
    pub fn new(summary: &'a Summary) -> Self {
        let (statistics, best) = (&summary.statistics, summary.best_groups());
        let measures = statistics.measures().collect_vec();
        let grouped = |(place, group): (usize, &'a Group)| {
            let mut settings = Settings::new(&group.options);
            settings.others.shift_remove("seed");
            let spreads = measures.iter().filter_map(|&it| Some((it.key(), group.spread(it)?)));
            Grouped {
                data: &group.data,
                settings,
                seeds: group.seeds.len(),
                separated: group.separated,
                spreads: spreads.collect(),
                best: best.contains(&place),
            }
        };
        let best_by = statistics.best().iter().map(|best| best.measure.key()).collect_vec();
        Self {
            groups: statistics.groups.iter().enumerate().map(grouped).collect(),
            best_by: (!best_by.is_empty()).then_some(Lists(best_by)),
            histogram: summary.histogram.as_ref().map(|it| Binned {
                measure: it.measure.key(),
                edges: Numbers(&it.edges),
                counts: &it.counts,
            }),
        }
    }
}
