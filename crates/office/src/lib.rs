//! The only module that touches Office.js.
//!
//! A value can be read only through the [`Load`] that asked for it, and a `Load` only by sending its batch:
//!
//! ```no_run
//! # use deskhand::office::{Batch, Collection, word::{Document, Paragraph}};
//! # async fn example() -> deskhand_core::Result<()> {
//! let (batch, document) = Batch::open::<Document>().await?;
//! let paragraphs = batch.read(document.body().paragraphs().items(Paragraph::TEXT)).await?;
//! # Ok(()) }
//! ```

mod about;
mod batch;
mod error;
mod file;
mod load;
mod proxy;
mod runtime;
mod trips;

#[path = "generated/excel.rs"]
pub mod excel;
#[path = "generated/powerpoint.rs"]
pub mod powerpoint;
#[path = "generated/word.rs"]
pub mod word;

pub use about::{About, about};
pub use batch::Batch;
pub use file::{FileType, file};
pub use load::{Class, Collection, Load, Loads, OrNull, Property};
pub use runtime::{
    Requirement, Running, document_address, is_loaded, is_mac, is_web, on_shortcut, on_visibility, start,
};

/// What the generated bindings are written in.
mod prelude {
    pub(super) use serde::{Deserialize, Serialize};

    pub(super) use super::load::class;
    pub(super) use super::proxy::{json, object, optional};
    pub(super) use super::{Collection, Load, OrNull, Property, Requirement};
}
