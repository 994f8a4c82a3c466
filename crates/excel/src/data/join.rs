//! Matching the rows of one range with those of another.

use std::collections::{HashMap, VecDeque};

use deskhand_base::text::count;
use deskhand_base::{Failure, Result};
use schemars::JsonSchema;
use serde::Deserialize;

use super::frame::{Frame, Row};
use crate::cell::{Cell, Content};
use crate::grid::MOST_CELLS;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Join {
    /// With its header.
    pub range: String,
    /// Our key columns.
    on: Vec<String>,
    /// Its keys, if named otherwise.
    #[serde(default)]
    to: Vec<String>,
    /// Its columns to add; default all. Empty where nothing matches.
    #[serde(default)]
    add: Vec<String>,
    /// Uses each row once, as in reconciling.
    once: Option<bool>,
}

impl Join {
    /// Adds columns to `frame` from the first match of each row, and tells how the matching went.
    pub fn apply(&self, frame: &mut Frame, other: &Frame) -> Result<String> {
        let theirs = if self.to.is_empty() { &self.on } else { &self.to };
        if self.on.is_empty() || self.on.len() != theirs.len() {
            return Err(Failure::invalid("A join needs key columns, as many on each side."));
        }
        let within = |failure: Failure| failure.within(&self.range);
        let (ours, theirs) = (frame.columns(&self.on)?, other.columns(theirs).map_err(within)?);
        let mut added = other.columns(&self.add).map_err(within)?;
        if self.add.is_empty() && added.len() > theirs.len() {
            added.retain(|column| !theirs.contains(column));
        }
        if frame.rows.len() as u64 * (frame.header.len() + added.len()) as u64 > MOST_CELLS {
            return Err(Failure::invalid(format!("The join would have over {MOST_CELLS} cells."))
                .advise("Add fewer columns."));
        }

        let has_key = |row: &Row, columns: &[usize]| {
            columns.iter().any(|&column| !row.cells[column].is_empty())
        };
        let mut index: HashMap<String, (VecDeque<&Row>, bool)> = HashMap::new();
        for row in other.rows.iter().filter(|row| has_key(row, &theirs)) {
            index.entry(other.key(row, &theirs)).or_default().0.push_back(row);
        }
        let (keys, once) = (
            Vec::from_iter(frame.rows.iter().map(|row| frame.key(row, &ours))),
            self.once == Some(true),
        );
        let (mut matched, mut unmatched, mut ambiguous) = (0, 0, 0);
        for (row, key) in frame.rows.iter_mut().zip(keys) {
            let found = index.get_mut(&key).and_then(|(rows, is_used)| {
                *is_used = true;
                ambiguous += usize::from(!once && rows.len() > 1);
                if once { rows.pop_front() } else { rows.front().copied() }
            });
            matched += usize::from(found.is_some());
            unmatched += usize::from(found.is_none() && !row.is_empty());
            let value = |cell: &Cell| Cell::new(cell.value().clone(), cell.format.clone());
            row.cells.reserve_exact(added.len());
            row.cells.extend(
                added.iter().map(|&column| {
                    found.map(|found| value(&found.cells[column])).unwrap_or_default()
                }),
            );
        }
        for column in added {
            let name = other.name(column);
            let is_taken = (0..frame.header.len())
                .any(|own| frame.name(own).to_lowercase() == name.to_lowercase());
            frame.header.push(Cell::default().holding(Content::text(&if is_taken {
                format!("{name} 2")
            } else {
                name
            })));
        }
        let unused: usize = index
            .values()
            .filter(|(_, is_used)| once || !is_used)
            .map(|(rows, _)| rows.len())
            .sum();
        let doubt = if ambiguous > 0 {
            format!(" {} had several matches, and got the first.", count(ambiguous, "row"))
        } else {
            String::new()
        };
        Ok(format!(
            "Join: {} matched and {unmatched} did not; {unused} of the other table went unused.{doubt}",
            count(matched, "row")
        ))
    }
}
