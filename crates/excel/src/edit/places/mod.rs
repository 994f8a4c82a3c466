//! Knowing a cell by its sheet, its record and its column, wherever those have gone.
//!
//! A write keeps [`Surroundings`]: a [`Snapshot`] of the cells around its places. Comparing two
//! snapshots gives a `SheetMap`, which says where each cell has gone. A [`Route`] chains such maps
//! through our own later writes, and a [`WorkbookMap`] has a route for each sheet.

mod align;
mod column_moves;
mod extent;
mod formulas;
mod journey;
mod line_map;
mod narrowing;
mod route;
mod sheet_map;
mod snapshot;
mod strips;
mod surroundings;
mod workbook_map;

pub use self::extent::{Extent, SheetExtent};
pub use self::formulas::CellMove;
pub use self::journey::Journey;
pub use self::line_map::Spot;
pub use self::narrowing::is_in_place;
pub use self::route::{Aspects, Route};
pub use self::sheet_map::SheetMap;
pub use self::snapshot::{Key, Snapshot};
pub use self::surroundings::{SheetView, Surroundings};
pub use self::workbook_map::WorkbookMap;
