//! Bringing paragraphs to a look.
//!
//! What a style, a list or a reset does to other formatting is not documented, and differs between platforms. So this
//! goes in steps, from the coarsest, and reads what is still to be done after each step that wrote.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;

use deskhand_base::Result;
use deskhand_base::text::is_mark;
use serde_json::{Value, json};

use super::names::{self, Name};
use super::pen::{Calls, Desk, Job, Pen};
use super::{Act, Course, review};
use crate::bindings::{
    self, Alignment, Font, List, ListBullet, ListNumbering, TrackedChangeType, UnderlineType,
};
use crate::document::{Abilities, Flow};
use crate::look::{
    CHARACTER_STYLE, HIGHLIGHTS, Item, LIST_PARAGRAPH, Look, NORMAL, ON, OWN_LIST, Props, STICKY,
    is_settable, outlasts_reset, paired, plain_name,
};
use crate::sheet::{Sheet, built_in};
use deskhand_office::Class;

pub type Wanted = (Flow, usize, Look);

/// A paragraph that does not have its look yet.
struct Task {
    flow: Flow,
    index: usize,
    now: Look,
    wanted: Look,
}

pub async fn write(desk: &Desk<'_>, jobs: &[Job<'_>]) -> Result<()> {
    let (mut withdrawn, mut wanted) = (Vec::new(), Vec::new());
    for (edit, range) in jobs {
        let (look, was_formatted) = match &edit.act {
            Act::Dress([_, look]) => (Some(look), true),
            Act::Words(words) => (words.looks[1].as_ref(), words.looks[0].is_some()),
            _ => continue,
        };
        let is_pending =
            desk.paragraph(edit.flow, range.start).formats().any(|it| it.reformatted_by.is_some());
        if edit.course == Course::Undo && edit.can_withdraw && was_formatted && is_pending {
            withdrawn.push((edit.flow, range.clone()));
        }
        wanted.extend(look.map(|look| (edit.flow, range.start, look.clone())));
    }
    review::reject(desk, withdrawn, |kind, _| kind == TrackedChangeType::Formatted).await?;
    dress(desk.pen, wanted, jobs.iter().any(|(edit, _)| edit.is_tracked)).await
}

pub async fn dress(pen: &Pen, wanted: Vec<Wanted>, is_tracked: bool) -> Result<()> {
    for step in 0..if wanted.is_empty() { 0 } else { 3 } {
        let live = pen.read().await?;
        let desk = pen.desk(&live, wanted.iter().map(|it| it.0)).await?;
        let task = |&(flow, index, ref look): &Wanted| {
            let now = Look::of(desk.paragraph(flow, index));
            let wanted = look.towards(&now);
            (wanted != now).then_some(Task { flow, index, now, wanted })
        };
        let tasks: Vec<Task> = wanted.iter().filter_map(task).collect();
        match step {
            0 => clear(&desk, &tasks, is_tracked).await?,
            1 => enlist(&desk, &tasks, is_tracked).await?,
            _ => detail(&desk, &tasks, is_tracked).await?,
        }
    }
    Ok(())
}

/// A reset would take it, and nothing can bring it back.
fn is_fragile(name: &str) -> bool {
    !is_settable(name) && !outlasts_reset(name) && name != OWN_LIST
}

fn is_complex(name: &str) -> bool {
    ["w:bCs", "w:iCs", "w:szCs"].contains(&name)
}

fn needs_reset(now: &Props, wanted: &Props) -> bool {
    let stays = |name: &str| STICKY.contains(&name) || (is_fragile(name) && !is_complex(name));
    now.keys().any(|name| stays(name) && !wanted.contains_key(name))
}

fn needs_paragraph_reset(now: &Look, wanted: &Look) -> bool {
    let stays = |name: &str| {
        !outlasts_reset(name) && (name != OWN_LIST || wanted.item.is_some() || now.item.is_none())
    };
    now.own.keys().any(|name| stays(name) && !wanted.own.contains_key(name))
}

fn bears_reset(wanted: &Props) -> bool {
    !wanted.keys().any(|name| is_fragile(name))
}

/// Word gives a new list item this style by itself.
fn restyles(now: &Look, wanted: &Look) -> bool {
    let comes_with_list = now.style == NORMAL
        && wanted.style == LIST_PARAGRAPH
        && now.item.is_none()
        && wanted.item.is_some();
    !now.style.eq_ignore_ascii_case(&wanted.style) && !comes_with_list
}

async fn clear(desk: &Desk<'_>, tasks: &[Task], is_tracked: bool) -> Result<()> {
    let (can, mut calls, mut parts) = (desk.live.document.can, Calls::default(), Vec::new());
    for &Task { flow, index, ref now, ref wanted } in tasks {
        let handle = desk.handle(flow, index)?;
        if restyles(now, wanted) {
            match names::to_set(desk, &now.style, &wanted.style).await? {
                Name::Portable(name) => calls.add(move || handle.set_style_built_in(name)),
                Name::Local(name) => calls.add(move || handle.set_style(&name)),
            }
        }
        if can.reset_paragraph && needs_paragraph_reset(now, wanted) && bears_reset(&wanted.own) {
            calls.add(|| handle.reset());
        }
        let (all, paragraph) = (paired(now, wanted), desk.paragraph(flow, index));
        let is_reset = |(_, now, wanted): &&(Range<usize>, &Props, &Props)| {
            can.reset_font && needs_reset(now, wanted) && bears_reset(wanted)
        };
        // Only a reset of the whole reaches notes' marks, fields and pictures.
        let is_bare =
            |it: &(Range<usize>, &Props, &Props)| it.2.keys().all(|name| outlasts_reset(name));
        let is_whole = paragraph.formats().all(|it| it.deleted_by.is_none() && !it.is_hidden)
            && all.iter().all(|it| {
                is_bare(it) || (is_reset(&it) && !now.text[it.0.clone()].contains(is_mark))
            });
        if is_whole && all.iter().any(|it| is_reset(&it)) {
            let content = desk.content(flow, index)?;
            calls.add(move || content.font().reset());
        } else {
            parts.extend(all.iter().filter(is_reset).map(|it| (flow, index, it.0.clone())));
        }
    }
    desk.find(&parts)
        .await?
        .into_iter()
        .flatten()
        .for_each(|range| calls.add(move || range.font().reset()));
    desk.run(is_tracked, calls).await
}

async fn enlist(desk: &Desk<'_>, tasks: &[Task], is_tracked: bool) -> Result<()> {
    let list_of = |item: &Option<Item>| item.as_ref().map(|it| it.list.clone());
    let (mut calls, mut joining) = (Calls::default(), Vec::new());
    for Task { flow, index, now, wanted } in tasks.iter().filter(|it| it.now.item != it.wanted.item)
    {
        let handle = desk.handle(*flow, *index)?;
        match &wanted.item {
            Some(item) if list_of(&now.item) == list_of(&wanted.item) => {
                calls.add(|| handle.list_item().set_level(item.level.into()))
            }
            item => {
                // An item cannot join another list (office-js #2307).
                now.item.iter().for_each(|_| calls.add(|| handle.detach_from_list()));
                joining.extend(item.as_ref().map(|item| (*flow, handle, item)));
            }
        }
    }
    if joining.is_empty() {
        return desk.run(is_tracked, calls).await;
    }
    // Word's id for a list need not be the XML's, so it is asked of an item. A list without any is made anew.
    let (mut lists, mut ids, mut firsts) = (HashMap::new(), Vec::new(), Vec::new());
    for (nth, &(flow, _, item)) in joining.iter().enumerate() {
        if lists.insert(&item.list, nth).is_none() {
            let mut paragraphs = desk.map.flow(flow).paragraphs.iter();
            match paragraphs
                .position(|it| it.1.item.as_ref().is_some_and(|it| it.list == item.list))
            {
                Some(member) => {
                    ids.push((&item.list, desk.handle(flow, member)?.list().load(List::ID)))
                }
                None => firsts.push(nth),
            }
        }
    }
    desk.write(is_tracked, || {
        calls.queue();
        for &(_, handle, item) in firsts.iter().map(|&nth| &joining[nth]) {
            let list = handle.start_new_list();
            let members = joining.iter().map(|it| it.2).filter(|it| it.list == item.list);
            for level in 0..9 {
                shape(
                    &list,
                    level,
                    members.clone().find(|it| it.level == level).unwrap_or(item).is_bullet,
                );
            }
            ids.push((&item.list, list.load(List::ID)));
        }
    })
    .await?;
    let ids: HashMap<_, _> = ids
        .into_iter()
        .map(|(list, id)| Ok((list, deskhand_office::Loads::values(id)?)))
        .collect::<Result<_>>()?;
    let mut calls = Calls::default();
    for (nth, (_, handle, Item { list, level, .. })) in joining.into_iter().enumerate() {
        match ids.get(list) {
            Some(&id) if !firsts.contains(&nth) => {
                calls.add(move || handle.attach_to_list(id, (*level).into()))
            }
            _ if *level > 0 => calls.add(|| handle.list_item().set_level((*level).into())),
            _ => {}
        }
    }
    desk.run(is_tracked, calls).await
}

fn shape(list: &List, level: u8, is_bullet: bool) {
    let turn = usize::from(level % 3);
    if is_bullet {
        list.set_level_bullet(
            level.into(),
            [ListBullet::Solid, ListBullet::Hollow, ListBullet::Square][turn],
            None,
            None,
        );
    } else {
        let numbering =
            [ListNumbering::Arabic, ListNumbering::LowerLetter, ListNumbering::LowerRoman][turn];
        list.set_level_numbering_by_json(level.into(), numbering, Some(json!([level, "."])));
    }
}

/// The properties that differ, each with what to write. Without a reset, that can only be what the style has.
fn differences<'a>(
    now: &'a Props,
    wanted: &'a Props,
    style: &str,
    sheet: &Sheet,
) -> Vec<(&'a str, String)> {
    let names: BTreeSet<&str> =
        now.keys().chain(wanted.keys()).map(String::as_str).filter(|it| is_settable(it)).collect();
    let value = |name: &'a str| {
        let value =
            wanted.get(name).cloned().unwrap_or_else(|| sheet.inherited(style, wanted, name));
        (now.get(name) != Some(&value)).then_some((name, value))
    };
    names.into_iter().filter_map(value).collect()
}

async fn detail(desk: &Desk<'_>, tasks: &[Task], is_tracked: bool) -> Result<()> {
    let (document, mut calls) = (&desk.live.document, Calls::default());
    let (mut parts, mut changes) = (Vec::new(), Vec::new());
    for &Task { flow, index, ref now, ref wanted } in tasks {
        let handle = desk.handle(flow, index)?;
        // An item's indents come from its list, so the style's would be wrong.
        let is_due = |it: &(&str, String)| {
            now.item.is_none() || !it.0.ends_with("indent") || wanted.own.contains_key(it.0)
        };
        for (name, value) in differences(&now.own, &wanted.own, &now.style, &document.sheet)
            .into_iter()
            .filter(is_due)
        {
            calls.add(move || set_paragraph!(handle, name, &value));
        }
        let differing = |(range, have, want)| {
            let mut change = differences(have, want, &now.style, &document.sheet);
            change.retain(|it| it.0 != "hidden" || document.can.hide);
            (range, change)
        };
        let mut all: Vec<(Range<usize>, _)> =
            paired(now, wanted).into_iter().map(differing).collect();
        for (_, style) in
            all.iter_mut().flat_map(|it| &mut it.1).filter(|it| it.0 == CHARACTER_STYLE)
        {
            if built_in(style).is_none() {
                *style = names::local(desk, style).await?;
            }
        }
        let is_plain = desk
            .paragraph(flow, index)
            .formats()
            .all(|it| it.deleted_by.is_none() && !it.is_hidden);
        let is_even =
            |name: &str| now.runs.windows(2).all(|pair| pair[0].1.get(name) == pair[1].1.get(name));
        let mut whole = all.first().filter(|_| is_plain).map(|it| it.1.clone()).unwrap_or_default();
        whole.retain(|change| is_even(change.0) && all.iter().all(|it| it.1.contains(change)));
        for (range, mut change) in all {
            change.retain(|it| !whole.contains(it));
            if !change.is_empty() {
                parts.push((flow, index, range));
                changes.push(change);
            }
        }
        if !whole.is_empty() {
            let content = desk.content(flow, index)?;
            calls.add(move || set_text(&content, &whole));
        }
    }
    for (ranges, change) in desk.find(&parts).await?.into_iter().zip(changes) {
        calls.add(move || ranges.iter().for_each(|range| set_text(range, &change)));
    }
    desk.run(is_tracked, calls).await
}

/// Formats a paragraph whose text is about to go so that its end is like that of `model`, whose end it becomes.
pub fn match_end<'a>(
    desk: &'a Desk,
    flow: Flow,
    index: usize,
    model: usize,
    calls: &mut Calls<'a>,
) -> Result<()> {
    let (document, [now, model]) =
        (&desk.live.document, [index, model].map(|it| desk.paragraph(flow, it)));
    if now.end.own == model.end.own {
        return Ok(());
    }
    let font = desk.whole(flow, index..index + 1)?.font();
    calls.add(move || {
        let (resets, none) = (document.can.reset_font, Props::new());
        if resets {
            font.reset();
        }
        let changes = differences(
            if resets { &none } else { &now.end.own },
            &model.end.own,
            &model.style,
            &document.sheet,
        );
        changes
            .iter()
            .filter(|it| it.0 != "hidden" || document.can.hide)
            .for_each(|it| set_font(&font, it.0, &it.1));
    });
    Ok(())
}

fn set_text(range: &bindings::Range, changes: &[(&str, String)]) {
    for (name, value) in changes {
        match *name {
            CHARACTER_STYLE => built_in(value)
                .map_or_else(|| range.set_style(value), |it| range.set_style_built_in(it)),
            _ => set_font(&range.font(), name, value),
        }
    }
}

pub fn set_font(font: &Font, name: &str, value: &str) {
    let is_on = value == ON;
    match name {
        "bold" => font.set_bold(is_on),
        "italic" => font.set_italic(is_on),
        "strike" => font.set_strike_through(is_on),
        "hidden" => font.set_hidden(is_on),
        "underline" => {
            font.set_underline(if is_on { UnderlineType::Single } else { UnderlineType::None })
        }
        "script" if value == "subscript" => font.set_subscript(true),
        "script" => {
            font.set_subscript(false);
            font.set_superscript(value == "superscript");
        }
        "font" => font.set_name(value),
        "size" => font.set_size(value.parse().unwrap_or_default()),
        "color" => font.set_color(value),
        "highlight" => font.set_highlight_color(
            HIGHLIGHTS.iter().find(|it| it.0 == value).map_or(Value::Null, |it| it.1.into()),
        ),
        _ => {}
    }
}

pub fn alignment(value: &str) -> Alignment {
    match value {
        "center" => Alignment::Centered,
        "right" => Alignment::Right,
        "justify" => Alignment::Justified,
        _ => Alignment::Left,
    }
}

/// A paragraph and a style's format have the same setters, and no class in common.
macro_rules! set_paragraph {
    ($target:expr, $name:expr, $value:expr) => {{
        let points: f64 = $value.parse().unwrap_or_default();
        match $name {
            "alignment" => $target.set_alignment($crate::edit::dress::alignment($value)),
            "left indent" => $target.set_left_indent(points),
            "right indent" => $target.set_right_indent(points),
            "first line indent" => $target.set_first_line_indent(points),
            "space before" => $target.set_space_before(points),
            "space after" => $target.set_space_after(points),
            "line spacing" => $target.set_line_spacing(points),
            _ => {}
        }
    }};
}
pub(super) use set_paragraph;

/// What [`dress`] cannot achieve on the way from one look to another.
#[derive(Default, Debug, PartialEq)]
pub struct Obstacles {
    /// What cannot be set.
    pub missing: BTreeSet<String>,
    /// What cannot be reset, and so is overwritten with the style's value, or stays.
    pub left: BTreeSet<String>,
}

impl Obstacles {
    pub fn is_empty(&self) -> bool {
        self.missing.is_empty() && self.left.is_empty()
    }

    pub fn add(&mut self, from: &Look, to: &Look, can: Abilities) {
        let is_restyled = restyles(from, to);
        let mut note =
            |from: &Props, to: &Props, is_wiped: &dyn Fn(&str) -> bool, stays: bool| {
                let missing = to.iter().filter(|(name, value)| {
                    is_fragile(name) && (from.get(*name) != Some(value) || is_wiped(name))
                });
                self.missing.extend(missing.map(|it| plain_name(it.0).to_owned()));
                let left =
                    from.keys().filter(|it| stays && !to.contains_key(*it) && !outlasts_reset(it));
                let left = left.filter(|it| {
                    !["bold", "italic", "underline", "strike", "script", "highlight"]
                        .contains(&it.as_str())
                });
                self.left.extend(left.map(|it| {
                    if it == OWN_LIST { "list level" } else { plain_name(it) }.to_owned()
                }));
            };
        let stays =
            needs_paragraph_reset(from, to) && !(can.reset_paragraph && bears_reset(&to.own));
        note(&from.own, &to.own, &|_| is_restyled, stays);
        // A new style takes away what most of the text has.
        let is_wiped = |name: &str| {
            is_restyled
                && to
                    .runs
                    .iter()
                    .filter(|it| it.1.contains_key(name))
                    .map(|it| it.0.len())
                    .sum::<usize>()
                    * 2
                    > to.text.len()
        };
        let mut has_lost_marks = false;
        for (range, now, wanted) in if from.text == to.text { paired(from, to) } else { Vec::new() }
        {
            note(
                now,
                wanted,
                &is_wiped,
                needs_reset(now, wanted) && !(can.reset_font && bears_reset(wanted)),
            );
            has_lost_marks |= to.text[range].contains(is_mark)
                && wanted
                    .keys()
                    .any(|it| !outlasts_reset(it) && (!now.contains_key(it) || is_wiped(it)));
        }
        self.missing.extend(
            has_lost_marks
                .then(|| "the formatting of notes' marks, fields and pictures".to_owned()),
        );
        let joins = to.item.is_some()
            && to.has_own_list()
            && (is_restyled
                || from.item.as_ref().map(|it| &it.list) != to.item.as_ref().map(|it| &it.list));
        self.missing
            .extend((joins && to.style == NORMAL).then(|| "a list item's Normal style".to_owned()));
        let gains_state = |name: &str| to.runs.iter().any(|it| it.1.contains_key(name));
        self.missing.extend(
            (!can.hide && gains_state("hidden") && is_wiped("hidden")).then(|| "hiding".to_owned()),
        );
    }
}

/// What is not as it was asked for.
pub fn shortfall(now: &Look, wanted: &Look, sheet: &Sheet) -> BTreeSet<String> {
    let (mut short, wanted) = (BTreeSet::new(), &wanted.towards(now));
    short.extend(restyles(now, wanted).then(|| "the style".to_owned()));
    let [have, want] = [now, wanted].map(|it| it.item.as_ref().map(Item::spelt));
    short.extend((have != want).then(|| "the list".to_owned()));
    let runs = if now.text == wanted.text { paired(now, wanted) } else { Vec::new() };
    let runs = runs
        .into_iter()
        .filter(|it| now.text[it.0.clone()].contains(|c| !is_mark(c)))
        .map(|it| (it.1, it.2));
    for (have, want) in runs.chain([(&now.own, &wanted.own)]) {
        let shown = |props: &Props, name: &str| {
            props.get(name).cloned().unwrap_or_else(|| sheet.inherited(&now.style, props, name))
        };
        let wrong = want.keys().filter(|it| is_settable(it) && shown(have, it) != shown(want, it));
        let left =
            have.keys().filter(|it| !want.contains_key(*it) && *it != OWN_LIST && !is_complex(it));
        short.extend(
            wrong.chain(left).map(|it| plain_name(it).to_owned()).filter(|it| !it.is_empty()),
        );
    }
    short
}
