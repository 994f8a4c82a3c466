//! All that a tool may reach besides its arguments and the document. The driver provides it.

use std::rc::Rc;

use deskhand_core::Result;
use deskhand_core::attachments::{Attachment, resolve};
use deskhand_core::changes::{Monitor, Proposal};
use deskhand_core::mapping::{Answers, Model, Task};
use deskhand_core::providers::{Image, Usage};
use futures::future::LocalBoxFuture;
use schemars::JsonSchema;
use serde::Deserialize;

#[derive(Clone)]
pub struct Context {
    /// The host's id for the place that was active when the message was sent.
    pub focus: Option<String>,
    pub monitor: Monitor,
    pub platform: Rc<dyn Platform>,
}

impl Context {
    /// The file that `file:NAME#PART` or a bare name means, and the part.
    pub async fn attachment(&self, reference: &str) -> Result<(Rc<Attachment>, Option<String>)> {
        let names = self.platform.names();
        let (index, part) = resolve(&names, reference)?;
        Ok((self.platform.open(&names[index]).await?, part.map(str::to_owned)))
    }
}

/// Those attached to the chat.
pub trait Files {
    fn names(&self) -> Vec<String>;
    fn open<'a>(&'a self, name: &'a str) -> LocalBoxFuture<'a, Result<Rc<Attachment>>>;
    fn draw<'a>(&'a self, name: &'a str, page: usize) -> LocalBoxFuture<'a, Result<Image>>;
}

pub trait Mapping: Model {
    /// All that were ever kept for the task in this chat.
    fn answers<'a>(&'a self, task: &'a Task) -> LocalBoxFuture<'a, Rc<Answers>>;
    /// The running call does not ask about these items again.
    fn give_up(&self, items: Vec<String>);
    fn given_up(&self) -> Vec<String>;
    /// In US dollars, where the prices are known.
    fn cost(&self, usage: Usage) -> Option<f64>;
}

pub trait Platform: Files + Mapping {
    /// Lets the pane draw and hear Stop. Office restarts an add-in that is busy for five seconds.
    fn pause(&self) -> LocalBoxFuture<'static, ()>;

    /// Starts a script in the sandbox. Dropping it ends it.
    fn start_script(&self, application: &'static str, source: String) -> Box<dyn Script>;

    /// Asks the user for a folder, once in a turn, and gives its name. It works only straight after a click.
    fn choose_folder(&self) -> LocalBoxFuture<'_, Result<String>>;

    fn can_choose_folder(&self) -> bool;

    /// Gives the name under which the file is known to be, or `None` where only the browser knows.
    fn save(
        &self,
        name: String,
        bytes: Vec<u8>,
        destination: Destination,
    ) -> LocalBoxFuture<'_, Result<Option<String>>>;

    /// A second card, while a call runs. Anything but approval is an error.
    fn confirm(&self, proposal: Proposal) -> LocalBoxFuture<'_, Result<()>>;

    /// Replaces the lines under the running call's entry on the receipt.
    fn list(&self, details: Vec<String>, has_written: bool);

    /// Some of the listed writes failed, although the call goes on.
    fn doubt(&self);
}

pub trait Script {
    /// The batch that this last gave goes to Office when it is called again, and not before.
    fn next(&mut self) -> LocalBoxFuture<'_, Result<ScriptEvent>>;
}

pub enum ScriptEvent {
    /// As JSON.
    Batch(String),
    Ended(String),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Destination {
    #[default]
    Downloads,
    Folder,
}
