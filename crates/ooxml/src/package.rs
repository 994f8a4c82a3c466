//! A package as one flat XML document, which is how Word hands it over.

use roxmltree::{Document, Node};

use crate::Element;

/// The root element of each XML part of a flat package, with the part's name.
pub fn flat_parts<'a>(package: &'a Document<'a>) -> impl Iterator<Item = (&'a str, Node<'a, 'a>)> {
    let parts = package.root_element().children();
    parts.filter_map(|part| {
        Some((part.attr("name")?, part.child("xmlData")?.first_element_child()?))
    })
}

/// The name of the part that lists a part's relationships: `a/_rels/b.xml.rels` for `a/b.xml`.
pub fn rels_name(part: &str) -> String {
    let (folder, file) = part.split_at(part.rfind('/').map_or(0, |slash| slash + 1));
    format!("{folder}_rels/{file}.rels")
}
