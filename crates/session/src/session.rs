//! One pane's work with one document: which chat is open, and what all of its chats share.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use deskhand_base::Result;
use deskhand_tools::{Host, ToolRegistry};
use futures::lock::Mutex;

use crate::archive::SavedChat;
use crate::ports::Ports;
use crate::{Archive, Chat, Listing, NewAttachment, Preferences, SessionEvent};

/// What the chats of a session share.
pub(crate) struct Services {
    pub ports: Ports,
    pub host: Rc<dyn Host>,
    pub tools: ToolRegistry,
    pub preferences: Rc<Preferences>,
    pub archive: Archive,
    /// A batch cannot be called back, so after Stop the next write waits here until Office has
    /// answered the last.
    pub write_lock: Mutex<()>,
    /// How many replies the model has been asked for, in all chats.
    pub replies: Cell<u32>,
}

pub struct Session {
    services: Rc<Services>,
    chat: RefCell<Rc<Chat>>,
}

impl Session {
    /// Loads the settings and opens a chat. `last_chat` is the id of the one that was open before a
    /// reload, which is taken up again if it is about this document.
    pub async fn start(ports: Ports, host: Rc<dyn Host>, last_chat: Option<String>) -> Self {
        let services = Rc::new(Services {
            tools: ToolRegistry::new(&*host),
            preferences: Preferences::load(ports.clone()).await,
            archive: Archive::new(ports.clone()),
            write_lock: Mutex::default(),
            replies: Cell::default(),
            ports,
            host,
        });
        let saved = match last_chat {
            Some(id) => services.archive.load(&id).await.ok(),
            None => None,
        };
        // After a reload, even a document that was never saved is known to be the same one.
        let host = &services.host;
        let saved = saved.filter(|SavedChat { listing, .. }| {
            listing.application == host.info().name
                && listing.document == host.office().document_address()
        });
        let chat = Chat::open(services.clone(), saved, None);
        services.ports.user.notify(SessionEvent::ChatOpened(chat.clone()));
        Self { services, chat: RefCell::new(chat) }
    }

    pub fn ports(&self) -> &Ports {
        &self.services.ports
    }

    pub fn preferences(&self) -> &Rc<Preferences> {
        &self.services.preferences
    }

    pub fn archive(&self) -> &Archive {
        &self.services.archive
    }

    pub fn chat(&self) -> Rc<Chat> {
        self.chat.borrow().clone()
    }

    /// Whether a listed chat is about the open document.
    pub fn is_here(&self, listing: &Listing) -> bool {
        !listing.document.is_empty()
            && listing.document == self.services.host.office().document_address()
    }

    /// Does nothing while the open chat is busy.
    pub fn new_chat(&self) {
        self.replace_chat(None, None);
    }

    /// Does nothing while the open chat is busy. A chat of another document opens for reading only.
    pub async fn open_chat(&self, id: &str) -> Result<()> {
        let saved = self.services.archive.load(id).await?;
        let listing = &saved.listing;
        let read_only_reason = if self.is_here(listing) {
            None
        } else if listing.document.is_empty() {
            let reason = "This chat was about a document that had not been saved, \
                          so there is no telling whether it is this one.";
            Some(reason.to_owned())
        } else {
            Some(format!("This chat belongs to another document, “{}”.", listing.document_name()))
        };
        if self.chat().id() != id {
            self.replace_chat(Some(saved), read_only_reason);
        }
        Ok(())
    }

    pub async fn delete_chat(&self, id: &str) {
        if self.chat().id() == id {
            self.new_chat();
        }
        self.services.archive.delete(id).await;
    }

    /// Starts a turn, unless the chat is busy. A chat of another document cannot go on here, so a
    /// message starts a new one.
    pub fn send(&self, message: String, files: Vec<NewAttachment>) {
        if self.chat().read_only_reason().is_some() {
            self.new_chat();
        }
        self.chat().send(message, files);
    }

    fn replace_chat(&self, saved: Option<SavedChat>, read_only_reason: Option<String>) {
        if self.chat().is_busy() {
            return;
        }
        let chat = Chat::open(self.services.clone(), saved, read_only_reason);
        self.chat.replace(chat.clone());
        self.services.ports.user.notify(SessionEvent::ChatOpened(chat));
    }
}
