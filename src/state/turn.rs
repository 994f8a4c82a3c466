//! One turn as signals, so that a change redraws only what it touches.

use deskhand_agent::providers::{Call, Usage};
use deskhand_agent::{End, Size};
use deskhand_base::changes::TurnId;
use deskhand_session::{Attached, CallOutcome, CallRow, Countdown, Item, Turn, TurnChange};
use leptos::prelude::*;

#[derive(Clone)]
pub struct TurnState {
    pub id: TurnId,
    pub message: String,
    pub files: Vec<Attached>,
    pub size: ArcRwSignal<Size>,
    pub reasoning: ArcRwSignal<String>,
    pub items: ArcRwSignal<Vec<ItemState>>,
    pub usage: ArcRwSignal<Usage>,
    pub end: ArcRwSignal<Option<End>>,
    pub countdown: ArcRwSignal<Option<Countdown>>,
    pub aside: ArcRwSignal<Option<String>>,
}

#[derive(Clone)]
pub enum ItemState {
    Text(ArcRwSignal<String>),
    Call(CallState),
    Notice(String),
}

#[derive(Clone)]
pub struct CallState {
    pub call: Call,
    pub title: String,
    pub was_asked: ArcRwSignal<bool>,
    pub outcome: ArcRwSignal<Option<CallOutcome>>,
}

impl From<Item> for ItemState {
    fn from(item: Item) -> Self {
        match item {
            Item::Text(text) => Self::Text(ArcRwSignal::new(text)),
            Item::Notice(notice) => Self::Notice(notice),
            Item::Call(CallRow { call, title, was_asked, outcome }) => Self::Call(CallState {
                call,
                title,
                was_asked: ArcRwSignal::new(was_asked),
                outcome: ArcRwSignal::new(outcome),
            }),
        }
    }
}

impl TurnState {
    pub(super) fn new(id: TurnId, turn: Turn) -> Self {
        Self {
            id,
            message: turn.message,
            files: turn.files,
            size: ArcRwSignal::new(turn.size),
            reasoning: ArcRwSignal::new(turn.reasoning),
            items: ArcRwSignal::new(turn.items.into_iter().map(ItemState::from).collect()),
            usage: ArcRwSignal::new(turn.usage),
            end: ArcRwSignal::new(turn.end),
            countdown: ArcRwSignal::new(turn.countdown),
            aside: ArcRwSignal::new(turn.aside),
        }
    }

    pub(super) fn apply(&self, change: TurnChange) {
        match change {
            TurnChange::Sized(size) => self.size.set(size),
            TurnChange::ReasoningGrew(more) => self.reasoning.write().push_str(&more),
            TurnChange::ItemAdded(item) => self.items.write().push(item.into()),
            TurnChange::TextGrew { item, more } => {
                if let Some(ItemState::Text(text)) = self.items.read_untracked().get(item) {
                    text.write().push_str(&more);
                }
            }
            TurnChange::CallAsked { item } => {
                if let Some(ItemState::Call(call)) = self.items.read_untracked().get(item) {
                    call.was_asked.set(true);
                }
            }
            TurnChange::CallEnded { item, outcome } => {
                if let Some(ItemState::Call(call)) = self.items.read_untracked().get(item) {
                    call.outcome.set(Some(outcome));
                }
            }
            TurnChange::Used(usage) => *self.usage.write() += usage,
            TurnChange::Ended(end) => self.end.set(end),
            TurnChange::Countdown(countdown) => self.countdown.set(countdown),
            TurnChange::Aside(aside) => self.aside.set(aside),
        }
    }
}
