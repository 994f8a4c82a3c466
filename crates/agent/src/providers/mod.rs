//! Talking to a model: building a request and decoding its streamed reply. The caller moves the
//! bytes.

mod anthropic;
mod connection;
mod conversation;
mod decoder;
mod diagnosis;
mod error;
mod forward;
mod gemini;
pub mod models;
mod openai_chat;
mod openai_responses;
mod optional;
mod presets;
mod replay;
mod request;
mod secrets;
mod sse;
mod thinking;
mod usage;

pub use connection::{Connection, Protocol};
pub use conversation::{Delta, Finish, Message, Prompt, Reply};
pub use decoder::Decoder;
pub use deskhand_base::BaseUrl;
pub use deskhand_base::model_types::{Call, Image, ToolDefinition};
pub use diagnosis::NoResponse;
pub use error::{ErrorKind, ProviderError};
pub use optional::Optional;
pub use presets::{Preset, Vendor};
pub use request::{Client, Request};
pub use secrets::Secrets;
pub use thinking::Effort;
pub use usage::{Prices, Usage, dollars};
