//! XML as a plain value, which can be cloned, compared and hashed. Most of the workbook's state is
//! kept in this form, so that what the workbench does not understand is saved as it came.
//!
//! Word and PowerPoint use [`crate::ooxml::Xml`] instead, whose nodes keep their identity through
//! edits, as a range or a shape's handle needs. A workbook needs values: a style is looked up by
//! its content, and a part is saved only if it differs from the copy that was opened.
//!
//! Elements are found by their local names. An attribute that starts with `_` is the workbench's
//! own, and is not saved.

use std::str::FromStr;

use anyhow::Result;
use xot::Xot;

use crate::ooxml::escape;

pub const MAIN: &str = "http://schemas.openxmlformats.org/spreadsheetml/2006/main";
pub const RELATIONSHIPS: &str =
    "http://schemas.openxmlformats.org/officeDocument/2006/relationships";

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Element {
    /// With its prefix. Text between elements is an element without a name.
    pub name: String,
    pub attributes: Vec<(String, String)>,
    pub children: Vec<Element>,
    pub text: String,
}

fn convert(xot: &Xot, node: xot::Node) -> Result<Element> {
    let Some(source) = xot.element(node) else {
        return Ok(Element::default().saying(xot.string_value(node)));
    };
    let mut element = Element::new(&xot.full_name(node, source.name())?);
    for (prefix, namespace) in xot.namespaces(node).to_vec() {
        element.set(
            format!("xmlns:{}", xot.prefix_str(prefix)).trim_end_matches(':'),
            xot.namespace_str(namespace),
        );
    }
    for (name, value) in xot.attributes(node).to_vec() {
        element.attributes.push((xot.full_name(node, name)?, value));
    }
    if !xot.children(node).any(|child| xot.is_element(child)) {
        return Ok(element.saying(xot.string_value(node)));
    }
    let counts = |child: &_| {
        xot.is_element(*child) || xot.text_str(*child).is_some_and(|text| !text.trim().is_empty())
    };
    element.children = xot
        .children(node)
        .filter(counts)
        .map(|child| convert(xot, child))
        .collect::<Result<_>>()?;
    Ok(element)
}

impl Element {
    pub fn parse(text: &str) -> Result<Self> {
        let mut xot = Xot::new();
        let document = xot.parse(text)?;
        let mut root = convert(&xot, xot.document_element(document)?)?;
        // New elements have no prefix.
        if root.get("xmlns").is_none() && root.attributes.iter().any(|(_, value)| value == MAIN) {
            root.set("xmlns", MAIN);
        }
        Ok(root)
    }

    pub fn write(&self, out: &mut String) {
        let text = escape(&self.text).replace('>', "&gt;").replace('\r', "&#13;");
        if self.name.is_empty() {
            return out.push_str(&text);
        }
        out.extend(["<", &self.name]);
        for (name, value) in self.attributes.iter().filter(|(name, _)| !name.starts_with('_')) {
            let value =
                escape(value).replace('\n', "&#10;").replace('\r', "&#13;").replace('\t', "&#9;");
            out.extend([" ", name, "=\"", &value, "\""]);
        }
        if text.is_empty() && self.children.is_empty() {
            return out.push_str("/>");
        }
        out.extend([">", &text]);
        for child in &self.children {
            child.write(out);
        }
        out.extend(["</", &self.name, ">"]);
    }

    pub fn xml(&self) -> String {
        let mut out = String::new();
        self.write(&mut out);
        out
    }

    pub fn new(name: &str) -> Self {
        Self { name: name.to_owned(), ..Self::default() }
    }

    pub fn with(mut self, name: &str, value: impl ToString) -> Self {
        self.set(name, value);
        self
    }

    pub fn holding(mut self, children: impl IntoIterator<Item = Self>) -> Self {
        self.children.extend(children);
        self
    }

    pub fn saying(self, text: impl Into<String>) -> Self {
        Self { text: text.into(), ..self }
    }

    pub fn pointing_to(self, relationship: &str) -> Self {
        self.with("xmlns:r", RELATIONSHIPS).with("r:id", relationship)
    }

    pub fn relationship(&self) -> Option<&str> {
        self.attributes.iter().find(|(name, _)| name.ends_with(":id")).map(|(_, id)| &**id)
    }

    pub fn local(&self) -> &str {
        self.name.split_once(':').map_or(&self.name, |(_, local)| local)
    }

    pub fn is(&self, name: &str) -> bool {
        self.local() == name
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(known, _)| known == name).map(|(_, value)| &**value)
    }

    pub fn number<T: FromStr>(&self, name: &str) -> Option<T> {
        self.get(name)?.parse().ok()
    }

    pub fn flag(&self, name: &str) -> Option<bool> {
        self.get(name).map(|value| matches!(value, "1" | "true"))
    }

    pub fn has(&self, flag: &str) -> bool {
        self.flag(flag) == Some(true)
    }

    pub fn set(&mut self, name: &str, value: impl ToString) {
        match self.attributes.iter_mut().find(|(known, _)| known == name) {
            Some((_, old)) => *old = value.to_string(),
            None => self.attributes.push((name.to_owned(), value.to_string())),
        }
    }

    pub fn unset(&mut self, name: &str) {
        self.attributes.retain(|(known, _)| known != name);
    }

    /// Sets an attribute, or leaves it out if it has its default value.
    pub fn set_unless<T: PartialEq + ToString>(&mut self, name: &str, value: T, default: T) {
        if value == default { self.unset(name) } else { self.set(name, value) }
    }

    pub fn set_flag(&mut self, name: &str, value: bool, default: bool) {
        self.set_unless(name, u8::from(value), u8::from(default));
    }

    pub fn all<'a>(&'a self, name: &str) -> impl Iterator<Item = &'a Self> {
        self.children.iter().filter(move |child| child.is(name))
    }

    /// The element that a path such as `a/b` leads to.
    pub fn at(&self, path: &str) -> Option<&Self> {
        path.split('/').try_fold(self, |element, name| element.all(name).next())
    }

    pub fn at_mut(&mut self, path: &str) -> Option<&mut Self> {
        path.split('/').try_fold(self, |element, name| {
            element.children.iter_mut().find(|child| child.is(name))
        })
    }

    /// The children of the element at `path`.
    pub fn list(&self, path: &str) -> &[Self] {
        self.at(path).map_or(&[], |list| &list.children)
    }

    /// The `val` of the element at `path`.
    pub fn val(&self, path: &str) -> Option<&str> {
        self.at(path)?.get("val")
    }

    /// The elements of one name at or below this one.
    pub fn find(&self, name: &str) -> Vec<&Self> {
        if self.is(name) {
            vec![self]
        } else {
            self.children.iter().flat_map(|child| child.find(name)).collect()
        }
    }

    pub fn find_mut(&mut self, name: &str) -> Vec<&mut Self> {
        if self.is(name) {
            vec![self]
        } else {
            self.children.iter_mut().flat_map(|child| child.find_mut(name)).collect()
        }
    }

    /// Visits this element and all below it, children first.
    pub fn visit(&mut self, visit: &mut dyn FnMut(&mut Self)) {
        for child in &mut self.children {
            child.visit(visit);
        }
        visit(self);
    }

    pub fn remove(&mut self, name: &str) {
        self.children.retain(|child| !child.is(name));
    }

    /// Adds a child where the schema wants it. `order` lists the children's names, with spaces
    /// between.
    pub fn insert(&mut self, child: Self, order: &str) -> &mut Self {
        let rank = |element: &Self| order.split_whitespace().position(|name| element.is(name));
        let before = self.children.iter().rposition(|sibling| {
            rank(sibling).is_some_and(|position| Some(position) <= rank(&child))
        });
        let index = before.map_or(0, |before| before + 1);
        self.children.insert(index, child);
        &mut self.children[index]
    }

    /// Puts a child in the place of those that have its name.
    pub fn put(&mut self, child: Self, order: &str) -> &mut Self {
        self.remove(child.local());
        self.insert(child, order)
    }

    /// The child of this name, which is added if there is none.
    pub fn ensure(&mut self, name: &str, order: &str) -> &mut Self {
        let new = Self::new(name);
        match self.children.iter().position(|child| child.is(new.local())) {
            Some(index) => &mut self.children[index],
            None => self.insert(new, order),
        }
    }

    /// Brings the `count` attribute up to date.
    pub fn recount(&mut self) {
        self.set("count", self.children.len());
    }
}
