//! From a [`Setting`] to the call of the API that writes it. Each function passes over the settings
//! that its object does not have.

use serde_json::Value;

use crate::apply::styles::built_in_style;
use crate::bindings::{self, Font, ParagraphFormat, UnderlineType};
use crate::model::{Alignment, Format, HIGHLIGHTS, Script, Setting};

pub fn set_on_range(range: &bindings::Range, settings: &Format) {
    for setting in settings.iter() {
        match setting {
            Setting::CharacterStyle(name) => match built_in_style(name) {
                Some(built_in) => range.set_style_built_in(built_in),
                None => range.set_style(name),
            },
            _ => set_on_font(&range.font(), setting),
        }
    }
}

pub fn set_on_font(font: &Font, setting: &Setting) {
    match setting {
        Setting::Bold(is_on) => font.set_bold(*is_on),
        Setting::Italic(is_on) => font.set_italic(*is_on),
        Setting::Strike(is_on) => font.set_strike_through(*is_on),
        Setting::Hidden(is_on) => font.set_hidden(*is_on),
        Setting::Underline(true) => font.set_underline(UnderlineType::Single),
        Setting::Underline(false) => font.set_underline(UnderlineType::None),
        Setting::Script(Script::Subscript) => font.set_subscript(true),
        Setting::Script(script) => {
            font.set_subscript(false);
            font.set_superscript(*script == Script::Superscript);
        }
        Setting::Font(name) => font.set_name(name),
        Setting::Size(points) => font.set_size(points.value),
        Setting::Color(color) => font.set_color(color),
        Setting::Highlight(name) => {
            let highlight = HIGHLIGHTS.iter().find(|known| Some(known.name) == name.as_deref());
            font.set_highlight_color(highlight.map_or(Value::Null, |known| known.color.into()));
        }
        Setting::Alignment(_)
        | Setting::BasedOn(_)
        | Setting::CharacterStyle(_)
        | Setting::FirstLineIndent(_)
        | Setting::LeftIndent(_)
        | Setting::LineSpacing(_)
        | Setting::RightIndent(_)
        | Setting::SpaceAfter(_)
        | Setting::SpaceBefore(_)
        | Setting::Xml { .. } => {}
    }
}

fn office_alignment(alignment: Alignment) -> bindings::Alignment {
    match alignment {
        Alignment::Left => bindings::Alignment::Left,
        Alignment::Center => bindings::Alignment::Centered,
        Alignment::Right => bindings::Alignment::Right,
        Alignment::Justify => bindings::Alignment::Justified,
    }
}

/// A paragraph and a style's paragraph format have the same setters, but no class in common.
macro_rules! paragraph_setter {
    ($name:ident, $class:ty) => {
        pub fn $name(target: &$class, setting: &Setting) {
            match *setting {
                Setting::Alignment(alignment) => target.set_alignment(office_alignment(alignment)),
                Setting::LeftIndent(points) => target.set_left_indent(points.value),
                Setting::RightIndent(points) => target.set_right_indent(points.value),
                Setting::FirstLineIndent(points) => target.set_first_line_indent(points.value),
                Setting::SpaceBefore(points) => target.set_space_before(points.value),
                Setting::SpaceAfter(points) => target.set_space_after(points.value),
                Setting::LineSpacing(points) => target.set_line_spacing(points.value),
                _ => {}
            }
        }
    };
}

paragraph_setter!(set_on_paragraph, bindings::Paragraph);
paragraph_setter!(set_on_paragraph_format, ParagraphFormat);
