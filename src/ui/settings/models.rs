//! The model's name, which is typed or chosen. What is typed also searches the provider's list.

use deskhand_agent::providers::models::Model;
use leptos::prelude::*;

use crate::chat::ConnectionForm;

const AT_A_TIME: usize = 30;

#[component]
pub fn ModelField(form: ConnectionForm) -> impl IntoView {
    let (query, shown) = (RwSignal::new(String::new()), RwSignal::new(AT_A_TIME));
    let found = Memo::new(move |_| {
        let words = query.get().to_lowercase();
        let matches = |model: &&Model| {
            words.split_whitespace().all(|word| model.name.to_lowercase().contains(word))
        };
        form.models.with(|models| models.iter().filter(matches).cloned().collect::<Vec<_>>())
    });
    let row = move |Model { name, facts }: Model| {
        let context = facts.context.map(|tokens| format!("{}k", tokens / 1_000));
        let notes: Vec<String> = context
            .into_iter()
            .chain((facts.has_tools == Some(false)).then(|| "no tools".to_owned()))
            .collect();
        let name = StoredValue::new(name);
        view! {
            <li>
                <button type="button" aria-pressed=move || (form.model.get() == name.get_value()).to_string() on:click=move |_| form.model.set(name.get_value())>
                    {name.get_value()} <small>{notes.join(", ")}</small>
                </button>
            </li>
        }
    };
    let search = move |event| {
        query.set(event_target_value(&event));
        shown.set(AT_A_TIME);
    };
    let list = move |_| {
        query.set(String::new());
        form.list_models();
    };
    view! {
        <div class="with-button">
            <label>"Model" <input type="text" spellcheck="false" placeholder="Type a name" bind:value=form.model on:input=search /></label>
            <button type="button" class="button" on:click=list>"List models"</button>
        </div>
        <ul class="models" aria-label="The provider's list" hidden=move || form.models.read().is_empty()>
            {move || found.get().into_iter().take(shown.get()).map(row).collect_view()}
            <li class="hint" hidden=move || !found.read().is_empty()>"None matches. The name will be used as typed."</li>
            <li hidden=move || found.read().len() <= shown.get()>
                <button type="button" class="place" on:click=move |_| *shown.write() += AT_A_TIME>"Show more"</button>
            </li>
        </ul>
    }
}
