//! The Connection tab: the list of saved connections, and the form of one.

use deskhand_agent::providers::{Connection, Vendor};
use leptos::ev::SubmitEvent;
use leptos::prelude::*;

use super::fields::menu;
use super::models::ModelField;
use crate::state::{ConnectionForm, FormStatus};
use crate::ui::{Frame, Page, alert};

#[component]
pub fn ConnectionTab(frame: Frame) -> impl IntoView {
    let preferences = frame.pane.preferences;
    let settings = preferences.settings;
    // The id of the connection in the form, or `None` for a new one.
    let edited = RwSignal::new(untrack(|| preferences.active_id()));
    let choose = move |id: Option<String>| {
        edited.set(id.clone());
        if let Some(id) = id {
            preferences.use_connection(id);
        }
    };
    let saved = Memo::new(move |_| {
        let option = |connection: &Connection| (Some(connection.id.clone()), connection.label());
        settings.read().connections.iter().map(option).collect::<Vec<_>>()
    });
    let list = move || {
        let mut options = saved.get();
        if options.is_empty() {
            return None;
        }
        options.push((None, "Add a connection…".to_owned()));
        Some(menu("Saved connections", options, edited.into(), choose))
    };
    let form = move || {
        let id = edited.get();
        let connections = settings.get_untracked().connections;
        let saved = connections.into_iter().find(|connection| Some(&connection.id) == id.as_ref());
        view! { <Form frame saved edited /> }
    };
    view! { {list} {form} }
}

fn protocol_menu(form: ConnectionForm) -> Option<AnyView> {
    let protocols = form.vendor.get().preset().protocols;
    if protocols.len() < 2 {
        return None;
    }
    let options =
        protocols.iter().map(|&protocol| (protocol, protocol.name().to_owned())).collect();
    Some(menu("Protocol", options, form.protocol.into(), move |chosen| form.protocol.set(chosen)))
}

fn key_hint(form: ConnectionForm) -> &'static str {
    if form.has_saved_key() {
        "Saved for this address"
    } else if form.vendor.get().preset().needs_key {
        "Paste your key"
    } else {
        "If the server needs one"
    }
}

fn status(status: FormStatus) -> AnyView {
    match status {
        FormStatus::Bad(fault) => alert(fault).into_any(),
        FormStatus::Good(told) if !told.is_empty() => {
            view! { <p class="good" role="status">{told}</p> }.into_any()
        }
        FormStatus::Waiting => {
            view! { <p class="hint" role="status">"Waiting for the provider…"</p> }.into_any()
        }
        FormStatus::Idle | FormStatus::Good(_) => ().into_any(),
    }
}

#[component]
fn Form(
    frame: Frame,
    saved: Option<Connection>,
    edited: RwSignal<Option<String>>,
) -> impl IntoView {
    let preferences = frame.pane.preferences;
    let is_saved = saved.is_some();
    let form = ConnectionForm::new(preferences, saved);
    let save = move |event: SubmitEvent| {
        event.prevent_default();
        if form.save() {
            frame.page.set(Page::Chat);
        }
    };
    let is_deleting = RwSignal::new(false);
    let delete = move |_| {
        if !is_deleting.get_untracked() {
            is_deleting.set(true);
        } else if let Some(id) = edited.get_untracked() {
            preferences.delete_connection(id);
            edited.set(untrack(|| preferences.active_id()));
        }
    };
    let delete_label = move || {
        if is_deleting.get() { "Really delete it, with its key?" } else { "Delete this connection" }
    };
    let vendors = Vendor::ALL.map(|vendor| (vendor, vendor.preset().name.to_owned())).to_vec();
    view! {
        <form on:submit=save novalidate>
            {menu("Provider", vendors, form.vendor.into(), move |vendor| form.choose(vendor))}
            {move || protocol_menu(form)}
            <label>
                "Base URL"
                <input
                    type="url"
                    spellcheck="false"
                    placeholder="https://…/v1"
                    prop:value=form.address
                    on:input=move |event| form.set_address(event_target_value(&event))
                />
            </label>
            <Show when=move || form.is_forwarded()>
                <p class="hint">"The deskhand program forwards this address."</p>
            </Show>
            <label>
                "API key"
                <input
                    type="password"
                    autocomplete="off"
                    placeholder=move || key_hint(form)
                    bind:value=form.key
                />
            </label>
            <label class="choice">
                <input type="checkbox" bind:checked=form.remembers_key />
                <span>
                    "Remember the key"
                    <small>
                        "Encrypted, on this computer. Otherwise only until the pane closes."
                    </small>
                </span>
            </label>
            <ModelField form />
            <details>
                <summary>"Custom headers"</summary>
                <textarea
                    rows="3"
                    spellcheck="false"
                    aria-label="Custom headers"
                    placeholder="Name: value"
                    bind:value=form.headers
                ></textarea>
            </details>
            {move || status(form.status.get())}
            <div class="actions">
                <button type="button" class="button" on:click=move |_| form.test()>
                    "Test connection"
                </button>
                <button class="button primary">"Save"</button>
            </div>
            <button type="button" class="place" hidden=!is_saved on:click=delete>
                {delete_label}
            </button>
        </form>
    }
}
