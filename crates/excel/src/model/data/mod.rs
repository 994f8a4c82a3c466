//! Tables of records, which are filtered, joined, grouped and cleaned in the pane.
//!
//! The types that derive `JsonSchema` are tools' arguments. Their doc comments are prompt text, and
//! the name of a struct appears in the error for an argument of the wrong type.

mod aggregate;
mod condition;
mod join;
mod scalar;
mod sort;
mod steps;
mod table;

pub use self::aggregate::{Aggregate, Grouped, commonest_values, group, rounded};
pub use self::condition::Condition;
pub use self::join::Join;
pub use self::scalar::Scalar;
pub use self::sort::{SortKey, compare_cells, compare_rows};
pub use self::steps::{Step, StepReport};
#[cfg(test)]
pub use self::table::sample;
pub use self::table::{DataTable, MAX_TITLE_ROWS, Row, header_row};
