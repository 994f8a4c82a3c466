use deskhand_core::providers::BaseUrl;
use leptos::ev::SubmitEvent;
use leptos::prelude::*;

use crate::chat::{Preferences, Settings};

#[component]
pub fn ConnectionTab(preferences: Preferences, is_open: RwSignal<bool>) -> impl IntoView {
    let Settings { base_url, model, .. } = preferences.settings.get_untracked();
    let address = RwSignal::new(base_url.map(|url| url.to_string()).unwrap_or_default());
    let (model, key, error) = (RwSignal::new(model), RwSignal::new(String::new()), RwSignal::new(None));
    let has_key = move || BaseUrl::parse(&address.get()).is_ok_and(|url| preferences.has_key_for(&url));
    let checked = move || {
        let (url, model, key) =
            (BaseUrl::parse(&address.get())?, model.get().trim().to_owned(), key.get().trim().to_owned());
        if !key.bytes().all(|byte| byte.is_ascii_graphic()) {
            return Err("The key holds a space or an unusual character. Copy it again.");
        }
        if model.is_empty() { Err("Name a model.") } else { Ok((url, model, key)) }
    };
    let save = move |event: SubmitEvent| {
        event.prevent_default();
        match checked() {
            Err(message) => error.set(Some(message)),
            Ok((url, model, key)) => {
                if !key.is_empty() || !has_key() {
                    preferences.set_key((!key.is_empty()).then(|| (url.clone(), key)));
                }
                preferences.change(|settings| (settings.base_url, settings.model) = (Some(url), model));
                is_open.set(false);
            }
        }
    };
    view! {
        <form on:submit=save novalidate>
            <p class="hint">"Any server that speaks OpenAI's Chat Completions."</p>
            <label>
                "Base URL"
                <input type="url" spellcheck="false" placeholder="https://openrouter.ai/api/v1" bind:value=address on:input=move |_| key.set(String::new()) />
            </label>
            <label>
                "API key"
                <input type="password" autocomplete="off" placeholder=move || if has_key() { "Saved for this address" } else { "None for a local model" } bind:value=key />
            </label>
            <Show when=has_key>
                <button type="button" class="place" on:click=move |_| preferences.set_key(None)>"Forget the key"</button>
            </Show>
            <label>"Model" <input type="text" spellcheck="false" bind:value=model /></label>
            {move || error.get().map(|message| view! { <p class="warning" role="alert">{message}</p> })}
            <button class="button primary">"Save"</button>
        </form>
    }
}
