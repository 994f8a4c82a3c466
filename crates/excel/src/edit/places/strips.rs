//! Mapping rows where not all columns moved together, as when one of two tables side by side is
//! sorted. A *strip* is the columns that share one map of rows.

use std::cell::LazyCell;
use std::collections::{BTreeMap, HashSet};
use std::ops::RangeInclusive;

use deskhand_base::places::Line;

use super::align::{Hints, Lines, align};
use super::column_moves::{Column, columns, strip_starts};
use super::line_map::{LineMap, Order};
use super::{Key, Snapshot};
use crate::model::a1::{Area, COLUMNS, Position};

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
        let comparison = Comparison { then, now, columns: &columns, hints };
        let starts = strip_starts(&columns);
        let last_column = columns.keys().next_back().copied().unwrap_or(1);
        let mut spans = Vec::new();
        for (index, start) in starts.iter().enumerate() {
            let next = starts.get(index + 1);
            let span = start.column..=next.map_or(COLUMNS, |next| next.disputed_from - 1);
            strips.maps.push(comparison.map(span.clone()));
            spans.push(span);
            let end = next.map_or(last_column, |next| next.column - 1);
            strips.by_column.resize(end as usize, index);
        }
        for right in 1..spans.len() {
            strips.settle(&mut spans, right, &comparison);
        }
        strips.reassign(&columns, now);
        let mut cell_counts = vec![0; strips.maps.len()];
        for (&number, column) in &columns {
            cell_counts[strips.by_column[number as usize - 1]] += column.cells.len();
        }
        strips.main = (0..cell_counts.len()).rev().max_by_key(|&at| cell_counts[at]).unwrap_or(0);
        strips
    }

    /// Gives the columns between the strip `right` and the one before it to the strip with which
    /// they explain more. If neither does, their rows are known only where both agree.
    fn settle(&mut self, spans: &mut [RangeInclusive<u32>], right: usize, comparison: &Comparison) {
        let left = right - 1;
        let between = spans[left].end() + 1..*spans[right].start();
        let cells = comparison.columns.range(between.clone()).flat_map(|(_, it)| &it.cells);
        let rows = Vec::from_iter(cells.map(|(row, _)| *row));
        if rows.is_empty() {
            return;
        }
        let widened = |index: usize, span: RangeInclusive<u32>| {
            let map = comparison.map(span.clone());
            let unexplained = comparison.count_unexplained(span.clone(), &map) as isize
                - comparison.count_unexplained(spans[index].clone(), &self.maps[index]) as isize;
            Widening { index, span, map, unexplained }
        };
        let to_left = widened(left, *spans[left].start()..=between.end - 1);
        let to_right = widened(right, between.start..=*spans[right].end());
        let differs = |row: &&u32| to_left.map.line(**row) != to_right.map.line(**row);
        let mut disputed = rows.iter().filter(differs);
        let first = disputed.next().copied().unwrap_or(0);
        let is_harmless = disputed.all(|row| (comparison.hints.are_interchangeable)(first, *row));
        let owners = &mut self.by_column[between.start as usize - 1..between.end as usize - 1];
        if to_left.unexplained == to_right.unexplained && !is_harmless {
            owners.fill(self.maps.len());
            self.maps.push(to_left.map.where_agreeing(&to_right.map));
            return;
        }
        let best = if to_right.unexplained < to_left.unexplained { to_right } else { to_left };
        owners.fill(best.index);
        spans[best.index] = best.span;
        self.maps[best.index] = best.map;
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

/// A strip with more columns.
struct Widening {
    index: usize,
    span: RangeInclusive<u32>,
    map: LineMap,
    /// How many more cells it leaves unexplained than it did without them.
    unexplained: isize,
}

struct Comparison<'a> {
    then: &'a Snapshot,
    now: &'a Snapshot,
    columns: &'a BTreeMap<u32, Column>,
    hints: Hints<'a>,
}

impl Comparison<'_> {
    /// The map of rows, if these columns have moved together.
    fn map(&self, span: RangeInclusive<u32>) -> LineMap {
        let (old, mut new) = (lines(self.then, span.clone()), lines(self.now, span.clone()));
        for (from, to) in lone_values(self.then, self.now, self.columns, span) {
            new.extend(old.get(&from).map(|line| (to, *line)));
        }
        align(&old, &new, self.hints)
    }

    fn count_unexplained(&self, span: RangeInclusive<u32>, map: &LineMap) -> usize {
        let columns = self.columns.range(span);
        columns.map(|(number, column)| column.count_unexplained(*number, map, self.now)).sum()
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
