//! Tasks, ids and the device. What only a web view can do fails here, and says so.

use std::cell::Cell;
use std::rc::Rc;

use chrono::Utc;
use deskhand_base::model_types::Image;
use deskhand_base::{Failure, Result};
use deskhand_session::ports::{Opaque, Platform};
use deskhand_tools::{Destination, Device, Script};
use futures::future::{LocalBoxFuture, ready};
use tokio::sync::watch;
use tokio::task::{spawn_local, yield_now};

/// The tasks of one pane, which all end with it.
#[derive(Clone, Default)]
pub struct Tasks {
    has_ended: watch::Sender<bool>,
    last_id: Rc<Cell<u64>>,
}

impl Tasks {
    pub fn spawn(&self, task: LocalBoxFuture<'static, ()>) {
        let has_ended = self.has_ended.clone();
        spawn_local(async move {
            let mut has_ended = has_ended.subscribe();
            tokio::select! {
                biased;
                _ = has_ended.wait_for(|has_ended| *has_ended) => {}
                () = task => {}
            }
        });
    }

    pub fn end_all(&self) {
        self.has_ended.send_replace(true);
    }
}

impl Platform for Tasks {
    fn spawn(&self, task: LocalBoxFuture<'static, ()>) {
        Tasks::spawn(self, task);
    }

    fn new_id(&self) -> String {
        self.last_id.update(|id| id + 1);
        format!("{:x}{:x}", Utc::now().timestamp_micros(), self.last_id.get())
    }

    fn device(&self) -> Rc<dyn Device> {
        Rc::new(NoWebView)
    }

    fn draw_page(&self, _: Option<Opaque>, _: usize) -> LocalBoxFuture<'_, Result<Image, String>> {
        Box::pin(ready(Err(needs_browser("Drawing a page").message)))
    }
}

struct NoWebView;

fn needs_browser(what: &str) -> Failure {
    Failure::host(format!("{what} needs a browser, so its test belongs in tests/pane."))
}

impl Device for NoWebView {
    fn pause(&self) -> LocalBoxFuture<'static, ()> {
        Box::pin(yield_now())
    }

    fn start_script(&self, _: &'static str, _: String) -> Box<dyn Script> {
        Box::new(Self)
    }

    fn can_choose_folder(&self) -> bool {
        false
    }

    fn choose_folder(&self) -> LocalBoxFuture<'_, Result<String>> {
        Box::pin(ready(Err(needs_browser("Choosing a folder"))))
    }

    fn save(
        &self,
        _: String,
        _: Vec<u8>,
        _: Destination,
    ) -> LocalBoxFuture<'_, Result<Option<String>>> {
        Box::pin(ready(Err(needs_browser("Saving a file"))))
    }
}

impl Script for NoWebView {
    fn next(&mut self, _: String) -> LocalBoxFuture<'_, Result<String>> {
        Box::pin(ready(Err(needs_browser("A script"))))
    }
}
