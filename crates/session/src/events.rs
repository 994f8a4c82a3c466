//! What the session tells of its state. The pane turns these events into signals.

use std::cell::OnceCell;
use std::rc::Rc;

use deskhand_base::changes::TurnId;

use crate::self_test::SelfTest;
use crate::{Card, Chat, Settings, Turn, TurnChange, TurnProgress};

pub enum SessionEvent {
    /// This chat has replaced the last. Its own events go to [`Chat::listen`].
    ChatOpened(Rc<Chat>),
    SettingsChanged(Settings),
    /// Something could not be stored or read, so it lasts only until the pane closes.
    StorageFailed,
}

pub enum ChatEvent {
    TurnAdded(TurnId, Turn),
    TurnChanged(TurnId, TurnChange),
    CardChanged(Option<Card>),
    ProgressChanged(Option<TurnProgress>),
    /// A turn, an undo, a redo or the self-test has begun (true) or ended (false).
    BusyChanged(bool),
    JournalChanged,
    RequestLogChanged,
    /// The agent has moved, so `fullness`, `is_blocked` and `can_resume` may differ.
    AgentChanged,
    SelfTestChanged(SelfTest),
    /// The chat is stored under this id.
    Saved(String),
}

pub(crate) type Handler = Box<dyn Fn(ChatEvent)>;

/// Where the parts of one chat send their events. Until somebody listens, they are dropped.
#[derive(Clone, Default)]
pub(crate) struct Listener(Rc<OnceCell<Handler>>);

impl Listener {
    pub fn set(&self, handler: Handler) {
        self.0.get_or_init(|| handler);
    }

    pub fn emit(&self, event: ChatEvent) {
        if let Some(handler) = self.0.get() {
            handler(event);
        }
    }
}
