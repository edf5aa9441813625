//! Sums over one row. Each has a fixed width and order and no fused multiply-add, so it gives the
//! same bits on every instruction set.

use fearless_simd::{f64x4, prelude::*};

use crate::Row;

/// How far ahead sparse rows are fetched.
const VALUES_AHEAD: usize = 512;

/// A stored number: a double, a single, or an integer from a sketch.
pub(crate) trait Value: Copy + Into<f64> + 'static {}
impl Value for f64 {}
impl Value for f32 {}
impl Value for i16 {}
impl Value for u8 {}

#[inline(always)]
pub(super) fn load<S: Simd, T: Value>(simd: S, values: &[T; 4]) -> f64x4<S> {
    [values[0].into(), values[1].into(), values[2].into(), values[3].into()].simd_into(simd)
}

#[inline(always)]
pub(crate) fn dot<S: Simd, T: Value, W: Value>(simd: S, values: &[T], weights: &[W]) -> f64 {
    let (value_quads, value_tail) = values.as_chunks::<4>();
    let (weight_quads, weight_tail) = weights[..values.len()].as_chunks::<4>();
    // Adding to −0 changes nothing, so the compiler drops the first addition.
    let mut tail = -0.0;
    for (&value, &weight) in value_tail.iter().zip(weight_tail) {
        tail += value.into() * weight.into();
    }
    if value_quads.is_empty() {
        return tail;
    }
    let (value_runs, value_rest) = value_quads.as_chunks::<4>();
    let (weight_runs, weight_rest) = weight_quads.as_chunks::<4>();
    let mut sums = [f64x4::splat(simd, -0.0); 4];
    for (values, weights) in value_runs.iter().zip(weight_runs) {
        for lane in 0..4 {
            sums[lane] += load(simd, &values[lane]) * load(simd, &weights[lane]);
        }
    }
    let mut sum = (sums[0] + sums[1]) + (sums[2] + sums[3]);
    for (values, weights) in value_rest.iter().zip(weight_rest) {
        sum += load(simd, values) * load(simd, weights);
    }
    sum.reduce_sum() + tail
}

/// `start` plus the products of a few numbers, paired up so that the additions overlap.
#[inline(always)]
pub(crate) fn dot_short<T: Value>(start: f64, values: &[T], weights: &[f64]) -> f64 {
    let mut sums = [start, -0.0];
    for (at, (&value, weight)) in values.iter().zip(weights).enumerate() {
        sums[at % 2] += value.into() * weight;
    }
    sums[0] + sums[1]
}

#[inline(always)]
pub(crate) fn squared_row_length<S: Simd>(simd: S, row: Row) -> f64 {
    match row {
        Row::Doubles(values) | Row::Sparse(_, values) => dot(simd, values, values),
        Row::Singles(values) => dot(simd, values, values),
    }
}

#[inline(always)]
pub(crate) fn dot_row<S: Simd>(simd: S, row: Row, weights: &[f64]) -> f64 {
    match row {
        Row::Doubles(values) => dot(simd, values, weights),
        Row::Singles(values) => dot(simd, values, weights),
        Row::Sparse(indices, values) => {
            let (index_quads, index_tail) = indices.as_chunks::<4>();
            let (value_quads, value_tail) = values.as_chunks::<4>();
            let mut sums = [0.0; 4];
            for (indices, values) in index_quads.iter().zip(value_quads) {
                for lane in 0..4 {
                    sums[lane] += values[lane] * weights[indices[lane] as usize];
                }
            }
            for (&index, value) in index_tail.iter().zip(value_tail) {
                sums[0] += value * weights[index as usize];
            }
            (sums[0] + sums[1]) + (sums[2] + sums[3])
        }
    }
}

/// Σ|x|, which is not finite if some value is not.
#[inline(always)]
pub(crate) fn magnitude<S: Simd>(simd: S, row: Row) -> f64 {
    match row {
        Row::Doubles(values) | Row::Sparse(_, values) => magnitude_of(simd, values),
        Row::Singles(values) => magnitude_of(simd, values),
    }
}

#[inline(always)]
pub(super) fn magnitude_of<S: Simd, T: Value>(simd: S, values: &[T]) -> f64 {
    let (runs, tail) = values.as_chunks::<16>();
    let mut sums = [f64x4::splat(simd, 0.0); 4];
    for run in runs {
        for (sum, quad) in sums.iter_mut().zip(run.as_chunks::<4>().0) {
            *sum += load(simd, quad).abs();
        }
    }
    let tail: f64 = tail.iter().map(|&value| value.into().abs()).sum();
    ((sums[0] + sums[1]) + (sums[2] + sums[3])).reduce_sum() + tail
}

/// `target[j] += term(j, row[j])` over the stored values. The compiler vectorises the dense loops.
#[inline(always)]
pub(crate) fn add_row(target: &mut [f64], row: Row, term: impl Fn(usize, f64) -> f64) {
    match row {
        Row::Doubles(values) => add_dense(target, values, term),
        Row::Singles(values) => add_dense(target, values, term),
        Row::Sparse(indices, values) => {
            for (&index, &value) in indices.iter().zip(values) {
                target[index as usize] += term(index as usize, value);
            }
        }
    }
}

#[inline(always)]
pub(super) fn add_dense<T: Value>(
    target: &mut [f64],
    values: &[T],
    term: impl Fn(usize, f64) -> f64,
) {
    for (column, (sum, &value)) in target.iter_mut().zip(values).enumerate() {
        *sum += term(column, value.into());
    }
}

#[inline(always)]
pub(crate) fn add_scaled(target: &mut [f64], values: &[f64], factor: f64) {
    add_row(target, Row::Doubles(values), |_, value| factor * value);
}

/// A Givens rotation of two vectors.
#[inline(always)]
pub(crate) fn rotate(first: &mut [f64], second: &mut [f64], cos: f64, sin: f64) {
    for (a, b) in first.iter_mut().zip(second) {
        (*a, *b) = (cos * *a + sin * *b, cos * *b - sin * *a);
    }
}

/// Starts fetching a row from memory. The processor follows on by itself in a long one.
#[inline(always)]
pub(crate) fn prefetch_row(row: Row) {
    match row {
        Row::Doubles(values) => prefetch(values),
        Row::Singles(values) => prefetch(values),
        Row::Sparse(indices, values) => {
            prefetch_up_to(VALUES_AHEAD, indices);
            prefetch_up_to(VALUES_AHEAD, values);
        }
    }
}

/// Looking up weights at random keeps the processor from following sparse rows by itself, even in
/// order. This is how many rows of this length ahead to start fetching.
pub(crate) fn sparse_lookahead(values: usize) -> usize {
    (VALUES_AHEAD / values.max(1)).clamp(1, 16)
}

/// Starts fetching a list, or the first kilobyte of a long one.
#[inline(always)]
pub(crate) fn prefetch<T>(values: &[T]) {
    prefetch_up_to(1024 / size_of::<T>(), values);
}

#[inline(always)]
fn prefetch_up_to<T>(most: usize, values: &[T]) {
    let (per_line, mut place) = (64 / size_of::<T>(), 0);
    while place < values.len().min(most) + per_line - 1 {
        prefetch_one(values, place);
        place += per_line;
    }
}

/// The place need not lie within the list.
#[inline(always)]
#[cfg_attr(not(target_arch = "x86_64"), allow(unused_variables))]
pub(super) fn prefetch_one<T>(values: &[T], place: usize) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 has SSE, and a prefetch never faults, whatever the address.
    #[allow(unsafe_code)]
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(values.as_ptr().wrapping_add(place).cast());
    }
}
