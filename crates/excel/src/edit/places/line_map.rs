//! Where each row, or each column, of a sheet has gone.

use crate::model::band::Band;
use crate::model::sorting::sort_by;

/// Where a line or a cell is now.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Spot<T> {
    At(T),
    /// Its place holds something unlike it: it was typed over, or it was blank and has been filled.
    Replaced(T),
    Gone,
    Unclear,
    /// A write of ours took it away, which is to be undone first.
    Returning,
}

impl<T> Spot<T> {
    pub fn found(self) -> Option<T> {
        match self {
            Self::At(place) | Self::Replaced(place) => Some(place),
            Self::Gone | Self::Unclear | Self::Returning => None,
        }
    }

    /// Goes on from the place. What was replaced once stays so.
    pub fn then<U>(self, next: impl FnOnce(T) -> Spot<U>) -> Spot<U> {
        match self {
            Self::At(place) => next(place),
            Self::Replaced(place) => match next(place) {
                Spot::At(place) => Spot::Replaced(place),
                other => other,
            },
            Self::Gone => Spot::Gone,
            Self::Unclear => Spot::Unclear,
            Self::Returning => Spot::Returning,
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Destination {
    pub spot: Spot<u32>,
    /// The line that it takes up. An unclear line takes up that of one of its twins.
    pub line: Option<u32>,
}

impl From<Spot<u32>> for Destination {
    fn from(spot: Spot<u32>) -> Self {
        Self { spot, line: spot.found() }
    }
}

/// How the lines of a map have changed their order.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
pub(super) enum Order {
    #[default]
    Kept,
    /// One run of lines was cut and inserted elsewhere, and Excel's references went along.
    Moved,
    /// Excel leaves references to sorted cells where they are.
    Sorted,
}

/// The default leaves every line where it is.
#[derive(Clone, Default)]
pub(super) struct LineMap {
    /// The first entry is that of line 1.
    spots: Vec<Spot<u32>>,
    /// Where each line would be if the lines that remain were still in their order. That is where a
    /// sort leaves borders, heights and the ends of ranges.
    slots: Vec<Option<u32>>,
    /// Whether no line has crossed the boundary after each.
    is_sealed_after: Vec<bool>,
    /// How far all further lines have moved.
    tail: i32,
    has_moved: bool,
    pub order: Order,
    /// How many lines were added or deleted.
    pub slack: u32,
}

impl LineMap {
    /// `slots` are worked out from the destinations unless they are given.
    pub fn new(lines: &[Destination], tail: i32, slots: Option<Vec<Option<u32>>>) -> Self {
        let is_in_place = |(line, to): (u32, &Destination)| to.spot == Spot::At(line);
        if tail == 0 && (1..).zip(lines).all(is_in_place) {
            return Self::default();
        }
        let taken: Vec<u32> = lines.iter().filter_map(|to| to.line).collect();
        let order = match taken.windows(2).filter(|pair| pair[0] > pair[1]).count() {
            _ if slots.is_some() => Order::Sorted,
            0 => Order::Kept,
            1 => Order::Moved,
            _ => Order::Sorted,
        };
        let slots = slots.unwrap_or_else(|| slots_of(lines));
        let mut is_sealed_after = Vec::new();
        let (mut highest, mut highest_slot, mut offset, mut slack) = (0, 0, 0, 0);
        for ((line, to), slot) in (1..).zip(lines).zip(&slots) {
            highest = highest.max(to.line.unwrap_or(0));
            if let Some(slot) = *slot {
                highest_slot = slot;
                slack += (slot as i32 - line).abs_diff(offset);
                offset = slot as i32 - line;
            }
            is_sealed_after.push(highest == highest_slot);
        }
        let spots = lines.iter().map(|to| to.spot).collect();
        let has_moved =
            tail != 0 || (1..).zip(lines).any(|(line, to)| to.spot.found() != Some(line));
        slack += tail.abs_diff(offset);
        Self { spots, slots, is_sealed_after, tail, has_moved, order, slack }
    }

    pub fn of_insertion(band: Band) -> Self {
        let before = Vec::from_iter((1..band.first).map(|line| Spot::At(line).into()));
        Self::new(&before, band.count() as i32, None)
    }

    pub fn of_deletion(band: Band) -> Self {
        let spot = |line| if band.contains(line) { Spot::Gone } else { Spot::At(line) };
        let lines = Vec::from_iter((1..=band.last).map(|line| spot(line).into()));
        Self::new(&lines, -(band.count() as i32), None)
    }

    /// The map of lines that were shifted like these, and not sorted.
    pub fn unsorted(&self) -> Self {
        let lines = self.slots.iter().map(|slot| slot.map_or(Spot::Gone, Spot::At).into());
        Self::new(&Vec::from_iter(lines), self.tail, None)
    }

    /// Itself, with the lines unclear that `other` takes elsewhere.
    pub fn where_agreeing(&self, other: &Self) -> Self {
        let lines = 1..=self.spots.len().max(other.spots.len()) as u32;
        let destination = |line| {
            let own = Destination::from(self.line(line));
            let is_agreed = own.line == other.line(line).found();
            if is_agreed { own } else { Destination { spot: Spot::Unclear, ..own } }
        };
        Self::new(&Vec::from_iter(lines.map(destination)), self.tail, None)
    }

    pub fn is_identity(&self) -> bool {
        self.spots.is_empty() && self.tail == 0
    }

    /// Whether each line is where it was, although some may have been typed over.
    pub fn is_still(&self) -> bool {
        !self.has_moved
    }

    pub fn line(&self, line: u32) -> Spot<u32> {
        match self.spots.get(line as usize - 1) {
            Some(spot) => *spot,
            None => Spot::At(self.in_tail(line)),
        }
    }

    pub fn slot(&self, line: u32) -> Option<u32> {
        self.slots.get(line as usize - 1).copied().unwrap_or(Some(self.in_tail(line)))
    }

    fn in_tail(&self, line: u32) -> u32 {
        line.saturating_add_signed(self.tail).max(1)
    }

    /// The line that now follows what came before `line`. It may be `line` itself, or a new one.
    pub fn gap(&self, line: u32) -> u32 {
        if line > 1
            && let (Spot::At(previous), Spot::At(next)) = (self.line(line - 1), self.line(line))
            && previous + 1 == next
        {
            return next;
        }
        match (1..line).rev().find_map(|previous| self.slot(previous)) {
            Some(slot) => slot + 1,
            None => (line..).find_map(|next| self.slot(next)).unwrap_or(1),
        }
    }

    /// The lines of a range, unless they are all gone. One line follows its record. A longer range
    /// grows and shrinks as it does in Excel.
    pub fn range(&self, band: Band) -> Option<Band> {
        let record = |line| self.line(line).found();
        if band.count() == 1
            && let Some(line) = record(band.first)
        {
            return Some(band.axis.line(line.min(band.axis.length())));
        }
        let is_sealed_after = |line: u32| {
            line == 0 || self.is_sealed_after.get(line as usize - 1).is_none_or(|sealed| *sealed)
        };
        if self.order == Order::Moved
            && !(is_sealed_after(band.first - 1) && is_sealed_after(band.last))
            && let (Some(first), Some(last)) = (record(band.first), record(band.last))
            && first <= last
        {
            return Some(clamped(band, first, last));
        }
        self.slot_range(band)
    }

    pub fn slot_range(&self, band: Band) -> Option<Band> {
        if band.count() == band.axis.length() {
            return Some(band);
        }
        let lines = band.first..=band.last;
        let first = lines.clone().find_map(|line| self.slot(line))?;
        let last = lines.rev().find_map(|line| self.slot(line))?;
        Some(clamped(band, first, last))
    }
}

/// A range that reaches the edge of the sheet goes on doing so.
fn clamped(band: Band, first: u32, last: u32) -> Band {
    let edge = band.axis.length();
    let last = if band.last == edge && band.count() > 1 { edge } else { last.min(edge) };
    Band { first: first.min(last), last, ..band }
}

/// The lines that are taken up, dealt out again in ascending order.
pub(super) fn slots_of(lines: &[Destination]) -> Vec<Option<u32>> {
    let mut taken: Vec<u32> = lines.iter().filter_map(|to| to.line).collect();
    sort_by(&mut taken, u32::cmp);
    let mut taken = taken.into_iter();
    lines.iter().map(|to| to.line.and_then(|_| taken.next())).collect()
}
