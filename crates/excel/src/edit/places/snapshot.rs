//! What some rows of a sheet held at one moment, as a hash for each filled cell.

use std::cmp::Ordering;
use std::collections::{BTreeMap, HashMap};
use std::mem;

use deskhand_base::hash::Fnv1a;
use serde_json::Value;

use crate::edit::{BandShift, CellContents, Patch, WorkbookEdit};
use crate::model::a1::{Area, COLUMNS, Position};
use crate::model::band::{Axis, Band};
use crate::model::cell::Content;
use crate::model::formula::{self, Part};
use crate::model::grid::Grid;
use crate::model::workbook::SheetRef;

/// The hash of what is entered in a cell. That of a formula leaves out its references and its
/// result, which change without anybody touching the cell. Keys are stored, so they must stay the
/// same in every release.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Key {
    pub hash: u32,
}

impl Key {
    pub fn of(content: &Content) -> Option<Self> {
        match content {
            Content::Number(number) => Some(Self::of_number(*number)),
            Content::Bool(value) => Some(Self::tagged(b'b', &[u8::from(*value)])),
            other => Self::of_text(other.as_str()),
        }
    }

    /// The key of a value of `Range.formulas`.
    pub fn of_entered(value: &Value) -> Option<Self> {
        match value {
            Value::Number(number) => number.as_f64().map(Self::of_number),
            Value::Bool(value) => Self::of(&Content::Bool(*value)),
            other => Self::of_text(other.as_str()?),
        }
    }

    /// Hashing the bits of small numbers would give many of them the same key.
    fn of_number(number: f64) -> Self {
        Self::tagged(b'n', Value::from(number).to_string().as_bytes())
    }

    fn of_text(text: &str) -> Option<Self> {
        if !text.starts_with('=') {
            return (!text.is_empty()).then(|| Self::tagged(b't', text.as_bytes()));
        }
        let mut hash = Fnv1a::default();
        for part in formula::parts(text) {
            hash.add(if let Part::Text(text) = part { text } else { "\0" }.bytes());
        }
        Some(Self { hash: hash.value() })
    }

    fn tagged(tag: u8, bytes: &[u8]) -> Self {
        Self { hash: Fnv1a::of([tag].iter().chain(bytes).copied()) }
    }
}

/// The filled cells of a row, by their column, from left to right.
pub type Row = Vec<(u32, Key)>;

#[derive(Clone, Default, PartialEq)]
pub struct Snapshot {
    /// All cells of the sheet that have values, also outside the windows.
    pub used: Option<Area>,
    /// The rows that were read, or `None` if that is all of them.
    pub windows: Option<Vec<Band>>,
    /// The last column that was read.
    pub width: u32,
    /// The rows that are not blank, by their number.
    pub rows: BTreeMap<u32, Row>,
}

impl Snapshot {
    /// Of a sheet whose values lie in `used`, from the top left corner of that.
    pub fn of_corner(corner: &Grid, used: Area) -> Self {
        let Position { row: last, column: width } = corner.area.last;
        let windows =
            (last < used.last.row).then(|| vec![Band { axis: Axis::Rows, first: 1, last }]);
        let width = if width < used.last.column { width } else { COLUMNS };
        let mut snapshot = Self { used: Some(used), windows, width, ..Self::default() };
        corner.iter().for_each(|(at, cell)| snapshot.set(at, Key::of(&cell.content)));
        snapshot
    }

    pub fn is_whole(&self) -> bool {
        self.windows.is_none()
    }

    pub fn covers(&self, row: u32) -> bool {
        self.windows.as_ref().is_none_or(|windows| is_in(windows, row))
    }

    pub fn rows_read(&self) -> Vec<Band> {
        self.windows.clone().unwrap_or_else(|| vec![Axis::Rows.band(Area::ALL)])
    }

    pub fn covers_all(&self, windows: &[Band]) -> bool {
        let read = self.rows_read();
        let is_read = |window: &Band| read.iter().any(|own| own.area().covers(window.area()));
        windows.iter().all(is_read)
    }

    pub fn row(&self, number: u32) -> &[(u32, Key)] {
        self.rows.get(&number).map_or(&[], Vec::as_slice)
    }

    pub fn key(&self, at: Position) -> Option<Key> {
        let row = self.row(at.row);
        let index = row.binary_search_by_key(&at.column, |(column, _)| *column).ok()?;
        Some(row[index].1)
    }

    pub fn cells(&self) -> impl Iterator<Item = (Position, Key)> {
        self.rows.iter().flat_map(|(&row, cells)| {
            cells.iter().map(move |&(column, key)| (Position { row, column }, key))
        })
    }

    pub fn cell_count(&self) -> usize {
        self.rows.values().map(Vec::len).sum()
    }

    /// The number of the last row that has values.
    pub fn height(&self) -> u32 {
        self.used.map_or(0, |used| used.last.row)
    }

    /// The keys of a row in the columns of `area`.
    pub fn keys_across(&self, area: Area, row: u32) -> impl Iterator<Item = (u32, Key)> {
        let columns = Axis::Columns.band(area);
        self.row(row).iter().copied().filter(move |(column, _)| columns.contains(*column))
    }

    /// Only the rows in `windows`. If those hold all values, it still counts as whole.
    pub fn within(&self, windows: &[Band]) -> Self {
        let rows = self.rows.iter().filter(|(row, _)| is_in(windows, **row));
        let rows: BTreeMap<u32, Row> = rows.map(|(row, cells)| (*row, cells.clone())).collect();
        let is_whole = self.is_whole() && rows.len() == self.rows.len();
        let mut kept = Vec::new();
        for read in self.rows_read() {
            let parts = windows.iter().filter_map(|window| read.area().intersection(window.area()));
            kept.extend(parts.map(|part| Axis::Rows.band(part)));
        }
        Self { rows, windows: (!is_whole).then_some(kept), ..*self }
    }

    pub fn up_to_column(&self, width: u32) -> Self {
        let mut cut = Self { width, ..self.clone() };
        cut.rows.values_mut().for_each(|row| row.retain(|(column, _)| *column <= width));
        cut.rows.retain(|_, row| !row.is_empty());
        cut
    }

    /// How it looks once the edits are made on `sheet`.
    pub fn with(&self, edits: &[WorkbookEdit], sheet: &SheetRef) -> Self {
        let mut changed = self.clone();
        for edit in edits.iter().filter(|edit| !edit.adds_or_deletes_sheet()) {
            if let Some(shift) = &edit.shift {
                if edit.sheet.id == sheet.id {
                    changed.shift(shift);
                }
                if !shift.is_insertion {
                    continue;
                }
            }
            let on_sheet = edit.changes.iter().filter(|change| change.sheet.id == sheet.id);
            for patch in on_sheet.filter_map(|change| change.contents()) {
                changed.enter(patch);
            }
        }
        changed
    }

    fn enter(&mut self, patch: &Patch<CellContents>) {
        let windows = self.rows_read();
        let is_read = |area: Area| windows.iter().any(|window| window.area().overlaps(area));
        for delta in patch.deltas_where(is_read) {
            self.set(delta.at, Key::of(&delta.after.content));
        }
        if !patch.areas().into_iter().all(is_read) {
            let filled = patch.outlines().flat_map(|outline| outline.sides.after.filled);
            self.used = filled.chain(self.used).reduce(Area::union);
        }
    }

    fn set(&mut self, at: Position, key: Option<Key>) {
        if key.is_some() {
            self.used = Some(Area::grown(self.used, at));
        }
        if !self.covers(at.row) || at.column > self.width {
            return;
        }
        let row = self.rows.entry(at.row).or_default();
        match (row.binary_search_by_key(&at.column, |(column, _)| *column), key) {
            (Ok(index), Some(key)) => row[index].1 = key,
            (Ok(index), None) => _ = row.remove(index),
            (Err(index), Some(key)) => row.insert(index, (at.column, key)),
            (Err(_), None) => {}
        }
        if row.is_empty() {
            self.rows.remove(&at.row);
        }
    }

    pub fn shift(&mut self, shift: &BandShift) {
        for (row, cells) in mem::take(&mut self.rows) {
            for (column, key) in cells {
                if let Some(at) = shift.moved(Position { row, column }) {
                    self.rows.entry(at.row).or_default().push((at.column, key));
                }
            }
        }
        self.used = self.used.and_then(|used| shift.moved_area(used));
        if let Some(windows) = &mut self.windows {
            let areas = windows.iter().filter_map(|window| shift.moved_area(window.area()));
            *windows = areas.map(|area| Axis::Rows.band(area)).collect();
        }
    }

    /// The number of cells by which the two differ where both were read, and of the rows by which
    /// one sheet is longer.
    pub fn distance(&self, other: &Self) -> usize {
        let lacking = |one: &Self, other: &Self| {
            let is_read = |at: &Position| other.covers(at.row) && at.column <= other.width;
            one.cells().filter(|(at, key)| is_read(at) && other.key(*at) != Some(*key)).count()
        };
        // A whole snapshot has the rows themselves, and clearing cells leaves `used` too large.
        let is_whole = self.is_whole() && other.is_whole();
        let rows = if is_whole { 0 } else { self.height().abs_diff(other.height()) };
        lacking(self, other) + lacking(other, self) + rows as usize
    }

    /// Whether each of its cells is as in `one` or as in `other`, where those were read.
    pub fn is_between(&self, one: &Self, other: &Self) -> bool {
        let is_either = |(at, _): (Position, Key)| {
            !one.covers(at.row) || [one.key(at), other.key(at)].contains(&self.key(at))
        };
        self.cells().chain(one.cells()).all(is_either)
    }

    /// Whether its rows, in any order, are more like those of `one` (`Less`) or those of `other`.
    pub fn leaning(&self, one: &Self, other: &Self) -> Ordering {
        let mut counts: HashMap<Key, [usize; 3]> = HashMap::new();
        for (index, snapshot) in [self, one, other].into_iter().enumerate() {
            for row in snapshot.rows.values() {
                counts.entry(row_key(row)).or_default()[index] += 1;
            }
        }
        let distance = |index: usize| -> usize {
            counts.values().map(|counts| counts[0].abs_diff(counts[index])).sum()
        };
        distance(1).cmp(&distance(2))
    }
}

/// `windows` are in ascending order.
fn is_in(windows: &[Band], row: u32) -> bool {
    let index = windows.partition_point(|window| window.last < row);
    windows.get(index).is_some_and(|window| window.contains(row))
}

/// A hash of all the cells of a row, whichever columns they are in.
pub(super) fn row_key(row: &[(u32, Key)]) -> Key {
    Key { hash: Fnv1a::of(row.iter().flat_map(|(_, key)| key.hash.to_le_bytes())) }
}
