//! The ports that need the pane's state: the user, and the network with its launcher.

use std::rc::Rc;

use deskhand_agent::providers::Request;
use deskhand_base::launcher::Launcher;
use deskhand_session::SessionEvent;
use deskhand_session::ports::{Network, Ports, Response, User};
use futures::future::LocalBoxFuture;
use leptos::prelude::*;

use super::{ChatState, Pane, launcher};
use crate::browser::clock::BrowserClock;
use crate::browser::device::BrowserPlatform;
use crate::browser::storage::IndexedDb;
use crate::browser::{fetch, page};

pub async fn open(pane: Pane, partition: &str) -> Ports {
    Ports {
        store: Rc::new(IndexedDb::open(partition).await),
        clock: Rc::new(BrowserClock),
        network: Rc::new(BrowserNetwork),
        user: Rc::new(pane),
        platform: Rc::new(BrowserPlatform),
    }
}

impl User for Pane {
    fn is_present(&self) -> bool {
        self.is_attended.get_value()
    }

    fn notify(&self, event: SessionEvent) {
        match event {
            SessionEvent::ChatOpened(chat) => {
                let open = self.chat;
                let is_open = move |state: &Rc<ChatState>| {
                    open.with_untracked(|open| {
                        open.as_ref().is_some_and(|open| Rc::ptr_eq(open, state))
                    })
                };
                self.chat.set(Some(ChatState::follow(chat, is_open)));
            }
            SessionEvent::SettingsChanged(settings) => self.preferences.settings.set(settings),
            SessionEvent::StorageFailed => {
                if !self.storage_has_failed.get_untracked() {
                    self.storage_has_failed.set(true);
                }
            }
        }
    }
}

struct BrowserNetwork;

impl Network for BrowserNetwork {
    fn send<'a>(&'a self, request: &'a Request) -> LocalBoxFuture<'a, Option<Response>> {
        Box::pin(fetch::send(request))
    }

    fn is_listening<'a>(&'a self, url: &'a str) -> LocalBoxFuture<'a, bool> {
        Box::pin(fetch::is_listening(url))
    }

    fn origin(&self) -> String {
        page::origin()
    }

    fn launcher(&self) -> LocalBoxFuture<'_, Option<Launcher>> {
        Box::pin(launcher::refresh())
    }
}
