//! The only code that writes to the deck: the executor, which stages and commits edits.
//!
//! Nothing here decides what should change, or knows tools.

mod api_calls;
mod executor;
mod import;
mod import_plan;
mod remaining_problems;
mod selection;
mod text;
mod writes;

pub use selection::select_slide;
