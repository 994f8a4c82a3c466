//! The one path that every change takes: plan, check, write, read back, journal, receipt, undo.

mod before_after;
mod edit_set;
mod entry;
mod job_control;
mod journal;
mod packed;
pub mod path;
mod plan;
mod plan_builder;
mod preview;
mod receipt;

pub use before_after::BeforeAfter;
pub use edit_set::{EditSet, JsonSet, Keep, Later, LaterWrite, Seen};
pub use entry::{Entry, EntryStatus, Time, Write};
pub use job_control::{JobControl, Progress};
pub use journal::{Bookmark, Direction, EntryId, Journal, TurnId};
pub use packed::Packed;
pub use plan::{Edit, Plan, Proposal, UndoPromise};
pub use plan_builder::PlanBuilder;
pub use preview::{Change, Fact, Grid, Place, Preview, Segment, ShapeOutline, excerpts};
pub use receipt::{Receipt, ReceiptLine};
