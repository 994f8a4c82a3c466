//! All that a tool may reach besides its arguments and its host. The session provides it.

use std::rc::Rc;

use deskhand_base::Result;
use deskhand_base::attachments::{Attachment, resolve};
use deskhand_base::bulk::{Answers, Task};
use deskhand_base::changes::{Edit, JobControl, JsonSet, Proposal, UndoPromise};
use deskhand_base::model_types::Image;
use futures::future::LocalBoxFuture;
use schemars::JsonSchema;
use serde::Deserialize;

#[derive(Clone)]
pub struct Context {
    /// The host's id for the place that was active when the message was sent.
    pub focus: Option<String>,
    /// A number that is the same for all calls of one reply, and differs for the next.
    pub reply: u32,
    /// What the earlier calls of the same reply have written.
    pub written_in_reply: Vec<JsonSet>,
    pub job_control: JobControl,
    pub attachments: Rc<dyn Attachments>,
    pub bulk_model: Rc<dyn BulkModel>,
    pub device: Rc<dyn Device>,
    pub call: Rc<dyn RunningCall>,
}

impl Context {
    /// The edits that the model did not know the effect of when it wrote this call, oldest first.
    pub fn earlier_in_reply<E: Edit>(&self) -> Vec<E> {
        let sets = self.written_in_reply.iter().filter_map(|set| set.open::<E>().ok());
        sets.flat_map(|set| set.edits).collect()
    }

    /// The file that `file:NAME#PART` or a bare name means, and the part.
    pub async fn attachment(&self, reference: &str) -> Result<(Rc<Attachment>, Option<String>)> {
        let names = self.attachments.names();
        let (index, part) = resolve(&names, reference)?;
        Ok((self.attachments.open(&names[index]).await?, part.map(str::to_owned)))
    }
}

/// The files that are attached to the chat.
pub trait Attachments {
    fn names(&self) -> Vec<String>;
    fn open<'a>(&'a self, name: &'a str) -> LocalBoxFuture<'a, Result<Rc<Attachment>>>;
    /// A page of a PDF as a picture. Pages count from 1.
    fn draw<'a>(&'a self, name: &'a str, page: usize) -> LocalBoxFuture<'a, Result<Image>>;
}

/// The model, as a bulk job reaches it.
pub trait BulkModel {
    /// Every answer that was ever kept for the task in this chat.
    fn answers<'a>(&'a self, task: &'a Task) -> LocalBoxFuture<'a, Rc<Answers>>;
    /// The items for which the model had no usable answer during this call.
    fn given_up(&self) -> Vec<String>;
    fn estimate(&self, task: &Task, items: &[String]) -> Estimate;
    /// Asks the model about `items`, which all differ, and keeps its answers.
    fn fetch<'a>(
        &'a self,
        task: &'a Task,
        items: &'a [String],
        job_control: &'a JobControl,
    ) -> LocalBoxFuture<'a, Result<()>>;
}

/// What a bulk job is expected to take, without any tokens for reasoning.
pub struct Estimate {
    pub requests: usize,
    pub input_tokens: u64,
    pub output_tokens: u64,
    /// The cost, such as "$0.12", where the model's prices are known.
    pub cost: Option<String>,
    /// The tokens that the turn may still use, if it has a cap.
    pub allowance: Option<u64>,
}

/// What the web view can do for a tool, during one turn.
pub trait Device {
    /// Lets the pane draw and hear Stop. Office restarts an add-in that is busy for five seconds.
    fn pause(&self) -> LocalBoxFuture<'static, ()>;

    /// Starts a script in the sandbox. Dropping it ends it.
    fn start_script(&self, application: &'static str, source: String) -> Box<dyn Script>;

    fn can_choose_folder(&self) -> bool;

    /// Asks the user for a folder, once in a turn, and gives its name. It works only straight after
    /// a click.
    fn choose_folder(&self) -> LocalBoxFuture<'_, Result<String>>;

    /// Saves a file. It gives the name that the file is known to have, or `None` where only the
    /// browser knows what became of it.
    fn save(
        &self,
        name: String,
        bytes: Vec<u8>,
        destination: Destination,
    ) -> LocalBoxFuture<'_, Result<Option<String>>>;
}

/// A job's link to the user and to its own entry on the receipt.
pub trait RunningCall {
    /// Shows a second card. Anything but approval is an error.
    fn confirm(&self, proposal: Proposal) -> LocalBoxFuture<'_, Result<()>>;

    /// Runs `dialog`, during which the call's time limit stands still.
    fn wait_for_user<'a>(
        &'a self,
        dialog: LocalBoxFuture<'a, Result<String>>,
    ) -> LocalBoxFuture<'a, Result<String>>;

    /// Replaces the lines under the call's entry on the receipt.
    fn set_receipt_details(&self, details: Vec<String>);

    /// Adds edits that the job has made, and that were read back, to its entry.
    fn journal(&self, landed: JsonSet);

    /// Says what Undo can do for the job. `left` has a sentence for each write that it leaves.
    fn set_undo(&self, promise: UndoPromise, left: Vec<String>);

    /// Says that the job has sent a write to Office.
    fn mark_written(&self);

    /// Says that some of the job's writes failed, although it goes on.
    fn mark_partial(&self);

    /// Says that all the job's writes were read back, so that none is in doubt if it ends early.
    fn mark_read_back(&self);

    /// Ends when Stop or the time limit has ended a script's call. The script's job is not dropped
    /// then, so that it can still read what its last batch did.
    fn stopped(&self) -> LocalBoxFuture<'static, ()>;
}

pub trait Script {
    /// Answers the sandbox's last event with `order`, and gives its next. Both are JSON. Nothing
    /// goes to Office without an order, so the caller can check each batch first.
    fn next(&mut self, order: String) -> LocalBoxFuture<'_, Result<String>>;
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Destination {
    #[default]
    Downloads,
    Folder,
}
