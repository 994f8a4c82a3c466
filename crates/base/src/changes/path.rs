//! Applying edits safely to a document that others can change, through batches that are not atomic.
//!
//! Apply, rollback, undo and redo all take this one path: find the places, write, and read back.

use futures::future::LocalBoxFuture;

use super::{Change, Edit, EditSet, JobControl, Keep, Later};
use crate::text::list;
use crate::{Failure, FailureKind, Result};

const PARTIAL: &str = "Part of the change is in the document.";
const NOTHING: &str = "Nothing was written.";

/// A future that queues and sends the writes when it is awaited, and not before.
pub type Commit = LocalBoxFuture<'static, Result<()>>;

/// A write that is ready to be sent.
pub struct Staged<E: Edit> {
    /// The edits at the addresses that their places have at present, with the present surroundings.
    pub set: EditSet<E>,
    pub commit: Commit,
}

/// The document after a write, compared with the plan.
pub struct ReadBack<E: Edit> {
    /// The edits from what was there to what is there now, with whatever Office changed besides.
    /// None of them is empty.
    pub landed: Vec<E>,
    /// The edits from what is there now to what was planned, where Office has not made them.
    pub unwritten: Vec<E>,
    pub surroundings: Option<E::Surroundings>,
    /// A sentence for each way in which what landed is not what was planned.
    pub differences: Vec<String>,
}

/// The way back from a write, for the document as it is now. `S` is a set of edits.
pub struct WayBack<S> {
    pub writes: S,
    /// What somebody else changed too: from their version to what [`Keep::Ours`] puts there.
    pub collisions: Vec<Change>,
    /// The places that are gone, or that cannot be told from others.
    pub missing: Vec<String>,
    /// A sentence for each thing that these writes cannot bring back.
    pub remarks: Vec<String>,
}

pub type Reversal<E> = WayBack<EditSet<E>>;

/// How much of a write is in the document.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    Nothing,
    Part,
    All,
}

/// What a host provides so that its edits can be applied, rolled back, undone and redone.
pub trait Executor {
    type Edit: Edit;

    /// Finds each place again by its content, and does the reading that the writes need. It refuses
    /// with [`changed_meanwhile`] if a place has changed, is gone or is unclear. A commit of several
    /// batches asks `job_control` before each.
    fn stage(
        &self,
        planned: EditSet<Self::Edit>,
        job_control: &JobControl,
    ) -> impl Future<Output = Result<Staged<Self::Edit>>>;

    /// Reads what has become of a staged set, also after a write that failed or was stopped.
    fn read_back(
        &self,
        written: &EditSet<Self::Edit>,
        job_control: &JobControl,
    ) -> impl Future<Output = Result<ReadBack<Self::Edit>>>;

    /// Plans to take `made` back, as a merge of its before, its after and what is there now. It
    /// writes nothing, and skips what is back already. To redo is to take an undo back.
    fn reversal(
        &self,
        made: &EditSet<Self::Edit>,
        later: &[Later<Self::Edit>],
        keep: Keep,
        job_control: &JobControl,
    ) -> impl Future<Output = Result<Reversal<Self::Edit>>>;

    /// The present reference of the place that had `reference` once `made` was written.
    fn follow(
        &self,
        made: &EditSet<Self::Edit>,
        later: &[Later<Self::Edit>],
        reference: &str,
    ) -> impl Future<Output = Result<String>>;

    /// The surroundings from which [`Self::follow`] can find the places that a reply has just named.
    /// `known` are those of the turn's last write, which may do.
    fn bookmark(
        &self,
        _references: &[String],
        known: Option<<Self::Edit as Edit>::Surroundings>,
    ) -> impl Future<Output = Result<Option<<Self::Edit as Edit>::Surroundings>>> {
        async { Ok(known) }
    }

    /// Finds out what came of a write during which the pane was closed. It may take away our own
    /// temporary things.
    fn recover(
        &self,
        written: &EditSet<Self::Edit>,
        job_control: &JobControl,
    ) -> impl Future<Output = Result<Extent>> {
        extent(self, written, job_control)
    }

    /// Reads the problems that `made` brought, and that remain.
    fn problems(
        &self,
        made: &EditSet<Self::Edit>,
        later: &[Later<Self::Edit>],
        job_control: &JobControl,
    ) -> impl Future<Output = Result<Vec<String>>>;
}

/// The refusal to write, because the places with these labels are no longer as they were planned.
pub fn changed_meanwhile(labels: Vec<String>) -> Failure {
    let message = format!("{} changed in the meantime.", list(labels, 5));
    let advice =
        "Someone edited it after your call was planned. Read it again, and respect their edit.";
    Failure::new(FailureKind::Conflict, message).advise(advice)
}

/// Nothing of a write is there if nothing can be taken back, and all if nothing can be added.
pub async fn extent<X: Executor + ?Sized>(
    executor: &X,
    written: &EditSet<X::Edit>,
    job_control: &JobControl,
) -> Result<Extent> {
    for (set, extent) in [(written.clone(), Extent::Nothing), (written.inverse(), Extent::All)] {
        let back = executor.reversal(&set, &[], Keep::Theirs, job_control).await?;
        if back.writes.edits.is_empty() && back.collisions.is_empty() && back.missing.is_empty() {
            return Ok(extent);
        }
    }
    Ok(Extent::Part)
}

/// What came of a write. `R` is what was read back, and `S` a set of edits.
pub enum Outcome<R, S> {
    /// Office took every batch.
    Applied(R),
    /// The write failed or was stopped, and some of it is in the document.
    Partial(R, Failure),
    /// Office took every batch, but the result could not be read back.
    Unverified(S, Failure),
    /// The write failed, and what it left could not be read.
    Unknown(S, Failure),
    /// The document is as it was.
    Untouched(Failure),
}

/// Writes the edits if their places are still as planned, and reads them back. After a failure it
/// rolls back what landed, unless the job was halted.
pub async fn apply<X: Executor>(
    executor: &X,
    planned: EditSet<X::Edit>,
    job_control: &JobControl,
) -> Outcome<ReadBack<X::Edit>, EditSet<X::Edit>> {
    let Staged { set, commit } = match stage(executor, planned, job_control).await {
        Ok(staged) => staged,
        Err(failure) => return Outcome::Untouched(failure.and(NOTHING)),
    };
    match (commit.await, read_back(executor, &set, job_control).await) {
        (Ok(()), Ok(read)) if read.landed.is_empty() => Outcome::Untouched(Failure::host(
            "Office accepted the change, but the document is as it was.",
        )),
        (Ok(()), Ok(read)) => Outcome::Applied(read),
        (Ok(()), Err(failure)) => Outcome::Unverified(set, failure),
        (Err(failure), Ok(read)) if read.landed.is_empty() => {
            Outcome::Untouched(failure.and(NOTHING))
        }
        (Err(failure), Ok(read)) if job_control.is_halted() => {
            Outcome::Partial(read, failure.and(PARTIAL))
        }
        (Err(failure), Ok(read)) => roll_back(executor, set, read, failure, job_control).await,
        (Err(failure), Err(_)) => unknown(set, failure),
    }
}

fn unknown<R, S>(set: S, failure: Failure) -> Outcome<R, S> {
    Outcome::Unknown(set, failure.and("How much was written is unknown."))
}

async fn stage<X: Executor>(
    executor: &X,
    planned: EditSet<X::Edit>,
    job_control: &JobControl,
) -> Result<Staged<X::Edit>> {
    let staged = executor.stage(planned, job_control).await?;
    job_control.allow_write()?;
    Ok(staged)
}

/// The receipt depends on this read, so it gets a second try.
async fn read_back<X: Executor>(
    executor: &X,
    written: &EditSet<X::Edit>,
    job_control: &JobControl,
) -> Result<ReadBack<X::Edit>> {
    match executor.read_back(written, job_control).await {
        Err(_) => executor.read_back(written, job_control).await,
        read => read,
    }
}

async fn roll_back<X: Executor>(
    executor: &X,
    written: EditSet<X::Edit>,
    read: ReadBack<X::Edit>,
    failure: Failure,
    job_control: &JobControl,
) -> Outcome<ReadBack<X::Edit>, EditSet<X::Edit>> {
    let inverse = EditSet::landed(read.landed.clone(), read.surroundings.clone()).inverse();
    let Ok(staged) = stage(executor, inverse, job_control).await else {
        return Outcome::Partial(read, failure.and(PARTIAL));
    };
    // Whether or not Office reports success, the document itself says what remains.
    staged.commit.await.ok();
    match read_back(executor, &written, job_control).await {
        Ok(rest) if rest.landed.is_empty() => {
            Outcome::Untouched(failure.and("What had been written was taken back."))
        }
        Ok(rest) => Outcome::Partial(rest, failure.and(PARTIAL)),
        Err(_) => unknown(written, failure),
    }
}

#[cfg(test)]
mod tests;
