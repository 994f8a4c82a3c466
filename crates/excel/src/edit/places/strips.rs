//! Mapping rows where not all columns moved together, as when one of two tables side by side is
//! sorted. A *strip* is the columns that share one map of rows.

use std::cell::LazyCell;
use std::cmp::Ordering;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::RangeInclusive;

use deskhand_base::places::Line;

use super::align::{Hints, Lines, align};
use super::line_map::{LineMap, Order};
use super::snapshot::row_key;
use super::{Key, Snapshot};
use crate::model::a1::{Area, COLUMNS, Position};
use crate::model::band::{Axis, Band};

/// So many cells of one column must have moved by themselves, for it not to be taken as typing.
const MIN_DISPLACED_CELLS: usize = 3;

pub(super) struct Strips {
    pub maps: Vec<LineMap>,
    /// The index of the map of each column from the first. Further ones are like the last.
    pub by_column: Vec<usize>,
    /// The index of the map that most cells follow, which stands for whole rows.
    pub main: usize,
}

impl Strips {
    pub fn one(rows: LineMap) -> Self {
        Self { maps: vec![rows], by_column: Vec::new(), main: 0 }
    }

    pub fn of_column(&self, column: u32) -> &LineMap {
        let index = self.by_column.get(column as usize - 1).or(self.by_column.last());
        &self.maps[index.copied().unwrap_or(self.main)]
    }

    pub fn of_whole_rows(&self) -> &LineMap {
        &self.maps[self.main]
    }

    /// The cells of both snapshots are in the same columns.
    pub fn between(then: &Snapshot, now: &Snapshot, hints: Hints) -> Self {
        let columns = columns(then, now);
        let mut strips = Self { maps: Vec::new(), by_column: Vec::new(), main: 0 };
        let starts = strip_starts(&columns);
        let last_column = columns.keys().next_back().copied().unwrap_or(1);
        for (index, start) in starts.iter().enumerate() {
            let next = starts.get(index + 1);
            let own = start.column..=next.map_or(COLUMNS, |next| next.disputed_from - 1);
            let (old, mut new) = (lines(then, own.clone()), lines(now, own.clone()));
            for (from, to) in lone_values(then, now, &columns, own) {
                new.extend(old.get(&from).map(|line| (to, *line)));
            }
            strips.maps.push(align(&old, &new, hints));
            let end = next.map_or(last_column, |next| next.column - 1);
            strips.by_column.resize(end as usize, index);
        }
        for (index, start) in starts.iter().enumerate().skip(1) {
            let disputed = columns.range(start.disputed_from..start.column);
            let numbers = Vec::from_iter(disputed.map(|(number, _)| *number));
            for band in Axis::Columns.bands(&numbers) {
                strips.settle(band, index, &columns, now, hints);
            }
        }
        strips.reassign(&columns, now);
        let mut cell_counts = vec![0; strips.maps.len()];
        for (&number, column) in &columns {
            cell_counts[strips.by_column[number as usize - 1]] += column.cells.len();
        }
        strips.main = (0..cell_counts.len()).rev().max_by_key(|&at| cell_counts[at]).unwrap_or(0);
        strips
    }

    /// Gives columns that stand apart between the strip `right` and the one before it to the strip
    /// that explains them better. If neither does, their rows are known only where both agree.
    fn settle(
        &mut self,
        band: Band,
        right: usize,
        columns: &BTreeMap<u32, Column>,
        now: &Snapshot,
        hints: Hints,
    ) {
        let own = || columns.range(band.first..=band.last);
        let (left_map, right_map) = (&self.maps[right - 1], &self.maps[right]);
        let unexplained = |map| -> usize {
            own().map(|(number, column)| column.count_unexplained(*number, map, now)).sum()
        };
        let rows = Vec::from_iter(own().flat_map(|(_, it)| &it.cells).map(|(row, _)| *row));
        let mut disputed = rows.iter().filter(|row| left_map.line(**row) != right_map.line(**row));
        let first = disputed.next().copied().unwrap_or(0);
        let index = match unexplained(left_map).cmp(&unexplained(right_map)) {
            Ordering::Less => right - 1,
            Ordering::Greater => right,
            Ordering::Equal if disputed.all(|row| (hints.are_interchangeable)(first, *row)) => {
                right - 1
            }
            Ordering::Equal => {
                self.maps.push(left_map.where_agreeing(right_map));
                self.maps.len() - 1
            }
        };
        self.by_column[band.first as usize - 1..band.last as usize].fill(index);
    }

    /// A column of few or repeated values cannot tell by itself how it moved. It gets another map if
    /// that explains it far better than the one of its neighbours.
    fn reassign(&mut self, columns: &BTreeMap<u32, Column>, now: &Snapshot) {
        if self.maps.iter().all(LineMap::is_still) {
            return;
        }
        let own_count = self.maps.len();
        let sorted = self.maps.iter().filter(|map| map.order != Order::Kept);
        self.maps.extend(Vec::from_iter(sorted.map(LineMap::unsorted)));
        self.maps.push(LineMap::default());
        for (&number, column) in columns {
            let own = &mut self.by_column[number as usize - 1];
            let holds = |row, key| now.key(Position { row, column: number }) == Some(key);
            let is_misplaced = |(row, key): &&(u32, Key)| {
                self.maps[*own].line(*row).found().is_some_and(|row| !holds(row, *key))
            };
            let misplaced = column.cells.iter().filter(is_misplaced).count();
            let unexplained = |map| column.count_unexplained(number, map, now);
            if misplaced > 0
                && let Some((count, index)) = self.maps.iter().map(unexplained).zip(0..).min()
                && count * 3 < misplaced
            {
                *own = index;
            }
        }
        let used = self.by_column.iter().max().map_or(0, |last| last + 1);
        self.maps.truncate(used.max(own_count));
    }
}

fn lines(snapshot: &Snapshot, columns: RangeInclusive<u32>) -> Lines {
    let mut lines = Lines::new();
    for (&number, row) in &snapshot.rows {
        let cells = row.iter().filter(|(column, _)| columns.contains(column));
        let parts = cells.map(|(column, key)| u64::from(*column) << 32 | u64::from(key.hash));
        let line = Line::new(parts.map(u64::to_le_bytes));
        if !line.is_blank() {
            lines.insert(number, line);
        }
    }
    lines
}

/// The rows, then and now, that have a unique value and at one of those times nothing else. That is
/// too little for likeness to follow them through a sort. What was typed beside it, or cleared, has
/// to be no value of another row.
fn lone_values(
    then: &Snapshot,
    now: &Snapshot,
    columns: &BTreeMap<u32, Column>,
    strip: RangeInclusive<u32>,
) -> Vec<(u32, u32)> {
    let area = Area::new(1, *strip.start(), 1, *strip.end());
    let [then_cells, now_cells] = [then, now].map(|all| {
        LazyCell::new(move || {
            HashSet::<_>::from_iter(all.cells().map(|(at, key)| (at.column, key)))
        })
    });
    let moves = columns.range(strip).flat_map(|(_, column)| &column.moves);
    let is_lone = |&(from, to): &(u32, u32)| {
        let (old, new) = (|| then.keys_across(area, from), || now.keys_across(area, to));
        match (old().nth(1).is_some(), new().nth(1).is_some()) {
            (false, true) => new().filter(|cell| then_cells.contains(cell)).count() == 1,
            (true, false) => old().filter(|cell| now_cells.contains(cell)).count() == 1,
            _ => false,
        }
    };
    moves.map(|(from, to)| (*from, *to)).filter(is_lone).collect()
}

#[derive(Default)]
struct Column {
    /// The earlier cells, by their row.
    cells: Vec<(u32, Key)>,
    now_count: usize,
    /// The row then and now of each value that the column has just once.
    moves: HashMap<u32, u32>,
    /// For the first column of a table that has another beside it, the same of its whole records.
    record_moves: HashMap<u32, u32>,
    /// Whether most of its values are still somewhere in it.
    is_retained: bool,
}

impl Column {
    /// Whether a value from a row that `moves` lacks is in a row that they lead another one to.
    fn meets_another_record(&self, moves: &HashMap<u32, u32>) -> bool {
        let taken = HashSet::<&u32>::from_iter(moves.values());
        self.moves.iter().any(|(row, now)| !moves.contains_key(row) && taken.contains(now))
    }

    fn agrees_below(&self, last: u32, moves: &HashMap<u32, u32>) -> bool {
        self.moves.iter().any(|(row, now)| *row > last && moves.get(row) == Some(now))
    }

    /// How many of its cells, then and now, `map` does not join. `number` is the column's.
    fn count_unexplained(&self, number: u32, map: &LineMap, now: &Snapshot) -> usize {
        let is_kept = |(row, key): &&(u32, Key)| {
            let to = map.line(*row).found();
            to.is_some_and(|row| now.key(Position { row, column: number }) == Some(*key))
        };
        let kept = self.cells.iter().filter(is_kept).count();
        (self.cells.len() + self.now_count).saturating_sub(2 * kept)
    }
}

fn columns(then: &Snapshot, now: &Snapshot) -> BTreeMap<u32, Column> {
    let mut columns: BTreeMap<u32, Column> = BTreeMap::new();
    for (at, key) in then.cells() {
        columns.entry(at.column).or_default().cells.push((at.row, key));
    }
    let mut present: BTreeMap<u32, Vec<(u32, Key)>> = BTreeMap::new();
    for (at, key) in now.cells() {
        present.entry(at.column).or_default().push((at.row, key));
    }
    for (number, column) in &mut columns {
        let present = present.remove(number).unwrap_or_default();
        let retained;
        (column.moves, retained) = unique_moves(&column.cells, &present);
        column.now_count = present.len();
        column.is_retained = retained * 3 >= column.cells.len() * 2;
    }
    let numbers = Vec::from_iter(columns.keys().copied());
    let tables = Vec::from_iter(Axis::Columns.bands(&numbers));
    for table in tables.iter().filter(|table| tables.len() > 1 && table.count() > 1) {
        let [old, new] = [then, now].map(|snapshot| {
            let record = |&row: &u32| {
                let cells = Vec::from_iter(snapshot.keys_across(table.area(), row));
                (cells.len() > 1).then(|| (row, row_key(&cells)))
            };
            Vec::from_iter(snapshot.rows.keys().filter_map(record))
        });
        let first = columns.entry(table.first).or_default();
        first.record_moves = unique_moves(&old, &new).0;
        if !first.is_retained {
            first.moves.clear();
        }
        first.moves.extend(&first.record_moves);
        first.is_retained = true;
    }
    columns
}

/// The row then and now of each key that both have just once, and how many keys they share.
fn unique_moves(then: &[(u32, Key)], now: &[(u32, Key)]) -> (HashMap<u32, u32>, usize) {
    let [old, new] = [then, now].map(|cells| {
        let mut counts: HashMap<Key, (usize, u32)> = HashMap::new();
        for &(row, key) in cells {
            counts.entry(key).or_insert((0, row)).0 += 1;
        }
        counts
    });
    let (mut moves, mut shared) = (HashMap::new(), 0);
    for (key, &(count, row)) in &old {
        let Some(&(now_count, now_row)) = new.get(key) else { continue };
        shared += count.min(now_count);
        if (count, now_count) == (1, 1) {
            moves.insert(row, now_row);
        }
    }
    (moves, shared)
}

struct StripStart {
    column: u32,
    /// The columns from this one on touch neither this strip's table nor the one before it.
    disputed_from: u32,
}

/// A strip starts where a column's values have gone to other rows than those to its left.
fn strip_starts(columns: &BTreeMap<u32, Column>) -> Vec<StripStart> {
    let telling =
        columns.iter().filter(|(_, column)| column.is_retained && !column.moves.is_empty());
    let telling = Vec::from_iter(telling);
    let mut starts = vec![StripStart { column: 1, disputed_from: 1 }];
    let mut moves: HashMap<u32, u32> = HashMap::new();
    for (index, &(&number, column)) in telling.iter().enumerate() {
        let departs = |(row, now): &(&u32, &u32)| moves.get(row).is_some_and(|left| left != *now);
        let departures = Vec::from_iter(column.moves.iter().filter(departs));
        // A column that fits both sides, as one of repeated values may, goes with its own table.
        let differs = |other: &Column| {
            column.moves.iter().any(|(row, now)| other.moves.get(row).is_some_and(|to| to != now))
        };
        let mut earlier = telling[..index].iter().rev().filter(|_| !departures.is_empty());
        let previous = earlier.find(|(_, other)| differs(other)).map_or(number, |(at, _)| **at);
        let blank_before = (previous + 1..number).rev().find(|at| !columns.contains_key(at));
        let next = telling.get(index + 1).map(|(_, next)| &next.moves);
        let is_seconded =
            departures.iter().any(|(row, now)| next.is_some_and(|next| next.get(row) == Some(now)));
        // Typing hardly ever makes one whole record look as if it had moved.
        let is_torn = blank_before.is_some() && column.record_moves.iter().any(|it| departs(&it));
        let is_apart = match departures[..] {
            [_] if blank_before.is_some() => is_seconded || column.meets_another_record(&moves),
            // One record that differs above others that do not was copied in part, and not shifted.
            [(row, _)] => is_seconded && !column.agrees_below(*row, &moves),
            [(row, now), (other_row, other_now)] => {
                is_seconded || blank_before.is_some() || row + other_now == other_row + now
            }
            _ => departures.len() >= MIN_DISPLACED_CELLS,
        };
        if is_apart || is_torn {
            let column = blank_before.map_or(number, |blank| blank + 1);
            let last_start = starts.last().map_or(1, |start| start.column);
            let blank_after =
                (previous.max(last_start)..column).find(|at| !columns.contains_key(at));
            starts.push(StripStart { column, disputed_from: blank_after.unwrap_or(column) });
            moves.clear();
        }
        for (&row, &now) in &column.moves {
            moves.entry(row).or_insert(now);
        }
    }
    starts
}
