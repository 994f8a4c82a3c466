//! Leptos components, which render state and send intents. Each has its styles in `assets/styles`.

mod app;
mod call;
mod card;
mod composer;
mod icon;
mod markdown;
mod outside;
mod preview;
mod receipt;
mod settings;
mod transcript;
mod turn;

use std::rc::Rc;

use leptos::prelude::*;

use crate::chat::{Chat, Turn};
use crate::tools::Host;

pub fn mount(hosts: Vec<Host>) {
    if let Some(placeholder) = document().get_element_by_id("loading") {
        placeholder.remove();
    }
    mount_to_body(|| view! { <app::App hosts /> });
}

/// The turn that a component stands in, with its chat.
#[derive(Clone, Copy)]
struct Within {
    chat: StoredValue<Rc<Chat>, LocalStorage>,
    turn: StoredValue<Turn>,
}

impl Within {
    /// A link to a place in the document.
    fn place(self, label: String, reference: String) -> impl IntoView {
        let go = move |_| self.chat.get_value().go_to(self.turn.get_value(), reference.clone());
        view! { <button class="place" on:click=go>{label}</button> }
    }
}
