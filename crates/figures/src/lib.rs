//! Figures and replays of perceptron runs, in English and Chinese.
//!
//! [`Figures`] draws a finished recording as each [`Kind`] of [`Figure`], and as a replay in which
//! the figures move.
//!
//! ```
//! use rosenblatt::{Options, Samples};
//! use rosenblatt_figures::{Figures, Kind};
//! use rosenblatt_runner::record::Recording;
//! use rosenblatt_text::{Lang, Names};
//!
//! let samples = Samples::two_classes(&[[0., 0.], [0., 1.]], &[[1., 0.], [1., 1.]])?;
//! let names = Names::new(&["width", "height"], &["left", "right"]);
//! let recording = Recording::train(&samples, &Options::default(), None, None)?;
//! let figures = Figures::new(&recording, &samples, &names, Lang::En)?;
//! assert!(figures.figure(Kind::Boundary).svg.contains("height"));
//! # Ok::<(), rosenblatt_runner::Error>(())
//! ```

mod boundary;
mod draw;
mod error;
#[cfg(feature = "export")]
mod export;
mod figures;
mod files;
mod font;
mod geometry;
mod histogram;
mod history;
mod passes;
mod replay;
mod solid;
mod weight_space;
mod wording;

pub use draw::style::class_mark;
pub use error::Error;
pub use figures::Figures;
pub use files::{Figure, Format};
pub use font::{FONT, FONT_FAMILY, font_face};
pub use replay::{REPLAY_CSS, REPLAY_JS, html_page};
pub use rosenblatt_runner::record::Kind;

/// Settings that make a property test the same on every run.
#[cfg(test)]
fn seeded() -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
