//! Where the values of each column have gone by themselves, and so which columns have moved apart.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::line_map::LineMap;
use super::snapshot::row_key;
use super::{Key, Snapshot};
use crate::model::a1::Position;
use crate::model::band::Axis;

/// So many cells of one column must have moved by themselves, for it not to be taken as typing.
const MIN_DISPLACED_CELLS: usize = 3;

#[derive(Default)]
pub(super) struct Column {
    /// The earlier cells, by their row.
    pub cells: Vec<(u32, Key)>,
    now_count: usize,
    /// The row then and now of each value that the column has just once.
    pub moves: HashMap<u32, u32>,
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
    pub fn count_unexplained(&self, number: u32, map: &LineMap, now: &Snapshot) -> usize {
        let is_kept = |(row, key): &&(u32, Key)| {
            let to = map.line(*row).found();
            to.is_some_and(|row| now.key(Position { row, column: number }) == Some(*key))
        };
        let kept = self.cells.iter().filter(is_kept).count();
        (self.cells.len() + self.now_count).saturating_sub(2 * kept)
    }
}

pub(super) fn columns(then: &Snapshot, now: &Snapshot) -> BTreeMap<u32, Column> {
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

pub(super) struct StripStart {
    pub column: u32,
    /// The columns from this one on touch neither this strip's table nor the one before it.
    pub disputed_from: u32,
}

/// A strip starts where a column's values have gone to other rows than those to its left.
pub(super) fn strip_starts(columns: &BTreeMap<u32, Column>) -> Vec<StripStart> {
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
