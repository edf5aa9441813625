//! The sizes past which a file is refused. Below them, time and memory are linear in its length.

/// Bytes in one line.
pub const LINE_BYTES: usize = 64 << 20;
/// Columns in a table.
pub const COLUMNS: usize = 1 << 20;
/// The highest LIBSVM index.
pub const LIBSVM_INDEX: u32 = 1 << 24;
/// Different words in one column.
pub const CATEGORIES: usize = 10_000;
/// Classes.
pub const CLASSES: usize = 1_000;
/// Bytes that a gzip file may always unpack to.
pub const UNPACKED_BYTES: u64 = 64 << 20;
/// How many times its own size a gzip file may unpack to, beyond [`UNPACKED_BYTES`].
pub const UNPACKED_RATIO: u64 = 250;
/// Bytes in a workbook, packed or unpacked.
pub const WORKBOOK_BYTES: u64 = 1 << 30;
/// Cells in the rectangle that a sheet or sparse ARFF fills.
pub const SHEET_CELLS: u64 = 100_000_000;
