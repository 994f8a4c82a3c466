//! Saved chats. They are kept in the pane's store, and never in the document.

use deskhand_base::text::{clip, file_name};
use deskhand_base::{Failure, Result};

use crate::chat::{ChatRecord, folder_prefix};
use crate::ports::{Ports, Shelf, StorageError, Transaction};
use crate::stored;

pub(crate) const MAX_TITLE_LENGTH: usize = 100;

/// What the list of chats needs of one.
#[derive(Clone, Debug, PartialEq)]
pub struct Listing {
    pub id: String,
    pub title: String,
    pub application: String,
    /// The document's address. Empty if it had never been saved.
    pub document: String,
    /// In milliseconds since 1970.
    pub changed: f64,
    /// A count of its saves, which shows a pane that another has gone on with the same chat.
    pub revision: u32,
    /// Where its attached files and bulk answers are stored.
    pub folder: String,
    /// The messages and replies in lower case, for searching.
    pub words: String,
}

impl Listing {
    pub fn matches(&self, query: &str) -> bool {
        let names = format!("{} {}", self.title, self.document_name()).to_lowercase();
        let is_found = |word: &str| names.contains(word) || self.words.contains(word);
        query.to_lowercase().split_whitespace().all(is_found)
    }

    pub fn document_name(&self) -> String {
        let name = file_name(&self.document);
        if name.is_empty() { "Unsaved documents".to_owned() } else { name }
    }
}

pub(crate) struct SavedChat {
    pub listing: Listing,
    pub record: ChatRecord,
}

pub struct Archive {
    ports: Ports,
}

/// All that can be read. One from a later version is left out.
async fn read_listings(transaction: &dyn Transaction) -> Result<Vec<Listing>, StorageError> {
    let texts = transaction.texts_under(Shelf::Listings, "").await?;
    Ok(texts.iter().filter_map(|text| stored::read_listing(text).ok()).collect())
}

impl Archive {
    pub(crate) fn new(ports: Ports) -> Self {
        Self { ports }
    }

    /// The newest first.
    pub async fn listings(&self) -> Vec<Listing> {
        let listings = self.ports.with_store(async |store| read_listings(&*store.begin()?).await);
        let mut listings = listings.await.unwrap_or_default();
        listings.sort_by(|one, other| other.changed.total_cmp(&one.changed));
        listings
    }

    pub(crate) async fn load(&self, id: &str) -> Result<SavedChat> {
        let texts = self.ports.with_store(async |store| {
            let transaction = store.begin()?;
            let listing = transaction.text(Shelf::Listings, id).await?;
            Ok(listing.zip(transaction.text(Shelf::Chats, id).await?))
        });
        let Some((listing, chat)) = texts.await.flatten() else {
            return Err(Failure::invalid("It is no longer in storage."));
        };
        Ok(SavedChat {
            listing: stored::read_listing(&listing)?,
            record: stored::read_chat(&chat)?,
        })
    }

    /// Stores a chat's text under `listing`, whose revision is one more than this pane last saw.
    /// Gives the listing as it was stored, which has a new id if the chat has forked.
    pub(crate) async fn save(&self, mut listing: Listing, chat: String) -> Option<Listing> {
        let saving = self.ports.with_store(async |store| {
            let transaction = store.begin()?;
            if let Some(text) = transaction.text(Shelf::Listings, &listing.id).await? {
                let old = stored::read_listing(&text)?;
                if old.revision + 1 == listing.revision {
                    listing.title = old.title;
                } else {
                    // Another pane has gone on with this chat, so ours becomes one of its own.
                    listing.id = self.ports.platform.new_id();
                    listing.title = format!("{} (copy)", old.title);
                }
            }
            transaction.put_text(
                Shelf::Listings,
                &listing.id,
                stored::write_listing(listing.clone()),
            )?;
            transaction.put_text(Shelf::Chats, &listing.id, chat)?;
            transaction.commit().await
        });
        saving.await?;
        Some(listing)
    }

    pub async fn rename(&self, id: &str, title: &str) {
        let title = clip(title.trim(), MAX_TITLE_LENGTH);
        if title.is_empty() {
            return;
        }
        let renaming = self.ports.with_store(async |store| {
            let transaction = store.begin()?;
            if let Some(text) = transaction.text(Shelf::Listings, id).await? {
                let listing = Listing { title, ..stored::read_listing(&text)? };
                transaction.put_text(Shelf::Listings, id, stored::write_listing(listing))?;
            }
            transaction.commit().await
        });
        renaming.await;
    }

    pub(crate) async fn delete(&self, id: &str) {
        let deleting = self.ports.with_store(async |store| {
            let transaction = store.begin()?;
            let listings = read_listings(&*transaction).await?;
            // A chat that has forked shares its folder with its copy.
            if let Some(ours) = listings.iter().find(|listing| listing.id == id)
                && !listings.iter().any(|other| other.id != id && other.folder == ours.folder)
            {
                transaction.remove_under(Shelf::Chats, &folder_prefix(&ours.folder))?;
            }
            transaction.remove(Shelf::Listings, id)?;
            transaction.remove(Shelf::Chats, id)?;
            transaction.commit().await
        });
        deleting.await;
    }
}
