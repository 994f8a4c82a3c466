//! Finding the places of formatting, notes, comments, tables, sections and other things, for their
//! edits to be taken back there.

use std::collections::BTreeSet;
use std::ops::Range;

use deskhand_base::changes::Keep;
use deskhand_base::places::Whereabouts;

use super::{Made, Reverser};
use crate::edit::places::Found;
use crate::edit::undo::{self, TakenBack};
use crate::edit::{Columns, Edit, EditKind, PropertyEdit, TableAddress};
use crate::model::{ParagraphId, ParagraphSpan, StoryId};

/// What has become of the place of columns that came or went.
enum ColumnPlace {
    /// The index of the first of them.
    At(usize),
    AlreadyBack,
    Unclear,
}

impl Reverser<'_> {
    pub(super) fn thing_back(&mut self, made: Made) {
        let Made { story, edit, place, .. } = made;
        let document = self.planner.document;
        let is_found = match &edit.kind {
            EditKind::Properties(PropertyEdit::PageSetup { section, page }) => {
                // A section that was cut in two has the change in both halves.
                let sections = self.trails.sections(*section);
                for section in sections.clone() {
                    let kind = EditKind::Properties(PropertyEdit::PageSetup {
                        section,
                        page: page.clone(),
                    });
                    let span = StoryId::Body.at(document.section_start(section)).span();
                    self.merge(made, kind, &[], span);
                }
                !sections.is_empty() || story.trail.is_explained(0..usize::MAX)
            }
            EditKind::Properties(thing) if edit.kind.table().is_some() => {
                self.table_back(made, thing.clone()).is_some()
            }
            kind => {
                let mut paragraphs = story.paragraphs(edit.range.start, place);
                // What stands in a paragraph's place may be another one, which we never formatted.
                let is_replaced = || {
                    !place.is_empty() && matches!(story.trail.find(place.start), Found::Replaced(_))
                };
                if edit.is_undo() && matches!(kind, EditKind::Format(_)) && is_replaced() {
                    paragraphs.clear();
                }
                let span = paragraphs.first().copied().unwrap_or(StoryId::Body.at(0)).span();
                let is_found = !paragraphs.is_empty() || !kind.is_in_paragraph();
                if is_found {
                    let own = if kind.is_in_paragraph() { &paragraphs[..] } else { &[] };
                    self.merge(made, kind.clone(), own, span);
                }
                is_found
            }
        };
        if !is_found && !story.trail.is_explained(place.clone()) {
            self.miss(made);
        }
    }

    /// `kind` is that of `made` with present numbers, and `span` its present place. An edit within
    /// a paragraph has the `paragraphs` that hold its words.
    fn merge(
        &mut self,
        made: Made,
        kind: EditKind,
        paragraphs: &[ParagraphId],
        span: ParagraphSpan,
    ) {
        let index = &self.planner.index;
        let mut edit = made.edit.with_kind(kind);
        index.put(&mut edit, span.clone());
        let here = made.story.trail.going_first(made.place.clone());
        let concerns = |later: &&Edit| match later.kind {
            EditKind::Properties(_) => true,
            _ if edit.kind.table().is_some() => true,
            // A note's text is part of the object that the body has for it.
            EditKind::Text(_) if later.story != edit.story => {
                matches!(edit.kind, EditKind::InlineObjects(_))
            }
            _ => here.iter().any(|here| std::ptr::eq(*here, *later)),
        };
        let goes_first = match edit.kind {
            EditKind::Format(_) => here.clone(),
            _ => self.going_first.iter().copied().filter(concerns).collect(),
        };

        let TakenBack { writes, collisions, is_missing, remarks } =
            undo::take_back(&edit, index, paragraphs, &goes_first, self.keep);
        for (id, kind) in writes {
            let span = if paragraphs.is_empty() { span.clone() } else { id.span() };
            self.write(self.back(made, kind, span));
        }
        self.collisions.extend(collisions);
        self.remarks.extend(remarks);
        if is_missing {
            self.missing.push(edit.place.label);
        }
    }

    fn table_back(&mut self, made: Made, mut edit: PropertyEdit) -> Option<()> {
        let document = self.planner.document;
        let address = TableAddress::new(document, self.trails.table(made.place)?);
        let span = StoryId::Body.span(document.table_span(address.number)?);
        let mut changed = BTreeSet::new();
        match &mut edit {
            PropertyEdit::Table { table, .. } => *table = address,
            PropertyEdit::Columns { table, columns, column_count } => {
                let growth = column_count.after as isize - column_count.before as isize;
                let width = document.column_count(address.number)?;
                if let Some(cells) = columns.cells.as_ref().filter(|_| growth > 0) {
                    let own = columns.first + 1..columns.first + 1 + growth.unsigned_abs();
                    changed = self.changes_in_columns(made, own, cells);
                }
                self.fit_to_rows(made, &span, columns);
                columns.first = match self.column_place(made.place, columns, growth, &span) {
                    ColumnPlace::At(first) => first,
                    ColumnPlace::AlreadyBack if width != column_count.after => return Some(()),
                    ColumnPlace::AlreadyBack if growth < 0 => columns.first,
                    ColumnPlace::AlreadyBack | ColumnPlace::Unclear => return None,
                };
                *table = address;
                column_count.after = width;
                column_count.before = width.checked_add_signed(-growth).filter(|&left| left > 0)?;
            }
            _ => return None,
        }
        let earlier_writes = self.writes.len();
        self.merge(made, EditKind::Properties(edit), &[], span);
        self.report_names(made.edit.place.clone(), &changed);
        if !changed.is_empty() && self.keep == Keep::Theirs {
            self.writes.truncate(earlier_writes);
        } else if !changed.is_empty() {
            self.remarks.push("Columns can come back only as formatted text.".to_owned());
        }
        Some(())
    }

    /// Gives `columns` a text for each row that the table has now.
    fn fit_to_rows(&self, made: Made, table: &ParagraphSpan, columns: &mut Columns) {
        let trail = &made.story.trail;
        let starts: Vec<usize> =
            made.place.clone().filter(|&old| trail.then.slot(old).starts_row()).collect();
        let Some(last) = self.planner.paragraph(table.last()).cell else { return };
        // The rows of an inner table cannot be told from the others here.
        if starts.len() != columns.values.len() {
            return;
        }
        let width = columns.values.first().map_or(0, Vec::len);
        let mut values = vec![vec![String::new(); width]; last.row];
        for (start, old) in starts.into_iter().zip(std::mem::take(&mut columns.values)) {
            let position = trail.then.row(start).find_map(|old| trail.position(old));
            let cell =
                position.and_then(|position| self.planner.paragraph(made.story.id(position)).cell);
            let row = cell
                .filter(|cell| cell.table == last.table)
                .and_then(|cell| cell.row.checked_sub(1));
            if let Some(new) = row.and_then(|row| values.get_mut(row)) {
                *new = old;
            }
        }
        columns.values = values;
    }

    /// `growth` is how many columns came, or went if it is negative.
    fn column_place(
        &self,
        rows: &Range<usize>,
        columns: &Columns,
        growth: isize,
        table: &ParagraphSpan,
    ) -> ColumnPlace {
        let trail = &self.trails.body.trail;
        let column = |old: usize| self.trails.column(rows, old);
        let count = growth.unsigned_abs();
        if growth > 0 {
            let own = columns.first + 1..=columns.first + count;
            let mut cells =
                rows.clone().filter(|&old| own.contains(&trail.then.slot(old).column()));
            return match column(*own.start()) {
                Some(first) if own.clone().map(column).eq((first..first + count).map(Some)) => {
                    ColumnPlace::At(first.saturating_sub(1))
                }
                _ if cells.all(|old| trail.fates[old].whereabouts == Whereabouts::Gone) => {
                    ColumnPlace::AlreadyBack
                }
                _ => ColumnPlace::Unclear,
            };
        }
        let after_left = if columns.first == 0 { Some(0) } else { column(columns.first) };
        let before_right = || column(columns.first + 1)?.checked_sub(1);
        let Some(first) = after_left.or_else(before_right) else { return ColumnPlace::Unclear };
        let cells = table.ids().map(|id| self.planner.paragraph(id)).filter(|paragraph| {
            paragraph.cell.is_some_and(|cell| (first + 1..=first + count).contains(&cell.column))
        });
        let old = columns.values.iter().flatten().flat_map(|cell| cell.split('\n'));
        if cells.map(|paragraph| paragraph.words()).eq(old) {
            ColumnPlace::AlreadyBack
        } else {
            ColumnPlace::At(first)
        }
    }
}
