//! The document's own definitions of styles, for a package that has to name them.
//!
//! Word takes the package's definition of a style that is not in use, even that of Normal in an
//! empty document (office-js-docs #272). So only the true one leaves the document as it was.

use std::collections::HashMap;

use deskhand_ooxml::{self as ooxml, Element, Node};

use crate::model::parse::DocumentParts;

#[derive(Default)]
pub(super) struct Definitions {
    /// The document's default formatting, and the `w:style` elements.
    pub xml: String,
    /// The ids of the styles that were asked for, and of those that they are based on.
    pub ids: Vec<String>,
}

impl Definitions {
    pub fn new<'a>(parts: &DocumentParts<'a>, mut wanted_ids: Vec<&'a str>) -> Self {
        let mut definitions = Self::default();
        let Some(root) = parts.root("styles") else { return definitions };
        if wanted_ids.is_empty() {
            return definitions;
        }
        let mut styles: HashMap<_, _> =
            root.named("style").filter_map(|style| Some((style.attr("styleId")?, style))).collect();
        definitions.xml.extend(root.child("docDefaults").map(standalone));
        while let Some(id) = wanted_ids.pop() {
            let Some(style) = styles.remove(id) else { continue };
            wanted_ids.extend(style.value_of("basedOn"));
            definitions.xml += &standalone(style);
            definitions.ids.push(id.to_owned());
        }
        definitions
    }
}

/// An element as it is written, with declarations for the namespaces that it inherits.
fn standalone(node: Node) -> String {
    let xml = &node.document().input_text()[node.range()];
    let ends_name = |character: char| character.is_whitespace() || matches!(character, '/' | '>');
    let (start, rest) = xml.split_at(xml.find(ends_name).unwrap_or(0));
    let own_attributes = rest.split('>').next().unwrap_or_default();
    let mut copy = start.to_owned();
    for namespace in node.namespaces() {
        let Some(prefix) = namespace.name() else { continue };
        if !own_attributes.contains(&format!("xmlns:{prefix}=")) {
            copy += &format!(r#" xmlns:{prefix}="{}""#, ooxml::escape(namespace.uri()));
        }
    }
    copy + rest
}

#[test]
fn a_style_comes_with_its_bases_and_namespaces() {
    let xml = r#"<package><part name="/word/styles.xml"><xmlData><styles xmlns:x="u" xmlns:y="v">
        <style styleId="A" xmlns:y="w"><basedOn val="B"/></style><style styleId="C"/>
        <style styleId="B"><basedOn val="A"/><x:on/></style></styles></xmlData></part></package>"#;
    let tree = ooxml::parse(xml).unwrap();
    let Definitions { xml, ids } =
        Definitions::new(&DocumentParts::new(&tree), vec!["A", "Absent"]);
    assert_eq!(ids, ["A", "B"]);
    let xml = format!("<all>{xml}</all>");
    let copy = ooxml::parse(&xml).unwrap();
    assert_eq!(copy.root_element().find("on").unwrap().tag_name().namespace(), Some("u"));
}
