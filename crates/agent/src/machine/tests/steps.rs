use serde_json::json;

use super::*;
use crate::providers::Usage;

/// Reads until the agent does something other than call the model. Returns the steps after which it
/// had a note.
fn read_on(chat: &mut Chat) -> (Vec<u32>, u32, Option<Command>) {
    let mut noted = Vec::new();
    for step in 1.. {
        let command = chat.read();
        if chat.last_text().starts_with("<pane_events>") {
            noted.push(step);
        }
        if command != Some(Command::CallModel) {
            return (noted, step, command);
        }
    }
    panic!()
}

#[test]
fn a_turn_is_warned_before_each_limit_moves_up_and_asks_at_the_last() {
    let mut chat = Chat::started(QUICK, Rules::default());
    assert_eq!(
        read_on(&mut chat),
        (vec![7, 12, 15, 20, 95], 100, Some(Command::Consult(Pause::Steps(100))))
    );
    let sizes: Vec<_> =
        chat.updates.iter().filter(|update| matches!(update, Update::Sized(_))).cloned().collect();
    assert_eq!(sizes, [Size::Quick, Size::Standard, Size::Deep].map(Update::Sized));
    assert!(
        chat.agent.history().iter().any(|message| message.text().contains("step limit is now 20"))
    );

    chat.send(Event::Chosen(Choice::Continue));
    assert_eq!(read_on(&mut chat), (vec![95], 100, Some(Command::Consult(Pause::Steps(200)))));
    assert_eq!(
        (chat.send(Event::Chosen(Choice::Cancel)), chat.end()),
        (None, Some(End::StepLimit))
    );
}

#[test]
fn wrapping_up_allows_one_reply_and_runs_no_call() {
    for (calls, end) in [(&[][..], End::Answered), (&["{}"][..], End::StepLimit)] {
        let mut chat = Chat::started(DEEP, Rules::default());
        read_on(&mut chat);
        assert_eq!(chat.send(Event::Chosen(Choice::WrapUp)), Some(Command::CallModel));
        assert_eq!((chat.reply("So far", calls, Finish::Complete), chat.end()), (None, Some(end)));
        assert_eq!(chat.statuses()[100..], vec![CallStatus::Cancelled; calls.len()]);
    }
}

#[test]
fn a_fixed_limit_ends_the_turn_and_continuing_grants_as_many_again() {
    let mut chat = Chat::started(QUICK, Rules { fixed_steps: Some(30), ..Rules::default() });
    assert_eq!((read_on(&mut chat), chat.end()), ((vec![25], 30, None), Some(End::StepLimit)));
    assert_eq!(chat.send(Event::Resume(chat.rules.clone())), Some(Command::CallModel));
    assert_eq!(read_on(&mut chat), (vec![25], 30, None));
}

#[test]
fn problems_go_back_for_as_many_passes_as_the_size_allows() {
    for (message, passes) in [(QUICK, 1), (STANDARD, 2), (DEEP, 15)] {
        let mut chat = Chat::started(message, Rules::default());
        for pass in 0..=passes {
            chat.edit();
            assert_eq!(chat.answer(), Some(Command::Check));
            let next = chat.send(Event::Checked(vec!["B2 is #REF!".into()]));
            assert_eq!(
                (next.is_some(), chat.last_text().contains("#REF!")),
                (pass < passes, pass < passes)
            );
        }
        assert!(chat.updates.ends_with(&[
            Update::Notice("A check of the changes found: B2 is #REF!.".into()),
            Update::Ended(End::Answered)
        ]));
    }
}

#[test]
fn a_turn_that_changed_nothing_is_not_checked() {
    let mut chat = Chat::standard();
    chat.reject("");
    assert_eq!(chat.answer(), None);
}

#[test]
fn the_token_cap_pauses_and_asks() {
    let mut chat = Chat::started(STANDARD, Rules { token_cap: Some(1_000), ..Rules::default() });
    let mut spend = |input| {
        let calls = vec![Call { name: "tool".into(), ..Call::default() }];
        chat.send(Event::Reply(Reply {
            calls,
            usage: Usage { input, ..Usage::default() },
            ..Reply::default()
        }));
        let next = chat.send(Event::Prepared(Ok(Prepared::Finished(String::new())), Mode::Ask));
        chat.send(Event::Chosen(Choice::Continue));
        next.unwrap()
    };
    let paused = |tokens| Command::Consult(Pause::Tokens(tokens));
    assert_eq!(
        [600, 600, 600, 600].map(&mut spend),
        [Command::CallModel, paused(1_200), Command::CallModel, paused(2_400)]
    );
}

#[test]
fn a_passing_error_is_tried_three_times_and_then_offers_a_retry() {
    let mut chat = Chat::standard();
    assert!(matches!(chat.fail(529, "", None), Some(Command::Wait { seconds: 2, .. })));
    assert_eq!(chat.send(Event::Waited), Some(Command::CallModel));
    assert!(matches!(chat.fail(429, "", Some(34.4)), Some(Command::Wait { seconds: 35, .. })));
    chat.send(Event::Waited);
    assert_eq!((chat.fail(408, "", None), chat.end()), (None, Some(End::Error)));
    assert_eq!(chat.send(Event::Resume(Rules::default())), Some(Command::CallModel));
    assert_eq!(chat.agent.history().len(), 1);
}

#[test]
fn what_waiting_cannot_mend_is_not_tried_again() {
    for (status, body, retry_after) in
        [(401, "", None), (429, "insufficient_quota", None), (429, "", Some(3_600.0))]
    {
        assert_eq!(Chat::standard().fail(status, body, retry_after), None);
    }
}

#[test]
fn no_call_runs_from_a_reply_that_did_not_end_well() {
    let error = Finish::Error(ProviderError::new(ErrorKind::Interrupted, "Cut."));
    for (finish, end, calls) in [
        (Finish::Length, End::Truncated, 2),
        (Finish::Refusal, End::Refused, 2),
        (error, End::Error, 0),
    ] {
        let mut chat = Chat::standard();
        assert_eq!(chat.reply("", &["{}", ""], finish), None);
        assert_eq!((chat.end(), chat.statuses()), (Some(end), vec![CallStatus::Cancelled; calls]));
    }
}

#[test]
fn an_empty_reply_is_noted_unless_tools_drove_the_turn() {
    let mut chat = Chat::standard();
    chat.reply(" ", &[], Finish::Complete);
    assert_eq!(chat.end(), Some(End::Empty));
    chat.say("Again");
    chat.read();
    chat.reply("", &[], Finish::Complete);
    assert_eq!(chat.end(), Some(End::Answered));
}

#[test]
fn a_stopped_reply_stays_in_the_history_as_far_as_it_came() {
    let mut chat = Chat::standard();
    chat.send(Event::Stop("Half a".into()));
    assert_eq!(chat.last_text(), "Half a");
}

#[test]
fn reasoning_is_replayed_until_the_prefix_changes() {
    let mut chat = Chat::standard();
    chat.send(Event::Reply(Reply {
        text: "Hi".into(),
        native: Some(json!("signed")),
        ..Reply::default()
    }));
    let is_kept =
        |chat: &Chat| matches!(chat.agent.history()[1], Message::Assistant { native: Some(_), .. });
    chat.say(STANDARD);
    chat.answer();
    assert!(is_kept(&chat));
    chat.rules.prefix = "another model".into();
    chat.say(STANDARD);
    assert!(!is_kept(&chat));
}

#[test]
fn an_absurd_token_count_does_not_overflow() {
    let mut chat = Chat::standard();
    let usage = Usage { input: u64::MAX, ..Usage::default() };
    chat.send(Event::Reply(Reply { text: "Hi".into(), usage, ..Reply::default() }));
    assert_eq!(chat.say(STANDARD), Some(Command::CallModel));
}
