//! The fixed series of steps through which the edits of a call are written.

use std::ops::Range;

use deskhand_base::Result;
use deskhand_base::changes::BeforeAfter;

use super::session::{PlacedEdit, WriteContext, WriteSession, document_changed, is_stopped};
use super::{blocks, columns, format, inline_objects, properties, text};
use crate::edit::{Edit, EditKind, ParagraphIndex, PropertyEdit};
use crate::model::{sort_by_number, without_marks};

/// Gives the indexes of each edit's paragraphs in a reading, however much of it is written.
pub type Locate<'a> = &'a dyn Fn(&ParagraphIndex) -> Result<Vec<Option<Range<usize>>>>;

#[derive(Clone, Copy)]
enum Step {
    Properties,
    /// Columns that have come back get their formatting.
    FinishColumns,
    Text,
    Blocks,
    /// The empty paragraphs go that blocks have left at a fixed end.
    JoinEnds,
    /// New blocks get the styles and lists that their XML could not give them.
    FinishBlocks,
    InlineObjects,
    Format,
    /// A style is removed last, once nothing has it any more.
    RemoveStyles,
}

impl Step {
    const ALL: [Self; 9] = [
        Self::Properties,
        Self::FinishColumns,
        Self::Text,
        Self::Blocks,
        Self::JoinEnds,
        Self::FinishBlocks,
        Self::InlineObjects,
        Self::Format,
        Self::RemoveStyles,
    ];

    fn has_work_for(self, edit: &Edit) -> bool {
        match (self, &edit.kind) {
            (Self::Properties, EditKind::Properties(edit)) => !edit.removes_style(),
            (Self::RemoveStyles, EditKind::Properties(edit)) => edit.removes_style(),
            (
                Self::FinishColumns,
                EditKind::Properties(PropertyEdit::Columns { columns, column_count, .. }),
            ) => columns.cells.is_some() && column_count.before < column_count.after,
            (Self::JoinEnds, EditKind::Blocks(edit)) => {
                edit.has_fixed_end && edit.sides.after.is_empty()
            }
            (Self::FinishBlocks, EditKind::Blocks(edit)) => !edit.sides.after.is_empty(),
            (Self::Format, EditKind::Text(edit)) => edit.formatting.after.is_some(),
            (Self::Text, EditKind::Text(_))
            | (Self::Blocks, EditKind::Blocks(_))
            | (Self::InlineObjects, EditKind::InlineObjects(_))
            | (Self::Format, EditKind::Format(_)) => true,
            _ => false,
        }
    }

    async fn run(self, context: &WriteContext<'_>, edits: &[PlacedEdit<'_>]) -> Result<()> {
        match self {
            Self::Properties | Self::RemoveStyles => properties::write(context, edits).await,
            Self::FinishColumns => columns::finish(context, edits).await,
            Self::Text => text::write(context, edits).await,
            Self::Blocks => blocks::write(context, edits).await,
            Self::JoinEnds => blocks::join_ends(context, edits).await,
            Self::FinishBlocks => blocks::finish(context, edits).await,
            Self::InlineObjects => inline_objects::write(context, edits).await,
            Self::Format => format::write(context, edits).await,
        }
    }
}

/// Writes the edits, and leaves Track Changes as the user had it. After Stop, the words and blocks
/// that are written still get their formatting.
pub async fn write(session: &WriteSession, edits: &[Edit], locate: Locate<'_>) -> Result<()> {
    let mut outcome = write_steps(session, &Step::ALL, edits, locate, &|_, _| true).await;
    if is_stopped(&outcome) {
        let steps = [Step::FinishColumns, Step::JoinEnds, Step::FinishBlocks, Step::Format];
        let finish = write_steps(session, &steps, edits, locate, &has_its_words);
        outcome = session.finish_after(&outcome, finish).await.and(outcome);
    }
    outcome.and(session.restore_tracking().await)
}

/// Whether an edit that changes words has done so.
fn has_its_words(context: &WriteContext, PlacedEdit { edit, span }: &PlacedEdit) -> bool {
    let present = span.ids().map(|id| context.paragraph(id)).filter(|found| !found.is_deleted());
    let found: Vec<&str> = present.map(|paragraph| paragraph.text.as_str()).collect();
    let is_one = |texts: BeforeAfter<&str>| !texts.is_unchanged() && found == [texts.after];
    match &edit.kind {
        EditKind::Text(text) => {
            is_one(BeforeAfter::new(text.rewrite.before(), &text.rewrite.after()))
        }
        EditKind::Format(sides) => is_one(sides.as_ref().map(|side| side.text.as_str())),
        EditKind::Blocks(blocks) if blocks.sides.after.is_empty() => {
            found == [""] && !blocks.sides.before.is_blank()
        }
        EditKind::Blocks(blocks) => {
            // Rows get their marks only as they are finished.
            let planned = blocks.sides.after.paragraphs.iter().map(|new| without_marks(&new.text));
            found.into_iter().map(without_marks).eq(planned)
        }
        EditKind::Properties(PropertyEdit::Columns { table, column_count, .. }) => {
            context.document.column_count(table.number) == Some(column_count.after)
        }
        EditKind::InlineObjects(_) | EditKind::Properties(_) => false,
    }
}

async fn write_steps(
    session: &WriteSession,
    steps: &[Step],
    edits: &[Edit],
    locate: Locate<'_>,
    is_wanted: &dyn Fn(&WriteContext, &PlacedEdit) -> bool,
) -> Result<()> {
    for step in steps.iter().filter(|step| edits.iter().any(|edit| step.has_work_for(edit))) {
        // Each step finds its places afresh, as the one before it may have moved them.
        let loaded = session.read().await?;
        let stories = edits.iter().map(|edit| edit.story).collect();
        let context = session.context(&loaded, stories).await?;
        let mut placed = Vec::new();
        for (edit, range) in edits.iter().zip(locate(&context.index)?) {
            if step.has_work_for(edit) {
                let span = edit.story.span(range.ok_or_else(document_changed)?);
                placed.push(PlacedEdit { edit, span });
            }
        }
        placed.retain(|placed| is_wanted(&context, placed));
        sort_by_number(&mut placed, |placed| placed.span.range.start);
        Box::pin(step.run(&context, &placed)).await?;
    }
    Ok(())
}
