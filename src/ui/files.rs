//! Attachments: the button that picks them, and their chips.

use deskhand_session::Attached;
use leptos::html::Input;
use leptos::prelude::*;

use super::composer::Draft;
use super::icon::{self, icon};
use crate::browser::readers;
use crate::state::{PendingAttachments, PendingFile, ReadingState};

#[component]
pub fn AttachButton(pending: PendingAttachments) -> impl IntoView {
    let picker = NodeRef::<Input>::new();
    let picked = move |event: leptos::ev::Event| {
        pending.add(readers::files(&event, "target"));
        // Otherwise picking the same file again would be no change.
        if let Some(picker) = picker.get_untracked() {
            picker.set_value("");
        }
    };
    let pick = move |_| {
        if let Some(picker) = picker.get_untracked() {
            picker.click();
        }
    };
    view! {
        <input type="file" multiple hidden node_ref=picker on:change=picked />
        <button class="tool" title="Attach files" aria-label="Attach files" on:click=pick>
            {icon(icon::ATTACH)}
        </button>
    }
}

fn details(Attached { summary, remarks, .. }: Attached) -> impl IntoView {
    let remarks = remarks.into_iter().map(|remark| view! { <span class="warning">{remark}</span> });
    view! { <span class="about">{summary}</span> {remarks.collect_view()} }
}

/// The chips under a message.
pub fn sent_files(files: Vec<Attached>) -> Option<impl IntoView> {
    if files.is_empty() {
        return None;
    }
    let chip = |file: Attached| {
        view! { <li class="file"><bdi>{file.name.clone()}</bdi> {details(file)}</li> }
    };
    let chips = files.into_iter().map(chip).collect_view();
    Some(view! { <ul class="files" aria-label="Attached files">{chips}</ul> })
}

fn reading_state(state: ReadingState) -> AnyView {
    match state {
        ReadingState::Reading => view! { <span class="about">"Reading…"</span> }.into_any(),
        ReadingState::Read(file) => details(file).into_any(),
        ReadingState::Refused(cause) => {
            view! { <span class="refusal" role="alert">"Not attached. " {cause}</span> }.into_any()
        }
    }
}

#[component]
pub fn PendingFiles(pending: PendingAttachments, draft: Draft) -> impl IntoView {
    let chip = move |PendingFile { id, name, state }| {
        let label = format!("Remove {name}");
        let state = RwSignal::from(state);
        let remove = move |_| {
            pending.remove(&id);
            draft.focus();
        };
        view! {
            <li class="file" aria-busy=move || (*state.read() == ReadingState::Reading).to_string()>
                <bdi>{name}</bdi>
                <button class="tool" title="Remove" aria-label=label on:click=remove>
                    {icon(icon::REMOVE)}
                </button>
                {move || reading_state(state.get())}
            </li>
        }
    };
    view! {
        <ul
            class="files waiting-files"
            aria-label="Files for the next message"
            aria-live="polite"
            hidden=move || pending.files.read().is_empty()
        >
            <For each=move || pending.files.get() key=|file| file.id.clone() children=chip />
        </ul>
    }
}
