//! Reading the texts that edits are about through the API, which is much quicker than the file.

use deskhand_base::Result;

use super::{Edit, TextAddress, TextEdit};
use crate::read::{Deck, Slide, SlideFiles, shapes};

/// The edits with their present addresses, if all are edits of texts that are as they expect. A cell
/// never counts: only the file tells whether its row is the same, and how it is formatted.
pub async fn if_unchanged(deck: &Deck, edits: &[Edit]) -> Result<Option<Vec<Edit>>> {
    let resolve = |edit: &Edit| {
        let edit = edit.as_text().filter(|edit| edit.address.location.cell.is_none())?;
        Some(TextEdit { address: edit.address.resolve(deck)?, ..edit.clone() })
    };
    let Some(edits) = edits.iter().map(resolve).collect::<Option<Vec<TextEdit>>>() else {
        return Ok(None);
    };
    let addresses: Vec<_> = edits.iter().map(|edit| Some(edit.address.clone())).collect();
    let texts = match read_texts(deck, &addresses).await {
        Err(failure) if failure.kind.is_rejection_by_office() => return Ok(None),
        texts => texts?,
    };
    let expected = edits.iter().map(|edit| Some(edit.rewrite.before()));
    let is_unchanged = texts.iter().map(Option::as_deref).eq(expected);
    Ok(is_unchanged.then(|| edits.into_iter().map(Edit::Text).collect()))
}

/// The present address and text of each edit, unless its place is gone.
pub(super) async fn find(
    deck: &Deck,
    edits: &[&TextEdit],
) -> Result<Vec<Option<(TextAddress, String)>>> {
    let mut addresses: Vec<_> = edits.iter().map(|edit| edit.address.resolve(deck)).collect();
    if addresses.iter().all(Option::is_none) {
        return Ok(vec![None; edits.len()]);
    }
    let texts = match read_texts(deck, &addresses).await {
        // One shape that is gone or regrouped fails the whole batch, and only the file tells which.
        Err(failure) if failure.kind.is_rejection_by_office() => {
            find_in_file(deck, &mut addresses).await?;
            read_texts(deck, &addresses).await?
        }
        texts => texts?,
    };
    Ok(addresses.into_iter().zip(texts).map(|(address, text)| address.zip(text)).collect())
}

async fn read_texts(deck: &Deck, addresses: &[Option<TextAddress>]) -> Result<Vec<Option<String>>> {
    let load =
        |address: &TextAddress| shapes::load_text(&address.handle(deck), address.location.cell);
    let loads: Vec<_> = addresses.iter().map(|address| address.as_ref().map(load)).collect();
    Ok(deck.batch.read(loads).await?.into_iter().map(Option::flatten).collect())
}

/// Gives each address the groups that its shape is in, or clears it if its text is gone.
async fn find_in_file(deck: &Deck, addresses: &mut [Option<TextAddress>]) -> Result<()> {
    let is_addressed =
        |slide: &&Slide| addresses.iter().flatten().any(|address| address.slide_id == slide.id);
    let slides: Vec<&Slide> = deck.slides.iter().filter(is_addressed).collect();
    let files = SlideFiles::read(deck, &slides).await?;
    for slide in slides {
        let xml = files.slide(&slide.id)?;
        for slot in addresses.iter_mut() {
            let Some(address) = slot.take_if(|address| address.slide_id == slide.id) else {
                continue;
            };
            if let Ok(shape) = xml.shape(&address.location.shape_id)
                && shape.holders().iter().any(|holder| holder.location == address.location)
            {
                *slot = Some(TextAddress { group_ids: shape.group_ids(), ..address });
            }
        }
    }
    Ok(())
}
