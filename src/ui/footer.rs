//! The line under the message box: the connection in use, how full the context is, and what the
//! chat has cost.

use deskhand_agent::providers::{Connection, Usage, dollars};
use leptos::prelude::*;

use crate::state::Pane;

fn rounded(tokens: u64) -> String {
    match tokens {
        0..10_000 => tokens.to_string(),
        10_000..1_000_000 => format!("{}k", tokens / 1_000),
        _ => format!("{:.1}M", tokens as f64 / 1e6),
    }
}

fn context_meter((tokens, context): (u64, Option<u64>)) -> AnyView {
    let Some(context) = context else {
        let title = "The model's context size is unknown. It can be set under Advanced.";
        return view! { <span title=title>"context " {rounded(tokens)}</span> }.into_any();
    };
    let told = format!("Context: about {} of {} tokens", rounded(tokens), rounded(context));
    view! { <meter value=tokens max=context title=told.clone() aria-label=told></meter> }.into_any()
}

fn total(usage: Usage) -> Option<impl IntoView> {
    if usage == Usage::default() {
        return None;
    }
    let cost = usage.cost.map(|cost| format!(", {}", dollars(cost))).unwrap_or_default();
    let total = format!("{} tokens{cost}", rounded(usage.tokens()));
    Some(view! { <span class="total" title="Used in this chat">{total}</span> })
}

#[component]
pub fn Footer(pane: Pane) -> impl IntoView {
    let preferences = pane.preferences;
    let settings = preferences.settings;
    let usage = Memo::new(move |_| pane.chat.get().map(|state| state.usage()).unwrap_or_default());
    let fullness = Memo::new(move |_| {
        // The context size can come from the settings.
        settings.track();
        pane.chat.get().filter(|state| state.has_turns()).map(|state| state.fullness())
    });
    let options = move || {
        let active = preferences.active_id();
        let option = |connection: Connection| {
            let is_active = Some(&connection.id) == active.as_ref();
            view! {
                <option value=connection.id.clone() selected=is_active prop:selected=is_active>
                    {connection.label()}
                </option>
            }
        };
        settings.get().connections.into_iter().map(option).collect_view()
    };
    let switch = move |event| preferences.use_connection(event_target_value(&event));
    view! {
        <footer hidden=move || settings.read().connections.is_empty()>
            <select aria-label="Connection in use" on:change=switch>{options}</select>
            {move || fullness.get().map(context_meter)}
            {move || total(usage.get())}
        </footer>
    }
}
