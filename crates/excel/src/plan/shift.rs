//! Planning an insertion or a deletion of lines, with the landmarks by which it is recognised.

use deskhand_base::{Failure, Result};

use crate::edit::{BandShift, Landmark};
use crate::model::band::Band;
use crate::model::sorting::sort_and_dedup;
use crate::read::shift::line_fingerprint;
use crate::read::{Sheet, Used, try_join_all};

/// How many cells of a line are compared.
const MAX_WINDOW_CELLS: u32 = 100;

pub async fn insertion(sheet: &Sheet, band: Band) -> Result<BandShift> {
    plan(sheet, band, true).await
}

pub async fn deletion(sheet: &Sheet, band: Band) -> Result<BandShift> {
    plan(sheet, band, false).await
}

async fn plan(sheet: &Sheet, band: Band, is_insertion: bool) -> Result<BandShift> {
    let axis = band.axis;
    let used = sheet.used_area(Used::Values).await?;
    let Some(used) = used.filter(|used| axis.line_of(used.last) >= band.first) else {
        let message = format!("There are no values in or after {band}, so nothing would move.");
        let advice =
            if is_insertion { "Just write there." } else { "clear_range removes any formatting." };
        return Err(Failure::invalid(message).advise(advice));
    };
    let last_with_band = axis.line_of(used.last) + if is_insertion { band.count() } else { 0 };
    if last_with_band > axis.length() {
        return Err(Failure::invalid("That would push values off the sheet."));
    }
    let window = axis.other().band(used.corner(MAX_WINDOW_CELLS, MAX_WINDOW_CELLS));
    let mut shift =
        BandShift { band, is_insertion, window, landmarks: Vec::new(), after_deletion: None };

    // The lines at the start of the band, after it, and at the end of the data change the most.
    let mut lines = vec![
        band.first,
        band.first + 1,
        band.last + 1,
        band.last + 2,
        last_with_band,
        last_with_band.saturating_sub(band.count()),
    ];
    lines.retain(|line| (band.first..=axis.length()).contains(line));
    sort_and_dedup(&mut lines);

    // What a line will hold after the shift is in another line at present, or nowhere.
    let source_of = |line| {
        if is_insertion {
            band.line_after_deletion(line)
        } else {
            Some(band.line_after_insertion(line))
        }
    };
    let reads = lines.iter().flat_map(|&line| [Some(line), source_of(line)]);
    let found = try_join_all(reads.map(|line| line_fingerprint(&shift, sheet, line))).await?;
    let (pairs, _) = found.as_chunks();
    for (line, &[present, future]) in lines.into_iter().zip(pairs) {
        if present != future {
            let with_band = if is_insertion { future } else { present };
            let without_band = if is_insertion { present } else { future };
            shift.landmarks.push(Landmark { line, with_band, without_band });
        }
    }
    Ok(shift)
}
