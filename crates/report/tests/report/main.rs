//! Findings and documents, through the crate's public face.

mod document;
mod findings;
