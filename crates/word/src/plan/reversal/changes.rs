//! What somebody has changed in a paragraph since we wrote it.

use std::collections::BTreeSet;
use std::ops::Range;

use deskhand_base::changes::{Change, Fact, Later, Place, Preview};
use deskhand_base::text::{CLOSING_MARK, MARK, clip, list};

use super::{Made, Reverser};
use crate::edit::places::{Found, Part};
use crate::edit::{
    Blocks, Edit, EditKind, PropertyEdit, TextEdit, attached_hash, comment_texts, unmet_formatting,
};
use crate::model::{Format, LayoutPart, ParagraphFormatting, Styles};

/// A paragraph that we wrote.
#[derive(Clone, Copy)]
pub(super) struct Written<'a> {
    pub blocks: &'a Blocks,
    pub nth: usize,
    /// Its position at the start of its story's trail.
    pub position: usize,
    /// The parts of its layout that would go with it.
    pub layout: &'a [LayoutPart],
}

#[derive(Default)]
pub(super) struct Changes {
    pub is_retyped: bool,
    /// The names of what else has changed. With other words, its formatting is not among them.
    pub names: BTreeSet<String>,
    /// The paragraph as we left it, if that is known.
    pub left: Option<ParagraphFormatting>,
}

impl Reverser<'_> {
    /// `parts` hold the words of the paragraph, which may be split or joined.
    pub(super) fn changes(&self, made: Made, written: Written, parts: &[Part]) -> Changes {
        let Written { blocks, nth, position, layout } = written;
        let document = self.planner.document;
        let fate = &made.story.trail.fates[position];
        let mut changes = Changes { is_retyped: fate.is_retyped, ..Changes::default() };
        // A plan does not know all that Word makes of it.
        if !self.is_confirmed {
            return changes;
        }
        let paragraph = |part: &Part| self.paragraph_at(made, part.position);
        let unshared = || parts.iter().filter(|part| part.shared_with.is_empty()).map(paragraph);
        for (now, then) in unshared().filter_map(|now| Some((now, blocks.layouts.get(nth)?))) {
            let differing = then.differences(now.layout);
            let own = differing.filter(|it| layout.contains(it) && !self.own_layout.contains(it));
            changes.names.extend(own.map(|part| part.name().to_owned()));
        }
        if let Some(&hash) = blocks.attached.get(nth).filter(|_| !self.changes_attached_first)
            && let [whole] = parts
            && whole.shared_with.is_empty()
            && hash != attached_hash(document, paragraph(whole))
        {
            changes.names.insert("notes, comments, links or bookmarks".to_owned());
            let quoted = comment_texts(document, paragraph(whole)).map(|text| clip(text, 200));
            changes.names.extend(quoted.map(|text| format!("the comment “{text}”")));
        }

        let first = blocks.paragraphs.get(nth).cloned();
        let left = fate.goes_first.iter().fold(first, |left, later| left_by(later, left?));
        let Some(left) = left else { return changes };
        let share = |part: &Part| ParagraphFormatting::of(paragraph(part)).part(part.range.clone());
        let words = ParagraphFormatting::joined(&parts.iter().map(share).collect::<Vec<_>>());
        changes.is_retyped = words.text != left.text
            && without_field_numbers(&words.text) != without_field_numbers(&left.text);
        if !changes.is_retyped {
            let styles = &document.styles;
            changes.names.extend(reformatted(&left.with_text_of(&words), &left, styles));
            for now in unshared().map(ParagraphFormatting::of) {
                changes.names.extend(reformatted(&now.without_text(), &left, styles));
            }
        }
        Changes { left: Some(left), ..changes }
    }

    /// Shows on the card what would be lost besides the words, which do not tell.
    pub(super) fn report_names(&mut self, place: Place, names: &BTreeSet<String>) {
        if !names.is_empty() {
            let (what, after) = ("Your changes to".to_owned(), "deleted".to_owned());
            let facts = vec![Fact { what, before: list(names, 8), after }];
            self.collisions.push(Change { place, preview: Preview::Table { facts, grid: None } });
        }
    }

    /// The names of what somebody has changed in new columns, besides their words.
    pub(super) fn changes_in_columns(
        &self,
        made: Made,
        columns: Range<usize>,
        blocks: &Blocks,
    ) -> BTreeSet<String> {
        let trail = &made.story.trail;
        let is_own = |&old: &usize| columns.contains(&trail.then.slot(old).column());
        let positions: Vec<usize> = made.place.clone().filter(is_own).collect();
        let mut names = BTreeSet::new();
        // The cells of an inner table cannot be told from the others here.
        if positions.len() != blocks.paragraphs.len() {
            return names;
        }
        let layout = &[LayoutPart::Cell, LayoutPart::Width, LayoutPart::Pictures];
        for (nth, position) in positions.into_iter().enumerate() {
            if let Found::Words(parts) = trail.find(position) {
                let written = Written { blocks, nth, position, layout };
                names.extend(self.changes(made, written, &parts).names);
            }
        }
        names
    }
}

/// The parts of a layout that our later edits change, if those are, or are to be, taken back. Word
/// does not always put these back to the letter.
pub(super) fn own_layout(later: &[Later<Edit>]) -> Vec<LayoutPart> {
    let mut parts = Vec::new();
    for Later { set, goes_first } in later {
        for edit in set.edits.iter().filter(|edit| *goes_first || edit.is_undo()) {
            let EditKind::Properties(edit) = &edit.kind else { continue };
            parts.extend(match edit {
                PropertyEdit::Columns { .. } => Some(LayoutPart::Width),
                PropertyEdit::PageSetup { .. } => Some(LayoutPart::Section),
                PropertyEdit::Table { .. } => Some(LayoutPart::TableStyle),
                _ => None,
            });
        }
    }
    parts
}

/// A paragraph as a later edit has left it, if that edit can tell.
fn left_by(edit: &Edit, paragraph: ParagraphFormatting) -> Option<ParagraphFormatting> {
    match &edit.kind {
        EditKind::Text(TextEdit { rewrite, formatting, .. })
            if rewrite.before() == paragraph.text =>
        {
            Some(formatting.after.clone().unwrap_or_else(|| paragraph.rewritten(rewrite)))
        }
        EditKind::Format(sides) if sides.before == paragraph => Some(sides.after.clone()),
        // The user has changed it in between, so it is to differ from what is there now.
        EditKind::Format(sides) if sides.before.text == paragraph.text => Some(paragraph),
        kind => kind.table().map(|_| paragraph),
    }
}

/// The names of the formatting that a paragraph shows and was not written with. What merely repeats
/// its style does not count, as undoing a later edit can leave that.
pub(super) fn reformatted(
    now: &ParagraphFormatting,
    written: &ParagraphFormatting,
    styles: &Styles,
) -> BTreeSet<String> {
    let mut stated = written.as_goal_for(now);
    if stated == *now {
        return BTreeSet::new();
    }
    let state_all = |stated: &mut Format, now: &Format| {
        for setting in now.iter() {
            let property = setting.property();
            if property.is_settable() {
                stated.set(styles.effective(&written.style, stated, property));
            } else if !stated.contains(setting) {
                // Another shading than ours then counts as one that was added.
                stated.remove(property);
            }
        }
    };
    state_all(&mut stated.direct, &now.direct);
    for run in &now.runs {
        stated.format_range(run.range.clone(), &|format| state_all(format, &run.format));
    }
    unmet_formatting(now, &stated, styles)
}

/// A text without the numbers that its fields show, which Word calculates anew.
fn without_field_numbers(text: &str) -> String {
    let is_number = |(result, _): &(&str, &str)| !result.contains(char::is_alphabetic);
    let stretches = text.split_inclusive(MARK).enumerate().map(|(nth, stretch)| {
        let field = stretch.split_once(CLOSING_MARK).filter(|field| nth > 0 && is_number(field));
        field.map_or(stretch, |(_, rest)| rest)
    });
    stretches.collect()
}
