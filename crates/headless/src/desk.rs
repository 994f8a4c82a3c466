//! What outlasts a reload of the pane: the document, the store and the clock.

use std::cell::RefCell;
use std::rc::Rc;

use anyhow::{Context, Result, ensure};
use deskhand_office::wire::{self, Application, ObjectModel};
use deskhand_office::{Environment, Office};
use deskhand_session::ports::Ports;
use serde_json::{Value, json};
use workbench::profile::Profile;

use crate::hosts;
use crate::http::Http;
use crate::pane::{Observer, Pane};
use crate::ports::{AdjustableClock, MemoryStore, Tasks};
use crate::protocol::Command;
use crate::transport::{Interceptor, Release, WorkbenchTransport};

/// The file that the workbench has open.
pub struct Document {
    pub file_name: String,
    pub profile: Profile,
}

/// What [`Command::Open`] has told.
#[derive(Clone)]
struct Setup {
    address: String,
    object_model: Rc<ObjectModel>,
    store: MemoryStore,
}

#[derive(Clone)]
struct Running {
    setup: Setup,
    tasks: Tasks,
    pane: Rc<Pane>,
}

pub struct Desk {
    document: Document,
    http: Http,
    clock: Rc<AdjustableClock>,
    interceptor: Rc<Interceptor>,
    running: RefCell<Option<Running>>,
}

impl Desk {
    pub fn new(document: Document) -> Self {
        Self {
            document,
            http: Http::new(),
            clock: Rc::default(),
            interceptor: Rc::default(),
            running: RefCell::default(),
        }
    }

    pub async fn run(&self, command: Command) -> Result<Value> {
        let running = || self.running.borrow().clone().context("the pane is not open");
        match command {
            Command::Open { address, object_model, store, chat } => {
                let object_model = Rc::new(ObjectModel::parse(&object_model)?);
                let store = MemoryStore::new(store);
                self.start_pane(Setup { address, object_model, store }, chat).await?;
            }
            Command::Reload => {
                let Running { setup, tasks, pane } = running()?;
                tasks.end_all();
                self.start_pane(setup, Some(pane.chat_id())).await?;
            }
            Command::Store => return Ok(json!(running()?.setup.store.contents())),
            Command::FastForward { milliseconds } => self.clock.fast_forward(milliseconds),
            Command::Intercept { on } => self.interceptor.is_on.set(on),
            Command::Release { batch, body, reply } => {
                self.interceptor.release(batch, Release { body, reply });
            }
            command => return running()?.pane.run(command).await,
        }
        Ok(Value::Null)
    }

    async fn start_pane(&self, setup: Setup, chat: Option<String>) -> Result<()> {
        let tasks = Tasks::default();
        let office = self.connect(&setup, &tasks);
        let host = hosts::start(setup.object_model.application(), office)
            .context("there is no such host")?;
        let needs = host.info().needs;
        ensure!(host.office().supports(needs), "this Office is too old: it lacks {needs}");
        let observer = Rc::new(Observer::default());
        let ports = Ports {
            clock: self.clock.clone(),
            network: Rc::new(self.http.clone()),
            store: Rc::new(setup.store.clone()),
            user: observer.clone(),
            platform: Rc::new(tasks.clone()),
        };
        let pane = Rc::new(Pane::start(ports, observer, host, chat).await);
        self.running.replace(Some(Running { setup, tasks, pane }));
        Ok(())
    }

    /// An Office that tells of itself what `bridge.js` tells office.js.
    fn connect(&self, setup: &Setup, tasks: &Tasks) -> Office {
        let Document { file_name, profile } = &self.document;
        let sets = profile.sets(setup.object_model.application()).into_iter();
        wire::connect(Application {
            transport: Rc::new(WorkbenchTransport {
                address: setup.address.clone(),
                http: self.http.clone(),
                tasks: tasks.clone(),
                interceptor: self.interceptor.clone(),
            }),
            object_model: setup.object_model.clone(),
            requirement_sets: sets.map(|(set, version)| (set.into(), version.into())).collect(),
            environment: Environment {
                platform: Some(profile.platform().to_owned()),
                version: Some("16.0.19000.20000".to_owned()),
                display_language: Some("en-US".to_owned()),
                content_language: Some("en-US".to_owned()),
                partition: String::new(),
            },
            document_address: format!("/workbench/{file_name}"),
        })
    }
}
