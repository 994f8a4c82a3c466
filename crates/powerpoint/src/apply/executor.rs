//! The executor through which every edit is applied, rolled back, undone and redone.

use deskhand_base::changes::path::{
    self, Executor, Extent, ReadBack, Reversal, Staged, changed_meanwhile,
};
use deskhand_base::changes::{Edit as _, EditSet, JobControl, Keep, Later, Seen};
use deskhand_base::{Failure, Result};

use super::import::delete_slides;
use super::remaining_problems::remaining_problems;
use super::writes::Writes;
use crate::PowerPoint;
use crate::edit::read_back::read_back;
use crate::edit::rebase::{find_lost_slides, rebase};
use crate::edit::{Edit, LeftoverCopies, Surroundings, present_texts, spare_slides};
use crate::read::{Deck, SlideFiles};

fn deletes_leftovers(set: &EditSet<Edit>) -> bool {
    set.edits.iter().any(|edit| matches!(edit, Edit::LeftoverCopies(_)))
}

/// The plan for the deck as it is, and the files that its writes need.
async fn plan_again(deck: &Deck, planned: &EditSet<Edit>) -> Result<(EditSet<Edit>, SlideFiles)> {
    if let Some(edits) = present_texts::if_unchanged(deck, &planned.edits).await? {
        let surroundings = planned.surroundings.as_ref().map(|own| own.in_deck(deck));
        return Ok((EditSet::planned(edits, surroundings), SlideFiles::none()));
    }
    let (mut rebased, files) = rebase(deck, planned, &[], Keep::Theirs).await?;
    if let Some(remarks) = Edit::first_remarks(&mut rebased.edits) {
        *remarks = planned.edits.iter().flat_map(Edit::remarks).collect();
    }
    let set = rebased.take_set(deck, planned);
    let mut changed = rebased.missing;
    changed.extend(rebased.collisions.into_iter().map(|collision| collision.place.label));
    if changed.is_empty() && set.edits.is_empty() {
        changed.extend(planned.edits.iter().map(|edit| edit.place().label));
    }
    changed.dedup();
    if changed.is_empty() { Ok((set, files)) } else { Err(changed_meanwhile(changed)) }
}

impl Executor for PowerPoint {
    type Edit = Edit;

    async fn stage(
        &self,
        planned: EditSet<Edit>,
        job_control: &JobControl,
    ) -> Result<Staged<Edit>> {
        let deck = Deck::open(self).await?;
        let (set, files) = plan_again(&deck, &planned).await?;
        // A rollback has yet to be read back against the import that failed.
        if !deletes_leftovers(&set) {
            self.state.last_import.take();
        }
        let mut writes = Writes::of(&set.edits, &deck, &files)?;
        writes.confirm_texts(&deck).await?;
        writes.find_layouts(&deck).await?;
        let job_control = job_control.clone();
        let commit = Box::pin(async move { writes.commit(&deck, &files, &job_control).await });
        Ok(Staged { set, commit })
    }

    async fn read_back(&self, written: &EditSet<Edit>, _: &JobControl) -> Result<ReadBack<Edit>> {
        let deck = Deck::open(self).await?;
        let mut read = read_back(&deck, written).await?;
        let attempt = self.state.last_import.borrow().clone();
        let leftovers = attempt.leftovers(&deck).await?;
        if !leftovers.is_empty() && !deletes_leftovers(written) {
            read.landed.push(Edit::LeftoverCopies(LeftoverCopies::read(&deck, &leftovers).await?));
        }
        if let Some(surroundings) = &written.surroundings {
            deck.follow_own_write(&surroundings.slide_ids);
        }
        Ok(read)
    }

    async fn reversal(
        &self,
        made: &EditSet<Edit>,
        later: &[Later<Edit>],
        keep: Keep,
        _: &JobControl,
    ) -> Result<Reversal<Edit>> {
        let deck = Deck::open(self).await?;
        let going_first = later.iter().rev().filter(|later| later.goes_first);
        let first: Vec<EditSet<Edit>> = going_first.map(|later| later.set.inverse()).collect();
        let back = made.inverse();
        let (mut rebased, _) = rebase(&deck, &back, &first, keep).await?;
        let mut writes = rebased.take_set(&deck, &back);
        if made.seen == Seen::Before && !deletes_leftovers(made) {
            let spare = LeftoverCopies::deletion(spare_slides::find(&deck, made).await?);
            writes.edits.extend(Some(Edit::LeftoverCopies(spare)).filter(|edit| !edit.is_empty()));
        }
        let (collisions, missing, remarks) = (rebased.collisions, rebased.missing, rebased.remarks);
        Ok(Reversal { writes, collisions, missing, remarks })
    }

    async fn follow(
        &self,
        made: &EditSet<Edit>,
        _: &[Later<Edit>],
        reference: &str,
    ) -> Result<String> {
        let Some(surroundings) = &made.surroundings else { return Ok(reference.to_owned()) };
        let index = reference.parse::<usize>().ok().and_then(|number| number.checked_sub(1));
        let id = match index {
            Some(index) => surroundings.slide_ids.get(index).map_or("", String::as_str),
            None => reference,
        };
        let deck = Deck::open(self).await?;
        let has_new_slides = || {
            let known_ids = deck.resolve_all(&surroundings.slide_ids);
            deck.slides.iter().any(|slide| !known_ids.contains(&slide.id))
        };
        if deck.successor_of(id).is_none() && has_new_slides() {
            let files = SlideFiles::read_whole(&deck).await?;
            find_lost_slides(
                &deck,
                &files,
                &deck.ids(),
                &EditSet { seen: Seen::Before, ..made.inverse() },
            )?;
        }
        let slide = deck.successor_of(id);
        slide
            .map(|slide| slide.id.clone())
            .ok_or_else(|| Failure::invalid("The deck has no such slide now."))
    }

    async fn bookmark(
        &self,
        _: &[String],
        _: Option<Surroundings>,
    ) -> Result<Option<Surroundings>> {
        let seen_ids = self.state.seen_ids.borrow().clone();
        Ok(seen_ids.map(|slide_ids| Surroundings { slide_ids, snapshots: Vec::new() }))
    }

    async fn recover(&self, written: &EditSet<Edit>, job_control: &JobControl) -> Result<Extent> {
        if !deletes_leftovers(written) {
            let deck = Deck::open(self).await?;
            let spare_ids = spare_slides::find(&deck, written).await?;
            delete_slides(&deck, spare_ids.iter().filter_map(|id| deck.with_id(id)).collect())
                .await?;
        }
        path::extent(self, written, job_control).await
    }

    async fn problems(
        &self,
        made: &EditSet<Edit>,
        _: &[Later<Edit>],
        _: &JobControl,
    ) -> Result<Vec<String>> {
        // Edits that were read back without a typo need no second look.
        let mut suspects = made.clone();
        suspects.edits.retain(|edit| !edit.typos().is_empty());
        let mut problems = Vec::new();
        if !suspects.edits.is_empty() {
            let read = read_back(&Deck::open(self).await?, &suspects).await?;
            problems.extend(read.landed.iter().flat_map(Edit::typos));
        }
        problems.extend(remaining_problems(self, &made.edits).await?);
        Ok(problems)
    }
}
