//! What a reset, a style or a setting makes of a paragraph's formatting.

use std::ops::Range;

use deskhand_ooxml::symbols::SymbolFont;

use crate::model::{Format, ParagraphFormatting, Property, Setting, Styles, heading_level};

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

/// Takes away what Word drops when the property is set, although the API cannot set it again. For
/// example, a color loses its link to the theme.
pub(super) fn drop_unsettable_rest(format: &mut Format, property: Property) {
    let (element, attributes): (&str, &[&str]) = match property {
        Property::Color => ("color", &[]),
        Property::Highlight => ("highlight", &[]),
        Property::Strike => ("strike", &[]),
        Property::Underline => ("u", &[]),
        Property::Font => ("rFonts", &["asciiTheme", "hAnsi", "hAnsiTheme"]),
        Property::LineSpacing => ("spacing", &["lineRule"]),
        Property::SpaceAfter => ("spacing", &["afterAutospacing"]),
        Property::SpaceBefore => ("spacing", &["beforeAutospacing"]),
        _ => return,
    };
    let Some(Setting::Xml { element, fingerprint }) = format.remove(Property::Xml(element)) else {
        return;
    };
    let stays = |pair: &&str| {
        !attributes.is_empty() && !attributes.contains(&pair.split('=').next().unwrap_or_default())
    };
    let fingerprint: String = fingerprint.split_inclusive(';').filter(stays).collect();
    if !fingerprint.is_empty() {
        format.set(Setting::Xml { element, fingerprint });
    }
}

/// Takes direct formatting away from a part of the text, and keeps emphasis.
pub fn reset_text(formatting: &mut ParagraphFormatting, part: Range<usize>) {
    formatting.format_range(part, &|format| {
        // Arabic and Hebrew text has its bold and its italics in elements of their own.
        let is_complex = format.has(Property::RIGHT_TO_LEFT) || format.has(Property::Xml("cs"));
        let has_symbols = has_symbol_font(format);
        format.retain(|property| {
            property.survives_reset()
                || (has_symbols && matches!(property, Property::Font | Property::Xml("rFonts")))
                || is_emphasis(property)
                || (is_complex && matches!(property, Property::Xml("bCs" | "iCs")))
        });
    });
}

/// Such a font has to stay, since another would draw other characters.
fn has_symbol_font(format: &Format) -> bool {
    format.text(Property::Font).and_then(SymbolFont::named).is_some()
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
            drop_unsettable_rest(&mut formatting.direct, property);
            formatting.direct.set(setting.clone());
            continue;
        }
        for part in parts {
            formatting.format_range(part.clone(), &|format| {
                if property == Property::Font && has_symbol_font(format) {
                    return;
                }
                drop_unsettable_rest(format, property);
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
