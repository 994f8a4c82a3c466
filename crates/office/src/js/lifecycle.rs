//! The start of the add-in, and the opening and closing of its pane.

use deskhand_base::color;
use js_sys::Promise;
use serde::Deserialize;
use wasm_bindgen::prelude::Closure;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::{JsFuture, future_to_promise, spawn_local};

use super::{Connection, Proxy, context, global, json};
use crate::Office;

pub struct Running {
    /// "Word", "Excel" or "PowerPoint".
    pub application: String,
    pub office: Office,
    /// `None` where Office does not tell its theme.
    pub is_dark: Option<bool>,
    /// A shared runtime can start with its pane closed.
    pub is_visible: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Theme {
    body_background_color: String,
}

/// Whether office.js itself has arrived.
pub fn is_loaded() -> bool {
    global("Office").value().is_object()
}

/// `None` outside Office.
pub async fn start() -> Option<Running> {
    let ready =
        global("Office").call("onReady", &[]).value().clone().dyn_into::<js_sys::Object>().ok()?;
    let info = JsFuture::from(Promise::resolve(&ready)).await.ok()?;
    let context = context();
    let info = Proxy::new(info.into());
    Some(Running {
        application: info.scalar("host").ok()?,
        is_visible: !is_hidden(&info.get("addin")),
        office: Office::new(Connection),
        // `isDarkTheme` is missing from many builds, so the background decides.
        is_dark: context
            .scalar::<Theme>("officeTheme")
            .ok()
            .and_then(|theme| color::is_dark(&theme.body_background_color)),
    })
}

fn is_hidden(state: &Proxy) -> bool {
    state.scalar::<String>("visibilityMode").is_ok_and(|mode| mode == "Hidden")
}

/// Only a shared runtime goes on while its pane is closed, and only there is this ever called.
pub fn on_visibility(tell: impl Fn(bool) + 'static) {
    if Connection.is_set_supported("SharedRuntime", "1.1") {
        let handler =
            Closure::<dyn Fn(JsValue)>::new(move |state| tell(!is_hidden(&Proxy::new(state))));
        let registered = global("Office")
            .get("addin")
            .call("onVisibilityModeChanged", &[handler.into_js_value()]);
        // It is refused where the manifest asks for no shared runtime.
        spawn_local(async move { _ = JsFuture::from(Promise::resolve(registered.value())).await });
    }
}

/// The shortcut's action in `assets/shortcuts.json`.
const ASK: &str = "AskDeskhand";

/// Calls `tell` once the shortcut has opened the pane. It must come before [`start`]: the shortcut may be what started
/// the add-in, and office.js hands it over as soon as `onReady` has been called.
pub fn on_shortcut(tell: impl Fn() + Copy + 'static) {
    let handler = Closure::<dyn Fn(JsValue) -> Promise>::new(move |event| {
        future_to_promise(async move {
            let shown = global("Office").get("addin").call("showAsTaskpane", &[]);
            if JsFuture::from(Promise::resolve(shown.value())).await.is_ok() {
                tell();
            }
            // Office waits for the promise or, where it passes an event, for this.
            Proxy::new(event).call("completed", &[]);
            Ok(JsValue::UNDEFINED)
        })
    });
    global("Office").get("actions").call("associate", &[json(ASK), handler.into_js_value()]);
}
