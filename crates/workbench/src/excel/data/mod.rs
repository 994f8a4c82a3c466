//! Tables and pivot tables, with the filters and slicers that narrow them.

pub mod criteria;
pub mod filters;
pub mod pivot_layout;
pub mod pivots;
pub mod slicers;
pub mod table_edits;
pub mod tables;
