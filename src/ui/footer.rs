//! Under the composer: the connection in use, how full the context is, and what the chat has cost.

use deskhand_agent::providers::dollars;
use deskhand_agent::providers::{Connection, Usage};
use leptos::prelude::*;

use crate::chat::Pane;

fn rounded(tokens: u64) -> String {
    match tokens {
        0..10_000 => tokens.to_string(),
        10_000..1_000_000 => format!("{}k", tokens / 1_000),
        _ => format!("{:.1}M", tokens as f64 / 1e6),
    }
}

#[component]
pub fn Footer(pane: Pane) -> impl IntoView {
    let (preferences, settings) = (pane.preferences, pane.preferences.settings);
    let usage = Memo::new(move |_| {
        pane.chat.get().map(|chat| chat.usage()).filter(|usage| *usage != Usage::default())
    });
    let has_turns =
        move || pane.chat.get().filter(|chat| chat.turns.with(|turns| !turns.is_empty()));
    let fullness = Memo::new(move |_| has_turns().map(|chat| chat.fullness()));
    let options = move || {
        let active =
            settings.with(|settings| settings.connection().map(|connection| connection.id.clone()));
        let option = |it: Connection| view! { <option value=it.id.clone() selected=Some(&it.id) == active.as_ref() prop:selected=Some(&it.id) == active.as_ref()>{it.label()}</option> };
        settings.get().connections.into_iter().map(option).collect_view()
    };
    let switch = move |event| {
        let id = event_target_value(&event);
        preferences.change(move |settings| settings.active.clone_from(&id));
    };
    let meter = |(tokens, context): (u64, Option<u64>)| {
        match context {
        Some(context) => {
            let told = format!("Context: about {} of {} tokens", rounded(tokens), rounded(context));
            view! { <meter value=tokens max=context title=told.clone() aria-label=told></meter> }.into_any()
        }
        None => view! { <span title="The model's context size is unknown. It can be set under Advanced.">"context " {rounded(tokens)}</span> }.into_any(),
    }
    };
    let total = |usage: Usage| {
        let cost = usage.cost.map(|cost| format!(", {}", dollars(cost))).unwrap_or_default();
        view! { <span class="total" title="Used in this chat">{format!("{} tokens{cost}", rounded(usage.tokens()))}</span> }
    };
    view! {
        <footer hidden=move || settings.with(|settings| settings.connections.is_empty())>
            <select aria-label="Connection in use" on:change=switch>{options}</select>
            {move || fullness.get().map(meter)}
            {move || usage.get().map(total)}
        </footer>
    }
}
