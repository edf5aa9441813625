//! The table that a student would write by hand, for the command, the report and the replay.

use std::collections::VecDeque;

use itertools::Itertools;
use rosenblatt::{
    Arithmetic, Inspector, Method, Options, Polynomial, Samples, Standing, Symbol, Update, Worked,
};
use rosenblatt_text::number::subscript;
use rosenblatt_text::phrase::{LONGEST_LIST, comma_list, vector};
use rosenblatt_text::table::{Cell, Column, Format, Table};
use rosenblatt_text::{Lang, Names, say};

use super::working::{bracketed, in_written_order, worked_digits};
use super::{KeptUpdate, Scheme};
use crate::ends_at_once;

/// Turns the updates of one run into rows.
#[derive(Debug, Clone)]
pub struct Trace<'a> {
    samples: &'a Samples<'a>,
    names: &'a Names,
    options: &'a Options,
    lang: Lang,
    scheme: Scheme,
    /// How many weights make a list.
    pub width: usize,
    /// Present if the rows are few and short enough for each to have a column of products a·y.
    inspector: Option<Inspector<'a>>,
    fields: Vec<Field>,
}

/// What a column holds, or a group of them.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Field {
    Class,
    Visit,
    Update,
    Pass,
    Rows,
    /// The a·y that was met at the visit.
    Product,
    Step,
    Multiple,
    Alpha,
    Bias,
    Weights,
    Targets,
    Errors,
    /// Every row's a·y afterwards.
    Products,
    Criterion,
}

impl<'a> Trace<'a> {
    /// For a run of `options` on `samples`.
    pub fn new(
        samples: &'a Samples<'a>,
        names: &'a Names,
        options: &'a Options,
        lang: Lang,
    ) -> Self {
        let scheme = Scheme::of(samples, options);
        let terms = match options.weighs_rows() {
            true => samples.rows(),
            false => {
                Polynomial::new(samples.features(), options.degree).map_or(0, |it| it.outputs())
            }
        };
        let width = terms + usize::from(options.bias);
        let small = scheme != Scheme::Scores
            && samples.rows() <= LONGEST_LIST
            && (width <= LONGEST_LIST || options.weighs_rows());
        let inspector = small.then(|| Inspector::new(samples, options).ok()).flatten();
        let mut trace =
            Self { samples, names, options, lang, scheme, width, inspector, fields: Vec::new() };
        trace.fields = trace.choose_fields();
        trace
    }

    fn choose_fields(&self) -> Vec<Field> {
        let (options, small) = (self.options, self.inspector.is_some());
        let by_row = options.supports().row_order;
        let (visits, corrects) = (options.every_visit && by_row, options.takes("order"));
        let measures = small && corrects && options.method != Method::Perceptron;
        let in_fractions = options.arithmetic != Some(Arithmetic::Float) && !options.standardize;
        let raises_targets = small && options.method == Method::HoKashyap;
        // Other methods' weights are rounded fractions, which would leave a speck in place of a 0.
        let products = small && matches!(options.method, Method::Perceptron | Method::Absolute);
        // J(a) is plainly the sum of the columns beside it only with no margin and no sample weights.
        let criterion = products && options.margin == 0.0 && self.samples.weights().is_none();
        let wanted = [
            (Field::Class, self.scheme == Scheme::Rest),
            (Field::Visit, visits),
            (Field::Update, !ends_at_once(options)),
            (Field::Pass, corrects),
            (Field::Rows, corrects),
            (Field::Product, small && visits || measures && (by_row || in_fractions)),
            (Field::Step, corrects && options.takes("step")),
            (Field::Multiple, measures && in_fractions && options.step.len() <= 1),
            (Field::Alpha, options.kernel.is_some()),
            (Field::Bias, options.weighs_rows() && options.bias),
            (Field::Weights, !options.weighs_rows()),
            (Field::Targets, raises_targets),
            (Field::Errors, raises_targets),
            (Field::Products, products),
            (Field::Criterion, criterion && !options.weighs_rows()),
        ];
        wanted.into_iter().filter_map(|(field, is_wanted)| is_wanted.then_some(field)).collect()
    }

    /// The same without the products a·y, which take the most room.
    pub fn without_products(mut self) -> Self {
        self.fields.retain(|field| !matches!(field, Field::Products | Field::Criterion));
        self
    }

    /// A sentence on what the products refer to.
    pub fn legend(&self) -> Option<String> {
        let has_products = self.fields.contains(&Field::Rows) && self.scheme == Scheme::Two;
        let inspector = self.inspector.as_ref().filter(|_| has_products)?;
        let negative = self.names.class(1);
        if self.options.weighs_rows() {
            return Some(say!(
                self.lang,
                "Here a·yᵢ is the score of row i, negated in class {negative}.",
                "这里 a·yᵢ 是第 i 行的得分（类别“{negative}”已取负）。"
            ));
        }
        let sample = |row: usize| {
            let y = in_written_order(
                inspector.sum_of_samples(0, [(row, 1.0)], self.width),
                self.options,
            );
            format!("y{} = {}", subscript(self.names.row(row)), vector(&y))
        };
        let all = comma_list(&(0..self.samples.rows()).map(sample).collect_vec(), self.lang);
        Some(say!(
            self.lang,
            "The samples, with those of class {negative} negated: {all}.",
            "规范化增广样本（类别“{negative}”已取负）：{all}。"
        ))
    }

    /// The table's headings.
    pub fn columns(&self, format: Format) -> Vec<Column> {
        self.fields.iter().flat_map(|&field| self.headings(field, format)).collect()
    }

    fn headings(&self, field: Field, format: Format) -> Vec<Column> {
        let &Self { samples, names, options, lang, .. } = self;
        // Only CSV has a heading for every component of a vector.
        let spread = |length| 0..if format == Format::Csv { length } else { 0 };
        let indices = || spread(self.width).map(|index| index + usize::from(!options.bias));
        let of_rows = |title: &str, field: &str| {
            Column::text(title)
                .in_csv(spread(samples.rows()).map(|row| format!("{field}{}", names.row(row))))
        };
        let number = |words, field: &str| Column::number(lang.of(words)).in_csv([field]);
        let text = |words, field: &str| Column::text(lang.of(words)).in_csv([field]);
        let weights = |of: String| {
            let column = Column::text(say!(lang, "Weights a{of}", "权向量 a{of}"));
            column.in_csv(indices().map(|index| format!("a{index}{of}")))
        };
        let is_any_row = self.fields.contains(&Field::Visit)
            || matches!(options.method, Method::Lms | Method::Relaxation);
        // The other methods' ρ is the multiple of y.
        let step = match options.method {
            Method::Perceptron => ["Step ρ", "步长 ρ"],
            _ => ["Step η", "步长 η"],
        };
        vec![match field {
            Field::Class => text(["Class", "类别"], "class"),
            Field::Visit => number(["Visit", "迭代"], "visit"),
            Field::Update => number(["Update", "修正"], "update"),
            Field::Pass => number(["Pass", "轮"], "pass"),
            Field::Rows if is_any_row => text(["Rows", "样本"], "rows"),
            Field::Rows => text(["Mistaken rows", "错分样本"], "mistakes"),
            Field::Product => number(["a·y before", "修正前 a·y"], "a.y"),
            Field::Step if options.step.len() <= 1 => number(step, "step"),
            Field::Step => number(step, "").in_csv(indices().map(|index| format!("step{index}"))),
            Field::Multiple => number(["Multiple of y", "y 的倍数"], "multiple"),
            Field::Alpha => of_rows("α", "alpha"),
            Field::Bias => number(["Bias", "偏置"], "bias"),
            Field::Weights if self.scheme == Scheme::Scores => {
                return (0..samples.classes())
                    .map(|it| weights(format!(" ({})", names.class(it))))
                    .collect();
            }
            Field::Weights => weights(String::new()),
            Field::Targets => of_rows("b", "b"),
            Field::Errors => of_rows("e = Ya − b", "e"),
            Field::Products => {
                let column = |row| {
                    Column::number(format!("a·y{}", subscript(row))).in_csv([format!("a.y{row}")])
                };
                return (0..samples.rows()).map(|row| column(names.row(row))).collect();
            }
            Field::Criterion => Column::number("J(a)"),
        }]
    }

    /// The label of the class that a part trains, if classes are trained one after another.
    pub fn class(&self, part: usize) -> Option<String> {
        (self.scheme == Scheme::Rest).then(|| self.names.class(part))
    }

    /// The products, if the rows are few.
    pub fn standing(&self, part: usize, weights: &[f64]) -> Option<Standing> {
        Some(self.inspector.as_ref()?.standing(part, weights))
    }

    /// The cells of one update.
    pub fn row(&self, update: &KeptUpdate, format: Format) -> Vec<Cell> {
        self.row_after(None, update, format)
    }

    /// The same, knowing the table's row before. Outside fractions, only that tells the a·y met.
    pub fn row_after(
        &self,
        before: Option<&KeptUpdate>,
        update: &KeptUpdate,
        format: Format,
    ) -> Vec<Cell> {
        let (mut cells, is_start) =
            (Vec::with_capacity(2 * LONGEST_LIST), update.number() == 0 && update.passed.is_none());
        let count = |amount, is_blank| if is_blank { "".into() } else { Cell::Count(amount) };
        let worked = |symbol| {
            let worked = update.working.iter().find(|it| it.symbol == symbol && it.rows.len() == 1);
            worked.map(|worked| self.worked_cell(worked, format))
        };
        let or_blank = |cell: Option<Cell>| cell.unwrap_or("".into());
        let standing = self
            .fields
            .contains(&Field::Products)
            .then(|| self.standing(update.part, &update.weights))
            .flatten();
        for field in &self.fields {
            match field {
                Field::Class => cells.push(self.names.class(update.part).into()),
                Field::Visit => cells.push(count(update.counts.checks, is_start)),
                Field::Update => cells.push(count(update.number(), update.passed.is_some())),
                Field::Pass => cells.push(count(update.counts.passes, is_start)),
                Field::Rows => cells.push(self.rows(update, format).into()),
                Field::Product => cells.push(or_blank(
                    worked(Symbol::Products).or_else(|| self.product(before?, update)),
                )),
                Field::Step => cells.push(match update.step[..] {
                    [] => "".into(),
                    [step] => Cell::Number(step),
                    _ => self.list(&update.step, format),
                }),
                Field::Multiple => cells.push(or_blank(worked(Symbol::Multiples))),
                Field::Alpha => cells.push(Cell::Vector(update.alpha.clone())),
                Field::Bias => cells.push(Cell::Number(update.weights[0])),
                Field::Weights => match worked(Symbol::Weights) {
                    Some(cell) => cells.push(cell),
                    None => cells.extend(
                        update.weights.chunks(self.width).map(|list| self.list(list, format)),
                    ),
                },
                Field::Targets => cells.push(or_blank(worked(Symbol::Targets))),
                Field::Errors => cells.push(or_blank(worked(Symbol::Errors))),
                Field::Products => cells.extend(standing.iter().flat_map(product_cells)),
                Field::Criterion => {
                    cells.extend(standing.iter().map(|it| Cell::Number(it.criterion)))
                }
            }
        }
        cells
    }

    /// CSV names each component, so it stays bias first. Elsewhere one more than fits shows that
    /// a list goes on.
    fn list(&self, values: &[f64], format: Format) -> Cell {
        Cell::Vector(match format {
            Format::Csv => values.to_vec(),
            _ => in_written_order(
                values.iter().copied().take(LONGEST_LIST + 1).collect(),
                self.options,
            ),
        })
    }

    fn worked_cell(&self, worked: &Worked, format: Format) -> Cell {
        let values = || worked.rows[0].iter().map(|quantity| quantity.value);
        match (format, worked.symbol) {
            (Format::Csv, Symbol::Products | Symbol::Multiples) => Cell::Digits(values().join(" ")),
            _ if format == Format::Csv || !Cell::fits(values().len()) => {
                Cell::Vector(values().collect())
            }
            _ => Cell::Digits(bracketed(&worked_digits(worked, self.options)[0])),
        }
    }

    fn product(&self, before: &KeptUpdate, update: &KeptUpdate) -> Option<Cell> {
        let row = update.passed.iter().chain(&update.mistakes).exactly_one().ok()?;
        Some(Cell::Number(self.inspector.as_ref()?.product(update.part, &before.weights, *row)))
    }

    fn rows(&self, update: &KeptUpdate, format: Format) -> String {
        let mut numbers =
            update.passed.iter().chain(&update.mistakes).map(|&row| self.names.row(row));
        if format == Format::Csv || update.mistaken <= LONGEST_LIST {
            return numbers.join(if format == Format::Csv { " " } else { ", " });
        }
        let (first, all) = (numbers.take(3).join(", "), update.mistaken);
        say!(self.lang, "{first}, … ({all} in all)", "{first}, …（共 {all} 个）")
    }
}

fn product_cells(standing: &Standing) -> impl Iterator<Item = Cell> {
    standing.products.iter().enumerate().map(|(row, &product)| {
        match standing.mistakes.contains(&row) {
            true => Cell::Mistake(product),
            false => Cell::Number(product),
        }
    })
}

/// The first and last updates of a run, however long it is.
#[derive(Debug, Clone, Default)]
pub struct HeadAndTail {
    first: Vec<KeptUpdate>,
    last: VecDeque<KeptUpdate>,
    /// How many updates lie between the ends.
    pub left_out: u64,
}

impl HeadAndTail {
    /// How many updates are kept at each end.
    const EACH: usize = 20;

    /// Takes in the next update.
    pub fn record(&mut self, update: &Update) {
        if self.first.len() < Self::EACH {
            return self.first.push(KeptUpdate::of(update));
        }
        if self.last.len() == Self::EACH {
            self.last.pop_front();
            self.left_out += 1;
        }
        self.last.push_back(KeptUpdate::of(update));
    }

    /// The two ends, with a row of dots for any gap.
    pub fn table(&self, trace: &Trace, format: Format) -> Table {
        let (columns, mut rows, mut before) = (trace.columns(format), Vec::new(), None);
        for (place, update) in self.first.iter().chain(&self.last).enumerate() {
            if place == Self::EACH && self.left_out > 0 {
                rows.extend((format != Format::Csv).then(|| vec!["⋮".into(); columns.len()]));
                before = None;
            }
            rows.push(trace.row_after(before.replace(update), update, format));
        }
        Table::new(columns, rows)
    }
}
