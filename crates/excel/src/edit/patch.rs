//! A change to one layer of many cells. It is kept packed, and opened a piece at a time.

use std::mem;

use deskhand_base::Result;
use deskhand_base::changes::Packed;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::stored;
use crate::model::a1::{Area, Position};
use crate::model::limits::MAX_BATCH_BYTES;

/// Something that each cell has, and that is read and written apart from the rest: its content, its
/// formatting, or the size of its row or column.
pub trait CellLayer: Clone {
    type Value: Clone + PartialEq + From<Self::StoredValue>;
    /// The form in which a value is packed.
    type StoredValue: Clone + Serialize + DeserializeOwned + From<Self::Value>;

    /// How many cells to read at once.
    fn max_piece_cells(&self) -> u32;

    /// About how many bytes it takes to write the value.
    fn request_bytes(value: &Self::Value) -> usize;

    /// Whether a constant takes the place of a formula.
    fn drops_formula(_before: &Self::Value, _after: &Self::Value) -> bool {
        false
    }
}

/// One cell of a patch. If `after` equals `before`, the cell is only *watched*: nothing is written,
/// but if Excel changes it along the way, reading back sees that and undo restores it.
#[derive(Clone, Debug)]
pub struct Delta<T> {
    pub at: Position,
    pub before: T,
    pub after: T,
}

impl<T: PartialEq> Delta<T> {
    pub fn is_change(&self) -> bool {
        self.before != self.after
    }
}

#[derive(Clone)]
pub struct Patch<L: CellLayer> {
    pub layer: L,
    pub pieces: Vec<Piece<L::StoredValue>>,
    /// Whether `before` and `after` are exchanged on opening, so that an inverse costs nothing.
    pub is_reversed: bool,
}

/// As many cells as one request can read or write. The counts let a card be shown without opening
/// every piece.
#[derive(Clone)]
pub struct Piece<S> {
    pub area: Area,
    pub cell_count: usize,
    pub request_bytes: usize,
    pub(super) watched_count: usize,
    pub(super) may_drop_formulas: bool,
    pub(super) may_drop_formulas_reversed: bool,
    /// The cells, row by row.
    pub(super) deltas: Packed<Vec<stored::Delta<S>>>,
}

/// Takes cells row by row, and packs them as soon as they fill a piece.
pub struct PatchBuilder<L: CellLayer> {
    patch: Patch<L>,
    unpacked: Vec<Delta<L::Value>>,
    unpacked_area: Option<Area>,
    unpacked_bytes: usize,
}

impl<L: CellLayer> PatchBuilder<L> {
    pub fn new(layer: L) -> Self {
        Self {
            patch: Patch { layer, pieces: Vec::new(), is_reversed: false },
            unpacked: Vec::new(),
            unpacked_area: None,
            unpacked_bytes: 0,
        }
    }

    pub fn push(&mut self, at: Position, before: L::Value, after: L::Value) {
        let mut area = Area::grown(self.unpacked_area, at);
        let max_cells = u64::from(self.patch.layer.max_piece_cells());
        if self.unpacked_bytes > MAX_BATCH_BYTES || area.cell_count() > max_cells {
            self.pack();
            area = at.area();
        }
        self.unpacked_area = Some(area);
        self.unpacked_bytes += L::request_bytes(&before).max(L::request_bytes(&after));
        self.unpacked.push(Delta { at, before, after });
    }

    fn pack(&mut self) {
        let Some(area) = self.unpacked_area.take() else { return };
        let deltas = mem::take(&mut self.unpacked);
        // A request has a null for each cell of the area that is to be left alone.
        let null_bytes = area.cell_count() as usize * "null,".len();
        self.patch.pieces.push(Piece {
            area,
            cell_count: deltas.len(),
            request_bytes: mem::take(&mut self.unpacked_bytes) + null_bytes,
            watched_count: deltas.iter().filter(|delta| !delta.is_change()).count(),
            may_drop_formulas: deltas
                .iter()
                .any(|delta| L::drops_formula(&delta.before, &delta.after)),
            may_drop_formulas_reversed: deltas
                .iter()
                .any(|delta| L::drops_formula(&delta.after, &delta.before)),
            deltas: Packed::new(&deltas.into_iter().map(stored::Delta::new).collect()),
        });
    }

    pub fn finish(mut self) -> Patch<L> {
        self.pack();
        self.patch
    }
}

impl<L: CellLayer> Patch<L> {
    /// The number of cells that it changes or watches.
    pub fn cell_count(&self) -> usize {
        self.pieces.iter().map(|piece| piece.cell_count).sum()
    }

    pub fn count_changes(&self) -> usize {
        self.pieces.iter().map(|piece| piece.cell_count - piece.watched_count).sum()
    }

    pub fn area(&self) -> Option<Area> {
        self.pieces.iter().map(|piece| piece.area).reduce(Area::union)
    }

    pub fn inverse(&self) -> Self {
        Self { is_reversed: !self.is_reversed, ..self.clone() }
    }

    /// The cells of one of its pieces, in the patch's direction.
    pub fn open(&self, piece: &Piece<L::StoredValue>) -> Result<Vec<Delta<L::Value>>> {
        let deltas = piece.deltas.open()?.into_iter().map(|packed| {
            let mut delta = packed.into_delta();
            if self.is_reversed {
                mem::swap(&mut delta.before, &mut delta.after);
            }
            delta
        });
        Ok(deltas.collect())
    }

    /// All cells, for showing and comparing. A damaged piece is passed over, so writing must use
    /// [`Self::open`].
    pub fn deltas(&self) -> impl Iterator<Item = Delta<L::Value>> {
        self.pieces.iter().flat_map(|piece| self.open(piece).unwrap_or_default())
    }

    /// The cells that are not just watched.
    pub fn changes(&self) -> impl Iterator<Item = Delta<L::Value>> {
        self.deltas().filter(Delta::is_change)
    }

    /// The cells in which a constant takes the place of a formula.
    pub fn dropped_formulas(&self) -> impl Iterator<Item = Position> {
        let may_drop = |piece: &&Piece<L::StoredValue>| {
            if self.is_reversed {
                piece.may_drop_formulas_reversed
            } else {
                piece.may_drop_formulas
            }
        };
        self.pieces
            .iter()
            .filter(may_drop)
            .flat_map(|piece| self.open(piece).unwrap_or_default())
            .filter(|delta| L::drops_formula(&delta.before, &delta.after))
            .map(|delta| delta.at)
    }

    /// Whether each of its cells ends as it does in `whole`.
    pub fn is_part_of(&self, whole: &Self) -> bool {
        let packed = self.pieces.iter().map(|piece| &piece.deltas);
        if self.is_reversed == whole.is_reversed
            && packed.eq(whole.pieces.iter().map(|piece| &piece.deltas))
        {
            return true;
        }
        // Both go row by row, so one pass over `whole` is enough.
        let mut planned = whole.deltas();
        self.deltas().all(|delta| {
            planned
                .find(|planned| planned.at >= delta.at)
                .is_some_and(|planned| planned.at == delta.at && planned.after == delta.after)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::edit::CellContents;
    use crate::model::cell::{Cell, Content};

    fn patch(cells: impl Iterator<Item = (Position, String)>) -> Patch<CellContents> {
        let mut builder = PatchBuilder::new(CellContents);
        for (at, text) in cells {
            builder.push(at, Cell::default(), Cell::unformatted(Content::text(&text)));
        }
        builder.finish()
    }

    fn in_row(row: u32) -> Position {
        Position { row, column: 1 }
    }

    #[test]
    fn no_piece_outgrows_a_request() {
        let column = |rows, step| Area::new(1, 1, rows, 1).positions().step_by(step);
        let many = patch(column(50_000, 1).map(|at| (at, "x".to_owned())));
        let scattered = patch(column(1_000_000, 100_000).map(|at| (at, "x".to_owned())));
        let long = patch(column(300, 1).map(|at| (at, "é".repeat(32_000))));
        for (patch, len) in [(many, 50_000), (scattered, 10), (long, 300)] {
            assert_eq!(patch.deltas().count(), len);
            for piece in &patch.pieces {
                assert!(piece.area.cell_count() <= 20_000 && piece.request_bytes < 2_500_000);
            }
        }
    }

    #[test]
    fn the_counts_agree_with_the_cells_in_both_directions() {
        let text = Cell::unformatted(Content::text("x"));
        let formula = Cell::unformatted(Content::Formula("=1".into()));
        let mut builder = PatchBuilder::new(CellContents);
        builder.push(in_row(1), formula.clone(), text.clone());
        builder.push(in_row(2), text.clone(), text.clone());
        builder.push(in_row(900_000), text, formula);
        let patch = builder.finish();
        assert_eq!((patch.count_changes(), patch.changes().count()), (2, 2));
        assert_eq!(Vec::from_iter(patch.dropped_formulas()), [in_row(1)]);
        assert_eq!(Vec::from_iter(patch.inverse().dropped_formulas()), [in_row(900_000)]);
    }

    #[test]
    fn a_part_does_nothing_that_the_whole_does_not() {
        let of = |cells: &[(u32, &str)]| {
            patch(cells.iter().map(|&(row, text)| (in_row(row), text.to_owned())))
        };
        let whole = of(&[(1, "a"), (3, "b"), (5, "c")]);
        assert!(of(&[(3, "b"), (5, "c")]).is_part_of(&whole));
        assert!(whole.inverse().inverse().is_part_of(&whole));
        for other in [of(&[(3, "x")]), of(&[(4, "c")]), whole.inverse()] {
            assert!(!other.is_part_of(&whole));
        }
    }
}
