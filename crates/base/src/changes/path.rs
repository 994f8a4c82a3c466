//! Applying edits safely to a document that others can change, through batches that are not atomic.
//!
//! Apply, rollback, undo and redo all come down to two things that a host can do: measure and
//! write.

use std::future::{Future, ready};

use futures::future::LocalBoxFuture;

use super::{Change, Edit, JobControl};
use crate::text::list;
use crate::{Failure, FailureKind, Result};

const PARTIAL: &str = "Part of the change is in the document.";

/// What the document holds at the place of an edit.
pub struct Found<E, T> {
    /// The edit that leads from the measured edit's "before" to what is there now. For an edit from
    /// `a` to `b` at a place that holds `x`, it is `a` to `x`. It is empty if the place still holds
    /// `a`.
    pub landed: E,
    pub target: T,
}

/// A future that queues and sends the writes when it is awaited, and not before.
pub type Commit = LocalBoxFuture<'static, Result<()>>;

/// What a host provides so that its edits can be applied, rolled back, undone and redone.
pub trait Executor {
    type Edit: Edit;
    /// A live handle on an edit's place.
    type Target;

    /// Reads what is at the place of each edit, and gives `None` where the place is gone.
    #[expect(clippy::type_complexity, reason = "an alias would only hide which type is which")]
    fn measure(
        &self,
        edits: &[Self::Edit],
        job_control: &JobControl,
    ) -> impl Future<Output = Result<Vec<Option<Found<Self::Edit, Self::Target>>>>>;

    /// Does any further reading that the writes need. A commit of several batches asks
    /// `job_control` before each.
    fn stage(
        &self,
        writes: Vec<(Self::Edit, Self::Target)>,
        job_control: &JobControl,
    ) -> impl Future<Output = Result<Commit>>;

    /// Reads the problems that `edits` brought and that remain, beyond [`Edit::problems`].
    fn further_problems(&self, _edits: &[Self::Edit]) -> impl Future<Output = Result<Vec<String>>> {
        ready(Ok(Vec::new()))
    }

    /// Checks the undo of `edits` before it is written, and may add to `missing` or refuse it. It
    /// writes nothing.
    fn review_undo(
        &self,
        _edits: &[Self::Edit],
        _undo: &mut Reversal<Self::Edit>,
    ) -> impl Future<Output = Result<()>> {
        ready(Ok(()))
    }
}

#[derive(Debug, PartialEq)]
pub enum Outcome<E> {
    /// What was read back after the write.
    Applied(Vec<E>),
    /// Office took the write, but it could not be read back.
    Unverified(Vec<E>, Failure),
    /// The document is as it was.
    Untouched(Failure),
    /// The write failed, and these edits may be in the document.
    Partial(Vec<E>, Failure),
}

impl<E> Outcome<E> {
    pub fn map<F>(self, convert: impl Fn(E) -> F) -> Outcome<F> {
        let all = |edits: Vec<E>| edits.into_iter().map(&convert).collect();
        match self {
            Self::Applied(edits) => Outcome::Applied(all(edits)),
            Self::Unverified(edits, failure) => Outcome::Unverified(all(edits), failure),
            Self::Untouched(failure) => Outcome::Untouched(failure),
            Self::Partial(edits, failure) => Outcome::Partial(all(edits), failure),
        }
    }
}

/// Writes the edits if their places are still as planned, and reads them back. After a failure it
/// rolls back what landed, unless the job was halted.
pub async fn apply<X: Executor>(
    executor: &X,
    edits: Vec<X::Edit>,
    job_control: &JobControl,
) -> Outcome<X::Edit> {
    let written = match stage(executor, &edits, job_control).await {
        Ok(commit) => commit.await,
        Err(failure) => return Outcome::Untouched(failure.and("Nothing was written.")),
    };
    match (written, landed(executor, &edits, job_control).await) {
        (Ok(()), Ok(landed)) if landed.is_empty() => Outcome::Untouched(Failure::host(
            "Office accepted the change, but the document is as it was.",
        )),
        (Ok(()), Ok(landed)) => Outcome::Applied(landed),
        (Ok(()), Err(failure)) => Outcome::Unverified(edits, failure),
        (Err(failure), Ok(landed)) if landed.is_empty() => {
            Outcome::Untouched(failure.and("Nothing was written."))
        }
        (Err(failure), Ok(landed)) if job_control.is_halted() => {
            Outcome::Partial(landed, failure.and(PARTIAL))
        }
        (Err(failure), Ok(landed)) => roll_back(executor, landed, failure, job_control).await,
        (Err(failure), Err(_)) => {
            Outcome::Partial(edits, failure.and("How much was written is unknown."))
        }
    }
}

/// Checks that every place still is as planned, and readies the writes.
async fn stage<X: Executor>(
    executor: &X,
    edits: &[X::Edit],
    job_control: &JobControl,
) -> Result<Commit> {
    let mut writes = Vec::new();
    let mut changed = Vec::new();
    for (edit, found) in edits.iter().zip(executor.measure(edits, job_control).await?) {
        match found {
            Some(found) if found.landed.is_empty() => writes.push((edit.clone(), found.target)),
            _ => changed.push(edit.describe().place.label),
        }
    }
    if !changed.is_empty() {
        let message = format!("{} changed in the meantime.", list(changed, 5));
        let advice =
            "Someone edited it after your call was planned. Read it again, and respect their edit.";
        return Err(Failure::new(FailureKind::Conflict, message).advise(advice));
    }
    let commit = executor.stage(writes, job_control).await?;
    job_control.allow_write()?;
    Ok(commit)
}

/// Reads how much of `edits` is in the document.
async fn landed<X: Executor>(
    executor: &X,
    edits: &[X::Edit],
    job_control: &JobControl,
) -> Result<Vec<X::Edit>> {
    let found: Option<Vec<_>> = executor.measure(edits, job_control).await?.into_iter().collect();
    let found = found.ok_or_else(|| Failure::host("A changed place could not be found again."))?;
    Ok(found.into_iter().map(|found| found.landed).filter(|edit| !edit.is_empty()).collect())
}

async fn roll_back<X: Executor>(
    executor: &X,
    partial: Vec<X::Edit>,
    failure: Failure,
    job_control: &JobControl,
) -> Outcome<X::Edit> {
    let inverses: Vec<X::Edit> = partial.iter().rev().map(Edit::inverse).collect();
    if let Ok(commit) = stage(executor, &inverses, job_control).await {
        // Whether or not Office reports success, the document itself says what remains.
        commit.await.ok();
    }
    match landed(executor, &partial, job_control).await.unwrap_or(partial) {
        rest if rest.is_empty() => {
            Outcome::Untouched(failure.and("What had been written was taken back."))
        }
        rest => Outcome::Partial(rest, failure.and(PARTIAL)),
    }
}

/// The way back from what the document now holds to the start of some edits.
pub struct Reversal<E> {
    pub writes: Vec<E>,
    /// The writes that would overwrite a later edit.
    pub overwrites: Vec<Change>,
    /// Places that are gone, and so cannot be restored.
    pub missing: Vec<String>,
}

/// Plans the way back, and writes nothing. Undo passes the journal's edits, and redo passes their
/// inverses. Both then [`apply`] the writes.
pub async fn reversal<X: Executor>(
    executor: &X,
    edits: &[X::Edit],
    job_control: &JobControl,
) -> Result<Reversal<X::Edit>> {
    let mut reversal = Reversal { writes: Vec::new(), overwrites: Vec::new(), missing: Vec::new() };
    for (edit, found) in edits.iter().zip(executor.measure(edits, job_control).await?).rev() {
        match found {
            None => reversal.missing.push(edit.describe().place.label),
            Some(Found { landed, .. }) if landed.is_empty() => {}
            Some(Found { landed, .. }) => {
                let write = landed.inverse();
                if !landed.is_part_of(edit) {
                    reversal.overwrites.push(write.describe());
                }
                reversal.writes.push(write);
            }
        }
    }
    Ok(reversal)
}

#[cfg(test)]
mod tests;
