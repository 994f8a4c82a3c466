//! The cells of a sheet: their addresses, and reading, writing, clearing, sorting and moving them.

pub mod addresses;
pub mod area;
pub mod cells;
pub mod clear;
pub mod cut;
pub mod input;
pub mod read;
pub mod rich_text;
pub mod shift;
pub mod sort;
pub mod write;
