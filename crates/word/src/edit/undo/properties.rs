//! The merge of settings, value by value.

use deskhand_base::changes::{BeforeAfter, Fact, Keep};
use deskhand_base::text::{Rewrite, count};

use super::formatting::merge_format;
use super::{Merge, goes_back, merge_value};
use crate::edit::{Columns, EditKind, FormatObstacles, PropertyEdit, TableAddress};
use crate::model::{ControlKind, Document, Format, PageSetup, ParagraphId, is_built_in};

impl Merge<'_> {
    pub(super) fn properties(&mut self, made: &PropertyEdit) {
        match made {
            PropertyEdit::Comment { anchor, thread } => return self.comment(anchor, thread),
            PropertyEdit::Columns { table, columns, column_count } => {
                return self.columns(*table, columns, *column_count);
            }
            PropertyEdit::Style { name, format } if self.is_in_the_users_use(name, format) => {
                let remark = format!("The style “{name}” stays, as you have applied it yourself.");
                return self.back.remarks.push(remark);
            }
            _ => {}
        }
        let document = self.index.document;
        let Some(mut current) = made.measured(document, 0).map(|landed| landed.at_its_end()) else {
            self.back.is_missing = true;
            return;
        };
        let is_prose = matches!(made, PropertyEdit::Control { id, .. }
            if document.control(id).is_some_and(|control| control.kind == ControlKind::Text));
        for later in self.goes_first.iter().rev() {
            if let EditKind::Properties(later) = &later.kind {
                merge(later, &mut current, is_prose, Keep::Ours);
            }
        }
        let [theirs, ours] = [Keep::Theirs, Keep::Ours].map(|keep| {
            let mut merged = current.clone();
            merge(made, &mut merged, is_prose, keep);
            merged
        });
        self.settle(self.first_paragraph(), theirs, ours);
    }

    pub(super) fn first_paragraph(&self) -> ParagraphId {
        self.now.first().copied().unwrap_or(self.made.story.at(0))
    }

    /// Writes one of two edits from the present state, and shows where they differ.
    pub(super) fn settle(&mut self, id: ParagraphId, theirs: PropertyEdit, ours: PropertyEdit) {
        let mut place = self.made.place.clone();
        if !self.now.is_empty() {
            place.reference = self.place_at(id).reference;
        }
        self.collide(place, theirs.facts_up_to(&ours));
        let merged = if self.keep == Keep::Ours { ours } else { theirs };
        if let PropertyEdit::Style {
            format: BeforeAfter { before: Some(now), after: Some(goal) },
            ..
        } = &merged
        {
            let mut obstacles = FormatObstacles::default();
            obstacles.add_style(now, goal);
            self.back.remarks.extend(obstacles.remarks());
        }
        if !merged.is_unchanged() {
            self.back.writes.push((id, EditKind::Properties(merged)));
        }
    }

    /// Whether a style that the edit created is on more paragraphs than its call gave it to.
    fn is_in_the_users_use(&self, name: &str, format: &BeforeAfter<Option<Format>>) -> bool {
        let paragraphs = self.index.document.all_paragraphs();
        let uses = paragraphs.filter(|(_, entry)| entry.paragraph.style == name).count();
        format.before.is_none() && self.made.hints.style_uses.is_some_and(|own| uses > own)
    }

    fn columns(&mut self, table: TableAddress, columns: &Columns, counts: BeforeAfter<usize>) {
        let document = self.index.document;
        let Some(present) = document.column_count(table.number) else {
            self.back.is_missing = true;
            return;
        };
        if present == counts.before {
            return;
        }
        let mut columns = columns.clone();
        if counts.after > counts.before {
            let cells = cell_texts(document, table, columns.first, counts.after - counts.before);
            let facts = self.typed_cells(&columns, &cells);
            let is_kept = !facts.is_empty() && self.keep == Keep::Theirs;
            self.collide(self.made.place.clone(), facts);
            if is_kept {
                return;
            }
            columns.values = cells;
            columns.read_cells(document, table.number, counts.after - counts.before);
        }
        let remaining = (present + counts.before).saturating_sub(counts.after);
        let column_count = BeforeAfter::new(present, remaining);
        let write = PropertyEdit::Columns { table, columns, column_count };
        self.back.writes.push((self.first_paragraph(), EditKind::Properties(write)));
    }

    /// The texts in inserted columns that are neither theirs nor those of our later edits.
    fn typed_cells(&self, inserted: &Columns, cells: &[Vec<String>]) -> Vec<Fact> {
        let is_ours = |text: &str| {
            self.goes_first.iter().any(|later| match &later.kind {
                EditKind::Text(later) => later.rewrite.after() == text,
                EditKind::Blocks(later) => {
                    later.sides.after.paragraphs.iter().any(|cell| cell.text == text)
                }
                _ => false,
            })
        };
        let mut facts = Vec::new();
        for (row, texts) in cells.iter().enumerate() {
            for (column, text) in texts.iter().enumerate() {
                let written = inserted.values.get(row).and_then(|values| values.get(column));
                if !text.is_empty() && written != Some(text) && !is_ours(text) {
                    facts.push(Fact {
                        what: format!("Row {}, column {}", row + 1, inserted.first + column + 1),
                        before: text.clone(),
                        after: format!("deleted with {}", count(texts.len(), "column")),
                    });
                }
            }
        }
        facts
    }
}

/// The texts of some adjacent columns, row by row. `first` counts from 0.
fn cell_texts(
    document: &Document,
    table: TableAddress,
    first: usize,
    width: usize,
) -> Vec<Vec<String>> {
    let mut rows: Vec<Vec<String>> = Vec::new();
    for paragraph in &document.body {
        let Some(cell) = paragraph.cell.filter(|cell| cell.table == table.number) else { continue };
        if rows.len() < cell.row {
            rows.resize(cell.row, vec![String::new(); width]);
        }
        let column = cell.column.checked_sub(first + 1);
        if let Some(text) = column.and_then(|column| rows.last_mut()?.get_mut(column)) {
            text.extend([if text.is_empty() { "" } else { "\n" }, &paragraph.words()]);
        }
    }
    rows
}

/// Takes `made` back in the after side of `now`, if the two are edits of the same thing.
fn merge(made: &PropertyEdit, now: &mut PropertyEdit, is_prose: bool, keep: Keep) {
    use PropertyEdit::{Control, PageSetup, Style, Table, TrackChanges};
    match (made, now) {
        (TrackChanges { is_on }, TrackChanges { is_on: now }) => {
            merge_value(keep, &is_on.before, &is_on.after, &mut now.after)
        }
        (Style { name, format }, Style { name: other, format: now }) if name == other => {
            match (&format.before, &format.after, &mut now.after) {
                (Some(before), Some(after), Some(now)) => merge_format(before, after, now, keep),
                (before, after, now) => merge_value(keep, before, after, now),
            }
        }
        (PageSetup { section, page }, PageSetup { section: other, page: now })
            if section == other =>
        {
            merge_page(page, &mut now.after, keep)
        }
        (Table { table, properties }, Table { table: other, properties: now })
            if table.number == other.number =>
        {
            let BeforeAfter { before, after } = properties;
            merge_value(keep, &before.header_rows, &after.header_rows, &mut now.after.header_rows);
            merge_value(keep, &before.style, &after.style, &mut now.after.style);
        }
        (Control { id, value }, Control { id: other, value: now }) if id == other => {
            if is_prose {
                let back = Rewrite::between(&value.after, &value.before);
                now.after = back.rebased(&now.after, keep).rewrite.after();
            } else {
                merge_value(keep, &value.before, &value.after, &mut now.after);
            }
        }
        (PropertyEdit::Comment { thread, .. }, PropertyEdit::Comment { thread: now, .. }) => {
            super::comments::merge_thread(thread, &mut now.after, keep)
        }
        _ => {}
    }
}

fn merge_page(made: &BeforeAfter<PageSetup>, now: &mut PageSetup, keep: Keep) {
    let BeforeAfter { before, after } = made;
    // The width of one paper with the height of another is nobody's choice.
    let paper = |page: &PageSetup| (page.orientation, page.width, page.height);
    if goes_back(keep, &paper(before), &paper(after), &paper(now)) {
        (now.orientation, now.width, now.height) = paper(before);
    }
    merge_value(keep, &before.top_margin, &after.top_margin, &mut now.top_margin);
    merge_value(keep, &before.bottom_margin, &after.bottom_margin, &mut now.bottom_margin);
    merge_value(keep, &before.left_margin, &after.left_margin, &mut now.left_margin);
    merge_value(keep, &before.right_margin, &after.right_margin, &mut now.right_margin);
    let (from, to) = (&before.different_first_page, &after.different_first_page);
    merge_value(keep, from, to, &mut now.different_first_page);
}

pub(super) fn rest_of(planned: &PropertyEdit, landed: &PropertyEdit) -> Option<PropertyEdit> {
    match planned {
        // Their results cannot be planned.
        PropertyEdit::UpdateFields { .. } => return None,
        PropertyEdit::ResolveRevisions { .. } | PropertyEdit::Columns { .. } => {
            return landed.is_unchanged().then(|| planned.clone());
        }
        // A built-in style cannot be removed.
        PropertyEdit::Style { name, .. } if planned.removes_style() && is_built_in(name) => {
            return None;
        }
        _ => {}
    }
    let mut reversed = planned.clone();
    reversed.reverse();
    let mut rest = landed.at_its_end();
    merge(&reversed, &mut rest, false, Keep::Theirs);
    let is_left = match &rest {
        // The API cannot take a setting out of a style, nor write all kinds.
        PropertyEdit::Style {
            format: BeforeAfter { before: Some(now), after: Some(goal) },
            ..
        } => goal.iter().any(|setting| setting.property().is_settable() && !now.contains(setting)),
        PropertyEdit::PageSetup { page, .. } => {
            let present = page.before.named_values();
            page.after.named_values().iter().any(|value| !present.contains(value))
        }
        _ => !rest.is_unchanged(),
    };
    is_left.then_some(rest)
}
