//! What the pane shows of a chat: its turns, and the changes by which they grow.

use std::cell::{Cell, Ref, RefCell};

use deskhand_agent::providers::{Call, Delta, Usage};
use deskhand_agent::{CallStatus, End, Size};
use deskhand_base::attachments::Contents;
use deskhand_base::changes::TurnId;

use crate::ChatEvent;
use crate::events::Listener;

/// One message and all that came of it.
#[derive(Clone, Default)]
pub struct Turn {
    pub message: String,
    pub files: Vec<Attached>,
    pub size: Size,
    pub reasoning: String,
    /// Items are only ever added, so an index stays valid.
    pub items: Vec<Item>,
    pub usage: Usage,
    /// `None` while it runs.
    pub end: Option<End>,
    /// Whether the pane was closed or reloaded while it ran.
    pub was_cut: bool,
    pub countdown: Option<Countdown>,
    /// Why the last click on one of its buttons or links came to nothing.
    pub aside: Option<String>,
}

/// What the pane shows of a file that came with a message.
#[derive(Clone, PartialEq)]
pub struct Attached {
    pub name: String,
    pub summary: String,
    pub remarks: Vec<String>,
}

#[derive(Clone)]
pub enum Item {
    Text(String),
    Call(CallRow),
    Notice(String),
}

#[derive(Clone)]
pub struct CallRow {
    pub call: Call,
    pub title: String,
    pub was_asked: bool,
    pub outcome: Option<CallOutcome>,
}

#[derive(Clone)]
pub struct CallOutcome {
    pub status: CallStatus,
    /// What the model was told.
    pub result: String,
}

/// The wait before another try.
#[derive(Clone)]
pub struct Countdown {
    pub seconds: u32,
    /// Why the last try failed.
    pub cause: String,
}

#[derive(Clone)]
pub enum TurnChange {
    Sized(Size),
    ReasoningGrew(String),
    ItemAdded(Item),
    TextGrew {
        item: usize,
        more: String,
    },
    CallAsked {
        item: usize,
    },
    CallEnded {
        item: usize,
        outcome: CallOutcome,
    },
    Used(Usage),
    /// `None` when the turn is taken up again.
    Ended(Option<End>),
    Countdown(Option<Countdown>),
    Aside(Option<String>),
}

impl Attached {
    pub fn of(name: &str, contents: &Contents) -> Self {
        let remarks = contents.remarks().take(3).cloned().collect();
        Self { name: name.to_owned(), summary: contents.summary(), remarks }
    }
}

impl Turn {
    /// Ends a turn that was saved while it ran.
    fn cut_off(&mut self) {
        for item in &mut self.items {
            if let Item::Call(CallRow { outcome: outcome @ None, .. }) = item {
                let result = "The pane was closed before this call ended.".to_owned();
                *outcome = Some(CallOutcome { status: CallStatus::Cancelled, result });
            }
        }
        let notice = "The pane was closed or reloaded before this turn ended.";
        self.items.push(Item::Notice(notice.to_owned()));
        self.end = Some(End::Stopped);
        self.was_cut = true;
    }

    fn apply(&mut self, change: TurnChange) {
        match change {
            TurnChange::Sized(size) => self.size = size,
            TurnChange::ReasoningGrew(more) => self.reasoning.push_str(&more),
            TurnChange::ItemAdded(item) => self.items.push(item),
            TurnChange::TextGrew { item, more } => {
                if let Some(Item::Text(text)) = self.items.get_mut(item) {
                    text.push_str(&more);
                }
            }
            TurnChange::CallAsked { item } => {
                if let Some(Item::Call(row)) = self.items.get_mut(item) {
                    row.was_asked = true;
                }
            }
            TurnChange::CallEnded { item, outcome } => {
                if let Some(Item::Call(row)) = self.items.get_mut(item) {
                    row.outcome = Some(outcome);
                }
            }
            TurnChange::Used(usage) => self.usage += usage,
            TurnChange::Ended(end) => self.end = end,
            TurnChange::Countdown(countdown) => self.countdown = countdown,
            TurnChange::Aside(aside) => self.aside = aside,
        }
    }
}

/// A chat's turns. A turn's id is its index.
pub(crate) struct Transcript {
    turns: RefCell<Vec<Turn>>,
    listener: Listener,
}

impl Transcript {
    pub fn new(mut turns: Vec<Turn>, listener: Listener) -> Self {
        for turn in turns.iter_mut().filter(|turn| turn.end.is_none()) {
            turn.cut_off();
        }
        Self { turns: RefCell::new(turns), listener }
    }

    pub fn turns(&self) -> Ref<'_, Vec<Turn>> {
        self.turns.borrow()
    }

    pub fn with_turn<T>(&self, id: TurnId, read: impl FnOnce(&Turn) -> T) -> Option<T> {
        self.turns().get(id.index()).map(read)
    }

    pub fn next_id(&self) -> TurnId {
        TurnId(self.turns().len() as u32)
    }

    pub fn add_turn(&self, turn: Turn) {
        let id = self.next_id();
        self.turns.borrow_mut().push(turn.clone());
        self.listener.emit(ChatEvent::TurnAdded(id, turn));
    }

    pub fn change(&self, id: TurnId, change: TurnChange) {
        if let Some(turn) = self.turns.borrow_mut().get_mut(id.index()) {
            turn.apply(change.clone());
        }
        self.listener.emit(ChatEvent::TurnChanged(id, change));
    }

    /// Gives the item's index.
    pub fn add_item(&self, id: TurnId, item: Item) -> usize {
        let index = self.with_turn(id, |turn| turn.items.len()).unwrap_or_default();
        self.change(id, TurnChange::ItemAdded(item));
        index
    }
}

/// One reply on its way into a turn. Each reply gets a text item of its own.
pub(crate) struct StreamedReply {
    turn: TurnId,
    text_item: Cell<Option<usize>>,
}

impl StreamedReply {
    pub fn begin(transcript: &Transcript, turn: TurnId) -> Self {
        let needs_gap =
            |turn: &Turn| !turn.reasoning.is_empty() && !turn.reasoning.ends_with("\n\n");
        if transcript.with_turn(turn, needs_gap) == Some(true) {
            transcript.change(turn, TurnChange::ReasoningGrew("\n\n".to_owned()));
        }
        Self { turn, text_item: Cell::default() }
    }

    pub fn push(&self, transcript: &Transcript, delta: Delta) {
        match (delta, self.text_item.get()) {
            (Delta::Reasoning(more), _) => {
                transcript.change(self.turn, TurnChange::ReasoningGrew(more))
            }
            (Delta::Text(more), Some(item)) => {
                transcript.change(self.turn, TurnChange::TextGrew { item, more })
            }
            (Delta::Text(first), None) => {
                self.text_item.set(Some(transcript.add_item(self.turn, Item::Text(first))))
            }
        }
    }

    /// The text that has arrived so far.
    pub fn text(&self, transcript: &Transcript) -> String {
        let item =
            transcript.with_turn(self.turn, |turn| turn.items.get(self.text_item.get()?).cloned());
        match item.flatten() {
            Some(Item::Text(text)) => text,
            _ => String::new(),
        }
    }
}
