//! What `map_with_model` has in common in all hosts. A host finds the items, and plans what becomes
//! of the answers.
//!
//! While answers are missing, a call is a job that fetches them. The agent then prepares the call
//! again, and it is an ordinary plan for the document as that is by then.

use std::collections::HashSet;
use std::convert::identity;
use std::ops::ControlFlow;

use deskhand_base::approval::{ActionKind, Labels, Risk};
use deskhand_base::bulk::{self, Answer, Task};
use deskhand_base::changes::{Edit, Plan, Proposal, UndoPromise};
use deskhand_base::text::emphasis::{Effect, is_marked};
use deskhand_base::text::{count, list};
use deskhand_base::{Failure, Result};
use schemars::JsonSchema;
use serde::de::DeserializeOwned;

use super::{About, Context, Estimate, Job, Preparation, Tool};
use deskhand_office::Requirement;

pub fn tool<H, A, F>(
    description: &'static str,
    needs: Requirement,
    host: &H,
    prepare: impl Fn(H, A, Context) -> F + 'static,
) -> Tool
where
    H: Clone + 'static,
    A: DeserializeOwned + JsonSchema,
    F: Future<Output = Result<Preparation>> + 'static,
{
    let about =
        About { name: "map_with_model", title: "Apply the model to each item", description, needs };
    let labels = Labels { risk: Risk::Medium, changes_document: true, has_outside_effects: false };
    Tool::new(about, labels, host, prepare, identity)
}

/// An answer for each item, or else the job that gets them. An item that the model could not answer
/// has none.
pub async fn answers(
    context: &Context,
    task: Task,
    items: &[String],
    noun: &str,
) -> Result<ControlFlow<Preparation, Vec<Option<Answer>>>> {
    bulk::check_items(items)?;
    let Context { bulk_model, job_control, .. } = context.clone();
    let known = bulk_model.answers(&task).await;
    let given_up = bulk_model.given_up();
    let mut asked: HashSet<&String> = given_up.iter().collect();
    let open = items.iter().filter(|item| !known.contains_key(*item) && asked.insert(item));
    let open: Vec<String> = open.cloned().collect();
    if open.is_empty() {
        return Ok(ControlFlow::Continue(
            items.iter().map(|item| known.get(item).cloned()).collect(),
        ));
    }

    let label = format!("Send {} to the model", count(open.len(), noun));
    let mut proposal = Proposal::new(label, UndoPromise::Impossible);
    let counts = Counts {
        all: items.len(),
        answered: items.iter().filter(|item| known.contains_key(*item)).count(),
        open: open.len(),
    };
    proposal.warnings = warnings(bulk_model.estimate(&task, &open), counts);
    let run = async move {
        bulk_model.fetch(&task, &open, &job_control).await?;
        Ok(String::new())
    };
    Ok(ControlFlow::Break(Preparation::Job(Job {
        proposal,
        kind: ActionKind::BulkModelJob,
        run: Box::pin(run),
    })))
}

/// How many items a call has. Those that are neither answered nor open repeat another.
struct Counts {
    all: usize,
    answered: usize,
    open: usize,
}

/// What the card says before anything is paid for.
fn warnings(estimate: Estimate, Counts { all, answered, open }: Counts) -> Vec<String> {
    let Estimate { requests, input_tokens, output_tokens, cost, allowance } = estimate;
    let requests = count(requests, "request");
    let cost = match cost {
        Some(cost) => format!("That costs about {cost}"),
        None => "Enter the model's prices in Settings to see the cost".to_owned(),
    };
    let mut warnings = vec![format!(
        "About {input_tokens} tokens in and {output_tokens} out, in {requests}, and any for \
         reasoning. {cost}."
    )];
    if open < all {
        let repeated = all - open - answered;
        warnings.push(format!(
            "Of {all} in all, {answered} have answers from before, and {repeated} repeat another."
        ));
    }
    if let Some(left) = allowance
        && left < input_tokens.saturating_add(output_tokens)
    {
        warnings.push(format!("It will stop at your token cap, after {left} tokens."));
    }
    warnings.push(
        "The answers then become one change to the document, which can be undone.".to_owned(),
    );
    warnings
}

/// Turns the plan for the answers into a call's result. `unanswered` are the places that stay as
/// they are for want of an answer.
pub fn planned<E: Edit>(mut plan: Plan<E>, unanswered: Vec<String>) -> Preparation {
    if unanswered.is_empty() {
        return Preparation::planned(plan, None);
    }
    let note = format!("The model gave no usable answer for {}.", list(unanswered, 10));
    plan.proposal.warnings.push(note.clone());
    Preparation::planned(plan, Some(note))
}

/// Refuses an answer that no longer marks what its item has raised, lowered or struck, or that lacks
/// one of its equations.
pub fn require_effects(item: &str, answer: &str) -> Result<()> {
    let names = Effect::ALL.map(Effect::marker_name);
    if let Some(name) = names.iter().find(|name| is_marked(item, name) && !is_marked(answer, name))
    {
        return Err(Failure::invalid(format!("The answer does not keep the ⟦{name}⟧ words.")));
    }
    let equations = |text: &str| text.matches("⟦equation").count();
    if equations(answer) < equations(item) {
        return Err(Failure::invalid("The answer lacks an equation."));
    }
    Ok(())
}

/// The sentence on the answers that were not written, each of which is a place with its cause.
pub fn refusals(refused: Vec<(String, Failure)>) -> Option<String> {
    let cause = |(place, failure): &(String, Failure)| format!("At {place}: {}", failure.message);
    let mut causes = Vec::from_iter(refused.iter().take(10).map(cause));
    if refused.len() > causes.len() {
        causes.push(format!("And {} more.", refused.len() - causes.len()));
    }
    (!refused.is_empty()).then(|| format!("Left as they are. {}", causes.join(" ")))
}
