//! Excel's edits as data: what they consist of, their inverses and their previews.
//!
//! A [`WorkbookEdit`] changes one place. It is a list of [`SheetChange`]s, each of which is either
//! a [`Patch`] of one layer of many cells, or an [`ObjectEdit`](objects::ObjectEdit) of a chart, a
//! table or the like. `places` finds their cells again, and `stored` spells all of it for the
//! journal.
//!
//! Nothing here talks to Office. Of the bindings, only plain enums are used.

mod cell_merge;
mod change;
mod command;
mod contents;
mod fingerprint;
mod format_property;
mod formats;
mod known_errors;
pub mod objects;
pub mod office_record;
pub mod outline;
mod patch;
pub mod places;
pub mod reach;
mod row_moves;
mod shift;
mod sizes;
mod stored;
mod workbook_edit;

pub use self::cell_merge::MergeLayer;
pub use self::change::{ChangeKind, SheetChange};
pub use self::command::Command;
pub use self::contents::CellContents;
pub use self::fingerprint::{Fingerprint, FingerprintHasher};
pub use self::format_property::FormatProperty;
pub use self::formats::{CellFormat, CellFormats};
pub use self::known_errors::{KnownErrors, SheetErrors};
pub use self::patch::{CellLayer, Delta, Patch, PatchBuilder};
pub use self::row_moves::RowMoves;
pub use self::shift::{BandShift, Landmark};
pub use self::sizes::{LineSize, RowColumnSizes};
pub use self::workbook_edit::{WorkbookEdit, Writing};
