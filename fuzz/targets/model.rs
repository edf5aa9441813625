//! Any bytes are refused, or give a model that saves as itself and can be applied.
#![no_main]

use rosenblatt_input::{Batches, ReadOptions, SavedModel};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(saved) = SavedModel::from_json(bytes) else { return };
    let mut json = Vec::new();
    saved.write_json(&mut json).unwrap();
    assert_eq!(SavedModel::from_json(&json).unwrap(), saved);

    for file in ["size,colour\n2,red", "7,2,red,yes", "1,2\n3,4", "1 1:2 3:4"] {
        let options = ReadOptions::default();
        let batches = Batches::from_reader("data", file.as_bytes(), &saved.schema, &options);
        for batch in batches.into_iter().flatten().flatten() {
            let _ = saved.model.predict(&batch.matrix);
        }
    }
});
