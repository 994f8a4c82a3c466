use deskhand_agent::providers::{Connection, Effort, Prices};
use deskhand_base::text::numbers;
use leptos::prelude::*;

use super::fields::{checked, menu};
use crate::chat::Preferences;

#[component]
pub fn AdvancedTab(preferences: Preferences) -> impl IntoView {
    let active =
        Memo::new(move |_| preferences.settings.with(|settings| settings.connection().cloned()));
    let identity = Memo::new(move |_| active.get().map(|connection| connection.id));
    move || match identity.get().and_then(|_| active.get_untracked()) {
        Some(connection) => fields(preferences, connection, active).into_any(),
        None => {
            view! { <p class="hint">"These settings belong to a connection. Save one first."</p> }
                .into_any()
        }
    }
}

fn fields(
    preferences: Preferences,
    connection: Connection,
    active: Memo<Option<Connection>>,
) -> impl IntoView {
    let efforts = Effort::ALL.map(|effort| (effort, format!("{effort:?}"))).to_vec();
    let effort = Signal::derive(move || active.get().map(|it| it.effort).unwrap_or_default());
    let lifetimes =
        vec![(false, "5 minutes".to_owned()), (true, "1 hour (dearer to write)".to_owned())];
    let caches_long = Signal::derive(move || active.get().is_some_and(|it| it.caches_long));
    let caching = match connection.has_cache_lifetime() {
        true => menu("Cache lifetime", lifetimes, caches_long, move |is_long| {
            preferences.tune(move |it| it.caches_long = is_long)
        }),
        false => view! { <p class="hint">"Prompt caching is on wherever the provider has it."</p> }
            .into_any(),
    };
    let price = move |label, value, field: fn(&mut Prices) -> &mut Option<f64>| {
        checked(label, "", value, move |typed| {
            numbers::price(typed)
                .map(|price| preferences.tune(move |it| *field(&mut it.prices) = price))
        })
    };
    let reported = connection
        .facts
        .context
        .map_or("Unknown".to_owned(), |tokens| format!("{tokens}, as the provider says"));
    view! {
        <p class="hint">"For " {connection.label()}</p>
        {menu("Reasoning effort", efforts, effort, move |effort| preferences.tune(move |it| it.effort = effort))}
        {move || active.get().and_then(|it| it.effort_caveat()).map(|caveat| view! { <p class="hint caveat">{caveat}</p> })}
        {checked("Max tokens", "The default for one reply", connection.max_tokens, move |typed| {
            numbers::whole(typed, 16..=2_000_000).map(|tokens| preferences.tune(move |it| it.max_tokens = tokens))
        })}
        {checked("Context size", reported, connection.context_size, move |typed| {
            numbers::whole(typed, 1_000..=100_000_000).map(|tokens| preferences.tune(move |it| it.context_size = tokens))
        })}
        {caching}
        <fieldset class="prices">
            <legend>"Prices" <small>"In US dollars for a million tokens. With input and output, each turn shows its cost."</small></legend>
            {price("Input", connection.prices.input, |prices| &mut prices.input)}
            {price("Cached", connection.prices.cached, |prices| &mut prices.cached)}
            {price("Output", connection.prices.output, |prices| &mut prices.output)}
        </fieldset>
    }
}
