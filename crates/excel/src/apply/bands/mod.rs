//! Insertions and deletions of whole lines: finding them again, and the way back from them.
//!
//! One write may shift several bands of one sheet, as when the user's own lines have come between
//! ours. All its addresses are those *with* the bands, so it inserts from the top and deletes from
//! the bottom. The lowest band has the backup of all. Any other edits come while the bands are there.

mod deleting;
mod reinserting;
mod reversal;
mod staging;

use deskhand_base::Result;

pub use self::reversal::reversal;
pub use self::staging::stage;
use crate::edit::places::Key;
use crate::edit::{BandShift, Patch, SheetChange, WorkbookEdit};
use crate::model::band::Band;
use crate::model::sorting::{sort_by, sort_by_key};
use crate::model::workbook::SheetRef;
use crate::plan::deletion_backup::{BandDeletion, ContentsBackup};
use crate::read::{Book, try_join_all};

/// The bands of the edits, in ascending order.
pub fn bands_of<'a>(edits: impl IntoIterator<Item = &'a WorkbookEdit>) -> Vec<Band> {
    let mut bands =
        Vec::from_iter(edits.into_iter().filter_map(|edit| Some(edit.shift.as_ref()?.band)));
    sort_by_key(&mut bands, |band| band.first);
    bands
}

/// The edits that shift `bands`, in the order in which they are written.
fn shifting(
    frame: &WorkbookEdit,
    bands: &[Band],
    is_insertion: bool,
    backup: Vec<SheetChange>,
) -> Vec<WorkbookEdit> {
    let edit = |band: &Band| WorkbookEdit {
        area: Some(band.area()),
        shift: Some(BandShift::new(*band, is_insertion)),
        changes: Vec::new(),
        original: Vec::new(),
        ..frame.clone()
    };
    let mut edits = Vec::from_iter(bands.iter().map(edit));
    if let Some(lowest) = edits.last_mut() {
        lowest.changes = backup;
        lowest.original.clone_from(&frame.original);
    }
    if !is_insertion {
        edits.reverse();
    }
    edits
}

/// What deleting each of some bands would take along.
pub struct Deletions<'a> {
    all: Vec<(BandDeletion<'a>, ContentsBackup)>,
}

impl<'a> Deletions<'a> {
    pub async fn read(book: &'a Book, sheet: &SheetRef, bands: &[Band]) -> Result<Self> {
        let sheet = book.sheet_named(&sheet.name)?;
        let reads = bands.iter().map(async |band| {
            let deletion = BandDeletion::new(book, sheet, *band).await?;
            let contents = deletion.back_up_contents().await?;
            Ok((deletion, contents))
        });
        Ok(Self { all: try_join_all(reads).await? })
    }

    fn contents(&self) -> Vec<SheetChange> {
        self.all.iter().flat_map(|(_, contents)| contents.changes.clone()).collect()
    }

    pub async fn backup(self) -> Result<Vec<SheetChange>> {
        let reads = self
            .all
            .into_iter()
            .map(async |(deletion, contents)| deletion.back_up_all(contents).await);
        Ok(try_join_all(reads).await?.concat())
    }
}

/// What is entered in the cells of a backup, in any order.
pub fn keys<'a>(backup: impl IntoIterator<Item = &'a SheetChange>) -> Vec<Key> {
    let cells = backup.into_iter().filter_map(SheetChange::contents).flat_map(Patch::deltas);
    let mut keys = Vec::from_iter(cells.filter_map(|cell| Key::of(&cell.before.content)));
    sort_by(&mut keys, Key::cmp);
    keys
}
