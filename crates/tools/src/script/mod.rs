//! `execute_office_js`. A script's writes are not known in advance, so it has two gates: permission
//! to run, and then a check of each batch. For Undo, the host's [`Recorder`] reads the document
//! around the writes.

mod record;
mod recorder;
mod relay;
mod run;
mod step;
mod wording;

use std::rc::Rc;

use deskhand_base::approval::{ActionKind, Labels, Risk};
use deskhand_base::changes::{Proposal, UndoPromise};
use deskhand_base::text::Utf16;
use deskhand_base::{Failure, Result};
use deskhand_office::{Office, Requirement};
use schemars::JsonSchema;
use serde::Deserialize;

pub use self::record::Record;
pub use self::recorder::{Part, Pending, Recorder, Sent};
pub use self::relay::{Location, Relay};
use self::run::run;
pub use self::step::{Access, Handle, Step};
use super::{About, Context, Job, Preparation, Tool};

const MAX_SCRIPT_LENGTH: Utf16 = Utf16(100_000);

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Arguments {
    /// The body of an async function with `context` in scope. What it returns is the result.
    code: String,
}

type NewRecorder = dyn Fn(Context) -> Box<dyn Recorder>;

#[derive(Clone)]
pub struct Scripting {
    pub office: Office,
    pub application: &'static str,
    pub needs: Requirement,
    /// Whether a text that a script hands over in this step could carry data out, as a formula can.
    pub text_reaches_out: fn(&Step, &str) -> bool,
    /// What Undo covers, such as "cells and their formats".
    pub undoable: &'static str,
    pub new_recorder: Rc<NewRecorder>,
}

impl Scripting {
    /// All that can be promised before the writes are known.
    fn promise(&self) -> UndoPromise {
        UndoPromise::Approximate(vec![format!(
            "it covers what a script writes to {}, up to a limit. Anything else cannot be undone, \
             and may rule out undoing the rest. The receipt will say which",
            self.undoable
        )])
    }
}

pub fn tool(scripting: Scripting) -> Tool {
    let about = About {
        name: "execute_office_js",
        title: "Run a script",
        description: "The last resort: runs Office.js in a sandbox. The user must read and \
                      approve it, and Undo covers only content and formats, so keep it short. Load \
                      properties and await context.sync() before reading them; what is queued at \
                      the end is sent. There is no network, DOM, storage, events or \
                      Office.context, and no saving, closing, opening or desktop-only API. Verify \
                      its writes. It is stopped after 120 seconds.",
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
    Relay::start(&context, scripting.application, String::new()).next_event().await?;
    let proposal = Proposal {
        script: Some(code.clone()),
        ..Proposal::new("Run a script".to_owned(), scripting.promise())
    };
    Ok(Job { proposal, kind: ActionKind::Script, run: Box::pin(run(scripting, code, context)) })
}
