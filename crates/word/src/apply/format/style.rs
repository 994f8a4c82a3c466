//! The first pass: paragraph styles, and the resets that take direct formatting away.

use deskhand_base::Result;
use deskhand_base::text::is_mark;

use super::Pending;
use crate::apply::search::TextSpan;
use crate::apply::session::{Calls, WriteContext};
use crate::apply::styles::StyleName;
use crate::apply::track_changes::Tracking;
use crate::edit::{resets_font, resets_paragraph, sets_style};
use crate::model::{Attributes, Property, RunPair};

pub(super) async fn reset_and_set_style(
    context: &WriteContext<'_>,
    pending: &[Pending],
    tracking: Tracking,
) -> Result<()> {
    let supports = context.document.supports;
    let mut calls = Calls::default();
    let mut spans_to_reset = Vec::new();
    for &Pending { id, ref current, ref goal } in pending {
        let handle = context.handle(id)?;
        if sets_style(current, goal) {
            match StyleName::for_change(context.loaded, &current.style, &goal.style).await? {
                StyleName::BuiltIn(name) => calls.add(move || handle.set_style_built_in(name)),
                StyleName::Local(name) => calls.add(move || handle.set_style(&name)),
            }
        }
        if resets_paragraph(current, goal, supports) {
            calls.add(|| handle.reset());
        }

        let pairs = current.run_pairs(goal);
        let to_reset: Vec<&RunPair> =
            pairs.iter().filter(|pair| resets_font(pair, supports)).collect();
        if to_reset.is_empty() {
            continue;
        }
        // Only a reset of the whole content reaches notes' marks, fields and pictures. It is used
        // if it takes nothing from them that they are to keep, nor from any other text.
        let bears_whole_reset = |pair: &RunPair| {
            let has_marks = current.text[pair.range.clone()].contains(is_mark);
            pair.to.properties().all(Property::survives_reset)
                || (resets_font(pair, supports) && !has_marks)
        };
        let is_all_visible = context.paragraph(id).all_attributes().all(Attributes::is_visible);
        if is_all_visible && pairs.iter().all(bears_whole_reset) {
            let content = context.content_range(id)?;
            calls.add(move || content.font().reset());
        } else {
            for pair in to_reset {
                spans_to_reset.push(TextSpan { paragraph: id, range: pair.range.clone() });
            }
        }
    }
    for range in context.find(&spans_to_reset).await?.into_iter().flatten() {
        calls.add(move || range.font().reset());
    }
    context.send(tracking, calls).await
}
