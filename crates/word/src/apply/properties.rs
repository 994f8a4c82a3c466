//! Writing a [`PropertyEdit`]. Styles, comments, controls, fields and tracked changes each have a
//! file of their own.

use deskhand_base::changes::BeforeAfter;
use deskhand_base::{Failure, Result};

use super::comments::{CommentChange, change_comments};
use super::controls::{ControlValue, fill_controls};
use super::fields::update_fields;
use super::revisions::resolve_revisions;
use super::session::{Calls, PlacedEdit, WriteContext, document_changed, tracking_for};
use super::styles::{StyleName, define_style};
use super::track_changes::Tracking;
use crate::bindings::{self, PageOrientation, TableCellInsertColumnsLocation};
use crate::edit::{Columns, EditKind, PropertyEdit, TableAddress};
use crate::model::{Cell, Orientation, PageSetup, Points, StoryId, TableProperties};

/// The fields that are recalculated. Numbers come before the references to them, and page numbers
/// last.
const UPDATED_FIELDS: [&str; 5] = ["SEQ", "REF", "NOTEREF", "TOC", "PAGEREF"];

pub async fn write(context: &WriteContext<'_>, edits: &[PlacedEdit<'_>]) -> Result<()> {
    let loaded = context.loaded;
    let tracking = tracking_for(edits);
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
        let unchanged = Tracking::from(context.document.is_tracking == Some(true));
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
    &Columns { first, ref values }: &'a Columns,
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
