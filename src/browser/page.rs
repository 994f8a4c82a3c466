//! The page around the pane.

use js_sys::Promise;
use leptos::prelude::{document, window};
use wasm_bindgen::prelude::wasm_bindgen;
use wasm_bindgen_futures::JsFuture;

#[wasm_bindgen]
extern "C" {
    /// The loader's notice, with a button to reload.
    #[wasm_bindgen(js_name = showCrash)]
    pub fn show_crash(cause: &str);
}

/// Waits until every script has either run or failed.
pub async fn loaded() {
    if document().ready_state() != "complete" {
        let load = Promise::new(&mut |resolve, _| {
            drop(window().add_event_listener_with_callback("load", &resolve))
        });
        JsFuture::from(load).await.ok();
    }
}

/// Until this is called, the pane is light.
pub fn set_dark(is_dark: bool) {
    if let Some(root) = document().document_element() {
        root.set_attribute("data-theme", if is_dark { "dark" } else { "light" }).ok();
    }
}

pub fn origin() -> String {
    window().location().origin().unwrap_or_default()
}

/// Whether the page was opened with `?unattended`, which says that nobody can answer a card.
pub fn is_unattended() -> bool {
    window()
        .location()
        .search()
        .is_ok_and(|query| query.split(['?', '&']).any(|name| name == "unattended"))
}

/// A note that survives a reload of this pane, and that no other pane sees.
pub fn note(name: &str) -> Option<String> {
    window().session_storage().ok()??.get_item(name).ok()?
}

pub fn set_note(name: &str, value: &str) {
    if let Ok(Some(storage)) = window().session_storage() {
        storage.set_item(name, value).ok();
    }
}

/// Copies text, and says whether that worked. Office on the web blocks the clipboard.
pub async fn copy(text: &str) -> bool {
    let clipboard = window().navigator().clipboard();
    !clipboard.is_undefined() && JsFuture::from(clipboard.write_text(text)).await.is_ok()
}

/// An id that no other pane will come up with.
pub fn new_id() -> String {
    format!("{:x}{:x}", js_sys::Date::now() as u64, (js_sys::Math::random() * 1e15) as u64)
}
