//! OpenAI's Chat Completions, and the many servers that imitate it.

mod request;
mod stream;

pub(super) use request::body;
pub(super) use stream::Stream;
