//! Adding and removing whole paragraphs, tables and rows.

use std::collections::HashMap;
use std::ops::Range;

use deskhand_base::{Failure, Result};

use super::fields::update_fields;
use super::format::{self, FormatGoal, UndoGoal, format_paragraphs, match_paragraph_end};
use super::rejection::{Choice, Cluster, Wanted, keep_the_rest, list, mend, reject};
use super::search::TextSpan;
use super::session::{BATCH_SIZE, Calls, PlacedEdit, WriteContext, document_changed, tracking_for};
use super::track_changes::Tracking;
use super::withdraw_blocks::{Returning, WayBack, accept_ends, stray_end};
use crate::bindings::{
    self, BreakType, ParagraphGetRangeLocation, ParagraphInsertBreakLocation,
    ParagraphInsertOoxmlLocation, ParagraphInsertParagraphLocation, ParagraphInsertTextLocation,
    RangeGetRangeLocation, TableInsertParagraphLocation, TableRowInsertRowsLocation,
};
use crate::edit::{BlockSource, Blocks, Edit, EditKind, ParagraphIndex, Phase, can_take_over_end};
use crate::model::{ParagraphFormatting, ParagraphId, ParagraphSpan, RevisionKind};

/// An edit of blocks at its place in the current reading.
struct Exchange<'a> {
    edit: &'a Edit,
    old: &'a Blocks,
    new: &'a Blocks,
    /// See [`crate::edit::BlocksEdit::has_fixed_end`].
    has_fixed_end: bool,
    /// All paragraphs between the place's neighbours.
    span: ParagraphSpan,
    /// The same without the paragraphs at its start and end that are tracked as deleted.
    present: ParagraphSpan,
}

impl<'a> Exchange<'a> {
    fn all(context: &WriteContext, edits: &[PlacedEdit<'a>]) -> Vec<Self> {
        let mut exchanges = Vec::new();
        for &PlacedEdit { edit, ref span } in edits {
            let EditKind::Blocks(blocks) = &edit.kind else { continue };
            let is_present = |id: &ParagraphId| !context.paragraph(*id).is_deleted();
            let present = match (span.ids().find(is_present), span.ids().rfind(is_present)) {
                (Some(first), Some(last)) => first.index..last.index + 1,
                _ => span.range.end..span.range.end,
            };
            exchanges.push(Self {
                edit,
                old: &blocks.sides.before,
                new: &blocks.sides.after,
                has_fixed_end: blocks.has_fixed_end,
                span: span.clone(),
                present: span.story.span(present),
            });
        }
        exchanges
    }

    fn removes_something(&self) -> bool {
        !self.present.range.is_empty()
    }

    fn undoes_insertion(&self) -> bool {
        self.edit.is_undo() && self.new.is_empty()
    }

    fn undoes_tracked_edit(&self) -> bool {
        self.edit.is_undo() && self.edit.is_tracked
    }

    /// Makes it remove these paragraphs too, which are tracked as deleted.
    fn remove_also(&mut self, remains: Range<usize>) {
        let present = &mut self.present.range;
        if Range::is_empty(present) && !remains.is_empty() {
            *present = remains;
        } else if !remains.is_empty() {
            *present = present.start.min(remains.start)..present.end.max(remains.end);
        }
    }

    /// The tracked insertion of its paragraphs, if only a rejection leaves the end above them to its
    /// own author. Word keeps a fixed end, and would give that one to the paragraph above.
    fn insertion_to_reject(&self, context: &WriteContext, choice: &Choice) -> Option<usize> {
        let above = context.paragraph(self.present.previous()).end.inserted_by.as_ref()?;
        let (number, _) = choice.at(self.present.last()).find(|(_, revision)| {
            revision.kind == RevisionKind::Insertion
                && revision.author != *above
                && revision.paragraphs == self.present.range
                && revision.offset == 0
                && revision.text.ends_with('\n')
        })?;
        self.has_fixed_end.then_some(number)
    }

    fn stray_end(&self, context: &WriteContext) -> Option<Cluster> {
        let author = self.edit.hints.author.as_deref()?;
        let takes_own_ends =
            self.undoes_tracked_edit() && self.new.is_empty() && !self.has_fixed_end;
        takes_own_ends.then(|| stray_end(context, &self.present, author))?
    }

    /// Whether Word has recorded the end of the last new paragraph as the inserted one, and not the
    /// end of the one before them. It does so above a table.
    fn has_own_end(&self, context: &WriteContext) -> bool {
        let previous = context.paragraph(self.present.previous());
        let last = context.paragraph(self.present.last());
        let is_above_table = context.paragraph(self.span.following()).container > last.container;
        self.undoes_insertion()
            && is_above_table
            && last.end.is_inserted()
            && !previous.end.is_inserted()
    }

    /// Whether the paragraphs go together with the end of the one before them. Word keeps a fixed
    /// end, which then becomes the end of that paragraph.
    fn joins_previous(&self, context: &WriteContext) -> bool {
        if !self.has_fixed_end || !self.new.is_empty() || !self.removes_something() {
            return false;
        }
        let previous = context.paragraph(self.present.previous());
        let last = context.paragraph(self.present.last());
        let is_beside = self.present.range.start > 0 && previous.container == last.container;
        // An end that was inserted as a tracked change gets its old formatting by a rejection.
        let is_rejected = self.undoes_tracked_edit() && previous.end.is_inserted();
        let supports = context.document.supports;
        is_beside
            && !self.has_own_end(context)
            && !previous.ends_section
            && (is_rejected
                || can_take_over_end(previous, &ParagraphFormatting::of(last), supports))
    }
}

pub async fn write(context: &WriteContext<'_>, edits: &[PlacedEdit<'_>]) -> Result<()> {
    let mut choice = Choice::new(context.document);
    let mut exchanges = Vec::new();
    let mut revived = Vec::new();
    let mut rejected = Vec::new();
    let mut wanted = HashMap::new();
    let mut run_ons = Vec::new();
    for mut exchange in Exchange::all(context, edits) {
        let Exchange { edit, old, new, ref span, .. } = exchange;
        if exchange.undoes_tracked_edit() && new.is_empty() {
            if let Some(insertion) = exchange.insertion_to_reject(context, &choice) {
                rejected.push(insertion);
                continue;
            }
        } else if exchange.undoes_tracked_edit() {
            let is_replaced = old.paragraphs.iter().any(|paragraph| !paragraph.text.is_empty());
            match (Returning { span, new, hints: &edit.hints, is_replaced })
                .way_back(context, &choice)
            {
                WayBack::Revive { deletions, wanted: paragraphs } => {
                    revived.extend(deletions);
                    wanted.extend(paragraphs);
                    continue;
                }
                WayBack::Reject(numbers) => {
                    rejected.extend(numbers);
                    continue;
                }
                WayBack::Copy { remains, run_on } => {
                    run_ons.push((span.following(), run_on));
                    exchange.remove_also(remains);
                }
            }
        }
        exchanges.push(exchange);
    }

    // Each list is asked for before anything moves.
    let mut replaced = Choice::new(context.document);
    replaced.choose(rejected);
    let mut replaced = replaced.clusters();
    list(context, &mut replaced).await?;
    choice.choose(revived);
    let batches = context.session.batches_sent();
    revive(context, choice.clusters(), wanted).await?;
    let rest = async {
        remove_run_ons(context, run_ons).await?;
        exchange_all(context, &exchanges, tracking_for(edits)).await?;
        let strays = exchanges.iter().filter_map(|exchange| exchange.stray_end(context));
        accept_ends(context, strays.collect()).await?;
        reject(context, &replaced).await
    };
    // The halves of a move must not part.
    if context.session.batches_sent() > batches && edits.len() <= BATCH_SIZE {
        return context.session.despite_stop(rest).await;
    }
    rest.await
}

/// Rejects deletions, which leaves every paragraph at its index.
async fn revive(
    context: &WriteContext<'_>,
    mut clusters: Vec<Cluster>,
    mut wanted: HashMap<ParagraphId, Wanted>,
) -> Result<()> {
    if clusters.is_empty() {
        return Ok(());
    }
    list(context, &mut clusters).await?;
    let sent = reject(context, &clusters).await;
    let session = context.session;
    let finish = async {
        let loaded = session.read().await?;
        let now = session.context(&loaded, Vec::new()).await?;
        keep_the_rest(context, &clusters, &mut wanted);
        wanted.retain(|&id, _| {
            let [old, new] = [context, &now].map(|reading| reading.paragraph(id));
            !new.is_deleted() || !old.is_deleted()
        });
        mend(session, wanted).await
    };
    let finished = session.finish_after(&sent, finish).await;
    sent.and(finished)
}

/// Removes deleted words from the starts of paragraphs, where they are all that is deleted there.
async fn remove_run_ons(
    context: &WriteContext<'_>,
    mut run_ons: Vec<(ParagraphId, String)>,
) -> Result<()> {
    run_ons.retain(|(id, words)| {
        let pieces = context.paragraph(*id).pieces.iter();
        let deleted = pieces.take_while(|piece| piece.attributes.is_deleted());
        let words_only = deleted.filter(|piece| piece.mark.is_none());
        !words.is_empty()
            && words_only.map(|piece| piece.text.as_str()).collect::<String>() == *words
    });
    let first_character = |&(paragraph, _): &(ParagraphId, String)| {
        let first = context.paragraph(paragraph).text.chars().next();
        TextSpan { paragraph, range: 0..first.map_or(0, char::len_utf8) }
    };
    let spans: Vec<TextSpan> = run_ons.iter().map(first_character).collect();
    let mut calls = Calls::default();
    for (span, hits) in spans.iter().zip(context.find(&spans).await?) {
        let start =
            context.handle(span.paragraph)?.get_range(Some(ParagraphGetRangeLocation::Start));
        let deleted = match hits.first() {
            Some(first) => start.expand_to(&first.get_range(Some(RangeGetRangeLocation::Start))),
            None if span.range.is_empty() => context.content_range(span.paragraph)?,
            None => continue,
        };
        calls.add(move || deleted.delete());
    }
    context.send(Tracking::Off, calls).await
}

async fn exchange_all(
    context: &WriteContext<'_>,
    exchanges: &[Exchange<'_>],
    tracking: Tracking,
) -> Result<()> {
    let session = context.session;
    let batches = session.batches_sent();
    let sent = format_surviving_ends(context, exchanges, tracking).await;
    let rest = remove_and_insert(context, exchanges, tracking);
    // An end that has been given its neighbour's formatting must not keep its own words.
    if session.batches_sent() > batches {
        return session.finish_after(&sent, rest).await.and(sent);
    }
    sent?;
    rest.await
}

async fn remove_and_insert(
    context: &WriteContext<'_>,
    exchanges: &[Exchange<'_>],
    tracking: Tracking,
) -> Result<()> {
    // Removals come first, so that paragraphs that are moved can have their bookmarks' names again.
    let (removals, others): (Vec<_>, Vec<_>) =
        exchanges.iter().rev().partition(|exchange| exchange.new.is_empty());
    let mut calls = Calls::default();
    let mut own_insertions = Calls::default();
    for exchange in removals.into_iter().chain(others) {
        let mut own = Calls::default();
        if exchange.removes_something() {
            remove(context, exchange, &mut own)?;
        }
        if !exchange.new.is_empty() {
            insert(context, exchange, &mut own)?;
        }
        // Without XML, what was the user's own tracked insertion becomes one by being tracked.
        let is_typed = matches!(exchange.new.source, BlockSource::Blank | BlockSource::Rows { .. });
        let was_own_insertion = exchange.undoes_tracked_edit()
            && !exchange.removes_something()
            && is_typed
            && exchange.edit.hints.overwrote_own_change();
        let group = if was_own_insertion { &mut own_insertions } else { &mut calls };
        group.add(move || own.into_each().for_each(|call| call()));
    }
    context.send(tracking, calls).await?;
    context.send(Tracking::On, own_insertions).await
}

/// Gives each fixed end that will become the end of the paragraph above the formatting of that
/// paragraph.
async fn format_surviving_ends(
    context: &WriteContext<'_>,
    exchanges: &[Exchange<'_>],
    tracking: Tracking,
) -> Result<()> {
    let mut undo_goals = Vec::new();
    let mut goals = Vec::new();
    for exchange in exchanges.iter().filter(|exchange| exchange.joins_previous(context)) {
        let id = exchange.present.last();
        let last = ParagraphFormatting::of(context.paragraph(id));
        let previous = ParagraphFormatting::of(context.paragraph(exchange.present.previous()));
        let goal = FormatGoal { paragraph: id, formatting: previous.with_text_of(&last) };
        if exchange.undoes_tracked_edit() {
            undo_goals.push(UndoGoal { edit: exchange.edit, goal });
        } else {
            goals.push(goal);
        }
    }
    format::withdraw(context, undo_goals).await?;
    format_paragraphs(context.session, goals, tracking).await
}

fn remove<'a>(context: &'a WriteContext, exchange: &Exchange, calls: &mut Calls<'a>) -> Result<()> {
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
    } else if exchange.joins_previous(context) {
        if !exchange.edit.is_tracked {
            match_paragraph_end(context, last, present.previous(), calls)?;
        }
        let start =
            context.content_range(present.previous())?.get_range(Some(RangeGetRangeLocation::End));
        ranges.push(start.expand_to(&context.content_range(last)?));
    } else {
        // The fixed end stays as an empty paragraph, or for the new blocks to go into.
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

/// The paragraph at whose start new blocks go. At a fixed end it is, or becomes, the last of them.
enum Target<'a> {
    Existing(&'a bindings::Paragraph),
    /// A new paragraph after this one.
    NewAfter(&'a bindings::Paragraph),
    /// A new paragraph above the table that this one is in.
    NewAboveTable(&'a bindings::Paragraph),
}

impl<'a> Target<'a> {
    fn of(context: &'a WriteContext, exchange: &Exchange) -> Result<Self> {
        let Exchange { present, span, .. } = exchange;
        if exchange.removes_something() {
            let next = if exchange.has_fixed_end { present.last() } else { present.following() };
            return Ok(Self::Existing(context.handle(next)?));
        }
        // The paragraphs of the span are tracked as deleted, and some may be in a table.
        let container = context.paragraph(span.previous()).container;
        let is_beside = |id: &ParagraphId| context.paragraph(*id).container == container;
        let beside = span.ids().take_while(is_beside).last();
        Ok(match (exchange.has_fixed_end, beside) {
            (false, Some(_)) if !is_beside(&span.following()) => {
                Self::Existing(context.handle(span.first())?)
            }
            (false, _) => Self::Existing(context.handle(span.following())?),
            (true, Some(last)) => Self::NewAfter(context.handle(last)?),
            (true, None) if span.range.start > 0 => {
                Self::NewAfter(context.handle(span.previous())?)
            }
            (true, None) => Self::NewAboveTable(context.handle(span.first())?),
        })
    }

    /// Queues the insertion of the paragraph, if it is a new one.
    fn make(self) -> bindings::Paragraph {
        match self {
            Self::Existing(paragraph) => paragraph.clone(),
            Self::NewAfter(previous) => {
                previous.insert_paragraph("", ParagraphInsertParagraphLocation::After)
            }
            Self::NewAboveTable(inside) => {
                inside.parent_table().insert_paragraph("", TableInsertParagraphLocation::Before)
            }
        }
    }
}

fn insert<'a>(
    context: &'a WriteContext,
    exchange: &Exchange<'a>,
    calls: &mut Calls<'a>,
) -> Result<()> {
    let &Exchange { new, has_fixed_end, .. } = exchange;
    match &new.source {
        BlockSource::Rows { values, is_above: true } => {
            let location = TableRowInsertRowsLocation::Before;
            insert_rows(context, exchange.present.following(), location, values, calls)?;
        }
        BlockSource::Rows { values, is_above: false } => {
            let location = TableRowInsertRowsLocation::After;
            insert_rows(context, exchange.span.previous(), location, values, calls)?;
        }
        BlockSource::Xml(package) | BlockSource::TableOfContents(package) => {
            let target = Target::of(context, exchange)?;
            // The XML's last paragraph joins the target, and loses its own formatting (office-js
            // #2914). So an empty one is added, unless the target is to be the last.
            let xml = package.open()?.joined(if has_fixed_end { "" } else { "<w:p/>" });
            calls
                .add(move || target.make().insert_ooxml(&xml, ParagraphInsertOoxmlLocation::Start));
        }
        BlockSource::SectionBreak => {
            let target = Target::of(context, exchange)?;
            if has_fixed_end {
                return Err(Failure::invalid("A section break needs a paragraph after it."));
            }
            let location = ParagraphInsertBreakLocation::Before;
            calls.add(move || target.make().insert_break(BreakType::SectionNext, location));
        }
        BlockSource::Blank => {
            let target = Target::of(context, exchange)?;
            let (above, in_target) =
                new.paragraphs.split_at(new.paragraphs.len() - usize::from(has_fixed_end));
            calls.add(move || {
                let target = target.make();
                for paragraph in above {
                    target.insert_paragraph(
                        &paragraph.text,
                        ParagraphInsertParagraphLocation::Before,
                    );
                }
                for paragraph in in_target.iter().filter(|paragraph| !paragraph.text.is_empty()) {
                    target.insert_text(&paragraph.text, ParagraphInsertTextLocation::Start);
                }
            });
        }
    }
    Ok(())
}

/// Inserts rows beside the row of the paragraph `model`, each with as many cells as that has.
fn insert_rows<'a>(
    context: &'a WriteContext,
    model: ParagraphId,
    location: TableRowInsertRowsLocation,
    values: &[Vec<String>],
    calls: &mut Calls<'a>,
) -> Result<()> {
    let handle = context.handle(model)?;
    let model_cell = context.paragraph(model).cell.ok_or_else(document_changed)?;
    let cells =
        context.index.story(model.story).paragraphs.iter().filter_map(|entry| entry.paragraph.cell);
    let columns = cells.filter(|cell| cell.is_in_row_of(model_cell)).map(|cell| cell.column);
    let width = columns.max().unwrap_or(1);
    let mut values = values.to_vec();
    for row in &mut values {
        row.resize(width, String::new());
    }
    calls.add(move || {
        handle.parent_table_cell().parent_row().insert_rows(
            location,
            values.len() as f64,
            Some(&values),
        )
    });
    Ok(())
}

/// Gives new blocks the styles and lists that their XML could not, and calculates new tables of
/// contents.
pub async fn finish(context: &WriteContext<'_>, edits: &[PlacedEdit<'_>]) -> Result<()> {
    let mut goals = Vec::new();
    let mut fields = Vec::new();
    let before = ParagraphIndex::new(context.session.first());
    let mut neighbours = Vec::new();
    for exchange in Exchange::all(context, edits) {
        let is_contents = matches!(exchange.new.source, BlockSource::TableOfContents(_));
        if is_contents && context.document.supports.fields {
            fields.push(context.whole_range(&exchange.present)?.fields());
        }
        goals.extend(format_goals(context, &exchange));
        neighbours.extend(restyled_neighbours(context, &before, &exchange));
    }
    format_paragraphs(context.session, neighbours, Tracking::Off).await?;
    let tracking = tracking_for(edits);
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
    let ids: Vec<ParagraphId> =
        present.ids().filter(|&id| !context.paragraph(id).is_deleted()).collect();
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
