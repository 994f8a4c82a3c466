//! The executor, which is the only code that writes to the workbook.
//!
//! Applying, rolling back, undoing and redoing all come down to two steps: `measure` reads how much
//! of each edit is in the workbook, and `write` makes it. Nothing here knows the tools.

mod batcher;
mod commands;
mod executor;
mod layers;
mod measure;
mod mending;
pub mod objects;
mod restoring;
mod selection;
mod write;

pub use self::commands::queue_command;
pub use self::selection::select;
