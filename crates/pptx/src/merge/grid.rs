//! Which rows and columns the merge of a table or of a chart's data has, and which of each side's
//! they are.

use deskhand_base::changes::Keep;
use deskhand_base::places::{Alignment, Line, Whereabouts, longest_rising_run};

use crate::Sides;
use crate::reorder::{index_after, merge_order, moved_ids};
use crate::table::{Axis, GridChange};

/// The texts of cells, row by row.
pub type Texts = Vec<Vec<String>>;

/// A row or a column of the result, with its index on each side that has it.
pub type Source = Sides<Option<usize>>;

/// Something for the rows, and the same for the columns.
pub struct Axes<T> {
    pub rows: T,
    pub columns: T,
}

impl<T> Axes<T> {
    fn from_fn(mut make: impl FnMut(Axis) -> T) -> Self {
        Self { rows: make(Axis::Row), columns: make(Axis::Column) }
    }

    pub fn along(&self, axis: Axis) -> &T {
        if axis == Axis::Row { &self.rows } else { &self.columns }
    }
}

fn length(texts: &Texts, axis: Axis) -> usize {
    if axis == Axis::Row { texts.len() } else { texts.first().map_or(0, Vec::len) }
}

/// The cell of the row or column `line` where the line `across` of the other axis meets it.
fn cell(texts: &Texts, axis: Axis, line: usize, across: usize) -> &str {
    let (row, column) = if axis == Axis::Row { (line, across) } else { (across, line) };
    texts.get(row).and_then(|row| row.get(column)).map_or("", String::as_str)
}

fn line(texts: &Texts, axis: Axis, index: usize) -> Line {
    Line::new((0..length(texts, axis.other())).map(|across| cell(texts, axis, index, across)))
}

/// Where a row or a column is in a later state of its table.
#[derive(Clone, Copy)]
pub struct Counterpart {
    pub index: Option<usize>,
    /// An uncertain one is one of several equal ones, or none if it cannot even be narrowed so.
    is_certain: bool,
}

pub fn counterparts(then: &Texts, now: &Texts) -> Axes<Vec<Counterpart>> {
    let aligned = Axes::from_fn(|axis| aligned(then, now, axis));
    let in_place = Axes::from_fn(|axis| -> Vec<Counterpart> {
        let same = |index| Counterpart { index: Some(index), is_certain: true };
        (0..length(then, axis)).map(same).collect()
    });
    // Typing can make a row look like another. The story with the fewest changed cells is taken.
    let is_same_length = |axis| length(then, axis) == length(now, axis);
    let mut stories = Vec::new();
    for rows in [(&in_place.rows, is_same_length(Axis::Row)), (&aligned.rows, true)] {
        for columns in [(&in_place.columns, is_same_length(Axis::Column)), (&aligned.columns, true)]
        {
            if rows.1 && columns.1 {
                stories.push(Axes { rows: rows.0.clone(), columns: columns.0.clone() });
            }
        }
    }
    let unchanged_cells = |story: &Axes<Vec<Counterpart>>| {
        let pairs = |lines: &[Counterpart]| -> Vec<(usize, usize)> {
            lines.iter().enumerate().filter_map(|(old, new)| Some((old, new.index?))).collect()
        };
        let columns = pairs(&story.columns);
        let in_row = |(old_row, new_row): (usize, usize)| {
            let is_unchanged = |(old, new): &&(usize, usize)| {
                cell(then, Axis::Row, old_row, *old) == cell(now, Axis::Row, new_row, *new)
            };
            columns.iter().filter(is_unchanged).count()
        };
        pairs(&story.rows).into_iter().map(in_row).sum::<usize>()
    };
    stories.into_iter().rev().max_by_key(unchanged_cells).unwrap_or(aligned)
}

fn aligned(then: &Texts, now: &Texts, axis: Axis) -> Vec<Counterpart> {
    let [old, new] = [then, now].map(|texts| -> Vec<Line> {
        (0..length(texts, axis)).map(|index| line(texts, axis, index)).collect()
    });
    let alignment = Alignment::between(&old, &new);
    let mut is_free: Vec<bool> = alignment.origins().iter().map(Option::is_none).collect();
    let counterpart = |(index, own): (usize, &Line)| match alignment.line(index) {
        Whereabouts::Unclear => {
            let twin = (0..new.len()).find(|&at| is_free[at] && new[at].hash() == own.hash());
            if let Some(twin) = twin {
                is_free[twin] = false;
            }
            Counterpart { index: twin, is_certain: false }
        }
        known => Counterpart { index: known.index(), is_certain: true },
    };
    old.iter().enumerate().map(counterpart).collect()
}

/// The insertions and deletions, each with its index at its turn, that give a table the size of `now`
/// and leave the most rows and columns with their own cells.
pub fn changes(then: &Texts, now: &Texts) -> Vec<(Axis, usize, GridChange)> {
    let mut changes = Vec::new();
    let lengths = |axis| (length(then, axis), length(now, axis));
    for axis in Axis::BOTH.into_iter().filter(|&axis| length(then, axis) != length(now, axis)) {
        let found = counterparts(then, now);
        let pairs = found.along(axis).iter().enumerate();
        let pairs = Vec::from_iter(pairs.filter_map(|(old, new)| Some((old, new.index?))));
        let indexes = Vec::from_iter(pairs.iter().map(|(_, new)| *new));
        let kept = longest_rising_run(&indexes, |_| false).into_iter().map(|at| pairs[at]);
        let (mut last_old, mut last_new) = (0, 0);
        for (old, new) in kept.chain([lengths(axis)]) {
            let present = last_new + old - last_old;
            changes.extend((present..new).map(|index| (axis, index, GridChange::Insert)));
            changes.extend((new..present).map(|_| (axis, new, GridChange::Delete)));
            (last_old, last_new) = (old, new);
        }
    }
    changes
}

pub(super) struct GridMerge {
    pub lines: Axes<Vec<Source>>,
    /// The rows and columns of the base that are gone or unclear. We must not change their cells.
    pub lost: Axes<Vec<usize>>,
    /// Whether we change or delete something that cannot be found.
    pub is_incomplete: bool,
}

/// `looks` are equal for cells that look the same. Their work in a row or a column collides with its
/// deletion.
pub(super) fn merge_grid(texts: Sides<&Texts>, looks: Sides<&Texts>, keep: Keep) -> GridMerge {
    let ours = counterparts(texts.base, texts.ours);
    let theirs = counterparts(texts.base, texts.theirs);
    let is_changed = |axis: Axis, index: usize, side: &Axes<Vec<Counterpart>>, side_looks| {
        let Some(at) = side.along(axis)[index].index else { return false };
        side.along(axis.other()).iter().enumerate().any(|(across, other)| {
            other.index.is_some_and(|other| {
                cell(looks.base, axis, index, across) != cell(side_looks, axis, at, other)
            })
        })
    };
    let has_their_work = |axis: Axis, index: usize, at: usize| {
        let is_new = |across: &usize| {
            theirs.along(axis.other()).iter().all(|known| known.index != Some(*across))
        };
        let mut new_cells = (0..length(texts.theirs, axis.other())).filter(is_new);
        is_changed(axis, index, &theirs, looks.theirs)
            || new_cells.any(|across| !cell(texts.theirs, axis, at, across).is_empty())
    };

    let mut is_incomplete = false;
    let lost = Axes::from_fn(|axis| {
        let mut lost = Vec::new();
        for (index, Counterpart { index: at, is_certain }) in theirs.along(axis).iter().enumerate()
        {
            if at.is_none() || !is_certain {
                let is_deleted = ours.along(axis)[index].index.is_none();
                is_incomplete |= is_changed(axis, index, &ours, looks.ours)
                    || (is_deleted && at.is_none() && !is_certain);
                lost.push(index);
            }
        }
        lost
    });
    let lines = Axes::from_fn(|axis| {
        let mut lines = all_lines(texts, axis, ours.along(axis), theirs.along(axis), keep);
        lines.retain(|source| match *source {
            Sides { base: Some(index), ours: None, theirs: Some(at) } => {
                keep == Keep::Theirs && has_their_work(axis, index, at)
            }
            _ => true,
        });
        lines
    });
    GridMerge { lines, lost, is_incomplete }
}

/// Their rows or columns with our moves made, and with those that we add.
fn all_lines(
    texts: Sides<&Texts>,
    axis: Axis,
    ours: &[Counterpart],
    theirs: &[Counterpart],
    keep: Keep,
) -> Vec<Source> {
    let names_of = |side: &str, own: &Texts, counterparts: &[Counterpart]| -> Vec<String> {
        let name = |at| match counterparts.iter().position(|own| own.index == Some(at)) {
            Some(index) => index.to_string(),
            None => format!("{side} {at}"),
        };
        (0..length(own, axis)).map(name).collect()
    };
    let mut names = Sides {
        base: (0..ours.len()).map(|index| index.to_string()).collect::<Vec<_>>(),
        ours: names_of("ours", texts.ours, ours),
        theirs: names_of("theirs", texts.theirs, theirs),
    };
    let mut order = merge_order(names.as_ref().map(Vec::as_slice), keep);
    let their_moves = moved_ids(&names.base, &names.theirs, &[]);
    for index in 0..names.ours.len() {
        if names.base.contains(&names.ours[index]) {
            continue;
        }
        // They may have put the same line back themselves. A blank one proves nothing.
        let own = line(texts.ours, axis, index);
        let is_same = |(at, name): &(usize, &String)| {
            let is_free = !names.base.contains(name) && !names.ours.contains(name);
            is_free && !own.is_blank() && line(texts.theirs, axis, *at).hash() == own.hash()
        };
        let position = index_after(&order, &names.ours[..index], &their_moves);
        let is_in_gap = |(_, name): &(usize, &String)| {
            let mut gap = order[position..].iter().take_while(|next| !names.base.contains(next));
            gap.any(|next| next == *name)
        };
        match names.theirs.iter().enumerate().filter(is_same).find(is_in_gap) {
            Some((_, name)) => names.ours[index] = name.clone(),
            None => order.insert(position, names.ours[index].clone()),
        }
    }
    let source =
        |name: &String| names.as_ref().map(|own| own.iter().position(|other| other == name));
    order.iter().map(source).collect()
}

impl GridMerge {
    /// The indexes of the row and the column of a cell, on each side that has a say in it.
    pub fn cell(&self, row: Source, column: Source) -> Sides<Option<(usize, usize)>> {
        let is_lost =
            |lost: &[usize], source: Source| source.base.is_some_and(|at| lost.contains(&at));
        let mut indexes = row.zip(column).map(|(row, column)| row.zip(column));
        if indexes.theirs.is_some()
            && (is_lost(&self.lost.rows, row) || is_lost(&self.lost.columns, column))
        {
            indexes.ours = None;
        }
        indexes
    }
}
