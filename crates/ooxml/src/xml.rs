//! Reading and writing XML. A tree is walked by local names, which the strict and transitional forms of OOXML share.

use roxmltree::{Document, Node};

use deskhand_base::{Failure, Result};

/// A table in a text box in a table is about 40 deep.
const DEEPEST: usize = 200;

pub fn parse(xml: &str) -> Result<Document<'_>> {
    let unreadable =
        |error| Failure::host(format!("Office returned XML that cannot be read: {error}."));
    Document::parse(xml).map_err(unreadable).and_then(shallow)
}

/// What walks a tree calls itself for each level, and an overflow of the stack would kill the pane.
pub fn shallow(document: Document<'_>) -> Result<Document<'_>> {
    let mut open = Vec::new();
    for node in document.descendants().filter(Node::is_element) {
        while open.last().is_some_and(|&last| Some(last) != node.parent().map(|parent| parent.id()))
        {
            open.pop();
        }
        open.push(node.id());
        if open.len() > DEEPEST {
            return Err(Failure::invalid(format!("The XML is nested more than {DEEPEST} deep.")));
        }
    }
    Ok(document)
}

/// For an element or an attribute. What XML cannot hold becomes a space.
pub fn escape(text: &str) -> String {
    let text = text.replace(
        |c: char| (c < ' ' && !matches!(c, '\t' | '\n')) || matches!(c, '\u{FFFE}' | '\u{FFFF}'),
        " ",
    );
    text.replace('&', "&amp;")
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

pub trait Element<'a>: Sized {
    fn name(&self) -> &'a str;
    fn attr(&self, name: &str) -> Option<&'a str>;
    fn elements(&self) -> impl Iterator<Item = Self>;

    fn named(&self, name: &str) -> impl Iterator<Item = Self> {
        self.elements().filter(move |element| element.name() == name)
    }

    fn child(&self, name: &str) -> Option<Self> {
        self.named(name).next()
    }

    /// The `val` of a child: the way in which WordprocessingML stores most properties.
    fn value_of(&self, child: &str) -> Option<&'a str> {
        self.child(child)?.attr("val")
    }

    /// Text that is equal for elements with equal content, apart from the attributes and children named in `ignore`.
    fn fingerprint(&self, ignore: &[&str]) -> String;
}

impl<'a> Element<'a> for Node<'a, '_> {
    fn name(&self) -> &'a str {
        self.tag_name().name()
    }

    fn attr(&self, name: &str) -> Option<&'a str> {
        self.attributes()
            .find(|attribute| attribute.name() == name)
            .map(|attribute| attribute.value())
    }

    fn elements(&self) -> impl Iterator<Item = Self> {
        self.children().filter(Node::is_element)
    }

    fn fingerprint(&self, ignore: &[&str]) -> String {
        let attributes = self.attributes().filter(|attribute| !ignore.contains(&attribute.name()));
        let children = self.elements().filter(|child| !ignore.contains(&child.name()));
        let attributes =
            attributes.map(|attribute| format!("{}={};", attribute.name(), attribute.value()));
        attributes
            .chain(children.map(|child| format!("{}({})", child.name(), child.fingerprint(ignore))))
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_deep_nesting_is_refused() {
        let nested = |depth| r#"<a b="/>"><c/>"#.repeat(depth) + &"</a>".repeat(depth);
        assert!(parse(&format!("<a>{}</a>", nested(DEEPEST - 2).repeat(3))).is_ok());
        for depth in [DEEPEST, 100_000] {
            assert_eq!(
                parse(&nested(depth)).unwrap_err().message,
                "The XML is nested more than 200 deep."
            );
        }
    }
}
