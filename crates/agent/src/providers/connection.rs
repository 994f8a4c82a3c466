//! One way to reach one model, as the user saved it. Its secrets are kept apart.

use super::models::Facts;
use super::{BaseUrl, Effort, Finish, Prices, Reply, Vendor};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Protocol {
    OpenaiChat,
    OpenaiResponses,
    Anthropic,
    Gemini,
}

impl Protocol {
    pub const ALL: [Self; 4] =
        [Self::OpenaiChat, Self::OpenaiResponses, Self::Anthropic, Self::Gemini];

    pub fn name(self) -> &'static str {
        match self {
            Self::OpenaiChat => "Chat Completions",
            Self::OpenaiResponses => "OpenAI Responses",
            Self::Anthropic => "Anthropic Messages",
            Self::Gemini => "Gemini",
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Connection {
    pub id: String,
    /// The preset that it was made from.
    pub preset: Vendor,
    pub protocol: Protocol,
    pub base_url: BaseUrl,
    pub model: String,
    /// What the provider's list said of the model.
    pub facts: Facts,
    pub effort: Effort,
    pub max_tokens: Option<u32>,
    pub context_size: Option<u32>,
    /// Whether Anthropic is asked to keep its cache for an hour, and not five minutes.
    pub caches_long: bool,
    pub prices: Prices,
    /// Whether the secrets are stored. Otherwise they last only until the pane closes.
    pub remembers_key: bool,
}

impl Connection {
    pub fn new(
        id: String,
        preset: Vendor,
        protocol: Protocol,
        base_url: BaseUrl,
        model: String,
    ) -> Self {
        Self {
            id,
            preset,
            protocol,
            base_url,
            model,
            facts: Facts::default(),
            effort: Effort::Off,
            max_tokens: None,
            context_size: None,
            caches_long: false,
            prices: Prices::default(),
            remembers_key: true,
        }
    }

    /// The vendor whose quirks apply. A custom connection to a known server has that server's.
    pub fn vendor(&self) -> Vendor {
        if self.preset == Vendor::Custom { Vendor::at(&self.base_url) } else { self.preset }
    }

    pub fn label(&self) -> String {
        format!("{} · {}", self.model, self.provider())
    }

    pub fn provider(&self) -> &str {
        if self.preset == Vendor::Custom { self.base_url.host() } else { self.preset.preset().name }
    }

    /// The size of the model's context in tokens, where the user or the provider has told it.
    pub fn context(&self) -> Option<u32> {
        self.context_size.or(self.facts.context)
    }

    /// Adds what the stream itself does not tell: the cost, and whether the reply was cut. Over
    /// Responses, llama.cpp calls a reply complete even when it has used every token.
    pub fn conclude(&self, reply: Reply) -> Reply {
        let is_spent = self.max_tokens.is_some_and(|limit| reply.usage.output == u64::from(limit));
        let reply = Reply { usage: self.priced(reply.usage), ..reply };
        let is_cut = is_spent
            && self.protocol == Protocol::OpenaiResponses
            && reply.finish == Finish::Complete;
        if is_cut { Reply { finish: Finish::Length, native: None, ..reply } } else { reply }
    }

    /// Whether the lifetime of the cache can be chosen.
    pub fn has_cache_lifetime(&self) -> bool {
        self.protocol == Protocol::Anthropic
            || self.vendor() == Vendor::OpenRouter && self.model.contains("claude")
    }
}
