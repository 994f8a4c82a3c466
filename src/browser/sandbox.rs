//! A running script. The sandbox itself is in `assets/sandbox`, and loads on first use.

use futures::StreamExt;
use futures::channel::mpsc::{UnboundedReceiver, unbounded};
use js_sys::{Function, Promise};
use leptos::task::spawn_local;
use wasm_bindgen::prelude::*;
use web_sys::{AbortController, AbortSignal};

use super::message;

#[wasm_bindgen]
extern "C" {
    type Relay;

    #[wasm_bindgen(catch, js_name = loadSandbox)]
    async fn load() -> Result<JsValue, JsValue>;
    #[wasm_bindgen(catch, method)]
    async fn run(
        this: &Relay,
        application: &str,
        source: &str,
        gate: &JsValue,
        signal: &AbortSignal,
    ) -> Result<JsValue, JsValue>;
}

enum Message {
    Batch(String, Function),
    Ended(Result<String, String>),
}

/// Dropping it ends the script, and a batch that has not been let through is never sent.
pub struct Sandbox {
    messages: UnboundedReceiver<Message>,
    let_through: Option<Function>,
    abort: Option<AbortController>,
}

impl Drop for Sandbox {
    fn drop(&mut self) {
        self.abort.iter().for_each(AbortController::abort);
    }
}

impl Sandbox {
    pub fn start(application: &'static str, source: String) -> Self {
        let ((sender, messages), abort) = (unbounded(), AbortController::new().ok());
        let batches = sender.clone();
        let gate = Closure::<dyn Fn(String) -> Promise>::new(move |batch: String| {
            Promise::new(&mut |resolve, _| {
                _ = batches.unbounded_send(Message::Batch(batch.clone(), resolve))
            })
        });
        let signal = abort.as_ref().map(AbortController::signal);
        spawn_local(async move {
            let ending = async {
                let (relay, signal): (Relay, _) =
                    (load().await?.unchecked_into(), signal.ok_or(JsValue::NULL)?);
                relay.run(application, &source, &gate.into_js_value(), &signal).await
            };
            let ending = ending
                .await
                .map(|ending| ending.as_string().unwrap_or_default())
                .map_err(|error| message(&error));
            sender.unbounded_send(Message::Ended(ending)).ok();
        });
        Self { messages, let_through: None, abort }
    }

    /// Lets the last batch through, and gives the next one (`true`) or the script's ending (`false`).
    pub async fn next(&mut self) -> Result<(bool, String), String> {
        self.let_through.take().map(|resolve| resolve.call0(&JsValue::UNDEFINED));
        match self.messages.next().await {
            Some(Message::Batch(batch, resolve)) => {
                self.let_through = Some(resolve);
                Ok((true, batch))
            }
            Some(Message::Ended(ending)) => ending.map(|ending| (false, ending)),
            None => Err("it has gone".to_owned()),
        }
    }
}
