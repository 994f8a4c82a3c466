//! From what a tool wants to the edits that do it.
//!
//! A tool changes copies of slides in a [`Draft`]. The edits, the card and the promise about undo
//! all follow from the difference. Code here only reads the deck.

pub mod attached;
mod draft;
mod earlier_calls;
mod finish;
pub mod graphics;
mod layouts;
pub mod slide_texts;

pub use draft::{Draft, slides_before, with_files, with_slides, with_whole_deck};
pub use earlier_calls::open_deck;
