//! Findings and tables, through the crate's public face.

mod findings;
mod table;
