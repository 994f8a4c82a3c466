//! A slide as a picture, for export.

use deskhand_base::{Failure, Result};
use deskhand_office::Collection;
use deskhand_tools::Rendered;

use super::Deck;
use crate::PowerPoint;
use crate::bindings::Slide;

/// Without a reference, the first selected slide is drawn, or else the first of the deck.
pub async fn slide_picture(host: &PowerPoint, reference: Option<String>) -> Result<Rendered> {
    if !host.supports(Slide::NEEDS_GET_IMAGE_AS_BASE64) {
        let message = "This version of PowerPoint does not give pictures of slides.";
        return Err(Failure::invalid(message).advise("Export a PDF."));
    }
    let deck = Deck::open(host).await?;
    let reference = match reference {
        Some(reference) => reference,
        None => {
            let selected = deck.presentation.get_selected_slides().items(Slide::ID);
            let selected = deck.batch.read(selected).await?;
            selected.first().map_or("1".to_owned(), |(_, id)| id.clone())
        }
    };
    let slide = deck.find(&reference)?;
    let base64 = deck.batch.read(slide.handle.get_image_as_base64(None)).await?;
    Rendered::from_base64(format!("slide {}", slide.number), &base64)
}
