//! Choosing the way back from a write that shifted lines.

use deskhand_base::Result;
use deskhand_base::changes::Edit;

use super::bands_of;
use crate::apply::relocation::{moved_change, moved_frame};
use crate::apply::reversal::{Reverser, WayBack};
use crate::edit::{BandShift, SheetChange, WorkbookEdit};
use crate::model::band::Band;
use crate::model::workbook::SheetRef;
use crate::read::shift;

/// `made` are all the edits of a write that shift lines.
pub async fn reversal(reverser: &Reverser<'_>, made: &[&WorkbookEdit]) -> Result<WayBack> {
    let Some(first) = made.first() else { return Ok(WayBack::default()) };
    let Some(frame) = moved_frame(&first.inverse(), &reverser.map) else {
        return Ok(reverser.without_sheet(first));
    };
    let backup = Vec::from_iter(made.iter().flat_map(|edit| edit.changes.clone()));
    let original = made.iter().flat_map(|edit| edit.original.clone()).collect();
    let shifted = Shifted {
        reverser,
        home: &first.sheet,
        frame: WorkbookEdit { original, ..frame },
        bands: bands_of(made.iter().copied()),
        backup,
    };
    if let Some(shift) = first.shift.as_ref().filter(|_| reverser.is_by_address) {
        match shifted.is_at_its_address(shift).await? {
            Some(true) => {}
            Some(false) if !reverser.is_confirmed => return Ok(WayBack::default()),
            _ => return Ok(WayBack::missing(first)),
        }
    }
    if first.is_insertion() { shifted.delete().await } else { shifted.insert().await }
}

/// Bands that a write has inserted or deleted.
pub(super) struct Shifted<'a> {
    pub reverser: &'a Reverser<'a>,
    /// The sheet as the write knew it.
    pub home: &'a SheetRef,
    /// The way back without its changes, on the present sheet.
    pub frame: WorkbookEdit,
    pub bands: Vec<Band>,
    pub backup: Vec<SheetChange>,
}

impl Shifted<'_> {
    /// Whether a shift that has only landmarks is as it was made, if that can be told.
    async fn is_at_its_address(&self, shift: &BandShift) -> Result<Option<bool>> {
        let request = self.reverser.request;
        let sheet = request.assume_sheet(&self.frame.sheet);
        let Some(is_present) = shift::is_band_present(shift, &sheet).await? else {
            return Ok(None);
        };
        if let Some(expected) = shift.after_deletion.filter(|_| !is_present) {
            let backup =
                self.backup.iter().filter_map(|change| moved_change(change, &self.reverser.map));
            let backup = Vec::from_iter(backup);
            let now = shift::fingerprint_after_deletion(request, &self.frame.sheet, shift, &backup);
            return Ok((now.await? == expected).then_some(!shift.is_insertion));
        }
        Ok(Some(is_present == shift.is_insertion))
    }
}
