//! Matching the rows of one table with those of another.

use std::collections::{HashMap, VecDeque};

use deskhand_base::text::count;
use deskhand_base::{Failure, Result};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{DataTable, Row};
use crate::model::cell::{Cell, Content};
use crate::model::limits::MAX_CELLS;
use crate::model::text::same_name;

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

/// The rows of the other table that have one key.
#[derive(Default)]
struct Candidates<'a> {
    rows: VecDeque<&'a Row>,
    is_used: bool,
}

impl Join {
    /// Adds columns to `table` from the first match of each row, and says how the matching went.
    pub fn apply(&self, table: &mut DataTable, other: &DataTable) -> Result<String> {
        let other_key_names = if self.to.is_empty() { &self.on } else { &self.to };
        if self.on.is_empty() || self.on.len() != other_key_names.len() {
            return Err(Failure::invalid("A join needs key columns, as many on each side."));
        }
        let within_other = |failure: Failure| failure.within(&self.range);
        let key_columns = table.columns(&self.on)?;
        let other_key_columns = other.columns(other_key_names).map_err(within_other)?;
        let mut added = other.columns(&self.add).map_err(within_other)?;
        if self.add.is_empty() && added.len() > other_key_columns.len() {
            added.retain(|column| !other_key_columns.contains(column));
        }
        if table.rows.len() as u64 * (table.width() + added.len()) as u64 > MAX_CELLS {
            return Err(Failure::invalid(format!("The join would have over {MAX_CELLS} cells."))
                .advise("Add fewer columns."));
        }

        let mut by_key: HashMap<String, Candidates> = HashMap::new();
        for row in other.rows.iter().filter(|row| row.has_value_in(&other_key_columns)) {
            by_key.entry(other.row_key(row, &other_key_columns)).or_default().rows.push_back(row);
        }
        let keys: Vec<String> =
            table.rows.iter().map(|row| table.row_key(row, &key_columns)).collect();
        let uses_rows_once = self.once == Some(true);
        let mut matched = 0;
        let mut unmatched = 0;
        let mut ambiguous = 0;
        for (row, key) in table.rows.iter_mut().zip(keys) {
            let found = by_key.get_mut(&key).and_then(|candidates| {
                candidates.is_used = true;
                if uses_rows_once {
                    return candidates.rows.pop_front();
                }
                ambiguous += usize::from(candidates.rows.len() > 1);
                candidates.rows.front().copied()
            });
            matched += usize::from(found.is_some());
            unmatched += usize::from(found.is_none() && !row.is_empty());
            row.cells.reserve_exact(added.len());
            row.cells.extend(added.iter().map(|&column| match found {
                Some(found) => found.cells[column].to_constant(),
                None => Cell::default(),
            }));
        }
        for column in added {
            add_header(table, other.name(column));
        }

        let unused: usize = by_key
            .values()
            .filter(|candidates| uses_rows_once || !candidates.is_used)
            .map(|candidates| candidates.rows.len())
            .sum();
        let mut summary = format!(
            "Join: {} matched and {unmatched} did not; {unused} of the other table went unused.",
            count(matched, "row")
        );
        if ambiguous > 0 {
            let rows = count(ambiguous, "row");
            summary += &format!(" {rows} had several matches, and got the first.");
        }
        Ok(summary)
    }
}

fn add_header(table: &mut DataTable, mut name: String) {
    if (0..table.width()).any(|column| same_name(&table.name(column), &name)) {
        name += " 2";
    }
    table.header.push(Cell::unformatted(Content::text(&name)));
}
