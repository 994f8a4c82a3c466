//! Talking to a model: building a request and decoding its streamed reply. The caller moves the bytes.

mod address;
mod conversation;
mod decoder;
mod error;
mod openai_chat;
mod sse;

pub use address::BaseUrl;
pub use conversation::{Call, Delta, Finish, Message, Prompt, Reply, ToolDefinition, Usage};
pub use decoder::Decoder;
pub use error::{ErrorKind, ProviderError};

pub struct Connection {
    pub base_url: BaseUrl,
    pub model: String,
    pub key: Option<String>,
}

pub struct Request {
    pub url: String,
    pub headers: Vec<(String, String)>,
    pub body: String,
}

impl Connection {
    pub fn request(&self, prompt: &Prompt) -> Request {
        openai_chat::request(self, prompt)
    }
}
