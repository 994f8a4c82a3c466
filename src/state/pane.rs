//! From a loading page to a chat in one Office application.

use std::rc::Rc;

use deskhand_base::Result;
use deskhand_session::record::{ChatRecord, Listing};
use futures::future::LocalBoxFuture;
use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_split_helpers::SplitLoaderError;

use super::archive::{Filing, OPEN_CHAT};
use super::tray::Tray;
use super::{Archive, Chat, Preferences, launcher};
use crate::browser::page;
use deskhand_office;
use deskhand_tools::Host;

/// Why there can be no chat.
#[derive(Clone, PartialEq)]
pub enum Obstacle {
    NoOfficeJs,
    OutsideOffice,
    TooOld {
        application: &'static str,
        needs: String,
    },
    /// A part of the bundle could not be fetched.
    Incomplete,
}

impl From<SplitLoaderError> for Obstacle {
    fn from(_: SplitLoaderError) -> Self {
        Self::Incomplete
    }
}

/// Fetches the host for an application, as Office names it.
pub type Hosts = fn(String) -> LocalBoxFuture<'static, Result<Host, Obstacle>>;

/// How the user called for the pane.
#[derive(Clone, Copy, PartialEq)]
pub enum Summons {
    /// From the ribbon or a context menu. Office does not say which.
    Reopened,
    Shortcut,
}

#[derive(Clone, Copy)]
pub struct Pane {
    pub preferences: Preferences,
    pub archive: Archive,
    pub tray: Tray,
    /// Both are `None` while Office starts.
    pub chat: RwSignal<Option<Rc<Chat>>, LocalStorage>,
    pub obstacle: RwSignal<Option<Obstacle>>,
    pub summons: RwSignal<Option<Summons>>,
    /// Somebody can answer a card.
    pub(super) is_attended: RwSignal<bool>,
}

impl Pane {
    pub fn start(hosts: Hosts) -> Self {
        let (preferences, chat) = (Preferences::default(), RwSignal::new_local(None));
        let pane = Self {
            preferences,
            archive: Archive::new(preferences.store),
            tray: Tray::default(),
            chat,
            obstacle: RwSignal::default(),
            summons: RwSignal::default(),
            is_attended: RwSignal::default(),
        };
        spawn_local(async { _ = launcher::refresh().await });
        spawn_local(async move {
            let host = match pane.enter(hosts).await {
                Ok(host) => Rc::new(host),
                Err(obstacle) => return pane.obstacle.set(Some(obstacle)),
            };
            let last = if let Some(id) = page::note(OPEN_CHAT) {
                pane.archive.load(&id).await.ok()
            } else {
                None
            };
            let is_ours = |(listing, _): &(Listing, _)| {
                listing.application == host.name && listing.document == office::document_address()
            };
            // After a reload, even an unsaved document is known to be the same.
            pane.show(host.clone(), last.filter(is_ours), None);
        });
        pane
    }

    async fn enter(self, hosts: Hosts) -> Result<Host, Obstacle> {
        if !office::is_loaded() {
            page::loaded().await;
        }
        let obstacle =
            if office::is_loaded() { Obstacle::OutsideOffice } else { Obstacle::NoOfficeJs };
        office::on_shortcut(move || self.summons.set(Some(Summons::Shortcut)));
        let running = office::start().await.ok_or(obstacle)?;
        running.is_dark.into_iter().for_each(page::set_dark);
        let mut host = hosts(running.application).await?;
        if !host.needs.is_met() {
            return Err(Obstacle::TooOld { application: host.name, needs: host.needs.to_string() });
        }
        host.tools.retain(|tool| tool.needs.is_met());
        self.set_visible(running.is_visible);
        office::on_visibility(move |is_visible| {
            self.set_visible(is_visible);
            if is_visible {
                self.summons.update(|summons| _ = summons.get_or_insert(Summons::Reopened));
            }
        });
        self.preferences.store.open(&running.partition).await;
        self.preferences.load().await;
        Ok(host)
    }

    fn set_visible(self, is_visible: bool) {
        self.is_attended.set(is_visible && !page::is_unattended());
        if let Some(chat) = self.chat.get_untracked().filter(|_| !is_visible) {
            chat.answer.take();
        }
    }

    /// `foreign` says why the chat can only be read.
    fn show(self, host: Rc<Host>, saved: Option<(Listing, ChatRecord)>, foreign: Option<String>) {
        let (listing, record) = saved.unzip();
        page::set_note(
            OPEN_CHAT,
            listing.as_ref().filter(|_| foreign.is_none()).map_or("", |listing| &listing.id),
        );
        self.chat.set(Some(Chat::new(
            host,
            self,
            record.unwrap_or_default(),
            Filing::new(listing.as_ref()),
            foreign,
        )));
    }

    pub fn is_busy(self) -> bool {
        self.chat.with(|chat| chat.as_ref().is_some_and(|chat| chat.is_busy.get()))
    }

    /// The open chat, unless it is working.
    fn idle_chat(self) -> Option<Rc<Chat>> {
        self.chat.get_untracked().filter(|chat| !chat.is_busy.get_untracked())
    }

    pub fn new_chat(self) {
        if let Some(old) = self.idle_chat() {
            self.show(old.host.clone(), None, None);
        }
    }

    pub async fn open_chat(self, id: &str) -> Result<()> {
        let (listing, record) = self.archive.load(id).await?;
        let foreign = match listing.document.as_str() {
            _ if Self::is_here(&listing) => None,
            "" => Some("This chat was about a document that had not been saved, so there is no telling whether it is this one.".to_owned()),
            _ => Some(format!("This chat belongs to another document, “{}”.", listing.document_name())),
        };
        if let Some(old) = self.idle_chat().filter(|open| open.filing.id() != id) {
            self.show(old.host.clone(), Some((listing, record)), foreign);
        }
        Ok(())
    }

    pub async fn delete_chat(self, id: &str) {
        if self.idle_chat().is_some_and(|open| open.filing.id() == id) {
            self.new_chat();
        }
        self.archive.delete(id).await;
    }

    /// A chat of another document cannot go on here, so a message starts a new one.
    pub fn send(self, message: String) {
        if self.idle_chat().is_some_and(|chat| chat.foreign.is_some()) {
            self.new_chat();
        }
        if let Some(chat) = self.idle_chat() {
            chat.send(message, self.tray.take());
        }
    }

    /// Whether a listed chat is about the open document.
    pub fn is_here(listing: &Listing) -> bool {
        !listing.document.is_empty() && listing.document == office::document_address()
    }
}
