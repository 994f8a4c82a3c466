//! What else is affected when the rows of a range change places.

use deskhand_base::Result;
use deskhand_office::Class;
use futures::future::try_join;

use crate::bindings::{FormatProtection, RangeFill, RangeFormat};
use crate::model::a1::{Area, COLUMNS};
use crate::model::limits::MAX_FORMAT_BACKUP_CELLS;
use crate::read::cell_extras::{MAX_INDIVIDUAL_CELLS, has_one_font};
use crate::read::{Sheet, try_join_all};

/// The parts of `area` in which rows may be formatted differently from each other, or `None` if
/// those are too much to read.
pub async fn unevenly_formatted(sheet: &Sheet, area: Area) -> Result<Option<Vec<Area>>> {
    if area.cell_count() <= MAX_INDIVIDUAL_CELLS {
        return Ok(Some(vec![area]));
    }
    let columns = (area.first.column..=area.last.column).map(|column| area.column(column));
    let are_even = try_join_all(columns.clone().map(|column| is_even(sheet, column))).await?;
    let uneven: Vec<Area> =
        columns.zip(are_even).filter(|(_, is_even)| !is_even).map(|(column, _)| column).collect();
    let cells: u64 = uneven.iter().map(|column| column.cell_count()).sum();
    Ok((cells <= MAX_FORMAT_BACKUP_CELLS).then_some(uneven))
}

/// Whether all cells are formatted alike. Excel gives null, or no color, for what varies.
async fn is_even(sheet: &Sheet, area: Area) -> Result<bool> {
    let loads = || {
        let format = sheet.range(area).format();
        let layout = format.load((
            RangeFormat::HORIZONTAL_ALIGNMENT,
            RangeFormat::VERTICAL_ALIGNMENT,
            RangeFormat::WRAP_TEXT,
            RangeFormat::INDENT_LEVEL,
        ));
        let fill = format.fill().load(RangeFill::COLOR);
        (layout, fill, format.protection().load(FormatProtection::LOCKED))
    };
    let ((layout, fill, is_locked), has_one_font) =
        try_join(sheet.ask(loads), has_one_font(sheet, area)).await?;
    Ok(has_one_font
        && matches!(layout, (Some(_), Some(_), Some(_), Some(_)))
        && is_locked.is_some()
        && fill.is_some_and(|color| !color.is_empty()))
}

/// A remark if a column right beside `area` has values, which are likely part of the same records.
pub async fn left_behind_remark(sheet: &Sheet, area: Area) -> Result<Option<String>> {
    let beside = [area.first.column - 1, area.last.column + 1]
        .into_iter()
        .filter(|column| (1..=COLUMNS).contains(column));
    let filled = try_join_all(beside.map(|column| sheet.filled_part(area.column(column)))).await?;
    Ok(filled.into_iter().flatten().next().map(|area| {
        format!("The values in {area} stay where they are, and so end up beside other rows.")
    }))
}
