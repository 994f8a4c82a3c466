//! A running script. The sandbox itself is in `assets/sandbox`, and loads on first use.

use deskhand_base::{Failure, Result};
use deskhand_tools::{Script, ScriptEvent};
use futures::StreamExt;
use futures::channel::mpsc::{UnboundedReceiver, unbounded};
use futures::future::LocalBoxFuture;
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
    /// A batch as JSON, which waits until `let_through` is called.
    Batch {
        steps: String,
        let_through: Function,
    },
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
        if let Some(abort) = &self.abort {
            abort.abort();
        }
    }
}

impl Sandbox {
    pub fn start(application: &'static str, source: String) -> Self {
        let (sender, messages) = unbounded();
        let batches = sender.clone();
        let gate = Closure::<dyn Fn(String) -> Promise>::new(move |steps: String| {
            Promise::new(&mut |let_through, _| {
                batches.unbounded_send(Message::Batch { steps: steps.clone(), let_through }).ok();
            })
        });
        let abort = AbortController::new().ok();
        let signal = abort.as_ref().map(AbortController::signal);
        spawn_local(async move {
            let running = async {
                let relay: Relay = load().await?.unchecked_into();
                relay
                    .run(application, &source, &gate.into_js_value(), &signal.ok_or(JsValue::NULL)?)
                    .await
            };
            let ending = match running.await {
                Ok(ending) => Ok(ending.as_string().unwrap_or_default()),
                Err(error) => Err(message(&error)),
            };
            sender.unbounded_send(Message::Ended(ending)).ok();
        });
        Self { messages, let_through: None, abort }
    }
}

impl Script for Sandbox {
    fn next(&mut self) -> LocalBoxFuture<'_, Result<ScriptEvent>> {
        Box::pin(async {
            if let Some(let_through) = self.let_through.take() {
                let_through.call0(&JsValue::UNDEFINED).ok();
            }
            let cause = match self.messages.next().await {
                Some(Message::Batch { steps, let_through }) => {
                    self.let_through = Some(let_through);
                    return Ok(ScriptEvent::Batch(steps));
                }
                Some(Message::Ended(Ok(ending))) => return Ok(ScriptEvent::Ended(ending)),
                Some(Message::Ended(Err(cause))) => cause,
                None => "it has gone".to_owned(),
            };
            Err(Failure::host(format!("The script sandbox is not available: {cause}")))
        })
    }
}
