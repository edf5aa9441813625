//! Numbering labels in one pass, where sorting them would take longer than the training.

use std::hash::Hash;

use numpy::{IntoPyArray, PyArray1, PyReadonlyArray1, PyReadwriteArray1};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use rustc_hash::FxHashMap;

/// The row in which each group first appears, and each row's group.
type Groups<'py> = (Bound<'py, PyArray1<usize>>, Bound<'py, PyArray1<u32>>);

/// Groups labels of `width` bytes each by those bytes.
#[pyfunction]
pub fn group_bytes<'py>(labels: PyReadonlyArray1<'py, u8>, width: usize) -> PyResult<Groups<'py>> {
    let bytes = labels.as_slice()?;
    let (firsts, groups) = match width {
        1 => group(bytes.iter().copied()),
        4 => group(bytes.as_chunks().0.iter().copied().map(u32::from_ne_bytes)),
        8 => group(bytes.as_chunks().0.iter().copied().map(u64::from_ne_bytes)),
        _ => group(bytes.chunks_exact(width.max(1))),
    };
    Ok((firsts.into_pyarray(labels.py()), groups.into_pyarray(labels.py())))
}

fn group<K: Hash + Eq>(keys: impl ExactSizeIterator<Item = K>) -> (Vec<usize>, Vec<u32>) {
    let (mut seen, mut firsts) = (FxHashMap::default(), Vec::new());
    let number = |(row, key)| match seen.get(&key) {
        Some(&group) => group,
        None => {
            let group = firsts.len() as u32;
            firsts.push(row);
            seen.insert(key, group);
            group
        }
    };
    let groups = keys.enumerate().map(number).collect();
    (firsts, groups)
}

/// Groups Python objects by equality.
#[pyfunction]
pub fn group_objects<'py>(labels: PyReadonlyArray1<'py, Py<PyAny>>) -> PyResult<Groups<'py>> {
    let py = labels.py();
    let (seen, mut firsts) = (PyDict::new(py), Vec::new());
    // A column of a frame usually repeats a few objects, and an address is quicker than a hash.
    let mut recent = [(std::ptr::null_mut(), 0); 251];
    let mut groups = Vec::with_capacity(labels.as_slice()?.len());
    for (row, label) in labels.as_slice()?.iter().enumerate() {
        let slot = &mut recent[label.as_ptr().addr() % recent.len()];
        if slot.0 != label.as_ptr() {
            let group = match seen.get_item(label)? {
                Some(group) => group.extract()?,
                None => {
                    seen.set_item(label, firsts.len())?;
                    firsts.push(row);
                    firsts.len() as u32 - 1
                }
            };
            *slot = (label.as_ptr(), group);
        }
        groups.push(slot.1);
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
