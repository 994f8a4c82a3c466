//! The differences in notes, headers and footers. New words and new paragraphs are recorded there,
//! and anything else is named.

use std::collections::HashSet;

use deskhand_base::Result;
use deskhand_base::changes::BeforeAfter;
use deskhand_tools::script::Record;

use super::difference::{change_paragraph, is_unchanged};
use super::pairing::can_rewrite;
use crate::model::{Document, Paragraph, StoryId};
use crate::plan::{Planner, copy_spans};
use crate::read::LoadedDocument;

type Paragraphs<'a> = BeforeAfter<Vec<&'a Paragraph>>;

pub async fn plan(
    planner: &mut Planner<'_>,
    after: &LoadedDocument,
    record: &mut Record,
) -> Result<()> {
    let documents = BeforeAfter::new(planner.document, &after.document);
    for story in after.document.stories().into_iter().filter(|&story| story != StoryId::Body) {
        let mut sides = documents.map(|document| {
            Vec::from_iter(document.story(story).into_iter().map(|entry| entry.paragraph))
        });
        let noun = story.part_noun();
        let parts = documents.map(|document| part_count(document, story));
        // A note comes and goes with its mark in the body.
        if !matches!(story, StoryId::HeaderFooter(_)) && !parts.is_unchanged() {
            let BeforeAfter { before: fewer, after: more } =
                if parts.before < parts.after { sides } else { sides.reversed() };
            let texts: HashSet<&str> = more.iter().map(|it| it.text.as_str()).collect();
            if !fewer.iter().all(|it| texts.contains(it.text.as_str())) {
                record.leave(format!("changes to the text of {noun}s"));
            }
            continue;
        }
        // A header that does not exist yet counts as one empty paragraph.
        if sides.before.is_empty() {
            sides.before.push(Paragraph::empty());
        }
        if rewrite(planner, story, &sides)? || insert(planner, story, &sides, after).await? {
            continue;
        }
        let is_kept = |old: &&Paragraph| sides.after.iter().any(|new| new.text.contains(&old.text));
        if sides.before.iter().all(is_kept) {
            record.leave(format!("the changes to a {noun}"));
        } else {
            record.give_up(format!("the changes to a {noun} cannot be taken back"));
        }
    }
    Ok(())
}

fn part_count(document: &Document, story: StoryId) -> usize {
    document.text_parts.iter().filter(|part| part.story() == Some(story)).count()
}

/// Plans new words for the paragraphs, and says whether that is all the difference.
fn rewrite(planner: &mut Planner, story: StoryId, sides: &Paragraphs) -> Result<bool> {
    let pairs = sides.before.iter().zip(&sides.after).enumerate();
    let changed = Vec::from_iter(pairs.filter(|(_, (old, new))| !is_unchanged(old, new)));
    let suffices = sides.before.len() == sides.after.len()
        && changed.iter().all(|(_, (old, new))| old.text != new.text && can_rewrite(old, new));
    if suffices {
        for (index, (_, new)) in changed {
            change_paragraph(planner, story.at(index), new)?;
        }
    }
    Ok(suffices)
}

/// Plans one stretch of new paragraphs in a header or a footer, and says whether that is all the
/// difference.
async fn insert(
    planner: &mut Planner<'_>,
    story: StoryId,
    BeforeAfter { before, after }: &Paragraphs<'_>,
    loaded: &LoadedDocument,
) -> Result<bool> {
    // The only paragraph of an empty story gives way to the new ones.
    let was_empty = matches!(before[..], [only] if only.pieces.is_empty());
    let kept = if was_empty { &[] } else { &before[..] };
    let is_same = |(old, new): &(&&Paragraph, &&Paragraph)| is_unchanged(old, new);
    let above = kept.iter().zip(after).take_while(is_same).count();
    let below = kept[above..].iter().rev().zip(after.iter().rev()).take_while(is_same).count();
    let is_insertion = above + below == kept.len() && after.len() > kept.len();
    let has_words = after.iter().any(|paragraph| !paragraph.text.is_empty());
    if !is_insertion || !has_words || !matches!(story, StoryId::HeaderFooter(_)) {
        return Ok(false);
    }
    let span = story.span(above..after.len() - below);
    let Some(Some(copy)) = copy_spans(loaded, &[span]).await?.pop() else { return Ok(false) };
    planner.insert(story.at(above), copy)?;
    Ok(true)
}
