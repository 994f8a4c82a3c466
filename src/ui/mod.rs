//! Leptos components, which render state and send intents. Their styles are in `assets/styles`.

mod announcer;
mod app;
mod call;
mod card;
mod chats;
mod composer;
mod debug;
mod files;
mod footer;
mod icon;
mod markdown;
mod outside;
mod preview;
mod questions;
mod receipt;
mod sent;
mod settings;
mod switch;
mod transcript;
mod turn;
mod views;

use std::rc::Rc;

use deskhand_base::changes::{Place, TurnId};
use deskhand_session::LinkSource;
use leptos::html::ElementType;
use leptos::prelude::*;

use wasm_bindgen::JsCast;
use web_sys::HtmlElement;

use self::composer::Draft;
use crate::state::{ChatState, LoadHost, Pane};

pub fn mount(load_host: LoadHost) {
    if let Some(placeholder) = document().get_element_by_id("loading") {
        placeholder.remove();
    }
    mount_to_body(move || view! { <app::App load_host /> });
}

#[derive(Clone, Copy, PartialEq)]
enum Page {
    Chat,
    Chats,
    Debug,
    Settings(Tab),
}

#[derive(Clone, Copy, PartialEq)]
enum Tab {
    Connection = 0,
    Advanced = 2,
}

/// What every page can reach.
#[derive(Clone, Copy)]
struct Frame {
    pane: Pane,
    page: RwSignal<Page>,
    draft: Draft,
}

/// The turn that a component stands in, with its chat.
#[derive(Clone, Copy)]
struct TurnContext {
    frame: Frame,
    state: StoredValue<Rc<ChatState>, LocalStorage>,
    turn: TurnId,
}

impl TurnContext {
    fn state(self) -> Rc<ChatState> {
        self.state.get_value()
    }

    /// A link to a place in the document.
    fn place(self, source: LinkSource, Place { label, reference }: Place) -> impl IntoView {
        let go = move |_| self.state().go_to(self.turn, source, reference.clone());
        view! { <button class="place" on:click=go>{label}</button> }
    }
}

/// Gives an element the focus whenever it appears.
fn focus_on_mount<E: ElementType + 'static>(node: NodeRef<E>)
where
    E::Output: JsCast + Clone + 'static,
{
    Effect::new(move || {
        if let Some(element) = node.get() {
            element.unchecked_ref::<HtmlElement>().focus().ok();
        }
    });
}

/// A warning that a screen reader reads out as it appears.
fn alert(text: String) -> impl IntoView {
    view! { <p class="warning" role="alert">{text}</p> }
}
