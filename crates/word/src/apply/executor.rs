//! Measuring and writing edits, which is all that apply, rollback, undo and redo ask of a host.

use std::rc::Rc;

use deskhand_base::changes::by_address::{Found, Measure};
use deskhand_base::changes::path::Commit;
use deskhand_base::changes::{Edit as _, JobControl};
use deskhand_base::{Failure, FailureKind, Result};

use super::session::{PlacedEdit, WriteContext, WriteSession, document_changed};
use super::{blocks, format, inline_objects, properties, text};
use crate::Word;
use crate::describe::read_back;
use crate::edit::{Edit, EditKind, Located, ParagraphIndex, Phase};
use crate::model::{ShownValue, sort_by_number};
use crate::read::LoadedDocument;
use crate::verify::EditChecker;

impl Measure for Word {
    type Edit = Edit;
    type Target = Rc<LoadedDocument>;

    async fn measure(
        &self,
        edits: &[Edit],
        _: &JobControl,
    ) -> Result<Vec<Option<Found<Edit, Self::Target>>>> {
        let loaded = Rc::new(LoadedDocument::read(self).await?);
        let index = ParagraphIndex::new(&loaded.document);
        let checker = EditChecker::new(&loaded.document);
        let complete = |planned: &Edit, mut located: Located| {
            if !located.landed.is_empty() {
                located.landed.problems = checker.new_problems(&located);
                located.landed.report = read_back(&index, planned, &located);
            }
            Found { landed: located.landed, target: loaded.clone() }
        };
        let found = edits.iter().zip(index.measure(edits)?);
        Ok(found.map(|(planned, located)| Some(complete(planned, located?))).collect())
    }

    async fn stage(
        &self,
        writes: Vec<(Edit, Self::Target)>,
        job_control: &JobControl,
    ) -> Result<Commit> {
        let Some(loaded) = writes.first().map(|(_, loaded)| loaded.clone()) else {
            return Ok(Box::pin(async { Ok(()) }));
        };
        let edits: Vec<Edit> = writes.into_iter().map(|(edit, _)| edit).collect();
        let is_on = loaded.document.is_tracking == Some(true);
        if edits.iter().any(|edit| edit.phase == Phase::First && edit.is_tracked != is_on) {
            let state = ShownValue::Switch(is_on);
            let message = format!("Track Changes was switched {state} in the meantime.");
            return Err(Failure::new(FailureKind::Conflict, message).advise("Make the call again."));
        }
        let session = WriteSession::new(loaded, job_control.clone());
        Ok(Box::pin(async move {
            let written = write(&session, &edits).await;
            let restored = session.restore_tracking().await;
            written.and(restored)
        }))
    }
}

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

async fn write(session: &WriteSession, edits: &[Edit]) -> Result<()> {
    for step in Step::ALL {
        if !edits.iter().any(|edit| step.has_work_for(edit)) {
            continue;
        }
        // Each step finds its places afresh, as the one before it may have moved them.
        let loaded = session.read().await?;
        let context =
            session.context(&loaded, edits.iter().map(|edit| edit.story).collect()).await?;
        let mut placed = Vec::new();
        for (edit, located) in edits.iter().zip(context.index.measure(edits)?) {
            if step.has_work_for(edit) {
                let span = edit.story.span(located.ok_or_else(document_changed)?.range);
                placed.push(PlacedEdit { edit, span });
            }
        }
        sort_by_number(&mut placed, |placed| placed.span.range.start);
        step.run(&context, &placed).await?;
    }
    Ok(())
}
