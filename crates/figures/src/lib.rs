//! Figures and replays of perceptron runs, in English and Chinese.
//!
//! A [`Recording`] holds a run and as many of its updates as fit in bounded memory. It draws each
//! [`Kind`] of [`Figure`], and a replay in which the figures move.
//!
//! ```
//! use rosenblatt::{Options, Samples};
//! use rosenblatt_figures::{Kind, Recording};
//! use rosenblatt_text::{Lang, Names};
//!
//! let samples = Samples::two_classes(&[[0., 0.], [0., 1.]], &[[1., 0.], [1., 1.]])?;
//! let names = Names::new(&["width", "height"], &["left", "right"]);
//! let recording = Recording::train(&samples, &names, &Options::default(), None, None)?;
//! assert!(recording.figure(Kind::Boundary, Lang::En).svg.contains("height"));
//! # Ok::<(), rosenblatt_figures::Error>(())
//! ```

mod boundary;
mod draw;
mod error;
mod figure;
mod font;
mod geometry;
mod history;
mod raster;
mod record;
mod replay;
mod weight_space;
mod wording;

pub use error::Error;
pub use figure::{Figure, Format};
pub use font::{FONT, FONT_FAMILY, font_face};
pub use record::Recording;
pub use replay::{REPLAY_CSS, REPLAY_JS, blank_figure, html_page};
pub use rosenblatt_runner::record::Kind;

/// Settings that make a property test the same on every run.
#[cfg(test)]
fn seeded() -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
