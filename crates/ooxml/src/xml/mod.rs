//! Reading and writing XML.
//!
//! There are two forms of a tree, and [`Element`] queries both. [`parse`] gives a view that borrows
//! the text, for code that only reads. [`Xml`] is a plain value, for code that changes a tree or
//! keeps one.

mod element;
mod owned;

use deskhand_base::{Failure, Result};
use roxmltree::{Document, Node};

pub use self::element::Element;
pub use self::owned::{Attribute, Xml};

/// Code that walks a tree recurses for each level, and a stack overflow would kill the pane. For
/// comparison, a table in a text box in a table is about 40 levels deep.
const MAX_DEPTH: usize = 200;

#[derive(Debug)]
pub enum XmlError {
    Malformed(roxmltree::Error),
    TooDeep,
}

/// The words for XML that came from Office.
impl From<XmlError> for Failure {
    fn from(error: XmlError) -> Self {
        match error {
            XmlError::Malformed(cause) => {
                Self::host(format!("Office returned XML that cannot be read: {cause}."))
            }
            XmlError::TooDeep => {
                Self::invalid(format!("The XML is nested more than {MAX_DEPTH} deep."))
            }
        }
    }
}

/// Parses XML that came from Office.
pub fn parse(xml: &str) -> Result<Document<'_>> {
    Ok(try_parse(xml)?)
}

/// Parses XML from elsewhere, whose faults the caller puts into words of its own.
pub fn try_parse(xml: &str) -> Result<Document<'_>, XmlError> {
    let document = Document::parse(xml).map_err(XmlError::Malformed)?;
    let mut ancestors = Vec::new();
    for node in document.descendants().filter(Node::is_element) {
        let parent = node.parent().map(|parent| parent.id());
        while ancestors.last().is_some_and(|&last| Some(last) != parent) {
            ancestors.pop();
        }
        ancestors.push(node.id());
        if ancestors.len() > MAX_DEPTH {
            return Err(XmlError::TooDeep);
        }
    }
    Ok(document)
}

/// Makes text fit to stand in an element or an attribute. What XML cannot hold becomes a space.
pub fn escape(text: &str) -> String {
    let is_forbidden =
        |c: char| (c < ' ' && !matches!(c, '\t' | '\n')) || matches!(c, '\u{FFFE}' | '\u{FFFF}');
    text.replace(is_forbidden, " ")
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
        .replace('\n', "&#10;")
}

/// An OOXML boolean. `None` for text that is none of its spellings.
pub fn on_off(value: &str) -> Option<bool> {
    match value {
        "1" | "true" | "on" => Some(true),
        "0" | "false" | "off" => Some(false),
        _ => None,
    }
}

#[test]
fn only_deep_nesting_is_refused() {
    let nested = |depth| r#"<a b="/>"><c/>"#.repeat(depth) + &"</a>".repeat(depth);
    assert!(parse(&format!("<a>{}</a>", nested(MAX_DEPTH - 2).repeat(3))).is_ok());
    for depth in [MAX_DEPTH, 100_000] {
        let failure = parse(&nested(depth)).unwrap_err();
        assert_eq!(failure.message, "The XML is nested more than 200 deep.");
    }
}
