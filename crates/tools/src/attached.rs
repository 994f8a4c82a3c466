//! Copying an attached table into the document, without passing its cells through the model.

use deskhand_base::attachments::Datum;
use deskhand_base::text::{count, list};
use deskhand_base::{Failure, Result};
use schemars::JsonSchema;
use serde::Deserialize;

use super::Context;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AttachedTable {
    /// As in file:NAME#PART.
    file: String,
    /// Headers; default all.
    #[serde(default)]
    columns: Vec<String>,
    /// First and last; the header is 1, and always comes.
    #[serde(default)]
    rows: Vec<usize>,
}

/// The header and the rows under it.
pub struct Excerpt {
    pub rows: Vec<Vec<Datum>>,
    /// What was left out or ambiguous in the file.
    pub notes: Vec<String>,
}

impl AttachedTable {
    /// Reads the chosen rows and columns. `max_cells` is how many fit where the table is going.
    pub async fn read(&self, context: &Context, max_cells: usize) -> Result<Excerpt> {
        let (file, part) = context.attachment(&self.file).await?;
        let table = file.table(part.as_deref())?;
        let (first, last) = match self.rows[..] {
            [] => (2, table.height),
            [first, last] if first <= last && (1..=table.height).contains(&last) => {
                (first.max(2), last)
            }
            _ => {
                return Err(Failure::invalid(format!(
                    "rows is a first and a last row, from 2 to {}.",
                    table.height
                )));
            }
        };
        let mut rows = table.rows(0, 1)?;
        let header = Vec::from_iter(rows.iter().flatten().map(Datum::plain));
        let column = |name: &String| {
            let mut named = (0..header.len())
                .filter(|&index| header[index].trim().to_lowercase() == name.trim().to_lowercase());
            match (named.next(), named.next()) {
                (Some(index), None) => Ok(index),
                _ => Err(Failure::invalid(format!("No one column is called “{name}”."))
                    .advise(format!("The columns are {}.", list(&header, 60)))),
            }
        };
        let columns: Vec<usize> = if self.columns.is_empty() {
            (0..table.width).collect()
        } else {
            self.columns.iter().map(column).collect::<Result<_>>()?
        };
        let height = last + 1 - first;
        if (height + 1).saturating_mul(columns.len()) > max_cells {
            let message = format!(
                "That is {} of {}, and at most {max_cells} cells fit here.",
                count(height, "row"),
                count(columns.len(), "column")
            );
            return Err(Failure::invalid(message).advise("Give columns or rows."));
        }
        rows.extend(table.rows(first - 1, height)?);
        let rows = rows
            .iter()
            .map(|row| columns.iter().map(|&column| row[column].clone()).collect())
            .collect();
        Ok(Excerpt { rows, notes: table.caveats() })
    }
}

impl Excerpt {
    pub fn texts(&self) -> Vec<Vec<String>> {
        self.rows.iter().map(|row| row.iter().map(Datum::plain).collect()).collect()
    }
}
