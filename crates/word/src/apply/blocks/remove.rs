//! The calls that remove paragraphs, tables and rows.

use deskhand_base::Result;

use super::Exchange;
use crate::apply::format::match_paragraph_end;
use crate::apply::session::{Calls, WriteContext};
use crate::bindings::RangeGetRangeLocation;
use crate::edit::BlockSource;
use crate::model::{ParagraphId, ParagraphSpan};

pub(super) fn remove<'a>(
    context: &'a WriteContext,
    exchange: &Exchange,
    calls: &mut Calls<'a>,
) -> Result<()> {
    let present = &exchange.present;
    let last = present.last();
    if matches!(exchange.old.source, BlockSource::Rows { .. }) && !exchange.old.is_empty() {
        return remove_rows(context, present, calls);
    }
    if is_one_table(context, exchange) {
        let handle = context.handle(last)?;
        calls.add(|| handle.parent_table().delete());
        return Ok(());
    }

    let mut ranges = Vec::new();
    if !exchange.has_fixed_end || exchange.has_own_end(context) {
        ranges.push(context.whole_range(present)?);
    } else if exchange.joins_previous(context) && exchange.goal_of_end(context).is_none() {
        return join_previous(context, exchange, calls);
    } else {
        // The fixed end stays as an empty paragraph, to take new blocks or to be joined later.
        let paragraph = context.paragraph(last);
        if !paragraph.text.is_empty()
            || (exchange.undoes_tracked_edit() && !paragraph.pieces.is_empty())
        {
            ranges.push(context.content_range(last)?);
        }
        if present.range.len() > 1 {
            ranges.push(context.whole_range(&present.story.span(present.range.start..last.index))?);
        }
    }
    for range in ranges {
        calls.add(move || range.delete());
    }
    Ok(())
}

/// Removes the paragraphs together with the end of the one above them.
pub(super) fn join_previous<'a>(
    context: &'a WriteContext,
    exchange: &Exchange,
    calls: &mut Calls<'a>,
) -> Result<()> {
    let (previous, last) = (exchange.present.previous(), exchange.present.last());
    if !exchange.edit.is_tracked {
        match_paragraph_end(context, last, previous, calls)?;
    }
    let start = context.content_range(previous)?.get_range(Some(RangeGetRangeLocation::End));
    let range = start.expand_to(&context.content_range(last)?);
    calls.add(move || range.delete());
    Ok(())
}

/// Whether the paragraphs to remove are a table, with nothing else but the tables in it.
fn is_one_table(context: &WriteContext, exchange: &Exchange) -> bool {
    // No table compares as less than any, and an inner table has a higher number than its outer
    // one.
    let table_of = |id| context.paragraph(id).table();
    let table = table_of(exchange.present.last());
    !exchange.has_fixed_end
        && table_of(exchange.span.following()) < table
        && exchange.present.ids().all(|id| table_of(id) >= table)
}

fn remove_rows<'a>(
    context: &'a WriteContext,
    span: &ParagraphSpan,
    calls: &mut Calls<'a>,
) -> Result<()> {
    let table = context.paragraph(span.last()).table();
    let mut one_per_row: Vec<ParagraphId> =
        span.ids().filter(|&id| context.paragraph(id).table() == table).collect();
    one_per_row.dedup_by_key(|id| context.paragraph(*id).cell.map(|cell| cell.row));
    for id in one_per_row.into_iter().rev() {
        let handle = context.handle(id)?;
        calls.add(|| handle.parent_table_cell().parent_row().delete());
    }
    Ok(())
}
