//! What the card shows of a change to a slide: its texts as redlines, and the rest as a diagram and a list.

use std::collections::HashMap;

use deskhand_base::changes::{Change, Fact, Place, Preview, ShapeOutline};
use deskhand_base::text::{Rewrite, clip, is_mark};

use super::file::{Canvas, Item, Kind, Spot, points, spelling, text};
use super::telling;

const MOST_BLOCKS: usize = 150;

pub fn is_unlike(canvas: &Canvas, item: &Item, other: &Canvas, like: &Item) -> bool {
    like.frame.to_string() != item.frame.to_string()
        || spelling(like.xml, Some(&other.part)) != spelling(item.xml, Some(&canvas.part))
}

pub fn sketch(canvas: &Canvas, other: Option<&Canvas>) -> Vec<ShapeOutline> {
    let ((width, height), items, others) =
        (canvas.layout.master.size, canvas.items(), other.map(Canvas::items).unwrap_or_default());
    let restacked = other
        .map(|other| super::edit::order::moves(&other.stack(), &canvas.stack()))
        .unwrap_or_default();
    let blocks = items.iter().filter(|it| !it.is_hidden).filter_map(|item| {
        let like = other.zip(others.iter().find(|it| it.id == item.id));
        let is_changed = like.is_none_or(|(other, like)| {
            item.kind != Kind::Group && is_unlike(canvas, item, other, like)
        });
        let is_changed = is_changed || restacked.iter().any(|it| it.0 == item.id);
        let label = match item.kind {
            Kind::Shape | Kind::TextBox | Kind::Line | Kind::Group => {
                clip(&text::plain(item.xml).replace(is_mark, "").replace(['\n', '\u{B}'], " "), 80)
            }
            kind => format!("{kind:?}"),
        };
        let frame = item.frame;
        let bounds =
            [frame.left / width, frame.top / height, frame.width / width, frame.height / height]
                .map(|it| points(it * 100.0));
        (is_changed || item.kind != Kind::Group).then(|| ShapeOutline {
            bounds,
            rotation: points(frame.rotation),
            label,
            is_changed,
        })
    });
    blocks
        .zip(0..)
        .filter(|(block, index)| block.is_changed || *index < MOST_BLOCKS)
        .map(|it| it.0)
        .collect()
}

fn settings(canvas: &Canvas, item: &Item) -> Vec<(String, String)> {
    let formatting =
        telling::formatting(canvas, item).into_iter().map(|(what, value)| (what.to_owned(), value));
    formatting.chain(telling::contents(canvas, item)).collect()
}

fn facts(before: Option<&Canvas>, after: &Canvas) -> Vec<Fact> {
    let named = |it: &Canvas| format!("{} ({})", it.layout.key.name, it.layout.key.master);
    let mut facts = vec![Fact {
        what: "Layout".to_owned(),
        before: before.map(named).unwrap_or_default(),
        after: named(after),
    }];
    let old = before.map(Canvas::items).unwrap_or_default();
    for item in after.items() {
        let was = before.zip(old.iter().find(|it| it.id == item.id));
        let (mut is, mut had) = (
            settings(after, &item),
            was.map(|(canvas, item)| settings(canvas, item)).unwrap_or_default(),
        );
        match was {
            Some((before, _)) if before.layout.key != after.layout.key => continue,
            Some((_, old)) => {
                had.push(("place".to_owned(), old.frame.to_string()));
                is.push(("place".to_owned(), item.frame.to_string()));
            }
            None if before.is_none() => is = telling::contents(after, &item),
            None => is.retain(|it| !matches!(it.0.as_str(), "align" | "anchor" | "column widths")),
        }
        let value = |all: &[(String, String)], what: &str| {
            all.iter().find(|it| it.0 == what).map(|it| it.1.clone()).unwrap_or_default()
        };
        let names = is.iter().chain(had.iter().filter(|old| is.iter().all(|it| it.0 != old.0)));
        facts.extend(names.map(|(what, _)| Fact {
            what: format!("{}, {what}", clip(item.name, 40)),
            before: value(&had, what),
            after: value(&is, what),
        }));
    }
    facts.retain(|it| it.before != it.after);
    facts
}

/// By the shape's id, with a line for each row of a table.
fn texts(canvas: &Canvas) -> HashMap<String, String> {
    let mut all = HashMap::<String, String>::new();
    let is_one_row =
        |a: &Spot, b: &Spot| a.shape == b.shape && a.cell.map(|it| it.0) == b.cell.map(|it| it.0);
    for row in canvas.spots().chunk_by(|a, b| is_one_row(&a.0, &b.0)) {
        let line = Vec::from_iter(row.iter().map(|it| text::plain(it.1))).join(" | ");
        all.entry(row[0].0.shape.clone())
            .and_modify(|it| *it += &format!("\n{line}"))
            .or_insert(line);
    }
    all
}

fn redlines(place: &Place, before: Option<&Canvas>, after: &Canvas) -> Vec<Change> {
    let items = after.items();
    let [old, new] = [before, Some(after)].map(|it| it.map(texts).unwrap_or_default());
    let shapes = items.iter().map(|it| (it.id, it.name)).chain([(Spot::NOTES, Spot::NOTES)]);
    let rewrites = shapes.map(|(id, name)| {
        let [old, new] = [&old, &new].map(|it| it.get(id).map_or("", String::as_str));
        (name, Rewrite::between(old, new))
    });
    let change = |(name, rewrite): (&str, Rewrite)| Change {
        place: Place { label: format!("{}, {name}", place.label), ..place.clone() },
        preview: (&rewrite).into(),
    };
    rewrites.filter(|it| !it.1.is_empty()).map(change).collect()
}

/// `diagram` is left out where no shape comes, goes or moves.
pub fn changes(diagram: Change, before: Option<&Canvas>, after: Option<&Canvas>) -> Vec<Change> {
    let (Some(after), Preview::Slide { aspect, sides, .. }) = (after, diagram.preview.clone())
    else {
        return vec![diagram];
    };
    let (facts, redlines) = (facts(before, after), redlines(&diagram.place, before, after));
    let frames = |it: &Canvas| {
        Vec::from_iter(it.items().iter().map(|it| (it.id.to_owned(), it.frame.to_string())))
    };
    let preview = match before.map(frames) == Some(frames(after)) {
        true if !facts.is_empty() => Some(Preview::Table { facts, grid: None }),
        true if !redlines.is_empty() => None,
        _ => Some(Preview::Slide { aspect, sides, facts }),
    };
    preview
        .map(|preview| Change { place: diagram.place, preview })
        .into_iter()
        .chain(redlines)
        .collect()
}
