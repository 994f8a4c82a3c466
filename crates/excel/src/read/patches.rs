//! Reading cells into patches: to plan a change, to watch them, or to see what has landed.

use deskhand_base::Result;

use super::{ReadLayer, Sheet, cells, try_join_all};
use crate::edit::{CellContents, Delta, Patch, PatchBuilder};
use crate::model::a1::{Area, Position};
use crate::model::cell::Cell;
use crate::model::limits::{MAX_CELLS, require_at_most};

/// What a small piece costs in a request, as a number of cells.
const MIN_PIECE_COST_CELLS: u64 = 10;

/// Reads an area. `after` gives what each cell is to have, or `None` to leave it out.
pub async fn build<L: ReadLayer>(
    layer: L,
    sheet: &Sheet,
    area: Area,
    mut after: impl FnMut(Position, &L::Value) -> Option<L::Value>,
) -> Result<Patch<L>> {
    require_at_most(area, MAX_CELLS)?;
    let mut builder = PatchBuilder::new(layer.clone());
    for piece in cells::pieces_of_at_most(sheet, area, layer.max_piece_cells()) {
        for (at, before) in piece.positions().zip(layer.read(sheet, piece).await?) {
            if let Some(after) = after(at, &before) {
                builder.push(at, before, after);
            }
        }
    }
    Ok(builder.finish())
}

/// A patch that changes nothing, and so lets undo restore whatever Excel changes in `area`.
pub async fn watch<L: ReadLayer>(layer: L, sheet: &Sheet, area: Area) -> Result<Patch<L>> {
    build(layer, sheet, area, |_, before| Some(before.clone())).await
}

/// The patch from the start of `planned` to what its cells have now. `observe` gets each planned
/// delta with what is there.
pub async fn measure<L: ReadLayer>(
    planned: &Patch<L>,
    sheet: &Sheet,
    mut observe: impl FnMut(&Delta<L::Value>, &L::Value),
) -> Result<Patch<L>> {
    let mut landed = PatchBuilder::scattered(planned.layer.clone());
    let mut compare = |delta: Delta<L::Value>, now: &L::Value| {
        observe(&delta, now);
        if *now != delta.before {
            landed.push(delta.at, delta.before, now.clone());
        }
    };
    visit(planned, sheet, &mut compare).await?;
    Ok(landed.finish())
}

type Visitor<'a, V> = &'a mut dyn FnMut(Delta<V>, &V);

/// Calls `visitor` with each cell of `planned`, in its order, and with what that cell has now.
pub async fn visit<L: ReadLayer>(
    planned: &Patch<L>,
    sheet: &Sheet,
    visitor: Visitor<'_, L::Value>,
) -> Result<()> {
    let layer = &planned.layer;
    let mut rest = &planned.pieces[..];
    let mut done = 0;
    while !rest.is_empty() {
        let areas = rest.iter().map(|piece| piece.area);
        let (pieces, later) = rest.split_at(pieces_in_one_trip(areas, layer.max_piece_cells()));
        if pieces.len() < planned.pieces.len() {
            sheet.request.job_control.report("Checking cells", done, planned.cell_count() as u64);
        }
        let found = try_join_all(pieces.iter().map(|piece| layer.read(sheet, piece.area))).await?;
        for (piece, values) in pieces.iter().zip(found) {
            for delta in planned.open(piece)? {
                let now = &values[piece.area.index(delta.at)];
                visitor(delta, now);
            }
            done += piece.cell_count as u64;
        }
        rest = later;
    }
    Ok(())
}

/// Scattered cells make many small pieces, which share a round trip. The answer is at least one.
pub(super) fn pieces_in_one_trip(areas: impl Iterator<Item = Area>, max_cells: u32) -> usize {
    let mut cells = 0;
    let fitting = areas.take_while(|area| {
        cells += area.cell_count().max(MIN_PIECE_COST_CELLS);
        cells <= u64::from(max_cells)
    });
    fitting.count().max(1)
}

/// Reads scattered cells, given row by row. The `after` of each delta is what the cell holds.
pub async fn scattered_cells(
    sheet: &Sheet,
    positions: impl Iterator<Item = Position>,
) -> Result<Patch<CellContents>> {
    let mut wanted = PatchBuilder::new(CellContents);
    for at in positions {
        // No real cell is without a number format, so each differs from this one and is kept.
        wanted.push(at, Cell::default(), Cell::default());
    }
    measure(&wanted.finish(), sheet, |_, _| ()).await
}
