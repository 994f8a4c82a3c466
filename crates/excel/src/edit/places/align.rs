//! Mapping the rows, or the columns, of a sheet. Filled lines are known by their content, and blank
//! ones by their neighbours.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::Range;

use deskhand_base::places::{ALIKE, Alignment, Line, Whereabouts};

use super::line_map::{Destination, LineMap, Spot, slots_of};

/// A line that was typed over is at most so many lines from where its neighbour expects it.
const MAX_REPLACEMENT_DRIFT: u32 = 2;
/// An unclear line is compared with at most so many new ones.
const MAX_COMPARED_LINES: usize = 200;

/// The lines that are not blank, by their number.
pub(super) type Lines = BTreeMap<u32, Line>;

/// What is known of the lines besides their content.
#[derive(Clone, Copy)]
pub(super) struct Hints<'a> {
    /// Whether it makes no difference which of two identical lines is which.
    pub are_interchangeable: &'a dyn Fn(u32, u32) -> bool,
    /// Whether a line has twins that it was not compared with.
    pub is_doubtful: &'a dyn Fn(u32) -> bool,
    /// The slot of each line, where too few lines are compared to tell it.
    pub slot: Option<&'a dyn Fn(u32) -> u32>,
}

impl Hints<'_> {
    pub const NONE: Hints<'static> =
        Hints { are_interchangeable: &|_, _| false, is_doubtful: &|_| false, slot: None };
}

pub(super) fn align(then: &Lines, now: &Lines, hints: Hints) -> LineMap {
    let mut placing = Placing { lines: by_content(then, now, hints), then, now };
    let slots = match hints.slot {
        Some(slot) => (1..).zip(&placing.lines).map(|(at, to)| to.line.map(|_| slot(at))).collect(),
        None => slots_of(&placing.lines),
    };
    let is_reordered = placing.lines.iter().zip(&slots).any(|(to, slot)| to.line != *slot);
    let mut previous = Anchor { line: 0, slot: 0 };
    for (line, slot) in (1..).zip(slots) {
        if let Some(slot) = slot {
            let next = Anchor { line, slot };
            placing.place_between(previous, next, is_reordered);
            previous = next;
        }
    }
    let mut end = placing.place_after(previous, is_reordered);
    if is_reordered {
        end = placing.place_sorted_blanks(end);
    }
    // A line under the data may have been filled since.
    for filled in end + 1..=now.keys().next_back().copied().unwrap_or(0) {
        placing.lines.push(placing.blank_at(filled));
        end = filled;
    }
    let lines = placing.lines;
    let slots = hints.slot.map(|slot| (1..=lines.len() as u32).map(|at| Some(slot(at))).collect());
    LineMap::new(&lines, end as i32 - lines.len() as i32, slots)
}

/// A destination for each line up to the last filled one. Blank lines count as gone so far.
fn by_content(then: &Lines, now: &Lines, hints: Hints) -> Vec<Destination> {
    let [then_numbers, now_numbers] = [then, now].map(|all| Vec::from_iter(all.keys().copied()));
    let [then_lines, now_lines] = [then, now].map(|all| Vec::from_iter(all.values().copied()));
    let mut alignment = Alignment::between(&then_lines, &now_lines);
    alignment.pair_twins(|one, other| {
        (hints.are_interchangeable)(then_numbers[one], then_numbers[other])
    });

    let now_hashes: HashSet<u64> = now_lines.iter().map(Line::hash).collect();
    let mut new_lines = Vec::new();
    let mut unclaimed: HashMap<u64, Vec<u32>> = HashMap::new();
    for (index, origin) in alignment.origins().iter().enumerate().rev() {
        if origin.is_none() {
            new_lines.push(&now_lines[index]);
            unclaimed.entry(now_lines[index].hash()).or_default().push(now_numbers[index]);
        }
    }
    let length = then_numbers.last().map_or(0, |last| *last as usize);
    let mut lines = vec![Destination::from(Spot::Gone); length];
    // Where a blank line beside it is missing too, it was that line which got typed in.
    let has_lost_blanks = |then: usize, now: usize| {
        let [then, now] = [blanks_around(&then_numbers, then), blanks_around(&now_numbers, now)];
        then.into_iter().zip(now).any(|pair| matches!(pair, (Some(then), Some(now)) if now < then))
    };
    let mut offset = None;
    for (index, &number) in then_numbers.iter().enumerate() {
        let is_near = |now: u32| {
            let expected = offset.map(|offset| number.saturating_add_signed(offset));
            expected.is_none_or(|expected| expected.abs_diff(now) <= MAX_REPLACEMENT_DRIFT)
        };
        let mut to: Destination = match alignment.line(index) {
            Whereabouts::At(now) => Spot::At(now_numbers[now]).into(),
            Whereabouts::Replaced(now)
                if is_near(now_numbers[now]) && !has_lost_blanks(index, now) =>
            {
                Spot::Replaced(now_numbers[now]).into()
            }
            Whereabouts::Replaced(_) | Whereabouts::Gone => Spot::Gone.into(),
            Whereabouts::Unclear => {
                let twin = unclaimed.get_mut(&then_lines[index].hash()).and_then(Vec::pop);
                let is_alike = |line: &&Line| line.likeness(&then_lines[index]) >= ALIKE;
                // Where it is only unclear which new line took its place, it is gone either way.
                let may_remain = new_lines.len() > MAX_COMPARED_LINES
                    || new_lines.iter().any(is_alike)
                    || now_hashes.contains(&then_lines[index].hash());
                Destination {
                    spot: if may_remain { Spot::Unclear } else { Spot::Gone },
                    line: twin,
                }
            }
        };
        if (hints.is_doubtful)(number) {
            to.spot = Spot::Unclear;
        }
        offset = to.line.map(|now| now as i32 - number as i32).or(offset);
        lines[number as usize - 1] = to;
    }
    lines
}

/// How many blank lines precede and follow a filled one. There is no end to those after the last.
fn blanks_around(filled: &[u32], index: usize) -> [Option<u32>; 2] {
    let previous = index.checked_sub(1).map_or(0, |previous| filled[previous]);
    [Some(filled[index] - previous - 1), filled.get(index + 1).map(|next| next - filled[index] - 1)]
}

/// A line that has a place.
#[derive(Clone, Copy)]
struct Anchor {
    line: u32,
    slot: u32,
}

struct Placing<'a> {
    lines: Vec<Destination>,
    then: &'a Lines,
    now: &'a Lines,
}

impl Placing<'_> {
    fn blank_at(&self, now: u32) -> Destination {
        if self.now.contains_key(&now) { Spot::Replaced(now) } else { Spot::At(now) }.into()
    }

    fn blanks_in(&self, lines: Range<u32>) -> Vec<u32> {
        lines.filter(|line| !self.then.contains_key(line)).collect()
    }

    /// Puts a line where it would be if nothing had come or gone around it. After a sort, what
    /// stands there has nothing to do with it.
    fn place(&mut self, line: u32, now: u32, is_reordered: bool) {
        let index = line as usize - 1;
        self.lines[index] = match self.lines[index].spot {
            _ if !self.then.contains_key(&line) => self.blank_at(now),
            Spot::Gone if !is_reordered => Spot::Replaced(now).into(),
            spot => Destination { spot, line: None },
        };
    }

    fn place_between(&mut self, previous: Anchor, next: Anchor, is_reordered: bool) {
        let (run, room) = (previous.line + 1..next.line, previous.slot + 1..next.slot);
        if run.len() == room.len() {
            for (line, now) in run.zip(room) {
                self.place(line, now, is_reordered);
            }
            return;
        }
        // Lines have come or gone. The blank ones are among those that are still blank, if there are
        // enough. They stay with the line before them, and at the top with the one after them.
        let mut blanks = self.blanks_in(run);
        let mut room = Vec::from_iter(room);
        if previous.line == 0 {
            blanks.reverse();
            room.reverse();
        }
        let still_blank = room.iter().filter(|now| !self.now.contains_key(now)).count();
        let mut filled = blanks.len().saturating_sub(still_blank);
        room.retain(|now| {
            let is_kept = !self.now.contains_key(now) || filled > 0;
            filled -= usize::from(is_kept && self.now.contains_key(now));
            is_kept
        });
        for (line, now) in blanks.into_iter().zip(room) {
            self.lines[line as usize - 1] = self.blank_at(now);
        }
    }

    /// Places the lines after the last anchor, and gives the last line that is then taken up.
    fn place_after(&mut self, anchor: Anchor, is_reordered: bool) -> u32 {
        let mut end = anchor.slot;
        for line in anchor.line + 1..=self.lines.len() as u32 {
            let is_blank = !self.then.contains_key(&line);
            if is_blank || anchor.line == 0 || self.now.contains_key(&(end + 1)) {
                end += 1;
                self.place(line, end, is_reordered);
            }
        }
        end
    }

    /// A sort takes blank lines to the end of its range.
    fn place_sorted_blanks(&mut self, mut end: u32) -> u32 {
        let taken: HashSet<u32> = self.lines.iter().filter_map(|to| to.line).collect();
        let is_free = |now: &u32| !taken.contains(now) && !self.now.contains_key(now);
        let mut free = Vec::from_iter((1..=end).filter(is_free));
        for line in self.blanks_in(1..self.lines.len() as u32).into_iter().rev() {
            if self.lines[line as usize - 1].line.is_none() {
                let now = free.pop().unwrap_or(end + 1);
                end = end.max(now);
                self.lines[line as usize - 1] = self.blank_at(now);
            }
        }
        end
    }
}
