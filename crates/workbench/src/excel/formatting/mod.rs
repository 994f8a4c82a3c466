//! How cells look: styles, colors and borders, and the sizes of rows and columns.

pub mod borders;
pub mod cell_properties;
pub mod colors;
pub mod format_paths;
pub mod rows_columns;
pub mod styles;
