//! Planning a paragraph's new look.

use std::collections::HashSet;

use super::Draft;
use crate::document::Flow;
use crate::edit::Act;
use crate::look::{CHARACTER_STYLE, Look};

impl Draft<'_> {
    /// The body's paragraph. `after` has the text that the call's other edits leave.
    pub fn dress(&mut self, index: usize, after: Look) {
        let (before, can) = (Look::of(self.paragraph(Flow::Body, index)), self.document.can);
        if before == after || (before.text != after.text && before == after.on(&before)) {
            return;
        }
        // A paragraph's changes of formatting touch those of its neighbours, and Word makes them one.
        let near = (index.saturating_sub(1)..index + 2).map(|it| self.paragraph(Flow::Body, it));
        let is_mistakable = near
            .clone()
            .any(|it| it.has_move || it.formats().any(|it| it.reformatted_by.is_some()));
        let is_recorded = self.is_tracking() && !self.document.skips_formatting;
        let can_withdraw = is_recorded && can.withdraw && !is_mistakable;
        self.escapes_tracking |= !is_recorded;
        self.obstacles[0].add(&before, &after, can);
        if !can_withdraw {
            self.obstacles[1].add(&after, &before, can);
            let styled = |look: &Look| {
                look.runs.iter().filter(|it| it.1.contains_key(CHARACTER_STYLE)).count()
            };
            let loss =
                "this version of Word lets a character style be taken off only if it is in English";
            self.lose(!can.styles && styled(&after) > styled(&before), loss);
            if !self.document.skips_formatting {
                self.lose_to_tracking();
            }
        }
        self.push(Act::Dress([before, after]), Flow::Body, index..index + 1).can_withdraw =
            can_withdraw;
    }

    /// A paragraph can return to a list only through one that is still in it.
    pub(super) fn weigh_lists(&mut self) {
        let list = |look: &Look| look.item.as_ref().map(|it| it.list.clone());
        let leaving =
            self.edits.iter().filter(|it| !it.can_withdraw).filter_map(|edit| match &edit.act {
                Act::Dress([before, after])
                    if list(before) != list(after) && before.has_own_list() =>
                {
                    Some((edit.address?.index, list(before)?))
                }
                _ => None,
            });
        let (indexes, mut lists): (HashSet<usize>, HashSet<String>) = leaving.unzip();
        let staying = self.document.body.iter().enumerate().filter(|it| !indexes.contains(&it.0));
        staying.filter_map(|it| it.1.item.as_ref()).for_each(|item| _ = lists.remove(&item.list));
        self.lose(
            !lists.is_empty(),
            "a list would come back as a new one, with Word's usual bullets or numbers",
        );
    }
}
