//! The machine against a driver that answers at random.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::providers::Usage;

fn reply(dice: u8) -> Reply {
    let call = |number: u8| Call {
        id: (dice % 3).to_string(),
        name: "tool".into(),
        arguments: format!("{{\"n\":{}}}", number % 2),
    };
    let finish = match dice {
        0..8 => Finish::Error(ProviderError::from_response(
            [401, 429, 500, 413][usize::from(dice % 4)],
            "",
            None,
        )),
        8 => Finish::Length,
        9 => Finish::Refusal,
        _ => Finish::Complete,
    };
    let calls = if dice > 235 { Vec::new() } else { (0..=dice % 3).map(call).collect() };
    Reply {
        text: "x".repeat(usize::from(dice % 5)),
        calls,
        finish,
        usage: Usage { input: dice.into(), ..Usage::default() },
        ..Reply::default()
    }
}

fn failure(dice: u8) -> Failure {
    let kinds = [
        FailureKind::Busy,
        FailureKind::Busy,
        FailureKind::Invalid,
        FailureKind::Host,
        FailureKind::Rejected,
        FailureKind::Refused,
    ];
    Failure::new(kinds[usize::from(dice) % kinds.len()], "No.")
}

/// What the driver knows, apart from the machine.
#[derive(Default)]
struct Driver {
    plan: Option<Action>,
    may_write: bool,
    exports: Vec<ActionKind>,
}

impl Driver {
    fn answer(&mut self, command: &Command, dice: u8) -> Event {
        match command {
            _ if dice == 255 => Event::Stop("Half".into()),
            Command::Apply => {
                assert!(
                    self.may_write,
                    "a write without its approval, or after one that may have landed"
                );
                let result = if dice < 80 { Err(failure(dice)) } else { Ok(String::new()) };
                self.may_write = dice < 250
                    && result.as_ref().is_err_and(|failure| failure.kind == FailureKind::Busy);
                if dice < 250 { Event::Applied(result) } else { Event::TimedOut }
            }
            _ if dice >= 250 && command.has_time_limit() => Event::TimedOut,
            Command::ReadDocument => Event::Document(if dice < 30 {
                Err(failure(dice))
            } else {
                Ok(Snapshot::default())
            }),
            Command::CallModel => Event::Reply(reply(dice)),
            Command::Summarise(_) => Event::Summary(reply(dice), Vec::new()),
            Command::Prepare(_) => self.prepare(dice),
            Command::Ask => {
                let verdicts = [
                    Verdict::Approve,
                    Verdict::Approve,
                    Verdict::Reject { reason: String::new() },
                    Verdict::Nobody,
                    Verdict::Answer(String::new()),
                ];
                let verdict = verdicts[usize::from(dice) % verdicts.len()].clone();
                self.may_write = verdict == Verdict::Approve && self.plan.is_some();
                if self.may_write
                    && let Some(plan) = &self.plan
                {
                    self.exports.push(plan.kind.clone());
                }
                Event::Verdict(verdict)
            }
            Command::Check => Event::Checked(vec!["Problem".into(); usize::from(dice % 2)]),
            Command::Consult(_) => Event::Chosen(
                [Choice::Continue, Choice::WrapUp, Choice::Cancel][usize::from(dice % 3)],
            ),
            Command::Wait { .. } => Event::Waited,
            Command::Reverse(_) => Event::Reversed(Ok(String::new())),
        }
    }

    fn prepare(&mut self, dice: u8) -> Event {
        let kinds = [
            ActionKind::Script,
            ActionKind::Export("pdf".into()),
            ActionKind::BulkModelJob,
            ActionKind::Tracked,
            ActionKind::Ordinary,
        ];
        let mode = if dice.is_multiple_of(2) { Mode::Ask } else { Mode::Accept };
        let plan = Action {
            is_irreversible: dice.is_multiple_of(11),
            reaches_out: dice.is_multiple_of(7),
            ..action(kinds[usize::from(dice) % kinds.len()].clone())
        };
        self.plan = if dice >= 100 { Some(plan) } else { None };
        self.may_write = self.plan.as_ref().is_some_and(|plan| match plan.kind {
            _ if plan.reaches_out || plan.is_irreversible => false,
            ActionKind::Export(_) => self.exports.contains(&plan.kind),
            ActionKind::Tracked => true,
            ActionKind::Ordinary => mode == Mode::Accept,
            ActionKind::Script | ActionKind::BulkModelJob => false,
        });
        let prepared = match (&self.plan, dice) {
            (Some(plan), _) => Ok(Prepared::Planned(plan.clone())),
            (None, 0..40) => Err(failure(dice)),
            (None, 40..50) => Ok(Prepared::Questions),
            (None, _) => Ok(Prepared::Finished("Text".repeat(dice.into()))),
        };
        Event::Prepared(prepared, mode)
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 400,
        rng_seed: RngSeed::Fixed(4),
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn every_turn_ends_every_call_has_one_result_and_no_write_lacks_its_approval(
        dice in prop::collection::vec(any::<u8>(), 1..400),
        fixed_steps in prop::option::of(1..12_u32),
        token_cap in prop::option::of(100..2_000_u64),
        context in prop::option::of(100..3_000_u32),
    ) {
        let mut chat = Chat::default();
        let mut driver = Driver::default();
        let rules = Rules { fixed_steps, token_cap, context, prefix: String::new() };
        let mut dice = dice.into_iter();
        while let Some(first) = dice.next() {
            let mut event = Event::Resume(rules.clone());
            if !chat.agent.can_resume() || first.is_multiple_of(2) {
                driver = Driver::default();
                let message = [QUICK, STANDARD, DEEP, "undo"][usize::from(first / 2 % 4)];
                event = Event::Message(message.into(), rules.clone());
            }
            // Once the dice run out, the model calls a tool for ever and the user declines to go
            // on.
            for commands in 0.. {
                prop_assert!(commands < 3_000);
                let is_stop = matches!(event, Event::Stop(_));
                let Some(command) = chat.send(event) else { break };
                prop_assert!(!is_stop);
                event = driver.answer(&command, dice.next().unwrap_or(62));
            }
            prop_assert!(chat.end().is_some());
            let late = [
                Event::Waited,
                Event::Verdict(Verdict::Approve),
                Event::Applied(Ok(String::new())),
                Event::TimedOut,
            ];
            prop_assert!(late.into_iter().all(|event| chat.send(event).is_none()));
        }
        let started = chat.updates.iter().filter(|update| matches!(update, Update::CallStarted(_)));
        prop_assert_eq!(started.count(), chat.statuses().len());
    }
}
