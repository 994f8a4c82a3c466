//! The events of a Chat Completions reply, with the quirks of each vendor.
use serde_json::{Value, json};

use crate::providers::decoder::{Draft, Reader};
use crate::providers::usage::{number, reported_cost};
use crate::providers::{Call, ErrorKind, Finish, ProviderError, Reply, Usage};

#[derive(Default)]
pub struct Stream {
    /// The provider's index for each call so far. It can be absent, start at 1, or be the same for
    /// every call.
    indexes: Vec<Option<u64>>,
    /// The signature of each call, which Gemini's imitation of this protocol puts on it.
    extras: Vec<Value>,
    /// The field in which the reasoning came, and in which it goes back.
    reasoning_field: Option<&'static str>,
    /// OpenRouter's form of the reasoning.
    details: Vec<Value>,
}

impl Reader for Stream {
    fn event(&mut self, event: &Value, draft: &mut Draft) {
        if let Some(usage) =
            [&event["usage"], &event["x_groq"]["usage"]].into_iter().find(|usage| usage.is_object())
        {
            draft.reply.usage = usage_of(usage);
        }
        if !event["error"].is_null() {
            return draft.end(Finish::Error(ProviderError::from_event(event)));
        }
        let choice = &event["choices"][0];
        let delta = &choice["delta"];
        let has_text = |field: &&str| delta[field].as_str().is_some_and(|text| !text.is_empty());
        if let Some(field) = ["reasoning_content", "reasoning"].into_iter().find(has_text) {
            self.reasoning_field = Some(field);
            draft.reasoning(&delta[field]);
        }
        for detail in delta["reasoning_details"].as_array().into_iter().flatten() {
            self.detail(detail);
        }
        draft.text(&delta["content"]);
        // Mistral's reasoning models send a list of parts.
        for part in delta["content"].as_array().into_iter().flatten() {
            draft.text(&part["text"]);
            for thought in part["thinking"].as_array().into_iter().flatten() {
                self.reasoning_field = Some("content");
                draft.reasoning(&thought["text"]);
            }
        }
        if delta["refusal"].as_str().is_some_and(|text| !text.is_empty()) {
            draft.text(&delta["refusal"]);
            draft.end(Finish::Refusal);
        }
        for fragment in delta["tool_calls"].as_array().into_iter().flatten() {
            self.call(fragment, &mut draft.reply.calls);
        }
        if let Some(reason) = choice["finish_reason"].as_str().filter(|reason| !reason.is_empty()) {
            draft.end(finish_of(reason));
        }
    }

    /// The fields to put on the assistant's message, and under `extras` those for its calls.
    fn native(&mut self, reply: &Reply) -> Value {
        let had_details = !self.details.is_empty();
        // Claude and Gemini refuse reasoning text that lacks its signature.
        self.details.retain(|detail| {
            let is_signed =
                detail["signature"].as_str().is_some_and(|signature| !signature.is_empty());
            let needs_signature = detail["format"].as_str().is_some_and(|format| {
                format.starts_with("anthropic") || format.starts_with("google")
            });
            detail["type"] != "reasoning.text" || is_signed || !needs_signature
        });
        let fields = match self.reasoning_field {
            _ if !self.details.is_empty() => json!({"reasoning_details": self.details}),
            _ if had_details => json!({}),
            Some("content") => {
                let thought = json!({"type": "text", "text": reply.reasoning});
                let mut content = vec![json!({"type": "thinking", "thinking": [thought]})];
                if !reply.text.is_empty() {
                    content.push(json!({"type": "text", "text": reply.text}));
                }
                json!({"content": content})
            }
            Some(field) => json!({field: reply.reasoning}),
            None => json!({}),
        };
        json!({"fields": fields, "extras": self.extras})
    }
}

impl Stream {
    /// Text and summaries come in pieces, with the signature last. Encrypted entries stay as they
    /// are.
    fn detail(&mut self, detail: &Value) {
        let Some(fields) = detail.as_object() else { return };
        let piece = match detail["type"].as_str() {
            Some("reasoning.text") => Some("text"),
            Some("reasoning.summary") => Some("summary"),
            _ => None,
        };
        let is_open = |last: &&mut Value| {
            last["type"] == detail["type"] && last["signature"].as_str().is_none_or(str::is_empty)
        };
        let Some((piece, last)) = piece.zip(self.details.last_mut().filter(is_open)) else {
            return self.details.push(detail.clone());
        };
        for (name, value) in fields.iter().filter(|(_, value)| !value.is_null()) {
            match &mut last[name] {
                Value::String(text) if name == piece => {
                    text.push_str(value.as_str().unwrap_or_default())
                }
                old if old.is_null() || *old == "" => *old = value.clone(),
                _ => {}
            }
        }
    }

    /// Adds a fragment to the call that it continues, or starts a call. A fragment with a name
    /// starts one if its id differs from the last call's at that index, or if it has neither id nor
    /// index.
    fn call(&mut self, fragment: &Value, calls: &mut Vec<Call>) {
        let index = fragment["index"].as_u64();
        let function = &fragment["function"];
        let id = fragment["id"].as_str().unwrap_or_default();
        let name = function["name"].as_str().unwrap_or_default();
        let continued = self.indexes.iter().rposition(|known| *known == index).filter(|&at| {
            let is_other_id = !id.is_empty() && !calls[at].id.is_empty() && id != calls[at].id;
            name.is_empty() || !(is_other_id || index.is_none() && id.is_empty())
        });
        let at = continued.unwrap_or_else(|| {
            self.indexes.push(index);
            self.extras.push(Value::Null);
            calls.push(Call::default());
            calls.len() - 1
        });
        if let Some(extra) = fragment.get("extra_content") {
            self.extras[at] = extra.clone();
        }
        let call = &mut calls[at];
        for (field, value) in [(&mut call.id, id), (&mut call.name, name)] {
            if field.is_empty() {
                value.clone_into(field);
            }
        }
        match &function["arguments"] {
            Value::Null => {}
            Value::String(text) => call.arguments.push_str(text),
            whole => call.arguments = whole.to_string(),
        }
    }
}

fn finish_of(reason: &str) -> Finish {
    match reason {
        "length" | "model_length" => Finish::Length,
        "content_filter" => Finish::Refusal,
        "error" | "insufficient_system_resource" => Finish::Error(ProviderError::new(
            ErrorKind::Overloaded,
            format!("The provider gave up on the reply ({reason})."),
        )),
        _ => Finish::Complete,
    }
}

fn usage_of(usage: &Value) -> Usage {
    let number = |place| number(usage, place);
    let input = number("/prompt_tokens");
    Usage {
        input,
        // xAI leaves reasoning out of the completion, but not out of the total.
        output: number("/completion_tokens").max(number("/total_tokens").saturating_sub(input)),
        cached: number("/prompt_tokens_details/cached_tokens")
            .max(number("/prompt_cache_hit_tokens")),
        stored: number("/prompt_tokens_details/cache_write_tokens"),
        cost: reported_cost(usage),
    }
}
