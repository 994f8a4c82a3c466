//! The model writes all calls of one reply against the workbook as it saw it. An address in a later
//! call no longer means the same cells once an earlier call has moved them.

use deskhand_base::{Failure, Result};

use crate::edit::WorkbookEdit;
use crate::model::a1::Area;
use crate::model::formula::{self, Reference, Target};
use crate::read::{Book, NamedArea};

pub fn are_any(book: &Book) -> bool {
    book.earlier_in_reply.iter().any(WorkbookEdit::moves_cells)
}

/// The formulas that a call writes have addresses in them too. Those that it moves along with their
/// records were read from the workbook as it is.
pub fn note_references(book: &Book, edits: &[WorkbookEdit]) {
    for edit in edits.iter().filter(|edit| !edit.only_moves_rows && edit.shift.is_none()) {
        let entered = edit.changed_cells().filter(|cell| cell.before.content != cell.after.content);
        for cell in entered {
            let text = cell.after.content.formula().unwrap_or_default();
            for Reference { sheet, target } in formula::references(text) {
                if let Target::Cells(area) = target
                    && let Ok(sheet) = book.sheet_named(sheet.as_ref().unwrap_or(&edit.sheet.name))
                {
                    // A formula that is filled down means its own record, wherever that is.
                    let is_own_row = sheet.id == edit.sheet.id && area == area.row(cell.at.row);
                    let rows = if is_own_row { Area::ALL } else { area };
                    book.note_address(
                        sheet,
                        Area::new(
                            rows.first.row,
                            area.first.column,
                            rows.last.row,
                            area.last.column,
                        ),
                        false,
                    );
                }
            }
        }
    }
}

/// Refuses a call that gave the address of cells which an earlier call of its reply has moved.
pub fn require_unmoved(book: &Book) -> Result<()> {
    let mut all = book.named_areas.borrow_mut();
    all.dedup_by(|next, named| {
        next.area == named.area && next.sheet == named.sheet && !next.is_row_by_row
    });
    for named in all.iter() {
        let mut on_sheet =
            book.earlier_in_reply.iter().filter(|edit| edit.sheet.id == named.sheet.id);
        if let Some(cause) = on_sheet.find_map(|edit| how_moved(named, edit)) {
            let address = named.area.on(&named.sheet.name);
            let message = format!(
                "{address} may not be what was meant: an earlier call of the same reply {cause}."
            );
            let advice = "Send this call again, with the addresses that hold now.";
            return Err(Failure::invalid(message).advise(advice));
        }
    }
    Ok(())
}

fn how_moved(
    NamedArea { area, is_row_by_row, .. }: &NamedArea,
    edit: &WorkbookEdit,
) -> Option<String> {
    if let Some(shift) = &edit.shift {
        let band = shift.band;
        let lines = band.axis.band(*area);
        let has_moved = lines.last >= band.first && lines.count() < band.axis.length();
        return has_moved
            .then(|| format!("{} {band}, which moved what came after", shift.participle()));
    }
    let moves = edit.moves.as_ref()?;
    let rows = moves.rows().filter(|(from, to)| from != to).map(|(_, to)| moves.area.row(to));
    let moved = rows.reduce(Area::union)?;
    // A range that has all of the rows still has the same ones.
    let has_all = area.first.row <= moved.first.row && moved.last.row <= area.last.row;
    (area.overlaps(moved) && (*is_row_by_row || !has_all))
        .then(|| format!("moved the rows of {moved}"))
}
