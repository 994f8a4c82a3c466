//! Deskhand's logic. Nothing here knows the browser, Office or Leptos, and nothing here does IO.

pub mod agent;
pub mod attachments;
pub mod changes;
mod failure;
pub mod mapping;
pub mod markdown;
pub mod ooxml;
pub mod providers;
pub mod record;
pub mod text;

pub use failure::{Failure, FailureKind, Result};
