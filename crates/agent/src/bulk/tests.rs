use std::cell::{Cell, RefCell};

use futures::executor::block_on;
use futures::future::LocalBoxFuture;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::*;
use crate::providers::{Finish, ProviderError, Reply};
use deskhand_base::Result;
use deskhand_base::bulk::Answers;
use deskhand_base::changes::JobControl;

/// A script is given the request's number and the right line for each item, and makes the reply.
type Script = Box<dyn Fn(usize, Vec<Value>) -> Reply>;

struct Scripted {
    script: Script,
    cap: Option<u64>,
    sent: RefCell<Vec<usize>>,
    kept: RefCell<Answers>,
    waited: RefCell<Vec<f64>>,
    spent: Cell<u64>,
    in_flight: Cell<usize>,
    peak_in_flight: Cell<usize>,
}

impl Model for Scripted {
    fn ask(&self, _: String, message: String) -> LocalBoxFuture<'_, Reply> {
        let items: Vec<Value> = serde_json::from_str(&message).unwrap();
        let lines = items.iter().map(
            |item| json!({"id": item["id"], "text": item["text"].as_str().unwrap().to_uppercase()}),
        );
        let reply = (self.script)(self.sent.borrow().len(), lines.collect());
        self.sent.borrow_mut().push(items.len());
        self.in_flight.update(|now| now + 1);
        self.peak_in_flight.update(|peak| peak.max(self.in_flight.get()));
        Box::pin(async {
            self.in_flight.update(|now| now - 1);
            reply
        })
    }

    fn keep<'a>(&'a self, _: &'a Task, answers: Vec<(String, Answer)>) -> LocalBoxFuture<'a, ()> {
        Box::pin(async { self.kept.borrow_mut().extend(answers) })
    }

    fn wait(&self, seconds: f64) -> LocalBoxFuture<'_, ()> {
        Box::pin(async move { self.waited.borrow_mut().push(seconds) })
    }

    fn allowance(&self) -> Option<u64> {
        self.cap.map(|cap| cap.saturating_sub(self.spent.get()))
    }

    fn spend(&self, tokens: u64) {
        self.spent.update(|spent| spent + tokens);
    }
}

fn says(lines: impl IntoIterator<Item = Value>) -> Reply {
    Reply {
        text: String::from_iter(lines.into_iter().map(|line| format!("{line}\n"))),
        ..Reply::default()
    }
}

fn refuses(status: u16, wait: Option<f64>) -> Reply {
    Reply {
        finish: Finish::Error(ProviderError::from_response(status, "No.", wait)),
        ..Reply::default()
    }
}

/// Also checks that every answer stands beside its own item.
fn mapped(
    items: usize,
    cap: Option<u64>,
    script: impl Fn(usize, Vec<Value>) -> Reply + 'static,
) -> (Result<Vec<String>>, Scripted) {
    let (sent, kept, waited, spent, in_flight, peak_in_flight) = Default::default();
    let model = Scripted {
        script: Box::new(script),
        cap,
        sent,
        kept,
        waited,
        spent,
        in_flight,
        peak_in_flight,
    };
    let items = Vec::from_iter((0..items).map(|index| format!("item {index} {{\"id\": \"k0\"}}")));
    let outcome = block_on(run(
        &model,
        &Task::rewriting("Shout".into()).unwrap(),
        &items,
        &JobControl::default(),
    ));
    assert!(model.kept.borrow().iter().all(|(item, answer)| *answer == [item.to_uppercase()]));
    (outcome, model)
}

/// A well spread number for `key`. FNV-1a alone gives related numbers to keys that differ only at
/// their end, so its bits are mixed once more, as MurmurHash3 does.
fn dice(key: &str) -> u32 {
    let mut bits = Fnv1a::of(key.bytes());
    bits = (bits ^ (bits >> 16)).wrapping_mul(0x85EB_CA6B);
    bits = (bits ^ (bits >> 13)).wrapping_mul(0xC2B2_AE35);
    bits ^ (bits >> 16)
}

/// Drops a fifth of the lines, repeats some rightly and some wrongly, shuffles them, and is cut
/// off.
fn careless_reply(seed: u64, request: usize, mut lines: Vec<Value>) -> Reply {
    let roll = |line: &Value, salt: u8| dice(&format!("{seed} {request} {} {salt}", line["id"]));
    lines.retain(|line| roll(line, 0) % 5 > 0);
    let wrong = |line: &Value| json!({"id": line["id"], "text": "wrong"});
    let repeats = Vec::from_iter(lines.iter().filter_map(|line| match roll(line, 1) % 8 {
        0 => Some(line.clone()),
        1 => Some(wrong(line)),
        _ => None,
    }));
    lines.extend(repeats.into_iter().chain([json!({"id": "k1", "text": "stray"})]));
    lines.sort_by_key(|line| roll(line, 2));
    Reply {
        text: format!("```json\n{{\"items\": {}, {{\"id\": \"k", json!(lines)),
        ..Reply::default()
    }
}

#[test]
fn the_dice_fall_independently_for_each_salt() {
    let mut counts = [[0; 8]; 5];
    for line in 0..8_000 {
        let roll = |salt: u8| dice(&format!("{line} {salt}")) as usize;
        counts[roll(0) % 5][roll(1) % 8] += 1;
    }
    assert!(counts.as_flattened().iter().all(|count| (150..250).contains(count)), "{counts:?}");
}

proptest! {
    #![proptest_config(Config {
        cases: 40,
        rng_seed: RngSeed::Fixed(9),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn dropped_repeated_reordered_and_cut_replies_never_misplace_an_answer(seed: u64) {
        let script = move |request, lines| careless_reply(seed, request, lines);
        let (outcome, model) = mapped(130, None, script);
        prop_assert_eq!(outcome.unwrap().len() + model.kept.borrow().len(), 130);
        prop_assert!(model.kept.borrow().len() > 120);
    }
}

#[test]
fn a_rate_limit_is_waited_out_and_nothing_is_sent_twice_but_what_was_refused() {
    let (outcome, model) =
        mapped(
            500,
            None,
            |request, lines| if request == 5 { refuses(429, Some(7.0)) } else { says(lines) },
        );
    assert_eq!((outcome, model.kept.borrow().len()), (Ok(Vec::new()), 500));
    assert_eq!(
        (model.sent.take(), model.waited.take(), model.peak_in_flight.get()),
        (vec![50; 11], vec![7.0], 4)
    );
}

#[test]
fn a_lasting_fault_ends_the_job_and_says_how_far_it_got() {
    for (status, waits) in [(401, 0), (503, 6)] {
        let (outcome, model) =
            mapped(
                500,
                None,
                move |request, lines| if request < 2 { says(lines) } else { refuses(status, None) },
            );
        assert!(outcome.unwrap_err().message.contains("100 of 500 items are answered"));
        assert_eq!(model.waited.borrow().len(), waits);
    }
    let (outcome, model) =
        mapped(5_000, None, |_, _| Reply { text: "Gladly!".into(), ..Reply::default() });
    assert!(
        outcome.unwrap_err().message.contains("no usable answers")
            && model.sent.borrow().len() < 20
    );
}

#[test]
fn the_cap_is_passed_by_one_request_at_most_even_where_no_usage_is_reported() {
    let (outcome, model) = mapped(5_000, Some(10_000), |_, lines| says(lines));
    assert!(outcome.unwrap_err().message.starts_with("The token cap is reached."));
    let spent = model.spent.get();
    let requests = model.sent.borrow().len() as u64;
    assert!((10_000..10_000 + spent / requests + 50).contains(&spent), "{spent}");
}

#[test]
fn an_answer_is_one_of_the_labels_or_none() {
    let task = Task::new(
        "Tag".into(),
        vec![Field { name: "Mood".into(), labels: vec!["Glad".into(), "5".into()] }],
    )
    .unwrap();
    let batch = ["a", "b", "c", "d"].map(String::from);
    let lines = ids(&batch).into_iter().zip([json!(" glad"), json!(5), json!("Sad"), json!(null)]);
    let reply = says(lines.map(|(id, mood)| json!({"id": id, "mood": mood})));
    assert_eq!(
        super::answers(&task, &batch, &reply.text),
        [Some(vec![json!("Glad")]), Some(vec![json!("5")]), None, None]
    );
}
