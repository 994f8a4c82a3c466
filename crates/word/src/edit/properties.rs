//! Things whose whole state is a few named values.

use deskhand_base::changes::{Fact, Preview};
use deskhand_base::text::markers::escape;
use deskhand_base::text::{count, list};
use serde::{Deserialize, Serialize};

use super::gap::hash;
use crate::bindings::TrackedChangeType;
use crate::document::{Document, Flow, Thread};
use crate::look::{self, OFF, ON, Props};
use crate::paragraph::InlayKind;
use crate::revisions;

/// A value that only tells whether something has changed, and is not shown.
pub const DIGEST: &str = "#";

/// One tracked change: the `nth` of the `of` changes of its kind and author that a paragraph has.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pick {
    pub flow: Flow,
    pub paragraph: usize,
    pub kind: TrackedChangeType,
    pub author: String,
    pub nth: usize,
    pub of: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Key {
    Tracking,
    Style(String),
    /// A section, from 0.
    Page(usize),
    /// The `number`th of so many.
    Table {
        number: usize,
        of: usize,
    },
    /// Columns from `first`, from 0, with the texts of each row.
    Columns {
        table: usize,
        of: usize,
        first: usize,
        values: Vec<Vec<String>>,
    },
    Control(String),
    /// The comment with this text, in the paragraph with that one. It is on the `nth` place that reads `quote`.
    Thread {
        paragraph: String,
        text: String,
        quote: String,
        nth: usize,
        has_twins: bool,
    },
    /// The results of all numbers, references and tables of contents.
    Fields,
    /// These changes, or else all those of these authors, or else all.
    Revisions {
        accepts: bool,
        picks: Vec<Pick>,
        authors: Vec<String>,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Swap {
    pub key: Key,
    /// Empty where the thing does not exist.
    pub sides: [Props; 2],
}

fn one(name: &str, value: impl ToString) -> Props {
    Props::from([(name.to_owned(), value.to_string())])
}

/// Without the padding that keeps replies in order.
fn spaced(name: &str) -> String {
    Vec::from_iter(name.split_whitespace()).join(" ")
}

impl Key {
    pub fn needs_xml(&self) -> bool {
        *self != Self::Tracking
    }

    pub fn reply(nth: usize) -> String {
        format!("reply {:>3}", nth + 1)
    }

    pub fn thread<'a>(&self, document: &'a Document, index: usize) -> Option<&'a Thread> {
        let Self::Thread { text, quote, has_twins, .. } = self else { return None };
        let is_it = |it: &&Thread| it.paragraph == Some(index) && it.text.trim() == text.trim();
        document.threads.iter().filter(is_it).find(|it| !has_twins || it.quote == *quote)
    }

    /// What the document has now, or `None` if the thing's place is gone. `index` is a comment's paragraph.
    pub fn state(&self, document: &Document, index: usize) -> Option<Props> {
        Some(match self {
            Self::Tracking => one("Track Changes", if document.is_tracking? { ON } else { OFF }),
            Self::Style(name) => document.sheet.get(name).map_or_else(Props::new, |it| {
                it.own.clone().into_iter().chain(one(DIGEST, "")).collect()
            }),
            Self::Page(section) => document.sections.get(*section)?.page.clone(),
            Self::Table { number, of } => document
                .tables
                .get(number - 1)
                .filter(|_| document.tables.len() == *of)?
                .props
                .clone(),
            Self::Columns { table, of, .. } => {
                let cells =
                    document.body.iter().filter_map(|it| it.cell).filter(|it| it.table == *table);
                one(
                    "columns",
                    cells.map(|it| it.column).max().filter(|_| document.tables.len() == *of)?,
                )
            }
            Self::Control(id) => {
                one("value", document.controls.iter().find(|it| it.id == *id)?.value())
            }
            Self::Thread { .. } => self.thread(document, index).map_or_else(Props::new, |thread| {
                let replies = thread
                    .replies
                    .iter()
                    .enumerate()
                    .map(|(nth, it)| (Self::reply(nth), it.text.trim().to_owned()));
                let status = one("status", if thread.is_resolved { "resolved" } else { "open" });
                one("comment", thread.text.trim())
                    .into_iter()
                    .chain(replies)
                    .chain(status)
                    .collect()
            }),
            Self::Fields => {
                let holders =
                    document.body.iter().filter(|it| it.inlays(InlayKind::Field).next().is_some());
                one(DIGEST, hash(&holders.map(|it| it.text.as_str()).collect::<String>()))
            }
            Self::Revisions { .. } => {
                let all = revisions::all(document);
                let told: String = all
                    .iter()
                    .map(|it| format!("{:?}{}{}", it.paragraphs, it.author, it.text))
                    .collect();
                one("tracked changes", all.len())
                    .into_iter()
                    .chain(one(DIGEST, hash(&told)))
                    .collect()
            }
        })
    }
}

impl Swap {
    pub fn measured(&self, document: &Document, index: usize) -> Option<Self> {
        Some(Self {
            key: self.key.clone(),
            sides: [self.sides[0].clone(), self.key.state(document, index)?],
        })
    }

    pub fn removes_style(&self) -> bool {
        matches!(self.key, Key::Style(_)) && self.sides[1].is_empty()
    }

    /// The values that differ, each with what it is to become.
    pub fn changes(&self) -> Vec<(&str, Option<&str>)> {
        let [before, after] = &self.sides;
        let names = after.keys().chain(before.keys().filter(|it| !after.contains_key(*it)));
        let names = names.filter(|it| {
            *it != DIGEST && look::is_settable(it) && before.get(*it) != after.get(*it)
        });
        names.map(|it| (it.as_str(), after.get(it).map(String::as_str))).collect()
    }

    pub fn preview(&self) -> Preview {
        let fact = |(name, after): (&str, Option<&str>)| Fact {
            what: spaced(name),
            before: self.sides[0].get(name).cloned().unwrap_or_default(),
            after: after.unwrap_or_default().to_owned(),
        };
        let mut facts: Vec<Fact> = self.changes().into_iter().map(fact).collect();
        if let Key::Columns { values, .. } = &self.key {
            let cells = values.iter().map(|row| row.join(" | ")).collect::<Vec<_>>().join("\n");
            let [old, new] = self
                .sides
                .each_ref()
                .map(|it| it.get("columns").and_then(|it| it.parse::<usize>().ok()));
            let (before, after) =
                if old < new { (String::new(), cells) } else { (cells, String::new()) };
            facts.push(Fact { what: "cells".to_owned(), before, after });
        }
        Preview::Table { facts, grid: None }
    }

    /// `index` is a comment's paragraph.
    pub fn report(&self, document: &Document, index: usize) -> String {
        if let Some(Thread { number, text, is_resolved, replies, .. }) =
            self.key.thread(document, index)
        {
            let replies =
                replies.iter().map(|it| format!("; reply {}: “{}”", it.number, escape(&it.text)));
            let status = if *is_resolved { "resolved" } else { "open" };
            let text = if self.sides[0].is_empty() {
                format!(": “{}”", escape(text))
            } else {
                String::new()
            };
            return format!("now comment {number}, {status}{text}{}", replies.collect::<String>());
        }
        let values = self.sides[1].iter().filter(|it| it.0 != DIGEST && look::is_settable(it.0));
        let told = list(values.map(|(name, value)| format!("{name}: {}", escape(value))), 30);
        match &self.key {
            Key::Fields => "updated.".to_owned(),
            Key::Revisions { .. } => {
                let all = revisions::all(document);
                let left = list(
                    all.iter().map(|it| {
                        format!(
                            "{} by {} in {}",
                            it.verb(),
                            escape(&it.author),
                            crate::document::place(&it.story, it.paragraphs.start)
                                .label
                                .to_lowercase()
                        )
                    }),
                    20,
                );
                let unreached = document.stories.iter().filter(|it| {
                    it.flow().is_none() && it.paragraphs.iter().any(|it| it.has_revisions())
                });
                let unreached = list(unreached.map(|it| &it.name), 10);
                let unreached = if unreached.is_empty() {
                    unreached
                } else {
                    format!(" Out of reach, with changes of their own: {unreached}.")
                };
                format!("{} left. {left}{unreached}", count(all.len(), "tracked change"))
            }
            _ if told.is_empty() => "removed.".to_owned(),
            _ => told,
        }
    }
}
