//! From Office to the model: the list of slides, the deck as a file, the selection, and handles on
//! shapes.
//!
//! Nothing here writes to the deck, or knows edits and tools.

mod capabilities;
mod deck;
mod files;
mod layouts;
mod overview;
mod picture;
pub mod shapes;

pub use deck::{Deck, Slide};
pub use files::{SlideFiles, slide_xml, whole_file};
pub use layouts::ApiLayouts;
pub use overview::{Outline, Overview, SlideSummary, overview};
pub use picture::slide_picture;
