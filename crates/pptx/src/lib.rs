//! Slides as PowerPoint saves them in a pptx file.
//!
//! [`PresentationFile`] gives each slide as a [`SlideXml`], a value that can be read and changed.
//! [`assemble`] puts changed slides into a file that PowerPoint can import.

mod animations;
mod arrange;
pub mod assemble;
mod change_layout;
pub mod chart;
mod color;
pub mod color_names;
mod copy_shapes;
pub mod create;
pub mod digest;
mod drawing_xml;
mod edit_text;
mod effective_format;
pub mod extras;
mod file;
mod frame_slot;
mod geometry;
mod layout;
pub mod markup;
pub mod merge;
mod notes;
mod palette;
mod part;
pub mod picture;
mod preset;
pub mod reaches;
pub mod reorder;
pub mod set_format;
mod shape;
pub mod shown;
mod sides;
mod slide;
pub mod table;
mod table_style;
pub mod text;
mod text_location;
mod text_property;

pub use color::Color;
pub use drawing_xml::DrawingXml;
#[cfg(not(target_arch = "wasm32"))]
pub use drawing_xml::part_text;
pub use effective_format::{EffectiveFormat, Font};
pub use file::{PresentationFile, SlideLink};
pub use frame_slot::{FrameSlot, Graphic};
pub use geometry::{Frame, Size, rounded};
#[cfg(not(target_arch = "wasm32"))]
pub use layout::Master;
pub use layout::{Layout, LayoutKey};
pub use palette::Paint;
pub use part::{Link, Part, Target};
pub use preset::Preset;
pub use shape::{PlaceholderFamily, ResolvedShape, ShapeKind, shapes_of};
pub use sides::Sides;
pub use slide::SlideXml;
pub use text_location::{CellIndex, NOTES_ID, TextHolder, TextLocation};
pub use text_property::{Alignment, Anchor, TextProperty, TextPropertyKind, Underline};
