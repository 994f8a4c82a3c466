//! The Advanced tab: the settings of the connection in use.

use deskhand_agent::providers::{Connection, Effort, Prices};
use deskhand_base::text::numbers;
use leptos::prelude::*;

use super::fields::{menu, number_field};
use crate::state::Preferences;

#[component]
pub fn AdvancedTab(preferences: Preferences) -> impl IntoView {
    let active = Memo::new(move |_| preferences.settings.read().connection().cloned());
    // The fields are made afresh only for another connection, and not on each change of this one.
    let id = Memo::new(move |_| preferences.active_id());
    move || match id.get().and(active.get_untracked()) {
        Some(connection) => fields(preferences, connection, active).into_any(),
        None => hint("These settings belong to a connection. Save one first."),
    }
}

fn hint(text: &'static str) -> AnyView {
    view! { <p class="hint">{text}</p> }.into_any()
}

fn cache_lifetime(preferences: Preferences, active: Memo<Option<Connection>>) -> AnyView {
    let lifetimes =
        vec![(false, "5 minutes".to_owned()), (true, "1 hour (dearer to write)".to_owned())];
    let caches_long =
        Signal::derive(move || active.get().is_some_and(|connection| connection.caches_long));
    menu("Cache lifetime", lifetimes, caches_long, move |is_long| {
        preferences.change_connection(move |connection| connection.caches_long = is_long);
    })
}

fn fields(
    preferences: Preferences,
    connection: Connection,
    active: Memo<Option<Connection>>,
) -> impl IntoView {
    let efforts = Effort::ALL.map(|effort| (effort, format!("{effort:?}"))).to_vec();
    let effort = Signal::derive(move || {
        active.get().map(|connection| connection.effort).unwrap_or_default()
    });
    let set_effort =
        move |effort| preferences.change_connection(move |connection| connection.effort = effort);
    let caveat = move || {
        let caveat = active.get()?.effort_caveat()?;
        Some(view! { <p class="hint caveat">{caveat}</p> })
    };
    let set_max_tokens = move |typed: &str| {
        let tokens = numbers::whole(typed, 16..=2_000_000)?;
        preferences.change_connection(move |connection| connection.max_tokens = tokens);
        Ok(())
    };
    let set_context_size = move |typed: &str| {
        let tokens = numbers::whole(typed, 1_000..=100_000_000)?;
        preferences.change_connection(move |connection| connection.context_size = tokens);
        Ok(())
    };
    let reported_context = match connection.facts.context {
        Some(tokens) => format!("{tokens}, as the provider says"),
        None => "Unknown".to_owned(),
    };
    let caching = if connection.has_cache_lifetime() {
        cache_lifetime(preferences, active)
    } else {
        hint("Prompt caching is on wherever the provider has it.")
    };
    let price = move |label, value, field: fn(&mut Prices) -> &mut Option<f64>| {
        number_field(label, "", value, move |typed| {
            let price = numbers::price(typed)?;
            preferences.change_connection(move |connection| *field(&mut connection.prices) = price);
            Ok(())
        })
    };
    let Connection { max_tokens, context_size, prices, .. } = connection;
    view! {
        <p class="hint">"For " {connection.label()}</p>
        {menu("Reasoning effort", efforts, effort, set_effort)}
        {caveat}
        {number_field("Max tokens", "The default for one reply", max_tokens, set_max_tokens)}
        {number_field("Context size", reported_context, context_size, set_context_size)}
        {caching}
        <fieldset class="prices">
            <legend>
                "Prices"
                <small>
                    "In US dollars for a million tokens. \
                    With input and output, each turn shows its cost."
                </small>
            </legend>
            {price("Input", prices.input, |prices| &mut prices.input)}
            {price("Cached", prices.cached, |prices| &mut prices.cached)}
            {price("Output", prices.output, |prices| &mut prices.output)}
        </fieldset>
    }
}
