//! The rules for requests to the model: limits, backoff and polish.

use super::state::Agent;
use super::{Choice, Command, End, Pause, Size};
use crate::providers::{ErrorKind, Finish, ProviderError, Reply};
use deskhand_base::text::list;

/// The model is told to wrap up so many steps before a limit.
const WRAP_UP_STEPS: u32 = 5;
const BACKOFF_SECONDS: [u32; 2] = [2, 6];
/// A provider that asks for a longer wait gets no further try.
const MAX_WAIT_SECONDS: f64 = 60.0;

impl Agent {
    pub(super) fn step(&mut self) -> Option<Command> {
        let steps = self.turn.steps;
        if !self.turn.is_wrapping_up {
            if self.allowance() == Some(0) {
                return Some(Command::Consult(Pause::Tokens(self.turn.tokens)));
            }
            match self.turn.size.larger() {
                _ if steps < self.turn.step_limit => {}
                _ if self.turn.rules.fixed_steps.is_some() => {
                    return self.end(
                        End::StepLimit,
                        Some(&format!("Paused at the step limit, after {steps}.")),
                    );
                }
                None => return Some(Command::Consult(Pause::Steps(steps))),
                Some(larger) => {
                    self.resize(larger);
                    self.grant_steps(larger.step_limit().saturating_sub(steps).max(1));
                }
            }
            if steps > 0 && steps + WRAP_UP_STEPS == self.turn.step_limit {
                self.note(&format!(
                    "{WRAP_UP_STEPS} steps are left before the step limit. Wrap up: finish what \
                     matters most, then answer."
                ));
            }
        }
        self.turn.steps = steps + 1;
        self.turn.tries = 0;
        Some(if self.is_nearly_full() { self.compact() } else { Command::CallModel })
    }

    pub(super) fn grant_steps(&mut self, more: u32) {
        self.turn.step_limit = self.turn.steps.saturating_add(more);
        self.note(&format!(
            "Your step limit is now {}, of which {} are used. Carry on.",
            self.turn.step_limit, self.turn.steps
        ));
    }

    pub(super) fn chosen(&mut self, pause: Pause, choice: Choice) -> Option<Command> {
        match (choice, pause) {
            (Choice::Continue, Pause::Steps(_)) => self.grant_steps(Size::Deep.step_limit()),
            (Choice::Continue, Pause::Tokens(used)) => self.turn.tokens_granted = used,
            (Choice::WrapUp, _) => {
                self.turn.is_wrapping_up = true;
                self.note(
                    "The user asks you to wrap up now. No further tool call will run. Say what is \
                     done and what is left.",
                );
            }
            (Choice::Cancel, Pause::Steps(steps)) => {
                return self.end(End::StepLimit, Some(&format!("Ended after {steps} steps.")));
            }
            (Choice::Cancel, Pause::Tokens(_)) => {
                return self.end(End::Stopped, Some("Ended at the token cap."));
            }
        }
        self.step()
    }

    pub(super) fn replied(&mut self, reply: Reply) -> Option<Command> {
        let Reply { text, mut calls, finish, usage, native, .. } = reply;
        let has_no_text = text.trim().is_empty();
        self.turn.tokens = self.turn.tokens.saturating_add(usage.tokens());
        if let Finish::Error(error) = &finish {
            return self.request_failed(error, has_no_text);
        }
        // The provider's own form of the reply cannot be replayed once a call is left out of it.
        let native = if calls.iter().any(|call| call.name.is_empty()) { None } else { native };
        calls.retain(|call| !call.name.is_empty());
        self.memory.history.assistant(text, &mut calls, native);
        self.memory.history.count(usage);
        self.turn.has_called |= !calls.is_empty();
        self.turn.waiting = calls.into();
        self.turn.compactions = 0;
        match finish {
            Finish::Length => {
                self.end(End::Truncated, Some("The reply was cut off by the token limit."))
            }
            Finish::Refusal => self.end(End::Refused, Some("The model declined to answer.")),
            _ if self.turn.waiting.is_empty() => {
                if has_no_text && !self.turn.has_called {
                    self.end(End::Empty, Some("The model's reply was empty."))
                } else if std::mem::take(&mut self.turn.is_unchecked) {
                    Some(Command::Check)
                } else {
                    self.end(End::Answered, None)
                }
            }
            _ if self.turn.is_wrapping_up => {
                self.end(End::StepLimit, Some("The turn was wrapping up, so no further call ran."))
            }
            _ => self.next_call(),
        }
    }

    /// A reply that broke off stays out of the history, so that the same request can be sent again.
    fn request_failed(&mut self, error: &ProviderError, has_no_text: bool) -> Option<Command> {
        let backoff = BACKOFF_SECONDS
            .get(self.turn.tries as usize)
            .map_or(0.0, |&seconds| f64::from(seconds));
        let seconds = error.retry_after.unwrap_or(backoff);
        let next = match error.kind {
            ErrorKind::ContextOverflow => self.overflowed(),
            _ if error.is_transient() && has_no_text && seconds <= MAX_WAIT_SECONDS => {
                self.wait(seconds.ceil() as u32, &error.message, Command::CallModel)
            }
            _ => None,
        };
        next.or_else(|| {
            self.turn.steps -= 1;
            self.end(End::Error, Some(&error.message))
        })
    }

    pub(super) fn checked(&mut self, problems: &[String]) -> Option<Command> {
        if problems.is_empty() {
            return self.end(End::Answered, None);
        }
        let is_at_fixed_limit =
            self.turn.rules.fixed_steps.is_some() && self.turn.steps >= self.turn.step_limit;
        if self.turn.is_wrapping_up
            || is_at_fixed_limit
            || self.turn.polish_passes >= self.turn.size.polish_passes()
        {
            return self.end(
                End::Answered,
                Some(&format!("A check of the changes found: {}.", list(problems, 5))),
            );
        }
        self.turn.polish_passes += 1;
        let problems =
            problems.iter().take(20).map(|problem| format!("\n- {problem}")).collect::<String>();
        self.note(&format!(
            "The user has seen your answer. A check of your changes then found new problems. Mend \
             them, or say in a line why they are meant:{problems}"
        ));
        self.step()
    }
}
