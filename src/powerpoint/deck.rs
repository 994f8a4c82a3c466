//! The slides, and which of them a reference means.

use deskhand_core::text::{clip, list};
use deskhand_core::{Failure, Result};

use crate::office::powerpoint::{self, Presentation};
use crate::office::{Batch, Collection};

pub struct Deck {
    pub batch: Batch,
    pub root: Presentation,
    pub slides: Vec<Slide>,
}

pub struct Slide {
    pub handle: powerpoint::Slide,
    pub id: String,
    /// Counted from 1.
    pub number: usize,
}

impl Deck {
    pub async fn open() -> Result<Self> {
        let (batch, root) = Batch::open::<Presentation>().await?;
        let slides = batch.read(root.slides().items(powerpoint::Slide::ID)).await?;
        let slides = slides.into_iter().zip(1..).map(|((handle, id), number)| Slide { handle, id, number });
        Ok(Self { batch, root, slides: slides.collect() })
    }

    pub fn with_id(&self, id: &str) -> Option<&Slide> {
        self.slides.iter().find(|slide| slide.id == id)
    }

    /// By number or by id. An id looks like `267#763315295`, and its first half is enough.
    pub fn find(&self, reference: &str) -> Result<&Slide> {
        let reference = reference.trim().trim_start_matches("slide ").trim_start_matches("Slide ");
        let by_number = self.slides.iter().find(|slide| reference.parse() == Ok(slide.number));
        let by_half =
            || self.slides.iter().find(|slide| slide.id.split('#').next() == Some(reference.trim_end_matches('#')));
        by_number.or_else(|| self.with_id(reference)).or_else(by_half).ok_or_else(|| {
            let slides = list(self.slides.iter().map(|slide| format!("{} (id {})", slide.number, slide.id)), 50);
            Failure::invalid(format!(
                "There is no slide “{}”: the deck has {}.",
                clip(reference, 40),
                self.slides.len()
            ))
            .advise(format!("The slides are {slides}."))
        })
    }
}
