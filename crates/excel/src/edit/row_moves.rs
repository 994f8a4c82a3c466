//! The order in which an edit leaves the records of an area.

use std::collections::HashMap;
use std::rc::Rc;

use deskhand_base::hash::Fnv1a;

use super::places::Key;
use super::{CellContents, ChangeKind, Patch, SheetChange};
use crate::model::a1::{Area, Position};
use crate::model::cell::Content;
use crate::model::formula;

/// A record that is removed counts as moving to the end, where it is cleared. The edit's patches
/// hold every cell of the area, also those that stay as they are.
#[derive(Clone)]
pub struct RowMoves {
    pub area: Area,
    /// For each row of the area, the index of the row from which its record came.
    pub sources: Rc<[u32]>,
}

impl RowMoves {
    /// It is `None` unless each row of the area is the source of exactly one.
    pub fn new(area: Area, sources: Vec<u32>) -> Option<Self> {
        let mut is_taken = vec![false; area.height() as usize];
        for &source in &sources {
            *is_taken.get_mut(source as usize)? = true;
        }
        let is_complete = sources.len() == is_taken.len() && !is_taken.contains(&false);
        is_complete.then(|| Self { area, sources: sources.into() })
    }

    /// What a sort of `area` did, from its cells before and after. Equal records keep their order.
    pub fn of_sort(area: Area, patch: &Patch<CellContents>) -> Option<Self> {
        let mut before = vec![Fnv1a::default(); area.height() as usize];
        let mut after = before.clone();
        for delta in patch.deltas().filter(|delta| area.contains(delta.at)) {
            let index = (delta.at.row - area.first.row) as usize;
            before[index].add(sorted_hash(&delta.before.content, delta.at).to_le_bytes());
            after[index].add(sorted_hash(&delta.after.content, delta.at).to_le_bytes());
        }
        let mut waiting: HashMap<u32, Vec<u32>> = HashMap::new();
        for (index, hash) in before.iter().enumerate().rev() {
            waiting.entry(hash.value()).or_default().push(index as u32);
        }
        let found: Vec<Option<u32>> =
            after.iter().map(|hash| waiting.get_mut(&hash.value())?.pop()).collect();
        // A sort breaks a formula whose reference it moves off the sheet. Undo writes each cell's
        // own before, so such records may take any of the sources that are left.
        let mut is_taken = vec![false; found.len()];
        for &source in found.iter().flatten() {
            is_taken[source as usize] = true;
        }
        let mut left = (0..area.height()).filter(|&index| !is_taken[index as usize]);
        Self::new(area, found.iter().filter_map(|source| source.or_else(|| left.next())).collect())
    }

    pub fn inverse(&self) -> Self {
        let mut sources = vec![0; self.sources.len()];
        for (index, &source) in (0..).zip(self.sources.iter()) {
            sources[source as usize] = index;
        }
        Self { area: self.area, sources: sources.into() }
    }

    /// Whether a change is of what goes along with the records. One that only watches a single
    /// property is not.
    pub fn takes_along(&self, change: &SheetChange) -> bool {
        let is_inside = change.cell_area().is_some_and(|own| self.area.covers(own));
        match &change.kind {
            ChangeKind::Formats(patch) => is_inside && patch.layer.properties.len() > 1,
            _ => is_inside,
        }
    }

    /// Each record's row before and after.
    pub fn rows(&self) -> impl Iterator<Item = (u32, u32)> {
        let top = self.area.first.row;
        self.sources.iter().map(move |source| top + source).zip(top..)
    }
}

/// A hash of what is entered in the cell `at`, which is the same wherever a sort takes it.
fn sorted_hash(content: &Content, at: Position) -> u32 {
    match content.formula() {
        Some(text) => Fnv1a::of(formula::to_r1c1(text, at).bytes()),
        None => Key::of(content).map_or(0, |key| key.hash),
    }
}
