//! Reading the signs of a shift that its surroundings do not show: the fingerprints of one of format
//! 1, and the used range for one behind all values.

use deskhand_base::Result;
use futures::future::try_join;

use super::cells::{self, Detail};
use super::{RequestContext, Sheet, Used, patches, try_join_all};
use crate::edit::{BandShift, Fingerprint, FingerprintHasher, SheetChange, WorkbookEdit};
use crate::model::a1::Position;
use crate::model::band::Axis;
use crate::model::cell::Content;
use crate::model::workbook::SheetRef;

pub async fn last_used_line(sheet: &Sheet, axis: Axis) -> Result<u32> {
    let used = sheet.used_area(Used::ValuesOrFormats).await?;
    Ok(used.map_or(0, |used| axis.line_of(used.last)))
}

/// Whether the used range has grown by the lines that `edits` insert behind all values.
pub async fn has_grown_by(sheet: &Sheet, edits: &[WorkbookEdit]) -> Result<bool> {
    let shifts = || edits.iter().flat_map(|edit| &edit.shift);
    let Some(&BandShift { band, last_used: Some(then), .. }) = shifts().next() else {
        return Ok(false);
    };
    let added: u32 = shifts().map(|shift| shift.band.count()).sum();
    Ok(last_used_line(sheet, band.axis).await? == then + added)
}

/// The fingerprint of one line within the shift's window. A line that is absent counts as empty.
async fn line_fingerprint(
    shift: &BandShift,
    sheet: &Sheet,
    line: Option<u32>,
) -> Result<Fingerprint> {
    let axis = shift.band.axis;
    let line = match line {
        Some(line) if (1..=axis.length()).contains(&line) => axis.line(line).area(),
        _ => return Ok(Fingerprint::default()),
    };
    let window = line.intersection(shift.window.area()).unwrap_or(line.first.area());
    let (filled, grid) =
        try_join(sheet.filled_part(line), cells::grid(sheet, window, Detail::Values)).await?;
    let mut hasher = FingerprintHasher::default();
    if let Some(filled) = filled {
        hasher.add_band(shift.window.axis.band(filled));
        for cell in grid.cells {
            // A formula counts only as being there, because its text changes as lines move.
            let is_formula = cell.content.is_formula();
            hasher.add_content(if is_formula { Content::Bool(true) } else { cell.content });
        }
    }
    Ok(hasher.finish())
}

/// Whether the band is in the sheet, or `None` where the sheet has changed too much to tell.
pub async fn is_band_present(shift: &BandShift, sheet: &Sheet) -> Result<Option<bool>> {
    let lines = shift.landmarks.iter().map(|landmark| landmark.line);
    let found = try_join_all(lines.map(|line| line_fingerprint(shift, sheet, Some(line)))).await?;
    Ok(shift.is_band_present(&found))
}

/// Reads [`BandShift::after_deletion`], once the band is gone from `home`.
pub async fn fingerprint_after_deletion(
    request: &RequestContext,
    home: &SheetRef,
    shift: &BandShift,
    backup: &[SheetChange],
) -> Result<Fingerprint> {
    let band = shift.band;
    let sheet = request.assume_sheet(home);
    let neighbours =
        [band.first - 1, band.first].map(|line| line_fingerprint(shift, &sheet, Some(line)));
    let mut hasher = FingerprintHasher::default();
    hasher.add_fingerprints(&try_join_all(neighbours).await?);
    for change in backup {
        let Some(patch) = change.contents() else { continue };
        let is_on_home = change.sheet.id == home.id;
        let moved = |at: Position| if is_on_home { band.cell_after_deletion(at) } else { Some(at) };
        let positions = patch.deltas().filter_map(|delta| moved(delta.at));
        let now = patches::scattered_cells(&request.assume_sheet(&change.sheet), positions).await?;
        for delta in now.deltas() {
            hasher.add_content(delta.after.content);
        }
    }
    Ok(hasher.finish())
}
