//! The events of a reply from OpenAI's Responses API.
use serde_json::Value;

use crate::providers::decoder::{Draft, Reader};
use crate::providers::usage::{number, reported_cost};
use crate::providers::{Call, Finish, ProviderError, Reply, Usage};

#[derive(Default)]
pub struct Stream {
    /// The finished items, each with its place. They can finish out of order, and llama.cpp gives
    /// no place.
    items: Vec<(u64, Value)>,
    /// Whether some text of the current message has come as deltas.
    has_streamed: bool,
    /// The item and the part from which the last piece of a summary came.
    summary: Option<(Value, Value)>,
}

impl Reader for Stream {
    fn event(&mut self, event: &Value, draft: &mut Draft) {
        let kind = event["type"].as_str().unwrap_or_default();
        match kind.strip_prefix("response.").unwrap_or(kind) {
            "output_text.delta" | "refusal.delta" => {
                self.has_streamed = true;
                draft.text(&event["delta"]);
            }
            "reasoning_text.delta" => draft.reasoning(&event["delta"]),
            "reasoning_summary_text.delta" => {
                let part = (event["item_id"].clone(), event["summary_index"].clone());
                if self.summary.replace(part.clone()).is_some_and(|last| last != part) {
                    draft.reasoning(&"\n\n".into());
                }
                draft.reasoning(&event["delta"]);
            }
            "output_item.done" if event["item"].is_object() => {
                self.items.push((
                    event["output_index"].as_u64().unwrap_or(self.items.len() as u64),
                    event["item"].clone(),
                ));
                self.finished(&event["item"], draft);
            }
            "completed" | "incomplete" | "failed" => self.end(kind, &event["response"], draft),
            "error" => draft.end(Finish::Error(ProviderError::from_event(event))),
            _ if !event["error"].is_null() => {
                draft.end(Finish::Error(ProviderError::from_event(event)))
            }
            _ => {}
        }
    }

    fn native(&mut self, reply: &Reply) -> Value {
        let mut items: Vec<Value> = self.items.drain(..).map(|(_, item)| item).collect();
        let count_before = items.len();
        // With nothing stored on the server, reasoning that is only an id is "not found".
        let is_only_an_id = |item: &Value| {
            !item["encrypted_content"].is_string() && item["content"].get(0).is_none()
        };
        items.retain(|item| item["type"] != "reasoning" || !is_only_an_id(item));
        // An item that keeps its id is refused without the reasoning that led to it.
        if items.len() < count_before {
            for item in &mut items {
                if item["type"] != "reasoning"
                    && let Some(fields) = item.as_object_mut()
                {
                    fields.shift_remove("id");
                }
            }
        }
        // Reasoning is refused without an item after it.
        while items.pop_if(|item| item["type"] == "reasoning").is_some() {}
        for (item, call) in
            items.iter_mut().filter(|item| item["type"] == "function_call").zip(&reply.calls)
        {
            item["arguments"] = call.replayable_text().into();
        }
        let has_text = reply.text.is_empty() || items.iter().any(|item| item["type"] == "message");
        if has_text { items.into() } else { Value::Null }
    }
}

impl Stream {
    fn finished(&mut self, item: &Value, draft: &mut Draft) {
        if item["type"] == "message" {
            let has_streamed = std::mem::take(&mut self.has_streamed);
            for part in item["content"].as_array().into_iter().flatten() {
                if !has_streamed {
                    draft.text(&part["text"]);
                    draft.text(&part["refusal"]);
                }
                if part["type"] == "refusal" {
                    draft.end(Finish::Refusal);
                }
            }
        }
    }

    fn end(&mut self, kind: &str, response: &Value, draft: &mut Draft) {
        if self.items.is_empty() {
            let output = response["output"].as_array().into_iter().flatten();
            for (place, item) in (0..).zip(output.filter(|item| item.is_object())) {
                self.items.push((place, item.clone()));
                self.finished(item, draft);
            }
        }
        self.items.sort_by_key(|(place, _)| *place);
        let calls =
            self.items.iter().map(|(_, item)| item).filter(|item| item["type"] == "function_call");
        let is_cut = kind == "response.incomplete"
            || calls.clone().any(|item| item["status"] == "incomplete");
        let text = |item: &Value, field: &str| item[field].as_str().unwrap_or_default().to_owned();
        draft.reply.calls = calls
            .map(|item| Call {
                id: text(item, "call_id"),
                name: text(item, "name"),
                arguments: text(item, "arguments"),
            })
            .collect();

        let usage = &response["usage"];
        draft.reply.usage = Usage {
            input: number(usage, "/input_tokens"),
            output: number(usage, "/output_tokens"),
            cached: number(usage, "/input_tokens_details/cached_tokens"),
            stored: number(usage, "/input_tokens_details/cache_write_tokens"),
            cost: reported_cost(usage),
        };
        draft.end(match response["incomplete_details"]["reason"].as_str() {
            _ if kind == "response.failed" => Finish::Error(ProviderError::from_event(response)),
            Some("content_filter") => Finish::Refusal,
            _ if is_cut => Finish::Length,
            _ => Finish::Complete,
        });
        draft.is_over = true;
    }
}
