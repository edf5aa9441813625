//! The working that students hand in, as it is written.

use itertools::Itertools;
use rosenblatt::{Options, Quantity, Symbol, Worked};
use rosenblatt_text::number::{short, typeset};

/// A longer fraction tells a reader less than its decimal does.
const LONGEST_FRACTION: usize = 24;

/// Puts a list that begins with the bias in the order in which `options` has it written.
pub fn in_written_order<T>(mut list: Vec<T>, options: &Options) -> Vec<T> {
    if options.bias_last && options.bias && !list.is_empty() {
        list.rotate_left(1);
    }
    list
}

/// A number's fraction, such as `-5/22`, or else its decimal.
pub fn quantity_digits(Quantity { value, fraction, .. }: &Quantity) -> String {
    fraction.clone().filter(|it| it.len() <= LONGEST_FRACTION).unwrap_or_else(|| short(*value))
}

/// The digits of a piece of working, row by row, with the bias where `options` has it written.
pub fn worked_digits(worked: &Worked, options: &Options) -> Vec<Vec<String>> {
    let rows = worked.rows.iter().map(|row| row.iter().map(quantity_digits).collect_vec());
    match worked.symbol {
        Symbol::Samples | Symbol::Weights => {
            rows.map(|row| in_written_order(row, options)).collect()
        }
        Symbol::PseudoInverse => in_written_order(rows.collect(), options),
        _ => rows.collect(),
    }
}

/// What books call a piece of working.
pub fn symbol_name(symbol: Symbol) -> String {
    let name = match symbol {
        Symbol::Samples => "Y",
        Symbol::PseudoInverse => "Y⁺",
        Symbol::Targets => "b",
        Symbol::Weights => "a",
        Symbol::Products => "Ya",
        Symbol::Errors => "e",
        Symbol::Multiples => "ρ",
        Symbol::Means => "m",
        Symbol::Scatter => "S",
        Symbol::Direction | Symbol::NullDirection => "w",
        Symbol::Threshold => "θ",
        Symbol::Gram => "K",
        other => return other.to_string(),
    };
    name.into()
}

/// Numbers in brackets, or one alone.
pub fn bracketed(digits: &[String]) -> String {
    if let [only] = digits { only.clone() } else { format!("({})", digits.join(", ")) }
}

/// "a = (5/22, −3)"; several rows have semicolons between them.
pub fn describe_worked(worked: &Worked, options: &Options) -> String {
    let rows = worked_digits(worked, options).iter().map(|row| bracketed(row)).join("; ");
    format!("{} = {}", symbol_name(worked.symbol), typeset(&rows))
}
