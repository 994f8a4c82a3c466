//! The message box. It works before Office has started: a message sent then waits for it.

use leptos::ev::{ClipboardEvent, DragEvent, KeyboardEvent};
use leptos::html::Textarea;
use leptos::prelude::*;

use super::files::{AttachButton, PendingFiles};
use super::icon::{self, icon};
use super::{Frame, Page, Tab};
use crate::browser::readers;
use crate::state::PendingAttachments;

/// What Safari reports for the Enter that ends an input method's composition.
const COMPOSING_KEY: u32 = 229;

#[derive(Clone, Copy, Default)]
pub struct Draft {
    text: RwSignal<String>,
    field: NodeRef<Textarea>,
}

impl Draft {
    pub fn suggest(self, text: &str) {
        self.text.set(text.to_owned());
        self.focus();
    }

    pub fn focus(self) {
        if let Some(Some(field)) = self.field.try_get_untracked() {
            field.focus().ok();
        }
    }

    /// Takes the focus only if the pane has it and nothing in the pane does, because the user may
    /// be typing in Office.
    pub fn focus_if_free(self) {
        if document().has_focus() == Ok(true)
            && document().active_element().is_none_or(|active| active.tag_name() == "BODY")
        {
            self.focus();
        }
    }

    pub fn is_empty(self) -> bool {
        self.text.with_untracked(|text| text.trim().is_empty())
    }
}

/// Accepts files that are dropped anywhere in the pane. The web view would otherwise leave the pane
/// and show the file.
fn accept_dropped_files(pending: PendingAttachments) {
    let has_files = |event: &DragEvent| readers::carries(event, "dataTransfer", "Files");
    let over = window_event_listener(leptos::ev::dragover, move |event| {
        if has_files(&event) {
            event.prevent_default();
        }
    });
    let dropped = window_event_listener(leptos::ev::drop, move |event| {
        if has_files(&event) {
            event.prevent_default();
            pending.add(readers::files(&event, "dataTransfer"));
        }
    });
    on_cleanup(move || {
        over.remove();
        dropped.remove();
    });
}

fn accept_pasted_files(pending: PendingAttachments, event: &ClipboardEvent) {
    let files = readers::files(event, "clipboardData");
    let carries = |kind| readers::carries(event, "clipboardData", kind);
    // Office copies cells and paragraphs with a picture of them, and then the text is meant.
    let is_office_text = carries("text/html") && carries("text/plain");
    if !files.is_empty() && !is_office_text {
        event.prevent_default();
        pending.add(files);
    }
}

#[component]
pub fn Composer(frame: Frame) -> impl IntoView {
    let Frame { pane, page, draft } = frame;
    let pending = pane.pending;
    let is_due = RwSignal::new(false);
    let refusals_seen = StoredValue::new(0);
    let send = move || {
        refusals_seen.set_value(untrack(|| pending.refusals()));
        is_due.set(!draft.is_empty());
    };
    // A message waits for Office and for its files, and stays in the box if one of them is refused.
    Effect::new(move || {
        let Some(state) = pane.chat.get() else { return };
        if !is_due.get() || pending.is_reading() {
            return;
        }
        is_due.set(false);
        if pending.refusals() > refusals_seen.get_value() {
            draft.focus();
        } else if untrack(|| pane.preferences.active_id()).is_none() {
            page.set(Page::Settings(Tab::Connection));
        } else if !draft.is_empty() && !state.is_busy.get_untracked() {
            let message = std::mem::take(&mut *draft.text.write());
            pane.send(message.trim().to_owned());
        }
    });
    let on_key = move |event: KeyboardEvent| match event.key().as_str() {
        _ if event.is_composing() || event.key_code() == COMPOSING_KEY => {}
        "Enter" if !event.shift_key() => {
            event.prevent_default();
            send();
        }
        "Escape" => pane.stop(),
        _ => {}
    };
    accept_dropped_files(pending);
    let action = move || if pane.is_busy() { "Stop" } else { "Send" };
    let act = move |_| {
        if pane.is_busy() {
            pane.stop()
        } else {
            send()
        }
        draft.focus();
    };
    let is_disabled = move || !pane.is_busy() && draft.text.read().trim().is_empty();
    view! {
        <PendingFiles pending draft />
        <div class="composer">
            <AttachButton pending />
            <div class="growing" data-text=draft.text>
                <textarea
                    node_ref=draft.field
                    rows="1"
                    dir="auto"
                    aria-label="Message"
                    placeholder="Ask, or describe a change"
                    autofocus
                    bind:value=draft.text
                    on:keydown=on_key
                    on:paste=move |event| accept_pasted_files(pending, &event)
                ></textarea>
            </div>
            <button class="send" title=action aria-label=action disabled=is_disabled on:click=act>
                {move || icon(if pane.is_busy() { icon::STOP } else { icon::SEND })}
            </button>
        </div>
    }
}
