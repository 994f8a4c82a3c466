//! Storage that may be blocked or full. Then there is one warning, and the pane works on from memory.

use std::rc::Rc;

use leptos::prelude::*;

use crate::browser::clock;
use crate::browser::storage::{Storage, StorageError};

/// Some web views never answer the first opening (office-js #1281).
const PATIENCE: f64 = 10_000.0;

#[derive(Clone, Copy)]
pub struct Store {
    pub has_failed: RwSignal<bool>,
    storage: StoredValue<Option<Rc<Storage>>, LocalStorage>,
}

impl Default for Store {
    fn default() -> Self {
        Self { has_failed: RwSignal::default(), storage: StoredValue::new_local(None) }
    }
}

impl Store {
    pub(super) async fn open(self, partition: &str) {
        let storage = clock::before(clock::sleep(PATIENCE), Storage::open(partition))
            .await
            .and_then(Result::ok);
        self.storage.set_value(storage.map(Rc::new));
    }

    pub(super) async fn attempt<T>(
        self,
        work: impl AsyncFnOnce(&Storage) -> Result<T, StorageError>,
    ) -> Option<T> {
        let outcome = match self.storage.get_value() {
            Some(storage) => work(&storage).await.ok(),
            None => None,
        };
        self.has_failed
            .maybe_update(|has_failed| outcome.is_none() && !std::mem::replace(has_failed, true));
        outcome
    }
}
