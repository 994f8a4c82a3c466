//! Setting the formatting of a shape, a cell or some of their text.

use std::ops::Range;

use deskhand_base::text::emphasis::{Effect, Switch};
use deskhand_ooxml::symbols::SymbolFont;
use deskhand_ooxml::units::EMU_PER_POINT;
use deskhand_ooxml::{Element, Xml};

use super::color_names::fixed_color;
use super::edit_text::{ensure_body, format_paragraphs, format_runs};
use super::palette::Palette;
use super::text::{self, Span};
use super::text_property::FontScript;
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

/// A run has one font for Latin letters, one for East Asian scripts and one for complex scripts such
/// as Arabic. It gets the last two if its text needs them. A font of symbols stays, since another
/// would draw other characters.
pub fn set_font(holder: &mut Xml, range: Option<&Range<usize>>, name: &str) {
    let has_symbols = |span: &Span| span.xml.at("rPr/latin").is_some_and(is_symbol_font);
    if text::spans(holder).any(|span| has_symbols(&span)) {
        let font = Xml::new("a:latin").with_attr("typeface", name);
        change_spans(holder, range, &|span| !has_symbols(span), &|run| _ = run.put(font.clone()));
    } else {
        set_text_property(holder, range, &TextProperty::Typeface(name.to_owned()));
    }
    for script in [FontScript::EastAsian, FontScript::Complex] {
        let slot = script.element();
        let name = match name.strip_suffix("-lt").filter(|_| name.starts_with('+')) {
            Some(of_theme) => format!("{of_theme}-{slot}"),
            None => name.to_owned(),
        };
        let font = Xml::new(&format!("a:{slot}")).with_attr("typeface", name);
        change_spans(holder, range, &|span| script.is_in(&span.text), &|run| {
            _ = run.put(font.clone())
        });
    }
}

pub(crate) fn is_symbol_font(font: &Xml) -> bool {
    font.attr("typeface").and_then(SymbolFont::named).is_some()
}

pub fn switch_effect(holder: &mut Xml, effect: Effect, Switch { range, is_on }: &Switch) {
    let differs = |span: &Span| span.has(effect) != *is_on;
    change_spans(holder, Some(range), &differs, &|run| set_effect(run, effect, *is_on));
}

/// `run` is the `rPr` of a run.
pub(crate) fn set_effect(run: &mut Xml, effect: Effect, is_on: bool) {
    let (name, value) = match effect {
        Effect::Raised => ("baseline", "30000"),
        Effect::Lowered => ("baseline", "-25000"),
        Effect::Struck => ("strike", "sngStrike"),
    };
    if is_on { run.set_attr(name, value) } else { run.remove_attr(name) }
}

/// Changes the part that each of the wanted spans has in a range.
fn change_spans(
    holder: &mut Xml,
    range: Option<&Range<usize>>,
    is_wanted: &dyn Fn(&Span) -> bool,
    change: &dyn Fn(&mut Xml),
) {
    let Range { start, end } = range.cloned().unwrap_or(0..usize::MAX);
    let spans = text::spans(holder).filter(|span| is_wanted(span));
    let parts =
        Vec::from_iter(spans.map(|span| span.range.start.max(start)..span.range.end.min(end)));
    for part in parts.iter().filter(|part| !part.is_empty()) {
        format_runs(holder, Some(part), change);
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
    element.children.retain(|child| {
        !matches!(child.name(), "latin" | "ea" | "cs")
            || is_theme_font(child)
            || is_symbol_font(child)
    });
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
