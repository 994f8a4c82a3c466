//! How many cells one call works on.

use deskhand_base::{Failure, Result};

use super::a1::Area;

/// The most cells that one call changes or holds in the pane.
pub const MAX_CELLS: u64 = 5_000_000;
/// The most cells of a sheet that one call looks through without keeping them.
pub const MAX_SCANNED_CELLS: u64 = 20_000_000;
/// The most cells of which one edit keeps all formatting, for undo.
pub const MAX_FORMAT_BACKUP_CELLS: u64 = 200_000;
/// The most cells of a sheet that are kept, so that deleting it can be undone.
pub const MAX_SHEET_BACKUP_CELLS: u64 = 1_000_000;
/// The most cells that are read at once. With ordinary contents, they take about a quarter of the
/// 5 MB that Excel on the web answers with.
pub const MAX_PIECE_CELLS: u32 = 20_000;
/// Excel on the web takes 5 MB in a request. The rest is room for JSON's escapes.
pub const MAX_BATCH_BYTES: usize = 2_000_000;

pub fn require_at_most(area: Area, max_cells: u64) -> Result<()> {
    let cells = area.cell_count();
    if cells > max_cells {
        let message = format!("{area} has {cells} cells, and one call takes at most {max_cells}.");
        return Err(Failure::invalid(message).advise("Work on it in parts."));
    }
    Ok(())
}
