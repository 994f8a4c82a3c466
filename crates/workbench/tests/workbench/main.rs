//! The workbench, tested through the batches that office.js would send and through its HTTP
//! interface.

mod client;
mod corpus;
mod excel;
mod excel_cells;
mod excel_objects;
mod excel_structure;
mod files;
mod pictures;
mod powerpoint;
mod protocol;
mod server;
mod slides;
mod validity;
mod word;
mod word_content;
mod word_formats;
mod word_review;
mod word_script;
