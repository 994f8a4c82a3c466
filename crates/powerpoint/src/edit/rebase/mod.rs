//! Planning edits again for the deck as it is now. Approve, Undo, Redo and rollback all start here.
//!
//! Each slide is found by its id or else by its content, and merged with what has been done to it
//! since. Edits of format 1 have no surroundings, and are made only where all is as they expect.

mod lost_slides;
mod present;
mod slide_change;

use deskhand_base::changes::{BeforeAfter, Change, Edit as _, EditSet, Keep};
use deskhand_base::{Failure, Result};

pub use self::lost_slides::find_lost_slides;
use self::present::Present;
use self::slide_change::{SlideChange, SlideOutcome};
use super::api_diff::ApiDiff;
use super::text_edits::as_text_edits;
use super::{
    Edit, LeftoverCopies, OrderEdit, PositionedSlide, Scope, SlideEdit, Snapshot, Surroundings,
    collisions,
};
use crate::model::pptx::SlideXml;
use crate::read::{Deck, Slide, SlideFiles};

/// The edits as they can be written now, and what stands in the way of the rest.
#[derive(Default)]
pub struct Rebased {
    pub edits: Vec<Edit>,
    pub collisions: Vec<Change>,
    pub missing: Vec<String>,
    /// The losses that come of somebody's later work.
    pub remarks: Vec<String>,
    snapshots: Vec<Snapshot>,
    /// An import needs it, for its masters and for the links between slides.
    needs_whole_file: bool,
}

impl Rebased {
    /// Takes the edits, as a plan of the same format as `source`.
    pub fn take_set(&mut self, deck: &Deck, source: &EditSet<Edit>) -> EditSet<Edit> {
        let snapshots = std::mem::take(&mut self.snapshots);
        let surroundings = source.surroundings.as_ref().map(|_| Surroundings::new(deck, snapshots));
        EditSet::planned(std::mem::take(&mut self.edits), surroundings)
    }
}

/// `first` are sets that will have been written by the time `set` is, in that order. It gives the
/// files that it has read too.
pub async fn rebase(
    deck: &Deck,
    set: &EditSet<Edit>,
    first: &[EditSet<Edit>],
    keep: Keep,
) -> Result<(Rebased, SlideFiles)> {
    let mut files = read_files(deck, &set.edits).await?;
    loop {
        let rebased = rebase_on(Present::new(deck, &files), set, first, keep);
        // An export lacks the layouts of other masters, which an edit may need.
        let needs_whole_file = rebased.as_ref().map_or(true, |rebased| rebased.needs_whole_file);
        if !needs_whole_file || files.whole().is_some() || files.is_empty() {
            return Ok((rebased?, files));
        }
        files = SlideFiles::read_whole(deck).await?;
    }
}

/// Exports are enough for edits to some shapes of slides that exist. Others take the whole file.
pub(super) async fn read_files(deck: &Deck, edits: &[Edit]) -> Result<SlideFiles> {
    let mut wanted: Vec<Option<&Slide>> = Vec::new();
    for edit in edits {
        match edit {
            Edit::Text(edit) => wanted.push(deck.successor_of(&edit.address.slide_id)),
            Edit::Slide(edit) => {
                wanted.push(edit.scope.shape_ids().and_then(|_| deck.successor_of(&edit.slide_id)));
            }
            Edit::LeftoverCopies(edit) => {
                wanted.extend(edit.ids.before.iter().filter_map(|id| deck.with_id(id)).map(Some));
            }
            Edit::Order(_) => {}
        }
    }
    let Some(mut slides) = wanted.into_iter().collect::<Option<Vec<&Slide>>>() else {
        return SlideFiles::read_whole(deck).await;
    };
    slides.sort_by_key(|slide| slide.number);
    slides.dedup_by_key(|slide| slide.number);
    if slides.is_empty() { Ok(SlideFiles::none()) } else { SlideFiles::read(deck, &slides).await }
}

fn rebase_on(
    mut present: Present,
    set: &EditSet<Edit>,
    first: &[EditSet<Edit>],
    keep: Keep,
) -> Result<Rebased> {
    let slide_ids: Vec<String> =
        SlideChange::all_of(present.deck, set).into_iter().map(|change| change.slide_id).collect();
    for earlier in first {
        foresee(&mut present, earlier, &slide_ids)?;
    }
    let unclear_ids = find_lost_slides(present.deck, present.files, &present.order, set)?;

    let mut rebaser = Rebaser { present, set, keep, rebased: Rebased::default() };
    let changes = SlideChange::all_of(rebaser.present.deck, set);
    let mut outcomes = Vec::new();
    for change in &changes {
        let is_unclear = unclear_ids.contains(&change.slide_id);
        outcomes.push(if is_unclear {
            SlideOutcome::Missing
        } else {
            change.outcome(&rebaser.present, keep)?
        });
    }
    rebaser.present.place_new_slides(&changes, &mut outcomes);

    let mut slides = changes.iter().zip(outcomes).peekable();
    for (index, edit) in set.edits.iter().enumerate() {
        match edit {
            Edit::Order(edit) => rebaser.add_order(edit, first),
            Edit::LeftoverCopies(edit) => rebaser.add_leftover_copies(edit)?,
            Edit::Text(_) | Edit::Slide(_) => {
                if let Some((change, outcome)) = slides.next_if(|(own, _)| own.first_index == index)
                {
                    rebaser.add_slide(change, outcome)?;
                }
            }
        }
    }
    Ok(rebaser.rebased)
}

/// Makes the edits of `set` to the order and to these slides, but only in `present`. The user's
/// version is kept, so that the card is the same whichever they choose.
fn foresee(present: &mut Present, set: &EditSet<Edit>, slide_ids: &[String]) -> Result<()> {
    let mut changes = SlideChange::all_of(present.deck, set);
    changes.retain(|change| slide_ids.contains(&change.slide_id));
    for change in changes {
        match change.outcome(present, Keep::Theirs)? {
            SlideOutcome::Changed { merged, .. } => present.set(&change.slide_id, Some(*merged)),
            SlideOutcome::Added(slide) => present.set(&change.slide_id, Some(slide.xml)),
            SlideOutcome::Deleted { collisions, .. } if collisions.is_empty() => {
                present.set(&change.slide_id, None);
            }
            _ => {}
        }
    }
    for edit in &set.edits {
        if let Edit::Order(edit) = edit {
            present.order = edit.resolve(present.deck).made_in(&present.order, Keep::Theirs);
        }
    }
    Ok(())
}

/// Whether one of these sets adds the slide that had this id.
fn brings_back(deck: &Deck, sets: &[EditSet<Edit>], id: &str) -> bool {
    let mut slides = sets.iter().flat_map(|set| &set.edits).filter_map(Edit::as_slide);
    slides.any(|edit| {
        edit.states.before.is_none() && deck.resolve(&edit.slide_id).id == deck.resolve(id).id
    })
}

struct Rebaser<'a> {
    present: Present<'a>,
    set: &'a EditSet<Edit>,
    keep: Keep,
    rebased: Rebased,
}

impl Rebaser<'_> {
    fn add_order(&mut self, edit: &OrderEdit, first: &[EditSet<Edit>]) {
        let deck = self.present.deck;
        let is_gone =
            |id: &String| deck.successor_of(id).is_none() && !brings_back(deck, first, id);
        if edit.named_ids.iter().any(is_gone) {
            self.rebased.missing.push("A slide that was moved".to_owned());
        }
        let order = &self.present.order;
        let resolved = edit.resolve(deck);
        let mut sides = BeforeAfter::new(order.clone(), resolved.made_in(order, self.keep));
        if self.set.surroundings.is_none() {
            let recorded = &resolved.slide_ids;
            sides.before.retain(|id| recorded.before.contains(id));
            if sides.before != recorded.before && sides.before != recorded.after {
                return self.rebased.missing.push(edit.describe().place.label);
            }
            sides.after.clone_from(&recorded.after);
        } else {
            let versions = [Keep::Theirs, Keep::Ours].map(|keep| resolved.made_in(order, keep));
            let collision = resolved.between(versions.into());
            if !collision.slide_ids.is_unchanged() {
                self.rebased.collisions.push(collision.describe());
            }
        }
        if !sides.is_unchanged() {
            self.rebased.edits.push(Edit::Order(resolved.between(sides)));
        }
    }

    /// A copy on which somebody has worked is deleted as a slide, so that Redo can bring it back.
    fn add_leftover_copies(&mut self, edit: &LeftoverCopies) -> Result<()> {
        if edit.ids.before.is_empty() && self.set.edits.len() == 1 {
            return Err(Failure::invalid(
                "There is nothing to redo: that change only left spare copies of slides.",
            ));
        }
        let mut untouched = Vec::new();
        for (index, id) in edit.ids.before.iter().enumerate() {
            let Some(copy) = self.present.slide(id)? else { continue };
            if edit.is_untouched(index, &copy.xml) {
                untouched.push(id.clone());
                continue;
            }
            self.rebased.collisions.extend(collisions::of_deletion(id, &copy, None));
            if self.keep == Keep::Ours {
                self.push_slide(id, Scope::Slide, BeforeAfter::new(Some(&copy), None));
            }
        }
        if !untouched.is_empty() {
            self.rebased.edits.push(Edit::LeftoverCopies(LeftoverCopies::deletion(untouched)));
        }
        Ok(())
    }

    fn add_slide(&mut self, change: &SlideChange, outcome: SlideOutcome) -> Result<()> {
        let id = &change.slide_id;
        match outcome {
            SlideOutcome::Made => {}
            SlideOutcome::Missing => self.rebased.missing.extend(change.labels()),
            SlideOutcome::Added(slide) => {
                let id = self.present.id_for_new_slide(id);
                self.push_slide(&id, Scope::Slide, BeforeAfter::new(None, Some(&slide)));
            }
            SlideOutcome::Deleted { slide, collisions } => {
                if collisions.is_empty() || self.keep == Keep::Ours {
                    self.push_slide(id, Scope::Slide, BeforeAfter::new(Some(&slide), None));
                    self.remark_on_links_to(id, slide.number)?;
                }
                self.rebased.collisions.extend(collisions);
            }
            SlideOutcome::Changed { slide, merged, planned, collisions, missing } => {
                self.rebased.collisions.extend(collisions);
                self.rebased.missing.extend(missing);
                self.add_merged(change, &slide, *merged, planned.as_deref());
            }
        }
        Ok(())
    }

    /// `planned` is the change as it was recorded, if somebody has worked on the slide since.
    fn add_merged(
        &mut self,
        change: &SlideChange,
        slide: &PositionedSlide,
        merged: SlideXml,
        planned: Option<&BeforeAfter<SlideXml>>,
    ) {
        let deck = self.present.deck;
        let level = deck.host.api_level();
        let id = &change.slide_id;
        if change.is_of_texts() {
            let rewrites = change.rewrites_for(deck, &slide.xml, &merged, self.keep);
            let sides = BeforeAfter::new(&slide.xml, &merged);
            if let Some(mut edits) = as_text_edits(id, slide.number, sides, &rewrites, level) {
                edits.sort_by_cached_key(|edit| change.index_of(&edit.address));
                self.rebased.edits.extend(edits.into_iter().map(Edit::Text));
                return self.rebased.snapshots.push(Snapshot::new(id, &slide.xml));
            }
        }
        let scope = change.fixed_scope(deck).unwrap_or_else(|| Scope::between(&slide.xml, &merged));
        let after = PositionedSlide { xml: merged, ..slide.clone() };
        if !self.push_slide(id, scope.clone(), BeforeAfter::new(Some(slide), Some(&after))) {
            return;
        }
        let is_in_place = |before: &SlideXml, after: &SlideXml| {
            scope != Scope::Xml && ApiDiff::between(before, after, level).is_some()
        };
        let is_known = planned.is_none() && self.present.files.whole().is_some();
        if is_known || is_in_place(&slide.xml, &after.xml) {
            return;
        }
        self.rebased.needs_whole_file = true;
        if planned.is_some_and(|planned| is_in_place(&planned.before, &planned.after)) {
            self.rebased.remarks.push(format!(
                "To keep the later edits, a copy with a new id replaced slide {}.",
                slide.number
            ));
        }
    }

    /// Adds an edit unless it is empty, and says whether it did.
    fn push_slide(
        &mut self,
        id: &str,
        scope: Scope,
        sides: BeforeAfter<Option<&PositionedSlide>>,
    ) -> bool {
        self.rebased.needs_whole_file |= sides.before.is_none() || sides.after.is_none();
        let edit = Edit::from(SlideEdit::new(id.to_owned(), scope, sides, self.present.files));
        let is_change = !edit.is_empty();
        self.rebased.edits.extend(is_change.then_some(edit));
        is_change
    }

    fn remark_on_links_to(&mut self, id: &str, number: usize) -> Result<()> {
        let Some(file) = self.present.files.whole() else { return Ok(()) };
        let is_in_set = |other: &String| {
            let mut slides = self.set.edits.iter().filter_map(Edit::as_slide);
            slides.any(|edit| self.present.deck.resolve(&edit.slide_id).id == *other)
        };
        if file.links_between_slides()?.iter().any(|link| link.to == id && !is_in_set(&link.from)) {
            self.rebased.remarks.push(format!("Links to slide {number} are gone with it."));
        }
        Ok(())
    }
}
