//! The references by which tests and the page name a place: `2`, `2/5`, `2/5:some words` or
//! `2/5@3-9`.

use std::ops::Range;

use anyhow::{Context, Result};

use super::text::Holder;
use super::{Deck, Selection};

/// The place that a reference names, and the words or offsets in it with their `:` or `@`.
pub fn split_detail(reference: &str) -> (&str, &str) {
    reference.split_at(reference.find([':', '@']).unwrap_or(reference.len()))
}

impl Deck {
    pub(super) fn referenced(&self, reference: &str) -> Result<Selection> {
        let (place, detail) = split_detail(reference);
        let (number, id) =
            place.split_once('/').map_or((place, None), |(number, id)| (number, Some(id)));
        let count = self.order.len();
        let slide = number
            .parse()
            .ok()
            .filter(|number| (1..=count).contains(number))
            .map(|number: usize| self.order[number - 1]);
        let slide =
            slide.with_context(|| format!("there is no slide {number:?}, only 1 to {count}"))?;
        let slides = vec![slide];
        let Some(id) = id else {
            anyhow::ensure!(
                detail.is_empty(),
                "{reference:?} names no shape; a ref is like 2, 2/5 or 2/5:some words"
            );
            return Ok(Selection { slides, ..Selection::default() });
        };
        let shape = self
            .with_members(self.shapes(slide))
            .into_iter()
            .find(|shape| self.label(*shape, "id") == id);
        let shape = shape.with_context(|| format!("slide {number} has no shape {id:?}"))?;
        if detail.is_empty() {
            return Ok(Selection { slides, shape: Some(shape), text: None });
        }
        let text = self.range_referenced(self.text_holder(shape)?, reference)?;
        Ok(Selection { slides, shape: Some(shape), text })
    }

    /// The part of the text of `holder` that a reference names, unless it names all of it.
    pub(super) fn range_referenced(
        &self,
        holder: Holder,
        reference: &str,
    ) -> Result<Option<Range<usize>>> {
        let (place, detail) = split_detail(reference);
        if detail.is_empty() {
            return Ok(None);
        }
        let text = self.text(holder).replace('\r', "\n");
        let units = |text: &str| text.encode_utf16().count();
        let range = match detail.split_at(1) {
            (":", words) => text
                .find(words)
                .map(|byte| units(&text[..byte]))
                .map(|start| start..start + units(words)),
            (_, offsets) => offsets
                .split_once('-')
                .and_then(|(start, end)| Some(start.parse().ok()?..end.parse().ok()?)),
        };
        let range = range.filter(|range| range.start <= range.end && range.end <= units(&text));
        range.map(Some).with_context(|| format!("shape {place} lacks {:?}", &detail[1..]))
    }

    /// Counted from 1.
    pub(super) fn number_of(&self, slide: usize) -> usize {
        self.place_of(slide).map_or(0, |place| place + 1)
    }

    pub(super) fn reference_to(&self, Selection { slides, shape, text }: &Selection) -> String {
        let mut reference = slides
            .iter()
            .map(|slide| self.number_of(*slide).to_string())
            .collect::<Vec<_>>()
            .join(",");
        if let Some(shape) = *shape {
            reference += &format!("/{}", self.label(shape, "id"));
            let words = text
                .clone()
                .and_then(|range| self.text_between(self.text_holder(shape).ok()?, range).ok());
            reference.extend(words.map(|words| format!(":{}", words.replace('\r', "\n"))));
        }
        reference
    }
}
