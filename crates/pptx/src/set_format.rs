//! Setting the formatting of a shape, a cell or some of their text.

use std::ops::Range;

use deskhand_ooxml::units::EMU_PER_POINT;
use deskhand_ooxml::{Element, Xml};

use super::color_names::fixed_color;
use super::edit_text::{ensure_body, format_paragraphs, format_runs};
use super::palette::Palette;
use super::{Anchor, DrawingXml, SlideXml, TextProperty, chart};

pub fn solid_fill(color: Xml) -> Xml {
    Xml::new("a:solidFill").with_child(color)
}

pub fn no_fill() -> Xml {
    Xml::new("a:noFill")
}

/// The digits of a fill that is one fixed color and nothing else.
pub fn fixed_digits(fill: &Xml) -> Option<&str> {
    let color = fill.child("srgbClr")?;
    if fill.is("solidFill") && color.children.is_empty() { color.attr("val") } else { None }
}

/// The fill that a shape or a cell itself sets.
pub fn own_fill(holder: &Xml) -> Option<&Xml> {
    holder.child("spPr").or(holder.child("tcPr"))?.fill()
}

/// The element in which a shape or a cell has its fill and its outline.
fn ensure_properties(holder: &mut Xml) -> &mut Xml {
    let tag = if holder.is("tc") { "a:tcPr" } else { "p:spPr" };
    holder.ensure(tag)
}

pub fn set_fill(holder: &mut Xml, fill: Xml) {
    holder.remove_attr("useBgFill");
    ensure_properties(holder).put(fill);
}

pub fn set_outline_fill(shape: &mut Xml, fill: Xml) {
    ensure_properties(shape).ensure("a:ln").put(fill);
}

pub fn set_outline_width(shape: &mut Xml, points: f64) {
    ensure_properties(shape).ensure("a:ln").set_attr("w", (points * EMU_PER_POINT).round());
}

pub fn set_anchor(holder: &mut Xml, anchor: &Anchor) {
    let properties = if holder.is("tc") {
        ensure_properties(holder)
    } else {
        ensure_body(holder).ensure("a:bodyPr")
    };
    properties.set_attr("anchor", anchor.as_xml());
}

/// Sets a property in a range of the text, or with `None` in all of it.
pub fn set_text_property(holder: &mut Xml, range: Option<&Range<usize>>, property: &TextProperty) {
    let value = property.xml_value();
    let on_paragraphs = |holder: &mut Xml, name| {
        format_paragraphs(holder, range, &|paragraph| paragraph.set_attr(name, &value));
    };
    let on_runs =
        |holder: &mut Xml, name| format_runs(holder, range, &|run| run.set_attr(name, &value));
    match property {
        TextProperty::Level(_) => on_paragraphs(holder, "lvl"),
        TextProperty::Alignment(_) => on_paragraphs(holder, "algn"),
        TextProperty::Bold(_) => on_runs(holder, "b"),
        TextProperty::Italic(_) => on_runs(holder, "i"),
        TextProperty::Underline(_) => on_runs(holder, "u"),
        TextProperty::Size { .. } => on_runs(holder, "sz"),
        TextProperty::Typeface(name) => {
            let font = Xml::new("a:latin").with_attr("typeface", name);
            format_runs(holder, range, &|run| _ = run.put(font.clone()));
        }
        TextProperty::FixedColor(Some(digits)) => {
            set_text_fill(holder, range, &solid_fill(fixed_color(digits)));
        }
        TextProperty::FixedColor(None) => {}
    }
}

pub fn set_text_fill(holder: &mut Xml, range: Option<&Range<usize>>, fill: &Xml) {
    format_runs(holder, range, &|run| _ = run.put(fill.clone()));
}

pub fn set_name(shape: &mut Xml, name: &str) {
    set_identity_attr(shape, "name", name);
}

pub fn set_alt_text(shape: &mut Xml, text: &str) {
    set_identity_attr(shape, "descr", text);
}

fn set_identity_attr(shape: &mut Xml, name: &str, value: &str) {
    if let Some(identity) = shape.children.first_mut().and_then(|first| first.at_mut("cNvPr")) {
        identity.set_attr(name, value);
    }
}

impl SlideXml {
    /// Drops the fonts that a shape or its chart names, and turns each of their fixed colors into
    /// the nearest of the theme.
    pub fn follow_theme(&mut self, id: &str) {
        // The palette must not borrow the slide while that is changed, so it gets a copy of the
        // map.
        let layout = self.layout.clone();
        let color_maps = self.part.xml.named("clrMapOvr").cloned().collect();
        let page = Xml { children: color_maps, ..Xml::default() };
        let palette = layout.palette().on_page(&page);
        if let Some(shape) = self.shape_mut(id) {
            follow_theme(shape, palette);
        }
        if let Some(chart) = chart::part_mut(self, id) {
            follow_theme(&mut chart.xml, palette);
        }
    }
}

fn follow_theme(element: &mut Xml, palette: Palette) {
    // The colors in a picture's effects are left as they are.
    if element.is("blipFill") {
        return;
    }
    let is_theme_font =
        |font: &Xml| font.attr("typeface").is_some_and(|name| name.starts_with('+'));
    element.children.retain(|child| !child.is("latin") || is_theme_font(child));
    if matches!(element.name(), "srgbClr" | "prstClr" | "scrgbClr" | "sysClr")
        && let Some(color) = palette.color(element)
        && let Some(mut nearest) = palette.nearest_theme_color(color)
    {
        nearest.children.extend(element.named("alpha").cloned());
        *element = nearest;
    }
    for child in &mut element.children {
        follow_theme(child, palette);
    }
}
