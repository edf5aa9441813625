//! Any text is parsed as a study or refused.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    let _ = rosenblatt_runner::Study::parse(text);
});
