//! Going to a slide, for a link in a reply or on a receipt.

use deskhand_base::{Failure, Result};

use crate::PowerPoint;
use crate::bindings::Presentation;
use crate::read::Deck;

/// `reference` is a slide's number, or an id that it has had.
pub async fn select_slide(host: &PowerPoint, reference: String) -> Result<()> {
    if !host.supports(Presentation::NEEDS_SET_SELECTED_SLIDES) {
        return Err(Failure::invalid(
            "This version of PowerPoint does not let add-ins go to a slide.",
        ));
    }
    let deck = Deck::open(host).await?;
    let slide = deck
        .find(&deck.resolve(&reference).id)
        .map_err(|_| Failure::invalid("The deck has no such slide now."))?;
    deck.presentation.set_selected_slides(std::slice::from_ref(&slide.id));
    deck.batch.send().await
}
