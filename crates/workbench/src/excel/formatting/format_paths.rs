//! How a style looks, by the paths that Office.js has below `format`, such as `font.bold`.

use serde_json::Value;

use super::colors::{BLACK, WHITE, color_element};
use super::styles::Style;
use crate::excel::Workbook;
use crate::excel::file::element::Element;
use crate::excel::values::{Choices, number, parsed, plain_text, unknown, within};
use crate::protocol::{Error, Result};

/// The children of `font`, and of a run's `rPr`.
pub const FONT: &str = "b i strike condense extend outline shadow u vertAlign sz color name rFont \
                        family charset scheme";

pub const FONT_KEYS: &str =
    "bold italic underline strikethrough subscript superscript name size color tintAndShade";
pub const FILL_KEYS: &str = "pattern color patternColor tintAndShade patternTintAndShade";
pub const ALIGNMENT_KEYS: &str = "horizontalAlignment verticalAlignment wrapText indentLevel \
                                  shrinkToFit textOrientation readingOrder autoIndent";

const UNDERLINES: Choices = Choices(
    "None Single Double SingleAccountant=singleAccounting DoubleAccountant=doubleAccounting",
);
const HORIZONTAL: Choices = Choices(
    "General Left Center Right Fill Justify CenterAcrossSelection=centerContinuous Distributed",
);
const VERTICAL: Choices = Choices("Bottom Top Center Justify Distributed");
const READING_ORDERS: Choices = Choices("Context=0 LeftToRight=1 RightToLeft=2");
const PATTERNS: Choices = Choices(
    "None Solid Gray50=mediumGray Gray75=darkGray Gray25=lightGray Horizontal=darkHorizontal \
     Vertical=darkVertical Down=darkDown Up=darkUp Checker=darkGrid SemiGray75=darkTrellis \
     LightHorizontal LightVertical LightDown LightUp Grid=lightGrid CrissCross=lightTrellis \
     Gray16=gray125 Gray8=gray0625",
);
/// The angle that stands for letters stacked one above the other, in Office.js and in the file.
const STACKED: (i64, i64) = (180, 255);

pub fn tint(color: Option<&Element>) -> Value {
    number(color.and_then(|color| color.number("tint")).unwrap_or(0.0))
}

pub fn set_tint(color: Option<&mut Element>, value: &Value) -> Result<()> {
    let tint = within(value, -1.0, 1.0)?;
    if let Some(color) = color {
        color.set_unless("tint", tint, 0.0);
    }
    Ok(())
}

pub fn set_font(font: &mut Element, key: &str, value: &Value) -> Result<()> {
    let valued = |name, val: &str| Element::new(name).with("val", val);
    let (child, is_on) = match key {
        "bold" => (Element::new("b"), parsed(value)?),
        "italic" => (Element::new("i"), parsed(value)?),
        "strikethrough" => (Element::new("strike"), parsed(value)?),
        "subscript" | "superscript"
            if !parsed::<bool>(value)? && font.val("vertAlign") != Some(key) =>
        {
            return Ok(());
        }
        "subscript" | "superscript" => (valued("vertAlign", key), parsed(value)?),
        "underline" => {
            (valued("u", &UNDERLINES.stored(&parsed::<String>(value)?)?), value != "None")
        }
        "size" => (valued("sz", &within(value, 1.0, 409.0)?.to_string()), true),
        "color" => (color_element("color", &parsed::<String>(value)?)?, true),
        "tintAndShade" => return set_tint(font.at_mut("color"), value),
        "name" if value != "" => {
            // The theme's font would win over the name.
            font.remove("scheme");
            (valued(if font.is("rPr") { "rFont" } else { "name" }, plain_text(value, 31)?), true)
        }
        _ => return Err(unknown(key)),
    };
    font.remove(child.local());
    if is_on {
        font.insert(child, FONT);
    }
    Ok(())
}

/// The children of a pattern that hold the cell's color and the pattern's. A solid fill has them
/// the other way round.
fn fill_colors(pattern: &Element) -> [&'static str; 2] {
    if pattern.get("patternType") == Some("solid") {
        ["fgColor", "bgColor"]
    } else {
        ["bgColor", "fgColor"]
    }
}

fn set_fill(fill: &mut Element, key: &str, value: &Value) -> Result<()> {
    let old = fill
        .at("patternFill")
        .filter(|pattern| pattern.get("patternType").is_some_and(|kind| kind != "none"));
    let mut colors =
        old.map_or([None, None], |old| fill_colors(old).map(|name| old.at(name).cloned()));
    let mut kind = old.and_then(|old| old.get("patternType")).unwrap_or("solid").to_owned();
    let which = usize::from(key.starts_with("pattern"));
    match key {
        "pattern" if value.as_str().is_some_and(|name| name.ends_with("Gradient")) => {
            return Err(Error::lacks("setting a gradient"));
        }
        "pattern" => kind = PATTERNS.stored(&parsed::<String>(value)?)?,
        "color" | "patternColor" => {
            colors[which] = Some(color_element("color", &parsed::<String>(value)?)?)
        }
        _ if old.is_none() => return set_tint(None, value),
        _ => set_tint(colors[which].as_mut(), value)?,
    }
    let mut pattern = Element::new("patternFill").with("patternType", &kind);
    if kind == "solid" && colors[0].is_none() {
        colors[0] = Some(color_element("color", WHITE)?);
    }
    if kind != "none" {
        for (name, color) in fill_colors(&pattern).into_iter().zip(colors) {
            if let Some(color) = color {
                pattern.put(Element { name: name.into(), ..color }, "fgColor bgColor");
            }
        }
    }
    fill.children = vec![pattern];
    Ok(())
}

/// Sets any property but a border's.
pub fn set_look(style: &mut Style, path: &str, value: &Value) -> Result<()> {
    let alignment = &mut style.alignment;
    match path.split_once('.').unwrap_or(("", path)) {
        ("font", key) => set_font(&mut style.font, key, value)?,
        ("fill", key) => set_fill(&mut style.fill, key, value)?,
        ("protection", "locked") => style.protection.set_flag("locked", parsed(value)?, true),
        ("protection", "formulaHidden") => {
            style.protection.set_flag("hidden", parsed(value)?, false)
        }
        ("", "horizontalAlignment") => {
            HORIZONTAL.set(alignment, "horizontal", &parsed::<String>(value)?)?;
            if !matches!(alignment.get("horizontal"), Some("left" | "right" | "distributed")) {
                alignment.unset("indent");
            }
        }
        ("", "verticalAlignment") => {
            VERTICAL.set(alignment, "vertical", &parsed::<String>(value)?)?
        }
        ("", "readingOrder") => READING_ORDERS.set(alignment, path, &parsed::<String>(value)?)?,
        ("", "wrapText" | "shrinkToFit") => alignment.set_flag(path, parsed(value)?, false),
        ("", "autoIndent") => alignment.set_flag("justifyLastLine", parsed(value)?, false),
        ("", "indentLevel") => {
            alignment.set_unless("indent", within(value, 0.0, 250.0)? as u8, 0);
            // Only text that keeps to a side can be indented.
            if value != 0 && !matches!(alignment.get("horizontal"), Some("right" | "distributed")) {
                alignment.set("horizontal", "left");
            }
        }
        ("", "textOrientation") => {
            let angle =
                if value == STACKED.0 { STACKED.1 } else { within(value, -90.0, 90.0)? as i64 };
            alignment.set_unless("textRotation", if angle < 0 { 90 - angle } else { angle }, 0);
        }
        _ => return Err(unknown(path)),
    }
    Ok(())
}

impl Workbook {
    pub(crate) fn font_look(&self, font: &Element, key: &str) -> Value {
        let is_on = |name| font.at(name).is_some_and(|flag| flag.flag("val") != Some(false));
        match key {
            "bold" => is_on("b").into(),
            "italic" => is_on("i").into(),
            "strikethrough" => is_on("strike").into(),
            "subscript" | "superscript" => (font.val("vertAlign") == Some(key)).into(),
            "underline" => UNDERLINES
                .name(font.at("u").map(|underline| underline.get("val").unwrap_or("single")))
                .into(),
            "name" => font.val("name").or(font.val("rFont")).unwrap_or("Calibri").into(),
            "size" => number(font.val("sz").and_then(|size| size.parse().ok()).unwrap_or(11.0)),
            "color" => self.color(font.at("color")).unwrap_or(BLACK.into()).into(),
            _ => tint(font.at("color")),
        }
    }

    fn fill_look(&self, fill: &Element, key: &str) -> Value {
        let pattern = fill.at("patternFill");
        let gradient = fill.at("gradientFill");
        let kind = match gradient {
            Some(gradient) if gradient.get("type") == Some("path") => "RectangularGradient",
            Some(_) => "LinearGradient",
            None => PATTERNS.name(pattern.and_then(|pattern| pattern.get("patternType"))),
        };
        let color = |which: usize| {
            if kind == "None" {
                return None;
            }
            pattern.and_then(|pattern| pattern.at(fill_colors(pattern)[which]))
        };
        match key {
            "pattern" => kind.into(),
            "color" => self
                .color(color(0).or(fill.at("gradientFill/stop/color")))
                .unwrap_or(WHITE.into())
                .into(),
            "patternColor" => self.color(color(1)).into(),
            _ => tint(color(usize::from(key.starts_with("pattern")))),
        }
    }

    /// Any property but a border's.
    pub(crate) fn look(&self, style: &Style, path: &str) -> Value {
        let alignment = &style.alignment;
        match path.split_once('.').unwrap_or(("", path)) {
            ("font", key) => self.font_look(&style.font, key),
            ("fill", key) => self.fill_look(&style.fill, key),
            (_, "locked") => style.is_locked().into(),
            (_, "formulaHidden") => style.protection.has("hidden").into(),
            (_, "horizontalAlignment") => HORIZONTAL.name(alignment.get("horizontal")).into(),
            (_, "verticalAlignment") => VERTICAL.name(alignment.get("vertical")).into(),
            (_, "readingOrder") => READING_ORDERS.name(alignment.get(path)).into(),
            (_, "autoIndent") => alignment.has("justifyLastLine").into(),
            (_, "indentLevel") => alignment.number("indent").unwrap_or(0).into(),
            (_, "textOrientation") => match alignment.number("textRotation").unwrap_or(0) {
                angle if angle == STACKED.1 => STACKED.0.into(),
                angle => (if angle > 90 { 90 - angle } else { angle }).into(),
            },
            _ => alignment.has(path).into(),
        }
    }
}
