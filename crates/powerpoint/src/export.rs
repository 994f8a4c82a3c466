//! A slide as a picture.

use deskhand_base::{Failure, Result};

use super::deck::Deck;
use crate::PowerPoint;
use crate::bindings::Slide;
use deskhand_office::Collection;
use deskhand_tools::{Context, Rendered};

pub async fn picture(host: PowerPoint, reference: Option<String>, _: Context) -> Result<Rendered> {
    if !host.supports(Slide::NEEDS_GET_IMAGE_AS_BASE64) {
        return Err(Failure::invalid(
            "This version of PowerPoint does not give pictures of slides.",
        )
        .advise("Export a PDF."));
    }
    let deck = Deck::open(&host).await?;
    let reference = match reference {
        Some(reference) => reference,
        None => deck
            .batch
            .read(deck.root.get_selected_slides().items(Slide::ID))
            .await?
            .first()
            .map_or("1".to_owned(), |(_, id)| id.clone()),
    };
    let slide = deck.find(&reference)?;
    Rendered::from_base64(
        format!("slide {}", slide.number),
        &deck.batch.read(slide.handle.get_image_as_base64(None)).await?,
    )
}
