//! A run in the dual form: its α, its score as a formula, and its proof.

use itertools::Itertools;
use rosenblatt::{Kernel, Model, Options, Part, Question, Witness};
use rosenblatt_runner::Trial;
use rosenblatt_text::number::{count, short};
use rosenblatt_text::phrase::{LONGEST_LIST, ROWS, counted, vector};
use rosenblatt_text::say;

use super::Narrator;
use super::weights::{Term, sum};
use crate::Block;

/// A longer polynomial is no longer something to hand in.
const MOST_TERMS: usize = 30;

/// The question that a run's witness answers, unless the run's kernel has terms that none names.
pub fn refuted_question(witness: &Witness, options: &Options) -> Option<Question> {
    match options.kernel {
        None | Some(Kernel::Linear) => Some(options.into()),
        _ if witness.is_identical_pair() => Some(Question::default()),
        // The kernel has a constant term of its own.
        Some(Kernel::Poly) => Some(Question { bias: true, degree: options.degree }),
        _ => None,
    }
}

impl Narrator<'_> {
    /// The terms of one list's score, multiplied out, if they are few.
    pub(crate) fn expansion(&self, model: &Model, list: usize) -> Option<Vec<Term>> {
        let all = model.expansion(list)?.into_iter().filter(|term| !term.1.is_zero());
        let named = all.map(|(factors, coefficient)| {
            (coefficient.to_string(), (!factors.is_empty()).then(|| self.names.term(&factors)))
        });
        Some(named.collect_vec()).filter(|terms| terms.len() <= MOST_TERMS)
    }

    /// One list's score: a polynomial, or else the sum over rows.
    pub(super) fn potential(&self, model: &Model, list: usize) -> String {
        self.expansion(model, list).map(|terms| sum(terms.into_iter())).unwrap_or_else(|| {
            let bias = Some(model.weights()[list][0]).filter(|&bias| model.bias() && bias != 0.0);
            let over_rows = ("1".into(), Some("Σ αⱼtⱼK(xⱼ, x)".into()));
            sum([over_rows].into_iter().chain(bias.map(|bias| (short(bias), None))))
        })
    }

    /// Each class's score, if there are several and not too many.
    pub(super) fn potentials(&self, model: &Model) -> Vec<Block> {
        let lists = model.weights().len();
        let score = |class| self.equation(class, &self.potential(model, class));
        let are_few = (2..=LONGEST_LIST).contains(&lists);
        Vec::from_iter(are_few.then(|| Block::List((0..lists).map(score).collect())))
    }

    /// A part's α, or of many rows how many have one.
    pub(super) fn alpha(&self, Part { alpha, .. }: &Part) -> Option<String> {
        let (rows, used) = (alpha.len(), alpha.iter().filter(|&&alpha| alpha != 0.0).count());
        let (all, used) = (counted(rows as u64, ROWS, self.lang), count(used as u64));
        match rows {
            0 => None,
            1..=LONGEST_LIST => Some(vector(alpha)),
            _ => Some(say!(self.lang, "not 0 for {used} of {all}", "{all}中有 {used} 行不为 0")),
        }
    }

    /// The proof of a run of one part, in the space in which that run looked.
    pub(super) fn proof(&self, Trial { options, .. }: &Trial, witness: &Witness) -> Vec<Block> {
        match refuted_question(witness, options) {
            Some(question) => self.witness(witness, 0, question, true),
            None => vec![Block::Paragraph(say!(
                self.lang,
                "Proof, by the solver. Shares can be given to {} so that every term of the kernel \
                 has the same weighted average in both classes. So has any score, which then cannot \
                 part them. --format json lists the shares.",
                "求解器给出的证明：可以给{}各取一个系数，使核函数的每一项在两类中的加权平均都相等。\
                 于是任何得分的加权平均也相等，不可能把两类分开。--format json 可列出这些系数。",
                self.rows(&witness.rows)
            ))],
        }
    }
}
