//! From a loading page to a chat in one Office application.

use std::rc::Rc;

use deskhand_core::Result;
use deskhand_core::record::{ChatRecord, Listing};
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::archive::{Filing, OPEN_CHAT};
use super::{Archive, Chat, Preferences};
use crate::browser::page;
use crate::office;
use crate::tools::Host;

/// Why there can be no chat.
#[derive(Clone, PartialEq)]
pub enum Obstacle {
    NoOfficeJs,
    OutsideOffice,
    TooOld { application: &'static str, needs: String },
}

#[derive(Clone, Copy)]
pub struct Pane {
    pub preferences: Preferences,
    pub archive: Archive,
    /// Both are `None` while Office starts.
    pub chat: RwSignal<Option<Rc<Chat>>, LocalStorage>,
    pub obstacle: RwSignal<Option<Obstacle>>,
    /// Somebody can answer a card.
    pub(super) is_attended: RwSignal<bool>,
}

impl Pane {
    pub fn start(hosts: Vec<Host>) -> Self {
        let (preferences, chat) = (Preferences::default(), RwSignal::new_local(None));
        let pane = Self {
            preferences,
            archive: Archive::new(preferences.store),
            chat,
            obstacle: RwSignal::default(),
            is_attended: RwSignal::default(),
        };
        spawn_local(async move {
            let host = match pane.enter(hosts).await {
                Ok(host) => Rc::new(host),
                Err(obstacle) => return pane.obstacle.set(Some(obstacle)),
            };
            let last = if let Some(id) = page::note(OPEN_CHAT) { pane.archive.load(&id).await.ok() } else { None };
            let is_ours = |(listing, _): &(Listing, _)| {
                listing.application == host.name && listing.document == office::document_address()
            };
            pane.show(host.clone(), last.filter(is_ours));
        });
        pane
    }

    async fn enter(self, hosts: Vec<Host>) -> Result<Host, Obstacle> {
        if !office::is_loaded() {
            page::loaded().await;
        }
        let obstacle = if office::is_loaded() { Obstacle::OutsideOffice } else { Obstacle::NoOfficeJs };
        let running = office::start().await.ok_or(obstacle)?;
        running.is_dark.into_iter().for_each(page::set_dark);
        let mut host =
            hosts.into_iter().find(|host| host.name == running.application).ok_or(Obstacle::OutsideOffice)?;
        if !host.needs.is_met() {
            return Err(Obstacle::TooOld { application: host.name, needs: host.needs.to_string() });
        }
        host.tools.retain(|tool| tool.needs.is_met());
        self.set_visible(running.is_visible);
        office::on_visibility(move |is_visible| self.set_visible(is_visible));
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

    fn show(self, host: Rc<Host>, saved: Option<(Listing, ChatRecord)>) {
        let (listing, record) = saved.unzip();
        let foreign = listing.as_ref().and_then(|listing| match &listing.document {
            document if document.is_empty() => Some("This chat was about a document that had not been saved, so there is no telling whether it is this one.".to_owned()),
            document if *document == office::document_address() && listing.application == host.name => None,
            _ => Some(format!("This chat belongs to another document, “{}”.", listing.document_name())),
        });
        page::set_note(OPEN_CHAT, listing.as_ref().map_or("", |listing| &listing.id));
        self.chat.set(Some(Chat::new(host, self, record.unwrap_or_default(), Filing::new(listing.as_ref()), foreign)));
    }

    pub fn is_busy(self) -> bool {
        self.chat.with(|chat| chat.as_ref().is_some_and(|chat| chat.is_busy.get()))
    }

    /// The open chat, unless it is working.
    fn idle_chat(self) -> Option<Rc<Chat>> {
        self.chat.get_untracked().filter(|chat| !chat.is_busy.get_untracked())
    }

    pub fn new_chat(self) {
        self.idle_chat().into_iter().for_each(|old| self.show(old.host.clone(), None));
    }

    pub async fn open_chat(self, id: &str) -> Result<()> {
        let saved = self.archive.load(id).await?;
        self.idle_chat()
            .filter(|open| open.filing.id() != id)
            .into_iter()
            .zip([saved])
            .for_each(|(old, saved)| self.show(old.host.clone(), Some(saved)));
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
        self.idle_chat().into_iter().zip([message]).for_each(|(chat, message)| chat.send(message));
    }

    /// Whether a listed chat is about the open document.
    pub fn is_here(listing: &Listing) -> bool {
        !listing.document.is_empty() && listing.document == office::document_address()
    }
}
