//! The turns of a chat, or the welcome of an empty one.

use std::rc::Rc;

use deskhand_tools::Host;
use leptos::html::Div;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use wasm_bindgen::prelude::Closure;
use web_sys::{Element, MouseEvent, ResizeObserver};

use super::announcer::Announcer;
use super::turn::TurnView;
use super::{Frame, Page, Tab, TurnContext};
use crate::state::ChatState;

/// How near to the end still counts as reading along.
const NEAR_END_PIXELS: i32 = 40;
/// A saved chat opens with its last turns, so that a long one opens as quickly as a short one.
const TURNS_AT_FIRST: usize = 10;
const TURNS_AT_A_TIME: usize = 50;
/// Each turn in the page adds to the cost of every frame, so a new message leaves only so many.
const TURNS_KEPT: usize = 25;

/// Keeps the end of the chat in view while it grows, until the user scrolls up.
#[derive(Clone, Copy)]
struct Scroller {
    window: NodeRef<Div>,
    content: NodeRef<Div>,
    follows_end: StoredValue<bool>,
    last_top: StoredValue<i32>,
}

impl Scroller {
    fn new() -> Self {
        let scroller = Self {
            window: NodeRef::new(),
            content: NodeRef::new(),
            follows_end: StoredValue::new(true),
            last_top: StoredValue::new(0),
        };
        let on_resize = Closure::<dyn Fn()>::new(move || scroller.follow());
        let observer = ResizeObserver::new(on_resize.into_js_value().unchecked_ref());
        Effect::new(move || {
            if let Ok(observer) = &observer
                && let Some(content) = scroller.content.get()
            {
                observer.observe(&content);
            }
        });
        scroller
    }

    fn follow(self) {
        if self.follows_end.try_get_value() == Some(true)
            && let Some(Some(window)) = self.window.try_get_untracked()
        {
            window.set_scroll_top(window.scroll_height());
        }
    }

    fn on_scroll(self) {
        let Some(window) = self.window.get_untracked() else { return };
        let top = window.scroll_top();
        if window.scroll_height() - top - window.client_height() < NEAR_END_PIXELS {
            self.follows_end.set_value(true);
        } else if top < self.last_top.get_value() {
            // Only scrolling up lets go: text can arrive between our own scrolling and its event.
            self.follows_end.set_value(false);
        }
        self.last_top.set_value(top);
    }

    /// Opening a call's details must not scroll them out of view.
    fn on_click(self, event: &MouseEvent) {
        if let Ok(Some(_)) = event_target::<Element>(event).closest("summary") {
            self.follows_end.set_value(false);
        }
    }

    /// Keeps what is in view where it is, while turns are added above it.
    fn hold_position(self) {
        let Some(window) = self.window.get_untracked() else { return };
        let Some(content) = self.content.get_untracked() else { return };
        let from_end = window.scroll_height() - window.scroll_top();
        self.follows_end.set_value(false);
        request_animation_frame(move || {
            content.focus().ok();
            window.set_scroll_top(window.scroll_height() - from_end);
        });
    }
}

#[component]
pub fn Transcript(state: Rc<ChatState>, frame: Frame) -> impl IntoView {
    let turns = RwSignal::from(state.turns.clone());
    let read_only_reason = state.chat.read_only_reason().map(str::to_owned);
    let state = StoredValue::new_local(state);
    let scroller = Scroller::new();
    Effect::new(move || scroller.follows_end.set_value(!turns.read().is_empty()));

    let first = RwSignal::new(turns.read_untracked().len().saturating_sub(TURNS_AT_FIRST));
    Effect::new(move || {
        let oldest = turns.read().len().saturating_sub(TURNS_KEPT);
        first.update(|first| *first = oldest.max(*first));
    });
    let show_earlier = move |_| {
        scroller.hold_position();
        first.update(|first| *first = first.saturating_sub(TURNS_AT_A_TIME));
    };
    let unblock = move |_| state.get_value().chat.clone().unblock();
    view! {
        <div
            class="transcript"
            node_ref=scroller.window
            on:scroll=move |_| scroller.on_scroll()
            on:click=move |event| scroller.on_click(&event)
        >
            <button class="button earlier" hidden=move || first.get() == 0 on:click=show_earlier>
                "Show earlier messages"
            </button>
            <div
                node_ref=scroller.content
                role="log"
                aria-label="Chat"
                aria-live="off"
                tabindex="-1"
            >
                <For each=move || turns.read()[first.get()..].to_vec() key=|turn| turn.id let:turn>
                    <TurnView context=TurnContext { frame, state, turn: turn.id } turn />
                </For>
            </div>
            <Show when=move || turns.read().is_empty()>
                {welcome(frame, &**state.get_value().chat.host())}
            </Show>
        </div>
        <Announcer state=state.get_value() />
        {read_only_reason.map(|reason| view! {
            <p class="banner">{reason} " Undo is off here, and a message starts a new chat."</p>
        })}
        <Show when=move || state.get_value().is_blocked()>
            <p class="banner" role="alert">
                "After 20 rejections in this chat, whatever would ask is blocked. "
                <button class="place" on:click=unblock>"Reset"</button>
            </p>
        </Show>
    }
}

fn welcome(Frame { pane, page, draft }: Frame, host: &dyn Host) -> impl IntoView + use<> {
    let info = host.info();
    let suggestion = move |text: &'static str| {
        view! { <button class="button" on:click=move |_| draft.suggest(text)>{text}</button> }
    };
    let connect = move |_| page.set(Page::Settings(Tab::Connection));
    let first_run = move || {
        view! {
            <p>
                "Deskhand works with your own API key or a local model. \
                The document goes to that provider and nowhere else."
            </p>
            <button class="button primary" on:click=connect>"Connect a provider"</button>
        }
    };
    view! {
        <section class="welcome">
            <h2>"How can I help in " {info.name} "?"</h2>
            <Show when=move || pane.preferences.active_id().is_some() fallback=first_run>
                <p>"Each change is listed on a receipt, and you can undo it."</p>
                {info.suggestions.iter().copied().map(suggestion).collect_view()}
            </Show>
            {host.limitations().map(|limitations| view! { <p class="lacks">{limitations}</p> })}
        </section>
    }
}
