//! Adding, answering, resolving and deleting comments.

use std::collections::BTreeMap;
use std::ops::Range;

use deskhand_base::approval::Risk;
use deskhand_base::changes::{BeforeAfter, Plan};
use deskhand_base::text::{self, clip, count, flat, list, markers};
use deskhand_base::{Failure, Result};
use deskhand_tools::self_test::Case;
use deskhand_tools::{About, Tool};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::Word;
use crate::bindings::Body;
use crate::edit::{CommentAnchor, Edit, PropertyEdit, Thread, comments_with_text};
use crate::model::{Comment, Counted, Document};
use crate::plan::Planner;
use crate::plan::compose::check_text;
use crate::read::LoadedDocument;
use crate::self_test::setups::{READ, prose};

const MAX_EDITS: usize = 1_000;
const LOSES_AUTHORS: &str =
    "comments would come back as plain text under your name and today's date";

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Arguments {
    edits: Vec<Requested>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Requested {
    action: Action,
    /// Its number in read_doc_review.
    comment: Option<usize>,
    /// For add: where, and the words that it is on.
    paragraph: Option<usize>,
    quote: Option<String>,
    text: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Action {
    Add,
    Reply,
    Resolve,
    Reopen,
    Delete,
    DeleteAll,
}

const NAME: &str = "edit_doc_comments";

pub fn tool(word: &Word) -> Tool {
    let about = About {
        name: NAME,
        title: "Change comments",
        description: "Adds, answers, resolves and deletes comments, in the user's name. Their \
                      numbers follow the order in the document, so adding, answering or deleting \
                      one changes those after it.",
        needs: Body::NEEDS_GET_COMMENTS,
    };
    Tool::writes(about, Risk::Low, word, async |word, Arguments { edits }, context| {
        plan(&LoadedDocument::read_with_xml(&word).await?.for_call(&context).document, &edits)
    })
}

/// A thread as the call's edits so far leave it.
struct PlannedThread {
    /// The index of its paragraph.
    index: usize,
    anchor: CommentAnchor,
    thread: BeforeAfter<Option<Thread>>,
}

struct CommentPlan<'a> {
    planner: Planner<'a>,
    /// The document's threads that change, by their numbers.
    existing: BTreeMap<usize, PlannedThread>,
    new: Vec<PlannedThread>,
}

fn plan(document: &Document, edits: &[Requested]) -> Result<Plan<Edit>> {
    if !(1..=MAX_EDITS).contains(&edits.len()) {
        return Err(Failure::invalid(format!("One call takes 1 to {MAX_EDITS} edits.")));
    }
    let mut comments =
        CommentPlan { planner: Planner::new(document), existing: BTreeMap::new(), new: Vec::new() };
    Failure::of_batch(edits.iter().map(|edit| match edit.action {
        Action::Add => comments.add(edit),
        Action::DeleteAll => {
            comments.delete_all();
            Ok(())
        }
        Action::Reply | Action::Resolve | Action::Reopen | Action::Delete => comments.change(edit),
    }))?;

    let CommentPlan { mut planner, existing, new } = comments;
    let mut add_edit = |name: &str, about: String, PlannedThread { index, anchor, thread }| {
        let label = format!("{name} in paragraph {}: “{about}”", index + 1);
        // Word makes no comment without a text.
        let lacks_text = |old: &Thread| old.text.is_empty() || old.replies.contains(&String::new());
        if thread.after.is_none() && thread.before.as_ref().is_some_and(lacks_text) {
            planner.plan.lose("a comment without a text would not come back");
        }
        let here = document.comments.iter().filter(|other| other.paragraph == Some(index));
        let on_same_words = here.filter(|other| anchor.has_quote_of(other)).count();
        let is_only_comment = on_same_words == usize::from(thread.before.is_some());
        planner.change_properties(PropertyEdit::Comment { anchor, thread }, label, index);
        if let Some(edit) = planner.plan.edits.last_mut() {
            edit.hints.is_only_comment = is_only_comment;
        }
    };
    for (number, planned) in existing {
        add_edit(&format!("Comment {number}"), clip(&planned.anchor.text, 50), planned);
    }
    for planned in new {
        add_edit("New comment", clip(&planned.anchor.quote, 50), planned);
    }
    planner.finish(&|threads| format!("{} {}", verb(edits), count(threads, "comment")))
}

/// The verb for the card's label.
fn verb(edits: &[Requested]) -> &'static str {
    let mut actions = edits.iter().map(|edit| edit.action);
    let first = actions.next();
    match first {
        _ if actions.any(|action| Some(action) != first) => "Change",
        Some(Action::Add) => "Add",
        Some(Action::Reply) => "Answer",
        Some(Action::Resolve) => "Resolve",
        Some(Action::Delete | Action::DeleteAll) => "Delete",
        Some(Action::Reopen) | None => "Change",
    }
}

impl Requested {
    fn text(&self) -> Result<String> {
        let text = flat::of_typed(self.text.as_deref().unwrap_or_default()).trim().to_owned();
        check_text(&text)?;
        if text.is_empty() {
            return Err(Failure::invalid("It needs a text."));
        }
        Ok(text)
    }

    /// The index of the paragraph that a new comment is in, and the range of its words there.
    fn place(&self, document: &Document) -> Result<(usize, Range<usize>)> {
        let index = self.paragraph.map(|number| document.index(number)).transpose()?;
        let quote = markers::strip(self.quote.as_deref().unwrap_or_default());
        if quote.is_empty() {
            let index =
                index.ok_or_else(|| Failure::invalid("It needs a paragraph or a quote."))?;
            return Ok((index, 0..document.body[index].text.len()));
        }
        let mut places = Vec::new();
        for index in index.map_or(0..document.body.len(), |index| index..index + 1) {
            for range in document.body[index].find_all(&quote, text::Case::Sensitive) {
                places.push((index, range));
            }
        }
        if let [only] = &places[..] {
            return Ok(only.clone());
        }
        let matches = count(places.len(), "match");
        let found = list(places.iter().map(|(index, _)| format!("paragraph {}", index + 1)), 10);
        let message = format!("“{}” has {matches}, and needs one. {found}", clip(&quote, 80));
        Err(Failure::invalid(message.trim_end())
            .advise("Quote it exactly, with more words, and name its paragraph."))
    }
}

impl CommentPlan<'_> {
    fn add(&mut self, edit: &Requested) -> Result<()> {
        let document = self.planner.document;
        let text = edit.text()?;
        let (index, range) = edit.place(document)?;
        let paragraph = document.editable(index)?;
        let anchor = CommentAnchor::new(document, index, &text, &paragraph.text, range);
        let is_planned =
            self.new.iter().any(|other| other.index == index && other.anchor.text == text);
        if is_planned || anchor.find(document, index).is_some() {
            return Err(Failure::invalid(format!(
                "Paragraph {} has that comment already.",
                index + 1
            )));
        }
        let after = Some(Thread { text, replies: Vec::new(), is_resolved: false });
        self.new.push(PlannedThread { index, anchor, thread: BeforeAfter::new(None, after) });
        Ok(())
    }

    /// What a thread of the document is to become, which is `None` once it is deleted.
    fn planned_state(&mut self, comment: &Comment) -> Result<&mut Option<Thread>> {
        let document = self.planner.document;
        let text = comment.text.trim();
        let is_unique = |&index: &usize| {
            let twins = comments_with_text(document, index, text);
            twins.filter(|twin| twin.quote == comment.quote).count() == 1
        };
        let place = comment.paragraph.filter(is_unique).zip(CommentAnchor::of(document, comment));
        let Some((index, anchor)) = place else {
            let number = comment.number;
            return Err(Failure::invalid(format!(
                "Comment {number} is outside the body, or cannot be told from another."
            )));
        };
        let planned = self.existing.entry(comment.number).or_insert_with(|| {
            let thread = Some(Thread::of(comment));
            PlannedThread { index, anchor, thread: BeforeAfter::new(thread.clone(), thread) }
        });
        Ok(&mut planned.thread.after)
    }

    fn delete_all(&mut self) {
        let mut unreachable = Vec::new();
        for comment in &self.planner.document.comments {
            match self.planned_state(comment) {
                Ok(state) => *state = None,
                Err(_) => unreachable.push(comment.number.to_string()),
            }
        }
        if !unreachable.is_empty() {
            let numbers = list(unreachable, 20);
            self.planner.note(format!("Comment {numbers} cannot be reached, and remains."));
        }
        self.planner.plan.lose(LOSES_AUTHORS);
    }

    fn change(&mut self, edit: &Requested) -> Result<()> {
        self.planner.document.require_unmoved(Counted::Comment, edit.comment.unwrap_or(0))?;
        let comments = &self.planner.document.comments;
        let is_named = |comment: &Comment| Some(comment.number) == edit.comment;
        let has_named =
            |comment: &&Comment| is_named(comment) || comment.replies.iter().any(is_named);
        let Some(comment) = comments.iter().find(has_named) else {
            let threads = count(comments.len(), "thread");
            let numbers = list(comments.iter().map(|comment| comment.number.to_string()), 40);
            return Err(Failure::invalid(format!(
                "It needs the number of a comment. The document has {threads}. {numbers}"
            )));
        };
        if edit.action == Action::Delete {
            self.planner.plan.lose(LOSES_AUTHORS);
        }

        let state = self.planned_state(comment)?;
        match (edit.action, state.as_mut()) {
            (Action::Delete, None) => {}
            (Action::Delete, Some(_)) if is_named(comment) => *state = None,
            (Action::Delete, Some(thread)) => {
                let last = thread.replies.len().checked_sub(1);
                if !last.and_then(|last| comment.replies.get(last)).is_some_and(is_named) {
                    return Err(Failure::invalid(
                        "Only a whole thread or its last reply can be deleted.",
                    ));
                }
                thread.replies.pop();
            }
            (_, None) => return Err(Failure::invalid("This call also deletes that comment.")),
            (Action::Reply, Some(thread)) => thread.replies.push(edit.text()?),
            (action, Some(thread)) => thread.is_resolved = action == Action::Resolve,
        }
        Ok(())
    }
}

pub fn cases(word: &Word) -> Vec<Case> {
    const ADD: &str = r#"{"edits":[{"action":"add","quote":"teh","text":"Typo?"}]}"#;
    const ANSWER: &str = concat!(
        r#"{"edits":[{"action":"reply","comment":1,"text":"Yes"},"#,
        r#"{"action":"resolve","comment":1}]}"#
    );
    let in_prose = |name, arguments| Case::new(name, NAME, arguments).after(word, prose);
    vec![
        in_prose("Add a comment", ADD).shows(READ, "{}", &["teh⟦comment 1⟧"]),
        // Only the marks are compared, as a reply that is made again can have a new date.
        in_prose("Answer a comment", ANSWER).given(NAME, ADD).shows(READ, "{}", &["⟦comment 2⟧"]),
    ]
}
