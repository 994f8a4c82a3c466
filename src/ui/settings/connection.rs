use deskhand_agent::providers::{Connection, Vendor};
use leptos::ev::SubmitEvent;
use leptos::prelude::*;

use super::fields::menu;
use super::models::ModelField;
use crate::chat::{ConnectionForm, Status};
use crate::ui::{Frame, Page};

#[component]
pub fn ConnectionTab(frame: Frame) -> impl IntoView {
    let (preferences, settings) = (frame.pane.preferences, frame.pane.preferences.settings);
    let edited =
        RwSignal::new(settings.with_untracked(|settings| {
            settings.connection().map(|connection| connection.id.clone())
        }));
    let choose = move |id: Option<String>| {
        edited.set(id.clone());
        id.into_iter()
            .for_each(|id| preferences.change(move |settings| settings.active.clone_from(&id)));
    };
    let saved = Memo::new(move |_| {
        settings.with(|it| {
            it.connections.iter().map(|it| (Some(it.id.clone()), it.label())).collect::<Vec<_>>()
        })
    });
    view! {
        {move || Some(saved.get()).filter(|saved| !saved.is_empty()).map(|mut saved| {
            saved.push((None, "Add a connection…".to_owned()));
            menu("Saved connections", saved, edited.into(), choose)
        })}
        {move || {
            let id = edited.get();
            let saved = settings.with_untracked(|settings| settings.connections.iter().find(|it| Some(&it.id) == id.as_ref()).cloned());
            view! { <Form frame saved edited /> }
        }}
    }
}

#[component]
fn Form(
    frame: Frame,
    saved: Option<Connection>,
    edited: RwSignal<Option<String>>,
) -> impl IntoView {
    let (preferences, is_saved, is_deleting) =
        (frame.pane.preferences, saved.is_some(), RwSignal::new(false));
    let form = ConnectionForm::new(preferences, saved);
    let save = move |event: SubmitEvent| {
        event.prevent_default();
        if form.save() {
            frame.page.set(Page::Chat);
        }
    };
    let delete = move |_| {
        if is_deleting.try_update(|is| std::mem::replace(is, true)) == Some(true) {
            edited.get_untracked().into_iter().for_each(|id| preferences.delete(id));
            edited.set(
                preferences
                    .settings
                    .with_untracked(|settings| settings.connection().map(|it| it.id.clone())),
            );
        }
    };
    let protocols = move || {
        let options: Vec<_> = form
            .vendor
            .get()
            .preset()
            .protocols
            .iter()
            .map(|&protocol| (protocol, protocol.name().to_owned()))
            .collect();
        (options.len() > 1).then(|| {
            menu("Protocol", options, form.protocol.into(), move |protocol| {
                form.protocol.set(protocol)
            })
        })
    };
    let key_hint = move || match (form.has_saved_key(), form.vendor.get().preset().needs_key) {
        (true, _) => "Saved for this address",
        (false, true) => "Paste your key",
        (false, false) => "If the server needs one",
    };
    let status = move || match form.status.get() {
        Status::Bad(fault) => view! { <p class="warning" role="alert">{fault}</p> }.into_any(),
        Status::Good(told) if !told.is_empty() => {
            view! { <p class="good" role="status">{told}</p> }.into_any()
        }
        Status::Waiting => {
            view! { <p class="hint" role="status">"Waiting for the provider…"</p> }.into_any()
        }
        Status::Idle | Status::Good(_) => ().into_any(),
    };
    view! {
        <form on:submit=save novalidate>
            {menu("Provider", Vendor::ALL.map(|it| (it, it.preset().name.to_owned())).to_vec(), form.vendor.into(), move |vendor| form.choose(vendor))}
            {protocols}
            <label>
                "Base URL"
                <input type="url" spellcheck="false" placeholder="https://…/v1" prop:value=form.address on:input=move |event| form.set_address(event_target_value(&event)) />
            </label>
            {move || form.is_forwarded().then(|| view! { <p class="hint">"The deskhand program forwards this address."</p> })}
            <label>"API key" <input type="password" autocomplete="off" placeholder=key_hint bind:value=form.key /></label>
            <label class="choice">
                <input type="checkbox" bind:checked=form.remembers_key />
                <span>"Remember the key" <small>"Encrypted, on this computer. Otherwise only until the pane closes."</small></span>
            </label>
            <ModelField form />
            <details>
                <summary>"Custom headers"</summary>
                <textarea rows="3" spellcheck="false" aria-label="Custom headers" placeholder="Name: value" bind:value=form.headers></textarea>
            </details>
            {status}
            <div class="actions">
                <button type="button" class="button" on:click=move |_| form.test()>"Test connection"</button>
                <button class="button primary">"Save"</button>
            </div>
            <button type="button" class="place" hidden=!is_saved on:click=delete>
                {move || if is_deleting.get() { "Really delete it, with its key?" } else { "Delete this connection" }}
            </button>
        </form>
    }
}
