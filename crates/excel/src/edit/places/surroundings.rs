//! What one write keeps of the workbook, so that its places can be found again.

use deskhand_base::Result;
use deskhand_base::changes::Packed;
use serde::{Deserialize, Serialize};

use super::{Key, SheetExtent, Snapshot};
use crate::edit::stored;
use crate::model::a1::Area;
use crate::model::band::Band;
use crate::model::workbook::SheetRef;

/// A sheet with at most so many filled cells is kept whole.
const MAX_WHOLE_CELLS: usize = 6_000;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(from = "stored::Surroundings", into = "stored::Surroundings")]
pub struct Surroundings {
    /// All sheets, as formulas and links named them.
    pub sheets: Vec<SheetRef>,
    /// The sheets that the edits change or refer to.
    pub views: Vec<SheetView>,
}

/// A [`Snapshot`] whose rows are packed.
#[derive(Clone)]
pub struct SheetView {
    pub sheet: SheetRef,
    pub used: Option<Area>,
    pub windows: Option<Vec<Band>>,
    pub width: u32,
    pub(in crate::edit) rows: Packed<stored::KeyRows>,
}

impl Surroundings {
    pub fn view(&self, sheet: &SheetRef) -> Option<&SheetView> {
        self.views.iter().find(|view| view.sheet.id == sheet.id)
    }
}

impl SheetView {
    /// Of a large sheet, it keeps only the rows around the places.
    pub fn new(sheet: SheetRef, snapshot: &Snapshot, extent: &SheetExtent) -> Self {
        let trimmed;
        let mut kept = snapshot;
        if !snapshot.is_whole() || snapshot.cell_count() > MAX_WHOLE_CELLS {
            trimmed = snapshot.within(&extent.rows_to_keep());
            kept = &trimmed;
        }
        let mut rows = Vec::new();
        for (&number, cells) in &kept.rows {
            rows.push((number, cells.iter().map(|(column, key)| (*column, key.hash)).collect()));
        }
        let Snapshot { used, windows, width, .. } = kept;
        Self {
            sheet,
            used: *used,
            windows: windows.clone(),
            width: *width,
            rows: Packed::new(&rows),
        }
    }

    pub fn open(&self) -> Result<Snapshot> {
        let Self { used, windows, width, .. } = self.clone();
        let mut snapshot = Snapshot { used, windows, width, ..Snapshot::default() };
        for (number, cells) in self.rows.open()? {
            let cells = cells.into_iter().map(|(column, hash)| (column, Key { hash }));
            snapshot.rows.insert(number, cells.collect());
        }
        Ok(snapshot)
    }
}
