//! The frame: the header, and under it the chat or another page.

use leptos::prelude::*;
use leptos::task::spawn_local;

use super::composer::{Composer, Draft};
use super::footer::Footer;
use super::icon::{self, icon};
use super::outside::Outside;
use super::switch::HostSwitch;
use super::{Frame, Page, Tab, views};
use crate::chat::{Hosts, Pane, Summons, launcher};

#[component]
pub fn App(hosts: Hosts) -> impl IntoView {
    let frame = Frame {
        pane: Pane::start(hosts),
        page: RwSignal::new(Page::Chat),
        draft: Draft::default(),
    };
    move || match frame.pane.obstacle.get() {
        Some(obstacle) => view! { <Outside obstacle /> }.into_any(),
        None => view! { <Header frame /> <Body frame /> }.into_any(),
    }
}

#[component]
fn Header(frame: Frame) -> impl IntoView {
    let Frame { pane, page, draft } = frame;
    let is_loading = move || pane.chat.with(Option::is_none);
    let has_turns =
        move || pane.chat.get().is_some_and(|chat| chat.turns.with(|turns| !turns.is_empty()));
    let is_idle = Signal::derive(move || !is_loading() && !pane.is_busy());
    let tool = |name: &'static str, path, is_enabled: Signal<bool>, act: Box<dyn Fn()>| {
        view! { <button class="tool" title=name aria-label=name disabled=move || !is_enabled.get() on:click=move |_| act()>{icon(path)}</button> }
    };
    let show = move |shown| Box::new(move || page.set(shown));
    let new_chat = move || {
        pane.new_chat();
        draft.focus();
    };
    let title = move || match page.get() {
        Page::Chat => "Deskhand",
        Page::Chats => "Chats",
        Page::Debug => "Debug export",
        Page::Settings(_) => "Settings",
    };
    view! {
        <header class="bar">
            <h1>{title}</h1>
            <Show when=move || page.get() == Page::Chat fallback=move || tool("Back to the chat", icon::BACK, true.into(), show(Page::Chat))>
                {tool("New chat", icon::NEW_CHAT, is_idle, Box::new(new_chat))}
                {tool("Chats", icon::CHATS, is_idle, show(Page::Chats))}
                {tool("Copy a debug export", icon::DEBUG, Signal::derive(has_turns), show(Page::Debug))}
                {tool("Settings", icon::SETTINGS, Signal::derive(move || !is_loading()), show(Page::Settings(Tab::Connection)))}
            </Show>
        </header>
    }
}

#[component]
fn Body(frame: Frame) -> impl IntoView {
    let (Frame { pane, page, draft }, views) = (frame, RwSignal::new(None));
    spawn_local(async move {
        match views::fetch().await {
            Ok(fetched) => _ = views.try_set(Some(fetched)),
            Err(obstacle) => pane.obstacle.set(Some(obstacle)),
        }
    });
    Effect::new(move |_| {
        _ = (page.get() == Page::Chat)
            .then(|| request_animation_frame(move || draft.focus_if_free()))
    });
    Effect::new(move |_| {
        let Some(summons) = pane.summons.get() else { return };
        pane.summons.set(None);
        // Settings may hold a half-filled form, and the user may have closed the pane to fetch the rest.
        if summons == Summons::Shortcut || !matches!(page.get_untracked(), Page::Settings(_)) {
            page.set(Page::Chat);
            request_animation_frame(move || draft.focus());
        }
    });
    // When the pane is open already, "Ask Deskhand" can only give it the focus.
    let listener = window_event_listener(leptos::ev::focus, move |_| draft.focus_if_free());
    on_cleanup(move || listener.remove());
    view! {
        {move || launcher::certificate_warning().map(|warning| view! {
            <p class="banner" role="alert">"Deskhand's certificate " {warning} ". Run " <code>"deskhand install"</code> " to renew it, or Office will not open this pane."</p>
        })}
        <Show when=move || pane.preferences.store.has_failed.get()>
            <p class="banner" role="alert">"Storage is blocked or full, so chats, settings and keys last only until the pane closes."</p>
        </Show>
        {move || views.get().map(|views| (views.page)(frame, page.get()))}
        <main class="chat" hidden=move || page.get() != Page::Chat>
            {move || match views.get().zip(pane.chat.get()) {
                Some((views, chat)) => (views.transcript)(frame, chat),
                None => view! { <p class="transcript waiting" role="status">"Connecting to Office…"</p> }.into_any(),
            }}
            <HostSwitch pane />
            <Composer frame />
            <Footer pane />
        </main>
    }
}
