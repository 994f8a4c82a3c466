//! The turns of a chat, or the welcome of an empty one.

use std::rc::Rc;

use leptos::html::Div;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use wasm_bindgen::prelude::Closure;
use web_sys::{MouseEvent, ResizeObserver};

use super::announcer::Announcer;
use super::turn::TurnView;
use super::{Frame, Page, Tab, Within};
use crate::chat::Chat;

/// How near to the end, in pixels, still counts as reading along.
const NEAR: i32 = 40;
/// A saved chat opens with its last turns, so that a long one opens as quickly as a short one.
const AT_FIRST: usize = 10;
const AT_A_TIME: usize = 50;
/// Each turn in the page adds to the cost of every frame, so a new message lets go of those before the last so many.
const KEPT: usize = 25;

#[component]
pub fn Transcript(chat: Rc<Chat>, frame: Frame) -> impl IntoView {
    let (Frame { pane, page, draft }, foreign) = (frame, chat.foreign.clone());
    let (turns, suggestions, application) =
        (RwSignal::from(chat.turns.clone()), chat.host.suggestions, chat.host.name);
    let lacks = (chat.host.lacks)();
    let chat = StoredValue::new_local(chat);
    let (window, content, follows) =
        (NodeRef::<Div>::new(), NodeRef::<Div>::new(), StoredValue::new(true));
    let last_top = StoredValue::new(0);

    let scroll = Closure::<dyn Fn()>::new(move || {
        if let (Some(true), Some(Some(window))) =
            (follows.try_get_value(), window.try_get_untracked())
        {
            window.set_scroll_top(window.scroll_height());
        }
    });
    let observer = ResizeObserver::new(scroll.into_js_value().unchecked_ref()).ok();
    Effect::new(move || {
        observer
            .as_ref()
            .zip(content.get())
            .into_iter()
            .for_each(|(observer, content)| observer.observe(&content))
    });
    Effect::new(move || follows.set_value(turns.with(|turns| !turns.is_empty())));
    let on_scroll = move |_| {
        let Some(window) = window.get_untracked() else { return };
        let (top, is_at_end) = (
            window.scroll_top(),
            window.scroll_height() - window.scroll_top() - window.client_height() < NEAR,
        );
        // Only scrolling up lets go: text can arrive between our own scrolling and its event.
        follows.update_value(|follows| {
            *follows = is_at_end || *follows && top >= last_top.get_value()
        });
        last_top.set_value(top);
    };
    let on_click = move |event: MouseEvent| {
        if event_target::<web_sys::Element>(&event)
            .closest("summary")
            .is_ok_and(|summary| summary.is_some())
        {
            follows.set_value(false);
        }
    };
    let first = RwSignal::new(turns.with_untracked(Vec::len).saturating_sub(AT_FIRST));
    Effect::new(move |_| {
        let oldest = turns.with(Vec::len).saturating_sub(KEPT);
        first.update(|first| *first = oldest.max(*first));
    });
    let show_earlier = move |_| {
        let (Some(window), Some(content)) = (window.get_untracked(), content.get_untracked())
        else {
            return;
        };
        let from_end = window.scroll_height() - window.scroll_top();
        follows.set_value(false);
        first.update(|first| *first = first.saturating_sub(AT_A_TIME));
        request_animation_frame(move || {
            content.focus().ok();
            window.set_scroll_top(window.scroll_height() - from_end);
        });
    };
    let suggestion = move |text: &&'static str| {
        let text = *text;
        view! { <button class="button" on:click=move |_| draft.suggest(text)>{text}</button> }
    };
    view! {
        <div class="transcript" node_ref=window on:scroll=on_scroll on:click=on_click>
            <button class="button earlier" hidden=move || first.get() == 0 on:click=show_earlier>"Show earlier messages"</button>
            <div node_ref=content role="log" aria-label="Chat" aria-live="off" tabindex="-1">
                <For each=move || turns.read()[first.get()..].to_vec() key=|turn| turn.id let:turn>
                    <TurnView within=Within { frame, chat, turn: StoredValue::new(turn) } />
                </For>
            </div>
            <Show when=move || turns.with(Vec::is_empty)>
                <section class="welcome">
                    <h2>"How can I help in " {application} "?"</h2>
                    <Show
                        when=move || pane.preferences.settings.with(|settings| settings.connection().is_some())
                        fallback=move || view! {
                            <p>"Deskhand works with your own API key or a local model. The document goes to that provider and nowhere else."</p>
                            <button class="button primary" on:click=move |_| page.set(Page::Settings(Tab::Connection))>"Connect a provider"</button>
                        }
                    >
                        <p>"Each change is listed on a receipt, and you can undo it."</p>
                        {suggestions.iter().map(suggestion).collect_view()}
                    </Show>
                    {lacks.map(|lacks| view! { <p class="lacks">{lacks}</p> })}
                </section>
            </Show>
        </div>
        <Announcer chat=chat.get_value() />
        {foreign.map(|foreign| view! { <p class="banner">{foreign} " Undo is off here, and a message starts a new chat."</p> })}
        <Show when=move || chat.with_value(|chat| chat.is_blocked())>
            <p class="banner" role="alert">
                "After 20 rejections in this chat, whatever would ask is blocked. "
                <button class="place" on:click=move |_| chat.get_value().unblock()>"Reset"</button>
            </p>
        </Show>
    }
}
