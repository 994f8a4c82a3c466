//! The one path that every change takes: plan, check, write, read back, journal, receipt, undo.

mod before_after;
mod journal;
mod job_control;
mod packed;
pub mod path;
mod plan;
mod plan_builder;
mod preview;
mod receipt;

pub use journal::{Direction, Entry, EntryId, Journal, EntryStatus, TurnId};
pub use job_control::{JobControl, Progress};
pub use packed::Packed;
pub use plan::{Edit, Plan, Proposal, UndoPromise};
pub use before_after::BeforeAfter;
pub use plan_builder::PlanBuilder;
pub use preview::{ShapeOutline, Change, Fact, Grid, Place, Preview, Segment, excerpts};
pub use receipt::{Receipt, ReceiptLine};
