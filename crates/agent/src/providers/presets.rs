//! The providers that Deskhand knows by name.

use super::BaseUrl;
use super::Protocol::{self, Anthropic, Gemini, OpenaiChat, OpenaiResponses};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Vendor {
    OpenAi,
    Anthropic,
    Gemini,
    OpenRouter,
    DeepSeek,
    Groq,
    Mistral,
    Xai,
    Azure,
    Ollama,
    LmStudio,
    LlamaCpp,
    Custom,
}

pub struct Preset {
    pub name: &'static str,
    pub base_url: &'static str,
    /// The protocols that the provider speaks, of which the first is the default.
    pub protocols: &'static [Protocol],
    pub needs_key: bool,
}

impl Vendor {
    pub const ALL: [Self; 13] = [
        Self::OpenAi,
        Self::Anthropic,
        Self::Gemini,
        Self::OpenRouter,
        Self::DeepSeek,
        Self::Groq,
        Self::Mistral,
        Self::Xai,
        Self::Azure,
        Self::Ollama,
        Self::LmStudio,
        Self::LlamaCpp,
        Self::Custom,
    ];

    pub fn preset(self) -> Preset {
        let (name, base_url, protocols): (_, _, &[_]) = match self {
            // Newer models of OpenAI cannot both reason and call tools over Chat Completions.
            Self::OpenAi => ("OpenAI", "https://api.openai.com/v1", &[OpenaiResponses, OpenaiChat]),
            Self::Anthropic => ("Anthropic", "https://api.anthropic.com/v1", &[Anthropic]),
            Self::Gemini => {
                ("Gemini", "https://generativelanguage.googleapis.com/v1beta", &[Gemini])
            }
            Self::OpenRouter => ("OpenRouter", "https://openrouter.ai/api/v1", &[OpenaiChat]),
            Self::DeepSeek => ("DeepSeek", "https://api.deepseek.com", &[OpenaiChat]),
            Self::Groq => ("Groq", "https://api.groq.com/openai/v1", &[OpenaiChat]),
            Self::Mistral => ("Mistral", "https://api.mistral.ai/v1", &[OpenaiChat]),
            Self::Xai => ("xAI", "https://api.x.ai/v1", &[OpenaiResponses]),
            Self::Azure => (
                "Azure OpenAI",
                "https://{resource}.openai.azure.com/openai/v1",
                &[OpenaiResponses, OpenaiChat],
            ),
            Self::Ollama => ("Ollama", "http://localhost:11434/v1", &[OpenaiChat]),
            Self::LmStudio => {
                ("LM Studio", "http://localhost:1234/v1", &[OpenaiChat, OpenaiResponses])
            }
            Self::LlamaCpp => {
                ("llama.cpp", "http://localhost:8080/v1", &[OpenaiChat, OpenaiResponses, Anthropic])
            }
            Self::Custom => ("Custom", "", &Protocol::ALL),
        };
        Preset { name, base_url, protocols, needs_key: base_url.starts_with("https") }
    }

    /// The hosted provider at an address. A local port could be anyone's.
    pub(super) fn at(address: &BaseUrl) -> Self {
        let is_at = |vendor: &Self| {
            let host = vendor
                .preset()
                .base_url
                .strip_prefix("https://")
                .and_then(|rest| rest.split('/').next());
            host.is_some_and(|host| {
                host.strip_prefix("{resource}")
                    .map_or(host == address.host(), |end| address.host().ends_with(end))
            })
        };
        Self::ALL.into_iter().find(is_at).unwrap_or(Self::Custom)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_hosted_preset_is_known_by_its_address() {
        for vendor in Vendor::ALL.into_iter().filter(|vendor| *vendor != Vendor::Custom) {
            let address =
                BaseUrl::parse(&vendor.preset().base_url.replace("{resource}", "mine")).unwrap();
            assert_eq!(
                Vendor::at(&address),
                if vendor.preset().needs_key { vendor } else { Vendor::Custom }
            );
        }
    }
}
