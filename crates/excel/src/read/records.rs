//! Reading a range as a table of records.

use deskhand_base::attachments::PREFIX;
use deskhand_base::{Failure, Result};
use deskhand_tools::Context;
use futures::future::try_join;

use super::cells::{self, Detail};
use super::{Book, Sheet, SheetRange, attached_table};
use crate::model::a1::{Area, COLUMNS, ROWS};
use crate::model::data::{DataTable, Join, MAX_TITLE_ROWS, Row, header_row};
use crate::model::limits::{MAX_CELLS, require_at_most};

/// How many columns are looked at to find a header.
const MAX_HEADER_SEARCH_COLUMNS: u32 = 1_000;

fn empty(range: SheetRange) -> Failure {
    Failure::invalid(format!("{} is empty.", range.address()))
}

/// The cells of a table of records, from its header down. Whole rows or columns mean their part
/// that has values, and titles above the header are skipped unless the reference names rows.
pub async fn locate<'a>(book: &'a Book, reference: &str) -> Result<SheetRange<'a>> {
    let asked = book.locate(reference).await?;
    let sheet = asked.sheet;
    let filled = sheet.filled_part(asked.area).await?.ok_or_else(|| empty(asked))?;
    if asked.area.height() < ROWS {
        let area = if asked.area.width() < COLUMNS { asked.area } else { filled };
        return Ok(SheetRange { sheet, area });
    }
    let top = filled.corner(MAX_TITLE_ROWS as u32, MAX_HEADER_SEARCH_COLUMNS);
    let cells = cells::grid(sheet, top, Detail::Values).await?.cells;
    let title_rows = header_row(cells.chunks(top.width() as usize)) as u32;
    let area = filled.rows_from(filled.first.row + title_rows).unwrap_or(filled);
    Ok(SheetRange { sheet, area })
}

/// Reads the records of a range, without the totals of an Excel table that it ends in.
pub async fn from_range<'a>(
    book: &'a Book,
    reference: &str,
    has_header: bool,
) -> Result<(&'a Sheet, DataTable)> {
    let asked = book.locate(reference).await?;
    let sheet = asked.sheet;
    let (filled, tables) = try_join(sheet.filled_part(asked.area), book.table_infos()).await?;
    let filled = filled.ok_or_else(|| empty(asked))?;
    let columns = if asked.area.last.column == COLUMNS { filled } else { asked.area };
    let ends_in_totals = tables.iter().any(|table| {
        table.has_totals
            && table.area.last.row == filled.last.row
            && table.overlaps(&sheet.name, filled)
    });
    let bottom = (filled.last.row - u32::from(ends_in_totals)).max(filled.first.row);
    let area = Area::new(filled.first.row, columns.first.column, bottom, columns.last.column);
    require_at_most(area, MAX_CELLS)?;

    let mut rows = Vec::new();
    for piece in cells::pieces(sheet, area) {
        let cells = cells::grid(sheet, piece, Detail::Values).await?.cells;
        let numbered = (piece.first.row..).zip(cells.chunks(area.width() as usize));
        rows.extend(numbered.map(|(number, cells)| Row { number, cells: cells.to_vec() }));
    }
    Ok((sheet, DataTable::new(sheet.name.clone(), area, rows, has_header, book.date_system)?))
}

/// Reads the records of a range, or of an attached file, which has no sheet.
pub async fn from_range_or_file<'a>(
    book: &'a Book,
    context: &Context,
    reference: &str,
    has_header: bool,
) -> Result<(Option<&'a Sheet>, DataTable)> {
    // A file can be named without its prefix, unless a sheet has the same name.
    let is_named = |file: &String| {
        reference.split('#').next() == Some(file) && book.sheet_named(file).is_err()
    };
    if reference.starts_with(PREFIX) || context.attachments.names().iter().any(is_named) {
        let table = attached_table::read(context, reference, has_header, book.date_system).await?;
        return Ok((None, table));
    }
    let (sheet, table) = from_range(book, reference, has_header).await?;
    Ok((Some(sheet), table))
}

/// The other table of a join, if there is one.
pub async fn joined_table(
    book: &Book,
    context: &Context,
    join: Option<&Join>,
) -> Result<Option<DataTable>> {
    let Some(join) = join else { return Ok(None) };
    let (_, table) = from_range_or_file(book, context, &join.range, true).await?;
    Ok(Some(table))
}

/// Reads only the header, which is the first row of `area`, as a table without rows.
pub async fn header_only(book: &Book, sheet: &Sheet, area: Area) -> Result<DataTable> {
    let cells = cells::grid(sheet, area.top_row(), Detail::Values).await?.cells;
    let header = Row { number: area.first.row, cells };
    DataTable::new(sheet.name.clone(), area, vec![header], true, book.date_system)
}
