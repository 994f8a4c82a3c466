//! The contract of a tool. Its typed arguments and edits are erased here, and nowhere else.

use deskhand_base::Result;
use deskhand_base::approval::{ActionKind, Labels, Risk};
use deskhand_base::changes::{Edit, JsonSet, Plan, Proposal};
use deskhand_base::model_types::{Call, Image, ToolDefinition};
use deskhand_office::Requirement;
use futures::future::LocalBoxFuture;
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::ask_user_question::Question;
use super::{Context, arguments};

pub(super) const ONLY_READS: Labels =
    Labels { risk: Risk::Low, changes_document: false, has_outside_effects: false };

pub struct About {
    pub name: &'static str,
    /// The name that the person sees, such as "Read cells".
    pub title: &'static str,
    /// The description that the model is given.
    pub description: &'static str,
    /// The newest part of Office.js that the tool cannot do without.
    pub needs: Requirement,
}

/// What the reading half of a call has found or planned.
pub enum Preparation {
    Finished(String),
    Shown(String, Image),
    /// Edits that await the policy. `note` goes before the result for the model.
    Planned {
        proposal: Proposal,
        set: JsonSet,
        note: Option<String>,
    },
    Job(Job),
    Questions(Vec<Question>),
}

impl Preparation {
    fn png((caption, base64): (String, String)) -> Self {
        Self::Shown(caption, Image { media_type: "image/png".to_owned(), base64 })
    }

    fn of_plan<E: Edit>(plan: Plan<E>) -> Self {
        Self::planned(plan, None)
    }

    pub(super) fn planned<E: Edit>(
        Plan { proposal, set, .. }: Plan<E>,
        note: Option<String>,
    ) -> Self {
        Self::Planned { proposal, set: set.to_json(), note }
    }
}

/// Something to do that is no edit, and so has no inverse.
pub struct Job {
    pub proposal: Proposal,
    pub kind: ActionKind,
    /// The job itself, which starts when it is first polled.
    pub run: LocalBoxFuture<'static, Result<String>>,
}

type Preparing = LocalBoxFuture<'static, Result<Preparation>>;
type Prepare = dyn Fn(Value, Context) -> Result<Preparing>;

pub struct Tool {
    pub definition: ToolDefinition,
    pub title: &'static str,
    pub needs: Requirement,
    pub labels: Labels,
    prepare: Box<Prepare>,
}

impl Tool {
    /// A tool that answers from the document, without changing it. `read` is an async function.
    pub fn reads<H, A, F>(
        about: About,
        host: &H,
        read: impl Fn(H, A, Context) -> F + 'static,
    ) -> Self
    where
        H: Clone + 'static,
        A: DeserializeOwned + JsonSchema,
        F: Future<Output = Result<String>> + 'static,
    {
        Self::new(about, ONLY_READS, host, read, Preparation::Finished)
    }

    /// A tool that answers with a picture. `draw` gives a caption, and a PNG in base64.
    pub fn shows<H, A, F>(
        about: About,
        host: &H,
        draw: impl Fn(H, A, Context) -> F + 'static,
    ) -> Self
    where
        H: Clone + 'static,
        A: DeserializeOwned + JsonSchema,
        F: Future<Output = Result<(String, String)>> + 'static,
    {
        Self::new(about, ONLY_READS, host, draw, Preparation::png)
    }

    /// A tool that changes the document. `plan` only reads: the host's executor makes the edits.
    pub fn writes<H, A, E, F>(
        about: About,
        risk: Risk,
        host: &H,
        plan: impl Fn(H, A, Context) -> F + 'static,
    ) -> Self
    where
        H: Clone + 'static,
        A: DeserializeOwned + JsonSchema,
        E: Edit,
        F: Future<Output = Result<Plan<E>>> + 'static,
    {
        let labels = Labels { risk, changes_document: true, has_outside_effects: false };
        Self::new(about, labels, host, plan, Preparation::of_plan)
    }

    /// The bundle has a copy of this function for each tool, so it does as little as it can.
    pub(crate) fn new<H, A, T, F>(
        about: About,
        labels: Labels,
        host: &H,
        run: impl Fn(H, A, Context) -> F + 'static,
        finish: fn(T) -> Preparation,
    ) -> Self
    where
        H: Clone + 'static,
        A: DeserializeOwned + JsonSchema,
        T: 'static,
        F: Future<Output = Result<T>> + 'static,
    {
        let host = host.clone();
        let prepare: Box<Prepare> = Box::new(move |arguments, context| {
            let running = run(host.clone(), arguments::typed(arguments)?, context);
            Ok(finishing(Box::pin(running), finish))
        });
        Self::erased(about, labels, arguments::schema::<A>(), prepare)
    }

    fn erased(about: About, labels: Labels, schema: Value, prepare: Box<Prepare>) -> Self {
        let About { name, title, description, needs } = about;
        Self {
            definition: ToolDefinition { name, description, schema },
            title,
            needs,
            labels,
            prepare,
        }
    }

    /// Runs the half of the call that only reads.
    pub async fn prepare(&self, call: Call, context: Context) -> Result<Preparation> {
        (self.prepare)(arguments::object(&call)?, context)?.await
    }
}

fn finishing<T: 'static>(
    running: LocalBoxFuture<'static, Result<T>>,
    finish: fn(T) -> Preparation,
) -> Preparing {
    Box::pin(async move { running.await.map(finish) })
}
