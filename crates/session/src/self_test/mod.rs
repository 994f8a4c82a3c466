//! *Check this Office*: runs a host's cases and probes in a blank document, and reports on them.
//!
//! It keeps the open chat busy, so no turn runs beside it and the chat's Stop ends it.

mod report;
mod run;

use std::rc::Rc;

use deskhand_base::text::list;
use deskhand_office::Office;
use deskhand_tools::self_test::Probe;

pub use self::report::{Finding, Report, Row};
use self::run::Runner;
use crate::ports::before;
use crate::{Chat, ChatEvent};

/// How long one case may take.
const PATIENCE_MS: f64 = 120_000.0;
/// How long Office still gets to answer after Stop.
const PATIENCE_AFTER_STOP_MS: f64 = 10_000.0;
const TICK_MS: f64 = 250.0;
const SILENT: &str = "Office did not respond.";
const DISCARD: &str = "Close this file without saving.";

#[derive(Clone, Default, PartialEq)]
pub enum SelfTest {
    #[default]
    NotRun,
    Refused(String),
    Running {
        report: Report,
        /// How many rows the report will have.
        rows: usize,
    },
    Ended {
        report: Report,
        /// Whether the document is known to be blank again.
        is_blank: bool,
    },
}

impl SelfTest {
    pub fn report(&self) -> Option<&Report> {
        match self {
            Self::Running { report, .. } | Self::Ended { report, .. } => Some(report),
            Self::NotRun | Self::Refused(_) => None,
        }
    }
}

/// What only the pane can add to the report.
#[derive(Default)]
pub struct PaneChecks {
    pub user_agent: String,
    pub probes: Vec<Probe>,
}

/// Why a run ends early.
enum Cut {
    Stopped,
    /// The document may not be blank.
    Unsafe(String),
}

impl Chat {
    /// Starts the self-test, unless the chat is busy. Its state comes as events.
    pub fn start_self_test(self: Rc<Self>, pane: PaneChecks) {
        if !self.activity.try_begin(None) {
            return;
        }
        self.show_self_test(SelfTest::Running { report: Report::default(), rows: 0 });
        self.services.ports.platform.clone().spawn(Box::pin(async move {
            let office = self.host().office();
            office.withhold_error_messages(true);
            let ended = self.run_self_test(pane).await.unwrap_or_else(SelfTest::Refused);
            office.withhold_error_messages(false);
            self.show_self_test(ended);
            self.activity.end();
        }));
    }

    fn show_self_test(&self, state: SelfTest) {
        self.listener.emit(ChatEvent::SelfTestChanged(state));
    }

    async fn run_self_test(&self, pane: PaneChecks) -> Result<SelfTest, String> {
        if self.services.write_lock.try_lock().is_none() {
            return Err("Office has not yet answered the last change. Try again soon.".to_owned());
        }
        let mut runner = Runner::new(self);
        runner.suite.probes.extend(pane.probes);
        let found = runner.patiently(runner.contents()).await.ok_or(SILENT)?;
        let found = found.map_err(|failure| {
            format!("There is no telling whether this file is blank. {failure}")
        })?;
        if !found.is_empty() {
            let found = list(found, 9);
            return Err(format!(
                "This file is not blank: it has {found}. \
                 Open a new, blank file and run the check there."
            ));
        }

        let about = about(self.host().info().name, self.host().office(), &pane.user_agent);
        let mut report = Report { about, ..Report::default() };
        let outcome = self.run_suite(&runner, &mut report).await;
        let is_blank = !matches!(outcome, Err(Cut::Unsafe(_)));
        report.ending = match outcome {
            Ok(()) => "The file is blank again.".to_owned(),
            Err(Cut::Stopped) => "Stopped before the end. The file is blank again.".to_owned(),
            Err(Cut::Unsafe(why)) => format!("Ended early. {why}"),
        };
        Ok(SelfTest::Ended { report, is_blank })
    }

    async fn run_suite(&self, runner: &Runner, report: &mut Report) -> Result<(), Cut> {
        let suite = &runner.suite;
        let rows = suite.cases.len() + suite.probes.len();
        for case in &suite.cases {
            self.show_self_test(SelfTest::Running { report: report.clone(), rows });
            let note = |finding| report.cases.push(Row { name: case.name, finding });
            let if_silent = Finding::Failed(SILENT.to_owned());
            runner.step(runner.why_skip(case), runner.case(case), if_silent, note).await?;
        }
        for probe in &suite.probes {
            self.show_self_test(SelfTest::Running { report: report.clone(), rows });
            let note = |finding| report.probes.push(Row { name: probe.name, finding });
            let if_silent = run::observed(probe, SILENT.to_owned());
            runner.step(runner.unmet(probe.needs), run::probe(probe), if_silent, note).await?;
        }
        Ok(())
    }
}

fn about(application: &str, office: &Office, user_agent: &str) -> Vec<String> {
    let environment = office.environment();
    let or_unknown = |value: Option<String>| value.unwrap_or_else(|| "unknown".to_owned());
    let display = or_unknown(environment.display_language);
    let content = or_unknown(environment.content_language);
    vec![
        format!("Deskhand {} in {application}", env!("CARGO_PKG_VERSION")),
        format!("Platform: {}", or_unknown(environment.platform)),
        format!("Office version: {}", or_unknown(environment.version)),
        format!("Requirement sets: {}", office.requirement_sets().join(", ")),
        format!("Locale: {display} (display), {content} (content)"),
        format!("Web view: {user_agent}"),
    ]
}

impl Runner {
    /// Runs one case or probe, from a blank document to a blank document.
    async fn step(
        &self,
        skipped: Option<Finding>,
        work: impl Future<Output = Finding>,
        if_silent: Finding,
        note: impl FnOnce(Finding),
    ) -> Result<(), Cut> {
        if self.job_control.is_halted() {
            return Err(Cut::Stopped);
        }
        if let Some(skipped) = skipped {
            note(skipped);
            return Ok(());
        }
        self.require_blank().await?;
        let finding = self.patiently(work).await;
        let has_answered = finding.is_some();
        let is_stopped = self.job_control.is_halted();
        if !is_stopped {
            note(finding.unwrap_or(if_silent));
        }
        // Whatever waits behind an unanswered batch could run much later, over the user's own work.
        // So the case's write sends no further batch, and the document is not cleared.
        let remains = if has_answered {
            self.patiently(self.tidy()).await
        } else {
            self.job_control.halt();
            None
        };
        let why = match remains {
            Some(Ok(found)) if found.is_empty() && is_stopped => return Err(Cut::Stopped),
            Some(Ok(found)) if found.is_empty() => return Ok(()),
            Some(Ok(found)) => format!("The check could not remove {}.", list(found, 9)),
            Some(Err(_)) => "Office did not tell whether the check's text is gone.".to_owned(),
            None => format!("{SILENT} The check's text may remain, or appear later."),
        };
        Err(Cut::Unsafe(format!("{why} {DISCARD}")))
    }

    /// Anything in the document between two cases is the user's or a co-author's, and must not be
    /// cleared.
    async fn require_blank(&self) -> Result<(), Cut> {
        let why = match self.patiently(self.suite.document.contents()).await {
            Some(Ok(found)) if found.is_empty() => return Ok(()),
            Some(Ok(found)) => format!("The file was edited, and has {}.", list(found, 9)),
            _ => "Office did not tell whether the file is still blank.".to_owned(),
        };
        Err(Cut::Unsafe(why))
    }

    /// `None` if Office takes too long. Stop only shortens the wait, because a batch that is under
    /// way must end before it can be cleared.
    async fn patiently<T>(&self, work: impl Future<Output = T>) -> Option<T> {
        let clock = &self.services.ports.clock;
        let limit = async {
            let end = clock.now() + PATIENCE_MS;
            while clock.now() < end && !self.job_control.is_halted() {
                clock.sleep(TICK_MS).await;
            }
            clock.sleep((end - clock.now()).clamp(0.0, PATIENCE_AFTER_STOP_MS)).await;
        };
        before(limit, work).await
    }
}
