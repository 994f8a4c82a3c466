//! The message box. It works before Office has started: a message sent then waits for it.

use leptos::ev::KeyboardEvent;
use leptos::html::Textarea;
use leptos::prelude::*;

use super::files::{AttachButton, WaitingFiles};
use super::icon::{self, icon};
use super::{Frame, Page, Tab};
use crate::browser::readers;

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
        self.field.try_get_untracked().flatten().map(|field| field.focus());
    }

    /// Only where nothing else in the pane has the focus, and the pane itself has: the user may be typing in Office.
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

#[component]
pub fn Composer(frame: Frame) -> impl IntoView {
    let Frame { pane, page, draft } = frame;
    let is_due = RwSignal::new(false);
    let (tray, refusals_seen) = (pane.tray, StoredValue::new(0));
    let send = move || {
        refusals_seen.set_value(untrack(|| tray.unready().1));
        is_due.set(!draft.is_empty());
    };
    Effect::new(move || {
        let Some(chat) = pane.chat.get().filter(|_| is_due.get()) else { return };
        // A message waits for its files, and stays in the box if one of them is then refused.
        let (0, refusals) = tray.unready() else { return };
        is_due.set(false);
        if refusals > refusals_seen.get_value() {
            draft.focus();
        } else if pane.preferences.client().is_none() {
            page.set(Page::Settings(Tab::Connection));
        } else if !draft.is_empty() && !chat.is_busy.get_untracked() {
            let message = std::mem::take(&mut *draft.text.write());
            pane.send(message.trim().to_owned());
        }
    });
    let stop = move || pane.chat.get_untracked().iter().for_each(|chat| chat.stop());
    let on_key = move |event: KeyboardEvent| match event.key().as_str() {
        _ if event.is_composing() || event.key_code() == COMPOSING_KEY => {}
        "Enter" if !event.shift_key() => {
            event.prevent_default();
            send();
        }
        "Escape" => stop(),
        _ => {}
    };
    // Office copies cells and paragraphs with a picture of them, and then the text is meant.
    let on_paste = move |event: leptos::ev::ClipboardEvent| {
        let files = readers::files(&event, "clipboardData");
        if !files.is_empty()
            && !["text/html", "text/plain"]
                .iter()
                .all(|kind| readers::carries(&event, "clipboardData", kind))
        {
            event.prevent_default();
            tray.add(files);
        }
    };
    // Anywhere in the pane, since the web view would otherwise leave it for the file.
    let is_file = |event: &leptos::ev::DragEvent| {
        readers::carries(event, "dataTransfer", "Files").then(|| event.prevent_default()).is_some()
    };
    let over = window_event_listener(leptos::ev::dragover, move |event| _ = is_file(&event));
    let dropped = window_event_listener(leptos::ev::drop, move |event| {
        if is_file(&event) {
            tray.add(readers::files(&event, "dataTransfer"));
        }
    });
    on_cleanup(move || [over, dropped].into_iter().for_each(WindowListenerHandle::remove));
    let action = move || if pane.is_busy() { "Stop" } else { "Send" };
    view! {
        <WaitingFiles tray draft />
        <div class="composer">
            <AttachButton tray />
            <div class="growing" data-text=draft.text>
                <textarea node_ref=draft.field rows="1" dir="auto" aria-label="Message" placeholder="Ask, or describe a change" autofocus bind:value=draft.text on:keydown=on_key on:paste=on_paste></textarea>
            </div>
            <button
                class="send"
                title=action
                aria-label=action
                disabled=move || !pane.is_busy() && draft.text.with(|text| text.trim().is_empty())
                on:click=move |_| {
                    if pane.is_busy() { stop() } else { send() }
                    draft.focus();
                }
            >
                {move || icon(if pane.is_busy() { icon::STOP } else { icon::SEND })}
            </button>
        </div>
    }
}
