//! The workbook as others get to see it: as JSON for tests, on the workbench's page, and as a
//! picture.

pub mod dump;
pub mod dump_objects;
pub mod range_image;
pub mod view;
