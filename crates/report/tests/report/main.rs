//! Settings, study files, findings and tables, through the crate's public face.

mod findings;
mod settings;
mod study;
mod table;

fn seeded() -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
