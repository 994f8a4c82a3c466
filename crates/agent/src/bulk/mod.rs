//! One instruction for each of many items, outside the chat: what is sent, and which answers are believed.

mod run;

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

pub use self::run::{Model, run};
use crate::providers::Usage;
use crate::text::{clip, count};
use crate::{Failure, Result};

const PROMPT: &str = include_str!("prompt.md");
pub const MOST_ITEMS: usize = 100_000;
/// In bytes.
const LONGEST_ITEM: usize = 40_000;
const MOST_FIELDS: usize = 10;
const ITEMS_IN_A_BATCH: usize = 50;
const BYTES_IN_A_BATCH: usize = 8_000;
/// It is low, so that an estimate errs on the dear side.
const BYTES_PER_TOKEN: usize = 3;

/// A string, a number or a Boolean for each field.
pub type Answer = Vec<Value>;
/// By the text of their item, so that no position is involved.
pub type Answers = HashMap<String, Answer>;

#[derive(Clone, Debug, PartialEq, Hash, Serialize, Deserialize)]
pub struct Field {
    pub name: String,
    /// If there are any, the answer is one of them.
    pub labels: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Hash, Serialize, Deserialize)]
pub struct Task {
    instruction: String,
    fields: Vec<Field>,
}

fn digest(value: &impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

fn fold(text: &str) -> String {
    text.trim().to_lowercase()
}

/// They are no sequence: a model that loses its place in one would count on, and shift every later answer.
fn ids(batch: &[String]) -> Vec<String> {
    let mut ids = Vec::new();
    for item in batch {
        let mut candidates = (0u32..).map(|salt| format!("k{:05x}", digest(&(item, salt)) >> 44));
        let free = candidates.find(|id| !ids.contains(id));
        ids.extend(free);
    }
    ids
}

fn batches(items: &[String]) -> Vec<Vec<String>> {
    let (mut batches, mut bytes) = (Vec::<Vec<String>>::new(), 0);
    for item in items {
        bytes += item.len();
        match batches.last_mut().filter(|batch| batch.len() < ITEMS_IN_A_BATCH && bytes <= BYTES_IN_A_BATCH) {
            Some(batch) => batch.push(item.clone()),
            None => {
                batches.push(vec![item.clone()]);
                bytes = item.len();
            }
        }
    }
    batches
}

pub fn check_items(items: &[String]) -> Result<()> {
    match items.iter().find(|item| item.len() > LONGEST_ITEM) {
        _ if items.is_empty() => Err(Failure::invalid("There is no text to work on.")),
        _ if items.len() > MOST_ITEMS => Err(Failure::invalid(format!("One call takes at most {MOST_ITEMS} items."))),
        Some(long) => Err(Failure::invalid(format!("The item “{}” is over 40 kB.", clip(long, 60)))),
        None => Ok(()),
    }
}

impl Task {
    pub fn new(instruction: String, fields: Vec<Field>) -> Result<Self> {
        let mut names = Vec::from_iter(fields.iter().map(|field| fold(&field.name)));
        names.sort();
        names.dedup();
        if instruction.trim().is_empty() {
            return Err(Failure::invalid("The instruction is empty."));
        }
        if !(1..=MOST_FIELDS).contains(&names.len())
            || names.len() < fields.len()
            || names.iter().any(|it| ["", "id"].contains(&&**it))
        {
            return Err(Failure::invalid(format!(
                "Give 1 to {MOST_FIELDS} outputs, each with a name of its own other than “id”."
            )));
        }
        Ok(Self { instruction, fields })
    }

    /// For texts that each get a new text.
    pub fn rewriting(instruction: String) -> Result<Self> {
        Self::new(instruction, vec![Field { name: "text".to_owned(), labels: Vec::new() }])
    }

    /// A short name for storage. Tasks that share one are told apart by comparing them.
    pub fn key(&self) -> String {
        format!("{:x}", digest(self))
    }

    fn system(&self) -> String {
        let field = |Field { name, labels }: &Field| match &labels[..] {
            [] => format!(", {}: …", json!(name)),
            _ => format!(", {}: one of {}", json!(name), json!(labels)),
        };
        let form = format!("{{\"id\": …{}}}", String::from_iter(self.fields.iter().map(field)));
        let (start, end) = PROMPT.split_once("{form}").unwrap_or_default();
        format!("{start}{form}{}", end.replace("{instruction}", &self.instruction))
    }

    fn message(batch: &[String]) -> String {
        Value::from_iter(ids(batch).iter().zip(batch).map(|(id, text)| json!({"id": id, "text": text}))).to_string()
    }

    fn usage(&self, batch: &[String]) -> Usage {
        let texts: usize = batch.iter().map(String::len).sum();
        let answers = |Field { name, labels }: &Field| {
            batch.len() * (name.len() + 6) + labels.iter().map(String::len).max().map_or(texts, |it| it * batch.len())
        };
        let [input, output] = [
            self.system().len() + texts + 26 * batch.len(),
            self.fields.iter().map(answers).sum::<usize>() + 17 * batch.len(),
        ]
        .map(|bytes| bytes.div_ceil(BYTES_PER_TOKEN) as u64);
        Usage { input, output, ..Usage::default() }
    }

    /// "160 requests", and their tokens without any for reasoning. A free answer is taken to be as long as its item.
    pub fn estimate(&self, items: &[String]) -> (String, Usage) {
        let (batches, mut total) = (batches(items), Usage::default());
        batches.iter().for_each(|batch| total += self.usage(batch));
        (count(batches.len(), "request"), total)
    }

    /// One for each item: `None` where the reply has no answer for it, a bad one, or two that differ.
    fn answers(&self, batch: &[String], reply: &str) -> Vec<Option<Answer>> {
        let mut found = HashMap::<String, Option<Answer>>::new();
        for object in objects(reply) {
            let Some(id) = object.get("id").and_then(Value::as_str) else { continue };
            let answer = self.fields.iter().map(|field| field.answer(&object)).collect();
            found
                .entry(fold(id))
                .and_modify(|known| drop(known.take_if(|known| Some(&*known) != Option::as_ref(&answer))))
                .or_insert(answer);
        }
        ids(batch).iter().map(|id| found.remove(id).flatten()).collect()
    }
}

/// The innermost objects, so that a list, a wrapper, a code fence or a cut-off end makes no difference.
fn objects(reply: &str) -> Vec<Map<String, Value>> {
    let (mut objects, mut at) = (Vec::new(), 0);
    while let Some(start) = reply[at..].find('{').map(|offset| at + offset) {
        let mut stream = serde_json::Deserializer::from_str(&reply[start..]).into_iter::<Map<String, Value>>();
        let object = stream.next().and_then(|it| it.ok()).filter(|object| object.contains_key("id"));
        at = start + if object.is_some() { stream.byte_offset() } else { 1 };
        objects.extend(object);
    }
    objects
}

impl Field {
    fn answer(&self, object: &Map<String, Value>) -> Option<Value> {
        let (_, value) = object.iter().find(|(name, _)| fold(name) == fold(&self.name))?;
        let text = match value {
            Value::String(text) => fold(text),
            Value::Number(_) | Value::Bool(_) => value.to_string(),
            _ => return None,
        };
        if self.labels.is_empty() {
            Some(value.clone())
        } else {
            self.labels.iter().find(|it| fold(it) == text).map(|it| json!(it))
        }
    }
}

#[cfg(test)]
mod tests;
