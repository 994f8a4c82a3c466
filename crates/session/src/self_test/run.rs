//! Running one case or probe, by the path that a turn takes but with no card and no journal.

use std::rc::Rc;

use deskhand_agent::providers::Call;
use deskhand_base::changes::path::{Outcome, Reversal};
use deskhand_base::changes::{Direction, JobControl, UndoPromise};
use deskhand_base::text::{clip, list};
use deskhand_base::{Failure, FailureKind, Result};
use serde_json::Value;

use super::report::without_office_words;
use super::{Case, Finding, Probe, Saved, Setup, Suite, Use};
use crate::{AppliedEdit, Context, Host, Platform, Preparation, report};
use deskhand_office::Requirement;

pub struct Runner<'a> {
    pub host: &'a Host,
    pub suite: &'a Suite,
    pub platform: Rc<dyn Platform>,
    pub job_control: JobControl,
}

/// Why a case fails.
type Judged<T = ()> = Result<T, String>;

impl Runner<'_> {
    /// All that keeps the document from being blank.
    pub async fn contents(&self) -> Result<Vec<String>> {
        let found = (self.suite.contents)().await?;
        if !found.is_empty() {
            return Ok(found);
        }
        Ok((self.suite.saved_contents)(&Saved::read().await?)?
            .into_iter()
            .map(str::to_owned)
            .collect())
    }

    /// Gives what remains. The document says that, whatever Office says about the clearing.
    pub async fn tidy(&self) -> Result<Vec<String>> {
        for _ in 0..2 {
            (self.suite.clear)().await.ok();
            if (self.suite.contents)().await.is_ok_and(|found| found.is_empty()) {
                return Ok(Vec::new());
            }
        }
        (self.suite.contents)().await
    }

    /// Why a case cannot run in this Office.
    pub fn obstacle(&self, case: &Case) -> Option<Finding> {
        let missing = case.uses().filter(|Use(name, _)| self.host.tool(name).is_err());
        let mut missing = missing.filter_map(|Use(name, _)| {
            self.suite.tools.iter().find(|it| it.definition.name == name)
        });
        let not_offered = missing.next().map(|tool| {
            Finding::Skipped(format!(
                "{} is not offered here: it needs {}.",
                tool.definition.name, tool.needs
            ))
        });
        not_offered.or_else(|| unmet(case.needs))
    }

    pub async fn case(&self, case: &Case) -> Finding {
        self.judge(case).await.map_or_else(Finding::Failed, |()| Finding::Passed)
    }

    async fn judge(&self, case: &Case) -> Judged {
        // As a turn does, once, before its first call.
        let focus = at("Reading the document", (self.host.read)().await)?.focus;
        let context = &Context {
            focus,
            job_control: self.job_control.clone(),
            platform: self.platform.clone(),
        };
        for step in &case.setup {
            at("Setting up", self.go_on())?;
            let done = match step {
                Setup::Tool(call) => self.call(*call, context).await.map(drop),
                Setup::Code(set_up) => set_up().await,
            };
            at("Setting up", done)?;
        }
        let before = self.read(case, context, "Reading before").await?;
        let (result, made) = match (self.call(case.call, context).await, case.refusal) {
            (Err(failure), Some(words)) if failure.kind == FailureKind::Invalid => {
                holds(&failure.message, &[words])?;
                (failure.message, Vec::new())
            }
            (Ok((result, _)), Some(words)) => {
                return Err(differs(&format!("a refusal with “{words}”"), &result));
            }
            (outcome, _) => at(case.call.0, outcome)?,
        };
        let after = self.read(case, context, "Reading after").await?;
        holds(after.as_ref().unwrap_or(&result), case.expected)?;
        if made.is_empty() {
            return Ok(());
        }
        if before == after {
            return Err("The case reads nothing that the edit changed, so undo cannot be judged."
                .to_owned());
        }

        let edits = made.into_iter().map(|made| made.edit).collect();
        let undone = at("Undo", self.reverse(edits, Direction::Undo).await)?;
        is_back("Undo", before, self.read(case, context, "Reading after undo").await?)?;
        // As in the journal, redo starts from what undo read back.
        let edits = at(
            "Redo",
            self.host.editor.invert(&Vec::from_iter(undone.into_iter().map(|made| made.edit))),
        )?;
        at("Redo", self.reverse(edits, Direction::Redo).await)?;
        is_back("Redo", after, self.read(case, context, "Reading after redo").await?)
    }

    async fn read(&self, case: &Case, context: &Context, stage: &str) -> Judged<Option<String>> {
        let Some(reader) = case.reader else { return Ok(None) };
        at(stage, self.call(reader, context).await).map(|(result, _)| Some(result))
    }

    fn go_on(&self) -> Result<()> {
        self.job_control.allow_write()
    }

    /// The tool's result, and those of its edits that can be undone.
    async fn call(
        &self,
        Use(name, arguments): Use,
        context: &Context,
    ) -> Result<(String, Vec<AppliedEdit>)> {
        self.go_on()?;
        let call =
            Call { name: name.to_owned(), arguments: arguments.to_owned(), ..Call::default() };
        match self.host.tool(name)?.prepare(call, context.clone()).await? {
            Preparation::Finished(result) | Preparation::Shown(result, _) => {
                Ok((result, Vec::new()))
            }
            Preparation::Planned { proposal, edits, .. } => {
                let (result, made) = self.apply(edits).await?;
                Ok((
                    result,
                    if proposal.undo == UndoPromise::Impossible { Vec::new() } else { made },
                ))
            }
            Preparation::Job(job) => {
                self.go_on()?;
                Ok((job.run.await?, Vec::new()))
            }
            Preparation::Questions(_) => Err(Failure::invalid("A case cannot ask questions.")),
        }
    }

    async fn apply(&self, edits: Vec<Value>) -> Result<(String, Vec<AppliedEdit>)> {
        let planned = edits.len();
        let outcome = self.host.editor.apply(edits, self.job_control.clone()).await;
        let result = report(&outcome, planned)?;
        match outcome {
            Outcome::Applied(made) if made.len() == planned => Ok((result, made)),
            _ => Err(Failure::host(result)),
        }
    }

    async fn reverse(&self, edits: Vec<Value>, direction: Direction) -> Result<Vec<AppliedEdit>> {
        let Reversal { writes, overwrites, missing } =
            self.host.editor.reversal(edits, direction, self.job_control.clone()).await?;
        if !missing.is_empty() {
            return Err(Failure::host(format!("{} cannot be found any more.", list(missing, 5))));
        }
        if !overwrites.is_empty() {
            return Err(Failure::host("It would ask about a later edit, although there was none."));
        }
        self.apply(writes).await.map(|(_, made)| made)
    }
}

impl Probe {
    /// Why it cannot run in this Office.
    pub fn obstacle(&self) -> Option<Finding> {
        unmet(self.needs)
    }

    /// An error is an observation like any other.
    pub async fn run(&self) -> Finding {
        self.finding(
            (self.observe)().await.unwrap_or_else(|failure| without_office_words(&failure.message)),
        )
    }

    pub fn finding(&self, observed: String) -> Finding {
        Finding::Observed { observed, assumed: self.assumed, by_hand: self.by_hand }
    }
}

fn unmet(needs: Option<Requirement>) -> Option<Finding> {
    needs
        .filter(|needs| !needs.is_met())
        .map(|needs| Finding::Skipped(format!("It needs {needs}.")))
}

fn at<T>(stage: &str, outcome: Result<T>) -> Judged<T> {
    outcome.map_err(|failure| {
        format!("{stage}: {}", clip(&without_office_words(&failure.message), 400))
    })
}

fn differs(expected: &str, seen: &str) -> String {
    format!("Expected {expected}. Seen: “{}”", clip(seen, 600))
}

fn holds(seen: &str, expected: &[&str]) -> Judged {
    expected
        .iter()
        .find(|words| !seen.contains(**words))
        .map_or(Ok(()), |words| Err(differs(&format!("“{words}”"), seen)))
}

fn is_back(stage: &str, expected: Option<String>, seen: Option<String>) -> Judged {
    if expected == seen {
        return Ok(());
    }
    let expected = format!("“{}”", clip(&expected.unwrap_or_default(), 600));
    Err(format!("{stage}: {}", differs(&expected, &seen.unwrap_or_default())))
}

#[test]
fn a_failure_gives_what_was_expected_and_what_was_seen() {
    assert_eq!(holds("a b", &["a", "b"]), Ok(()));
    assert_eq!(holds("a b", &["a", "c"]).unwrap_err(), "Expected “c”. Seen: “a b”");
    assert_eq!(is_back("Undo", Some("a".into()), Some("a".into())), Ok(()));
    assert_eq!(
        is_back("Undo", Some("a".into()), Some("a ".into())).unwrap_err(),
        "Undo: Expected “a”. Seen: “a ”"
    );
}
