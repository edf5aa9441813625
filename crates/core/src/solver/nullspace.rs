//! Exact linear algebra by p-adic lifting (Dixon, 1982): factorise once modulo a prime, find the
//! solution one base-p digit at a time in machine words, then read the digits as fractions. It
//! takes about n³ word operations, where elimination on big integers takes n⁵.

use dashu_base::{BitTest, DivRem, UnsignedAbs};
use dashu_int::fast_div::ConstDivisor;
use dashu_int::{IBig, UBig};

use crate::Result;
use crate::parallel::map_blocks;

/// Primes are just below 2⁵⁶, so that 2¹⁵ products of digits add up within an `i128`.
const DIGIT_BITS: usize = 56;

type Pulse<'a> = &'a (dyn Fn() -> Result<()> + Sync);

/// Finds the first unknown whose column depends on those before it, and returns integers, up to
/// that unknown and ending with a positive one, that solve every equation `= 0`.
pub(super) fn first_dependence(
    equations: &[Vec<IBig>],
    unknowns: usize,
    pulse: Pulse,
) -> Result<Option<Vec<IBig>>> {
    let candidates = (1..1 << DIGIT_BITS).rev().map(Field);
    for field in candidates.filter(|field| field.is_prime()) {
        let digits: Vec<_> = equations.iter().map(|equation| field.digits(equation)).collect();
        let factors = Factors::new(field, &digits, unknowns, pulse)?;
        if factors.pivots.len() == unknowns {
            return Ok(None);
        }
        let solution = factors.lift(equations, &digits, pulse)?;
        // Columns can be dependent modulo an unlucky prime alone; the other equations tell.
        let holds = |at: usize| {
            let terms = equations[at].iter().zip(&solution).map(|(a, x)| a * x);
            factors.pivots.contains(&at) || terms.sum::<IBig>().is_zero()
        };
        if (0..equations.len()).all(holds) {
            return Ok(Some(solution));
        }
    }
    unreachable!("only the few primes that divide a minor are unlucky")
}

/// Arithmetic modulo a prime.
#[derive(Clone, Copy)]
struct Field(i64);

impl Field {
    fn reduce(self, value: i128) -> i64 {
        value.rem_euclid(self.0.into()) as i64
    }

    fn times(self, a: i64, b: i64) -> i64 {
        self.reduce(i128::from(a) * i128::from(b))
    }

    fn power(self, base: i64, exponent: i64) -> i64 {
        (0..DIGIT_BITS).rev().fold(1, |result, bit| {
            self.times(self.times(result, result), if exponent >> bit & 1 == 1 { base } else { 1 })
        })
    }

    /// Fermat's test, which no number this near 2⁵⁶ fools.
    fn is_prime(self) -> bool {
        let bases = [2, 3, 5];
        bases.iter().all(|base| self.0 % base != 0)
            && bases.iter().all(|&base| self.power(base, self.0 - 1) == 1)
    }

    /// The signed base-p digits of `values`: first every lowest digit, then the next, and so on.
    fn digits(self, values: &[IBig]) -> Vec<Vec<i64>> {
        let mut rest = values.to_vec();
        let mut places = Vec::new();
        while places.is_empty() || !rest.iter().all(IBig::is_zero) {
            let take_digit = |value: &mut IBig| {
                let (higher, digit) = std::mem::take(value).div_rem(self.0);
                *value = higher;
                digit
            };
            places.push(rest.iter_mut().map(take_digit).collect());
        }
        places
    }
}

fn dot(a: &[i64], b: &[i64]) -> i128 {
    a.iter().zip(b).map(|(&a, &b)| i128::from(a) * i128::from(b)).sum()
}

/// LU factors modulo a prime, of the leading columns that are independent.
struct Factors {
    field: Field,
    /// The equation chosen for each column.
    pivots: Vec<usize>,
    /// Each equation's row of L, without the diagonal's 1.
    lower: Vec<Vec<i64>>,
    /// Each pivot's row of U, from the diagonal, which is stored inverted.
    upper: Vec<Vec<i64>>,
}

impl Factors {
    fn new(field: Field, digits: &[Vec<Vec<i64>>], unknowns: usize, pulse: Pulse) -> Result<Self> {
        let lower = vec![Vec::new(); digits.len()];
        let mut factors = Self { field, pivots: Vec::new(), lower, upper: Vec::new() };
        let mut free: Vec<usize> = (0..digits.len()).collect();
        while factors.pivots.len() < unknowns {
            pulse()?;
            let unknown = factors.pivots.len();
            let entry = |equation: usize| i128::from(digits[equation][0][unknown]);
            let above = factors.forward(|at| entry(factors.pivots[at]));
            let remainder =
                |&row: &usize| field.reduce(entry(row) - dot(&factors.lower[row], &above));
            let mut below: Vec<i64> = free.iter().map(remainder).collect();
            let Some(chosen) = below.iter().position(|&value| value != 0) else { break };
            let inverse = field.power(below.swap_remove(chosen), field.0 - 2);
            factors.pivots.push(free.swap_remove(chosen));
            factors.upper.iter_mut().zip(above).for_each(|(row, value)| row.push(value));
            factors.upper.push(vec![inverse]);
            for (&row, value) in free.iter().zip(below) {
                factors.lower[row].push(field.times(value, inverse));
            }
        }
        Ok(factors)
    }

    /// Solves L u = b, where `b(i)` belongs to the i-th pivot.
    fn forward(&self, b: impl Fn(usize) -> i128) -> Vec<i64> {
        let mut solution = Vec::with_capacity(self.pivots.len());
        for (at, &row) in self.pivots.iter().enumerate() {
            solution.push(self.field.reduce(b(at) - dot(&self.lower[row], &solution)));
        }
        solution
    }

    fn solve(&self, b: impl Fn(usize) -> i128) -> Vec<i64> {
        let mut solution = self.forward(b);
        for (at, row) in self.upper.iter().enumerate().rev() {
            let rest = i128::from(solution[at]) - dot(&row[1..], &solution[at + 1..]);
            solution[at] = self.field.times(self.field.reduce(rest), row[0]);
        }
        solution
    }

    /// Solves the pivot equations over the rationals, with the next unknown as the denominator.
    fn lift(
        &self,
        equations: &[Vec<IBig>],
        digits: &[Vec<Vec<i64>>],
        pulse: Pulse,
    ) -> Result<Vec<IBig>> {
        let (size, prime) = (self.pivots.len(), i128::from(self.field.0));
        // By Cramer's rule numerators and denominator are minors, which Hadamard's bound limits.
        let row_bits = |&row: &usize| {
            let square: UBig = equations[row][..=size].iter().map(IBig::sqr).sum();
            square.bit_len()
        };
        let bits = self.pivots.iter().map(row_bits).sum::<usize>().div_ceil(2);
        // What is left of each equation, as a polynomial in p.
        let start =
            |&row: &usize| digits[row].iter().map(|place| -i128::from(place[size])).collect();
        let mut left: Vec<Vec<i128>> = self.pivots.iter().map(start).collect();
        let mut expansion = Vec::new();
        for _ in 0..(2 * bits + 2) * 1001 / (1000 * DIGIT_BITS) + 1 {
            pulse()?;
            let digit = self.solve(|at| left[at][0]);
            for (left, &row) in left.iter_mut().zip(&self.pivots) {
                left.iter_mut()
                    .zip(&digits[row])
                    .for_each(|(left, place)| *left -= dot(place, &digit));
                // Divide by p, and carry so that no coefficient grows.
                let mut carry = left.remove(0) / prime;
                for left in left.iter_mut() {
                    (carry, *left) = (*left + carry).div_rem(prime);
                }
                left.push(carry);
            }
            expansion.push(digit);
        }
        Ok(fractions(self.field, &expansion, size, bits))
    }
}

/// Reads p-adic expansions as fractions of at most `bits` bits over and under the bar. Returns the
/// numerators, then their common denominator.
fn fractions(field: Field, expansion: &[Vec<i64>], size: usize, bits: usize) -> Vec<IBig> {
    let prime = UBig::from(field.0 as u64);
    let mut powers = vec![prime.clone()];
    while 1 << powers.len() < expansion.len() {
        powers.push(powers[powers.len() - 1].sqr());
    }
    let modulus = prime.pow(expansion.len());
    let reducer = ConstDivisor::new(modulus.clone());
    let residue = |unknown: usize, denominator: &UBig| {
        (from_digits(expansion, unknown, &powers) * denominator) % &reducer
    };
    let as_integer = |residue: &UBig| {
        let candidates = [IBig::from(residue.clone()), IBig::from(residue.clone()) - &modulus];
        candidates.into_iter().find(|value| value.unsigned_abs().bit_len() <= bits)
    };
    // The first unknown or two nearly always reveal the whole denominator.
    let mut denominator = UBig::ONE;
    let mut doubtful: Vec<usize> = (0..size.min(3)).collect();
    loop {
        for unknown in doubtful {
            denominator *= denominator_of(residue(unknown, &denominator), &modulus, bits);
        }
        let blocks = map_blocks(size, expansion.len().pow(2), |unknowns| {
            unknowns.map(|unknown| as_integer(&residue(unknown, &denominator))).collect::<Vec<_>>()
        });
        let numerators = blocks.concat();
        doubtful = (0..size).filter(|&unknown| numerators[unknown].is_none()).collect();
        if doubtful.is_empty() {
            return numerators.into_iter().flatten().chain([denominator.into()]).collect();
        }
    }
}

/// `powers[k]` is p to the power 2ᵏ.
fn from_digits(expansion: &[Vec<i64>], unknown: usize, powers: &[UBig]) -> UBig {
    if let [digit] = expansion {
        return UBig::from(digit[unknown] as u64);
    }
    let level = (expansion.len() - 1).ilog2() as usize;
    let (low, high) = expansion.split_at(1 << level);
    from_digits(low, unknown, powers) + from_digits(high, unknown, powers) * &powers[level]
}

/// The denominator of the small fraction that is congruent to `residue`, by Euclid's algorithm.
fn denominator_of(residue: UBig, modulus: &UBig, bits: usize) -> UBig {
    let (mut previous, mut current) = ((modulus.clone(), UBig::ZERO), (residue, UBig::ONE));
    while current.0.bit_len() > bits {
        let (quotient, remainder) = previous.0.div_rem(&current.0);
        let next = (remainder, previous.1 + quotient * &current.1);
        previous = std::mem::replace(&mut current, next);
    }
    current.1
}
