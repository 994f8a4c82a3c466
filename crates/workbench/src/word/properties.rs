//! Changing a `w:pPr` or a `w:rPr`, in the schema's order and as a tracked change if need be.

use super::WordDocument;
use super::revisions::is_revision;
use crate::ooxml::{Node, Xml};

/// How each list of properties starts, as far as the last one that the workbench sets.
const ORDER: &[&str] = &["pStyle", "ins", "del", "moveFrom", "moveTo", "rStyle", "rFonts", "b", "bCs", "i", "iCs"];

/// The `w:pPr` of a paragraph or the `w:rPr` of a run, which is added if it is missing.
pub fn properties_of(xml: &mut Xml, owner: Node) -> Node {
    let name = if xml.is(owner, "w:p") { "w:pPr" } else { "w:rPr" };
    xml.child(owner, name).unwrap_or_else(|| {
        let properties = xml.element(name, &[]);
        xml.prepend(owner, properties);
        properties
    })
}

/// The `w:rPr` of a paragraph's mark, which is added if it is missing.
pub fn mark_properties(xml: &mut Xml, paragraph: Node) -> Node {
    let properties = properties_of(xml, paragraph);
    xml.child(properties, "w:rPr").unwrap_or_else(|| {
        let mark = xml.element("w:rPr", &[]);
        match xml.child(properties, "w:sectPr").or(xml.child(properties, "w:pPrChange")) {
            Some(later) => xml.insert_before(later, mark),
            None => xml.append(properties, mark),
        }
        mark
    })
}

/// A copy of a `w:pPr` for a new paragraph, which has neither the section break nor the revisions.
pub fn inherited(xml: &mut Xml, properties: Node) -> Node {
    let copy = xml.copy(properties);
    xml.detach_all(copy, |xml, node| {
        is_revision(xml, node) || matches!(xml.tag(node), ("w", "sectPr" | "pPrChange" | "rPrChange"))
    });
    copy
}

impl WordDocument {
    /// Replaces the property `name` with one that has these attributes, or removes it.
    pub(super) fn set_property(&mut self, properties: Node, name: &str, attributes: Option<&[(&str, &str)]>) {
        self.package.touch(&self.part);
        if self.revisions.are_tracked() {
            self.record_former(properties);
        }
        let xml = &mut self.package.xml;
        xml.detach_children(properties, name);
        let Some(attributes) = attributes else { return };
        let property = xml.element(name, attributes);
        let rank = |node| ORDER.iter().position(|known| xml.tag(node) == ("w", known)).unwrap_or(ORDER.len());
        match xml.children(properties).filter(|child| rank(*child) < rank(property)).last() {
            Some(earlier) => xml.insert_after(earlier, property),
            None => xml.prepend(properties, property),
        }
    }

    /// Keeps the properties as they are now, unless an earlier change has.
    fn record_former(&mut self, properties: Node) {
        let xml = &mut self.package.xml;
        let name = if xml.is(properties, "w:pPr") { "w:pPrChange" } else { "w:rPrChange" };
        if xml.child(properties, name).is_none() {
            let (change, former) = (self.revisions.record(xml, name), inherited(xml, properties));
            xml.detach_children(former, "w:rPr");
            xml.append(change, former);
            xml.append(properties, change);
        }
    }
}
