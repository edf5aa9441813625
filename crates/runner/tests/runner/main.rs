//! Settings, trials and study files, through the crate's public face.

mod form;
mod settings;
mod statistics;
mod study;
mod trials;

fn seeded() -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
