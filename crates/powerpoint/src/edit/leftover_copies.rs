//! The copies that a failed import has left beside their originals.

use deskhand_base::Result;
use deskhand_base::changes::{BeforeAfter, Change, Fact, Place, Preview};
use deskhand_base::hash::Fnv1a;
use deskhand_base::text::count;

use crate::model::pptx::{SlideXml, digest};
use crate::model::slide_ids::IdChange;
use crate::read::{Deck, Slide, SlideFiles};

/// No plan holds this edit. Reading back finds it, so that rollback or Undo can delete the copies.
/// They are never brought back.
#[derive(Clone, Debug)]
pub struct LeftoverCopies {
    /// The ids of the copies that are in the deck.
    pub ids: BeforeAfter<Vec<String>>,
    /// A checksum of each as it arrived, which tells whether somebody has worked on it.
    pub checksums: Vec<u32>,
}

fn checksum(slide: &SlideXml) -> u32 {
    Fnv1a::of(digest::of_slide(slide, None).bytes())
}

impl LeftoverCopies {
    /// The edit by which these slides came.
    pub async fn read(deck: &Deck, copies: &[&Slide]) -> Result<Self> {
        let files = SlideFiles::read(deck, copies).await?;
        let checksums = copies.iter().map(|copy| Ok(checksum(&files.slide(&copy.id)?)));
        let ids = copies.iter().map(|copy| copy.id.clone()).collect();
        Ok(Self {
            ids: BeforeAfter::new(Vec::new(), ids),
            checksums: checksums.collect::<Result<_>>()?,
        })
    }

    /// The edit that deletes the slides with these ids, which have been checked.
    pub fn deletion(ids: Vec<String>) -> Self {
        Self { ids: BeforeAfter::new(ids, Vec::new()), checksums: Vec::new() }
    }

    pub fn inverse(&self) -> Self {
        Self { ids: self.ids.clone().reversed(), checksums: self.checksums.clone() }
    }

    pub(super) fn is_untouched(&self, index: usize, slide: &SlideXml) -> bool {
        self.checksums.get(index).is_none_or(|known| *known == checksum(slide))
    }

    pub(super) fn describe(&self) -> Change {
        let BeforeAfter { before, after } = self.ids.as_ref().map(|ids| ids.len().to_string());
        let facts = vec![Fact { what: "Slides".to_owned(), before, after }];
        let first = self.ids.before.first().or(self.ids.after.first());
        let reference = first.cloned().unwrap_or_default();
        Change {
            place: Place { label: "Spare copies of slides".to_owned(), reference },
            preview: Preview::Table { facts, grid: None },
        }
    }

    pub(super) fn report(&self) -> String {
        format!("{} left beside the originals.", count(self.ids.after.len(), "spare slide"))
    }
}

/// What an import that has not ended well may have put into the deck.
#[derive(Clone, Default)]
pub struct ImportAttempt {
    pub ids_before: Vec<String>,
    /// The slides are listed before they are sent, since a batch that fails may still insert them.
    pub sent: Vec<SlideXml>,
    /// How many of them PowerPoint has said it inserted.
    pub confirmed: usize,
    /// Each original with its copy, once the originals are being deleted.
    pub copies: Vec<IdChange>,
}

impl ImportAttempt {
    /// The copies that should not be in the deck.
    pub async fn leftovers<'a>(&self, deck: &'a Deck) -> Result<Vec<&'a Slide>> {
        if !self.copies.is_empty() {
            let doubled = self.copies.iter().filter(|copy| deck.has(&copy.from));
            return Ok(doubled.filter_map(|copy| deck.with_id(&copy.to)).collect());
        }
        let mut new: Vec<&Slide> = deck.slides.iter().collect();
        new.retain(|slide| !self.sent.is_empty() && !self.ids_before.contains(&slide.id));
        if new.is_empty() || new.len() == self.confirmed {
            return Ok(new);
        }
        // The user may have added a slide too, so each must be one of those that were sent.
        let files = SlideFiles::read(deck, &new).await?;
        let mut unclaimed: Vec<&SlideXml> = self.sent.iter().collect();
        let mut copies = Vec::new();
        for slide in new {
            let xml = files.slide(&slide.id)?;
            if let Some(index) =
                unclaimed.iter().position(|sent| digest::have_same_content(&xml, sent))
            {
                unclaimed.swap_remove(index);
                copies.push(slide);
            }
        }
        Ok(copies)
    }
}
