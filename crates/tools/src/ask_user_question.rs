//! `ask_user_question`, which lets the model offer the user a few choices.
use deskhand_base::{Failure, Result};
use schemars::JsonSchema;
use serde::Deserialize;

use super::tool::ONLY_READS;
use super::{About, Context, Preparation, Tool};
use deskhand_office::Requirement;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Arguments {
    #[schemars(length(min = 1, max = 4))]
    questions: Vec<Question>,
}

#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Question {
    /// A word or two, such as "Tone".
    pub header: String,
    pub question: String,
    /// The likeliest first. "Other" is added for you.
    #[schemars(length(min = 2, max = 4))]
    pub options: Vec<Offer>,
    pub multi_select: Option<bool>,
}

#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Offer {
    pub label: String,
    pub description: Option<String>,
}

pub fn tool(needs: Requirement) -> Tool {
    let about = About {
        name: "ask_user_question",
        title: "Ask you",
        description: "Asks the user to choose. Not for permission to edit.",
        needs,
    };
    Tool::new(about, ONLY_READS, &(), ask, Preparation::Questions)
}

async fn ask((): (), Arguments { questions }: Arguments, _: Context) -> Result<Vec<Question>> {
    validate(&questions)?;
    Ok(questions)
}

fn validate(questions: &[Question]) -> Result<()> {
    if !(1..=4).contains(&questions.len()) {
        return Err(Failure::invalid(format!(
            "There must be from 1 to 4 questions, not {}.",
            questions.len()
        )));
    }
    for (Question { header, question, options, .. }, number) in questions.iter().zip(1..) {
        if !(2..=4).contains(&options.len()) {
            return Err(Failure::invalid(format!(
                "Question {number} must have from 2 to 4 options, not {}.",
                options.len()
            )));
        }
        let labels = options.iter().map(|option| &option.label);
        if [header, question].into_iter().chain(labels).any(|text| text.trim().is_empty()) {
            return Err(Failure::invalid(format!(
                "Question {number} has an empty header, question or label."
            )));
        }
    }
    Ok(())
}

impl Question {
    /// One line of the result. `other` is what the user typed.
    pub fn answer(&self, chosen: &[usize], other: &str) -> String {
        let mut answers = Vec::new();
        for (index, option) in self.options.iter().enumerate() {
            if chosen.contains(&index) {
                answers.push(option.label.as_str());
            }
        }
        if !other.trim().is_empty() {
            answers.push(other.trim());
        }
        let answer = if answers.is_empty() { "(no answer)".to_owned() } else { answers.join(", ") };
        format!("[{}] {answer}", self.header).replace(['\n', '\r'], " ")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn question(options: usize) -> Question {
        let options = (0..options)
            .map(|index| Offer { label: format!("L{index}"), description: None })
            .collect();
        Question { header: "Tone".into(), question: "Which?".into(), options, multi_select: None }
    }

    #[test]
    fn the_counts_are_checked_and_each_answer_is_one_line() {
        let counts = [vec![], vec![2], vec![1], vec![5], vec![4; 4], vec![2; 5]];
        let is_valid = counts.map(|options| {
            validate(&options.into_iter().map(question).collect::<Vec<_>>()).is_ok()
        });
        assert_eq!(is_valid, [false, true, false, false, true, false]);
        assert_eq!(question(3).answer(&[2, 0], " my\nown "), "[Tone] L0, L2, my own");
    }
}
