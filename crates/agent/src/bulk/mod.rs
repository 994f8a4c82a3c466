//! One instruction for each of many items, outside the chat: what is sent, and which answers are believed.

mod run;

use std::collections::HashMap;

use deskhand_base::bulk::{Answer, Field, Task, fold};
use deskhand_base::hash::Fnv1a;
use serde_json::{Map, Value, json};

pub use self::run::{Model, run};
use crate::providers::Usage;

const PROMPT: &str = include_str!("prompt.md");
const ITEMS_IN_A_BATCH: usize = 50;
const BYTES_IN_A_BATCH: usize = 8_000;
/// It is low, so that an estimate errs on the dear side.
const BYTES_PER_TOKEN: usize = 3;

/// They are no sequence: a model that loses its place in one would count on, and shift every later answer.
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
    let (mut batches, mut bytes) = (Vec::<Vec<String>>::new(), 0);
    for item in items {
        bytes += item.len();
        match batches
            .last_mut()
            .filter(|batch| batch.len() < ITEMS_IN_A_BATCH && bytes <= BYTES_IN_A_BATCH)
        {
            Some(batch) => batch.push(item.clone()),
            None => {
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

fn usage(task: &Task, batch: &[String]) -> Usage {
    let texts: usize = batch.iter().map(String::len).sum();
    let answers = |Field { name, labels }: &Field| {
        batch.len() * (name.len() + 6)
            + labels.iter().map(String::len).max().map_or(texts, |it| it * batch.len())
    };
    let [input, output] = [
        system_prompt(task).len() + texts + 26 * batch.len(),
        task.fields().iter().map(answers).sum::<usize>() + 17 * batch.len(),
    ]
    .map(|bytes| bytes.div_ceil(BYTES_PER_TOKEN) as u64);
    Usage { input, output, ..Usage::default() }
}

/// The number of requests, and their tokens without any for reasoning. A free answer is taken to be as long as its item.
pub fn estimate(task: &Task, items: &[String]) -> (usize, Usage) {
    let (batches, mut total) = (batches(items), Usage::default());
    batches.iter().for_each(|batch| total += usage(task, batch));
    (batches.len(), total)
}

/// One for each item: `None` where the reply has no answer for it, a bad one, or two that differ.
fn answers(task: &Task, batch: &[String], reply: &str) -> Vec<Option<Answer>> {
    let mut found = HashMap::<String, Option<Answer>>::new();
    for object in objects(reply) {
        let Some(id) = object.get("id").and_then(Value::as_str) else { continue };
        let answer = task.fields().iter().map(|field| field_answer(field, &object)).collect();
        found
            .entry(fold(id))
            .and_modify(|known| {
                drop(known.take_if(|known| Some(&*known) != Option::as_ref(&answer)))
            })
            .or_insert(answer);
    }
    ids(batch).iter().map(|id| found.remove(id).flatten()).collect()
}

/// The innermost objects, so that a list, a wrapper, a code fence or a cut-off end makes no difference.
fn objects(reply: &str) -> Vec<Map<String, Value>> {
    let (mut objects, mut at) = (Vec::new(), 0);
    while let Some(start) = reply[at..].find('{').map(|offset| at + offset) {
        let mut stream =
            serde_json::Deserializer::from_str(&reply[start..]).into_iter::<Map<String, Value>>();
        let object =
            stream.next().and_then(|it| it.ok()).filter(|object| object.contains_key("id"));
        at = start + if object.is_some() { stream.byte_offset() } else { 1 };
        objects.extend(object);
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
        field.labels.iter().find(|it| fold(it) == text).map(|it| json!(it))
    }
}

#[cfg(test)]
mod tests;
