//! What `train`, `sweep` and `plot` have in common: data, and options for one run or many.

use std::path::{Path, PathBuf};

use clap::Args;
use itertools::Itertools;
use rosenblatt::{Options, Question, Ties};
use rosenblatt_input::SavedModel;
use rosenblatt_runner::record::working::in_written_order;
use rosenblatt_runner::{Data, Grid, Result, Setting, method_name};
use rosenblatt_text::{Lang, Message, message, refuse, say};

use crate::flags::{Flags, data_help};
use crate::language::tr;
use crate::{console, output};

#[derive(Args)]
pub struct Training {
    #[arg(help = data_help(), required = true)]
    data: Vec<PathBuf>,
    #[arg(long, value_name = "MODEL", conflicts_with = "init", help_heading = tr("Rule", "修正规则"))]
    #[arg(help = tr(
        "Continue from a saved model, with its options unless others are given",
        "从保存的模型继续训练；未另行指定的选项沿用模型的设置",
    ))]
    pub from: Option<PathBuf>,
    #[command(flatten)]
    flags: Flags,
}

/// The options of each run. A saved model's weights, which may be many, are held only once.
pub struct Runs {
    pub options: Vec<Options>,
    saved_start: Option<Vec<Vec<f64>>>,
}

impl Runs {
    /// Each run's options, with its start.
    pub fn iter(&self) -> impl Iterator<Item = Options> {
        self.options.iter().map(|options| match &self.saved_start {
            Some(lists) => {
                let init = lists.iter().flat_map(|list| in_written_order(list.clone(), options));
                Options { init: init.collect(), ..options.clone() }
            }
            None => options.clone(),
        })
    }

    /// For options that are kept once their run has ended.
    pub fn forget_saved_start(&self, options: &mut Options) {
        if self.saved_start.is_some() {
            options.init = Vec::new();
        }
    }
}

impl Training {
    /// The data, and the options of each run.
    pub fn many(&self, lang: Lang) -> Result<(Data<'static>, Runs)> {
        self.load(lang, Grid::combinations)
    }

    /// The options of the only run, and the data as it sees it.
    pub fn one(&self, lang: Lang) -> Result<(Data<'static>, Options)> {
        let (data, runs) = self.load(lang, |grid, base| Ok(vec![only_run(grid, base)?]))?;
        let options = runs.iter().next().expect("one run");
        Ok((data.for_seed(options.seed)?.into_owned(), options))
    }

    /// Refuses an output that cannot be written, or would replace the data or `other_input`.
    pub fn check_output(&self, output: &Path, other_input: Option<&Path>) -> Result<()> {
        let request = self.flags.request(&self.data, Lang::En)?;
        output::check_file(output, &request.inputs().chain(other_input).collect_vec())
    }

    /// Every flag is checked before the data, which may be large, is read.
    fn load(
        &self,
        lang: Lang,
        runs: impl Fn(&Grid, &Options) -> Result<Vec<Options>>,
    ) -> Result<(Data<'static>, Runs)> {
        let (grid, request) = (self.flags.grid()?, self.flags.request(&self.data, lang)?);
        if self.from.is_some() && request.folds.is_some() {
            refuse!(
                "--cv tests on rows that training never saw, and the model of --from may have \
                 seen them all; leave out one of the two, or give --test FILE",
                "--cv 要用训练时没见过的样本来测试，而 --from 的模型可能全都见过；\
                 请去掉其中一个，或用 --test 指定测试文件"
            );
        }
        let saved = self.from.as_ref().map(SavedModel::load).transpose()?;
        let base = saved.as_ref().map(remembered).unwrap_or_default();
        if saved.as_ref().is_some_and(|saved| saved.model.kernel().is_some()) {
            refuse!(
                "--from cannot continue a kernel model, whose weights belong to its own training \
                 rows; train again on all the rows",
                "--from 不能继续训练核模型，因为它的权值属于当初的训练样本；请用全部样本重新训练"
            );
        }
        let mut options = runs(&grid, &base)?;
        // A model's steps are bias first, however this run writes its own.
        for run in options.iter_mut().filter(|_| grid.settings().all(|it| it.name != "step")) {
            run.step = in_written_order(run.step.clone(), run);
        }
        if let Some(run) = options.iter().find(|run| saved.is_some() && !run.takes("init")) {
            let (who, remedy) = match run.kernel {
                Some(_) => {
                    (message!("the dual form", "对偶形式"), Message::verbatim("--kernel none"))
                }
                None => (
                    Message::in_each(|lang| method_name(run, lang)),
                    message!("--method perceptron or lms", "--method perceptron 或 lms"),
                ),
            };
            refuse!(
                "--from gives a start, and {} takes none; train on all the rows at once, or go \
                 on with {}",
                "--from 给出的是初始权向量，而“{}”用不到它；请用全部样本一次训练，或改用 {} 继续",
                who,
                remedy
            );
        }
        if saved.is_some() && options.iter().any(|it| Question::from(it) != Question::from(&base)) {
            refuse!(
                "--degree and --no-bias must agree with the model that --from continues; leave \
                 them out",
                "--degree 和 --no-bias 必须与 --from 的模型一致；请去掉它们"
            );
        }
        for setting in grid.settings().filter(|it| !options.iter().any(|run| it.applies(run))) {
            let needs = setting.needs(&options[0]);
            let needs = needs.text(lang);
            console::notes([say!(
                lang,
                "--{setting} has no effect without {needs}",
                "--{setting} 要配合 {needs} 才起作用"
            )]);
        }
        let mut data = request.load(saved.as_ref().map(|saved| &saved.schema))?;
        data.remarks
            .extend(saved.as_ref().and_then(|saved| inheritance(saved, &grid, &options[0], lang)));
        let saved_start = saved.map(|saved| saved.model.into_weights());
        Ok((data, Runs { options, saved_start }))
    }
}

pub fn only_run(grid: &Grid, base: &Options) -> Result<Options> {
    let mut runs = grid.combinations(base)?;
    if let [setting, ..] = Setting::varying(&runs)[..] {
        refuse!(
            "--{setting} has several values; give one, or compare them with 'rosenblatt sweep'",
            "--{setting} 有多个值；请只给一个，或用 'rosenblatt sweep' 比较它们"
        );
    }
    Ok(runs.swap_remove(0))
}

/// The options that a model goes on with. An older file has only those that prediction needs.
fn remembered(SavedModel { model, training, .. }: &SavedModel) -> Options {
    let ties = if model.ties_positive() { Ties::Positive } else { Ties::default() };
    let training = training.clone().unwrap_or(Options { ties, ..Options::default() });
    Options { bias: model.bias(), degree: model.degree(), ..training }
}

/// What the runs take from the model, or have to assume about it.
fn inheritance(saved: &SavedModel, flags: &Grid, run: &Options, lang: Lang) -> Option<String> {
    let is_given = |name| flags.settings().any(|setting| setting.name == name);
    if saved.training.is_none() && saved.model.classes() > 2 && !is_given("multiclass") {
        return Some(say!(
            lang,
            "the model does not say how it was trained, so each class goes on against the rest; \
             --multiclass picks another way",
            "模型未记录训练方法，因此按一对其余继续训练；可用 --multiclass 另选"
        ));
    }
    let options = remembered(saved);
    let taken =
        Setting::changed(&options).into_iter().filter(|it| !is_given(it.name) && it.is_taken(run));
    let taken = Setting::phrases(&taken.collect_vec(), &options, lang);
    (!taken.is_empty())
        .then(|| say!(lang, "taken from the model: {taken}", "沿用模型的设置：{taken}"))
}
