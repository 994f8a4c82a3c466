//! The things that make up how a cell looks, and their place in Excel's cell properties.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Aspect {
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
    Horizontal,
    Vertical,
    Wrap,
    Indent,
    Shrink,
    Orientation,
    ReadingOrder,
    Protection,
    Top,
    Bottom,
    Left,
    Right,
    DiagonalUp,
    DiagonalDown,
}

use Aspect::*;

impl Aspect {
    /// What a sort takes along with a cell: all but its borders.
    #[rustfmt::skip]
    pub const MOVING: [Self; 20] = [
        Style, NumberFormat, Bold, Italic, Underline, Strikethrough, Subscript, Superscript, FontName, FontSize,
        FontColor, Fill, Horizontal, Vertical, Wrap, Indent, Shrink, Orientation, ReadingOrder, Protection,
    ];
    pub const BORDERS: [Self; 6] = [Top, Bottom, Left, Right, DiagonalUp, DiagonalDown];

    pub fn all() -> Vec<Self> {
        [&Self::MOVING[..], &Self::BORDERS].concat()
    }

    /// Its name for people, and its path.
    fn facts(self) -> (&'static str, &'static str) {
        match self {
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
            Horizontal => ("Alignment", "format/horizontalAlignment"),
            Vertical => ("Vertical alignment", "format/verticalAlignment"),
            Wrap => ("Wrap", "format/wrapText"),
            Indent => ("Indent", "format/indentLevel"),
            Shrink => ("Shrink to fit", "format/shrinkToFit"),
            Orientation => ("Text angle", "format/textOrientation"),
            ReadingOrder => ("Reading order", "format/readingOrder"),
            Protection => ("Protection", "format/protection"),
            Top => ("Top border", "format/borders/top"),
            Bottom => ("Bottom border", "format/borders/bottom"),
            Left => ("Left border", "format/borders/left"),
            Right => ("Right border", "format/borders/right"),
            DiagonalUp => ("Rising diagonal", "format/borders/diagonalUp"),
            DiagonalDown => ("Falling diagonal", "format/borders/diagonalDown"),
        }
    }

    pub fn name(self) -> &'static str {
        self.facts().0
    }

    pub fn is_font(self) -> bool {
        self.facts().1.starts_with("format/font")
    }

    fn is_border(self) -> bool {
        Self::BORDERS.contains(&self)
    }

    /// Adds it to the options of `getCellProperties`.
    pub fn request(self, options: &mut Value) {
        match self {
            Fill => {
                self.put(options, json!({"color": true, "pattern": true, "patternColor": true}))
            }
            _ if self.is_border() => {
                options["format"]["borders"] = json!({"color": true, "style": true, "weight": true})
            }
            _ => self.put(options, json!(true)),
        }
    }

    pub fn put(self, properties: &mut Value, value: Value) {
        *self.facts().1.split('/').fold(properties, |place, key| &mut place[key]) = value;
    }

    /// In the form in which it can be set again: a colour beside "None" would make the fill or the border appear.
    pub fn get(self, properties: &Value) -> Value {
        let value = self.facts().1.split('/').fold(properties, |place, key| &place[key]);
        let colour = |value: &Value| {
            value.as_str().map_or(Value::Null, |colour| colour.to_uppercase().into())
        };
        match (self, value["pattern"].as_str().or(value["style"].as_str())) {
            (FontColor, _) => colour(value),
            (Protection, _) => {
                json!({"locked": value["locked"], "formulaHidden": value["formulaHidden"]})
            }
            (Fill, None | Some("None")) => json!({"pattern": "None"}),
            (Fill, Some("Solid")) => json!({"pattern": "Solid", "color": colour(&value["color"])}),
            (Fill, pattern) => {
                json!({"pattern": pattern, "color": colour(&value["color"]), "patternColor": colour(&value["patternColor"])})
            }
            (_, None | Some("None")) if self.is_border() => json!({"style": "None"}),
            (_, style) if self.is_border() => {
                json!({"style": style, "weight": value["weight"], "color": colour(&value["color"])})
            }
            _ => value.clone(),
        }
    }
}

/// A value of any aspect, in words.
pub fn spell(value: &Value) -> String {
    match value {
        Value::Null => "mixed".to_owned(),
        Value::Bool(is) => if *is { "yes" } else { "no" }.to_owned(),
        Value::String(text) if text == "None" => "none".to_owned(),
        Value::String(text) => text.clone(),
        Value::Object(parts) => {
            let word = |(key, part): (&String, &Value)| match part {
                Value::Bool(is) => is.then(|| key.clone()),
                _ => Some(spell(part)).filter(|word| word != "Solid" && word != "Continuous"),
            };
            parts.iter().filter_map(word).collect::<Vec<_>>().join(" ")
        }
        other => other.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_absent_is_set_again_without_a_colour() {
        let cell = json!({"format": {
            "fill": {"color": "#FFFFFF", "pattern": "None", "patternColor": ""},
            "borders": {"top": {"color": "#000000", "style": "None", "weight": "Thin"},
                "left": {"@odata.type": "x", "color": "#ff0000", "style": "Continuous", "weight": "Thick"}},
        }});
        assert_eq!(
            [Fill, Top].map(|aspect| aspect.get(&cell)),
            [json!({"pattern": "None"}), json!({"style": "None"})]
        );
        assert_eq!(
            [Fill, Left, Bold].map(|aspect| spell(&aspect.get(&cell))),
            ["none", "Thick #FF0000", "mixed"]
        );
    }
}
