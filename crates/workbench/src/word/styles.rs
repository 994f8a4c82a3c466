//! What a run or a paragraph takes from its styles.

use std::collections::HashMap;

use anyhow::Result;

use crate::ooxml::{Node, Package, Xml};

/// Stops a chain of styles that are based on each other.
const DEEPEST_CHAIN: usize = 32;

/// The `w:style` elements by their id.
pub struct Styles(HashMap<String, Node>);

impl Styles {
    pub fn read(package: &mut Package, part: &str) -> Result<Self> {
        let root = package.related_tree(part, "styles")?;
        let xml = &package.xml;
        let styles = root.into_iter().flat_map(|root| xml.children_named(root, "w:style"));
        Ok(Self(styles.filter_map(|style| Some((xml.attribute(style, "w:styleId")?.to_owned(), style))).collect()))
    }

    /// A paragraph or a run, then its style, then the styles that that is based on.
    fn chain<'a>(&'a self, xml: &'a Xml, owner: Node) -> impl Iterator<Item = Node> + 'a {
        let path: &[&str] = if xml.is(owner, "w:p") { &["w:pPr", "w:pStyle"] } else { &["w:rPr", "w:rStyle"] };
        let style = move |node, path: &[&str]| self.0.get(xml.attribute_at(node, path, "w:val")?).copied();
        let styles = std::iter::successors(style(owner, path), move |node| style(*node, &["w:basedOn"]));
        std::iter::once(owner).chain(styles.take(DEEPEST_CHAIN))
    }

    /// The run property `name` that applies to `run`.
    pub fn run_property(&self, xml: &Xml, paragraph: Node, run: Node, name: &str) -> Option<Node> {
        self.chain(xml, run).chain(self.chain(xml, paragraph)).find_map(|owner| xml.at(owner, &["w:rPr", name]))
    }

    /// Whether a run property such as `w:b` or `w:vanish` is switched on.
    pub fn is_on(&self, xml: &Xml, paragraph: Node, run: Node, name: &str) -> bool {
        let property = self.run_property(xml, paragraph, run, name);
        property.is_some_and(|node| !matches!(xml.attribute(node, "w:val"), Some("0" | "false" | "off" | "none")))
    }

    /// The `w:val` of a paragraph property, such as `["w:pPr", "w:jc"]`.
    pub fn paragraph_value<'a>(&self, xml: &'a Xml, paragraph: Node, path: &[&str]) -> Option<&'a str> {
        self.chain(xml, paragraph).find_map(|owner| xml.attribute_at(owner, path, "w:val"))
    }

    pub fn name<'a>(&self, xml: &'a Xml, paragraph: Node) -> Option<&'a str> {
        xml.attribute_at(self.chain(xml, paragraph).nth(1)?, &["w:name"], "w:val")
    }
}
