//! A change to one facet of many cells. It is kept packed, and opened a piece at a time.

use deskhand_base::Result;
use deskhand_base::changes::Packed;
use futures::future::try_join_all;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::pen::{HEAVIEST, Pen};
use crate::a1::{Area, Position};
use crate::grid;
use crate::sheet::Sheet;

/// Something that each cell has, and that is read and written apart from the rest.
pub trait Facet: Clone + Serialize + DeserializeOwned {
    type Value: Clone + PartialEq + Serialize + DeserializeOwned;

    /// How many cells to read at once.
    fn piece(&self) -> u32;
    /// About how many bytes it takes to write the value.
    fn weight(value: &Self::Value) -> usize;
    /// Whether a constant takes the place of a formula.
    fn drops_formula(_before: &Self::Value, _after: &Self::Value) -> bool {
        false
    }
    /// Row by row.
    async fn read(&self, sheet: &Sheet, area: Area) -> Result<Vec<Self::Value>>;
    /// Only queues. Each of `deltas` differs.
    fn write(&self, sheet: &Sheet, deltas: &[Delta<Self::Value>], manner: Manner);
}

#[derive(Clone, Copy)]
pub struct Manner {
    /// It puts back what was read, so Excel's own ideas of formatting are unwelcome.
    pub restores: bool,
    /// An array that spans filtered rows lands in the wrong ones (office-js #224).
    pub row_by_row: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Delta<T> {
    pub at: Position,
    pub before: T,
    pub after: T,
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Tally {
    watched: usize,
    /// On the way there, and on the way back.
    keeps_formulas: [bool; 2],
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(bound = "")]
struct Piece<T> {
    area: Area,
    len: usize,
    weight: usize,
    /// Telling of an edit must not open every piece, so these are counted beforehand.
    #[serde(default)]
    tally: Tally,
    /// Row by row.
    deltas: Packed<Vec<Delta<T>>>,
}

/// A cell whose `after` is its `before` is only watched: if Excel changes it along the way, undo learns of that.
#[derive(Clone, Serialize, Deserialize)]
#[serde(bound = "")]
pub struct Patch<F: Facet> {
    pub facet: F,
    pieces: Vec<Piece<F::Value>>,
    is_reversed: bool,
}

/// Takes cells row by row.
pub struct Builder<F: Facet> {
    patch: Patch<F>,
    open: Vec<Delta<F::Value>>,
    area: Option<Area>,
    weight: usize,
}

impl<F: Facet> Builder<F> {
    pub fn new(facet: F) -> Self {
        Self {
            patch: Patch { facet, pieces: Vec::new(), is_reversed: false },
            open: Vec::new(),
            area: None,
            weight: 0,
        }
    }

    pub fn push(&mut self, at: Position, before: F::Value, after: F::Value) {
        let grown = |area: Option<Area>| {
            Area::around(area.iter().flat_map(|it| [it.first, it.last]).chain([at]))
        };
        if self.weight > HEAVIEST
            || grown(self.area)
                .is_some_and(|area| area.cells() > u64::from(self.patch.facet.piece()))
        {
            self.close();
        }
        self.area = grown(self.area);
        self.weight += F::weight(&before).max(F::weight(&after));
        self.open.push(Delta { at, before, after });
    }

    fn close(&mut self) {
        let (deltas, weight) = (std::mem::take(&mut self.open), std::mem::take(&mut self.weight));
        if let Some(area) = self.area.take() {
            let weight = weight + area.cells() as usize * "null,".len();
            let tally = Tally {
                watched: deltas.iter().filter(|it| it.before == it.after).count(),
                keeps_formulas: [
                    !deltas.iter().any(|it| F::drops_formula(&it.before, &it.after)),
                    !deltas.iter().any(|it| F::drops_formula(&it.after, &it.before)),
                ],
            };
            self.patch.pieces.push(Piece {
                area,
                len: deltas.len(),
                weight,
                tally,
                deltas: Packed::new(&deltas),
            });
        }
    }

    pub fn finish(mut self) -> Patch<F> {
        self.close();
        self.patch
    }
}

impl<F: Facet> Patch<F> {
    /// Reads an area. `plan` gives what each cell is to have, or `None` to leave it out.
    pub async fn plan(
        facet: F,
        sheet: &Sheet,
        area: Area,
        mut plan: impl FnMut(Position, &F::Value) -> Result<Option<F::Value>>,
    ) -> Result<Self> {
        grid::refuse_too_many(area, grid::MOST_CELLS)?;
        let mut builder = Builder::new(facet.clone());
        for piece in grid::pieces(sheet, area, facet.piece(), "Reading cells") {
            for (at, before) in piece.positions().zip(facet.read(sheet, piece).await?) {
                if let Some(after) = plan(at, &before)? {
                    builder.push(at, before, after);
                }
            }
        }
        Ok(builder.finish())
    }

    pub async fn watch(facet: F, sheet: &Sheet, area: Area) -> Result<Self> {
        Self::plan(facet, sheet, area, |_, before| Ok(Some(before.clone()))).await
    }

    pub fn len(&self) -> usize {
        self.pieces.iter().map(|piece| piece.len).sum()
    }

    pub fn area(&self) -> Option<Area> {
        Area::around(self.pieces.iter().flat_map(|piece| [piece.area.first, piece.area.last]))
    }

    pub fn inverse(&self) -> Self {
        Self { is_reversed: !self.is_reversed, ..self.clone() }
    }

    fn open(&self, piece: &Piece<F::Value>) -> Result<Vec<Delta<F::Value>>> {
        let mut deltas = piece.deltas.open()?;
        if self.is_reversed {
            deltas.iter_mut().for_each(|delta| std::mem::swap(&mut delta.before, &mut delta.after));
        }
        Ok(deltas)
    }

    /// For telling, not for writing: a damaged piece is passed over.
    pub fn deltas(&self) -> impl Iterator<Item = Delta<F::Value>> {
        self.pieces.iter().flat_map(|piece| self.open(piece).unwrap_or_default())
    }

    pub fn changes(&self) -> impl Iterator<Item = Delta<F::Value>> {
        self.deltas().filter(|delta| delta.before != delta.after)
    }

    pub fn count_changes(&self) -> usize {
        self.pieces.iter().map(|piece| piece.len - piece.tally.watched).sum()
    }

    pub fn dropped_formulas(&self) -> impl Iterator<Item = Position> {
        let pieces = self
            .pieces
            .iter()
            .filter(|piece| !piece.tally.keeps_formulas[usize::from(self.is_reversed)]);
        let deltas = pieces.flat_map(|piece| self.open(piece).unwrap_or_default());
        deltas.filter(|it| F::drops_formula(&it.before, &it.after)).map(|it| it.at)
    }

    pub fn is_part_of(&self, whole: &Self) -> bool {
        let is_same = self.is_reversed == whole.is_reversed
            && self.pieces.iter().map(|it| &it.deltas).eq(whole.pieces.iter().map(|it| &it.deltas));
        let mut planned = whole.deltas();
        is_same
            || self.deltas().all(|delta| {
                planned
                    .find(|it| it.at >= delta.at)
                    .is_some_and(|it| it.at == delta.at && it.after == delta.after)
            })
    }

    /// The patch from this one's start to what the cells have now. `see` gets each planned delta and what is there.
    pub async fn measure(
        &self,
        sheet: &Sheet,
        mut see: impl FnMut(&Delta<F::Value>, &F::Value),
    ) -> Result<Self> {
        let (mut landed, mut rest, mut done) =
            (Builder::new(self.facet.clone()), &self.pieces[..], 0);
        while !rest.is_empty() {
            // Scattered cells make many small pieces, which share a round trip.
            let mut sizes = rest.iter().scan(0, |sum, piece| {
                Some(*sum + piece.area.cells().max(50)).inspect(|it| *sum = *it)
            });
            let trip = sizes
                .position(|cells| cells > u64::from(self.facet.piece()))
                .unwrap_or(rest.len())
                .max(1);
            if trip < self.pieces.len() {
                sheet.excel.job_control.report("Checking cells", done, self.len() as u64);
            }
            let found =
                try_join_all(rest[..trip].iter().map(|piece| self.facet.read(sheet, piece.area)))
                    .await?;
            for (piece, values) in rest.iter().zip(found) {
                for delta in self.open(piece)? {
                    let now = &values[piece.area.index(delta.at)];
                    see(&delta, now);
                    if *now != delta.before {
                        landed.push(delta.at, delta.before, now.clone());
                    }
                }
                done += piece.len as u64;
            }
            rest = &rest[trip..];
        }
        Ok(landed.finish())
    }

    pub async fn write(&self, sheet: &Sheet, pen: &mut Pen, row_by_row: bool) -> Result<()> {
        let mut done = 0;
        for piece in &self.pieces {
            if pen.make_room(piece.weight).await? {
                sheet.excel.job_control.report("Writing cells", done, self.len() as u64);
            }
            let mut deltas = self.open(piece)?;
            deltas.retain(|delta| delta.before != delta.after);
            self.facet.write(sheet, &deltas, Manner { restores: self.is_reversed, row_by_row });
            done += piece.len as u64;
        }
        Ok(())
    }
}

/// Values, given row by row, as rectangles in which `skip` leaves a cell alone.
pub fn blocks<T: Clone>(
    values: &[(Position, T)],
    skip: &T,
    row_by_row: bool,
) -> Vec<(Area, Vec<Vec<T>>)> {
    let block = |chunk: &[(Position, T)]| {
        let area = Area::around(chunk.iter().map(|it| it.0))?;
        let mut rows = vec![vec![skip.clone(); area.width() as usize]; area.height() as usize];
        for (at, value) in chunk {
            rows[(at.row - area.first.row) as usize][(at.column - area.first.column) as usize] =
                value.clone();
        }
        Some((area, rows))
    };
    values.chunk_by(|a, b| !row_by_row || a.0.row == b.0.row).filter_map(block).collect()
}

#[cfg(test)]
mod tests {
    use super::super::Entries;
    use super::*;
    use crate::cell::{Cell, Content};

    fn patch(cells: impl Iterator<Item = (Position, String)>) -> Patch<Entries> {
        let mut builder = Builder::new(Entries);
        cells.for_each(|(at, text)| {
            builder.push(at, Cell::default(), Cell::default().holding(Content::text(&text)))
        });
        builder.finish()
    }

    #[test]
    fn no_piece_outgrows_a_request() {
        let column = |rows, step| Area::new(1, 1, rows, 1).positions().step_by(step);
        let many = patch(column(50_000, 1).map(|at| (at, "x".to_owned())));
        let scattered = patch(column(1_000_000, 100_000).map(|at| (at, "x".to_owned())));
        let long = patch(column(300, 1).map(|at| (at, "é".repeat(32_000))));
        for (patch, len) in [(many, 50_000), (scattered, 10), (long, 300)] {
            assert_eq!(patch.deltas().count(), len);
            assert!(
                patch
                    .pieces
                    .iter()
                    .all(|piece| piece.area.cells() <= 20_000 && piece.weight < 2_500_000)
            );
        }
    }

    #[test]
    fn the_tally_agrees_with_the_cells_in_both_directions() {
        let (mut builder, at) = (Builder::new(Entries), |row| Position { row, column: 1 });
        let [text, formula] = [Content::text("x"), Content::Formula("=1".into())]
            .map(|it| Cell::default().holding(it));
        builder.push(at(1), formula.clone(), text.clone());
        builder.push(at(2), text.clone(), text.clone());
        builder.push(at(900_000), text, formula);
        let patch = builder.finish();
        assert_eq!((patch.count_changes(), patch.changes().count()), (2, 2));
        assert_eq!(
            [patch.inverse(), patch].map(|it| Vec::from_iter(it.dropped_formulas())),
            [[at(900_000)], [at(1)]]
        );
    }

    #[test]
    fn a_part_does_nothing_that_the_whole_does_not() {
        let of = |cells: &[(u32, &str)]| {
            patch(cells.iter().map(|&(row, text)| (Position { row, column: 1 }, text.to_owned())))
        };
        let whole = of(&[(1, "a"), (3, "b"), (5, "c")]);
        assert!(
            of(&[(3, "b"), (5, "c")]).is_part_of(&whole)
                && whole.inverse().inverse().is_part_of(&whole)
        );
        assert!(
            ![of(&[(3, "x")]), of(&[(4, "c")]), whole.inverse()]
                .iter()
                .any(|it| it.is_part_of(&whole))
        );
    }
}
