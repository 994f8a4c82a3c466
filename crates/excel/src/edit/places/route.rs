//! The way that the cells of one sheet have gone since a write: through each of our later writes, and
//! through what the user did before, between and after them.

use std::collections::{HashMap, HashSet};
use std::ops::{BitOr, Sub};
use std::rc::Rc;

use super::line_map::LineMap;
use super::{Key, SheetMap, Snapshot, Spot};
use crate::edit::FormatProperty;
use crate::model::a1::{Area, Position};
use crate::model::band::{Axis, Band};

/// A set of the things that a cell has: its content, each property of its format, and its size.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Aspects {
    bits: u64,
}

impl Aspects {
    pub const NONE: Self = Self { bits: 0 };
    pub const CONTENT: Self = Self { bits: 1 };
    pub const SIZE: Self = Self { bits: 2 };

    pub fn of(property: FormatProperty) -> Self {
        Self { bits: 4 << property as u64 }
    }

    /// Itself if the condition holds, and else none.
    pub fn when(self, condition: bool) -> Self {
        if condition { self } else { Self::NONE }
    }

    pub fn is_empty(self) -> bool {
        self == Self::NONE
    }
}

impl BitOr for Aspects {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self { bits: self.bits | other.bits }
    }
}

impl Sub for Aspects {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self { bits: self.bits & !other.bits }
    }
}

#[derive(Clone)]
pub(super) struct Hop {
    pub map: Rc<SheetMap>,
    /// Whether it is a write of ours that is to be undone first.
    pub goes_first: bool,
}

/// Bands that were deleted, and the bands that are to take their place.
#[derive(Clone)]
struct Bridge {
    axis: Axis,
    bands: Vec<(Band, Band)>,
    /// The deleted columns that came after a blank one, and before a filled one.
    starting_tables: Vec<Band>,
}

/// The default leaves every cell where it is.
#[derive(Clone, Default)]
pub struct Route {
    pub(super) hops: Vec<Hop>,
    bridge: Option<Bridge>,
    pub ends: Rc<Ends>,
}

/// The sheet at both ends of a route.
#[derive(Default)]
pub struct Ends {
    pub then: Snapshot,
    pub now: Rc<Snapshot>,
    /// What the writes that are undone first have changed, by the present position.
    pub(super) rewritten: HashMap<Position, Aspects>,
    /// The same, for what they have changed wherever it is.
    pub(super) rewritten_anywhere: Aspects,
    /// What is in the sheet at places that nothing known leads to.
    pub(super) strays: HashSet<Key>,
}

impl Ends {
    pub fn rewritten(&self, at: Position) -> Aspects {
        self.rewritten.get(&at).copied().unwrap_or_default() | self.rewritten_anywhere
    }

    /// Whether a content that is gone from its place may merely have been taken elsewhere.
    pub fn may_have_strayed(&self, key: Key) -> bool {
        self.strays.contains(&key)
    }
}

impl Route {
    pub(super) fn new(hops: Vec<Hop>, ends: Ends) -> Self {
        Self { hops, bridge: None, ends: Rc::new(ends) }
    }

    /// The route from before the steps `first`, which leads on through the steps `last`.
    pub fn extended(&self, first: Vec<SheetMap>, last: Vec<SheetMap>) -> Self {
        let hop = |map| Hop { map: Rc::new(map), goes_first: false };
        let hops = first.into_iter().map(hop).chain(self.hops.iter().cloned());
        Self { hops: hops.chain(last.into_iter().map(hop)).collect(), ..self.clone() }
    }

    /// The route from before `deleted` were deleted, to after `inserted` have taken their place.
    /// Both are in ascending order.
    pub fn bridging(&self, deleted: &[Band], inserted: &[Band]) -> Self {
        let bands = Vec::from_iter(deleted.iter().copied().zip(inserted.iter().copied()));
        let filled = HashSet::<u32>::from_iter(self.ends.then.cells().map(|(at, _)| at.column));
        let mut starting_tables = Vec::new();
        let mut earlier = 0;
        for band in deleted.iter().filter(|band| band.axis == Axis::Columns) {
            let next = band.first - earlier;
            if !filled.contains(&(next - 1)) && filled.contains(&next) {
                starting_tables.push(*band);
            }
            earlier += band.count();
        }
        let bridge = deleted.first().map(|band| Bridge { axis: band.axis, bands, starting_tables });
        let route =
            self.extended(SheetMap::of_deletions(deleted), SheetMap::of_insertions(inserted));
        Self { bridge, ..route }
    }

    /// Whether no cell has moved, and no line was typed over.
    pub fn is_identity(&self) -> bool {
        self.hops.is_empty()
    }

    pub fn is_still(&self) -> bool {
        self.hops.iter().all(|hop| hop.map.is_still())
    }

    pub fn is_reordered(&self) -> bool {
        self.hops.iter().any(|hop| hop.map.is_reordered())
    }

    /// Like [`Self::is_reordered`], leaving out the writes that are undone first.
    pub fn stays_reordered(&self) -> bool {
        self.hops.iter().any(|hop| !hop.goes_first && hop.map.is_reordered())
    }

    pub(super) fn slack(&self) -> u32 {
        self.hops.iter().map(|hop| hop.map.slack()).sum()
    }

    fn follow<T>(&self, start: T, mut step: impl FnMut(&SheetMap, T) -> Spot<T>) -> Spot<T> {
        let mut spot = Spot::At(start);
        for hop in &self.hops {
            spot = spot.then(|place| match step(&hop.map, place) {
                Spot::Gone if hop.goes_first => Spot::Returning,
                next => next,
            });
        }
        spot
    }

    pub fn cell(&self, at: Position) -> Spot<Position> {
        let Some((axis, line)) = self.bridged(at) else { return self.follow(at, SheetMap::cell) };
        let across = self.line(axis.other(), axis.other().line_of(at), Some(self.guide(at.column)));
        across.then(|across| Spot::At(axis.position(line, across)))
    }

    /// The column whose rows a deleted one has kept to. The first of a table has none before it.
    fn guide(&self, column: u32) -> u32 {
        let mut first_ones = self.bridge.iter().flat_map(|bridge| &bridge.starting_tables);
        first_ones.find(|band| band.contains(column)).map_or(column, |band| band.last + 1)
    }

    /// The new line of a cell that is in a bridged band.
    fn bridged(&self, at: Position) -> Option<(Axis, u32)> {
        let Bridge { axis, bands, .. } = self.bridge.as_ref()?;
        let line = axis.line_of(at);
        let (deleted, inserted) = bands.iter().find(|(deleted, _)| deleted.contains(line))?;
        Some((*axis, inserted.first + line - deleted.first))
    }

    /// Where a whole line is, or for `column`, where a row is in that column.
    pub fn line(&self, axis: Axis, line: u32, mut column: Option<u32>) -> Spot<u32> {
        if let Some((_, line)) =
            self.bridged(axis.position(line, 1)).filter(|(own, _)| *own == axis)
        {
            return Spot::At(line);
        }
        self.follow(line, |map, line| {
            let next = map.lines(axis, column).line(line);
            // A column that is gone has its rows where the one before it has them.
            let columns = map.lines(Axis::Columns, None);
            column =
                column.map(|at| columns.line(at).found().unwrap_or((columns.gap(at) - 1).max(1)));
            next
        })
    }

    /// Where a line would be if nothing had been sorted.
    pub fn slot(&self, axis: Axis, line: u32) -> Spot<u32> {
        self.follow(line, |map, line| map.lines(axis, None).slot(line).map_or(Spot::Gone, Spot::At))
    }

    /// The line at which to insert, to get between `line` and the one before it.
    pub fn gap(&self, axis: Axis, line: u32) -> u32 {
        self.hops.iter().fold(line, |line, hop| hop.map.lines(axis, None).gap(line))
    }

    /// Where a reference to `area` leads, unless all of it is gone. One row follows its record.
    pub fn area(&self, area: Area) -> Option<Area> {
        let moved = self.area_by(area, LineMap::range);
        let Some(Bridge { axis, .. }) = self.bridge else { return moved };
        let ends = [area.first, area.last].map(|end| self.bridged(end).map(|(_, line)| line));
        let is_whole = axis.band(area).count() == axis.length();
        if is_whole || ends == [None, None] {
            return moved;
        }
        let across = match moved {
            Some(moved) => axis.other().band(moved),
            None => self.range(axis.other().band(area), area.first.column)?,
        };
        let ends = ends.into_iter().flatten().map(|line| Area {
            first: axis.position(line, across.first),
            last: axis.position(line, across.last),
        });
        ends.chain(moved).reduce(Area::union)
    }

    fn range(&self, band: Band, column: u32) -> Option<Band> {
        if band.count() == 1 {
            return Some(band.axis.line(self.line(band.axis, band.first, Some(column)).found()?));
        }
        self.hops.iter().try_fold(band, |band, hop| hop.map.lines(band.axis, None).range(band))
    }

    /// Where `area` would be if nothing had been sorted.
    pub fn unsorted_area(&self, area: Area) -> Option<Area> {
        self.area_by(area, LineMap::slot_range)
    }

    fn area_by(&self, area: Area, range: fn(&LineMap, Band) -> Option<Band>) -> Option<Area> {
        self.hops.iter().try_fold(area, |area, hop| hop.map.area(area, range))
    }

    /// The smallest area that holds what is left of the cells of `area`.
    pub fn hull(&self, area: Area) -> Option<Area> {
        let spans = [Axis::Rows, Axis::Columns].map(|axis| {
            let band = axis.band(area);
            if band.count() == axis.length() || self.is_identity() {
                return Some(band);
            }
            let column = (area.width() < Axis::Columns.length()).then_some(area.first.column);
            let lines =
                (band.first..=band.last).filter_map(|line| self.line(axis, line, column).found());
            lines.map(|line| axis.line(line)).reduce(|all, one| Band {
                first: all.first.min(one.first),
                last: all.last.max(one.last),
                axis,
            })
        });
        let [rows, columns] = spans;
        let hull = rows?.area().intersection(columns?.area())?;
        Some(if area.cell_count() == 1 { self.cell(area.first).found()?.area() } else { hull })
    }

    /// Where `area` is, if all its cells are still there and have moved as one block.
    pub fn block(&self, area: Area) -> Option<Area> {
        let Spot::At(first) = self.cell(area.first) else { return None };
        let block = Area::sized(first, area.height(), area.width());
        let edges = |area: Area| {
            let parts =
                [area.top_row(), area.column(area.first.column), area.column(area.last.column)];
            parts.into_iter().flat_map(Area::positions)
        };
        let mut pairs = edges(area).zip(edges(block));
        (self.is_identity() || pairs.all(|(at, to)| self.cell(at) == Spot::At(to))).then_some(block)
    }
}
