//! Finished results in words and tables, and the report page.
//!
//! A [`Narrator`] words a result as [`Block`]s, which [`document`] writes in any [`Format`];
//! [`json`] gives the same results to programs. A [`Report`] writes a study up as a page.

mod comparison;
pub mod document;
mod findings;
pub mod json;
mod page;
mod passes;
mod report;
mod summary;
mod words;

pub use comparison::{Comparison, Extras, compare, settings_fact};
pub use document::{Block, Fact};
pub use json::trace_entry;
pub use page::File;
pub use passes::PassCounts;
pub use report::Report;
pub use rosenblatt_text::table::{self, Format};
pub use summary::Summary;
pub use words::{
    Narrator, accuracy, confusion_blocks, data_facts, data_notes, data_summary, describe_notes,
    label_fact, note_messages, outcome_label, refuted_question,
};
