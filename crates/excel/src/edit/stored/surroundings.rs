//! The surroundings of a write, and the order in which it left rows.

use deskhand_base::changes::Packed;
use serde::{Deserialize, Serialize};

use super::cells::{Area, Band, SheetRef};
use super::convert_all;
use crate::edit::{self, places};

/// Each row's number, with the column and the key of each of its filled cells.
pub type KeyRows = Vec<(u32, Vec<(u32, u32)>)>;

#[derive(Serialize, Deserialize)]
pub struct Surroundings {
    sheets: Vec<SheetRef>,
    views: Vec<SheetView>,
}

impl From<places::Surroundings> for Surroundings {
    fn from(surroundings: places::Surroundings) -> Self {
        Self { sheets: convert_all(surroundings.sheets), views: convert_all(surroundings.views) }
    }
}

impl From<Surroundings> for places::Surroundings {
    fn from(stored: Surroundings) -> Self {
        Self { sheets: convert_all(stored.sheets), views: convert_all(stored.views) }
    }
}

#[derive(Serialize, Deserialize)]
pub struct SheetView {
    sheet: SheetRef,
    used: Option<Area>,
    windows: Option<Vec<Band>>,
    width: u32,
    rows: Packed<KeyRows>,
}

impl From<places::SheetView> for SheetView {
    fn from(view: places::SheetView) -> Self {
        Self {
            sheet: view.sheet.into(),
            used: view.used.map(Into::into),
            windows: view.windows.map(convert_all),
            width: view.width,
            rows: view.rows,
        }
    }
}

impl From<SheetView> for places::SheetView {
    fn from(stored: SheetView) -> Self {
        Self {
            sheet: stored.sheet.into(),
            used: stored.used.map(Into::into),
            windows: stored.windows.map(convert_all),
            width: stored.width,
            rows: stored.rows,
        }
    }
}

#[derive(Serialize, Deserialize)]
pub struct RowMoves {
    area: Area,
    sources: Packed<Vec<u32>>,
}

impl From<edit::RowMoves> for RowMoves {
    fn from(moves: edit::RowMoves) -> Self {
        Self { area: moves.area.into(), sources: Packed::new(&moves.sources.to_vec()) }
    }
}

impl RowMoves {
    /// A damaged order is none, and the edit is then undone cell by cell.
    pub fn open(self) -> Option<edit::RowMoves> {
        edit::RowMoves::new(self.area.into(), self.sources.open().ok()?)
    }
}
