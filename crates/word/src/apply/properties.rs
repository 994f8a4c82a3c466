//! Writing a [`Swap`].

use deskhand_base::text::{Case, find_all};
use deskhand_base::{Failure, Result};

use super::dress::{set_font, set_paragraph};
use super::names::{self, Name};
use super::pen::{Calls, Desk, Job, moved, spanning};
use super::{Act, Course, Key, Swap, review};
use crate::bindings::{
    self, Comment, CommentReply, ContentControl, ContentControlInsertTextLocation,
    ContentControlListItem, Field, FieldCollection, PageOrientation, Style, StyleType,
    TableCellInsertColumnsLocation,
};
use crate::document::{ControlKind, Flow};
use crate::look::{ON, Props};
use crate::sheet::built_in;
use crate::tracking;
use deskhand_office::Collection;

pub async fn write(desk: &Desk<'_>, jobs: &[Job<'_>]) -> Result<()> {
    let is_tracked = jobs.iter().any(|(edit, _)| edit.is_tracked);
    let is_undo = jobs.iter().any(|(edit, _)| edit.course == Course::Undo);
    let (live, mut calls, mut threads, mut controls) =
        (desk.live, Calls::default(), Vec::new(), Vec::new());
    let mut switch = None;
    for (edit, range) in jobs {
        let Act::Swap(swap) = &edit.act else { continue };
        match &swap.key {
            Key::Fields | Key::Revisions { .. } if is_undo => {
                return Err(Failure::invalid("Word cannot take this back."));
            }
            Key::Tracking => switch = Some(swap.sides[1].values().any(|it| it == ON)),
            Key::Style(name) => style(desk, name, swap, &mut calls).await?,
            Key::Page(section) => {
                let setup = live.section(*section).await?.page_setup();
                calls.add(move || page(&setup, swap));
            }
            Key::Table { number, .. } => {
                let table = cell_of(desk, *number, None)?.parent_table();
                for (name, value) in swap.changes() {
                    let (table, value) = (table.clone(), value.unwrap_or_default());
                    if name != "style" {
                        calls.add(move || {
                            table.set_header_row_count(value.parse().unwrap_or_default())
                        });
                        continue;
                    }
                    match names::to_set(
                        desk,
                        swap.sides[0].get(name).map_or("", String::as_str),
                        value,
                    )
                    .await?
                    {
                        Name::Portable(name) => calls.add(move || table.set_style_built_in(name)),
                        Name::Local(name) => calls.add(move || table.set_style(&name)),
                    }
                }
            }
            Key::Columns { table, first, values, .. } => {
                let [old, new] = swap
                    .sides
                    .each_ref()
                    .map(|it| it.values().find_map(|it| it.parse::<usize>().ok()).unwrap_or(0));
                let (handle, count) =
                    (cell_of(desk, *table, Some((*first).max(1)))?, old.abs_diff(new) as f64);
                let location = if *first == 0 {
                    TableCellInsertColumnsLocation::Before
                } else {
                    TableCellInsertColumnsLocation::After
                };
                match new > old {
                    true => calls.add(move || {
                        handle.parent_table_cell().insert_columns(location, count, Some(values))
                    }),
                    false => calls.add(move || {
                        handle.parent_table().delete_columns(*first as f64, Some(count))
                    }),
                }
            }
            Key::Control(id) => controls
                .push((id.as_str(), swap.sides[1].values().next().map_or("", String::as_str))),
            Key::Thread { .. } => threads.push((range.start, swap)),
            Key::Fields => {
                update_fields(
                    desk,
                    vec![live.root.body().fields()],
                    &["SEQ", "REF", "NOTEREF", "TOC", "PAGEREF"],
                    is_tracked,
                )
                .await?
            }
            Key::Revisions { accepts, picks, authors } => {
                review::resolve(desk, *accepts, picks, authors).await?
            }
        }
    }
    comments(desk, &threads, &mut calls).await?;
    fill(desk, &controls, &mut calls).await?;
    desk.run(is_tracked, calls).await?;
    let Some(is_on) = switch else { return Ok(()) };
    desk.write(live.document.is_tracking == Some(true), || {
        live.root.set_change_tracking_mode(tracking::mode(is_on))
    })
    .await
}

/// A paragraph in a table's first row.
fn cell_of<'a>(
    desk: &'a Desk,
    table: usize,
    column: Option<usize>,
) -> Result<&'a bindings::Paragraph> {
    let mut cells = desk.live.document.body.iter().map(|it| it.cell);
    let index = cells.position(|it| {
        it.is_some_and(|it| it.table == table && column.is_none_or(|column| it.column == column))
    });
    desk.handle(Flow::Body, index.ok_or_else(moved)?)
}

fn page(setup: &bindings::PageSetup, swap: &Swap) {
    // Turning the page turns its size and margins too, so those are then all set.
    let is_turned = swap.changes().iter().any(|it| it.0 == "orientation");
    let value = |name: &str| {
        swap.sides[1].get(name).filter(|it| is_turned || swap.sides[0].get(name) != Some(it))
    };
    if let Some(orientation) = value("orientation") {
        setup.set_orientation(if orientation == "landscape" {
            PageOrientation::Landscape
        } else {
            PageOrientation::Portrait
        });
    }
    type Setter = fn(&bindings::PageSetup, f64);
    let setters: [(&str, Setter); 6] = [
        ("page width", bindings::PageSetup::set_page_width),
        ("page height", bindings::PageSetup::set_page_height),
        ("top margin", bindings::PageSetup::set_top_margin),
        ("bottom margin", bindings::PageSetup::set_bottom_margin),
        ("left margin", bindings::PageSetup::set_left_margin),
        ("right margin", bindings::PageSetup::set_right_margin),
    ];
    for (name, set) in setters {
        value(name)
            .and_then(|it| it.parse().ok())
            .into_iter()
            .for_each(|points| set(setup, points));
    }
    if swap.changes().iter().any(|it| it.0 == "different first page") {
        setup.set_different_first_page_header_footer(
            value("different first page").is_some_and(|it| it == ON),
        );
    }
}

async fn style<'a>(
    desk: &'a Desk<'_>,
    name: &'a str,
    swap: &'a Swap,
    calls: &mut Calls<'a>,
) -> Result<()> {
    let (live, local) = (desk.live, names::local(desk, name).await?);
    let found = live
        .batch
        .read(live.root.get_styles().get_by_name_or_null_object(&local).load(Style::NAME_LOCAL))
        .await?;
    if swap.removes_style() {
        // A built-in style cannot go, so it stays as it was defined.
        found
            .filter(|_| built_in(name).is_none())
            .into_iter()
            .for_each(|(style, _)| calls.add(move || style.delete()));
        return Ok(());
    } else if found.is_none() && built_in(name).is_some() {
        return Err(Failure::host(format!("Word knows “{name}” by another name."))
            .advise("Apply it to a paragraph first."));
    }
    let base = swap.sides[1].get("based on").map_or("", String::as_str);
    let local_base = names::local(desk, base).await?;
    calls.add(move || {
        let style =
            found.map_or_else(|| live.root.add_style(name, StyleType::Paragraph), |it| it.0);
        for (name, value) in swap.changes() {
            let value = value.map_or_else(
                || {
                    live.document.sheet.inherited(
                        if base.is_empty() { "-" } else { base },
                        &Props::new(),
                        name,
                    )
                },
                str::to_owned,
            );
            match name {
                "based on" => style.set_base_style(&local_base),
                _ if name.contains(' ') || name == "alignment" => {
                    set_paragraph!(style.paragraph_format(), name, &value)
                }
                _ => set_font(&style.font(), name, &value),
            }
        }
    });
    Ok(())
}

/// Calculates the fields of these kinds, kind by kind. No others are, as some fetch files.
pub async fn update_fields(
    desk: &Desk<'_>,
    all: Vec<FieldCollection>,
    keywords: &[&str],
    is_tracked: bool,
) -> Result<()> {
    if all.is_empty() {
        return Ok(());
    }
    let fields = desk
        .live
        .batch
        .read(Vec::from_iter(all.iter().map(|it| it.items(Field::CODE))))
        .await?
        .concat();
    let mut calls = Calls::default();
    for keyword in keywords {
        // A table of contents makes its own page references anew.
        let is_it = |code: &str| {
            code.split_whitespace().next().is_some_and(|it| it.eq_ignore_ascii_case(keyword))
                && !code.contains("_Toc")
        };
        fields
            .iter()
            .filter(|it| is_it(&it.1))
            .for_each(|(field, _)| calls.add(|| field.update_result()));
    }
    desk.run(is_tracked, calls).await
}

async fn comments<'a>(
    desk: &'a Desk<'_>,
    threads: &[(usize, &'a Swap)],
    calls: &mut Calls<'a>,
) -> Result<()> {
    let (live, mut parts, mut new, mut old) = (desk.live, Vec::new(), Vec::new(), Vec::new());
    let replies = |side: &'a Props| {
        Vec::from_iter(side.iter().filter(|it| it.0.starts_with("reply")).map(|it| it.1.as_str()))
    };
    let is_resolved = |side: &Props| side.get("status").is_some_and(|it| it == "resolved");
    for &(index, swap) in threads {
        match (&swap.key, swap.key.thread(&live.document, index)) {
            (_, Some(thread)) => old.push((thread, swap)),
            (Key::Thread { quote, nth, text, .. }, None) => {
                let paragraph = desk.paragraph(Flow::Body, index);
                // One that is on all the words goes around the fields and links at their ends, too.
                let places = if *quote == paragraph.words() {
                    Vec::new()
                } else {
                    find_all(&paragraph.text, quote, Case::Sensitive)
                };
                let place = places.into_iter().nth(*nth);
                parts.push((Flow::Body, index, place.unwrap_or_default()));
                new.push((index, text, &swap.sides[1]));
            }
            _ => {}
        }
    }
    let mut all = Vec::new();
    if !old.is_empty() {
        all = live.batch.read(live.root.body().get_comments().items(Comment::CONTENT)).await?;
    }
    let same = |a: &str, b: &str| {
        a.chars().filter(|c| c.is_alphanumeric()).eq(b.chars().filter(|c| c.is_alphanumeric()))
    };
    let mut shortened = Vec::new();
    for (thread, Swap { sides: [before, after], .. }) in old {
        let ours: Vec<_> = live
            .document
            .threads
            .iter()
            .filter(|it| it.paragraph.is_some() && same(&it.text, &thread.text))
            .collect();
        let theirs: Vec<_> = all.iter().filter(|it| same(&it.1, &thread.text)).collect();
        let nth = ours
            .iter()
            .position(|it| it.number == thread.number)
            .filter(|_| ours.len() == theirs.len());
        let comment = theirs[nth.ok_or_else(|| {
            Failure::host(format!("Word could not single out comment {}.", thread.number))
        })?]
        .0
        .clone();
        if after.is_empty() {
            calls.add(move || comment.delete());
            continue;
        }
        let (had, wanted) = (replies(before), replies(after));
        let kept = had.iter().zip(&wanted).take_while(|(a, b)| a == b).count();
        if kept < had.len() {
            shortened.push((comment.replies().items(CommentReply::CONTENT), kept));
        }
        calls.add(move || {
            wanted[kept..].iter().for_each(|text| drop(comment.reply(text)));
            if is_resolved(before) != is_resolved(after) {
                comment.set_resolved(is_resolved(after));
            }
        });
    }
    let (loads, kept): (Vec<_>, Vec<_>) = shortened.into_iter().unzip();
    for (replies, kept) in
        if loads.is_empty() { Vec::new() } else { live.batch.read(loads).await? }
            .into_iter()
            .zip(kept)
    {
        replies
            .into_iter()
            .skip(kept)
            .rev()
            .for_each(|(reply, _)| calls.add(move || reply.delete()));
    }
    for (hits, (index, text, state)) in desk.find(&parts).await?.into_iter().zip(new) {
        let range = spanning(&hits).map_or_else(|| desk.content(Flow::Body, index), Ok)?;
        calls.add(move || {
            let comment = range.insert_comment(text);
            replies(state).into_iter().for_each(|text| drop(comment.reply(text)));
            if is_resolved(state) {
                comment.set_resolved(true);
            }
        });
    }
    Ok(())
}

async fn fill<'a>(
    desk: &Desk<'_>,
    values: &[(&str, &'a str)],
    calls: &mut Calls<'a>,
) -> Result<()> {
    let live = desk.live;
    if values.is_empty() {
        return Ok(());
    }
    let all =
        live.batch.read(live.root.get_content_controls(None).items(ContentControl::ID)).await?;
    let mut choices = Vec::new();
    for &(id, value) in values {
        let control = live.document.controls.iter().find(|it| it.id == id).ok_or_else(moved)?;
        // The file has the id with a sign, and Word may give it without.
        let handle = all
            .iter()
            .find(|it| id.parse::<i64>().is_ok_and(|id| id as u32 == it.1 as i64 as u32))
            .map(|it| it.0.clone());
        let handle = handle.ok_or_else(|| {
            Failure::host(format!(
                "This version of Word does not offer the control “{}”.",
                control.name()
            ))
            .advise("Tell the user to fill it in by hand.")
        })?;
        match control.kind {
            ControlKind::Checkbox(_) => {
                calls.add(move || handle.checkbox_content_control().set_is_checked(value == "true"))
            }
            ControlKind::Choice(_) if !value.is_empty() => {
                choices.push((
                    handle
                        .drop_down_list_content_control()
                        .list_items()
                        .items(ContentControlListItem::DISPLAY_TEXT),
                    value,
                ));
            }
            _ if value.is_empty() => calls.add(move || handle.clear()),
            _ => calls
                .add(move || handle.insert_text(value, ContentControlInsertTextLocation::Replace)),
        }
    }
    let (loads, values): (Vec<_>, Vec<_>) = choices.into_iter().unzip();
    for (items, value) in if loads.is_empty() { Vec::new() } else { live.batch.read(loads).await? }
        .into_iter()
        .zip(values)
    {
        let (item, _) = items.into_iter().find(|it| it.1 == value).ok_or_else(moved)?;
        calls.add(move || item.select());
    }
    Ok(())
}
