//! The agent's state, and which event leads where. `steps` has the rules for requests, and `calls`
//! those for tools.

use std::collections::VecDeque;
use std::mem::take;

use super::envelope;
use super::history::History;
use super::{CallStatus, Command, End, Event, Output, Rules, Size, Update, sizing};
use crate::providers::{Call, Image, Message};
use deskhand_base::approval::{Action, ActionKind};
use deskhand_base::model_types::Snapshot;
use deskhand_base::{Failure, FailureKind};

pub(super) const MAX_TRIES: u32 = 3;
const BULK_JOB_ADVICE: &str =
    "Nothing was written. The answers so far are kept, and the very same call goes on from there.";

/// All of an agent that outlasts a turn, and so all that a saved chat needs.
#[derive(Clone, Default)]
pub struct Memory {
    pub history: History,
    /// What the model must hear with the next message.
    pub events: Vec<String>,
    /// A description of each attached file.
    pub files: Vec<String>,
    /// How many of the files the model has heard of.
    pub files_told: usize,
    /// The pictures that go with the other files.
    pub untold_images: Vec<Image>,
    pub denials: u32,
    /// The smallest request, in tokens, that the provider found too large.
    pub overflowed_at: Option<u64>,
    /// The configured context size under which `overflowed_at` was learned.
    pub context: Option<u32>,
}

#[derive(Default)]
pub struct Agent {
    pub(super) memory: Memory,
    pub(super) turn: Turn,
    /// The command whose answer is due. `None` between turns.
    awaited: Option<Command>,
    /// What [`Event::Resume`] would take up.
    resumable: Option<End>,
    pub(super) updates: Vec<Update>,
}

#[derive(Default)]
pub(super) struct Turn {
    pub message: String,
    pub rules: Rules,
    pub snapshot: Snapshot,
    pub is_in_history: bool,
    pub size: Size,
    pub steps: u32,
    pub step_limit: u32,
    pub tokens: u64,
    /// The tokens that had been used when the user last said to go on.
    pub tokens_granted: u64,
    pub is_wrapping_up: bool,
    pub polish_passes: u32,
    /// Whether the document has changed since it was last checked.
    pub is_unchecked: bool,
    /// The number of compactions since the last reply.
    pub compactions: u32,
    pub earlier: EarlierWork,
    pub has_called: bool,
    /// The call being run.
    pub current: Option<Call>,
    pub waiting: VecDeque<Call>,
    /// The plan of the current call, if it has one.
    pub planned: Option<Action>,
    pub approved: Vec<ActionKind>,
    /// The tries so far of what is being done, and the command to repeat after the wait.
    pub tries: u32,
    pub retry: Option<Command>,
    pub failing: Option<FailingCall>,
    pub denials: u32,
}

/// What the last compaction kept of the history.
#[derive(Default)]
pub(super) struct EarlierWork {
    pub summary: String,
    pub changes: String,
    pub latest_step: String,
}

/// The call that failed last, and how often in a row it has.
pub(super) struct FailingCall {
    pub name: String,
    /// The arguments as JSON with sorted keys, so that their order makes no difference.
    pub arguments: String,
    pub times: u32,
}
impl Agent {
    /// Takes up a saved chat. It may have been saved in the middle of a turn, so any open call gets
    /// its result here.
    pub fn restore(mut memory: Memory) -> Self {
        for call in memory.history.open_calls() {
            let result = "The pane was closed before this call ended. The outcome is unknown: read \
                          before you write again.";
            memory.history.result(&call, result.to_owned(), true);
        }
        Self { memory, ..Self::default() }
    }

    pub fn memory(&self) -> &Memory {
        &self.memory
    }

    pub fn history(&self) -> &[Message] {
        self.memory.history.messages()
    }

    /// Notes something that happened outside a turn and that the model must know, such as an undo.
    pub fn mention(&mut self, event: String) {
        self.memory.events.push(event);
    }

    /// Adds a file, of which the model hears with the next message.
    pub fn attach(&mut self, description: String, image: Option<Image>) {
        self.memory.files.push(description);
        self.memory.untold_images.extend(image);
    }

    /// The tokens that this turn may use before it reaches its cap, if there is one.
    pub fn allowance(&self) -> Option<u64> {
        self.turn
            .rules
            .token_cap
            .map(|cap| cap.saturating_sub(self.turn.tokens - self.turn.tokens_granted))
    }

    /// Counts tokens that a tool has used.
    pub fn spend(&mut self, tokens: u64) {
        self.turn.tokens = self.turn.tokens.saturating_add(tokens);
    }

    pub fn can_resume(&self) -> bool {
        self.resumable.is_some()
    }

    /// Takes an event, and gives what to show and do next. An event that does not answer the
    /// awaited command changes nothing.
    pub fn handle(&mut self, event: Event) -> Output {
        let command = match (&self.awaited, event) {
            (None, Event::Message(text, rules)) => self.begin(text, rules),
            (None, Event::Resume(rules)) if self.can_resume() => self.resume(rules),
            (Some(Command::ReadDocument), Event::Document(Ok(snapshot))) => self.read(snapshot),
            (Some(Command::ReadDocument), Event::Document(Err(failure))) => {
                self.retry_if_busy(&failure, Command::ReadDocument).or_else(|| {
                    self.end(
                        End::Error,
                        Some(&format!("The document could not be read. {failure}")),
                    )
                })
            }
            (Some(Command::CallModel), Event::Reply(reply)) => self.replied(reply),
            (Some(Command::Summarise(_)), Event::Summary(reply, done)) => {
                self.turn.tokens = self.turn.tokens.saturating_add(reply.usage.tokens());
                Some(self.compacted(&reply, &done))
            }
            (Some(Command::Prepare(call)), Event::Prepared(prepared, mode)) => {
                self.prepared(call.clone(), prepared, mode)
            }
            (Some(Command::Ask), Event::Verdict(verdict)) => self.judged(verdict),
            (Some(Command::Apply), Event::Applied(result)) => self.applied(result),
            (Some(Command::Check), Event::Checked(problems)) => self.checked(&problems),
            (Some(Command::Consult(pause)), Event::Chosen(choice)) => self.chosen(*pause, choice),
            (Some(Command::Wait { .. }), Event::Waited) => self.turn.retry.take(),
            (Some(Command::Reverse(_)), Event::Reversed(Ok(said))) => {
                self.end(End::Answered, Some(&said))
            }
            (Some(Command::Reverse(_)), Event::Reversed(Err(failure))) => {
                self.end(End::Error, Some(&failure.message))
            }
            (Some(command), Event::TimedOut) if command.has_time_limit() => self.timed_out(),
            (Some(_), Event::Stop(text)) => self.stopped(text),
            _ => return Output::default(),
        };
        self.awaited.clone_from(&command);
        Output { updates: take(&mut self.updates), command }
    }

    fn begin(&mut self, message: String, rules: Rules) -> Option<Command> {
        let direction = sizing::direct(&message);
        let size = sizing::size(&message);
        self.turn = Turn {
            message,
            step_limit: rules.fixed_steps.unwrap_or(size.step_limit()),
            ..Turn::default()
        };
        self.set_rules(rules);
        self.resize(size);
        Some(direction.map_or(Command::ReadDocument, Command::Reverse))
    }

    fn resume(&mut self, rules: Rules) -> Option<Command> {
        let ended = self.resumable;
        self.set_rules(rules);
        self.turn.tries = 0;
        self.turn.compactions = 0;
        if !self.turn.is_in_history {
            return Some(Command::ReadDocument);
        }
        for event in take(&mut self.memory.events) {
            self.note(&event);
        }
        if ended == Some(End::StepLimit) {
            self.grant_steps(self.turn.rules.fixed_steps.unwrap_or(Size::Deep.step_limit()));
        }
        self.step()
    }

    fn set_rules(&mut self, rules: Rules) {
        if self.memory.history.set_prefix(&rules.prefix) || self.memory.context != rules.context {
            self.memory.overflowed_at = None;
            self.memory.context = rules.context;
        }
        self.turn.rules = rules;
        self.resumable = None;
    }

    pub(super) fn resize(&mut self, size: Size) {
        self.turn.size = size;
        self.updates.push(Update::Sized(size));
    }

    fn read(&mut self, snapshot: Snapshot) -> Option<Command> {
        let Memory { history, events, files, files_told, untold_images, .. } = &mut self.memory;
        let told = std::mem::replace(files_told, files.len());
        let images = take(untold_images);
        let files = envelope::attachments(&files.get(told..).unwrap_or_default().join("\n\n"));
        history.user(files + &envelope::user_message(&snapshot, &take(events), &self.turn.message));
        for image in images {
            history.illustrate(image);
        }
        self.turn.snapshot = snapshot;
        self.turn.is_in_history = true;
        self.step()
    }

    pub(super) fn note(&mut self, text: &str) {
        self.memory.history.user(envelope::note(text));
    }

    /// Another try of `command`, where Office is only busy.
    pub(super) fn retry_if_busy(&mut self, failure: &Failure, command: Command) -> Option<Command> {
        if failure.kind != FailureKind::Busy {
            return None;
        }
        self.wait(self.turn.tries + 1, &failure.message, command)
    }

    /// Waits before `command` is tried again, or gives `None` when the tries are used up.
    pub(super) fn wait(&mut self, seconds: u32, cause: &str, command: Command) -> Option<Command> {
        self.turn.tries += 1;
        self.turn.retry = Some(command);
        if self.turn.tries >= MAX_TRIES {
            return None;
        }
        Some(Command::Wait { seconds, cause: cause.to_owned() })
    }

    fn timed_out(&mut self) -> Option<Command> {
        let late = format!(
            "It was stopped after {} seconds without an answer.",
            Command::TIME_LIMIT_SECONDS
        );
        match self.awaited {
            Some(Command::Prepare(_)) => self.failed(
                &Failure::host(late).advise("Nothing was written. Ask for less at a time."),
            ),
            Some(Command::Apply) if self.is_in_bulk_job() => {
                self.failed(&Failure::host(late).advise(BULK_JOB_ADVICE))
            }
            Some(Command::Apply) => self.failed(
                &Failure::host(late)
                    .and("The outcome is unknown.")
                    .advise("Read before you write again."),
            ),
            Some(Command::Check) => self.checked(&[]),
            _ => self.end(End::Error, Some(&format!("Office did not respond. {late}"))),
        }
    }

    fn stopped(&mut self, streamed: String) -> Option<Command> {
        match self.awaited {
            Some(Command::CallModel) => self.memory.history.assistant(streamed, &mut [], None),
            Some(Command::Apply) if self.is_in_bulk_job() => {
                self.end_call(
                    CallStatus::Cancelled,
                    &format!("The user pressed Stop. {BULK_JOB_ADVICE}"),
                    None,
                );
            }
            Some(Command::Apply) => self.end_call(
                CallStatus::Cancelled,
                "The user pressed Stop while this was being written. The outcome is unknown: read \
                 before you write again.",
                None,
            ),
            _ => {}
        }
        self.end(End::Stopped, Some("Stopped."))
    }

    /// Ends the turn. Every call gets a result, however the turn ends.
    pub(super) fn end(&mut self, end: End, notice: Option<&str>) -> Option<Command> {
        let result = format!("Not run, as the turn ended first. {}", notice.unwrap_or_default());
        while self.turn.current.is_some() || self.start_call().is_some() {
            self.end_call(CallStatus::Cancelled, &result, Some("The turn ended before it ran."));
        }
        let is_at_fixed_limit = end == End::StepLimit
            && self.turn.rules.fixed_steps.is_some()
            && !self.turn.is_wrapping_up;
        let can_resume = is_at_fixed_limit || end == End::Error && self.turn.size != Size::Direct;
        self.resumable = if can_resume { Some(end) } else { None };
        if let Some(notice) = notice {
            self.updates.push(Update::Notice(notice.to_owned()));
        }
        self.updates.push(Update::Ended(end));
        None
    }
}
