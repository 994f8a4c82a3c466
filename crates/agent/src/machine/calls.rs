//! The rules for tool calls: approval, retries and the guards against going round in circles.

use super::state::{Agent, FailingCall};
use super::{CallStatus, Command, End, Prepared, Update, Verdict, envelope};
use crate::providers::Call;
use deskhand_base::approval::{ActionKind, Decision, Mode, decide};
use deskhand_base::{Failure, FailureKind, Result};

const MAX_FAILURES_IN_A_ROW: u32 = 3;
const MAX_DENIALS_IN_A_ROW: u32 = 3;
const MAX_DENIALS_IN_A_CHAT: u32 = 20;

impl Agent {
    /// Whether so many changes were rejected in this chat that whatever would ask is blocked.
    pub fn is_blocked(&self) -> bool {
        self.memory.denials >= MAX_DENIALS_IN_A_CHAT
    }

    pub fn unblock(&mut self) {
        self.memory.denials = 0;
        self.mention("The user has allowed changes to be proposed again.".to_owned());
    }

    pub(super) fn next_call(&mut self) -> Option<Command> {
        match self.start_call() {
            Some(call) => Some(Command::Prepare(call)),
            None => self.step(),
        }
    }

    pub(super) fn start_call(&mut self) -> Option<Call> {
        let call = self.turn.waiting.pop_front()?;
        self.updates.push(Update::CallStarted(call.clone()));
        self.turn.current = Some(call.clone());
        self.turn.planned = None;
        self.turn.tries = 0;
        Some(call)
    }

    pub(super) fn end_call(&mut self, status: CallStatus, result: &str, reason: Option<&str>) {
        let Some(call) = self.turn.current.take() else { return };
        let result = envelope::result(result);
        self.memory.history.result(&call, result.clone(), status != CallStatus::Done);
        self.updates.push(Update::CallEnded { status, result, reason: reason.map(str::to_owned) });
    }

    pub(super) fn prepared(
        &mut self,
        call: Call,
        prepared: Result<Prepared>,
        mode: Mode,
    ) -> Option<Command> {
        match prepared {
            Ok(Prepared::Finished(result)) => self.succeeded(&result),
            Ok(Prepared::Shown(result, image)) => {
                self.turn.failing = None;
                self.end_call(CallStatus::Done, &result, None);
                self.memory.history.illustrate(image);
                self.next_call()
            }
            Ok(Prepared::Questions) => Some(Command::Ask),
            Ok(Prepared::Planned(action)) => {
                let decision = decide(mode, &action, &self.turn.approved);
                self.turn.planned = Some(action);
                match decision {
                    Decision::Run => Some(Command::Apply),
                    Decision::Ask if self.is_blocked() => {
                        let why = format!(
                            "It was blocked without asking, after {MAX_DENIALS_IN_A_CHAT} \
                             rejections in this chat."
                        );
                        self.refused(&why)
                    }
                    Decision::Ask => Some(Command::Ask),
                }
            }
            Err(failure) => self
                .retry_if_busy(&failure, Command::Prepare(call))
                .or_else(|| self.failed(&failure)),
        }
    }

    pub(super) fn judged(&mut self, verdict: Verdict) -> Option<Command> {
        match (verdict, &self.turn.planned) {
            (Verdict::Approve, Some(action)) => {
                self.turn.approved.push(action.kind.clone());
                self.turn.denials = 0;
                Some(Command::Apply)
            }
            (Verdict::Reject { reason }, Some(_)) => self.rejected(&reason, "You rejected it."),
            (Verdict::Answer(answer), None) => self.succeeded(&answer),
            _ => self.refused("It needed the user, and nobody could answer."),
        }
    }

    pub(super) fn is_in_bulk_job(&self) -> bool {
        self.turn.planned.as_ref().is_some_and(|action| action.kind == ActionKind::BulkModelJob)
    }

    pub(super) fn applied(&mut self, result: Result<String>) -> Option<Command> {
        // A bulk job only fetches answers. The call is prepared again, so that what they would
        // write passes the policy too.
        if result.is_ok() && self.is_in_bulk_job() {
            self.turn.planned = None;
            return self.turn.current.clone().map(Command::Prepare);
        }
        if result.is_ok()
            && let Some(action) = &self.turn.planned
        {
            self.turn.is_unchecked |= action.labels.changes_document;
        }
        match result {
            Ok(result) => self.succeeded(&result),
            Err(failure) if failure.kind == FailureKind::Rejected => {
                self.rejected(failure.advice.as_deref().unwrap_or_default(), &failure.message)
            }
            Err(failure) if failure.kind == FailureKind::Refused => self.refused(&failure.message),
            Err(failure) => {
                self.retry_if_busy(&failure, Command::Apply).or_else(|| self.failed(&failure))
            }
        }
    }

    fn succeeded(&mut self, result: &str) -> Option<Command> {
        self.turn.failing = None;
        self.end_call(CallStatus::Done, result, None);
        self.next_call()
    }

    pub(super) fn failed(&mut self, failure: &Failure) -> Option<Command> {
        let call = self.turn.current.clone().unwrap_or_default();
        let mut arguments =
            call.parse_arguments().unwrap_or_else(|_| call.arguments.as_str().into());
        arguments.sort_all_objects();
        let arguments = arguments.to_string();
        let times = match &self.turn.failing {
            Some(last) if last.name == call.name && last.arguments == arguments => last.times + 1,
            _ => 1,
        };
        self.turn.failing = Some(FailingCall { name: call.name, arguments, times });
        self.end_call(CallStatus::Failed, &failure.for_model(), Some(&failure.message));
        if times == MAX_FAILURES_IN_A_ROW {
            return self.end(
                End::RepeatedFailure,
                Some(&format!("The same call failed {times} times in a row. {failure}")),
            );
        }
        self.next_call()
    }

    /// Ends a call that could not ask. That counts as no denial, which only Reject is.
    fn refused(&mut self, why: &str) -> Option<Command> {
        self.turn.failing = None;
        self.end_call(
            CallStatus::Refused,
            &format!("This tool call was refused. {why} Do not try it again in this turn."),
            Some(why),
        );
        self.next_call()
    }

    fn rejected(&mut self, reason: &str, for_receipt: &str) -> Option<Command> {
        let reason = if reason.trim().is_empty() {
            String::new()
        } else {
            format!(". Their reason: {}", reason.trim())
        };
        self.end_call(
            CallStatus::Rejected,
            &format!("user rejected this tool call{reason}"),
            Some(for_receipt),
        );
        self.turn.failing = None;
        self.turn.denials += 1;
        self.memory.denials += 1;
        if self.memory.denials == MAX_DENIALS_IN_A_CHAT {
            let notice = format!(
                "After {MAX_DENIALS_IN_A_CHAT} rejections in this chat, whatever would ask is \
                 blocked until you reset that."
            );
            self.updates.push(Update::Notice(notice));
        }
        if self.turn.denials == MAX_DENIALS_IN_A_ROW {
            return self.end(
                End::Denied,
                Some("Three changes in a row were rejected, so the turn has ended."),
            );
        }
        self.next_call()
    }
}
