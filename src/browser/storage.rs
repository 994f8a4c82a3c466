//! Named values in IndexedDB. Several panes can have it open at once.

use idb::builder::{DatabaseBuilder, ObjectStoreBuilder};
use idb::{Database, KeyRange, ObjectStore, TransactionMode};
use wasm_bindgen::JsValue;

#[derive(Clone, Copy)]
pub enum Shelf {
    Settings,
    Secrets,
    Listings,
    Chats,
}

const SHELVES: [&str; 4] = ["settings", "secrets", "listings", "chats"];

pub struct Storage(Database);

/// What is done through it happens all at once or not at all, with no other pane in between. It ends by itself if
/// anything else is awaited.
pub struct Transaction(idb::Transaction);

#[derive(Debug)]
pub struct StorageError;

impl From<idb::Error> for StorageError {
    fn from(_: idb::Error) -> Self {
        Self
    }
}

impl From<JsValue> for StorageError {
    fn from(_: JsValue) -> Self {
        Self
    }
}

impl From<deskhand_base::Failure> for StorageError {
    fn from(_: deskhand_base::Failure) -> Self {
        Self
    }
}

impl Storage {
    pub async fn open(partition: &str) -> Result<Self, StorageError> {
        let builder = DatabaseBuilder::new(&format!("{partition}deskhand")).version(1);
        Ok(Self(
            SHELVES
                .iter()
                .fold(builder, |builder, name| {
                    builder.add_object_store(ObjectStoreBuilder::new(name))
                })
                .build()
                .await?,
        ))
    }

    pub fn begin(&self) -> Result<Transaction, StorageError> {
        Ok(Transaction(self.0.transaction(&SHELVES, TransactionMode::ReadWrite)?))
    }
}

fn under(start: &str) -> Result<KeyRange, StorageError> {
    Ok(KeyRange::bound(&start.into(), &format!("{start}\u{FFFF}").into(), None, None)?)
}

impl Transaction {
    fn store(&self, shelf: Shelf) -> Result<ObjectStore, StorageError> {
        Ok(self.0.object_store(SHELVES[shelf as usize])?)
    }

    pub async fn get(&self, shelf: Shelf, name: &str) -> Result<Option<JsValue>, StorageError> {
        Ok(self.store(shelf)?.get(JsValue::from(name))?.await?)
    }

    pub async fn text(&self, shelf: Shelf, name: &str) -> Result<Option<String>, StorageError> {
        Ok(self.get(shelf, name).await?.map(|value| value.as_string().unwrap_or_default()))
    }

    pub async fn texts(&self, shelf: Shelf) -> Result<Vec<String>, StorageError> {
        Ok(self
            .store(shelf)?
            .get_all(None, None)?
            .await?
            .iter()
            .filter_map(JsValue::as_string)
            .collect())
    }

    /// Those whose names begin with `start`.
    pub async fn texts_under(
        &self,
        shelf: Shelf,
        start: &str,
    ) -> Result<Vec<String>, StorageError> {
        Ok(self
            .store(shelf)?
            .get_all(Some(under(start)?.into()), None)?
            .await?
            .iter()
            .filter_map(JsValue::as_string)
            .collect())
    }

    pub fn remove_under(&self, shelf: Shelf, start: &str) -> Result<(), StorageError> {
        Ok(self.store(shelf)?.delete(under(start)?).map(drop)?)
    }

    pub fn put(
        &self,
        shelf: Shelf,
        name: &str,
        value: impl Into<JsValue>,
    ) -> Result<(), StorageError> {
        Ok(self.store(shelf)?.put(&value.into(), Some(&name.into())).map(drop)?)
    }

    pub fn remove(&self, shelf: Shelf, name: &str) -> Result<(), StorageError> {
        Ok(self.store(shelf)?.delete(JsValue::from(name)).map(drop)?)
    }

    /// A full disk shows only here.
    pub async fn commit(self) -> Result<(), StorageError> {
        if self.0.await?.is_committed() { Ok(()) } else { Err(StorageError) }
    }
}
