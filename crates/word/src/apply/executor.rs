//! Measuring and writing edits, which is all that apply, rollback, undo and redo ask of a host.

use std::rc::Rc;

use deskhand_base::changes::by_address::{Found, Measure};
use deskhand_base::changes::path::Commit;
use deskhand_base::changes::{Edit as _, JobControl};
use deskhand_base::{Failure, FailureKind, Result};

use super::session::WriteSession;
use super::steps;
use crate::Word;
use crate::describe::read_back;
use crate::edit::{Edit, Located, ParagraphIndex, Phase};
use crate::model::ShownValue;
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
            let locate = |index: &ParagraphIndex| {
                let located = index.measure(&edits)?.into_iter();
                Ok(located.map(|located| Some(located?.range)).collect())
            };
            steps::write(&session, &edits, &locate).await
        }))
    }
}
