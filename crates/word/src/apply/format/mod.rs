//! Bringing paragraphs to a formatting.
//!
//! What a style, a list or a reset does to other formatting is not documented, and differs between
//! platforms. So this goes in three passes, from the coarsest to the finest.

mod direct;
mod list;
pub mod setters;
mod style;
mod withdraw;

use std::collections::HashMap;

use deskhand_base::Result;
use deskhand_base::changes::BeforeAfter;

pub use self::direct::match_paragraph_end;
pub use self::withdraw::{UndoGoal, reject_and_keep_the_rest, withdraw};
use super::session::{PlacedEdit, WriteContext, WriteSession, insist};
use super::track_changes::Tracking;
use crate::edit::undo::formatted_as_planned;
use crate::edit::{EditKind, ParagraphIndex, TextEdit};
use crate::model::{ParagraphFormatting, ParagraphId, sort_by_number};

/// The formatting that a paragraph is to have.
#[derive(Clone)]
pub struct FormatGoal {
    pub paragraph: ParagraphId,
    pub formatting: ParagraphFormatting,
}

/// A paragraph that has not reached its goal yet. Both formattings have its present text.
struct Pending {
    id: ParagraphId,
    current: ParagraphFormatting,
    goal: ParagraphFormatting,
}

#[derive(Clone, Copy)]
enum Pass {
    Style,
    List,
    Direct,
}

impl Pass {
    async fn apply(
        self,
        context: &WriteContext<'_>,
        pending: &[Pending],
        tracking: Tracking,
    ) -> Result<()> {
        match self {
            Self::Style => style::reset_and_set_style(context, pending, tracking).await,
            Self::List => list::set_list(context, pending, tracking).await,
            Self::Direct => direct::set_direct_format(context, pending, tracking).await,
        }
    }
}

/// Writes the edits of formatting, and the formatting that edits of text carry along.
pub async fn write(context: &WriteContext<'_>, edits: &[PlacedEdit<'_>]) -> Result<()> {
    let mut goals = Vec::new();
    let mut undo_goals = Vec::new();
    let mut edits: Vec<&PlacedEdit> = edits.iter().collect();
    sort_by_number(&mut edits, |placed| {
        usize::from(matches!(placed.edit.kind, EditKind::Format(_)))
    });
    // Paragraphs that the user has joined can have several edits, which add up.
    let mut positions = HashMap::new();
    for PlacedEdit { edit, span } in edits {
        let paragraph = span.first();
        let position = *positions.entry(paragraph).or_insert_with(|| {
            let formatting = ParagraphFormatting::of(context.paragraph(paragraph));
            undo_goals.push(UndoGoal { edit, goal: FormatGoal { paragraph, formatting } });
            undo_goals.len() - 1
        });
        let Some(UndoGoal { goal, .. }) = undo_goals.get_mut(position) else { continue };
        goal.formatting = match &edit.kind {
            EditKind::Format(sides) => formatted_as_planned(sides, &goal.formatting),
            EditKind::Text(TextEdit {
                formatting: BeforeAfter { after: Some(after), .. }, ..
            }) => after.as_goal_for(&goal.formatting),
            _ => continue,
        };
    }
    let mut is_tracked = false;
    for UndoGoal { edit, goal } in
        undo_goals.extract_if(.., |undo| !(undo.edit.is_undo() && undo.edit.is_tracked))
    {
        is_tracked |= edit.is_tracked;
        goals.push(goal);
    }
    withdraw(context, undo_goals).await?;
    format_paragraphs(context.session, goals, Tracking::from(is_tracked)).await
}

/// Formats paragraphs. A style can wipe formatting that a later pass puts back, so those that are
/// begun are finished even after Stop or a failure.
pub async fn format_paragraphs(
    session: &WriteSession,
    mut goals: Vec<FormatGoal>,
    tracking: Tracking,
) -> Result<()> {
    if goals.is_empty() {
        return Ok(());
    }
    let start = session.read().await?;
    let batches = session.batches_sent();
    let sent = Box::pin(run_passes(session, &goals, tracking)).await;
    if sent.is_ok() || session.batches_sent() == batches {
        return sent;
    }
    let start = ParagraphIndex::new(&start.document);
    let finish = insist(async || {
        let loaded = session.read().await?;
        let now = ParagraphIndex::new(&loaded.document);
        goals.retain_mut(|FormatGoal { paragraph, formatting }| {
            let [old, new] = [&start, &now].map(|index| index.paragraph(*paragraph));
            // A list that has been started has another id than was planned.
            if let (Some(item), Some(joined)) = (&mut formatting.list_item, new.list_id())
                && old.list_id() != Some(joined)
            {
                joined.clone_into(&mut item.list);
            }
            ParagraphFormatting::of(old) != ParagraphFormatting::of(new)
        });
        run_passes(session, &goals, tracking).await
    });
    sent.and(session.despite_stop(finish).await)
}

async fn run_passes(
    session: &WriteSession,
    goals: &[FormatGoal],
    tracking: Tracking,
) -> Result<()> {
    // Each pass may undo finer formatting, so the next one reads again what is still to be done.
    for pass in [Pass::Style, Pass::List, Pass::Direct] {
        let loaded = session.read().await?;
        let stories = goals.iter().map(|goal| goal.paragraph.story).collect();
        let context = session.context(&loaded, stories).await?;
        pass.apply(&context, &pending(&context, goals), tracking).await?;
    }
    Ok(())
}

fn pending(context: &WriteContext, goals: &[FormatGoal]) -> Vec<Pending> {
    let mut pending = Vec::new();
    for FormatGoal { paragraph, formatting } in goals {
        let current = ParagraphFormatting::of(context.paragraph(*paragraph));
        let goal = formatting.as_goal_for(&current);
        if goal != current {
            pending.push(Pending { id: *paragraph, current, goal });
        }
    }
    pending
}
