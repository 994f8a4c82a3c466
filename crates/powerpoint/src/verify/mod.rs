//! What is wrong with the look of a slide, judged from its XML.

mod contrast;
mod fit;
mod overlap;

use serde::{Deserialize, Serialize};

use self::fit::Ink;
use super::file::style::Setting;
use super::file::{Canvas, Frame, Item, Kind, points};
use super::telling::mention;

/// In points. Less is rounding.
const SLACK: f64 = 1.0;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Fault {
    Overlap,
    Bounds,
    Contrast,
    Overflow,
    Empty,
    /// It may be fine.
    Unjudged,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Flaw {
    pub fault: Fault,
    pub shapes: Vec<String>,
    pub text: String,
}

impl Flaw {
    fn new(fault: Fault, item: &Item, what: &str) -> Self {
        let heading = match fault {
            Fault::Overlap => "Overlap",
            Fault::Bounds => "Out of bounds",
            Fault::Contrast => "Low contrast",
            Fault::Overflow => "Overflow (an estimate)",
            Fault::Empty => "Empty placeholder",
            Fault::Unjudged => "Not judged",
        };
        Self {
            fault,
            shapes: vec![item.id.to_owned()],
            text: format!("{heading}: {} {what}.", mention(item)),
        }
    }

    pub fn is_like(&self, other: &Self) -> bool {
        self.fault == other.fault && self.shapes.iter().all(|it| other.shapes.contains(it))
    }
}

/// A shape that shows, with where its text is reckoned to lie.
struct Seen<'a> {
    item: &'a Item<'a>,
    ink: Option<Ink>,
}

fn bounds(item: &Item, frame: Frame, (width, height): (f64, f64)) -> Option<Flaw> {
    let around = Frame::around([frame]);
    let edges = [
        ("left", -around.left),
        ("top", -around.top),
        ("right", around.right() - width),
        ("bottom", around.bottom() - height),
    ];
    let past: Vec<String> = edges
        .iter()
        .filter(|it| it.1 > SLACK)
        .map(|(edge, by)| format!("{} past the {edge} edge", points(*by)))
        .collect();
    (!past.is_empty())
        .then(|| Flaw::new(Fault::Bounds, item, &format!("reaches {}", past.join(" and "))))
}

pub fn flaws(canvas: &Canvas) -> Vec<Flaw> {
    let (items, size, mut flaws, mut seen) =
        (canvas.items(), canvas.layout.master.size, Vec::new(), Vec::new());
    for item in items.iter().filter(|it| !it.is_hidden && it.kind != Kind::Group) {
        if item.is_empty_placeholder() {
            flaws.extend(
                (!item.is_furniture()).then(|| Flaw::new(Fault::Empty, item, "holds nothing")),
            );
            continue;
        }
        flaws.extend(bounds(item, item.frame, size));
        let ink = item
            .xml
            .is("sp")
            .then(|| fit::ink(&Setting::new(canvas, item, item.xml, None), item.frame))
            .flatten();
        flaws.extend(ink.as_ref().and_then(|ink| fit::overflow(item, ink, size)));
        flaws.extend(
            (item.kind == Kind::Table).then(|| fit::table_overflow(canvas, item)).flatten(),
        );
        if matches!(item.kind, Kind::Chart | Kind::SmartArt | Kind::Object) {
            flaws.push(Flaw::new(Fault::Unjudged, item, "is not looked into"));
        }
        seen.push(Seen { item, ink });
    }
    flaws.extend(overlap::flaws(canvas, &seen));
    flaws.extend(contrast::flaws(canvas, &seen));
    flaws
}

/// Those that a change brings.
pub fn introduced(before: Option<&Canvas>, after: &Canvas) -> Vec<Flaw> {
    let mut new = flaws(after);
    new.retain(|it| it.fault != Fault::Unjudged);
    let old = before.filter(|_| !new.is_empty()).map(flaws).unwrap_or_default();
    new.retain(|it| !old.iter().any(|old| old.is_like(it)));
    new
}
