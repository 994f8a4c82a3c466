//! What a reset, a style or a setting makes of a paragraph's formatting.

use std::ops::Range;

use crate::model::{Format, ParagraphFormatting, Property, Styles, heading_level};

/// Whether a writer means something by it, so that a reset keeps it.
fn is_emphasis(property: Property) -> bool {
    matches!(
        property,
        Property::Bold
            | Property::Italic
            | Property::Underline
            | Property::Strike
            | Property::Script
            | Property::Highlight
            | Property::Hidden
            | Property::Xml("u" | "caps" | "smallCaps" | "dstrike")
    )
}

/// Whether it says where the paragraph stands, so that a reset and a new style keep it.
fn is_placement(property: Property) -> bool {
    matches!(property, Property::NUMBERING | Property::Xml("bidi" | "framePr" | "pageBreakBefore"))
}

/// What the API cannot set of the same element, such as a color's link to the theme. It goes when
/// the property is set.
fn unsettable_rest(property: Property) -> Option<Property<'static>> {
    match property {
        Property::Color => Some(Property::Xml("color")),
        Property::Highlight => Some(Property::Xml("highlight")),
        Property::Strike => Some(Property::Xml("strike")),
        Property::Underline => Some(Property::Xml("u")),
        _ => None,
    }
}

/// Takes direct formatting away from a part of the text, and keeps emphasis.
pub fn reset_text(formatting: &mut ParagraphFormatting, part: Range<usize>) {
    formatting.format_range(part, &|format| {
        // Arabic and Hebrew text has its bold and its italics in elements of their own.
        let is_complex = format.has(Property::RIGHT_TO_LEFT) || format.has(Property::Xml("cs"));
        format.retain(|property| {
            property.survives_reset()
                || is_emphasis(property)
                || (is_complex && matches!(property, Property::Xml("bCs" | "iCs")))
        });
    });
}

/// Takes direct paragraph formatting away. A list item keeps its indents.
pub fn reset_paragraph(formatting: &mut ParagraphFormatting) {
    let is_item = formatting.has_own_list() && formatting.list_item.is_some();
    formatting.direct.retain(|property| {
        property.survives_reset() || is_placement(property) || (is_item && property.is_indent())
    });
}

/// As in Word, a new style replaces the paragraph's own formatting. A heading also sheds the
/// formatting that made it look like one.
pub fn apply_style(formatting: &mut ParagraphFormatting, style: &str) {
    if heading_level(style).is_some() || ["Title", "Subtitle", "Caption"].contains(&style) {
        let mut shed = formatting.common_format();
        shed.retain(|property| !property.survives_reset() && property != Property::Hidden);
        formatting.format_range(0..formatting.text.len(), &|format| {
            format.retain(|property| !shed.has(property))
        });
    }
    if formatting.style.eq_ignore_ascii_case(style) {
        return;
    }
    formatting.style = style.to_owned();
    if !formatting.has_own_list() {
        formatting.list_item = None;
    }
    reset_paragraph(formatting);
}

/// Sets properties of the paragraph, and of some parts of its text.
pub fn apply_settings(
    formatting: &mut ParagraphFormatting,
    styles: &Styles,
    parts: &[Range<usize>],
    settings: &Format,
) {
    let style = formatting.style.clone();
    for setting in settings.iter() {
        let property = setting.property();
        if property.is_of_paragraph() {
            formatting.direct.set(setting.clone());
            continue;
        }
        for part in parts {
            formatting.format_range(part.clone(), &|format| {
                if let Some(rest) = unsettable_rest(property) {
                    format.remove(rest);
                }
                // Word writes a switch only where the style differs.
                if !property.is_always_direct()
                    && styles.inherited(&style, format, property) == *setting
                {
                    format.remove(property);
                } else {
                    format.set(setting.clone());
                }
            });
        }
    }
}
