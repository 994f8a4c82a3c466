//! The model's name, which is typed or chosen. What is typed also searches the provider's list.

use deskhand_agent::providers::models::Model;
use leptos::prelude::*;

use crate::state::ConnectionForm;

const ROWS_AT_A_TIME: usize = 30;

fn row(form: ConnectionForm, Model { name, facts }: Model) -> impl IntoView {
    let mut notes = Vec::new();
    if let Some(tokens) = facts.context {
        notes.push(format!("{}k", tokens / 1_000));
    }
    if facts.has_tools == Some(false) {
        notes.push("no tools".to_owned());
    }
    let name = StoredValue::new(name);
    view! {
        <li>
            <button
                type="button"
                aria-pressed=move || (form.model.get() == name.get_value()).to_string()
                on:click=move |_| form.model.set(name.get_value())
            >
                {name.get_value()} <small>{notes.join(", ")}</small>
            </button>
        </li>
    }
}

#[component]
pub fn ModelField(form: ConnectionForm) -> impl IntoView {
    let query = RwSignal::new(String::new());
    let shown = RwSignal::new(ROWS_AT_A_TIME);
    let found = Memo::new(move |_| {
        let words = query.get().to_lowercase();
        let matches = |model: &&Model| {
            words.split_whitespace().all(|word| model.name.to_lowercase().contains(word))
        };
        form.models.read().iter().filter(matches).cloned().collect::<Vec<_>>()
    });
    let rows = move || {
        found.get().into_iter().take(shown.get()).map(|model| row(form, model)).collect_view()
    };
    let search = move |event| {
        query.set(event_target_value(&event));
        shown.set(ROWS_AT_A_TIME);
    };
    let list = move |_| {
        query.set(String::new());
        form.list_models();
    };
    let has_no_list = move || form.models.read().is_empty();
    let show_more = move |_| *shown.write() += ROWS_AT_A_TIME;
    view! {
        <div class="with-button">
            <label>
                "Model"
                <input
                    type="text"
                    spellcheck="false"
                    placeholder="Type a name"
                    bind:value=form.model
                    on:input=search
                />
            </label>
            <button type="button" class="button" on:click=list>"List models"</button>
        </div>
        <ul class="models" aria-label="The provider's list" hidden=has_no_list>
            {rows}
            <li class="hint" hidden=move || !found.read().is_empty()>
                "None matches. The name will be used as typed."
            </li>
            <li hidden=move || found.read().len() <= shown.get()>
                <button type="button" class="place" on:click=show_more>"Show more"</button>
            </li>
        </ul>
    }
}
