//! Pure data and parsers: addresses, cells, dates, formulas and tables of records.
//!
//! Nothing here knows Office, the bindings, the tools or any other folder of this crate.

pub mod a1;
pub mod band;
pub mod bounds;
pub mod cell;
pub mod color;
pub mod data;
pub mod dates;
pub mod formula;
pub mod grid;
pub mod limits;
pub mod sorting;
pub mod text;
pub mod workbook;
