//! A change to something whose whole state is a few values, such as a style or a comment.

mod comment;

use deskhand_base::changes::{BeforeAfter, Fact};

pub use self::comment::{CommentAnchor, Thread, comments_with_text, thread_status};
use super::hash::text_hash;
use super::{BlockSource, Blocks, swap_sides};
use crate::model::{
    Document, Format, NamedValue, ObjectKind, PageSetup, Paragraph, ParagraphId, Revision,
    RevisionKind, Setting, Table, TableProperties,
};

#[derive(Clone, Debug, PartialEq)]
pub enum PropertyEdit {
    TrackChanges {
        is_on: BeforeAfter<bool>,
    },
    /// A side is `None` where the style does not exist.
    Style {
        name: String,
        format: BeforeAfter<Option<Format>>,
    },
    /// Sections count from 0.
    PageSetup {
        section: usize,
        page: BeforeAfter<PageSetup>,
    },
    Table {
        table: TableAddress,
        properties: BeforeAfter<TableProperties>,
    },
    Columns {
        table: TableAddress,
        columns: Columns,
        column_count: BeforeAfter<usize>,
    },
    Control {
        id: String,
        value: BeforeAfter<String>,
    },
    /// A side is `None` where the comment does not exist.
    Comment {
        anchor: CommentAnchor,
        thread: BeforeAfter<Option<Thread>>,
    },
    /// Recalculates all numbers, references and tables of contents. The hash is of the paragraphs
    /// with fields, and is `None` until the result has been read back.
    UpdateFields {
        hash: BeforeAfter<Option<u32>>,
    },
    ResolveRevisions {
        resolution: Resolution,
        remaining: BeforeAfter<RevisionTally>,
    },
}

/// A table is known by its number, and only while the document has as many tables as it had.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TableAddress {
    /// The table's number, from 1.
    pub number: usize,
    pub table_count: usize,
}

impl TableAddress {
    pub fn new(document: &Document, number: usize) -> Self {
        Self { number, table_count: document.tables.len() }
    }

    fn find(self, document: &Document) -> Option<&Table> {
        if document.tables.len() != self.table_count {
            return None;
        }
        document.tables.get(self.number - 1)
    }
}

/// Adjacent columns that come or go.
#[derive(Clone, Debug, PartialEq)]
pub struct Columns {
    /// The first of them, from 0.
    pub first: usize,
    /// The texts of their cells, row by row.
    pub values: Vec<Vec<String>>,
    /// Their paragraphs, as they were when they were last read.
    pub cells: Option<Blocks>,
}

impl Columns {
    /// The body's paragraphs in `count` columns from the first of these.
    pub fn paragraphs<'a>(
        &self,
        document: &'a Document,
        table: usize,
        count: usize,
    ) -> Vec<(usize, &'a Paragraph)> {
        let own = self.first + 1..=self.first + count;
        let is_own = |(_, paragraph): &(usize, &Paragraph)| {
            paragraph.cell.is_some_and(|cell| cell.table == table && own.contains(&cell.column))
        };
        document.body.iter().enumerate().filter(is_own).collect()
    }

    pub fn read_cells(&mut self, document: &Document, table: usize, count: usize) {
        let cells = self.paragraphs(document, table, count).into_iter().map(|(_, cell)| cell);
        self.cells = Some(Blocks::of(document, cells, BlockSource::Blank));
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verdict {
    Accept,
    Reject,
}

/// Which tracked changes are accepted or rejected: the picked ones, or else all those of the
/// authors, or else all.
#[derive(Clone, Debug, PartialEq)]
pub struct Resolution {
    pub verdict: Verdict,
    pub picked: Vec<PickedRevision>,
    pub authors: Vec<String>,
}

/// One tracked change. Word gives it no id, so it is known by its place among its *twins*: the
/// changes of the same kind and author in its first paragraph.
#[derive(Clone, Debug, PartialEq)]
pub struct PickedRevision {
    pub paragraph: ParagraphId,
    pub kind: RevisionKind,
    pub author: String,
    pub earlier_twin_count: usize,
    /// The number of twins, itself included.
    pub twin_count: usize,
}

/// The tracked changes of a document, as far as it takes to tell whether they are still the same.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RevisionTally {
    pub count: usize,
    /// The hash is `None` for a state that has not been read back yet.
    pub hash: Option<u32>,
}

impl RevisionTally {
    pub fn of(document: &Document) -> Self {
        let revisions = document.revisions();
        // Journals hold the hash, so its input must not change.
        let mut input = String::new();
        for Revision { paragraphs, author, text, .. } in &revisions {
            input += &format!("{}..{}{author}{text}", paragraphs.start, paragraphs.end);
        }
        Self { count: revisions.len(), hash: Some(text_hash(&input)) }
    }
}

/// The hash of the text of the body's paragraphs that have fields. Journals hold it.
pub fn fields_hash(document: &Document) -> u32 {
    let with_fields =
        document.body.iter().filter(|paragraph| paragraph.has_object(ObjectKind::Field));
    text_hash(&with_fields.map(|paragraph| paragraph.text.as_str()).collect::<String>())
}

impl PropertyEdit {
    /// The edit from its start to what the document has, or `None` if its place is gone.
    /// `paragraph` is the index of a comment's paragraph.
    pub fn measured(&self, document: &Document, paragraph: usize) -> Option<Self> {
        let mut edit = self.clone();
        match &mut edit {
            Self::TrackChanges { is_on } => is_on.after = document.is_tracking?,
            Self::Style { name, format } => {
                format.after = document.styles.get(name).map(|style| style.own.clone())
            }
            Self::PageSetup { section, page } => {
                page.after = document.sections.get(*section)?.page.clone()
            }
            Self::Table { table, properties } => {
                properties.after = table.find(document)?.properties.clone()
            }
            Self::Columns { table, columns, column_count } => {
                table.find(document)?;
                column_count.after = document.column_count(table.number)?;
                let added = column_count.after.saturating_sub(column_count.before);
                if added > 0 {
                    columns.read_cells(document, table.number, added);
                }
            }
            Self::Control { id, value } => value.after = document.control(id)?.value(),
            Self::Comment { anchor, thread } => {
                thread.after = anchor.find(document, paragraph).map(Thread::of)
            }
            Self::UpdateFields { hash } => hash.after = Some(fields_hash(document)),
            Self::ResolveRevisions { remaining, .. } => {
                remaining.after = RevisionTally::of(document)
            }
        }
        Some(edit)
    }

    pub(super) fn reverse(&mut self) {
        match self {
            Self::TrackChanges { is_on } => swap_sides(is_on),
            Self::Style { format, .. } => swap_sides(format),
            Self::PageSetup { page, .. } => swap_sides(page),
            Self::Table { properties, .. } => swap_sides(properties),
            Self::Columns { column_count, .. } => swap_sides(column_count),
            Self::Control { value, .. } => swap_sides(value),
            Self::Comment { thread, .. } => swap_sides(thread),
            Self::UpdateFields { hash } => swap_sides(hash),
            Self::ResolveRevisions { remaining, .. } => swap_sides(remaining),
        }
    }

    /// The edit that changes nothing, at the state that this one leads to.
    pub(super) fn at_its_end(&self) -> Self {
        fn settle<T: Clone>(sides: &mut BeforeAfter<T>) {
            sides.before.clone_from(&sides.after);
        }
        let mut edit = self.clone();
        match &mut edit {
            Self::TrackChanges { is_on } => settle(is_on),
            Self::Style { format, .. } => settle(format),
            Self::PageSetup { page, .. } => settle(page),
            Self::Table { properties, .. } => settle(properties),
            Self::Columns { column_count, .. } => settle(column_count),
            Self::Control { value, .. } => settle(value),
            Self::Comment { thread, .. } => settle(thread),
            Self::UpdateFields { hash } => settle(hash),
            Self::ResolveRevisions { remaining, .. } => settle(remaining),
        }
        edit
    }

    pub fn is_unchanged(&self) -> bool {
        match self {
            Self::TrackChanges { is_on } => is_on.is_unchanged(),
            Self::Style { format, .. } => format.is_unchanged(),
            Self::PageSetup { page, .. } => page.is_unchanged(),
            Self::Table { properties, .. } => properties.is_unchanged(),
            Self::Columns { column_count, .. } => column_count.is_unchanged(),
            Self::Control { value, .. } => value.is_unchanged(),
            Self::Comment { thread, .. } => thread.is_unchanged(),
            Self::UpdateFields { hash } => hash.is_unchanged(),
            Self::ResolveRevisions { remaining, .. } => remaining.is_unchanged(),
        }
    }

    pub fn removes_style(&self) -> bool {
        matches!(self, Self::Style { format, .. } if format.after.is_none())
    }

    /// The values of each side that can be shown, in the order in which they are listed.
    pub fn named_values(&self) -> BeforeAfter<Vec<NamedValue>> {
        match self {
            Self::TrackChanges { is_on } => {
                is_on.map(|is_on| vec![NamedValue::switch("Track Changes", is_on)])
            }
            Self::Style { format, .. } => format.as_ref().map(|format| {
                format.iter().flat_map(Format::iter).filter_map(Setting::named_value).collect()
            }),
            Self::PageSetup { page, .. } => page.as_ref().map(PageSetup::named_values),
            Self::Table { properties, .. } => properties.as_ref().map(|table| {
                vec![
                    NamedValue::text("header rows", &table.header_rows),
                    NamedValue::text("style", &table.style),
                ]
            }),
            Self::Columns { column_count, .. } => {
                column_count.map(|columns| vec![NamedValue::text("columns", &columns)])
            }
            Self::Control { value, .. } => {
                value.as_ref().map(|value| vec![NamedValue::text("value", value)])
            }
            Self::Comment { thread, .. } => thread
                .as_ref()
                .map(|thread| thread.as_ref().map(Thread::named_values).unwrap_or_default()),
            Self::UpdateFields { .. } => BeforeAfter::default(),
            Self::ResolveRevisions { remaining, .. } => {
                remaining.map(|tally| vec![NamedValue::text("tracked changes", &tally.count)])
            }
        }
    }

    /// The values in which the result of this edit differs from that of `other`.
    pub fn facts_up_to(&self, other: &Self) -> Vec<Fact> {
        differing_values(BeforeAfter::new(self, other).map(|edit| edit.named_values().after))
    }

    pub(super) fn facts(&self) -> Vec<Fact> {
        let mut facts = differing_values(self.named_values());
        if let Self::Columns { columns, column_count, .. } = self {
            let rows: Vec<String> = columns.values.iter().map(|row| row.join(" | ")).collect();
            let mut cells = BeforeAfter::new(rows.join("\n"), String::new());
            if column_count.before < column_count.after {
                swap_sides(&mut cells);
            }
            facts.push(Fact { what: "cells".to_owned(), before: cells.before, after: cells.after });
        }
        facts
    }
}

/// The values that are new or differ, and then those that go.
fn differing_values(BeforeAfter { before, after }: BeforeAfter<Vec<NamedValue>>) -> Vec<Fact> {
    let value_in = |side: &[NamedValue], name: &str| {
        Some(side.iter().find(|named| named.name == name)?.value.to_string())
    };
    let removed = before.iter().filter(|old| value_in(&after, &old.name).is_none());
    let mut facts = Vec::new();
    for NamedValue { name, .. } in after.iter().chain(removed) {
        let old = value_in(&before, name);
        let new = value_in(&after, name);
        if old != new {
            facts.push(Fact {
                what: name.clone(),
                before: old.unwrap_or_default(),
                after: new.unwrap_or_default(),
            });
        }
    }
    facts
}
