//! Where a chart, a slicer or a picture can lie without covering anything.

use deskhand_base::{Failure, Result};

use super::a1::{Area, COLUMNS};
use super::sheet::Sheet;
use crate::bindings::{Chart, Range, Shape, Slicer};
use deskhand_office::{Class, Collection};

/// Left, top, width and height, in points.
pub type Frame = [f64; 4];

const GAP: f64 = 12.0;

fn overlap([left, top, width, height]: Frame, other: Frame) -> bool {
    left < other[0] + other[2]
        && other[0] < left + width
        && top < other[1] + other[3]
        && other[1] < top + height
}

async fn frame_of(sheet: &Sheet, area: Area) -> Result<Frame> {
    Ok(sheet
        .ask(|| sheet.range(area).load((Range::LEFT, Range::TOP, Range::WIDTH, Range::HEIGHT)))
        .await?
        .into())
}

/// The sheet's charts, slicers and shapes, but for the one called `except`.
async fn obstacles(sheet: &Sheet, except: &str) -> Result<Vec<(String, Frame)>> {
    let loads = || {
        (
            sheet.handle.charts().items((
                Chart::NAME,
                Chart::LEFT,
                Chart::TOP,
                Chart::WIDTH,
                Chart::HEIGHT,
            )),
            sheet.handle.slicers().items((
                Slicer::NAME,
                Slicer::LEFT,
                Slicer::TOP,
                Slicer::WIDTH,
                Slicer::HEIGHT,
            )),
            sheet.handle.shapes().items((
                Shape::NAME,
                Shape::LEFT,
                Shape::TOP,
                Shape::WIDTH,
                Shape::HEIGHT,
            )),
        )
    };
    let (charts, slicers, shapes) = sheet.ask(loads).await?;
    let all = charts
        .into_iter()
        .map(|it| it.1)
        .chain(slicers.into_iter().map(|it| it.1))
        .chain(shapes.into_iter().map(|it| it.1))
        .filter(|it| it.0 != except);
    Ok(all.map(|(name, left, top, width, height)| (name, [left, top, width, height])).collect())
}

/// To the right of all values and of those `coming`, and under whatever already lies there. Their
/// columns may yet grow by so many points.
pub async fn free(
    sheet: &Sheet,
    coming: Option<(Area, f64)>,
    width: f64,
    height: f64,
) -> Result<Frame> {
    let used = Area::around(
        sheet
            .used()
            .await?
            .into_iter()
            .chain(coming.map(|it| it.0))
            .flat_map(|area| [area.first, area.last]),
    );
    let (row, column) =
        used.map_or((2, 2), |used| (used.first.row, (used.last.column + 2).min(COLUMNS)));
    let ([left, top, ..], obstacles) = futures::try_join!(
        frame_of(sheet, Area::new(row, column, row, column)),
        obstacles(sheet, "")
    )?;
    let mut frame = [left + coming.map_or(0.0, |it| it.1), top, width, height];
    while let Some((_, other)) = obstacles.iter().find(|(_, other)| overlap(frame, *other)) {
        frame[1] = other[1] + other[3] + GAP;
    }
    Ok(frame)
}

/// The frame of `area`, if the one called `name` can have it.
pub async fn claim(sheet: &Sheet, area: Area, name: &str) -> Result<Frame> {
    let (frame, filled, obstacles) =
        futures::try_join!(frame_of(sheet, area), sheet.filled(area), obstacles(sheet, name))?;
    let other = obstacles
        .into_iter()
        .find(|(_, other)| overlap(frame, *other))
        .map(|(name, _)| format!("“{name}”"));
    match filled.map(|filled| format!("the values in {filled}")).or(other) {
        Some(covered) => Err(Failure::invalid(format!("At {area} it would cover {covered}."))
            .advise("Name an empty range, or insert rows or columns to make room.")),
        None => Ok(frame),
    }
}

/// The same for one of this size, from a cell on.
pub async fn claim_from(
    sheet: &Sheet,
    cell: Area,
    [width, height]: [f64; 2],
    name: &str,
) -> Result<Frame> {
    let (mut rows, mut columns) = (1, 1);
    // The cells under it are guessed from the size of those so far.
    for _ in 0..8 {
        let [.., covered_width, covered_height] =
            frame_of(sheet, Area::sized(cell.first, rows, columns)).await?;
        let grown = |lines: u32, covered: f64, wanted: f64| {
            if covered >= wanted {
                lines
            } else {
                (f64::from(lines) * wanted / covered.max(10.0)).ceil() as u32
            }
        };
        if (covered_width >= width) && (covered_height >= height) {
            break;
        }
        (rows, columns) =
            (grown(rows, covered_height, height), grown(columns, covered_width, width));
    }
    claim(sheet, Area::sized(cell.first, rows, columns), name)
        .await
        .map(|[left, top, ..]| [left, top, width, height])
}
