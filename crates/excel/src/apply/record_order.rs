//! The way back from an edit that changed the order of records, such as a sort.
//!
//! The records that are left go back to their earlier order, in the rows that they have between them
//! now. Each takes along what has since been typed in it or beside it. Rows that were added stay put.

use std::collections::{BTreeSet, HashMap, HashSet};

use deskhand_base::Result;
use deskhand_base::changes::{BeforeAfter, Fact, Keep};

use super::reversal::{ChangeBack, Reverser, WayBack};
use crate::edit::places::{Aspects, CellMove, Key, Route, SheetMap, Spot};
use crate::edit::{
    CellContents, CellFormat, CellFormats, ChangeKind, Delta, FormatProperty, Patch, PatchBuilder,
    RowMoves, SheetChange, WorkbookEdit,
};
use crate::model::a1::{Area, Position, ROWS};
use crate::model::band::Axis;
use crate::model::cell::Cell;
use crate::model::grid::Grid;
use crate::model::sorting::sort_by_key;
use crate::plan::{row_move_effects, undo_losses};
use crate::read::cells::{self, Detail};
use crate::read::{Sheet, patches};

/// One record, by its rows.
#[derive(Clone, Copy)]
struct Record {
    /// Where the edit found it, and where it left it.
    before: u32,
    after: u32,
    /// Where it is, and where it is to go.
    now: u32,
    goal: u32,
    was_blank: bool,
    /// Whether the edit left its row blank, as it does for a record that it removes.
    is_blank: bool,
}

struct Reordering<'a> {
    reverser: &'a Reverser<'a>,
    made: &'a WorkbookEdit,
    route: &'a Route,
    /// The cells that the edit moved, and those of its changes that are about them.
    area: Area,
    moved: Vec<&'a SheetChange>,
}

/// `frame` is the way back without its changes, on the present sheet.
pub async fn reversal(
    reverser: &Reverser<'_>,
    made: &WorkbookEdit,
    moves: &RowMoves,
    mut frame: WorkbookEdit,
) -> Result<WayBack> {
    let (moved, others): (Vec<_>, Vec<_>) =
        made.changes.iter().partition(|change| moves.takes_along(change));
    let route = reverser.map.route(&made.sheet);
    let reordering = Reordering { reverser, made, route, area: moves.area, moved };
    let mut back = reverser.changes(made, others.into_iter()).await?;
    let Some(columns) = reordering.columns() else { return Ok(WayBack::missing(made)) };
    let Some(mut records) = reordering.records(moves, &columns, &mut back) else {
        return Ok(WayBack::missing(made));
    };
    reordering.order(&mut records, &mut back);
    let Some(present) = reordering.present_area(&records, &columns) else {
        return Ok(back.into_way_back(WorkbookEdit { moves: None, ..frame }));
    };

    let mut sources = Vec::from_iter(0..present.height());
    for record in &records {
        sources[(record.goal - present.first.row) as usize] = record.now - present.first.row;
    }
    let Some(way) = RowMoves::new(present, sources) else { return Ok(WayBack::missing(made)) };
    let sheet = reverser.request.assume_sheet(&frame.sheet);
    let layout = Layout {
        way: &way,
        records: records.iter().map(|record| (record.goal, *record)).collect(),
        earlier_columns: columns.iter().map(|(then, now)| (*now, *then)).collect(),
    };
    let mut remarks = Vec::new();
    match reordering.formats(&sheet, &layout).await? {
        Some(formats) => back.writes.extend(formats),
        None => remarks.push("Fonts and fills stay in their rows.".to_owned()),
    }
    match reordering.exact_inverse(&sheet, &layout).await? {
        Some(contents) => back.writes.extend(contents),
        None => {
            let now = read_grid(&sheet, present).await?;
            let has_rich_value =
                |row: Area| row.positions().any(|at| now.at(at).content.is_rich_value());
            if way.rows().any(|(from, to)| from != to && has_rich_value(present.row(from))) {
                remarks.push(format!("In the rows that move, {}.", undo_losses::RICH_VALUES));
            }
            reordering.contents(&sheet, moves, &layout, &now, &mut back);
        }
    }
    frame.area = Some(present);
    frame.moves = Some(way);
    Ok(WayBack { remarks, ..back.into_way_back(frame) })
}

async fn read_grid(sheet: &Sheet, area: Area) -> Result<Grid> {
    let mut all = Vec::new();
    for piece in cells::pieces(sheet, area) {
        all.extend(cells::grid(sheet, piece, Detail::Values).await?.cells);
    }
    Ok(Grid { area, cells: all })
}

/// Where everything is to go.
struct Layout<'a> {
    way: &'a RowMoves,
    /// The records, by their goal.
    records: HashMap<u32, Record>,
    /// The column that each of the present ones was, if it is of the edit's area.
    earlier_columns: HashMap<u32, u32>,
}

/// A cell of a record, as the edit found it and as it left it.
struct Earlier {
    record: Record,
    before: Position,
    after: Position,
}

impl Layout<'_> {
    /// Where the cell is that is to go to `goal`.
    fn source(&self, goal: Position) -> Position {
        Position { row: self.records.get(&goal.row).map_or(goal.row, |record| record.now), ..goal }
    }

    fn earlier(&self, goal: Position) -> Option<Earlier> {
        let record = *self.records.get(&goal.row)?;
        let column = *self.earlier_columns.get(&goal.column)?;
        let [before, after] = [record.before, record.after].map(|row| Position { row, column });
        Some(Earlier { record, before, after })
    }
}

impl Reordering<'_> {
    fn patches(&self) -> impl Iterator<Item = &Patch<CellContents>> {
        self.moved.iter().filter_map(|change| change.contents())
    }

    /// What each cell of the area held before the edit and after it, row by row.
    fn recorded(&self) -> Vec<BeforeAfter<Cell>> {
        let mut recorded = vec![BeforeAfter::default(); self.area.cell_count() as usize];
        let mut formats = Vec::new();
        for Delta { at, before, after } in self.patches().flat_map(Patch::deltas) {
            // A million cells would not fit if each had its own copy of its format.
            recorded[self.area.index(at)] = BeforeAfter::new(before, after)
                .map(|cell| Cell::new(cell.content, cells::intern(&mut formats, &cell.format)));
        }
        recorded
    }

    /// The edit's own patches in reverse, if nobody has touched its records. They need not be held
    /// in memory.
    async fn exact_inverse(
        &self,
        sheet: &Sheet,
        layout: &Layout<'_>,
    ) -> Result<Option<Vec<SheetChange>>> {
        let mut is_untouched = layout.way.area == self.area && self.goes_straight_back(layout);
        let mut inverses = Vec::new();
        for patch in self.patches() {
            if is_untouched {
                patches::visit(patch, sheet, &mut |cell, now| is_untouched &= cell.after == *now)
                    .await?;
            }
            inverses.push(SheetChange::new(sheet.reference(), patch.inverse()));
        }
        Ok((is_untouched && self.reverser.map.is_still()).then_some(inverses))
    }

    /// Whether each record goes to the very row in which the edit found it.
    fn goes_straight_back(&self, layout: &Layout) -> bool {
        self.route.is_still() && layout.records.values().all(|record| record.goal == record.before)
    }

    /// Each column that is left, then and now, unless one is unclear.
    fn columns(&self) -> Option<Vec<(u32, u32)>> {
        let mut columns = Vec::new();
        for column in self.area.first.column..=self.area.last.column {
            match self.route.line(Axis::Columns, column, None) {
                Spot::Unclear => return None,
                spot => columns.extend(spot.found().map(|now| (column, now))),
            }
        }
        Some(columns)
    }

    /// The records that are left, unless their cells have been torn apart.
    fn records(
        &self,
        moves: &RowMoves,
        columns: &[(u32, u32)],
        back: &mut ChangeBack,
    ) -> Option<Vec<Record>> {
        let Some(&(first_column, _)) = columns.first() else { return Some(Vec::new()) };
        let as_left = &self.route.ends.then;
        let outlines = self.patches().flat_map(Patch::outlines);
        let runs = outlines.flat_map(|outline| outline.sides.before.filled);
        let were_filled: HashSet<u32> = runs.flat_map(|run| run.first.row..=run.last.row).collect();
        let mut records = Vec::new();
        let mut homeless = Vec::new();
        let mut unclear = None;
        for (before, after) in moves.rows() {
            let spot = self.route.line(Axis::Rows, after, Some(first_column));
            let now = spot.found().unwrap_or_default();
            let record = Record {
                before,
                after,
                now,
                goal: now,
                was_blank: !were_filled.contains(&before),
                is_blank: as_left.keys_across(self.area, after).next().is_none(),
            };
            let is_together = |(column, to): &(u32, u32)| {
                let found = self.route.cell(Position { row: after, column: *column }).found();
                found.is_none_or(|found| found == Position { row: now, column: *to })
            };
            match spot.found() {
                _ if record.is_blank && !record.was_blank && !self.is_free(now, columns) => {
                    homeless.push(record);
                }
                Some(_) if !record.is_blank && !columns.iter().all(is_together) => return None,
                Some(_) => records.push(record),
                None if spot == Spot::Unclear => {
                    unclear =
                        Some(Area::grown(unclear, Position { row: after, column: first_column }))
                }
                None => {}
            }
        }
        back.missing.extend(unclear.map(|area: Area| area.on(&self.made.sheet.name)));
        self.find_room(homeless, columns, &mut records, back);
        Some(records)
    }

    /// Whether a row is blank in these columns, or will be once the writes that go first are undone.
    fn is_free(&self, row: u32, columns: &[(u32, u32)]) -> bool {
        let ends = &self.route.ends;
        let is_blank = |(_, column): &(u32, u32)| {
            let at = Position { row, column: *column };
            ends.now.key(at).is_none() || (Aspects::CONTENT - ends.rewritten(at)).is_empty()
        };
        (1..=ROWS).contains(&row) && ends.now.covers(row) && columns.iter().all(is_blank)
    }

    /// A record that was removed needs a row again. If the one that it left has been taken, the first
    /// free one under the others will do.
    fn find_room(
        &self,
        homeless: Vec<Record>,
        columns: &[(u32, u32)],
        records: &mut Vec<Record>,
        back: &mut ChangeBack,
    ) {
        let mut row =
            records.iter().map(|record| record.now).max().unwrap_or(self.area.first.row - 1);
        let limit = self.route.ends.now.height().max(row) + homeless.len() as u32;
        for record in homeless {
            match (row + 1..=limit).find(|row| self.is_free(*row, columns)) {
                Some(free) => {
                    row = free;
                    records.push(Record { now: row, goal: row, ..record });
                }
                None => back.missing.push(self.area.row(record.before).on(&self.made.sheet.name)),
            }
        }
    }

    /// Gives each record its goal. An order that the user has made since is theirs.
    fn order(&self, records: &mut [Record], back: &mut ChangeBack) {
        sort_by_key(records, |record| record.now);
        let rows = Vec::from_iter(records.iter().map(|record| record.now));
        let kept = || records.iter().filter(|record| !record.was_blank && !record.is_blank);
        let is_theirs = self.route.stays_reordered()
            && !kept().is_sorted_by_key(|record| record.after)
            && !kept().is_sorted_by_key(|record| record.before);
        let mut by_before = Vec::from_iter(kept().copied());
        sort_by_key(&mut by_before, |record| record.before);
        let is_clash = is_theirs && !by_before.is_sorted_by_key(|record| record.after);
        if is_clash {
            back.facts.push(Fact {
                what: "Order of the rows".to_owned(),
                before: "as you arranged them".to_owned(),
                after: "as they were before".to_owned(),
            });
        }
        if is_theirs && !(is_clash && self.reverser.keep == Keep::Ours) {
            sort_by_key(records, |record| record.was_blank && !record.is_blank);
        } else {
            sort_by_key(records, |record| record.before);
        }
        for (record, row) in records.iter_mut().zip(rows) {
            record.goal = row;
        }
    }

    /// The rows of the records, in their columns and in those that have been filled beside them.
    fn present_area(&self, records: &[Record], columns: &[(u32, u32)]) -> Option<Area> {
        let rows = records.iter().map(|record| record.now);
        let own = columns.iter().map(|(_, now)| *now);
        let area = Area::new(rows.clone().min()?, own.clone().min()?, rows.max()?, own.max()?);
        let ends = &self.route.ends;
        let mut filled = BTreeSet::new();
        let mut left_behind = HashSet::new();
        for record in records
            .iter()
            .filter(|record| record.before != record.after || record.now != record.goal)
        {
            filled.extend(ends.now.row(record.now).iter().map(|(column, _)| *column));
            left_behind.extend(ends.then.row(record.after).iter().map(|(column, _)| *column));
        }
        let moved = |column: u32| self.route.line(Axis::Columns, column, None).found();
        let left_behind: HashSet<u32> = left_behind.into_iter().filter_map(moved).collect();
        let reach = |edge: u32, outwards: Vec<u32>| {
            let mut reach = edge;
            for block in outwards.chunk_by(|one, next| one.abs_diff(*next) == 1) {
                let new = block.iter().take_while(|column| !left_behind.contains(column)).count();
                let is_adjacent = block[0].abs_diff(reach) == 1;
                // Several columns that stand apart are a table of their own.
                if new > 0 && (is_adjacent || block.len() == 1) {
                    reach = block[new - 1];
                }
                if reach != block[block.len() - 1] {
                    break;
                }
            }
            reach
        };
        let Area { first, last } = area;
        let left = reach(first.column, filled.range(..first.column).rev().copied().collect());
        let right = reach(last.column, filled.range(last.column + 1..).copied().collect());
        Some(Area::new(first.row, left, last.row, right))
    }

    fn contents(
        &self,
        sheet: &Sheet,
        moves: &RowMoves,
        layout: &Layout,
        now: &Grid,
        back: &mut ChangeBack,
    ) {
        let Reverser { map, keep, .. } = self.reverser;
        let home = &self.made.sheet;
        let present = sheet.reference();
        let step = |moves| vec![SheetMap::of_moves(moves, &|_, _| false)];
        let onward = map.onward(&present, Route::default().extended(Vec::new(), step(layout.way)));
        let recorded = self.recorded();
        let round_trip = match self.goes_straight_back(layout) {
            true => map.clone(),
            false => {
                map.clone().with_route(home, self.route.extended(step(moves), step(layout.way)))
            }
        };
        let mut writes = PatchBuilder::restoring(CellContents);
        let mut clashes = Vec::new();
        for (goal, there) in now.iter() {
            let source = layout.source(goal);
            let cell = now.at(source);
            let theirs = CellMove { map: &onward, home: &present, from: source, to: goal };
            let carried = || Cell::new(theirs.moved(&cell.content), cell.format.clone());
            let Some(earlier) = layout.earlier(goal) else {
                let is_moved = layout.records.contains_key(&goal.row);
                writes.push(goal, there.clone(), if is_moved { carried() } else { there.clone() });
                continue;
            };
            let before = &recorded[self.area.index(earlier.before)].before;
            let after = &recorded[self.area.index(earlier.after)].after;
            let since = CellMove { map, home, from: earlier.after, to: source };
            let restored = || {
                let moved = CellMove { map: &round_trip, home, from: earlier.before, to: goal };
                let is_reformatted = cell.format != after.format && !earlier.record.is_blank;
                let format = if is_reformatted { &cell.format } else { &before.format };
                Cell::new(moved.moved(&before.content), format.clone())
            };
            let is_ours = since.rewriting(&after.content, &cell.content).is_some();
            let key = Key::of(&before.content);
            let is_clash =
                !is_ours && key != Key::of(&after.content) && key != Key::of(&cell.content);
            if is_clash && !(Aspects::CONTENT - self.route.ends.rewritten(source)).is_empty() {
                clashes.push(Delta { at: source, before: cell.clone(), after: restored() });
            }
            let is_restored = is_ours || (is_clash && *keep == Keep::Ours);
            writes.push(goal, there.clone(), if is_restored { restored() } else { carried() });
        }
        back.writes.push(SheetChange::new(present.clone(), writes.finish()));
        if !clashes.is_empty() {
            sort_by_key(&mut clashes, |cell| cell.at);
            let mut patch = PatchBuilder::new(CellContents);
            clashes.into_iter().for_each(|cell| patch.push(cell.at, cell.before, cell.after));
            back.clashes.push(SheetChange::new(present, patch.finish()));
        }
    }

    /// The patches that take formatting along, or `None` if that is too much to read.
    async fn formats(
        &self,
        sheet: &Sheet,
        layout: &Layout<'_>,
    ) -> Result<Option<Vec<SheetChange>>> {
        let area = layout.way.area;
        let mut layer = CellFormats { properties: FormatProperty::MOVED_BY_SORT.to_vec() };
        let mut recorded: HashMap<Position, Delta<CellFormat>> = HashMap::new();
        for change in &self.moved {
            if let ChangeKind::Formats(patch) = &change.kind {
                layer = patch.layer.clone();
                recorded.extend(patch.deltas().map(|cell| (cell.at, cell)));
            }
        }
        let Some(uneven) = row_move_effects::unevenly_formatted(sheet, area).await? else {
            return Ok(None);
        };
        let earlier: HashSet<u32> = recorded.keys().map(|at| at.column).collect();
        let is_wanted = |column: &u32| {
            uneven.iter().any(|part| Axis::Columns.band(*part).contains(*column))
                || layout.earlier_columns.get(column).is_some_and(|then| earlier.contains(then))
        };
        let columns = Vec::from_iter((area.first.column..=area.last.column).filter(is_wanted));
        let mut changes = Vec::new();
        for part in Axis::Columns.bands(&columns).filter_map(|band| band.area().intersection(area))
        {
            let now = patches::watch(layer.clone(), sheet, part).await?;
            let now = Vec::from_iter(now.deltas().map(|cell| cell.before));
            let mut writes = PatchBuilder::restoring(layer.clone());
            for (goal, there) in part.positions().zip(&now) {
                let carried = &now[part.index(layout.source(goal))];
                let format = layout.earlier(goal).and_then(|Earlier { record, before, after }| {
                    let comes_or_goes = record.was_blank != record.is_blank;
                    let is_as_left =
                        recorded.get(&after).is_some_and(|cell| cell.after == *carried);
                    match recorded.get(&before) {
                        Some(cell) if comes_or_goes || is_as_left => Some(&cell.before),
                        // A format that was not recorded has stayed in the row.
                        None if comes_or_goes => {
                            let at =
                                self.route.cell(before).found().filter(|at| part.contains(*at))?;
                            Some(&now[part.index(at)])
                        }
                        _ => None,
                    }
                });
                writes.push(goal, there.clone(), format.unwrap_or(carried).clone());
            }
            changes.push(SheetChange::new(sheet.reference(), writes.finish()));
        }
        Ok(Some(changes))
    }
}
