//! The frame: the header, and under it the chat or another page.

use leptos::prelude::*;
use leptos::task::spawn_local;

use super::composer::{Composer, Draft};
use super::footer::Footer;
use super::icon::{self, icon};
use super::outside::Outside;
use super::switch::HostSwitch;
use super::{Frame, Page, Tab, views};
use crate::state::{LoadHost, OpenedBy, Pane, launcher};

#[component]
pub fn App(load_host: LoadHost) -> impl IntoView {
    let frame = Frame {
        pane: Pane::start(load_host),
        page: RwSignal::new(Page::Chat),
        draft: Draft::default(),
    };
    move || match frame.pane.startup_error.get() {
        Some(error) => view! { <Outside error /> }.into_any(),
        None => view! { <Header frame /> <Body frame /> }.into_any(),
    }
}

fn tool_button(
    name: &'static str,
    path: &'static str,
    is_enabled: Signal<bool>,
    act: Box<dyn Fn()>,
) -> impl IntoView {
    view! {
        <button
            class="tool"
            title=name
            aria-label=name
            disabled=move || !is_enabled.get()
            on:click=move |_| act()
        >
            {icon(path)}
        </button>
    }
}

#[component]
fn Header(frame: Frame) -> impl IntoView {
    let Frame { pane, page, draft } = frame;
    let is_loaded = Signal::derive(move || pane.chat.read().is_some());
    let is_idle = Signal::derive(move || is_loaded.get() && !pane.is_busy());
    let has_turns = Signal::derive(move || pane.chat.get().is_some_and(|state| state.has_turns()));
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
    let back = move || tool_button("Back to the chat", icon::BACK, true.into(), show(Page::Chat));
    let settings = Page::Settings(Tab::Connection);
    view! {
        <header class="bar">
            <h1>{title}</h1>
            <Show when=move || page.get() == Page::Chat fallback=back>
                {tool_button("New chat", icon::NEW_CHAT, is_idle, Box::new(new_chat))}
                {tool_button("Chats", icon::CHATS, is_idle, show(Page::Chats))}
                {tool_button("Copy a debug export", icon::DEBUG, has_turns, show(Page::Debug))}
                {tool_button("Settings", icon::SETTINGS, is_loaded, show(settings))}
            </Show>
        </header>
    }
}

/// Puts the cursor into the message box whenever the user comes to the chat.
fn keep_focus_in_composer(Frame { pane, page, draft }: Frame) {
    Effect::new(move || {
        if page.get() == Page::Chat {
            request_animation_frame(move || draft.focus_if_free());
        }
    });
    Effect::new(move || {
        let Some(opened_by) = pane.opened_by.get() else { return };
        pane.opened_by.set(None);
        // Settings may hold a half-filled form, whose rest the user closed the pane to fetch.
        if opened_by == OpenedBy::Shortcut || !matches!(page.get_untracked(), Page::Settings(_)) {
            page.set(Page::Chat);
            request_animation_frame(move || draft.focus());
        }
    });
    // When the pane is open already, "Ask Deskhand" can only give it the focus.
    let listener = window_event_listener(leptos::ev::focus, move |_| draft.focus_if_free());
    on_cleanup(move || listener.remove());
}

fn certificate_banner(warning: String) -> impl IntoView {
    view! {
        <p class="banner" role="alert">
            "Deskhand's certificate " {warning} ". Run " <code>"deskhand install"</code>
            " to renew it, or Office will not open this pane."
        </p>
    }
}

#[component]
fn Body(frame: Frame) -> impl IntoView {
    let Frame { pane, page, .. } = frame;
    let views = RwSignal::new(None);
    spawn_local(async move {
        match views::fetch().await {
            Ok(fetched) => {
                views.try_set(Some(fetched));
            }
            Err(error) => pane.startup_error.set(Some(error)),
        }
    });
    keep_focus_in_composer(frame);
    let transcript = move || match views.get().zip(pane.chat.get()) {
        Some((views, state)) => (views.transcript)(frame, state),
        None => view! { <p class="transcript waiting" role="status">"Connecting to Office…"</p> }
            .into_any(),
    };
    view! {
        {move || launcher::certificate_warning().map(certificate_banner)}
        <Show when=move || pane.storage_has_failed.get()>
            <p class="banner" role="alert">
                "Storage is blocked or full, \
                so chats, settings and keys last only until the pane closes."
            </p>
        </Show>
        {move || views.get().map(|views| (views.page)(frame, page.get()))}
        <main class="chat" hidden=move || page.get() != Page::Chat>
            {transcript}
            <HostSwitch pane />
            <Composer frame />
            <Footer pane />
        </main>
    }
}
