//! Walking a tree by local names, which the strict and transitional forms of OOXML share.

use roxmltree::{Document, Node};

use crate::{Failure, Result};

pub fn parse(xml: &str) -> Result<Document<'_>> {
    Document::parse(xml).map_err(|error| Failure::host(format!("Office returned XML that cannot be read: {error}.")))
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
        self.attributes().find(|attribute| attribute.name() == name).map(|attribute| attribute.value())
    }

    fn elements(&self) -> impl Iterator<Item = Self> {
        self.children().filter(Node::is_element)
    }

    fn fingerprint(&self, ignore: &[&str]) -> String {
        let attributes = self.attributes().filter(|attribute| !ignore.contains(&attribute.name()));
        let children = self.elements().filter(|child| !ignore.contains(&child.name()));
        let attributes = attributes.map(|attribute| format!("{}={};", attribute.name(), attribute.value()));
        attributes.chain(children.map(|child| format!("{}({})", child.name(), child.fingerprint(ignore)))).collect()
    }
}
