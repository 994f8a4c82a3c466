//! The rows and columns that are hidden, by hand or by a filter.

use deskhand_base::Result;
use deskhand_base::text::list;
use deskhand_office::Class;
use futures::future::try_join;

use super::{ReadLayer, Sheet};
use crate::bindings::Range;
use crate::edit::RowColumnSizes;
use crate::model::a1::Area;
use crate::model::band::{Axis, Band};

/// A line on the hidden rows of an area and one on its columns, where it has any. One round trip.
pub async fn notes(sheet: &Sheet, area: Area) -> Result<Vec<String>> {
    let of = |axis: Axis| list_lines(sheet, axis.band(area));
    let (rows, columns) = try_join(of(Axis::Rows), of(Axis::Columns)).await?;
    let all = [("Hidden or filtered rows", rows), ("Hidden columns", columns)].into_iter();
    let with_any = all.filter(|(_, lines)| !lines.is_empty());
    Ok(with_any.map(|(heading, lines)| format!("{heading}: {lines}")).collect())
}

/// Says that an area of any size has hidden lines, which a query treats like the others.
pub async fn note_on_records(sheet: &Sheet, area: Area) -> Result<Option<String>> {
    let load = || sheet.range(area).load((Range::ROW_HIDDEN, Range::COLUMN_HIDDEN));
    let lines = match sheet.ask(load).await? {
        (Some(false), Some(false)) => return Ok(None),
        (_, Some(false)) => "hidden or filtered rows",
        (Some(false), _) => "hidden columns",
        _ => "hidden rows and columns",
    };
    Ok(Some(format!("It has {lines}, which are included.")))
}

/// The hidden lines of a band, as in "3, 7:9".
async fn list_lines(sheet: &Sheet, band: Band) -> Result<String> {
    let layer = RowColumnSizes { axis: band.axis, has_sizes: false, digit_pixels: 0.0 };
    let sizes = layer.read(sheet, band.first_cells()).await?;
    let lines = (band.first..).zip(sizes);
    let hidden: Vec<u32> = lines.filter(|(_, size)| size.is_hidden).map(|(line, _)| line).collect();
    Ok(list(band.axis.bands(&hidden).map(Band::address), 40))
}
