//! The store, in IndexedDB.

use std::rc::Rc;

use deskhand_base::BaseUrl;
use deskhand_session::ports::{
    Opaque, Shelf, StorageError, Store, StoreFuture, Transaction, before,
};
use idb::builder::{DatabaseBuilder, ObjectStoreBuilder};
use idb::{Database, KeyRange, ObjectStore, TransactionMode};
use wasm_bindgen::JsValue;

use super::{clock, vault};

/// Some web views never answer the first opening (office-js #1281).
const MAX_OPENING_MS: f64 = 10_000.0;

/// Where the database did not open, every use of it fails.
pub struct IndexedDb(Option<Database>);

struct IdbTransaction(idb::Transaction);

fn failed<E>(_: E) -> StorageError {
    StorageError
}

/// Every opaque value in the pane is a JavaScript value.
pub(super) fn js_value(opaque: Opaque) -> JsValue {
    opaque.downcast_ref::<JsValue>().cloned().unwrap_or_default()
}

impl IndexedDb {
    /// `partition` goes before the database's name.
    pub async fn open(partition: &str) -> Self {
        let mut builder = DatabaseBuilder::new(&format!("{partition}deskhand")).version(1);
        for shelf in Shelf::ALL {
            builder = builder.add_object_store(ObjectStoreBuilder::new(shelf.name()));
        }
        Self(before(clock::sleep(MAX_OPENING_MS), builder.build()).await.and_then(Result::ok))
    }

    pub fn is_open(&self) -> bool {
        self.0.is_some()
    }
}

impl Store for IndexedDb {
    fn begin(&self) -> Result<Box<dyn Transaction>, StorageError> {
        let database = self.0.as_ref().ok_or(StorageError)?;
        let transaction =
            database.transaction(&Shelf::ALL.map(Shelf::name), TransactionMode::ReadWrite);
        Ok(Box::new(IdbTransaction(transaction.map_err(failed)?)))
    }

    fn seal<'a>(&'a self, address: &'a BaseUrl, secret: &'a str) -> StoreFuture<'a, Opaque> {
        Box::pin(async {
            let sealed: Opaque = Rc::new(vault::seal(address, secret).await.map_err(failed)?);
            Ok(sealed)
        })
    }

    fn unseal<'a>(&'a self, address: &'a BaseUrl, sealed: Opaque) -> StoreFuture<'a, String> {
        Box::pin(async { vault::open(address, js_value(sealed)).await.map_err(failed) })
    }
}

fn names_under(prefix: &str) -> Result<KeyRange, StorageError> {
    KeyRange::bound(&prefix.into(), &format!("{prefix}\u{FFFF}").into(), None, None).map_err(failed)
}

impl IdbTransaction {
    fn store(&self, shelf: Shelf) -> Result<ObjectStore, StorageError> {
        self.0.object_store(shelf.name()).map_err(failed)
    }

    async fn get(&self, shelf: Shelf, name: &str) -> Result<Option<JsValue>, StorageError> {
        self.store(shelf)?.get(JsValue::from(name)).map_err(failed)?.await.map_err(failed)
    }

    fn put(&self, shelf: Shelf, name: &str, value: &JsValue) -> Result<(), StorageError> {
        self.store(shelf)?.put(value, Some(&name.into())).map(drop).map_err(failed)
    }
}

impl Transaction for IdbTransaction {
    fn text<'a>(&'a self, shelf: Shelf, name: &'a str) -> StoreFuture<'a, Option<String>> {
        Box::pin(async move {
            Ok(self.get(shelf, name).await?.map(|value| value.as_string().unwrap_or_default()))
        })
    }

    fn texts_under<'a>(&'a self, shelf: Shelf, prefix: &'a str) -> StoreFuture<'a, Vec<String>> {
        Box::pin(async move {
            let request = self.store(shelf)?.get_all(Some(names_under(prefix)?.into()), None);
            let values = request.map_err(failed)?.await.map_err(failed)?;
            Ok(values.iter().filter_map(JsValue::as_string).collect())
        })
    }

    fn opaque<'a>(&'a self, shelf: Shelf, name: &'a str) -> StoreFuture<'a, Option<Opaque>> {
        Box::pin(
            async move { Ok(self.get(shelf, name).await?.map(|value| Rc::new(value) as Opaque)) },
        )
    }

    fn put_text(&self, shelf: Shelf, name: &str, text: String) -> Result<(), StorageError> {
        self.put(shelf, name, &text.into())
    }

    fn put_opaque(&self, shelf: Shelf, name: &str, value: Opaque) -> Result<(), StorageError> {
        self.put(shelf, name, &js_value(value))
    }

    fn remove(&self, shelf: Shelf, name: &str) -> Result<(), StorageError> {
        self.store(shelf)?.delete(JsValue::from(name)).map(drop).map_err(failed)
    }

    fn remove_under(&self, shelf: Shelf, prefix: &str) -> Result<(), StorageError> {
        self.store(shelf)?.delete(names_under(prefix)?).map(drop).map_err(failed)
    }

    fn commit(self: Box<Self>) -> StoreFuture<'static, ()> {
        Box::pin(async {
            if self.0.await.map_err(failed)?.is_committed() { Ok(()) } else { Err(StorageError) }
        })
    }
}
