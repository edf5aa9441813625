//! A verdict is about the decimals that were typed and the question that was asked. The checker
//! here starts from that text, and makes the products itself.

use dashu_ratio::RBig;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use rosenblatt::{
    Keep, Multiclass, Options, Outcome, Polynomial, Question, Samples, Ties, Verdict, Witness,
    check_for, train, verify,
};

use crate::naive::{self, Number, fraction};
use crate::sets::{as_sparse, labelled, seeded};

#[derive(Debug)]
struct Typed {
    cells: Vec<Vec<String>>,
    labels: Vec<u32>,
}

impl Typed {
    fn samples(&self) -> Samples<'static> {
        let read = |row: &Vec<String>| row.iter().map(|cell| cell.parse().unwrap()).collect();
        labelled(&self.cells.iter().map(read).collect::<Vec<Vec<f64>>>(), &self.labels)
    }

    /// Each row's (1, x, products of x), in fractions.
    fn expanded(&self, options: &Options) -> Vec<Vec<RBig>> {
        let terms = Polynomial::new(self.cells[0].len(), options.degree).unwrap().terms();
        let row = |cells: &Vec<String>| {
            let product = |term: &Vec<usize>| {
                term.iter().fold(RBig::ONE, |all, &at| all * fraction(&cells[at]))
            };
            options.bias.then_some(RBig::ONE).into_iter().chain(terms.iter().map(product)).collect()
        };
        self.cells.iter().map(row).collect()
    }

    fn is_joint(&self, options: &Options) -> bool {
        self.labels.iter().any(|&label| label > 1) && options.multiclass != Multiclass::Rest
    }

    /// The weighted demands cancel, and one of them cannot be met by a tie.
    fn assert_witness(&self, options: &Options, class: usize, witness: &Witness) {
        let rows = self.expanded(options);
        let mut sums = vec![vec![RBig::ZERO; rows[0].len()]; 3];
        let mut is_strict = options.margin > 0.0;
        for (at, (&row, multiplier)) in witness.rows.iter().zip(&witness.multipliers).enumerate() {
            let (label, multiplier) =
                (self.labels[row] as usize, fraction(&multiplier.to_string()));
            let (raised, lowered, may_tie) = match (self.is_joint(options), label == class) {
                (true, _) => (
                    label,
                    witness.rivals[at],
                    options.multiclass == Multiclass::Top && label < witness.rivals[at],
                ),
                (false, true) => (0, 1, options.ties == Ties::Positive),
                (false, false) => (1, 0, options.ties == Ties::Negative),
            };
            assert!(multiplier > RBig::ZERO);
            is_strict |= !may_tie;
            for (term, x) in rows[row].iter().enumerate() {
                sums[raised][term] += &multiplier * x;
                sums[lowered][term] -= &multiplier * x;
            }
        }
        assert!(is_strict && sums.concat().iter().all(|sum| *sum == RBig::ZERO), "{witness:?}");
    }

    /// Checks every part's verdict, and the run's outcome and predictions. Returns the verdicts.
    #[track_caller]
    fn proved(&self, samples: &Samples, options: &Options) -> Vec<bool> {
        let (rows, verdicts) = (self.expanded(options), check_for(samples, options, None).unwrap());
        let run = train(samples, options).unwrap();
        let lines: Vec<Vec<RBig>> = run
            .model
            .weights()
            .iter()
            .map(|list| list.iter().map(|&w| RBig::of(w)).collect())
            .collect();
        let passes = |options: &Options, class, lines: &[Vec<RBig>]| {
            naive::passes(&rows, &self.labels, options, class, lines)
        };
        for (class, (verdict, part)) in verdicts.iter().zip(&run.parts).enumerate() {
            match verdict {
                Verdict::NotSeparable(witness) => self.assert_witness(options, class, witness),
                Verdict::Separable(separator) => {
                    // Any separator meets a margin once it is scaled up.
                    let scale = fraction(if options.margin > 0.0 { "1e9999" } else { "1" });
                    let weights = Vec::from_iter(
                        separator.weights.iter().map(|w| fraction(&w.to_string()) * &scale),
                    );
                    let lines = Vec::from_iter(weights.chunks(rows[0].len()).map(<[RBig]>::to_vec));
                    assert!(passes(options, class, &lines), "{separator:?}");
                }
            }
            assert_eq!(part.outcome == Outcome::NotSeparable, !verdict.is_separable());
            part.witness.iter().for_each(|witness| self.assert_witness(options, class, witness));
            let own = if run.parts.len() > 1 { &lines[class..=class] } else { &lines };
            assert!(part.outcome != Outcome::Separated || passes(options, class, own));
        }
        let predicted =
            Vec::from_iter(rows.iter().map(|row| naive::predict(&lines, row, options.ties) as u32));
        assert_eq!(run.model.predict(samples.matrix()).unwrap(), predicted);
        assert_eq!(run.errors, predicted.iter().zip(&self.labels).filter(|(a, b)| a != b).count());
        verdicts.iter().map(Verdict::is_separable).collect()
    }
}

fn typed(rows: &[&str], labels: &[u32]) -> Typed {
    let cells = rows.iter().map(|row| row.split(',').map(String::from).collect()).collect();
    Typed { cells, labels: labels.to_vec() }
}

/// Small grids about origins such as dates, years and latitudes, whose products no double holds.
fn tables() -> impl Strategy<Value = Typed> {
    let origins =
        [(0, 0), (0, 0), (0, -1), (2020, 0), (20_240_101, 0), (39_904_200, -6), (3, -120)];
    (2..8usize, vec(select(origins.to_vec()), 1..3), 2..4u32).prop_flat_map(
        |(rows, columns, classes)| {
            (vec(vec(-1..3i64, columns.len()), rows), vec(0..classes, rows)).prop_map(
                move |(digits, labels)| {
                    let cell = |(digit, (origin, power)): (&i64, &(i64, i32))| {
                        format!("{}e{power}", origin + digit)
                    };
                    Typed {
                        cells: digits
                            .iter()
                            .map(|row| row.iter().zip(&columns).map(cell).collect())
                            .collect(),
                        labels,
                    }
                },
            )
        },
    )
}

proptest! {
    #![proptest_config(seeded(80))]

    #[test]
    fn every_answer_holds_of_the_typed_decimals(
        table in tables(),
        (degree, bias, sparse) in (1..4u32, prop::bool::ANY, prop::bool::ANY),
        ties in select(&[Ties::Mistake, Ties::Positive, Ties::Negative][..]),
        multiclass in select(&[Multiclass::Rest, Multiclass::Top, Multiclass::Top, Multiclass::All][..]),
        margin in select(&[0.0, 0.0, 0.0, 10.0][..]),
        keep in select(&[None, None, Some(Keep::Average), Some(Keep::Best)][..]),
    ) {
        let mut options = Options { degree, bias, ties, multiclass, margin, keep, ..Options::default() };
        if table.is_joint(&options) {
            options.ties = Ties::Mistake;
        }
        table.proved(&if sparse { as_sparse(&table.samples()) } else { table.samples() }, &options);
    }
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn ties_with_no_bias_get_their_own_verdict(
        rows in (1..4usize).prop_flat_map(|columns| vec((vec(-1..2i32, columns), prop::bool::weighted(0.3)), 1..8)),
        ties in select(&[Ties::Positive, Ties::Negative][..]),
    ) {
        let label = |strict: bool| u32::from(strict == (ties == Ties::Positive));
        let table = Typed {
            cells: rows.iter().map(|row| row.0.iter().map(i32::to_string).collect()).collect(),
            labels: rows.iter().map(|row| label(row.1)).collect(),
        };
        table.proved(&table.samples(), &Options { bias: false, ties, ..Options::default() });
    }
}

#[test]
fn a_polynomial_of_degree_n_changes_sign_n_times_and_no_more() {
    for (origin, power, degree) in
        [(1_700_000_000, 0, 2), (20_240_101, 0, 3), (39_904_200, -6, 4), (2000, 0, 7)]
    {
        for changes in [degree, degree + 1] {
            let rows = 4 * (changes + 1);
            let cells = (0..rows).map(|row| vec![format!("{}e{power}", origin + row)]).collect();
            let table = Typed { cells, labels: (0..rows).map(|row| row / 4 % 2).collect() };
            let (samples, options) = (table.samples(), Options { degree, ..Options::default() });
            assert_eq!(table.proved(&samples, &options), [changes == degree], "{origin}");
            let verdict = &check_for(&samples, &options, None).unwrap()[0];
            assert!(verify(&samples, 0, Question::from(&options), verdict));
        }
    }
}

#[test]
fn a_row_at_the_origin_may_tie() {
    let table = typed(&["0,0", "10,11", "11,12"], &[1, 0, 1]);
    let options = Options { bias: false, ties: Ties::Negative, ..Options::default() };
    assert_eq!(table.proved(&table.samples(), &options), [true]);
    let run = train(&table.samples(), &options).unwrap();
    assert_eq!((run.outcome, run.counts.updates), (Outcome::Separated, 507));
    assert_eq!(
        table.proved(&table.samples(), &Options { ties: Ties::Mistake, ..options }),
        [false]
    );
}

#[test]
fn opposite_rows_of_one_class_may_both_tie() {
    let table = typed(&["1,-1", "-1,1", "-1,-1"], &[0, 0, 1]);
    let options =
        Options { bias: false, ties: Ties::Positive, init: vec![1e9, 1.0], ..Options::default() };
    assert_eq!(table.proved(&table.samples(), &options), [true]);
    let run = train(&table.samples(), &options).unwrap();
    assert_eq!((run.outcome, run.weights()[0]), (Outcome::Separated, run.weights()[1]));
}
