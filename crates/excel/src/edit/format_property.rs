//! The properties that make up a cell's formatting, and their place in Excel's `CellProperties`.

use serde_json::{Value, json};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FormatProperty {
    Style,
    NumberFormat,
    Bold,
    Italic,
    Underline,
    Strikethrough,
    Subscript,
    Superscript,
    FontName,
    FontSize,
    FontColor,
    Fill,
    HorizontalAlignment,
    VerticalAlignment,
    WrapText,
    IndentLevel,
    ShrinkToFit,
    TextOrientation,
    ReadingOrder,
    Protection,
    TopBorder,
    BottomBorder,
    LeftBorder,
    RightBorder,
    DiagonalUpBorder,
    DiagonalDownBorder,
}

use FormatProperty::*;

struct Spelling {
    /// The name for the person and the model.
    label: &'static str,
    /// The keys that lead to it in `CellProperties`. The number format is not there.
    path: &'static str,
}

impl FormatProperty {
    /// What a sort takes along with a cell, which is all but its borders.
    pub const MOVED_BY_SORT: [Self; 20] = [
        Style,
        NumberFormat,
        Bold,
        Italic,
        Underline,
        Strikethrough,
        Subscript,
        Superscript,
        FontName,
        FontSize,
        FontColor,
        Fill,
        HorizontalAlignment,
        VerticalAlignment,
        WrapText,
        IndentLevel,
        ShrinkToFit,
        TextOrientation,
        ReadingOrder,
        Protection,
    ];
    pub const DEFAULT_FONT_COLOR: &str = "#000000";
    pub const BORDERS: [Self; 6] =
        [TopBorder, BottomBorder, LeftBorder, RightBorder, DiagonalUpBorder, DiagonalDownBorder];

    fn spelling(self) -> Spelling {
        let (label, path) = match self {
            Style => ("Style", "style"),
            NumberFormat => ("Number format", ""),
            Bold => ("Bold", "format/font/bold"),
            Italic => ("Italic", "format/font/italic"),
            Underline => ("Underline", "format/font/underline"),
            Strikethrough => ("Strikethrough", "format/font/strikethrough"),
            Subscript => ("Subscript", "format/font/subscript"),
            Superscript => ("Superscript", "format/font/superscript"),
            FontName => ("Font", "format/font/name"),
            FontSize => ("Font size", "format/font/size"),
            FontColor => ("Font colour", "format/font/color"),
            Fill => ("Fill", "format/fill"),
            HorizontalAlignment => ("Alignment", "format/horizontalAlignment"),
            VerticalAlignment => ("Vertical alignment", "format/verticalAlignment"),
            WrapText => ("Wrap", "format/wrapText"),
            IndentLevel => ("Indent", "format/indentLevel"),
            ShrinkToFit => ("Shrink to fit", "format/shrinkToFit"),
            TextOrientation => ("Text angle", "format/textOrientation"),
            ReadingOrder => ("Reading order", "format/readingOrder"),
            Protection => ("Protection", "format/protection"),
            TopBorder => ("Top border", "format/borders/top"),
            BottomBorder => ("Bottom border", "format/borders/bottom"),
            LeftBorder => ("Left border", "format/borders/left"),
            RightBorder => ("Right border", "format/borders/right"),
            DiagonalUpBorder => ("Rising diagonal", "format/borders/diagonalUp"),
            DiagonalDownBorder => ("Falling diagonal", "format/borders/diagonalDown"),
        };
        Spelling { label, path }
    }

    pub fn label(self) -> &'static str {
        self.spelling().label
    }

    pub fn is_font(self) -> bool {
        self.spelling().path.starts_with("format/font")
    }

    pub fn is_border(self) -> bool {
        Self::BORDERS.contains(&self)
    }

    /// Adds the property to the options of `getCellProperties`.
    pub fn add_to_load_options(self, options: &mut Value) {
        if self == Fill {
            self.set(
                options,
                json!({"color": true, "pattern": true, "patternColor": true, "tintAndShade": true}),
            );
        } else if self.is_border() {
            options["format"]["borders"] = json!({"color": true, "style": true, "weight": true});
        } else {
            self.set(options, json!(true));
        }
    }

    /// Whether a value of it has a colour, which may be a theme's or the automatic one, as Excel
    /// tells only the colour that shows. Black text is taken for the default.
    pub fn has_color(self, value: &Value) -> bool {
        match self {
            FontColor => value.is_string() && value != Self::DEFAULT_FONT_COLOR,
            _ => value["color"].is_string(),
        }
    }

    /// Puts a value into a cell's `CellProperties`.
    pub fn set(self, properties: &mut Value, mut value: Value) {
        // The API cannot set the stops of a gradient.
        if value["pattern"].as_str().is_some_and(|pattern| pattern.ends_with("Gradient")) {
            value = json!({"pattern": "Solid", "color": value["color"]});
        }
        *self.spelling().path.split('/').fold(properties, |parent, key| &mut parent[key]) = value;
    }

    /// The value in a cell's `CellProperties`, in a form in which it can be set again. A color
    /// beside "None" is left out, because setting it would make the fill or the border appear.
    pub fn get(self, properties: &Value) -> Value {
        let value = self.spelling().path.split('/').fold(properties, |parent, key| &parent[key]);
        match self {
            FontColor => upper_case_color(value),
            Protection => {
                json!({"locked": value["locked"], "formulaHidden": value["formulaHidden"]})
            }
            Fill => match fill_pattern(value) {
                "None" => json!({"pattern": "None"}),
                "Solid" => {
                    json!({"pattern": "Solid", "color": upper_case_color(&value["color"])})
                }
                pattern => json!({
                    "pattern": pattern,
                    "color": upper_case_color(&value["color"]),
                    "patternColor": upper_case_color(&value["patternColor"]),
                }),
            },
            _ if self.is_border() => match value["style"].as_str() {
                None | Some("None") => json!({"style": "None"}),
                Some(style) => json!({
                    "style": style,
                    "weight": value["weight"],
                    "color": upper_case_color(&value["color"]),
                }),
            },
            _ => value.clone(),
        }
    }
}

/// Excel on the web and on the Mac name no pattern for a solid fill, nor for none. A white fill
/// differs from none only in having a tint (office-js #4900).
fn fill_pattern(fill: &Value) -> &str {
    let is_filled = match fill["color"].as_str() {
        None | Some("") => false,
        Some(color) => !color.eq_ignore_ascii_case("#FFFFFF") || fill["tintAndShade"].is_number(),
    };
    fill["pattern"].as_str().unwrap_or(if is_filled { "Solid" } else { "None" })
}

fn upper_case_color(color: &Value) -> Value {
    color.as_str().map_or(Value::Null, |color| color.to_uppercase().into())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::edit::office_record::spell;

    #[test]
    fn what_is_absent_is_set_again_without_a_color() {
        let top = json!({"color": "#000000", "style": "None", "weight": "Thin"});
        let left = json!({
            "@odata.type": "x", "color": "#ff0000", "style": "Continuous", "weight": "Thick",
        });
        let cell = json!({"format": {
            "fill": {"color": "#FFFFFF", "pattern": "None", "patternColor": ""},
            "borders": {"top": top, "left": left},
        }});
        assert_eq!(
            [Fill, TopBorder].map(|property| property.get(&cell)),
            [json!({"pattern": "None"}), json!({"style": "None"})]
        );
        assert_eq!(
            [Fill, LeftBorder, Bold].map(|property| spell(&property.get(&cell))),
            ["none", "Thick #FF0000", "mixed"]
        );
    }
}
