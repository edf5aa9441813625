//! Findings and documents, through the crate's public face.

mod checker;
mod document;
mod findings;
mod generated;
