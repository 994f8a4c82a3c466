//! One layer of the cells that a script writes on a sheet: what each held at first, and since.

use std::collections::{BTreeMap, BTreeSet};
use std::mem;

use deskhand_base::Result;
use deskhand_base::changes::BeforeAfter;

use crate::edit::{Patch, PatchBuilder};
use crate::model::a1::{Area, Position};
use crate::read::{ReadLayer, Sheet, try_join_all};

/// So many cells cost about as much to read as it costs to ask for one more area.
const AREA_COST_CELLS: u64 = 50;

pub struct Track<L: ReadLayer> {
    pub layer: L,
    pub cells: BTreeMap<Position, BeforeAfter<L::Value>>,
    /// The cells that the next part may change.
    pub coming: BTreeSet<Position>,
    /// The cells that the last part may have changed, and that have not been read since.
    written: BTreeSet<Position>,
    /// Whether a cell has changed although no part wrote to it.
    pub is_disturbed: bool,
}

impl<L: ReadLayer> Track<L> {
    pub fn new(layer: L) -> Self {
        Self {
            layer,
            cells: BTreeMap::new(),
            coming: BTreeSet::new(),
            written: BTreeSet::new(),
            is_disturbed: false,
        }
    }

    /// Reads what the last part has left and what the next will find, in the same round trips.
    pub async fn advance(&mut self, sheet: &Sheet) -> Result<()> {
        let coming = mem::take(&mut self.coming);
        let wanted = Vec::from_iter(self.written.union(&coming).copied());
        self.read(sheet, &wanted).await?;
        self.written = coming;
        Ok(())
    }

    /// Reads all of its cells for the last time.
    pub async fn finish(&mut self, sheet: &Sheet) -> Result<()> {
        self.read(sheet, &Vec::from_iter(self.cells.keys().copied())).await
    }

    async fn read(&mut self, sheet: &Sheet, wanted: &[Position]) -> Result<()> {
        let max_cells = u64::from(self.layer.max_piece_cells());
        for trip in trips(wanted, max_cells) {
            let reads = trip.iter().map(|piece| self.layer.read(sheet, piece.area));
            let found = try_join_all(reads).await?;
            for (piece, values) in trip.iter().zip(found) {
                for &at in piece.positions {
                    let Some(now) = values.get(piece.area.index(at)) else { continue };
                    let unchanged = || BeforeAfter::new(now.clone(), now.clone());
                    let known = self.cells.entry(at).or_insert_with(unchanged);
                    self.is_disturbed |= known.after != *now && !self.written.contains(&at);
                    known.after = now.clone();
                }
            }
        }
        Ok(())
    }

    pub fn has_changed(&self, at: Position) -> bool {
        self.cells.get(&at).is_some_and(|sides| !sides.is_unchanged())
    }

    pub fn patch(&self) -> Patch<L> {
        let mut builder = PatchBuilder::new(self.layer.clone());
        for (at, sides) in self.cells.iter().filter(|(_, sides)| !sides.is_unchanged()) {
            builder.push(*at, sides.before.clone(), sides.after.clone());
        }
        builder.finish()
    }
}

/// Some of the wanted cells, and the area that is read for them.
struct Piece<'a> {
    area: Area,
    positions: &'a [Position],
}

/// Groups cells, given row by row, into pieces with few other cells, and those into round trips.
fn trips(mut wanted: &[Position], max_cells: u64) -> Vec<Vec<Piece<'_>>> {
    let mut trips: Vec<Vec<Piece>> = Vec::new();
    let mut room = 0;
    while let Some(first) = wanted.first() {
        let mut area = first.area();
        let mut count = 0;
        for &at in wanted {
            let grown = area.union(at.area());
            if grown.cell_count() > max_cells.min(20 * count + 4 * AREA_COST_CELLS) {
                break;
            }
            area = grown;
            count += 1;
        }
        let (positions, rest) = wanted.split_at(count.max(1) as usize);
        wanted = rest;
        let cost = area.cell_count().max(AREA_COST_CELLS);
        match trips.last_mut() {
            Some(trip) if cost <= room => trip.push(Piece { area, positions }),
            _ => {
                room = max_cells;
                trips.push(vec![Piece { area, positions }]);
            }
        }
        room = room.saturating_sub(cost);
    }
    trips
}

#[test]
fn near_cells_are_read_together_and_far_ones_apart() {
    let shape = |cells: Vec<Position>| -> Vec<Vec<String>> {
        let areas = |trip: Vec<Piece>| trip.iter().map(|piece| piece.area.to_string()).collect();
        trips(&cells, 20_000).into_iter().map(areas).collect()
    };
    let column = Area::new(1, 2, 30_000, 2);
    assert_eq!(shape(column.positions().collect()), [["B1:B20000"], ["B20001:B30000"]]);
    assert_eq!(shape(column.positions().step_by(15_000).collect()), [["B1", "B15001"]]);
}
