use super::approval::{Action, Labels, Mode, Risk};
use super::envelope::Snapshot;
use super::*;
use crate::Failure;
use crate::changes::Direction;
use crate::providers::{Call, ErrorKind, Finish, Message, ProviderError, Reply};

const EDIT: Action = Action {
    labels: Labels { risk: Risk::Medium, changes_document: true, has_outside_effects: false },
    reaches_out: false,
};

#[derive(Default)]
struct Chat {
    agent: Agent,
    updates: Vec<Update>,
}

impl Chat {
    /// A chat that is waiting for its first reply.
    fn started() -> Self {
        let mut chat = Self::default();
        chat.say("Fix it");
        chat
    }

    /// Also checks that the history only grows, and that no call lacks its result when the model is next spoken to.
    fn send(&mut self, event: Event) -> Option<Command> {
        let before = self.agent.history().to_vec();
        let Output { updates, command } = self.agent.handle(event);
        assert!(self.agent.history().starts_with(&before));
        if command == Some(Command::CallModel) || matches!(updates.last(), Some(Update::Ended(_))) {
            let mut open: Vec<&String> = Vec::new();
            for message in self.agent.history() {
                match message {
                    Message::Result { call_id, .. } => assert_eq!(open.remove(0), call_id),
                    _ if !open.is_empty() => panic!("{open:?} have no result"),
                    Message::Assistant { calls, .. } => open.extend(calls.iter().map(|call| &call.id)),
                    Message::User { .. } => {}
                }
            }
            assert!(open.is_empty());
        }
        self.updates.extend(updates);
        command
    }

    fn say(&mut self, text: &str) {
        assert_eq!(self.send(Event::Message(text.into())), Some(Command::ReadDocument));
        let snapshot = Snapshot { state: "State".into(), selection: None };
        assert_eq!(self.send(Event::Document(Ok(snapshot))), Some(Command::CallModel));
    }

    fn reply(&mut self, text: &str, arguments: &[&str], finish: Finish) -> Option<Command> {
        let call = |arguments: &&str| Call { id: "0".into(), name: "tool".into(), arguments: (*arguments).into() };
        self.send(Event::Reply(Reply {
            text: text.into(),
            calls: arguments.iter().map(call).collect(),
            finish,
            ..Reply::default()
        }))
    }

    fn call(&mut self, arguments: &str, prepared: crate::Result<Prepared>) -> Option<Command> {
        assert!(matches!(self.reply("", &[arguments], Finish::Complete), Some(Command::Prepare(_))));
        self.send(Event::Prepared(prepared, Mode::Ask))
    }

    fn reject(&mut self, reason: &str) -> Option<Command> {
        assert_eq!(self.call("{}", Ok(Prepared::Planned(EDIT))), Some(Command::Ask));
        self.send(Event::Verdict(Verdict::Reject { reason: reason.into() }))
    }

    fn end(&self) -> Option<End> {
        if let Some(Update::Ended(end)) = self.updates.last() { Some(*end) } else { None }
    }

    fn statuses(&self) -> Vec<CallStatus> {
        let status = |update: &Update| if let Update::CallEnded { status, .. } = update { Some(*status) } else { None };
        self.updates.iter().filter_map(status).collect()
    }

    fn last_text(&self) -> &str {
        let (Message::User { text } | Message::Assistant { text, .. } | Message::Result { text, .. }) =
            self.agent.history().last().unwrap();
        text
    }
}

#[test]
fn a_turn_reads_asks_applies_and_keeps_its_answer() {
    let mut chat = Chat::started();
    assert_eq!(chat.last_text(), "<doc_state>\nState\n</doc_state>\n\nFix it");
    assert_eq!(chat.call("{}", Ok(Prepared::Finished("Text".into()))), Some(Command::CallModel));
    assert_eq!(chat.call("{}", Ok(Prepared::Planned(EDIT))), Some(Command::Ask));
    assert_eq!(chat.send(Event::Verdict(Verdict::Approve)), Some(Command::Apply));
    assert_eq!(chat.send(Event::Applied(Ok("Now reads".into()))), Some(Command::CallModel));
    assert_eq!(chat.reply("Done.", &[], Finish::Complete), None);
    assert_eq!((chat.end(), chat.last_text()), (Some(End::Answered), "Done."));
}

#[test]
fn accepting_all_edits_skips_the_card() {
    let mut chat = Chat::started();
    chat.reply("", &["{}"], Finish::Complete);
    assert_eq!(chat.send(Event::Prepared(Ok(Prepared::Planned(EDIT)), Mode::Accept)), Some(Command::Apply));
}

#[test]
fn a_rejection_reaches_the_model_and_three_in_a_row_end_the_turn() {
    let mut chat = Chat::started();
    chat.reject(" Too formal ");
    assert_eq!(chat.last_text(), "user rejected this tool call. Their reason: Too formal");
    chat.reject("");
    chat.call("{}", Ok(Prepared::Planned(EDIT)));
    chat.send(Event::Verdict(Verdict::Approve));
    chat.send(Event::Applied(Ok(String::new())));
    assert_eq!([chat.reject(""), chat.reject("")], [Some(Command::CallModel), Some(Command::CallModel)]);
    assert_eq!((chat.reject(""), chat.end()), (None, Some(End::Denied)));
}

#[test]
fn only_the_same_call_failing_three_times_ends_the_turn() {
    let mut chat = Chat::started();
    for arguments in ["{}", "{}", r#"{"a":1,"b":2}"#, r#"{"b":2, "a":1}"#] {
        assert_eq!(chat.call(arguments, Err(Failure::invalid("No."))), Some(Command::CallModel));
    }
    assert_eq!(chat.call(r#"{"a":1,"b":2}"#, Err(Failure::invalid("No."))), None);
    assert_eq!(chat.end(), Some(End::RepeatedFailure));
}

#[test]
fn no_call_runs_from_a_reply_that_did_not_end_well() {
    let error = Finish::Error(ProviderError::new(ErrorKind::Network, "Cut."));
    for (finish, end) in [(Finish::Length, End::Truncated), (Finish::Refusal, End::Refused), (error, End::Error)] {
        let mut chat = Chat::started();
        assert_eq!(chat.reply("", &["{}", ""], finish), None);
        assert_eq!((chat.end(), chat.statuses()), (Some(end), vec![CallStatus::Cancelled; 2]));
    }
}

#[test]
fn an_empty_reply_is_noted_unless_tools_drove_the_turn() {
    let mut chat = Chat::started();
    chat.reply(" ", &[], Finish::Complete);
    assert_eq!(chat.end(), Some(End::Empty));
    chat.say("Again");
    chat.call("{}", Ok(Prepared::Finished(String::new())));
    chat.reply("", &[], Finish::Complete);
    assert_eq!(chat.end(), Some(End::Answered));
}

#[test]
fn stop_ends_the_turn_in_every_state_and_late_answers_start_nothing() {
    let call = Call { name: "tool".into(), ..Call::default() };
    let script = [
        Event::Message("Fix it".into()),
        Event::Document(Ok(Snapshot::default())),
        Event::Reply(Reply { calls: vec![call.clone(), call], ..Reply::default() }),
        Event::Prepared(Ok(Prepared::Planned(EDIT)), Mode::Ask),
        Event::Verdict(Verdict::Approve),
        Event::Applied(Ok(String::new())),
    ];
    for stop_at in 1..=script.len() {
        let mut chat = Chat::default();
        script[..stop_at].iter().for_each(|event| assert!(chat.send(event.clone()).is_some()));
        assert_eq!((chat.send(Event::Stop(String::new())), chat.end()), (None, Some(End::Stopped)));
        script[stop_at..].iter().for_each(|event| assert_eq!(chat.send(event.clone()), None));
        chat.say("Still there?");
    }
}

#[test]
fn a_stopped_reply_stays_in_the_history_as_far_as_it_came() {
    let mut chat = Chat::started();
    chat.send(Event::Stop("Half a".into()));
    assert_eq!(chat.last_text(), "Half a");
}

#[test]
fn a_long_turn_becomes_deep_and_then_pauses() {
    let mut chat = Chat::started();
    for step in 1..=100 {
        let command = chat.call("{}", Ok(Prepared::Finished(String::new())));
        assert_eq!(command.is_some(), step < 100);
        assert_eq!(chat.updates.contains(&Update::Sized(Size::Deep)), step >= 20);
    }
    assert_eq!(chat.end(), Some(End::StepLimit));
}

#[test]
fn a_bare_undo_needs_no_model_which_hears_of_it_later() {
    let mut chat = Chat::default();
    assert_eq!(chat.send(Event::Message(" Undo. ".into())), Some(Command::Reverse(Direction::Undo)));
    chat.agent.mention("Undone: one edit.".into());
    chat.send(Event::Reversed(Ok("Undone.".into())));
    assert!(chat.agent.history().is_empty());
    chat.say("Undo the bold in the title");
    assert!(chat.last_text().starts_with("<pane_events>\nUndone: one edit.\n</pane_events>\n<doc_state>"));
}
