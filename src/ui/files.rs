//! Attachments: the button that picks them, and their chips.

use deskhand_session::record::Attached;
use leptos::html::Input;
use leptos::prelude::*;

use super::composer::Draft;
use super::icon::{self, icon};
use crate::browser::readers;
use crate::chat::tray::{Progress, Tray, Waiting};

#[component]
pub fn AttachButton(tray: Tray) -> impl IntoView {
    let picker = NodeRef::<Input>::new();
    let picked = move |event: leptos::ev::Event| {
        tray.add(readers::files(&event, "target"));
        // Otherwise picking the same file again would be no change.
        picker.get_untracked().inspect(|picker| picker.set_value(""));
    };
    view! {
        <input type="file" multiple hidden node_ref=picker on:change=picked />
        <button class="tool" title="Attach files" aria-label="Attach files" on:click=move |_| _ = picker.get_untracked().map(|picker| picker.click())>
            {icon(icon::ATTACH)}
        </button>
    }
}

fn details(Attached { summary, remarks, .. }: Attached) -> impl IntoView {
    view! { <span class="about">{summary}</span> {remarks.into_iter().map(|remark| view! { <span class="warning">{remark}</span> }).collect_view()} }
}

/// Under a message.
pub fn sent_files(files: Vec<Attached>) -> impl IntoView {
    let chip = |file: Attached| view! { <li class="file"><bdi>{file.name.clone()}</bdi> {details(file)}</li> };
    (!files.is_empty()).then(
        || view! { <ul class="files" aria-label="Attached files">{files.into_iter().map(chip).collect_view()}</ul> },
    )
}

#[component]
pub fn WaitingFiles(tray: Tray, draft: Draft) -> impl IntoView {
    let chip = move |Waiting { id, name, progress, .. }| {
        let (label, progress) = (format!("Remove {name}"), RwSignal::from(progress));
        let remove = move |_| {
            tray.remove(&id);
            draft.focus();
        };
        view! {
            <li class="file" aria-busy=move || (*progress.read() == Progress::Reading).to_string()>
                <bdi>{name}</bdi>
                <button class="tool" title="Remove" aria-label=label on:click=remove>{icon(icon::REMOVE)}</button>
                {move || match progress.get() {
                    Progress::Reading => view! { <span class="about">"Reading…"</span> }.into_any(),
                    Progress::Read(file) => details(file).into_any(),
                    Progress::Refused(cause) => view! { <span class="refusal" role="alert">"Not attached. " {cause}</span> }.into_any(),
                }}
            </li>
        }
    };
    view! {
        <ul class="files waiting-files" aria-label="Files for the next message" aria-live="polite" hidden=move || tray.files.read().is_empty()>
            <For each=move || tray.files.get() key=|file| file.id.clone() children=chip />
        </ul>
    }
}
