//! One chat: what the user can do with it, and what the pane can read of it.

mod activity;
mod attachment_store;
mod bulk;
mod call;
mod changes;
mod debug_export;
mod job_link;
mod links;
mod recovery;
mod request_log;
mod requests;
mod reversal;
mod saving;
mod transcript;
mod turn;

use std::cell::{Cell, Ref, RefCell};
use std::rc::Rc;

use deskhand_agent::Agent;
use deskhand_agent::providers::Client;
use deskhand_base::changes::{Direction, Journal, JsonSet, Receipt, Time, TurnId};
use deskhand_tools::Host;

use self::activity::Activity;
pub use self::activity::{Answer, Card, Question, TurnProgress};
use self::attachment_store::AttachmentStore;
pub use self::attachment_store::NewAttachment;
pub(crate) use self::attachment_store::folder_prefix;
pub(crate) use self::call::ActiveCall;
pub use self::debug_export::ExportDetail;
pub use self::links::LinkSource;
pub use self::request_log::RequestLog;
pub(crate) use self::request_log::SentRequest;
pub use self::reversal::Doubt;
pub(crate) use self::reversal::not_found;
use self::saving::ChatLocation;
pub(crate) use self::saving::{ChatRecord, LogLine};
use self::transcript::Transcript;
pub use self::transcript::{Attached, CallOutcome, CallRow, Countdown, Item, Turn, TurnChange};
use self::turn::Start;
use crate::ChatEvent;
use crate::archive::SavedChat;
use crate::events::Listener;
use crate::session::Services;

pub struct Chat {
    pub(crate) services: Rc<Services>,
    pub(crate) listener: Listener,
    pub(crate) activity: Activity,
    transcript: Transcript,
    agent: RefCell<Agent>,
    journal: RefCell<Journal>,
    /// The journal's time when the model was last asked.
    reply_time: Cell<Option<Time>>,
    /// The edits of the call whose card is open.
    proposed: RefCell<Option<JsonSet>>,
    request_log: RefCell<RequestLog>,
    log: RefCell<Vec<LogLine>>,
    attachments: Rc<AttachmentStore>,
    location: ChatLocation,
    /// The client last used, which knows what its provider refuses.
    client: RefCell<Option<Client>>,
    /// The host's id for the place that was active when the last message was sent.
    pub(crate) focus: RefCell<Option<String>>,
    read_only_reason: Option<String>,
}

impl Chat {
    /// Without `saved`, the chat is a new one.
    pub(crate) fn open(
        services: Rc<Services>,
        saved: Option<SavedChat>,
        read_only_reason: Option<String>,
    ) -> Rc<Self> {
        let ports = &services.ports;
        let location = ChatLocation::new(ports, saved.as_ref().map(|saved| &saved.listing));
        let record = saved.map(|saved| saved.record).unwrap_or_default();
        if read_only_reason.is_none()
            && let Some(state) = &record.host_state
        {
            services.host.restore_state(state);
        }
        let files = record.turns.iter().flat_map(|turn| &turn.files);
        let names = files.map(|file| file.name.clone()).collect();
        let listener = Listener::default();
        let chat = Rc::new(Self {
            reply_time: Cell::default(),
            proposed: RefCell::default(),
            activity: Activity::new(ports.clone(), listener.clone()),
            transcript: Transcript::new(record.turns, listener.clone()),
            agent: RefCell::new(Agent::restore(record.memory)),
            journal: RefCell::new(record.journal),
            request_log: RefCell::new(record.requests),
            log: RefCell::new(record.log),
            attachments: Rc::new(AttachmentStore::new(
                ports.clone(),
                location.folder.clone(),
                names,
            )),
            location,
            client: RefCell::default(),
            focus: RefCell::default(),
            read_only_reason,
            listener,
            services,
        });
        chat.recover();
        chat
    }

    /// Sends every later event to `handler`. A chat has one listener.
    pub fn listen(&self, handler: Box<dyn Fn(ChatEvent)>) {
        self.listener.set(handler);
    }

    pub fn host(&self) -> &Rc<dyn Host> {
        &self.services.host
    }

    /// Why this chat can only be read, if it is about another document.
    pub fn read_only_reason(&self) -> Option<&str> {
        self.read_only_reason.as_deref()
    }

    /// A turn's id is its index.
    pub fn turns(&self) -> Ref<'_, Vec<Turn>> {
        self.transcript.turns()
    }

    pub fn receipt(&self, turn: TurnId) -> Receipt {
        self.journal.borrow().receipt(turn)
    }

    pub fn request_log(&self) -> Ref<'_, RequestLog> {
        self.request_log.borrow()
    }

    pub fn card(&self) -> Option<Card> {
        self.activity.card()
    }

    /// Whether a turn, an undo, a redo or the self-test is running.
    pub fn is_busy(&self) -> bool {
        self.activity.is_busy()
    }

    /// The turn that is running, or being undone or redone.
    pub fn working_on(&self) -> Option<TurnId> {
        self.activity.turn()
    }

    /// Whether so many changes were rejected that whatever would ask is blocked.
    pub fn is_blocked(&self) -> bool {
        self.agent.borrow().is_blocked()
    }

    /// The tokens of the next request, and the most that fit, where that is known.
    pub fn fullness(&self) -> (u64, Option<u64>) {
        let (tokens, context) = self.agent.borrow().fullness();
        let configured = || self.services.preferences.settings().connection()?.context();
        (tokens, context.or_else(|| configured().map(u64::from)))
    }

    /// Whether a turn can be taken up again. Only the last can: after an error, at a fixed limit,
    /// or after it was cut off.
    pub fn can_resume(&self, turn: TurnId) -> bool {
        let is_last = turn.index() + 1 == self.turns().len();
        let was_cut = self.transcript.with_turn(turn, |turn| turn.was_cut) == Some(true);
        is_last
            && !self.is_busy()
            && self.read_only_reason.is_none()
            && (was_cut || self.agent.borrow().can_resume())
    }

    pub(crate) fn send(self: Rc<Self>, message: String, files: Vec<NewAttachment>) {
        let id = self.transcript.next_id();
        self.start(id, async move |chat| {
            let files: Vec<_> = files.into_iter().map(|file| chat.attachments.add(file)).collect();
            let shown = files.iter().map(|file| Attached::of(&file.name, &file.contents)).collect();
            chat.transcript.add_turn(Turn {
                message: message.clone(),
                files: shown,
                ..Turn::default()
            });
            for file in files {
                chat.agent.borrow_mut().attach(file.describe(), file.contents.model_image.clone());
                // The chat goes first, so that no file is stored that nothing leads to.
                chat.save().await;
                chat.attachments.save(&file.name).await;
            }
            turn::run(chat, id, Start::Message(message)).await;
        });
    }

    /// The Continue or Retry button of a turn.
    pub fn resume(self: Rc<Self>, id: TurnId) {
        let Some(turn) = self.transcript.with_turn(id, Turn::clone) else { return };
        if turn.was_cut {
            let message = format!("Continue with this, which was cut off: {}", turn.message);
            return self.send(message, Vec::new());
        }
        self.start(id, async move |chat| {
            chat.transcript.change(id, TurnChange::Ended(None));
            turn::run(chat, id, Start::Resume).await;
        });
    }

    /// The Undo or Redo button of a turn.
    pub fn reverse(self: Rc<Self>, turn: TurnId, direction: Direction) {
        self.start(turn, async move |chat| {
            chat.transcript.change(turn, TurnChange::Aside(None));
            let reversing = chat.activity.in_time(async {
                chat.look_again().await;
                chat.reverse_turn(turn, direction, turn).await
            });
            let aside = match chat.activity.unless_stopped(reversing).await {
                None => Some("Stopped.".to_owned()),
                Some(None) => Some("Office did not respond.".to_owned()),
                Some(Some(outcome)) => outcome.err().map(|failure| failure.message),
            };
            chat.transcript.change(turn, TurnChange::Aside(aside));
        });
    }

    /// Answers the open card.
    pub fn answer(&self, answer: Answer) {
        self.activity.answer(Some(answer));
    }

    /// Refuses the open card, because the pane has been closed.
    pub fn abandon_card(&self) {
        self.activity.answer(None);
    }

    pub fn stop(&self) {
        self.activity.stop();
    }

    pub fn unblock(self: Rc<Self>) {
        self.agent.borrow_mut().unblock();
        self.touch();
    }

    /// Adds a line for the debug export. It must hold nothing of the document, the user's or the
    /// model's.
    fn log(&self, text: String) {
        let time = self.services.ports.clock.timestamp();
        self.log.borrow_mut().push(LogLine { time, text });
    }

    /// Runs `job`, unless the chat is busy.
    fn start(self: Rc<Self>, turn: TurnId, job: impl AsyncFnOnce(&Rc<Self>) + 'static) {
        if !self.activity.try_begin(Some(turn)) {
            return;
        }
        self.services.ports.platform.clone().spawn(Box::pin(async move {
            job(&self).await;
            self.activity.end();
            self.save().await;
        }));
    }
}
