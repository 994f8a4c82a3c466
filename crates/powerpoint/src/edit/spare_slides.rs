//! The copies that an import left beside their originals when the pane was closed, or lost touch
//! with PowerPoint, before it had learnt their ids.

use deskhand_base::Result;
use deskhand_base::changes::{EditSet, Keep};

use super::api_diff::ApiDiff;
use super::linked_slides::{links_after_import, tied_slides};
use super::rebase::rebase;
use super::{Edit, Scope, SlideToImport};
use crate::model::pptx::{SlideXml, digest};
use crate::read::{Deck, Slide};

/// The ids of the slides that are new since `written` was planned, and are exactly what it would
/// import in the place of a slide that is still there. A slide that it adds is spare too if it came
/// with such copies for the sake of its links, as it has then not been moved to its place.
pub async fn find(deck: &Deck, written: &EditSet<Edit>) -> Result<Vec<String>> {
    let Some(surroundings) = &written.surroundings else { return Ok(Vec::new()) };
    let known_ids = deck.resolve_all(&surroundings.slide_ids);
    let mut new: Vec<&Slide> = deck.slides.iter().collect();
    new.retain(|slide| !known_ids.contains(&slide.id));
    if new.is_empty() || written.edits.iter().all(|edit| edit.as_slide().is_none()) {
        return Ok(Vec::new());
    }
    let (rest, files) = rebase(deck, written, &[], Keep::Theirs).await?;
    let Some(file) = files.whole() else { return Ok(Vec::new()) };
    let mut imports = Vec::new();
    for edit in rest.edits.iter().filter_map(Edit::as_slide) {
        let states = edit.unpack(deck, &files, None)?;
        let Some(slide) = states.after else { continue };
        let level = deck.host.api_level();
        let is_in_place = |old: &SlideXml| ApiDiff::between(old, &slide.xml, level).is_some();
        if edit.scope == Scope::Xml || !states.before.is_some_and(|old| is_in_place(&old.xml)) {
            imports.push(SlideToImport { id: edit.slide_id.clone(), slide });
        }
    }
    let tied = tied_slides(deck, &links_after_import(file, &imports)?, &imports);
    let mut expected: Vec<(&Slide, SlideXml)> = Vec::new();
    let mut added = Vec::new();
    for SlideToImport { id, slide } in imports {
        match deck.with_id(&id) {
            Some(original) => expected.push((original, slide.xml)),
            None => added.push(slide.xml),
        }
    }
    for slide in &tied {
        expected.push((slide, file.slide(&slide.id)?));
    }

    let mut spare_ids = Vec::new();
    let mut added_ids = Vec::new();
    for slide in new {
        let xml = file.slide(&slide.id)?;
        // A copy arrives behind its original, unless it comes in one file with linked slides.
        let is_it = |(original, sent): &(&Slide, SlideXml)| {
            let is_in_place = original.number + 1 == slide.number || !tied.is_empty();
            original.id != slide.id && is_in_place && digest::is_copy(&xml, sent)
        };
        if let Some(index) = expected.iter().position(is_it) {
            expected.swap_remove(index);
            spare_ids.push(slide.id.clone());
        } else if let Some(index) = added.iter().position(|sent| digest::is_copy(&xml, sent)) {
            added.swap_remove(index);
            added_ids.push(slide.id.clone());
        }
    }
    if !tied.is_empty() && !spare_ids.is_empty() {
        spare_ids.extend(added_ids);
    }
    Ok(spare_ids)
}
