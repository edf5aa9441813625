//! The working of the perceptron's relatives, in fractions wherever the run has them.

use itertools::Itertools;
use rosenblatt::{Method, Part, Symbol, Update, Worked};
use rosenblatt_runner::record::working::{describe_worked, worked_digits};
use rosenblatt_runner::record::{KeptUpdate, Scheme};
use rosenblatt_text::number::{exact, short, subscript, typeset};

use super::working::{COMPONENTS, MISTAKES, READ};
use crate::Figures;

/// A larger matrix would push the trace out of sight.
fn is_small(worked: &Worked) -> bool {
    worked.rows.iter().flatten().count() <= 64
}

impl Figures<'_> {
    /// Each piece of working that is small enough, as "Y⁺ = …".
    fn worked_lines(&self, working: &[Worked]) -> Vec<String> {
        let small = working.iter().filter(|it| is_small(it));
        small.map(|worked| describe_worked(worked, self.options)).collect()
    }

    /// The numbers of one vector in the working.
    fn worked(&self, update: &Update, symbol: Symbol) -> Option<Vec<String>> {
        let worked = update.working.iter().find(|it| it.symbol == symbol)?;
        Some(worked_digits(worked, self.options)[0].iter().map(|it| typeset(it)).collect())
    }

    fn worked_vector(&self, update: &Update, symbol: Symbol) -> Option<String> {
        Some(format!("({})", self.worked(update, symbol)?.join(", ")))
    }

    /// Where a run stands at its start, or after a gap.
    pub(super) fn standing_lines(&self, update: &KeptUpdate) -> Vec<String> {
        let is_state = |it: &&Worked| !matches!(it.symbol, Symbol::Products | Symbol::Multiples);
        let state = update.working.iter().filter(is_state).cloned().collect_vec();
        let has_weights = state.iter().any(|it| it.symbol == Symbol::Weights);
        let weights = if has_weights { Vec::new() } else { self.weight_lines(&update.weights) };
        [self.worked_lines(&state), weights].concat()
    }

    /// What the run returned, after the working that led to it.
    pub(super) fn result_lines(&self) -> Vec<String> {
        let part = &self.run.parts[0];
        if self.scheme == Scheme::Rest && self.options.weighs_rows() {
            let line = |(class, part): (usize, &Part)| {
                format!("α[{}] = {}", self.class_labels[class], self.list(&part.alpha))
            };
            return self.run.parts.iter().take(COMPONENTS).enumerate().map(line).collect();
        }
        let (working, alpha) = match self.scheme {
            Scheme::Rest => (&[][..], &[][..]),
            Scheme::Two | Scheme::Scores => (&part.working[..], &part.alpha[..]),
        };
        let mut lines = self.worked_lines(working);
        lines.extend(self.alpha_line(alpha));
        if !working.iter().any(|it| it.symbol == Symbol::Weights && is_small(it)) {
            lines.extend(self.weight_lines(&self.model.weights().concat()));
        }
        lines
    }

    pub(super) fn alpha_line(&self, alpha: &[f64]) -> Option<String> {
        (!alpha.is_empty()).then(|| format!("α = {}", self.list(alpha)))
    }

    /// Under a kernel: the mistaken row's score, and what its α and the bias gain.
    pub(super) fn kernel_working(&self, update: &Update) -> Vec<String> {
        let &Update { before, weights, mistakes, .. } = update;
        let i = subscript(self.names.row(mistakes[0]));
        let at = mistakes[0] + usize::from(self.options.bias);
        let product = update.products().sum();
        let equals = if short(product) == exact(product) { "=" } else { "≈" };
        let product = typeset(&short(product));
        let bias = if self.options.bias { " + b" } else { "" };
        let margin = self.number(self.options.margin);
        let change = |old: f64, new: f64| format!("{} → {}", self.number(old), self.number(new));
        let mut changes = vec![format!("α{i}: {}", change(before[at].abs(), weights[at].abs()))];
        changes.extend(self.options.bias.then(|| format!("b: {}", change(before[0], weights[0]))));
        vec![
            format!("t{i}(Σ αtK(x, x{i}){bias}) {equals} {product} ≤ {margin}"),
            changes.join(",  "),
        ]
    }

    /// Ho–Kashyap: the new targets, their fit and its errors.
    pub(super) fn targets_working(&self, update: &Update) -> Vec<String> {
        let value = |symbol| self.worked_vector(update, symbol).map(|it| format!(" = {it}"));
        let rounded = || format!(" ≈ {}", self.tuple(update.weights));
        vec![
            format!("b ← b + η(e + |e|){}", value(Symbol::Targets).unwrap_or_default()),
            format!("a = Y⁺b{}", value(Symbol::Weights).unwrap_or_else(rounded)),
            format!("e = Ya − b{}", value(Symbol::Errors).unwrap_or_default()),
        ]
    }

    /// The methods that add a multiple ρ of y, which they work out from a·y.
    pub(super) fn measured_working(&self, update: &Update, rows: usize) -> Vec<String> {
        let &Update { part, mistakes, inspector, .. } = update;
        let is_single = self.options.supports().row_order;
        let y = if is_single { self.y_symbol(mistakes[0]) } else { "y".into() };
        let (rule, test) = match self.options.method {
            Method::Absolute if self.options.margin == 0.0 => {
                (format!("floor(|a·{y}|/‖{y}‖²) + 1"), Some("≤"))
            }
            Method::Absolute => (format!("floor((b − a·{y})/‖{y}‖²) + 1"), Some("≤")),
            Method::Relaxation => (format!("η(b − a·{y})/‖{y}‖²"), Some("<")),
            _ => (format!("η(b − a·{y})"), None),
        };
        let weighted = self.lang.pick(", times the row's weight", "，再乘以样本权重");
        let weighted = if self.samples.weights().is_some() { weighted } else { "" };

        let rounded = |product| format!("{} {}", self.equals(), self.number(product));
        let products = match self.worked(update, Symbol::Products) {
            Some(exact) => exact.iter().map(|it| format!("= {it}")).collect_vec(),
            None => update.products().map(rounded).collect(),
        };
        let test =
            test.map_or(String::new(), |it| format!(" {it} {}", self.number(self.options.margin)));
        let product = |(&row, product)| format!("a·{} {product}{test}", self.y_symbol(row));
        let more = if rows > MISTAKES { ",  …" } else { "" };
        let products = mistakes.iter().zip(products).take(MISTAKES).map(product).join(",  ") + more;

        let multiples = self.worked(update, Symbol::Multiples).filter(|_| rows <= MISTAKES);
        let values =
            multiples.as_ref().map_or(String::new(), |all| format!(" = {}", all.join(", ")));
        let arithmetic = match (self.worked_vector(update, Symbol::Weights), multiples.as_deref()) {
            (Some(new), Some([multiple])) => {
                let y = self.tuple(&inspector.sum_of_samples(part, [(mistakes[0], 1.0)], READ));
                let is_plain = !multiple.contains(['−', '/']);
                let multiple = if is_plain { multiple } else { &format!("({multiple})") };
                format!("= a + {multiple}×{y} = {new}")
            }
            (Some(new), _) => format!("= {new}"),
            (None, _) => {
                let correction = self.tuple(&update.correction().take(READ).collect_vec());
                format!("{0} a + {correction} {0} {1}", self.equals(), self.tuple(update.weights))
            }
        };
        let sum = if is_single { format!("ρ{y}") } else { "Σρy".into() };
        let rules =
            [format!("ρ = {rule}{weighted}{values}"), format!("a ← a + {sum} {arithmetic}")];
        [products].into_iter().chain(rules).chain(self.standardized_note()).collect()
    }

    pub(super) fn standardized_note(&self) -> Option<String> {
        let note =
            ["The correction is made on standardized features.", "修正量按标准化后的特征计算。"];
        self.options.standardize.then(|| self.lang.of(note).into())
    }
}
