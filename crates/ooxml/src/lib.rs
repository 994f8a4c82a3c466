//! Reading Office Open XML: packages and their trees.

mod archive;
mod cells;
pub mod package;
mod xml;

pub use archive::{Archive, stamp, zipped};
pub use cells::column_letters;
pub use roxmltree::{Document as Tree, Node, NodeId};
pub use xml::{Element, escape, on_off, parse, shallow};
