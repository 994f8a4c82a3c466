//! What the browser offers to tools during one turn.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use deskhand_agent::Verdict;
use deskhand_agent::providers::{Call, Image};
use deskhand_base::attachments::Attachment;
use deskhand_base::changes::{Entry, EntryId, Proposal, TurnId};
use deskhand_base::{Failure, FailureKind, Result};
use futures::future::LocalBoxFuture;
use leptos::prelude::*;

use super::mapping::Bulk;
use super::{Chat, Question};
use crate::browser::files::{self, Folder};
use crate::browser::sandbox::Sandbox;
use crate::browser::{clock, readers};
use deskhand_tools::{Destination, Files, Platform, Script, ScriptEvent};

pub(super) struct Browser {
    pub chat: Rc<Chat>,
    pub turn: TurnId,
    /// The call being run, and its entry in the journal once it has one.
    pub call: RefCell<Call>,
    pub entry: Cell<Option<EntryId>>,
    pub has_written: Cell<bool>,
    pub has_failed_writes: Cell<bool>,
    pub bulk: Bulk,
    folder: RefCell<Option<Folder>>,
}

impl Browser {
    pub fn new(chat: Rc<Chat>, turn: TurnId) -> Self {
        Self {
            chat,
            turn,
            call: RefCell::default(),
            entry: Cell::default(),
            has_written: Cell::default(),
            has_failed_writes: Cell::default(),
            bulk: Bulk::default(),
            folder: RefCell::default(),
        }
    }
}

impl Script for Sandbox {
    fn next(&mut self) -> LocalBoxFuture<'_, Result<ScriptEvent>> {
        Box::pin(async {
            let (is_batch, json) = self.next().await.map_err(|error| {
                Failure::host(format!("The script sandbox is not available: {error}"))
            })?;
            Ok(if is_batch { ScriptEvent::Batch(json) } else { ScriptEvent::Ended(json) })
        })
    }
}

impl Files for Browser {
    fn names(&self) -> Vec<String> {
        self.chat.folder.names.borrow().clone()
    }

    fn open<'a>(&'a self, name: &'a str) -> LocalBoxFuture<'a, Result<Rc<Attachment>>> {
        Box::pin(async move { Ok(self.chat.folder.file(name).await?.0) })
    }

    fn draw<'a>(&'a self, name: &'a str, page: usize) -> LocalBoxFuture<'a, Result<Image>> {
        Box::pin(async move {
            let drawn =
                readers::page(&self.chat.folder.file(name).await?.1.unwrap_or_default(), page)
                    .await;
            let image = drawn
                .and_then(|json| serde_json::from_str(&json).map_err(|error| error.to_string()));
            image.map_err(|error| Failure::invalid(format!("Page {page} cannot be drawn. {error}")))
        })
    }
}

impl Platform for Browser {
    fn pause(&self) -> LocalBoxFuture<'static, ()> {
        Box::pin(clock::sleep(0.0))
    }

    fn start_script(&self, application: &'static str, source: String) -> Box<dyn Script> {
        Box::new(Sandbox::start(application, source))
    }

    fn can_choose_folder(&self) -> bool {
        Folder::can_be_picked()
    }

    fn choose_folder(&self) -> LocalBoxFuture<'_, Result<String>> {
        Box::pin(async {
            let known = self.folder.borrow().clone();
            self.chat.is_in_dialog.set(known.is_none());
            let picked = if let Some(folder) = known { Ok(folder) } else { Folder::pick().await };
            self.chat.is_in_dialog.set(false);
            let folder = picked.map_err(|error| {
                Failure::invalid(format!("No folder was chosen, so nothing was saved. {error}"))
            })?;
            Ok(self.folder.borrow_mut().insert(folder).name())
        })
    }

    fn save(
        &self,
        name: String,
        bytes: Vec<u8>,
        destination: Destination,
    ) -> LocalBoxFuture<'_, Result<Option<String>>> {
        Box::pin(async move {
            let folder =
                self.folder.borrow().clone().filter(|_| destination == Destination::Folder);
            let saved = match folder {
                Some(folder) => folder.save(&name, &bytes).await.map(Some),
                None => files::download(&name, &bytes).map(|()| None),
            };
            saved.map_err(|error| Failure::host(format!("“{name}” could not be saved: {error}")))
        })
    }

    fn confirm(&self, proposal: Proposal) -> LocalBoxFuture<'_, Result<()>> {
        Box::pin(async move {
            let question = Question::Change { proposal, call: self.call.borrow().clone() };
            let rest = if self.has_written.get() {
                "The script was stopped there; its earlier writes stand."
            } else {
                "The script was stopped before it wrote."
            };
            match self.chat.verdict(self.turn, question).await {
                Verdict::Approve => Ok(()),
                Verdict::Reject { reason } => {
                    Err(Failure::new(FailureKind::Rejected, "You rejected one of its writes.")
                        .advise(format!("{reason}\n{rest}")))
                }
                _ => Err(Failure::new(
                    FailureKind::Refused,
                    format!("A write needed the user, and nobody could answer. {rest}"),
                )),
            }
        })
    }

    fn doubt(&self) {
        self.has_failed_writes.set(true);
    }

    fn list(&self, details: Vec<String>, has_written: bool) {
        self.has_written.set(has_written);
        if let Some(id) = self.entry.get() {
            self.chat.journal.update(|journal| {
                journal.settle(id, Entry { details, ..journal.entry(id).clone() })
            });
            self.chat.touch();
        }
    }
}
