//! From the model of a slide to text for the language model.
//!
//! Nothing here talks to Office, or knows edits and tools.

pub mod deck;
mod doc_state;
mod paging;
pub mod properties;
mod quoting;
pub mod shapes;
pub mod slide_change;

pub use doc_state::{limitations, snapshot};
pub use paging::paged;
pub use quoting::{quoted_lines, quoted_name, quoted_text};
