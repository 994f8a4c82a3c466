//! Reading Office Open XML: packages and their trees.

pub mod package;
mod xml;

pub use roxmltree::Node;
pub use xml::{Element, parse};
