//! The driver: it carries out the agent's commands, and keeps the state that the pane shows.

mod changes;
mod model;
mod pane;
mod preferences;
mod transcript;
mod turn;

use std::cell::RefCell;
use std::rc::Rc;

use deskhand_core::agent::{Agent, Verdict};
use deskhand_core::changes::path::Halt;
use deskhand_core::changes::{Direction, Journal, TurnId};
use futures::channel::oneshot;
use futures::future::{AbortHandle, Abortable};
use leptos::prelude::*;
use leptos::task::spawn_local;

pub use self::pane::{Obstacle, Pane};
pub use self::preferences::{Preferences, Settings};
pub use self::transcript::{CallRow, Card, Item, Question, Turn};
use crate::tools::Host;

pub struct Chat {
    pub host: Rc<Host>,
    pub turns: ArcRwSignal<Vec<Turn>>,
    pub journal: ArcRwSignal<Journal>,
    pub card: ArcRwSignal<Option<Card>>,
    /// A turn, an undo or a redo is running.
    pub is_busy: ArcRwSignal<bool>,
    preferences: Preferences,
    agent: RefCell<Agent>,
    answer: RefCell<Option<oneshot::Sender<Verdict>>>,
    /// What Stop acts on: the current job's permission to write, and whatever the job is waiting for.
    halt: RefCell<Halt>,
    waiting: RefCell<Option<AbortHandle>>,
}

impl Chat {
    pub fn new(host: Rc<Host>, preferences: Preferences) -> Rc<Self> {
        Rc::new(Self {
            host,
            turns: ArcRwSignal::default(),
            journal: ArcRwSignal::default(),
            card: ArcRwSignal::default(),
            is_busy: ArcRwSignal::default(),
            preferences,
            agent: RefCell::default(),
            answer: RefCell::default(),
            halt: RefCell::default(),
            waiting: RefCell::default(),
        })
    }

    pub fn send(self: Rc<Self>, message: String) {
        self.start(async move |chat| {
            let turn = Turn::new(TurnId(chat.turns.with_untracked(Vec::len) as u32), message);
            chat.turns.update(|turns| turns.push(turn.clone()));
            turn::run(chat, turn).await;
        });
    }

    /// The Undo or Redo button of a turn.
    pub fn reverse(self: Rc<Self>, turn: Turn, direction: Direction) {
        self.start(async move |chat| {
            turn.aside.set(None);
            let outcome = chat.unless_stopped(chat.reverse_turn(turn.id, direction, turn.id)).await;
            turn.aside.set(outcome.map_or(Some("Stopped.".to_owned()), |outcome| outcome.err().map(|it| it.message)));
        });
    }

    pub fn answer(&self, verdict: Verdict) {
        if let Some(answer) = self.answer.take() {
            answer.send(verdict).ok();
        }
    }

    pub fn stop(&self) {
        self.halt.borrow().set();
        if let Some(waiting) = self.waiting.take() {
            waiting.abort();
        }
    }

    pub fn go_to(self: Rc<Self>, turn: Turn, reference: String) {
        spawn_local(
            async move { turn.aside.set((self.host.go_to)(reference).await.err().map(|failure| failure.message)) },
        );
    }

    /// One job at a time.
    fn start(self: Rc<Self>, job: impl AsyncFnOnce(&Rc<Self>) + 'static) {
        if self.is_busy.get_untracked() {
            return;
        }
        self.is_busy.set(true);
        self.halt.take();
        spawn_local(async move {
            job(&self).await;
            self.is_busy.set(false);
        });
    }

    /// `None` as soon as Stop is pressed. The future is then dropped.
    async fn unless_stopped<T>(&self, future: impl Future<Output = T>) -> Option<T> {
        if self.halt.borrow().is_set() {
            return None;
        }
        let (handle, registration) = AbortHandle::new_pair();
        self.waiting.replace(Some(handle));
        let outcome = Abortable::new(future, registration).await.ok();
        self.card.maybe_update(|card| card.take().is_some());
        outcome
    }

    async fn ask(&self, turn: TurnId, question: Question) -> Verdict {
        let (answer, answered) = oneshot::channel();
        self.answer.replace(Some(answer));
        self.card.set(Some(Card { turn, question }));
        let verdict = answered.await.unwrap_or(Verdict::Reject { reason: String::new() });
        self.card.set(None);
        verdict
    }
}
