//! Bringing paragraphs to a formatting.
//!
//! What a style, a list or a reset does to other formatting is not documented, and differs between
//! platforms. So this goes in three passes, from the coarsest to the finest.

mod direct;
mod list;
pub mod setters;
mod style;

use deskhand_base::Result;

pub use self::direct::match_paragraph_end;
use super::revisions::{RevisionFilter, reject_revisions};
use super::session::{PlacedEdit, WriteContext, WriteSession, tracking_for};
use super::track_changes::Tracking;
use crate::edit::EditKind;
use crate::model::{Attributes, ParagraphFormatting, ParagraphId, RevisionKind};

/// The formatting that a paragraph is to have.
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
    let mut to_reject = Vec::new();
    let mut goals = Vec::new();
    for PlacedEdit { edit, span } in edits {
        let sides = match &edit.kind {
            EditKind::Format(sides) => sides.as_ref().map(Some),
            EditKind::Text(edit) => edit.formatting.as_ref().map(Option::as_ref),
            _ => continue,
        };
        let paragraph = span.first();
        let is_still_tracked =
            context.paragraph(paragraph).all_attributes().any(Attributes::is_reformatted);
        if edit.is_undo_by_rejection() && sides.before.is_some() && is_still_tracked {
            to_reject.push(span.clone());
        }
        if let Some(formatting) = sides.after {
            goals.push(FormatGoal { paragraph, formatting: formatting.clone() });
        }
    }
    reject_revisions(context, to_reject, RevisionFilter::Kind(RevisionKind::Formatting)).await?;
    format_paragraphs(context.session, goals, tracking_for(edits)).await
}

pub async fn format_paragraphs(
    session: &WriteSession,
    goals: Vec<FormatGoal>,
    tracking: Tracking,
) -> Result<()> {
    if goals.is_empty() {
        return Ok(());
    }
    // Each pass may undo finer formatting, so the next one reads again what is still to be done.
    for pass in [Pass::Style, Pass::List, Pass::Direct] {
        let loaded = session.read().await?;
        let stories = goals.iter().map(|goal| goal.paragraph.story).collect();
        let context = session.context(&loaded, stories).await?;
        pass.apply(&context, &pending(&context, &goals), tracking).await?;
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
