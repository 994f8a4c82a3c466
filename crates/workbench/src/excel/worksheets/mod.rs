//! Worksheets apart from their cells: their order, page settings, comments and notes.

pub mod notes;
pub mod page;
pub mod sheet;
pub mod tabs;
