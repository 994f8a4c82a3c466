//! The frame: the header, and under it the chat or the settings.

use deskhand_core::changes::Direction;
use leptos::prelude::*;

use super::composer::{Composer, Draft};
use super::icon::{self, icon};
use super::outside::Outside;
use super::settings::SettingsPage;
use super::transcript::Transcript;
use crate::chat::Pane;
use crate::tools::Host;

#[component]
pub fn App(hosts: Vec<Host>) -> impl IntoView {
    let pane = Pane::start(hosts);
    move || match pane.obstacle.get() {
        Some(obstacle) => view! { <Outside obstacle /> }.into_any(),
        None => view! { <Frame pane /> }.into_any(),
    }
}

#[component]
fn Frame(pane: Pane) -> impl IntoView {
    let (in_settings, is_leaving, draft) = (RwSignal::new(false), RwSignal::new(false), Draft::default());
    let is_loading = move || pane.chat.with(Option::is_none);
    let can_undo =
        move || pane.chat.get().is_some_and(|chat| chat.journal.with(|it| it.next(Direction::Undo).is_some()));
    let new_chat = move |_| {
        is_leaving.set(false);
        pane.new_chat();
        draft.focus();
    };
    view! {
        <header class="bar">
            <h1>{move || if in_settings.get() { "Settings" } else { "Deskhand" }}</h1>
            <button
                class="tool"
                title="New chat"
                aria-label="New chat"
                hidden=in_settings
                disabled=move || is_loading() || pane.is_busy()
                on:click=move |event| if can_undo() { is_leaving.set(true) } else { new_chat(event) }
            >
                {icon(icon::NEW_CHAT)}
            </button>
            <button
                class="tool"
                title=move || if in_settings.get() { "Back to the chat" } else { "Settings" }
                aria-label=move || if in_settings.get() { "Back to the chat" } else { "Settings" }
                disabled=is_loading
                on:click=move |_| in_settings.update(|is| *is = !*is)
            >
                {move || icon(if in_settings.get() { icon::BACK } else { icon::SETTINGS })}
            </button>
        </header>
        <Show when=move || pane.preferences.is_volatile.get()>
            <p class="banner" role="alert">"Storage is not available here, so settings last only until the pane closes."</p>
        </Show>
        <Show when=move || is_leaving.get() && !pane.is_busy()>
            <div class="banner" role="alert">
                <p>"A new chat cannot undo the changes of this one."</p>
                <div class="actions">
                    <button class="button" on:click=new_chat>"Start anyway"</button>
                    <button class="button" on:click=move |_| is_leaving.set(false)>"Stay"</button>
                </div>
            </div>
        </Show>
        <Show when=move || in_settings.get()>
            <SettingsPage preferences=pane.preferences is_open=in_settings />
        </Show>
        <main class="chat" hidden=in_settings>
            {move || match pane.chat.get() {
                Some(chat) => view! { <Transcript chat preferences=pane.preferences draft in_settings /> }.into_any(),
                None => view! { <p class="transcript waiting" role="status">"Connecting to Office…"</p> }.into_any(),
            }}
            <Composer pane draft in_settings />
        </main>
    }
}
