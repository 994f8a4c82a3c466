//! The settings, and a connection's secrets before they are sealed.

use deskhand_agent::providers::{self, models};
use deskhand_base::{BaseUrl, Result, approval};
use serde::{Deserialize, Serialize};

use super::{convert_all, read_format_1, stored_enum, stored_struct, write_format_1};

#[derive(Serialize, Deserialize)]
struct Settings {
    connections: Vec<Connection>,
    active: String,
    mode: Mode,
    instructions: String,
    fixed_steps: Option<u32>,
    token_cap: Option<u32>,
}

#[derive(Serialize, Deserialize)]
struct Connection {
    id: String,
    preset: Vendor,
    protocol: Protocol,
    /// A string, which is checked as it is read.
    base_url: BaseUrl,
    model: String,
    facts: Facts,
    effort: Effort,
    max_tokens: Option<u32>,
    context_size: Option<u32>,
    caches_long: bool,
    prices: Prices,
    remembers_key: bool,
}

stored_enum!(Mode for approval::Mode {
    Ask = "Ask",
    Accept = "Accept",
});

stored_enum!(Vendor for providers::Vendor {
    OpenAi = "OpenAi",
    Anthropic = "Anthropic",
    Gemini = "Gemini",
    OpenRouter = "OpenRouter",
    DeepSeek = "DeepSeek",
    Groq = "Groq",
    Mistral = "Mistral",
    Xai = "Xai",
    Azure = "Azure",
    Ollama = "Ollama",
    LmStudio = "LmStudio",
    LlamaCpp = "LlamaCpp",
    Custom = "Custom",
});

stored_enum!(Protocol for providers::Protocol {
    OpenaiChat = "openai-chat",
    OpenaiResponses = "openai-responses",
    Anthropic = "anthropic",
    Gemini = "gemini",
});

stored_enum!(Effort for providers::Effort {
    Off = "Off",
    Low = "Low",
    Medium = "Medium",
    High = "High",
});

stored_struct!(Facts for models::Facts {
    context: Option<u32> = "context",
    max_output: Option<u32> = "max_output",
    has_tools: Option<bool> = "has_tools",
    thinks: Option<bool> = "thinks",
    can_stop_thinking: Option<bool> = "can_stop_thinking",
    is_adaptive: Option<bool> = "is_adaptive",
});

stored_struct!(Prices for providers::Prices {
    input: Option<f64> = "input",
    cached: Option<f64> = "cached",
    output: Option<f64> = "output",
});

stored_struct!(Secrets for providers::Secrets {
    key: Option<String> = "key",
    headers: Vec<(String, String)> = "headers",
});

pub fn write_settings(settings: crate::Settings) -> String {
    write_format_1(Settings::from(settings))
}

pub fn read_settings(text: &str) -> Result<crate::Settings> {
    read_format_1::<Settings>(text).map(Into::into)
}

pub fn write_secrets(secrets: providers::Secrets) -> String {
    write_format_1(Secrets::from(secrets))
}

pub fn read_secrets(text: &str) -> Result<providers::Secrets> {
    read_format_1::<Secrets>(text).map(Into::into)
}

impl From<crate::Settings> for Settings {
    fn from(settings: crate::Settings) -> Self {
        Self {
            active: settings.active,
            instructions: settings.instructions,
            fixed_steps: settings.fixed_steps,
            token_cap: settings.token_cap,
            mode: settings.mode.into(),
            connections: convert_all(settings.connections),
        }
    }
}

impl From<Settings> for crate::Settings {
    fn from(settings: Settings) -> Self {
        Self {
            active: settings.active,
            instructions: settings.instructions,
            fixed_steps: settings.fixed_steps,
            token_cap: settings.token_cap,
            mode: settings.mode.into(),
            connections: convert_all(settings.connections),
        }
    }
}

impl From<providers::Connection> for Connection {
    fn from(connection: providers::Connection) -> Self {
        Self {
            id: connection.id,
            base_url: connection.base_url,
            model: connection.model,
            max_tokens: connection.max_tokens,
            context_size: connection.context_size,
            caches_long: connection.caches_long,
            remembers_key: connection.remembers_key,
            preset: connection.preset.into(),
            protocol: connection.protocol.into(),
            facts: connection.facts.into(),
            effort: connection.effort.into(),
            prices: connection.prices.into(),
        }
    }
}

impl From<Connection> for providers::Connection {
    fn from(connection: Connection) -> Self {
        Self {
            id: connection.id,
            base_url: connection.base_url,
            model: connection.model,
            max_tokens: connection.max_tokens,
            context_size: connection.context_size,
            caches_long: connection.caches_long,
            remembers_key: connection.remembers_key,
            preset: connection.preset.into(),
            protocol: connection.protocol.into(),
            facts: connection.facts.into(),
            effort: connection.effort.into(),
            prices: connection.prices.into(),
        }
    }
}
