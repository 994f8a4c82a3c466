//! The user's settings and key, in memory and in storage.

use std::rc::Rc;

use deskhand_core::agent::approval::Mode;
use deskhand_core::providers::{BaseUrl, Connection};
use leptos::prelude::*;
use leptos::task::spawn_local;
use serde::{Deserialize, Serialize};

use crate::browser::storage::{Storage, StorageError};
use crate::browser::vault;

const RECORD: &str = "settings";

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    pub base_url: Option<BaseUrl>,
    pub model: String,
    pub mode: Mode,
    pub instructions: String,
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "format")]
enum Stored {
    #[serde(rename = "1")]
    First(Settings),
}

#[derive(Clone, Copy)]
pub struct Preferences {
    pub settings: RwSignal<Settings>,
    /// Storage is blocked, full or unreadable. All works, but only until the pane closes.
    pub is_volatile: RwSignal<bool>,
    key: RwSignal<Option<(BaseUrl, String)>>,
    storage: StoredValue<Option<Rc<Storage>>, LocalStorage>,
}

impl Default for Preferences {
    fn default() -> Self {
        Self {
            settings: RwSignal::default(),
            is_volatile: RwSignal::default(),
            key: RwSignal::default(),
            storage: StoredValue::new_local(None),
        }
    }
}

impl Preferences {
    pub async fn load(self, partition: &str) {
        self.is_volatile.set(self.try_load(partition).await.is_err());
    }

    async fn try_load(self, partition: &str) -> Result<(), StorageError> {
        let storage = Rc::new(Storage::open(partition).await?);
        if let Some(record) = storage.get(RECORD).await? {
            // Settings from a later version are left alone, since nothing is stored after this fails.
            let Stored::First(settings) =
                serde_json::from_str(&record.as_string().unwrap_or_default()).map_err(|_| StorageError)?;
            self.settings.set(settings);
        }
        self.storage.set_value(Some(storage.clone()));
        if let Some(address) = self.settings.get_untracked().base_url {
            self.key.set(vault::open(&storage, &address).await?.map(|key| (address, key)));
        }
        Ok(())
    }

    pub fn connection(self) -> Option<Connection> {
        let Settings { base_url, model, .. } = self.settings.get_untracked();
        let base_url = base_url?;
        let key = self.key.get_untracked().filter(|(address, _)| *address == base_url).map(|(_, key)| key);
        Some(Connection { base_url, model, key })
    }

    pub fn has_key_for(self, address: &BaseUrl) -> bool {
        self.key.with(|key| key.as_ref().is_some_and(|(own, _)| own == address))
    }

    pub fn change(self, change: impl FnOnce(&mut Settings)) {
        self.settings.update(change);
        let record = serde_json::json!(Stored::First(self.settings.get_untracked())).to_string();
        self.store(async move |storage| storage.set(RECORD, Some(&record.into())).await);
    }

    /// Replaces the one key that is kept.
    pub fn set_key(self, key: Option<(BaseUrl, String)>) {
        let old = std::mem::replace(&mut *self.key.write(), key.clone());
        self.store(async move |storage| {
            if let Some((address, _)) = old {
                vault::forget(storage, &address).await?;
            }
            let Some((address, key)) = key else { return Ok(()) };
            vault::keep(storage, &address, &key).await
        });
    }

    fn store(self, write: impl AsyncFnOnce(&Storage) -> Result<(), StorageError> + 'static) {
        let Some(storage) = self.storage.get_value() else { return };
        spawn_local(async move {
            if write(&storage).await.is_err() {
                self.is_volatile.set(true);
            }
        });
    }
}
