//! The containers of paragraphs: tables, content controls, and sections with their headers and
//! footers.

pub mod controls;
pub mod sections;
pub mod tables;
