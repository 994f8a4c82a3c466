//! The errors that a call brings about anywhere in the workbook, which a polish pass then mends.

use std::collections::HashSet;

use deskhand_base::Result;
use deskhand_base::text::{count, list};

use super::MAX_NAMED_CELLS;
use crate::edit::{KnownErrors, SheetErrors, WorkbookEdit};
use crate::model::a1::{Area, Position};
use crate::model::workbook::SheetRef;
use crate::read::{Book, RequestContext, Sheet};

/// On a sheet that had more errors than this, new ones are not told from old ones.
const MAX_COMPARED_CELLS: u64 = 200_000;

pub struct NewError<'a> {
    pub sheet: &'a SheetRef,
    pub at: Position,
}

pub struct ErrorReport {
    /// What the polish pass is to mend.
    pub problems: Vec<String>,
    /// A line for the model, if there are errors outside the cells that it is shown anyway.
    pub summary: Option<String>,
}

/// Reads the errors that the workbook has before a call, in one round trip.
pub async fn read_known(book: &Book) -> Result<KnownErrors> {
    let load = || Vec::from_iter(book.sheets.iter().map(Sheet::load_errors));
    let sheets = book.sheets.iter().zip(book.request.ask(load).await?);
    let sheets = sheets.map(|(sheet, areas)| SheetErrors { sheet: sheet.reference(), areas });
    Ok(KnownErrors { sheets: sheets.collect() })
}

/// Reads the errors that each of the `known` sheets has at present.
pub async fn read_present(request: &RequestContext, known: &KnownErrors) -> Result<Vec<Vec<Area>>> {
    let load = |errors: &SheetErrors| request.assume_sheet(&errors.sheet).load_errors();
    request.ask(|| Vec::from_iter(known.sheets.iter().map(load))).await
}

/// The `present` errors that are not `known`. If `shifting` has inserted or deleted lines, the
/// known errors have moved with them.
pub fn find<'a>(
    known: &'a KnownErrors,
    present: &[Vec<Area>],
    shifting: Option<&WorkbookEdit>,
) -> Vec<NewError<'a>> {
    let mut new = Vec::new();
    for (SheetErrors { sheet, areas }, present) in known.sheets.iter().zip(present) {
        if areas.iter().map(|area| area.cell_count()).sum::<u64>() > MAX_COMPARED_CELLS {
            continue;
        }
        let moved = |at| match shifting {
            Some(WorkbookEdit { sheet: shifted, shift: Some(shift), .. })
                if shifted.id == sheet.id =>
            {
                shift.moved(at)
            }
            _ => Some(at),
        };
        let known: HashSet<Position> =
            areas.iter().flat_map(|area| area.positions()).filter_map(moved).collect();
        let present = present.iter().flat_map(|area| area.positions());
        new.extend(present.filter(|at| !known.contains(at)).map(|at| NewError { sheet, at }));
    }
    new
}

/// `written_error` gives the error, such as "#REF!", of a cell that was written and read back.
pub fn report<'a>(
    errors: &[NewError],
    written_error: impl Fn(&NewError) -> Option<&'a str>,
) -> ErrorReport {
    let mut problems = Vec::new();
    let mut elsewhere = Vec::new();
    for error in errors.iter().take(MAX_NAMED_CELLS) {
        let address = error.at.area().on(&error.sheet.name);
        let shown = written_error(error);
        problems.push(format!("{address} now shows {}", shown.unwrap_or("an error")));
        if shown.is_none() {
            elsewhere.push(address);
        }
    }
    if errors.len() > MAX_NAMED_CELLS {
        let more = count(errors.len() - MAX_NAMED_CELLS, "more cell");
        problems.push(format!("{more} now show an error, as verify_workbook tells"));
    }
    let mut summary = None;
    if !elsewhere.is_empty() {
        let all = count(errors.len(), "new error");
        summary = Some(format!("{all} in all, among them {}.", list(elsewhere, MAX_NAMED_CELLS)));
    }
    ErrorReport { problems, summary }
}
