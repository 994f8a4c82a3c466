//! Slides as PowerPoint saves them. Nothing here touches Office.

pub mod assemble;
mod canvas;
pub mod chart;
pub mod colour;
mod digest;
pub mod dress;
pub mod fresh;
mod geometry;
mod graft;
mod item;
pub mod notes;
mod package;
pub mod picture;
mod reshape;
pub mod style;
pub mod styled;
pub mod table;
pub mod text;
mod workbook;
mod xml;

#[cfg(not(target_arch = "wasm32"))]
pub use canvas::Master;
pub use canvas::{Canvas, Layout, LayoutKey, Spot};
pub use deskhand_ooxml::escape;
pub use digest::{digest, digests, is_identical, spelling};
pub use geometry::{EMU, Frame, points};
pub use item::{Item, Kind, items_of};
pub use package::{Package, Part, Target};
pub use xml::{SCHEMAS, Xml};
