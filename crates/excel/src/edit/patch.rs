//! A change to one layer of many cells. It is kept packed, and opened a piece at a time.

use std::mem;

use deskhand_base::Result;
use deskhand_base::changes::Packed;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::outline::Outline;
use super::{CellContents, CellFormat, CellFormats, FormatProperty, stored};
use crate::model::a1::{Area, Position};
use crate::model::limits::MAX_BATCH_BYTES;

/// Scattered cells that are more rows apart than this are in different pieces.
const MAX_ROWS_BETWEEN: u32 = 10;
/// Beyond so many pieces, asking Excel for each costs more than reading the rows between them.
const MAX_SCATTERED_PIECES: usize = 1_000;
/// The outline of a smaller piece is worked out when it is needed.
const MIN_OUTLINED_CELLS: usize = 500;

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

    /// Only contents have one.
    fn outline(_cells: &[Delta<Self::Value>]) -> Option<Outline> {
        None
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
    pub(super) outline: Option<Packed<stored::Outline>>,
    /// The cells, row by row.
    pub(super) deltas: Packed<Vec<stored::Delta<S>>>,
}

/// Takes cells row by row, and packs them as soon as they fill a piece.
pub struct PatchBuilder<L: CellLayer> {
    patch: Patch<L>,
    unpacked: Vec<Delta<L::Value>>,
    unpacked_area: Option<Area>,
    unpacked_bytes: usize,
    /// Whether cells that are far apart get pieces of their own.
    is_scattered: bool,
}

impl<L: CellLayer> PatchBuilder<L> {
    pub fn new(layer: L) -> Self {
        Self {
            patch: Patch { layer, pieces: Vec::new(), is_reversed: false },
            unpacked: Vec::new(),
            unpacked_area: None,
            unpacked_bytes: 0,
            is_scattered: false,
        }
    }

    /// A builder for cells that may be all over the sheet, as they are after a sort. Reading them
    /// then leaves out the rows between them.
    pub fn scattered(layer: L) -> Self {
        Self { is_scattered: true, ..Self::new(layer) }
    }

    /// A builder of a patch that puts back what was read.
    pub fn restoring(layer: L) -> Self {
        let mut builder = Self::scattered(layer);
        builder.patch.is_reversed = true;
        builder
    }

    /// A builder of a patch that is written in the same way as `patch`.
    pub fn like(patch: &Patch<L>) -> Self {
        let layer = patch.layer.clone();
        if patch.is_reversed { Self::restoring(layer) } else { Self::scattered(layer) }
    }

    pub fn push(&mut self, at: Position, mut before: L::Value, mut after: L::Value) {
        if self.patch.is_reversed {
            mem::swap(&mut before, &mut after);
        }
        let mut area = Area::grown(self.unpacked_area, at);
        let max_cells = u64::from(self.patch.layer.max_piece_cells());
        let is_apart = self.is_scattered
            && self.patch.pieces.len() < MAX_SCATTERED_PIECES
            && self.unpacked_area.is_some_and(|area| at.row > area.last.row + MAX_ROWS_BETWEEN);
        if is_apart || self.unpacked_bytes > MAX_BATCH_BYTES || area.cell_count() > max_cells {
            self.end_piece();
            area = at.area();
        }
        self.unpacked_area = Some(area);
        self.unpacked_bytes += L::request_bytes(&before).max(L::request_bytes(&after));
        self.unpacked.push(Delta { at, before, after });
    }

    fn end_piece(&mut self) {
        let Some(area) = self.unpacked_area.take() else { return };
        let deltas = mem::take(&mut self.unpacked);
        // A request has a null for each cell of the area that is to be left alone.
        let null_bytes = area.cell_count() as usize * "null,".len();
        let outline = if deltas.len() < MIN_OUTLINED_CELLS { None } else { L::outline(&deltas) };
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
            outline: outline.map(|outline| Packed::new(&outline.into())),
            deltas: Packed::new(&deltas.into_iter().map(stored::Delta::new).collect()),
        });
    }

    pub fn finish(mut self) -> Patch<L> {
        self.end_piece();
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

    /// The area of each piece.
    pub fn areas(&self) -> Vec<Area> {
        self.pieces.iter().map(|piece| piece.area).collect()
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
        self.deltas_where(|_| true)
    }

    /// Like [`Self::deltas`], of only the pieces whose area is wanted.
    pub fn deltas_where(
        &self,
        is_wanted: impl Fn(Area) -> bool,
    ) -> impl Iterator<Item = Delta<L::Value>> {
        let pieces = self.pieces.iter().filter(move |piece| is_wanted(piece.area));
        pieces.flat_map(|piece| self.open(piece).unwrap_or_default())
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

    /// The patch in which each cell that `first` changes ends as it does there.
    pub fn as_far_as(&self, first: &Self) -> Self {
        let mut ends = first.changes().peekable();
        let mut builder = PatchBuilder::like(self);
        for Delta { at, before, after } in self.deltas() {
            while ends.next_if(|end| end.at < at).is_some() {}
            let end = ends.next_if(|end| end.at == at);
            builder.push(at, before, end.map_or(after, |end| end.after));
        }
        builder.finish()
    }

    /// The patch of only some of its cells.
    pub fn filtered(&self, is_kept: fn(&Delta<L::Value>) -> bool) -> Self {
        let mut builder = PatchBuilder::like(self);
        for delta in self.deltas().filter(is_kept) {
            builder.push(delta.at, delta.before, delta.after);
        }
        builder.finish()
    }
}

impl Patch<CellContents> {
    /// The outline of each piece, in the patch's direction.
    pub fn outlines(&self) -> impl Iterator<Item = Outline> {
        self.pieces.iter().map(|piece| match piece.outline.as_ref().map(Packed::open) {
            Some(Ok(stored)) => {
                let mut outline = Outline::from(stored);
                if self.is_reversed {
                    mem::swap(&mut outline.sides.before, &mut outline.sides.after);
                }
                outline
            }
            _ => Outline::of(&self.open(piece).unwrap_or_default()),
        })
    }

    /// The cells in which it enters a formula.
    pub fn entered_formulas(&self) -> impl Iterator<Item = Position> {
        self.outlines().flat_map(|outline| outline.sides.after.new_formulas)
    }

    /// The first copy in each piece of every formula that it enters, and of every text that would
    /// pass for one.
    pub fn first_copies(&self) -> impl Iterator<Item = (Position, String)> {
        self.outlines().flat_map(|outline| outline.sides.after.first_copies)
    }
}

impl Patch<CellFormats> {
    /// The patch of only some of its properties.
    pub fn only(&self, is_kept: impl Fn(FormatProperty) -> bool) -> Self {
        let all = &self.layer.properties;
        let part = |format: CellFormat| {
            let kept = all.iter().zip(format.values()).filter(|(property, _)| is_kept(**property));
            CellFormat::new(kept.map(|(_, value)| value).collect())
        };
        let properties = all.iter().copied().filter(|property| is_kept(*property)).collect();
        let mut builder = PatchBuilder::new(CellFormats { properties });
        for delta in self.deltas().filter(|_| all.iter().any(|property| is_kept(*property))) {
            builder.push(delta.at, part(delta.before), part(delta.after));
        }
        builder.finish()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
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
}
