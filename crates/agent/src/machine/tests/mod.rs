//! Each rule of the loop, with no browser and no clock.

mod calls;
mod compaction;
mod random;
mod steps;

use super::*;
use crate::providers::{Call, ErrorKind, Finish, Message, ProviderError, Reply};
use deskhand_base::approval::{Action, ActionKind, Labels, Mode, Risk};
use deskhand_base::model_types::Snapshot;
use deskhand_base::{Failure, FailureKind};

const QUICK: &str = "Fix the title";
const STANDARD: &str = "Improve it";
const DEEP: &str = "Translate the whole document";

fn action(kind: ActionKind) -> Action {
    Action {
        is_irreversible: false,
        labels: Labels { risk: Risk::Medium, changes_document: true, has_outside_effects: false },
        kind,
        reaches_out: false,
    }
}

fn busy() -> Failure {
    Failure::new(FailureKind::Busy, "Busy.")
}

#[derive(Default)]
struct Chat {
    agent: Agent,
    rules: Rules,
    updates: Vec<Update>,
}

impl Chat {
    /// A chat that is waiting for its first reply.
    fn started(message: &str, rules: Rules) -> Self {
        let mut chat = Self { rules, ..Self::default() };
        chat.say(message);
        chat
    }

    fn standard() -> Self {
        Self::started(STANDARD, Rules::default())
    }

    /// Also checks that the history only grows, and that no call lacks its result when the model is
    /// next spoken to.
    fn send(&mut self, event: Event) -> Option<Command> {
        let before = self.agent.history().to_vec();
        let may_rewrite = match &event {
            Event::Reply(reply) => match &reply.finish {
                Finish::Error(error) => error.kind == ErrorKind::ContextOverflow,
                _ => false,
            },
            event => matches!(event, Event::Summary(..) | Event::Message(..)),
        };
        let Output { updates, command } = self.agent.handle(event);
        assert!(may_rewrite || self.agent.history().starts_with(&before));
        if command == Some(Command::CallModel) || matches!(updates.last(), Some(Update::Ended(_))) {
            let mut open: Vec<&String> = Vec::new();
            for message in self.agent.history() {
                match message {
                    Message::Result { call_id, .. } => assert_eq!(open.remove(0), call_id),
                    _ if !open.is_empty() => panic!("{open:?} have no result"),
                    Message::Assistant { calls, .. } => {
                        open.extend(calls.iter().map(|call| &call.id))
                    }
                    Message::User { .. } => {}
                }
            }
            assert!(open.is_empty());
        }
        self.updates.extend(updates);
        command
    }

    fn say(&mut self, text: &str) -> Option<Command> {
        assert_eq!(
            self.send(Event::Message(text.into(), self.rules.clone())),
            Some(Command::ReadDocument)
        );
        self.send(Event::Document(Ok(Snapshot { state: "State".into(), selection: None })))
    }

    fn reply(&mut self, text: &str, arguments: &[&str], finish: Finish) -> Option<Command> {
        let call = |arguments: &&str| Call {
            id: "0".into(),
            name: "tool".into(),
            arguments: (*arguments).into(),
        };
        self.send(Event::Reply(Reply {
            text: text.into(),
            calls: arguments.iter().map(call).collect(),
            finish,
            ..Reply::default()
        }))
    }

    fn answer(&mut self) -> Option<Command> {
        self.reply("Done.", &[], Finish::Complete)
    }

    fn fail(&mut self, status: u16, body: &str, retry_after: Option<f64>) -> Option<Command> {
        self.reply("", &[], Finish::Error(ProviderError::from_response(status, body, retry_after)))
    }

    fn call(
        &mut self,
        arguments: &str,
        prepared: deskhand_base::Result<Prepared>,
    ) -> Option<Command> {
        assert!(matches!(
            self.reply("", &[arguments], Finish::Complete),
            Some(Command::Prepare(_))
        ));
        self.send(Event::Prepared(prepared, Mode::Ask))
    }

    fn read(&mut self) -> Option<Command> {
        self.call("{}", Ok(Prepared::Finished("Text".into())))
    }

    fn plan(&mut self, kind: ActionKind) -> Option<Command> {
        self.call("{}", Ok(Prepared::Planned(action(kind))))
    }

    fn judge(&mut self, verdict: Verdict) -> Option<Command> {
        assert_eq!(self.plan(ActionKind::Ordinary), Some(Command::Ask));
        self.send(Event::Verdict(verdict))
    }

    fn reject(&mut self, reason: &str) -> Option<Command> {
        self.judge(Verdict::Reject { reason: reason.into() })
    }

    fn edit(&mut self) -> Option<Command> {
        assert_eq!(self.judge(Verdict::Approve), Some(Command::Apply));
        self.send(Event::Applied(Ok("Now reads".into())))
    }

    fn end(&self) -> Option<End> {
        if let Some(Update::Ended(end)) = self.updates.last() { Some(*end) } else { None }
    }

    fn statuses(&self) -> Vec<CallStatus> {
        let status = |update: &Update| {
            if let Update::CallEnded { status, .. } = update { Some(*status) } else { None }
        };
        self.updates.iter().filter_map(status).collect()
    }

    fn last_text(&self) -> &str {
        self.agent.history().last().unwrap().text()
    }
}
