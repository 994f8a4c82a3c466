//! Reading the surroundings of edits, and finding out where they have gone since.

use std::rc::Rc;

use deskhand_base::changes::{EditSet, Later};
use deskhand_base::{FailureKind, Result};
use deskhand_office::{Load, Loads};
use serde_json::Value;

use super::cells::{self, flatten};
use super::{RequestContext, Sheet, Used, find_sheet, patches, try_join_all};
use crate::bindings::Range;
use crate::edit::WorkbookEdit;
use crate::edit::objects::Relocation;
use crate::edit::places::{
    Extent, Journey, Key, Route, SheetView, Snapshot, Surroundings, WorkbookMap, is_in_place,
};
use crate::model::a1::{Area, ROWS};
use crate::model::band::{Axis, Band};
use crate::model::limits::{MAX_PIECE_CELLS, MAX_SCANNED_CELLS, require_at_most};
use crate::model::workbook::SheetRef;

/// So many rows are asked for without knowing how much of them is filled.
const MAX_BLIND_ROWS: u32 = 5_000;
const MAX_BLIND_CELLS: u64 = 1_000_000;
/// Only what is entered is read, which is a quarter of what a piece of cells has.
const MAX_TRIP_CELLS: u32 = 3 * MAX_PIECE_CELLS;
/// A sheet that was whole is read with so many more rows, in case it has grown.
const GROWTH_ROWS: u32 = 300;

/// Snapshots that were read already, with their sheets.
pub type Snapshots = Vec<(SheetRef, Rc<Snapshot>)>;

/// The present surroundings of edits whose addresses are the present ones.
pub async fn read(request: &RequestContext, edits: &[WorkbookEdit]) -> Result<Surroundings> {
    complete(&request.sheets().await?, edits, Vec::new()).await
}

/// Like [`read`], reading only the sheets of which `known` has too little.
pub async fn complete(
    sheets: &[Sheet],
    edits: &[WorkbookEdit],
    known: Snapshots,
) -> Result<Surroundings> {
    let extent = Extent::of(edits);
    Ok(pack(sheets, &extent, &snapshots(sheets, &extent, known).await?))
}

pub async fn snapshots(sheets: &[Sheet], extent: &Extent, known: Snapshots) -> Result<Snapshots> {
    let wanted =
        extent.sheets.iter().filter_map(|own| Some((find_sheet(sheets, &own.sheet)?, own)));
    let reads = wanted.map(async |(sheet, extent)| {
        let suffices = |(known, snapshot): &&(SheetRef, Rc<Snapshot>)| {
            known.id == sheet.id
                && snapshot.width >= extent.width
                && snapshot.covers_all(&extent.rows_to_keep())
        };
        let snapshot = match known.iter().find(suffices) {
            Some((_, snapshot)) => snapshot.clone(),
            None => Rc::new(read_rows(sheet, extent.rows_to_read(), extent.width).await?),
        };
        Ok((sheet.reference(), snapshot))
    });
    try_join_all(reads).await
}

/// The top of a sheet, and the rows around the ends of `area`.
pub async fn around(sheet: &Sheet, area: Area) -> Result<Snapshot> {
    let mut extent = Extent::default();
    extent.add_ends(&sheet.reference(), area);
    match extent.sheets.first() {
        Some(extent) => read_rows(sheet, extent.rows_to_keep(), extent.width).await,
        None => Ok(Snapshot::default()),
    }
}

pub fn pack(sheets: &[Sheet], extent: &Extent, snapshots: &Snapshots) -> Surroundings {
    let view = |(sheet, snapshot): &(SheetRef, Rc<Snapshot>)| {
        Some(SheetView::new(sheet.clone(), snapshot, extent.of_sheet(sheet)?))
    };
    Surroundings {
        sheets: sheets.iter().map(Sheet::reference).collect(),
        views: snapshots.iter().filter_map(view).collect(),
    }
}

/// Finds where all that a set's surroundings show has gone.
pub async fn read_map(
    sheets: &[Sheet],
    set: &EditSet<WorkbookEdit>,
    later: &[Later<WorkbookEdit>],
) -> Result<WorkbookMap> {
    let mut map = WorkbookMap::new(set, later, sheets.iter().map(Sheet::reference).collect());
    let views = set.surroundings.iter().flat_map(|seen| &seen.views);
    let routes = views.map(async |view| {
        let present = map.sheet(&view.sheet);
        let Some(sheet) = present.and_then(|present| find_sheet(sheets, &present)) else {
            return Ok(None);
        };
        let journey = Journey::new(&set.edits, &view.sheet, Some(view.open()?));
        Ok(Some((&view.sheet, read_route(sheet, journey, later).await?)))
    });
    for (sheet, route) in try_join_all(routes).await?.into_iter().flatten() {
        map = map.with_route(sheet, route);
    }
    Ok(map)
}

pub async fn read_route(
    sheet: &Sheet,
    mut journey: Journey<'_>,
    later: &[Later<WorkbookEdit>],
) -> Result<Route> {
    for write in later {
        journey.pass(write)?;
    }
    let now = match journey.picture() {
        Some(picture) => read_again(sheet, picture).await?,
        None => Snapshot::default(),
    };
    Ok(journey.arrive(now))
}

/// Reads the rows that `then` has. Only if they have moved is the whole sheet read.
pub async fn read_again(sheet: &Sheet, then: &Snapshot) -> Result<Snapshot> {
    let grown = Band { axis: Axis::Rows, first: 1, last: (then.height() + GROWTH_ROWS).min(ROWS) };
    let now = read_rows(sheet, then.windows.clone().unwrap_or(vec![grown]), then.width).await?;
    if now.is_whole() || (!then.is_whole() && is_in_place(then, &now)) {
        return Ok(now);
    }
    read_rows(sheet, vec![Axis::Rows.band(Area::ALL)], then.width).await
}

async fn read_rows(sheet: &Sheet, windows: Vec<Band>, width: u32) -> Result<Snapshot> {
    let areas = Vec::from_iter(windows.iter().map(|window| window.area().corner(ROWS, width)));
    let mut snapshot = Snapshot { width, ..Snapshot::default() };
    let rows: u32 = windows.iter().map(|window| window.count()).sum();
    let is_small = rows <= MAX_BLIND_ROWS && u64::from(rows) * u64::from(width) <= MAX_BLIND_CELLS;
    if !is_small || !read_at_once(sheet, &areas, &mut snapshot).await? {
        read_in_pieces(sheet, &areas, &mut snapshot).await?;
    }
    let has_all = |used: Area| windows.iter().any(|window| window.area().covers(used));
    if !snapshot.used.is_none_or(has_all) {
        snapshot.windows = Some(windows);
    }
    Ok(snapshot)
}

/// This takes one round trip. The answer is false if that was too much for Excel.
async fn read_at_once(sheet: &Sheet, areas: &[Area], snapshot: &mut Snapshot) -> Result<bool> {
    let loads = || {
        let parts = Vec::from_iter(areas.iter().map(|area| load_filled(sheet, *area)));
        (sheet.load_used_area(Used::Values), parts)
    };
    let (used, parts) = match sheet.ask(loads).await {
        Err(failure) if failure.kind == FailureKind::TooLarge => return Ok(false),
        answer => answer?,
    };
    snapshot.used = used;
    for (area, entered) in parts.into_iter().flatten() {
        add(snapshot, area, &entered);
    }
    Ok(true)
}

fn load_filled(sheet: &Sheet, area: Area) -> Load<Option<(Area, Vec<Value>)>> {
    let filled = sheet.range(area).get_used_range_or_null_object(Some(true));
    filled.load((Range::ADDRESS, Range::FORMULAS)).then(|found| {
        let (_, (address, entered)) = found?;
        Some((Area::all_in(&address).pop()?, flatten(entered)))
    })
}

async fn read_in_pieces(sheet: &Sheet, areas: &[Area], snapshot: &mut Snapshot) -> Result<()> {
    snapshot.used = sheet.used_area(Used::Values).await?;
    let mut pieces = Vec::new();
    for area in areas.iter().filter_map(|area| area.intersection(snapshot.used?)) {
        require_at_most(area, MAX_SCANNED_CELLS)
            .map_err(|failure| failure.within(&sheet.title()))?;
        pieces.extend(area.pieces(MAX_TRIP_CELLS));
    }
    let mut rest = &pieces[..];
    while !rest.is_empty() {
        let count = patches::pieces_in_one_trip(rest.iter().copied(), MAX_TRIP_CELLS);
        if count < pieces.len() {
            let done = (pieces.len() - rest.len()) as u64;
            sheet.request.job_control.report("Finding the cells", done, pieces.len() as u64);
        }
        let (trip, later) = rest.split_at(count);
        let found = try_join_all(trip.iter().map(|piece| cells::entered_values(sheet, *piece)));
        for (piece, entered) in trip.iter().zip(found.await?) {
            add(snapshot, *piece, &entered);
        }
        rest = later;
    }
    Ok(())
}

fn add(snapshot: &mut Snapshot, area: Area, entered: &[Value]) {
    for (row, values) in (area.first.row..).zip(entered.chunks(area.width() as usize)) {
        let keyed = |(column, value)| Some((column, Key::of_entered(value)?));
        let cells = Vec::from_iter((area.first.column..).zip(values).filter_map(keyed));
        if !cells.is_empty() {
            snapshot.rows.insert(row, cells);
        }
    }
}
