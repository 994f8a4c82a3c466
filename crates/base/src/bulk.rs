//! A bulk job's task: one instruction for the model, to be applied to each of many items.

use std::collections::HashMap;

use serde_json::Value;

use crate::text::clip;
use crate::{Failure, Result};

pub const MAX_ITEMS: usize = 100_000;
const MAX_ITEM_BYTES: usize = 40_000;
const MAX_FIELDS: usize = 10;

/// A string, a number or a Boolean for each field.
pub type Answer = Vec<Value>;
/// Answers by the text of their item, so that they stay valid when the items move.
pub type Answers = HashMap<String, Answer>;

#[derive(Clone, Debug, PartialEq)]
pub struct Field {
    pub name: String,
    /// The answers that are allowed. An empty list allows any answer.
    pub labels: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Task {
    instruction: String,
    fields: Vec<Field>,
}

/// The form in which names, labels and ids are compared, as models vary their case and spacing.
pub fn fold(text: &str) -> String {
    text.trim().to_lowercase()
}

pub fn check_items(items: &[String]) -> Result<()> {
    if items.is_empty() {
        return Err(Failure::invalid("There is no text to work on."));
    }
    if items.len() > MAX_ITEMS {
        return Err(Failure::invalid(format!("One call takes at most {MAX_ITEMS} items.")));
    }
    match items.iter().find(|item| item.len() > MAX_ITEM_BYTES) {
        Some(long) => {
            Err(Failure::invalid(format!("The item “{}” is over 40 kB.", clip(long, 60))))
        }
        None => Ok(()),
    }
}

impl Task {
    pub fn new(instruction: String, fields: Vec<Field>) -> Result<Self> {
        if instruction.trim().is_empty() {
            return Err(Failure::invalid("The instruction is empty."));
        }
        let mut names: Vec<String> = fields.iter().map(|field| fold(&field.name)).collect();
        names.sort();
        names.dedup();
        if !(1..=MAX_FIELDS).contains(&names.len())
            || names.len() < fields.len()
            || names.iter().any(|name| name.is_empty() || name == "id")
        {
            return Err(Failure::invalid(format!(
                "Give 1 to {MAX_FIELDS} outputs, each with a name of its own other than “id”."
            )));
        }
        Ok(Self { instruction, fields })
    }

    /// A task for texts that each get a new text.
    pub fn rewriting(instruction: String) -> Result<Self> {
        Self::new(instruction, vec![Field { name: "text".to_owned(), labels: Vec::new() }])
    }

    pub fn instruction(&self) -> &str {
        &self.instruction
    }

    pub fn fields(&self) -> &[Field] {
        &self.fields
    }
}
