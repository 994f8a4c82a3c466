use std::collections::BTreeMap;

use deskhand_base::approval::Risk;
use deskhand_base::changes::Plan;
use deskhand_base::text::{self, clip, count, find_all, is_mark, list, markers};
use deskhand_base::{Failure, Result};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::Word;
use crate::bindings::Body;
use crate::compose::check_text;
use crate::document::{Document, Thread};
use crate::draft::Draft;
use crate::edit::{Edit, Key};
use crate::live::Live;
use crate::look::Props;
use crate::self_test::setups::{READ, prose};
use deskhand_tools::self_test::Case;
use deskhand_tools::{About, Tool};

const MOST_EDITS: usize = 1_000;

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
        description: "Adds, answers, resolves and deletes comments, in the user's name. Their numbers follow the order in the \
                      document, so adding, answering or deleting one changes those after it.",
        needs: Body::NEEDS_GET_COMMENTS,
    };
    Tool::writes(about, Risk::Low, word, async |word, Arguments { edits }, _| {
        plan(&Live::read_whole(&word).await?.document, &edits)
    })
}

/// The threads that change, each with its paragraph and what it is to be.
struct Work<'a> {
    draft: Draft<'a>,
    old: BTreeMap<usize, (Key, usize, Props)>,
    new: Vec<(Key, usize, Props)>,
}

fn plan(document: &Document, requested: &[Requested]) -> Result<Plan<Edit>> {
    if !(1..=MOST_EDITS).contains(&requested.len()) {
        return Err(Failure::invalid(format!("One call takes 1 to {MOST_EDITS} edits.")));
    }
    let mut work = Work { draft: Draft::new(document), old: BTreeMap::new(), new: Vec::new() };
    Failure::of_batch(requested.iter().map(|edit| match edit.action {
        Action::Add => work.add(edit),
        Action::DeleteAll => {
            work.delete_all();
            Ok(())
        }
        _ => work.change(edit),
    }))?;
    let Work { mut draft, old, new } = work;
    let old = old.into_iter().map(|(number, thread)| (format!("Comment {number}"), thread));
    let new = new.into_iter().map(|thread| ("New comment".to_owned(), thread));
    for (name, (key, index, state)) in old.chain(new) {
        let Key::Thread { quote, text, .. } = &key else { continue };
        let about = if name.starts_with("New") { quote } else { text };
        let label = format!("{name} in paragraph {}: “{}”", index + 1, clip(about, 50));
        draft.swap(key, label, index, |props| *props = state);
    }
    let is_all = |action| requested.iter().all(|it| it.action == action);
    let verbs = [
        (Action::Add, "Add"),
        (Action::Reply, "Answer"),
        (Action::Resolve, "Resolve"),
        (Action::Delete, "Delete"),
        (Action::DeleteAll, "Delete"),
    ];
    let verb = verbs.into_iter().find(|it| is_all(it.0)).map_or("Change", |it| it.1);
    draft.finish(|edits| format!("{verb} {}", count(edits, "comment")))
}

impl Requested {
    fn text(&self) -> Result<String> {
        let text = markers::strip(self.text.as_deref().unwrap_or_default()).trim().to_owned();
        check_text(&text)?;
        if text.is_empty() { Err(Failure::invalid("It needs a text.")) } else { Ok(text) }
    }
}

impl Work<'_> {
    fn add(&mut self, edit: &Requested) -> Result<()> {
        let (document, text) = (self.draft.document, edit.text()?);
        let quote = edit.quote.as_deref().map(markers::strip).filter(|it| !it.is_empty());
        let scope = edit
            .paragraph
            .map(|it| document.index(it))
            .transpose()?
            .map_or(0..document.body.len(), |it| it..it + 1);
        let places: Vec<_> = match &quote {
            Some(quote) => scope
                .flat_map(|it| {
                    find_all(&document.body[it].text, quote, text::Case::Sensitive)
                        .into_iter()
                        .map(move |at| (it, at))
                })
                .collect(),
            None if edit.paragraph.is_some() => {
                vec![(scope.start, 0..document.body[scope.start].text.len())]
            }
            None => return Err(Failure::invalid("It needs a paragraph or a quote.")),
        };
        let [(index, at)] = &places[..] else {
            let found = list(places.iter().map(|it| format!("paragraph {}", it.0 + 1)), 10);
            let message = format!(
                "“{}” has {}, and needs one. {found}",
                clip(&quote.unwrap_or_default(), 80),
                count(places.len(), "match")
            );
            return Err(Failure::invalid(message.trim_end())
                .advise("Quote it exactly, with more words, and name its paragraph."));
        };
        let paragraph = document.editable(*index)?.text.clone();
        let quote = paragraph[at.clone()].replace(is_mark, "");
        let is_twin = |key: &Key, other: usize| {
            other == *index && matches!(key, Key::Thread { text: own, .. } if *own == text)
        };
        let has_twins = document
            .threads
            .iter()
            .any(|it| it.paragraph == Some(*index) && it.text.trim() == text);
        let key = Key::Thread { paragraph, text: text.clone(), quote, nth: 0, has_twins };
        if key.thread(document, *index).is_some() || self.new.iter().any(|it| is_twin(&it.0, it.1))
        {
            return Err(Failure::invalid(format!(
                "Paragraph {} has that comment already.",
                index + 1
            )));
        }
        let state = [("comment", text), ("status", "open".to_owned())]
            .map(|(name, value)| (name.to_owned(), value));
        self.new.push((key, *index, Props::from(state)));
        Ok(())
    }

    fn state(&mut self, thread: &Thread) -> Result<&mut Props> {
        let document = self.draft.document;
        let twins = || {
            document.threads.iter().filter(|it| {
                it.paragraph == thread.paragraph && it.text.trim() == thread.text.trim()
            })
        };
        let index = thread
            .paragraph
            .filter(|_| twins().filter(|it| it.quote == thread.quote).count() == 1)
            .ok_or_else(|| {
                Failure::invalid(format!(
                    "Comment {} is outside the body, or cannot be told from another.",
                    thread.number
                ))
            })?;
        let (paragraph, text, quote) = (
            document.body[index].text.clone(),
            thread.text.trim().to_owned(),
            thread.quote.clone(),
        );
        let key = Key::Thread { paragraph, text, quote, nth: 0, has_twins: twins().count() > 1 };
        let state = key.state(document, index).unwrap_or_default();
        Ok(&mut self.old.entry(thread.number).or_insert((key, index, state)).2)
    }

    fn lose_authors(&mut self) {
        self.draft
            .lose(true, "comments would come back as plain text under your name and today's date");
    }

    fn delete_all(&mut self) {
        let threads = self.draft.document.threads.iter();
        let left = threads.filter(|thread| self.state(thread).map(Props::clear).is_err());
        let left = list(left.map(|it| it.number.to_string()), 20);
        self.draft
            .note(!left.is_empty(), &format!("Comment {left} cannot be reached, and remains."));
        self.lose_authors();
    }

    fn change(&mut self, edit: &Requested) -> Result<()> {
        let threads = &self.draft.document.threads;
        let is_it = |it: &Thread| Some(it.number) == edit.comment;
        let thread = threads
            .iter()
            .find(|it| is_it(it) || it.replies.iter().any(is_it))
            .ok_or_else(|| {
                let numbers = list(threads.iter().map(|it| it.number.to_string()), 40);
                Failure::invalid(format!(
                    "It needs the number of a comment. The document has {}. {numbers}",
                    count(threads.len(), "thread")
                ))
            })?;
        _ = (edit.action == Action::Delete).then(|| self.lose_authors());
        let state = self.state(thread)?;
        let replies = state.keys().filter(|it| it.starts_with("reply")).count();
        match edit.action {
            Action::Delete if is_it(thread) => state.clear(),
            Action::Delete if state.is_empty() => {}
            _ if state.is_empty() => {
                return Err(Failure::invalid("This call also deletes that comment."));
            }
            Action::Delete if replies > 0 && thread.replies.get(replies - 1).is_some_and(is_it) => {
                _ = state.remove(&Key::reply(replies - 1))
            }
            Action::Delete => {
                return Err(Failure::invalid(
                    "Only a whole thread or its last reply can be deleted.",
                ));
            }
            Action::Reply => _ = state.insert(Key::reply(replies), edit.text()?),
            action => {
                _ = state.insert(
                    "status".to_owned(),
                    if action == Action::Resolve { "resolved" } else { "open" }.to_owned(),
                )
            }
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
