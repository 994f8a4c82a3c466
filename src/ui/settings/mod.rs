//! The settings, in tabs, and the way to the check of Office.

mod advanced;
mod behavior;
mod check;
mod connection;
mod fields;
mod models;

use leptos::ev::KeyboardEvent;
use leptos::html::Button;
use leptos::prelude::*;

use super::{Frame, Tab};

const TABS: [&str; 3] = ["Connection", "Behavior", "Advanced"];

#[component]
pub fn SettingsPage(frame: Frame, tab: Tab) -> impl IntoView {
    let (preferences, chosen, buttons) = (
        frame.pane.preferences,
        RwSignal::new(tab as usize),
        TABS.map(|_| NodeRef::<Button>::new()),
    );
    Effect::new(move |_| _ = buttons[chosen.get()].get().map(|button| button.focus()));
    let on_key = move |event: KeyboardEvent| match event.key().as_str() {
        "ArrowRight" => chosen.update(|tab| *tab = (*tab + 1) % TABS.len()),
        "ArrowLeft" => chosen.update(|tab| *tab = (*tab + TABS.len() - 1) % TABS.len()),
        _ => {}
    };
    let tab = move |(index, name): (usize, &'static str)| {
        let is_chosen = move || chosen.get() == index;
        view! {
            <button role="tab" node_ref=buttons[index] aria-selected=move || is_chosen().to_string() tabindex=move || if is_chosen() { 0 } else { -1 } on:click=move |_| chosen.set(index)>
                {name}
            </button>
        }
    };
    // Every panel stays mounted, so that what was typed survives a look at another.
    let panel = move |index: usize, content: AnyView| view! { <div role="tabpanel" aria-label=TABS[index] hidden=move || chosen.get() != index>{content}</div> };
    let (is_checking, opener) = (RwSignal::new(false), NodeRef::<Button>::new());
    let leave = move || {
        is_checking.set(false);
        request_animation_frame(move || {
            _ = opener.try_get_untracked().flatten().map(|button| button.focus())
        });
    };
    view! {
        {move || frame.pane.chat.get_untracked().filter(|_| is_checking.get()).map(|chat| view! { <check::CheckView chat leave /> })}
        <main class="page settings" hidden=is_checking>
            <div role="tablist" aria-label="Settings" on:keydown=on_key>{TABS.into_iter().enumerate().map(tab).collect_view()}</div>
            {panel(0, view! { <connection::ConnectionTab frame /> }.into_any())}
            {panel(1, view! { <behavior::BehaviorTab preferences /> }.into_any())}
            {panel(2, view! { <advanced::AdvancedTab preferences /> }.into_any())}
            <p class="trouble">
                <button class="place" node_ref=opener on:click=move |_| is_checking.set(true)>"Check this Office"</button>
                <small>"Tries Deskhand's tools in a blank file, and writes a report."</small>
            </p>
        </main>
    }
}
