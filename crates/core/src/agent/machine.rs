//! The rules of a turn.

use std::collections::VecDeque;
use std::mem::take;

use super::approval::{Decision, decide};
use super::history::History;
use super::{CallStatus, Command, End, Event, Output, Prepared, Size, Update, Verdict, envelope, size};
use crate::providers::{Call, Finish, Message, Reply};
use crate::{Failure, Result};

const MOST_FAILURES_IN_A_ROW: u32 = 3;
const MOST_DENIALS_IN_A_ROW: u32 = 3;

#[derive(Default)]
pub struct Agent {
    history: History,
    /// What the model must hear with the next message.
    events: Vec<String>,
    turn: Turn,
    /// The command whose answer is due. `None` between turns.
    awaited: Option<Command>,
    updates: Vec<Update>,
}

#[derive(Default)]
struct Turn {
    message: String,
    size: Size,
    steps: u32,
    has_called: bool,
    /// The call being run.
    current: Option<Call>,
    waiting: VecDeque<Call>,
    /// The name and arguments of the call that failed last, and how often in a row it has.
    failing: Option<((String, String), u32)>,
    denials: u32,
}

impl Agent {
    pub fn history(&self) -> &[Message] {
        self.history.messages()
    }

    /// Something happened outside a turn that the model must know, such as an undo.
    pub fn mention(&mut self, event: String) {
        self.events.push(event);
    }

    /// An event that answers nothing that was asked changes nothing.
    pub fn handle(&mut self, event: Event) -> Output {
        let command = match (&self.awaited, event) {
            (None, Event::Message(text)) => self.begin(text),
            (Some(Command::ReadDocument), Event::Document(Ok(snapshot))) => {
                self.history.user(envelope::user_message(&snapshot, &take(&mut self.events), &self.turn.message));
                self.step()
            }
            (Some(Command::ReadDocument), Event::Document(Err(failure))) => {
                self.end(End::Error, Some(&format!("The document could not be read. {failure}")))
            }
            (Some(Command::CallModel), Event::Reply(reply)) => self.replied(reply),
            (Some(Command::Prepare(_)), Event::Prepared(prepared, mode)) => match prepared {
                Ok(Prepared::Planned(action)) if decide(mode, action) == Decision::Ask => Some(Command::Ask),
                Ok(Prepared::Planned(_)) => Some(Command::Apply),
                Ok(Prepared::Finished(result)) => self.called(Ok(result)),
                Err(failure) => self.called(Err(failure)),
            },
            (Some(Command::Ask), Event::Verdict(Verdict::Approve)) => {
                self.turn.denials = 0;
                Some(Command::Apply)
            }
            (Some(Command::Ask), Event::Verdict(Verdict::Reject { reason })) => self.rejected(reason.trim()),
            (Some(Command::Apply), Event::Applied(result)) => self.called(result),
            (Some(Command::Reverse(_)), Event::Reversed(Ok(said))) => self.end(End::Answered, Some(&said)),
            (Some(Command::Reverse(_)), Event::Reversed(Err(failure))) => self.end(End::Error, Some(&failure.message)),
            (Some(_), Event::Stop(text)) => self.stopped(text),
            _ => return Output::default(),
        };
        self.awaited.clone_from(&command);
        Output { updates: take(&mut self.updates), command }
    }

    fn begin(&mut self, message: String) -> Option<Command> {
        let direction = size::direct(&message);
        self.turn = Turn { message, ..Turn::default() };
        self.resize(if direction.is_some() { Size::Direct } else { Size::Standard });
        Some(direction.map_or(Command::ReadDocument, Command::Reverse))
    }

    fn resize(&mut self, size: Size) {
        self.turn.size = size;
        self.updates.push(Update::Sized(size));
    }

    fn step(&mut self) -> Option<Command> {
        let Turn { size, steps, .. } = self.turn;
        if steps >= size.step_limit() {
            match size.larger() {
                Some(larger) => self.resize(larger),
                None => {
                    return self
                        .end(End::StepLimit, Some(&format!("Paused after {steps} steps. Send a message to go on.")));
                }
            }
        }
        self.turn.steps += 1;
        Some(Command::CallModel)
    }

    fn replied(&mut self, Reply { text, mut calls, finish, .. }: Reply) -> Option<Command> {
        let is_silent = text.trim().is_empty();
        calls.retain(|call| !call.name.is_empty());
        self.history.assistant(text, &mut calls);
        self.turn.has_called |= !calls.is_empty();
        self.turn.waiting = calls.into();
        match finish {
            Finish::Error(error) => self.end(End::Error, Some(&error.message)),
            Finish::Length => self.end(End::Truncated, Some("The reply was cut off by the token limit.")),
            Finish::Refusal => self.end(End::Refused, Some("The model declined to answer.")),
            Finish::Complete if !self.turn.waiting.is_empty() => self.next_call(),
            Finish::Complete if is_silent && !self.turn.has_called => {
                self.end(End::Empty, Some("The model's reply was empty."))
            }
            Finish::Complete => self.end(End::Answered, None),
        }
    }

    fn next_call(&mut self) -> Option<Command> {
        match self.start_call() {
            Some(call) => Some(Command::Prepare(call)),
            None => self.step(),
        }
    }

    fn start_call(&mut self) -> Option<Call> {
        let call = self.turn.waiting.pop_front()?;
        self.updates.push(Update::CallStarted(call.clone()));
        self.turn.current = Some(call.clone());
        Some(call)
    }

    fn end_call(&mut self, status: CallStatus, result: &str, reason: Option<&str>) {
        let Some(call) = self.turn.current.take() else { return };
        let result = envelope::result(result);
        self.history.result(&call, result.clone(), status != CallStatus::Done);
        self.updates.push(Update::CallEnded { status, result, reason: reason.map(str::to_owned) });
    }

    fn called(&mut self, result: Result<String>) -> Option<Command> {
        match result {
            Ok(result) => {
                self.turn.failing = None;
                self.end_call(CallStatus::Done, &result, None);
                self.next_call()
            }
            Err(failure) => self.failed(&failure),
        }
    }

    fn failed(&mut self, failure: &Failure) -> Option<Command> {
        let call = self.turn.current.clone().unwrap_or_default();
        let mut arguments = call.parse_arguments().unwrap_or_else(|_| call.arguments.as_str().into());
        arguments.sort_all_objects();
        let same = (call.name, arguments.to_string());
        let times = self.turn.failing.take().filter(|(last, _)| *last == same).map_or(1, |(_, times)| times + 1);
        self.turn.failing = Some((same, times));
        self.end_call(CallStatus::Failed, &failure.for_model(), Some(&failure.message));
        if times == MOST_FAILURES_IN_A_ROW {
            return self
                .end(End::RepeatedFailure, Some(&format!("The same call failed {times} times in a row. {failure}")));
        }
        self.next_call()
    }

    fn rejected(&mut self, reason: &str) -> Option<Command> {
        let result = if reason.is_empty() { String::new() } else { format!(". Their reason: {reason}") };
        self.end_call(CallStatus::Rejected, &format!("user rejected this tool call{result}"), Some("You rejected it."));
        self.turn.failing = None;
        self.turn.denials += 1;
        if self.turn.denials == MOST_DENIALS_IN_A_ROW {
            return self.end(End::Denied, Some("Three changes in a row were rejected, so the turn has ended."));
        }
        self.next_call()
    }

    fn stopped(&mut self, streamed: String) -> Option<Command> {
        match self.awaited {
            Some(Command::CallModel) => self.history.assistant(streamed, &mut []),
            Some(Command::Apply) => self.end_call(
                CallStatus::Cancelled,
                "The user pressed Stop while this was being written. The outcome is unknown: read before you write again.",
                None,
            ),
            _ => {}
        }
        self.end(End::Stopped, Some("Stopped."))
    }

    /// Every call gets a result, however the turn ends.
    fn end(&mut self, end: End, notice: Option<&str>) -> Option<Command> {
        let result = format!("Not run, as the turn ended first. {}", notice.unwrap_or_default());
        while self.turn.current.is_some() || self.start_call().is_some() {
            self.end_call(CallStatus::Cancelled, &result, Some("The turn ended before it ran."));
        }
        self.updates.extend(notice.map(|notice| Update::Notice(notice.to_owned())));
        self.updates.push(Update::Ended(end));
        None
    }
}
