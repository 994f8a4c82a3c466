//! The values and rules that every other crate shares: failures, text, tables, plans, the journal
//! and receipts. Nothing here does IO, or knows Office, a provider or the browser.

pub mod approval;
pub mod attachments;
pub mod base_url;
pub mod bulk;
pub mod changes;
pub mod color;
mod failure;
pub mod hash;
pub mod launcher;
pub mod limits;
pub mod model_types;
pub mod places;
pub mod text;

pub use base_url::BaseUrl;
pub use failure::{Failure, FailureKind, Result};
