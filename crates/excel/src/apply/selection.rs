//! Following a link to a range, which changes the view and not the workbook.

use deskhand_base::changes::{EditSet, JobControl, Later, Seen};
use deskhand_base::{Failure, Result};

use super::standing;
use crate::Excel;
use crate::edit::objects::Relocation;
use crate::edit::places::{Journey, Route, SheetView, Surroundings, WorkbookMap};
use crate::edit::{BandShift, WorkbookEdit};
use crate::model::a1::{Address, Area};
use crate::model::band::Band;
use crate::model::text::same_name;
use crate::model::workbook::SheetRef;
use crate::read::{Book, RequestContext, Sheet, SheetRange, find_sheet, surroundings};

/// The surroundings of the cells that a reply names. Nothing is read if `known` shows them all.
pub async fn bookmark(
    excel: &Excel,
    references: &[String],
    known: Option<Surroundings>,
) -> Result<Surroundings> {
    let place = |reference: &String| {
        let Address { sheet, area } = Address::parse(reference)?;
        let sheet = SheetRef::by_name(&sheet?);
        Some(WorkbookEdit { sheet, area: Some(area), ..WorkbookEdit::default() })
    };
    let places = Vec::from_iter(references.iter().filter_map(place));
    let shows = |view: &SheetView, place: &WorkbookEdit| {
        let Some(area) = place.area else { return false };
        let has_rows = |windows: &Vec<_>| windows.iter().any(|own: &Band| own.area().covers(area));
        same_name(&view.sheet.name, &place.sheet.name)
            && area.first.column <= view.width
            && view.windows.as_ref().is_none_or(has_rows)
    };
    let shows_all = |known: &Surroundings| {
        places.iter().all(|place| known.views.iter().any(|view| shows(view, place)))
    };
    if let Some(known) = known.filter(shows_all) {
        return Ok(known);
    }
    let request = RequestContext::open(&excel.office, &JobControl::default()).await?;
    surroundings::read(&request, &places).await
}

/// The present address of the cells that `reference` named when `made` was written.
pub async fn follow(
    request: &RequestContext,
    made: &EditSet<WorkbookEdit>,
    later: &[Later<WorkbookEdit>],
    reference: &str,
) -> Result<String> {
    let Some(Address { sheet: Some(name), area }) = Address::parse(reference) else {
        return Ok(reference.to_owned());
    };
    let sheets = request.sheets().await?;
    let map = WorkbookMap::new(made, later, sheets.iter().map(Sheet::reference).collect());
    // What a write that was never read back has entered tells its cells from blank ones.
    let stays_in_place = |edit: &WorkbookEdit| edit.shift.is_none() && edit.moves.is_none();
    let made = match made.seen {
        Seen::Before if made.edits.iter().all(stays_in_place) => {
            &standing::as_written(&sheets, made, later).await?
        }
        _ => made,
    };
    let named = SheetRef::by_name(&name);
    let mut own = made.edits.iter().map(|edit| &edit.sheet);
    let then =
        map.earlier_sheet(&named).or_else(|| own.find(|own| own.name == name)).unwrap_or(&named);
    let Some(sheet) = map.sheet(then).and_then(|present| find_sheet(&sheets, &present)) else {
        return Err(Failure::invalid(format!("The sheet “{name}” is gone.")));
    };
    let Some(seen) = &made.surroundings else { return Ok(area.on(&sheet.name)) };
    // A link to a sheet as a whole leads to its first cell, whatever is in it.
    if made.edits.iter().any(|edit| edit.area.is_none() && edit.sheet.id == then.id)
        && area == Area::ALL.first.area()
    {
        return Ok(area.on(&sheet.name));
    }
    let start = seen.view(then).map(SheetView::open).transpose()?;
    let place = [WorkbookEdit { sheet: then.clone(), area: Some(area), ..WorkbookEdit::default() }];
    let route = surroundings::read_route(sheet, Journey::new(&place, then, start), later).await?;
    // Lines that were deleted have left only their place.
    let mut deleted =
        made.edits.iter().filter(|edit| edit.area == Some(area) && !edit.is_insertion());
    let found = match deleted.find_map(|edit| edit.shift.as_ref()) {
        Some(BandShift { band, .. }) if made.seen == Seen::After => {
            Some(band.starting_at(route.gap(band.axis, band.first)).area())
        }
        _ if route.is_reordered() => hull_of_records(&route, area),
        _ => route.hull(area),
    };
    let unfound =
        || Failure::invalid(format!("{reference} cannot be found any more, or not for certain."));
    Ok(found.ok_or_else(unfound)?.on(&sheet.name))
}

/// The blank rows inside `area` are left out, since a sort takes them far away.
fn hull_of_records(route: &Route, area: Area) -> Option<Area> {
    let then = &route.ends.then;
    let rows = then.rows.range(area.first.row..=area.last.row).map(|(row, _)| *row);
    let filled = Vec::from_iter(rows.filter(|row| then.keys_across(area, *row).next().is_some()));
    if !then.is_whole() || filled.is_empty() {
        return route.hull(area);
    }
    let rows = filled.into_iter().chain([area.first.row, area.last.row]);
    rows.filter_map(|row| route.hull(area.row(row))).reduce(Area::union)
}

pub async fn select(excel: &Excel, reference: String) -> Result<()> {
    let book = Book::open_outside_call(excel).await?;
    let SheetRange { sheet, area } = book.locate(&reference).await?;
    if sheet.is_hidden() {
        return Err(Failure::invalid(format!("The sheet “{}” is hidden.", sheet.name)));
    }
    sheet.handle.activate();
    sheet.range(area).select();
    book.request.batch.send().await
}
