//! A running script. The sandbox itself is in `assets/sandbox`, and loads on first use.

use deskhand_base::{Failure, Result};
use deskhand_tools::Script;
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
    /// An event as JSON, and the function that takes the order on it.
    Event {
        json: String,
        answer: Function,
    },
    Ended(Result<String, String>),
}

/// Dropping it ends the script, and a step that has not been ordered is never sent.
pub struct Sandbox {
    messages: UnboundedReceiver<Message>,
    answer: Option<Function>,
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
        let events = sender.clone();
        let gate = Closure::<dyn Fn(String) -> Promise>::new(move |json: String| {
            Promise::new(&mut |answer, _| {
                events.unbounded_send(Message::Event { json: json.clone(), answer }).ok();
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
        Self { messages, answer: None, abort }
    }
}

impl Script for Sandbox {
    fn next(&mut self, order: String) -> LocalBoxFuture<'_, Result<String>> {
        Box::pin(async move {
            if let Some(answer) = self.answer.take() {
                answer.call1(&JsValue::UNDEFINED, &order.into()).ok();
            }
            let cause = match self.messages.next().await {
                Some(Message::Event { json, answer }) => {
                    self.answer = Some(answer);
                    return Ok(json);
                }
                Some(Message::Ended(Ok(json))) => return Ok(json),
                Some(Message::Ended(Err(cause))) => cause,
                None => "it has gone".to_owned(),
            };
            Err(Failure::host(format!("The script sandbox is not available: {cause}")))
        })
    }
}
