//! Marks, which stand in a paragraph's text for all that is not text. Each is one character there.

use std::ops::Range;

use deskhand_base::text::{CLOSING_MARK, MARK, clip};

use super::ObjectKind;

const MAX_LABEL_CHARS: usize = 120;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DrawingKind {
    Chart,
    EmbeddedObject,
    Picture,
    Other,
}

impl DrawingKind {
    fn noun(self) -> &'static str {
        match self {
            Self::Chart => "chart",
            Self::EmbeddedObject => "embedded object, not read",
            Self::Picture => "picture",
            Self::Other => "drawing",
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Mark {
    FieldStart {
        code: String,
        /// What a field without a result shows, such as a check box.
        shown: Option<String>,
    },
    FieldEnd,
    /// The reference to a footnote, an endnote or a comment. Each kind counts from 1.
    Reference {
        kind: ObjectKind,
        number: usize,
    },
    PageBreak,
    ColumnBreak,
    SoftHyphen,
    /// A tab to a position relative to the page (`w:ptab`).
    PositionalTab,
    /// A character of a font such as Wingdings, or an emoji.
    Symbol(char),
    UnknownSymbol {
        name: String,
    },
    Equation {
        latex: String,
    },
    /// Text with a phonetic guide.
    Ruby {
        base: String,
        guide: String,
    },
    /// A drawing that holds the text boxes with these numbers.
    TextBoxes {
        numbers: Range<usize>,
    },
    Drawing {
        kind: DrawingKind,
        description: String,
    },
}

impl Mark {
    /// The character that stands for it in the paragraph's text.
    pub fn character(&self) -> char {
        match self {
            Self::FieldEnd | Self::Reference { .. } => CLOSING_MARK,
            _ => MARK,
        }
    }

    /// What it stands for, such as "footnote 2". The label is empty where nobody needs to know.
    pub fn label(&self) -> String {
        let label = match self {
            Self::FieldStart { code, shown: Some(shown) } => format!("field {code}: {shown}"),
            Self::FieldStart { code, .. } => format!("field {code}"),
            Self::FieldEnd => "/field".to_owned(),
            Self::Reference { kind, number } => format!("{} {number}", kind.noun()),
            Self::PageBreak => "page break".to_owned(),
            Self::ColumnBreak => "column break".to_owned(),
            Self::SoftHyphen => String::new(),
            Self::PositionalTab => "tab".to_owned(),
            Self::Symbol(character) => format!("symbol {character}"),
            Self::UnknownSymbol { name } => format!("symbol {name}"),
            Self::Equation { latex } => return format!("equation {latex}"),
            Self::Ruby { base, guide } => format!("annotated {base}, read {guide}"),
            Self::TextBoxes { numbers } => {
                let names: Vec<String> = numbers.clone().map(text_box_name).collect();
                names.join(", ")
            }
            Self::Drawing { kind, description } => format!("{} {description}", kind.noun()),
        };
        clip(label.trim(), MAX_LABEL_CHARS)
    }

    /// What it adds to the words of its paragraph. Most marks add nothing.
    pub fn as_text(&self) -> String {
        match self {
            Self::FieldStart { shown: Some(text), .. } | Self::Equation { latex: text } => {
                text.clone()
            }
            Self::Symbol(character) => character.to_string(),
            Self::Ruby { base, guide } => format!("{base}({guide})"),
            Self::PositionalTab => "\t".to_owned(),
            _ => String::new(),
        }
    }

    /// A field's code or a drawing's description, as far as the label shows it.
    pub fn description(&self) -> Option<String> {
        let (noun, description) = match self {
            Self::FieldStart { code, .. } => ("field", code),
            Self::Drawing { kind, description } => (kind.noun(), description),
            _ => return None,
        };
        Some(clip(description.trim_end(), MAX_LABEL_CHARS - noun.len() - 1))
    }
}

/// The name of a text box, in its mark and as a text part. Text boxes count from 1.
pub fn text_box_name(number: usize) -> String {
    format!("text box {number}")
}
