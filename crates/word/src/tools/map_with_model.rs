use std::ops::ControlFlow;

use deskhand_base::bulk::Task;
use deskhand_base::text::replace::{MOST_MATCHES, Replacement, Texts};
use deskhand_base::text::{count, list, markers};
use deskhand_base::{Failure, Result};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use crate::Word;
use crate::draft::{Draft, Passages};
use crate::live::Live;
use crate::paragraph::Paragraph;
use crate::{NEEDS, render};
use deskhand_tools::self_test::Case;
use deskhand_tools::{Context, Id, Preparation, Tool, map_with_model};

const ON_MARKERS: &str = "Answer with the whole new text. Where a text has ⟦b⟧bold⟦/b⟧, ⟦i⟧italics⟦/i⟧ or a line \
                          break, ⟦br⟧, put the same markers at the matching words.";

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Arguments {
    instruction: String,
    /// Such as "3,7-9". Default all, with notes, headers and footers.
    paragraphs: Option<Id>,
}

pub fn tool(word: &Word) -> Tool {
    let description = "Has a model rewrite each of many paragraphs, outside this chat, as in a translation. The user \
                       first sees the cost. The very same call resumes one that was cut off.";
    map_with_model::tool(description, NEEDS, word, prepare)
}

async fn prepare(
    word: Word,
    Arguments { instruction, paragraphs }: Arguments,
    context: Context,
) -> Result<Preparation> {
    let is_blank = instruction.trim().is_empty();
    let task = Task::rewriting(if is_blank {
        instruction
    } else {
        format!("{instruction}\n\n{ON_MARKERS}")
    })?;
    let document = Live::read_whole(&word).await?.document;
    let passages = Passages::new(&document);
    let paragraph = |index: usize| passages.0[index].paragraph;
    let mut chosen = paragraphs
        .map_or_else(|| Ok((0..passages.0.len()).collect()), |it| document.indexes(&it.0))?;
    chosen.retain(|&it| has_prose(paragraph(it)));
    let (chosen, spared): (Vec<usize>, Vec<usize>) =
        chosen.into_iter().partition(|&it| can_rewrite(paragraph(it)));
    if chosen.len() > MOST_MATCHES {
        return Err(Failure::invalid(format!("One call takes at most {MOST_MATCHES} paragraphs.")));
    }
    let items = Vec::from_iter(
        chosen.iter().map(|&it| render::emphasised(paragraph(it)).trim().to_owned()),
    );
    let answers = match map_with_model::answers(&context, task, &items, "paragraph").await? {
        ControlFlow::Break(job) => return Ok(job),
        ControlFlow::Continue(answers) => answers,
    };

    let (mut texts, mut unanswered) = (Vec::new(), Vec::new());
    for (index, answer) in chosen.into_iter().zip(answers) {
        match answer.and_then(|it| usable(it.first()?, &paragraph(index).words())) {
            Some(text) => texts.push((index, text)),
            None => unanswered.push(passages.name(index)),
        }
    }
    let mut draft = Draft::new(&document);
    draft.retype(&texts)?;
    let spared = list(spared.into_iter().map(|it| passages.name(it)), 10);
    draft.note(
        !spared.is_empty(),
        &format!("Left as they are, for hidden text or the like: {spared}."),
    );
    let mut plan = draft.finish(|edits| format!("Rewrite {}", count(edits, "paragraph")));
    if !unanswered.is_empty() {
        plan = plan.map_err(|it| {
            it.and(&format!("{} got no usable answer.", count(unanswered.len(), "paragraph")))
        });
    }
    Ok(map_with_model::planned(plan?, unanswered))
}

/// What Word calculates, such as a table of contents, is none.
fn has_prose(paragraph: &Paragraph) -> bool {
    let mut typed = paragraph
        .pieces
        .iter()
        .filter(|it| it.format.deleted_by.is_none() && !it.format.is_computed);
    typed.any(|it| it.text.contains(char::is_alphanumeric))
}

fn can_rewrite(paragraph: &Paragraph) -> bool {
    let is_hidden = paragraph.formats_in(0..paragraph.text.len()).any(|it| it.is_hidden);
    let fits = Replacement::new(&paragraph.text, "", false).is_ok();
    !paragraph.is_plain && !is_hidden && !paragraph.text.contains(['⟦', '⟧']) && fits
}

/// The answer with the spaces that the old text has around it, such as the one after a note's number.
fn usable(answer: &Value, old: &str) -> Option<String> {
    let text = answer.as_str().map_or_else(|| answer.to_string(), |it| it.trim().to_owned());
    let text = format!(
        "{}{text}{}",
        &old[..old.len() - old.trim_start().len()],
        &old[old.trim_end().len()..]
    );
    (!markers::strip(&text).trim().is_empty() && Replacement::new(old, &text, false).is_ok())
        .then_some(text)
}

/// *Check this Office* has no model to ask.
pub fn cases(_word: &Word) -> Vec<Case> {
    Vec::new()
}

#[test]
fn an_answer_keeps_the_spaces_around_it_and_never_empties_a_paragraph() {
    let answers = [" neu\n".into(), 7.into(), "⟦b⟧ ⟦/b⟧".into(), "a\u{1}".into()]
        .map(|it| usable(&it, " old\t"));
    assert_eq!(answers, [Some(" neu\t".to_owned()), Some(" 7\t".to_owned()), None, None]);
}
