//! Aligning a stretch of lines by their order, with the fewest insertions, deletions and changes.
//! A line's fate counts only if every cheapest story agrees on it.

use std::ops::RangeInclusive;

/// The cost of inserting or deleting a line.
pub(super) const STEP: u32 = 100;
/// The most cells of the table of costs. A stretch that needs more is left unclear.
const MAX_CELLS: usize = 4_000_000;
/// How many lines, beyond the difference in length, a line is looked for on each side.
const MAX_DRIFT: usize = 64;
const UNREACHED: u32 = u32::MAX / 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Fate {
    /// It became the line with this index in the stretch.
    Became(usize),
    Deleted,
    Ambiguous,
}

/// The cells of the table that are near its diagonal. The cell (then, now) stands for having dealt
/// with that many lines of each side.
struct Band {
    then_len: usize,
    now_len: usize,
    /// How far `now` can be behind `then`, and how far ahead.
    behind: usize,
    ahead: usize,
    width: usize,
}

impl Band {
    fn new(then_len: usize, now_len: usize) -> Option<Self> {
        let room = MAX_CELLS / (then_len + 1);
        let difference = then_len.abs_diff(now_len);
        let drift = match room.checked_sub(difference + 3) {
            _ if now_len < room && now_len <= difference + 2 * MAX_DRIFT => MAX_DRIFT,
            spare => MAX_DRIFT.min(1 + spare? / 2),
        };
        let behind = then_len.saturating_sub(now_len) + drift;
        let ahead = now_len.saturating_sub(then_len) + drift;
        Some(Self { then_len, now_len, behind, ahead, width: (behind + ahead).min(now_len) + 1 })
    }

    fn row(&self, then: usize) -> RangeInclusive<usize> {
        then.saturating_sub(self.behind)..=(then + self.ahead).min(self.now_len)
    }

    fn cell(&self, then: usize, now: usize) -> Option<usize> {
        let row = self.row(then);
        let is_inside = then <= self.then_len && row.contains(&now);
        is_inside.then(|| then * self.width + now - row.start())
    }

    /// The cheapest way from the start to each cell. `cost` is that of one line becoming another.
    fn fill(&self, cost: &dyn Fn(usize, usize) -> Option<u32>) -> Vec<u32> {
        let mut costs = vec![UNREACHED; (self.then_len + 1) * self.width];
        costs[0] = 0;
        for then in 0..=self.then_len {
            for now in self.row(then) {
                let here = self.cell(then, now).map_or(UNREACHED, |cell| costs[cell]);
                let mut reach = |then, now, step: u32| {
                    if let Some(cell) = self.cell(then, now) {
                        costs[cell] = costs[cell].min(here + step);
                    }
                };
                reach(then + 1, now, STEP);
                reach(then, now + 1, STEP);
                if then < self.then_len
                    && now < self.now_len
                    && let Some(step) = cost(then, now)
                {
                    reach(then + 1, now + 1, step);
                }
            }
        }
        costs
    }
}

/// The fate of each of `then_len` lines. `cost` gives `None` where one cannot have become the other.
pub(super) fn fates(
    then_len: usize,
    now_len: usize,
    cost: &dyn Fn(usize, usize) -> Option<u32>,
) -> Vec<Fate> {
    let Some(band) = Band::new(then_len, now_len) else { return vec![Fate::Ambiguous; then_len] };
    let forward = band.fill(cost);
    // The band is the same when both sides are read from their ends.
    let backward = band.fill(&|then, now| cost(then_len - 1 - then, now_len - 1 - now));
    let from_start = |then, now| band.cell(then, now).map_or(UNREACHED, |cell| forward[cell]);
    let to_end = |then: usize, now: usize| {
        band.cell(then_len - then, now_len - now).map_or(UNREACHED, |cell| backward[cell])
    };
    let cheapest = from_start(then_len, now_len);
    let fate_of = |then: usize| {
        let mut found = None;
        let mut note = |fate| {
            found =
                Some(if found.is_none_or(|other| other == fate) { fate } else { Fate::Ambiguous });
        };
        for now in
            band.row(then).filter(|&now| from_start(then, now) + to_end(then, now) == cheapest)
        {
            let left = to_end(then, now);
            if STEP + to_end(then + 1, now) == left {
                note(Fate::Deleted);
            }
            if now < now_len
                && cost(then, now).is_some_and(|step| step + to_end(then + 1, now + 1) == left)
            {
                note(Fate::Became(now));
            }
        }
        found.unwrap_or(Fate::Ambiguous)
    };
    (0..then_len).map(fate_of).collect()
}
