//! A page on which to try the perceptron live, and the loopback server behind it.
//!
//! The server keeps nothing between requests. The page holds the experiment in its address and
//! posts all of it after each change; the reply is the figures crate's replay, with the verdict.
//!
//! ```no_run
//! let playground = rosenblatt_playground::Playground::bind(None, Default::default())?;
//! println!("{}", playground.url());
//! playground.serve();
//! # Ok::<(), std::io::Error>(())
//! ```

mod experiment;
mod page;
mod server;
mod table;

pub use server::{Playground, USUAL_PORT};

/// The most that one request may ask for.
pub mod limits {
    use std::time::Duration;

    /// Bytes in a file that is opened.
    pub const FILE_BYTES: usize = 1 << 20;
    /// Bytes in a request, which may hold a file in base 64 or two tables.
    pub const REQUEST_BYTES: usize = 4 << 20;
    /// Samples.
    pub const ROWS: usize = 5_000;
    /// Features, and terms once a degree has multiplied them out.
    pub const FEATURES: usize = 100;
    /// Samples times features, so that the experiment fits in an address.
    pub const VALUES: usize = 50_000;
    /// Classes.
    pub const CLASSES: usize = 10;
    /// How long training and proving may take.
    pub const TIME: Duration = Duration::from_secs(5);
}

/// Why a request was refused, in words for the page.
#[derive(Debug)]
struct Refusal(String);

impl<E: Into<rosenblatt_runner::Error>> From<E> for Refusal {
    fn from(error: E) -> Self {
        Self(error.into().to_string())
    }
}

type Result<T> = std::result::Result<T, Refusal>;
