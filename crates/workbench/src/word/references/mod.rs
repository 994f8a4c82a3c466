//! What points elsewhere: fields, tables of contents, hyperlinks, bookmarks and notes.

pub mod bookmarks;
pub mod field_results;
pub mod fields;
pub mod links;
pub mod notes;
pub mod table_of_contents;
