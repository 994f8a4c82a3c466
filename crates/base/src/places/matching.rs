//! Finding each line again: by its content where that is enough, and else by its order among the
//! others. What neither settles stays unclear.

use std::collections::BTreeMap;
use std::ops::Range;

use super::alignment::Twins;
use super::anchors::{self, ALIKE, Censuses, Pair, in_order};
use super::stretch::{self, Fate, STEP};
use super::{Line, Whereabouts};

/// With more moves than these, the sequence may have been sorted, and its order proves little.
const MAX_SINGLE_MOVES: usize = 2;

struct Matching<'a> {
    then: &'a [Line],
    now: &'a [Line],
    censuses: Censuses,
    /// For each earlier line, where it is if its content alone says so.
    anchored: Vec<Option<usize>>,
    is_anchor_now: Vec<bool>,
    /// What the order says of each earlier line, by indexes of the whole sequence.
    fates: Vec<Fate>,
    /// Whether the line lies in a stretch in which nothing has changed.
    is_undisturbed: Vec<bool>,
}

pub(super) fn find(then: &[Line], now: &[Line]) -> (Vec<Whereabouts>, Vec<Twins>) {
    let censuses = anchors::census_of_lines(then, now);
    let anchors = anchors::with_enclosed(anchors::find(then, now, &censuses), then, now);
    let mut matching = Matching {
        then,
        now,
        censuses,
        anchored: vec![None; then.len()],
        is_anchor_now: vec![false; now.len()],
        fates: vec![Fate::Ambiguous; then.len()],
        is_undisturbed: vec![false; then.len()],
    };
    for anchor in &anchors {
        matching.anchored[anchor.then] = Some(anchor.now);
        matching.is_anchor_now[anchor.now] = true;
    }
    let kept = in_order(&anchors);
    let moved = anchors.iter().filter(|anchor| kept.binary_search(anchor).is_err());
    let moved: Vec<Pair> = moved.copied().collect();
    let moved_blocks = moved.chunk_by(|one, next| one.next() == *next).count();
    let firm: Vec<Pair> = kept.into_iter().filter(|&anchor| matching.is_firm(anchor)).collect();
    let mut start = Pair { then: 0, now: 0 };
    for end in firm.into_iter().chain([Pair { then: then.len(), now: now.len() }]) {
        matching.align_stretch(start.then..end.then, start.now..end.now);
        start = end.next();
    }
    matching.conclude(moved_blocks)
}

impl Matching<'_> {
    fn is_same(&self, then: usize, now: usize) -> bool {
        match (self.then.get(then), self.now.get(now)) {
            (Some(old), Some(new)) => old.hash() == new.hash() || self.anchored[then] == Some(now),
            _ => false,
        }
    }

    /// Whether an anchor still has a neighbour, and so can divide the sequences. One without may have
    /// been moved past repeated lines.
    fn is_firm(&self, Pair { then, now }: Pair) -> bool {
        self.is_same(then + 1, now + 1) || then > 0 && now > 0 && self.is_same(then - 1, now - 1)
    }

    /// The cost of one line having become another, which is less than deleting one and adding the
    /// other.
    fn cost(&self, then: usize, now: usize) -> Option<u32> {
        if self.is_same(then, now) {
            return Some(0);
        }
        if self.is_anchor_now[now] {
            return None;
        }
        let (old, new) = (&self.then[then], &self.now[now]);
        let census = |line: &Line| self.censuses.get(&line.hash()).copied().unwrap_or_default();
        let is_lost = census(old).then_count > census(old).now_count;
        let is_new = census(new).now_count > census(new).then_count;
        // Lines of which there are as many as before have changed places, not contents.
        match old.likeness(new) {
            likeness @ ALIKE.. if is_lost || is_new => Some(STEP + STEP / 2 - likeness),
            likeness if is_lost && is_new && self.anchored[then].is_none() => {
                Some(2 * STEP - 1 - likeness)
            }
            _ => None,
        }
    }

    fn align_stretch(&mut self, then: Range<usize>, now: Range<usize>) {
        let pairs = then.clone().zip(now.clone());
        if then.len() == now.len() && pairs.clone().all(|(then, now)| self.is_same(then, now)) {
            for (then, now) in pairs {
                self.fates[then] = Fate::Became(now);
                self.is_undisturbed[then] = true;
            }
            return;
        }
        let is_all_anchored = self.anchored[then.clone()].iter().all(Option::is_some);
        if is_all_anchored && !self.is_anchor_now[now.clone()].contains(&false) {
            return;
        }
        let cost = |old, new| self.cost(then.start + old, now.start + new);
        let fates = stretch::fates(then.len(), now.len(), &cost);
        for (index, fate) in then.zip(fates) {
            self.fates[index] = match fate {
                Fate::Became(offset) => Fate::Became(now.start + offset),
                other => other,
            };
        }
    }

    fn whereabouts(&self, then: usize) -> Whereabouts {
        match (self.anchored[then], self.fates[then]) {
            (Some(now), _) => Whereabouts::At(now),
            (None, Fate::Became(now))
                if self.is_same(then, now) || self.then[then].likeness(&self.now[now]) >= ALIKE =>
            {
                Whereabouts::At(now)
            }
            (None, Fate::Became(now)) => Whereabouts::Replaced(now),
            (None, Fate::Deleted) => Whereabouts::Gone,
            (None, Fate::Ambiguous) => Whereabouts::Unclear,
        }
    }

    /// The lines that have no place, by their hash, where an identical one is left over now.
    fn leftovers(&self, lines: &[Whereabouts]) -> BTreeMap<u64, Twins> {
        let mut is_taken = self.is_anchor_now.clone();
        let mut leftovers: BTreeMap<u64, Twins> = BTreeMap::new();
        for (then, line) in lines.iter().enumerate() {
            match line.index() {
                Some(now) => is_taken[now] = true,
                None => leftovers.entry(self.then[then].hash()).or_default().then.push(then),
            }
        }
        for now in (0..self.now.len()).filter(|&now| !is_taken[now]) {
            if let Some(twins) = leftovers.get_mut(&self.now[now].hash()) {
                twins.now.push(now);
            }
        }
        leftovers.retain(|_, twins| !twins.now.is_empty());
        leftovers
    }

    /// Takes back what the order says wherever moved lines make it doubtful.
    fn conclude(self, moved_blocks: usize) -> (Vec<Whereabouts>, Vec<Twins>) {
        let mut lines: Vec<Whereabouts> =
            (0..self.then.len()).map(|then| self.whereabouts(then)).collect();
        let leftovers = self.leftovers(&lines);
        let moved_of = |twins: &Twins| twins.then.len().min(twins.now.len());
        let has_deleted =
            |twins: &&Twins| twins.then.iter().any(|&at| lines[at] == Whereabouts::Gone);
        let filled = leftovers.iter().filter(|(hash, _)| **hash != 0).map(|(_, twins)| twins);
        let moved_twins: usize = filled.filter(has_deleted).map(moved_of).sum();
        let may_be_sorted = moved_blocks + moved_twins > MAX_SINGLE_MOVES;

        for (then, line) in lines.iter_mut().enumerate() {
            let is_doubtful = match (self.anchored[then], self.fates[then]) {
                // Either it was moved, or it was copied and then changed.
                (Some(anchor), Fate::Became(now)) => anchor != now && !may_be_sorted,
                (Some(_), _) => false,
                (None, _) if !may_be_sorted || self.is_undisturbed[then] => false,
                (None, Fate::Deleted) => leftovers.contains_key(&self.then[then].hash()),
                (None, _) => true,
            };
            if is_doubtful {
                *line = Whereabouts::Unclear;
            }
        }

        let mut unplaced = Vec::new();
        for (hash, mut twins) in self.leftovers(&lines) {
            if hash == 0 {
                // A blank line that is gone here has nothing to do with one that is new there.
                twins.then.retain(|&then| lines[then] == Whereabouts::Unclear);
                unplaced.extend(runs_of_blanks(&twins, &lines));
                continue;
            }
            if let ([then], [now]) = (&twins.then[..], &twins.now[..]) {
                lines[*then] = Whereabouts::At(*now);
                continue;
            }
            for &then in &twins.then {
                lines[then] = Whereabouts::Unclear;
            }
            unplaced.push(twins);
        }
        (lines, unplaced)
    }
}

/// Each run of unclear blank lines, with as many of the blank lines as still follow the line before
/// it. Which of them somebody added or deleted makes no difference.
fn runs_of_blanks(blanks: &Twins, lines: &[Whereabouts]) -> Vec<Twins> {
    let run_now = |run: &[usize]| {
        let start = match run.first()?.checked_sub(1) {
            Some(previous) => lines[previous].index()? + 1,
            None => 0,
        };
        let from_start = &blanks.now[blanks.now.binary_search(&start).ok()?..];
        let adjacent = from_start.iter().zip(start..).take_while(|(now, next)| *now == next);
        let now = adjacent.map(|(&now, _)| now).take(run.len()).collect();
        Some(Twins { then: run.to_vec(), now })
    };
    blanks.then.chunk_by(|one, next| one + 1 == *next).filter_map(run_now).collect()
}
