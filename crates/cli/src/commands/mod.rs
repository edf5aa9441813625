//! One module for each command.

pub mod check;
pub mod completions;
pub mod play;
pub mod plot;
pub mod predict;
pub mod report;
pub mod sweep;
pub mod train;
