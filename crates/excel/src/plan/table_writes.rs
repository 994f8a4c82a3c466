//! Writing a table of records that the pane has worked on: as a copy, or over its original.

use deskhand_base::text::list;
use deskhand_base::{Failure, Result};
use deskhand_tools::Context;

use super::cell_writes::{CellWritePlanner, Surroundings};
use super::{Draft, row_move_effects, undo_losses};
use crate::edit::objects::{ObjectEdit, TableState};
use crate::edit::{
    CellContents, CellFormat, CellFormats, FormatProperty, Patch, PatchBuilder, RowMoves,
    SheetChange, WorkbookEdit,
};
use crate::model::a1::{Area, Position};
use crate::model::cell::{Cell, Content, GENERAL};
use crate::model::data::{DataTable, Row};
use crate::model::formula;
use crate::read::cells::{self, Detail};
use crate::read::objects::ReadObject;
use crate::read::{Book, IndexedArea, Resolver, Sheet, patches};

/// The pane gets to draw, and to hear Stop, after so many rows.
const ROWS_BETWEEN_PAUSES: u32 = 10_000;

/// Writes the values of `table`, with its header, from the cell `to` on.
pub async fn copy(
    table: &DataTable,
    sheet: &Sheet,
    to: Position,
    draft: &mut Draft<'_>,
) -> Result<WorkbookEdit> {
    let mut rows: Vec<&[Cell]> = Vec::new();
    if table.has_header {
        rows.push(&table.header);
    }
    rows.extend(table.rows.iter().map(|row| &row.cells[..]));
    let area = Area::sized(to, rows.len().max(1) as u32, table.width() as u32);
    if area.cell_count() != (rows.len() * table.width()) as u64 {
        return Err(Failure::invalid("The result is empty, or would run off the sheet."));
    }
    let after = |at: Position, before: &Cell| {
        let cell = &rows[(at.row - to.row) as usize][(at.column - to.column) as usize];
        Ok(Some(written_over(cell.to_constant(), before)))
    };
    let (planner, around) = CellWritePlanner::over(draft.book, sheet, area, after).await?;
    planner.warn_of_data_loss("overwrites", draft);
    if rows.iter().copied().flatten().any(|cell| cell.content.is_formula()) {
        draft.warn_once("The copy has the results of formulas, not the formulas.");
    }
    planner.finish(sheet, &around, draft).await
}

/// A cell that a step made, or that is plainly empty, takes the number format of its new place.
fn written_over(cell: Cell, before: &Cell) -> Cell {
    let is_blank = cell.content == Content::Empty && &*cell.format == GENERAL;
    if cell.format.is_empty() || is_blank { before.with_content(cell.content) } else { cell }
}

/// Writes `table` over the `original` that it was made from. If rows were removed, the rest move
/// up.
pub async fn replace(
    original: DataTable,
    table: &DataTable,
    sheet: &Sheet,
    context: &Context,
    draft: &mut Draft<'_>,
) -> Result<WorkbookEdit> {
    let DataTable { body, header, rows: mut old_rows, has_header, .. } = original;
    let removes_rows = table.rows.len() < old_rows.len();
    let top = body.first.row - u32::from(has_header);
    let first = Position { row: top, ..body.first };
    let area = Area::sized(first, body.last.row - top + 1, table.width() as u32);
    if has_header {
        old_rows.insert(0, Row { number: top, cells: header });
    }
    if table.width() as u32 > body.width() {
        let added = Area { first: Position { column: body.last.column + 1, ..first }, ..area };
        append_empty_columns(sheet, added, &mut old_rows).await?;
    }
    let around = Surroundings::read(draft.book, sheet, area).await?;
    if removes_rows {
        around.constraints.require_movable_rows()?;
    }

    let mut planner = CellWritePlanner::new();
    // The way back moves whole records, so it needs the cells that happen to stay the same too.
    let mut unchanged = PatchBuilder::new(CellContents);
    for old in old_rows {
        if old.number % ROWS_BETWEEN_PAUSES == 0 {
            context.device.pause().await;
        }
        for (column, (at, before)) in area.row(old.number).positions().zip(&old.cells).enumerate() {
            let after = new_cell(table, &sheet.name, at.row, column, before)?;
            if removes_rows && after == *before {
                unchanged.push(at, before.clone(), after);
            } else {
                planner.put(at, before, after);
            }
        }
    }
    let mut edit = planner.finish(sheet, &around, draft).await?;
    if removes_rows {
        edit.only_moves_rows = true;
        edit.moves = row_moves(table, area);
        edit.changes.extend(
            Some(SheetChange::new(sheet.reference(), unchanged.finish()))
                .filter(|cells| !cells.is_empty()),
        );
        move_formats_up(sheet, table, area, &mut edit).await?;
        shrink_excel_table(sheet, table, &around, &mut edit).await?;
        edit.remarks.extend(outside_references_remark(draft.book, sheet, body).await?);
    }
    Ok(edit)
}

/// The records that stay move up in `area`, and those that are removed go under them.
fn row_moves(table: &DataTable, area: Area) -> Option<RowMoves> {
    let staying = Vec::from_iter(table.rows.iter().map(|row| row.number));
    let removed =
        (table.body.first.row..=area.last.row).filter(|row| staying.binary_search(row).is_err());
    let rows = (area.first.row..table.body.first.row).chain(staying.iter().copied()).chain(removed);
    RowMoves::new(area, rows.map(|row| row.saturating_sub(area.first.row)).collect())
}

/// What a cell in the sheet's `row` gets when `table` is written over its original.
fn new_cell(
    table: &DataTable,
    sheet: &str,
    row: u32,
    column: usize,
    before: &Cell,
) -> Result<Cell> {
    let body = table.body;
    let Some(index) = row.checked_sub(body.first.row) else {
        return Ok(written_over(table.header[column].clone(), before));
    };
    let Some(record) = table.rows.get(index as usize) else {
        return Ok(before.with_content(Content::Empty));
    };
    let cell = &record.cells[column];
    if let Some(text) = cell.content.formula()
        && record.number > row
    {
        let down = row as i32 - record.number as i32;
        let moved = formula::moved_within(text, sheet, &(body.first.row..=body.last.row), down)?;
        return Ok(Cell::new(Content::Formula(moved.into()), cell.format.clone()));
    }
    Ok(written_over(cell.clone(), before))
}

/// Adds the cells of the new columns to `rows`, for their number formats. They have to be empty.
async fn append_empty_columns(sheet: &Sheet, added: Area, rows: &mut [Row]) -> Result<()> {
    if let Some(filled) = sheet.filled_part(added).await? {
        let message = format!("The new columns need {added}, and there are values in {filled}.");
        return Err(Failure::invalid(message)
            .advise("Take those into the range, insert columns, or give to."));
    }
    for piece in cells::pieces(sheet, added) {
        for (at, cell) in cells::grid(sheet, piece, Detail::Values).await?.iter() {
            rows[(at.row - added.first.row) as usize].cells.push(cell.clone());
        }
    }
    Ok(())
}

/// Lets formatting go along with the rows that move up in `area`, and remarks on what stays.
async fn move_formats_up(
    sheet: &Sheet,
    table: &DataTable,
    area: Area,
    edit: &mut WorkbookEdit,
) -> Result<()> {
    let (uneven, annotations, left_behind) = futures::try_join!(
        row_move_effects::unevenly_formatted(sheet, table.body),
        undo_losses::links_and_comments(sheet, table.body),
        row_move_effects::left_behind_remark(sheet, area)
    )?;
    edit.remarks.extend(left_behind);
    for what in annotations {
        edit.remarks.push(format!("Rows move up, but {what} stay where they are."));
    }
    let Some(uneven) = uneven else {
        edit.remarks.push("Rows move up, but fonts and fills stay where they are.".to_owned());
        return Ok(());
    };
    for part in uneven {
        edit.add(moved_formats(sheet, table, part).await?);
    }
    Ok(())
}

async fn moved_formats(sheet: &Sheet, table: &DataTable, part: Area) -> Result<Patch<CellFormats>> {
    // Number formats move with the contents, and setting a style would overwrite them.
    let mut properties = FormatProperty::MOVED_BY_SORT.to_vec();
    properties.retain(|property| {
        !matches!(property, FormatProperty::Style | FormatProperty::NumberFormat)
    });
    let layer = CellFormats { properties };
    let present = patches::watch(layer.clone(), sheet, part).await?;
    let present: Vec<CellFormat> = present.deltas().map(|delta| delta.before).collect();
    let mut builder = PatchBuilder::new(layer);
    for (at, before) in part.positions().zip(&present) {
        let Some(record) = table.rows.get((at.row - table.body.first.row) as usize) else { break };
        let after = &present[part.index(Position { row: record.number, ..at })];
        if after != before {
            builder.push(at, before.clone(), after.clone());
        }
    }
    Ok(builder.finish())
}

/// If the records are exactly the body of an Excel table, that table ends with the last that stays.
async fn shrink_excel_table(
    sheet: &Sheet,
    table: &DataTable,
    around: &Surroundings,
    edit: &mut WorkbookEdit,
) -> Result<()> {
    let Some(info) =
        around.tables.iter().find(|info| info.body() == table.body && !info.has_totals)
    else {
        return Ok(());
    };
    let before = TableState::named(&info.name).read_on(sheet).await?;
    let height = table.rows.len().max(1) as u32 + u32::from(info.has_header);
    let area = Area::sized(info.area.first, height, around.constraints.area.width());
    let after = TableState { area: Some(area), ..before.clone() };
    // This takes the place of any change that only watches the table grow.
    edit.changes.retain(|change| change.object().is_none());
    edit.add(ObjectEdit::new(Some(&before), Some(&after)));
    Ok(())
}

/// A remark if formulas outside `body` refer to some of its rows and not to all.
async fn outside_references_remark(
    book: &Book,
    sheet: &Sheet,
    body: Area,
) -> Result<Option<String>> {
    let resolver = Resolver::read(book).await?;
    let has_some_rows = |used: &IndexedArea| {
        book.sheets[used.sheet].id == sheet.id
            && used.area.intersection(body).is_some_and(|part| part.height() < body.height())
    };
    let mut addresses = Vec::new();
    cells::visit_formulas(&book.sheets, &mut |index, at, formula| {
        let other = &book.sheets[index];
        let is_outside = other.id != sheet.id || !body.contains(at);
        if is_outside && resolver.precedents(formula, index, at).iter().any(has_some_rows) {
            addresses.push(at.area().on(&other.name));
        }
    })
    .await?;
    if addresses.is_empty() {
        return Ok(None);
    }
    let addresses = list(addresses, 5);
    Ok(Some(format!(
        "The formulas in {addresses} keep their addresses, and so may refer to other records."
    )))
}
