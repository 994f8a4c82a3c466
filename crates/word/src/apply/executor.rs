//! What apply, rollback, undo, redo and links ask of a host: finding the places of edits, writing
//! them, and reading them back.

use std::cell::RefCell;
use std::collections::HashSet;
use std::rc::Rc;

use deskhand_base::changes::path::{Executor, ReadBack, Reversal, Staged};
use deskhand_base::changes::{Edit as _, EditSet, JobControl, Keep, Later, Seen};
use deskhand_base::{Failure, FailureKind, Result};

use super::go_to::present_reference;
use super::session::WriteSession;
use super::steps;
use crate::Word;
use crate::describe::read_back;
use crate::edit::places::Trails;
use crate::edit::stored::Surroundings;
use crate::edit::{Edit, EditKind, ParagraphIndex, Phase, undo};
use crate::model::{ParagraphId, ShownValue};
use crate::plan::{rechecked, reversal};
use crate::read::LoadedDocument;
use crate::verify::{EditChecker, differences};

/// The reading on which the last write was staged, until that write has been read back.
#[derive(Default)]
pub struct Readings {
    staged: RefCell<Option<(Option<Surroundings>, Rc<LoadedDocument>)>>,
}

impl Readings {
    fn take_before(&self, written: &EditSet<Edit>) -> Option<Rc<LoadedDocument>> {
        let (surroundings, loaded) = self.staged.take()?;
        (surroundings == written.surroundings).then_some(loaded)
    }
}

impl Executor for Word {
    type Edit = Edit;

    async fn stage(
        &self,
        planned: EditSet<Edit>,
        job_control: &JobControl,
    ) -> Result<Staged<Edit>> {
        let loaded = Rc::new(LoadedDocument::read(self).await?);
        let set = rechecked(&loaded.document, &planned)?;
        let is_on = loaded.document.is_tracking == Some(true);
        if set.edits.iter().any(|edit| edit.phase == Phase::First && edit.is_tracked != is_on) {
            let state = ShownValue::Switch(is_on);
            let message = format!("Track Changes was switched {state} in the meantime.");
            return Err(Failure::new(FailureKind::Conflict, message).advise("Make the call again."));
        }
        self.state.readings.staged.replace(Some((set.surroundings.clone(), loaded.clone())));
        let session = WriteSession::new(loaded, job_control.clone());
        let written = set.clone();
        let commit = Box::pin(async move {
            steps::write(&session, &written.edits, &|index| index.locate(&written)).await
        });
        Ok(Staged { set, commit })
    }

    async fn read_back(&self, written: &EditSet<Edit>, _: &JobControl) -> Result<ReadBack<Edit>> {
        let LoadedDocument { document, .. } = &LoadedDocument::read(self).await?.shown();
        let index = ParagraphIndex::new(document);
        let checker = EditChecker::new(document);
        let ranges = index.locate(written)?;
        let formats = written.edits.iter().filter(|edit| matches!(edit.kind, EditKind::Format(_)));
        let paragraph_of = |edit: &Edit| edit.story.at(edit.range.start);
        let reformatted: HashSet<ParagraphId> = formats.map(paragraph_of).collect();
        let mut landed = Vec::new();
        let mut unwritten = Vec::new();
        for (planned, range) in written.edits.iter().zip(&ranges) {
            let lost = || Failure::host("A changed place could not be found again.");
            let span = planned.story.span(range.clone().ok_or_else(lost)?);
            let mut located = index.measure(planned, span)?.ok_or_else(lost)?;
            let is_reformatted = reformatted.contains(&paragraph_of(planned));
            unwritten.extend(located.split_off_unwritten(planned, &index, is_reformatted));
            if !located.landed.is_empty() {
                located.landed.problems = checker.new_problems(&located);
                located.landed.report = read_back(&index, planned, &located);
                landed.push(located.landed);
            }
        }

        let before = self.state.readings.take_before(written);
        let differences = before.map_or_else(Vec::new, |before| {
            undo::learn_author(&mut landed, &before.document, document);
            let old_ranges: Vec<_> =
                written.edits.iter().map(|edit| Some(edit.range.clone())).collect();
            differences(&before.document, document, &written.edits, &old_ranges, &ranges)
        });
        let surroundings = Some(Surroundings::new(&index, landed.iter().chain(&unwritten)));
        Ok(ReadBack { landed, unwritten, surroundings, differences })
    }

    async fn reversal(
        &self,
        made: &EditSet<Edit>,
        later: &[Later<Edit>],
        keep: Keep,
        _: &JobControl,
    ) -> Result<Reversal<Edit>> {
        reversal(&LoadedDocument::read(self).await?, made, later, keep).await
    }

    async fn follow(
        &self,
        made: &EditSet<Edit>,
        later: &[Later<Edit>],
        reference: &str,
    ) -> Result<String> {
        let Some(surroundings) = &made.surroundings else { return Ok(reference.to_owned()) };
        let loaded = LoadedDocument::read(self).await?;
        let index = ParagraphIndex::new(&loaded.document);
        // The link of blocks that were never read back has the number of what was at their place.
        let is_its_link =
            |edit: &Edit| edit.kind.blocks().is_some() && edit.place.reference == reference;
        let is_of_plan = made.seen == Seen::Before && made.edits.iter().any(is_its_link);
        let trails = Trails::new(made, surroundings, is_of_plan, later, &index)?;
        present_reference(&trails, reference, is_of_plan)
    }

    async fn bookmark(
        &self,
        _: &[String],
        _: Option<Surroundings>,
    ) -> Result<Option<Surroundings>> {
        Ok(self.state.looks.surroundings())
    }

    async fn problems(
        &self,
        made: &EditSet<Edit>,
        later: &[Later<Edit>],
        _: &JobControl,
    ) -> Result<Vec<String>> {
        // Edits that were read back without a problem need no second look.
        let is_suspect = |edit: &Edit| !edit.problems.is_empty();
        let surroundings = made.surroundings.as_ref();
        let Some(surroundings) = surroundings.filter(|_| made.edits.iter().any(is_suspect)) else {
            return Ok(Vec::new());
        };
        let loaded = LoadedDocument::read(self).await?;
        let index = ParagraphIndex::new(&loaded.document);
        index.require_xml_for(&made.edits)?;
        let checker = EditChecker::new(&loaded.document);
        let mut problems = Vec::new();
        for story in Trails::new(made, surroundings, true, later, &index)?.all() {
            for (&edit, place) in
                story.edits.iter().zip(&story.places).filter(|(edit, _)| is_suspect(edit))
            {
                let Some(span) = story.span(edit, place) else { continue };
                problems.extend(
                    index.measure(edit, span)?.iter().flat_map(|now| checker.new_problems(now)),
                );
            }
        }
        Ok(problems)
    }
}
