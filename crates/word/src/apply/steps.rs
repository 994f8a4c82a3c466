//! The fixed series of steps through which the edits of a call are written.

use std::ops::Range;

use deskhand_base::Result;

use super::session::{PlacedEdit, WriteContext, WriteSession, document_changed};
use super::{blocks, format, inline_objects, properties, text};
use crate::edit::{Edit, EditKind, ParagraphIndex};
use crate::model::sort_by_number;

/// Gives the indexes of each edit's paragraphs in a reading, however much of it is written.
pub type Locate<'a> = &'a dyn Fn(&ParagraphIndex) -> Result<Vec<Option<Range<usize>>>>;

#[derive(Clone, Copy)]
enum Step {
    Properties,
    Text,
    Blocks,
    /// New blocks get the styles and lists that their XML could not give them.
    FinishBlocks,
    InlineObjects,
    Format,
    /// A style is removed last, once nothing has it any more.
    RemoveStyles,
}

impl Step {
    const ALL: [Self; 7] = [
        Self::Properties,
        Self::Text,
        Self::Blocks,
        Self::FinishBlocks,
        Self::InlineObjects,
        Self::Format,
        Self::RemoveStyles,
    ];

    fn has_work_for(self, edit: &Edit) -> bool {
        match (self, &edit.kind) {
            (Self::Properties, EditKind::Properties(edit)) => !edit.removes_style(),
            (Self::RemoveStyles, EditKind::Properties(edit)) => edit.removes_style(),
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
            Self::Text => text::write(context, edits).await,
            Self::Blocks => blocks::write(context, edits).await,
            Self::FinishBlocks => blocks::finish(context, edits).await,
            Self::InlineObjects => inline_objects::write(context, edits).await,
            Self::Format => format::write(context, edits).await,
        }
    }
}

/// Writes the edits, and leaves Track Changes as the user had it.
pub async fn write(session: &WriteSession, edits: &[Edit], locate: Locate<'_>) -> Result<()> {
    let mut outcome = Ok(());
    for step in
        Step::ALL.into_iter().filter(|step| edits.iter().any(|edit| step.has_work_for(edit)))
    {
        if outcome.is_ok() {
            outcome = write_step(session, step, edits, locate).await;
        }
    }
    outcome.and(session.restore_tracking().await)
}

async fn write_step(
    session: &WriteSession,
    step: Step,
    edits: &[Edit],
    locate: Locate<'_>,
) -> Result<()> {
    // Each step finds its places afresh, as the one before it may have moved them.
    let loaded = session.read().await?;
    let context = session.context(&loaded, edits.iter().map(|edit| edit.story).collect()).await?;
    let mut placed = Vec::new();
    for (edit, range) in edits.iter().zip(locate(&context.index)?) {
        if step.has_work_for(edit) {
            placed.push(PlacedEdit {
                edit,
                span: edit.story.span(range.ok_or_else(document_changed)?),
            });
        }
    }
    sort_by_number(&mut placed, |placed| placed.span.range.start);
    step.run(&context, &placed).await
}
