//! XML trees, addressed by the prefixes that Office uses (`w:p`), whichever ones a file declares.

use anyhow::Result;
pub use xot::Node;
use xot::{NameId, NamespaceId, Xot};

pub const DECLARATION: &str = "<?xml version=\"1.0\" encoding=\"UTF-8\" standalone=\"yes\"?>\r\n";

const NAMESPACES: &[(&str, &str)] = &[
    ("w", "http://schemas.openxmlformats.org/wordprocessingml/2006/main"),
    ("", ""),
    ("a", "http://schemas.openxmlformats.org/drawingml/2006/main"),
    ("p", "http://schemas.openxmlformats.org/presentationml/2006/main"),
    ("x", "http://schemas.openxmlformats.org/spreadsheetml/2006/main"),
    ("r", "http://schemas.openxmlformats.org/officeDocument/2006/relationships"),
    ("m", "http://schemas.openxmlformats.org/officeDocument/2006/math"),
    ("mc", "http://schemas.openxmlformats.org/markup-compatibility/2006"),
    ("xdr", "http://schemas.openxmlformats.org/drawingml/2006/spreadsheetDrawing"),
    ("ct", "http://schemas.openxmlformats.org/package/2006/content-types"),
    ("rel", "http://schemas.openxmlformats.org/package/2006/relationships"),
    ("w14", "http://schemas.microsoft.com/office/word/2010/wordml"),
    ("w15", "http://schemas.microsoft.com/office/word/2012/wordml"),
    ("w16cid", "http://schemas.microsoft.com/office/word/2016/wordml/cid"),
    ("pkg", "http://schemas.microsoft.com/office/2006/xmlPackage"),
    ("p14", "http://schemas.microsoft.com/office/powerpoint/2010/main"),
    ("xml", "http://www.w3.org/XML/1998/namespace"),
];

/// Holds every tree of one package. A node that is detached stays valid, so a stale handle cannot
/// reach another's.
pub struct Xml {
    pub(super) xot: Xot,
}

/// xot refuses only impossible moves, such as a node into itself.
const VALID_MOVE: &str = "an element is moved within a tree of elements";

impl Default for Xml {
    fn default() -> Self {
        let mut xot = Xot::new();
        xot.set_text_consolidation(false);
        Self { xot }
    }
}

impl Xml {
    /// Returns the root element.
    pub fn parse(&mut self, bytes: &[u8]) -> Result<Node> {
        let document = match std::str::from_utf8(bytes) {
            Ok(text) => self.xot.parse(text.trim_start_matches('\u{feff}'))?,
            Err(_) if bytes.starts_with(&[0xff, 0xfe]) || bytes.starts_with(&[0xfe, 0xff]) => {
                self.xot.parse_bytes(bytes)?
            }
            Err(error) => return Err(error.into()),
        };
        Ok(self.xot.document_element(document)?)
    }

    /// Writes `root` without a declaration.
    pub fn serialize(&self, root: Node) -> Result<String> {
        // xot leaves line ends and tabs bare in attribute values, where the next reader would turn
        // them into spaces.
        let written = self.xot.to_string(root)?;
        if !written.contains(['\n', '\r', '\t']) {
            return Ok(written);
        }
        let mut text = String::with_capacity(written.len());
        let mut in_tag = false;
        let mut in_value = false;
        for (index, character) in written.char_indices() {
            match character {
                '<' => in_tag = !written[index..].starts_with("<!--"),
                '>' if !in_value => in_tag = false,
                '"' if in_tag => in_value = !in_value,
                _ => {}
            }
            match character {
                '\n' | '\t' if in_value => text.push_str(&format!("&#{};", u32::from(character))),
                '\r' => text.push_str("&#13;"),
                _ => text.push(character),
            }
        }
        Ok(text)
    }

    fn split(&self, name: NameId) -> (&'static str, &str) {
        let (local, uri) = self.xot.name_ns_str(name);
        (
            NAMESPACES.iter().find(|(_, known)| *known == uri).map_or("?", |(prefix, _)| prefix),
            local,
        )
    }

    fn matches(&self, id: NameId, name: &str) -> bool {
        name.ends_with(self.xot.local_name_str(id))
            && self.split(id) == name.split_once(':').unwrap_or(("", name))
    }

    pub(super) fn namespace(&mut self, prefix: &str) -> NamespaceId {
        let (_, uri) = NAMESPACES
            .iter()
            .find(|(known, _)| *known == prefix)
            .expect("the prefix is in NAMESPACES");
        self.xot.add_namespace(uri)
    }

    fn intern(&mut self, name: &str) -> NameId {
        let (prefix, local) = name.split_once(':').unwrap_or(("", name));
        let namespace = self.namespace(prefix);
        self.xot.add_name_ns(local, namespace)
    }

    /// An element's prefix and local name.
    pub fn tag(&self, node: Node) -> (&'static str, &str) {
        self.xot.element(node).map_or(("", ""), |element| self.split(element.name()))
    }

    pub fn prefix(&self, node: Node) -> &'static str {
        let (prefix, _) = self.tag(node);
        prefix
    }

    pub fn local_name(&self, node: Node) -> &str {
        let (_, name) = self.tag(node);
        name
    }
    pub fn is(&self, node: Node, name: &str) -> bool {
        self.xot.element(node).is_some_and(|element| self.matches(element.name(), name))
    }

    pub fn attribute(&self, node: Node, name: &str) -> Option<&str> {
        let mut attributes =
            self.xot.attribute_nodes(node).filter_map(|node| self.xot.attribute_node(node));
        attributes
            .find(|attribute| self.matches(attribute.name(), name))
            .map(|attribute| attribute.value())
    }

    /// An attribute of the element that `path` leads to.
    pub fn attribute_at(&self, node: Node, path: &[&str], name: &str) -> Option<&str> {
        self.attribute(self.at(node, path)?, name)
    }

    pub fn number<T: std::str::FromStr>(&self, node: Node, name: &str) -> Option<T> {
        self.attribute(node, name)?.parse().ok()
    }

    /// A Boolean attribute, in any of its spellings.
    pub fn flag(&self, node: Node, name: &str) -> Option<bool> {
        self.attribute(node, name).map(|value| matches!(value, "1" | "true" | "on"))
    }

    /// The relationship ids that `node` itself uses (`r:id`, `r:embed` and the like).
    pub fn relationship_ids(&self, node: Node) -> impl Iterator<Item = &str> {
        let attributes =
            self.xot.attribute_nodes(node).filter_map(|node| self.xot.attribute_node(node));
        attributes
            .filter(|attribute| matches!(self.split(attribute.name()), ("r", _)))
            .map(|attribute| attribute.value())
    }

    /// The same, each after the name of its attribute.
    pub fn relationship_attributes(&self, node: Node) -> Vec<(String, String)> {
        let attributes =
            self.xot.attribute_nodes(node).filter_map(|node| self.xot.attribute_node(node));
        let own = attributes.filter(|attribute| matches!(self.split(attribute.name()), ("r", _)));
        own.map(|attribute| {
            let (_, name) = self.split(attribute.name());
            (format!("r:{name}"), attribute.value().to_owned())
        })
        .collect()
    }

    pub fn text(&self, node: Node) -> String {
        self.xot.string_value(node)
    }

    pub fn parent(&self, node: Node) -> Option<Node> {
        self.xot.parent(node)
    }

    /// `node` first, and its root last.
    pub fn ancestors(&self, node: Node) -> impl Iterator<Item = Node> {
        self.xot.ancestors(node)
    }

    pub fn children(&self, node: Node) -> impl Iterator<Item = Node> {
        self.xot.children(node).filter(|child| self.xot.is_element(*child))
    }

    /// The outermost element that holds `node`.
    pub fn root(&self, node: Node) -> Node {
        self.xot
            .ancestors(node)
            .filter(|ancestor| self.xot.is_element(*ancestor))
            .last()
            .unwrap_or(node)
    }

    pub fn children_reversed(&self, node: Node) -> impl Iterator<Item = Node> {
        let all = std::iter::successors(self.xot.last_child(node), |node| {
            self.xot.previous_sibling(*node)
        });
        all.filter(|node| self.xot.is_element(*node))
    }

    pub fn children_named(&self, node: Node, name: &str) -> impl Iterator<Item = Node> {
        self.xot.children(node).filter(move |child| self.is(*child, name))
    }

    pub fn child(&self, node: Node, name: &str) -> Option<Node> {
        self.children_named(node, name).next()
    }

    pub fn at(&self, node: Node, path: &[&str]) -> Option<Node> {
        path.iter().try_fold(node, |node, name| self.child(node, name))
    }

    /// `node` and the elements below it, in document order.
    pub fn descendants(&self, node: Node) -> impl Iterator<Item = Node> {
        self.xot.descendants(node).filter(|node| self.xot.is_element(*node))
    }

    pub fn find(&self, node: Node, name: &str) -> Option<Node> {
        self.xot.descendants(node).find(|node| self.is(*node, name))
    }

    /// The sibling elements after `node`.
    pub fn following(&self, node: Node) -> impl Iterator<Item = Node> {
        let siblings =
            std::iter::successors(self.xot.next_sibling(node), |node| self.xot.next_sibling(*node));
        siblings.filter(|node| self.xot.is_element(*node))
    }

    /// The sibling elements before `node`, the nearest first.
    pub fn preceding(&self, node: Node) -> impl Iterator<Item = Node> {
        let siblings = std::iter::successors(self.xot.previous_sibling(node), |node| {
            self.xot.previous_sibling(*node)
        });
        siblings.filter(|node| self.xot.is_element(*node))
    }

    pub fn element(&mut self, name: &str, attributes: &[(&str, &str)]) -> Node {
        let name = self.intern(name);
        let node = self.xot.new_element(name);
        for (name, value) in attributes {
            self.set_attribute(node, name, value);
        }
        node
    }

    /// A new element with its content, written with the prefixes that Office uses.
    pub fn fragment(&mut self, text: &str) -> Result<Node> {
        let used = NAMESPACES.iter().filter(|(prefix, _)| text.contains(&format!("<{prefix}:")));
        let declarations: String =
            used.map(|(prefix, uri)| format!(r#" xmlns:{prefix}="{uri}""#)).collect();
        let (name, rest) = text.split_at(text.find([' ', '/', '>']).unwrap_or(0));
        let root = self.parse(format!("{name}{declarations}{rest}").as_bytes())?;
        Ok(self.copy(root))
    }

    pub fn set_attribute(&mut self, node: Node, name: &str, value: &str) {
        let name = self.intern(name);
        self.xot.set_attribute(node, name, value);
    }

    pub fn remove_attribute(&mut self, node: Node, name: &str) {
        let name = self.intern(name);
        self.xot.remove_attribute(node, name);
    }

    pub fn rename(&mut self, node: Node, name: &str) {
        let name = self.intern(name);
        self.xot.set_element_name(node, name);
    }

    pub fn set_text(&mut self, node: Node, text: &str) {
        for child in self.xot.children(node).collect::<Vec<_>>() {
            self.detach(child);
        }
        self.xot.append_text(node, text).expect(VALID_MOVE);
    }

    pub fn copy(&mut self, node: Node) -> Node {
        self.xot.clone_node(node)
    }

    /// Copies an element with its attributes and namespace declarations, but without its children.
    pub fn copy_empty(&mut self, node: Node) -> Node {
        let copy = self.xot.new_element(self.xot.get_element_name(node));
        for (prefix, namespace) in self.xot.namespaces(node).to_vec() {
            self.xot.set_namespace(copy, prefix, namespace);
        }
        for (name, value) in self.xot.attributes(node).to_vec() {
            self.xot.set_attribute(copy, name, value);
        }
        copy
    }

    pub fn append(&mut self, parent: Node, child: Node) {
        self.xot.append(parent, child).expect(VALID_MOVE);
    }

    pub fn prepend(&mut self, parent: Node, child: Node) {
        match self.xot.first_child(parent) {
            Some(first) => self.insert_before(first, child),
            None => self.append(parent, child),
        }
    }

    pub fn insert_before(&mut self, sibling: Node, node: Node) {
        self.xot.insert_before(sibling, node).expect(VALID_MOVE);
    }

    pub fn insert_after(&mut self, sibling: Node, node: Node) {
        self.xot.insert_after(sibling, node).expect(VALID_MOVE);
    }

    /// Puts `wrapper` in the place of `node`, and `node` into it.
    pub fn wrap(&mut self, node: Node, wrapper: Node) {
        self.insert_before(node, wrapper);
        self.append(wrapper, node);
    }

    /// Puts the elements in `wrapper` in its place.
    pub fn unwrap(&mut self, wrapper: Node) {
        for child in self.children(wrapper).collect::<Vec<_>>() {
            self.insert_before(wrapper, child);
        }
        self.detach(wrapper);
    }

    /// Detaches the children of `parent` that have this name.
    pub fn detach_children(&mut self, parent: Node, name: &str) {
        for child in self.children_named(parent, name).collect::<Vec<_>>() {
            self.detach(child);
        }
    }

    pub fn detach(&mut self, node: Node) {
        self.xot.detach(node).expect(VALID_MOVE);
    }

    /// Detaches each element below `root` that `unwanted` picks.
    pub fn detach_all(&mut self, root: Node, unwanted: impl Fn(&Self, Node) -> bool) {
        for node in
            self.descendants(root).skip(1).filter(|node| unwanted(self, *node)).collect::<Vec<_>>()
        {
            self.detach(node);
        }
    }

    /// Frees a temporary tree. Nothing may hold one of its nodes.
    pub fn free(&mut self, root: Node) {
        self.xot.remove(root).expect(VALID_MOVE);
    }
}

pub fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('"', "&quot;")
}

pub fn is_xml_character(character: char) -> bool {
    let is_control = matches!(character, '\0'..='\u{8}' | '\u{b}' | '\u{c}' | '\u{e}'..='\u{1f}');
    !is_control && !matches!(character, '\u{fffe}' | '\u{ffff}')
}
