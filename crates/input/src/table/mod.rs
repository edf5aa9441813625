//! From the text of a table to a grid: its layout, from the first lines, and then its rows.

pub(crate) mod arff;
pub(crate) mod delimited;
mod delimiter;
mod first_rows;
mod header;
mod headings;
mod label_file;
mod layout;
mod part;
mod reader;
mod rows;
mod transpose;

pub(crate) use header::ROWS_TO_ASK;
pub(crate) use headings::{is_label_name, is_sure_name};
pub(crate) use label_file::LabelFile;
pub(crate) use layout::{Layout, Origin, StoredColumns, range};
pub(crate) use part::Part;
pub(crate) use reader::{GivenLabels, TableReader};
