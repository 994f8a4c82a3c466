//! When and where an open chat is saved.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use deskhand_agent::Memory;
use deskhand_base::changes::Journal;
use deskhand_base::text::clip;
use futures::lock::Mutex;
use serde_json::Value;

use super::{Chat, Item, RequestLog, Turn};
use crate::archive::MAX_TITLE_LENGTH;
use crate::ports::Ports;
use crate::{ChatEvent, Listing, stored};

/// A save waits this many times as long as the last one kept the pane busy.
const WAIT_FACTOR: f64 = 20.0;

/// All of a chat that outlasts the pane, but for its attachments.
#[derive(Default)]
pub(crate) struct ChatRecord {
    pub turns: Vec<Turn>,
    pub memory: Memory,
    pub journal: Journal,
    pub requests: RequestLog,
    pub log: Vec<LogLine>,
    /// What the host needs in order to find the journal's places again.
    pub host_state: Option<Value>,
}

#[derive(Clone)]
pub(crate) struct LogLine {
    pub time: String,
    pub text: String,
}

/// Where one open chat is stored, and how its saving stands.
pub(super) struct ChatLocation {
    /// It changes if the chat forks.
    id: RefCell<String>,
    pub folder: String,
    revision: Cell<u32>,
    is_due: Cell<bool>,
    /// How long the last save kept the pane busy.
    last_cost_ms: Cell<f64>,
    saving: Mutex<()>,
}

impl ChatLocation {
    pub fn new(ports: &Ports, listing: Option<&Listing>) -> Self {
        let folder = match listing {
            Some(listing) if !listing.folder.is_empty() => listing.folder.clone(),
            _ => ports.platform.new_id(),
        };
        Self {
            id: RefCell::new(
                listing.map_or_else(|| ports.platform.new_id(), |listing| listing.id.clone()),
            ),
            folder,
            revision: Cell::new(listing.map_or(0, |listing| listing.revision)),
            is_due: Cell::default(),
            last_cost_ms: Cell::default(),
            saving: Mutex::default(),
        }
    }
}

/// The messages and replies in lower case, for searching.
fn words(turns: &[Turn]) -> String {
    let mut texts = Vec::new();
    for turn in turns {
        texts.push(turn.message.as_str());
        for item in &turn.items {
            if let Item::Text(text) = item {
                texts.push(text);
            }
        }
    }
    texts.join("\n").to_lowercase()
}

impl Chat {
    pub fn id(&self) -> String {
        self.location.id.borrow().clone()
    }

    /// Whether the store already has this chat under its id.
    pub fn is_stored(&self) -> bool {
        self.location.revision.get() > 0
    }

    /// Says that something has changed. The save waits in proportion to its own cost, so that a
    /// long chat does not slow the pane.
    pub(super) fn touch(self: &Rc<Self>) {
        self.listener.emit(ChatEvent::AgentChanged);
        if self.location.is_due.replace(true) {
            return;
        }
        let chat = self.clone();
        self.services.ports.platform.spawn(Box::pin(async move {
            chat.services.ports.clock.sleep(WAIT_FACTOR * chat.location.last_cost_ms.get()).await;
            if chat.location.is_due.get() {
                chat.save().await;
            }
        }));
    }

    /// Saves now. A chat without a turn, or about another document, is never saved.
    pub async fn save(&self) {
        let location = &self.location;
        let _only_saver = location.saving.lock().await;
        location.is_due.set(false);
        let clock = &self.services.ports.clock;
        let start = clock.now();
        let Some(listing) = self.listing(start) else { return };
        let text = stored::write_chat(self.record());
        location.last_cost_ms.set(clock.now() - start);

        if let Some(Listing { id, revision, .. }) = self.services.archive.save(listing, text).await
        {
            location.id.replace(id.clone());
            location.revision.set(revision);
            self.listener.emit(ChatEvent::Saved(id));
        }
    }

    fn listing(&self, now: f64) -> Option<Listing> {
        if self.read_only_reason.is_some() {
            return None;
        }
        let turns = self.turns();
        let title = turns.first()?.message.split_whitespace().collect::<Vec<_>>().join(" ");
        Some(Listing {
            id: self.id(),
            title: clip(&title, MAX_TITLE_LENGTH),
            application: self.host().info().name.to_owned(),
            // A document that is saved under another name takes its open chat along.
            document: self.host().office().document_address(),
            changed: now,
            revision: self.location.revision.get() + 1,
            folder: self.location.folder.clone(),
            words: words(&turns),
        })
    }

    fn record(&self) -> ChatRecord {
        let journal = self.journal.borrow().clone();
        let has_edits = journal.entries.iter().any(|entry| {
            !entry.writes.is_empty() || entry.pending.is_some() || entry.overdue.is_some()
        });
        ChatRecord {
            turns: self.turns().clone(),
            memory: self.agent.borrow().memory().clone(),
            journal,
            requests: self.request_log.borrow().clone(),
            log: self.log.borrow().clone(),
            host_state: if has_edits { self.host().save_state() } else { None },
        }
    }
}
