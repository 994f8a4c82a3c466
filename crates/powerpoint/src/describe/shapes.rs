//! Shapes, cells and notes in words.

use deskhand_base::text::clip;
use deskhand_ooxml::Element;

use super::deck::hidden_suffix;
use super::{properties, quoted_lines, quoted_name, quoted_text};
use crate::model::pptx::extras::Comment;
use crate::model::pptx::table::{self, Cell};
use crate::model::pptx::{
    EffectiveFormat, NOTES_ID, ResolvedShape, ShapeKind, SlideXml, TextLocation, markup, text,
};
use deskhand_base::text::markers::escape;

pub const NO_NOTES: &str = "It has no notes.";

#[derive(Clone, Copy, PartialEq)]
pub enum Detail {
    /// The kind, the place and the text.
    Brief,
    /// Also the formatting, and the data of a chart.
    Full,
}

/// For example "shape 4 “Title 3”".
pub fn mention(shape: &ResolvedShape) -> String {
    format!("shape {} {}", shape.id, quoted_name(shape.name))
}

/// For example "shape 4, row 1, column 2".
pub fn location_name(location: &TextLocation) -> String {
    if location.is_notes() {
        return NOTES_ID.to_owned();
    }
    format!("shape {}{}", location.shape_id, cell_suffix(location))
}

/// For example ", row 1, column 2", or nothing outside a table.
pub fn cell_suffix(location: &TextLocation) -> String {
    let suffix =
        location.cell.map(|cell| format!(", row {}, column {}", cell.row + 1, cell.column + 1));
    suffix.unwrap_or_default()
}

pub fn kind_name(kind: ShapeKind) -> &'static str {
    match kind {
        ShapeKind::Shape => "Shape",
        ShapeKind::TextBox => "TextBox",
        ShapeKind::Line => "Line",
        ShapeKind::Picture => "Picture",
        ShapeKind::Media => "Media",
        ShapeKind::Group => "Group",
        ShapeKind::Table => "Table",
        ShapeKind::Chart => "Chart",
        ShapeKind::SmartArt => "SmartArt",
        ShapeKind::Object => "Object",
    }
}

/// For example "Title", or "Chart in a Content". `None` for a shape that is no placeholder.
pub fn placeholder_kind(shape: &ResolvedShape) -> Option<String> {
    let purpose = match shape.placeholder_type? {
        "title" | "ctrTitle" => "Title",
        "subTitle" => "Subtitle",
        "body" => "Body",
        "dt" => "Date",
        "ftr" => "Footer",
        "hdr" => "Header",
        "sldNum" => "Slide number",
        "chart" => "Chart",
        "tbl" => "Table",
        "pic" | "clipArt" => "Picture",
        "dgm" => "SmartArt",
        "media" => "Media",
        _ => "Content",
    };
    Some(match shape.kind {
        ShapeKind::Shape | ShapeKind::TextBox => purpose.to_owned(),
        kind => format!("{} in a {purpose}", kind_name(kind)),
    })
}

/// For example "Title placeholder", "Shape (ellipse)" or "Picture".
pub fn full_kind(shape: &ResolvedShape) -> String {
    if let Some(kind) = placeholder_kind(shape) {
        return format!("{kind} placeholder");
    }
    match (shape.kind, shape.xml.attr_at("spPr/prstGeom", "prst")) {
        (ShapeKind::Shape, Some(preset)) => format!("Shape ({preset})"),
        (kind, _) => kind_name(kind).to_owned(),
    }
}

/// A shape's line, and then one for each row of a table and for each further detail. `max_chars`
/// limits each text in them.
pub fn lines(
    slide: &SlideXml,
    shape: &ResolvedShape,
    detail: Detail,
    max_chars: usize,
) -> Vec<String> {
    let mut head = format!("Shape {} {}, {}", shape.id, quoted_name(shape.name), full_kind(shape));
    if let Some(group) = shape.group_ids().last() {
        head += &format!(" in group {group}");
    }
    head += &format!(", {}{}", shape.frame, hidden_suffix(shape.is_hidden));
    let mut lines = match shape.kind {
        ShapeKind::Shape | ShapeKind::TextBox => {
            vec![format!(
                "{head}: {}",
                quoted_words(&EffectiveFormat::of_shape(slide, shape), max_chars)
            )]
        }
        ShapeKind::Table => [vec![head + ":"], row_lines(slide, shape, max_chars)].concat(),
        _ => vec![head],
    };
    if detail == Detail::Full {
        for property in properties::contents(slide, shape) {
            lines.push(clip(&format!("  {property}"), max_chars));
        }
        let formatting = properties::formatting(slide, shape);
        let notable = formatting.iter().filter(|property| !property.is_default());
        let notable: Vec<String> = notable.map(ToString::to_string).collect();
        if !notable.is_empty() {
            lines.push(clip(&format!("  {}", notable.join("; ")), max_chars));
        }
    }
    lines
}

fn row_lines(slide: &SlideXml, table: &ResolvedShape, max_chars: usize) -> Vec<String> {
    let cell_text = |cell: &Cell| {
        if table::is_covered(cell.xml) {
            "merged".to_owned()
        } else {
            quoted_words(&EffectiveFormat::new(slide, table, cell.xml, Some(cell.index)), max_chars)
        }
    };
    let cells: Vec<Cell> = table::cells(table.xml).collect();
    let rows = cells.chunk_by(|one, next| one.index.row == next.index.row);
    let lines = rows.zip(1..).map(|(row, number)| {
        format!("  row {number}: {}", row.iter().map(cell_text).collect::<Vec<_>>().join(" | "))
    });
    lines.collect()
}

fn quoted_words(format: &EffectiveFormat, max_chars: usize) -> String {
    quoted_lines(&markup::numbered(markup::read_effects(format.holder), format), max_chars)
}

/// `None` if the slide has no notes.
pub fn notes(slide: &SlideXml, max_chars: usize) -> Option<String> {
    let notes = slide.holder(&TextLocation::notes()).filter(|own| !text::plain(own).is_empty())?;
    Some(format!("Notes: {}", quoted_lines(&markup::read_effects(notes), max_chars)))
}

/// A line for each comment and reply. No tool changes them.
pub fn comments(slide: &SlideXml) -> impl Iterator<Item = String> {
    let line = |comment: Comment| {
        format!("{}: {}", escape(&comment.heading()), quoted_text(&comment.text, usize::MAX))
    };
    slide.comments().into_iter().map(line)
}

/// `None` if the layout and the master show no words of their own on the slide.
pub fn inherited_words(slide: &SlideXml) -> Option<String> {
    let words = Some(slide.inherited_words()).filter(|words| !words.is_empty())?;
    Some(format!("From its layout: {}", quoted_text(&words.join("\n"), usize::MAX)))
}
