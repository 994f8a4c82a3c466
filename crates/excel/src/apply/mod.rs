//! The executor, which is the only code that writes to the workbook.
//!
//! Applying, rolling back, undoing and redoing all take the same steps: `staging` finds the places
//! of the edits, `write` makes them, and `read_back` compares the result with the plan. `reversal`
//! plans the edits that take a write back. Nothing here knows the tools.

mod bands;
mod batcher;
mod commands;
mod completion;
mod executor;
mod layers;
mod measure;
mod mending;
pub mod objects;
mod read_back;
mod record_order;
mod relocation;
mod restoring;
mod reversal;
mod selection;
mod staging;
mod standing;
mod write;

pub use self::commands::queue_command;
pub use self::selection::select;
