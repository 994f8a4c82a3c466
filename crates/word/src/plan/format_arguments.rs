//! Checking the formatting that a call asks for, and spelling it as the file will have it.

use std::ops::RangeInclusive;

use deskhand_base::{Failure, Result, color};
use deskhand_ooxml::units::TWIPS_PER_POINT;

use super::compose::check_text;
use crate::model::{HIGHLIGHTS, Highlight, Points, Property, Setting};

/// The longest length that Word takes, which is 22 inches.
const MAX_LENGTH_POINTS: f64 = 1584.0;
const MAX_FONT_POINTS: f64 = 1638.0;
const MAX_FONT_NAME_CHARS: usize = 31;

/// The value for a property that is a size, an indent or a spacing.
pub fn checked_length(property: Property, points: f64) -> Result<Points> {
    let name = property.name();
    match property {
        // The file has sizes in half points.
        Property::Size => rounded(name, points, 1.0..=MAX_FONT_POINTS, 2.0),
        Property::LineSpacing => rounded(name, points, 1.0..=MAX_LENGTH_POINTS, TWIPS_PER_POINT),
        _ if property.is_indent() => {
            rounded(name, points, -MAX_LENGTH_POINTS..=MAX_LENGTH_POINTS, TWIPS_PER_POINT)
        }
        _ => checked_distance(name, points),
    }
}

/// A length that cannot be negative, such as a margin. `name` is for the error.
pub fn checked_distance(name: &str, points: f64) -> Result<Points> {
    rounded(name, points, 0.0..=MAX_LENGTH_POINTS, TWIPS_PER_POINT)
}

fn rounded(
    name: &str,
    points: f64,
    allowed: RangeInclusive<f64>,
    steps_per_point: f64,
) -> Result<Points> {
    if !allowed.contains(&points) {
        let (least, most) = allowed.into_inner();
        return Err(Failure::invalid(format!("The {name} must be from {least} to {most} points.")));
    }
    // Adding zero turns -0 into 0.
    Ok(Points::new((points * steps_per_point).round() / steps_per_point + 0.0))
}

pub fn checked_font(name: &str) -> Result<Setting> {
    let name = name.trim();
    check_text(name)?;
    if !(1..=MAX_FONT_NAME_CHARS).contains(&name.chars().count()) {
        return Err(Failure::invalid(format!(
            "The font must be 1 to {MAX_FONT_NAME_CHARS} characters long."
        )));
    }
    Ok(Setting::Font(name.to_owned()))
}

pub fn checked_color(text: &str) -> Result<Setting> {
    check_text(text.trim())?;
    match color::parse(text) {
        Some(digits) => Ok(Setting::Color(format!("#{digits}"))),
        None => Err(Failure::invalid("The color must be like #1F4E79.")),
    }
}

/// One of Word's highlights by its name or its color, or "none".
pub fn checked_highlight(text: &str) -> Result<Setting> {
    let text = text.trim();
    check_text(text)?;
    if text == "none" {
        return Ok(Setting::Highlight(None));
    }
    let is_meant = |known: &&Highlight| {
        known.name.eq_ignore_ascii_case(text) || known.color.eq_ignore_ascii_case(text)
    };
    let Some(highlight) = HIGHLIGHTS.iter().find(is_meant) else {
        let names = HIGHLIGHTS.map(|known| known.name).join(", ");
        return Err(Failure::invalid(format!("The highlight must be none, {names}.")));
    };
    Ok(Setting::Highlight(Some(highlight.name.to_owned())))
}
