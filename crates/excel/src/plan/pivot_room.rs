//! The most that a pivot table can come to cover. Those cells have to be empty, because Excel would
//! write over them.

use std::collections::HashSet;

use deskhand_base::{Failure, Result};
use deskhand_office::{Class, Loads};

use super::placement::ReservedCells;
use crate::bindings::Range;
use crate::edit::objects::PivotState;
use crate::model::a1::{Area, COLUMNS, Position, ROWS};
use crate::model::data::DataTable;
use crate::read::{Book, Sheet, SheetRange, cells, records};

const POINTS_PER_CHARACTER: f64 = 6.0;
const STANDARD_COLUMN_POINTS: f64 = 48.0;

/// What the fields on one axis of a pivot table need.
#[derive(Clone, Copy)]
struct AxisExtent {
    /// The most lines that their items and subtotals take.
    lines: u32,
    /// The number of characters of their longest item.
    longest_item: usize,
}

impl AxisExtent {
    /// Without the source, an axis may need any number of lines.
    fn unknown(lines: u32) -> Self {
        Self { lines, longest_item: 0 }
    }
}

/// Refuses `pivot` unless all cells that it may need are empty or were its own `before`.
pub async fn reserve(
    book: &Book,
    sheet: &Sheet,
    before: Option<&PivotState>,
    pivot: &PivotState,
) -> Result<ReservedCells> {
    let mut rows = AxisExtent::unknown(ROWS);
    let mut columns = AxisExtent::unknown(COLUMNS);
    if let Some(source) = &pivot.source
        && let Ok(SheetRange { sheet, area }) = records::locate(book, source).await
    {
        let header = records::header_only(book, sheet, area).await?;
        rows = measure_axis(sheet, &header, &pivot.rows).await?;
        columns = measure_axis(sheet, &header, &pivot.columns).await?;
    }

    // Captions, headers and grand totals take lines too, and each value has its own column.
    let present = pivot.area.unwrap_or(Area::ALL);
    let value_count = pivot.values.len().max(1) as u32;
    let height = rows.lines.saturating_add(pivot.columns.len() as u32 + 3 + filter_rows(pivot));
    let width = columns.lines.saturating_add(1).saturating_mul(value_count).saturating_add(1);
    let area = with_filters(Area::sized(present.first, height, width), pivot);

    let newly_covered = match before {
        Some(before) => parts_outside(area, with_filters(present, before)),
        None => vec![area],
    };
    for part in newly_covered {
        if let Some(filled) = sheet.filled_part(part).await? {
            let message = format!(
                "The pivot table may need all of {area}, and there are values in {filled}."
            );
            return Err(Failure::invalid(message)
                .advise("Put it where there is room, such as on a new sheet."));
        }
    }

    // Excel fits the columns to the pivot table, which pushes whatever is beside it to the right.
    let growth = |characters: usize| {
        characters.clamp(12, 80) as f64 * POINTS_PER_CHARACTER - STANDARD_COLUMN_POINTS
    };
    let value_columns = f64::from(area.width().min(50) - 1);
    let growth_points =
        growth(rows.longest_item.max(16)) + growth(columns.longest_item) * value_columns;
    Ok(ReservedCells { area, growth_points })
}

/// The filters stand above a pivot table, one in each row, with an empty row under them.
fn filter_rows(pivot: &PivotState) -> u32 {
    if pivot.filters.is_empty() { 0 } else { pivot.filters.len() as u32 + 1 }
}

fn with_filters(area: Area, pivot: &PivotState) -> Area {
    let row = area.first.row.saturating_sub(filter_rows(pivot)).max(1);
    Area { first: Position { row, ..area.first }, ..area }
}

/// The parts of `area` that are above, under and to the right of `own`.
fn parts_outside(area: Area, own: Area) -> Vec<Area> {
    let above = Area::new(1, 1, own.first.row - 1, COLUMNS);
    let under = Area::new(own.last.row + 1, 1, ROWS, COLUMNS);
    let right = Area::new(1, own.last.column + 1, ROWS, COLUMNS);
    [above, under, right].into_iter().filter_map(|side| side.intersection(area)).collect()
}

/// Counts the distinct items of nested `fields` in the source, of which `header` has the columns.
async fn measure_axis(sheet: &Sheet, header: &DataTable, fields: &[String]) -> Result<AxisExtent> {
    let body = header.body;
    let load = |range: &Range| range.load(Range::VALUES).then(cells::flatten);
    let mut extent = AxisExtent { lines: 0, longest_item: 0 };
    let mut groups = 1_u32;
    for name in fields {
        // A field that Excel made by grouping is not in the source.
        let Ok(column) = header.column(name) else { return Ok(AxisExtent::unknown(ROWS)) };
        let mut items = HashSet::new();
        for piece in cells::scan(sheet, body.column(body.first.column + column as u32))? {
            let values = cells::per_cell(sheet, piece, load).await?;
            items.extend(values.iter().map(ToString::to_string));
        }
        groups = groups.saturating_mul(items.len() as u32).min(body.height());
        extent.lines += groups;
        let lengths = items.iter().map(|item| item.chars().count());
        extent.longest_item = lengths.fold(extent.longest_item, usize::max);
    }
    Ok(extent)
}
