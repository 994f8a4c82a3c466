//! A connection while it is being edited. Nothing is sent until the user tests it, lists its models or saves it.

use deskhand_agent::providers::models::Model;
use deskhand_agent::providers::{BaseUrl, Client, Connection, Protocol, Secrets, Vendor};
use futures::future::{AbortHandle, abortable};
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::{Preferences, launcher, probe};
use crate::browser::page;

const LONGEST_MODEL: usize = 300;

#[derive(Clone, PartialEq)]
pub enum Status {
    Idle,
    Waiting,
    Good(String),
    Bad(String),
}

#[derive(Clone, Copy)]
pub struct ConnectionForm {
    pub vendor: RwSignal<Vendor>,
    pub protocol: RwSignal<Protocol>,
    pub address: RwSignal<String>,
    /// Only what has been typed. A saved key is never shown.
    pub key: RwSignal<String>,
    pub headers: RwSignal<String>,
    pub remembers_key: RwSignal<bool>,
    pub model: RwSignal<String>,
    pub models: RwSignal<Vec<Model>>,
    pub status: RwSignal<Status>,
    id: StoredValue<String>,
    request: StoredValue<Option<AbortHandle>>,
    preferences: Preferences,
}

impl ConnectionForm {
    pub fn new(preferences: Preferences, saved: Option<Connection>) -> Self {
        let (first, saved) = (Vendor::ALL[0], saved.as_ref());
        let form = Self {
            vendor: RwSignal::new(saved.map_or(first, |it| it.preset)),
            protocol: RwSignal::new(saved.map_or(first.preset().protocols[0], |it| it.protocol)),
            address: RwSignal::new(
                saved.map_or(first.preset().base_url.to_owned(), |it| it.base_url.to_string()),
            ),
            key: RwSignal::default(),
            headers: RwSignal::new(untrack(|| {
                saved
                    .map(|it| preferences.secrets(&it.id, &it.base_url).header_lines())
                    .unwrap_or_default()
            })),
            remembers_key: RwSignal::new(saved.is_none_or(|it| it.remembers_key)),
            model: RwSignal::new(saved.map(|it| it.model.clone()).unwrap_or_default()),
            models: RwSignal::default(),
            status: RwSignal::new(Status::Idle),
            id: StoredValue::new(saved.map_or_else(page::new_id, |it| it.id.clone())),
            request: StoredValue::default(),
            preferences,
        };
        on_cleanup(move || form.cancel());
        form
    }

    pub fn choose(self, vendor: Vendor) {
        self.vendor.set(vendor);
        self.protocol.set(vendor.preset().protocols[0]);
        self.model.set(String::new());
        self.set_address(vendor.preset().base_url.to_owned());
    }

    /// What was typed for the old address is forgotten.
    pub fn set_address(self, address: String) {
        self.cancel();
        self.address.set(address);
        [self.key, self.headers].iter().for_each(|secret| secret.set(String::new()));
        self.models.set(Vec::new());
        self.status.set(Status::Idle);
    }

    fn saved_secrets(self) -> Secrets {
        BaseUrl::parse(&self.address.get())
            .map(|address| self.preferences.secrets(&self.id.get_value(), &address))
            .unwrap_or_default()
    }

    pub fn has_saved_key(self) -> bool {
        self.saved_secrets().has_key()
    }

    pub fn is_forwarded(self) -> bool {
        BaseUrl::parse(&self.address.get())
            .is_ok_and(|it| launcher::known().is_some_and(|known| known.forwards.contains(&it)))
    }

    fn client(self) -> Result<Client, String> {
        let (id, base_url, model) = (
            self.id.get_value(),
            BaseUrl::parse(&self.address.get())?,
            self.model.get().trim().to_owned(),
        );
        let secrets =
            Secrets::parse(&self.key.get(), &self.headers.get())?.or_key_of(self.saved_secrets());
        let mut connection =
            Connection::new(id, self.vendor.get(), self.protocol.get(), base_url, model);
        if let Some(saved) = self
            .preferences
            .settings
            .get()
            .connections
            .into_iter()
            .find(|saved| saved.id == connection.id)
        {
            let is_same_model =
                (&saved.model, &saved.base_url) == (&connection.model, &connection.base_url);
            // Limits and prices belong to a model, and the rest to the user.
            connection = match is_same_model {
                true => {
                    Connection { preset: connection.preset, protocol: connection.protocol, ..saved }
                }
                false => Connection {
                    effort: saved.effort,
                    caches_long: saved.caches_long,
                    ..connection
                },
            };
        }
        connection.remembers_key = self.remembers_key.get();
        if let Some(listed) =
            self.models.get().iter().find(|listed| listed.name == connection.model)
        {
            connection.facts = listed.facts;
        }
        Ok(Client { connection, secrets, refused: Default::default() })
    }

    fn client_with_model(self) -> Result<Client, String> {
        let client = untrack(|| self.client())?;
        match client.connection.model.chars().count() {
            0 => Err("Name a model, or choose one from the list.".to_owned()),
            1..=LONGEST_MODEL => Ok(client),
            _ => Err(format!("A model's name has at most {LONGEST_MODEL} characters.")),
        }
    }

    pub fn test(self) {
        self.run(async move { probe::test(self.client_with_model()?).await });
    }

    pub fn list_models(self) {
        self.run(async move {
            self.models.set(probe::list_models(untrack(|| self.client())?).await?);
            Ok(if self.models.with_untracked(Vec::is_empty) {
                "The provider lists no models. Type a name."
            } else {
                ""
            }
            .to_owned())
        });
    }

    /// Whether it was valid.
    pub fn save(self) -> bool {
        self.client_with_model()
            .map(|client| self.preferences.save(client))
            .map_err(|fault| self.status.set(Status::Bad(fault)))
            .is_ok()
    }

    fn cancel(self) {
        self.request.try_update_value(|request| request.take().inspect(AbortHandle::abort));
    }

    fn run(self, work: impl Future<Output = Result<String, String>> + 'static) {
        self.cancel();
        self.status.set(Status::Waiting);
        let (work, handle) =
            abortable(
                async move { self.status.set(work.await.map_or_else(Status::Bad, Status::Good)) },
            );
        self.request.set_value(Some(handle));
        spawn_local(async move { _ = work.await });
    }
}
