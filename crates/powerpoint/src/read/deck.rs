//! The list of slides, and which of them a reference means.

use std::collections::HashSet;

use deskhand_base::text::{clip, list};
use deskhand_base::{Failure, Result};
use deskhand_office::{Batch, Collection};

use crate::PowerPoint;
use crate::bindings::{self as api, Presentation};
use crate::model::shifts::Shifts;
use crate::model::slide_ids::ResolvedSlideId;

/// The slides at one moment, with the batch in which their handles work.
pub struct Deck {
    pub host: PowerPoint,
    pub batch: Batch,
    pub presentation: Presentation,
    pub slides: Vec<Slide>,
    /// It is empty unless the deck is opened for a call that writes.
    pub shifts: Shifts,
}

pub struct Slide {
    pub handle: api::Slide,
    /// An id looks like `267#763315295`.
    pub id: String,
    /// Slides are counted from 1.
    pub number: usize,
}

impl Deck {
    pub async fn open(host: &PowerPoint) -> Result<Self> {
        let (batch, presentation) = host.state.office.open::<Presentation>().await?;
        Self::load(host, batch, presentation).await
    }

    /// Lists the slides in a batch that is open, whose round trip other reads can share.
    pub async fn load(host: &PowerPoint, batch: Batch, presentation: Presentation) -> Result<Self> {
        let loaded = batch.ask(|| presentation.slides().items(api::Slide::ID)).await?;
        let slides =
            loaded.into_iter().zip(1..).map(|((handle, id), number)| Slide { handle, id, number });
        let slides = slides.collect();
        Ok(Self { host: host.clone(), batch, presentation, slides, shifts: Shifts::default() })
    }

    /// Opens the deck for something that the model is shown.
    pub async fn look(host: &PowerPoint) -> Result<Self> {
        let deck = Self::open(host).await?;
        deck.mark_as_seen();
        Ok(deck)
    }

    /// From here on, the model's numbers mean these slides.
    pub fn mark_as_seen(&self) {
        self.host.state.seen_ids.replace(Some(self.ids()));
    }

    /// The model is told what its own write did to the slides `ids_before`. That gives it the new
    /// numbers only if it knew the old ones.
    pub fn follow_own_write(&self, ids_before: &[String]) {
        let seen = self.host.state.seen_ids.borrow().as_ref().map(|ids| self.resolve_all(ids));
        if seen == Some(self.resolve_all(ids_before)) {
            self.mark_as_seen();
        }
    }

    pub fn with_id(&self, id: &str) -> Option<&Slide> {
        self.slides.iter().find(|slide| slide.id == id)
    }

    pub fn has(&self, id: &str) -> bool {
        self.with_id(id).is_some()
    }

    pub fn ids(&self) -> Vec<String> {
        self.slides.iter().map(|slide| slide.id.clone()).collect()
    }

    /// Follows an id that may be out of date through the imports of its slide.
    pub fn resolve(&self, id: &str) -> ResolvedSlideId {
        self.host.state.slide_ids.borrow().resolve(id, &|id| self.has(id))
    }

    pub fn resolve_all(&self, ids: &[String]) -> Vec<String> {
        ids.iter().map(|id| self.resolve(id).id).collect()
    }

    /// The slide that once had this id, if the deck still has it.
    pub fn successor_of(&self, id: &str) -> Option<&Slide> {
        self.with_id(&self.resolve(id).id)
    }

    /// The slide that the model means by a number, by an id, or by the first half of an id.
    pub fn find(&self, reference: &str) -> Result<&Slide> {
        let reference = reference.trim().trim_start_matches("slide ").trim_start_matches("Slide ");
        if let Ok(number) = reference.parse() {
            self.check_number(number)?;
        }
        let by_number = self.slides.iter().find(|slide| reference.parse() == Ok(slide.number));
        let by_id = || {
            // An old id is refused once the shapes have new ones, since the model's would be stale.
            let resolved = self.resolve(reference);
            if resolved.keeps_shape_ids() { self.with_id(&resolved.id) } else { None }
        };
        let by_half_id = || {
            let half = reference.trim_end_matches('#');
            self.slides.iter().find(|slide| slide.id.split('#').next() == Some(half))
        };
        by_number.or_else(by_id).or_else(by_half_id).ok_or_else(|| {
            let reference = clip(reference, 40);
            let count = self.slides.len();
            let all = self.slides.iter().map(|slide| format!("{} (id {})", slide.number, slide.id));
            Failure::invalid(format!("There is no slide “{reference}”: the deck has {count}."))
                .advise(format!("The slides are {}.", list(all, 50)))
        })
    }

    /// The slides that the model means by one slide, by a range such as `3-7`, or by `all`.
    pub fn find_range(&self, reference: &str) -> Result<&[Slide]> {
        if reference.trim().eq_ignore_ascii_case("all") {
            return Ok(&self.slides);
        }
        let (first, last) = match reference.split_once(['-', '–']) {
            Some((first, last)) if !first.is_empty() => (first, last),
            _ => (reference, reference),
        };
        let is_by_numbers = !reference.contains('#');
        let first = self.find(first)?.number;
        let last = self.find(last)?.number;
        let slides = &self.slides[first.min(last) - 1..first.max(last)];
        if is_by_numbers && slides.len() > 2 {
            slides.iter().try_for_each(|slide| self.check_number(slide.number))?;
        }
        Ok(slides)
    }

    /// Refuses a number by which the model knows another slide.
    fn check_number(&self, number: usize) -> Result<()> {
        self.shifts.check_slide(number, &Vec::from_iter(self.slides.iter().map(|own| &own.id)))
    }

    /// Refuses a position that is behind another slide than the model thinks. `moved_ids` are the
    /// slides that leave their places for it.
    pub fn check_position(&self, position: Option<usize>, moved_ids: &[String]) -> Result<()> {
        let ids = Vec::from_iter(self.slides.iter().map(|own| &own.id));
        position.map_or(Ok(()), |position| self.shifts.check_position(position, moved_ids, &ids))
    }

    /// The slides of several ranges, in the order given and each once.
    pub fn find_all(&self, references: &[&str]) -> Result<Vec<&Slide>> {
        let mut found = Vec::new();
        let mut seen = HashSet::new();
        for reference in references {
            let slides = self.find_range(reference)?.iter();
            found.extend(slides.filter(|slide| seen.insert(slide.number)));
        }
        Ok(found)
    }
}
