//! Turning arguments into edits: the checks and the planning that tools share.
//!
//! This only reads. It must not queue a write, and knows nothing of `apply` or of any one tool.

pub mod cell_writes;
pub mod color_losses;
pub mod constraints;
pub mod deletion_backup;
pub mod deletion_effects;
mod draft;
pub mod implied_reaches;
pub mod names;
pub mod pivot_room;
pub mod placement;
mod reply_shifts;
pub mod row_move_effects;
pub mod sheet_backup;
pub mod sheet_work;
pub mod shift;
pub mod sizes;
pub mod table_columns;
pub mod table_writes;
pub mod undo_losses;
mod user_shifts;
mod validation_check;

pub use self::draft::Draft;
