//! `execute_office_js`. A script's writes are not known in advance, so it has two gates: permission
//! to run, and then a check of each batch.

mod step;

use deskhand_base::approval::{ActionKind, Labels, Risk};
use deskhand_base::changes::{Proposal, UndoPromise};
use deskhand_base::text::{Utf16, list};
use deskhand_base::{Failure, Result};
use schemars::JsonSchema;
use serde::Deserialize;

use self::step::Step;
use super::{About, Context, Job, Preparation, ScriptEvent, Tool};
use deskhand_office::{Office, Requirement};

const MAX_SCRIPT_LENGTH: Utf16 = Utf16(100_000);
/// A card with more writes that could send data out would be too long to read.
const MAX_REACHES_PER_BATCH: usize = 200;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Arguments {
    /// The body of an async function with `context` in scope. What it returns is the result.
    code: String,
}

/// How often a script has written with one member, such as `Range.values`.
struct WriteCount {
    member: String,
    times: usize,
}

/// The sandbox's last message about a script.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Ending {
    value: Option<String>,
    error: Option<String>,
    /// The error's code or name, without its message.
    error_code: String,
    logged: String,
    /// Whether the sandbox failed its isolation check.
    is_open: bool,
    /// The batches that Office refused, counted from 0, even if the script caught the error.
    failed: Vec<usize>,
}

#[derive(Clone)]
pub struct Scripting {
    pub office: Office,
    pub application: &'static str,
    pub needs: Requirement,
    /// Whether a text that a script hands to this member could carry data out, as a formula can.
    pub text_reaches_out: fn(member: &str, text: &str) -> bool,
}

pub fn tool(scripting: Scripting) -> Tool {
    let about = About {
        name: "execute_office_js",
        title: "Run a script",
        description: "The last resort: runs Office.js in a sandbox. The user must read and \
                      approve it, and it cannot be undone, so keep it short. Load properties and \
                      await context.sync() before reading them; what is queued at the end is \
                      sent. There is no network, DOM, storage, events or Office.context, and no \
                      saving, closing, opening or desktop-only API. Verify its writes, as nothing \
                      else does. It is stopped after 120 seconds.",
        needs: scripting.needs,
    };
    let labels = Labels { risk: Risk::High, changes_document: true, has_outside_effects: false };
    Tool::new(about, labels, &scripting, plan, Preparation::Job)
}

async fn plan(
    scripting: Scripting,
    Arguments { code }: Arguments,
    context: Context,
) -> Result<Job> {
    if code.trim().is_empty() || Utf16::len(&code) > MAX_SCRIPT_LENGTH {
        return Err(Failure::invalid(format!(
            "A script has from 1 to {} characters.",
            MAX_SCRIPT_LENGTH.0
        )));
    }
    // An empty script shows whether the sandbox holds, before the user is asked anything.
    run(scripting.clone(), String::new(), context.clone()).await?;
    let proposal = Proposal {
        script: Some(code.clone()),
        ..Proposal::new("Run a script".to_owned(), UndoPromise::Impossible)
    };
    Ok(Job { proposal, kind: ActionKind::Script, run: Box::pin(run(scripting, code, context)) })
}

async fn run(
    scripting: Scripting,
    code: String,
    Context { device, call, .. }: Context,
) -> Result<String> {
    let unreadable =
        |error| Failure::host(format!("The sandbox's message cannot be read: {error}."));
    let mut script = device.start_script(scripting.application, code);
    let mut writes: Vec<WriteCount> = Vec::new();
    let lines = |writes: &[WriteCount]| -> Vec<String> {
        writes.iter().map(|WriteCount { member, times }| format!("{member} × {times}")).collect()
    };
    let mut is_write_batch = Vec::new();
    let ending: Ending = loop {
        let steps: Vec<Step> = match script.next().await? {
            ScriptEvent::Batch(steps) => serde_json::from_str(&steps).map_err(unreadable)?,
            ScriptEvent::Ended(ending) => {
                break serde_json::from_str(&ending).map_err(unreadable)?;
            }
        };
        let mut reaches: Vec<String> =
            steps.iter().flat_map(|step| step.reaches(scripting.text_reaches_out)).collect();
        reaches.dedup();
        if reaches.len() > MAX_REACHES_PER_BATCH {
            return Err(Failure::invalid(format!(
                "One sync can have at most {MAX_REACHES_PER_BATCH} writes that could send data \
                 out."
            )));
        }
        if !reaches.is_empty() {
            let label = "Let the script write this?".to_owned();
            call.confirm(Proposal { reaches, ..Proposal::new(label, UndoPromise::Impossible) })
                .await?;
        }
        for member in steps.iter().filter(|step| step.is_write()).map(Step::member) {
            match writes.iter_mut().find(|count| count.member == member) {
                Some(count) => count.times += 1,
                None => writes.push(WriteCount { member, times: 1 }),
            }
        }
        is_write_batch.push(steps.iter().any(Step::is_write));
        if !writes.is_empty() {
            call.mark_written();
        }
        call.set_receipt_details(lines(&writes));
    };

    let logged = if ending.logged.is_empty() {
        String::new()
    } else {
        format!("\nLogged:\n{}", ending.logged.trim_end())
    };
    let written = if writes.is_empty() {
        "It wrote nothing.".to_owned()
    } else {
        format!("Writes sent to Office: {}.", list(lines(&writes), 30))
    };
    match ending {
        Ending { is_open: true, .. } => {
            Err(Failure::host("Scripts are off, because this web view does not isolate them.")
                .advise("Use the other tools."))
        }
        Ending { error: Some(error), error_code, .. } => {
            let error = if scripting.office.withholds_error_messages() {
                format!("{error_code}.")
            } else {
                error
            };
            let caution = if writes.is_empty() {
                ""
            } else {
                " A batch stops at its first error, so only some may have landed: read before you \
                 repeat any."
            };
            Err(Failure::host(format!("The script failed. {error}"))
                .advise(format!("{written}{caution}{logged}")))
        }
        Ending { value, failed, .. }
            if failed.iter().any(|&batch| is_write_batch.get(batch) == Some(&true)) =>
        {
            call.mark_partial();
            Ok(format!(
                "Returned: {}{logged}\n{written} A batch of them failed, so only some may have \
                 landed.",
                value.unwrap_or_default()
            ))
        }
        Ending { value, .. } => {
            Ok(format!("Returned: {}{logged}\n{written}", value.unwrap_or_default()))
        }
    }
}
