//! Where each cell of a sheet has gone between two moments.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use deskhand_base::places::Line;

use super::align::{Hints, Lines, align};
use super::line_map::{Destination, LineMap, Order, Spot};
use super::narrowing::narrow;
use super::strips::Strips;
use super::{Key, Snapshot};
use crate::edit::RowMoves;
use crate::model::a1::{Area, COLUMNS, Position, ROWS};
use crate::model::band::{Axis, Band};
use crate::model::sorting::sort_and_dedup;

pub struct SheetMap {
    columns: LineMap,
    rows: Strips,
    /// The rows in which cells were shifted sideways, as when one of two tables above each other
    /// gets a column.
    slides: HashMap<u32, Slide>,
}

/// The cells of a row from the column `from` on have moved by `offset`.
#[derive(Clone, Copy)]
struct Slide {
    from: u32,
    offset: i32,
    cell_count: usize,
}

impl SheetMap {
    fn new(columns: LineMap, rows: Strips) -> Self {
        Self { columns, rows, slides: HashMap::new() }
    }

    pub fn of_shift(band: Band, is_insertion: bool) -> Self {
        let lines =
            if is_insertion { LineMap::of_insertion(band) } else { LineMap::of_deletion(band) };
        match band.axis {
            Axis::Rows => Self::new(LineMap::default(), Strips::one(lines)),
            Axis::Columns => Self::new(lines, Strips::one(LineMap::default())),
        }
    }

    /// The steps that delete `bands`, which are in ascending order.
    pub fn of_deletions(bands: &[Band]) -> Vec<Self> {
        bands.iter().rev().map(|band| Self::of_shift(*band, false)).collect()
    }

    /// The steps that insert `bands`, which are in ascending order.
    pub fn of_insertions(bands: &[Band]) -> Vec<Self> {
        bands.iter().map(|band| Self::of_shift(*band, true)).collect()
    }

    /// `is_removed` says of a record's rows, before and after, whether it is cleared on the way.
    pub fn of_moves(moves: &RowMoves, is_removed: &dyn Fn(u32, u32) -> bool) -> Self {
        let Area { first, last } = moves.area;
        let mut lines = Vec::from_iter((1..=last.row).map(|row| Destination::from(Spot::At(row))));
        for (before, after) in moves.rows() {
            let spot = if is_removed(before, after) { Spot::Gone } else { Spot::At(after) };
            lines[before as usize - 1] = Destination { spot, line: Some(after) };
        }
        let moved = LineMap::new(&lines, 0, Some((1..=last.row).map(Some).collect()));
        let by_column =
            (1..=last.column + 1).map(|at| usize::from(at < first.column || at > last.column));
        let maps = vec![moved, LineMap::default()];
        Self::new(LineMap::default(), Strips { maps, by_column: by_column.collect(), main: 0 })
    }

    /// `are_interchangeable` says whether it makes no difference which of two equal rows is which.
    pub(super) fn between(
        then: &Snapshot,
        now: &Snapshot,
        are_interchangeable: &dyn Fn(u32, u32) -> bool,
    ) -> Self {
        let hints = Hints { are_interchangeable, ..Hints::NONE };
        let Some(windows) = then.windows.as_deref().filter(|_| now.is_whole()) else {
            return Self::comparing(then, now, hints);
        };
        let narrowed = narrow(then, windows, now);
        let top = |snapshot: &Snapshot| snapshot.used.map_or(0, |used| used.first.row as i32);
        let slot = |row: u32| {
            let growth = now.height() as i32 - then.height() as i32;
            let offset = if row * 2 > then.height() { growth } else { top(now) - top(then) };
            row.saturating_add_signed(offset).max(1)
        };
        let hints = Hints {
            is_doubtful: &|row| narrowed.doubtful.contains(&row),
            slot: if narrowed.is_scattered { Some(&slot) } else { None },
            ..hints
        };
        Self::comparing(then, &narrowed.now, hints)
    }

    fn comparing(then: &Snapshot, now: &Snapshot, hints: Hints) -> Self {
        let under = |columns: LineMap| {
            let (then, now) = in_common_columns(then, now, &columns);
            Self::new(columns, Strips::between(&then, &now, hints))
        };
        let [then_keys, now_keys] =
            [then, now].map(|snapshot| HashSet::from_iter(snapshot.cells().map(|(_, key)| key)));
        let columns =
            align(&column_lines(then, &now_keys), &column_lines(now, &then_keys), Hints::NONE);
        let has_moved = !columns.is_still();
        let mut map = under(with_filled_columns(columns, then, now));
        // Columns of few, small values can look alike by chance.
        if has_moved {
            let unmoved = under(with_filled_columns(LineMap::default(), then, now));
            if unmoved.count_kept(then, now) >= map.count_kept(then, now) {
                map = unmoved;
            }
        }
        map.find_slides(then, now);
        map
    }

    fn count_kept(&self, then: &Snapshot, now: &Snapshot) -> usize {
        let is_kept = |(at, key): &(Position, Key)| {
            self.cell(*at).found().is_some_and(|to| now.key(to) == Some(*key))
        };
        then.cells().filter(is_kept).count()
    }

    fn find_slides(&mut self, then: &Snapshot, now: &Snapshot) {
        let mut slides = HashMap::new();
        for (&row, cells) in &then.rows {
            let Some(now_row) = self.rows.of_whole_rows().line(row).found() else { continue };
            let (Some(last), Some(now_last)) = (cells.last(), now.row(now_row).last()) else {
                continue;
            };
            let offset = now_last.0 as i32 - last.0 as i32;
            let has_slid = |(column, key): &&(u32, Key)| {
                let column = column.saturating_add_signed(offset);
                now.key(Position { row: now_row, column }) == Some(*key)
            };
            let is_lost = |(column, key): &&(u32, Key)| {
                let to = self.cell(Position { row, column: *column }).found();
                to.is_none_or(|to| now.key(to) != Some(*key))
            };
            let slid = Vec::from_iter(cells.iter().rev().take_while(has_slid).filter(is_lost));
            if let Some((from, _)) = slid.last() {
                slides.insert(row, Slide { from: *from, offset, cell_count: slid.len() });
            }
        }
        // One value that is gone from a cell and is in the next may as well have been typed there.
        for (&row, slide) in &slides {
            let is_alike = |other| slides.get(&other).is_some_and(|it| it.offset == slide.offset);
            if slide.cell_count > 1 || is_alike(row - 1) || is_alike(row + 1) {
                self.slides.insert(row, *slide);
            }
        }
    }

    pub(super) fn is_identity(&self) -> bool {
        self.slides.is_empty() && self.line_maps().all(LineMap::is_identity)
    }

    pub(super) fn is_still(&self) -> bool {
        self.slides.is_empty() && self.line_maps().all(LineMap::is_still)
    }

    pub(super) fn is_reordered(&self) -> bool {
        self.line_maps().any(|map| map.order != Order::Kept)
    }

    pub(super) fn slack(&self) -> u32 {
        self.line_maps().map(|map| map.slack).max().unwrap_or(0)
    }

    fn line_maps(&self) -> impl Iterator<Item = &LineMap> {
        self.rows.maps.iter().chain([&self.columns])
    }

    /// The map of whole lines, or of the rows in one column.
    pub(super) fn lines(&self, axis: Axis, column: Option<u32>) -> &LineMap {
        match (axis, column) {
            (Axis::Columns, _) => &self.columns,
            (Axis::Rows, Some(column)) => self.rows.of_column(column),
            (Axis::Rows, None) => self.rows.of_whole_rows(),
        }
    }

    pub(super) fn cell(&self, at: Position) -> Spot<Position> {
        let (rows, column) = match self.slid_column(at) {
            Some(column) => (self.rows.of_whole_rows(), column),
            None => (self.rows.of_column(at.column), self.columns.line(at.column)),
        };
        rows.line(at.row).then(|row| {
            column.then(|column| {
                let is_on_sheet = row <= ROWS && column <= COLUMNS;
                if is_on_sheet { Spot::At(Position { row, column }) } else { Spot::Gone }
            })
        })
    }

    fn slid_column(&self, at: Position) -> Option<Spot<u32>> {
        let slide = self.slides.get(&at.row)?;
        if at.column >= slide.from {
            return Some(Spot::At(at.column.saturating_add_signed(slide.offset)));
        }
        let start = slide.from.saturating_add_signed(slide.offset);
        let is_overrun = self.columns.line(at.column).found().is_some_and(|now| now >= start);
        is_overrun.then_some(Spot::Gone)
    }

    /// Where a reference to `area` leads. `range` is [`LineMap::range`] or its like.
    pub(super) fn area(
        &self,
        area: Area,
        range: fn(&LineMap, Band) -> Option<Band>,
    ) -> Option<Area> {
        if self.slides.contains_key(&area.first.row)
            && self.slides.contains_key(&area.last.row)
            && area.width() < COLUMNS
            && let (Some(first), Some(last)) =
                (self.cell(area.first).found(), self.cell(area.last).found())
        {
            return Area::around([first, last]);
        }
        let rows = Axis::Rows.band(area);
        let rows_in = |column| {
            range(self.lines(Axis::Rows, (area.width() < COLUMNS).then_some(column)), rows)
        };
        // Excel leaves a reference alone of which only some columns shift.
        let distance =
            |band: &Band| band.first.abs_diff(rows.first) + band.last.abs_diff(rows.last);
        let both = [area.first.column, area.last.column].into_iter().filter_map(rows_in);
        let rows = both.min_by_key(distance)?;
        let columns = range(&self.columns, Axis::Columns.band(area))?;
        Some(Area::new(rows.first, columns.first, rows.last, columns.last))
    }
}

/// A column is known by its values, in any order. Those that the other snapshot lacks have come or
/// gone with their rows, and say nothing about it.
fn column_lines(snapshot: &Snapshot, shared: &HashSet<Key>) -> Lines {
    let mut columns: BTreeMap<u32, BTreeSet<u32>> = BTreeMap::new();
    for (at, key) in snapshot.cells() {
        let keys = columns.entry(at.column).or_default();
        if shared.contains(&key) {
            keys.insert(key.hash);
        }
    }
    let line = |keys: BTreeSet<u32>| Line::new(keys.into_iter().map(u32::to_le_bytes));
    let mut lines =
        Lines::from_iter(columns.into_iter().map(|(number, keys)| (number, line(keys))));
    // A column that shares nothing is filled all the same, and is like no other.
    for (at, key) in snapshot.cells() {
        if let Some(line) = lines.get_mut(&at.column).filter(|line| line.is_blank()) {
            line.add(&key.hash.to_le_bytes());
        }
    }
    lines
}

/// The map, in which a blank column that has been filled counts as replaced.
fn with_filled_columns(columns: LineMap, then: &Snapshot, now: &Snapshot) -> LineMap {
    if !columns.is_identity() {
        return columns;
    }
    let [then, now] =
        [then, now].map(|all| BTreeSet::from_iter(all.cells().map(|(at, _)| at.column)));
    let spot = |column| match now.contains(&column) && !then.contains(&column) {
        true => Spot::Replaced(column).into(),
        false => Spot::At(column).into(),
    };
    LineMap::new(&Vec::from_iter((1..=now.last().copied().unwrap_or(0)).map(spot)), 0, None)
}

/// Both snapshots with only the columns that are filled in both, at their earlier numbers.
fn in_common_columns(then: &Snapshot, now: &Snapshot, columns: &LineMap) -> (Snapshot, Snapshot) {
    let filled_now = BTreeSet::from_iter(now.cells().map(|(at, _)| at.column));
    let mut kept = HashMap::new();
    let mut origins = HashMap::new();
    for column in BTreeSet::from_iter(then.cells().map(|(at, _)| at.column)) {
        if let Some(to) = columns.line(column).found().filter(|to| filled_now.contains(to)) {
            kept.insert(column, column);
            origins.insert(to, column);
        }
    }
    let renumbered = |snapshot: &Snapshot, numbers: &HashMap<u32, u32>| {
        let mut rows = BTreeMap::new();
        for (&number, cells) in &snapshot.rows {
            let cells = cells.iter().filter_map(|(at, key)| Some((*numbers.get(at)?, *key)));
            let mut cells = Vec::from_iter(cells);
            if !cells.is_sorted() {
                sort_and_dedup(&mut cells);
            }
            rows.insert(number, cells);
        }
        Snapshot { rows, windows: None, ..*snapshot }
    };
    (renumbered(then, &kept), renumbered(now, &origins))
}
