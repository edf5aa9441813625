//! Any bytes are read or refused, and what is read reads the same against its own schema.
#![no_main]

use std::io::Cursor;

use rosenblatt_input::{Batches, Missing, ReadOptions, read_bytes};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let _ = read_bytes("data", bytes, &some_options(bytes.len()));

    let options = ReadOptions::default();
    let Ok(data) = read_bytes("data", bytes, &options) else { return };
    let (matrix, schema) = (data.samples.matrix(), &data.schema);
    assert_eq!(schema.feature_count(), matrix.columns());
    let open =
        |bytes: &[u8]| Batches::from_reader("data", Cursor::new(bytes.to_vec()), schema, &options);
    if let Ok(Some(Ok(batch))) = open(bytes).map(|mut batches| batches.next())
        && batch.rows.len() == matrix.rows()
    {
        assert_eq!(&batch.matrix, matrix);
    }
    open(&bytes[bytes.len() / 2..]).into_iter().flatten().for_each(drop);
});

/// Options picked by the bits of a number, so that the inputs stay ordinary files.
fn some_options(bits: usize) -> ReadOptions {
    let has = |bit: u32| bits >> bit & 1 == 1;
    let column = |bit, name: &str| has(bit).then(|| name.to_owned());
    ReadOptions {
        missing: if has(7) { Missing::Fill } else { Missing::Drop },
        na: column(6, "2").into_iter().collect(),
        prefers_chinese: has(0),
        label: column(0, "1"),
        weight: column(1, "3").filter(|_| has(2)),
        positive: column(2, "1").filter(|_| has(3)),
        categorical: column(3, "2").into_iter().collect(),
        ignore: column(4, "2").into_iter().collect(),
        header: has(5).then_some(has(1)),
        skip: usize::from(has(6)),
        ..ReadOptions::default()
    }
}
