//! What the pane shows of a chat.

use deskhand_core::agent::{CallStatus, End, Size};
use deskhand_core::changes::{Change, Direction, Proposal, TurnId};
use deskhand_core::providers::{Call, Delta, Usage};
use leptos::prelude::*;

#[derive(Clone)]
pub struct Turn {
    pub id: TurnId,
    pub message: String,
    pub size: ArcRwSignal<Size>,
    pub reasoning: ArcRwSignal<String>,
    /// Only ever added to.
    pub items: ArcRwSignal<Vec<Item>>,
    pub usage: ArcRwSignal<Usage>,
    pub end: ArcRwSignal<Option<End>>,
    /// Why the last click on one of its buttons or links came to nothing.
    pub aside: ArcRwSignal<Option<String>>,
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
}

impl Turn {
    pub(super) fn new(id: TurnId, message: String) -> Self {
        Self {
            id,
            message,
            size: ArcRwSignal::default(),
            reasoning: ArcRwSignal::default(),
            items: ArcRwSignal::default(),
            usage: ArcRwSignal::default(),
            end: ArcRwSignal::default(),
            aside: ArcRwSignal::default(),
        }
    }

    pub(super) fn add(&self, item: Item) {
        self.items.update(|items| items.push(item));
    }

    pub(super) fn stream(&self, delta: Delta) {
        match (delta, self.items.with_untracked(|items| items.last().cloned())) {
            (Delta::Reasoning(more), _) => self.reasoning.update(|reasoning| reasoning.push_str(&more)),
            (Delta::Text(more), Some(Item::Text(text))) => text.update(|text| text.push_str(&more)),
            (Delta::Text(first), _) => self.add(Item::Text(ArcRwSignal::new(first))),
        }
    }

    /// The text of the reply that is streaming.
    pub(super) fn unfinished_text(&self) -> String {
        self.items.with_untracked(|items| {
            if let Some(Item::Text(text)) = items.last() { text.get_untracked() } else { String::new() }
        })
    }
}
