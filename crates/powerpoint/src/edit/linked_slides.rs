//! The slides that must be imported together. A link between two slides survives an import only if
//! both its ends arrive in one file.

use deskhand_base::Result;

use super::SlideToImport;
use crate::model::pptx::{PresentationFile, SlideLink};
use crate::read::{Deck, Slide};

/// The links between slides that the deck should have once these are imported.
pub fn links_after_import(
    file: &PresentationFile,
    imports: &[SlideToImport],
) -> Result<Vec<SlideLink>> {
    let mut links = file.links_between_slides()?;
    links.retain(|link| imports.iter().all(|import| import.id != link.from));
    for SlideToImport { id, slide } in imports {
        let targets = slide.xml.part.linked_slides();
        links.extend(targets.map(|to| SlideLink { from: id.clone(), to: to.clone() }));
    }
    Ok(links)
}

/// The deck's other slides that links tie to the imported ones, directly or through each other.
pub fn tied_slides<'a>(
    deck: &'a Deck,
    links: &[SlideLink],
    imports: &[SlideToImport],
) -> Vec<&'a Slide> {
    let mut reached: Vec<&String> = imports.iter().map(|import| &import.id).collect();
    let mut tied = Vec::new();
    loop {
        let step = |near: &String, far: &String| {
            if reached.contains(&near) && !reached.contains(&far) {
                deck.with_id(far)
            } else {
                None
            }
        };
        let mut links = links.iter();
        let next =
            links.find_map(|SlideLink { from, to }| step(from, to).or_else(|| step(to, from)));
        let Some(slide) = next else { return tied };
        reached.push(&slide.id);
        tied.push(slide);
    }
}
