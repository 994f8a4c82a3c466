//! An XML tree as a plain value, which can be cloned, changed and written.

use std::fmt::{self, Display};

use deskhand_base::Result;
use roxmltree::Node;

use super::{Element, XmlError, escape, try_parse};

/// An element. OOXML has no mixed content, so it holds either children or text.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Xml {
    /// The name with its prefix: `p:sp`.
    pub tag: String,
    /// The namespace declarations are among these.
    pub attributes: Vec<Attribute>,
    pub children: Vec<Xml>,
    pub text: String,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Attribute {
    /// The name with its prefix: `r:id`.
    pub name: String,
    pub value: String,
}

impl Attribute {
    pub fn declares_namespace(&self) -> bool {
        self.name == "xmlns" || self.name.starts_with("xmlns:")
    }
}

impl Xml {
    pub fn new(tag: &str) -> Self {
        Self { tag: tag.to_owned(), ..Self::default() }
    }

    pub fn parse(text: &str) -> Result<Self, XmlError> {
        let tree = try_parse(text.trim_start_matches('\u{FEFF}'))?;
        Ok(tree.root_element().into())
    }

    pub fn with_attr(mut self, name: &str, value: impl Display) -> Self {
        self.set_attr(name, value);
        self
    }

    pub fn with_child(mut self, child: Self) -> Self {
        self.children.push(child);
        self
    }

    /// A copy under another name.
    pub fn renamed(&self, tag: &str) -> Self {
        Self { tag: tag.to_owned(), ..self.clone() }
    }

    /// Sets the attribute that has exactly this name, prefix included.
    pub fn set_attr(&mut self, name: &str, value: impl Display) {
        let value = value.to_string();
        match self.attributes.iter_mut().find(|attribute| attribute.name == name) {
            Some(attribute) => attribute.value = value,
            None => self.attributes.push(Attribute { name: name.to_owned(), value }),
        }
    }

    pub fn remove_attr(&mut self, name: &str) {
        self.attributes.retain(|attribute| attribute.name != name);
    }

    /// The index of the first child with this local name.
    pub fn position(&self, name: &str) -> Option<usize> {
        self.children.iter().position(|child| child.is(name))
    }

    /// Removes the children with this local name.
    pub fn remove_children(&mut self, name: &str) {
        self.children.retain(|child| !child.is(name));
    }

    pub fn named_mut(&mut self, name: &'static str) -> impl Iterator<Item = &mut Self> {
        self.children.iter_mut().filter(move |child| child.is(name))
    }

    pub fn at_mut(&mut self, path: &str) -> Option<&mut Self> {
        path.split('/')
            .try_fold(self, |parent, name| parent.children.iter_mut().find(|child| child.is(name)))
    }

    /// The first element of the subtree that is wanted.
    pub fn find_mut(&mut self, is_wanted: &dyn Fn(&Self) -> bool) -> Option<&mut Self> {
        if is_wanted(self) {
            return Some(self);
        }
        self.children.iter_mut().find_map(|child| child.find_mut(is_wanted))
    }

    /// Changes each element of the subtree, a parent before its children.
    pub fn visit(&mut self, change: &mut dyn FnMut(&mut Self)) {
        change(self);
        for child in &mut self.children {
            child.visit(change);
        }
    }

    /// Removes the unwanted elements at any depth below this one.
    pub fn prune(&mut self, is_unwanted: &dyn Fn(&Self) -> bool) {
        self.visit(&mut |parent| parent.children.retain(|child| !is_unwanted(child)));
    }

    /// The text of a part that has this element as its root.
    pub fn to_document(&self) -> String {
        format!(r#"<?xml version="1.0" encoding="UTF-8" standalone="yes"?>{self}"#)
    }
}

/// The copy declares only the namespaces that the node adds to those of its parent.
impl From<Node<'_, '_>> for Xml {
    fn from(node: Node) -> Self {
        let qualified =
            |uri: Option<&str>, name: &str| match uri.and_then(|uri| node.lookup_prefix(uri)) {
                Some(prefix) => format!("{prefix}:{name}"),
                None => name.to_owned(),
            };
        let mut attributes = Vec::new();
        let parent = node.parent_element();
        for namespace in node.namespaces() {
            let inherited = parent.and_then(|parent| parent.lookup_namespace_uri(namespace.name()));
            if inherited != Some(namespace.uri()) {
                let name = match namespace.name() {
                    Some(prefix) => format!("xmlns:{prefix}"),
                    None => "xmlns".to_owned(),
                };
                attributes.push(Attribute { name, value: namespace.uri().to_owned() });
            }
        }
        attributes.extend(node.attributes().map(|attribute| Attribute {
            name: qualified(attribute.namespace(), attribute.name()),
            value: attribute.value().to_owned(),
        }));
        let children: Vec<Self> = node.elements().map(Self::from).collect();
        let text = if children.is_empty() { node.text().unwrap_or_default() } else { "" };
        let tag = qualified(node.tag_name().namespace(), node.name());
        Self { tag, attributes, children, text: text.to_owned() }
    }
}

impl Display for Xml {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "<{}", self.tag)?;
        for Attribute { name, value } in &self.attributes {
            write!(out, r#" {name}="{}""#, escape(value))?;
        }
        if self.children.is_empty() && self.text.is_empty() {
            return out.write_str("/>");
        }
        write!(out, ">{}", escape(&self.text).replace("&quot;", "\""))?;
        for child in &self.children {
            child.fmt(out)?;
        }
        write!(out, "</{}>", self.tag)
    }
}

#[cfg(test)]
mod tests {
    use deskhand_base::Failure;

    use super::*;

    #[test]
    fn a_tree_is_written_as_it_was_read() {
        let text = "<p:a xmlns:p=\"u\" x=\"&quot;&#10;\">\
            <q:b xmlns:q=\"v\" q:y=\"1\" xml:space=\"preserve\"> &lt;&amp;\" </q:b><p:c/></p:a>";
        assert_eq!(Xml::parse(text).unwrap().to_string(), text);
    }

    #[test]
    fn deep_nesting_is_refused() {
        let error = Xml::parse(&("<a>".repeat(100_000) + &"</a>".repeat(100_000))).unwrap_err();
        assert!(Failure::from(error).message.contains("nested"));
    }
}
