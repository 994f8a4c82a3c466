//! Writing a [`PropertyEdit`]. Styles, comments, controls, fields and tracked changes each have a
//! file of their own.

use std::ops::Range;

use deskhand_base::changes::{BeforeAfter, Edit as _};
use deskhand_base::{Failure, Result};

use super::comments::{CommentChange, change_comments};
use super::controls::{ControlValue, changes_in_control, fill_controls};
use super::fields::update_fields;
use super::format::reject_and_keep_the_rest;
use super::rejection::{Choice, Cluster, list, reject};
use super::revisions::resolve_revisions;
use super::session::{Calls, PlacedEdit, WriteContext, document_changed, tracking_for};
use super::styles::{StyleName, define_style};
use super::track_changes::Tracking;
use crate::bindings::{self, PageOrientation, TableCellInsertColumnsLocation};
use crate::edit::{Columns, Edit, EditKind, PropertyEdit, TableAddress};
use crate::model::{
    Cell, Document, Orientation, PageSetup, Points, RevisionKind, StoryId, TableProperties,
};

/// The fields that are recalculated. Numbers come before the references to them, and page numbers
/// last.
const UPDATED_FIELDS: [&str; 5] = ["SEQ", "REF", "NOTEREF", "TOC", "PAGEREF"];

pub async fn write(context: &WriteContext<'_>, edits: &[PlacedEdit<'_>]) -> Result<()> {
    if !withdraw(context, edits).await? {
        return set_all(context, edits, tracking_for(edits)).await;
    }
    // What is left are the user's own changes, which the rejection has taken along.
    let session = context.session;
    let rest = async {
        let loaded = session.read().await?;
        let context = session.context(&loaded, vec![StoryId::Body]).await?;
        let left: Vec<Edit> =
            edits.iter().map(|placed| from_now(context.document, placed)).collect();
        let mut placed = Vec::new();
        for (edit, PlacedEdit { span, .. }) in left.iter().zip(edits) {
            if !edit.is_empty() {
                placed.push(PlacedEdit { edit, span: span.clone() });
            }
        }
        set_all(&context, &placed, session.tracking()).await
    };
    session.despite_stop(rest).await
}

/// The edit from what its place holds in `document` to its goal.
fn from_now(document: &Document, PlacedEdit { edit, span }: &PlacedEdit) -> Edit {
    let mut inverse = edit.inverse();
    if let EditKind::Properties(back) = &mut inverse.kind
        && let Some(measured) = back.measured(document, span.range.start)
    {
        *back = measured;
    }
    inverse.inverse()
}

/// Rejects the tracked changes that the edits to be undone have left in sections, tables and
/// controls, and says whether there were any.
async fn withdraw(context: &WriteContext<'_>, edits: &[PlacedEdit<'_>]) -> Result<bool> {
    let document = context.document;
    let undone =
        || edits.iter().map(|placed| placed.edit).filter(|edit| edit.is_undo() && edit.is_tracked);
    if undone().next().is_none() || !document.supports.revisions {
        return Ok(false);
    }
    let mut layouts = Vec::new();
    let mut choice = Choice::new(document);
    for edit in undone() {
        let (EditKind::Properties(kind), Some(author)) = (&edit.kind, &edit.hints.author) else {
            continue;
        };
        let paragraphs = match kind {
            PropertyEdit::PageSetup { section, .. } => section_end(document, *section, author),
            PropertyEdit::Table { table, .. } => {
                let found = document.tables.get(table.number.wrapping_sub(1));
                let is_changed = found.is_some_and(|found| found.reformatted_by.contains(author));
                document.table_span(table.number).filter(|_| is_changed)
            }
            PropertyEdit::Control { id, value } => {
                choice.choose(changes_in_control(document, &choice, id, author, &value.after));
                None
            }
            _ => None,
        };
        let cluster =
            |range| Cluster::of_all(StoryId::Body.span(range), RevisionKind::Formatting, author);
        layouts.extend(paragraphs.map(cluster));
    }
    let mut in_controls = choice.clusters();
    let has_any = !layouts.is_empty() || !in_controls.is_empty();
    // One change can run through several sections or tables, and must be rejected only once.
    layouts.dedup_by(|next, kept| {
        kept.span.range = kept.span.range.start.min(next.span.range.start)
            ..kept.span.range.end.max(next.span.range.end);
        true
    });
    reject_and_keep_the_rest(context, layouts, &[]).await?;
    list(context, &mut in_controls).await?;
    in_controls.retain(|cluster| cluster.is_exact);
    reject(context, &in_controls).await?;
    Ok(has_any)
}

/// The last paragraph of a section whose setup has a tracked change by this author.
fn section_end(document: &Document, section: usize, author: &str) -> Option<Range<usize>> {
    let is_last = section + 1 == document.sections.len();
    let end = if is_last { document.body.len() } else { document.section_start(section + 1) };
    let is_changed = document.sections.get(section)?.reformatted_by.as_deref() == Some(author);
    is_changed.then(|| end.saturating_sub(1)..end)
}

async fn set_all(
    context: &WriteContext<'_>,
    edits: &[PlacedEdit<'_>],
    tracking: Tracking,
) -> Result<()> {
    let loaded = context.loaded;
    // A control's old text may have been the user's own tracked insertion.
    let was_own_insertion = |PlacedEdit { edit, .. }: &PlacedEdit| {
        let is_control = matches!(edit.kind, EditKind::Properties(PropertyEdit::Control { .. }));
        is_control && edit.is_tracked && edit.hints.overwrote_own_change()
    };
    let tracking = if edits.iter().any(was_own_insertion) { Tracking::On } else { tracking };
    let is_undo = edits.iter().any(|placed| placed.edit.is_undo());
    let mut calls = Calls::default();
    let mut comments = Vec::new();
    let mut controls = Vec::new();
    let mut new_tracking = None;
    for PlacedEdit { edit, span } in edits {
        let EditKind::Properties(edit) = &edit.kind else { continue };
        match edit {
            PropertyEdit::UpdateFields { .. } | PropertyEdit::ResolveRevisions { .. }
                if is_undo =>
            {
                return Err(Failure::invalid("Word cannot take this back."));
            }
            PropertyEdit::UpdateFields { .. } => {
                let fields = vec![loaded.root.body().fields()];
                update_fields(context, fields, &UPDATED_FIELDS, tracking).await?;
            }
            PropertyEdit::ResolveRevisions { resolution, .. } => {
                resolve_revisions(context, resolution).await?
            }
            PropertyEdit::TrackChanges { is_on } => {
                new_tracking = Some(Tracking::from(is_on.after))
            }
            PropertyEdit::Style { name, format } => {
                define_style(loaded, name, format, &mut calls).await?
            }
            PropertyEdit::PageSetup { section, page } => {
                let setup = loaded.section(*section).await?.page_setup();
                calls.add(move || set_page(&setup, page));
            }
            PropertyEdit::Table { table, properties } => {
                set_table(context, *table, properties, &mut calls).await?
            }
            PropertyEdit::Columns { table, columns, column_count } => {
                change_columns(context, *table, columns, *column_count, &mut calls)?
            }
            PropertyEdit::Control { id, value } => {
                controls.push(ControlValue { id, value: &value.after })
            }
            PropertyEdit::Comment { anchor, thread } => {
                comments.push(CommentChange { paragraph: span.first(), anchor, thread })
            }
        }
    }
    change_comments(context, &comments, &mut calls).await?;
    fill_controls(loaded, &controls, &mut calls).await?;
    context.send(tracking, calls).await?;

    if let Some(new_tracking) = new_tracking {
        // The batch asks for the state that Word has, so that the session does not switch back.
        let unchanged = context.session.tracking();
        let switch = Calls::of(|| loaded.root.set_change_tracking_mode(new_tracking.mode()));
        context.send(unchanged, switch).await?;
    }
    Ok(())
}

fn set_page(setup: &bindings::PageSetup, BeforeAfter { before, after }: &BeforeAfter<PageSetup>) {
    // Turning the page turns its size and its margins too, so those are then all set.
    let is_turned = before.orientation != after.orientation;
    match after.orientation {
        Some(Orientation::Landscape) if is_turned => {
            setup.set_orientation(PageOrientation::Landscape)
        }
        Some(Orientation::Portrait) if is_turned => {
            setup.set_orientation(PageOrientation::Portrait)
        }
        _ => {}
    }
    let set_length =
        |set: fn(&bindings::PageSetup, f64), old: Option<Points>, new: Option<Points>| {
            if let Some(points) = new
                && (is_turned || old != new)
            {
                set(setup, points.value);
            }
        };
    set_length(bindings::PageSetup::set_page_width, before.width, after.width);
    set_length(bindings::PageSetup::set_page_height, before.height, after.height);
    set_length(bindings::PageSetup::set_top_margin, before.top_margin, after.top_margin);
    set_length(bindings::PageSetup::set_bottom_margin, before.bottom_margin, after.bottom_margin);
    set_length(bindings::PageSetup::set_left_margin, before.left_margin, after.left_margin);
    set_length(bindings::PageSetup::set_right_margin, before.right_margin, after.right_margin);
    if before.different_first_page != after.different_first_page {
        setup.set_different_first_page_header_footer(after.different_first_page == Some(true));
    }
}

/// Office's object for the first paragraph of the body that is in a cell that `is_wanted` picks.
fn first_in_cell<'a>(
    context: &'a WriteContext,
    is_wanted: &dyn Fn(Cell) -> bool,
) -> Result<&'a bindings::Paragraph> {
    let index =
        context.document.body.iter().position(|paragraph| paragraph.cell.is_some_and(is_wanted));
    context.handle(StoryId::Body.at(index.ok_or_else(document_changed)?))
}

async fn set_table<'a>(
    context: &WriteContext<'_>,
    table: TableAddress,
    BeforeAfter { before, after }: &'a BeforeAfter<TableProperties>,
    calls: &mut Calls<'a>,
) -> Result<()> {
    let handle = first_in_cell(context, &|cell| cell.table == table.number)?.parent_table();
    if before.header_rows != after.header_rows {
        let handle = handle.clone();
        calls.add(move || handle.set_header_row_count(after.header_rows as f64));
    }
    if before.style != after.style {
        match StyleName::for_change(context.loaded, &before.style, &after.style).await? {
            StyleName::BuiltIn(name) => calls.add(move || handle.set_style_built_in(name)),
            StyleName::Local(name) => calls.add(move || handle.set_style(&name)),
        }
    }
    Ok(())
}

fn change_columns<'a>(
    context: &'a WriteContext,
    table: TableAddress,
    &Columns { first, ref values, .. }: &'a Columns,
    column_count: BeforeAfter<usize>,
    calls: &mut Calls<'a>,
) -> Result<()> {
    // New columns go after the one to their left, or else before the table's first. Cells count
    // their columns from 1, so the one to the left has the number `first`.
    let neighbour =
        first_in_cell(context, &|cell| cell.table == table.number && cell.column == first.max(1))?;
    let location = if first == 0 {
        TableCellInsertColumnsLocation::Before
    } else {
        TableCellInsertColumnsLocation::After
    };
    let changed = column_count.before.abs_diff(column_count.after) as f64;
    if column_count.after > column_count.before {
        calls.add(move || {
            neighbour.parent_table_cell().insert_columns(location, changed, Some(values))
        });
    } else {
        calls.add(move || neighbour.parent_table().delete_columns(first as f64, Some(changed)));
    }
    Ok(())
}
