//! Weights placed so that vector loads and stores of them never straddle two cache lines.

use std::ops::{Deref, DerefMut, Range};

const PER_LINE: usize = 8;

/// A list whose second number, the one after the bias, begins a cache line.
pub(crate) struct Aligned {
    buffer: Vec<f64>,
    span: Range<usize>,
}

impl Aligned {
    pub fn zeros(length: usize) -> Self {
        let buffer = vec![0.0; length + PER_LINE];
        let first = PER_LINE - 1 - buffer.as_ptr().addr() / size_of::<f64>() % PER_LINE;
        Self { buffer, span: first..first + length }
    }
}

impl Deref for Aligned {
    type Target = [f64];

    #[inline(always)]
    fn deref(&self) -> &[f64] {
        &self.buffer[self.span.clone()]
    }
}

impl DerefMut for Aligned {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [f64] {
        &mut self.buffer[self.span.clone()]
    }
}
