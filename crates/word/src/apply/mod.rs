//! The only code that writes to the document. It is given edits, and knows no plans or tools.
//!
//! `steps` takes the edits of a call through a fixed series of steps, and each step has a file
//! here. Every batch goes through `session`.

mod blocks;
mod columns;
mod comments;
mod controls;
mod executor;
mod fields;
mod format;
mod go_to;
mod inline_objects;
mod properties;
mod rejection;
mod restore_xml;
mod revisions;
mod search;
mod search_patterns;
mod session;
mod steps;
mod styles;
mod text;
mod track_changes;
mod unanchored_insert;
mod withdraw_text;

pub use self::executor::Readings;
pub use self::go_to::go_to;
pub use self::track_changes::TrackChanges;
