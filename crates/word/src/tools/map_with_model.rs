//! Having a model rewrite many paragraphs, each by itself.

use std::ops::ControlFlow;

use deskhand_base::bulk::Task;
use deskhand_base::text::replace::{MAX_MATCHES, Replacement, Texts};
use deskhand_base::text::{count, list, markers};
use deskhand_base::{Failure, Result};
use deskhand_tools::self_test::Case;
use deskhand_tools::{Context, Id, Preparation, Tool, map_with_model};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use crate::describe::words_with_emphasis;
use crate::model::Paragraph;
use crate::plan::{NewText, Passages, Planner};
use crate::read::LoadedDocument;
use crate::{NEEDS, Word};

/// Saved answers are found by their task, so other words here make a job that was cut off start anew.
const HOW_TO_ANSWER: &str = "Answer with the whole new text. Where a text has ⟦b⟧bold⟦/b⟧, \
                             ⟦i⟧italics⟦/i⟧ or a line break, ⟦br⟧, put the same markers at the \
                             matching words.";
const ON_OTHER_MARKERS: &str = " Do so with ⟦sup⟧, ⟦sub⟧, ⟦strike⟧ and ⟦highlight⟧ too. Keep each \
                                ⟦equation⟧ as it is, and keep equations and symbols in their order.";
const OTHER_MARKERS: [&str; 5] = ["⟦sup⟧", "⟦sub⟧", "⟦strike⟧", "⟦highlight ", "⟦equation"];

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Arguments {
    instruction: String,
    /// Such as "3,7-9". Default all, with notes, headers and footers.
    paragraphs: Option<Id>,
}

pub fn tool(word: &Word) -> Tool {
    let description = "Has a model rewrite each of many paragraphs, outside this chat, as in a \
                       translation. The user first sees the cost. The very same call resumes one \
                       that was cut off.";
    map_with_model::tool(description, NEEDS, word, prepare)
}

fn task(mut instruction: String, items: &[String]) -> Result<Task> {
    // A blank instruction stays blank, so that the task refuses it.
    if !instruction.trim().is_empty() {
        instruction.extend(["\n\n", HOW_TO_ANSWER]);
        if items.iter().any(|item| OTHER_MARKERS.iter().any(|own| item.contains(own))) {
            instruction += ON_OTHER_MARKERS;
        }
    }
    Task::rewriting(instruction)
}

async fn prepare(word: Word, arguments: Arguments, context: Context) -> Result<Preparation> {
    let Arguments { instruction, paragraphs } = arguments;
    let document = LoadedDocument::read_with_xml(&word).await?.for_call(&context).document;
    let passages = Passages::new(&document);
    let paragraph = |index: usize| passages.all[index].paragraph;

    let mut named = match paragraphs {
        Some(Id(numbers)) => document.indexes(&numbers)?,
        None => (0..passages.all.len()).collect(),
    };
    named.retain(|&index| has_prose(paragraph(index)));
    let (chosen, spared): (Vec<usize>, Vec<usize>) =
        named.into_iter().partition(|&index| can_rewrite(paragraph(index)));
    if chosen.len() > MAX_MATCHES {
        return Err(Failure::invalid(format!("One call takes at most {MAX_MATCHES} paragraphs.")));
    }
    let item = |&index: &usize| words_with_emphasis(paragraph(index)).trim().to_owned();
    let items: Vec<String> = chosen.iter().map(item).collect();
    let task = task(instruction, &items)?;
    let answers = match map_with_model::answers(&context, task, &items, "paragraph").await? {
        ControlFlow::Break(job) => return Ok(job),
        ControlFlow::Continue(answers) => answers,
    };

    let mut planner = Planner::new(&document);
    let mut unanswered = Vec::new();
    let mut refused = Vec::new();
    for ((passage, item), answer) in chosen.into_iter().zip(&items).zip(answers) {
        let old = words_with_emphasis(paragraph(passage));
        let Some(text) = answer.and_then(|answer| usable_text(answer.first()?, &old)) else {
            unanswered.push(passages.name(passage));
            continue;
        };
        let planned = map_with_model::require_effects(item, &text)
            .and_then(|()| planner.set_text(&passages, &NewText { passage, text }));
        if let Err(failure) = planned {
            refused.push((passages.name(passage), failure));
        }
    }
    let refusals = map_with_model::refusals(refused);
    if let Some(sentence) = &refusals {
        planner.note(sentence);
    }
    if !spared.is_empty() {
        let places = list(spared.into_iter().map(|index| passages.name(index)), 10);
        planner.note(format!("Left as they are, for hidden text or the like: {places}."));
    }
    match planner.finish(&|edits| format!("Rewrite {}", count(edits, "paragraph"))) {
        Ok(plan) => Ok(map_with_model::planned(plan, unanswered)),
        Err(failure) if let Some(sentence) = refusals => Err(failure.and(&sentence)),
        Err(failure) if unanswered.is_empty() => Err(failure),
        Err(failure) => {
            let paragraphs = count(unanswered.len(), "paragraph");
            Err(failure.and(&format!("{paragraphs} got no usable answer.")))
        }
    }
}

/// Text that Word calculates, such as a table of contents, is no prose.
fn has_prose(paragraph: &Paragraph) -> bool {
    let mut typed = paragraph.current_pieces().filter(|piece| !piece.attributes.is_field_result);
    typed.any(|piece| piece.text.contains(char::is_alphanumeric))
}

fn can_rewrite(paragraph: &Paragraph) -> bool {
    !paragraph.is_text_only
        && !paragraph.has_hidden_text_in(0..paragraph.text.len())
        && !paragraph.text.contains(['⟦', '⟧'])
        && Replacement::new(&paragraph.text, "", false).is_ok()
}

/// The answer with the spaces that the old text has around it, such as the one after a note's
/// number. An answer that is empty or cannot be written is of no use.
fn usable_text(answer: &Value, old: &str) -> Option<String> {
    let words = match answer {
        Value::String(words) => words.trim().to_owned(),
        other => other.to_string(),
    };
    let leading = &old[..old.len() - old.trim_start().len()];
    let trailing = &old[old.trim_end().len()..];
    let text = format!("{leading}{words}{trailing}");
    if markers::strip(&text).trim().is_empty() || Replacement::new(old, &text, false).is_err() {
        return None;
    }
    Some(text)
}

/// There are no cases, because *Check this Office* has no model to ask.
pub fn cases(_word: &Word) -> Vec<Case> {
    Vec::new()
}

#[test]
fn an_answer_keeps_the_spaces_around_it_and_never_empties_a_paragraph() {
    let answers = [" neu\n".into(), 7.into(), "⟦b⟧ ⟦/b⟧".into(), "a\u{1}".into()];
    let texts = answers.map(|answer| usable_text(&answer, " old\t"));
    assert_eq!(texts, [Some(" neu\t".to_owned()), Some(" 7\t".to_owned()), None, None]);
}
