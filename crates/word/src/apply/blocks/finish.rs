//! What new blocks still need once they are in the document.

use std::collections::HashMap;

use deskhand_base::Result;

use super::Exchange;
use super::cells::restore_cells;
use crate::apply::fields::update_fields;
use crate::apply::format::{FormatGoal, format_paragraphs};
use crate::apply::session::{Calls, PlacedEdit, WriteContext, tracking_for};
use crate::apply::track_changes::Tracking;
use crate::edit::{BlockSource, ParagraphIndex, Phase};
use crate::model::{ParagraphFormatting, ParagraphId};

/// Gives new blocks the styles and lists that their XML could not, gives rows all that is not text,
/// and calculates new tables of contents.
pub async fn finish(context: &WriteContext<'_>, edits: &[PlacedEdit<'_>]) -> Result<()> {
    let mut goals = Vec::new();
    let mut fields = Vec::new();
    let before = ParagraphIndex::new(context.session.first());
    let mut neighbours = Vec::new();
    let mut cells = Calls::default();
    for exchange in Exchange::all(context, edits) {
        let is_contents = matches!(exchange.new.source, BlockSource::TableOfContents(_));
        if is_contents && context.document.supports.fields {
            fields.push(context.whole_range(&exchange.present)?.fields());
        }
        restore_cells(context, &exchange, &mut cells)?;
        goals.extend(format_goals(context, &exchange));
        neighbours.extend(restyled_neighbours(context, &before, &exchange));
    }
    let tracking = tracking_for(edits);
    context.send(tracking, cells).await?;
    format_paragraphs(context.session, neighbours, Tracking::Off).await?;
    format_paragraphs(context.session, goals, tracking).await?;
    update_fields(context, fields, &["TOC"], tracking).await
}

/// The paragraphs beside new blocks that Word has given another style, with the one they had.
fn restyled_neighbours(
    context: &WriteContext,
    before: &ParagraphIndex,
    exchange: &Exchange,
) -> Vec<FormatGoal> {
    let (then, now) = (exchange.span.story.span(exchange.edit.range.clone()), &exchange.span);
    let mut goals = Vec::new();
    for (old, paragraph) in [(then.previous(), now.previous()), (then.following(), now.following())]
    {
        let (old, new) = (before.paragraph(old), context.paragraph(paragraph));
        if !old.text.is_empty() && old.text == new.text && old.style != new.style {
            goals.push(FormatGoal { paragraph, formatting: ParagraphFormatting::of(old) });
        }
    }
    goals
}

/// The formatting that each new paragraph is to get.
fn format_goals(context: &WriteContext, exchange: &Exchange) -> Vec<FormatGoal> {
    let Exchange { new, present, .. } = exchange;
    let ids = exchange.standing(context);
    let is_heading_or_item = |&id: &ParagraphId| {
        let paragraph = context.paragraph(id);
        paragraph.heading.is_some() || paragraph.list_item.is_some()
    };
    // New rows stay like their neighbour. So does a break, unless that makes it an empty heading or
    // list item.
    let stays_as_made = match new.source {
        BlockSource::Rows { .. } => exchange.edit.phase == Phase::First,
        BlockSource::SectionBreak => !ids.iter().any(is_heading_or_item),
        _ => false,
    };
    if stays_as_made || ids.len() != new.paragraphs.len() {
        return Vec::new();
    }

    // XML always brings new lists. An item is to join its planned list if the rest of the story has
    // that. Otherwise the list that Word has just made stands in for it.
    let mut actual_lists: HashMap<&str, &str> = HashMap::new();
    if new.paragraphs.iter().any(|paragraph| paragraph.list_item.is_some()) {
        for (index, entry) in context.index.story(present.story).paragraphs.iter().enumerate() {
            if let Some(list) = entry.paragraph.list_id()
                && !present.range.contains(&index)
            {
                actual_lists.insert(list, list);
            }
        }
    }
    let mut goals = Vec::new();
    for (&id, planned) in ids.iter().zip(&new.paragraphs) {
        let mut formatting = planned.clone();
        if let (Some(item), Some(planned_list)) = (&mut formatting.list_item, planned.list_id()) {
            // A paragraph with a fixed end has kept the list that it was in before.
            let has_old_list = exchange.has_fixed_end && ids.last() == Some(&id);
            let new_list = if has_old_list { None } else { context.paragraph(id).list_id() };
            let actual =
                actual_lists.entry(planned_list).or_insert(new_list.unwrap_or(planned_list));
            item.list = (*actual).to_owned();
        }
        goals.push(FormatGoal { paragraph: id, formatting });
    }
    goals
}
