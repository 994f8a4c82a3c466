//! Saved chats. They are kept in the pane's storage, and never in the document.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use deskhand_base::text::clip;
use deskhand_base::{Failure, Result};
use deskhand_session::record::{ChatRecord, Listing, from_stored, to_stored};
use futures::lock::Mutex;
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::{Chat, Store, folder};
use crate::browser::storage::Shelf;
use crate::browser::{clock, page};
use deskhand_office;

/// The note that tells a reloaded pane which chat it had open.
pub(super) const OPEN_CHAT: &str = "deskhand chat";
const LONGEST_TITLE: usize = 100;

/// Where one open chat is stored.
pub(super) struct Filing {
    id: RefCell<String>,
    pub folder: String,
    revision: Cell<u32>,
    is_due: Cell<bool>,
    /// How long the last save kept the pane busy.
    effort: Cell<f64>,
    saving: Mutex<()>,
}

impl Filing {
    pub fn new(listing: Option<&Listing>) -> Self {
        Self {
            id: RefCell::new(listing.map_or_else(page::new_id, |listing| listing.id.clone())),
            folder: listing
                .map(|listing| listing.folder.clone())
                .filter(|it| !it.is_empty())
                .unwrap_or_else(page::new_id),
            revision: Cell::new(listing.map_or(0, |listing| listing.revision)),
            is_due: Cell::default(),
            effort: Cell::default(),
            saving: Mutex::default(),
        }
    }

    pub fn id(&self) -> String {
        self.id.borrow().clone()
    }
}

#[derive(Clone, Copy)]
pub struct Archive {
    /// Newest first.
    pub listings: RwSignal<Vec<Listing>>,
    store: Store,
}

impl Archive {
    pub(super) fn new(store: Store) -> Self {
        Self { listings: RwSignal::default(), store }
    }

    pub async fn refresh(self) {
        let stored =
            self.store.attempt(async |storage| storage.begin()?.texts(Shelf::Listings).await).await;
        let mut listings: Vec<Listing> =
            stored.iter().flatten().filter_map(|text| from_stored(text).ok()).collect();
        listings.sort_by(|a, b| b.changed.total_cmp(&a.changed));
        self.listings.set(listings);
    }

    pub(super) async fn load(self, id: &str) -> Result<(Listing, ChatRecord)> {
        let stored = self.store.attempt(async |storage| {
            let transaction = storage.begin()?;
            Ok(transaction
                .text(Shelf::Listings, id)
                .await?
                .zip(transaction.text(Shelf::Chats, id).await?))
        });
        let (listing, chat) = stored
            .await
            .flatten()
            .ok_or_else(|| Failure::invalid("It is no longer in storage."))?;
        Ok((from_stored(&listing)?, from_stored(&chat)?))
    }

    pub async fn rename(self, id: &str, title: &str) {
        let renaming = self.store.attempt(async |storage| {
            let transaction = storage.begin()?;
            if let Some(stored) =
                transaction.text(Shelf::Listings, id).await?.filter(|_| !title.trim().is_empty())
            {
                transaction.put(
                    Shelf::Listings,
                    id,
                    to_stored(&Listing {
                        title: clip(title.trim(), LONGEST_TITLE),
                        ..from_stored(&stored)?
                    }),
                )?;
            }
            transaction.commit().await
        });
        renaming.await;
        self.refresh().await;
    }

    pub(super) async fn delete(self, id: &str) {
        let deleting = self.store.attempt(async |storage| {
            let transaction = storage.begin()?;
            let listings = transaction.texts(Shelf::Listings).await?;
            let (ours, others): (Vec<Listing>, _) = listings
                .iter()
                .filter_map(|text| from_stored::<Listing>(text).ok())
                .partition(|it| it.id == id);
            for listing in
                ours.iter().filter(|ours| others.iter().all(|other| other.folder != ours.folder))
            {
                transaction.remove_under(Shelf::Chats, &folder::prefix(&listing.folder))?;
            }
            [Shelf::Listings, Shelf::Chats]
                .into_iter()
                .try_for_each(|shelf| transaction.remove(shelf, id))?;
            transaction.commit().await
        });
        deleting.await;
        self.refresh().await;
    }
}

impl Chat {
    /// Something has changed. Saving waits in proportion to its own cost, so a long chat does not slow the pane.
    pub(super) fn touch(self: &Rc<Self>) {
        self.moved.notify();
        if !self.filing.is_due.replace(true) {
            let chat = self.clone();
            spawn_local(async move {
                clock::sleep(20.0 * chat.filing.effort.get()).await;
                if chat.filing.is_due.get() {
                    chat.save().await;
                }
            });
        }
    }

    pub(super) async fn save(&self) {
        let (filing, _only_saver) = (&self.filing, self.filing.saving.lock().await);
        filing.is_due.set(false);
        let (start, record) = (clock::now(), self.record());
        let Some(first) = record.turns.first().filter(|_| self.foreign.is_none()) else { return };
        let (stored, title) = (
            to_stored(&record),
            clip(&first.message.split_whitespace().collect::<Vec<_>>().join(" "), LONGEST_TITLE),
        );
        // A document that is saved under another name takes its open chat along.
        let document = office::document_address();
        let (application, words) = (self.host.name.to_owned(), record.words());
        let mut listing = Listing {
            id: filing.id(),
            title,
            application,
            document,
            changed: start,
            revision: filing.revision.get() + 1,
            folder: filing.folder.clone(),
            words,
        };
        filing.effort.set(clock::now() - start);

        let saving = self.pane.preferences.store.attempt(async |storage| {
            let transaction = storage.begin()?;
            if let Some(old) = transaction
                .text(Shelf::Listings, &listing.id)
                .await?
                .as_deref()
                .map(from_stored::<Listing>)
                .transpose()?
            {
                // Another pane has gone on with this chat, so ours becomes one of its own.
                let has_forked = old.revision != filing.revision.get();
                (listing.id, listing.title) = if has_forked {
                    (page::new_id(), format!("{} (copy)", old.title))
                } else {
                    (old.id, old.title)
                };
            }
            transaction.put(Shelf::Listings, &listing.id, to_stored(&listing))?;
            transaction.put(Shelf::Chats, &listing.id, stored)?;
            transaction.commit().await
        });
        if saving.await.is_some() {
            if self
                .pane
                .chat
                .with_untracked(|open| open.as_deref().is_some_and(|open| std::ptr::eq(open, self)))
            {
                page::set_note(OPEN_CHAT, &listing.id);
            }
            filing.id.replace(listing.id);
            filing.revision.set(listing.revision);
        }
    }
}
