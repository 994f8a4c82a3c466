//! The debug export. Opening this page copies it.

use std::rc::Rc;

use deskhand_session::{Chat, ExportDetail};
use leptos::html::{Button, Textarea};
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::focus_on_mount;
use crate::browser::page;

#[component]
pub fn DebugPage(chat: Rc<Chat>) -> impl IntoView {
    let chat = StoredValue::new_local(chat);
    let text = RwSignal::new(String::new());
    let shown = RwSignal::new(ExportDetail::Everything);
    let is_copied = RwSignal::new(None);
    let copy = move |detail| {
        let export = chat.get_value().debug_export(detail);
        text.set(export.clone());
        shown.set(detail);
        is_copied.set(None);
        spawn_local(async move {
            is_copied.try_set(Some(page::copy(&export).await));
        });
    };
    let button = NodeRef::<Button>::new();
    let field = NodeRef::<Textarea>::new();
    focus_on_mount(button);
    copy(ExportDetail::Everything);
    Effect::new(move || {
        if let Some(field) = field.get()
            && is_copied.get() == Some(false)
        {
            field.focus().ok();
            field.select();
        }
    });
    let is_whole = move || shown.get() == ExportDetail::Everything;
    let status = move || {
        Some(if is_copied.get()? {
            "Copied to the clipboard."
        } else {
            "The clipboard is blocked here. Select the text below and copy it."
        })
    };
    let warning = move || {
        if is_whole() {
            "It holds text from your document and your messages, but never a key."
        } else {
            "This version holds no text from your document or your messages, and no key."
        }
    };
    let copy_other = move |_| {
        copy(if is_whole() { ExportDetail::NoDocumentText } else { ExportDetail::Everything })
    };
    view! {
        <main class="page debug">
            <p role="status">{status}</p>
            <p class="warning">{warning}</p>
            <button class="button" node_ref=button on:click=copy_other>
                {move || if is_whole() { "Copy without document text" } else { "Copy everything" }}
            </button>
            <textarea node_ref=field readonly rows="18" aria-label="Debug export" prop:value=text />
        </main>
    }
}
