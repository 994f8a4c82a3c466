//! The lines that can be known by their content alone, wherever they have gone.

use std::collections::HashMap;

use super::{Line, longest_rising_run};

/// From this likeness on, a line in another's place is that line, changed.
pub const ALIKE: u32 = 50;
/// From this likeness on, it is that line even in another place.
const VERY_ALIKE: u32 = 75;
/// Changed lines without a key are compared each with each, up to so many times.
const MAX_COMPARISONS: usize = 250_000;

/// The indexes of one line in the two sequences.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Pair {
    pub then: usize,
    pub now: usize,
}

impl Pair {
    pub fn next(self) -> Self {
        Self { then: self.then + 1, now: self.now + 1 }
    }
}

/// How often something occurs in each sequence, and where it last does.
#[derive(Clone, Copy, Default)]
pub(super) struct Census {
    pub then_count: usize,
    pub now_count: usize,
    then: usize,
    now: usize,
}

impl Census {
    fn only_pair(&self) -> Option<Pair> {
        let is_single = self.then_count == 1 && self.now_count == 1;
        is_single.then_some(Pair { then: self.then, now: self.now })
    }
}

pub(super) type Censuses = HashMap<u64, Census>;

/// Counts the keys that `keys_of` gives for each line.
fn census<'a, K: IntoIterator<Item = u64>>(
    then: &'a [Line],
    now: &'a [Line],
    keys_of: impl Fn(&'a Line) -> K,
) -> Censuses {
    let mut all = Censuses::new();
    for (index, line) in then.iter().enumerate() {
        for key in keys_of(line) {
            let census = all.entry(key).or_default();
            census.then_count += 1;
            census.then = index;
        }
    }
    for (index, line) in now.iter().enumerate() {
        for key in keys_of(line) {
            let census = all.entry(key).or_default();
            census.now_count += 1;
            census.now = index;
        }
    }
    all
}

pub(super) fn census_of_lines(then: &[Line], now: &[Line]) -> Censuses {
    census(then, now, |line| [line.hash()])
}

/// The lines that are unique on both sides, and those that have changed but have one clear
/// likeness. They are in their earlier order.
pub(super) fn find(then: &[Line], now: &[Line], lines: &Censuses) -> Vec<Pair> {
    let census_of = |line: &Line| lines.get(&line.hash()).copied().unwrap_or_default();
    let filled = then.iter().filter(|line| !line.is_blank());
    let unchanged: Vec<Pair> = filled.filter_map(|line| census_of(line).only_pair()).collect();
    let is_alone = |line: &Line| {
        let Census { then_count, now_count, .. } = census_of(line);
        then_count + now_count == 1 && !line.sample().is_empty()
    };
    let lost: Vec<usize> = (0..then.len()).filter(|&index| is_alone(&then[index])).collect();
    let new: Vec<usize> = (0..now.len()).filter(|&index| is_alone(&now[index])).collect();
    if lost.is_empty() || new.is_empty() {
        return unchanged;
    }

    // A key is a part that only one line has, such as an invoice's number.
    let parts = census(then, now, |line| line.sample().iter().map(|&part| u64::from(part)));
    let by_key = |&index: &usize| {
        let keys = then[index].sample().iter();
        let pairs = keys.filter_map(|&part| parts.get(&u64::from(part))?.only_pair());
        pairs.filter(|pair| is_alone(&now[pair.now]))
    };
    let is_reordered = !unchanged.is_sorted_by_key(|pair| pair.now);
    let candidates: Vec<Pair> =
        if is_reordered && lost.len().saturating_mul(new.len()) <= MAX_COMPARISONS {
            lost.iter().flat_map(|&then| new.iter().map(move |&now| Pair { then, now })).collect()
        } else {
            lost.iter().flat_map(by_key).collect()
        };
    let has_stayed = |pair: &Pair| {
        unchanged.partition_point(|other| other.then < pair.then)
            == unchanged.partition_point(|other| other.now < pair.now)
    };
    let likeness = |pair: &Pair| then[pair.then].likeness(&now[pair.now]);
    let mut changed = best_on_both_sides(candidates, likeness);
    changed.retain(|pair| is_reordered || has_stayed(pair) || likeness(pair) >= VERY_ALIKE);
    let mut anchors = [unchanged, changed].concat();
    anchors.sort_by_key(|pair| pair.then);
    anchors
}

/// Adds the repeated lines that lie unchanged between two anchors, and so went where those went.
pub(super) fn with_enclosed(anchors: Vec<Pair>, then: &[Line], now: &[Line]) -> Vec<Pair> {
    let mut all: Vec<Pair> = Vec::new();
    for anchor in anchors {
        if let Some(start) = all.last().map(|previous| previous.next())
            && let Some(enclosed) = now.get(start.now..anchor.now)
            && enclosed
                .iter()
                .map(Line::hash)
                .eq(then[start.then..anchor.then].iter().map(Line::hash))
        {
            let pairs = (start.then..anchor.then).zip(start.now..);
            all.extend(pairs.map(|(then, now)| Pair { then, now }));
        }
        all.push(anchor);
    }
    all
}

/// The best partner of a line so far. It has none while two are equally good.
#[derive(Clone, Copy, Default)]
struct Best {
    likeness: u32,
    pair: Option<Pair>,
}

impl Best {
    fn offer(&mut self, pair: Pair, likeness: u32) {
        if likeness > self.likeness {
            *self = Self { likeness, pair: Some(pair) };
        } else if likeness == self.likeness && self.pair != Some(pair) {
            self.pair = None;
        }
    }
}

/// The pairs of alike lines in which each is the other's one best partner.
fn best_on_both_sides(candidates: Vec<Pair>, likeness: impl Fn(&Pair) -> u32) -> Vec<Pair> {
    let mut of_then: HashMap<usize, Best> = HashMap::new();
    let mut of_now: HashMap<usize, Best> = HashMap::new();
    for pair in candidates {
        let likeness = likeness(&pair);
        if likeness >= ALIKE {
            of_then.entry(pair.then).or_default().offer(pair, likeness);
            of_now.entry(pair.now).or_default().offer(pair, likeness);
        }
    }
    let is_mutual =
        |pair: &Pair| of_now.get(&pair.now).is_some_and(|best| best.pair == Some(*pair));
    of_then.into_values().filter_map(|best| best.pair).filter(is_mutual).collect()
}

/// The most of `pairs` that have kept their order. The others were moved.
pub(super) fn in_order(pairs: &[Pair]) -> Vec<Pair> {
    let indexes = Vec::from_iter(pairs.iter().map(|pair| pair.now));
    longest_rising_run(&indexes, |_| false).into_iter().map(|index| pairs[index]).collect()
}
