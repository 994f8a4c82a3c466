//! The user's settings and secrets, in memory and in storage.

use std::collections::HashMap;

use deskhand_agent::providers::{BaseUrl, Client, Connection, Secrets};
use deskhand_base::approval::Mode;
use deskhand_session::record::{from_stored, to_stored};
use leptos::prelude::*;
use leptos::task::spawn_local;
use serde::{Deserialize, Serialize};

use super::Store;
use crate::browser::storage::Shelf;
use crate::browser::vault;

const RECORD: &str = "all";

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    pub connections: Vec<Connection>,
    /// The id of the one in use.
    pub active: String,
    pub mode: Mode,
    pub instructions: String,
    /// Without it, the step limit is automatic.
    pub fixed_steps: Option<u32>,
    pub token_cap: Option<u32>,
}

impl Settings {
    pub fn connection(&self) -> Option<&Connection> {
        self.connections
            .iter()
            .find(|connection| connection.id == self.active)
            .or(self.connections.first())
    }
}

#[derive(Clone, Copy, Default)]
pub struct Preferences {
    pub settings: RwSignal<Settings>,
    pub store: Store,
    /// By the connection's id, each with the one address that it may be sent to.
    secrets: RwSignal<HashMap<String, (BaseUrl, Secrets)>>,
}

impl Preferences {
    pub(super) async fn load(self) {
        let stored = self.store.attempt(async |storage| {
            Ok(storage
                .begin()?
                .text(Shelf::Settings, RECORD)
                .await?
                .as_deref()
                .map(from_stored::<Settings>)
                .transpose()?)
        });
        let settings = stored.await.flatten().unwrap_or_default();
        for Connection { id, base_url, .. } in &settings.connections {
            let sealed = self
                .store
                .attempt(async |storage| storage.begin()?.get(Shelf::Secrets, id).await)
                .await
                .flatten();
            // What does not open is as good as absent: the provider will ask for a key.
            let opened = if let Some(sealed) = sealed {
                vault::open(base_url, sealed).await.ok()
            } else {
                None
            };
            self.secrets.write().extend(
                opened
                    .and_then(|text| from_stored(&text).ok())
                    .map(|it| (id.clone(), (base_url.clone(), it))),
            );
        }
        self.settings.set(settings);
    }

    /// Empty unless they were entered for this very address.
    pub fn secrets(self, id: &str, address: &BaseUrl) -> Secrets {
        self.secrets.with(|all| {
            all.get(id)
                .filter(|(own, _)| own == address)
                .map(|(_, secrets)| secrets.clone())
                .unwrap_or_default()
        })
    }

    pub fn client(self) -> Option<Client> {
        let connection = self.settings.with_untracked(|settings| settings.connection().cloned())?;
        Some(Client {
            secrets: untrack(|| self.secrets(&connection.id, &connection.base_url)),
            connection,
            refused: Default::default(),
        })
    }

    pub fn redact(self, text: &str) -> String {
        self.secrets.with_untracked(|all| {
            all.values().fold(text.to_owned(), |text, (_, secrets)| secrets.redact(&text))
        })
    }

    /// The change is also made to what is stored now, so that what another pane has saved since is kept. Settings that
    /// cannot be read are left as they are.
    pub fn change(self, change: impl Fn(&mut Settings) + 'static) {
        self.settings.update(&change);
        spawn_local(async move {
            let saving = self.store.attempt(async |storage| {
                let transaction = storage.begin()?;
                let mut stored = transaction
                    .text(Shelf::Settings, RECORD)
                    .await?
                    .as_deref()
                    .map(from_stored)
                    .transpose()?
                    .unwrap_or_default();
                change(&mut stored);
                transaction.put(Shelf::Settings, RECORD, to_stored(&stored))?;
                transaction.commit().await
            });
            saving.await;
        });
    }

    /// Changes the connection in use.
    pub fn tune(self, change: impl Fn(&mut Connection) + 'static) {
        let id = self.settings.with_untracked(|settings| {
            settings.connection().map(|connection| connection.id.clone())
        });
        self.change(move |settings| {
            settings
                .connections
                .iter_mut()
                .filter(|it| Some(&it.id) == id.as_ref())
                .for_each(&change)
        });
    }

    /// Adds or replaces a connection, and makes it the one in use.
    pub fn save(self, Client { connection, secrets, .. }: Client) {
        let (id, address) = (connection.id.clone(), connection.base_url.clone());
        self.secrets.write().insert(id.clone(), (address.clone(), secrets.clone()));
        self.keep(
            id,
            (connection.remembers_key && secrets != Secrets::default())
                .then_some((address, secrets)),
        );
        self.change(move |settings| {
            settings.active.clone_from(&connection.id);
            match settings.connections.iter_mut().find(|saved| saved.id == connection.id) {
                Some(saved) => saved.clone_from(&connection),
                None => settings.connections.push(connection.clone()),
            }
        });
    }

    pub fn delete(self, id: String) {
        self.secrets.write().remove(&id);
        self.keep(id.clone(), None);
        self.change(move |settings| settings.connections.retain(|connection| connection.id != id));
    }

    /// The old secrets go first, so that they do not stay where the new cannot be stored.
    fn keep(self, id: String, secrets: Option<(BaseUrl, Secrets)>) {
        spawn_local(async move {
            let saving = self.store.attempt(async |storage| {
                storage.begin()?.remove(Shelf::Secrets, &id)?;
                let Some((address, secrets)) = secrets else { return Ok(()) };
                let (sealed, transaction) =
                    (vault::seal(&address, &to_stored(&secrets)).await?, storage.begin()?);
                transaction.put(Shelf::Secrets, &id, sealed)?;
                transaction.commit().await
            });
            saving.await;
        });
    }
}
