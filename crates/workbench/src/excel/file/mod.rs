//! The .xlsx file: its XML and parts, and opening and saving it.

pub mod element;
pub mod open;
pub mod parts;
pub mod save;
pub mod save_sheet;
