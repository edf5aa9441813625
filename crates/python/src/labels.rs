//! Numbering labels in one pass, where sorting them would take longer than the training.

use std::collections::HashMap;
use std::hash::BuildHasher;

use numpy::{IntoPyArray, PyArray1, PyReadonlyArray1, PyReadwriteArray1};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use rustc_hash::FxBuildHasher;

/// The row in which each group first appears, and each row's group.
type Groups<'py> = (Bound<'py, PyArray1<usize>>, Bound<'py, PyArray1<u32>>);

/// Groups labels of `width` bytes each by those bytes.
#[pyfunction]
pub fn group_bytes<'py>(labels: PyReadonlyArray1<'py, u8>, width: usize) -> PyResult<Groups<'py>> {
    let (py, bytes, mut seen) = (labels.py(), labels.as_slice()?, HashMap::new());
    let find = |row, new| Ok(*seen.entry(&bytes[row * width..][..width]).or_insert(new));
    match width {
        1 => group(py, bytes.iter().copied(), u64::from, find),
        4 => {
            group(py, bytes.as_chunks().0.iter().copied().map(u32::from_ne_bytes), u64::from, find)
        }
        8 => {
            group(py, bytes.as_chunks().0.iter().copied().map(u64::from_ne_bytes), u64::from, find)
        }
        _ => {
            group(py, bytes.chunks_exact(width.max(1)), |label| FxBuildHasher.hash_one(label), find)
        }
    }
}

/// Groups Python objects by equality.
#[pyfunction]
pub fn group_objects<'py>(labels: PyReadonlyArray1<'py, Py<PyAny>>) -> PyResult<Groups<'py>> {
    let (py, labels) = (labels.py(), labels.as_slice()?);
    let set_default = PyDict::new(py).getattr("setdefault")?;
    // A column of a frame usually repeats a few objects, and an address is quicker than a hash.
    let addresses = labels.iter().map(|label| label.as_ptr().addr() as u64);
    group(py, addresses, u64::from, |row, new| set_default.call1((&labels[row], new))?.extract())
}

/// Rows with equal keys are in one group. `find` gives a row's group, or else the new one offered.
fn group<K: Eq + Copy>(
    py: Python,
    keys: impl ExactSizeIterator<Item = K>,
    bits: impl Fn(K) -> u64,
    mut find: impl FnMut(usize, u32) -> PyResult<u32>,
) -> PyResult<Groups> {
    let (mut firsts, mut groups) = (Vec::new(), vec![0; keys.len()]);
    // The groups of keys met lately. With few classes it answers nearly every time, and unlike a
    // hash table it does so without a branch that depends on the label.
    let mut recent = [None; 512];
    for (row, (key, group)) in keys.zip(&mut groups).enumerate() {
        // Fibonacci hashing, folded first because small whole floats differ only in their top bits.
        let bits = bits(key);
        let slot = (bits ^ (bits >> 32)).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 55;
        *group = match &mut recent[slot as usize] {
            Some((known, group)) if *known == key => *group,
            slot => {
                let found = find(row, firsts.len() as u32)?;
                firsts.extend((found as usize == firsts.len()).then_some(row));
                slot.insert((key, found)).1
            }
        };
    }
    Ok((firsts.into_pyarray(py), groups.into_pyarray(py)))
}

/// Replaces each group with its entry in `numbers`, in place.
#[pyfunction]
pub fn renumber(mut groups: PyReadwriteArray1<u32>, numbers: Vec<u32>) -> PyResult<()> {
    groups.as_slice_mut()?.iter_mut().for_each(|group| *group = numbers[*group as usize]);
    Ok(())
}

/// Turns scikit-learn's number of a class into the library's, and back: of two classes, its second
/// and our first is the positive one.
pub fn swapped(class: u32, classes: usize) -> u32 {
    class ^ u32::from(classes == 2)
}
