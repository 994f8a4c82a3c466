//! The one path that every change takes: plan, check, write, read back, journal, receipt, undo.

mod journal;
mod monitor;
mod packed;
pub mod path;
mod plan;
mod preview;
mod receipt;

pub use journal::{Direction, Entry, EntryId, Journal, Standing, TurnId};
pub use monitor::{Monitor, Progress};
pub use packed::Packed;
pub use plan::{Edit, Plan, Proposal, UndoPromise};
pub use preview::{Block, Change, Fact, Grid, Place, Preview, Segment, excerpts};
pub use receipt::{Line, Receipt};
