//! The open chat as signals. The journal, the request log and the agent can be large, so they are
//! not copied: a trigger says when to read them again.

use std::rc::{Rc, Weak};

use deskhand_agent::providers::Usage;
use deskhand_base::changes::{Receipt, TurnId};
use deskhand_session::self_test::SelfTest;
use deskhand_session::{Card, Chat, ChatEvent, LinkSource, TurnProgress};
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::{TurnState, self_test};
use crate::browser::page;

/// The name of the note that tells a reloaded pane which chat it had open.
pub(super) const OPEN_CHAT: &str = "deskhand chat";

pub struct ChatState {
    /// The session's chat, which takes the user's intents.
    pub chat: Rc<Chat>,
    pub turns: ArcRwSignal<Vec<TurnState>>,
    pub card: ArcRwSignal<Option<Card>>,
    pub is_busy: ArcRwSignal<bool>,
    pub progress: ArcRwSignal<Option<TurnProgress>>,
    pub self_test: ArcRwSignal<SelfTest>,
    journal: ArcTrigger,
    request_log: ArcTrigger,
    agent: ArcTrigger,
}

impl ChatState {
    /// `is_open` tells whether a state still is the one that the pane shows.
    pub(super) fn follow(
        chat: Rc<Chat>,
        is_open: impl Fn(&Rc<Self>) -> bool + 'static,
    ) -> Rc<Self> {
        let turns = chat
            .turns()
            .iter()
            .zip(0..)
            .map(|(turn, id)| TurnState::new(TurnId(id), turn.clone()))
            .collect();
        let is_ours = chat.is_stored() && chat.read_only_reason().is_none();
        page::set_note(OPEN_CHAT, &if is_ours { chat.id() } else { String::new() });
        let state = Rc::new(Self {
            chat,
            turns: ArcRwSignal::new(turns),
            card: ArcRwSignal::default(),
            is_busy: ArcRwSignal::default(),
            progress: ArcRwSignal::default(),
            self_test: ArcRwSignal::default(),
            journal: ArcTrigger::new(),
            request_log: ArcTrigger::new(),
            agent: ArcTrigger::new(),
        });
        // The state holds the chat, so the chat's listener must not hold the state.
        let weak = Rc::downgrade(&state);
        state.chat.listen(Box::new(move |event| {
            if let Some(state) = Weak::upgrade(&weak).filter(&is_open) {
                state.apply(event);
            }
        }));
        state
    }

    fn apply(&self, event: ChatEvent) {
        match event {
            ChatEvent::TurnAdded(id, turn) => self.turns.write().push(TurnState::new(id, turn)),
            ChatEvent::TurnChanged(id, change) => {
                if let Some(turn) = self.turns.read_untracked().get(id.index()) {
                    turn.apply(change);
                }
            }
            ChatEvent::CardChanged(card) => self.card.set(card),
            ChatEvent::ProgressChanged(progress) => self.progress.set(progress),
            ChatEvent::BusyChanged(is_busy) => self.is_busy.set(is_busy),
            ChatEvent::JournalChanged => self.journal.notify(),
            ChatEvent::RequestLogChanged => self.request_log.notify(),
            ChatEvent::AgentChanged => self.agent.notify(),
            ChatEvent::SelfTestChanged(state) => self.self_test.set(state),
            ChatEvent::Saved(id) => page::set_note(OPEN_CHAT, &id),
        }
    }

    pub fn has_turns(&self) -> bool {
        !self.turns.read().is_empty()
    }

    pub fn receipt(&self, turn: TurnId) -> Receipt {
        self.journal.track();
        self.chat.receipt(turn)
    }

    pub fn request_count(&self, turn: TurnId) -> usize {
        self.request_log.track();
        self.chat.request_log().count(turn)
    }

    pub fn working_on(&self) -> Option<TurnId> {
        self.is_busy.track();
        self.chat.working_on()
    }

    pub fn can_resume(&self, turn: TurnId) -> bool {
        self.agent.track();
        self.turns.track();
        self.is_busy.track();
        self.chat.can_resume(turn)
    }

    pub fn is_blocked(&self) -> bool {
        self.agent.track();
        self.chat.is_blocked()
    }

    /// The tokens of the next request, and the most that fit, where that is known.
    pub fn fullness(&self) -> (u64, Option<u64>) {
        self.agent.track();
        self.chat.fullness()
    }

    pub fn usage(&self) -> Usage {
        let mut total = Usage::default();
        for turn in self.turns.read().iter() {
            total += turn.usage.get();
        }
        total
    }

    pub fn go_to(&self, turn: TurnId, source: LinkSource, target: String) {
        let chat = self.chat.clone();
        spawn_local(async move { chat.go_to(turn, source, target).await });
    }

    pub fn start_self_test(&self) {
        self.chat.clone().start_self_test(self_test::pane_checks(self.chat.host()));
    }
}
