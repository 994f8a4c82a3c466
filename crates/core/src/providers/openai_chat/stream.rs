use serde_json::Value;

use crate::providers::decoder::Draft;
use crate::providers::{Call, ErrorKind, Finish, ProviderError, Usage};

#[derive(Default)]
pub struct Reader {
    /// The provider's index for each call so far. It can be absent, start at 1, or be the same for every call.
    indexes: Vec<Option<u64>>,
}

impl Reader {
    pub fn event(&mut self, event: &Value, draft: &mut Draft) {
        if let Some(usage) = [&event["usage"], &event["x_groq"]["usage"]].into_iter().find(|usage| usage.is_object()) {
            draft.reply.usage = usage_of(usage);
        }
        if !event["error"].is_null() {
            return draft.end(Finish::Error(ProviderError::from_event(event)));
        }
        let choice = &event["choices"][0];
        let delta = &choice["delta"];
        let reasoning = &delta["reasoning_content"];
        draft.reasoning(if reasoning.as_str().is_some_and(|text| !text.is_empty()) {
            reasoning
        } else {
            &delta["reasoning"]
        });
        draft.text(&delta["content"]);
        // Mistral's reasoning models send a list of parts.
        for part in delta["content"].as_array().into_iter().flatten() {
            draft.text(&part["text"]);
            part["thinking"].as_array().into_iter().flatten().for_each(|thought| draft.reasoning(&thought["text"]));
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

    fn call(&mut self, fragment: &Value, calls: &mut Vec<Call>) {
        let (index, function) = (fragment["index"].as_u64(), &fragment["function"]);
        let (id, name) = (fragment["id"].as_str().unwrap_or_default(), function["name"].as_str().unwrap_or_default());
        let continued = self.indexes.iter().rposition(|known| *known == index).filter(|&at| {
            let is_other_id = !id.is_empty() && !calls[at].id.is_empty() && id != calls[at].id;
            name.is_empty() || !(is_other_id || index.is_none() && id.is_empty())
        });
        let at = continued.unwrap_or_else(|| {
            self.indexes.push(index);
            calls.push(Call::default());
            calls.len() - 1
        });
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
            ErrorKind::Reported,
            format!("The provider gave up on the reply ({reason})."),
        )),
        _ => Finish::Complete,
    }
}

fn usage_of(usage: &Value) -> Usage {
    let number = |place| usage.pointer(place).and_then(Value::as_u64).unwrap_or_default();
    let input = number("/prompt_tokens");
    Usage {
        input,
        // xAI leaves reasoning out of the completion, but not out of the total.
        output: number("/completion_tokens").max(number("/total_tokens").saturating_sub(input)),
        cached: number("/prompt_tokens_details/cached_tokens").max(number("/prompt_cache_hit_tokens")),
    }
}
