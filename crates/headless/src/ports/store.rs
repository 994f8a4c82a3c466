//! A store in memory, which a test can fill and read as JSON.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use deskhand_base::BaseUrl;
use deskhand_session::ports::{Opaque, Shelf, StorageError, Store, StoreFuture, Transaction};
use futures::future::ready;
use serde::{Deserialize, Serialize};

/// The values by shelf and by name, as IndexedDB has them in the pane.
pub type StoreContents = BTreeMap<String, BTreeMap<String, Stored>>;

#[derive(Clone, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Stored {
    Text(String),
    Bytes {
        base64: String,
    },
    /// A secret. Nothing is encrypted here, but it still opens only for its address.
    Sealed {
        address: BaseUrl,
        secret: String,
    },
}

#[derive(Clone, Default)]
pub struct MemoryStore(Rc<RefCell<StoreContents>>);

impl MemoryStore {
    pub fn new(contents: StoreContents) -> Self {
        Self(Rc::new(RefCell::new(contents)))
    }

    pub fn contents(&self) -> StoreContents {
        self.0.borrow().clone()
    }

    fn with_shelf<T>(
        &self,
        shelf: Shelf,
        work: impl FnOnce(&mut BTreeMap<String, Stored>) -> T,
    ) -> T {
        work(self.0.borrow_mut().entry(shelf.name().to_owned()).or_default())
    }

    fn put(&self, shelf: Shelf, name: &str, value: Stored) -> Result<(), StorageError> {
        self.with_shelf(shelf, |values| values.insert(name.to_owned(), value));
        Ok(())
    }
}

impl Stored {
    fn text(&self) -> Option<String> {
        if let Self::Text(text) = self { Some(text.clone()) } else { None }
    }
}

impl Store for MemoryStore {
    fn begin(&self) -> Result<Box<dyn Transaction>, StorageError> {
        Ok(Box::new(self.clone()))
    }

    fn seal<'a>(&'a self, address: &'a BaseUrl, secret: &'a str) -> StoreFuture<'a, Opaque> {
        let sealed = Stored::Sealed { address: address.clone(), secret: secret.to_owned() };
        Box::pin(ready(Ok(Rc::new(sealed) as Opaque)))
    }

    fn unseal<'a>(&'a self, address: &'a BaseUrl, sealed: Opaque) -> StoreFuture<'a, String> {
        Box::pin(ready(match sealed.downcast_ref() {
            Some(Stored::Sealed { address: own, secret }) if own == address => Ok(secret.clone()),
            _ => Err(StorageError),
        }))
    }
}

/// Only `commit` yields, so nothing else can run in the middle of a transaction.
impl Transaction for MemoryStore {
    fn text<'a>(&'a self, shelf: Shelf, name: &'a str) -> StoreFuture<'a, Option<String>> {
        Box::pin(ready(Ok(self.with_shelf(shelf, |values| values.get(name)?.text()))))
    }

    fn texts_under<'a>(&'a self, shelf: Shelf, prefix: &'a str) -> StoreFuture<'a, Vec<String>> {
        let texts = self.with_shelf(shelf, |values| {
            let under = values.iter().filter(|(name, _)| name.starts_with(prefix));
            under.filter_map(|(_, value)| value.text()).collect()
        });
        Box::pin(ready(Ok(texts)))
    }

    fn opaque<'a>(&'a self, shelf: Shelf, name: &'a str) -> StoreFuture<'a, Option<Opaque>> {
        let value = self.with_shelf(shelf, |values| values.get(name).cloned());
        Box::pin(ready(Ok(value.map(|value| Rc::new(value) as Opaque))))
    }

    fn put_text(&self, shelf: Shelf, name: &str, text: String) -> Result<(), StorageError> {
        self.put(shelf, name, Stored::Text(text))
    }

    fn put_opaque(&self, shelf: Shelf, name: &str, value: Opaque) -> Result<(), StorageError> {
        self.put(shelf, name, value.downcast_ref::<Stored>().ok_or(StorageError)?.clone())
    }

    fn remove(&self, shelf: Shelf, name: &str) -> Result<(), StorageError> {
        self.with_shelf(shelf, |values| values.remove(name));
        Ok(())
    }

    fn remove_under(&self, shelf: Shelf, prefix: &str) -> Result<(), StorageError> {
        self.with_shelf(shelf, |values| values.retain(|name, _| !name.starts_with(prefix)));
        Ok(())
    }

    fn commit(self: Box<Self>) -> StoreFuture<'static, ()> {
        Box::pin(async {
            tokio::task::yield_now().await;
            Ok(())
        })
    }
}
