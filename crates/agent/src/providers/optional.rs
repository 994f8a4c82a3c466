//! The parts that a request can do without. No list of what each model accepts stays true, so a
//! part that the provider refuses is left out from then on.

use super::{ErrorKind, ProviderError};

/// The narrower ones come first, since a refusal of one often names the wider one too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Optional {
    Images,
    Usage,
    Caching,
    EarlierReasoning,
    EncryptedReasoning,
    ReasoningSummary,
    Effort,
    MaxTokens,
}

impl Optional {
    pub fn name(self) -> &'static str {
        match self {
            Self::Images => "a picture",
            Self::Usage => "the request for a token count",
            Self::Caching => "the caching option",
            Self::EarlierReasoning => "its earlier reasoning",
            Self::EncryptedReasoning => "the request for encrypted reasoning",
            Self::ReasoningSummary => "the request to show the reasoning",
            Self::Effort => "the reasoning effort",
            Self::MaxTokens => "the value of Max tokens",
        }
    }

    fn words(self) -> &'static [&'static str] {
        match self {
            Self::Images => &["image", "vision", "multimodal", "multi-modal"],
            Self::Usage => &["stream_options", "include_usage"],
            Self::Caching => &["cache_control", "prompt_cache"],
            Self::EarlierReasoning => {
                &["reasoning_content", "reasoning_details", "'reasoning' is unsupported"]
            }
            Self::EncryptedReasoning => {
                &["encrypted content is not supported", "\"include\"", "'include'"]
            }
            Self::ReasoningSummary => &["reasoning.summary", "reasoning summar", "display"],
            Self::Effort => &["reasoning", "thinking", "effort", "output_config"],
            Self::MaxTokens => {
                &["max_tokens", "max_completion_tokens", "max_output_tokens", "maxoutputtokens"]
            }
        }
    }

    /// Which of the parts that were `sent` an error is about.
    pub fn refused_in(error: &ProviderError, sent: &[Self]) -> Option<Self> {
        // Errors with these words are about the history, and are no parameter's fault.
        let is_about_replay = ["signature", "different conversation", "must be passed back"]
            .iter()
            .any(|word| error.mentions(word));
        let named = sent
            .iter()
            .copied()
            .filter(|part| part.words().iter().any(|word| error.mentions(word)));
        // A model that cannot see is answered with any status: 404 by OpenRouter, 500 by llama.cpp.
        named.min().filter(|part| {
            (error.kind == ErrorKind::Refused || *part == Self::Images) && !is_about_replay
        })
    }
}
