//! A connection while it is being edited. Nothing is sent until the user tests it, lists its models
//! or saves it.

use deskhand_agent::providers::models::Model;
use deskhand_agent::providers::{Client, Connection, Protocol, Secrets, Vendor};
use deskhand_base::BaseUrl;
use deskhand_session::ports::Ports;
use deskhand_session::provider;
use futures::future::{AbortHandle, abortable};
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::{Preferences, launcher};
use crate::browser::page;

const MAX_MODEL_NAME_LENGTH: usize = 300;

#[derive(Clone, PartialEq)]
pub enum FormStatus {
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
    pub status: RwSignal<FormStatus>,
    id: StoredValue<String>,
    request: StoredValue<Option<AbortHandle>>,
    preferences: Preferences,
}

impl ConnectionForm {
    pub fn new(preferences: Preferences, saved: Option<Connection>) -> Self {
        let vendor = Vendor::ALL[0];
        let form = Self {
            vendor: RwSignal::new(vendor),
            protocol: RwSignal::new(vendor.preset().protocols[0]),
            address: RwSignal::new(vendor.preset().base_url.to_owned()),
            key: RwSignal::default(),
            headers: RwSignal::default(),
            remembers_key: RwSignal::new(true),
            model: RwSignal::default(),
            models: RwSignal::default(),
            status: RwSignal::new(FormStatus::Idle),
            id: StoredValue::new(page::new_id()),
            request: StoredValue::default(),
            preferences,
        };
        if let Some(saved) = saved {
            form.fill(saved);
        }
        on_cleanup(move || form.cancel());
        form
    }

    fn fill(self, saved: Connection) {
        let secrets = untrack(|| self.preferences.secrets(&saved.id, &saved.base_url));
        self.vendor.set(saved.preset);
        self.protocol.set(saved.protocol);
        self.address.set(saved.base_url.to_string());
        self.headers.set(secrets.header_lines());
        self.remembers_key.set(saved.remembers_key);
        self.model.set(saved.model);
        self.id.set_value(saved.id);
    }

    pub fn choose(self, vendor: Vendor) {
        self.vendor.set(vendor);
        self.protocol.set(vendor.preset().protocols[0]);
        self.model.set(String::new());
        self.set_address(vendor.preset().base_url.to_owned());
    }

    /// Sets the address, and forgets the secrets that were typed for the old one.
    pub fn set_address(self, address: String) {
        self.cancel();
        self.address.set(address);
        self.key.set(String::new());
        self.headers.set(String::new());
        self.models.set(Vec::new());
        self.status.set(FormStatus::Idle);
    }

    fn saved_secrets(self) -> Secrets {
        match BaseUrl::parse(&self.address.get()) {
            Ok(address) => self.preferences.secrets(&self.id.get_value(), &address),
            Err(_) => Secrets::default(),
        }
    }

    pub fn has_saved_key(self) -> bool {
        self.saved_secrets().has_key()
    }

    pub fn is_forwarded(self) -> bool {
        let Ok(address) = BaseUrl::parse(&self.address.get()) else { return false };
        launcher::known().is_some_and(|launcher| launcher.forwards.contains(&address))
    }

    fn client(self) -> Result<Client, String> {
        let base_url = BaseUrl::parse(&self.address.get())?;
        let secrets =
            Secrets::parse(&self.key.get(), &self.headers.get())?.or_key_of(self.saved_secrets());
        let model = self.model.get().trim().to_owned();
        let mut connection = Connection::new(
            self.id.get_value(),
            self.vendor.get(),
            self.protocol.get(),
            base_url,
            model,
        );
        let saved = self.preferences.settings.get().connections;
        if let Some(saved) = saved.into_iter().find(|saved| saved.id == connection.id) {
            // Limits and prices belong to a model, and the rest to the user.
            connection = if saved.model == connection.model && saved.base_url == connection.base_url
            {
                Connection { preset: connection.preset, protocol: connection.protocol, ..saved }
            } else {
                Connection { effort: saved.effort, caches_long: saved.caches_long, ..connection }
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
            1..=MAX_MODEL_NAME_LENGTH => Ok(client),
            _ => Err(format!("A model's name has at most {MAX_MODEL_NAME_LENGTH} characters.")),
        }
    }

    pub fn test(self) {
        self.run(async move |ports| {
            provider::test_connection(ports, self.client_with_model()?).await
        });
    }

    pub fn list_models(self) {
        self.run(async move |ports| {
            let models = provider::list_models(ports, untrack(|| self.client())?).await?;
            let told =
                if models.is_empty() { "The provider lists no models. Type a name." } else { "" };
            self.models.set(models);
            Ok(told.to_owned())
        });
    }

    /// Saves the connection, and says whether it was valid.
    pub fn save(self) -> bool {
        let Some(session) = self.preferences.session.get_value() else { return false };
        match self.client_with_model() {
            Ok(client) => {
                session.preferences().save_connection(client);
                true
            }
            Err(fault) => {
                self.status.set(FormStatus::Bad(fault));
                false
            }
        }
    }

    fn cancel(self) {
        if let Some(Some(request)) = self.request.try_update_value(Option::take) {
            request.abort();
        }
    }

    /// Runs one request to the provider, in place of any that is under way.
    fn run(self, request: impl AsyncFnOnce(&Ports) -> Result<String, String> + 'static) {
        let Some(session) = self.preferences.session.get_value() else { return };
        self.cancel();
        self.status.set(FormStatus::Waiting);
        let (work, handle) = abortable(async move {
            let outcome = request(session.ports()).await;
            self.status.set(outcome.map_or_else(FormStatus::Bad, FormStatus::Good));
        });
        self.request.set_value(Some(handle));
        spawn_local(async move {
            work.await.ok();
        });
    }
}
