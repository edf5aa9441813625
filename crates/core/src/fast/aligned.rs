//! Memory for the fast code: vector loads never straddle two cache lines, and large lists lie on
//! huge pages, which cost less to fault in and to look up at random.

use std::ops::{Deref, DerefMut, Range};

use bytemuck::{Pod, cast_slice, cast_slice_mut};
use memmap2::MmapMut;

const CACHE_LINE: usize = 64;
const HUGE_PAGE: usize = 2 << 20;

pub(crate) struct Aligned<T = f64> {
    memory: Memory<T>,
    span: Range<usize>,
}

enum Memory<T> {
    Heap(Vec<T>),
    Mapped(MmapMut),
}

impl Aligned {
    /// A list of weights whose second number, the one after the bias, begins a cache line.
    pub fn zeros(length: usize) -> Self {
        Self::zeros_at(1, length)
    }
}

impl<T: Pod> Aligned<T> {
    /// Zeros, of which the one at this place begins a cache line.
    pub fn zeros_at(place: usize, length: usize) -> Self {
        let per_line = CACHE_LINE / size_of::<T>();
        let bytes = (length + per_line) * size_of::<T>();
        let memory = match (bytes >= HUGE_PAGE).then(|| huge_pages(bytes)).flatten() {
            Some(mut pages) => {
                // A huge page that is read before it is written may be broken up.
                pages
                    .iter_mut()
                    .step_by(HUGE_PAGE)
                    .for_each(|byte| *std::hint::black_box(byte) = 0);
                Memory::Mapped(pages)
            }
            None => Memory::Heap(vec![T::zeroed(); length + per_line]),
        };
        let mut list = Self { memory, span: 0..length };
        let first = (list.as_ptr().addr() / size_of::<T>() + place).wrapping_neg() % per_line;
        list.span = first..first + length;
        list
    }
}

impl<T> Default for Aligned<T> {
    fn default() -> Self {
        Self { memory: Memory::Heap(Vec::new()), span: 0..0 }
    }
}

/// Zeros, or `None` if the system has none to map.
pub(super) fn huge_pages(bytes: usize) -> Option<MmapMut> {
    let memory = MmapMut::map_anon(bytes).ok()?;
    #[cfg(target_os = "linux")]
    let _only_a_hint = memory.advise(memmap2::Advice::HugePage);
    Some(memory)
}

impl<T: Pod> Deref for Aligned<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        let all = match &self.memory {
            Memory::Heap(values) => values,
            Memory::Mapped(bytes) => cast_slice(bytes),
        };
        &all[self.span.clone()]
    }
}

impl<T: Pod> DerefMut for Aligned<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        let all = match &mut self.memory {
            Memory::Heap(values) => values,
            Memory::Mapped(bytes) => cast_slice_mut(bytes),
        };
        &mut all[self.span.clone()]
    }
}
