//! Finding a few windows of rows again in a large sheet. A row may have twins that no window saw, so
//! it is compared only with the rows that lie where its neighbours have gone.

use std::collections::{HashMap, HashSet};

use super::snapshot::row_key;
use super::{Key, Snapshot};
use crate::model::band::Band;
use crate::model::sorting::sort_and_dedup;

/// A window with more anchors than these, most of which have lost their neighbours, was scattered.
const MAX_LONE_ANCHORS: usize = 8;

/// The rows of the present sheet with which the windows are to be compared.
pub(super) struct Narrowed {
    pub now: Snapshot,
    /// The earlier rows that cannot be told from rows outside the windows.
    pub doubtful: HashSet<u32>,
    /// Whether a window's rows are all over the sheet, as they are after a sort.
    pub is_scattered: bool,
}

/// Whether the rows of `then` are where they were, so that the rest of the sheet need not be read.
pub fn is_in_place(then: &Snapshot, now: &Snapshot) -> bool {
    then.rows_read().into_iter().all(|window| {
        // Rows that repeat look the same after a shift.
        let could_have_shifted = then.height() != now.height() && !has_landmark(then, window);
        holds_at(then, window, now, 0) && !could_have_shifted
    })
}

/// Whether the window has a row that is unlike its others.
fn has_landmark(then: &Snapshot, window: Band) -> bool {
    let mut counts: HashMap<Key, u32> = HashMap::new();
    for (_, row) in then.rows.range(window.first..=window.last) {
        *counts.entry(row_key(row)).or_default() += 1;
    }
    counts.values().any(|count| *count == 1)
}

/// Whether the window's rows are `offset` further down, with at most some typing in them.
fn holds_at(then: &Snapshot, window: Band, now: &Snapshot, offset: i32) -> bool {
    let rows = then.rows.range(window.first..=window.last);
    let known: HashSet<Key> = rows.clone().map(|(_, row)| row_key(row)).collect();
    let mut changed = 0;
    for (&number, row) in rows.clone() {
        let present = now.row(number.saturating_add_signed(offset));
        if row == present {
            continue;
        }
        changed += 1;
        let kept = row.iter().filter(|cell| present.binary_search(cell).is_ok()).count();
        if kept * 2 < row.len() || known.contains(&row_key(present)) {
            return false;
        }
    }
    changed * 4 <= rows.count().max(4)
}

pub(super) fn narrow(then: &Snapshot, windows: &[Band], now: &Snapshot) -> Narrowed {
    let census = Census::new(then, now);
    let growth = now.height() as i32 - then.height() as i32;
    let mut narrowed = Narrowed {
        now: Snapshot { windows: None, rows: Default::default(), ..*now },
        doubtful: HashSet::new(),
        is_scattered: false,
    };
    let mut wanted: Vec<u32> = Vec::new();
    for &window in windows {
        let rows = then.rows.range(window.first..=window.last).map(|(number, _)| *number);
        let anchors = Vec::from_iter(rows.clone().filter_map(|row| census.anchor(then, row)));
        let is_step = |pair: &&[Anchor]| pair[0].offset() == pair[1].offset();
        let steps = Vec::from_iter(anchors.windows(2).filter(is_step));
        let offsets = match (steps.first(), steps.last()) {
            (Some(first), Some(last)) if steps.len() * 2 >= anchors.len() => {
                Some((first[0].offset(), last[1].offset()))
            }
            _ if anchors.len() > MAX_LONE_ANCHORS => None,
            _ => {
                let mut offsets = Vec::from_iter(anchors.iter().map(|anchor| anchor.offset()));
                if anchors.is_empty() {
                    offsets = vec![0, growth];
                }
                sort_and_dedup(&mut offsets);
                offsets.retain(|&offset| holds_at(then, window, now, offset));
                if let [offset] = offsets[..] { Some((offset, offset)) } else { None }
            }
        };
        if let Some((top, bottom)) = offsets {
            let first = window.first.saturating_add_signed(top.min(bottom));
            wanted.extend(first..=window.last.saturating_add_signed(top.max(bottom)));
            // A lone row far away was moved there, unless ours was deleted and this is its twin.
            if growth >= 0 {
                let is_vacated = |anchor: &&Anchor| !is_typed_over(then, now, anchor.then, top);
                wanted.extend(anchors.iter().filter(is_vacated).map(|anchor| anchor.now));
            }
            continue;
        }
        narrowed.is_scattered |= anchors.len() > 1;
        narrowed.doubtful.extend(rows);
        for anchor in anchors {
            wanted.push(anchor.now);
            if growth >= 0 || !census.has_outside_twins {
                narrowed.doubtful.remove(&anchor.then);
            }
        }
    }
    for number in wanted {
        if let Some(row) = now.rows.get(&number) {
            narrowed.now.rows.insert(number, row.clone());
        }
    }
    narrowed
}

/// Whether a row much like this one stands where it is expected.
fn is_typed_over(then: &Snapshot, now: &Snapshot, row: u32, offset: i32) -> bool {
    let (old, present) = (then.row(row), now.row(row.saturating_add_signed(offset)));
    old.iter().filter(|cell| present.binary_search(cell).is_ok()).count() * 2 >= old.len()
}

/// A row that has something which no other row has, then or now.
#[derive(Clone, Copy)]
struct Anchor {
    then: u32,
    now: u32,
}

impl Anchor {
    fn offset(self) -> i32 {
        self.now as i32 - self.then as i32
    }
}

#[derive(Default)]
struct Count {
    then: u32,
    now: u32,
    now_row: u32,
}

/// How often each cell and each whole row of the windows occurs.
struct Census {
    counts: HashMap<Key, Count>,
    has_outside_twins: bool,
}

impl Census {
    fn new(then: &Snapshot, now: &Snapshot) -> Self {
        let mut counts: HashMap<Key, Count> = HashMap::new();
        for key in then.rows.values().flat_map(|row| marks(row)) {
            counts.entry(key).or_default().then += 1;
        }
        for (&number, row) in &now.rows {
            for key in marks(row) {
                if let Some(count) = counts.get_mut(&key) {
                    count.now += 1;
                    count.now_row = number;
                }
            }
        }
        let mut of_rows = then.rows.values().filter_map(|row| counts.get(&row_key(row)));
        let has_outside_twins = of_rows.any(|count| count.now > count.then);
        Self { counts, has_outside_twins }
    }

    fn anchor(&self, then: &Snapshot, row: u32) -> Option<Anchor> {
        let mut counts = marks(then.row(row)).filter_map(|key| self.counts.get(&key));
        let unique = counts.find(|count| count.then == 1 && count.now == 1)?;
        Some(Anchor { then: row, now: unique.now_row })
    }
}

/// What a row can be known by: all of it, or else one of its cells.
fn marks(row: &[(u32, Key)]) -> impl Iterator<Item = Key> {
    [row_key(row)].into_iter().chain(row.iter().map(|(_, key)| *key))
}
