//! Planning an insertion or a deletion of lines.

use deskhand_base::{Failure, Result};

use crate::edit::BandShift;
use crate::model::band::Band;
use crate::read::{Sheet, Used};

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
    Ok(BandShift::new(band, is_insertion))
}
