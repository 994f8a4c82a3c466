//! The debug export. Opening this page copies it.

use std::rc::Rc;

use deskhand_session::record::Detail;
use leptos::html::{Button, Textarea};
use leptos::prelude::*;
use leptos::task::spawn_local;

use crate::browser::page;
use crate::chat::Chat;

#[component]
pub fn DebugPage(chat: Rc<Chat>) -> impl IntoView {
    let (chat, text, field) =
        (StoredValue::new_local(chat), RwSignal::new(String::new()), NodeRef::<Textarea>::new());
    let (shown, is_copied) = (RwSignal::new(Detail::Everything), RwSignal::new(None));
    let copy = move |detail| {
        let export = chat.with_value(|chat| chat.debug_export(detail));
        text.set(export.clone());
        shown.set(detail);
        is_copied.set(None);
        spawn_local(async move { _ = is_copied.try_set(Some(page::copy(&export).await)) });
    };
    let button = NodeRef::<Button>::new();
    Effect::new(move |_| _ = button.get().map(|button| button.focus()));
    untrack(|| copy(Detail::Everything));
    Effect::new(move |_| {
        _ = field
            .get()
            .filter(|_| is_copied.get() == Some(false))
            .map(|field| field.focus().map(|()| field.select()))
    });
    let is_whole = move || shown.get() == Detail::Everything;
    view! {
        <main class="page debug">
            <p role="status">
                {move || is_copied.get().map(|is| if is { "Copied to the clipboard." } else { "The clipboard is blocked here. Select the text below and copy it." })}
            </p>
            <p class="warning">
                {move || if is_whole() { "It holds text from your document and your messages, but never a key." } else { "This version holds no text from your document or your messages, and no key." }}
            </p>
            <button class="button" node_ref=button on:click=move |_| copy(if is_whole() { Detail::NoDocumentText } else { Detail::Everything })>
                {move || if is_whole() { "Copy without document text" } else { "Copy everything" }}
            </button>
            <textarea node_ref=field readonly rows="18" aria-label="Debug export" prop:value=text></textarea>
        </main>
    }
}
