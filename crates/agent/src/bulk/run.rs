//! Getting the answers: a few requests at a time, within the token cap, and patiently with a provider that is busy.

use std::collections::VecDeque;

use futures::StreamExt;
use futures::future::LocalBoxFuture;
use futures::stream::FuturesUnordered;

use super::{Answer, Task, batches};
use crate::providers::{ErrorKind, Finish, Reply};
use deskhand_base::changes::JobControl;
use deskhand_base::text::clip;
use deskhand_base::{Failure, Result};

const MOST_AT_ONCE: usize = 4;
/// Before each further try. No wait is longer than the last.
const BACKOFF_SECONDS: [f64; 6] = [2.0, 6.0, 15.0, 30.0, 60.0, 60.0];
/// An item is given up after so many replies without any usable answer.
const MOST_FRUITLESS: u32 = 3;
/// After so many in a row, the model is not up to the task.
const HOPELESS: u32 = 16;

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
    fruitless: u32,
}

/// `items` all differ. Gives those for which the model had no usable answer.
pub async fn run(
    model: &dyn Model,
    task: &Task,
    items: &[String],
    job_control: &JobControl,
) -> Result<Vec<String>> {
    let mut queue =
        VecDeque::from_iter(batches(items).into_iter().map(|items| Batch { items, fruitless: 0 }));
    let (mut flying, mut reserved, mut at_once) = (FuturesUnordered::new(), 0, MOST_AT_ONCE);
    let (mut done, mut given_up, mut fruitless, mut waits) = (0, Vec::new(), 0, 0);
    let (mut pause, mut fault) = (None::<f64>, None);
    loop {
        let report =
            |doing| job_control.report(doing, (done + given_up.len()) as u64, items.len() as u64);
        report("Asking the model");
        while flying.len() < at_once
            && (pause, &fault) == (None, &None)
            && model.allowance().is_none_or(|left| left > reserved)
            && let Some(batch) = queue.pop_front()
        {
            let (tokens, reply) = (
                super::usage(task, &batch.items).tokens(),
                model.ask(super::system_prompt(task), super::message(&batch.items)),
            );
            reserved += tokens;
            flying.push(async move { (batch, tokens, reply.await) });
        }
        let Some((batch, tokens, Reply { text, finish, usage, .. })) = flying.next().await else {
            let Some(seconds) = pause.take().filter(|_| fault.is_none()) else { break };
            report("Waiting for the provider");
            model.wait(seconds).await;
            waits += 1;
            continue;
        };
        reserved -= tokens;
        model.spend(if usage.tokens() == 0 && !text.is_empty() { tokens } else { usage.tokens() });

        let (mut answered, mut rest) = (Vec::new(), Vec::new());
        for (answer, item) in super::answers(task, &batch.items, &text).into_iter().zip(batch.items)
        {
            match answer {
                Some(answer) => answered.push((item, answer)),
                None => rest.push(item),
            }
        }
        let mut rest = Batch { items: rest, fruitless: batch.fruitless };
        match finish {
            _ if !answered.is_empty() => {
                (done, fruitless, waits) = (done + answered.len(), 0, 0);
                at_once = (at_once + 1).min(MOST_AT_ONCE);
                model.keep(task, answered).await;
            }
            Finish::Error(error) if error.kind != ErrorKind::ContextOverflow => {
                let is_passing = error.is_passing()
                    || matches!(error.kind, ErrorKind::Interrupted | ErrorKind::Unreachable);
                let seconds =
                    BACKOFF_SECONDS.get(waits).map(|&backoff| error.retry_after.unwrap_or(backoff));
                match seconds.filter(|&seconds| is_passing && seconds <= 60.0) {
                    Some(seconds) => {
                        (pause, at_once) = (Some(seconds.max(pause.unwrap_or(0.0))), 1)
                    }
                    None => fault = Some(error.message),
                }
            }
            _ => {
                (fruitless, rest.fruitless) = (fruitless + 1, rest.fruitless + 1);
                if fruitless == HOPELESS {
                    fault = Some(format!(
                        "The model's replies hold no usable answers. The last was “{}”.",
                        clip(&text, 200)
                    ));
                }
                if rest.fruitless == MOST_FRUITLESS {
                    given_up.append(&mut rest.items);
                }
                // Fewer items may fit, or leave out the one that the model balks at.
                let half = rest.items.split_off(rest.items.len().div_ceil(2));
                queue.extend((!half.is_empty()).then_some(Batch { items: half, ..rest }));
            }
        }
        if !rest.items.is_empty() {
            queue.push_front(rest);
        }
    }
    match fault.or_else(|| (!queue.is_empty()).then(|| "The token cap is reached.".to_owned())) {
        None => Ok(given_up),
        Some(fault) => Err(Failure::host(format!(
            "{fault} {done} of {} items are answered, and nothing is written yet.",
            items.len()
        ))
        .advise("Their answers are kept. The very same call goes on from there, if the user wants that.")),
    }
}
