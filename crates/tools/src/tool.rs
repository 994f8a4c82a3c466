//! The contract of a tool. Its typed arguments and edits are erased here, and nowhere else.

use deskhand_core::Result;
use deskhand_core::agent::approval::{Kind, Labels, Risk};
use deskhand_core::changes::{Edit, Plan, Proposal};
use deskhand_core::providers::{Call, Image, ToolDefinition};
use futures::future::LocalBoxFuture;
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::ask_user_question::Question;
use super::{Context, arguments};
use crate::office::Requirement;

pub(super) const ONLY_READS: Labels = Labels { risk: Risk::Low, changes_document: false, has_outside_effects: false };

pub struct About {
    pub name: &'static str,
    /// For the person: "Read cells".
    pub title: &'static str,
    /// For the model.
    pub description: &'static str,
    /// The newest part of Office.js that the tool cannot do without.
    pub needs: Requirement,
}

pub enum Preparation {
    Finished(String),
    Shown(String, Image),
    /// `note` goes before the result.
    Planned {
        proposal: Proposal,
        edits: Vec<Value>,
        note: Option<String>,
    },
    Job(Job),
    Questions(Vec<Question>),
}

impl Preparation {
    pub(super) fn planned<E: Edit>(Plan { proposal, edits }: Plan<E>, note: Option<String>) -> Self {
        Self::Planned { proposal, edits: edits.iter().map(|edit| json!(edit)).collect(), note }
    }
}

/// Something to do that is no edit, and so has no inverse.
pub struct Job {
    pub proposal: Proposal,
    pub kind: Kind,
    /// Starts when it is first polled.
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
    pub fn reads<A: DeserializeOwned + JsonSchema>(
        about: About,
        read: impl AsyncFn(A, Context) -> Result<String> + Copy + 'static,
    ) -> Self {
        Self::new(about, ONLY_READS, async move |arguments, context| {
            read(arguments, context).await.map(Preparation::Finished)
        })
    }

    /// `draw` gives a caption, and a PNG in base64.
    pub fn shows<A: DeserializeOwned + JsonSchema>(
        about: About,
        draw: impl AsyncFn(A, Context) -> Result<(String, String)> + Copy + 'static,
    ) -> Self {
        Self::new(about, ONLY_READS, async move |arguments, context| {
            let (caption, base64) = draw(arguments, context).await?;
            Ok(Preparation::Shown(caption, Image { media_type: "image/png".to_owned(), base64 }))
        })
    }

    /// `plan` only reads. The host's executor makes the edits.
    pub fn writes<A: DeserializeOwned + JsonSchema, E: Edit>(
        about: About,
        risk: Risk,
        plan: impl AsyncFn(A, Context) -> Result<Plan<E>> + Copy + 'static,
    ) -> Self {
        let labels = Labels { risk, changes_document: true, has_outside_effects: false };
        Self::new(about, labels, async move |arguments, context| {
            Ok(Preparation::planned(plan(arguments, context).await?, None))
        })
    }

    pub(super) fn new<A: DeserializeOwned + JsonSchema>(
        About { name, title, description, needs }: About,
        labels: Labels,
        prepare: impl AsyncFn(A, Context) -> Result<Preparation> + Copy + 'static,
    ) -> Self {
        let definition = ToolDefinition { name, description, schema: arguments::schema::<A>() };
        let prepare: Box<Prepare> =
            Box::new(move |call, context| Box::pin(async move { prepare(arguments::parse(&call)?, context).await }));
        Self { definition, title, needs, labels, prepare }
    }

    /// Reads only.
    pub async fn prepare(&self, call: Call, context: Context) -> Result<Preparation> {
        (self.prepare)(call, context).await
    }
}
