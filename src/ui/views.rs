//! All that can show only once Office has started. It is a part of the bundle by itself, fetched
//! while office.js loads.

use std::rc::Rc;

use leptos::prelude::*;
use wasm_split_helpers::wasm_split;

use super::chats::ChatsPage;
use super::debug::DebugPage;
use super::settings::SettingsPage;
use super::transcript::Transcript;
use super::{Frame, Page};
use crate::state::{ChatState, StartupError};

#[derive(Clone, Copy)]
pub struct Views {
    pub transcript: fn(Frame, Rc<ChatState>) -> AnyView,
    pub page: fn(Frame, Page) -> AnyView,
}

#[wasm_split(views, fallible)]
pub fn fetch() -> Result<Views, StartupError> {
    Ok(Views { transcript: |frame, state| view! { <Transcript state frame /> }.into_any(), page })
}

fn page(frame: Frame, page: Page) -> AnyView {
    match page {
        Page::Chat => ().into_any(),
        Page::Chats => view! { <ChatsPage frame /> }.into_any(),
        Page::Debug => frame
            .pane
            .chat
            .get_untracked()
            .map(|state| view! { <DebugPage chat=state.chat.clone() /> })
            .into_any(),
        Page::Settings(tab) => view! { <SettingsPage frame tab /> }.into_any(),
    }
}
