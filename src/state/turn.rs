//! What the pane shows of a chat.

use deskhand_agent::providers::{Call, Delta, Usage};
use deskhand_agent::{CallStatus, End, Pause, Size};
use deskhand_base::changes::{Change, Direction, Proposal, TurnId};
use deskhand_session::record::{Attached, ItemRecord, TurnRecord};
use leptos::prelude::*;

use deskhand_tools::ask_user_question;

#[derive(Clone)]
pub struct Turn {
    pub id: TurnId,
    pub message: String,
    pub files: Vec<Attached>,
    pub size: ArcRwSignal<Size>,
    pub reasoning: ArcRwSignal<String>,
    /// Only ever added to.
    pub items: ArcRwSignal<Vec<Item>>,
    pub usage: ArcRwSignal<Usage>,
    pub end: ArcRwSignal<Option<End>>,
    /// The seconds until another try, and why the last one failed.
    pub countdown: ArcRwSignal<Option<(u32, String)>>,
    /// Why the last click on one of its buttons or links came to nothing.
    pub aside: ArcRwSignal<Option<String>>,
    /// The pane was closed or reloaded while it ran.
    pub was_cut: bool,
    /// The reply that is streaming. The next starts a text of its own.
    streaming: ArcStoredValue<Option<ArcRwSignal<String>>>,
}

#[derive(Clone)]
pub enum Item {
    Text(ArcRwSignal<String>),
    Call(CallRow),
    Notice(String),
}

#[derive(Clone)]
pub struct CallRow {
    pub call: Call,
    pub title: String,
    pub was_asked: ArcRwSignal<bool>,
    pub outcome: ArcRwSignal<Option<(CallStatus, String)>>,
}

#[derive(Clone, PartialEq)]
pub struct Card {
    /// The turn under which it stands.
    pub turn: TurnId,
    pub question: Question,
}

#[derive(Clone, PartialEq)]
pub enum Question {
    Change {
        proposal: Proposal,
        call: Call,
    },
    /// Undo or redo would overwrite later edits, or cannot reach some places.
    Reversal {
        direction: Direction,
        overwrites: Vec<Change>,
        missing: Vec<String>,
    },
    Choices(Vec<ask_user_question::Question>),
    Pause(Pause),
}

impl Turn {
    pub(super) fn new(id: TurnId, message: String, files: Vec<Attached>) -> Self {
        Self::of(id, TurnRecord { message, files, ..TurnRecord::default() }, false)
    }

    pub(super) fn restore(id: TurnId, mut record: TurnRecord) -> Self {
        let was_cut = record.end.is_none();
        if was_cut {
            for item in &mut record.items {
                if let ItemRecord::Call { outcome: outcome @ None, .. } = item {
                    *outcome = Some((
                        CallStatus::Cancelled,
                        "The pane was closed before this call ended.".to_owned(),
                    ));
                }
            }
            record.items.push(ItemRecord::Notice(
                "The pane was closed or reloaded before this turn ended.".to_owned(),
            ));
            record.end = Some(End::Stopped);
        }
        Self::of(id, record, was_cut)
    }

    fn of(
        id: TurnId,
        TurnRecord { message, files, size, reasoning, items, usage, end }: TurnRecord,
        was_cut: bool,
    ) -> Self {
        let item = |item| match item {
            ItemRecord::Text(text) => Item::Text(ArcRwSignal::new(text)),
            ItemRecord::Notice(notice) => Item::Notice(notice),
            ItemRecord::Call { call, title, was_asked, outcome } => Item::Call(CallRow {
                call,
                title,
                was_asked: ArcRwSignal::new(was_asked),
                outcome: ArcRwSignal::new(outcome),
            }),
        };
        Self {
            id,
            message,
            files,
            size: ArcRwSignal::new(size),
            reasoning: ArcRwSignal::new(reasoning),
            items: ArcRwSignal::new(items.into_iter().map(item).collect()),
            usage: ArcRwSignal::new(usage),
            end: ArcRwSignal::new(end),
            countdown: ArcRwSignal::default(),
            aside: ArcRwSignal::default(),
            was_cut,
            streaming: ArcStoredValue::default(),
        }
    }

    pub(super) fn record(&self) -> TurnRecord {
        let item = |item| match item {
            Item::Text(text) => ItemRecord::Text(text.get_untracked()),
            Item::Notice(notice) => ItemRecord::Notice(notice),
            Item::Call(CallRow { call, title, was_asked, outcome }) => ItemRecord::Call {
                call,
                title,
                was_asked: was_asked.get_untracked(),
                outcome: outcome.get_untracked(),
            },
        };
        TurnRecord {
            message: self.message.clone(),
            files: self.files.clone(),
            size: self.size.get_untracked(),
            reasoning: self.reasoning.get_untracked(),
            items: self.items.get_untracked().into_iter().map(item).collect(),
            usage: self.usage.get_untracked(),
            end: self.end.get_untracked(),
        }
    }

    pub(super) fn add(&self, item: Item) {
        self.items.update(|items| items.push(item));
    }

    pub(super) fn begin_reply(&self) {
        self.streaming.set_value(None);
        self.reasoning.update_untracked(|text| {
            text.extend((!text.is_empty() && !text.ends_with("\n\n")).then_some("\n\n"))
        });
    }

    pub(super) fn stream(&self, delta: Delta) {
        match (delta, self.streaming.get_value()) {
            (Delta::Reasoning(more), _) => {
                self.reasoning.update(|reasoning| reasoning.push_str(&more))
            }
            (Delta::Text(more), Some(text)) => text.update(|text| text.push_str(&more)),
            (Delta::Text(first), None) => {
                let text = ArcRwSignal::new(first);
                self.streaming.set_value(Some(text.clone()));
                self.add(Item::Text(text));
            }
        }
    }

    pub(super) fn streamed_text(&self) -> String {
        self.streaming.get_value().map(|text| text.get_untracked()).unwrap_or_default()
    }
}
