//! The calls of the API that lead from one state of a slide to another, where there are any.
//!
//! Each is tried on a copy, and the route counts only if that copy ends up looking as wanted.

use std::ops::Range;

use deskhand_base::text::{Lean, MARK, Rewrite, Splice, Utf16};

use super::order::moves;
use crate::file::dress::{self, TRAITS};
use crate::file::fresh::{self, Berth, PRESETS};
use crate::file::style::Setting;
use crate::file::table::{self, Axis};
use crate::file::{Canvas, EMU, Frame, Item, Kind, LayoutKey, Spot, Xml, digest, points, text};

/// A start and a length in UTF-16 units. `None` is all of the text.
pub type Stretch = Option<(f64, f64)>;

#[derive(Clone, Debug)]
pub enum Act {
    Layout(LayoutKey),
    AddTextBox(Frame),
    /// One of [`PRESETS`].
    AddShape(Frame, usize),
    AddLine(Frame),
    AddTable(Frame, usize, usize),
    Delete,
    Group(Vec<String>),
    Ungroup,
    /// From one place in the stack to another, of so many.
    Restack(usize, usize, usize),
    /// From one frame to another.
    Place(Frame, Frame),
    Turn(f64),
    Name(String),
    AltText(String),
    /// A fixed colour, or none.
    Fill(Option<String>),
    Outline(Option<String>),
    Weight(f64),
    Anchor(String),
    /// Inserts or deletes a row or a column.
    Line(Axis, usize, bool),
    Size(Axis, usize, f64),
    Words(Rewrite),
    /// One of [`TRAITS`], `colour`, `algn` or `lvl`, with its value as the file spells it.
    Text(Stretch, &'static str, String),
}

#[derive(Clone, Debug)]
pub struct Step {
    /// The ids of the shape's groups, outermost first, and its own.
    pub path: Vec<String>,
    pub cell: Option<(usize, usize)>,
    pub act: Act,
}

impl Step {
    /// The minor version of PowerPointApi that has it.
    fn needs(&self) -> u8 {
        let own = match &self.act {
            Act::Turn(_) | Act::AltText(_) | Act::Text(_, "lvl", _) => 10,
            Act::Line(..) | Act::Size(..) => 9,
            Act::Words(_) if self.cell.is_some() => 8,
            _ if self.cell.is_some() => 9,
            Act::Layout(_)
            | Act::AddTable(..)
            | Act::Group(_)
            | Act::Ungroup
            | Act::Restack(..) => 8,
            _ => 4,
        };
        own.max(if self.path.len() > 1 { 8 } else { 4 })
    }
}

pub fn path(item: &Item) -> Vec<String> {
    item.path().into_iter().chain([item.id]).map(str::to_owned).collect()
}

/// Run by run where both have as many, so that each keeps its formatting. Otherwise by the words that differ.
pub fn rewrite(old: &Xml, new: &Xml) -> Rewrite {
    let (before, after, olds, news) =
        (text::plain(old), text::plain(new), text::runs(old), text::runs(new));
    let pairs =
        || olds.iter().zip(&news).map(|(old, new)| (old.range.clone(), &after[new.range.clone()]));
    if olds.len() != news.len() || pairs().any(|(old, new)| (&before[old] == "\n") != (new == "\n"))
    {
        return Rewrite::between(&before, &after);
    }
    let splices = pairs().flat_map(|(old, new)| {
        let shifted = |Splice { range, text, .. }: &Splice| {
            let lean = if range.start == 0 { Lean::Right } else { Lean::Left };
            Splice {
                range: old.start + range.start..old.start + range.end,
                text: text.clone(),
                lean,
            }
        };
        Vec::from_iter(Rewrite::between(&before[old.clone()], new).splices().iter().map(shifted))
    });
    Rewrite::new(&before, splices.collect())
}

/// As the API would: it replaces a cell's text only whole (office-js #6906).
pub fn write(holder: &mut Xml, rewrite: &Rewrite) {
    let before = rewrite.before();
    let whole = || {
        Rewrite::new(
            before,
            vec![Splice { range: 0..before.len(), text: rewrite.after(), lean: Lean::Left }],
        )
    };
    text::rewrite(holder, &if holder.is("tc") { whole() } else { rewrite.clone() });
}

/// What is set on each stretch of a text, by name.
fn looks(
    canvas: &Canvas,
    item: &Item,
    spot: &Spot,
    holder: &Xml,
) -> Vec<(&'static str, Range<usize>, String)> {
    let (setting, mut looks) = (Setting::new(canvas, item, holder, spot.cell), Vec::new());
    for paragraph in text::paragraphs(holder).iter().filter(|it| !it.spans.is_empty()) {
        looks.push(("lvl", paragraph.range.clone(), paragraph.level().to_string()));
        looks.push(("algn", paragraph.range.clone(), setting.align(paragraph).to_owned()));
        for span in paragraph.spans.iter().filter(|it| !it.xml.is("br")) {
            let font = setting.font(paragraph, Some(span));
            looks.extend(
                TRAITS
                    .into_iter()
                    .zip(font.traits())
                    .map(|(name, value)| (name, span.range.clone(), value)),
            );
            looks.push((
                "colour",
                span.range.clone(),
                font.own_fill.and_then(dress::fixed).unwrap_or_default().to_owned(),
            ));
        }
    }
    looks
}

fn solid(digits: Option<&str>) -> Xml {
    dress::fill_of(digits.map(|it| Xml::new("a:srgbClr").with("val", it)))
}

/// The fill that the API would have to set, if it can.
fn new_fill(old: Option<&Xml>, new: Option<&Xml>) -> Option<Option<String>> {
    let new = new.filter(|_| old != new)?;
    if new.is("noFill") { Some(None) } else { dress::fixed(new).map(|it| Some(it.to_owned())) }
}

struct Router<'a> {
    now: Canvas,
    wanted: &'a Canvas,
    steps: Vec<Step>,
}

impl Router<'_> {
    fn step(&mut self, item: &Item, cell: Option<(usize, usize)>, act: Act) {
        self.steps.push(Step { path: path(item), cell, act });
    }

    fn take_away(&mut self) -> Option<()> {
        let (old, new) = (self.now.clone(), self.wanted.items());
        let stays = |id: &str| new.iter().any(|it| it.id == id);
        let items = old.items();
        for item in items.iter().filter(|it| !stays(it.id)) {
            let Ok(present) = self.now.item(item.id) else { continue };
            let is_opened = items.iter().any(|it| it.is_within(item.id) && stays(it.id));
            self.steps.push(Step {
                path: path(&present),
                cell: None,
                act: if is_opened { Act::Ungroup } else { Act::Delete },
            });
            if is_opened { self.now.ungroup(item.id).ok()? } else { self.now.discard(item.id) }
        }
        Some(())
    }

    fn add(&mut self, item: &Item) -> Option<()> {
        let (id, frame) = (self.now.free_id(), Frame { rotation: 0.0, ..item.frame });
        (item.id == id.to_string() && item.groups.is_empty() && item.role.is_none())
            .then_some(())?;
        let (shape, act) = match item.kind {
            Kind::TextBox => (fresh::text_box(id, frame), Act::AddTextBox(frame)),
            Kind::Line => (fresh::line(id, frame), Act::AddLine(frame)),
            Kind::Shape => {
                let preset = PRESETS
                    .iter()
                    .position(|it| Some(it.1) == item.xml.attr_at("spPr/prstGeom", "prst"))?;
                (fresh::shape(id, frame, PRESETS[preset].1), Act::AddShape(frame, preset))
            }
            Kind::Table => {
                let [rows, columns] =
                    [Axis::Row, Axis::Column].map(|it| table::sizes(item.xml, it).len());
                let empty = table::new(
                    &Berth { id, frame, role: None },
                    &vec![vec![String::new(); columns]; rows],
                );
                (empty.ok()?, Act::AddTable(frame, rows, columns))
            }
            Kind::Group => {
                let members = Vec::from_iter(
                    self.wanted
                        .items()
                        .iter()
                        .filter(|it| it.path() == [item.id])
                        .map(|it| it.id.to_owned()),
                );
                self.now.group(&members).ok()?;
                self.step(item, None, Act::Group(members));
                return Some(());
            }
            _ => return None,
        };
        self.now.add(shape);
        self.step(item, None, act);
        Some(())
    }

    /// Lines are inserted or deleted where the texts first differ.
    fn lines(&mut self, item: &Item) -> Option<()> {
        for axis in [Axis::Row, Axis::Column] {
            let firsts = |shape: &Xml| {
                let cells = table::cells(shape).filter(|((row, column), _)| {
                    0 == if axis == Axis::Row { *column } else { *row }
                });
                Vec::from_iter(cells.map(|it| text::plain(it.1)))
            };
            let new = firsts(item.xml);
            while let Some(old) =
                Some(firsts(self.now.shape_mut(item.id)?)).filter(|old| old.len() != new.len())
            {
                let (index, inserts) = (
                    old.iter().zip(&new).take_while(|it| it.0 == it.1).count(),
                    old.len() < new.len(),
                );
                table::change(self.now.shape_mut(item.id)?, axis, index, inserts).ok()?;
                self.step(item, None, Act::Line(axis, index, inserts));
            }
        }
        for axis in [Axis::Row, Axis::Column] {
            let sizes = table::sizes(self.now.shape_mut(item.id)?, axis)
                .into_iter()
                .zip(table::sizes(item.xml, axis));
            for (index, (_, size)) in
                sizes.enumerate().filter(|(_, (old, new))| points(*old) != points(*new))
            {
                table::set_size(self.now.shape_mut(item.id)?, axis, index, size);
                self.step(item, None, Act::Size(axis, index, size));
            }
        }
        Some(())
    }

    fn place(&mut self, item: &Item) -> Option<()> {
        let (old, mut new) = (self.now.item(item.id).ok()?.frame, item.frame);
        if old.to_string() == new.to_string() {
            return Some(());
        }
        if item.kind == Kind::Table {
            new = Frame { width: old.width, height: old.height, ..new };
        }
        self.now.place(item.id, new).ok()?;
        self.step(item, None, Act::Place(old, new));
        if points(old.rotation) != points(new.rotation) {
            self.step(item, None, Act::Turn(new.rotation));
        }
        Some(())
    }

    fn dress(&mut self, item: &Item) -> Option<()> {
        let (old, mut acts) = (self.now.item(item.id).ok()?, Vec::new());
        acts.extend((old.name != item.name).then(|| Act::Name(item.name.to_owned())));
        acts.extend(
            (old.alt_text() != item.alt_text()).then(|| Act::AltText(item.alt_text().to_owned())),
        );
        let [was, is] = [old.xml, item.xml].map(|it| it.at("spPr"));
        acts.extend(new_fill(was.and_then(Xml::fill), is.and_then(Xml::fill)).map(Act::Fill));
        let [was, is] = [was, is].map(|it| it?.at("ln"));
        acts.extend(
            is.and_then(|it| it.number("w"))
                .filter(|it| Some(*it) != was.and_then(|it| it.number("w")))
                .map(|it| Act::Weight(it / EMU)),
        );
        acts.extend(new_fill(was.and_then(Xml::fill), is.and_then(Xml::fill)).map(Act::Outline));
        for act in acts {
            let shape = self.now.shape_mut(item.id)?;
            match &act {
                Act::Name(name) => dress::set_label(shape, "name", name),
                Act::AltText(text) => dress::set_label(shape, "descr", text),
                Act::Fill(colour) => dress::set_fill(shape, solid(colour.as_deref())),
                Act::Outline(colour) => dress::set_outline(shape, solid(colour.as_deref())),
                Act::Weight(weight) => dress::set_weight(shape, *weight),
                _ => {}
            }
            self.step(item, None, act);
        }
        Some(())
    }

    /// `item` only lends what the shape inherits, which no step changes.
    fn text(&mut self, item: &Item, spot: &Spot, new: &Xml) -> Option<()> {
        let (mut own, mut acts) = (self.now.holder(spot)?.clone(), Vec::new());
        if own == *new {
            return Some(());
        }
        let (rewrite, words) = (rewrite(&own, new), text::plain(new));
        (!rewrite.before().contains(MARK) && rewrite.after() == words).then_some(())?;
        if !rewrite.is_empty() {
            write(&mut own, &rewrite);
            acts.push(Act::Words(rewrite));
        }
        let [was, is] = [&own, new].map(|it| it.at("tcPr").and_then(Xml::fill));
        if let Some(colour) = new_fill(was, is) {
            dress::set_fill(&mut own, solid(colour.as_deref()));
            acts.push(Act::Fill(colour));
        }
        let anchor = Setting::new(self.wanted, item, new, spot.cell).anchor();
        if anchor != Setting::new(self.wanted, &standing_in(item, &own), &own, spot.cell).anchor() {
            ["t", "ctr", "b"].contains(&anchor).then_some(())?;
            dress::set_anchor(&mut own, anchor);
            acts.push(Act::Anchor(anchor.to_owned()));
        }
        let wanted = looks(self.wanted, item, spot, new);
        // A paragraph's level comes first, as the rest can follow from it.
        for names in [&["lvl"][..], &["algn", "b", "i", "u", "sz", "latin", "colour"]] {
            let had = looks(self.wanted, &standing_in(item, &own), spot, &own);
            for &name in names {
                let mut differing: Vec<(Range<usize>, &str)> = Vec::new();
                for (_, range, value) in wanted.iter().filter(|it| it.0 == name) {
                    for (_, old, _) in had.iter().filter(|it| {
                        it.0 == name
                            && it.2 != *value
                            && it.1.start < range.end
                            && range.start < it.1.end
                    }) {
                        let range = old.start.max(range.start)..old.end.min(range.end);
                        match differing.last_mut().filter(|it| {
                            it.1 == value
                                && words[it.0.end..range.start]
                                    .trim_matches(['\n', '\u{B}'])
                                    .is_empty()
                        }) {
                            Some(last) => last.0.end = range.end,
                            None => differing.push((range, value)),
                        }
                    }
                }
                for (range, value) in differing {
                    let range =
                        Some(range).filter(|it| it.len() < words.len() && spot.cell.is_none());
                    set(&mut own, range.as_ref(), name, value)?;
                    let units = |it: Range<usize>| {
                        (Utf16::len(&words[..it.start]).into(), Utf16::len(&words[it]).into())
                    };
                    acts.push(Act::Text(range.map(units), name, value.to_owned()));
                }
            }
        }
        *self.now.holder_mut(spot)? = own;
        acts.into_iter().for_each(|act| self.step(item, spot.cell, act));
        Some(())
    }
}

/// The item, with another shape in the place of its own.
fn standing_in<'a>(item: &Item<'a>, shape: &'a Xml) -> Item<'a> {
    let mut item = item.clone();
    item.lineage[0] = shape;
    item
}

/// `None` for a value that the API cannot give, such as a font or a colour of the theme.
fn set(holder: &mut Xml, range: Option<&Range<usize>>, name: &str, value: &str) -> Option<()> {
    match (name, value) {
        ("lvl", _) | ("algn", "l" | "ctr" | "r" | "just") => {
            text::format_paragraphs(holder, range, &|it| it.set(name, value))
        }
        ("b" | "i" | "sz", _) | ("u", "none" | "sng") => {
            dress::set_trait(holder, range, name, value)
        }
        ("latin", _) if !value.starts_with('+') => dress::set_trait(holder, range, name, value),
        ("colour", _) if !value.is_empty() => dress::set_colour(holder, range, &solid(Some(value))),
        _ => return None,
    }
    Some(())
}

/// The steps, and the slide after them. `level` is the minor version of PowerPointApi.
pub fn route(now: &Canvas, wanted: &Canvas, level: u8) -> Option<(Vec<Step>, Canvas)> {
    let mut router = Router { now: now.clone(), wanted, steps: Vec::new() };
    if now.layout.key != wanted.layout.key {
        // No other step can follow, as PowerPoint chooses the ids of the placeholders that it adds.
        router.now.apply_layout(&wanted.layout);
        router.steps.push(Step {
            path: Vec::new(),
            cell: None,
            act: Act::Layout(wanted.layout.key.clone()),
        });
    } else {
        router.take_away()?;
        let (items, old) = (wanted.items(), router.now.clone());
        let had = old.items();
        let mut added: Vec<&Item> =
            items.iter().filter(|it| !had.iter().any(|old| old.id == it.id)).collect();
        added.sort_by_key(|it| (it.id.len(), it.id));
        added.into_iter().try_for_each(|it| router.add(it))?;
        let is_same = |item: &Item| {
            had.iter().any(|it| it.id == item.id && it.xml == item.xml && it.frame == item.frame)
        };
        for item in items.iter().filter(|it| !is_same(it)) {
            let had = had.iter().find(|it| it.id == item.id);
            // The API cannot put a table, a chart or a picture into a placeholder.
            had.is_none_or(|it| it.kind == item.kind).then_some(())?;
            // A group is drawn around its members, unless it is moved as one.
            let members = |shape: &Xml| {
                Vec::from_iter(shape.children.iter().filter_map(Frame::of).map(|it| it.to_string()))
            };
            if item.kind == Kind::Table {
                router.lines(item)?;
            }
            if item.kind != Kind::Group
                || had.is_some_and(|it| members(it.xml) == members(item.xml))
            {
                router.place(item)?;
            }
            router.dress(item)?;
            item.spots().iter().try_for_each(|(spot, holder)| router.text(item, spot, holder))?;
        }
        let stack = router.now.stack();
        for (id, from, to) in moves(&stack, &wanted.stack()) {
            router.now.restack(&id, to);
            router.steps.push(Step {
                path: vec![id],
                cell: None,
                act: Act::Restack(from, to, stack.len()),
            });
        }
    }
    let Router { now, steps, .. } = router;
    let is_possible = !steps.is_empty() && steps.iter().all(|it| it.needs() <= level);
    (is_possible && digest(&now, None) == digest(wanted, None)).then_some((steps, now))
}
