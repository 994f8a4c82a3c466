//! A conversation, in no provider's form.

use serde_json::Value;

use super::{Call, Image, ProviderError, ToolDefinition, Usage};

pub struct Prompt<'a> {
    pub system: &'a str,
    pub tools: &'a [ToolDefinition],
    pub messages: &'a [Message],
    /// A key that is the same for all requests of a chat, and so sends them to the same cache.
    pub cache_key: &'a str,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Message {
    User {
        text: String,
        images: Vec<Image>,
    },
    /// `native` is the reply in its provider's own form, signatures and all. It is good for that
    /// model alone.
    Assistant {
        text: String,
        calls: Vec<Call>,
        native: Option<Value>,
    },
    Result {
        call_id: String,
        text: String,
        images: Vec<Image>,
        is_error: bool,
    },
}

impl Message {
    pub fn user(text: impl Into<String>) -> Self {
        Self::User { text: text.into(), images: Vec::new() }
    }

    pub(super) fn has_images(&self) -> bool {
        match self {
            Self::User { images, .. } | Self::Result { images, .. } => !images.is_empty(),
            Self::Assistant { .. } => false,
        }
    }

    /// The message for a model that takes no images.
    pub(super) fn without_images(&self) -> Self {
        let mut message = self.clone();
        if let Self::User { text, images } | Self::Result { text, images, .. } = &mut message
            && !std::mem::take(images).is_empty()
        {
            text.push_str(
                "\nThe picture was left out, because this model takes none. Do not ask for \
                 another.",
            );
        }
        message
    }

    pub fn text(&self) -> &str {
        let (Self::User { text, .. } | Self::Assistant { text, .. } | Self::Result { text, .. }) =
            self;
        text
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Delta {
    Text(String),
    Reasoning(String),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Reply {
    pub text: String,
    pub reasoning: String,
    pub calls: Vec<Call>,
    pub finish: Finish,
    pub usage: Usage,
    /// The reply in its provider's own form, which only a complete reply has.
    pub native: Option<Value>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Finish {
    #[default]
    Complete,
    /// The reply was cut by the token limit.
    Length,
    Refusal,
    Error(ProviderError),
}
