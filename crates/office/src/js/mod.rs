//! The backend in the pane, which calls Microsoft's office.js.

mod file;
mod lifecycle;
mod proxy;

use futures::channel::oneshot;
use futures::future::{Either, select};
use js_sys::{Function, Promise, Reflect};
use wasm_bindgen::prelude::Closure;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;

pub use self::lifecycle::{Running, is_loaded, on_shortcut, on_visibility, start};
#[doc(hidden)]
pub use self::proxy::{Proxy, json, object, optional};
use crate::Environment;
use crate::error::OfficeError;

/// A page has one office.js, which keeps all state, so this holds nothing.
#[derive(Clone)]
pub(crate) struct Connection;

/// The callback of a `Word.run` or the like, kept from ending until this is dropped.
pub(crate) struct Run {
    context: Proxy,
    reject: Function,
}

fn global(name: &str) -> Proxy {
    Proxy::new(js_sys::global().into()).get(name)
}

fn context() -> Proxy {
    global("Office").get("context")
}

fn office_error(error: &JsValue) -> OfficeError {
    let field = |name: &str| Reflect::get(error, &name.into()).ok()?.as_string();
    let code = field("code").or_else(|| field("name")).unwrap_or_else(|| "an error".to_owned());
    OfficeError { code, message: field("message") }
}

fn promised(proxy: &Proxy) -> JsFuture {
    JsFuture::from(proxy.value().clone().unchecked_into::<Promise>())
}

impl Connection {
    pub async fn yield_once(&self) {
        JsFuture::from(Promise::resolve(&JsValue::UNDEFINED)).await.ok();
    }

    pub fn is_set_supported(&self, set: &str, version: &str) -> bool {
        let requirements = context().get("requirements");
        requirements.call("isSetSupported", &[json(set), json(version)]).value().is_truthy()
    }

    pub fn platform(&self) -> Option<String> {
        context().scalar("platform").ok()
    }

    pub fn environment(&self) -> Environment {
        let context = context();
        Environment {
            platform: self.platform(),
            version: context.get("diagnostics").scalar("version").ok(),
            display_language: context.scalar("displayLanguage").ok(),
            content_language: context.scalar("contentLanguage").ok(),
            partition: context.scalar("partitionKey").unwrap_or_default(),
        }
    }

    pub fn document_address(&self) -> String {
        context().get("document").scalar("url").unwrap_or_default()
    }

    pub async fn run(&self, application: &str) -> Result<Run, OfficeError> {
        let (sender, started) = oneshot::channel();
        let callback = Closure::once_into_js(move |context: JsValue| {
            let mut handover = Some((sender, Proxy::new(context)));
            Promise::new(&mut |_, reject| {
                if let Some((sender, context)) = handover.take() {
                    sender.send(Run { context, reject }).ok();
                }
            })
        });
        let run = global(application).call("run", &[callback]);
        run.check()?;
        match select(started, promised(&run)).await {
            Either::Left((started, _)) => started.map_err(|_| office_error(&JsValue::UNDEFINED)),
            Either::Right((ended, _)) => Err(office_error(&ended.err().unwrap_or_default())),
        }
    }
}

impl Run {
    pub fn root(&self, name: &str) -> Proxy {
        self.context.get(name)
    }

    pub async fn sync(&self) -> Result<(), OfficeError> {
        self.context.check()?;
        let sync = self.context.call("sync", &[]);
        self.context.check()?;
        promised(&sync).await.map(drop).map_err(|error| office_error(&error))
    }
}

impl Drop for Run {
    /// A `run` that ends well sends whatever is still queued. One that fails sends nothing, so ours
    /// always fails.
    fn drop(&mut self) {
        self.reject.call0(&JsValue::UNDEFINED).ok();
    }
}
