//! Slides as data, and the parsers and pure changes that work on them.
//!
//! Nothing here knows Office, the bindings, tools or edits.

mod api_level;
pub mod pptx;
pub mod reorder;
pub mod shifts;
mod sides;
pub mod slide_ids;

pub use api_level::ApiLevel;
pub use sides::Sides;
