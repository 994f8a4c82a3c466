//! Drives *Check this Office*. It holds the chat's turn to work, so no turn runs beside it, and the chat's Stop ends it.

mod pane;

use std::rc::Rc;

use deskhand_base::changes::TurnId;
use deskhand_base::text::list;
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::Chat;
use super::changes::WRITING;
use super::platform::Browser;
use crate::browser::clock;
use deskhand_office;
use deskhand_tools::self_test::{Finding, Report, Row, Runner};

/// In milliseconds: how long one case may take, and how long Office still gets to answer after Stop.
const PATIENCE: f64 = 120_000.0;
const PATIENCE_AFTER_STOP: f64 = 10_000.0;
const SILENT: &str = "Office did not respond.";
const DISCARD: &str = "Close this file without saving.";

#[derive(Clone, Default, PartialEq)]
pub enum Check {
    #[default]
    NotRun,
    Refused(String),
    /// With how many rows the report will have.
    Running(Report, usize),
    /// With whether the document is known to be blank.
    Ended(Report, bool),
}

impl Check {
    pub fn report(&self) -> Option<&Report> {
        if let Self::Running(report, _) | Self::Ended(report, _) = self {
            Some(report)
        } else {
            None
        }
    }

    /// For a bug report, once it has ended.
    pub fn text(&self) -> Option<String> {
        if let Self::Ended(report, _) = self {
            Some(report.text(&office::document_address()))
        } else {
            None
        }
    }
}

/// Why a run ends early.
enum Cut {
    Stopped,
    /// The document may not be blank.
    Unsafe(String),
}

impl Chat {
    pub fn start_check(self: Rc<Self>) {
        if self.is_busy.get_untracked() {
            return;
        }
        self.is_busy.set(true);
        self.job_control.take();
        self.check.set(Check::Running(Report::default(), 0));
        spawn_local(async move {
            self.check.set(self.run_check().await.unwrap_or_else(Check::Refused));
            self.is_busy.set(false);
        });
    }

    async fn run_check(self: &Rc<Self>) -> Result<Check, String> {
        let _only_writer = WRITING
            .try_lock()
            .ok_or("Office has not yet answered the last change. Try again soon.")?;
        let (suite, job_control) = ((self.host.check)(), self.job_control.borrow().clone());
        // It belongs to no turn, and no case asks for anything that would show under one.
        let platform = Rc::new(Browser::new(self.clone(), TurnId(u32::MAX)));
        let runner = Runner { host: &self.host, suite: &suite, platform, job_control };
        let found = patiently(&runner, runner.contents()).await.ok_or(SILENT)?;
        let found = found.map_err(|failure| {
            format!("There is no telling whether this file is blank. {failure}")
        })?;
        if !found.is_empty() {
            return Err(format!(
                "This file is not blank: it has {}. Open a new, blank file and run the check there.",
                list(found, 9)
            ));
        }

        let mut report = Report { about: pane::about(self.host.name), ..Report::default() };
        let outcome = self.run_table(&runner, &mut report).await;
        report.ending = match &outcome {
            Ok(()) => "The file is blank again.".to_owned(),
            Err(Cut::Stopped) => "Stopped before the end. The file is blank again.".to_owned(),
            Err(Cut::Unsafe(why)) => format!("Ended early. {why}"),
        };
        Ok(Check::Ended(report, !matches!(outcome, Err(Cut::Unsafe(_)))))
    }

    async fn run_table(&self, runner: &Runner<'_>, report: &mut Report) -> Result<(), Cut> {
        let (suite, of_pane) = (runner.suite, pane::probes());
        let rows = suite.cases.len() + suite.probes.len() + of_pane.len();
        let show = |report: &Report| self.check.set(Check::Running(report.clone(), rows));
        for case in &suite.cases {
            show(report);
            let note = |finding| report.cases.push(Row { name: case.name, finding });
            step(
                runner,
                runner.obstacle(case),
                runner.case(case),
                Finding::Failed(SILENT.to_owned()),
                note,
            )
            .await?;
        }
        for probe in suite.probes.iter().chain(&of_pane) {
            show(report);
            let note = |finding| report.probes.push(Row { name: probe.name, finding });
            step(runner, probe.obstacle(), probe.run(), probe.finding(SILENT.to_owned()), note)
                .await?;
        }
        Ok(())
    }
}

/// One case or probe, from a blank document to a blank document.
async fn step(
    runner: &Runner<'_>,
    obstacle: Option<Finding>,
    work: impl Future<Output = Finding>,
    if_silent: Finding,
    note: impl FnOnce(Finding),
) -> Result<(), Cut> {
    if runner.job_control.is_halted() {
        return Err(Cut::Stopped);
    }
    if let Some(skipped) = obstacle {
        note(skipped);
        return Ok(());
    }
    // What is there now is the user's or a co-author's, and must not be cleared.
    match patiently(runner, (runner.suite.contents)()).await {
        Some(Ok(found)) if found.is_empty() => {}
        Some(Ok(found)) => {
            return Err(Cut::Unsafe(format!("The file was edited, and has {}.", list(found, 9))));
        }
        _ => {
            return Err(Cut::Unsafe(
                "Office did not tell whether the file is still blank.".to_owned(),
            ));
        }
    }
    let finding = patiently(runner, work).await;
    let (has_answered, is_stopped) = (finding.is_some(), runner.job_control.is_halted());
    if !is_stopped {
        note(finding.unwrap_or(if_silent));
    }
    // A clearing that waits behind an unanswered batch could run much later, over the user's own work.
    let remains = if has_answered { patiently(runner, runner.tidy()).await } else { None };
    match remains {
        Some(Ok(found)) if found.is_empty() && is_stopped => Err(Cut::Stopped),
        Some(Ok(found)) if found.is_empty() => Ok(()),
        Some(Ok(found)) => {
            Err(Cut::Unsafe(format!("The check could not remove {}. {DISCARD}", list(found, 9))))
        }
        Some(Err(_)) => Err(Cut::Unsafe(format!(
            "Office did not tell whether the check's text is gone. {DISCARD}"
        ))),
        None => Err(Cut::Unsafe(format!(
            "{SILENT} The check's text may remain, or appear later. {DISCARD}"
        ))),
    }
}

/// `None` if Office takes too long. Stop only shortens the wait: a batch under way must end before it can be cleared.
async fn patiently<T>(runner: &Runner<'_>, work: impl Future<Output = T>) -> Option<T> {
    let limit = async {
        let end = clock::now() + PATIENCE;
        while clock::now() < end && !runner.job_control.is_halted() {
            clock::sleep(250.0).await;
        }
        clock::sleep(PATIENCE_AFTER_STOP.min(end - clock::now())).await;
    };
    clock::before(limit, work).await
}
