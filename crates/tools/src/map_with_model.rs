//! What `map_with_model` has in common in all hosts. A host finds the items, and plans what becomes of the answers.
//!
//! While answers are missing, a call is a job that fetches them. The agent then prepares the call again, and it is an
//! ordinary plan for the document as that is by then.

use std::collections::HashSet;
use std::ops::ControlFlow;

use deskhand_core::Result;
use deskhand_core::agent::approval::{Kind, Labels, Risk};
use deskhand_core::changes::{Edit, Plan, Proposal, UndoPromise};
use deskhand_core::mapping::{self, Answer, Task};
use deskhand_core::providers::dollars;
use deskhand_core::text::{count, list};
use schemars::JsonSchema;
use serde::de::DeserializeOwned;

use super::{About, Context, Job, Preparation, Tool};
use crate::office::Requirement;

pub fn tool<A: DeserializeOwned + JsonSchema>(
    description: &'static str,
    needs: Requirement,
    prepare: impl AsyncFn(A, Context) -> Result<Preparation> + Copy + 'static,
) -> Tool {
    let about = About { name: "map_with_model", title: "Apply the model to each item", description, needs };
    Tool::new(about, Labels { risk: Risk::Medium, changes_document: true, has_outside_effects: false }, prepare)
}

/// An answer for each item, or else the job that gets them. An item that the model could not answer has none.
pub async fn answers(
    context: &Context,
    task: Task,
    items: &[String],
    noun: &str,
) -> Result<ControlFlow<Preparation, Vec<Option<Answer>>>> {
    mapping::check_items(items)?;
    let (known, given_up) = (context.platform.answers(&task).await, context.platform.given_up());
    let mut asked = HashSet::<&String>::from_iter(&given_up);
    let open = Vec::from_iter(items.iter().filter(|item| !known.contains_key(*item) && asked.insert(item)).cloned());
    if open.is_empty() {
        return Ok(ControlFlow::Continue(items.iter().map(|item| known.get(item).cloned()).collect()));
    }

    let (requests, usage) = task.estimate(&open);
    let cost = context.platform.cost(usage).map_or_else(
        || "Enter the model's prices in Settings to see the cost".to_owned(),
        |cost| format!("That costs about {}", dollars(cost)),
    );
    let (kept, spared) = (items.iter().filter(|item| known.contains_key(*item)).count(), items.len() - open.len());
    let mut proposal = Proposal::new(format!("Send {} to the model", count(open.len(), noun)), UndoPromise::Impossible);
    proposal.warnings = Vec::from_iter(
        [
            Some(format!(
                "About {} tokens in and {} out, in {requests}, and any for reasoning. {cost}.",
                usage.input, usage.output
            )),
            (spared > 0).then(|| {
                format!(
                    "Of {} in all, {kept} have answers from before, and {} repeat another.",
                    items.len(),
                    spared - kept
                )
            }),
            context
                .platform
                .allowance()
                .filter(|&left| left < usage.tokens())
                .map(|left| format!("It will stop at your token cap, after {left} tokens.")),
            Some("The answers then become one change to the document, which can be undone.".to_owned()),
        ]
        .into_iter()
        .flatten(),
    );
    let Context { platform, monitor, .. } = context.clone();
    let run = async move {
        platform.give_up(mapping::run(&*platform, &task, &open, &monitor).await?);
        Ok(String::new())
    };
    Ok(ControlFlow::Break(Preparation::Job(Job { proposal, kind: Kind::BulkModelJob, run: Box::pin(run) })))
}

/// `unanswered` are the places that stay as they are for want of an answer.
pub fn planned<E: Edit>(mut plan: Plan<E>, unanswered: Vec<String>) -> Preparation {
    let note =
        (!unanswered.is_empty()).then(|| format!("The model gave no usable answer for {}.", list(unanswered, 10)));
    plan.proposal.warnings.extend(note.clone());
    Preparation::planned(plan, note)
}
