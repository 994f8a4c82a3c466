//! What all of Office's file formats share: packages, XML and units, one of each.
//!
//! Nothing here knows a format's own elements or their order, and nothing here talks to Office.

mod cells;
pub mod package;
pub mod units;
mod xml;

pub use cells::column_letters;
pub use package::{Package, PackageWriter, Relationship};
pub use roxmltree::{Document as Tree, Node, NodeId};
pub use xml::{Attribute, Element, Xml, XmlError, escape, on_off, parse, try_parse};

/// The start of nearly every namespace and relationship type.
pub const SCHEMAS: &str = "http://schemas.openxmlformats.org";
