//! What the web view offers to the session and its tools.

use std::cell::RefCell;
use std::rc::Rc;

use deskhand_base::model_types::Image;
use deskhand_base::{Failure, Result};
use deskhand_session::ports::{Opaque, Platform};
use deskhand_tools::{Destination, Device, Script};
use futures::future::LocalBoxFuture;
use leptos::task::spawn_local;

use super::files::{self, Folder};
use super::sandbox::Sandbox;
use super::storage::js_value;
use super::{clock, page, readers};

pub struct BrowserPlatform;

impl Platform for BrowserPlatform {
    fn spawn(&self, task: LocalBoxFuture<'static, ()>) {
        spawn_local(task);
    }

    fn new_id(&self) -> String {
        page::new_id()
    }

    fn device(&self) -> Rc<dyn Device> {
        Rc::new(WebView::default())
    }

    fn draw_page(
        &self,
        original: Option<Opaque>,
        page: usize,
    ) -> LocalBoxFuture<'_, Result<Image, String>> {
        Box::pin(async move {
            let json = readers::page(&original.map(js_value).unwrap_or_default(), page).await?;
            serde_json::from_str(&json).map_err(|error| error.to_string())
        })
    }
}

#[derive(Default)]
struct WebView {
    /// The folder that the user has chosen in this turn.
    folder: RefCell<Option<Folder>>,
}

impl Device for WebView {
    fn pause(&self) -> LocalBoxFuture<'static, ()> {
        Box::pin(clock::sleep(0.0))
    }

    fn start_script(&self, application: &'static str, source: String) -> Box<dyn Script> {
        Box::new(Sandbox::start(application, source))
    }

    fn can_choose_folder(&self) -> bool {
        Folder::can_be_picked()
    }

    fn choose_folder(&self) -> LocalBoxFuture<'_, Result<String>> {
        Box::pin(async {
            if let Some(folder) = &*self.folder.borrow() {
                return Ok(folder.name());
            }
            let folder = Folder::pick().await.map_err(|error| {
                Failure::invalid(format!("No folder was chosen, so nothing was saved. {error}"))
            })?;
            Ok(self.folder.borrow_mut().insert(folder).name())
        })
    }

    fn save(
        &self,
        name: String,
        bytes: Vec<u8>,
        destination: Destination,
    ) -> LocalBoxFuture<'_, Result<Option<String>>> {
        Box::pin(async move {
            let folder = self.folder.borrow().clone();
            let saved = match (destination, folder) {
                (Destination::Folder, Some(folder)) => folder.save(&name, &bytes).await.map(Some),
                _ => files::download(&name, &bytes).map(|()| None),
            };
            saved.map_err(|error| Failure::host(format!("“{name}” could not be saved: {error}")))
        })
    }
}
