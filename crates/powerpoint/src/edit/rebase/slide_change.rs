//! What a set of edits does to one slide, and what comes of that on the slide as it is now.

use std::collections::HashMap;

use deskhand_base::Result;
use deskhand_base::changes::{BeforeAfter, Change, EditSet, Keep, Seen};
use deskhand_base::text::Rewrite;

use super::lost_slides::is_alike;
use super::present::Present;
use crate::edit::{Edit, PositionedSlide, Scope, SlideEdit, TextAddress, TextEdit, collisions};
use crate::model::pptx::merge::SlideMerge;
use crate::model::pptx::{Part, SlideXml, TextLocation, digest, text};
use crate::model::slide_ids::is_provisional;
use crate::model::{ApiLevel, Sides};
use crate::read::Deck;

pub(super) struct SlideChange<'a> {
    pub set: &'a EditSet<Edit>,
    /// The id that the slide has now, or had last.
    pub slide_id: String,
    /// The index of its first edit in the set.
    pub first_index: usize,
    /// A slide has either one such edit, or edits of texts.
    whole: Option<&'a SlideEdit>,
    texts: Vec<&'a TextEdit>,
}

pub(super) enum SlideOutcome {
    /// The slide is there, or is gone, as the change wants it.
    Made,
    Missing,
    Added(PositionedSlide),
    Deleted {
        slide: PositionedSlide,
        collisions: Vec<Change>,
    },
    Changed {
        slide: PositionedSlide,
        merged: Box<SlideXml>,
        /// The change as it was recorded, if somebody has worked on the slide since.
        planned: Option<Box<BeforeAfter<SlideXml>>>,
        collisions: Vec<Change>,
        missing: Vec<String>,
    },
}

impl<'a> SlideChange<'a> {
    pub fn all_of(deck: &Deck, set: &'a EditSet<Edit>) -> Vec<Self> {
        let mut changes: Vec<Self> = Vec::new();
        for (first_index, edit) in set.edits.iter().enumerate() {
            let Some(recorded_id) = edit.slide_id() else { continue };
            let slide_id = deck.resolve(recorded_id).id;
            match (changes.iter_mut().rfind(|own| own.slide_id == slide_id), edit.as_text()) {
                (Some(change), Some(text)) => change.texts.push(text),
                (_, text) => {
                    let texts = text.into_iter().collect();
                    changes.push(Self {
                        set,
                        slide_id,
                        first_index,
                        whole: edit.as_slide(),
                        texts,
                    });
                }
            }
        }
        changes
    }

    pub fn is_of_texts(&self) -> bool {
        self.whole.is_none()
    }

    /// The inverse of a write that was never confirmed may find any part of it.
    pub fn takes_back_unconfirmed(&self) -> bool {
        self.set.seen == Seen::After
    }

    /// The number of the slide in the deck that the change expects.
    pub fn expected_number(&self) -> Option<usize> {
        Some(self.whole?.states.before.as_ref()?.number)
    }

    pub fn labels(&self) -> Vec<String> {
        let texts = self.texts.iter().map(|edit| edit.address.place());
        self.whole.map(SlideEdit::place).into_iter().chain(texts).map(|place| place.label).collect()
    }

    /// The states by which the slide can be known, if the change expects it to be in the deck.
    pub fn known_states(&self, deck: &Deck) -> Result<Vec<Part>> {
        match (self.whole, &self.set.surroundings) {
            (Some(edit), _) if edit.states.before.is_some() => {
                let states = edit.states.before.iter().chain(&edit.states.after);
                let resolved = deck.resolve(&edit.slide_id);
                states.map(|state| state.renumbered_part(&resolved)).collect()
            }
            (None, Some(own)) => Ok(own.snapshot(deck, &self.slide_id)?.into_iter().collect()),
            _ => Ok(Vec::new()),
        }
    }

    /// The scope of the edit that makes this change, where it does not follow from the difference.
    pub fn fixed_scope(&self, deck: &Deck) -> Option<Scope> {
        let edit = self.whole?;
        let is_fixed = edit.scope == Scope::Xml || self.set.surroundings.is_none();
        is_fixed.then(|| edit.scope.resolve(&deck.resolve(&edit.slide_id)))
    }

    /// The place of a text among those of the change, which a receipt lists in that order.
    pub fn index_of(&self, address: &TextAddress) -> Option<usize> {
        self.texts.iter().position(|edit| {
            edit.address.location.cell == address.location.cell
                && edit.address.shape_name == address.shape_name
        })
    }

    /// The recorded splices, for each text that they still lead to its `merged` state.
    pub fn rewrites_for(
        &self,
        deck: &Deck,
        slide: &SlideXml,
        merged: &SlideXml,
        keep: Keep,
    ) -> HashMap<TextLocation, Rewrite> {
        let fitting = self.texts.iter().filter_map(|edit| {
            let location = edit.address.present_location(deck);
            let words = |slide: &SlideXml| slide.holder(&location).map(text::plain);
            let rewrite = edit.rewrite.rebased(&words(slide)?, keep).rewrite;
            (rewrite.after() == words(merged)?).then_some((location, rewrite))
        });
        fitting.collect()
    }

    pub fn outcome(&self, present: &Present, keep: Keep) -> Result<SlideOutcome> {
        let slide = present.slide(&self.slide_id)?;
        let Some(edit) = self.whole else {
            return slide
                .map_or(Ok(SlideOutcome::Missing), |own| self.of_texts(present, own, keep));
        };
        let states =
            edit.unpack(present.deck, present.files, slide.as_ref().map(|own| &own.xml))?;
        Ok(match (states.before, states.after, slide) {
            (None, None, _) => SlideOutcome::Made,
            (None, Some(new), Some(slide)) if is_alike(&new.xml, &slide.xml) => SlideOutcome::Made,
            (None, Some(new), _) => SlideOutcome::Added(new),
            (Some(old), None, None) => self.of_absent(present, &old.xml)?,
            (Some(old), None, Some(slide)) => self.of_deletion(&old.xml, slide),
            (Some(_), Some(_), None) => SlideOutcome::Missing,
            (Some(old), Some(new), Some(slide)) => {
                let planned = BeforeAfter::new(old.xml, new.xml);
                match &self.set.surroundings {
                    Some(_) => self.merge(present.deck, planned, slide, &[], keep),
                    None => self.of_format_1(present.deck, planned, slide),
                }
            }
        })
    }

    /// A slide that is to be deleted is not there. Format 1 cannot tell a slide whose id it never
    /// learnt from one of the user's.
    fn of_absent(&self, present: &Present, old: &SlideXml) -> Result<SlideOutcome> {
        if self.set.surroundings.is_none() && is_provisional(&self.slide_id) {
            for slide in &present.deck.slides {
                if digest::have_same_content(&present.files.slide(&slide.id)?, old) {
                    return Ok(SlideOutcome::Missing);
                }
            }
        }
        Ok(SlideOutcome::Made)
    }

    fn of_deletion(&self, old: &SlideXml, slide: PositionedSlide) -> SlideOutcome {
        let merge = SlideMerge::new(Sides { base: old, ours: old, theirs: &slide.xml });
        let comments =
            |own: &SlideXml| own.part.owned_of_kind("comments").map(|part| part.bytes.len());
        if digest::is_copy(&slide.xml, old) && comments(&slide.xml) <= comments(old) {
            SlideOutcome::Deleted { slide, collisions: Vec::new() }
        } else if self.set.surroundings.is_none() {
            SlideOutcome::Missing
        } else {
            let collisions = collisions::of_deletion(&self.slide_id, &slide, Some(merge.base()));
            SlideOutcome::Deleted { slide, collisions }
        }
    }

    fn of_format_1(
        &self,
        deck: &Deck,
        planned: BeforeAfter<SlideXml>,
        slide: PositionedSlide,
    ) -> SlideOutcome {
        let mut scope = self.fixed_scope(deck).unwrap_or(Scope::Slide);
        // An edit of the whole slide may still have changed only some shapes, which are its place.
        if !scope.looks_same(Some(&planned.before), Some(&slide.xml))
            && !digest::look_same(&planned.before, &planned.after)
        {
            scope = Scope::between(&planned.before, &planned.after);
        }
        if scope.looks_same(Some(&planned.before), Some(&slide.xml)) {
            let merged = Box::new(slide.xml.with_shapes_of(&planned.after, scope.shape_ids()));
            let (collisions, missing) = (Vec::new(), Vec::new());
            SlideOutcome::Changed { slide, merged, planned: None, collisions, missing }
        } else if scope.looks_same(Some(&planned.after), Some(&slide.xml)) {
            SlideOutcome::Made
        } else {
            SlideOutcome::Missing
        }
    }

    /// Gives the slide's snapshot the texts of each side, and merges those two states.
    fn of_texts(
        &self,
        present: &Present,
        slide: PositionedSlide,
        keep: Keep,
    ) -> Result<SlideOutcome> {
        let deck = present.deck;
        let snapshot = match &self.set.surroundings {
            Some(surroundings) => surroundings.snapshot(deck, &self.slide_id)?,
            None => None,
        };
        let has_snapshot = snapshot.is_some();
        let part = snapshot.unwrap_or_else(|| slide.xml.part.clone());
        let mut before = SlideXml { part, layout: slide.xml.layout.clone() };
        let mut rewrites = Vec::new();
        let mut locations = Vec::new();
        let mut unfound = Vec::new();
        for edit in &self.texts {
            let location = edit.address.present_location(deck);
            let found = before.holder_mut(&location).and_then(|holder| {
                let words = text::plain(holder);
                if !has_snapshot {
                    return self.rewrite_of_format_1(edit, &words);
                }
                if words == edit.rewrite.after() {
                    text::rewrite(holder, &edit.rewrite.inverse());
                } else if words != edit.rewrite.before() {
                    text::rewrite(holder, &Rewrite::between(&words, edit.rewrite.before()));
                }
                Some(edit.rewrite.clone())
            });
            match found {
                Some(rewrite) if rewrite.is_empty() => {}
                Some(rewrite) => {
                    rewrites.push(rewrite);
                    locations.push(location);
                }
                None => unfound.push(edit.address.place().label),
            }
        }
        let mut after = before.clone();
        for (location, rewrite) in locations.iter().zip(&rewrites) {
            if let Some(holder) = after.holder_mut(location) {
                text::rewrite(holder, rewrite);
            }
        }
        let mut outcome = self.merge(deck, BeforeAfter::new(before, after), slide, &rewrites, keep);
        if let SlideOutcome::Changed { missing, .. } = &mut outcome {
            missing.extend(unfound);
        }
        Ok(outcome)
    }

    /// What is left to do in a place that holds `words`, if they are what the edit left or found.
    fn rewrite_of_format_1(&self, edit: &TextEdit, words: &str) -> Option<Rewrite> {
        if words == edit.rewrite.before() {
            return Some(edit.rewrite.clone());
        }
        let made = edit.rewrite.inverse();
        let landed = made.measured(words);
        // A cell may only seem to be back, because another row has taken its place.
        let is_back = landed.is_empty() && edit.address.location.cell.is_none();
        let is_part = self.takes_back_unconfirmed() && made.splices().ends_with(landed.splices());
        (is_back || is_part).then(|| landed.inverse())
    }

    fn merge(
        &self,
        deck: &Deck,
        planned: BeforeAfter<SlideXml>,
        slide: PositionedSlide,
        rewrites: &[Rewrite],
        keep: Keep,
    ) -> SlideOutcome {
        let sides = Sides { base: &planned.before, ours: &planned.after, theirs: &slide.xml };
        let is_untouched = sides.base.part.xml == sides.theirs.part.xml;
        let mut merge =
            if is_untouched { SlideMerge::by_ids(sides) } else { SlideMerge::new(sides) };
        // An API that cannot restack shapes adds them in front, which is better than an import.
        merge.adds_in_front = deck.host.api_level() < ApiLevel::V1_8;
        if let Some(edit) = self.whole {
            merge.named_words = &edit.named_words;
        }
        for rewrite in rewrites {
            merge.add_rewrite(rewrite);
        }
        let [theirs, ours] = [Keep::Theirs, Keep::Ours].map(|keep| merge.merged(keep));
        let versions = BeforeAfter::new(&theirs.slide, &ours.slide);
        let collisions = collisions::of_merge(&self.slide_id, slide.number, merge.base(), versions);
        let label = |name| format!("Slide {}, {name}", slide.number);
        let missing = theirs.missing.iter().map(label).collect();

        let merged = Box::new(if keep == Keep::Ours { ours.slide } else { theirs.slide });
        let planned = (!is_untouched).then(|| Box::new(planned));
        SlideOutcome::Changed { slide, merged, planned, collisions, missing }
    }
}
