//! What *Reasoning effort* means for each model. The provider's list is asked first, and the
//! model's name second.

use super::{Connection, Protocol, Vendor};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Effort {
    #[default]
    Off,
    Low,
    Medium,
    High,
}

impl Effort {
    pub const ALL: [Self; 4] = [Self::Off, Self::Low, Self::Medium, Self::High];
}

/// What a model does when the effort is off.
#[derive(Clone, Copy, Debug, PartialEq)]
enum WhenOff {
    /// It has no reasoning, and refuses the parameter.
    NeverThinks,
    /// It thinks only when asked.
    ThinksOnRequest,
    /// It must be told not to think.
    Switchable,
    /// It always thinks, at least at this level.
    AlwaysThinks(&'static str),
    Unknown,
}

/// What to ask of the model.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Thinking {
    Unspecified,
    Disabled,
    Level(&'static str),
}

/// The first number in a name, and the one after it: (4, 5) for `claude-opus-4-5-20251101` and for
/// `grok-4.5`.
fn version(name: &str) -> Option<(u8, u8)> {
    let mut parts = name[name.find(|c: char| c.is_ascii_digit())?..].split(['-', '.', '@', ':']);
    let major = parts.next()?.trim_end_matches(char::is_alphabetic).parse().ok()?;
    // A longer number is a date, as in `claude-sonnet-4-20250514`.
    let minor = parts.next().filter(|minor| minor.len() == 1).and_then(|minor| minor.parse().ok());
    Some((major, minor.unwrap_or(0)))
}

fn by_name(name: &str) -> WhenOff {
    let has = |word| name.contains(word);
    let version = version(name).unwrap_or_default();
    let is_o_series =
        name.strip_prefix('o').is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
    match version {
        _ if has("gpt-oss") || is_o_series || has("fable") || has("mythos") || has("magistral") => {
            WhenOff::AlwaysThinks("low")
        }
        (..5, _) if has("gpt-") => WhenOff::NeverThinks,
        (5, 0) if has("gpt-") => WhenOff::AlwaysThinks("minimal"),
        (6.., minor) if has("gpt-") && (has("astra") || has("sol") && minor > 0) => {
            WhenOff::AlwaysThinks("low")
        }
        _ if has("gpt-") => WhenOff::Switchable,
        _ if has("grok") && version >= (4, 5) => WhenOff::AlwaysThinks("low"),
        (1..5, _) if has("claude") => WhenOff::ThinksOnRequest,
        _ if has("claude") && version >= (5, 5) && !has("haiku") => WhenOff::AlwaysThinks("low"),
        (5.., _) if has("claude") => WhenOff::Switchable,
        (1, _) | (2, 0) if has("gemini") => WhenOff::NeverThinks,
        (2, _) if has("gemini") && has("flash") => WhenOff::Switchable,
        (2, _) if has("gemini") => WhenOff::AlwaysThinks("minimal"),
        (3, 0 | 5 | 6) if has("gemini") && has("flash") => WhenOff::AlwaysThinks("minimal"),
        (3.., _) if has("gemini") => WhenOff::AlwaysThinks("low"),
        _ => WhenOff::Unknown,
    }
}

impl Connection {
    fn bare_model(&self) -> String {
        self.model.rsplit('/').next().unwrap_or_default().to_lowercase()
    }

    fn when_off(&self) -> WhenOff {
        let name = self.bare_model();
        match (self.facts.thinks, by_name(&name), self.vendor()) {
            (Some(false), ..) => WhenOff::NeverThinks,
            _ if self.facts.can_stop_thinking == Some(true) => WhenOff::Switchable,
            _ if self.facts.can_stop_thinking == Some(false) => WhenOff::AlwaysThinks("low"),
            (
                _,
                WhenOff::Unknown,
                Vendor::DeepSeek | Vendor::OpenRouter | Vendor::Ollama | Vendor::OpenAi,
            ) => WhenOff::Switchable,
            (_, WhenOff::Unknown, Vendor::Groq) if name.contains("qwen") => WhenOff::Switchable,
            (Some(true), WhenOff::NeverThinks, _) => WhenOff::Unknown,
            (_, known, _) => known,
        }
    }

    /// From GPT-5.4, OpenAI's Chat Completions takes tools only with the effort `none`.
    fn cannot_reason_with_tools(&self) -> bool {
        let name = self.bare_model();
        let is_openai = matches!(self.vendor(), Vendor::OpenAi | Vendor::Azure);
        is_openai
            && self.protocol == Protocol::OpenaiChat
            && name.starts_with("gpt-")
            && !name.contains("oss")
            && version(&name) >= Some((5, 4))
    }

    pub(super) fn thinking(&self) -> Thinking {
        match (self.when_off(), self.effort) {
            _ if self.cannot_reason_with_tools() => Thinking::Disabled,
            (WhenOff::NeverThinks, _)
            | (WhenOff::ThinksOnRequest | WhenOff::Unknown, Effort::Off) => Thinking::Unspecified,
            (WhenOff::Switchable, Effort::Off) => Thinking::Disabled,
            (WhenOff::AlwaysThinks(level), Effort::Off) => Thinking::Level(level),
            (_, Effort::Low) => Thinking::Level("low"),
            (_, Effort::Medium) => Thinking::Level("medium"),
            (_, Effort::High) => Thinking::Level("high"),
        }
    }

    /// Older models of Anthropic and Google take a number of tokens in place of a level.
    pub(super) fn thinking_budget(&self, level: &str) -> Option<u32> {
        let name = self.bare_model();
        let version = version(&name);
        let takes_budget = match (self.protocol, self.facts.is_adaptive) {
            (Protocol::Anthropic, Some(is_adaptive)) => !is_adaptive,
            (Protocol::Anthropic, None) => {
                name.contains("claude") && version.is_some_and(|version| version <= (4, 5))
            }
            _ => name.contains("gemini") && version.is_some_and(|version| version < (3, 0)),
        };
        if !takes_budget {
            return None;
        }
        Some(match level {
            "none" => 0,
            "minimal" => 128,
            "low" => 2_048,
            "medium" => 8_192,
            _ => 16_384,
        })
    }

    /// What the user should know beside the setting.
    pub fn effort_caveat(&self) -> Option<&'static str> {
        match (self.when_off(), self.effort) {
            _ if self.cannot_reason_with_tools() => Some(
                "Over Chat Completions this model cannot both reason and call tools. Choose the \
                 Responses protocol.",
            ),
            (WhenOff::NeverThinks, _) => {
                Some("This model does not reason, so the setting has no effect.")
            }
            (WhenOff::AlwaysThinks(_), Effort::Off) => {
                Some("This model cannot switch thinking off. Off asks for the least.")
            }
            (WhenOff::Unknown, Effort::Off) => {
                Some("Off leaves this model at its default, which may be to think.")
            }
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::WhenOff::*;
    use super::*;

    #[test]
    fn names_tell_whether_thinking_can_be_switched_off() {
        for (expected, names) in [
            (NeverThinks, "gpt-4o gpt-4.1-mini gemini-2.0-flash"),
            (
                ThinksOnRequest,
                "claude-3-7-sonnet-20250219 claude-sonnet-4-20250514 claude-opus-4-8",
            ),
            (
                Switchable,
                "gpt-5.1 gpt-5.6 gpt-6-sol gpt-6.1-terra claude-sonnet-5 claude-haiku-5-5 \
                 gemini-2.5-flash",
            ),
            (
                AlwaysThinks("minimal"),
                "gpt-5 gpt-5-nano-2025-08-07 gemini-2.5-pro gemini-3.5-flash",
            ),
            (
                AlwaysThinks("low"),
                "o4-mini gpt-oss-120b gpt-6-astra gpt-6.2-sol grok-4.6 claude-opus-5-5 \
                 claude-fable-5-1 gemini-3.1-pro gemini-3.8-flash",
            ),
            (Unknown, "llama3.3 olmo-2 default"),
        ] {
            for name in names.split(' ') {
                assert_eq!(by_name(name), expected, "{name}");
            }
        }
    }
}
