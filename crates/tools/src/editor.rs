//! A host's executor with its type of edit erased: the edits are JSON, as the journal keeps them.

use deskhand_base::changes::path::{self, Executor, Extent, Outcome, ReadBack, WayBack};
use deskhand_base::changes::{Edit, EditSet, JobControl, JsonSet, Keep, Later, LaterWrite};
use deskhand_base::limits::RESULT_LIMIT;
use deskhand_base::text::{Page, clip, count, list};
use deskhand_base::{Failure, Result};
use futures::future::LocalBoxFuture;

/// A sentence on a difference is cut at this length, and only so many are told.
const MAX_DIFFERENCE_CHARS: usize = 400;
const MAX_DIFFERENCES: usize = 10;

/// A [`ReadBack`], with all that is said of it.
pub struct Written {
    pub landed: JsonSet,
    pub unwritten: JsonSet,
    pub differences: Vec<String>,
    /// The remarks of the edits that landed.
    pub remarks: Vec<String>,
    /// What each of their places holds now, for the model.
    pub reports: Vec<String>,
}

pub type WriteOutcome = Outcome<Written, JsonSet>;

/// A write of ours that is in the document, and our own writes since.
pub struct Made {
    pub set: JsonSet,
    pub later: Vec<LaterWrite<JsonSet>>,
}

impl Made {
    fn open<E: Edit>(&self) -> Result<(EditSet<E>, Vec<Later<E>>)> {
        let mut later = Vec::new();
        for LaterWrite { set, goes_first } in &self.later {
            later.push(Later { set: set.open()?, goes_first: *goes_first });
        }
        Ok((self.set.open()?, later))
    }
}

type Pending<'a, T> = LocalBoxFuture<'a, Result<T>>;

/// [`Executor`] has what each method means.
pub trait Editor {
    fn apply(&self, planned: JsonSet, job_control: JobControl) -> LocalBoxFuture<'_, WriteOutcome>;

    fn reversal(
        &self,
        made: Made,
        keep: Keep,
        job_control: JobControl,
    ) -> Pending<'_, WayBack<JsonSet>>;

    fn follow(&self, made: Made, reference: String) -> Pending<'_, String>;

    /// The result and `known` are sets of which only the surroundings count.
    fn bookmark(&self, references: Vec<String>, known: JsonSet) -> Pending<'_, JsonSet>;

    fn recover(&self, written: JsonSet, job_control: JobControl) -> Pending<'_, Extent>;

    fn problems(&self, made: Made, job_control: JobControl) -> Pending<'_, Vec<String>>;
}

impl<X: Executor> Editor for X {
    fn apply(&self, planned: JsonSet, job_control: JobControl) -> LocalBoxFuture<'_, WriteOutcome> {
        Box::pin(async move {
            let planned = match planned.open() {
                Ok(planned) => planned,
                Err(failure) => return Outcome::Untouched(failure),
            };
            match path::apply(self, planned, &job_control).await {
                Outcome::Applied(read) => Outcome::Applied(read.into()),
                Outcome::Partial(read, failure) => Outcome::Partial(read.into(), failure),
                Outcome::Unverified(set, failure) => Outcome::Unverified(set.to_json(), failure),
                Outcome::Unknown(set, failure) => Outcome::Unknown(set.to_json(), failure),
                Outcome::Untouched(failure) => Outcome::Untouched(failure),
            }
        })
    }

    fn reversal(
        &self,
        made: Made,
        keep: Keep,
        job_control: JobControl,
    ) -> Pending<'_, WayBack<JsonSet>> {
        Box::pin(async move {
            let (made, later) = made.open()?;
            let WayBack { writes, collisions, missing, remarks } =
                Executor::reversal(self, &made, &later, keep, &job_control).await?;
            Ok(WayBack { writes: writes.to_json(), collisions, missing, remarks })
        })
    }

    fn follow(&self, made: Made, reference: String) -> Pending<'_, String> {
        Box::pin(async move {
            let (made, later) = made.open()?;
            Executor::follow(self, &made, &later, &reference).await
        })
    }

    fn bookmark(&self, references: Vec<String>, known: JsonSet) -> Pending<'_, JsonSet> {
        Box::pin(async move {
            let known = known.open::<X::Edit>()?.surroundings;
            let surroundings = Executor::bookmark(self, &references, known).await?;
            Ok(EditSet::<X::Edit>::landed(Vec::new(), surroundings).to_json())
        })
    }

    fn recover(&self, written: JsonSet, job_control: JobControl) -> Pending<'_, Extent> {
        Box::pin(async move { Executor::recover(self, &written.open()?, &job_control).await })
    }

    fn problems(&self, made: Made, job_control: JobControl) -> Pending<'_, Vec<String>> {
        Box::pin(async move {
            let (made, later) = made.open()?;
            Executor::problems(self, &made, &later, &job_control).await
        })
    }
}

impl<E: Edit> From<ReadBack<E>> for Written {
    fn from(ReadBack { landed, unwritten, surroundings, differences }: ReadBack<E>) -> Self {
        Self {
            differences: abridged(differences),
            remarks: landed.iter().flat_map(Edit::remarks).collect(),
            reports: landed.iter().map(Edit::report).collect(),
            unwritten: EditSet::planned(unwritten, surroundings.clone()).to_json(),
            landed: EditSet::landed(landed, surroundings).to_json(),
        }
    }
}

fn abridged(differences: Vec<String>) -> Vec<String> {
    let shown = differences.iter().take(MAX_DIFFERENCES);
    let mut shown: Vec<String> = shown.map(|text| clip(text, MAX_DIFFERENCE_CHARS)).collect();
    if differences.len() > MAX_DIFFERENCES {
        let more = count(differences.len() - MAX_DIFFERENCES, "more difference");
        shown.push(format!("And {more} from the plan."));
    }
    shown
}

/// The result for the model.
pub fn report(outcome: &WriteOutcome) -> Result<String> {
    let Written { unwritten, differences, reports, .. } = match outcome {
        Outcome::Applied(written) => written,
        Outcome::Unverified(_, failure) => {
            return Ok(format!(
                "Office accepted the change, but it could not be read back. {failure}"
            ));
        }
        Outcome::Untouched(failure) => return Err(failure.clone()),
        Outcome::Partial(_, failure) | Outcome::Unknown(_, failure) => {
            // The failure's own kind is dropped, because a partial write must not be tried again.
            return Err(Failure::host(&failure.message)
                .advise("Read it before you write again. The user is offered Undo."));
        }
    };
    let mut page = Page::new(RESULT_LIMIT);
    if !differences.is_empty() {
        page.push(&format!("The result differs from the plan. {}", differences.join(" ")));
    }
    if unwritten.is_empty() {
        let places = count(reports.len(), "place");
        page.push(&format!("Applied in {places}. Read back from the document:"));
    } else {
        let missed = list(unwritten.places.iter().map(|place| &place.label), 5);
        page.push(&format!(
            "Office left {} unchanged, without an error ({missed}). Only these changed, and now \
             hold:",
            count(unwritten.places.len(), "place")
        ));
    }
    let share = (page.room() / reports.len().max(1)).clamp(700, RESULT_LIMIT / 2);
    let rest = reports.len() - page.fill(reports.iter().map(|report| clip(report, share)));
    if rest == 0 {
        return Ok(page.finish(None));
    }
    let left_out = format!("{} changed too; read them to see how.", count(rest, "more place"));
    Ok(page.finish(Some(left_out)))
}
