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
        let height = area.height() as usize;
        let mut found: Vec<Option<u32>> = vec![None; height];
        let mut is_taken = vec![false; height];
        // A sort breaks a reference that it moves off the sheet, and leaves a broken one as it is.
        // Such records are matched without their references, and at worst in their order.
        let hashes: [fn(&Content, Position) -> u32; 3] = [copied_hash, key_hash, |_, _| 0];
        for hash in hashes {
            if !found.contains(&None) {
                break;
            }
            let mut before = vec![Fnv1a::default(); height];
            let mut after = before.clone();
            for delta in patch.deltas().filter(|delta| area.contains(delta.at)) {
                let index = (delta.at.row - area.first.row) as usize;
                before[index].add(hash(&delta.before.content, delta.at).to_le_bytes());
                after[index].add(hash(&delta.after.content, delta.at).to_le_bytes());
            }
            let mut waiting: HashMap<u32, Vec<u32>> = HashMap::new();
            for index in (0..height).rev().filter(|&index| !is_taken[index]) {
                waiting.entry(before[index].value()).or_default().push(index as u32);
            }
            for (source, row) in found.iter_mut().zip(after).filter(|(source, _)| source.is_none())
            {
                *source = waiting.get_mut(&row.value()).and_then(Vec::pop);
                if let Some(source) = *source {
                    is_taken[source as usize] = true;
                }
            }
        }
        Self::new(area, found.into_iter().flatten().collect())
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
fn copied_hash(content: &Content, at: Position) -> u32 {
    match content.formula() {
        Some(text) => Fnv1a::of(formula::to_r1c1(text, at).bytes()),
        None => key_hash(content, at),
    }
}

fn key_hash(content: &Content, _: Position) -> u32 {
    Key::of(content).map_or(0, |key| key.hash)
}
