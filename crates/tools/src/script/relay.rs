//! The pane's end of the talk with `assets/sandbox/relay.js`, which holds the script's objects.

use deskhand_base::{Failure, Result};
use serde::Deserialize;
use serde_json::json;

use super::{Handle, Step};
use crate::{Context, Script};

/// Where an object is: an address in Excel, the texts of its paragraphs in Word, or a slide's id.
/// It is `None` where Office does not tell.
pub type Location = Option<Vec<String>>;

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Event {
    /// The script has called `sync`. Nothing of it is sent without an order.
    Batch(Vec<Step>),
    Answer(Answer),
    /// The script has been silent for long enough that the user may edit.
    Pause,
    Ended(Ending),
}

/// What came of an order.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Answer {
    pub places: Vec<Location>,
    pub error_code: Option<String>,
    /// How long the pane kept the script waiting, since its batch came or its last part was sent.
    pub held_ms: f64,
}

/// The sandbox's last message about a script.
#[derive(Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Ending {
    pub value: Option<String>,
    pub error: Option<String>,
    /// The error's code or name, without its message.
    pub error_code: String,
    pub logged: String,
    /// Whether the sandbox failed its isolation check.
    is_open: bool,
}

pub struct Relay {
    script: Box<dyn Script>,
    /// The ending that came in place of an answer.
    early_ending: Option<Ending>,
}

impl Relay {
    pub(super) fn start(context: &Context, application: &'static str, code: String) -> Self {
        Self { script: context.device.start_script(application, code), early_ending: None }
    }

    pub(super) async fn next_event(&mut self) -> Result<Event> {
        self.exchange(String::new()).await
    }

    /// Where these objects are, or will be once their steps have run. The answer is `None` if
    /// Office refuses one of them.
    pub async fn locate(&mut self, handles: &[Handle]) -> Result<Option<Vec<Location>>> {
        let answer = self.order(json!({"locate": handles}).to_string()).await?;
        Ok(answer.filter(|answer| answer.error_code.is_none()).map(|answer| answer.places))
    }

    /// Sends the next `count` steps, and reads the places of those at the indexes `witnessed`. The
    /// answer is `None` if the script has ended instead, in which case they were not sent.
    pub(super) async fn send(
        &mut self,
        count: usize,
        witnessed: &[usize],
    ) -> Result<Option<Answer>> {
        self.order(json!({"send": count, "witness": witnessed}).to_string()).await
    }

    async fn order(&mut self, order: String) -> Result<Option<Answer>> {
        match self.exchange(order).await? {
            Event::Answer(answer) => Ok(Some(answer)),
            Event::Ended(ending) => {
                self.early_ending = Some(ending);
                Ok(None)
            }
            Event::Batch(_) | Event::Pause => Err(Failure::host("The sandbox is out of step.")),
        }
    }

    async fn exchange(&mut self, order: String) -> Result<Event> {
        if let Some(ending) = &self.early_ending {
            return Ok(Event::Ended(ending.clone()));
        }
        match serde_json::from_str(&self.script.next(order).await?) {
            Ok(Event::Ended(Ending { is_open: true, .. })) => {
                Err(Failure::host("Scripts are off, because this web view does not isolate them.")
                    .advise("Use the other tools."))
            }
            Ok(event) => Ok(event),
            Err(error) => {
                Err(Failure::host(format!("The sandbox's message cannot be read: {error}.")))
            }
        }
    }
}
