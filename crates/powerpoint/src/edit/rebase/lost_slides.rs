//! Finding a slide whose id is gone among the slides that are new: one that the user has cut and
//! pasted, or one that an import added while the pane was being closed.

use deskhand_base::Result;
use deskhand_base::changes::EditSet;
use deskhand_base::places::{Alignment, Line, Whereabouts};
use deskhand_ooxml::Element;

use super::slide_change::SlideChange;
use crate::edit::Edit;
use crate::model::pptx::{Part, SlideXml, digest, shapes_of, text};
use crate::model::slide_ids::{IdChange, ShapeIdChange};
use crate::read::{Deck, SlideFiles};

/// The share of their words, in percent, that a lost slide and a new one must have in common.
const MIN_LIKENESS: u32 = 75;

/// A slide is known by its words.
fn line_of(slide: &Part) -> Line {
    let shapes = shapes_of(&slide.xml, &[]);
    let holders = shapes.iter().flat_map(|shape| shape.holders());
    let texts: Vec<String> = holders.map(|holder| text::plain(holder.xml)).collect();
    Line::new(texts.iter().flat_map(|text| text.split_whitespace()))
}

/// Without words, it is known by its shapes. That tells too little unless it is expected.
fn line_or_shapes_of(slide: &Part) -> Line {
    let line = line_of(slide);
    let names = slide.xml.subtree().filter(|own| own.is("cNvPr")).map(|own| own.attr("name"));
    let shapes = format!("{:?}", names.collect::<Vec<_>>());
    if line.is_blank() { Line::new([shapes]) } else { line }
}

/// Whether a slide that has the id of an old one is that slide, as PowerPoint may use an id again.
pub(super) fn is_alike(old: &SlideXml, slide: &SlideXml) -> bool {
    line_of(&old.part).likeness(&line_of(&slide.part)) > 0 || digest::have_same_content(old, slide)
}

/// The new ids of a slide's shapes, if it has the same ones as before. Otherwise the merge tells which
/// is which.
fn shape_id_changes(old: &Part, found: &Part) -> Vec<ShapeIdChange> {
    let names = |slide: &Part| -> Vec<String> {
        shapes_of(&slide.xml, &[]).iter().map(|shape| shape.name.to_owned()).collect()
    };
    let is_copy = names(old) == names(found) && line_of(old).hash() == line_of(found).hash();
    if is_copy { ShapeIdChange::all_between(old, found) } else { Vec::new() }
}

/// Logs the new id of each slide of the set that is not in `order` and can be found. It gives the
/// ids of those that could be any of several.
pub fn find_lost_slides(
    deck: &Deck,
    files: &SlideFiles,
    order: &[String],
    set: &EditSet<Edit>,
) -> Result<Vec<String>> {
    let mut lost = SlideChange::all_of(deck, set);
    lost.retain(|change| !order.contains(&change.slide_id));
    let (Some(surroundings), Some(first)) = (&set.surroundings, lost.first()) else {
        return Ok(Vec::new());
    };
    let is_expected = first.takes_back_unconfirmed();
    let line_of = if is_expected { line_or_shapes_of } else { line_of };
    let known_ids = deck.resolve_all(&surroundings.slide_ids);
    let is_new = |id: &String| {
        !known_ids.contains(id) && !deck.host.state.slide_ids.borrow().is_added_by_us(id)
    };
    let mut new_ids: Vec<String> = deck.ids().into_iter().filter(is_new).collect();
    if new_ids.is_empty() {
        return Ok(Vec::new());
    }
    let line_in_deck = |id: &String| Ok(line_of(&files.slide(id)?.part));

    let mut unclear = Vec::new();
    // The slide is looked for as the change expects it, and then as the change leaves it.
    for state in 0..2 {
        let mut wanted: Vec<(&SlideChange, Part)> = Vec::new();
        for change in lost.iter().filter(|change| deck.successor_of(&change.slide_id).is_none()) {
            let part = change.known_states(deck)?.into_iter().nth(state);
            wanted.extend(part.map(|part| (change, part)));
        }
        let then: Vec<Line> = wanted.iter().map(|(_, part)| line_of(part)).collect();
        let now = new_ids.iter().map(line_in_deck).collect::<Result<Vec<Line>>>()?;
        let mut alignment = Alignment::between(&then, &now);
        alignment.pair_twins(|_, _| is_expected);
        let mut found = Vec::new();
        for (index, (change, part)) in wanted.into_iter().enumerate() {
            let id = change.slide_id.clone();
            let is_alike = |other: &Line| then[index].likeness(other) >= MIN_LIKENESS;
            // A duplicate may have arrived together with a copy that replaces its original.
            let is_in_its_place = |at: &usize| {
                let number = deck.with_id(&new_ids[*at]).map(|slide| slide.number);
                is_expected && now[*at] == then[index] && number == change.expected_number()
            };
            let in_place = (0..now.len()).find(is_in_its_place).map(Whereabouts::At);
            match in_place.unwrap_or(alignment.line(index)) {
                Whereabouts::At(at) if is_alike(&now[at]) => {
                    // It could as well be a copy of an equal slide that was there before.
                    let old_lines = known_ids.iter().filter(|id| deck.has(id)).map(line_in_deck);
                    if !is_expected && old_lines.flatten().any(|old: Line| old == now[at]) {
                        unclear.push(id);
                    } else {
                        let to = new_ids[at].clone();
                        let shapes = shape_id_changes(&part, &files.slide(&to)?.part);
                        found.push(IdChange { from: id, to, shapes });
                    }
                }
                Whereabouts::Unclear if now.iter().any(is_alike) => unclear.push(id),
                _ => {}
            }
        }
        new_ids.retain(|id| found.iter().all(|change| change.to != *id));
        deck.host.state.slide_ids.borrow_mut().record(found);
    }
    Ok(unclear)
}
