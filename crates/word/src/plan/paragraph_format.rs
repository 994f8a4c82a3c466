//! Planning a paragraph's new formatting, and telling what the API cannot do of it.

use std::collections::HashSet;

use deskhand_base::changes::BeforeAfter;

use super::Planner;
use super::format_effects::drop_unsettable_rest;
use crate::edit::{EditKind, PropertyEdit, name_list};
use crate::model::{
    Attributes, Format, NORMAL, Paragraph, ParagraphFormatting, Property, Setting, StoryId,
};

impl Planner<'_> {
    /// Formats the body's paragraph with this index. `after` has the text that the call's other
    /// edits leave.
    pub fn format_paragraph(&mut self, index: usize, after: ParagraphFormatting) {
        let id = StoryId::Body.at(index);
        let before = ParagraphFormatting::of(self.paragraph(id));
        let changes_only_text = before.text != after.text && before == after.with_text_of(&before);
        if before == after || changes_only_text {
            return;
        }
        let supports = self.document.supports;
        let is_recorded = self.is_tracking() && !self.document.skips_tracking_formats;
        self.escapes_tracking |= !is_recorded;
        self.obstacles.add(&before, &after, supports);

        // A paragraph's tracked formatting touches that of its neighbours, and Word makes them one
        // change.
        let neighbourhood = StoryId::Body.span(index.saturating_sub(1)..index + 2);
        let neighbourhood = || neighbourhood.ids().map(|id| self.index.paragraph(id));
        let has_move = neighbourhood().any(|paragraph| paragraph.has_move);
        let is_reformatted =
            neighbourhood().flat_map(Paragraph::all_attributes).any(Attributes::is_reformatted);
        let is_mistakable = has_move || is_reformatted;
        if is_recorded && has_move {
            self.plan.lose(
                "some versions of Word reject nothing at a tracked move, so an empty tracked \
                 change may stay",
            );
        }
        if is_recorded && is_reformatted {
            self.plan.lose(
                "tracked formatting of your own that this touches would get today's date, or keep \
                 an empty change beside it",
            );
        }
        let is_entangled = is_recorded && self.document.touches_layout_change(&id.span(), None);
        if is_entangled {
            self.plan.lose(
                "Word joins this to the tracked change of a table or a section, so an empty \
                 tracked change may stay",
            );
        }
        let can_reject = is_recorded && supports.revisions && !is_mistakable && !is_entangled;
        if !can_reject {
            self.undo_obstacles.add(&after, &before, supports);
            if !supports.styles && styled_run_count(&after) > styled_run_count(&before) {
                self.plan.lose(
                    "this version of Word lets a character style be taken off only if it is in \
                     English",
                );
            }
            if !self.document.skips_tracking_formats {
                self.undo_may_be_tracked();
            }
        }
        let edit = EditKind::Format(BeforeAfter { before, after });
        self.push(edit, &id.span()).can_reject = can_reject;
    }

    /// Changes or creates a paragraph style, which the call gives to `uses` paragraphs.
    pub fn define_style(&mut self, name: String, settings: &Format, uses: usize) {
        let document = self.document;
        let before = document.styles.get(&name).map(|style| style.own.clone());
        let new_style = || Format::from_iter([Setting::BasedOn(NORMAL.to_owned())]);
        let mut after = before.clone().unwrap_or_else(new_style);
        for setting in settings.iter() {
            if !after.contains(setting) {
                drop_unsettable_rest(&mut after, setting.property());
                after.set(setting.clone());
            }
        }
        if let Some(before) = &before {
            if settings.properties().any(|property| !before.has(property)) {
                self.plan.lose("a style would keep, as its own, the values that it only inherited");
            }
            self.undo_obstacles.add_style(&after, before);
        }

        let label = format!("Style “{name}”");
        let first_use = document.body.iter().position(|paragraph| paragraph.style == name);
        let edit = PropertyEdit::Style { name, format: BeforeAfter::new(before, Some(after)) };
        self.change_properties(edit, label, first_use.unwrap_or(0));
        if let Some(edit) = self.plan.edits.last_mut() {
            edit.hints.style_uses = Some(uses);
        }
    }

    /// A paragraph can return to a list only through an item that is still in it.
    pub(super) fn check_emptied_lists(&mut self) {
        let mut leaving = HashSet::new();
        let mut left_lists = HashSet::new();
        for edit in self.plan.edits.iter().filter(|edit| !edit.can_reject) {
            if let EditKind::Format(BeforeAfter { before, after }) = &edit.kind
                && let Some(list) = before.list_id()
                && before.has_own_list()
                && after.list_id() != Some(list)
            {
                leaving.insert(edit.range.start);
                left_lists.insert(list);
            }
        }
        for (index, paragraph) in self.document.body.iter().enumerate() {
            if let Some(list) = paragraph.list_id()
                && !leaving.contains(&index)
            {
                left_lists.remove(list);
            }
        }
        if !left_lists.is_empty() {
            self.plan
                .lose("a list would come back as a new one, with Word's usual bullets or numbers");
        }
    }

    pub(super) fn report_format_obstacles(&mut self) {
        if let Some(names) = name_list(&self.obstacles.unsettable) {
            self.note(format!("Word may drop this formatting, which no add-in can set: {names}."));
        }
        if let Some(names) = name_list(&self.obstacles.unresettable) {
            self.note(format!(
                "This direct formatting cannot be reset here: {names}. Where it can, it is given \
                 the style's value instead."
            ));
        }
        if let Some(names) = name_list(&self.undo_obstacles.unsettable) {
            self.plan.lose(format!("it cannot bring back {names}"));
        }
        if let Some(names) = name_list(&self.undo_obstacles.unresettable) {
            self.plan.lose(format!(
                "direct formatting would remain, if only with the old values ({names})"
            ));
        }
    }
}

fn styled_run_count(formatting: &ParagraphFormatting) -> usize {
    formatting.runs.iter().filter(|run| run.format.has(Property::CharacterStyle)).count()
}
