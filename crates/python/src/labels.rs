//! Numbering labels in one pass, where sorting them would take longer than the training.

use std::collections::HashMap;
use std::hash::{BuildHasher, Hash};

use numpy::{IntoPyArray, PyArray1, PyReadonlyArray1, PyReadwriteArray1};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use rustc_hash::FxBuildHasher;

/// The row in which each group first appears, and each row's group.
type Groups<'py> = (Bound<'py, PyArray1<usize>>, Bound<'py, PyArray1<u32>>);

/// Groups labels of `width` bytes each by those bytes.
#[pyfunction]
pub fn group_bytes<'py>(labels: PyReadonlyArray1<'py, u8>, width: usize) -> PyResult<Groups<'py>> {
    let bytes = labels.as_slice()?;
    let (firsts, groups) = match width {
        1 => group(bytes.iter().copied(), u64::from),
        4 => group(bytes.as_chunks().0.iter().copied().map(u32::from_ne_bytes), u64::from),
        8 => group(bytes.as_chunks().0.iter().copied().map(u64::from_ne_bytes), u64::from),
        _ => group(bytes.chunks_exact(width.max(1)), |label| FxBuildHasher.hash_one(label)),
    };
    Ok((firsts.into_pyarray(labels.py()), groups.into_pyarray(labels.py())))
}

fn group<K: Hash + Eq + Copy>(
    keys: impl ExactSizeIterator<Item = K>,
    bits: impl Fn(K) -> u64,
) -> (Vec<usize>, Vec<u32>) {
    let (mut seen, mut firsts, mut recent) = (HashMap::new(), Vec::new(), Recent::new());
    let number = |(row, key)| {
        let slot = recent.slot(bits(key));
        match *slot {
            Some((known, group)) if known == key => group,
            _ => {
                let group = *seen.entry(key).or_insert_with(|| {
                    firsts.push(row);
                    firsts.len() as u32 - 1
                });
                slot.insert((key, group)).1
            }
        }
    };
    let groups = keys.enumerate().map(number).collect();
    (firsts, groups)
}

/// The groups of labels met lately. With few classes it answers nearly every time, and unlike a
/// hash table it does so without a branch that depends on the label.
struct Recent<K>([Option<(K, u32)>; 512]);

impl<K: Copy> Recent<K> {
    fn new() -> Self {
        Self([None; 512])
    }

    fn slot(&mut self, bits: u64) -> &mut Option<(K, u32)> {
        // Fibonacci hashing, folded first because small whole floats differ only in their top bits.
        let spread = (bits ^ (bits >> 32)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        &mut self.0[(spread >> 55) as usize]
    }
}

/// Groups Python objects by equality.
#[pyfunction]
pub fn group_objects<'py>(labels: PyReadonlyArray1<'py, Py<PyAny>>) -> PyResult<Groups<'py>> {
    let py = labels.py();
    let (seen, mut firsts) = (PyDict::new(py), Vec::new());
    // A column of a frame usually repeats a few objects, and an address is quicker than a hash.
    let mut recent = Recent::new();
    let mut groups = Vec::with_capacity(labels.as_slice()?.len());
    for (row, label) in labels.as_slice()?.iter().enumerate() {
        let address = label.as_ptr().addr() as u64;
        let slot = recent.slot(address);
        groups.push(match *slot {
            Some((known, group)) if known == address => group,
            _ => {
                if !seen.contains(label)? {
                    seen.set_item(label, firsts.len())?;
                    firsts.push(row);
                }
                slot.insert((address, seen.as_any().get_item(label)?.extract()?)).1
            }
        });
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
