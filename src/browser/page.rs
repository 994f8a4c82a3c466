//! The page around the pane.

use js_sys::Promise;
use leptos::prelude::{document, window};
use wasm_bindgen_futures::JsFuture;

/// Waits until every script has either run or failed.
pub async fn loaded() {
    if document().ready_state() != "complete" {
        let load = Promise::new(&mut |resolve, _| drop(window().add_event_listener_with_callback("load", &resolve)));
        JsFuture::from(load).await.ok();
    }
}

/// Until this is called, the pane is light.
pub fn set_dark(is_dark: bool) {
    if let Some(root) = document().document_element() {
        root.set_attribute("data-theme", if is_dark { "dark" } else { "light" }).ok();
    }
}
