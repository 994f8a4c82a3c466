use super::*;
use deskhand_base::changes::Direction;

#[test]
fn a_turn_reads_asks_applies_checks_and_keeps_its_answer() {
    let mut chat = Chat::standard();
    assert_eq!(chat.last_text(), "<doc_state>\nState\n</doc_state>\n\nImprove it");
    assert_eq!(
        [chat.read(), chat.edit(), chat.answer()],
        [Command::CallModel, Command::CallModel, Command::Check].map(Some)
    );
    assert_eq!(chat.send(Event::Checked(Vec::new())), None);
    assert_eq!((chat.end(), chat.last_text()), (Some(End::Answered), "Done."));
}

#[test]
fn accepting_all_edits_skips_the_card() {
    let mut chat = Chat::standard();
    chat.reply("", &["{}"], Finish::Complete);
    assert_eq!(
        chat.send(Event::Prepared(
            Ok(Prepared::Planned(action(ActionKind::Ordinary))),
            Mode::Accept
        )),
        Some(Command::Apply)
    );
}

#[test]
fn an_export_asks_once_for_each_kind_in_each_turn() {
    let mut chat = Chat::standard();
    let pdf = ActionKind::Export("pdf".into());
    assert_eq!(chat.plan(pdf.clone()), Some(Command::Ask));
    chat.send(Event::Verdict(Verdict::Approve));
    chat.send(Event::Applied(Ok(String::new())));
    assert_eq!(chat.plan(pdf.clone()), Some(Command::Apply));
    chat.send(Event::Applied(Ok(String::new())));
    assert_eq!(chat.plan(ActionKind::Export("csv".into())), Some(Command::Ask));
    chat.send(Event::Stop(String::new()));
    chat.say(STANDARD);
    assert_eq!(chat.plan(pdf), Some(Command::Ask));
}

#[test]
fn a_rejection_reaches_the_model_and_three_in_a_row_end_the_turn() {
    let mut chat = Chat::standard();
    chat.reject(" Too formal ");
    assert_eq!(chat.last_text(), "user rejected this tool call. Their reason: Too formal");
    chat.reject("");
    chat.edit();
    assert_eq!(
        [chat.reject(""), chat.reject("")],
        [Some(Command::CallModel), Some(Command::CallModel)]
    );
    assert_eq!((chat.reject(""), chat.end()), (None, Some(End::Denied)));
    chat.say(STANDARD);
    assert_eq!(chat.reject(""), Some(Command::CallModel));
}

#[test]
fn after_twenty_rejections_asking_is_blocked_until_a_reset() {
    let mut chat = Chat::default();
    for _ in 0..20 {
        assert!(!chat.agent.is_blocked());
        chat.say(STANDARD);
        chat.reject("");
        chat.answer();
    }
    chat.say(STANDARD);
    assert_eq!(
        (chat.plan(ActionKind::Ordinary), chat.statuses().pop()),
        (Some(Command::CallModel), Some(CallStatus::Refused))
    );
    assert_eq!(chat.plan(ActionKind::Tracked), Some(Command::Apply));
    chat.send(Event::Applied(Ok(String::new())));
    chat.agent.unblock();
    assert_eq!(chat.plan(ActionKind::Ordinary), Some(Command::Ask));
}

#[test]
fn when_nobody_can_answer_the_action_is_refused_and_that_is_no_denial() {
    let mut chat = Chat::standard();
    for _ in 0..4 {
        assert_eq!(chat.judge(Verdict::Nobody), Some(Command::CallModel));
    }
    assert_eq!(chat.statuses(), [CallStatus::Refused; 4]);
}

#[test]
fn the_answer_to_a_question_is_the_result() {
    let mut chat = Chat::standard();
    assert_eq!(chat.call("{}", Ok(Prepared::Questions)), Some(Command::Ask));
    chat.send(Event::Verdict(Verdict::Answer("[Tone] Formal".into())));
    assert_eq!((chat.last_text(), chat.statuses()), ("[Tone] Formal", vec![CallStatus::Done]));
}

#[test]
fn a_busy_host_gets_three_tries_in_all_and_the_user_is_asked_once() {
    let mut chat = Chat::standard();
    assert!(matches!(chat.call("{}", Err(busy())), Some(Command::Wait { seconds: 1, .. })));
    assert!(matches!(chat.send(Event::Waited), Some(Command::Prepare(_))));
    chat.send(Event::Prepared(Ok(Prepared::Planned(action(ActionKind::Ordinary))), Mode::Ask));
    chat.send(Event::Verdict(Verdict::Approve));
    assert!(matches!(
        chat.send(Event::Applied(Err(busy()))),
        Some(Command::Wait { seconds: 2, .. })
    ));
    assert_eq!(chat.send(Event::Waited), Some(Command::Apply));
    assert_eq!(
        (chat.send(Event::Applied(Err(busy()))), chat.statuses()),
        (Some(Command::CallModel), vec![CallStatus::Failed])
    );
}

#[test]
fn a_write_that_left_something_or_ran_out_of_time_is_not_tried_again() {
    let mut chat = Chat::standard();
    chat.judge(Verdict::Approve);
    assert_eq!(
        chat.send(Event::Applied(Err(Failure::host("Part of it is there.")))),
        Some(Command::CallModel)
    );
    assert_eq!(chat.plan(ActionKind::Ordinary), Some(Command::Ask));
    assert_eq!(chat.send(Event::TimedOut), None, "waiting for the user has no limit");
    chat.send(Event::Verdict(Verdict::Approve));
    assert_eq!(chat.send(Event::TimedOut), Some(Command::CallModel));
    assert!(
        chat.last_text().contains("after 120 seconds")
            && chat.last_text().contains("outcome is unknown")
    );
}

#[test]
fn only_the_same_call_failing_three_times_ends_the_turn() {
    let mut chat = Chat::standard();
    for arguments in ["{}", "{}", r#"{"a":1,"b":2}"#, r#"{"b":2, "a":1}"#] {
        assert_eq!(chat.call(arguments, Err(Failure::invalid("No."))), Some(Command::CallModel));
    }
    assert_eq!(chat.call(r#"{"a":1,"b":2}"#, Err(Failure::invalid("No."))), None);
    assert_eq!(chat.end(), Some(End::RepeatedFailure));
}

#[test]
fn stop_ends_the_turn_in_every_state_and_late_answers_start_nothing() {
    let call = Call { name: "tool".into(), ..Call::default() };
    let script = [
        Event::Message(STANDARD.into(), Rules::default()),
        Event::Document(Ok(Snapshot::default())),
        Event::Reply(Reply { calls: vec![call.clone(), call], ..Reply::default() }),
        Event::Prepared(Ok(Prepared::Planned(action(ActionKind::Ordinary))), Mode::Ask),
        Event::Verdict(Verdict::Approve),
        Event::Applied(Err(busy())),
        Event::Waited,
        Event::Applied(Ok(String::new())),
    ];
    for stop_at in 1..=script.len() {
        let mut chat = Chat::default();
        for event in &script[..stop_at] {
            assert!(chat.send(event.clone()).is_some());
        }
        assert_eq!((chat.send(Event::Stop(String::new())), chat.end()), (None, Some(End::Stopped)));
        for event in &script[stop_at..] {
            assert_eq!(chat.send(event.clone()), None);
        }
        assert_eq!(chat.say("Still there?"), Some(Command::CallModel));
    }
}

#[test]
fn a_chat_that_was_saved_in_the_middle_of_a_call_can_go_on() {
    let mut chat = Chat::standard();
    chat.reply("", &["{}", "{}", "{}"], Finish::Complete);
    chat.send(Event::Prepared(Ok(Prepared::Finished("Text".into())), Mode::Ask));
    let saved = chat.agent.memory().clone();
    let mut chat = Chat { agent: Agent::restore(saved), ..Chat::default() };
    assert!(chat.last_text().contains("The pane was closed"));
    assert_eq!(chat.say(STANDARD), Some(Command::CallModel));
}

#[test]
fn a_bare_undo_needs_no_model_which_hears_of_it_later() {
    let mut chat = Chat::default();
    assert_eq!(
        chat.send(Event::Message(" Undo. ".into(), Rules::default())),
        Some(Command::Reverse(Direction::Undo))
    );
    chat.agent.mention("Undone: one edit.".into());
    chat.send(Event::Reversed(Ok("Undone.".into())));
    assert!(chat.agent.history().is_empty());
    chat.say("Undo the bold in the title");
    assert!(
        chat.last_text()
            .starts_with("<pane_events>\nUndone: one edit.\n</pane_events>\n<doc_state>")
    );
}
