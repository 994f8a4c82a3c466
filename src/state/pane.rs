//! From a loading page to a session in one Office application.

use std::rc::Rc;

use deskhand_base::Result;
use deskhand_office::{Office, js};
use deskhand_session::{Listing, Session};
use deskhand_tools::Host;
use futures::future::LocalBoxFuture;
use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_split_helpers::SplitLoaderError;

use super::chat::OPEN_CHAT;
use super::{ChatState, PendingAttachments, Preferences, launcher, ports};
use crate::browser::page;

/// Why there can be no chat.
#[derive(Clone, PartialEq)]
pub enum StartupError {
    NoOfficeJs,
    OutsideOffice,
    TooOld {
        application: &'static str,
        needs: String,
    },
    /// A part of the bundle could not be fetched.
    Incomplete,
}

impl From<SplitLoaderError> for StartupError {
    fn from(_: SplitLoaderError) -> Self {
        Self::Incomplete
    }
}

/// Fetches the host for an application, as Office names it.
pub type LoadHost =
    fn(String, Office) -> LocalBoxFuture<'static, Result<Rc<dyn Host>, StartupError>>;

/// How the user called for the pane.
#[derive(Clone, Copy, PartialEq)]
pub enum OpenedBy {
    /// The ribbon or a context menu. Office does not say which.
    Command,
    Shortcut,
}

#[derive(Clone, Copy)]
pub struct Pane {
    pub preferences: Preferences,
    pub pending: PendingAttachments,
    /// `None` while Office starts.
    pub chat: RwSignal<Option<Rc<ChatState>>, LocalStorage>,
    /// The saved chats, newest first, as of the last [`Pane::refresh_listings`].
    pub listings: RwSignal<Vec<Listing>>,
    pub startup_error: RwSignal<Option<StartupError>>,
    pub opened_by: RwSignal<Option<OpenedBy>>,
    pub storage_has_failed: RwSignal<bool>,
    /// Whether somebody can answer a card.
    pub(super) is_attended: StoredValue<bool>,
}

impl Pane {
    pub fn start(load_host: LoadHost) -> Self {
        let pane = Self {
            preferences: Preferences::new(),
            pending: PendingAttachments::default(),
            chat: RwSignal::new_local(None),
            listings: RwSignal::default(),
            startup_error: RwSignal::default(),
            opened_by: RwSignal::default(),
            storage_has_failed: RwSignal::default(),
            is_attended: StoredValue::default(),
        };
        spawn_local(async {
            launcher::refresh().await;
        });
        spawn_local(async move {
            match pane.start_session(load_host).await {
                Ok(session) => pane.preferences.session.set_value(Some(Rc::new(session))),
                Err(error) => pane.startup_error.set(Some(error)),
            }
        });
        pane
    }

    async fn start_session(self, load_host: LoadHost) -> Result<Session, StartupError> {
        if !js::is_loaded() {
            page::loaded().await;
        }
        let absence =
            if js::is_loaded() { StartupError::OutsideOffice } else { StartupError::NoOfficeJs };
        js::on_shortcut(move || self.opened_by.set(Some(OpenedBy::Shortcut)));
        let running = js::start().await.ok_or(absence)?;
        if let Some(is_dark) = running.is_dark {
            page::set_dark(is_dark);
        }
        let host = load_host(running.application, running.office.clone()).await?;
        let info = host.info();
        if !running.office.supports(info.needs) {
            return Err(StartupError::TooOld {
                application: info.name,
                needs: info.needs.to_string(),
            });
        }
        self.set_visible(running.is_visible);
        js::on_visibility(move |is_visible| {
            self.set_visible(is_visible);
            if is_visible {
                self.opened_by.write().get_or_insert(OpenedBy::Command);
            }
        });
        let ports = ports::open(self, &running.office.environment().partition).await;
        Ok(Session::start(ports, host, page::note(OPEN_CHAT)).await)
    }

    fn set_visible(self, is_visible: bool) {
        self.is_attended.set_value(is_visible && !page::is_unattended());
        if !is_visible && let Some(session) = self.session() {
            session.chat().abandon_card();
        }
    }

    fn session(self) -> Option<Rc<Session>> {
        self.preferences.session.get_value()
    }

    pub fn is_busy(self) -> bool {
        self.chat.get().is_some_and(|chat| chat.is_busy.get())
    }

    pub fn send(self, message: String) {
        if let Some(session) = self.session() {
            session.send(message, self.pending.take());
        }
    }

    pub fn stop(self) {
        if let Some(session) = self.session() {
            session.chat().stop();
        }
    }

    pub fn new_chat(self) {
        if let Some(session) = self.session() {
            session.new_chat();
        }
    }

    pub async fn open_chat(self, id: &str) -> Result<()> {
        match self.session() {
            Some(session) => session.open_chat(id).await,
            None => Ok(()),
        }
    }

    pub async fn refresh_listings(self) {
        if let Some(session) = self.session() {
            self.listings.set(session.archive().listings().await);
        }
    }

    pub async fn rename_chat(self, id: &str, title: &str) {
        if let Some(session) = self.session() {
            session.archive().rename(id, title).await;
        }
        self.refresh_listings().await;
    }

    pub async fn delete_chat(self, id: &str) {
        if let Some(session) = self.session() {
            session.delete_chat(id).await;
        }
        self.refresh_listings().await;
    }

    /// Whether a listed chat is about the open document.
    pub fn is_here(self, listing: &Listing) -> bool {
        self.session().is_some_and(|session| session.is_here(listing))
    }
}
