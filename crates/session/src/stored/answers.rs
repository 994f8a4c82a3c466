//! One batch of a bulk job's answers, with the task that they answer.

use deskhand_base::bulk::{self, Answer};
use serde::{Deserialize, Serialize};

use super::{read_format_1, write_format_1};

#[derive(Serialize, Deserialize)]
struct Batch(Task, Vec<(String, Answer)>);

#[derive(PartialEq, Serialize, Deserialize)]
struct Task {
    instruction: String,
    fields: Vec<Field>,
}

#[derive(PartialEq, Serialize, Deserialize)]
struct Field {
    name: String,
    labels: Vec<String>,
}

impl From<&bulk::Task> for Task {
    fn from(task: &bulk::Task) -> Self {
        let field =
            |field: &bulk::Field| Field { name: field.name.clone(), labels: field.labels.clone() };
        Self {
            instruction: task.instruction().to_owned(),
            fields: task.fields().iter().map(field).collect(),
        }
    }
}

/// Each answer comes with the text of its item.
pub fn write_answers(task: &bulk::Task, answers: Vec<(String, Answer)>) -> String {
    write_format_1(Batch(task.into(), answers))
}

/// Nothing if the batch is for another task, or cannot be read.
pub fn read_answers(text: &str, task: &bulk::Task) -> Vec<(String, Answer)> {
    match read_format_1(text) {
        Ok(Batch(stored, answers)) if stored == task.into() => answers,
        _ => Vec::new(),
    }
}

#[test]
fn answers_are_found_only_for_their_own_task() {
    let text = r#"{"format":"1","value":[
        {"instruction":"Translate","fields":[{"name":"text","labels":[]}]},
        [["Tea",["Thé"]]]
    ]}"#;
    let task = |instruction: &str| bulk::Task::rewriting(instruction.to_owned()).unwrap();
    assert_eq!(read_answers(text, &task("Translate")), [("Tea".to_owned(), vec!["Thé".into()])]);
    assert_eq!(read_answers(text, &task("Shorten")), []);
}
