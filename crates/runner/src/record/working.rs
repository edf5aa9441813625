//! The working that students hand in, as it is written.

use itertools::Itertools;
use rosenblatt::{Method, Options, Quantity, Samples, Symbol, Worked};
use rosenblatt_text::number::{short, typeset};

/// A longer fraction tells a reader less than its decimal does.
const LONGEST_FRACTION: usize = 15;
/// The library writes out the working for no more rows than this.
const MOST_ROWS_WORKED: usize = 30;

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

/// Whether every number is a short fraction, and they are not merely decimals such as 0.35.
pub fn reads_as_fractions(worked: &Worked) -> bool {
    let denominator = |quantity: &Quantity| -> Option<u64> {
        let fraction = quantity.fraction.as_ref().filter(|it| it.len() <= LONGEST_FRACTION)?;
        fraction.split_once('/').map_or(Some(1), |(_, below)| below.parse().ok())
    };
    let all = worked.rows.iter().flatten().map(denominator).collect::<Option<Vec<_>>>();
    all.is_some_and(|all| {
        let is_decimal = |below: &u64| 10u64.pow(10).is_multiple_of(*below);
        !(all.iter().all(is_decimal) && all.iter().any(|below| below.is_multiple_of(5)))
    })
}

/// The matrices that are written out before the first update: Y and Y⁺, or the Gram matrix.
pub fn opening_matrices(samples: &Samples, options: &Options) -> Vec<Worked> {
    let has_any = options.kernel.is_some() || options.method == Method::HoKashyap;
    if !has_any || samples.rows() > MOST_ROWS_WORKED {
        return Vec::new();
    }
    // Whatever is refused here, the run itself will report.
    let unbegun = rosenblatt::train(samples, &Options { max_updates: Some(0), ..options.clone() });
    let mut working = unbegun.map_or(Vec::new(), |mut run| run.parts.swap_remove(0).working);
    working
        .retain(|it| matches!(it.symbol, Symbol::Samples | Symbol::PseudoInverse | Symbol::Gram));
    working
}

/// The digits of a piece of working, row by row, with the bias where `options` has it written.
pub fn worked_digits(worked: &Worked, options: &Options) -> Vec<Vec<String>> {
    let digits =
        if reads_as_fractions(worked) { quantity_digits } else { |it: &Quantity| short(it.value) };
    let rows = worked.rows.iter().map(|row| row.iter().map(digits).collect_vec());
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
