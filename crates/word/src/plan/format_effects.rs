//! The formatting that a call asks for, and what it makes of a look.

use std::ops::Range;

use deskhand_base::{Failure, Result, color};

use super::compose::check_text;
use super::look::{
    CHARACTER_STYLE, HIGHLIGHTS, Look, OFF, ON, OWN_LIST, Props, STICKY, outlasts_reset,
};
use super::sheet::{Sheet, heading_level};

/// What a writer means by it, so that a reset keeps it.
const EMPHASIS: [&str; 11] = [
    "bold",
    "italic",
    "underline",
    "strike",
    "script",
    "highlight",
    "hidden",
    "w:u",
    "w:caps",
    "w:smallCaps",
    "w:dstrike",
];
/// What places a paragraph, so that a reset and a new style keep it.
const PLACING: [&str; 4] = [OWN_LIST, "w:bidi", "w:framePr", "w:pageBreakBefore"];

pub fn is_of_paragraph(name: &str) -> bool {
    name.contains(' ') || name == "alignment"
}

pub fn switch(is_on: bool) -> String {
    if is_on { ON } else { OFF }.to_owned()
}

/// Spelt as a look has it: rounded as the file will have it, and within what Word takes.
pub fn length(name: &str, points: f64) -> Result<String> {
    let (allowed, steps) = match name {
        "size" => (1.0..=1638.0, 2.0),
        "line spacing" => (1.0..=1584.0, 20.0),
        _ if name.ends_with("indent") => (-1584.0..=1584.0, 20.0),
        _ => (0.0..=1584.0, 20.0),
    };
    if !allowed.contains(&points) {
        return Err(Failure::invalid(format!(
            "The {name} must be from {} to {} points.",
            allowed.start(),
            allowed.end()
        )));
    }
    Ok(((points * steps).round() / steps + 0.0).to_string())
}

pub fn word(name: &str, value: &str) -> Result<String> {
    let value = value.trim();
    check_text(value)?;
    let is_highlight =
        |it: &&(&str, &str)| it.0.eq_ignore_ascii_case(value) || it.1.eq_ignore_ascii_case(value);
    let (spelt, allowed) = match name {
        "color" => {
            (color::parse(value).map(|digits| format!("#{digits}")), "like #1F4E79".to_owned())
        }
        "highlight" if value == "none" => return Ok(OFF.to_owned()),
        "highlight" => (
            HIGHLIGHTS.iter().find(is_highlight).map(|it| it.0.to_owned()),
            format!("none, {}", HIGHLIGHTS.map(|it| it.0).join(", ")),
        ),
        _ => (
            (1..=31).contains(&value.chars().count()).then(|| value.to_owned()),
            "1 to 31 characters long".to_owned(),
        ),
    };
    spelt.ok_or_else(|| Failure::invalid(format!("The {name} must be {allowed}.")))
}

/// Takes direct formatting away from a part of the text, and keeps emphasis.
pub fn reset_text(look: &mut Look, part: Range<usize>) {
    look.paint(part, |props| {
        // In Arabic and Hebrew, these are the bold and the italics.
        let is_complex = props.contains_key("w:rtl") || props.contains_key("w:cs");
        let is_emphasis = |name: &str| {
            EMPHASIS.contains(&name) || (is_complex && ["w:bCs", "w:iCs"].contains(&name))
        };
        props.retain(|name, _| outlasts_reset(name) || is_emphasis(name));
    });
}

pub fn reset_paragraph(look: &mut Look) {
    let is_item = look.has_own_list() && look.item.is_some();
    look.own.retain(|name, _| {
        outlasts_reset(name)
            || PLACING.contains(&name.as_str())
            || (is_item && name.ends_with("indent"))
    });
}

/// As in Word, the style's look replaces the paragraph's own. A heading also sheds what made it look like one.
pub fn restyle(look: &mut Look, style: &str) {
    if heading_level(style).is_some() || ["Title", "Subtitle", "Caption"].contains(&style) {
        let shared = look.shared();
        let goes =
            |name: &str| shared.contains_key(name) && !outlasts_reset(name) && name != "hidden";
        look.paint(0..look.text.len(), |props| props.retain(|name, _| !goes(name)));
    }
    if !look.style.eq_ignore_ascii_case(style) {
        look.style = style.to_owned();
        look.item = look.item.take().filter(|_| look.own.contains_key(OWN_LIST));
        reset_paragraph(look);
    }
}

/// Sets properties of the paragraph, and of some parts of its text. Word writes a switch only where the style differs.
pub fn set(look: &mut Look, sheet: &Sheet, parts: &[Range<usize>], wanted: &Props) {
    let style = look.style.clone();
    for (name, value) in wanted {
        if is_of_paragraph(name) && name != CHARACTER_STYLE {
            look.own.insert(name.clone(), value.clone());
            continue;
        }
        for part in parts {
            look.paint(part.clone(), |props| {
                // What the API cannot set of the same property goes with it.
                props.remove(&format!("w:{}", if name == "underline" { "u" } else { name }));
                match sheet.inherited(&style, props, name) == *value
                    && !STICKY.contains(&name.as_str())
                {
                    true => props.remove(name),
                    false => props.insert(name.clone(), value.clone()),
                };
            });
        }
    }
}
