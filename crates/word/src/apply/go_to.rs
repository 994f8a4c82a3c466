//! Selecting the place that a link in the chat names.

use deskhand_base::{Failure, Result};
use deskhand_office::Collection;
use deskhand_tools::Host;

use crate::read::LoadedDocument;
use crate::{Word, bindings};

/// `reference` is a paragraph's number, or the name of a note, a header or a footer.
pub async fn go_to(word: &Word, reference: String) -> Result<()> {
    let index = match reference.parse::<usize>() {
        Ok(number) => number.checked_sub(1),
        Err(_) => LoadedDocument::read(word).await?.document.anchor_of(&reference),
    };
    let (batch, root) = word.office().open::<bindings::Document>().await?;
    let paragraphs = root.body().paragraphs().items(bindings::Paragraph::TABLE_NESTING_LEVEL);
    let paragraphs = batch.read(paragraphs).await?;
    let Some((paragraph, _)) = index.and_then(|index| paragraphs.get(index)) else {
        let is_number = reference.starts_with(|initial: char| initial.is_ascii_digit());
        let noun = if is_number { "paragraph " } else { "" };
        return Err(Failure::invalid(format!("There is no {noun}{reference}.")));
    };
    paragraph.select(None);
    batch.send().await
}
