//! The contract of a tool. Its typed arguments and edits are erased here, and nowhere else.

use std::rc::Rc;

use deskhand_base::Result;
use deskhand_base::approval::{ActionKind, Labels, Risk};
use deskhand_base::changes::{Edit, Plan, Proposal};
use deskhand_base::model_types::{Call, Image, ToolDefinition};
use futures::future::LocalBoxFuture;
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::ask_user_question::Question;
use super::{Context, arguments};
use deskhand_office::Requirement;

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
        edits: Vec<Value>,
        note: Option<String>,
    },
    Job(Job),
    Questions(Vec<Question>),
}

impl Preparation {
    pub(super) fn planned<E: Edit>(
        Plan { proposal, edits, .. }: Plan<E>,
        note: Option<String>,
    ) -> Self {
        Self::Planned { proposal, edits: edits.iter().map(|edit| json!(edit)).collect(), note }
    }
}

/// Something to do that is no edit, and so has no inverse.
pub struct Job {
    pub proposal: Proposal,
    pub kind: ActionKind,
    /// The job itself, which starts when it is first polled.
    pub run: LocalBoxFuture<'static, Result<String>>,
}

type Prepare = dyn Fn(Call, Context) -> LocalBoxFuture<'static, Result<Preparation>>;

pub struct Tool {
    pub definition: ToolDefinition,
    pub title: &'static str,
    pub needs: Requirement,
    pub labels: Labels,
    prepare: Box<Prepare>,
}

impl Tool {
    /// A tool that answers from the document, without changing it.
    pub fn reads<H: Clone + 'static, A: DeserializeOwned + JsonSchema>(
        about: About,
        host: &H,
        read: impl AsyncFn(H, A, Context) -> Result<String> + 'static,
    ) -> Self {
        let host = host.clone();
        Self::new(about, ONLY_READS, async move |arguments, context| {
            read(host.clone(), arguments, context).await.map(Preparation::Finished)
        })
    }

    /// A tool that answers with a picture. `draw` gives a caption, and a PNG in base64.
    pub fn shows<H: Clone + 'static, A: DeserializeOwned + JsonSchema>(
        about: About,
        host: &H,
        draw: impl AsyncFn(H, A, Context) -> Result<(String, String)> + 'static,
    ) -> Self {
        let host = host.clone();
        Self::new(about, ONLY_READS, async move |arguments, context| {
            let (caption, base64) = draw(host.clone(), arguments, context).await?;
            Ok(Preparation::Shown(caption, Image { media_type: "image/png".to_owned(), base64 }))
        })
    }

    /// A tool that changes the document. `plan` only reads: the host's executor makes the edits.
    pub fn writes<H: Clone + 'static, A: DeserializeOwned + JsonSchema, E: Edit>(
        about: About,
        risk: Risk,
        host: &H,
        plan: impl AsyncFn(H, A, Context) -> Result<Plan<E>> + 'static,
    ) -> Self {
        let labels = Labels { risk, changes_document: true, has_outside_effects: false };
        let host = host.clone();
        Self::new(about, labels, async move |arguments, context| {
            Ok(Preparation::planned(plan(host.clone(), arguments, context).await?, None))
        })
    }

    pub(crate) fn new<A: DeserializeOwned + JsonSchema>(
        About { name, title, description, needs }: About,
        labels: Labels,
        prepare: impl AsyncFn(A, Context) -> Result<Preparation> + 'static,
    ) -> Self {
        let definition = ToolDefinition { name, description, schema: arguments::schema::<A>() };
        let typed = Rc::new(prepare);
        let prepare: Box<Prepare> = Box::new(move |call, context| {
            let typed = typed.clone();
            Box::pin(async move { typed(arguments::parse(&call)?, context).await })
        });
        Self { definition, title, needs, labels, prepare }
    }

    /// Runs the half of the call that only reads.
    pub async fn prepare(&self, call: Call, context: Context) -> Result<Preparation> {
        (self.prepare)(call, context).await
    }
}
