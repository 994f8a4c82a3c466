//! OpenAI's Responses, without any state on the server.

mod request;
mod stream;

pub(super) use request::body;
pub(super) use stream::Stream;
