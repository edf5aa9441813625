//! The proof that no line exists, in words that a student follows.

use itertools::Itertools;
use rosenblatt::{Polynomial, Question, Witness};
use rosenblatt_text::number::short;
use rosenblatt_text::phrase::{ROWS, capitalized, comma_list, counted, vector};
use rosenblatt_text::say;

use super::Narrator;
use crate::Block;
use crate::table::{Cell, Column, Table};

const MOST_ROWS_SHOWN: usize = 20;
const MOST_ROWS_SUMMED: usize = 5;
const LONGEST_FRACTION: usize = 15;

impl Narrator<'_> {
    /// Why the witness leaves no way to separate `class`, in a short paragraph.
    pub fn explain(&self, witness: &Witness, class: usize, question: Question) -> String {
        self.retell(witness, class, question, true)
    }

    /// The same. Unless it `argues`, it leaves out the argument that all such proofs end with.
    pub(crate) fn retell(
        &self,
        witness: &Witness,
        class: usize,
        question: Question,
        argues: bool,
    ) -> String {
        let lang = self.lang;
        if witness.is_identical_pair() {
            let [first, second] = [0, 1].map(|at| self.class(self.label(witness.rows[at])));
            let rows = capitalized(&self.rows(&witness.rows));
            return say!(
                lang,
                "{rows} are identical, but one is in {first} and the other in {second}. \
                 No classifier can get both right.",
                "{rows}的特征完全相同，却分属{first}和{second}。任何分类器都无法同时分对这两行。"
            );
        }
        if !witness.rivals.is_empty() {
            let rows = self.rows(&witness.rows);
            return say!(
                lang,
                "In each of {rows}, the true class must outscore a rival. Multiply these demands \
                 by the shares below and add them: everything cancels, leaving 0 > 0. So no \
                 weights meet them all.",
                "{rows}各要求真实类别的得分高于某个竞争类别。把这些不等式乘以下表的系数再相加，\
                 各项全部抵消，得到 0 > 0。所以任何权向量都不能同时满足它们。"
            );
        }
        let mut sentences = Vec::new();
        if question.degree > 1 {
            let terms = comma_list(&self.terms(question).factors(), lang);
            sentences.push(say!(
                lang,
                "Take each row as the point ({terms}).",
                "把每一行看作点 ({terms})。"
            ));
        }
        let [meeting, argument] = match question.bias {
            true => self.hulls_meet(witness, class, question),
            false => self.cones_meet(witness, class),
        };
        sentences.extend([meeting].into_iter().chain(argues.then_some(argument)));
        lang.paragraph(&sentences)
    }

    fn hulls_meet(&self, witness: &Witness, class: usize, question: Question) -> [String; 2] {
        let lang = self.lang;
        let [ours, theirs] = self.sides(witness, class).map(|side| self.mixture(witness, &side));
        let (own, others) = (self.class(class), self.others(class));
        let boundary = self.boundary(question.degree);
        let point = match !witness.point.is_empty() && Cell::fits(witness.point.len()) {
            true => say!(lang, ": the point {}", "，即点 {}", vector(&witness.point)),
            false => String::new(),
        };
        let ours = capitalized(&ours);
        [
            say!(
                lang,
                "{ours} ({own}) is also {theirs} ({others}){point}.",
                "{ours}（{own}）同时也是{theirs}（{others}）{point}。"
            ),
            say!(
                lang,
                "A {boundary} that puts some rows on one side puts every weighted average of them \
                 on that side too. This point would have to be on both sides at once, so no such \
                 {boundary} exists.",
                "若干样本若在{boundary}的同一侧，它们的加权平均也必在这一侧。\
                 于是这个点必须同时位于两侧，所以这样的{boundary}不存在。"
            ),
        ]
    }

    fn cones_meet(&self, witness: &Witness, class: usize) -> [String; 2] {
        let lang = self.lang;
        let rows =
            |side: &[usize]| self.rows(&side.iter().map(|&at| witness.rows[at]).collect_vec());
        let [ours, theirs] = self.sides(witness, class);
        if ours.is_empty() || theirs.is_empty() {
            let origin = capitalized(&self.mixture(witness, &[ours, theirs].concat()));
            return [
                say!(lang, "{origin} is the origin.", "{origin}恰好是原点。"),
                say!(
                    lang,
                    "With no bias the origin always scores 0, so one of these rows scores 0 or is \
                     on the wrong side, and for its class either is a mistake.",
                    "没有偏置时，原点的得分恒为 0，所以其中必有一行得分为 0 或位于错误的一侧，\
                     对它所属的类别而言二者都算错分。"
                ),
            ];
        }
        let (own, others) = (self.class(class), self.others(class));
        let (ours, theirs, point) = (rows(&ours), rows(&theirs), vector(&witness.point));
        [
            say!(
                lang,
                "With the shares below, {ours} ({own}) and {theirs} ({others}) give the same sum, {point}.",
                "按下表的系数加权求和，{ours}（{own}）与{theirs}（{others}）得到同一个点 {point}。"
            ),
            say!(
                lang,
                "With no bias, a positive combination of rows that all pass for one class passes \
                 for it too. This point would have to pass for both, and no score does.",
                "没有偏置时，若干样本都被判为某一类，它们的正系数组合也必被判为这一类。\
                 于是这个点必须同时被判为两类，而这是不可能的。"
            ),
        ]
    }

    /// The places in the witness of the rows in `class`, and of the others.
    fn sides(&self, witness: &Witness, class: usize) -> [Vec<usize>; 2] {
        let places = 0..witness.rows.len();
        places.partition(|&at| self.label(witness.rows[at]) == class).into()
    }

    fn label(&self, row: usize) -> usize {
        self.samples.labels()[row] as usize
    }

    /// What kind of point one side's rows make.
    fn mixture(&self, witness: &Witness, side: &[usize]) -> String {
        let (lang, rows) = (self.lang, side.iter().map(|&at| witness.rows[at]).collect_vec());
        let rows = self.rows(&rows);
        match side {
            [_] => rows,
            &[a, b] if witness.is_exact() && witness.multipliers[a] == witness.multipliers[b] => {
                say!(lang, "the midpoint of {rows}", "{rows}的中点")
            }
            [_, _] => say!(lang, "a point between {rows}", "{rows}连线上的一点"),
            [_, _, _] => {
                say!(lang, "a point inside the triangle of {rows}", "{rows}所成三角形内的一点")
            }
            _ => say!(lang, "a weighted average of {rows}", "{rows}的一个加权平均"),
        }
    }

    /// The explanation, with the rows and the sum that let a reader check it.
    pub(super) fn witness(
        &self,
        witness: &Witness,
        class: usize,
        question: Question,
        argues: bool,
    ) -> Vec<Block> {
        let lang = self.lang;
        let explanation = self.retell(witness, class, question, argues);
        let proof =
            say!(lang, "Proof, by the solver. {explanation}", "求解器给出的证明：{explanation}");
        let mut blocks = vec![Block::Paragraph(proof)];
        if !witness.is_exact() {
            blocks.push(Block::Paragraph(say!(
                lang,
                "A rigorous bound on rounding shows that such shares exist; --format json lists them \
                 to within it. --proof exact finds fewer rows and exact shares, which takes longer.",
                "严格的舍入误差界表明这样的系数存在；--format json 可列出其近似值。\
                 --proof exact 可求出更少的行和精确的系数，但耗时更长。"
            )));
            return blocks;
        }
        if witness.rows.len() > MOST_ROWS_SHOWN {
            let rows = counted(witness.rows.len() as u64, ROWS, lang);
            blocks.push(Block::Paragraph(say!(
                lang,
                "--format json lists all {rows} with their shares.",
                "--format json 可列出全部 {rows}及其系数。"
            )));
            return blocks;
        }
        let points = self.points(&witness.rows, question.degree);
        let fractions = witness.fractions();
        let exact = fractions.iter().all(|fraction| fraction.len() <= LONGEST_FRACTION);
        let rounded = || witness.weights.iter().map(|&share| short(share)).collect();
        let shares = if exact { fractions } else { rounded() };
        blocks.push(Block::Table(self.witness_table(witness, points.as_deref(), &shares)));

        let by_hand = exact && witness.rivals.is_empty() && !witness.is_identical_pair();
        if let Some(points) =
            points.filter(|points| by_hand && (2..=MOST_ROWS_SUMMED).contains(&points.len()))
        {
            let term = |&at: &usize| format!("{}·{}", shares[at], vector(&points[at]));
            let sums = self.sides(witness, class).map(|side| side.iter().map(term).join(" + "));
            let sums = sums.iter().filter(|sum| !sum.is_empty()).join(" = ");
            let rounded = witness.point.iter().any(|&value| short(value).parse() != Ok(value));
            let equals = if rounded { '≈' } else { '=' };
            blocks.push(Block::Paragraph(format!("{sums} {equals} {}", vector(&witness.point))));
        }
        blocks
    }

    fn witness_table(
        &self,
        witness: &Witness,
        points: Option<&[Vec<f64>]>,
        shares: &[String],
    ) -> Table {
        let lang = self.lang;
        let mut columns =
            vec![Column::number(lang.pick("Row", "行")), Column::text(lang.pick("Class", "类别"))];
        if !witness.rivals.is_empty() {
            columns.push(Column::text(lang.pick("Rival", "竞争类别")));
        }
        columns.extend(points.map(|_| Column::text(lang.pick("Point", "样本"))));
        columns.push(Column::number(lang.pick("Share", "系数")));
        let row = |(at, &row): (usize, &usize)| {
            let number = Cell::Digits(self.names.row(row).to_string());
            let mut cells = vec![number, self.names.class(self.label(row)).into()];
            cells.extend(witness.rivals.get(at).map(|&rival| self.names.class(rival).into()));
            cells.extend(points.map(|points| Cell::WholeVector(points[at].clone())));
            cells.push(Cell::Digits(shares[at].clone()));
            cells
        };
        Table::new(columns, witness.rows.iter().enumerate().map(row))
    }

    /// The rows as the weights see them, if they are short enough to show.
    pub(crate) fn points(&self, rows: &[usize], degree: u32) -> Option<Vec<Vec<f64>>> {
        let features = Some(self.samples.features()).filter(|&features| Cell::fits(features))?;
        let chosen = self.samples.matrix().select(rows);
        let matrix = Polynomial::new(features, degree).and_then(|all| all.expand(&chosen)).ok()?;
        let point = |row| (0..matrix.columns()).map(|column| matrix.row(row).get(column)).collect();
        Cell::fits(matrix.columns()).then(|| (0..rows.len()).map(point).collect())
    }
}
