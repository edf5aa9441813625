//! Any text is read or refused as typed points, a file a class, labels apart, or columns.
#![no_main]

use std::fs;

use rosenblatt_input::{Batches, Missing, ReadOptions, read, read_bytes, read_contents};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut halves = bytes.splitn(2, |&byte| byte == b'~');
    let (first, second) = (halves.next().unwrap_or_default(), halves.next().unwrap_or_default());
    let missing = if bytes.len().is_multiple_of(2) { Missing::Fill } else { Missing::Refuse };
    let options = ReadOptions { missing, ..ReadOptions::default() };

    let _ = read_contents(&[("", first), ("", second)], &options);
    let _ = read_bytes("data", first, &ReadOptions { transpose: true, ..options.clone() });
    if let Ok(data) = read_contents(&[("a", first), ("b", second)], &options) {
        assert_eq!(data.classes(), ["a", "b"]);
        if let Some(gaps) = &data.gaps {
            gaps.refill(data.samples.matrix(), &mut data.schema.clone(), &[0]).unwrap();
        }
    }

    let folder = tempfile::tempdir().unwrap();
    let [rows, labels] = ["rows", "labels"].map(|name| folder.path().join(name));
    fs::write(&rows, first).and(fs::write(&labels, second)).unwrap();
    let options = ReadOptions { labels: Some(labels), ..options };
    if let Ok(data) = read(&rows, &options) {
        Batches::open(&rows, &data.schema, &options).into_iter().flatten().for_each(drop);
    }
});
