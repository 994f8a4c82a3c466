//! The user may insert, delete or sort lines after the model has looked at a sheet and before a call
//! is planned, as while an earlier card is open. An address then no longer means the same cells.

use deskhand_base::{Failure, Result};

use crate::edit::places::{Journey, Route, Snapshot, is_in_place};
use crate::model::band::Axis;
use crate::model::workbook::SheetRef;
use crate::read::surroundings::Snapshots;
use crate::read::{Book, NamedArea};

/// The way that the cells have gone, for each sheet that is no longer as the model saw it.
pub fn routes(book: &Book, present: &Snapshots) -> Vec<(SheetRef, Route)> {
    let route = |sheet: &SheetRef, now: &Snapshot| {
        let look = book.looks.of(sheet)?;
        let then = look.within(&now.rows_read()).up_to_column(look.width.min(now.width));
        // What was read around the call's places is all that can be compared.
        let now = Snapshot { windows: None, ..now.up_to_column(then.width) };
        let route = (!is_in_place(&then, &now))
            .then(|| Journey::new(&[], sheet, Some(then)).arrive(now))?;
        (!route.is_still()).then(|| (sheet.clone(), route))
    };
    present.iter().filter_map(|(sheet, now)| route(sheet, now)).collect()
}

/// Refuses a call that gave the address of cells which have moved along one of the `routes`.
pub fn require_unmoved(book: &Book, routes: &[(SheetRef, Route)]) -> Result<()> {
    for named in book.named_areas.borrow().iter() {
        let Some((sheet, route)) = routes.iter().find(|(sheet, _)| sheet.id == named.sheet.id)
        else {
            continue;
        };
        if let Some(change) = how_moved(named, route) {
            // The model is warned once, and its next reply stands.
            book.looks.record(sheet, Snapshot::default());
            let address = named.area.on(&sheet.name);
            let message = format!("{address} may not be what was meant: the sheet has changed.");
            let advice = format!(
                "Since you saw the sheet, {change}. Read it again if you need to, and send this \
                 call with the addresses that hold now."
            );
            return Err(Failure::invalid(message).advise(advice));
        }
    }
    Ok(())
}

fn how_moved(
    NamedArea { sheet, area, is_row_by_row }: &NamedArea,
    route: &Route,
) -> Option<String> {
    let Some(now) = route.area(*area) else {
        return Some("those cells have been deleted, or cannot be told from others".to_owned());
    };
    if now != *area {
        return Some(format!("those cells have moved to {}", now.on(&sheet.name)));
    }
    let has_stayed =
        |row| route.line(Axis::Rows, row, Some(area.first.column)).found() == Some(row);
    (*is_row_by_row && !(area.first.row..=area.last.row).all(has_stayed))
        .then(|| "those rows have changed their order".to_owned())
}
