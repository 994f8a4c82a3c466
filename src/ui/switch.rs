//! A setting of the document itself, above the message box, where the host has one.

use std::rc::Rc;

use deskhand_tools::Host;
use leptos::prelude::*;
use leptos::task::spawn_local;

use crate::state::Pane;

#[component]
pub fn HostSwitch(pane: Pane) -> impl IntoView {
    // The host stays the same from one chat to the next, so the switch is made only once.
    let is_loaded = Memo::new(move |_| pane.chat.read().is_some());
    move || {
        if !is_loaded.get() {
            return None;
        }
        switch_button(pane, pane.chat.get_untracked()?.chat.host().clone())
    }
}

fn switch_button(pane: Pane, host: Rc<dyn Host>) -> Option<impl IntoView> {
    let switch = host.switch()?;
    let label = switch.label();
    // The switch shows only what the document has said, never what was clicked.
    let is_on = RwSignal::new(false);
    let problem = RwSignal::new(None::<String>);
    switch.watch(Box::new(move |now| {
        is_on.try_set(now);
    }));
    let host = StoredValue::new_local(host);
    let turn = move |wanted: Option<bool>| {
        let host = host.get_value();
        spawn_local(async move {
            let Some(switch) = host.switch() else { return };
            problem.try_set(match switch.turn(wanted).await {
                Err(failure) if wanted.is_some() => Some(failure.message),
                _ => None,
            });
        });
    };
    let refresh = move || {
        if !untrack(|| pane.is_busy()) {
            turn(None);
        }
    };
    refresh();
    let listener = window_event_listener(leptos::ev::focus, move |_| refresh());
    on_cleanup(move || listener.remove());
    Some(view! {
        <div class="switch">
            {move || problem.get().map(|problem| view! { <span role="alert">{problem}</span> })}
            <button
                role="switch"
                aria-checked=move || is_on.get().to_string()
                disabled=move || pane.is_busy()
                on:click=move |_| turn(Some(!is_on.get_untracked()))
            >
                {label}
            </button>
        </div>
    })
}
