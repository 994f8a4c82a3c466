//! Inserting and deleting text, paragraphs and inline elements, outright or as tracked changes.

pub mod blocks;
pub mod delete;
pub mod discard;
pub mod insert;
pub mod paragraphs;
pub mod picture;
pub mod relocate;
pub mod runs;
pub mod slot;
