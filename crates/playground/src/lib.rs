//! A page on which to try the perceptron live, the engine that answers it, and a loopback server.
//!
//! The engine keeps nothing between requests. The page holds the experiment in its address and
//! sends all of it after each change, to [`run`], [`open`] or [`download`]. Under `rosenblatt play`
//! a request travels by HTTP; from the [`static_page`] it goes to the same code as WebAssembly.
//!
//! ```no_run
//! let playground = rosenblatt_playground::Playground::bind(None, Default::default())?;
//! println!("{}", playground.url());
//! playground.serve();
//! # Ok::<(), std::io::Error>(())
//! ```

mod command;
mod download;
mod engine;
mod experiment;
mod finding;
mod form;
pub mod limits;
mod page;
#[cfg(not(target_family = "wasm"))]
mod server;
mod session;
mod sets;
mod table;
mod upload;

pub use engine::{InTime, Reply, download, open, run};
pub use page::static_page;
#[cfg(not(target_family = "wasm"))]
pub use server::{Playground, USUAL_PORT};
