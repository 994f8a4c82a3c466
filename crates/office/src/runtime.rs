//! Which Office this is, and what it can do.

use std::fmt;

use js_sys::Promise;
use serde::Deserialize;
use wasm_bindgen::prelude::Closure;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::{JsFuture, future_to_promise, spawn_local};

use super::proxy::{Proxy, json};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Requirement {
    set: &'static str,
    version: &'static str,
}

impl Requirement {
    pub(super) const fn new(set: &'static str, version: &'static str) -> Self {
        Self { set, version }
    }

    pub fn is_met(self) -> bool {
        let requirements = office().get("context").get("requirements");
        requirements.call("isSetSupported", &[json(self.set), json(self.version)]).value().is_truthy()
    }
}

impl fmt::Display for Requirement {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{} {}", self.set, self.version)
    }
}

pub struct Running {
    /// "Word", "Excel" or "PowerPoint".
    pub application: String,
    /// What keeps this add-in's storage apart on the web. Empty on the desktop.
    pub partition: String,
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

pub(super) fn office() -> Proxy {
    Proxy::new(js_sys::global().into()).get("Office")
}

/// Whether office.js itself has arrived.
pub fn is_loaded() -> bool {
    office().value().is_object()
}

/// `None` outside Office.
pub async fn start() -> Option<Running> {
    let ready = office().call("onReady", &[]).value().clone().dyn_into::<js_sys::Object>().ok()?;
    let info = JsFuture::from(Promise::resolve(&ready)).await.ok()?;
    let context = office().get("context");
    let info = Proxy::new(info.into());
    Some(Running {
        application: info.scalar("host").ok()?,
        is_visible: !is_hidden(&info.get("addin")),
        partition: context.scalar("partitionKey").unwrap_or_default(),
        is_dark: context.scalar::<Theme>("officeTheme").ok().and_then(|theme| is_dark(&theme.body_background_color)),
    })
}

fn is_hidden(state: &Proxy) -> bool {
    state.scalar::<String>("visibilityMode").is_ok_and(|mode| mode == "Hidden")
}

/// Only a shared runtime goes on while its pane is closed, and only there is this ever called.
pub fn on_visibility(tell: impl Fn(bool) + 'static) {
    if Requirement::new("SharedRuntime", "1.1").is_met() {
        let handler = Closure::<dyn Fn(JsValue)>::new(move |state| tell(!is_hidden(&Proxy::new(state))));
        let registered = office().get("addin").call("onVisibilityModeChanged", &[handler.into_js_value()]);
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
            let shown = office().get("addin").call("showAsTaskpane", &[]);
            if JsFuture::from(Promise::resolve(shown.value())).await.is_ok() {
                tell();
            }
            // Office waits for the promise or, where it passes an event, for this.
            Proxy::new(event).call("completed", &[]);
            Ok(JsValue::UNDEFINED)
        })
    });
    office().get("actions").call("associate", &[json(ASK), handler.into_js_value()]);
}

/// A path or a web address. Empty until the document is saved.
pub fn document_address() -> String {
    office().get("context").get("document").scalar("url").unwrap_or_default()
}

pub fn is_web() -> bool {
    office().get("context").scalar::<String>("platform").is_ok_and(|platform| platform == "OfficeOnline")
}

pub fn is_mac() -> bool {
    office().get("context").scalar::<String>("platform").is_ok_and(|platform| platform == "Mac")
}

/// `isDarkTheme` is missing from many builds, so the background decides.
fn is_dark(colour: &str) -> Option<bool> {
    let [_, red, green, blue] = u32::from_str_radix(colour.trim_start_matches('#'), 16).ok()?.to_be_bytes();
    Some(299 * u32::from(red) + 587 * u32::from(green) + 114 * u32::from(blue) < 128_000)
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_background_decides_the_theme() {
        let colours = ["#FFFFFF", "#e6e6e6", "#666666", "#262626", "none"];
        assert_eq!(colours.map(super::is_dark), [Some(false), Some(false), Some(true), Some(true), None]);
    }
}
