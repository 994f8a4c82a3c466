//! Words that are replaced in place and can be put back in the same way. The API alone measures them, which is quick.

use std::ops::Range;

use deskhand_base::changes::Place;
use deskhand_base::text::{Lean, Rewrite, Splice, Utf16, new_typos};
use deskhand_base::{FailureKind, Result};
use serde::{Deserialize, Serialize};

use super::{pen, route};
use crate::bindings::{self as api, TableCell, TextRange};
use crate::deck::{Deck, Slide};
use crate::file::Spot;
use crate::snapshot::Snapshot;
use crate::verify::Flaw;
use deskhand_office::{Class, Load, Loads};

/// A shape's text, or that of one cell of a table.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Address {
    pub slide_id: String,
    pub slide_number: usize,
    pub shape_id: String,
    pub shape_name: String,
    /// Row and column, from 0.
    pub cell: Option<(usize, usize)>,
    /// Outermost first.
    #[serde(default)]
    pub groups: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Words {
    pub spot: Address,
    pub rewrite: Rewrite,
    /// What the plan expects it to do to the look of the slide.
    #[serde(default)]
    pub flaws: Vec<Flaw>,
}

impl Address {
    fn on_slide(&self) -> Spot {
        Spot { shape: self.shape_id.clone(), cell: self.cell }
    }

    /// For the model.
    pub fn name(&self) -> String {
        format!("slide {}, {}", self.slide_number, self.on_slide().name())
    }

    pub fn place(&self) -> Place {
        let label = format!(
            "Slide {}, {}{}",
            self.slide_number,
            self.shape_name,
            self.on_slide().in_table()
        );
        Place { label, reference: self.slide_id.clone() }
    }

    fn followed(&self, deck: &Deck) -> Option<Self> {
        let trail = deck.follow(&self.slide_id);
        let (shape_id, groups) =
            (trail.shape(&self.shape_id), self.groups.iter().map(|it| trail.shape(it)).collect());
        Some(Self {
            slide_number: deck.with_id(&trail.id)?.number,
            slide_id: trail.id,
            shape_id,
            groups,
            ..self.clone()
        })
    }

    pub fn handle(&self, deck: &Deck) -> api::Shape {
        pen::shape(
            &deck.slides[self.slide_number - 1].handle,
            &[&self.groups[..], std::slice::from_ref(&self.shape_id)].concat(),
        )
    }
}

impl Words {
    pub fn new_typos(&self) -> Vec<String> {
        new_typos(&self.rewrite)
            .iter()
            .map(|slip| format!("{} now has {slip}", self.spot.name()))
            .collect()
    }
}

/// With `\n` between paragraphs, whichever PowerPoint gives. `None` for a cell under a merge.
pub fn read(shape: &api::Shape, cell: Option<(usize, usize)>) -> Load<Option<String>> {
    let text = match cell {
        Some((row, column)) => shape
            .get_table()
            .get_cell_or_null_object(row as f64, column as f64)
            .load(TableCell::TEXT)
            .then(|it| it.map(|it| it.1)),
        None => shape.text_frame().text_range().load(TextRange::TEXT).then(Some),
    };
    text.then(|it| it.map(|it| it.replace('\r', "\n")))
}

pub async fn measure(deck: &Deck, edits: &[&Words]) -> Result<Vec<Option<Words>>> {
    let mut spots: Vec<Option<Address>> = edits.iter().map(|it| it.spot.followed(deck)).collect();
    let loads = |spots: &[Option<Address>]| {
        Vec::from_iter(spots.iter().map(|it| it.as_ref().map(|it| read(&it.handle(deck), it.cell))))
    };
    if spots.iter().all(Option::is_none) {
        return Ok(vec![None; edits.len()]);
    }
    let texts = match deck.batch.read(loads(&spots)).await {
        // One shape that is gone or has been regrouped fails the whole batch, and the file tells which.
        Err(failure) if failure.kind == FailureKind::Host => {
            let slides: Vec<&Slide> = deck
                .slides
                .iter()
                .filter(|it| spots.iter().flatten().any(|spot| spot.slide_id == it.id))
                .collect();
            let file = Snapshot::read(deck, &slides).await?;
            for slide in slides {
                let canvas = file.canvas(&slide.id)?;
                for spot in spots
                    .iter_mut()
                    .filter(|it| it.as_ref().is_some_and(|it| it.slide_id == slide.id))
                {
                    *spot = spot.take().and_then(|spot| {
                        let item = canvas
                            .item(&spot.shape_id)
                            .ok()
                            .filter(|it| it.spots().iter().any(|it| it.0 == spot.on_slide()))?;
                        Some(Address {
                            groups: route::path(&item)[..item.groups.len()].to_vec(),
                            ..spot
                        })
                    });
                }
            }
            deck.batch.read(loads(&spots)).await?
        }
        outcome => outcome?,
    };
    let landed = edits.iter().zip(spots).zip(texts).map(|((edit, spot), text)| {
        Some(Words {
            spot: spot?,
            rewrite: edit.rewrite.measured(&text??),
            flaws: edit.flaws.clone(),
        })
    });
    Ok(landed.collect())
}

pub fn write(shape: &api::Shape, cell: Option<(usize, usize)>, rewrite: &Rewrite) {
    if let Some(at) = cell {
        return pen::cell(shape, at).set_text(&rewrite.after());
    }
    let (text, before) = (shape.text_frame().text_range(), rewrite.before());
    for (range, new) in rewrite.writes().iter().map(|splice| replacement(splice, before)) {
        let (start, length) = (Utf16::len(&before[..range.start]), Utf16::len(&before[range]));
        let part = if before.is_empty() {
            text.clone()
        } else {
            text.get_substring(start.into(), Some(length.into()))
        };
        part.set_text(&new);
    }
}

/// A substring cannot be empty, so an insertion rewrites the character beside it, whose formatting it then takes.
fn replacement(splice: &Splice, before: &str) -> (Range<usize>, String) {
    let (at, new) = (splice.range.start, &splice.text);
    // In an empty paragraph, only its end or the one before is there to be rewritten.
    let paragraph_end = match (before[at..].chars().next(), before[..at].chars().next_back()) {
        (Some(next), _) => (at..at + next.len_utf8(), Lean::Right),
        (None, last) => (at - last.map_or(0, char::len_utf8)..at, Lean::Left),
    };
    match splice.anchor(before).unwrap_or(paragraph_end) {
        _ if !splice.range.is_empty() => (splice.range.clone(), new.clone()),
        (anchor, Lean::Left) => (anchor.clone(), format!("{}{new}", &before[anchor])),
        (anchor, Lean::Right) => (anchor.clone(), format!("{new}{}", &before[anchor])),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn words_can_go_beside_a_stray_object_character() {
        let splice = |at| Splice { range: at..at, text: "Hi".into(), lean: Lean::Left };
        assert_eq!(
            [0, 3].map(|at| replacement(&splice(at), "\u{FFFC}").1),
            ["Hi\u{FFFC}", "\u{FFFC}Hi"]
        );
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn substrings_that_are_never_empty_give_the_new_text(before in "[ab😀 \n]{1,10}", after in "[ab😀 \n]{0,10}") {
            let mut text = before.clone();
            for splice in Rewrite::between(&before, &after).writes() {
                let (range, new) = replacement(&splice, &before);
                prop_assert!(!range.is_empty());
                text.replace_range(range, &new);
            }
            prop_assert_eq!(text, after);
        }
    }
}
