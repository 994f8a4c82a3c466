//! The open deck as data. Its slides are those of `deskhand_pptx`.
//!
//! Nothing here knows Office, the bindings, tools or edits.

mod api_level;
pub mod shifts;
pub mod slide_ids;

pub use api_level::ApiLevel;
pub use deskhand_pptx::{self as pptx, Sides, reorder};
