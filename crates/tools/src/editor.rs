//! A host's executor with its type of edit erased: the edits are JSON, as the journal keeps them.

use deskhand_base::changes::path::{self, Executor, Outcome, Reversal};
use deskhand_base::changes::{Direction, Edit, JobControl, Place};
use deskhand_base::limits::RESULT_LIMIT;
use deskhand_base::text::{Page, clip, count};
use deskhand_base::{Failure, Result};
use futures::future::LocalBoxFuture;
use serde::Deserialize;
use serde_json::{Value, json};

/// An edit as it was read back from the document.
pub struct AppliedEdit {
    pub edit: Value,
    pub place: Place,
    pub remarks: Vec<String>,
    /// What the place holds now, for the model.
    pub report: String,
}

pub trait Editor {
    fn apply(
        &self,
        edits: Vec<Value>,
        job_control: JobControl,
    ) -> LocalBoxFuture<'_, Outcome<AppliedEdit>>;

    /// Plans an undo or a redo, and writes nothing. `edits` are in the direction in which they were
    /// first made.
    fn reversal(
        &self,
        edits: Vec<Value>,
        direction: Direction,
        job_control: JobControl,
    ) -> LocalBoxFuture<'_, Result<Reversal<Value>>>;

    /// Reads what is wrong at the places of `edits` that was not wrong before them.
    fn problems(
        &self,
        edits: Vec<Value>,
        job_control: JobControl,
    ) -> LocalBoxFuture<'_, Result<Vec<String>>>;

    /// The edits that take `edits` back.
    fn invert(&self, edits: &[Value]) -> Result<Vec<Value>>;
}

impl<X: Executor> Editor for X {
    fn invert(&self, edits: &[Value]) -> Result<Vec<Value>> {
        Ok(parse_edits::<X::Edit>(edits)?.iter().rev().map(|edit| json!(edit.inverse())).collect())
    }

    fn problems(
        &self,
        edits: Vec<Value>,
        job_control: JobControl,
    ) -> LocalBoxFuture<'_, Result<Vec<String>>> {
        Box::pin(async move {
            let edits: Vec<X::Edit> = parse_edits(&edits)?;
            let further = self.further_problems(&edits).await?;
            // Edits that were read back without a problem need no second look.
            let suspects: Vec<X::Edit> =
                edits.into_iter().filter(|edit| !edit.problems().is_empty()).collect();
            if suspects.is_empty() {
                return Ok(further);
            }
            let found = self.measure(&suspects, &job_control).await?;
            let remaining = found.iter().flatten().flat_map(|found| found.landed.problems());
            Ok(remaining.chain(further).collect())
        })
    }

    fn apply(
        &self,
        edits: Vec<Value>,
        job_control: JobControl,
    ) -> LocalBoxFuture<'_, Outcome<AppliedEdit>> {
        Box::pin(async move {
            let outcome = match parse_edits(&edits) {
                Ok(edits) => path::apply(self, edits, &job_control).await,
                Err(failure) => Outcome::Untouched(failure),
            };
            outcome.map(|edit| AppliedEdit {
                remarks: edit.remarks(),
                place: edit.describe().place,
                report: edit.report(),
                edit: json!(edit),
            })
        })
    }

    fn reversal(
        &self,
        edits: Vec<Value>,
        direction: Direction,
        job_control: JobControl,
    ) -> LocalBoxFuture<'_, Result<Reversal<Value>>> {
        Box::pin(async move {
            let mut edits: Vec<X::Edit> = parse_edits(&edits)?;
            if direction == Direction::Redo {
                edits = edits.iter().rev().map(Edit::inverse).collect();
            }
            let mut reversal = path::reversal(self, &edits, &job_control).await?;
            if direction == Direction::Undo {
                self.review_undo(&edits, &mut reversal).await?;
            }
            let Reversal { writes, overwrites, missing } = reversal;
            Ok(Reversal {
                writes: writes.iter().map(|edit| json!(edit)).collect(),
                overwrites,
                missing,
            })
        })
    }
}

fn parse_edits<E: Edit>(edits: &[Value]) -> Result<Vec<E>> {
    let edits: serde_json::Result<_> = edits.iter().map(Deserialize::deserialize).collect();
    edits.map_err(|error| {
        Failure::invalid(format!("The record of this change cannot be read: {error}."))
    })
}

/// The result for the model, when `planned` edits were applied.
pub fn report(outcome: &Outcome<AppliedEdit>, planned: usize) -> Result<String> {
    let (applied, opening) = match outcome {
        Outcome::Applied(applied) if applied.len() < planned => {
            let missed = count(planned - applied.len(), "place");
            (
                applied,
                format!(
                    "Office left {missed} unchanged, without an error. Only these changed, and \
                     now hold:"
                ),
            )
        }
        Outcome::Applied(applied) => (
            applied,
            format!("Applied in {}. Read back from the document:", count(applied.len(), "place")),
        ),
        Outcome::Unverified(_, failure) => {
            return Ok(format!(
                "Office accepted the change, but it could not be read back. {failure}"
            ));
        }
        Outcome::Untouched(failure) => return Err(failure.clone()),
        Outcome::Partial(_, failure) => {
            // The failure's own kind is dropped, because a partial write must not be tried again.
            return Err(Failure::host(&failure.message)
                .advise("Read it before you write again. The user is offered Undo."));
        }
    };
    let mut page = Page::new(RESULT_LIMIT);
    page.push(&opening);
    let share = (page.room() / applied.len().max(1)).clamp(700, RESULT_LIMIT / 2);
    let rest = applied.len() - page.fill(applied.iter().map(|edit| clip(&edit.report, share)));
    if rest == 0 {
        return Ok(page.finish(None));
    }
    let left_out = format!("{} changed too; read them to see how.", count(rest, "more place"));
    Ok(page.finish(Some(left_out)))
}
