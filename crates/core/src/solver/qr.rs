//! Least squares on a changing set of columns, by a QR factorisation that is updated in place
//! (Daniel, Gragg, Kaufman and Stewart, 1976). The target is f = (0, …, 0, 1).

use fearless_simd::Simd;

use crate::fast::{add_scaled, dot, rotate, vectorised};

pub(super) struct Qr {
    /// The orthonormal columns of Q.
    q: Vec<Vec<f64>>,
    /// The rows of R, each as long as there are columns.
    r: Vec<Vec<f64>>,
    /// The part of f outside the span.
    pub residual: Vec<f64>,
}

impl Qr {
    pub fn new(length: usize) -> Self {
        let mut residual = vec![0.0; length];
        residual[length - 1] = 1.0;
        Self { q: Vec::new(), r: Vec::new(), residual }
    }

    /// Appends a column, unless less than the share `thin` of its length lies outside the span.
    /// Then it returns the combination of the others that comes nearest to it.
    pub fn push(&mut self, mut column: Vec<f64>, thin: f64) -> Result<(), Vec<f64>> {
        vectorised!(simd => {
            let length = dot(simd, &column, &column).sqrt();
            let mut along = vec![0.0; self.q.len()];
            let mut left = project_out(simd, &self.q, &mut column, &mut along);
            // Cancellation spoils orthogonality, and a second round is always enough.
            if left < 0.1 * length {
                left = project_out(simd, &self.q, &mut column, &mut along);
            }
            if !(left > thin * length && self.q.len() < column.len()) {
                return Err(self.back_substitute(along));
            }
            column.iter_mut().for_each(|value| *value /= left);
            self.r.iter_mut().zip(&along).for_each(|(row, &along)| row.push(along));
            along.fill(0.0);
            along.push(left);
            self.r.push(along);
            let share = dot(simd, &column, &self.residual);
            add_scaled(&mut self.residual, &column, -share);
            self.q.push(column);
            Ok(())
        })
    }

    pub fn remove(&mut self, column: usize) {
        for row in &mut self.r {
            row.remove(column);
        }
        vectorised!(_ => for at in column..self.r.len() - 1 {
            let [upper, lower] = self.r.get_disjoint_mut([at, at + 1]).expect("two rows");
            let length = libm::hypot(upper[at], lower[at]);
            let (cos, sin) = (upper[at] / length, lower[at] / length);
            rotate(&mut upper[at..], &mut lower[at..], cos, sin);
            let [first, second] = self.q.get_disjoint_mut([at, at + 1]).expect("two columns");
            rotate(first, second, cos, sin);
        });
        self.r.pop();
        let freed = self.q.pop().expect("a column to remove");
        add_scaled(&mut self.residual, &freed, freed[freed.len() - 1]);
    }

    /// The coefficients of the columns that come nearest to f.
    pub fn solve(&self) -> Vec<f64> {
        self.back_substitute(self.q.iter().map(|q| q[q.len() - 1]).collect())
    }

    fn back_substitute(&self, mut values: Vec<f64>) -> Vec<f64> {
        vectorised!(simd => for (at, r) in self.r.iter().enumerate().rev() {
            values[at] = (values[at] - dot(simd, &r[at + 1..], &values[at + 1..])) / r[at];
        });
        values
    }

    /// Clears the rounding errors that a much longer, earlier residual left in this one.
    pub fn refine(&mut self) {
        let mut along = vec![0.0; self.q.len()];
        vectorised!(simd => project_out(simd, &self.q, &mut self.residual, &mut along));
    }

    /// The squared length of the residual.
    pub fn gap(&self) -> f64 {
        vectorised!(simd => dot(simd, &self.residual, &self.residual))
    }
}

/// Takes from `vector` its components along `q`, adds them to `along`, and returns what length is
/// left.
#[inline(always)]
fn project_out<S: Simd>(simd: S, q: &[Vec<f64>], vector: &mut [f64], along: &mut [f64]) -> f64 {
    for (q, along) in q.iter().zip(along) {
        let share = dot(simd, q, vector);
        add_scaled(vector, q, -share);
        *along += share;
    }
    dot(simd, vector, vector).sqrt()
}
