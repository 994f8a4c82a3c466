//! Finding the place that a link in the chat names, and selecting it.

use deskhand_base::{Failure, Result};
use deskhand_office::Collection;
use deskhand_tools::Host;

use crate::edit::places::Trails;
use crate::model::ParagraphSpan;
use crate::read::LoadedDocument;
use crate::{Word, bindings};

/// The reference that a place has now, which had `reference` at the start of `trails`. One that
/// `is_of_plan` only tells which edit is meant.
pub fn present_reference(trails: &Trails, reference: &str, is_of_plan: bool) -> Result<String> {
    let gone = |label: &str| {
        Failure::invalid(format!(
            "{label} is no longer there, or cannot be told from others like it."
        ))
    };
    let body = &trails.body;
    let then = &body.trail.then;
    let own = trails.all().find_map(|story| {
        let mut edits = story.edits.iter().zip(&story.places);
        let (edit, place) = edits.find(|(edit, _)| edit.place.reference == reference)?;
        Some((story, edit, place))
    });
    let index = reference.parse::<usize>().ok().and_then(|number| number.checked_sub(1));
    let linked = index.filter(|&index| !is_of_plan && index < then.index(then.len()));
    if let Some(index) = linked
        && let Some(&id) = body.paragraphs(index, &then.positions(&(index..index + 1))).first()
    {
        return Ok(trails.index.place(id).reference);
    }
    // The first paragraph of some blocks or of a table may be gone, and the rest still there.
    if let Some((story, edit, place)) = own {
        let table = edit.kind.table().and_then(|_| trails.table(place));
        let table = table.and_then(|table| trails.index.document.table_span(table));
        let is_there = |span: &ParagraphSpan| {
            place.is_empty() || !story.trail.now.positions(&span.range).is_empty()
        };
        let span = table.map(|range| story.story.span(range)).or_else(|| story.span(edit, place));
        let span = span.filter(is_there).ok_or_else(|| gone(&edit.place.label))?;
        return Ok(trails.index.place_of_blocks(&span).reference);
    }
    match trails.lost.iter().find(|edit| edit.place.reference == reference) {
        Some(edit) => Err(gone(&edit.place.label)),
        None if linked.is_some() => Err(gone(&format!("Paragraph {reference}"))),
        None => Ok(reference.to_owned()),
    }
}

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
