//! Borders. The line between two cells is in the style of either, and both read it.

use serde_json::Value;

use super::colors::{BLACK, color_element};
use super::format_paths::{set_tint, tint};
use super::styles::Style;
use crate::excel::Workbook;
use crate::excel::file::element::Element;
use crate::excel::grid::area::Place;
use crate::excel::values::{Choices, fields};
use crate::protocol::Result;

pub const SIDES: &str = "top bottom left right diagonalDown diagonalUp";
pub const BORDER_KEYS: &str = "style weight color tintAndShade";
/// Each edge, the neighbour's name for it, and how far down and across that neighbour is.
pub const EDGES: [(&str, &str, i32, i32); 4] = [
    ("top", "bottom", -1, 0),
    ("bottom", "top", 1, 0),
    ("left", "right", 0, -1),
    ("right", "left", 0, 1),
];
/// The children of `border`.
const ORDER: &str = "start end left right top bottom diagonal vertical horizontal";

const STYLES: Choices = Choices("None Continuous Dash DashDot DashDotDot Dot Double SlantDashDot");
const WEIGHTS: Choices = Choices("Thin Hairline Medium Thick");
/// The lines that Excel has: the file's name, and the style and weight.
const LINES: [[&str; 3]; 13] = [
    ["thin", "Continuous", "Thin"],
    ["hair", "Continuous", "Hairline"],
    ["medium", "Continuous", "Medium"],
    ["thick", "Continuous", "Thick"],
    ["dashed", "Dash", "Thin"],
    ["mediumDashed", "Dash", "Medium"],
    ["dashDot", "DashDot", "Thin"],
    ["mediumDashDot", "DashDot", "Medium"],
    ["dashDotDot", "DashDotDot", "Thin"],
    ["mediumDashDotDot", "DashDotDot", "Medium"],
    ["dotted", "Dot", "Thin"],
    ["double", "Double", "Thick"],
    ["slantDashDot", "SlantDashDot", "Medium"],
];

fn line_of(line: Option<&Element>) -> Option<[&'static str; 3]> {
    LINES.into_iter().find(|[name, ..]| Some(*name) == line.and_then(|line| line.get("style")))
}

/// The line that a style itself has on one side.
pub fn own<'a>(style: &'a Style, side: &str) -> Option<&'a Element> {
    let is_diagonal = side.starts_with("diagonal");
    let line = style.border.at(if is_diagonal { "diagonal" } else { side });
    let is_drawn = line_of(line).is_some() && (!is_diagonal || style.border.has(side));
    if is_drawn { line } else { None }
}

pub fn set_own(style: &mut Style, side: &str, line: Option<Element>) {
    let is_diagonal = side.starts_with("diagonal");
    if is_diagonal {
        style.border.set_flag(side, line.is_some(), false);
        // The two diagonals share one line.
        if line.is_none() && (style.border.has("diagonalUp") || style.border.has("diagonalDown")) {
            return;
        }
    }
    let name = if is_diagonal { "diagonal" } else { side };
    style.border.put(Element { name: name.into(), ..line.unwrap_or_default() }, ORDER);
}

/// What `line` becomes. A weight or a color makes one appear, and a style and weight that Excel
/// lacks give way.
fn changed(mut line: Option<Element>, changes: &Value) -> Result<Option<Element>> {
    for (key, value) in fields(changes, BORDER_KEYS)? {
        let [mut name, style, weight] = line_of(line.as_ref()).unwrap_or(LINES[0]);
        let text = value.as_str().unwrap_or("");
        let find = |style: &str, weight: &str| {
            LINES.iter().find(|row| row[1] == style && row[2] == weight)
        };
        match key {
            "style" if text == "None" => {
                line = None;
                continue;
            }
            "style" => {
                STYLES.stored(text)?;
                name = find(text, weight)
                    .or(LINES.iter().find(|row| row[1] == text))
                    .map_or(name, |row| row[0]);
            }
            "weight" => {
                WEIGHTS.stored(text)?;
                name = find(style, text).or(find("Continuous", text)).map_or(name, |row| row[0]);
            }
            "color" => line.get_or_insert_default().children = vec![color_element("color", text)?],
            _ => {
                set_tint(line.as_mut().and_then(|line| line.at_mut("color")), value)?;
                continue;
            }
        }
        line.get_or_insert_default().set("style", name);
    }
    Ok(line)
}

impl Workbook {
    /// The line that is seen on one side of a cell, when cells have the styles that `style` gives.
    pub(crate) fn seen(
        &self,
        place: Place,
        side: &str,
        style: fn(&Self, Place) -> i32,
    ) -> Option<&Element> {
        own(self.styles.get(style(self, place)), side).or_else(|| {
            let (_, opposite, down, across) = EDGES.into_iter().find(|(name, ..)| *name == side)?;
            own(self.styles.get(style(self, place.offset(down, across)?)), opposite)
        })
    }

    pub(crate) fn border_look(&self, line: Option<&Element>, key: &str) -> Value {
        let [_, style, weight] = line_of(line).unwrap_or(["", "None", "Thin"]);
        let color = line.and_then(|line| line.at("color"));
        match key {
            "style" => style.into(),
            "weight" => weight.into(),
            "color" => self.color(color).unwrap_or(BLACK.into()).into(),
            _ => tint(color),
        }
    }

    /// The cell takes the line over from its neighbour.
    pub(crate) fn set_border(&mut self, place: Place, side: &str, changes: &Value) -> Result<()> {
        let old = self.seen(place, side, Self::style).cloned();
        let new = changed(old.clone(), changes)?;
        if new == old {
            return Ok(());
        }
        let edge = EDGES.into_iter().find(|(name, ..)| *name == side);
        let neighbour = edge.and_then(|(_, opposite, down, across)| {
            Some((place.offset(down, across)?, opposite, None))
        });
        for (place, side, line) in neighbour.into_iter().chain([(place, side, new)]) {
            if own(self.format(place), side) != line.as_ref() {
                let mut style = self.format(place).clone();
                set_own(&mut style, side, line);
                let style = self.style_for(style);
                self.restyle(place, style);
            }
        }
        Ok(())
    }
}
