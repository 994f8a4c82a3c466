//! Excel may copy a formula that is entered in a table to the rest of its column (office-js #5909).
//! Those cells are watched, so that reading back sees it and undo restores them.

use std::collections::HashSet;

use deskhand_base::Result;
use deskhand_office::Collection;

use crate::bindings::Table;
use crate::edit::{CellContents, Patch, WorkbookEdit};
use crate::model::a1::{Area, Position};
use crate::model::cell::Cell;
use crate::model::workbook::SheetRef;
use crate::read::{RequestContext, Sheet, load_area, patches, try_join_all};

/// The tables of a sheet, without their headers and totals.
pub struct TableBodies {
    sheet_id: String,
    areas: Vec<Area>,
}

/// The cells in which the edit enters a formula.
pub fn entered_formulas(edit: &WorkbookEdit) -> Vec<Position> {
    if edit.command.is_some() || edit.shift.is_some() {
        return Vec::new();
    }
    edit.own_contents().flat_map(Patch::entered_formulas).collect()
}

/// Reads the tables that [`watch`] will probably need, so that this can share a round trip.
pub async fn read_ahead(
    request: &RequestContext,
    sheets: &[Sheet],
    planned: &[WorkbookEdit],
) -> Result<Vec<TableBodies>> {
    let gets_formulas = |sheet: &&Sheet| {
        planned.iter().any(|edit| edit.sheet.id == sheet.id && !entered_formulas(edit).is_empty())
    };
    let wanted = sheets.iter().filter(gets_formulas);
    try_join_all(wanted.map(|sheet| read_bodies(request, sheet.reference()))).await
}

/// Makes edits that are about to be written watch the table columns in which they enter formulas.
/// Without formulas it reads nothing.
pub async fn watch(
    request: &RequestContext,
    edits: &mut [WorkbookEdit],
    tables: &[TableBodies],
) -> Result<()> {
    let bodies = edits.iter().map(|edit| touched_columns(request, edit, tables));
    for (index, columns) in try_join_all(bodies).await?.into_iter().enumerate() {
        let owner = edits[index].sheet.clone();
        for column in columns {
            let on_sheet =
                edits.iter().flat_map(|edit| &edit.changes).filter(|change| change.sheet == owner);
            let cells =
                on_sheet.filter_map(|change| change.contents()).flat_map(|patch| patch.deltas());
            let known: HashSet<u32> =
                cells.filter(|cell| column.contains(cell.at)).map(|cell| cell.at.row).collect();
            if known.len() < column.height() as usize {
                let unless_known =
                    |at: Position, cell: &Cell| (!known.contains(&at.row)).then(|| cell.clone());
                let sheet = request.assume_sheet(&owner);
                edits[index].add(patches::build(CellContents, &sheet, column, unless_known).await?);
            }
        }
    }
    Ok(())
}

async fn touched_columns(
    request: &RequestContext,
    edit: &WorkbookEdit,
    known: &[TableBodies],
) -> Result<Vec<Area>> {
    let formulas = entered_formulas(edit);
    if formulas.is_empty() {
        return Ok(Vec::new());
    }
    let bodies = match known.iter().find(|bodies| bodies.sheet_id == edit.sheet.id) {
        Some(bodies) => bodies.areas.clone(),
        None => read_bodies(request, edit.sheet.clone()).await?.areas,
    };
    let mut columns = Vec::new();
    for body in bodies {
        for at in formulas.iter().filter(|at| body.contains(**at)) {
            if !columns.contains(&body.column(at.column)) {
                columns.push(body.column(at.column));
            }
        }
    }
    Ok(columns)
}

async fn read_bodies(request: &RequestContext, owner: SheetRef) -> Result<TableBodies> {
    let sheet = request.assume_sheet(&owner);
    let load_tables = || sheet.handle.tables().items((Table::SHOW_HEADERS, Table::SHOW_TOTALS));
    let tables = sheet.ask(load_tables).await?;
    let mut bodies = TableBodies { sheet_id: owner.id, areas: Vec::new() };
    if tables.is_empty() {
        return Ok(bodies);
    }
    let load_areas =
        || Vec::from_iter(tables.iter().map(|(table, _)| load_area(&table.get_range())));
    for (Area { first, last }, (_, (has_header, has_totals))) in
        sheet.ask(load_areas).await?.into_iter().zip(&tables)
    {
        let top = first.row + u32::from(*has_header);
        let bottom = last.row - u32::from(*has_totals);
        bodies.areas.push(Area::new(top, first.column, bottom, last.column));
    }
    Ok(bodies)
}
