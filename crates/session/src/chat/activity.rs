//! What a chat is busy with, and the three ways in which that waits: for Stop, for the time limit
//! and for the user.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use deskhand_agent::providers::Call;
use deskhand_agent::{Choice, Command, Pause, Verdict};
use deskhand_base::changes::{Direction, JobControl, Progress, Proposal, TurnId};
use deskhand_tools::ask_user_question;
use futures::channel::oneshot;
use futures::future::{AbortHandle, Abortable};

use super::Doubt;
use crate::ChatEvent;
use crate::events::Listener;
use crate::ports::{Ports, before};

/// How often the time limit looks at whether the user is being waited for.
const TICK_MS: f64 = 500.0;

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
    /// Undo or redo collides with later edits, or cannot reach some places.
    Reversal {
        direction: Direction,
        doubt: Doubt,
    },
    Choices(Vec<ask_user_question::Question>),
    Pause(Pause),
}

impl Question {
    /// The heading of its card.
    pub fn title(&self) -> String {
        match self {
            Self::Change { proposal, .. } => proposal.label.clone(),
            Self::Reversal { .. } => "The document has changed since".to_owned(),
            Self::Choices(_) => "The model asks".to_owned(),
            Self::Pause(Pause::Steps(steps)) => format!("This turn has taken {steps} steps"),
            Self::Pause(Pause::Tokens(used)) => {
                format!("This turn has used {used} tokens, which reaches your cap")
            }
        }
    }
}

pub enum Answer {
    Verdict(Verdict),
    Choice(Choice),
    /// Undo or redo is to overwrite the later edits. `Verdict::Approve` would keep them.
    Overwrite,
}

/// How far a long call is, and the turn under which that shows.
#[derive(Clone, Copy, PartialEq)]
pub struct TurnProgress {
    pub turn: TurnId,
    pub progress: Progress,
}

pub(crate) struct Activity {
    ports: Ports,
    listener: Listener,
    is_busy: Cell<bool>,
    /// The turn that is running, or being undone or redone.
    turn: Cell<Option<TurnId>>,
    progress: Rc<Cell<Option<TurnProgress>>>,
    card: RefCell<Option<Card>>,
    answer: RefCell<Option<oneshot::Sender<Answer>>>,
    /// The current command's permission to write, which Stop takes away.
    job_control: RefCell<JobControl>,
    /// The future that Stop drops.
    waiting: RefCell<Option<AbortHandle>>,
    /// Whether a dialog of the browser's own is open.
    pub is_in_dialog: Cell<bool>,
}

impl Activity {
    pub fn new(ports: Ports, listener: Listener) -> Self {
        Self {
            ports,
            listener,
            is_busy: Cell::default(),
            turn: Cell::default(),
            progress: Rc::default(),
            card: RefCell::default(),
            answer: RefCell::default(),
            job_control: RefCell::default(),
            waiting: RefCell::default(),
            is_in_dialog: Cell::default(),
        }
    }

    pub fn is_busy(&self) -> bool {
        self.is_busy.get()
    }

    pub fn turn(&self) -> Option<TurnId> {
        self.turn.get()
    }

    pub fn card(&self) -> Option<Card> {
        self.card.borrow().clone()
    }

    pub fn job_control(&self) -> JobControl {
        self.job_control.borrow().clone()
    }

    /// Makes the chat busy, with `turn` if the work belongs to one. False if it already is busy.
    pub fn try_begin(&self, turn: Option<TurnId>) -> bool {
        if self.is_busy.replace(true) {
            return false;
        }
        self.turn.set(turn);
        let shown = self.progress.clone();
        let listener = self.listener.clone();
        self.job_control.replace(JobControl::new(move |progress| {
            shown.set(turn.map(|turn| TurnProgress { turn, progress }));
            listener.emit(ChatEvent::ProgressChanged(shown.get()));
        }));
        self.listener.emit(ChatEvent::BusyChanged(true));
        true
    }

    /// Lets another chat's Stop halt this chat's writes.
    pub fn share_job_control(&self, job_control: JobControl) {
        self.job_control.replace(job_control);
    }

    pub fn end(&self) {
        self.turn.set(None);
        self.is_busy.set(false);
        self.listener.emit(ChatEvent::BusyChanged(false));
    }

    pub fn stop(&self) {
        self.job_control().halt();
        if let Some(waiting) = self.waiting.take() {
            waiting.abort();
        }
    }

    /// The value of `future`, or `None` as soon as Stop is pressed. The future is then dropped.
    pub async fn unless_stopped<T>(&self, future: impl Future<Output = T>) -> Option<T> {
        if self.job_control().is_halted() {
            return None;
        }
        let (handle, registration) = AbortHandle::new_pair();
        self.waiting.replace(Some(handle));
        let outcome = Abortable::new(future, registration).await.ok();
        self.close_card();
        self.hide_progress();
        self.is_in_dialog.set(false);
        outcome
    }

    /// The value of `future`, or `None` once the time limit has passed. No write starts after that.
    pub async fn in_time<T>(&self, future: impl Future<Output = T>) -> Option<T> {
        before(self.run_out_of_time(), future).await
    }

    /// Waiting for the user does not count, and each report of progress starts the limit afresh.
    async fn run_out_of_time(&self) {
        let clock = &self.ports.clock;
        let limit = f64::from(Command::TIME_LIMIT_SECONDS) * 1000.0;
        let mut left = limit;
        while left > 0.0 {
            let start = clock.now();
            let was_waiting = self.is_waiting_for_user();
            let progress = self.progress.get();
            clock.sleep(left.min(TICK_MS)).await;
            if progress != self.progress.get() {
                left = limit;
            } else if !was_waiting && !self.is_waiting_for_user() {
                left -= clock.now() - start;
            }
        }
        // The late command loses its permission to write, and the next gets one of its own.
        self.job_control.replace_with(|late| late.successor()).halt();
    }

    fn is_waiting_for_user(&self) -> bool {
        self.card.borrow().is_some() || self.is_in_dialog.get()
    }

    /// Shows a card. `None` where nobody can answer it.
    pub async fn ask(&self, turn: TurnId, question: Question) -> Option<Answer> {
        if !self.ports.user.is_present() {
            return None;
        }
        self.hide_progress();
        let (answer, answered) = oneshot::channel();
        self.answer.replace(Some(answer));
        self.card.replace(Some(Card { turn, question }));
        self.listener.emit(ChatEvent::CardChanged(self.card()));
        let answer = answered.await.ok();
        self.close_card();
        answer
    }

    pub async fn verdict(&self, turn: TurnId, question: Question) -> Verdict {
        match self.ask(turn, question).await {
            Some(Answer::Verdict(verdict)) => verdict,
            _ => Verdict::Nobody,
        }
    }

    /// Ends the wait for the open card, if there is one. `None` means that nobody will answer.
    pub fn answer(&self, answer: Option<Answer>) {
        if let (Some(sender), Some(answer)) = (self.answer.take(), answer) {
            sender.send(answer).ok();
        }
    }

    fn hide_progress(&self) {
        if self.progress.take().is_some() {
            self.listener.emit(ChatEvent::ProgressChanged(None));
        }
    }

    fn close_card(&self) {
        if self.card.take().is_some() {
            self.listener.emit(ChatEvent::CardChanged(None));
        }
    }
}
