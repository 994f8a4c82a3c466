//! The settings as a signal. Changes go to the session, and come back as its events.

use std::rc::Rc;

use deskhand_agent::providers::{Connection, Secrets};
use deskhand_base::BaseUrl;
use deskhand_session::{Session, Settings};
use leptos::prelude::*;

#[derive(Clone, Copy)]
pub struct Preferences {
    pub settings: RwSignal<Settings>,
    /// `None` while Office starts. No setting can be changed until then.
    pub(super) session: StoredValue<Option<Rc<Session>>, LocalStorage>,
}

impl Preferences {
    pub(super) fn new() -> Self {
        Self { settings: RwSignal::default(), session: StoredValue::new_local(None) }
    }

    pub fn active_id(self) -> Option<String> {
        self.settings.read().connection().map(|connection| connection.id.clone())
    }

    pub(super) fn secrets(self, id: &str, address: &BaseUrl) -> Secrets {
        // Secrets change only together with their connection.
        self.settings.track();
        let session = self.session.get_value();
        session.map(|session| session.preferences().secrets(id, address)).unwrap_or_default()
    }

    pub fn change(self, change: impl Fn(&mut Settings) + 'static) {
        if let Some(session) = self.session.get_value() {
            session.preferences().change(Box::new(change));
        }
    }

    /// Changes the connection in use.
    pub fn change_connection(self, change: impl Fn(&mut Connection) + 'static) {
        let Some(id) = untrack(|| self.active_id()) else { return };
        self.change(move |settings| {
            if let Some(connection) = settings.connections.iter_mut().find(|saved| saved.id == id) {
                change(connection);
            }
        });
    }

    pub fn use_connection(self, id: String) {
        self.change(move |settings| settings.active.clone_from(&id));
    }

    pub fn delete_connection(self, id: String) {
        if let Some(session) = self.session.get_value() {
            session.preferences().delete_connection(id);
        }
    }
}
