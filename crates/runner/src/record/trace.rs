//! The table that a student would write by hand, for the command, the report and the replay.

use std::collections::VecDeque;

use itertools::Itertools;
use rosenblatt::{Inspector, Options, Polynomial, Samples, Standing, Update};
use rosenblatt_text::number::subscript;
use rosenblatt_text::phrase::{LONGEST_LIST, comma_list, vector};
use rosenblatt_text::table::{Cell, Column, Format, Table};
use rosenblatt_text::{Lang, Names, say};

use super::{KeptUpdate, Scheme};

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
        let terms =
            Polynomial::new(samples.features(), options.degree).map_or(0, |it| it.outputs());
        let width = terms + usize::from(options.bias);
        let small = scheme != Scheme::Scores && samples.rows().max(width) <= LONGEST_LIST;
        let inspector = small.then(|| Inspector::new(samples, options).ok()).flatten();
        Self { samples, names, options, lang, scheme, width, inspector }
    }

    /// The same without the products a·y, which take the most room.
    pub fn without_products(self) -> Self {
        Self { inspector: None, ..self }
    }

    /// A sentence with the samples y that the products refer to.
    pub fn legend(&self) -> Option<String> {
        let inspector = self.inspector.as_ref().filter(|_| self.scheme == Scheme::Two)?;
        let sample = |row: usize| {
            let y = inspector.sum_of_samples(0, [(row, 1.0)], self.width);
            format!("y{} = {}", subscript(self.names.row(row)), vector(&y))
        };
        let all = comma_list(&(0..self.samples.rows()).map(sample).collect_vec(), self.lang);
        let negative = self.names.class(1);
        Some(say!(
            self.lang,
            "The samples, with those of class {negative} negated: {all}.",
            "规范化增广样本（类别“{negative}”已取负）：{all}。"
        ))
    }

    /// The table's headings.
    pub fn columns(&self, format: Format) -> Vec<Column> {
        let &Self { samples, names, options, lang, scheme, .. } = self;
        // Only CSV has a heading for every weight.
        let spread = if format == Format::Csv { self.width } else { 0 };
        let indices = || (0..spread).map(|index| index + usize::from(!options.bias));
        let class = Column::text(lang.pick("Class", "类别")).in_csv(["class"]);
        let step = Column::number(lang.pick("Step ρ", "步长 ρ"));
        let mut columns = Vec::from_iter((scheme == Scheme::Rest).then_some(class));
        columns.extend([
            Column::number(lang.pick("Update", "修正")).in_csv(["update"]),
            Column::number(lang.pick("Pass", "轮")).in_csv(["pass"]),
            Column::text(lang.pick("Mistaken rows", "错分样本")).in_csv(["mistakes"]),
            match options.step.len() {
                1 => step.in_csv(["step"]),
                _ => step.in_csv(indices().map(|index| format!("step{index}"))),
            },
        ]);
        let lists = match scheme {
            Scheme::Scores => {
                (0..samples.classes()).map(|it| format!(" ({})", names.class(it))).collect()
            }
            Scheme::Two | Scheme::Rest => vec![String::new()],
        };
        for of in lists {
            let column = Column::text(say!(lang, "Weights a{of}", "权向量 a{of}"));
            columns.push(column.in_csv(indices().map(|index| format!("a{index}{of}"))));
        }
        if self.inspector.is_some() {
            for row in (0..samples.rows()).map(|row| names.row(row)) {
                let column = Column::number(format!("a·y{}", subscript(row)));
                columns.push(column.in_csv([format!("a.y{row}")]));
            }
            columns.extend(self.has_criterion().then(|| Column::number("J(a)")));
        }
        columns
    }

    /// J(a) is plainly the sum of the columns beside it only with no margin and no sample weights.
    fn has_criterion(&self) -> bool {
        self.options.margin == 0.0 && self.samples.weights().is_none()
    }

    /// The label of the class that a part trains, if classes are trained one after another.
    pub fn class(&self, part: usize) -> Option<String> {
        (self.scheme == Scheme::Rest).then(|| self.names.class(part))
    }

    /// The products, if the table has them.
    pub fn standing(&self, part: usize, weights: &[f64]) -> Option<Standing> {
        Some(self.inspector.as_ref()?.standing(part, weights))
    }

    /// The cells of one update.
    pub fn row(&self, update: &KeptUpdate, format: Format) -> Vec<Cell> {
        let mut cells = Vec::with_capacity(2 * LONGEST_LIST);
        cells.extend(self.class(update.part).map(Cell::from));
        cells.extend([
            Cell::Count(update.number()),
            if update.number() > 0 { Cell::Count(update.counts.passes) } else { "".into() },
            self.mistakes(update, format).into(),
            match update.step[..] {
                [] => "".into(),
                [step] => Cell::Number(step),
                _ => Cell::Vector(update.step.to_vec()),
            },
        ]);
        // Only CSV writes a long list out; one more than fits shows that it goes on.
        let copied =
            if format == Format::Csv { self.width } else { self.width.min(LONGEST_LIST + 1) };
        cells.extend(
            update.weights.chunks(self.width).map(|list| Cell::Vector(list[..copied].to_vec())),
        );
        if let Some(standing) = self.standing(update.part, &update.weights) {
            let products = standing.products.iter().enumerate();
            cells.extend(products.map(|(row, &product)| match standing.mistakes.contains(&row) {
                true => Cell::Mistake(product),
                false => Cell::Number(product),
            }));
            cells.extend(self.has_criterion().then_some(Cell::Number(standing.criterion)));
        }
        cells
    }

    fn mistakes(&self, update: &KeptUpdate, format: Format) -> String {
        let mut numbers = update.mistakes.iter().map(|&row| self.names.row(row));
        if format == Format::Csv || update.mistaken <= LONGEST_LIST {
            return numbers.join(if format == Format::Csv { " " } else { ", " });
        }
        let (first, all) = (numbers.take(3).join(", "), update.mistaken);
        say!(self.lang, "{first}, … ({all} in all)", "{first}, …（共 {all} 个）")
    }
}

/// The first and last updates of a run, however long it is.
#[derive(Debug, Clone, Default)]
pub struct Ends {
    first: Vec<KeptUpdate>,
    last: VecDeque<KeptUpdate>,
    /// How many updates lie between the ends.
    pub left_out: u64,
}

impl Ends {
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
        let (columns, row) = (trace.columns(format), |update| trace.row(update, format));
        let gap =
            (self.left_out > 0 && format != Format::Csv).then(|| vec!["⋮".into(); columns.len()]);
        Table::new(columns, self.first.iter().map(row).chain(gap).chain(self.last.iter().map(row)))
    }
}
