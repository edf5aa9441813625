//! The playground's engine as WebAssembly. `scripts/site` builds it, and the worker in
//! `playground/web/engine.js` is the other side of this boundary.
//!
//! The worker calls the export that is named for a route, with the length of its request.

#![expect(unsafe_code, reason = "imports and exports cannot be declared without it")]

use std::time::Duration;

use rosenblatt_playground::{InTime, Reply};

#[link(wasm_import_module = "worker")]
unsafe extern "C" {
    /// Writes the whole request there.
    fn copy_request(to: *mut u8);
    /// Copies the reply out.
    fn reply(from: *const u8, length: usize, is_file: bool);
    /// Since the request arrived.
    safe fn milliseconds() -> u32;
}

fn answer(length: usize, work: fn(&[u8], InTime) -> serde_json::Result<Reply>) {
    let mut request = vec![0; length];
    // SAFETY: the worker writes the `length` bytes that it announced.
    unsafe { copy_request(request.as_mut_ptr()) };
    let in_time = |limit| Duration::from_millis(milliseconds().into()) < limit;
    let (bytes, is_file) = match work(&request, &in_time).expect("the page sends valid requests") {
        Reply::Json(value) => (value.to_string().into_bytes(), false),
        Reply::File(bytes) => (bytes, true),
    };
    // SAFETY: the worker only reads these bytes, and before it returns.
    unsafe { reply(bytes.as_ptr(), bytes.len(), is_file) };
}

#[unsafe(no_mangle)]
extern "C" fn answer_run(length: usize) {
    answer(length, rosenblatt_playground::run);
}

#[unsafe(no_mangle)]
extern "C" fn answer_open(length: usize) {
    answer(length, rosenblatt_playground::open);
}

#[cfg(feature = "downloads")]
#[unsafe(no_mangle)]
extern "C" fn answer_download(length: usize) {
    answer(length, rosenblatt_playground::download);
}
