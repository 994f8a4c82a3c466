//! Giving the words of columns that come back their formatting. Word makes columns only from texts.

use deskhand_base::Result;

use super::format::{FormatGoal, format_paragraphs};
use super::session::{PlacedEdit, WriteContext};
use super::track_changes::Tracking;
use crate::edit::{EditKind, PropertyEdit};
use crate::model::{ParagraphFormatting, StoryId};

pub async fn finish(context: &WriteContext<'_>, edits: &[PlacedEdit<'_>]) -> Result<()> {
    let mut goals = Vec::new();
    for PlacedEdit { edit, .. } in edits {
        let EditKind::Properties(PropertyEdit::Columns { table, columns, column_count }) =
            &edit.kind
        else {
            continue;
        };
        let Some(cells) = &columns.cells else { continue };
        let count = column_count.after.saturating_sub(column_count.before);
        let mut present = columns.paragraphs(context.document, table.number, count);
        present.retain(|(_, paragraph)| !paragraph.is_deleted());
        let texts = present.iter().map(|(_, paragraph)| &paragraph.text);
        let is_in_order = texts.eq(cells.paragraphs.iter().map(|old| &old.text));
        for (nth, (index, paragraph)) in present.into_iter().enumerate() {
            let old = if is_in_order {
                cells.paragraphs.get(nth)
            } else {
                by_words(&cells.paragraphs, &paragraph.text)
            };
            let paragraph = StoryId::Body.at(index);
            goals.extend(old.cloned().map(|formatting| FormatGoal { paragraph, formatting }));
        }
    }
    format_paragraphs(context.session, goals, Tracking::Off).await
}

/// The formatting that this text had, if all the cells that had it agree.
fn by_words<'a>(cells: &'a [ParagraphFormatting], text: &str) -> Option<&'a ParagraphFormatting> {
    let mut alike = cells.iter().filter(|old| !text.is_empty() && old.text == text);
    alike.next().filter(|&first| alike.all(|other| other == first))
}
