//! Attached tables as the text of cells.

use deskhand_base::Result;
use deskhand_base::attachments::Datum;
use deskhand_base::text::{LINE_BREAK, markers};

use super::compose::check_text;
use super::draft::Draft;
use deskhand_tools::{AttachedTable, Context};

/// In one call.
pub const MOST_CELLS: usize = 10_000;

pub struct Cells {
    /// The header comes first. No text holds a marker.
    pub rows: Vec<Vec<String>>,
    /// For each column, whether it holds numbers.
    pub are_numbers: Vec<bool>,
}

impl Cells {
    /// Notes on `draft` what was ambiguous in the file.
    pub async fn read(
        table: &AttachedTable,
        context: &Context,
        draft: &mut Draft<'_>,
    ) -> Result<Self> {
        let excerpt = table.read(context, MOST_CELLS).await?;
        excerpt.notes.iter().for_each(|note| draft.note(true, note));
        let mut rows = excerpt.texts();
        for text in rows.iter_mut().flatten() {
            *text = markers::strip(&markers::escape(&text.replace("\r\n", "\n")))
                .replace(LINE_BREAK, "\n");
            check_text(text)?;
        }
        let is_number = |column| {
            excerpt
                .rows
                .iter()
                .skip(1)
                .any(|row| matches!(row.get(column), Some(Datum::Number(..))))
        };
        Ok(Self {
            are_numbers: (0..rows.first().map_or(0, Vec::len)).map(is_number).collect(),
            rows,
        })
    }
}
