//! Shapes that get in each other's way. One that sits on another, as a label on its box, does not.

use super::{Fault, Flaw, Seen};
use crate::file::colour::Paint;
use crate::file::style::Setting;
use crate::file::{Canvas, Frame, Kind};
use crate::telling::mention;

const MOST_NAMED: usize = 200;
/// In points. Two boxes that share a thinner strip only touch.
const THINNEST: f64 = 2.0;

fn meet(one: Frame, other: Frame) -> bool {
    let longest = one.width.min(other.width).max(one.height.min(other.height));
    one.shared(other) > longest * THINNEST
}

fn lies_in(inner: Frame, outer: Frame) -> bool {
    inner.shared(outer) >= inner.area() * 0.9
}

/// What to add about two that clash.
fn clash(canvas: &Canvas, lower: &Seen, upper: &Seen) -> Option<&'static str> {
    let (below, above) = (lower.item.frame, upper.item.frame);
    if !meet(below, above) {
        return None;
    }
    let is_clear = |it: &Seen| {
        it.item.xml.is("sp")
            && Setting::new(canvas, it.item, it.item.xml, None).fill() == Paint::Clear
    };
    let shown = |it: &Seen| {
        if is_clear(it) { it.ink.as_ref().map(|it| it.frame) } else { Some(it.item.frame) }
    };
    // An empty outline frames whatever is under it.
    let cover = shown(upper)?;
    shown(lower)?;
    if lower.ink.as_ref().is_some_and(|ink| meet(ink.frame, cover)) {
        return Some(", and its text is covered");
    }
    let (group, other) = (lower.item.path(), upper.item.path());
    let is_drawn_so = !group.is_empty() && group.first() == other.first();
    let is_label = is_clear(upper) && !is_clear(lower) && lies_in(cover, below)
        || lies_in(above, below) && !lies_in(below, above);
    let is_ground = lower.item.kind != Kind::Table
        && (is_label || lies_in(above, below) && upper.ink.is_some());
    match shown(lower).is_some_and(|it| meet(it, cover)) {
        _ if is_drawn_so || is_ground => None,
        true => Some(""),
        false => Some(", though only with the empty part of a box"),
    }
}

pub(super) fn flaws(canvas: &Canvas, seen: &[Seen]) -> Vec<Flaw> {
    let solid: Vec<(&Seen, Frame)> = seen
        .iter()
        .filter(|it| it.item.kind != Kind::Line)
        .map(|it| (it, Frame::around([it.item.frame])))
        .collect();
    let pairs = solid
        .iter()
        .enumerate()
        .flat_map(|(at, lower)| solid[at + 1..].iter().map(move |upper| (lower, upper)));
    let near = pairs.filter(|((_, a), (_, b))| {
        a.left < b.right() && b.left < a.right() && a.top < b.bottom() && b.top < a.bottom()
    });
    let flaws = near.filter_map(|((lower, _), (upper, _))| {
        let what = format!("lies under {}{}", mention(upper.item), clash(canvas, lower, upper)?);
        let shapes = vec![lower.item.id.to_owned(), upper.item.id.to_owned()];
        Some(Flaw { shapes, ..Flaw::new(Fault::Overlap, lower.item, &what) })
    });
    flaws.take(MOST_NAMED).collect()
}
