//! Slides that an import may have added when the pane was closed before it learnt their ids.
//!
//! Nothing proves that such a slide is not the user's own, so Undo names it and never deletes it.

use deskhand_base::changes::by_address::Reversal;
use deskhand_base::text::list;
use deskhand_base::{Failure, Result};

use crate::PowerPoint;
use crate::edit::{Edit, SlideEdit};
use crate::model::pptx::digest;
use crate::read::{Deck, whole_file};

/// Looks for the slides of those edits that the undo has found not to be in the deck.
pub(super) async fn review_undo(
    host: &PowerPoint,
    edits: &[Edit],
    undo: &mut Reversal<Edit>,
) -> Result<()> {
    if undo.writes.len() + undo.missing.len() >= edits.len() {
        return Ok(());
    }
    let deck = Deck::open(host).await?;
    let is_undone = |edit: &SlideEdit| {
        let id = deck.resolve(&edit.slide_id).id;
        undo.writes.iter().filter_map(Edit::as_slide).any(|write| write.slide_id == id)
    };
    let absent: Vec<&SlideEdit> =
        edits.iter().filter_map(Edit::as_slide).filter(|edit| !is_undone(edit)).collect();
    if absent.is_empty() {
        return Ok(());
    }
    let numbers = lookalikes(&deck, &absent).await?;
    if numbers.is_empty() {
        return Ok(());
    }
    let slides = list(numbers.iter().map(|number| format!("slide {number}")), 20);
    if undo.writes.is_empty() {
        return Err(Failure::invalid(format!(
            "Cannot undo: PowerPoint never told which slides this change added. It seems to be \
             {slides}. If so, delete that by hand."
        )));
    }
    undo.missing.push(format!("The new slides (perhaps {slides})"));
    Ok(())
}

/// The numbers of the slides that stand where these edits would put one, and have its content.
async fn lookalikes(deck: &Deck, edits: &[&SlideEdit]) -> Result<Vec<usize>> {
    let file = whole_file(deck).await?;
    let mut numbers = Vec::new();
    for edit in edits {
        let Some(state) = &edit.states.after else { continue };
        let resolved = deck.resolve(&edit.slide_id);
        let planned = state.unpack(deck, &resolved, &file)?;
        // A copy arrives after its original. A new slide arrives after the one before it, which may
        // be new too, and is then the last that was found.
        let slides_before = match (deck.with_id(&resolved.id), &planned.previous_id) {
            (Some(original), _) => original.number,
            (None, None) => 0,
            (None, Some(id)) => {
                let previous = deck.with_id(id).map(|slide| slide.number);
                previous.or(numbers.last().copied()).unwrap_or(0)
            }
        };
        if let Some(slide) = deck.slides.get(slides_before)
            && digest::have_same_content(&file.slide(&slide.id)?, &planned.xml)
        {
            numbers.push(slide.number);
        }
    }
    Ok(numbers)
}
