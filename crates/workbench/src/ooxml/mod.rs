//! Office Open XML: the zip package and the XML trees in it.

mod namespaces;
mod package;
mod parts;
mod xml;

pub use package::{
    CONTENT_TYPES, Package, RELATIONSHIPS_TYPE, Relationship, read_relationships,
    relationships_part, relationships_xml, write_zip,
};
pub use xml::{DECLARATION, Node, Xml, escape, is_xml_character};
