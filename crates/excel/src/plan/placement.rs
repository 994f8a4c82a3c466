//! Where a chart, a slicer or a picture can lie without covering anything.

use deskhand_base::{Failure, Result};
use deskhand_office::{Class, Collection};

use crate::bindings::{Chart, Range, Shape, Slicer};
use crate::model::a1::{Area, COLUMNS, Position};
use crate::model::bounds::{Bounds, Size};
use crate::read::{Sheet, Used};

const GAP_POINTS: f64 = 12.0;
const MAX_SIZE_GUESSES: usize = 8;

/// Cells that the same call is about to fill.
#[derive(Clone, Copy)]
pub struct ReservedCells {
    pub area: Area,
    /// How much wider their columns may get in all.
    pub growth_points: f64,
}

/// A chart, a slicer or a shape that is on the sheet.
struct FloatingObject {
    name: String,
    bounds: Bounds,
}

/// A place to the right of all values and of the `reserved` cells, and under whatever lies there.
pub async fn beside_data(
    sheet: &Sheet,
    reserved: Option<ReservedCells>,
    size: Size,
) -> Result<Bounds> {
    let used = sheet.used_area(Used::Values).await?;
    let taken = used.into_iter().chain(reserved.map(|cells| cells.area)).reduce(Area::union);
    let corner = match taken {
        Some(Area { first, last }) => {
            Position { row: first.row, column: (last.column + 2).min(COLUMNS) }
        }
        None => Position { row: 2, column: 2 },
    };
    let (corner, others) =
        futures::try_join!(bounds_of(sheet, corner.area()), floating_objects(sheet, None))?;
    let mut bounds = corner.resized(size);
    bounds.left += reserved.map_or(0.0, |cells| cells.growth_points);
    while let Some(other) = others.iter().find(|other| bounds.overlaps(other.bounds)) {
        bounds.top = other.bounds.bottom() + GAP_POINTS;
    }
    Ok(bounds)
}

/// The bounds of `area`, unless there is something there. `moving` names the object that is being
/// placed, if that is on the sheet already.
pub async fn over_area(sheet: &Sheet, area: Area, moving: Option<&str>) -> Result<Bounds> {
    let (bounds, filled, others) = futures::try_join!(
        bounds_of(sheet, area),
        sheet.filled_part(area),
        floating_objects(sheet, moving)
    )?;
    let covered = match (filled, others.iter().find(|other| bounds.overlaps(other.bounds))) {
        (Some(filled), _) => format!("the values in {filled}"),
        (None, Some(other)) => format!("“{}”", other.name),
        (None, None) => return Ok(bounds),
    };
    Err(Failure::invalid(format!("At {area} it would cover {covered}."))
        .advise("Name an empty range, or insert rows or columns to make room."))
}

/// Like [`over_area`], for an object of this size whose top left corner is at a cell.
pub async fn at_cell(
    sheet: &Sheet,
    cell: Position,
    size: Size,
    moving: Option<&str>,
) -> Result<Bounds> {
    let enough_lines = |lines: u32, points: f64, wanted_points: f64| {
        if points >= wanted_points {
            return lines;
        }
        (f64::from(lines) * wanted_points / points.max(10.0)).ceil() as u32
    };
    // The number of cells under the object is guessed from the size of those tried so far.
    let mut rows = 1;
    let mut columns = 1;
    for _ in 0..MAX_SIZE_GUESSES {
        let tried = bounds_of(sheet, Area::sized(cell, rows, columns)).await?;
        if tried.width >= size.width && tried.height >= size.height {
            break;
        }
        rows = enough_lines(rows, tried.height, size.height);
        columns = enough_lines(columns, tried.width, size.width);
    }
    Ok(over_area(sheet, Area::sized(cell, rows, columns), moving).await?.resized(size))
}

async fn bounds_of(sheet: &Sheet, area: Area) -> Result<Bounds> {
    let load = || sheet.range(area).load((Range::LEFT, Range::TOP, Range::WIDTH, Range::HEIGHT));
    let (left, top, width, height) = sheet.ask(load).await?;
    Ok(Bounds { left, top, width, height })
}

async fn floating_objects(sheet: &Sheet, except: Option<&str>) -> Result<Vec<FloatingObject>> {
    let loads = || {
        let chart = (Chart::NAME, Chart::LEFT, Chart::TOP, Chart::WIDTH, Chart::HEIGHT);
        let slicer = (Slicer::NAME, Slicer::LEFT, Slicer::TOP, Slicer::WIDTH, Slicer::HEIGHT);
        let shape = (Shape::NAME, Shape::LEFT, Shape::TOP, Shape::WIDTH, Shape::HEIGHT);
        let handle = &sheet.handle;
        (handle.charts().items(chart), handle.slicers().items(slicer), handle.shapes().items(shape))
    };
    let (charts, slicers, shapes) = sheet.ask(loads).await?;
    let charts = charts.into_iter().map(|(_, values)| values);
    let slicers = slicers.into_iter().map(|(_, values)| values);
    let shapes = shapes.into_iter().map(|(_, values)| values);
    let mut objects = Vec::new();
    for (name, left, top, width, height) in charts.chain(slicers).chain(shapes) {
        if name != except.unwrap_or_default() {
            objects.push(FloatingObject { name, bounds: Bounds { left, top, width, height } });
        }
    }
    Ok(objects)
}
