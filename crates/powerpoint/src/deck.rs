//! The slides, and which of them a reference means.

use std::collections::HashSet;

use deskhand_base::text::{clip, list};
use deskhand_base::{Failure, Result};

use super::trail::Trail;
use crate::PowerPoint;
use crate::bindings::{self, Presentation};
use deskhand_office::{Batch, Collection};

pub struct Deck {
    pub host: PowerPoint,
    pub batch: Batch,
    pub root: Presentation,
    pub slides: Vec<Slide>,
}

pub struct Slide {
    pub handle: bindings::Slide,
    pub id: String,
    /// Counted from 1.
    pub number: usize,
}

impl Deck {
    pub async fn open(host: &PowerPoint) -> Result<Self> {
        let (batch, root) = host.state.office.open::<Presentation>().await?;
        Self::list(host, batch, root).await
    }

    pub async fn list(host: &PowerPoint, batch: Batch, root: Presentation) -> Result<Self> {
        let slides = batch.ask(|| root.slides().items(bindings::Slide::ID)).await?;
        let slides =
            slides.into_iter().zip(1..).map(|((handle, id), number)| Slide { handle, id, number });
        Ok(Self { host: host.clone(), batch, root, slides: slides.collect() })
    }

    pub fn with_id(&self, id: &str) -> Option<&Slide> {
        self.slides.iter().find(|slide| slide.id == id)
    }

    pub fn ids(&self) -> Vec<String> {
        self.slides.iter().map(|slide| slide.id.clone()).collect()
    }

    pub fn follow(&self, id: &str) -> Trail {
        Trail::from(&self.host.state.hops, id, &|id| self.with_id(id).is_some())
    }

    /// One slide, a range such as `3-7`, or `all`.
    pub fn pick(&self, reference: &str) -> Result<&[Slide]> {
        if reference.trim().eq_ignore_ascii_case("all") {
            return Ok(&self.slides);
        }
        let (first, last) = reference
            .split_once(['-', '–'])
            .filter(|it| !it.0.is_empty())
            .unwrap_or((reference, reference));
        let (first, last) = (self.find(first)?.number, self.find(last)?.number);
        Ok(&self.slides[first.min(last) - 1..first.max(last)])
    }

    /// In the order given, each once.
    pub fn pick_all(&self, references: &[&str]) -> Result<Vec<&Slide>> {
        let (mut picked, mut seen) = (Vec::new(), HashSet::new());
        for reference in references {
            for slide in self.pick(reference)? {
                picked.extend(seen.insert(slide.number).then_some(slide));
            }
        }
        Ok(picked)
    }

    /// By number or by id. An id looks like `267#763315295`, and its first half is enough.
    pub fn find(&self, reference: &str) -> Result<&Slide> {
        let reference = reference.trim().trim_start_matches("slide ").trim_start_matches("Slide ");
        let by_number = self.slides.iter().find(|slide| reference.parse() == Ok(slide.number));
        let by_half = || {
            self.slides
                .iter()
                .find(|slide| slide.id.split('#').next() == Some(reference.trim_end_matches('#')))
        };
        let by_trail =
            || self.with_id(&Some(self.follow(reference)).filter(Trail::keeps_shapes)?.id);
        by_number.or_else(by_trail).or_else(by_half).ok_or_else(|| {
            let slides = list(
                self.slides.iter().map(|slide| format!("{} (id {})", slide.number, slide.id)),
                50,
            );
            Failure::invalid(format!(
                "There is no slide “{}”: the deck has {}.",
                clip(reference, 40),
                self.slides.len()
            ))
            .advise(format!("The slides are {slides}."))
        })
    }
}
