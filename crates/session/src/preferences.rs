//! The user's settings and secrets, in memory and in the store.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use deskhand_agent::providers::{Client, Connection, Secrets};
use deskhand_base::BaseUrl;
use deskhand_base::approval::Mode;

use crate::ports::{Ports, Shelf, StorageError, Transaction};
use crate::{SessionEvent, stored};

/// The name of the one record on the shelf of settings.
const RECORD: &str = "all";

#[derive(Clone, Default, PartialEq)]
pub struct Settings {
    pub connections: Vec<Connection>,
    /// The id of the connection in use.
    pub active: String,
    pub mode: Mode,
    pub instructions: String,
    /// Without it, the step limit is automatic.
    pub fixed_steps: Option<u32>,
    pub token_cap: Option<u32>,
}

impl Settings {
    pub fn connection(&self) -> Option<&Connection> {
        let active = self.connections.iter().find(|connection| connection.id == self.active);
        active.or(self.connections.first())
    }
}

/// Secrets, with the one address that they may be sent to.
#[derive(Clone)]
struct BoundSecrets {
    address: BaseUrl,
    secrets: Secrets,
}

pub struct Preferences {
    ports: Ports,
    settings: RefCell<Settings>,
    /// By the id of their connection.
    secrets: RefCell<HashMap<String, BoundSecrets>>,
}

async fn read_settings(transaction: &dyn Transaction) -> Result<Settings, StorageError> {
    match transaction.text(Shelf::Settings, RECORD).await? {
        Some(text) => Ok(stored::read_settings(&text)?),
        None => Ok(Settings::default()),
    }
}

/// Secrets that do not open are as good as absent: the provider will ask for a key.
async fn read_secrets(ports: &Ports, connection: &Connection) -> Option<BoundSecrets> {
    let sealed =
        ports.with_store(async |store| store.begin()?.opaque(Shelf::Secrets, &connection.id).await);
    let text = ports.store.unseal(&connection.base_url, sealed.await??).await.ok()?;
    Some(BoundSecrets {
        address: connection.base_url.clone(),
        secrets: stored::read_secrets(&text).ok()?,
    })
}

impl Preferences {
    pub(crate) async fn load(ports: Ports) -> Rc<Self> {
        let settings = ports.with_store(async |store| read_settings(&*store.begin()?).await);
        let settings = settings.await.unwrap_or_default();
        let mut secrets = HashMap::new();
        for connection in &settings.connections {
            if let Some(bound) = read_secrets(&ports, connection).await {
                secrets.insert(connection.id.clone(), bound);
            }
        }
        ports.user.notify(SessionEvent::SettingsChanged(settings.clone()));
        Rc::new(Self { ports, settings: RefCell::new(settings), secrets: RefCell::new(secrets) })
    }

    pub fn settings(&self) -> Settings {
        self.settings.borrow().clone()
    }

    /// A connection's secrets. They are empty unless they were entered for this very address.
    pub fn secrets(&self, id: &str, address: &BaseUrl) -> Secrets {
        match self.secrets.borrow().get(id) {
            Some(bound) if bound.address == *address => bound.secrets.clone(),
            _ => Secrets::default(),
        }
    }

    /// The connection in use, with its secrets.
    pub fn client(&self) -> Option<Client> {
        let connection = self.settings.borrow().connection()?.clone();
        let secrets = self.secrets(&connection.id, &connection.base_url);
        Some(Client { connection, secrets, refused: Default::default() })
    }

    pub(crate) fn redact(&self, text: &str) -> String {
        let secrets = self.secrets.borrow();
        secrets.values().fold(text.to_owned(), |text, bound| bound.secrets.redact(&text))
    }

    /// The change is also made to what is stored now, so that what another pane has saved since is
    /// kept. Stored settings that cannot be read are left as they are.
    pub fn change(&self, change: Box<dyn Fn(&mut Settings)>) {
        change(&mut self.settings.borrow_mut());
        self.ports.user.notify(SessionEvent::SettingsChanged(self.settings()));
        let ports = self.ports.clone();
        self.ports.platform.spawn(Box::pin(async move {
            let saving = ports.with_store(async |store| {
                let transaction = store.begin()?;
                let mut settings = read_settings(&*transaction).await?;
                change(&mut settings);
                transaction.put_text(Shelf::Settings, RECORD, stored::write_settings(settings))?;
                transaction.commit().await
            });
            saving.await;
        }));
    }

    /// Adds or replaces a connection, and makes it the one in use.
    pub fn save_connection(&self, Client { connection, secrets, .. }: Client) {
        let is_kept = connection.remembers_key && secrets != Secrets::default();
        let bound = BoundSecrets { address: connection.base_url.clone(), secrets };
        self.secrets.borrow_mut().insert(connection.id.clone(), bound.clone());
        self.store_secrets(connection.id.clone(), if is_kept { Some(bound) } else { None });
        self.change(Box::new(move |settings| {
            settings.active.clone_from(&connection.id);
            match settings.connections.iter_mut().find(|saved| saved.id == connection.id) {
                Some(saved) => saved.clone_from(&connection),
                None => settings.connections.push(connection.clone()),
            }
        }));
    }

    pub fn delete_connection(&self, id: String) {
        self.secrets.borrow_mut().remove(&id);
        self.store_secrets(id.clone(), None);
        self.change(Box::new(move |settings| {
            settings.connections.retain(|connection| connection.id != id)
        }));
    }

    /// The old secrets go first, so that they do not stay where the new ones cannot be stored.
    fn store_secrets(&self, id: String, bound: Option<BoundSecrets>) {
        let ports = self.ports.clone();
        self.ports.platform.spawn(Box::pin(async move {
            let saving = ports.with_store(async |store| {
                store.begin()?.remove(Shelf::Secrets, &id)?;
                let Some(BoundSecrets { address, secrets }) = bound else { return Ok(()) };
                let sealed = store.seal(&address, &stored::write_secrets(secrets)).await?;
                let transaction = store.begin()?;
                transaction.put_opaque(Shelf::Secrets, &id, sealed)?;
                transaction.commit().await
            });
            saving.await;
        }));
    }
}
