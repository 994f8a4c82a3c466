//! Named records in IndexedDB.

use idb::builder::{DatabaseBuilder, ObjectStoreBuilder};
use idb::{Database, TransactionMode};
use wasm_bindgen::JsValue;

const STORE: &str = "records";

pub struct Storage(Database);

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

impl Storage {
    pub async fn open(partition: &str) -> Result<Self, StorageError> {
        let builder = DatabaseBuilder::new(&format!("{partition}deskhand")).version(1);
        Ok(Self(builder.add_object_store(ObjectStoreBuilder::new(STORE)).build().await?))
    }

    pub async fn get(&self, name: &str) -> Result<Option<JsValue>, StorageError> {
        let transaction = self.0.transaction(&[STORE], TransactionMode::ReadOnly)?;
        Ok(transaction.object_store(STORE)?.get(JsValue::from(name))?.await?)
    }

    /// `None` removes the record.
    pub async fn set(&self, name: &str, value: Option<&JsValue>) -> Result<(), StorageError> {
        let transaction = self.0.transaction(&[STORE], TransactionMode::ReadWrite)?;
        let (store, name) = (transaction.object_store(STORE)?, JsValue::from(name));
        match value {
            Some(value) => drop(store.put(value, Some(&name))?),
            None => drop(store.delete(name)?),
        }
        // A full disk shows only here, as an aborted transaction.
        if transaction.await?.is_committed() { Ok(()) } else { Err(StorageError) }
    }
}
