//! One instruction for each of many items, outside the chat: what is sent, and which answers are
//! believed.

mod run;

use std::collections::HashMap;

use deskhand_base::bulk::{Answer, Field, Task, fold};
use deskhand_base::hash::Fnv1a;
use serde_json::{Map, Value, json};

pub use self::run::{Model, run};
use crate::providers::Usage;

const PROMPT: &str = include_str!("prompt.md");
const MAX_BATCH_ITEMS: usize = 50;
const MAX_BATCH_BYTES: usize = 8_000;
/// This figure is low, so that an estimate errs on the expensive side.
const BYTES_PER_TOKEN: usize = 3;

/// An id for each item, such as `k3f9a2`. The ids form no sequence, because a model that lost its
/// place in one would count on, and so shift every later answer.
fn ids(batch: &[String]) -> Vec<String> {
    let mut ids = Vec::new();
    for item in batch {
        let id = |salt: u32| Fnv1a::of(item.bytes().chain(salt.to_be_bytes())) & 0xF_FFFF;
        let mut candidates = (0..).map(|salt| format!("k{:05x}", id(salt)));
        let free = candidates.find(|id| !ids.contains(id));
        ids.extend(free);
    }
    ids
}

fn batches(items: &[String]) -> Vec<Vec<String>> {
    let mut batches: Vec<Vec<String>> = Vec::new();
    let mut bytes = 0;
    for item in items {
        bytes += item.len();
        match batches.last_mut() {
            Some(batch) if batch.len() < MAX_BATCH_ITEMS && bytes <= MAX_BATCH_BYTES => {
                batch.push(item.clone())
            }
            _ => {
                batches.push(vec![item.clone()]);
                bytes = item.len();
            }
        }
    }
    batches
}

fn system_prompt(task: &Task) -> String {
    let field = |Field { name, labels }: &Field| match &labels[..] {
        [] => format!(", {}: …", json!(name)),
        _ => format!(", {}: one of {}", json!(name), json!(labels)),
    };
    let form = format!("{{\"id\": …{}}}", String::from_iter(task.fields().iter().map(field)));
    let (start, end) = PROMPT.split_once("{form}").unwrap_or_default();
    format!("{start}{form}{}", end.replace("{instruction}", task.instruction()))
}

fn message(batch: &[String]) -> String {
    Value::from_iter(ids(batch).iter().zip(batch).map(|(id, text)| json!({"id": id, "text": text})))
        .to_string()
}

/// The tokens that a batch is expected to take. The small numbers are the bytes of JSON around each
/// item and each answer.
fn usage(task: &Task, batch: &[String]) -> Usage {
    let text_bytes: usize = batch.iter().map(String::len).sum();
    let field_bytes = |Field { name, labels }: &Field| {
        let longest_label = labels.iter().map(String::len).max();
        batch.len() * (name.len() + 6)
            + longest_label.map_or(text_bytes, |bytes| bytes * batch.len())
    };
    let input_bytes = system_prompt(task).len() + text_bytes + 26 * batch.len();
    let output_bytes = task.fields().iter().map(field_bytes).sum::<usize>() + 17 * batch.len();
    let tokens = |bytes: usize| bytes.div_ceil(BYTES_PER_TOKEN) as u64;
    Usage { input: tokens(input_bytes), output: tokens(output_bytes), ..Usage::default() }
}

/// The number of requests, and their tokens without any for reasoning. A free answer is taken to be
/// as long as its item.
pub fn estimate(task: &Task, items: &[String]) -> (usize, Usage) {
    let batches = batches(items);
    let mut total = Usage::default();
    for batch in &batches {
        total += usage(task, batch);
    }
    (batches.len(), total)
}

/// The answer for each item. It is `None` where the reply has no answer for the item, a bad one, or
/// two that differ.
fn answers(task: &Task, batch: &[String], reply: &str) -> Vec<Option<Answer>> {
    let mut found = HashMap::<String, Option<Answer>>::new();
    for object in objects(reply) {
        let Some(id) = object.get("id").and_then(Value::as_str) else { continue };
        let answer: Option<Answer> =
            task.fields().iter().map(|field| field_answer(field, &object)).collect();
        let known = found.entry(fold(id)).or_insert_with(|| answer.clone());
        if *known != answer {
            *known = None;
        }
    }
    ids(batch).iter().map(|id| found.remove(id).flatten()).collect()
}

/// The objects in a reply that have an id, wherever they stand, so that a list, a wrapper, a code
/// fence or a cut-off end makes no difference.
fn objects(reply: &str) -> Vec<Map<String, Value>> {
    let mut objects = Vec::new();
    let mut at = 0;
    while let Some(start) = reply[at..].find('{').map(|offset| at + offset) {
        let mut stream =
            serde_json::Deserializer::from_str(&reply[start..]).into_iter::<Map<String, Value>>();
        match stream.next() {
            Some(Ok(object)) if object.contains_key("id") => {
                at = start + stream.byte_offset();
                objects.push(object);
            }
            _ => at = start + 1,
        }
    }
    objects
}

fn field_answer(field: &Field, object: &Map<String, Value>) -> Option<Value> {
    let (_, value) = object.iter().find(|(name, _)| fold(name) == fold(&field.name))?;
    let text = match value {
        Value::String(text) => fold(text),
        Value::Number(_) | Value::Bool(_) => value.to_string(),
        _ => return None,
    };
    if field.labels.is_empty() {
        Some(value.clone())
    } else {
        field.labels.iter().find(|label| fold(label) == text).map(|label| json!(label))
    }
}

#[cfg(test)]
mod tests;
