//! Judging one case or probe. A case runs in a scratch chat, so its calls, its journal, its undo and
//! its redo are those of a real turn. Only the cards are missing.

use std::rc::Rc;

use deskhand_agent::providers::Call;
use deskhand_agent::{CallStatus, Prepared};
use deskhand_base::changes::{Direction, EntryId, JobControl, Keep, TurnId};
use deskhand_base::text::clip;
use deskhand_base::{Failure, FailureKind, Result};
use deskhand_office::Requirement;
use deskhand_tools::self_test::{Case, Probe, SavedFile, Setup, Suite, ToolCall};
use deskhand_tools::{DocumentState, Tool};

use super::Finding;
use crate::Chat;
use crate::chat::{ActiveCall, Doubt, not_found};
use crate::session::Services;

const MAX_FAILURE_LENGTH: usize = 400;
const MAX_QUOTE_LENGTH: usize = 600;

pub(super) struct Runner {
    pub services: Rc<Services>,
    pub suite: Suite,
    pub job_control: JobControl,
    /// All of the host's tools, offered here or not, so that a skipped case can say what it lacks.
    all_tools: Vec<Tool>,
}

/// The error says why a case fails.
type Judged<T = ()> = Result<T, String>;

struct Called {
    result: String,
    /// The call's entry, if it made edits that can be undone.
    undoable: Option<EntryId>,
}

impl Runner {
    pub fn new(chat: &Chat) -> Self {
        Self {
            services: chat.services.clone(),
            suite: chat.host().self_test(),
            job_control: chat.activity.job_control(),
            all_tools: chat.host().tools(),
        }
    }

    fn office(&self) -> &deskhand_office::Office {
        self.services.host.office()
    }

    /// All that keeps the document from being blank.
    pub async fn contents(&self) -> Result<Vec<String>> {
        let found = self.suite.document.contents().await?;
        if !found.is_empty() {
            return Ok(found);
        }
        let file = SavedFile::read(self.office()).await?;
        Ok(self.suite.document.saved_contents(&file)?.into_iter().map(str::to_owned).collect())
    }

    /// Clears the document, and gives what remains. The document itself says that, whatever Office
    /// says about the clearing.
    pub async fn tidy(&self) -> Result<Vec<String>> {
        let document = &self.suite.document;
        for _ in 0..2 {
            document.clear().await.ok();
            if document.contents().await.is_ok_and(|found| found.is_empty()) {
                return Ok(Vec::new());
            }
        }
        document.contents().await
    }

    /// Why a case cannot run in this Office.
    pub fn why_skip(&self, case: &Case) -> Option<Finding> {
        for ToolCall { tool: name, .. } in case.calls() {
            if let Some(Tool { needs, .. }) =
                self.all_tools.iter().find(|tool| tool.definition.name == name)
                && !self.office().supports(*needs)
            {
                return Some(Finding::Skipped(format!(
                    "{name} is not offered here: it needs {needs}."
                )));
            }
        }
        self.unmet(case.needs)
    }

    pub fn unmet(&self, needs: Option<Requirement>) -> Option<Finding> {
        let needs = needs.filter(|needs| !self.office().supports(*needs))?;
        Some(Finding::Skipped(format!("It needs {needs}.")))
    }

    pub async fn case(&self, case: &Case) -> Finding {
        match self.judge(case).await {
            Ok(()) => Finding::Passed,
            Err(why) => Finding::Failed(why),
        }
    }

    async fn judge(&self, case: &Case) -> Judged {
        // The chat has no turn, so it is never saved, and nothing shows it.
        let chat = &Chat::open(self.services.clone(), None, None);
        chat.activity.share_job_control(self.job_control.clone());
        chat.focus.replace(at("Reading the document", self.look(chat).await)?.focus);
        for step in &case.setup {
            at("Setting up", self.set_up(chat, step).await)?;
        }
        let before = self.read(chat, case, "Reading before").await?;
        let Called { result, undoable } = match (self.call(chat, case.call).await, case.refusal) {
            (Err(failure), Some(words)) if failure.kind == FailureKind::Invalid => {
                holds(&failure.message, &[words])?;
                Called { result: failure.message, undoable: None }
            }
            (Ok(called), Some(words)) => {
                return Err(differs(&format!("a refusal with “{words}”"), &called.result));
            }
            (outcome, _) => at(case.call.tool, outcome)?,
        };
        let after = self.read(chat, case, "Reading after").await?;
        holds(after.as_ref().unwrap_or(&result), case.expected)?;
        let Some(entry) = undoable else { return Ok(()) };
        if before == after {
            let why = "The case reads nothing that the edit changed, so undo cannot be judged.";
            return Err(why.to_owned());
        }

        at("Undo", chat.reverse_entry(entry, Direction::Undo, refuse).await)?;
        is_back("Undo", before, self.read(chat, case, "Reading after undo").await?)?;
        at("Redo", chat.reverse_entry(entry, Direction::Redo, refuse).await)?;
        is_back("Redo", after, self.read(chat, case, "Reading after redo").await?)
    }

    async fn set_up(&self, chat: &Rc<Chat>, step: &Setup) -> Result<()> {
        self.job_control.allow_write()?;
        match step {
            Setup::Tool(call) => self.call(chat, *call).await.map(drop),
            // Such code is to the host as a user is, so the host has to see the document again.
            Setup::Code(set_up) => {
                set_up().await?;
                self.look(chat).await.map(drop)
            }
        }
    }

    async fn look(&self, chat: &Chat) -> Result<DocumentState> {
        chat.host().read(self.services.ports.clock.today()).await
    }

    async fn read(&self, chat: &Rc<Chat>, case: &Case, stage: &str) -> Judged<Option<String>> {
        let Some(reader) = case.reader else { return Ok(None) };
        Ok(Some(at(stage, self.call(chat, reader).await)?.result))
    }

    async fn call(
        &self,
        chat: &Rc<Chat>,
        ToolCall { tool, arguments }: ToolCall,
    ) -> Result<Called> {
        self.job_control.allow_write()?;
        let call =
            Call { name: tool.to_owned(), arguments: arguments.to_owned(), ..Call::default() };
        self.services.replies.update(|count| count + 1);
        let mut call =
            ActiveCall::new(chat.clone(), TurnId(0), call, self.services.ports.platform.device());
        match call.prepare().await? {
            Prepared::Finished(result) | Prepared::Shown(result, _) => {
                return Ok(Called { result, undoable: None });
            }
            Prepared::Questions => return Err(Failure::invalid("A case cannot ask questions.")),
            Prepared::Planned(_) => self.job_control.allow_write()?,
        }
        let applied = call.apply().await?;
        if !applied.is_verified {
            return Err(Failure::host(applied.result));
        }
        let entry = call.entry();
        call.end(CallStatus::Done, String::new());
        Ok(Called { result: applied.result, undoable: entry.filter(|entry| chat.can_undo(*entry)) })
    }
}

/// Nobody else edits the document during a case, so any doubt of undo or redo is a fault.
async fn refuse(Doubt { missing, .. }: Doubt) -> Result<Keep> {
    if missing.is_empty() {
        Err(Failure::host("It would ask about a later edit, although there was none."))
    } else {
        Err(Failure::host(not_found(&missing)))
    }
}

/// An error is an observation like any other.
pub(super) async fn probe(probe: &Probe) -> Finding {
    observed(probe, (probe.observe)().await.unwrap_or_else(|failure| failure.message))
}

pub(super) fn observed(probe: &Probe, observed: String) -> Finding {
    Finding::Observed { observed, assumed: probe.assumed, by_hand: probe.by_hand }
}

fn at<T>(stage: &str, outcome: Result<T>) -> Judged<T> {
    outcome.map_err(|failure| format!("{stage}: {}", clip(&failure.message, MAX_FAILURE_LENGTH)))
}

fn differs(expected: &str, seen: &str) -> String {
    format!("Expected {expected}. Seen: “{}”", clip(seen, MAX_QUOTE_LENGTH))
}

fn holds(seen: &str, expected: &[&str]) -> Judged {
    match expected.iter().find(|words| !seen.contains(**words)) {
        Some(words) => Err(differs(&format!("“{words}”"), seen)),
        None => Ok(()),
    }
}

fn is_back(stage: &str, expected: Option<String>, seen: Option<String>) -> Judged {
    if expected == seen {
        return Ok(());
    }
    let expected = format!("“{}”", clip(&expected.unwrap_or_default(), MAX_QUOTE_LENGTH));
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
