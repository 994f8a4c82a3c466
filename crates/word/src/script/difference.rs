//! The plan that leads from one reading of the document to a later one.

use deskhand_base::changes::{BeforeAfter, Plan};
use deskhand_base::text::{Rewrite, is_mark};
use deskhand_base::{Failure, Result};
use deskhand_ooxml as ooxml;
use deskhand_tools::script::Record;

use super::copy::Copier;
use super::other_stories;
use super::pairing::{Pairing, Ranges, pair};
use super::recorder::Touched;
use crate::edit::Edit;
use crate::model::{
    Document, Paragraph, ParagraphFormatting, ParagraphId, Piece, StoryId, number_list,
};
use crate::plan::{BlockEnd, Planner};
use crate::read::LoadedDocument;

/// Each keeps a package with the document's styles.
const MAX_EXCHANGES: usize = 200;
const LOSES_END_FORMAT: &str =
    "paragraph marks keep their new font, which shows in bullets, numbers and empty lines";

/// Plans the differences that the script has made, if there are any.
pub async fn plan(
    before: &Document,
    loaded: &LoadedDocument,
    touched: &Touched,
    record: &mut Record,
) -> Result<Option<Plan<Edit>>> {
    let after = &loaded.document;
    let mut planner = Planner::new(before);
    let Pairing { pairs, mut exchanges } = pair(&before.body, &after.body);
    // Somebody else has changed these paragraphs, as no write of the script went to them.
    let mut others = Vec::new();
    let mut is_ours = |ranges: &Ranges| {
        let with_neighbours = ranges.before.start.saturating_sub(1)..ranges.before.end + 1;
        let mut near = with_neighbours.filter_map(|index| before.body.get(index));
        let is_ours = near.any(|paragraph| touched.has(paragraph));
        others.extend((!is_ours).then_some(ranges.after.start));
        is_ours
    };
    exchanges.retain(&mut is_ours);
    for BeforeAfter { before: index, after: new_index } in pairs {
        let (old, new) = (&before.body[index], &after.body[new_index]);
        if touched.has(old) {
            name_unseen_changes(old, new, touched, record);
        }
        if is_unchanged(old, new) {
            continue;
        }
        // Removing a paragraph's end gives the next paragraph's formatting to what is left.
        let is_beside = |it: &Ranges| it.before.end == index || it.before.start == index + 1;
        if touched.has(old) || exchanges.iter().any(is_beside) {
            change_paragraph(&mut planner, StoryId::Body.at(index), new)?;
        } else {
            others.push(new_index);
        }
    }
    if !exchanges.is_empty() {
        exchange_all(&mut planner, after, exchanges)?;
    }
    other_stories::plan(&mut planner, loaded, record).await?;

    let is_filled = |id: &str| after.control(id).is_some_and(|control| !control.is_placeholder);
    if before.controls.iter().any(|control| control.is_placeholder && is_filled(&control.id)) {
        record.lose("the prompt of an empty content control would come back as ordinary text");
    }
    if !others.is_empty() {
        others.sort_unstable();
        let numbers = number_list(&others, 5);
        record.lose(format!("what else changed meanwhile stays, at paragraph {numbers}"));
    }
    if planner.plan.edits.is_empty() {
        return Ok(None);
    }
    planner.finish(&|_| String::new()).map(Some)
}

/// Names what differs, or may differ, in a paragraph and is no part of any edit.
fn name_unseen_changes(old: &Paragraph, new: &Paragraph, touched: &Touched, record: &mut Record) {
    let has_objects = old.cell.is_some() || old.ends_section || old.text.contains(is_mark);
    if touched.replaces_objects && has_objects {
        record.leave("changes to the look of replaced tables, pictures or sections");
    }
    // Undo rejects a tracked change of a paragraph's mark along with that of its words.
    if old.end.direct != new.end.direct && !new.end.is_reformatted() {
        if old.text.is_empty() && new.text.is_empty() {
            record.leave("the font of an empty paragraph");
        } else {
            record.lose(LOSES_END_FORMAT);
        }
    }
    let is_deleted = |piece: &&Piece| piece.attributes.is_deleted();
    let [old_formats, new_formats] = [old, new].map(|paragraph| {
        paragraph.pieces.iter().filter(is_deleted).map(|piece| &piece.attributes.direct)
    });
    if old.text == new.text && !old_formats.eq(new_formats) {
        record.lose("words that are tracked as deleted keep their new formatting");
    }
}

pub fn is_unchanged(old: &Paragraph, new: &Paragraph) -> bool {
    ParagraphFormatting::of(old) == ParagraphFormatting::of(new)
}

/// Plans new words, a new formatting, or both. Only the body can have just a new formatting.
pub fn change_paragraph(planner: &mut Planner, id: ParagraphId, new: &Paragraph) -> Result<()> {
    let old = planner.paragraph(id);
    let formatting = ParagraphFormatting::of(new);
    if old.text == new.text {
        planner.format_paragraph(id.index, formatting);
        return Ok(());
    }
    let rewrite = Rewrite::between(&old.text, &new.text);
    let as_written = ParagraphFormatting::of(old).rewritten(&rewrite);
    planner.rewrite(id, &rewrite, (as_written != formatting).then_some(formatting))
}

fn exchange_all(planner: &mut Planner, after: &Document, exchanges: Vec<Ranges>) -> Result<()> {
    if exchanges.len() > MAX_EXCHANGES {
        let message = format!("paragraphs came or went in more than {MAX_EXCHANGES} places");
        return Err(Failure::invalid(message));
    }
    let before = planner.document;
    let no_copy = || Failure::host("Word's XML has no true copy of some paragraphs");
    let trees = BeforeAfter::new(ooxml::parse(&before.xml)?, ooxml::parse(&after.xml)?);
    let old_copier = Copier::new(before, &trees.before).ok_or_else(no_copy)?;
    let new_copier = Copier::new(after, &trees.after).ok_or_else(no_copy)?;
    for Ranges { before: old, after: new } in exchanges {
        // Paragraphs whose removal Word has tracked are still there, but as deleted ones.
        let has_new = after.body[new.clone()].iter().any(|paragraph| !paragraph.is_deleted());
        let copy_of_new = || new_copier.copy(new.clone()).ok_or_else(no_copy);
        if old.is_empty() {
            if has_new {
                planner.insert(StoryId::Body.at(old.start), copy_of_new()?)?;
            }
            continue;
        }
        let copy_of_old = old_copier.copy(old.clone());
        if !has_new {
            planner.remove(old, copy_of_old)?;
            continue;
        }
        let end = planner.end_of_removal(old.clone())?;
        let sides = BeforeAfter::new(copy_of_old.ok_or_else(no_copy)?, copy_of_new()?);
        // At a fixed end, Word has kept a paragraph on both sides, so neither needs one more.
        let sides = sides.map(|copy| copy.into_blocks(BlockEnd::Free));
        planner.exchange(&StoryId::Body.span(old), end, sides)?;
    }
    Ok(())
}
