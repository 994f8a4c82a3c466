use super::*;

const REQUEST: &str = "Translate the whole document,  exactly so.";

fn bytes(chat: &Chat) -> usize {
    chat.agent.history().iter().map(|message| message.text().len()).sum()
}

fn context_size(chat: &Chat) -> Option<u64> {
    let (_, size) = chat.agent.fullness();
    size
}
fn summary(text: &str) -> Event {
    Event::Summary(
        Reply { text: text.into(), ..Reply::default() },
        vec!["Edit 1 paragraph (Paragraph 3): done.".into()],
    )
}

#[test]
fn three_hundred_steps_fit_a_small_context_whether_it_is_known_or_not() {
    const FITS: usize = 12_000;
    for context in [Some(4_000), None] {
        let mut chat = Chat::started(REQUEST, Rules { context, ..Rules::default() });
        let mut command = Some(Command::CallModel);
        let mut steps = 0;
        let mut overflows = 0;
        while steps < 300 {
            command = match command.unwrap() {
                Command::CallModel if bytes(&chat) > FITS => {
                    overflows += 1;
                    chat.fail(400, "exceed_context_size_error", None)
                }
                Command::CallModel => {
                    steps += 1;
                    assert!(chat.agent.history()[0].text().ends_with(REQUEST));
                    chat.call(
                        "{}",
                        Ok(Prepared::Finished(format!("step {steps} {}", "é".repeat(600)))),
                    )
                }
                Command::Summarise(transcript) => {
                    assert!(transcript.len() < FITS);
                    let next = chat.send(summary("The story so far."));
                    let kept =
                        ["The story so far.", "(Paragraph 3): done.", &format!("step {steps} é")];
                    assert!(
                        kept.iter().all(|words| chat.last_text().contains(words)),
                        "{}",
                        chat.last_text()
                    );
                    next
                }
                _ => chat.send(Event::Chosen(Choice::Continue)),
            };
        }
        assert_eq!(overflows, u32::from(context.is_none()));
    }
}

#[test]
fn without_a_summary_the_shortened_record_stands_in() {
    let mut chat = Chat::started("Remember the lease", Rules::default());
    chat.answer();
    chat.say(REQUEST);
    assert!(matches!(chat.fail(400, "prompt is too long", None), Some(Command::Summarise(_))));
    chat.send(summary(""));
    assert!(chat.last_text().contains("Remember the lease") && chat.last_text().ends_with(REQUEST));
}

#[test]
fn a_request_that_can_never_fit_ends_in_an_error() {
    let mut chat = Chat::standard();
    let commands: Vec<_> = (0..4).map(|_| chat.fail(400, "maximum context length", None)).collect();
    assert_eq!((commands.iter().flatten().count(), chat.end()), (3, Some(End::Error)));
    assert_eq!(context_size(&chat), None);
}

#[test]
fn a_new_context_size_replaces_the_one_that_was_learned() {
    let mut chat = Chat::standard();
    chat.fail(400, "maximum context length", None);
    chat.answer();
    assert!(context_size(&chat) < Some(100));
    chat.rules.context = Some(50_000);
    assert_eq!((chat.say(STANDARD), context_size(&chat)), (Some(Command::CallModel), Some(50_000)));
}
