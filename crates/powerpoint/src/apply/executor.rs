//! The executor through which every edit is applied, rolled back, undone and redone.

use std::rc::Rc;

use deskhand_base::changes::JobControl;
use deskhand_base::changes::by_address::{Found, Measure, Reversal};
use deskhand_base::changes::path::Commit;
use deskhand_base::{Failure, FailureKind, Result};

use super::remaining_problems::remaining_problems;
use super::unconfirmed_slides;
use super::writes::Writes;
use crate::PowerPoint;
use crate::edit::Edit;
use crate::edit::measure::{Measurement, measure};
use crate::read::{Deck, SlideFiles};

/// The deck as it was read when the edits were measured.
pub(super) struct MeasuredDeck {
    pub deck: Deck,
    pub files: SlideFiles,
}

pub struct Target {
    measured: Rc<MeasuredDeck>,
    /// What measuring gave for the edit. It has the ids under which the place was found.
    landed: Edit,
}

impl Measure for PowerPoint {
    type Edit = Edit;
    type Target = Target;

    async fn measure(
        &self,
        edits: &[Edit],
        _: &JobControl,
    ) -> Result<Vec<Option<Found<Edit, Target>>>> {
        let Measurement { deck, files, landed } = measure(self, edits).await?;
        let measured = Rc::new(MeasuredDeck { deck, files });
        let found = |landed: Edit| Found {
            target: Target { measured: measured.clone(), landed: landed.clone() },
            landed,
        };
        Ok(landed.into_iter().map(|landed| landed.map(found)).collect())
    }

    async fn stage(&self, edits: Vec<(Edit, Target)>, job_control: &JobControl) -> Result<Commit> {
        let Some((_, first)) = edits.first() else { return Ok(Box::pin(async { Ok(()) })) };
        let gather_writes = |measured: &MeasuredDeck| -> Result<Writes> {
            let mut writes = Writes::default();
            for (edit, target) in &edits {
                writes.add(edit, &target.landed, measured)?;
            }
            Ok(writes)
        };
        let mut measured = first.measured.clone();
        let mut writes = gather_writes(&measured)?;
        // An import needs the whole file, for its masters and for the links between slides.
        if writes.has_imports() && measured.files.whole().is_none() {
            let deck = Deck::open(self).await?;
            if deck.ids() != measured.deck.ids() {
                let message = "The slides changed in the meantime.";
                return Err(Failure::new(FailureKind::Conflict, message));
            }
            let files = SlideFiles::read_whole(&deck).await?;
            measured = Rc::new(MeasuredDeck { deck, files });
            writes = gather_writes(&measured)?;
        }
        writes.confirm_texts(&measured.deck).await?;
        writes.find_layouts(&measured.deck).await?;
        let job_control = job_control.clone();
        Ok(Box::pin(async move { writes.commit(&measured, &job_control).await }))
    }

    async fn further_problems(&self, edits: &[Edit]) -> Result<Vec<String>> {
        remaining_problems(self, edits).await
    }

    async fn review_undo(&self, edits: &[Edit], undo: &mut Reversal<Edit>) -> Result<()> {
        unconfirmed_slides::review_undo(self, edits, undo).await
    }
}
