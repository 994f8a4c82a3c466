//! Finding what is wrong: in the workbook as it is, and in what an edit has brought about.
//!
//! This may read, through `read`, but never writes and knows nothing of `plan` or `apply`.

pub mod audit;
pub mod differences;
pub mod invalid_entries;
pub mod new_errors;

/// The most cells that the problems of one kind name.
pub const MAX_NAMED_CELLS: usize = 10;
