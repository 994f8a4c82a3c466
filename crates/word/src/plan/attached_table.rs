//! An attached table as the texts of cells.

use deskhand_base::Result;
use deskhand_base::attachments::Datum;
use deskhand_base::text::LINE_BREAK;
use deskhand_base::text::markers::{self, escape};
use deskhand_tools::{AttachedTable, Context};

use super::Planner;
use super::compose::check_text;

/// The most cells that one call writes.
pub const MAX_CELLS: usize = 10_000;

pub struct AttachedCells {
    /// The rows, of which the header is the first. No text holds a marker.
    pub rows: Vec<Vec<String>>,
    /// For each column, whether it holds numbers.
    pub is_numeric: Vec<bool>,
}

impl AttachedCells {
    /// Reads the table, and notes on the plan what was ambiguous in the file.
    pub async fn read(
        table: &AttachedTable,
        context: &Context,
        planner: &mut Planner<'_>,
    ) -> Result<Self> {
        let excerpt = table.read(context, MAX_CELLS).await?;
        for note in &excerpt.notes {
            planner.note(note.as_str());
        }
        let mut rows = excerpt.texts();
        for text in rows.iter_mut().flatten() {
            // The file's text is data, so whatever looks like a marker is escaped before markers
            // are read.
            let escaped = escape(&text.replace("\r\n", "\n"));
            *text = markers::strip(&escaped).replace(LINE_BREAK, "\n");
            check_text(text)?;
        }
        let has_number = |column| {
            excerpt
                .rows
                .iter()
                .skip(1)
                .any(|row| matches!(row.get(column).map(Datum::value), Some(Datum::Number(..))))
        };
        let is_numeric = (0..rows.first().map_or(0, Vec::len)).map(has_number).collect();
        Ok(Self { rows, is_numeric })
    }
}
