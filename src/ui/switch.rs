//! Above the composer: a setting of the document itself, where the host has one.

use leptos::prelude::*;
use leptos::task::spawn_local;

use crate::chat::Pane;
use deskhand_tools::Switch;

#[component]
pub fn HostSwitch(pane: Pane) -> impl IntoView {
    let switch = move || {
        pane.chat.with(|chat| chat.as_ref()?.host.switch.filter(|switch| switch.needs.is_met()))
    };
    let has_one = Memo::new(move |_| switch().is_some());
    move || has_one.get().then(|| untrack(switch)).flatten().map(|switch| shown(pane, switch))
}

fn shown(pane: Pane, switch: Switch) -> impl IntoView {
    // It shows only what the document has said, never what was clicked.
    let (is_on, problem) = (RwSignal::new(None::<bool>), RwSignal::new(None::<String>));
    (switch.watch)(Box::new(move |now| _ = is_on.try_set(Some(now))));
    let turn = move |wanted: Option<bool>| {
        spawn_local(async move {
            let outcome = (switch.turn)(wanted).await;
            problem
                .try_set(outcome.err().filter(|_| wanted.is_some()).map(|failure| failure.message));
        });
    };
    let refresh = move || _ = (!untrack(|| pane.is_busy())).then(|| turn(None));
    refresh();
    let listener = window_event_listener(leptos::ev::focus, move |_| refresh());
    on_cleanup(move || listener.remove());
    view! {
        <div class="switch">
            {move || problem.get().map(|problem| view! { <span role="alert">{problem}</span> })}
            <button
                role="switch"
                aria-checked=move || (is_on.get() == Some(true)).to_string()
                disabled=move || pane.is_busy()
                on:click=move |_| turn(Some(is_on.get_untracked() != Some(true)))
            >{switch.label}</button>
        </div>
    }
}
