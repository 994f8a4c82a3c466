//! Removing the empty paragraph that is left of blocks at a fixed end.
//!
//! Word keeps that end, which then becomes the end of the paragraph above, and so has to be given
//! its formatting first. That takes several batches. The words have gone by then, so that a write
//! that is cut short leaves none of them with the wrong formatting.

use deskhand_base::Result;

use super::Exchange;
use super::remove::join_previous;
use crate::apply::format::{self, FormatGoal, UndoGoal, format_paragraphs};
use crate::apply::session::{Calls, PlacedEdit, WriteContext, tracking_for};

pub async fn join_ends(context: &WriteContext<'_>, edits: &[PlacedEdit<'_>]) -> Result<()> {
    let mut undo_goals = Vec::new();
    let mut goals = Vec::new();
    let mut joins = Calls::default();
    for exchange in Exchange::all(context, edits).iter().rev() {
        let paragraph = exchange.present.last();
        let is_left =
            exchange.present.range.len() == 1 && context.paragraph(paragraph).text.is_empty();
        if !is_left || !exchange.joins_previous(context) {
            continue;
        }
        join_previous(context, exchange, &mut joins)?;
        let Some(formatting) = exchange.goal_of_end(context) else { continue };
        let goal = FormatGoal { paragraph, formatting };
        if exchange.undoes_tracked_edit() {
            undo_goals.push(UndoGoal { edit: exchange.edit, goal });
        } else {
            goals.push(goal);
        }
    }
    let tracking = tracking_for(edits);
    format::withdraw(context, undo_goals).await?;
    format_paragraphs(context.session, goals, tracking).await?;
    context.send(tracking, joins).await
}
