//! A stand-in for Office: it answers the batches of Microsoft's own office.js from a real file.
//!
//! - [`protocol`] runs batches and checks them against the typings. It knows no application.
//! - [`word`], [`excel`] and [`powerpoint`] each hold a document model and, in `api`, the members
//!   built on it.
//! - [`ooxml`] reads and writes packages. It is deliberately not the add-in's, so the two cannot
//!   share a mistake.
//! - [`libreoffice`] renders documents, as PDF and as pictures.
//! - [`server`] serves the page, the pane, office.js and the control API.
//! - [`command`] reads the command line, opens the file and starts the server.

pub mod command;
pub mod excel;
pub mod libreoffice;
pub mod ooxml;
mod png;
pub mod powerpoint;
pub mod profile;
pub mod protocol;
pub mod server;
pub mod word;
