//! Getting the answers: a few requests at a time, within the token cap, and patiently with a
//! provider that is busy.

use std::collections::VecDeque;

use futures::StreamExt;
use futures::future::LocalBoxFuture;
use futures::stream::FuturesUnordered;

use super::{Answer, Task, batches};
use crate::providers::{ErrorKind, Finish, Reply};
use deskhand_base::changes::JobControl;
use deskhand_base::text::clip;
use deskhand_base::{Failure, Result};

const MAX_PARALLEL_REQUESTS: usize = 4;
/// The wait before each further try.
const BACKOFF_SECONDS: [f64; 6] = [2.0, 6.0, 15.0, 30.0, 60.0, 60.0];
/// A provider that asks for a longer wait gets no further try.
const MAX_WAIT_SECONDS: f64 = 60.0;
/// An item is given up after so many replies without any usable answer.
const MAX_UNUSABLE_REPLIES_PER_ITEM: u32 = 3;
/// After so many unusable replies in a row, the model is taken to be unfit for the task.
const MAX_UNUSABLE_REPLIES_IN_A_ROW: u32 = 16;

pub trait Model {
    fn ask(&self, system: String, message: String) -> LocalBoxFuture<'_, Reply>;
    /// Stores answers, so that they are never paid for again.
    fn keep<'a>(&'a self, task: &'a Task, answers: Vec<(String, Answer)>)
    -> LocalBoxFuture<'a, ()>;
    fn wait(&self, seconds: f64) -> LocalBoxFuture<'_, ()>;
    /// The tokens that the turn may still use, if there is a cap.
    fn allowance(&self) -> Option<u64>;
    fn spend(&self, tokens: u64);
}

struct Batch {
    items: Vec<String>,
    /// How many replies about these items had no usable answer.
    unusable_replies: u32,
}

/// Asks the model about `items`, which all differ. It gives those for which the model had no usable
/// answer.
pub async fn run(
    model: &dyn Model,
    task: &Task,
    items: &[String],
    job_control: &JobControl,
) -> Result<Vec<String>> {
    let mut queue = VecDeque::from_iter(
        batches(items).into_iter().map(|items| Batch { items, unusable_replies: 0 }),
    );
    let mut in_flight = FuturesUnordered::new();
    let mut max_in_flight = MAX_PARALLEL_REQUESTS;
    // The expected tokens of the requests in flight, which count against the cap until they return.
    let mut reserved = 0;
    let mut done = 0;
    let mut given_up = Vec::new();
    let mut unusable_in_a_row = 0;
    let mut waits = 0;
    // A pause or a fault stops new requests, but the answers of those in flight are still kept.
    let mut pause: Option<f64> = None;
    let mut fault: Option<String> = None;
    loop {
        let report =
            |doing| job_control.report(doing, (done + given_up.len()) as u64, items.len() as u64);
        report("Asking the model");
        while in_flight.len() < max_in_flight
            && pause.is_none()
            && fault.is_none()
            && model.allowance().is_none_or(|left| left > reserved)
            && let Some(batch) = queue.pop_front()
        {
            let tokens = super::usage(task, &batch.items).tokens();
            let reply = model.ask(super::system_prompt(task), super::message(&batch.items));
            reserved += tokens;
            in_flight.push(async move { (batch, tokens, reply.await) });
        }
        let Some((batch, tokens, Reply { text, finish, usage, .. })) = in_flight.next().await
        else {
            if fault.is_some() {
                break;
            }
            let Some(seconds) = pause.take() else { break };
            report("Waiting for the provider");
            model.wait(seconds).await;
            waits += 1;
            continue;
        };
        reserved -= tokens;
        // The estimate stands in where a server reports no usage.
        model.spend(if usage.tokens() == 0 && !text.is_empty() { tokens } else { usage.tokens() });

        let mut answered = Vec::new();
        let mut rest = Vec::new();
        for (answer, item) in super::answers(task, &batch.items, &text).into_iter().zip(batch.items)
        {
            match answer {
                Some(answer) => answered.push((item, answer)),
                None => rest.push(item),
            }
        }
        let mut rest = Batch { items: rest, unusable_replies: batch.unusable_replies };
        match finish {
            _ if !answered.is_empty() => {
                done += answered.len();
                unusable_in_a_row = 0;
                waits = 0;
                max_in_flight = (max_in_flight + 1).min(MAX_PARALLEL_REQUESTS);
                model.keep(task, answered).await;
            }
            Finish::Error(error) if error.kind != ErrorKind::ContextOverflow => {
                let is_transient = error.is_transient()
                    || matches!(error.kind, ErrorKind::Interrupted | ErrorKind::Unreachable);
                let seconds =
                    BACKOFF_SECONDS.get(waits).map(|&backoff| error.retry_after.unwrap_or(backoff));
                match seconds {
                    Some(seconds) if is_transient && seconds <= MAX_WAIT_SECONDS => {
                        pause = Some(seconds.max(pause.unwrap_or(0.0)));
                        max_in_flight = 1;
                    }
                    _ => fault = Some(error.message),
                }
            }
            _ => {
                unusable_in_a_row += 1;
                rest.unusable_replies += 1;
                if unusable_in_a_row == MAX_UNUSABLE_REPLIES_IN_A_ROW {
                    fault = Some(format!(
                        "The model's replies hold no usable answers. The last was “{}”.",
                        clip(&text, 200)
                    ));
                }
                if rest.unusable_replies == MAX_UNUSABLE_REPLIES_PER_ITEM {
                    given_up.append(&mut rest.items);
                }
                // The batch is halved, as fewer items may fit, or leave out the one that the model
                // balks at.
                let half = rest.items.split_off(rest.items.len().div_ceil(2));
                if !half.is_empty() {
                    queue.push_back(Batch { items: half, ..rest });
                }
            }
        }
        if !rest.items.is_empty() {
            queue.push_front(rest);
        }
    }
    let fault = match fault {
        Some(fault) => fault,
        None if queue.is_empty() => return Ok(given_up),
        None => "The token cap is reached.".to_owned(),
    };
    let message = format!(
        "{fault} {done} of {} items are answered, and nothing is written yet.",
        items.len()
    );
    let advice =
        "Their answers are kept. The very same call goes on from there, if the user wants that.";
    Err(Failure::host(message).advise(advice))
}
