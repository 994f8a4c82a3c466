//! What all of Office's file formats share: packages, XML, units, equations, numerals and symbol
//! fonts.
//!
//! Nothing here knows one format's own elements or their order, and nothing here talks to Office.

mod cells;
mod math;
mod numerals;
pub mod package;
pub mod symbols;
pub mod units;
mod xml;

pub use cells::column_letters;
pub use math::latex;
pub use numerals::numeral;
pub use package::{Package, PackageWriter, Relationship};
pub use roxmltree::{Document as Tree, Node, NodeId};
pub use xml::{Attribute, Element, Xml, XmlError, escape, on_off, parse, try_parse};

/// The start of nearly every namespace and relationship type.
pub const SCHEMAS: &str = "http://schemas.openxmlformats.org";
