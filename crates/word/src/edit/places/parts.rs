//! Where the words of a paragraph are once the user has typed in it, split it or joined it to
//! another.
//!
//! The paragraph and its changed neighbours compete for the text around them, the longest common
//! stretch first. So a paragraph that is gone does not take the words of a similar one beside it.

use std::collections::{BinaryHeap, HashMap};
use std::ops::Range;

use deskhand_base::places::{ALIKE, Whereabouts};

use super::Trail;

/// A journal keeps the texts of so many paragraphs on each side of an edit.
pub const KEPT_NEIGHBOURS: usize = 2;
/// How many new paragraphs on each side may hold some of a paragraph's words.
const MAX_REACH: usize = 8;
/// With more new paragraphs than this, words that were moved far away are not looked for.
const MAX_FAR_CANDIDATES: usize = 50;
/// Unrelated texts often share fewer bytes in a row than this.
const MIN_STRETCH_BYTES: usize = 8;
/// Bytes that occur more often than this say nothing about a place.
const MAX_REPEATS: usize = 32;

pub enum Found {
    /// The paragraphs that hold its words, in the order of those words.
    Words(Vec<Part>),
    /// Something unlike it has this position, which is its place.
    Replaced(usize),
    Gone,
    Unclear,
    /// It is lost to a write that is to be taken back first.
    Explained,
}

/// A present paragraph that holds some or all of an earlier one.
#[derive(Clone, Debug)]
pub struct Part {
    pub position: usize,
    /// Its text, less what comes from the paragraphs `shared_with`.
    pub range: Range<usize>,
    /// The earlier positions of the other paragraphs that were joined into it.
    pub shared_with: Vec<usize>,
}

/// Bytes that an earlier and a present paragraph have in common. The order is that of their claims.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Stretch {
    weight: usize,
    /// It decides between equal weights.
    rank: usize,
    length: usize,
    old: usize,
    old_start: usize,
    new: usize,
    new_start: usize,
}

/// Which of two equal claims wins. An answer that depends on this would be a guess.
#[derive(Clone, Copy, PartialEq)]
enum Tie {
    First,
    Last,
}

impl Trail<'_> {
    /// The present position of the first words of a paragraph whose line is lost, as it is when two
    /// halves are equally like it, or two paragraphs equally like the one that they have become.
    pub(super) fn position_by_words(&self, position: usize) -> Option<usize> {
        let entry = &self.then.entries[position];
        if entry.line.is_blank() || entry.text.is_none() || self.fates[position].is_explained {
            return None;
        }
        let rivals = self.rivals(position);
        let candidates = self.candidates(position, &rivals);
        if candidates.iter().any(|&new| self.now.entries[new].reads_as(entry)) {
            return None;
        }
        let [first, last] = [Tie::First, Tie::Last]
            .map(|tie| self.holders(position, &self.stretches(&rivals, &candidates, tie)));
        first.first().copied().filter(|_| first == last)
    }

    pub fn find(&self, position: usize) -> Found {
        let Some(fate) = self.fates.get(position) else { return Found::Gone };
        match fate.whereabouts {
            _ if fate.is_explained => return Found::Explained,
            Whereabouts::Unclear => return Found::Unclear,
            Whereabouts::Gone if self.may_be_elsewhere(position) => return Found::Unclear,
            Whereabouts::Gone => return Found::Gone,
            Whereabouts::At(new) if !fate.is_retyped => return self.whole(new),
            _ => {}
        }
        let rivals = self.rivals(position);
        let stretches = self.stretches(&rivals, &self.candidates(position, &rivals), Tie::First);
        let parts = self.parts(position, &rivals, &stretches);
        let is_taken = |new: usize| {
            let mut others = rivals.iter().filter(|&&rival| rival != position);
            others.any(|&rival| self.holders(rival, &stretches).contains(&new))
        };
        match fate.whereabouts {
            _ if !parts.is_empty() => Found::Words(parts),
            Whereabouts::At(new) if !is_taken(new) => self.whole(new),
            Whereabouts::Replaced(new) if !is_taken(new) => Found::Replaced(new),
            _ => Found::Gone,
        }
    }

    /// Whether a paragraph that is gone from its place may have been moved, and then reworded or
    /// joined to another.
    fn may_be_elsewhere(&self, position: usize) -> bool {
        let own = &self.then.entries[position];
        let is_alike = |&new: &usize| {
            let other = &self.now.entries[new];
            !other.slot.is_in_table() && other.line.likeness(&own.line) >= ALIKE
        };
        let has_it = |&new: &usize| {
            own.text().len() >= MIN_STRETCH_BYTES
                && self.now.entries[new].text().contains(own.text())
        };
        let [new, retyped] = [&self.new_positions, &self.retyped_positions]
            .map(|all| if all.len() <= MAX_FAR_CANDIDATES { &all[..] } else { &[] });
        !own.slot.is_in_table()
            && (new.iter().any(is_alike) || new.iter().chain(retyped).any(has_it))
    }

    fn whole(&self, position: usize) -> Found {
        let range = 0..self.now.entries[position].text().len();
        Found::Words(vec![Part { position, range, shared_with: Vec::new() }])
    }

    /// The positions around a paragraph that it can be joined with: those in its cell, or outside
    /// any table.
    fn neighbourhood(&self, position: usize) -> Range<usize> {
        let joins_next = |&old: &usize| {
            let is_outside = |old| !self.then.slot(old).is_in_table();
            self.then.shares_cell_with_next(old) || (is_outside(old) && is_outside(old + 1))
        };
        let above = (0..position).rev().take(KEPT_NEIGHBOURS).take_while(joins_next).count();
        let below = position..self.then.len().saturating_sub(1);
        position - above..position + 1 + below.take(KEPT_NEIGHBOURS).take_while(joins_next).count()
    }

    /// A paragraph with those of its neighbours that are not simply there.
    fn rivals(&self, position: usize) -> Vec<usize> {
        let is_unsettled = |&old: &usize| self.fates[old].is_retyped || old == position;
        self.neighbourhood(position).filter(is_unsettled).collect()
    }

    /// The present paragraphs that may hold words of the `rivals`.
    fn candidates(&self, position: usize, rivals: &[usize]) -> Vec<usize> {
        let is_in_table = self.then.slot(position).is_in_table();
        let is_free = |&new: &usize| {
            self.now.slot(new).is_in_table() == is_in_table
                && self.origins[new].is_none_or(|origin| rivals.contains(&origin))
        };
        let joins_next = |new: usize| !is_in_table || self.now.shares_cell_with_next(new);
        let mut candidates = Vec::new();
        let mut spread = |gap: Range<usize>| {
            let above = (0..gap.start).rev().take(MAX_REACH);
            candidates.extend(above.take_while(|new| is_free(new) && joins_next(*new)));
            let below = (gap.end..self.now.len()).take(MAX_REACH);
            candidates
                .extend(below.take_while(|new| is_free(new) && joins_next(new.wrapping_sub(1))));
            candidates.extend(gap.filter(is_free));
        };
        // Outside a table, the paragraph beyond the neighbourhood or the story's edge leads there
        // too.
        let around = self.neighbourhood(position);
        let margin = usize::from(!is_in_table);
        for old in around.start.saturating_sub(margin)..around.end + margin {
            if let Some(new) = self.position(old) {
                spread(new..new + 1);
            }
        }
        if !is_in_table && around.start == 0 {
            spread(0..0);
        }
        if !is_in_table && around.end == self.then.len() {
            spread(self.now.len()..self.now.len());
        }

        if !is_in_table && self.new_positions.len() <= MAX_FAR_CANDIDATES {
            let own = self.then.entries[position].text();
            let is_cut_out = |new: &&usize| {
                let text = self.now.entries[**new].text().trim();
                text.len() >= 2 * MIN_STRETCH_BYTES && own.contains(text)
            };
            candidates
                .extend(self.new_positions.iter().filter(is_cut_out).copied().filter(is_free));
        }
        candidates.sort_unstable();
        candidates.dedup();
        candidates
    }

    /// The common stretches, of which no two share a byte.
    fn stretches(&self, rivals: &[usize], candidates: &[usize], tie: Tie) -> Vec<Stretch> {
        let weighed = |stretch: Stretch| {
            // Of two equal claims, the one that the lines agree with wins.
            let is_expected = self.fates[stretch.old].whereabouts == Whereabouts::At(stretch.new);
            let bonus = if is_expected { 2 + stretch.length / 4 } else { 0 };
            let rank = stretch.old + stretch.new;
            let rank = if tie == Tie::First { usize::MAX - rank } else { rank };
            Stretch { weight: stretch.length + bonus, rank, ..stretch }
        };
        let old_text = |old: usize| self.then.entries[old].text();
        let new_text = |new: usize| self.now.entries[new].text();
        let mut claims = BinaryHeap::new();
        for &new in candidates {
            let starts = starts_by_bytes(new_text(new));
            for &old in rivals {
                for (old_start, new_start, length) in common(old_text(old), new_text(new), &starts)
                {
                    claims.push(weighed(Stretch {
                        weight: 0,
                        rank: 0,
                        length,
                        old,
                        old_start,
                        new,
                        new_start,
                    }));
                }
            }
        }

        let mut old_taken: HashMap<usize, Vec<bool>> = HashMap::new();
        let mut new_taken: HashMap<usize, Vec<bool>> = HashMap::new();
        let mut granted = Vec::new();
        while let Some(claim) = claims.pop() {
            let Stretch { length, old, old_start, new, new_start, .. } = claim;
            let old_taken =
                old_taken.entry(old).or_insert_with(|| vec![false; old_text(old).len()]);
            let new_taken =
                new_taken.entry(new).or_insert_with(|| vec![false; new_text(new).len()]);
            let old_taken = &mut old_taken[old_start..old_start + length];
            let new_taken = &mut new_taken[new_start..new_start + length];
            let is_free: Vec<bool> =
                old_taken.iter().zip(&*new_taken).map(|(old, new)| !old && !new).collect();
            if !is_free.contains(&false) {
                old_taken.fill(true);
                new_taken.fill(true);
                granted.push(claim);
                continue;
            }
            // What is left of it waits for its turn.
            let mut skipped = 0;
            for run in is_free.chunk_by(bool::eq) {
                let reaches_end = old_start + skipped + run.len() == old_text(old).len();
                let is_at_edge = reaches_end || old_start + skipped == 0;
                if run[0] && (run.len() >= MIN_STRETCH_BYTES || (is_at_edge && run.len() > 2)) {
                    claims.push(weighed(Stretch {
                        length: run.len(),
                        old_start: old_start + skipped,
                        new_start: new_start + skipped,
                        ..claim
                    }));
                }
                skipped += run.len();
            }
        }
        granted
    }

    /// The present positions that hold enough of a paragraph to be parts of it, in its words'
    /// order.
    fn holders(&self, old: usize, stretches: &[Stretch]) -> Vec<usize> {
        let length = self.then.entries[old].text().trim_end().len();
        let mut own: Vec<&Stretch> =
            stretches.iter().filter(|stretch| stretch.old == old).collect();
        own.sort_unstable_by_key(|stretch| stretch.old_start);
        let bytes_in = |new: usize| -> usize {
            own.iter().filter(|stretch| stretch.new == new).map(|stretch| stretch.length).sum()
        };
        let is_mostly_it = |new: usize| {
            self.fates[old].whereabouts == Whereabouts::At(new)
                || 2 * bytes_in(new) > self.now.entries[new].text().len().min(length)
        };
        let total: usize = own.iter().map(|stretch| stretch.length).sum();
        if 2 * total <= length && !own.iter().any(|stretch| is_mostly_it(stretch.new)) {
            return Vec::new();
        }
        let mut holders = Vec::new();
        for &&Stretch { old_start, new, length: shared, .. } in &own {
            let is_at_edge = old_start == 0 || old_start + shared >= length;
            if (is_at_edge || is_mostly_it(new)) && !holders.contains(&new) {
                holders.push(new);
            }
        }
        holders
    }

    fn parts(&self, position: usize, rivals: &[usize], stretches: &[Stretch]) -> Vec<Part> {
        let hull = |old: usize, new: usize| {
            let between =
                stretches.iter().filter(move |other| other.old == old && other.new == new);
            let start = between.clone().map(|stretch| stretch.new_start).min().unwrap_or(0);
            start..between.map(|stretch| stretch.new_start + stretch.length).max().unwrap_or(0)
        };
        let part = |new: usize| {
            let text = self.now.entries[new].text();
            let own = hull(position, new);
            let mut part = Part { position: new, range: 0..text.len(), shared_with: Vec::new() };
            for &rival in rivals.iter().filter(|&&rival| rival != position) {
                if !self.holders(rival, stretches).contains(&new) {
                    continue;
                }
                let other = hull(rival, new);
                if other.start < own.start {
                    part.range.start = part.range.start.max(other.end.min(own.start));
                } else {
                    part.range.end = part.range.end.min(other.start.max(own.end));
                }
                part.shared_with.push(rival);
            }
            let boundary = |at: usize| (0..=at).rfind(|&at| text.is_char_boundary(at)).unwrap_or(0);
            part.range = boundary(part.range.start)..boundary(part.range.end);
            part
        };
        self.holders(position, stretches).into_iter().map(part).collect()
    }
}

fn starts_by_bytes(text: &str) -> HashMap<&[u8], Vec<usize>> {
    let mut starts: HashMap<&[u8], Vec<usize>> = HashMap::new();
    for (start, bytes) in text.as_bytes().windows(MIN_STRETCH_BYTES).enumerate() {
        starts.entry(bytes).or_default().push(start);
    }
    starts
}

/// The stretches that two texts share, each as its start in both and its length. `starts` indexes
/// `new`.
fn common(old: &str, new: &str, starts: &HashMap<&[u8], Vec<usize>>) -> Vec<(usize, usize, usize)> {
    // A few bytes count only where they are all of one text, at an end of the other.
    let short = if old.trim().len() < new.trim().len() { old.trim() } else { new.trim() };
    if short.len() < MIN_STRETCH_BYTES {
        let at_ends = |text: &str| {
            let first = text.len() - text.trim_start().len();
            let last = text.trim_end().len().saturating_sub(short.len());
            let holds = |&start: &usize| text.as_bytes()[start..].starts_with(short.as_bytes());
            [first, last].into_iter().filter(holds).collect::<Vec<_>>()
        };
        let pairs = at_ends(old).into_iter().filter(|_| !short.is_empty());
        return pairs
            .flat_map(|old| at_ends(new).into_iter().map(move |new| (old, new, short.len())))
            .collect();
    }

    let (old, new) = (old.as_bytes(), new.as_bytes());
    let mut found = Vec::new();
    // For each offset between the two texts, this is where its last stretch ended in the old one.
    let mut ends: HashMap<usize, usize> = HashMap::new();
    for (old_at, bytes) in old.windows(MIN_STRETCH_BYTES).enumerate() {
        let new_starts = starts.get(bytes).filter(|starts| starts.len() <= MAX_REPEATS);
        for &new_at in new_starts.into_iter().flatten() {
            let end = ends.entry(new_at.wrapping_sub(old_at)).or_default();
            if old_at < *end {
                continue;
            }
            let is_equal = |(old, new): &(&u8, &u8)| old == new;
            let back = old[..old_at].iter().rev().zip(new[..new_at].iter().rev());
            let back = back.take_while(is_equal).count();
            let ahead = old[old_at..].iter().zip(&new[new_at..]).take_while(is_equal).count();
            *end = old_at + ahead;
            found.push((old_at - back, new_at - back, back + ahead));
        }
    }
    found
}
