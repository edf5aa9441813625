//! `rosenblatt predict`

use std::io::{self, BufWriter, Seek, Write};
use std::path::PathBuf;

use clap::Args;
use itertools::Itertools;
use rosenblatt::Model;
use rosenblatt_input::{Batches, LabelPlace, SavedModel};
use rosenblatt_report::json::{self, Numbers, Tested};
use rosenblatt_report::table::{Cell, Column, TableWriter, escape};
use rosenblatt_report::{
    Block, Format, accuracy, confusion_blocks, describe_notes, document, label_fact,
};
use rosenblatt_runner::{Confusion, Result};
use rosenblatt_text::{Lang, refuse, say};

use crate::Status;
use crate::console::{self, Output};
use crate::flags::{Flags, data_help};
use crate::language::{tr, with_examples};

/// JSON's scores follow all of its labels, and wait on disk once they take more room than this.
const SCORES_IN_MEMORY: usize = 1 << 22;

#[derive(Args)]
#[command(about = tr(
    "Label rows with a saved model: one label a row, and the accuracy if the rows have labels",
    "用保存的模型给样本分类：每行一个类别；样本带有标签时还给出正确率",
))]
#[command(after_help = with_examples(tr("\
Columns are matched by name, or by place if they have no names. So that
redirected labels stay clean, the accuracy and the confusion matrix then go to
standard error; see --summary.", "\
各列按列名对应，没有列名时按位置对应。重定向输出时，正确率和混淆矩阵写到
标准错误，以免混入分类结果；另见 --summary。"), "
  rosenblatt train fruit -o model.json
  rosenblatt predict model.json fruit
  rosenblatt predict model.json new.csv --scores --format csv"))]
pub struct Predict {
    #[arg(help = tr("A model saved by `train -o`", "用 `train -o` 保存的模型"))]
    model: PathBuf,
    #[arg(help = data_help(), required = true)]
    data: Vec<PathBuf>,
    #[arg(long)]
    #[arg(help = tr(
        "Give each row's score, or with several classes its scores",
        "给出每个样本的得分；多类时给出各类的得分",
    ))]
    scores: bool,
    #[arg(long, conflicts_with = "scores")]
    #[arg(help = tr("Give only the accuracy and the confusion matrix", "只给出正确率和混淆矩阵"))]
    summary: bool,
    #[command(flatten)]
    flags: Flags,
    #[command(flatten)]
    results: Output,
}

impl Predict {
    pub fn run(self, lang: Lang) -> Result<Status> {
        let request = self.flags.request(&self.data, lang)?;
        let SavedModel { schema, model, .. } = SavedModel::load(&self.model)?;
        let batches = Batches::open(&request.path, &schema, &request.read)?;
        let confusion = Confusion::new(model.classes());
        let mut stream = Stream { model, batches, confusion, scored: self.scores, rows: 0 };
        let (classes, format) = (schema.classes(), self.results.format());

        let mut out = console::stdout();
        match format {
            _ if self.summary => stream.each(|_| Ok(()))?,
            None => stream.write_json(&mut out, classes)?,
            Some(Format::Text) if !self.scores => stream.write_lines(&mut out, classes)?,
            Some(format) => stream.write_table(&mut out, classes, format, lang)?,
        }
        out.flush()?;
        console::notes(describe_notes(&stream.batches.notes(), lang));

        let tested = Some(&stream.confusion).filter(|confusion| confusion.rows() > 0);
        if tested.is_none() && self.summary {
            refuse!(
                "--summary needs true labels, and the data has none",
                "--summary 需要真实的类别标签，而数据中没有"
            );
        }
        let label = tested.and(stream.batches.label_place());
        match (format, tested) {
            (None, _) => {
                let totals =
                    Totals { rows: stream.rows, classes, label, tested: tested.map(Tested::new) };
                let write = if self.summary { json::write } else { json::write_rest };
                write(&mut out, &totals)?;
                writeln!(out)?;
            }
            (_, None) => {}
            (Some(format), Some(confusion)) => {
                let accuracy = say!(lang, "Accuracy: {}", "正确率：{}", accuracy(confusion, lang));
                let facts = Block::Facts(label.iter().map(|it| label_fact(it, lang)).collect());
                let blocks =
                    [vec![Block::Headline(accuracy), facts], confusion_blocks(confusion, lang)]
                        .concat();
                if self.summary {
                    document::write(&mut out, &blocks, format, None)?;
                } else if console::is_terminal()
                    || matches!(format, Format::Markdown | Format::Latex)
                {
                    writeln!(out)?;
                    document::write(&mut out, &blocks, format, None)?;
                } else {
                    document::render(&blocks, Format::Text).lines().for_each(console::note);
                }
            }
        }
        out.flush()?;
        Ok(Status::Answer)
    }
}

/// What JSON has after the labels and the scores.
#[derive(serde::Serialize)]
struct Totals<'a> {
    rows: u64,
    classes: &'a [String],
    #[serde(skip_serializing_if = "Option::is_none")]
    label: Option<LabelPlace>,
    #[serde(flatten)]
    tested: Option<Tested<'a>>,
}

/// A file's rows on their way through a model.
struct Stream {
    model: Model,
    batches: Batches,
    confusion: Confusion,
    scored: bool,
    rows: u64,
}

struct Prediction<'a> {
    /// Its number in the file.
    row: usize,
    /// How many rows just before it were dropped.
    skipped: usize,
    class: usize,
    /// Empty unless they were asked for.
    scores: &'a [f64],
}

impl Stream {
    fn each(&mut self, mut take: impl FnMut(Prediction) -> io::Result<()>) -> Result<()> {
        let width = if self.scored { self.model.weights().len() } else { 0 };
        let mut previous = 0;
        while let Some(batch) = self.batches.next().transpose()? {
            let classes = self.model.predict(&batch.matrix)?;
            let scores = if self.scored { self.model.scores(&batch.matrix)? } else { Vec::new() };
            self.confusion.add(&batch.labels, &classes, self.batches.labels());
            self.rows += classes.len() as u64;
            for (at, (&row, class)) in batch.rows.iter().zip(classes).enumerate() {
                let skipped = row.saturating_sub(std::mem::replace(&mut previous, row) + 1);
                take(Prediction {
                    row,
                    skipped,
                    class: class as usize,
                    scores: &scores[at * width..][..width],
                })?;
            }
        }
        Ok(())
    }

    /// A dropped row gets an empty line, so that line n is always about row n.
    fn write_lines(&mut self, out: &mut impl Write, classes: &[String]) -> Result<()> {
        let lines =
            classes.iter().map(|class| format!("{}\n", escape::terminal(class))).collect_vec();
        self.each(|Prediction { skipped, class, .. }| {
            (0..skipped).try_for_each(|_| writeln!(out))?;
            out.write_all(lines[class].as_bytes())
        })
    }

    fn write_table(
        &mut self,
        out: &mut dyn Write,
        classes: &[String],
        format: Format,
        lang: Lang,
    ) -> Result<()> {
        let mut columns = vec![
            Column::number(lang.pick("Row", "行")).in_csv(["row"]),
            Column::text(lang.pick("Label", "类别")).in_csv(["label"]),
        ];
        let of_class = |class| {
            Column::number(say!(lang, "Score of {class}", "{class} 的得分"))
                .in_csv([format!("score_{class}")])
        };
        match classes {
            _ if !self.scored => {}
            [_, _] => columns.push(Column::number(lang.pick("Score", "得分")).in_csv(["score"])),
            _ => columns.extend(classes.iter().map(of_class)),
        }
        let (mut table, mut cells) = (TableWriter::new(out, format, columns), Vec::new());
        self.each(|Prediction { row, class, scores, .. }| {
            cells.clear();
            cells.extend([Cell::Count(row as u64), Cell::from(&classes[class])]);
            cells.extend(scores.iter().copied().map(Cell::Number));
            table.row(&cells)
        })?;
        Ok(table.finish()?)
    }

    /// Opens the object and writes its lists. A dropped row is `null` in them.
    fn write_json(&mut self, out: &mut impl Write, classes: &[String]) -> Result<()> {
        const OPENING: &str = "{\n  \"labels\": [";
        let labels: Vec<_> =
            classes.iter().map(serde_json::to_vec).try_collect().map_err(io::Error::from)?;
        let mut waiting = BufWriter::new(tempfile::spooled_tempfile(SCORES_IN_MEMORY));
        let mut first = true;
        self.each(|Prediction { skipped, class, scores, .. }| {
            let (before_label, before_scores) =
                if std::mem::take(&mut first) { (OPENING, "") } else { (",", ",") };
            let nulls = "null,".repeat(skipped);
            [before_label.as_bytes(), nulls.as_bytes(), &labels[class]]
                .iter()
                .try_for_each(|part| out.write_all(part))?;
            if scores.is_empty() {
                return Ok(());
            }
            write!(waiting, "{before_scores}{nulls}")?;
            Ok(match scores {
                &[score] => serde_json::to_writer(&mut waiting, &(score + 0.0)),
                _ => serde_json::to_writer(&mut waiting, &Numbers(scores)),
            }?)
        })?;
        write!(out, "{}],", if first { OPENING } else { "" })?;
        if self.scored {
            waiting.rewind()?;
            write!(out, "\n  \"scores\": [")?;
            io::copy(waiting.get_mut(), out)?;
            write!(out, "],")?;
        }
        Ok(())
    }
}
