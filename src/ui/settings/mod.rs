//! The settings, in tabs, and the way to *Check this Office*.

mod advanced;
mod behavior;
mod connection;
mod fields;
mod models;
mod self_test;

use leptos::ev::KeyboardEvent;
use leptos::html::Button;
use leptos::prelude::*;

use self::self_test::SelfTestPage;
use super::{Frame, Tab};

const TABS: [&str; 3] = ["Connection", "Behavior", "Advanced"];

fn tab_list(chosen: RwSignal<usize>) -> impl IntoView {
    let buttons = TABS.map(|_| NodeRef::<Button>::new());
    Effect::new(move || {
        if let Some(button) = buttons[chosen.get()].get() {
            button.focus().ok();
        }
    });
    let on_key = move |event: KeyboardEvent| match event.key().as_str() {
        "ArrowRight" => chosen.update(|tab| *tab = (*tab + 1) % TABS.len()),
        "ArrowLeft" => chosen.update(|tab| *tab = (*tab + TABS.len() - 1) % TABS.len()),
        _ => {}
    };
    let tab = move |(index, name): (usize, &'static str)| {
        let is_chosen = move || chosen.get() == index;
        view! {
            <button
                role="tab"
                node_ref=buttons[index]
                aria-selected=move || is_chosen().to_string()
                tabindex=move || if is_chosen() { 0 } else { -1 }
                on:click=move |_| chosen.set(index)
            >
                {name}
            </button>
        }
    };
    let tabs = TABS.into_iter().enumerate().map(tab).collect_view();
    view! { <div role="tablist" aria-label="Settings" on:keydown=on_key>{tabs}</div> }
}

#[component]
pub fn SettingsPage(frame: Frame, tab: Tab) -> impl IntoView {
    let preferences = frame.pane.preferences;
    let chosen = RwSignal::new(tab as usize);
    // Every panel stays mounted, so that what was typed survives a look at another.
    let panel = move |index: usize, content: AnyView| {
        let is_hidden = move || chosen.get() != index;
        view! { <div role="tabpanel" aria-label=TABS[index] hidden=is_hidden>{content}</div> }
    };
    let is_checking = RwSignal::new(false);
    let opener = NodeRef::<Button>::new();
    let leave = move || {
        is_checking.set(false);
        request_animation_frame(move || {
            if let Some(Some(opener)) = opener.try_get_untracked() {
                opener.focus().ok();
            }
        });
    };
    let self_test = move || {
        if !is_checking.get() {
            return None;
        }
        let state = frame.pane.chat.get_untracked()?;
        Some(view! { <SelfTestPage state leave /> })
    };
    view! {
        {self_test}
        <main class="page settings" hidden=is_checking>
            {tab_list(chosen)}
            {panel(0, view! { <connection::ConnectionTab frame /> }.into_any())}
            {panel(1, view! { <behavior::BehaviorTab preferences /> }.into_any())}
            {panel(2, view! { <advanced::AdvancedTab preferences /> }.into_any())}
            <p class="trouble">
                <button class="place" node_ref=opener on:click=move |_| is_checking.set(true)>
                    "Check this Office"
                </button>
                <small>"Tries Deskhand's tools in a blank file, and writes a report."</small>
            </p>
        </main>
    }
}
