//! The workbook in words for the language model.
//!
//! This may read, through `read`, but knows nothing of `plan`, `apply` or the tools of this crate.

pub mod cells;
pub mod formatting;
pub mod overview;
pub mod profile;
pub mod read_back;
pub mod state;
