//! Adding and removing whole paragraphs, tables and rows.

mod cells;
mod ends;
mod finish;
mod insert;
mod remove;
mod withdraw;

use std::collections::HashMap;
use std::ops::Range;

use deskhand_base::Result;

pub use self::ends::join_ends;
pub use self::finish::finish;
use self::insert::insert;
use self::remove::remove;
use self::withdraw::{Returning, WayBack, accept_ends, remove_run_ons, revive, stray_end};
use super::rejection::{Choice, Cluster, list, reject};
use super::session::{BATCH_SIZE, Calls, PlacedEdit, WriteContext, tracking_for};
use super::track_changes::Tracking;
use crate::edit::{BlockSource, Blocks, Edit, EditKind};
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

    /// The paragraphs at the place that are not tracked as deleted.
    fn standing(&self, context: &WriteContext) -> Vec<ParagraphId> {
        self.present.ids().filter(|&id| !context.paragraph(id).is_deleted()).collect()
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

    /// The tracked insertion of its paragraphs, if only a rejection leaves the end above them to
    /// its own author. Word keeps a fixed end, and would give that one to the paragraph above.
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

    /// The formatting that the last paragraph needs for its end to become that of the one above.
    fn goal_of_end(&self, context: &WriteContext) -> Option<ParagraphFormatting> {
        let [previous, last] = [self.present.previous(), self.present.last()]
            .map(|id| ParagraphFormatting::of(context.paragraph(id)));
        Some(previous.with_text_of(&last)).filter(|goal| *goal != last)
    }

    /// Whether the paragraphs go together with the end of the one before them.
    fn joins_previous(&self, context: &WriteContext) -> bool {
        self.removes_something()
            && !self.has_own_end(context)
            && self.edit.takes_end_above(&self.present, &context.index)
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
        remove_and_insert(context, &exchanges, tracking_for(edits)).await?;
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
