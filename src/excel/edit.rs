//! Excel's edits, and how they are measured and written.

use std::collections::BTreeMap;

use deskhand_core::Result;
use deskhand_core::changes::path::{Commit, Executor, Found};
use deskhand_core::changes::{CellChange, Change, Edit, Place, Preview};
use deskhand_core::text::{count, list};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::a1::{Area, Position};
use super::book::{Book, Sheet};
use super::cell::{Cell, Content, GENERAL, TEXT_FORMAT};
use super::grid;
use crate::office::excel::Range;
use crate::office::{Batch, Class};

const CELLS_ON_THE_CARD: usize = 200;
const CELLS_REPORTED: usize = 40;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CellEdit {
    pub at: Position,
    pub before: Cell,
    pub after: Cell,
}

/// A change to some cells of one sheet.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CellsEdit {
    pub sheet_id: String,
    pub sheet_name: String,
    /// Row by row.
    pub cells: Vec<CellEdit>,
    /// Excel may format a General cell after its formula, as for a date. That is welcome, except when going back.
    pub restores: bool,
}

impl CellsEdit {
    pub fn area(&self) -> Area {
        Area::around(self.cells.iter().map(|cell| cell.at)).unwrap_or(Area::new(1, 1, 1, 1))
    }

    /// What to write, in order: formats, contents, and the formats that had to wait for the contents.
    fn passes(&self) -> [BTreeMap<Position, Value>; 3] {
        let [mut early, mut contents, mut late] = <[BTreeMap<Position, Value>; 3]>::default();
        for CellEdit { at, before, after } in &self.cells {
            let is_entered = before.content != after.content;
            let is_in_the_way = is_entered && after.format == TEXT_FORMAT && after.content.needs_parsing();
            let format = if is_in_the_way { GENERAL } else { &after.format };
            early.extend((format != before.format).then(|| (*at, json!(format))));
            contents.extend(is_entered.then(|| (*at, after.content.to_office(format))));
            let may_be_reformatted = self.restores && format == GENERAL && matches!(after.content, Content::Formula(_));
            late.extend((is_in_the_way || may_be_reformatted).then(|| (*at, json!(after.format))));
        }
        [early, contents, late]
    }
}

impl Edit for CellsEdit {
    fn inverse(&self) -> Self {
        let inverse =
            |cell: &CellEdit| CellEdit { at: cell.at, before: cell.after.clone(), after: cell.before.clone() };
        let (sheet_id, sheet_name) = (self.sheet_id.clone(), self.sheet_name.clone());
        Self { sheet_id, sheet_name, cells: self.cells.iter().map(inverse).collect(), restores: true }
    }

    fn is_empty(&self) -> bool {
        self.cells.is_empty()
    }

    fn is_part_of(&self, whole: &Self) -> bool {
        self.cells.iter().all(|cell| {
            let planned = whole.cells.binary_search_by_key(&cell.at, |cell| cell.at).map(|index| &whole.cells[index]);
            planned.is_ok_and(|planned| planned.after.holds_the_same(&cell.after))
        })
    }

    fn describe(&self) -> Change {
        let change = |CellEdit { at, before, after }: &CellEdit| {
            let format = |cell: &Cell| {
                if before.format == after.format { String::new() } else { format!(" (format {})", cell.format) }
            };
            let was = if before.content == Content::Empty && before.format == GENERAL {
                String::new()
            } else {
                before.label() + &format(before)
            };
            CellChange { address: at.to_string(), before: was, after: after.label() + &format(after) }
        };
        let shown: Vec<CellChange> = self.cells.iter().take(CELLS_ON_THE_CARD).map(change).collect();
        let reference = self.area().on(&self.sheet_name);
        Change {
            place: Place { label: reference.clone(), reference },
            preview: Preview::Cells { more: self.cells.len() - shown.len(), shown },
        }
    }

    fn problems(&self) -> Vec<String> {
        let problem = |CellEdit { at, before, after }: &CellEdit| match after.value() {
            Content::Error(error) if !matches!(before.value(), Content::Error(_)) => {
                Some(format!("{} now shows {error}", Area { first: *at, last: *at }.on(&self.sheet_name)))
            }
            _ => None,
        };
        self.cells.iter().filter_map(problem).collect()
    }

    fn report(&self) -> String {
        let told = |cell: &CellEdit| {
            format!("{} {}", cell.at, cell.after.describe(150).unwrap_or_else(|| "is empty".to_owned()))
        };
        let mut lines =
            vec![format!("{}: {} changed", self.area().on(&self.sheet_name), count(self.cells.len(), "cell"))];
        let errors: Vec<&CellEdit> =
            self.cells.iter().filter(|cell| matches!(cell.after.value(), Content::Error(_))).collect();
        if !errors.is_empty() {
            lines.push(format!("{}: {}", count(errors.len(), "error"), list(errors.into_iter().map(told), 10)));
        }
        let skipped = CELLS_REPORTED / 2..self.cells.len().saturating_sub(CELLS_REPORTED / 2);
        for (index, cell) in self.cells.iter().enumerate() {
            match index {
                _ if !skipped.contains(&index) => lines.push(told(cell)),
                _ if index == skipped.start => lines.push(format!("… {} more, which read_range shows", skipped.len())),
                _ => {}
            }
        }
        lines.join("\n")
    }
}

pub struct Editor;

impl Executor for Editor {
    type Edit = CellsEdit;
    type Target = (Batch, Sheet);

    async fn measure(&self, edits: &[CellsEdit]) -> Result<Vec<Option<Found<CellsEdit, Self::Target>>>> {
        let book = Book::open().await?;
        let areas: Vec<_> =
            edits.iter().filter_map(|edit| Some((book.with_id(&edit.sheet_id)?, edit.area()))).collect();
        let mut grids = grid::read(&book, &areas).await?.into_iter();
        let measure = |edit: &CellsEdit| {
            let (sheet, grid) = (book.with_id(&edit.sheet_id)?, grids.next()?);
            let changed = edit.cells.iter().filter(|cell| !grid.at(cell.at).holds_the_same(&cell.before));
            let cells = changed.map(|cell| CellEdit { after: grid.at(cell.at).clone(), ..cell.clone() }).collect();
            let landed = CellsEdit {
                sheet_id: sheet.id.clone(),
                sheet_name: sheet.name.clone(),
                cells,
                restores: edit.restores,
            };
            Some(Found { landed, target: (book.batch.clone(), sheet.clone()) })
        };
        Ok(edits.iter().map(measure).collect())
    }

    async fn stage(&self, writes: Vec<(CellsEdit, Self::Target)>) -> Result<Commit> {
        let Some(batch) = writes.first().map(|(_, (batch, _))| batch.clone()) else {
            return Ok(Box::pin(async { Ok(()) }));
        };
        let loads = writes.iter().map(|(edit, (_, sheet))| sheet.range(edit.area()).load(Range::ROW_HIDDEN));
        let hidden = batch.read(loads.collect::<Vec<_>>()).await?;
        let has_formulas = writes
            .iter()
            .flat_map(|(edit, _)| &edit.cells)
            .any(|cell| matches!(cell.after.content, Content::Formula(_)));
        let commit = batch.commit(move || {
            for ((edit, (_, sheet)), hidden) in writes.iter().zip(hidden) {
                let setters = [Range::set_number_format, Range::set_formulas, Range::set_number_format];
                for (pass, set) in edit.passes().iter().zip(setters) {
                    // An array that spans filtered rows lands in the wrong ones (office-js #224).
                    for (area, values) in blocks(pass, hidden != Some(false)) {
                        set(&sheet.range(area), &values);
                    }
                }
            }
        });
        let advice = "If Excel refused an argument, a formula is probably not valid. Use English names and commas.";
        Ok(Box::pin(async move {
            commit.await.map_err(|failure| if has_formulas { failure.advise(advice) } else { failure })
        }))
    }
}

/// The values as rectangles, in which `null` leaves a cell alone.
fn blocks(values: &BTreeMap<Position, Value>, row_by_row: bool) -> Vec<(Area, Vec<Vec<Value>>)> {
    let positions: Vec<Position> = values.keys().copied().collect();
    let areas = positions
        .chunk_by(|a, b| !row_by_row || a.row == b.row)
        .filter_map(|chunk| Area::around(chunk.iter().copied()));
    let block = |area: Area| {
        let cells: Vec<Value> = area.positions().map(|at| values.get(&at).cloned().unwrap_or_default()).collect();
        (area, cells.chunks(area.width() as usize).map(<[Value]>::to_vec).collect())
    };
    areas.map(block).collect()
}
