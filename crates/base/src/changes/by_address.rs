//! An executor for a host that knows its places by their addresses.

use std::future::ready;

use super::path::{self, Commit, Executor, ReadBack, Staged, changed_meanwhile};
use super::{Change, Edit, EditSet, JobControl, Keep, Later};
use crate::{Failure, Result};

/// What the document holds at the place of an edit.
pub struct Found<E, T> {
    /// For an edit from `a` to `b` at a place that holds `x`, the edit from `a` to `x`.
    pub landed: E,
    pub target: T,
}

pub struct Reversal<E> {
    pub writes: Vec<E>,
    pub overwrites: Vec<Change>,
    pub missing: Vec<String>,
}

pub trait Measure {
    type Edit: Edit;
    type Target;

    #[expect(clippy::type_complexity, reason = "an alias would only hide which type is which")]
    fn measure(
        &self,
        edits: &[Self::Edit],
        job_control: &JobControl,
    ) -> impl Future<Output = Result<Vec<Option<Found<Self::Edit, Self::Target>>>>>;

    fn stage(
        &self,
        writes: Vec<(Self::Edit, Self::Target)>,
        job_control: &JobControl,
    ) -> impl Future<Output = Result<Commit>>;

    fn further_problems(&self, _edits: &[Self::Edit]) -> impl Future<Output = Result<Vec<String>>> {
        ready(Ok(Vec::new()))
    }

    fn review_undo(
        &self,
        _edits: &[Self::Edit],
        _undo: &mut Reversal<Self::Edit>,
    ) -> impl Future<Output = Result<()>> {
        ready(Ok(()))
    }
}

impl<X: Measure> Executor for X {
    type Edit = X::Edit;

    async fn stage(&self, set: EditSet<X::Edit>, job: &JobControl) -> Result<Staged<X::Edit>> {
        let mut writes = Vec::new();
        let mut changed = Vec::new();
        for (edit, found) in set.edits.iter().zip(self.measure(&set.edits, job).await?) {
            match found {
                Some(found) if found.landed.is_empty() => writes.push((edit.clone(), found.target)),
                _ => changed.push(edit.place().label),
            }
        }
        if !changed.is_empty() {
            return Err(changed_meanwhile(changed));
        }
        Ok(Staged { set, commit: Measure::stage(self, writes, job).await? })
    }

    async fn read_back(
        &self,
        set: &EditSet<X::Edit>,
        job: &JobControl,
    ) -> Result<ReadBack<X::Edit>> {
        let mut landed = Vec::new();
        let mut unwritten = Vec::new();
        for (edit, found) in set.edits.iter().zip(self.measure(&set.edits, job).await?) {
            match found {
                None => return Err(Failure::host("A changed place could not be found again.")),
                Some(found) if found.landed.is_empty() => unwritten.push(edit.clone()),
                Some(found) => landed.push(found.landed),
            }
        }
        Ok(ReadBack { landed, unwritten, surroundings: None, differences: Vec::new() })
    }

    async fn reversal(
        &self,
        made: &EditSet<X::Edit>,
        later: &[Later<X::Edit>],
        keep: Keep,
        job: &JobControl,
    ) -> Result<path::Reversal<X::Edit>> {
        let mut back = Reversal { writes: Vec::new(), overwrites: Vec::new(), missing: Vec::new() };
        let edits = if later.iter().any(|later| later.goes_first) { &[] } else { &made.edits[..] };
        for (edit, found) in edits.iter().zip(self.measure(edits, job).await?).rev() {
            match found {
                None => back.missing.push(edit.place().label),
                Some(Found { landed, .. }) if landed.is_empty() => {}
                Some(Found { landed, .. }) => {
                    let collides = !landed.is_part_of(edit);
                    if collides {
                        back.overwrites.push(landed.inverse().describe());
                    }
                    if !collides || keep == Keep::Ours {
                        back.writes.push(landed.inverse());
                    }
                }
            }
        }
        self.review_undo(edits, &mut back).await?;
        Ok(path::Reversal {
            writes: EditSet::planned(back.writes, None),
            collisions: back.overwrites,
            missing: back.missing,
            remarks: Vec::new(),
        })
    }

    async fn follow(&self, _: &EditSet<X::Edit>, _: &[Later<X::Edit>], to: &str) -> Result<String> {
        Ok(to.to_owned())
    }

    async fn problems(
        &self,
        made: &EditSet<X::Edit>,
        _: &[Later<X::Edit>],
        job: &JobControl,
    ) -> Result<Vec<String>> {
        let further = self.further_problems(&made.edits).await?;
        // Edits that were read back without a problem need no second look.
        let suspects: Vec<X::Edit> =
            made.edits.iter().filter(|edit| !edit.problems().is_empty()).cloned().collect();
        if suspects.is_empty() {
            return Ok(further);
        }
        let found = self.measure(&suspects, job).await?;
        let remaining = found.iter().flatten().flat_map(|found| found.landed.problems());
        Ok(remaining.chain(further).collect())
    }
}
