//! The references by which tests and the page name a place: `2`, `2/5`, `2/5:some words` or
//! `2/5@3-9`.

use anyhow::{Context, Result};

use super::{Deck, Selection};

impl Deck {
    pub(super) fn referenced(&self, reference: &str) -> Result<Selection> {
        let (place, detail) =
            reference.split_at(reference.find([':', '@']).unwrap_or(reference.len()));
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

        let text = self.text(self.text_holder(shape)?).replace('\r', "\n");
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
        let range = range.with_context(|| format!("shape {place} lacks {:?}", &detail[1..]))?;
        Ok(Selection { slides, shape: Some(shape), text: Some(range) })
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
