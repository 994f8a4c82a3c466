//! The document's own definitions of styles, for a package that has to name them.
//!
//! Word takes the package's definition of a style that is not in use, even of Normal in an empty document
//! (office-js-docs #272). So only the true one leaves the document as it was.

use std::collections::HashMap;

use deskhand_ooxml::{Element, Node, escape};

use crate::parse::Package;

#[derive(Default)]
pub struct Definitions {
    pub xml: String,
    /// Those asked for, and those that they are based on.
    pub ids: Vec<String>,
}

impl Definitions {
    pub fn new<'a>(package: &Package<'a>, mut wanted: Vec<&'a str>) -> Self {
        let mut all = Self::default();
        let Some((_, root)) = package.root("styles").filter(|_| !wanted.is_empty()) else {
            return all;
        };
        let mut styles: HashMap<_, _> =
            root.named("style").filter_map(|it| Some((it.attr("styleId")?, it))).collect();
        all.xml.extend(root.child("docDefaults").map(standalone));
        while let Some(id) = wanted.pop() {
            let Some(style) = styles.remove(id) else { continue };
            wanted.extend(style.value_of("basedOn"));
            all.xml += &standalone(style);
            all.ids.push(id.to_owned());
        }
        all
    }
}

/// An element as it is written, with the namespaces that it inherits.
fn standalone(node: Node) -> String {
    let xml = &node.document().input_text()[node.range()];
    let (name, rest) =
        xml.split_at(xml.find(|c: char| c.is_whitespace() || matches!(c, '/' | '>')).unwrap_or(0));
    let own = rest.split('>').next().unwrap_or_default();
    let inherited = node
        .namespaces()
        .filter_map(|it| Some((format!(" xmlns:{}=", it.name()?), escape(it.uri()))));
    let declared = inherited
        .filter(|it| !own.contains(it.0.trim_start()))
        .map(|(name, uri)| format!("{name}\"{uri}\""));
    format!("{name}{}{rest}", declared.collect::<String>())
}

#[test]
fn a_style_comes_with_its_bases_and_namespaces() {
    let xml = r#"<package><part name="/word/styles.xml"><xmlData><styles xmlns:x="u" xmlns:y="v">
        <style styleId="A" xmlns:y="w"><basedOn val="B"/></style><style styleId="C"/>
        <style styleId="B"><basedOn val="A"/><x:on/></style></styles></xmlData></part></package>"#;
    let tree = deskhand_ooxml::parse(xml).unwrap();
    let Definitions { xml, ids } = Definitions::new(&Package::new(&tree), vec!["A", "Absent"]);
    assert_eq!(ids, ["A", "B"]);
    let xml = format!("<all>{xml}</all>");
    let copy = deskhand_ooxml::parse(&xml).unwrap();
    assert_eq!(
        copy.descendants().find(|it| it.name() == "on").unwrap().tag_name().namespace(),
        Some("u")
    );
}
