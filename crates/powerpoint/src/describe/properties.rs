//! A shape's formatting and a chart's contents, as a list of named properties.
//!
//! The model reads them as lines, and the card compares them before and after a change.

use std::fmt;

use deskhand_base::text::list;
use deskhand_base::text::markers::escape;
use deskhand_ooxml::units::EMU_PER_POINT;
use deskhand_ooxml::{Element, Xml};

use super::quoted_text;
use crate::model::pptx::chart::{self, ChartTitle, ShownChart};
use crate::model::pptx::color_names::fill_name;
use crate::model::pptx::set_format::own_fill;
use crate::model::pptx::table::{self, Axis};
use crate::model::pptx::{
    Alignment, Anchor, DrawingXml, EffectiveFormat, Font, Part, ResolvedShape, ShapeKind, SlideXml,
    Underline, rounded, text,
};

const MAX_DISTINCT_VALUES: usize = 8;
const MAX_LABEL_CHARS: usize = 500;

pub struct Property {
    pub name: PropertyName,
    /// It is empty for what a shape leaves to its layout or its style.
    pub value: String,
}

#[derive(Clone, PartialEq)]
pub enum PropertyName {
    Place,
    Font,
    Alignment,
    Anchor,
    Fill,
    Outline,
    ColumnWidths,
    AltText,
    ChartKind,
    LinkedSource,
    Title(ChartTitle),
    Categories,
    Series { quoted_name: String },
    OtherWords,
    UnreadableData,
    SmartArtText,
}

impl fmt::Display for PropertyName {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Self::Place => "place",
            Self::Font => "font",
            Self::Alignment => "align",
            Self::Anchor => "anchor",
            Self::Fill => "fill",
            Self::Outline => "outline",
            Self::ColumnWidths => "column widths",
            Self::AltText => "alt text",
            Self::ChartKind => "kind",
            Self::LinkedSource => "linked to",
            Self::Title(ChartTitle::Chart) => "title",
            Self::Title(ChartTitle::CategoryAxis) => "category title",
            Self::Title(ChartTitle::ValueAxis) => "value title",
            Self::Categories => "categories",
            Self::Series { quoted_name } => return write!(out, "series {quoted_name}"),
            Self::OtherWords => "other words",
            Self::UnreadableData => "data",
            Self::SmartArtText => "text, which cannot be edited",
        })
    }
}

impl fmt::Display for Property {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}: {}", self.name, self.value)
    }
}

impl Property {
    pub fn new(name: PropertyName, value: String) -> Self {
        Self { name, value }
    }

    /// Whether the value goes without saying.
    pub fn is_default(&self) -> bool {
        let default = match self.name {
            PropertyName::Alignment => alignment_name(&Alignment::Left),
            PropertyName::Anchor => anchor_name(&Anchor::Top),
            _ => "",
        };
        self.value.is_empty() || self.value == default
    }
}

fn alignment_name(alignment: &Alignment) -> &str {
    match alignment {
        Alignment::Left => "left",
        Alignment::Center => "center",
        Alignment::Right => "right",
        Alignment::Justify => "justify",
        Alignment::Other(value) => value,
    }
}

fn anchor_name(anchor: &Anchor) -> &str {
    match anchor {
        Anchor::Top => "top",
        Anchor::Middle => "middle",
        Anchor::Bottom => "bottom",
        Anchor::Other(value) if value == "just" => "justify",
        Anchor::Other(value) => value,
    }
}

/// For example "body 18 bold accent1". A color is named only if the run itself sets it.
fn font_name(font: &Font) -> String {
    let typeface = match font.typeface {
        name if name.starts_with("+mj") => "heading",
        name if name.starts_with("+mn") => "body",
        name => name,
    };
    let mut name = format!("{typeface} {}", font.size);
    if let Some(other) =
        font.script_typeface.filter(|own| !own.starts_with('+') && !["", typeface].contains(own))
    {
        name = format!("{other} and {name}");
    }
    if font.is_bold {
        name += " bold";
    }
    if font.is_italic {
        name += " italic";
    }
    if font.underline != Underline::None {
        name += " underlined";
    }
    if let Some(fill) = font.own_fill {
        name += &format!(" {}", fill_name(fill));
    }
    escape(&name)
}

/// The different values that a property has in a shape, in the order in which they first occur.
#[derive(Default)]
struct DistinctValues {
    values: Vec<String>,
}

impl DistinctValues {
    fn add(&mut self, value: &str) {
        if !self.values.iter().any(|known| known == value) {
            self.values.push(value.to_owned());
        }
    }

    fn named(self, name: PropertyName) -> Property {
        Property::new(name, list(self.values, MAX_DISTINCT_VALUES))
    }
}

pub fn formatting(slide: &SlideXml, shape: &ResolvedShape) -> Vec<Property> {
    let mut fonts = DistinctValues::default();
    let mut alignments = DistinctValues::default();
    let mut anchors = DistinctValues::default();
    let mut fills = DistinctValues::default();
    for holder in shape.holders() {
        let format = EffectiveFormat::new(slide, shape, holder.xml, holder.location.cell);
        let mut paragraphs = text::paragraphs(holder.xml);
        paragraphs.retain(|paragraph| !paragraph.spans.is_empty());
        if !paragraphs.is_empty() {
            anchors.add(anchor_name(&format.anchor()));
        }
        for paragraph in &paragraphs {
            alignments.add(alignment_name(&format.alignment(paragraph)));
            for span in &paragraph.spans {
                fonts.add(&font_name(&format.font(paragraph, Some(span))));
            }
        }
        if let Some(fill) = own_fill(holder.xml) {
            fills.add(&fill_name(fill));
        }
    }
    if let Some(fill) = own_fill(shape.xml) {
        fills.add(&fill_name(fill));
    }
    vec![
        fonts.named(PropertyName::Font),
        alignments.named(PropertyName::Alignment),
        anchors.named(PropertyName::Anchor),
        fills.named(PropertyName::Fill),
        Property::new(PropertyName::Outline, outline(shape.xml)),
        Property::new(PropertyName::ColumnWidths, column_widths(shape)),
        Property::new(PropertyName::AltText, escape(shape.alt_text())),
    ]
}

fn outline(shape: &Xml) -> String {
    let Some(line) = shape.at("spPr/ln") else { return String::new() };
    let width = line.number("w").map(|emu| format!("{} wide", rounded(emu / EMU_PER_POINT)));
    list(line.fill().map(fill_name).into_iter().chain(width), usize::MAX)
}

fn column_widths(shape: &ResolvedShape) -> String {
    if shape.kind != ShapeKind::Table {
        return String::new();
    }
    let widths = table::sizes(shape.xml, Axis::Column).into_iter();
    list(widths.map(|width| rounded(width).to_string()), table::MAX_ROWS_OR_COLUMNS)
}

/// A chart's titles and data, or the words of SmartArt. Other shapes have none.
pub fn contents(slide: &SlideXml, shape: &ResolvedShape) -> Vec<Property> {
    let is_chart = shape.kind == ShapeKind::Chart;
    if is_chart && let Some(part) = chart::part(slide, shape.xml) {
        chart_contents(part)
    } else if let Some(text) = smart_art_text(slide, shape.xml) {
        vec![Property::new(PropertyName::SmartArtText, text)]
    } else if is_chart {
        let reason = "cannot be read for this kind of chart".to_owned();
        vec![Property::new(PropertyName::UnreadableData, reason)]
    } else {
        Vec::new()
    }
}

fn smart_art_text(slide: &SlideXml, shape: &Xml) -> Option<String> {
    Some(quoted_list(&slide.smart_art(shape)?))
}

fn quoted_list(texts: &[String]) -> String {
    list(texts.iter().map(|text| quoted_text(text, MAX_LABEL_CHARS)), usize::MAX)
}

fn number_list(values: &[String]) -> String {
    let show = |value: &String| value.parse().map_or("null".to_owned(), |it: f64| it.to_string());
    list(values.iter().map(show), usize::MAX)
}

fn chart_contents(part: &Part) -> Vec<Property> {
    let mut properties = Vec::new();
    let mut add = |name, value: String| {
        if !value.is_empty() {
            properties.push(Property::new(name, value));
        }
    };
    add(PropertyName::ChartKind, chart::plot_kinds(&part.xml).join(" and "));
    add(PropertyName::LinkedSource, escape(chart::linked_source(part).unwrap_or_default()));
    for which in ChartTitle::ALL {
        add(PropertyName::Title(which), escape(&chart::title(&part.xml, which)));
    }
    let ShownChart { categories, series, other_words } = chart::shown(&part.xml);
    add(PropertyName::Categories, quoted_list(&categories));
    for series in series {
        let mut parts = vec![number_list(&series.values)];
        parts.extend(
            series.own_categories.map(|own| format!("at its own x: {}", quoted_list(&own))),
        );
        parts.extend(series.bubble_sizes.map(|sizes| format!("sizes: {}", number_list(&sizes))));
        parts.extend(series.number_format.map(|code| format!("shown as {}", escape(&code))));
        let quoted_name = quoted_text(&series.name, MAX_LABEL_CHARS);
        add(PropertyName::Series { quoted_name }, parts.join("; "));
    }
    add(PropertyName::OtherWords, quoted_list(&other_words));
    properties
}
