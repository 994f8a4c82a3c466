//! The driver: it carries out the agent's commands, and keeps the state that the pane shows.

mod archive;
mod changes;
mod check;
mod folder;
mod form;
pub mod launcher;
mod mapping;
mod model;
mod pane;
mod platform;
mod preferences;
mod probe;
mod requests;
mod store;
mod transcript;
pub mod tray;
mod turn;

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use deskhand_agent::providers::{Client, Usage};
use deskhand_agent::{Agent, Choice, Command, Verdict};
use deskhand_base::changes::{Direction, JobControl, Journal, Progress, TurnId};
use deskhand_session::record::{Attached, ChatRecord, Detail, LogLine, Requests, debug_export};
use futures::channel::oneshot;
use futures::future::{AbortHandle, Abortable};
use leptos::prelude::*;
use leptos::task::spawn_local;

pub use self::archive::Archive;
use self::archive::Filing;
pub use self::check::Check;
use self::folder::Folder;
pub use self::form::{ConnectionForm, Status};
pub use self::pane::{Hosts, Obstacle, Pane, Summons};
pub use self::preferences::{Preferences, Settings};
pub use self::store::Store;
pub use self::transcript::{CallRow, Card, Item, Question, Turn};
use crate::browser::clock;
use deskhand_tools::Host;

pub enum Answer {
    Verdict(Verdict),
    Choice(Choice),
}

pub struct Chat {
    pub host: Rc<Host>,
    pub turns: ArcRwSignal<Vec<Turn>>,
    pub journal: ArcRwSignal<Journal>,
    pub card: ArcRwSignal<Option<Card>>,
    /// A turn, an undo, a redo or the check of Office is running.
    pub is_busy: ArcRwSignal<bool>,
    /// The turn that it is busy with.
    subject: Cell<Option<TurnId>>,
    /// How far a long call is, and the turn under which that shows.
    pub progress: ArcRwSignal<Option<(TurnId, Progress)>>,
    pub requests: ArcRwSignal<Requests>,
    pub check: ArcRwSignal<Check>,
    /// Why this chat can only be read, if it is of another document.
    pub foreign: Option<String>,
    pane: Pane,
    agent: RefCell<Agent>,
    /// Notified whenever the agent has moved.
    moved: ArcTrigger,
    /// The one last used, which knows what its provider refuses.
    client: RefCell<Option<Client>>,
    /// What was active when the last message was sent.
    focus: RefCell<Option<String>>,
    log: RefCell<Vec<LogLine>>,
    filing: Filing,
    folder: Folder,
    answer: RefCell<Option<oneshot::Sender<Answer>>>,
    /// What Stop acts on: the current command's permission to write, and whatever is being waited for.
    job_control: RefCell<JobControl>,
    waiting: RefCell<Option<AbortHandle>>,
    /// A dialog of the browser's own is open.
    is_in_dialog: Cell<bool>,
}

impl Chat {
    fn new(
        host: Rc<Host>,
        pane: Pane,
        mut record: ChatRecord,
        filing: Filing,
        foreign: Option<String>,
    ) -> Rc<Self> {
        record.journal.doubt_open_writes();
        let files = record
            .turns
            .iter()
            .flat_map(|turn| &turn.files)
            .map(|file| file.name.clone())
            .collect();
        record
            .journal
            .edits()
            .filter(|_| foreign.is_none())
            .for_each(|edit| host.editor.recall(edit));
        Rc::new(Self {
            host,
            folder: Folder::new(filing.folder.clone(), files, pane.preferences.store),
            turns: ArcRwSignal::new(
                record
                    .turns
                    .into_iter()
                    .zip(0..)
                    .map(|(turn, id)| Turn::restore(TurnId(id), turn))
                    .collect(),
            ),
            journal: ArcRwSignal::new(record.journal),
            card: ArcRwSignal::default(),
            is_busy: ArcRwSignal::default(),
            subject: Cell::default(),
            requests: ArcRwSignal::new(record.requests),
            check: ArcRwSignal::default(),
            foreign,
            pane,
            agent: RefCell::new(Agent::restore(record.memory)),
            moved: ArcTrigger::new(),
            client: RefCell::default(),
            focus: RefCell::default(),
            log: RefCell::new(record.log),
            filing,
            answer: RefCell::default(),
            job_control: RefCell::default(),
            progress: ArcRwSignal::default(),
            waiting: RefCell::default(),
            is_in_dialog: Cell::default(),
        })
    }

    fn send(self: Rc<Self>, message: String, files: Vec<tray::Loaded>) {
        let id = TurnId(self.turns.with_untracked(Vec::len) as u32);
        self.start(id, async move |chat| {
            let files = Vec::from_iter(files.into_iter().map(|file| chat.folder.add(file)));
            let turn = Turn::new(
                id,
                message,
                files.iter().map(|file| Attached::of(&file.name, &file.contents)).collect(),
            );
            chat.turns.update(|turns| turns.push(turn.clone()));
            for file in files {
                chat.agent.borrow_mut().attach(file.describe(), file.contents.glimpse.clone());
                // The chat first, so that no file is stored that nothing leads to.
                chat.save().await;
                chat.folder.save(&file.name).await;
            }
            turn::run(chat, turn, false).await;
        });
    }

    /// Whether the last turn can be taken up again: after an error, at a fixed limit, or after it was cut off.
    pub fn can_resume(&self, turn: &Turn) -> bool {
        self.moved.track();
        let is_last = self.turns.with(|turns| turns.last().is_some_and(|last| last.id == turn.id));
        is_last
            && !self.is_busy.get()
            && self.foreign.is_none()
            && (turn.was_cut || self.agent.borrow().can_resume())
    }

    pub fn resume(self: Rc<Self>, turn: Turn) {
        if turn.was_cut {
            return self.send(
                format!("Continue with this, which was cut off: {}", turn.message),
                Vec::new(),
            );
        }
        self.start(turn.id, async move |chat| {
            turn.end.set(None);
            turn::run(chat, turn, true).await;
        });
    }

    /// The Undo or Redo button of a turn.
    pub fn reverse(self: Rc<Self>, turn: Turn, direction: Direction) {
        self.start(turn.id, async move |chat| {
            turn.aside.set(None);
            let outcome = chat
                .unless_stopped(chat.in_time(chat.reverse_turn(turn.id, direction, turn.id)))
                .await;
            turn.aside.set(match outcome {
                None => Some("Stopped.".to_owned()),
                Some(None) => Some("Office did not respond.".to_owned()),
                Some(Some(outcome)) => outcome.err().map(|failure| failure.message),
            });
        });
    }

    /// The turn that is running, or being undone or redone.
    pub fn working_on(&self) -> Option<TurnId> {
        self.is_busy.track();
        self.subject.get()
    }

    pub fn answer(&self, answer: Answer) {
        self.answer.take().map(|sender| sender.send(answer));
    }

    pub fn stop(&self) {
        self.job_control.borrow().halt();
        self.waiting.take().inspect(AbortHandle::abort);
    }

    pub fn go_to(self: Rc<Self>, turn: Turn, reference: String) {
        spawn_local(async move {
            let fault = if self.foreign.is_some() {
                self.foreign.clone()
            } else {
                (self.host.go_to)(reference).await.err().map(|it| it.message)
            };
            turn.aside.set(fault);
        });
    }

    /// So many changes were rejected that whatever would ask is blocked.
    pub fn is_blocked(&self) -> bool {
        self.moved.track();
        self.agent.borrow().is_blocked()
    }

    pub fn unblock(self: Rc<Self>) {
        self.agent.borrow_mut().unblock();
        self.touch();
    }

    /// The tokens of the next request, and the most that fit, where that is known.
    pub fn fullness(&self) -> (u64, Option<u64>) {
        self.moved.track();
        let (tokens, context) = self.agent.borrow().fullness();
        (
            tokens,
            context.or_else(|| {
                self.pane.preferences.settings.with(|it| it.connection()?.context().map(u64::from))
            }),
        )
    }

    pub fn usage(&self) -> Usage {
        let mut total = Usage::default();
        self.turns.with(|turns| turns.iter().for_each(|turn| total += turn.usage.get()));
        total
    }

    pub fn debug_export(&self, detail: Detail) -> String {
        let settings = self.pane.preferences.settings.get_untracked();
        let connection = settings.connection().map(|it| {
            format!("Model: {} over {}, effort {:?}", it.label(), it.protocol.name(), it.effort)
        });
        let about = [
            format!("Deskhand {} in {}", env!("CARGO_PKG_VERSION"), self.host.name),
            format!("Approval: {:?}", settings.mode),
        ];
        self.pane.preferences.redact(&debug_export(
            &self.record(),
            &Vec::from_iter(about.into_iter().chain(connection)),
            detail,
        ))
    }

    fn record(&self) -> ChatRecord {
        ChatRecord {
            turns: self.turns.with_untracked(|turns| turns.iter().map(Turn::record).collect()),
            memory: self.agent.borrow().memory().clone(),
            journal: self.journal.get_untracked(),
            requests: self.requests.get_untracked(),
            log: self.log.borrow().clone(),
        }
    }

    fn log(&self, text: String) {
        self.log.borrow_mut().push(LogLine { time: clock::timestamp(), text });
    }

    fn job_control(&self) -> JobControl {
        self.job_control.borrow().clone()
    }

    /// One job at a time.
    fn start(self: Rc<Self>, turn: TurnId, job: impl AsyncFnOnce(&Rc<Self>) + 'static) {
        if self.is_busy.get_untracked() {
            return;
        }
        self.subject.set(Some(turn));
        self.is_busy.set(true);
        let progress = self.progress.clone();
        self.job_control.replace(JobControl::new(move |now| progress.set(Some((turn, now)))));
        spawn_local(async move {
            job(&self).await;
            self.subject.take();
            self.is_busy.set(false);
            self.save().await;
        });
    }

    /// `None` as soon as Stop is pressed. The future is then dropped.
    async fn unless_stopped<T>(&self, future: impl Future<Output = T>) -> Option<T> {
        if self.job_control.borrow().is_halted() {
            return None;
        }
        let (handle, registration) = AbortHandle::new_pair();
        self.waiting.replace(Some(handle));
        let outcome = Abortable::new(future, registration).await.ok();
        self.card.maybe_update(|card| card.take().is_some());
        self.progress.maybe_update(|progress| progress.take().is_some());
        self.is_in_dialog.set(false);
        outcome
    }

    /// `None` once the time limit has passed, without the time spent waiting for the user. No write starts after that.
    /// A call that reports progress has the whole limit for each piece.
    async fn in_time<T>(&self, future: impl Future<Output = T>) -> Option<T> {
        let limit = async {
            let whole = f64::from(Command::TIME_LIMIT_SECONDS) * 1000.0;
            let mut left = whole;
            while left > 0.0 {
                let is_waiting =
                    || self.card.with_untracked(Option::is_some) || self.is_in_dialog.get();
                let (start, was_waiting, progress) =
                    (clock::now(), is_waiting(), self.progress.get_untracked());
                clock::sleep(left.min(500.0)).await;
                left -= if was_waiting || is_waiting() { 0.0 } else { clock::now() - start };
                left = if progress == self.progress.get_untracked() { left } else { whole };
            }
            self.job_control.replace_with(|late| late.successor()).halt();
        };
        clock::before(limit, future).await
    }

    /// `None` where nobody can answer.
    async fn ask(&self, turn: TurnId, question: Question) -> Option<Answer> {
        let (answer, answered) = oneshot::channel();
        self.answer.replace(self.pane.is_attended.get_untracked().then_some(answer));
        self.card.set(self.answer.borrow().is_some().then_some(Card { turn, question }));
        let answer = answered.await.ok();
        self.card.set(None);
        answer
    }

    async fn verdict(&self, turn: TurnId, question: Question) -> Verdict {
        if let Some(Answer::Verdict(verdict)) = self.ask(turn, question).await {
            verdict
        } else {
            Verdict::Nobody
        }
    }
}
