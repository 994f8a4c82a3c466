//! Where the paragraphs of one outline are in another.
//!
//! Cells repeat far more than rows do. So a row is matched as a whole first, beside the paragraphs
//! outside tables, and a cell is then known by its row and its column.

use std::ops::Range;

use deskhand_base::places::{Alignment, Line, Whereabouts};

use super::{Entry, StoryOutline};

/// Whether two paragraphs that read the same also get the same edit, by their earlier positions.
pub type Interchangeable<'a> = &'a dyn Fn(usize, usize) -> bool;

/// The whereabouts in `now` of each position of `then`.
pub fn matched(
    then: &StoryOutline,
    now: &StoryOutline,
    are_interchangeable: Interchangeable,
) -> Vec<Whereabouts> {
    let in_one_row = |_: &Entry, next: &Entry| next.slot.continues_row();
    let old_units = groups(then, 0..then.len(), in_one_row);
    let new_units = groups(now, 0..now.len(), in_one_row);
    let mut units = Alignment::between(&lines(then, &old_units), &lines(now, &new_units));
    units.pair_twins(|one, other| {
        let mut pairs = old_units[one].clone().zip(old_units[other].clone());
        pairs.all(|(one, other)| are_interchangeable(one, other))
    });

    let mut found = Vec::with_capacity(then.len());
    for (nth, old) in old_units.iter().enumerate() {
        let unit = units.line(nth);
        let is_row = then.slot(old.start).is_in_table();
        match unit.index().and_then(|nth| new_units.get(nth)) {
            None => found.extend(old.clone().map(|_| unit)),
            Some(new) if now.slot(new.start).is_in_table() != is_row => {
                found.extend(old.clone().map(|_| Whereabouts::Gone))
            }
            Some(new) if is_row => {
                let is_replaced = matches!(unit, Whereabouts::Replaced(_));
                for (position, cell) in old.clone().zip(in_row(then, old, now, new)) {
                    found.push(match cell.index() {
                        Some(new) if !is_replaced => Whereabouts::At(new),
                        Some(new) if then.entries[position].reads_as(&now.entries[new]) => cell,
                        Some(new) => Whereabouts::Replaced(new),
                        None => cell,
                    });
                }
            }
            Some(new) => found.push(with_index(unit, |_| new.start)),
        }
    }
    found
}

fn with_index(found: Whereabouts, convert: impl Fn(usize) -> usize) -> Whereabouts {
    match found {
        Whereabouts::At(index) => Whereabouts::At(convert(index)),
        Whereabouts::Replaced(index) => Whereabouts::Replaced(convert(index)),
        lost => lost,
    }
}

/// `positions` cut into stretches of the paragraphs that `go_together`.
fn groups(
    outline: &StoryOutline,
    positions: Range<usize>,
    go_together: fn(&Entry, &Entry) -> bool,
) -> Vec<Range<usize>> {
    let mut start = positions.start;
    let range = |group: &[Entry]| {
        start += group.len();
        start - group.len()..start
    };
    outline.entries[positions].chunk_by(go_together).map(range).collect()
}

/// The line of each row, cell or paragraph.
fn lines(outline: &StoryOutline, groups: &[Range<usize>]) -> Vec<Line> {
    let line = |group: &Range<usize>| match &outline.entries[group.clone()] {
        [only] if !only.slot.is_in_table() => only.line,
        entries => {
            let filled = entries.iter().filter(|entry| !entry.line.is_blank());
            let line = Line::new(filled.map(|entry| entry.line.hash().to_le_bytes()));
            // An empty row is no blank paragraph.
            if line.is_blank() { Line::new(["row"]) } else { line }
        }
    };
    groups.iter().map(line).collect()
}

/// The whereabouts of each paragraph of the row `old`, which has become the row `new`.
fn in_row(
    then: &StoryOutline,
    old: &Range<usize>,
    now: &StoryOutline,
    new: &Range<usize>,
) -> Vec<Whereabouts> {
    let in_one_cell = |entry: &Entry, next: &Entry| next.slot.continues_cell_of(entry.slot);
    let old_cells = groups(then, old.clone(), in_one_cell);
    let new_cells = groups(now, new.clone(), in_one_cell);
    let cells = if old_cells.len() == new_cells.len() {
        Alignment::unchanged(old_cells.len())
    } else {
        Alignment::between(&lines(then, &old_cells), &lines(now, &new_cells))
    };

    let mut found = Vec::new();
    for (nth, old) in old_cells.into_iter().enumerate() {
        let cell = cells.line(nth);
        match cell.index().and_then(|nth| new_cells.get(nth)) {
            None => found.extend(old.map(|_| cell)),
            Some(new) if old.len() == 1 && new.len() == 1 => found.push(Whereabouts::At(new.start)),
            Some(new) => {
                let lines = |entries: &[Entry]| -> Vec<Line> {
                    entries.iter().map(|entry| entry.line).collect()
                };
                let paragraphs = Alignment::between(
                    &lines(&then.entries[old.clone()]),
                    &lines(&now.entries[new.clone()]),
                );
                let in_story = |nth| with_index(paragraphs.line(nth), |nth| new.start + nth);
                found.extend((0..old.len()).map(in_story));
            }
        }
    }
    found
}
