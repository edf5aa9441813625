//! Reads a study file, and names the line of whatever is wrong in it.

use std::path::Path;

use itertools::Itertools;
use rosenblatt::Options;
use rosenblatt_text::number::half_width;
use rosenblatt_text::{Message, message};
use toml::de::DeTable;
use toml_parser::Source;
use toml_parser::lexer::TokenKind;

use super::node::{Lines, Node, entries};
use super::{Experiment, Study, StudyData, Text, folds_setting, parse_range};
use crate::options::require_few_runs;
use crate::record::Kind;
use crate::{
    DATA_SETTINGS, DataRequest, DataSetting, Error, Grid, Result, SETTINGS, Setting, Takes,
};

/// The newest version of the format. Every earlier one still reads.
const VERSION: u64 = 1;
const LONGEST_FILE: usize = 1 << 20;
/// Each run that is drawn or traced adds about 100 KB to the page.
const MOST_RUNS_SHOWN: usize = 200;

const STUDY_KEYS: &[&str] = &["version", "title", "intro", "data", "experiment"];
const EXPERIMENT_KEYS: &[&str] =
    &["title", "note", "data", "runs", "cv", "figures", "trace", "zoom"];

impl Study {
    /// Reads a study from its text. No file is opened and nothing is run.
    ///
    /// ```
    /// let text = "data = 'square'\n[[experiment]]\ntitle = 'Steps'\nstep = [0.2, 2, 4]";
    /// assert_eq!(rosenblatt_runner::Study::parse(text)?.experiments[0].runs.len(), 3);
    /// # Ok::<(), rosenblatt_runner::Error>(())
    /// ```
    pub fn parse(text: &str) -> Result<Self> {
        if text.len() > LONGEST_FILE {
            return Err(Error::Refused(message!(
                "a study file may hold at most 1 MB; is this a data file?",
                "实验方案文件不能超过 1 MB；这是不是数据文件？"
            )));
        }
        // Any line end will do.
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
        let plain = with_plain_values(&text);
        let lines = Lines::of(&plain);
        let table = DeTable::parse(&plain).map_err(|error| not_toml(&plain, &lines, &error))?;
        let nodes = entries(table.get_ref(), &lines);
        let named = |name: &'static str| nodes.iter().filter(move |node| node.name() == name);
        named("version").try_for_each(require_known_version)?;

        let (title, intro) = Default::default();
        let mut study =
            Self { title, intro, data: Vec::new(), experiments: Vec::new(), text: text.clone() };
        let mut usual_data = Vec::new();
        for node in &nodes {
            match node.name().as_str() {
                "version" | "experiment" => {}
                "title" => study.title = node.text()?,
                "intro" => study.intro = node.text()?,
                "data" if node.is_table() => usual_data = study.declare(node)?,
                "data" => usual_data = study.find_data(node)?,
                _ => return node.unknown(STUDY_KEYS),
            }
        }
        for node in named("experiment").flat_map(Node::items) {
            let experiment = study.experiment(&node, &usual_data)?;
            study.experiments.push(experiment);
            study.require_modest_size().map_err(|error| node.blame(error))?;
        }
        if study.experiments.is_empty() {
            return Err(message!(
                "the study has no experiment; add an [[experiment]]; 'rosenblatt report --print' \
                 shows an example",
                "实验方案中没有实验；请添加 [[experiment]]，示例见 'rosenblatt report --print'"
            )
            .into());
        }
        Ok(study)
    }

    /// `[data]` with a file, or `[data.NAME]` for each of several.
    fn declare(&mut self, data: &Node) -> Result<Vec<usize>> {
        let sets = data.entries()?;
        if sets.iter().all(|set| set.is_table() && set.key != "note") {
            self.data = sets.iter().map(|set| declaration(set, Some(set.key))).try_collect()?;
        } else {
            self.data = vec![declaration(data, None)?];
        }
        Ok((0..self.data.len()).collect())
    }

    /// Each name is that of a declared set, a built-in one, or a file.
    fn find_data(&mut self, names: &Node) -> Result<Vec<usize>> {
        let mut find = |node: &Node| {
            let name = node.scalar()?;
            Ok(self.data.iter().position(|data| data.name == name).unwrap_or_else(|| {
                let (request, note) = (DataRequest::new(&name), Text::default());
                self.data.push(StudyData { name, note, request, line: node.line() });
                self.data.len() - 1
            }))
        };
        let names = names.some_items()?;
        if names.len() > MOST_RUNS_SHOWN {
            return names[0].must_be(message!(
                "at most {MOST_RUNS_SHOWN} sets",
                "至多 {MOST_RUNS_SHOWN} 组数据"
            ));
        }
        names.iter().map(&mut find).collect()
    }

    fn experiment(&mut self, table: &Node, usual_data: &[usize]) -> Result<Experiment> {
        let mut experiment =
            Experiment { data: usual_data.to_vec(), line: table.line(), ..Default::default() };
        let (mut grid, mut listed) = (Grid::default(), Vec::new());
        for node in table.entries()? {
            match node.name().as_str() {
                "title" => experiment.title = node.text()?,
                "note" => experiment.note = node.text()?,
                "data" => experiment.data = self.find_data(&node)?,
                "runs" => listed = node.some_items()?,
                "cv" => {
                    let mut request = DataRequest::default();
                    request.set(folds_setting(), &node.scalar()?).map_err(|it| node.blame(it))?;
                    experiment.folds = request.folds;
                }
                "figures" => {
                    let kinds: Vec<_> = node.items().iter().map(kind).try_collect()?;
                    experiment.figures = kinds.into_iter().unique().collect();
                }
                "trace" => experiment.trace = node.switch()?,
                "zoom" => {
                    let ends: Vec<_> = node.items().iter().map(Node::scalar).try_collect()?;
                    experiment.zoom =
                        Some(parse_range(&ends.join("..")).map_err(|error| node.blame(error))?);
                }
                _ => add_setting(&mut grid, &node, EXPERIMENT_KEYS)?,
            }
        }
        if experiment.data.is_empty() {
            return table.refuse(message!(
                "the experiment has no data; add a line such as data = \"square\"",
                "这个实验没有数据；请添加一行，如 data = \"square\""
            ));
        }
        experiment.runs = runs(&grid, &listed).map_err(|error| match error {
            Error::At { .. } => error,
            _ => table.blame(error),
        })?;
        Ok(experiment)
    }

    fn require_modest_size(&self) -> Result<()> {
        require_few_runs(self.experiments.iter().map(Experiment::size).sum())?;
        match self.experiments.iter().filter(|it| it.is_shown()).map(Experiment::size).sum() {
            ..=MOST_RUNS_SHOWN => Ok(()),
            shown => Err(Error::Refused(message!(
                "that draws or traces {shown} runs, past the limit of {MOST_RUNS_SHOWN}; leave \
                 `figures` and `trace` out of large sweeps",
                "这样要绘制或逐步列出 {shown} 次训练，超过上限 {MOST_RUNS_SHOWN}；\
                 训练次数多的实验请去掉 `figures` 和 `trace`"
            ))),
        }
    }
}

/// Turns `step ＝ 0。2` into TOML, and leaves strings and comments alone.
fn with_plain_values(text: &str) -> String {
    let mut plain = String::new();
    for token in Source::new(text).lex() {
        let typed = &text[token.span().start()..token.span().end()];
        match token.kind() {
            TokenKind::Atom => plain += &half_width(typed),
            _ => plain += typed,
        }
    }
    plain
}

/// The parser explains itself only in English, so the Chinese quotes the line.
fn not_toml(text: &str, lines: &Lines, error: &toml::de::Error) -> Error {
    let line = lines.at(error.span().map_or(0, |span| span.start));
    let content = text.lines().nth(line - 1).unwrap_or_default();
    let (cause, start) = (error.message(), String::from_iter(content.trim().chars().take(48)));
    let cause = message!("{cause}", "`{start}` 不符合 TOML 格式");
    let advice = if content.contains(['“', '”', '‘', '’', '，', '＝', '\u{a0}', '\u{3000}'])
    {
        message!(
            "; type quotes, commas, spaces and = in their plain forms",
            "；引号、逗号、空格和等号请用半角字符"
        )
    } else if content.contains('\\') {
        message!("; put a path with backslashes in single quotes", "；含反斜杠的路径请放在单引号里")
    } else {
        message!("", "；请检查文字是否加了引号、括号是否配对、键是否重复")
    };
    Error::from(cause + advice).at_line(line)
}

fn require_known_version(node: &Node) -> Result<()> {
    match node.scalar()?.parse() {
        Ok(1..=VERSION) => Ok(()),
        Ok(newer @ 1..) => node.refuse(message!(
            "the study is of version {newer}, and this release reads up to {VERSION}; upgrade \
             rosenblatt",
            "这份实验方案的格式是第 {newer} 版，而本程序只能读到第 {VERSION} 版；请升级 rosenblatt"
        )),
        _ => node.must_be(message!("{VERSION}", " {VERSION}")),
    }
}

fn declaration(table: &Node, name: Option<&str>) -> Result<StudyData> {
    let (mut request, mut note, mut file) = (DataRequest::default(), Text::default(), None);
    for node in table.entries()? {
        let key = node.name();
        match (key.as_str(), DataSetting::named(&key)) {
            ("file", _) => file = Some(node.some_items()?.iter().map(Node::scalar).try_collect()?),
            ("note", _) => note = node.text()?,
            (_, Some(setting)) if setting.takes == Takes::List && node.is_array() => {
                for item in node.items() {
                    request.add(setting, &item.scalar()?).map_err(|error| item.blame(error))?;
                }
            }
            (_, Some(setting)) => {
                request.set(setting, &node.scalar()?).map_err(|error| node.blame(error))?
            }
            _ => {
                let settings = DATA_SETTINGS.iter().map(|setting| setting.name);
                return node.unknown(&["file", "note"].into_iter().chain(settings).collect_vec());
            }
        }
    }
    let built_in = name.filter(|name| rosenblatt_input::BUILT_IN.contains(name));
    let Some(file) = file.or(built_in.map(|name| vec![name.to_owned()])) else {
        return table.refuse(message!(
            "the data has no file; add a line such as file = \"samples.csv\"",
            "这组数据没有指定文件；请添加一行，如 file = \"samples.csv\""
        ));
    };
    let short = |file: &String| match rosenblatt_input::is_typed(file) {
        true => "points".into(),
        false => Path::new(file).file_name().unwrap_or_default().display().to_string(),
    };
    let file_name = file.iter().map(short).dedup().join(" + ");
    request.set_arguments(file.into_iter().map(Into::into));
    Ok(StudyData { name: name.map_or(file_name, String::from), note, request, line: table.line() })
}

fn kind(node: &Node) -> Result<Kind> {
    let name = node.scalar()?;
    name.parse().or_else(|_| {
        node.refuse(message!(
            "there is no figure `{name}`; use one of {}",
            "没有名为 `{name}` 的图；可用的有 {}",
            Message::list(Kind::ALL.map(|kind| kind.to_string()))
        ))
    })
}

/// A list holds several values to try, and a list within it is one vector. A plain list of
/// numbers is one start or one b, since those are seldom a single number.
fn add_setting(grid: &mut Grid, node: &Node, other_keys: &[&str]) -> Result<()> {
    let Ok(setting) = Setting::named(&node.name()) else {
        let settings = SETTINGS.iter().map(|setting| setting.name);
        return node.unknown(&other_keys.iter().copied().chain(settings).collect_vec());
    };
    let mut values = node.some_items()?;
    if ["init", "targets"].contains(&setting.name) && values.iter().all(Node::is_number) {
        values = vec![*node];
    }
    for value in values {
        let parts: Vec<_> = value.items().iter().map(Node::scalar).try_collect()?;
        grid.add(setting, &parts.join(",")).map_err(|error| value.blame(error))?;
    }
    Ok(())
}

/// Each listed run under each combination of the grid.
fn runs(grid: &Grid, listed: &[Node]) -> Result<Vec<Options>> {
    if listed.is_empty() {
        return grid.combinations(&Options::default());
    }
    let (mut grids, mut all) = (Vec::new(), 0);
    for run in listed {
        let mut own = Grid::default();
        run.entries()?.iter().try_for_each(|node| add_setting(&mut own, node, &[]))?;
        let both = grid.overlaid(own);
        all = both.runs().saturating_add(all);
        require_few_runs(all).map_err(|error| run.blame(error))?;
        grids.push(both);
    }
    Grid::combinations_of(&grids, &Options::default())
}
