//! An estimate of the room that text takes. No font is at hand, so letters have the widths of a
//! usual one.

use deskhand_base::text::LINE_BREAK;
use deskhand_ooxml::units::{CENTIPOINTS_PER_POINT, EMU_PER_POINT, HUNDRED_PERCENT};
use deskhand_ooxml::{Element, Xml};

use crate::model::pptx::text::{self, Paragraph};
use crate::model::pptx::{Alignment, Anchor, EffectiveFormat, Frame};

/// The height of a line, as a multiple of the font's size.
const LINE_HEIGHT: f64 = 1.2;
const BOLD_WIDTH_FACTOR: f64 = 1.05;
const DEFAULT_SIDE_MARGIN_POINTS: f64 = 7.2;
const DEFAULT_END_MARGIN_POINTS: f64 = 3.6;

#[derive(Clone, Copy)]
pub(super) enum Autofit {
    None,
    ShrinkText,
    ResizeShape,
}

pub(super) struct TextExtent {
    /// The box around the text, on the slide.
    pub frame: Frame,
    /// The factor by which PowerPoint has shrunk the letters.
    pub font_scale: f64,
    /// The height that the text takes, with its margins.
    pub needed_height: f64,
    pub available_height: f64,
    pub last_line_height: f64,
    pub autofit: Autofit,
}

/// The settings of a text body or a cell that decide where its text goes.
struct Body {
    left: f64,
    top: f64,
    right: f64,
    bottom: f64,
    /// The turn of vertical text, in degrees.
    rotation: Option<f64>,
    columns: f64,
    wraps: bool,
    autofit: Autofit,
    font_scale: f64,
    /// The share by which PowerPoint has tightened the lines.
    line_reduction: f64,
}

impl Body {
    /// `elements` are nearest first.
    fn read(elements: &[&Xml]) -> Self {
        let attr = |name| elements.iter().find_map(|element| element.attr(name));
        // A shape and a cell have different names for their margins.
        let margin = |of_shape, of_cell, default| {
            let emu = elements.iter().find_map(|own| own.number(of_shape).or(own.number(of_cell)));
            emu.map_or(default, |emu| emu / EMU_PER_POINT)
        };
        let mut children = elements.iter().flat_map(|element| &element.children);
        let autofit =
            children.find(|own| matches!(own.name(), "noAutofit" | "normAutofit" | "spAutoFit"));
        let share = |name| Some(autofit?.number(name)? / HUNDRED_PERCENT);
        let columns: Option<f64> = attr("numCol").and_then(|columns| columns.parse().ok());
        Self {
            left: margin("lIns", "marL", DEFAULT_SIDE_MARGIN_POINTS),
            top: margin("tIns", "marT", DEFAULT_END_MARGIN_POINTS),
            right: margin("rIns", "marR", DEFAULT_SIDE_MARGIN_POINTS),
            bottom: margin("bIns", "marB", DEFAULT_END_MARGIN_POINTS),
            rotation: match attr("vert") {
                None | Some("horz") => None,
                Some("vert270") => Some(270.0),
                Some(_) => Some(90.0),
            },
            columns: columns.unwrap_or(1.0).max(1.0),
            wraps: attr("wrap") != Some("none"),
            autofit: match autofit.map(Element::name) {
                Some("normAutofit") => Autofit::ShrinkText,
                Some("spAutoFit") => Autofit::ResizeShape,
                _ => Autofit::None,
            },
            font_scale: share("fontScale").unwrap_or(1.0),
            line_reduction: share("lnSpcReduction").unwrap_or(0.0),
        }
    }

    /// The shape's frame as the text sees it. For vertical text, it is turned on its side.
    fn text_frame(&self, frame: Frame) -> Frame {
        let Some(rotation) = self.rotation else { return frame };
        let shift = (frame.width - frame.height) / 2.0;
        let turned = Frame { rotation, ..Frame::new(shift, -shift, frame.height, frame.width) };
        frame.place_inside(turned)
    }
}

impl TextExtent {
    /// `None` if there is no text. Empty paragraphs at the end take no room.
    pub fn estimate(format: &EffectiveFormat, frame: Frame) -> Option<Self> {
        let mut paragraphs = text::paragraphs(format.holder);
        let has_text = |paragraph: &Paragraph| paragraph.spans.iter().any(|span| !span.is_blank());
        let last = paragraphs.iter().rposition(has_text)?;
        paragraphs.truncate(last + 1);
        let body = Body::read(&format.body_properties());
        let frame = body.text_frame(frame);
        let inner_width = frame.width - body.left - body.right;

        let mut height = 0.0;
        let mut line_height = 0.0;
        let mut left = f64::MAX;
        let mut right = f64::MIN;
        for (index, paragraph) in paragraphs.iter().enumerate() {
            let properties = format.paragraph_properties(paragraph);
            let indent = properties.iter().find_map(|own| own.number("marL")).unwrap_or(0.0);
            let indent = indent / EMU_PER_POINT;
            let max_width = if body.wraps { inner_width / body.columns - indent } else { f64::MAX };
            let lines = wrap(format, paragraph, body.font_scale, max_width);
            let spacing = |name, reduction| spacing(&properties, name, lines.font_size, reduction);

            let single = lines.font_size * LINE_HEIGHT * (1.0 - body.line_reduction);
            line_height = spacing("lnSpc", body.line_reduction).unwrap_or(single);
            let space_before = if index > 0 { spacing("spcBef", 0.0) } else { None };
            height += lines.count * line_height + space_before.unwrap_or(0.0);
            if index < last {
                height += spacing("spcAft", 0.0).unwrap_or(0.0);
            }

            let width = if body.columns > 1.0 { inner_width } else { lines.widest + indent };
            let start = (inner_width - width) * share_to_the_left(&format.alignment(paragraph));
            left = left.min(start);
            right = right.max(start + width);
        }
        height /= body.columns;
        let spare_height = frame.height - body.top - body.bottom - height;
        let top = body.top + spare_height * share_above(&format.anchor());
        Some(Self {
            frame: frame.place_inside(Frame::new(body.left + left, top, right - left, height)),
            font_scale: body.font_scale,
            needed_height: height + body.top + body.bottom,
            available_height: frame.height,
            last_line_height: line_height,
            autofit: body.autofit,
        })
    }
}

/// A spacing of a paragraph in points. The file gives it in points, or as a share of a line.
fn spacing(properties: &[&Xml], name: &str, font_size: f64, reduction: f64) -> Option<f64> {
    let amount = properties.iter().find_map(|own| own.child(name))?.children.first()?;
    let value = amount.number("val")?;
    Some(if amount.is("spcPts") {
        value / CENTIPOINTS_PER_POINT
    } else {
        (value / HUNDRED_PERCENT - reduction) * font_size * LINE_HEIGHT
    })
}

/// How much of the spare width lies to the left of the text.
fn share_to_the_left(alignment: &Alignment) -> f64 {
    match alignment {
        Alignment::Center => 0.5,
        Alignment::Right => 1.0,
        _ => 0.0,
    }
}

/// How much of the spare height lies above the text.
fn share_above(anchor: &Anchor) -> f64 {
    match anchor {
        Anchor::Middle => 0.5,
        Anchor::Bottom => 1.0,
        _ => 0.0,
    }
}

/// The width of a letter, as a share of the font's size.
fn advance(letter: char) -> f64 {
    match letter {
        ' ' | 'i' | 'j' | 'l' | 'I' | '.' | ',' | ':' | ';' | '\'' | '’' | '!' | '|' => 0.25,
        'f' | 'r' | 't' | '-' | '(' | ')' | '/' => 0.33,
        'm' | 'w' | 'M' | 'W' | '%' | '@' | '—' => 0.8,
        '\t' => 2.0,
        // Combining accents, invisible marks and variation selectors have no width.
        '\u{300}'..='\u{36F}' | '\u{200B}'..='\u{200F}' | '\u{FE00}'..='\u{FE0F}' => 0.0,
        _ if is_full_width(letter) => 1.0,
        _ if letter.is_uppercase() => 0.62,
        _ => 0.52,
    }
}

/// East Asian characters and emoji are square, and a line can break after any of them.
fn is_full_width(letter: char) -> bool {
    letter >= '\u{2E80}'
}

/// The lines of one paragraph.
struct Lines {
    count: f64,
    widest: f64,
    /// The size of the largest letters.
    font_size: f64,
}

fn wrap<'a>(
    format: &EffectiveFormat<'a>,
    paragraph: &Paragraph<'a>,
    font_scale: f64,
    max_width: f64,
) -> Lines {
    let mut lines = Lines { count: 1.0, widest: 0.0, font_size: 0.0 };
    let mut line_width = 0.0;
    let mut word_width = 0.0;
    for span in &paragraph.spans {
        let font = format.font(paragraph, Some(span));
        let size = font.size * font_scale;
        let weight = if font.is_bold { BOLD_WIDTH_FACTOR } else { 1.0 };
        lines.font_size = lines.font_size.max(size);
        for letter in span.text.chars() {
            if letter == LINE_BREAK {
                lines.count += 1.0;
                line_width = 0.0;
                word_width = 0.0;
                continue;
            }
            let width = advance(letter) * size * weight;
            if line_width + width > max_width && line_width > 0.0 && letter != ' ' {
                // The unfinished word moves to the next line, unless it fills this one.
                if word_width >= line_width {
                    word_width = 0.0;
                }
                lines.count += 1.0;
                line_width = word_width;
            }
            line_width += width;
            let ends_word = matches!(letter, ' ' | '-') || is_full_width(letter);
            word_width = if ends_word { 0.0 } else { word_width + width };
            lines.widest = lines.widest.max(line_width.min(max_width));
        }
    }
    if lines.font_size <= 0.0 {
        lines.font_size = format.font(paragraph, None).size * font_scale;
    }
    lines
}
