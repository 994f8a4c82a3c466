//! The only crate that touches Office. Hosts use it through their generated bindings.
//!
//! A value can be read only through the [`Load`] that asked for it, and a `Load` only by sending
//! its batch:
//!
//! ```text
//! let (batch, document) = office.open::<Document>().await?;
//! let texts = batch.read(document.body().paragraphs().items(Paragraph::TEXT)).await?;
//! ```
//!
//! Under that is one of two backends, chosen when compiling: `js` calls Microsoft's office.js in
//! the pane, and `wire` builds the same requests natively, for tests against the workbench.

mod batch;
mod error;
#[cfg(target_arch = "wasm32")]
pub mod js;
mod load;
mod office;
mod shared_sync;
#[cfg(not(target_arch = "wasm32"))]
pub mod wire;

pub use self::batch::{Batch, Root};
#[cfg(target_arch = "wasm32")]
use self::js as backend;
pub use self::load::{Class, Collection, Load, Loads, OrNull, Property};
pub use self::office::{Environment, FileType, Office, Requirement};
#[cfg(not(target_arch = "wasm32"))]
use self::wire as backend;

/// What the generated bindings are written in. No other code uses it.
#[doc(hidden)]
pub mod prelude {
    pub use serde::{Deserialize, Serialize};

    pub use crate::backend::{Proxy, json, object, optional};
    pub use crate::{Collection, Load, OrNull, Property, Requirement, class};
}
