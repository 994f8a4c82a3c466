//! Setting the formatting of a shape, a cell or some of their text.

use std::ops::Range;

use super::colour::Palette;
use super::{Canvas, EMU, Xml, text};

/// What of a font the API can set besides a fixed colour.
pub const TRAITS: [&str; 5] = ["b", "i", "u", "sz", "latin"];

/// Of nothing, if there is no colour.
pub fn fill_of(colour: Option<Xml>) -> Xml {
    colour.map_or(Xml::new("a:noFill"), |it| Xml::new("a:solidFill").holding(it))
}

/// The digits of a fill that is one fixed colour and nothing else.
pub fn fixed(fill: &Xml) -> Option<&str> {
    fill.at("srgbClr").filter(|it| fill.is("solidFill") && it.children.is_empty())?.attr("val")
}

/// Where a shape or a cell has its fill and its outline.
pub fn properties(holder: &Xml) -> Option<&Xml> {
    holder.at("spPr").or(holder.at("tcPr"))
}

fn properties_mut(holder: &mut Xml) -> &mut Xml {
    holder.ensure(if holder.is("tc") { "a:tcPr" } else { "p:spPr" })
}

pub fn set_fill(holder: &mut Xml, fill: Xml) {
    holder.unset("useBgFill");
    properties_mut(holder).put(fill);
}

pub fn set_outline(shape: &mut Xml, fill: Xml) {
    properties_mut(shape).ensure("a:ln").put(fill);
}

pub fn set_weight(shape: &mut Xml, points: f64) {
    properties_mut(shape).ensure("a:ln").set("w", (points * EMU).round());
}

pub fn set_anchor(holder: &mut Xml, anchor: &str) {
    let owner = if holder.is("tc") {
        properties_mut(holder)
    } else {
        text::body_mut(holder).ensure("a:bodyPr")
    };
    owner.set("anchor", anchor);
}

/// `which` is one of [`TRAITS`].
pub fn set_trait(holder: &mut Xml, range: Option<&Range<usize>>, which: &str, value: &str) {
    text::format_runs(holder, range, &|look| match which {
        "latin" => _ = look.put(Xml::new("a:latin").with("typeface", value)),
        _ => look.set(which, value),
    });
}

pub fn set_colour(holder: &mut Xml, range: Option<&Range<usize>>, fill: &Xml) {
    text::format_runs(holder, range, &|look| _ = look.put(fill.clone()));
}

/// A shape's `name`, or its alt text as `descr`.
pub fn set_label(shape: &mut Xml, name: &str, value: &str) {
    shape
        .children
        .iter_mut()
        .take(1)
        .filter_map(|it| it.at_mut("cNvPr"))
        .for_each(|it| it.set(name, value));
}

fn follow_theme(xml: &mut Xml, palette: Palette) {
    if xml.is("blipFill") {
        return;
    }
    let is_own_font =
        |it: &Xml| it.is("latin") && !it.attr("typeface").is_some_and(|it| it.starts_with('+'));
    xml.children.retain(|it| !is_own_font(it));
    if matches!(xml.name(), "srgbClr" | "prstClr" | "scrgbClr" | "sysClr")
        && let Some(mut nearest) = palette.colour(xml, None).and_then(|it| palette.nearest(it))
    {
        nearest.children.extend(xml.named("alpha").cloned());
        *xml = nearest;
    }
    xml.children.iter_mut().for_each(|it| follow_theme(it, palette));
}

impl Canvas {
    /// Drops the fonts that a shape or its chart names, and gives each fixed colour the nearest of the theme.
    pub fn follow_theme(&mut self, id: &str) {
        let (layout, map) =
            (self.layout.clone(), self.part.xml.named("clrMapOvr").cloned().collect());
        let part =
            super::Part { xml: Xml { children: map, ..Xml::default() }, ..Default::default() };
        let like = Self { part, layout };
        self.shape_mut(id).into_iter().for_each(|it| follow_theme(it, like.palette()));
        super::chart::part_mut(self, id)
            .into_iter()
            .for_each(|it| follow_theme(&mut it.xml, like.palette()));
    }
}
