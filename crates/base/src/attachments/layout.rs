//! What a table keeps of how it lay in its file, so that nothing is dropped in silence and another
//! line can be made its header.

use serde::{Deserialize, Serialize};

use super::{Datum, Table};
use crate::changes::Packed;
use crate::text::{clip, count, list};
use crate::{Failure, Result};

/// Longer titles are cut where the model first sees them.
pub const MAX_TITLES_SHOWN: usize = 500;

/// How the notes start that hold only for the header that was found.
const ON_LAYOUT: [&str; 2] = ["The header ", "A total, "];

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Layout {
    /// The lines down to the last of the header, if there is any doubt about which that is. They
    /// have the table's columns, and then those that only titles fill.
    pub top: Option<Packed<Vec<Vec<Datum>>>>,
    /// The first and the last number of each run of rows that the file hides.
    pub hidden_rows: Vec<[usize; 2]>,
    /// A sentence on the texts that were read as dates.
    pub date_conversions: Option<String>,
    /// A sentence on those that were read as numbers or as TRUE and FALSE.
    pub other_conversions: Option<String>,
}

/// A line of a table as one text.
pub fn title_of(line: &[Datum]) -> String {
    let filled = line.iter().filter(|datum| **datum != Datum::Empty);
    Vec::from_iter(filled.map(Datum::plain)).join(" ")
}

impl Table {
    pub fn hides_row(&self, number: usize) -> bool {
        let runs = &self.layout.hidden_rows;
        let run = runs.get(runs.partition_point(|[_, last]| *last < number));
        run.is_some_and(|[first, _]| *first <= number)
    }

    /// What a card and a result have to say of the table, when it goes into a document as text.
    pub fn caveats(&self) -> Vec<String> {
        let titles = self.titles.iter().map(|title| format!("“{}”", clip(title, 80)));
        let left_out = (!self.titles.is_empty()).then(|| {
            let lines = count(self.titles.len(), "line");
            format!("Not imported: {lines} above the header, {}.", list(titles, 10))
        });
        let others = self.notes.iter().chain(&self.layout.date_conversions).cloned();
        left_out.into_iter().chain(others).collect()
    }

    /// The same table with another line as its header. Lines that are not empty count from 1.
    pub fn with_header(&self, line: usize) -> Result<Self> {
        let mut lines = match &self.layout.top {
            Some(top) => top.open()?,
            None => self.rows(0, 1)?,
        };
        lines.extend(self.rows(1, usize::MAX)?);
        if !(1..=lines.len()).contains(&line) {
            return Err(Failure::invalid(format!("The table has lines 1 to {}.", lines.len())));
        }
        let titles = lines.drain(..line - 1).map(|line| title_of(&line)).collect();
        let last_filled = |line: &Vec<Datum>| line.iter().rposition(|datum| *datum != Datum::Empty);
        let width = lines.iter().filter_map(last_filled).max().map_or(0, |last| last + 1);
        lines.iter_mut().for_each(|line| line.resize(width, Datum::Empty));
        let layout = Layout { top: None, hidden_rows: Vec::new(), ..self.layout.clone() };
        let is_outdated = |note: &&String| ON_LAYOUT.iter().any(|start| note.starts_with(start));
        let notes = self.notes.iter().filter(|note| !is_outdated(note)).cloned().collect();
        Ok(Self { layout, ..Self::new(titles, lines, notes) })
    }
}
